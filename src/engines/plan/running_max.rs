//! Recognises loops that keep the best window so far in a `var`.

use super::facts::as_filter;
use super::inline::{fresh, freshened};
use super::windows::search;
use crate::ir::build::{arithmetic, when, yielded};
use crate::ir::{Arithmetic, Code, Comparison, Expr, Failure, Op, Role, Term, Type, VarId};

/// Steps whose only effect is to put `score` in `best`, read as the loops of a comprehension.
struct Keeper<'e> {
    best: VarId,
    score: &'e Expr,
    loops: Expr,
    /// Whether the steps make sure that `best` never falls.
    only_rises: bool,
}

/// The loops become `best = max(best, search otherwise best)`. The search falls back on the loops
/// as they were written if any part could fail, so skipping their test of `best` adds no error.
pub fn best_window_by_steps(step: &Expr, code: &mut Code) -> Option<Expr> {
    let Op::For(_) = step.op() else { return None };
    let (Keeper { best, loops, only_rises, .. }, span) = (keeper(step)?, step.span);
    let is_local_number = code.var(best).role == Role::Local && code.var(best).ty == Type::Int;
    if !only_rises || !is_local_number || loops.mentions(best) {
        return None;
    }
    let read = |var| Expr::new(Term::Var(var), Type::Int, span);
    let found = search(&loops, span, code, |code| {
        let var = fresh(best, code);
        let loops = freshened(step, &mut [(best, var)].into_iter().collect(), code);
        let body = Expr::new(Term::Seq { steps: vec![loops, read(var)] }, Type::Int, span);
        Expr::new(Term::Let { var, value: read(best), body }, Type::Int, span)
    })
    .ok()?;
    // The `otherwise` must catch nothing but the lack of a window.
    let (_fallback, parts) = found.operands().split_last()?;
    let may_be_missing = |part: &Expr| part.properties().failure == Failure::Possible;
    if parts.iter().any(|part| part.contains(&may_be_missing)) {
        return None;
    }
    let found = found.with(Term::Otherwise, read(best), Type::Int);
    let value = arithmetic(read(best), Arithmetic::Greatest, found);
    Some(Expr::new(Term::Assign { var: best, value }, Type::Unit, span))
}

fn keeper(step: &Expr) -> Option<Keeper<'_>> {
    match step.term() {
        Term::Assign { var: best, value } => {
            let (score, only_rises) = match value.term() {
                Term::Arithmetic { op: Arithmetic::Greatest, left, right } if left.is_var(best) => {
                    (right, true)
                }
                Term::Arithmetic { op: Arithmetic::Greatest, left, right }
                    if right.is_var(best) =>
                {
                    (left, true)
                }
                _ => (value, false),
            };
            Some(Keeper { best, score, loops: yielded(score.clone()), only_rises })
        }
        Term::For { var, collection, body } => {
            let inner = keeper(body)?;
            let term = Term::For { var, collection: collection.clone(), body: inner.loops };
            Some(Keeper { loops: Expr::new(term, Type::Unit, step.span), ..inner })
        }
        Term::Let { var, value, body } => {
            let inner = keeper(body).filter(|inner| inner.best != var)?;
            let term = Term::Let { var, value: value.clone(), body: inner.loops };
            Some(Keeper { loops: Expr::new(term, Type::Unit, step.span), ..inner })
        }
        // `if test { continue }` is a filter too.
        Term::Seq { steps: [skips @ .., last] } => {
            skips.iter().try_rfold(keeper(last)?, |inner, skip| {
                let (test, _) = as_filter(skip).filter(|(_, jump)| *jump.op() == Op::Continue)?;
                let loops = when(test.clone().then(Term::Not, Type::Bool), inner.loops);
                Some(Keeper { loops, ..inner })
            })
        }
        _ => {
            let (test, inner) = as_filter(step)?;
            Some(filtered(test, keeper(inner)?))
        }
    }
}

/// Puts each part of `test` round the loops, except one that says `score > best`.
fn filtered<'e>(test: &Expr, inner: Keeper<'e>) -> Keeper<'e> {
    let beats = |op, score: &Expr, best: &Expr| {
        matches!(op, Comparison::Greater | Comparison::AtLeast)
            && best.is_var(inner.best)
            && score.same(inner.score)
    };
    match test.term() {
        Term::And(left, right) => filtered(left, filtered(right, inner)),
        Term::Compare { op, left, right }
            if beats(op, left, right) || beats(op.mirrored(), right, left) =>
        {
            Keeper { only_rises: true, ..inner }
        }
        _ => Keeper { loops: when(test.clone(), inner.loops), ..inner },
    }
}
