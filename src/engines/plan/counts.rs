//! Brings the many ways to count cells to one: the size of a region.

use super::facts::{as_filter, as_loop, as_yield, fails_only_at_start, is_total, yielded_by};
use super::simplify::simplify;
use super::streams::{splice, yielding_true};
use super::take;
use crate::diagnostic::Span;
use crate::ir::build::{arithmetic, when, yielded};
use crate::ir::{
    Arithmetic, Code, Comparison, Expr, Op, PieceId, Reducer, Role, Term, Type, Value, VarId,
};

/// With more kinds of piece to count than this, adding up the cells is quicker.
const MOST_WEIGHTS: usize = 3;

pub fn counted(fold: Expr, code: &Code) -> Expr {
    let fold = sum_of_conditions(fold);
    members(&fold, code).unwrap_or(fold)
}

/// A sum of ones, or of ones and zeros, is a count.
fn sum_of_conditions(mut fold: Expr) -> Expr {
    let Term::Fold { reducer: Reducer::Sum, body: loops } = fold.term() else { return fold };
    let is_one_or_zero = |item: &Expr| match item.term() {
        Term::If { then, otherwise, .. } => {
            (then.as_int(), otherwise.as_int()) == (Some(1), Some(0))
        }
        _ => item.as_int() == Some(1),
    };
    if !yielded_by(loops).is_some_and(is_one_or_zero) {
        return fold;
    }
    let body = splice(take(&mut fold.operands_mut()[0]), &mut |item| {
        let one = yielded(Expr::int(1, item.span));
        match item.into_term() {
            Term::If { condition, .. } => when(condition, one),
            _ => one,
        }
    });
    Expr::new(Term::Fold { reducer: Reducer::Count, body }, Type::Int, fold.span)
}

fn holding(piece: PieceId, span: Span) -> Expr {
    Expr::constant(Value::Int(piece as i64), Type::Piece, span).then(Term::Holding, Type::Region)
}

fn count_in(counted: Expr, region: Expr) -> Expr {
    counted.with(Term::Intersect, region, Type::Region).then(Term::Len, Type::Int)
}

fn is_board_at(value: &Expr, cell: VarId) -> bool {
    matches!(value.term(), Term::Index { collection, key } if *collection.op() == Op::Board && key.is_var(cell))
}

/// `sum(board over region)` is each piece's code times its count there. Codes of 32 bits cannot
/// make that overflow.
pub fn board_sum(fold: &Expr, code: &mut Code) -> Option<Expr> {
    let Term::Fold { reducer: Reducer::Sum, body: loops } = fold.term() else { return None };
    let (var, source, body) = as_loop(loops)?;
    let (item, span) = (as_yield(body)?, fold.span);
    let region = match source.term() {
        Term::Over { field, region } if *field.op() == Op::Board && item.is_var(var) => region,
        _ if source.ty == Type::Region && is_board_at(item, var) => source,
        _ => return None,
    };
    let mut weights = Vec::new();
    for (piece, kind) in code.pieces.all.iter().enumerate() {
        let weight = i32::try_from(kind.code()?).ok()?;
        weights.extend((weight != 0).then_some((piece, i64::from(weight))));
    }
    if weights.len() > MOST_WEIGHTS {
        return None;
    }
    let var = code.add_var("", Type::Region, Role::Local, span);
    let terms = weights.into_iter().map(|(piece, weight)| {
        let count = count_in(holding(piece, span), Expr::new(Term::Var(var), Type::Region, span));
        match weight {
            1 => count,
            _ => arithmetic(count, Arithmetic::Multiply, Expr::int(weight, span)),
        }
    });
    let body = terms.reduce(|sum, term| arithmetic(sum, Arithmetic::Add, term))?;
    Some(simplify(Expr::new(Term::Let { var, value: region.clone(), body }, Type::Int, span), code))
}

/// `count(c for c in region if c in piece)`, or the same with `board[c] == piece`.
fn members(fold: &Expr, code: &Code) -> Option<Expr> {
    let Term::Fold { reducer: Reducer::Count, body: loops } = fold.term() else { return None };
    let (cell, region, body) = as_loop(loops)?;
    let (test, step) = as_filter(body).filter(|_| region.ty == Type::Region)?;
    let counted = match test.term() {
        Term::Contains { collection, item }
            if item.is_var(cell) && *collection.op() == Op::Holding =>
        {
            collection.clone()
        }
        Term::Compare { op: Comparison::Equal, left, right } if is_board_at(left, cell) => {
            let has_only_it = |&piece: &PieceId| code.pieces.all[piece].code().is_some();
            holding(code.pieces.with_code(right.as_int()?).filter(has_only_it)?, test.span)
        }
        _ => return None,
    };
    (is_total(as_yield(step)?) && is_total(&counted) && !counted.mentions(cell))
        .then(|| count_in(counted, region.clone()).at(fold.span))
}

/// `count(items) > 0` and the like only ask whether there are any.
pub fn emptiness(test: &Expr) -> Option<Expr> {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
    let Term::Compare { op, left, right } = test.term() else { return None };
    let wants_any = match (op, right.as_int()?) {
        (Greater | NotEqual, 0) | (AtLeast, 1) => true,
        (Equal | AtMost, 0) | (Less, 1) => false,
        _ => return None,
    };
    let any = match left.term() {
        Term::Len(items) if items.ty.is_matches() || *items.op() == Op::Covered => {
            Term::NonEmpty(items.clone())
        }
        Term::Fold { reducer: Reducer::Count, body } if fails_only_at_start(body) => {
            Term::Fold { reducer: Reducer::Any, body: yielding_true(body.clone()) }
        }
        _ => return None,
    };
    let any = Expr::new(any, Type::Bool, test.span);
    Some(if wants_any { any } else { any.then(Term::Not, Type::Bool) })
}
