//! What can go wrong while rules run.

use super::{Cell, symbol};
use crate::diagnostic::{Diagnostic, Span};
use crate::support::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    // Missing values, which `otherwise` and `if let` catch.
    Empty,
    OffBoard(Cell),
    NoValueAt(Cell),
    /// The same two on a board with layers. Only [`Fault::in_layers`] makes them.
    OffLayers(Cell),
    NoValueInLayers(Cell),
    Hole,
    NoIndex(i64),
    NoKey,
    NotANumber,
    NotASymbol,
    NoResult,
    NoRoute,
    NoSolution,

    Overflow,
    DivisionByZero,
    NegativePower,
    NegativeShift,
    NegativeCost,
    NoSuchPiece(i64),
    SeveralCodes,
    NotAPlayer,
    BadWeight,
    /// A list is taken apart into this many names, and has more items.
    SpareItems(u32),
    NotSquare,
    BlockNotSquare,
    UnevenRows,
    UnevenWrite,
    EmptySeparator,
    /// Were it still missing, the fallback for a state out of reach would hide it.
    MissingInSearch,
    /// The same, for a puzzle with no solution. It says what was missing.
    MissingInCondition(&'static str),

    // Limits. An engine that does less work may not meet them.
    TooFar,
    TooFarInLayers,
    TooManyItems,
    TooManyChoices,
    /// Calls are nested deeper than this.
    CallDepth(u32),
    Budget,
    /// The budget ends in a search for fillings; or in one that has no clauses for this part.
    LongSearch,
    LongCheck,
    Memory,
}

use FaultKind::*;

impl Fault {
    /// The fault as it leaves an engine whose board has layers. `own` gives each cell of it as the
    /// rules know that.
    pub fn in_layers(self, own: impl Fn(Cell) -> Cell) -> Fault {
        let kind = match self.kind {
            OffBoard(cell) => OffLayers(own(cell)),
            NoValueAt(cell) => NoValueInLayers(own(cell)),
            TooFar => TooFarInLayers,
            other => other,
        };
        kind.at(self.span)
    }
}

impl FaultKind {
    pub fn at(self, span: Span) -> Fault {
        Fault { kind: self, span }
    }

    pub fn is_missing(self) -> bool {
        matches!(
            self,
            Empty
                | OffBoard(_)
                | NoValueAt(_)
                | OffLayers(_)
                | NoValueInLayers(_)
                | Hole
                | NoIndex(_)
                | NoKey
                | NotANumber
                | NotASymbol
                | NoResult
                | NoRoute
                | NoSolution
        )
    }

    pub fn is_limit(self) -> bool {
        self.is_spent()
            || matches!(
                self,
                TooFar | TooFarInLayers | TooManyItems | TooManyChoices | CallDepth(_)
            )
    }

    /// Whether it is a limit on all the work together, so that nothing more can be done.
    pub fn is_spent(self) -> bool {
        self.is_budget() || self == Memory
    }

    pub fn is_budget(self) -> bool {
        matches!(self, Budget | LongSearch | LongCheck)
    }

    /// What it becomes once it has ended the condition of a `fillings`.
    pub fn in_condition(self) -> FaultKind {
        MissingInCondition(match self {
            Empty => "a collection is empty",
            OffBoard(_) | OffLayers(_) | Hole => "a cell is off the board",
            NoValueAt(_) | NoValueInLayers(_) => "a cell has no value",
            NoIndex(_) => "a list has no such index",
            NoKey => "a map has no such key",
            NotANumber => "a character stands where a number is needed",
            _ if self.is_missing() => "a value is missing",
            _ => return self,
        })
    }

