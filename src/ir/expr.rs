//! The operations of the checked tree. Steps are expressions of type `Unit`.

use std::sync::Arc;

use super::{Arithmetic, Comparison, FaultKind, Type, Value, VarId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

/// Each comment starts with the arguments. Unless it says otherwise, they are all evaluated, left
/// to right, before the operation itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(Value),
    Var(VarId),
    /// A missing value.
    Never,
    /// An error that the checker has built into the rules.
    Fail(FaultKind),

    // Control. These evaluate their arguments as the construct requires.
    /// `arguments...`, for the function with this index.
    Call(usize),
    /// `value, body`
    Let(VarId),
    /// `value, present, missing`
    IfLet(VarId),
    /// `value`
    Assign(VarId),
    /// `steps...`; its value is that of the last.
    Seq,
    /// `condition, then, else`
    If,
    /// `left, right`
    And,
    Or,
    /// `value, fallback`
    Otherwise,
    /// `collection, body`
    For(VarId),
    /// `condition, body`
    While,
    Break,
    Continue,
    /// `body`; its value is that of the first `Return` inside, or else the body's.
    Scope,
    /// `value`
    Return,
    /// `body`; reduces what the `Yield`s inside hand over.
    Fold(Reducer),
    /// `value`
    Yield,
    /// `body`; afterwards the board and the top-level `var`s are as they were.
    After,
    /// `starts, next`: a map from each state reached to its least cost. `next` is evaluated once a
    /// state, cheapest and then least first, and gives a list of tuples of state and cost.
    /// A value that is missing there is an error that nothing catches.
    Explore(VarId),

    // Effects.
    /// `text`, then a line end.
    Print,
    /// `region, content` for each write. A region may be a cell, which must be on the board, and
    /// a content is a piece, a code or a field.
    Rewrite,
    /// `movers, direction, through`
    Slide,

    // Scalars.
    Not,
    Arithmetic(Arithmetic),
    /// `left, right`, of any one type.
    Compare(Comparison),
    /// `row, col`: a cell or a direction.
    MakeCell,
    RowOf,
    ColOf,
    /// `cell or direction, direction`
    Step,
    /// `piece`: its only code, its least and its greatest.
    PieceCode,
    PieceLow,
    PieceHigh,
    NextPlayer,
    /// `symbol or symbol field`, missing where it holds a character.
    Number,
    /// `symbol or symbol field`: the Unicode number of a character or digit, otherwise missing.
    Ordinal,
    /// `text`
    ParseSymbol,

    // Text.
    /// `value`, as `print` writes it.
    Show {
        packed: bool,
    },
    /// `piece or cell`
    Name,
    /// `texts...` or `lists...`
    Concat,
    /// `list of texts, separator`
    Join,

    // The board.
    Height,
    Width,
    Cells,
    Border,
    Board,
    Rows,
    Cols,
    /// `piece`: the cells that hold it.
    Holding,
    /// `player`: the cells that hold any other player.
    Rivals,

    // Regions and shapes.
    /// `cell` as a region, empty if it is off the board; or `direction` as a shape.
    Single,
    /// `left, right`: regions, shapes or sets; `Union` also takes maps and lists of matches.
    Union,
    Intersect,
    Difference,
    /// `shape, cell or region`
    At,
    /// `height, width`
    Rect,
    /// `radius`
    Diamond,
    Square,
    /// `shape or direction, quarter turns clockwise`
    Rotate,
    /// `shape`, left to right.
    Mirror,
    /// `shape`, moved so that its least row and its least column are 0.
    Normalise,
    /// `normalised shape`: the cells at which it lies wholly on the board.
    Fits,
    /// `shape or field, direction`
    Shift,
    /// `seeds, through, directions`
    Flood,
    Distance,
    /// `region, directions`, each of which also leads backwards.
    Groups,
    /// `cell, direction`: the cells after it, up to the edge.
    Ray,

    // Patterns.
    /// `region, least, most` for each atom, then `directions`.
    Pattern(Arc<[Atom]>),
    /// `matches`: their cells.
    Covered,
    Disjoint,
    MatchPart(MatchPart),

    // Fields.
    /// `left, right`: fields, or one field and one number.
    FieldArithmetic(Arithmetic),
    /// `field, field or code`: the cells where both have values that compare so.
    FieldCompare(Comparison),
    /// `field, field or code`
    FillMissing,
    /// `region or field, shape`: for each cell, the count or sum over the shape at that cell.
    Neighbours,
    /// `field, region`: its values there.
    Over,

    // Collections.
    /// `items...`: a list or a tuple.
    MakeList,
    /// `low, high`
    Range,
    /// `tuple`
    Item(usize),
    /// `list, index` or `map, key` or `field, cell`
    Index,
    /// The same, then the new value.
    Replace,
    /// `collection`
    Len,
    NonEmpty,
    First,
    /// `collection, item`
    Contains,
    /// `list`
    Sorted,
    Reversed,
    /// `lists...`
    Zip,
    /// `k, list or region`
    Choose,
    /// `k, list`
    Permutations,
    /// `list of lists`
    Picks,

    /// Made only by the planner, for the kernel engine.
    Fused(Fused),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fused {
    /// `value`, kept in this numbered cache until something that it reads changes.
    Cached(usize),
    /// `region`, which depends on this cell alone and so is kept for every cell.
    Tabulated(VarId),
    /// `field, region, place`, where the last is only the span of `over`.
    SumOver,
    /// `cell, run, stop, directions`: the cells of `/[cell] run+ [stop]/`.
    Flank,
    /// `counted, centres, sizes, shape, filter, score, fallback`: the greatest `score` among the
    /// windows that pass `filter`, where `count` is how many `counted` cells `shape` covers at a
    /// centre. `fallback` says the same with loops.
    BestWindow { size: VarId, count: VarId },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reducer {
    Count,
    /// Exact: it overflows only if the total does.
    Sum,
    Product,
    Min,
    Max,
    /// These three stop at the first item that decides them.
    Any,
    All,
    First,
    Last,
    List,
    Set,
    /// Of tuples of key and value; a later one wins.
    Map,
    /// Of regions or of shapes.
    Union,
    /// Of tuples of cell and code; other cells are missing.
    Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatchPart {
    Start,
    End,
    Direction,
    Length,
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub place: Place,
    /// Whether it also matches beyond the edge. Never so in the body.
    pub beyond: bool,
}

/// Context before the match, the match itself, or context after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Before,
    Body,
    After,
}

impl Expr {
    pub fn new(op: Op, args: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Expr {
        Expr { op, args: args.into(), ty, span }
    }

    pub fn constant(value: Value, ty: Type, span: Span) -> Expr {
        Expr::new(Op::Const(value), [], ty, span)
    }

    pub fn int(value: i64, span: Span) -> Expr {
        Expr::constant(Value::Int(value), Type::Int, span)
    }

    pub fn bool(value: bool, span: Span) -> Expr {
        Expr::constant(Value::Bool(value), Type::Bool, span)
    }

    pub fn text(value: &str, span: Span) -> Expr {
        Expr::constant(Value::Text(value.into()), Type::Text, span)
    }

    pub fn all_cells(span: Span) -> Expr {
        Expr::new(Op::Cells, [], Type::Region, span)
    }

    pub fn no_cells(span: Span) -> Expr {
        Expr::constant(Value::cells([]), Type::Region, span)
    }

    pub fn steps(steps: impl Into<Vec<Expr>>, span: Span) -> Expr {
        Expr::new(Op::Seq, steps, Type::Unit, span)
    }

    /// Applies `op` to this one argument.
    pub fn then(self, op: Op, ty: Type) -> Expr {
        let span = self.span;
        Expr::new(op, [self], ty, span)
    }

    /// Applies `op` to this and `other`.
    pub fn with(self, op: Op, other: Expr, ty: Type) -> Expr {
        let span = self.span;
        Expr::new(op, [self, other], ty, span)
    }

    pub fn as_const(&self) -> Option<&Value> {
        match &self.op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.op {
            Op::Const(Value::Int(value)) => Some(value),
            _ => None,
        }
    }

    /// The variable that this node binds for its second argument.
    pub fn binder(&self) -> Option<VarId> {
        match self.op {
            Op::Let(var) | Op::IfLet(var) | Op::For(var) | Op::Explore(var) => Some(var),
            _ => None,
        }
    }

    /// Visits this node and all below it, parents first, without following calls.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.contains(test))
    }

    #[inline]
    pub fn is_var(&self, var: VarId) -> bool {
        matches!(self.op, Op::Var(own) if own == var)
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.contains(&|expr| expr.is_var(var))
    }

    pub fn depth(&self) -> usize {
        1 + self.args.iter().map(Expr::depth).max().unwrap_or(0)
    }

    pub fn size(&self) -> usize {
        1 + self.args.iter().map(Expr::size).sum::<usize>()
    }

    /// Whether the two are the same tree, wherever they were written.
    pub fn same(&self, other: &Expr) -> bool {
        self.op == other.op
            && self.ty == other.ty
            && self.args.len() == other.args.len()
            && self.args.iter().zip(&other.args).all(|(a, b)| a.same(b))
    }
}
