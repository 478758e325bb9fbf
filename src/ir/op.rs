//! Every operation of the checked tree, with the names of its operands.
//!
//! One table makes two enums. [`Op`] is an operation alone, for comparing and hashing. [`Term`] is
//! an operation with its operands, and is the only way to build an expression or to take one apart,
//! so the compiler checks their number and names at every use.

use std::sync::Arc;
use std::vec::IntoIter;

use super::{Arithmetic, Comparison, Expr, FaultKind, Value, VarId};

macro_rules! operations {
    (
        leaves {$($(#[$leaf_doc:meta])* $leaf:ident $(($leaf_detail:ident: $leaf_type:ty))?,)*}
        plain {$($(#[$plain_doc:meta])* $plain:ident($($side:ident),+),)*}
        named {$(
            $(#[$doc:meta])*
            $name:ident $(($($detail:ident: $detail_type:ty),+))? {$([$many:ident])? $($one:ident),*},
        )*}
    ) => {
        /// An operation without its operands. [`Term`] says what each one does.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($leaf $(($leaf_type))?,)*
            $($plain,)*
            $($name $(($($detail_type),+))?,)*
        }

        /// An operation with its operands: expressions, references to them, or their values. Unless
        /// it says otherwise, they are all evaluated, in order, before the operation itself.
        pub enum Term<One = Expr, Many = Vec<Expr>> {
            $($(#[$leaf_doc])* $leaf $(($leaf_type))?,)*
            $($(#[$plain_doc])* $plain($(operations!(@type_of $side)),+),)*
            $($(#[$doc])* $name { $($($detail: $detail_type,)+)? $($many: Many,)? $($one: One,)* },)*
        }

        impl Op {
            /// Names the operands, which may be expressions or what an engine has made of them.
            #[inline]
            #[allow(clippy::redundant_at_rest_pattern, reason = "some have further operands")]
            pub fn with<'o, T>(&self, operands: &'o [T]) -> Term<&'o T, &'o [T]> {
                match (self, operands) {
                    $((Op::$leaf $(($leaf_detail))?, []) => Term::$leaf $(($leaf_detail.clone()))?,)*
                    $((Op::$plain, [$($side),+]) => Term::$plain($($side),+),)*
                    $((Op::$name $(($($detail),+))?, [$($many @ ..,)? $($one),*]) => {
                        Term::$name { $($($detail: $detail.clone(),)+)? $($many,)? $($one,)* }
                    })*
                    _ => unreachable!("an expression is made from a term"),
                }
            }

            pub(super) fn with_owned(self, operands: Vec<Expr>) -> Term {
                let mut operands = operands.into_iter();
                match self {
                    $(Op::$leaf $(($leaf_detail))? => Term::$leaf $(($leaf_detail))?,)*
                    $(Op::$plain => {
                        $(let $side = next(&mut operands);)+
                        Term::$plain($($side),+)
                    })*
                    $(Op::$name $(($($detail),+))? => {
                        let _others = operands.len() - <[&str]>::len(&[$(stringify!($one)),*]);
                        $(let $many = several(&mut operands, _others);)?
                        $(let $one = next(&mut operands);)*
                        Term::$name { $($($detail,)+)? $($many,)? $($one,)* }
                    })*
                }
            }
        }

        impl Term {
            pub(super) fn split(self) -> (Op, Vec<Expr>) {
                match self {
                    $(Term::$leaf $(($leaf_detail))? => (Op::$leaf $(($leaf_detail))?, Vec::new()),)*
                    $(Term::$plain($($side),+) => (Op::$plain, listed([$($side),+])),)*
                    $(Term::$name { $($($detail,)+)? $($many,)? $($one,)* } => {
                        (Op::$name $(($($detail),+))?, operations!(@in_order $([$many])? $($one),*))
                    })*
                }
            }
        }
    };
    (@type_of $side:ident) => { One };
    (@in_order [$many:ident]) => { $many };
    (@in_order [$many:ident] $($one:ident),+) => { $many.into_iter().chain([$($one),+]).collect() };
    (@in_order $($one:ident),+) => { listed([$($one),+]) };
}

// The table calls these for nearly every operation, so inlining them would slow the build.

#[inline(never)]
fn next(operands: &mut IntoIter<Expr>) -> Expr {
    operands.next().expect("an expression is made from a term")
}

#[inline(never)]
fn several(operands: &mut IntoIter<Expr>, count: usize) -> Vec<Expr> {
    operands.take(count).collect()
}

#[inline(never)]
fn listed<const N: usize>(operands: [Expr; N]) -> Vec<Expr> {
    operands.into()
}

operations! {
    leaves {
        Const(value: Value),
        Var(var: VarId),
        /// A missing value.
        Never,
        /// An error that the checker has built into the rules.
        Fail(fault: FaultKind),
        Break,
        Continue,
        /// The row of the last cell.
        Height,
        Width,
        Cells,
        Border,
        Board,
        Rows,
        Cols,
    }

    // One operand, or a left and a right one. Each of these is a function, for `Expr::then` and
    // `Expr::with`.
    plain {
        /// The right side is skipped if the left decides.
        And(left, right),
        Or(left, right),
        /// The right side is evaluated only if the left is missing.
        Otherwise(value, fallback),
        /// Its value is that of the first `Return` inside, or else the body's.
        Scope(body),
        Return(value),
        /// Hands a value to the innermost `Fold`.
        Yield(value),
        /// Afterwards the board and the top-level `var`s are as they were.
        After(body),
        /// Runs steps in which a missing value is an error that nothing catches.
        InSearch(steps),
        /// Writes a text, then a line end.
        Print(text),

        Not(condition),
        RowOf(cell),
        ColOf(cell),
        /// A cell or a direction, plus a direction.
        Step(start, direction),
        /// A piece's only code, its least and its greatest.
        PieceCode(piece),
        PieceLow(piece),
        PieceHigh(piece),
        NextPlayer(player),
        /// Of a symbol or a field of them. It is missing where that holds a character.
        Number(symbol),
        /// Of the same: the Unicode number of a character or digit, otherwise missing.
        Ordinal(symbol),
        ParseSymbol(text),
        /// The parts of a text between its blanks.
        Words(text),
        /// A number that stands for a tuple. Engines differ in it, but agree on which are equal, as
        /// different tuples share one only by a chance of one in 2^64.
        Fingerprint(tuple),
        /// Of a piece or a cell.
        Name(value),

        /// The cells that hold a piece.
        Holding(piece),
        /// The cells that hold any other player.
        Rivals(player),
        /// A cell as a region, empty if it is off the board; or a direction as a shape.
        Single(cell),
        /// Of regions, shapes or sets. `Union` also takes maps and lists of matches.
        Union(left, right),
        Intersect(left, right),
        Difference(left, right),
        /// Shapes by their radius.
        Diamond(radius),
        Square(radius),
        /// A shape, left to right.
        Mirror(shape),
        /// A shape, moved so that its least row and its least column are 0.
        Normalise(shape),
        /// The cells at which a normalised shape lies wholly on the board.
        Fits(shape),
        /// The cells of some matches.
        Covered(matches),
        Disjoint(matches),

        Len(collection),
        NonEmpty(collection),
        First(collection),
        Sorted(list),
        Reversed(list),
        /// Of a list of lists.
        Picks(lists),
        /// Of a list of truth values: the length of each stretch of true ones.
        Runs(truths),
        /// The first of a list of fields. If there is a second, the engine keeps both for a warning.
        Only(boards),
    }

    // A name in square brackets stands for any number of operands.
    named {
        // Control. These evaluate their operands as the construct requires.
        Call(function: usize) { [arguments] },
        Let(var: VarId) { value, body },
        IfLet(var: VarId) { value, present, missing },
        Assign(var: VarId) { value },
        /// Its value is that of the last step.
        Seq { [steps] },
        If { condition, then, otherwise },
        For(var: VarId) { collection, body },
        While { condition, body },
        /// Reduces what the `Yield`s inside hand over.
        Fold(reducer: Reducer) { body },
        /// A map from each state reached to its least cost. `next` is evaluated once a state,
        /// cheapest and then least first, and gives a list of tuples of state and cost. A value that
        /// is missing there is an error that nothing catches.
        Explore(var: VarId) { starts, next },
        /// Searches the boards that put one of `values` on each cell of `region`, in the order of
        /// backtracking. `condition` is a set of demands: the sides of an `And` and the items of an
        /// `All`, also inside bindings, branches and calls. A board that breaks one is passed over; on
        /// any other, a demand that fails is an error that nothing catches. `score` is worked out on
        /// the present board, with a filling in `var`.
        Fillings(wanted: Wanted, var: VarId) { region, values, condition, score },

        // Changes to the board.
        /// A target and a content for each write. A target is a region, or a cell, which must be on
        /// the board. A content is a piece, a code or a field.
        Rewrite { [writes] },
        Slide { movers, direction, through },

        // Scalars and text.
        Arithmetic(op: Arithmetic) { left, right },
        /// Of two values of any one type.
        Compare(op: Comparison) { left, right },
        /// A cell or a direction.
        MakeCell { row, col },
        /// The text that `print` writes.
        Show(packed: bool) { value },
        /// Of texts or of lists.
        Concat { [parts] },
        Join { texts, separator },
        Split { text, separator },

        // Regions and shapes.
        /// `origins` is a cell or a region.
        At { shape, origins },
        Rect { height, width },
        /// A shape or a direction, by quarter turns clockwise.
        Rotate { shape, turns },
        /// A shape or a field.
        Shift { value, direction },
        Flood { seeds, through, directions },
        Distance { seeds, through, directions },
        /// Each direction also leads backwards.
        Groups { region, directions },
        /// The cells after one, up to the edge.
        Ray { cell, direction },

        // Patterns.
        /// `parts` has a region, a least count and a greatest count for each atom.
        Pattern(atoms: Arc<[Atom]>) { [parts] directions },
        MatchPart(part: MatchPart) { found },

        // Fields.
        /// Of two fields, or of one field and one number.
        FieldArithmetic(op: Arithmetic) { left, right },
        /// The cells where a field, and another field or a code, both have values that compare so.
        FieldCompare(op: Comparison) { left, right },
        /// `fallback` is a field or a code.
        FillMissing { field, fallback },
        /// For each cell, the count of a region or the sum of a field over the shape at that cell.
        Neighbours { source, shape },
        /// A field's values in a region.
        Over { field, region },

        // Collections.
        /// A list or a tuple.
        MakeList { [items] },
        Range { low, high },
        Item(index: usize) { tuple },
        /// A list by index, a map by key, or a field by cell.
        Index { collection, key },
        /// The same collection, with one item changed.
        Replace { collection, key, value },
        /// The same list or map, without one item.
        Remove { collection, key },
        Contains { collection, item },
        Zip { [lists] },
        /// `items` is a list or a region.
        Choose { count, items },
        Permutations { count, items },

        // Only the planner makes the rest, for the kernel engine.
        /// Kept in this numbered cache until something that it reads changes.
        Cached(cache: usize) { value },
        /// It depends on this cell alone, and so is kept for every cell.
        Tabulated(cell: VarId) { region },
        /// The `Fillings` that is this search of the plan. `inputs` are the variables that it reads.
        Solve(search: usize) { [inputs] board, region, values },
        /// `place` only has the span of `over`.
        SumOver { field, region, place },
        /// The cells of `/[cell] run+ [stop]/`.
        Flank { cell, run, stop, directions },
        /// The greatest `score` among the windows that pass `filter`, where `count` is how many
        /// `counted` cells `shape` covers at a centre. `fallback` says the same with loops.
        BestWindow(size: VarId, count: VarId) { counted, centres, sizes, shape, filter, score, fallback },
    }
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

/// What is asked of some fillings. The search goes no further than that needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// The list of the first ones, up to this many.
    First(usize),
    /// How many there are, up to this many.
    Count(usize),
    /// The least or the greatest score.
    Score(Reducer),
    /// The first filling that has that score.
    Best(Reducer),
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
