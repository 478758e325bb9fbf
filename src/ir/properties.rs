//! What each operation does by itself, apart from its operands: its effects, whether it can fail,
//! and what it costs. The planner and the checker ask here, and the one match has no catch-all, so a
//! new operation does not compile until it has answered.

use super::{Arithmetic, Expr, Op, Reducer, Term, Type, VarId};

#[derive(Clone, Copy)]
pub struct Properties {
    /// A variable, or [`VarId::BOARD`].
    pub reads: Option<VarId>,
    pub writes: Option<VarId>,
    /// The variable that it binds for all its operands but the first.
    pub binds: Option<VarId>,
    pub prints: bool,
    /// It depends on the size of the board. So does every region and field, whatever this says.
    pub needs_size: bool,
    pub failure: Failure,
    pub order: Order,
    /// The first of the operands that it evaluates over and over.
    pub repeats_from: Option<usize>,
    pub cost: Cost,
}

/// Whether it always gives a value and changes nothing, limits aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Never,
    /// Only by overflow or division by zero, which the sizes of its operands may rule out.
    Arithmetic,
    /// It may be an error, be missing, jump, not end, or change something.
    Possible,
}

/// Which operands are sure to be evaluated, with no failure caught and no change undone.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    All,
    First,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    /// One instruction, or it is read in place by whatever uses it.
    Free,
    /// A look-up, or a pass over the words of a region.
    Light,
    Heavy,
    /// Heavy, but kernels take its items one by one, so a stored copy would be slower.
    Streamed,
}

