//! The syntax tree: what a rule file says, before names and types are checked.

mod input;

pub use input::*;

use crate::diagnostic::Span;
use crate::ir::{Arithmetic, Comparison, Coordinates, Moment, Naming, Passage, Sides};

#[derive(Clone, Debug, Default)]
pub struct File {
    /// The `##` lines at the top.
    pub doc: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Where the word `override` stands, if it does.
    pub overrides: Option<Span>,
    /// The keyword that opens the item.
    pub keyword: Span,
    pub span: Span,
}

pub type Setting = (Name, Expr);

#[derive(Clone, Debug)]
pub enum ItemKind {
    Extends(Passage, Vec<Setting>),
    Option(OptionDecl),
    Require(Expr),
    Board(Board),
    Coordinates(Naming),
    Pieces(Vec<Setting>),
    /// The players, and the kinds of piece that each has.
    Players(Vec<Name>, Vec<Setting>),
    Def(Def),
    Var(Name, Expr),
    Setup(Block),
    Position(Position),
    Move(Move),
    When(When),
    Estimate(Expr),
    /// A move, and how promising its choices are.
    Prefer(Name, Expr),
    Input(Input),
    Run(Coordinates, Block),
    Finally(Block),
    Accept(Input),
    Test(Test),
    Generate(Passage, Vec<Step>),
}

#[derive(Clone, Debug)]
pub struct Board {
    pub sides: Sides<Expr>,
    /// Where each of these words stands, if it does.
    pub hex: Option<Span>,
    pub unless_drawn: Option<Span>,
    pub holes: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Position {
    pub fields: Vec<Setting>,
    pub guard: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct OptionDecl {
    pub name: Name,
    pub default: Expr,
    pub allowed: Option<Expr>,
    pub doc: String,
}

#[derive(Clone, Debug)]
pub struct Def {
    pub name: Name,
    /// `None` when the name has no parentheses.
    pub params: Option<Vec<Name>>,
    pub body: DefBody,
}

#[derive(Clone, Debug)]
pub enum DefBody {
    Expr(Expr),
    Block(Block),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: Name,
    pub is_chance: bool,
    pub choices: Vec<(Name, Expr)>,
    pub guard: Option<Expr>,
    pub weight: Option<Expr>,
    pub spelling: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct When {
    pub moment: Moment,
    /// The move in `when moved by name`.
    pub by: Option<Name>,
    pub condition: Option<Expr>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Pass(Span),
    Draw,
    Wins(Expr),
    Loses(Expr),
    Most(Expr, Name),
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: Passage,
    pub settings: Vec<Setting>,
    pub steps: Vec<TestStep>,
}

#[derive(Clone, Debug)]
pub enum TestStep {
    Grid(Passage),
    Input(Passage),
    Play(Passage),
    ExpectOutput(Passage),
    ExpectResult(Passage),
    ExpectIllegal(Passage),
    Expect(Expr),
    Step(Step),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

/// One name, or several that take a tuple apart.
pub type Binder = Vec<Name>;

#[derive(Clone, Debug)]
pub enum StepKind {
    Declare { mutable: bool, binder: Binder, value: Expr },
    Assign { target: Expr, op: Option<BinaryOp>, value: Expr },
    Some(Name, Expr),
    Delete(Expr),
    Rewrite(Vec<(Expr, Expr)>),
    Slide { movers: Expr, toward: Expr, through: Expr },
    If(Vec<Branch>, Option<Block>),
    For(Binder, Expr, Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    Print { values: Vec<Expr>, packed: bool },
    Return(Option<Expr>),
    Break,
    Continue,
    Again,
    Call(Expr),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The names of an `if let`.
    pub binder: Option<Binder>,
    pub condition: Expr,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(String),
    /// Text with holes: literal parts and expressions in turn.
    Template(Vec<Expr>),
    Cell(i64, i64),
    Name(String),
    /// Parentheses round one expression, which end a chain of comparisons.
    Group(Box<Expr>),
    Collection(Form, Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    /// `(record with part: value)`
    Changed(Box<Expr>, Vec<(Name, Expr)>),
    Comprehension(Form, Box<Expr>, Vec<Clause>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    After(Block, Box<Expr>),
    /// `c => value`
    Function(Binder, Box<Expr>),
    Call(Name, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `items[first..]`
    Rest(Box<Expr>, Box<Expr>),
    Member(Box<Expr>, Name),
    Pattern(Vec<Atom>, Box<Expr>),
}

/// The brackets round a collection. The items of a map are tuples of key and value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Parens,
    List,
    Set,
    Map,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Binder, Expr),
    Let(Binder, Expr),
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Otherwise,
    Or,
    And,
    Compare(Comparison),
    In,
    NotIn,
    Over,
    Range,
    Union,
    Xor,
    Intersect,
    Arithmetic(Arithmetic),
    At,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub region: Expr,
    pub negated: bool,
    /// Whether it stands in square brackets.
    pub context: bool,
    pub least: Expr,
    /// `None` for no upper bound.
    pub most: Option<Expr>,
    pub span: Span,
}
