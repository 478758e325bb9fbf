//! Hands the items of a list comprehension straight to whatever takes them, so that no list is made.
//!
//! A list is complete before its first item is used. Its loops may be interleaved with that use
//! only if no error changes places with another, and none is skipped by stopping early.

use super::facts::{as_loop, fails_only_at_start, is_steady, is_total, yielded_by};
use super::simplify::{simplify, tidy};
use super::take;
use crate::ir::build::{when, yielded};
use crate::ir::{Code, Effects, Expr, Op, Reducer, Role, Term, Type, VarId};

/// The loops of a list comprehension.
fn as_comprehension(list: &Expr) -> Option<&Expr> {
    match list.term() {
        Term::Fold { reducer: Reducer::List, body } if yielded_by(body).is_some() => Some(body),
        _ => None,
    }
}

/// `count`, `any` or `first` of a list comprehension becomes a fold of its loops.
pub fn measured(mut expr: Expr, code: &mut Code) -> Expr {
    let (op, ty, span) = (expr.op().clone(), expr.ty.clone(), expr.span);
    let mut list = &mut expr.operands_mut()[0];
    while let Op::Let(_) = list.op() {
        list = &mut list.operands_mut()[1];
    }
    let reducer = match (as_comprehension(list), op) {
        (Some(_), Op::Len) => Reducer::Count,
        (Some(loops), Op::First) if fails_only_at_start(loops) => Reducer::First,
        (Some(loops), Op::NonEmpty) if fails_only_at_start(loops) => Reducer::Any,
        _ => return expr,
    };
    let mut body = take(&mut list.operands_mut()[0]);
    if reducer == Reducer::Any {
        body = yielding_true(body);
    }
    *list = tidy(Expr::new(Term::Fold { reducer, body }, ty.clone(), span), code);
    // The bindings round the list now stand round the fold, and so have its type.
    let mut part = &mut expr.operands_mut()[0];
    while let Op::Let(_) = part.op() {
        part.ty = ty.clone();
        part = &mut part.operands_mut()[1];
    }
    take(&mut expr.operands_mut()[0])
}

/// A reducer that takes every item, and cannot fail until it has them all, needs no list of them
/// even if they can fail.
pub fn reduced(mut fold: Expr, code: &mut Code) -> Expr {
    if matches!(fold.op(), Op::Fold(Reducer::Any | Reducer::All | Reducer::First)) {
        return fold;
    }
    let mut loops = &mut fold.operands_mut()[0];
    while let Op::Let(_) = loops.op() {
        loops = &mut loops.operands_mut()[1];
    }
    // If the body read anything else, the fold could not be cached wherever the list could.
    if let Some((item, list, body)) = as_loop(loops)
        && as_comprehension(list).is_some()
        && is_total(body)
        && Effects::of(body, code).reads.keys().all(|&var| var == item)
    {
        *loops = interleaved(take(loops), code);
    }
    fold
}

/// A loop over a list comprehension becomes the comprehension's own loops.
pub fn looped(expr: Expr, code: &mut Code) -> Expr {
    let Some((_, list, body)) = as_loop(&expr) else { return expr };
    if as_comprehension(list).is_some_and(|loops| depth(loops) > 0 && fails_only_at_start(loops))
        && is_steady(list, body, code)
    {
        return interleaved(expr, code);
    }
    if !matches!(list.op(), Op::Let(_)) {
        return expr;
    }
    // The binding moves outside the loop, which may uncover a comprehension.
    let (span, list_span) = (expr.span, list.span);
    let (item, list, body) = into_loop(expr);
    let Term::Let { var, value, body: collection } = list.into_term() else {
        unreachable!("it is a `let`")
    };
    let body = tidy(Expr::new(Term::For { var: item, collection, body }, Type::Unit, span), code);
    Expr::new(Term::Let { var, value, body }, Type::Unit, list_span)
}

fn into_loop(expr: Expr) -> (VarId, Expr, Expr) {
    let Term::For { var, collection, body } = expr.into_term() else {
        unreachable!("it is a loop")
    };
    (var, collection, body)
}

/// Puts the body of a loop over a comprehension where the comprehension hands over its item.
fn interleaved(expr: Expr, code: &mut Code) -> Expr {
    let (var, mut list, mut body) = into_loop(expr);
    let (mut loops, span) = (take(&mut list.operands_mut()[0]), body.span);
    // A `break` has to leave all the loops, so it tells the outer ones through a variable.
    let mut stopped = None;
    if depth(&loops) > 1 {
        for_each_break(&mut body, &mut |jump| {
            let var =
                *stopped.get_or_insert_with(|| code.add_var("", Type::Bool, Role::Local, span));
            let tell = Expr::bool(true, span).then(|value| Term::Assign { var, value }, Type::Unit);
            *jump = Expr::steps([tell, take(jump)], span);
        });
    }
    if let Some(var) = stopped {
        let body = passing_on_break(loops, var, false);
        loops =
            Expr::new(Term::Let { var, value: Expr::bool(false, span), body }, Type::Unit, span);
    }
    let mut body = Some(body);
    splice(loops, &mut |value| {
        let body = body.take().expect("the loops have one yield");
        simplify(Expr::new(Term::Let { var, value, body }, Type::Unit, span), code)
    })
}

/// How many loops there are, one inside another.
fn depth(loops: &Expr) -> usize {
    let steps = loops.operands().iter().filter(|operand| operand.ty == Type::Unit);
    usize::from(matches!(loops.op(), Op::For(_))) + steps.map(depth).max().unwrap_or(0)
}

/// Visits each `break` that leaves the loop round `step`.
fn for_each_break(step: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    match step.op() {
        Op::Break => visit(step),
        Op::For(_) | Op::While => for_each_break(&mut step.operands_mut()[0], visit),
        _ => step.operands_mut().iter_mut().for_each(|operand| for_each_break(operand, visit)),
    }
}

/// Follows each loop that lies in another by `if stopped { break }`.
fn passing_on_break(loops: Expr, stopped: VarId, is_inside: bool) -> Expr {
    if loops.ty != Type::Unit {
        return loops;
    }
    let (is_loop, span) = (matches!(loops.op(), Op::For(_)), loops.span);
    let loops = loops.map_operands(|part| passing_on_break(part, stopped, is_inside || is_loop));
    if !(is_loop && is_inside) {
        return loops;
    }
    let has_stopped = Expr::new(Term::Var(stopped), Type::Bool, span);
    Expr::steps([loops, when(has_stopped, Expr::new(Term::Break, Type::Unit, span))], span)
}

/// The same loops with their items dropped, which must not be able to fail.
pub fn yielding_true(loops: Expr) -> Expr {
    splice(loops, &mut |item| yielded(Expr::bool(true, item.span)))
}

/// Replaces each `Yield` by what `consume` makes of its value.
pub fn splice(mut loops: Expr, consume: &mut impl FnMut(Expr) -> Expr) -> Expr {
    match (loops.op(), &loops.ty) {
        (Op::Yield, _) => consume(take(&mut loops.operands_mut()[0])),
        (_, Type::Unit) => loops.map_operands(|operand| splice(operand, consume)),
        _ => loops,
    }
}
