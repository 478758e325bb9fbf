//! The checked program: one typed tree that both engines run.
//!
//! - The program: this file, with `game` and `input` for those parts of it.
//! - The tree: `op` lists the operations, `operators` those on two numbers, and `expr` is a node.
//!   [`build`] makes small trees. `properties` says what one node does, and `effects` a whole tree.
//! - Values: `value`, `types`, `geometry` for cells and sizes, and `pieces`.
//! - How a board is shown: `form` for hexagons and holes, `naming` for cells, `letters` for pieces.
//! - Running: `engine` is the trait and [`turns`] the rules of turn taking. `fuel` and [`meter`]
//!   count work. `fault` and `ambiguity` are what can go wrong.

mod ambiguity;
pub mod build;
mod effects;
mod engine;
mod expr;
mod fault;
mod form;
mod fuel;
mod game;
mod geometry;
mod input;
mod letters;
pub mod meter;
mod naming;
mod op;
mod operators;
mod pieces;
mod properties;
pub mod turns;
mod types;
mod value;

pub use ambiguity::Ambiguity;
pub use effects::Effects;
pub use engine::{Engine, Position};
pub use expr::Expr;
pub use fault::{Fault, FaultKind};
pub use form::BoardForm;
pub use fuel::{Fuel, set_memory_aside, watch_memory};
pub use game::{Choice, GameRules, History, Moment, MoveRule, Outcome, PositionRule, When};
pub use geometry::{Cell, Sides, Size};
pub use input::*;
pub use letters::letters;
pub use naming::{Habit, Naming};
pub use op::{Atom, MatchPart, Op, Place, Reducer, Term, Wanted};
pub use operators::{Arithmetic, Comparison};
pub use pieces::{Kind, NOBODY, Piece, PieceId, Pieces, symbol};
pub use properties::{Cost, Failure, Order};
pub use types::{Parts, Type};
pub use value::{Match, Text, Value};

use crate::diagnostic::{Diagnostic, Sources, Span};

/// A rule file, with everything it extends and its options settled.
#[derive(Debug)]
pub struct Program {
    pub sources: Sources,
    pub doc: String,
    pub options: Vec<OptionInfo>,
    pub code: Code,
    /// From `board h by w`.
    pub board: Option<Sides<Entry>>,
    /// Gives each top-level `var` its first value, then runs `setup`.
    pub setup: Entry,
    pub game: Option<GameRules>,
    pub input: Option<Input>,
    pub run: Option<Entry>,
    pub accept: Option<Accept>,
    pub tests: Vec<Test>,
    pub recipes: Vec<Recipe>,
    /// The expression given to `gridrule eval`.
    pub query: Option<Entry>,
    pub warnings: Vec<Diagnostic>,
}

/// The part of a program that an engine needs.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub pieces: Pieces,
    /// If so, every row in the code also holds a layer: see [`Cell::LAYER`].
    pub has_layers: bool,
    pub form: BoardForm,
    pub vars: Vec<Variable>,
    pub functions: Vec<Function>,
    pub entries: Vec<Expr>,
}

/// An expression or block that the world outside an engine can ask it to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

impl VarId {
    /// Stands for the board wherever reads and writes are tracked. It holds no value.
    pub const BOARD: VarId = VarId(0);
    pub const MOVER: VarId = VarId(1);
    /// Set by the step `again`.
    pub const AGAIN: VarId = VarId(2);
    pub const CASE: VarId = VarId(3);
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub role: Role,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Bound by an expression, or a parameter of a `def`.
    Local,
    /// Read from the input.
    Input,
    /// Set between entries: the mover, the cells of a move, the names in a test.
    Outer,
    /// A top-level `var`, which is part of the position.
    State,
}

/// A `def`, for one list of argument types.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub params: Vec<VarId>,
    pub body: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct OptionInfo {
    pub name: String,
    pub value: Value,
    /// The allowed values.
    pub allowed: Option<Expr>,
    pub doc: String,
    pub span: Span,
    /// The variable that stands for the option if the input supplies it.
    pub from_input: Option<VarId>,
    /// Whether the caller gave it its value.
    pub was_set: bool,
}

/// Quoted text with no `{holes}`, and where it was written.
#[derive(Clone, Debug)]
pub struct Passage {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: Passage,
    /// Options to compile the file with before running this test.
    pub settings: Vec<(String, String)>,
    pub steps: Vec<TestStep>,
}

