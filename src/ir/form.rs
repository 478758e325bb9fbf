//! What `board` and `coordinates` say beyond the size. The checker writes it into the code, so only
//! pictures and notation look here.

use super::{Cell, Naming, Size};

#[derive(Clone, Debug, Default)]
pub struct BoardForm {
    /// Each row lies half a cell to the right of the one above.
    pub is_hex: bool,
    /// In reading order.
    pub holes: Vec<Cell>,
    /// A drawn position gives the board its size.
    pub takes_any_size: bool,
    pub naming: Naming,
    /// Known only if holes or names depend on it, and it follows from the options alone.
    pub size: Option<Size>,
}

impl BoardForm {
    pub fn is_hole(&self, cell: Cell) -> bool {
        self.holes.binary_search(&cell).is_ok()
    }

    /// The directions in which cells share a side.
    pub fn sides(&self) -> impl Iterator<Item = Cell> + use<> {
        let all = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, 1), (1, -1)];
        all.into_iter().take(if self.is_hex { 6 } else { 4 }).map(|(row, col)| Cell::new(row, col))
    }

    /// The cells that are no holes, in reading order.
    pub fn cells(&self, size: Size) -> impl Iterator<Item = Cell> {
        (0..size.cells()).map(move |place| size.cell(place)).filter(|&cell| !self.is_hole(cell))
    }

    /// How a cell is written: its number among [`Self::cells`], if that is how they are named.
    pub fn name(&self, naming: Naming, size: Size, cell: Cell) -> String {
        match (size.index(cell), self.holes.binary_search(&cell)) {
            (Some(place), Err(holes)) if naming.is_numbered => (place + 1 - holes).to_string(),
            _ => naming.name(size, cell),
        }
    }

    /// The column letters of a drawing, each at the place just above its column. A column of hexagons
    /// slants, and is hard to follow across holes, so its letter stands on the last of those.
    pub fn column_labels(&self, naming: Naming, size: Size) -> Vec<(Cell, String)> {
        let label = |col: i32| {
            let is_passed = |&row: &i32| self.is_hex && self.is_hole(Cell::new(row, col));
            let row = (1..size.rows() as i32).take_while(is_passed).last().unwrap_or(0);
            (Cell::new(row, col), naming.column_label(col))
        };
        (1..=size.width as i32).map(label).collect()
    }
}