    fn code(self) -> &'static str {
        match self {
            Overflow => "overflow",
            NoSuchPiece(_) | SeveralCodes => "no-such-piece",
            SpareItems(_) | NotAPlayer | BadWeight | NotSquare | BlockNotSquare | UnevenRows
            | UnevenWrite | EmptySeparator => "type",
            MissingInSearch | MissingInCondition(_) => "missing-value",
            NoSolution => "no-solution",
            _ if self.is_missing() => "missing-value",
            _ if self.is_limit() => "limit",
            _ => "arithmetic",
        }
    }

    fn message(self) -> String {
        match self {
            Empty => "there is nothing to take a value from".into(),
            OffBoard(cell) => format!("the cell {cell} is off the board"),
            NoValueAt(cell) => format!("this field has no value at {cell}"),
            OffLayers(cell) => format!("the cell {} is off the board", cell.with_layer()),
            NoValueInLayers(cell) => format!("this field has no value at {}", cell.with_layer()),
            NoIndex(index) => format!("this list has no item {index}"),
            NoKey => "this map has no such key".into(),
            NotANumber => "a character stands where a number is needed".into(),
            NotASymbol => "this is neither a single character nor a number".into(),
            NoResult => "this ends without a value".into(),
            NoRoute => "no route leads to the goal".into(),
            NoSolution => "this puzzle has no solution".into(),
            MissingInCondition(cause) => format!("{cause} in the condition of `fillings`"),
            Overflow => "a number no longer fits in 64 bits".into(),
            DivisionByZero => "division by zero".into(),
            NegativePower => "a negative power is not a whole number".into(),
            NegativeCost => "a step has a negative cost".into(),
            NoSuchPiece(code) => format!("no piece has the code `{}`", symbol::text(code)),
            SeveralCodes => "this piece has several codes".into(),
            Hole => "this cell is a hole in the board".into(),
            NotAPlayer => "this piece is not a player".into(),
            BadWeight => format!("a weight is from 0 to {}", limits::WEIGHT),
            SpareItems(names) => format!("this list has more than {names} items"),
            MissingInSearch => "a value is missing in a step of a search".into(),
            NotSquare => "a quarter turn needs a square board".into(),
            BlockNotSquare => "a quarter turn needs a square block".into(),
            UnevenRows => "the rows of this table differ in length".into(),
            UnevenWrite => "this list does not have one item for each cell".into(),
            EmptySeparator => "a text cannot be split at an empty one".into(),
            NegativeShift => "bits cannot be shifted by a negative count".into(),
            TooFar | TooFarInLayers => "a cell or shape reaches too far from the board".into(),
            TooManyItems => format!("a collection has more than {} items", limits::ITEMS),
            TooManyChoices => {
                format!("the cells times their values are more than {}", limits::CHOICES)
            }
            CallDepth(limit) => format!("calls are nested more than {limit} deep"),
            Budget => "this takes more work than the budget allows".into(),
            LongSearch | LongCheck => {
                "the search takes more work than the budget allows, so I cannot tell its answer"
                    .into()
            }
            Memory => format!("this takes more than {} GiB of memory", limits::MEMORY >> 30),
        }
    }

    fn help(self) -> &'static str {
        match self {
            OffBoard(_) => {
                "rows and columns count from 1; test `cell in cells`, or use `otherwise`"
            }
            OffLayers(_) => {
                "layers, rows and columns count from 1; test `cell in cells`, or use `otherwise`"
            }
            NoIndex(_) => "a list's items count from 0, and its last is `last(items)`",
            NoSolution => "check the clues; to print something else instead, use `otherwise`",
            _ if self.is_missing() => {
                "say what to use instead with `otherwise`, or test with `if let`"
            }
            Overflow => "take the remainder at each step with `%`, or keep the numbers smaller",
            DivisionByZero => "test the divisor first: `if d == 0 then 0 else n // d`",
            NegativePower => "divide with `//` instead",
            NegativeCost => "a search needs costs of 0 or more",
            NoSuchPiece(_) => {
                "add it to `pieces`; a piece may have a range, as in `tile = 2..4096`"
            }
            Hole => "test `cell in cells`, or use `otherwise`",
            NotAPlayer => "only a player has kinds of piece and a `forward`",
            BadWeight => "only the ratios between the weights matter, and 0 rules an outcome out",
            SeveralCodes => "write the code that you mean instead of the piece's name",
            SpareItems(_) => "write one name for each item, or take some first with `items[0..1]`",
            MissingInCondition(_) => "leave that case out with an `if`, or use `otherwise` here",
            MissingInSearch => {
                "is a cell off the board? Test `cell in cells`, or use `otherwise` here"
            }
            NotSquare => "on other boards, only `mirror` and a half turn keep every cell on it",
            BlockNotSquare => "is it cut off by the edge? A list of rows may be turned at any size",
            UnevenRows => "only a rectangle can be turned, so fill up the short rows",
            UnevenWrite => "take as many cells as items, as in `list(region)[0..count(items) - 1]`",
            EmptySeparator => "`list(text)` gives its characters, and `split(text)` its words",
            NegativeShift => "shift the other way: `<<` doubles, and `>>` halves",
            TooFar => "keep rows and columns within 500 million, and shapes within a million",
            TooFarInLayers => {
                "keep layers and rows within 4,095, and each step of a pattern within the height"
            }
            TooManyItems => "measure the items as they are made, as in `sum(x for x in ...)`",
            LongSearch => {
                "raise `--budget`, or reword the rules; see \"When it is slow\" in the manual"
            }
            LongCheck => {
                "this part is only checked on each board in turn; `gridrule explain` says why"
            }
            TooManyChoices => "fill fewer cells, or give them fewer values",
            CallDepth(_) => "check that the recursion ends, or use `flood`, `explore` or a loop",
            Memory => {
                "keep fewer lists, fields and regions at once, and check that every loop ends"
            }
            _ => "check that every loop ends; if the job is just large, raise `--budget`",
        }
    }
}

impl From<Fault> for Diagnostic {
    fn from(Fault { kind, span }: Fault) -> Diagnostic {
        Diagnostic::error(kind.code(), kind.message()).at(span, "in this rule").help(kind.help())
    }
}