impl Test {
    pub fn expects_something(&self) -> bool {
        self.steps.iter().any(TestStep::expects)
    }
}

#[derive(Clone, Debug)]
pub enum TestStep {
    Grid(Passage),
    Input(Passage),
    Play(Passage),
    ExpectOutput(Passage),
    ExpectResult(Passage),
    ExpectIllegal(Passage),
    Expect(Entry),
    Do(Entry),
}

impl TestStep {
    pub fn expects(&self) -> bool {
        !matches!(self, Self::Grid(_) | Self::Input(_) | Self::Play(_) | Self::Do(_))
    }
}

/// A `generate` block.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: Passage,
    /// What `some` draws from. It must start as a number from 1 to [`Self::SEEDS`].
    pub seed: VarId,
    pub steps: Vec<RecipeStep>,
}

impl Recipe {
    /// One less than a prime.
    pub const SEEDS: i64 = (1 << 31) - 2;
}

#[derive(Clone, Debug)]
pub enum RecipeStep {
    /// Puts this value in the input, where it reads the variable.
    Give(VarId, Entry),
    Do(Entry),
}

impl Program {
    /// The options that an input can set, each with the value that it has without one.
    pub fn input_options(&self) -> impl Iterator<Item = (VarId, Value)> {
        self.options.iter().filter_map(|option| Some((option.from_input?, option.value.clone())))
    }

    pub fn has_board(&self) -> bool {
        let mut steps = self.input.iter().flat_map(|input| &input.steps);
        self.board.is_some() || steps.any(|step| matches!(step.kind, InputKind::Grid(_)))
    }

    /// In order.
    pub fn test_entries(&self) -> Vec<Entry> {
        let steps = self.tests.iter().flat_map(|test| &test.steps);
        let entries = steps.filter_map(|step| match step {
            TestStep::Expect(entry) | TestStep::Do(entry) => Some(*entry),
            _ => None,
        });
        entries.collect()
    }

    /// The entries that neither reading the input nor `run` can come to.
    pub fn idle_with_input(&self) -> Vec<Entry> {
        let mut idle = self.test_entries();
        idle.extend(self.accept.iter().flat_map(|accept| &accept.entries));
        idle.extend(self.game.iter().flat_map(|game| game.hints()));
        if let Some(game) = &self.game
            && !self.input.iter().flat_map(|input| &input.steps).any(InputStep::plays_moves)
        {
            let choices = game.moves.iter().flat_map(|rule| &rule.choices);
            idle.extend(game.entries(None).into_iter().chain(choices.map(|choice| choice.legal)));
        }
        idle
    }

    /// Refuses an option that was set although each case of the input supplies it.
    pub fn options_suit_input(&self) -> Result<(), Diagnostic> {
        let is_idle = |option: &&OptionInfo| option.was_set && option.from_input.is_some();
        let Some(option) = self.options.iter().find(is_idle) else { return Ok(()) };
        Err(Diagnostic::error(
            "bad-option",
            format!("`--set {}` would have no effect", option.name),
        )
        .at(option.span, "each case of the input gives this its value")
        .help("change it in the input; `--set` gives it a value for games"))
    }
}

impl Code {
    pub fn entry(&self, entry: Entry) -> &Expr {
        &self.entries[entry.0]
    }

    pub fn var(&self, var: VarId) -> &Variable {
        &self.vars[var.0]
    }

    pub fn add_var(&mut self, name: &str, ty: Type, role: Role, span: Span) -> VarId {
        self.vars.push(Variable { name: name.to_owned(), ty, role, span });
        VarId(self.vars.len() - 1)
    }

    pub fn add_entry(&mut self, expr: Expr) -> Entry {
        self.entries.push(expr);
        Entry(self.entries.len() - 1)
    }

    pub fn has_fillings(&self) -> bool {
        self.has(|op| matches!(op, Op::Fillings(..)))
    }

    /// Every entry, and then the body of every `def`.
    pub fn trees(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.entries.iter().chain(self.functions.iter().map(|function| &function.body))
    }

    /// Whether any of them has such an operation.
    pub fn has(&self, is_wanted: impl Fn(&Op) -> bool) -> bool {
        self.trees().any(|tree| tree.contains(&|part| is_wanted(part.op())))
    }

    pub fn vars_with(&self, role: Role) -> impl Iterator<Item = VarId> {
        (0..self.vars.len()).map(VarId).filter(move |&var| self.var(var).role == role)
    }
}
