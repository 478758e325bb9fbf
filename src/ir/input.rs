//! The declared form of a judge's input.
//!
//! Sizes and counts depend only on numbers read earlier, never on the board, so a case can be
//! read in full before any rule runs.

use super::{Entry, Value, VarId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Input {
    pub cases: Cases,
    /// The steps of one case.
    pub steps: Vec<InputStep>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Cases {
    One,
    /// The number of cases comes first.
    Counted(Option<Domain>, Span),
    Exactly(u64),
    /// Cases run up to a line with these words, or with `None` to the end of the input.
    Until(Option<String>),
}

/// The values that the statement promises.
#[derive(Clone, Debug)]
pub struct Domain {
    /// A range, list, set or region.
    pub values: Entry,
    /// Whether `item` is one of the values.
    pub holds: Entry,
    pub item: VarId,
}

#[derive(Clone, Debug)]
pub struct InputStep {
    pub kind: InputKind,
    pub span: Span,
}

impl InputStep {
    /// Whether it, or a step inside it, reads a move of the game.
    pub fn plays_moves(&self) -> bool {
        match &self.kind {
            InputKind::Repeat(repeat) => repeat.steps.iter().any(InputStep::plays_moves),
            kind => matches!(kind, InputKind::Move(_)),
        }
    }

    /// Whether this kind of step takes text from the input.
    pub fn reads_text(&self) -> bool {
        match self.kind {
            InputKind::Line(_) | InputKind::Grid(_) | InputKind::Repeat(_) | InputKind::Move(_) => {
                true
            }
            InputKind::Start | InputKind::Require(_) | InputKind::Do(_) => false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum InputKind {
    Line(Vec<Read>),
    /// Makes a new board of the size that `board` declares, if any, and runs `setup`.
    Start,
    Grid(Grid),
    Repeat(Repeat),
    Move(LoggedMove),
    Require(Entry),
    Do(Entry),
}

#[derive(Clone, Debug)]
pub struct Read {
    pub item: Item,
    /// `None` for a literal, which is never a list.
    pub target: Option<VarId>,
    pub many: Many,
    /// Each item is one character, with nothing between them.
    pub packed: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Number(Option<Domain>),
    /// A row, then a column.
    Cell(Domain),
    Word,
    /// One of these words, which stands for its value.
    Choice(Vec<(String, Value)>),
}

#[derive(Clone, Copy, Debug)]
pub enum Many {
    One,
    Counted(Entry),
    RestOfLine,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub layout: Layout,
    /// If absent, the board's size; or, if this grid starts the board, as large as the input.
    pub size: Option<(Entry, Entry)>,
    /// This grid gives the board its size, and `setup` runs before it is loaded.
    pub starts_board: bool,
    /// The field that it is read into, or `None` for the board.
    pub target: Option<VarId>,
    /// Whether a cell may be a character.
    pub symbols: bool,
    pub domain: Option<Domain>,
}

impl Grid {
    /// Whether it is read into the board, with no promise about its cells to check first.
    pub fn only_fills_board(&self) -> bool {
        self.target.is_none() && self.domain.is_none()
    }
}

/// How the cells of a grid are written: with spaces between them, as one character each, or as one
/// character each with all the rows on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Spaced,
    Packed,
    Flat,
}

#[derive(Clone, Debug)]
pub struct Repeat {
    /// If absent, until the input ends.
    pub count: Option<Entry>,
    pub steps: Vec<InputStep>,
    /// Each variable read inside, and the list of its values that stands for it afterwards.
    pub lists: Vec<(VarId, VarId)>,
}

#[derive(Clone, Debug)]
pub struct LoggedMove {
    /// Its index among the game's moves.
    pub rule: usize,
    pub holes: Vec<Hole>,
}

/// One word of a logged move. The index is that of a choice of the move.
#[derive(Clone, Debug, PartialEq)]
pub enum Hole {
    Literal(String),
    Row(usize),
    Col(usize),
    /// The cell by name, such as `c4`.
    Name(usize),
    Mover,
}
