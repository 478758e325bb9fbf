//! Grids and lists with an order that runs through all of them: mazes, slopes and trends. They make
//! searches long and deep, and single edits would never build them.

use super::DraftGrid;
use super::allowed::Allowed;
use super::dice::Dice;
use super::paint::{COMPASS, other, spot, step};
use crate::ir::Size;

/// How the values of a list, or of one name in a `repeat`, go on.
#[derive(Clone, Copy)]
pub enum Trend {
    Least,
    Greatest,
    Rising,
    Falling,
    /// Any of the values whose ranks have so many bits fewer than the greatest.
    Low(u32),
    High(u32),
}

/// The value that lies `done` steps of `all` up from the least.
fn along(allowed: &Allowed, done: usize, all: usize) -> i64 {
    let rank = u128::from(allowed.last_rank()) * done as u128 / all.max(1) as u128;
    allowed.nth(rank as u64)
}

impl Trend {
    pub fn draw(dice: &mut Dice) -> Trend {
        let bits = dice.below(6) as u32;
        use Trend::*;
        dice.one_of(&[Least, Greatest, Greatest, Rising, Falling, Low(bits), High(bits)])
    }

    pub fn value(self, allowed: &Allowed, done: usize, count: usize, dice: &mut Dice) -> i64 {
        let last = allowed.last_rank();
        match self {
            Trend::Least => allowed.least(),
            Trend::Greatest => allowed.greatest(),
            Trend::Rising => along(allowed, done, count - 1),
            Trend::Falling => along(allowed, count - 1 - done, count - 1),
            Trend::Low(bits) => allowed.nth(dice.up_to(last >> bits)),
            Trend::High(bits) => allowed.nth(last - dice.up_to(last >> bits)),
        }
    }
}

/// Repaints a grid. The codes that only a few cells hold, such as a start and a goal, may stay.
pub fn paint(grid: &mut DraftGrid, dice: &mut Dice) {
    let (size, allowed, old) = (grid.window.size, grid.allowed.clone(), grid.codes.clone());
    let ground = if dice.chance(60) { grid.plain } else { allowed.notable(dice) };
    let (wall, is_falling) = (other(grid, ground, dice), dice.chance(50));
    let is_slope = allowed.last_rank() > 3 && dice.chance(70);
    let levels: Vec<Option<usize>> = match dice.below(8) {
        0..4 => maze(size, dice),
        4 | 5 if is_slope => slope(size, dice),
        _ => {
            let walls = dice.any_magnitude(size.cells() as u64 / 2) as usize;
            (0..size.cells())
                .map(|at| Some(at).filter(|_| dice.below(size.cells()) >= walls))
                .collect()
        }
    };
    let top = levels.iter().flatten().max().map_or(1, |&top| top + 1);
    let code = |level: Option<usize>| match level {
        // A wall is as high as the start or higher, so no slope leads into it.
        _ if is_slope => {
            let level = level.map_or(0, |level| level + 1);
            along(&allowed, if is_falling { top - level } else { level }, top)
        }
        Some(_) => ground,
        None => wall,
    };
    let codes = grid.codes_mut();
    *codes = levels.into_iter().map(code).collect();
    if !is_slope && allowed.last_rank() < 64 && dice.chance(80) {
        let mut counts = vec![0; 64];
        old.iter().for_each(|&code| counts[allowed.rank(code) as usize] += 1);
        let is_rare = |code: i64| counts[allowed.rank(code) as usize] <= 2 + size.cells() / 500;
        codes
            .iter_mut()
            .zip(&*old)
            .filter(|(_, old)| is_rare(**old))
            .for_each(|(own, old)| *own = *old);
    }
}

/// The steps to each cell from a corner, or along a line that winds to and fro.
fn slope(size: Size, dice: &mut Dice) -> Vec<Option<usize>> {
    let (winds, is_mirrored) = (dice.chance(40), dice.chance(25));
    let level = |place: usize| {
        let (row, col) = (place / size.width, place % size.width);
        let col = if is_mirrored ^ (winds && row % 2 == 1) { size.width - 1 - col } else { col };
        Some(col + row * if winds { size.width } else { 1 })
    };
    (0..size.cells()).map(level).collect()
}

/// Corridors with no loop, and the steps along them from their start. They are long or bushy.
fn maze(size: Size, dice: &mut Dice) -> Vec<Option<usize>> {
    let beside = |place: usize| {
        COMPASS[..4].iter().filter_map(move |&side| size.index(step(size.cell(place), side, 1)))
    };
    let start = if dice.chance(60) { 0 } else { size.index(spot(size, dice)).unwrap_or(0) };
    let (mut levels, length) = (vec![None; size.cells()], dice.one_of(&[0, 0, 50, 90, 100]));
    let mut ends = vec![(start, 0)];
    while !ends.is_empty() {
        let next = if dice.chance(length) { ends.len() - 1 } else { dice.below(ends.len()) };
        let (place, level) = ends.swap_remove(next);
        if levels[place].is_none()
            && beside(place).filter(|&own| levels[own].is_some()).count() <= 1
        {
            levels[place] = Some(level);
            let first = ends.len();
            ends.extend(
                beside(place).filter(|&own| levels[own].is_none()).map(|own| (own, level + 1)),
            );
            dice.shuffle(&mut ends[first..]);
        }
    }
    // Many goals lie in the far corner.
    let last = size.cells() - 1;
    let nearest = beside(last).filter_map(|own| levels[own]).min();
    levels[last] = levels[last].or(nearest.map(|level| level + 1));
    levels
}
