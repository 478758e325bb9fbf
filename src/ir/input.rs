//! The declared form of a judge's input.
//!
//! Sizes and counts depend only on values read earlier, never on the board, so a case can be
//! read in full before any rule runs.

mod window;

pub use window::Window;

use super::{Cell, Entry, Sides, Size, Value, VarId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Input {
    pub cases: Cases,
    /// The steps of one case.
    pub steps: Vec<InputStep>,
    /// Its grids, lists and `repeat`s are written in brackets, and its words in quotes.
    pub is_json: bool,
    pub coordinates: Coordinates,
    pub totals: Option<Totals>,
    pub span: Span,
}

impl Input {
    /// The plainest input: one case, with these steps.
    pub fn new(steps: Vec<InputStep>, span: Span) -> Self {
        let coordinates = Coordinates::default();
        Self { cases: Cases::One, steps, is_json: false, coordinates, totals: None, span }
    }

    /// Whether this step is a `repeat` that takes all the text that is left.
    pub fn is_used_up_by(&self, step: &InputStep) -> bool {
        !self.is_json
            && matches!(step.kind, InputKind::Repeat(Repeat { count: None, joint: None, .. }))
    }
}

/// The `accept` block: the form of the answer to one case, whose promises make it a right one.
#[derive(Clone, Debug)]
pub struct Accept {
    pub form: Input,
    /// All that it evaluates.
    pub entries: Vec<Entry>,
}

/// How a cell is written as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coordinates {
    pub column_first: bool,
    pub from_zero: bool,
}

impl Coordinates {
    /// What is added to a written row or column to give the board's.
    pub fn shift(self) -> i64 {
        self.from_zero.into()
    }

    /// Turns a row and a column into the written order, or back.
    pub fn reorder<T>(self, numbers: &mut [T]) {
        if self.column_first {
            numbers.reverse();
        }
    }

    /// The layer, the row and the column of a cell, as they are counted here.
    pub fn counted(self, cell: Cell, board: Size) -> [i64; 3] {
        let (above, own) = if board.has_layers() { cell.in_layer() } else { (0, cell) };
        [above + 1, own.row, own.col].map(|line| i64::from(line) - self.shift())
    }

    /// Undoes [`Self::counted`], and gives the cell's place if it is on the board.
    pub fn place(self, counted: [i64; 3], board: Size) -> Option<usize> {
        let sides = [board.layers.max(1), board.rows(), board.width];
        counted.into_iter().zip(sides).try_fold(0, |place, (line, side)| {
            let before = usize::try_from(line.saturating_add(self.shift() - 1)).ok()?;
            (before < side).then(|| place * side + before)
        })
    }

    pub fn written(self, cell: Cell, board: Size) -> Vec<String> {
        let numbers = self.counted(cell, board).map(|number| number.to_string());
        let mut numbers = numbers[usize::from(!board.has_layers())..].to_vec();
        self.reorder(&mut numbers);
        numbers
    }

    /// Such as "row 2, column 3".
    pub fn in_words([layer, row, col]: [i64; 3], board: Size) -> String {
        let layer = if board.has_layers() { format!("layer {layer}, ") } else { String::new() };
        format!("{layer}row {row}, column {col}")
    }
}

/// The `finally` block, which runs once after the last case.
#[derive(Clone, Debug)]
pub struct Totals {
    /// Each variable of a case that it uses, and the list of that variable's last value in each.
    pub lists: Vec<(VarId, VarId)>,
    pub body: Entry,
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

/// Every step, each before those inside it.
pub fn all_steps(steps: &[InputStep]) -> Vec<&InputStep> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        match &step.kind {
            InputKind::Repeat(repeat) => all.extend(all_steps(&repeat.steps)),
            InputKind::If(branching) => {
                all.extend(branching.arms.iter().flat_map(|arm| all_steps(&arm.steps)));
            }
            _ => {}
        }
    }
    all
}

/// Whether a turn of these steps is one value in JSON, and so needs no brackets round it.
pub fn is_one_value(steps: &[InputStep]) -> bool {
    let values = steps.iter().filter(|step| step.reads_text()).map(|step| match &step.kind {
        InputKind::Line(reads) => reads.len(),
        InputKind::Move(form) => form.holes.len(),
        InputKind::If(_) => 2,
        _ => 1,
    });
    values.sum::<usize>() == 1
}

impl InputStep {
    /// Whether it, or a step inside it, reads a move of the game.
    pub fn plays_moves(&self) -> bool {
        let steps = all_steps(std::slice::from_ref(self));
        steps.iter().any(|step| matches!(step.kind, InputKind::Move(_)))
    }

    /// Whether this step can take text from the input.
    pub fn reads_text(&self) -> bool {
        match &self.kind {
            InputKind::Line(_) | InputKind::Grid(_) | InputKind::Repeat(_) | InputKind::Move(_) => {
                true
            }
            InputKind::If(Branching { tag, arms }) => {
                !tag.is_empty() || arms.iter().flat_map(|arm| &arm.steps).any(Self::reads_text)
            }
            InputKind::Start | InputKind::Require(_) | InputKind::Do(_) => false,
        }
    }