impl Expr {
    /// Of this node alone. It is inlined so that a caller pays only for the field that it reads.
    #[inline(always)]
    pub fn properties(&self) -> Properties {
        let plain = Properties {
            reads: None,
            writes: None,
            binds: None,
            prints: false,
            needs_size: false,
            failure: Failure::Never,
            order: Order::All,
            repeats_from: None,
            cost: if self.ty.is_scalar() { Cost::Free } else { Cost::Heavy },
        };
        let fallible = Properties { failure: Failure::Possible, ..plain };
        let fallible_if = |may_fail: bool| if may_fail { fallible } else { plain };
        let on_regions = if self.ty == Type::Region { Cost::Light } else { plain.cost };
        let board = Some(VarId::BOARD);
        match *self.op() {
            Op::Const(_) | Op::Cells | Op::Rows | Op::Cols | Op::Range => {
                Properties { cost: Cost::Free, ..plain }
            }
            Op::Var(var) => Properties { reads: Some(var), cost: Cost::Free, ..plain },
            Op::Height | Op::Width | Op::Ray => Properties { needs_size: true, ..plain },
            Op::Board | Op::Holding => Properties { reads: board, cost: Cost::Free, ..plain },
            Op::Rivals => Properties { reads: board, cost: on_regions, ..plain },

            Op::Assign(var) => Properties { writes: Some(var), ..fallible },
            Op::Print => Properties { prints: true, ..fallible },
            Op::Rewrite => Properties { reads: board, writes: board, needs_size: true, ..fallible },
            Op::Slide => Properties { reads: board, writes: board, ..fallible },

            Op::Seq => Properties { order: Order::First, cost: Cost::Free, ..plain },
            Op::If => Properties { order: Order::First, cost: Cost::Light, ..plain },
            Op::And | Op::Or => Properties { order: Order::First, ..plain },
            Op::Otherwise => Properties { order: Order::None, ..plain },
            Op::Let(var) => Properties { binds: Some(var), cost: Cost::Light, ..plain },
            Op::IfLet(var) => Properties { binds: Some(var), order: Order::None, ..plain },
            Op::For(var) => {
                Properties { binds: Some(var), order: Order::First, repeats_from: Some(1), ..plain }
            }
            Op::Explore(var) => Properties {
                binds: Some(var),
                order: Order::First,
                repeats_from: Some(1),
                ..fallible
            },
            Op::Fillings(_, var) => Properties {
                reads: board,
                binds: Some(var),
                order: Order::First,
                repeats_from: Some(2),
                cost: Cost::Heavy,
                ..fallible
            },
            Op::While => Properties { order: Order::None, repeats_from: Some(0), ..fallible },
            Op::Scope => Properties { order: Order::None, cost: Cost::Heavy, ..plain },
            Op::After | Op::InSearch => {
                Properties { order: Order::None, cost: Cost::Heavy, ..fallible }
            }
            Op::Fold(reducer) => Properties { cost: Cost::Heavy, ..fallible_if(may_fail(reducer)) },
            Op::Cached(_) | Op::Tabulated(_) => Properties { cost: Cost::Heavy, ..plain },
            // `Effects` follows a call into its function.
            Op::Call(_) | Op::Solve(_) | Op::SumOver | Op::BestWindow(..) => {
                Properties { cost: Cost::Heavy, ..fallible }
            }

            Op::Arithmetic(
                Arithmetic::Divide | Arithmetic::Modulo | Arithmetic::Power | Arithmetic::Gcd,
            ) => Properties { failure: Failure::Arithmetic, cost: Cost::Heavy, ..plain },
            Op::Arithmetic(_) => Properties { failure: Failure::Arithmetic, ..plain },
            Op::Number | Op::Ordinal => fallible_if(!self.ty.is_field()),
            Op::Neighbours => fallible_if(
                matches!(self.term(), Term::Neighbours { source, .. } if source.ty != Type::Region),
            ),
            Op::Len => {
                let may_overflow =
                    matches!(self.term(), Term::Len(items) if items.ty == Type::Range);
                Properties { cost: Cost::Light, ..fallible_if(may_overflow) }
            }
            Op::Fingerprint => Properties { cost: Cost::Heavy, ..plain },
            Op::Index => Properties { cost: Cost::Light, ..fallible },
            Op::Item(_) | Op::Contains | Op::NonEmpty => Properties { cost: Cost::Light, ..plain },
            Op::Union if self.ty.is_matches() => Properties { cost: Cost::Streamed, ..plain },
            Op::Single | Op::Union | Op::Intersect | Op::Difference => {
                Properties { cost: on_regions, ..plain }
            }
            Op::Choose | Op::Permutations | Op::Picks | Op::Concat => {
                Properties { cost: Cost::Streamed, ..plain }
            }
            Op::Show(_) | Op::Replace | Op::Remove => {
                Properties { cost: Cost::Streamed, ..fallible }
            }

            Op::Never
            | Op::Fail(_)
            | Op::Break
            | Op::Continue
            | Op::Return
            | Op::PieceCode
            | Op::ParseSymbol
            | Op::Split
            | Op::Name
            | Op::FieldArithmetic(_)
            | Op::FillMissing
            | Op::Over
            | Op::Only
            | Op::First => fallible,

            Op::Yield
            | Op::Not
            | Op::Compare(_)
            | Op::MakeCell
            | Op::RowOf
            | Op::ColOf
            | Op::Step
            | Op::PieceLow
            | Op::PieceHigh
            | Op::NextPlayer
            | Op::Join
            | Op::Words
            | Op::Border
            | Op::At
            | Op::Rect
            | Op::Diamond
            | Op::Square
            | Op::Rotate
            | Op::Mirror
            | Op::Normalise
            | Op::Fits
            | Op::Shift
            | Op::Flood
            | Op::Distance
            | Op::Groups
            | Op::Pattern(_)
            | Op::Covered
            | Op::Disjoint
            | Op::MatchPart(_)
            | Op::Flank
            | Op::FieldCompare(_)
            | Op::MakeList
            | Op::Sorted
            | Op::Reversed
            | Op::Runs
            | Op::Zip => plain,
        }
    }
}

/// Whether it can overflow, or be missing for want of an item.
fn may_fail(reducer: Reducer) -> bool {
    use Reducer::*;
    match reducer {
        Sum | Product | Min | Max | First | Last | Field => true,
        Count | Any | All | List | Set | Map | Union => false,
    }
}
