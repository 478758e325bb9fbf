//! Pictures of a board, and plots.
//!
//! - [`mod@terminal`] and [`mod@svg`]: a [`Picture`] as text and as SVG.
//! - [`value`]: any value, in words and on its board.

mod svg;
mod terminal;
mod value;

pub use svg::{Panel, Plot, Sheet, stones, svg};
pub use terminal::{table, terminal, uncoloured};
pub use value::{abridged, cells_in_line, describe, places, show};

use crate::ir::{BoardForm, Code, Naming, Pieces, Size};

/// A board, and what to point out on it. Cells are given by their place in reading order.
#[derive(Clone, Copy)]
pub struct Picture<'p> {
    pub pieces: &'p Pieces,
    pub form: &'p BoardForm,
    pub naming: Naming,
    pub size: Size,
    pub codes: &'p [i64],
    /// Cells to emphasise: the last move, what changed, the answer.
    pub marked: &'p [usize],
    /// Cells to offer, such as the legal moves.
    pub offered: &'p [usize],
}

impl<'p> Picture<'p> {
    /// With nothing pointed out.
    pub fn of(code: &'p Code, size: Size, codes: &'p [i64]) -> Self {
        let (pieces, form) = (&code.pieces, &code.form);
        Picture { pieces, form, naming: form.naming, size, codes, marked: &[], offered: &[] }
    }
}
