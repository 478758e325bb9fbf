//! Brings a tree to a normal form, in which how it was split into `def`s and `let`s no longer shows.

use super::facts::{is_needed_first, is_nothing, is_steady, is_total};
use super::inline::freshened;
use super::{counts, patterns, replace, streams, take};
use crate::ir::build::choice;
use crate::ir::{Code, Expr, Op, Term, Type, Value, VarId};
use crate::support::stack;

/// Nodes that substituting one `let` may add.
const LARGEST_SUBSTITUTION: usize = 600;

pub fn simplify(expr: Expr, code: &mut Code) -> Expr {
    match expr.op() {
        Op::Const(_) | Op::Var(_) => expr,
        Op::Let(_) => stack::deeper(|| binding(expr, code)),
        _ => stack::deeper(|| tidy(expr.map_operands(|operand| simplify(operand, code)), code)),
    }
}

/// A value may be written out wherever it is used if that moves no error. Caches restore the sharing.
fn binding(expr: Expr, code: &mut Code) -> Expr {
    let (ty, span) = (expr.ty.clone(), expr.span);
    let Term::Let { var, value, body } = expr.into_term() else { unreachable!("it is a `let`") };
    let mut value = simplify(value, code);
    let (mut uses, mut is_assigned) = (0, false);
    body.walk(&mut |part| {
        uses += usize::from(part.is_var(var));
        is_assigned |= matches!(*part.op(), Op::Assign(own) if own == var);
    });
    let may_substitute = (value.size() - 1) * uses <= LARGEST_SUBSTITUTION
        && !(uses > 0 && builds_collection(&value) && is_used_in_loop(var, &body))
        && (is_total(&value)
            || (uses == 1 || is_arithmetic(&value)) && is_needed_first(var, &body))
        && !is_assigned
        && is_steady(&value, &body, code);
    if !may_substitute {
        return Expr::new(Term::Let { var, value, body: simplify(body, code) }, ty, span);
    }
    // Most values have one use, and the last use needs no copy.
    let body = replace(body, &mut |part| {
        part.is_var(var).then(|| {
            uses -= 1;
            if uses == 0 {
                take(&mut value)
            } else {
                freshened(&value, &mut Default::default(), code)
            }
        })
    });
    simplify(body, code)
}

fn is_arithmetic(value: &Expr) -> bool {
    !value.contains(&|part| !matches!(part.op(), Op::Arithmetic(_) | Op::Var(_) | Op::Const(_)))
}

/// Caches are few, and a loop that rebuilt a collection on each turn would be quadratic.
fn builds_collection(value: &Expr) -> bool {
    value
        .contains(&|part| matches!(part.op(), Op::Fold(_) | Op::Distance | Op::Groups | Op::Sorted))
}

fn is_used_in_loop(var: VarId, body: &Expr) -> bool {
    body.contains(&|part| {
        use Term::{Explore, For, While};
        matches!(part.term(), For { body, .. } | While { body, .. } | Explore { next: body, .. } if body.mentions(var))
    })
}

/// Brings one node to its normal form. The operands are already simple.
pub fn tidy(expr: Expr, code: &mut Code) -> Expr {
    if let Some(value) = super::fold::folded(&expr) {
        return Expr::constant(value, expr.ty, expr.span);
    }
    match expr.op() {
        Op::For(_) => streams::looped(patterns::of_tested_length(&expr).unwrap_or(expr), code),
        Op::Len | Op::NonEmpty | Op::First => streams::measured(expr, code),
        Op::Fold(_) => {
            let fold = streams::reduced(expr, code);
            patterns::united(&fold, code).unwrap_or_else(|| counts::counted(fold, code))
        }
        Op::Single | Op::Rotate | Op::Contains | Op::RowOf | Op::ColOf => {
            of_each_branch(&expr).unwrap_or(expr)
        }
        Op::Compare(_) => counts::emptiness(&expr).unwrap_or(expr),
        Op::Pattern(_) => patterns::merged(&expr).unwrap_or(expr),
        Op::Covered => patterns::from_its_cell(&expr, code).unwrap_or(expr),
        Op::If | Op::And | Op::Or | Op::Seq | Op::Item(_) => without_idle_parts(expr),
        _ => expr,
    }
}

/// Where the first operand is a choice between constants, as a player's direction is, the result
/// may be one too.
fn of_each_branch(expr: &Expr) -> Option<Expr> {
    let first = &expr.operands()[0];
    let Term::If { condition, then, otherwise } = first.term() else { return None };
    let [then, otherwise] = [then, otherwise].map(|branch| {
        branch.as_const()?;
        let mut own = expr.clone();
        own.operands_mut()[0] = branch.clone();
        Some(Expr::constant(super::fold::folded(&own)?, own.ty, own.span))
    });
    Some(choice(condition.clone(), then?, otherwise?).at(expr.span))
}

/// Drops the branches, steps and items that constants make idle.
fn without_idle_parts(expr: Expr) -> Expr {
    let is =
        |test: &Expr, holds| matches!(test.as_const(), Some(&Value::Bool(own)) if own == holds);
    let (ty, span) = (expr.ty.clone(), expr.span);
    let term = match expr.into_term() {
        Term::If { condition, then, .. } if is(&condition, true) => return then,
        Term::If { condition, otherwise, .. } if is(&condition, false) => return otherwise,
        Term::And(left, _) if is(&left, false) => return left,
        Term::Or(left, _) if is(&left, true) => return left,
        Term::And(left, right) | Term::Or(left, right) if left.as_const().is_some() => {
            return right;
        }
        Term::Seq { mut steps } => {
            steps.retain(|step| ty != Type::Unit || !is_nothing(step));
            if matches!(&steps[..], [only] if only.ty == ty) {
                return steps.remove(0);
            }
            Term::Seq { steps }
        }
        Term::Item { index, mut tuple } if *tuple.op() == Op::MakeList && is_total(&tuple) => {
            return take(&mut tuple.operands_mut()[index]);
        }
        other => other,
    };
    Expr::new(term, ty, span)
}
