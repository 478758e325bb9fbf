//! Where the cells of a board lie in its picture, and the paths round them.

use std::collections::BTreeSet;

use crate::ir::{BoardForm, Cell, Size};

pub const CELL: usize = 30;
/// From the centre of a hexagon to its top, and from one row of them to the next.
const HEX_RADIUS: i32 = 17;
const HEX_ROW: i32 = 26;

/// A board of squares or hexagons. Layers lie one below another.
#[derive(Clone, Copy)]
pub struct Lattice<'l> {
    size: Size,
    form: &'l BoardForm,
    /// The left side of the leftmost cell, and the right side of the rightmost, before they are moved.
    sides: (i32, i32),
}

impl<'l> Lattice<'l> {
    pub fn new(size: Size, form: &'l BoardForm) -> Self {
        let unmoved =
            Lattice { size: size.stacked(), form, sides: (0, (size.width * CELL) as i32) };
        if !form.is_hex {
            return unmoved;
        }
        let (across, half) =
            (|| form.cells(size).map(|cell| unmoved.centre(cell).0), CELL as i32 / 2);
        let sides = (across().min().unwrap_or(0) - half, across().max().unwrap_or(0) + half);
        Lattice { sides, ..unmoved }
    }

    /// Whether it is a whole rectangle of squares.
    pub fn is_plain(self) -> bool {
        !self.form.is_hex && self.form.holes.is_empty()
    }

    pub fn width(self) -> usize {
        (self.sides.1 - self.sides.0) as usize
    }

    pub fn height(self) -> usize {
        match self.form.is_hex {
            true => (self.size.height - 1) * HEX_ROW as usize + 2 * HEX_RADIUS as usize,
            false => self.size.height * CELL,
        }
    }

    /// The cell may lie just off the board.
    pub fn centre(self, Cell { row, col }: Cell) -> (i32, i32) {
        let half = CELL as i32 / 2;
        match self.form.is_hex {
            true => ((2 * col + row - 2) * half - self.sides.0, (row - 1) * HEX_ROW + HEX_RADIUS),
            false => ((2 * col - 1) * half, (2 * row - 1) * half),
        }
    }

    pub fn centre_at(self, index: usize) -> (i32, i32) {
        self.centre(self.size.cell(index))
    }

    /// A closed path round each of the cells.
    pub fn shapes(self, cells: &[usize]) -> String {
        if !self.form.is_hex {
            return squares(self.size, cells);
        }
        let hexagon =
            |(x, y): (i32, i32)| format!("M{x} {}l15 8v18l-15 8-15-8v-18z", y - HEX_RADIUS);
        cells.iter().map(|&index| hexagon(self.centre_at(index))).collect()
    }

    pub fn outline(self, cells: &[usize]) -> String {
        if self.form.is_hex { self.shapes(cells) } else { outline(self.size, cells) }
    }
}

pub fn centre(cell: Cell) -> (usize, usize) {
    (cell.col as usize * CELL - CELL / 2, cell.row as usize * CELL - CELL / 2)
}

pub fn corner(size: Size, index: usize) -> (usize, usize) {
    (index % size.width * CELL, index / size.width * CELL)
}

pub fn rulings(size: Size) -> String {
    let (width, height) = (size.width * CELL, size.height * CELL);
    let across = (0..=size.height).map(|row| format!("M0 {}h{width}", row * CELL));
    let down = (0..=size.width).map(|col| format!("M{} 0v{height}", col * CELL));
    across.chain(down).collect()
}

pub fn squares(size: Size, cells: &[usize]) -> String {
    let square = |(x, y)| format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z");
    cells.iter().map(|&index| square(corner(size, index))).collect()
}

/// The sides of `cells` that no two of them share.
pub fn outline(size: Size, cells: &[usize]) -> String {
    let mut sides = BTreeSet::new();
    for &index in cells {
        let (x, y) = corner(size, index);
        for side in [(x, y, 'h'), (x, y + CELL, 'h'), (x, y, 'v'), (x + CELL, y, 'v')] {
            if !sides.remove(&side) {
                sides.insert(side);
            }
        }
    }
    sides.iter().map(|(x, y, way)| format!("M{x} {y}{way}{CELL}")).collect()
}
