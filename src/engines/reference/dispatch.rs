//! Sends each operation on evaluated operands to the file of its family. The match has no catch-all,
//! so a new operation does not compile until it has one.

use super::{Applied, Machine};
use crate::ir::{Expr, Op, Term, Type, Value};

/// An operation with the values of its operands.
pub type Evaluated<'v> = Term<&'v Value, &'v [Value]>;

pub const OTHER_FAMILY: &str = "`apply` sends this operation elsewhere";

impl Machine<'_> {
    pub(super) fn apply(&mut self, expr: &Expr, values: &[Value]) -> Applied {
        use Op::*;
        let (term, is_cells) =
            (expr.op().with(values), matches!(expr.ty, Type::Region | Type::Shape));
        match expr.op() {
            Number | Ordinal if expr.ty.is_field() => self.apply_to_fields(term),
            Intersect | Difference | Shift if is_cells => self.apply_to_regions(term, &expr.ty),

            Not | Arithmetic(_) | Compare(_) | MakeCell | RowOf | ColOf | Step | PieceCode
            | PieceLow | PieceHigh | NextPlayer | Number | Ordinal | ParseSymbol | Height
            | Width | Show(_) | Name | Fingerprint | Print | Rewrite | Slide => {
                self.apply_to_scalars(term, expr)
            }

            Cells | Border | Holding | Rivals | Single | At | Rect | Diamond | Square | Rotate
            | Mirror | Normalise | Fits | Flood | Distance | Groups | Ray => {
                self.apply_to_regions(term, &expr.ty)
            }

            Pattern(_) | Covered | Disjoint | MatchPart(_) => self.apply_to_matches(term),

            Board | Rows | Cols | Shift | FillMissing | FieldArithmetic(_) | FieldCompare(_)
            | Neighbours | Over => self.apply_to_fields(term),

            MakeList | Range | Item(_) | Index | Len | NonEmpty | First | Contains | Concat
            | Join | Split | Words | Union | Intersect | Sorted | Reversed | Zip | Choose
            | Permutations | Picks => self.apply_to_collections(term),

            Runs | Only => self.apply_to_solutions(term, expr.span),

            Replace | Remove | Difference => unreachable!("`grow` changes a collection in place"),
            Const(_) | Var(_) | Never | Fail(_) | Call(_) | Let(_) | IfLet(_) | Assign(_) | Seq
            | If | And | Or | Otherwise | For(_) | While | Break | Continue | Scope | Return
            | Fold(_) | Yield | After | Explore(_) | InSearch | Fillings(..) => {
                unreachable!("`evaluate` handles control")
            }
            Cached(_) | Tabulated(_) | Solve(_) | SumOver | Flank | BestWindow(..) => {
                unreachable!("this engine runs no plan")
            }
        }
    }
}