    /// What it reads on a line of its own, not counting the steps inside it.
    pub fn reads(&self) -> &[Read] {
        match &self.kind {
            InputKind::Line(reads) | InputKind::If(Branching { tag: reads, .. }) => reads,
            _ => &[],
        }
    }

    /// The variables that have a value after it.
    pub fn targets(&self) -> Vec<VarId> {
        let mut targets: Vec<VarId> = self.reads().iter().filter_map(|read| read.target).collect();
        match &self.kind {
            InputKind::Grid(grid) => targets.extend(grid.target),
            InputKind::Repeat(repeat) => targets.extend(repeat.lists.iter().map(|list| list.var)),
            InputKind::If(branching) => {
                let steps = branching.arms.iter().flat_map(|arm| &arm.steps);
                targets.extend(steps.flat_map(Self::targets));
            }
            _ => {}
        }
        targets
    }

    /// The sizes, counts, places and conditions that it takes to read this step itself.
    pub fn measures(&self) -> Vec<Entry> {
        let count =
            |read: &Read| if let Many::Counted(count) = read.many { Some(count) } else { None };
        let mut entries: Vec<Entry> = self.reads().iter().filter_map(count).collect();
        match &self.kind {
            InputKind::Grid(grid) => {
                entries.extend(grid.size.into_iter().flat_map(Sides::each).chain(grid.corner));
            }
            InputKind::Repeat(repeat) => entries.extend(repeat.count),
            InputKind::If(branching) => {
                entries.extend(branching.arms.iter().filter_map(|arm| arm.condition));
            }
            _ => {}
        }
        entries
    }
}

#[derive(Clone, Debug)]
pub enum InputKind {
    Line(Vec<Read>),
    /// Makes a new board of the size that `board` declares, if any, and runs `setup`.
    Start,
    Grid(Grid),
    Repeat(Repeat),
    If(Branching),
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
    /// Its index among the parts of a text with holes, if it is one.
    pub part: Option<usize>,
    /// It is the height or the width of the next grid, and its line may be left out.
    pub is_optional: bool,
    pub span: Span,
}

impl Read {
    pub fn domain(&self) -> Option<&Domain> {
        match &self.item {
            Item::Number(Some(domain)) | Item::Cell(domain) => Some(domain),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Number(Option<Domain>),
    /// Its numbers, as the input's [`Coordinates`] have them.
    Cell(Domain),
    Word,
    /// The rest of the line, as text.
    Line,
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
    /// If absent, it has the board's size or [is as large as its text](Self::follows_text).
    pub size: Option<Sides<Entry>>,
    /// Where its top left cell goes, if it need not fill the board.
    pub corner: Option<Entry>,
    /// This grid gives the board its size, and `setup` runs before it is loaded.
    pub starts_board: bool,
    /// The field that it is read into, or `None` for the board.
    pub target: Option<VarId>,
    /// Whether a cell may be a character.
    pub symbols: bool,
    /// Whether the judge writes one after each layer. Reading needs none.
    pub has_blank_lines: bool,
    /// Whether JSON has its cells in quotes.
    pub is_quoted: bool,
    /// If its cells are words, an [`Item::Word`] or an [`Item::Choice`]. The board takes the codes
    /// that they stand for; a `target` is a map from cells to their values.
    pub words: Option<Item>,
    pub domain: Option<Domain>,
}

impl Grid {
    /// Whether it is read into the board, with no promise about its cells to check first.
    pub fn only_fills_board(&self) -> bool {
        self.target.is_none()
            && self.domain.is_none()
            && self.corner.is_none()
            && self.words.is_none()
    }

    /// Whether only its text tells how large it is.
    pub fn follows_text(&self) -> bool {
        self.size.is_none() && (self.starts_board || self.corner.is_some())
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
    /// If absent, until the input ends, or its line or its brackets do.
    pub count: Option<Entry>,
    /// What stands between its turns, if they share a line.
    pub joint: Option<String>,
    pub steps: Vec<InputStep>,
    pub lists: Vec<Gathered>,
}

/// A list with an item for each turn of a `repeat`.
#[derive(Clone, Debug)]
pub struct Gathered {
    pub var: VarId,
    /// The variable whose value each item is, or those that are the parts of a record.
    pub parts: Vec<VarId>,
    pub has_records: bool,
}

/// An `if` that decides what is read.
#[derive(Clone, Debug)]
pub struct Branching {
    /// What is read before the choice. Unless it is empty, the first line of each arm goes on with
    /// its line, and so each arm has one. Only a [`InputKind::Start`] may come before that.
    pub tag: Vec<Read>,
    /// The last has no condition.
    pub arms: Vec<Arm>,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub condition: Option<Entry>,
    pub steps: Vec<InputStep>,
    /// What the variables hold that only other arms read.
    pub blanks: Vec<(VarId, Value)>,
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
    Layer(usize),
    Row(usize),
    Col(usize),
    /// The cell by name, such as `c4`.
    Name(usize),
    Mover,
}
