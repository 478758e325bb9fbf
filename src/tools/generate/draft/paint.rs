//! Boards that know nothing of the rules: noise, figures and symmetries.

use super::DraftGrid;
use super::dice::Dice;
use super::style::Style;
use crate::ir::{Cell, Size};
use crate::support::sort;

pub const COMPASS: [Cell; 8] = [
    Cell::new(0, 1),
    Cell::new(1, 0),
    Cell::new(0, -1),
    Cell::new(-1, 0),
    Cell::new(1, 1),
    Cell::new(-1, 1),
    Cell::new(1, -1),
    Cell::new(-1, -1),
];

/// Cells in a thousand that differ from the background.
const DENSITIES: [usize; 12] = [0, 20, 50, 100, 150, 250, 350, 500, 650, 800, 950, 1000];

/// The most steps of a trail. They grow with the square of the longest side, even on a thin board.
const LONGEST_TRAIL: i32 = 1 << 20;

/// Paints a new grid.
pub fn fill(grid: &mut DraftGrid, size: Size, style: Style, dice: &mut Dice) {
    let allowed = grid.allowed.clone();
    let mut density = dice.one_of(&DENSITIES[if style.is_largest { 5..10 } else { 0..12 }]);
    // On a board that cannot be small, the simple cases are the sparse ones.
    let is_sparse = style.scale < 30 && size.cells() > 100;
    if is_sparse {
        density = density.min(4 * style.scale);
    }
    let ground = if is_sparse || dice.chance(80) { grid.plain } else { allowed.notable(dice) };
    let mut inks: Vec<i64> =
        (0..dice.one_of(&[1, 2, 3, 16, 16])).map(|_| other(grid, ground, dice)).collect();
    let codes = grid.codes_mut();
    *codes = vec![ground; size.cells()];
    match dice.below(20) {
        0..6 if !is_sparse && allowed.last_rank() > 2 => codes.fill_with(|| allowed.uniform(dice)),
        6 if !is_sparse => {
            let is_odd = |place: &usize| (place / size.width + place % size.width) % 2 == 1;
            (0..size.cells()).filter(is_odd).for_each(|place| codes[place] = inks[0]);
            inks.push(ground);
            scatter(codes, &inks, density / 8, dice);
        }
        _ => scatter(codes, &inks, density, dice),
    }
    if dice.chance(40) {
        (0..dice.between(1, 4)).for_each(|_| figure(grid, size, dice));
    }
    if dice.chance(12) {
        rearrange(grid, size, dice);
    }
}

/// A code other than this one, if there is any.
pub fn other(grid: &DraftGrid, code: i64, dice: &mut Dice) -> i64 {
    (0..20).map(|_| grid.allowed.notable(dice)).find(|&other| other != code).unwrap_or(code)
}

fn scatter(codes: &mut [i64], inks: &[i64], density: usize, dice: &mut Dice) {
    for code in codes {
        if dice.below(1000) < density {
            *code = dice.one_of(inks);
        }
    }
}

/// A cell, often on an edge or in a corner.
pub fn spot(size: Size, dice: &mut Dice) -> Cell {
    let mut line = |count: usize| match dice.below(6) {
        0 => 1,
        1 => count as i32,
        _ => dice.between(1, count) as i32,
    };
    let cell = Cell::new(line(size.rows()), line(size.width));
    if size.has_layers() { cell.lowered(line(size.layers) - 1) } else { cell }
}

pub fn step(cell: Cell, direction: Cell, times: i32) -> Cell {
    let along = |from: i32, by: i32| from.saturating_add(by.saturating_mul(times));
    Cell::new(along(cell.row, direction.row), along(cell.col, direction.col))
}

/// Adds a line, a trail, a box or a diamond.
pub fn figure(grid: &mut DraftGrid, size: Size, dice: &mut Dice) {
    let (ink, centre) = (grid.allowed.notable(dice), spot(size, dice));
    let ink = if dice.chance(60) { other(grid, grid.plain, dice) } else { ink };
    let longest = size.height.max(size.width) as u64;
    let [tall, wide] = [(); 2].map(|_| 1 + dice.any_magnitude(longest) as i32);
    let (kind, codes) = (dice.below(6), grid.codes_mut());
    if kind < 3 {
        let (mut cell, mut direction) = (centre, dice.one_of(&COMPASS));
        let trail = tall.saturating_mul(wide).min(LONGEST_TRAIL) + 2;
        for _ in 0..if kind == 0 { 2 * tall } else { trail } {
            size.index(cell).into_iter().for_each(|place| codes[place] = ink);
            direction = if kind == 0 { direction } else { dice.one_of(&COMPASS[..4]) };
            cell = Some(step(cell, direction, 1))
                .filter(|&next| size.index(next).is_some())
                .unwrap_or(cell);
        }
        return;
    }
    for (place, code) in codes.iter_mut().enumerate() {
        let cell = size.cell(place);
        let (down, across) = (cell.row - centre.row, cell.col - centre.col);
        let is_inside = match kind {
            3 => (0..tall).contains(&down) && (0..wide).contains(&across),
            4 => (down.abs() - tall).max(across.abs() - wide) == 0,
            _ => down.abs() + across.abs() < tall,
        };
        if is_inside {
            *code = ink;
        }
    }
}

/// Repaints a cell and all those like it that it touches, side to side.
pub fn flood(grid: &mut DraftGrid, size: Size, from: usize, ink: i64) {
    let codes = grid.codes_mut();
    let (old, mut reached) = (codes[from], vec![from]);
    while let Some(place) = reached.pop() {
        if codes[place] == old && old != ink {
            codes[place] = ink;
            let sides = COMPASS[..4].iter().map(|&side| step(size.cell(place), side, 1));
            reached.extend(sides.filter_map(|cell| size.index(cell)));
        }
    }
}

/// Makes the grid symmetric, or lets what is on it settle against one edge.
pub fn rearrange(grid: &mut DraftGrid, size: Size, dice: &mut Dice) {
    let (plain, by_columns, is_reversed) = (grid.plain, dice.chance(60), dice.chance(30));
    let (mirrors, codes) = (dice.chance(30), grid.codes_mut());
    let (lines, length) =
        if by_columns { (size.width, size.height) } else { (size.height, size.width) };
    for line in 0..lines {
        let place = |at| if by_columns { at * size.width + line } else { line * size.width + at };
        let mut cells: Vec<i64> = (0..length).map(|at| codes[place(at)]).collect();
        match mirrors {
            true => (0..length / 2).for_each(|at| cells[length - 1 - at] = cells[at]),
            false => sort::by_key(&mut cells, |&code| (code == plain) == is_reversed),
        }
        cells.into_iter().enumerate().for_each(|(at, code)| codes[place(at)] = code);
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::ir::{VarId, Window};
    use crate::tools::generate::draft::allowed::Allowed;

    /// With no limit on a trail, some of these take billions of steps or overflow.
    #[test]
    fn figures_on_a_long_thin_board_end() {
        let size = Size::flat(1, 200_000);
        let (window, allowed) = (Window::whole(size), Rc::new(Allowed::range(0..=1)));
        let codes = Rc::new(vec![0; size.cells()]);
        let mut grid = DraftGrid { var: VarId::BOARD, window, allowed, plain: 0, codes };
        let mut dice = Dice::new(1);
        (0..300).for_each(|_| figure(&mut grid, size, &mut dice));
        assert!(grid.codes.contains(&1));
    }
}
