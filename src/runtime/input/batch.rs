//! Cases that have been read and not yet run.

use std::ops::Range;

use crate::ir::{PieceId, Size, Value, Window};

/// The data of many cases, end to end, in vectors that are reused.
#[derive(Default)]
pub struct Batch {
    pub cases: Vec<Case>,
    /// In the order of the `input` block, each with its bytes in the source's text.
    pub data: Vec<(Datum, Range<usize>)>,
    pub planes: Vec<u64>,
    pub moves: Vec<LoggedCell>,
}

#[derive(Clone)]
pub struct Case {
    /// Counted from 1.
    pub number: u64,
    pub size: Size,
    pub data: Range<usize>,
    /// Where it starts in the source's text.
    pub start: usize,
}

#[derive(Debug, PartialEq)]
pub enum Datum {
    Number(i64),
    Value(Value),
    /// How many items of a list, or turns of a `repeat`, follow; or which arm of an `if`.
    Count(usize),
    /// A board, in `planes`.
    Planes(Range<usize>),
    Codes(Box<GridCodes>),
    /// Moves in `moves`, one to a line if there are several.
    Moves(Range<usize>),
}

#[derive(Debug, PartialEq)]
pub struct GridCodes {
    pub codes: Vec<i64>,
    /// Where each row starts in the text.
    pub row_starts: Vec<usize>,
    pub window: Window,
    /// What the cells of a named grid of words stand for.
    pub values: Vec<Value>,
    /// Where each cell of any grid of words is in the text.
    pub words: Vec<Range<usize>>,
}

impl Datum {
    /// The value of a single item.
    pub fn value(&self) -> Value {
        match self {
            Datum::Number(number) => Value::Int(*number),
            Datum::Value(value) => value.clone(),
            _ => unreachable!("the reader walked the same steps"),
        }
    }
}

/// One cell of a logged move, and the mover if the log names one. A move that chooses no cell
/// still takes one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoggedCell(pub u32);

impl LoggedCell {
    /// The mover plus one, or zero, is kept above the cell.
    pub const MOVER_SHIFT: u32 = 24;
    /// Pads a log on any board smaller than the largest.
    pub const ENDED: Self = Self(0xff_ffff);

    #[inline(always)]
    pub fn new(cell: u32, mover: Option<PieceId>) -> Self {
        Self(cell | mover.map_or(0, |mover| mover as u32 + 1) << Self::MOVER_SHIFT)
    }

    #[inline(always)]
    pub const fn cell(self) -> u32 {
        self.0 & 0xff_ffff
    }

    #[inline(always)]
    pub fn mover(self) -> Option<PieceId> {
        (self.0 as usize >> Self::MOVER_SHIFT).checked_sub(1)
    }
}

impl Batch {
    pub fn clear(&mut self) {
        self.cases.clear();
        self.data.clear();
        self.planes.clear();
        self.moves.clear();
    }
}
