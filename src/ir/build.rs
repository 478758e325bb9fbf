//! Builds the small trees that the checker and the planner's rewrites need. Each takes the span of
//! its first operand.

use super::{Arithmetic, Expr, Term, Type};

/// A step that runs only if the condition holds.
pub fn when(condition: Expr, then: Expr) -> Expr {
    let otherwise = Expr::steps([], condition.span);
    condition.then(|condition| Term::If { condition, then, otherwise }, Type::Unit)
}

/// A step that hands `value` to the fold round it.
pub fn yielded(value: Expr) -> Expr {
    value.then(Term::Yield, Type::Unit)
}

pub fn arithmetic(left: Expr, op: Arithmetic, right: Expr) -> Expr {
    left.with(|left, right| Term::Arithmetic { op, left, right }, right, Type::Int)
}

/// A shape that is turned half way round, so that each of its directions leads backwards.
pub fn backwards(shape: Expr) -> Expr {
    let turns = Expr::int(2, shape.span);
    shape.then(|shape| Term::Rotate { shape, turns }, Type::Shape)
}
