//! Finds what the promises say of the sizes that the input does not write: the sides of a `grid`
//! with no size, and the length of a list or a `repeat` with no count.

use std::collections::BTreeSet;

use super::keys::conditions;
use crate::ir::{Code, Comparison, Effects, Entry, Expr, InputKind, InputStep, Term, VarId};

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Height,
    Width,
    Length(VarId),
}

/// Says `extent op limit`. The limit can be worked out before the extent is chosen.
pub struct Bound {
    pub extent: Extent,
    pub op: Comparison,
    pub limit: Entry,
}

/// `known` holds what has been read before these steps.
pub fn bounds(steps: &[InputStep], known: &BTreeSet<VarId>, code: &mut Code) -> Vec<Bound> {
    let mut claims = Vec::new();
    for step in steps {
        if let InputKind::Require(promise) = step.kind {
            add_claims(code.entry(promise), &mut claims);
        }
    }
    let (mut known, mut found) = (known.clone(), Vec::new());
    for step in steps {
        let targets = step.targets();
        for (extent, op, limit) in &claims {
            let (is_chosen_here, earlier) = match (extent, &step.kind) {
                (Extent::Length(list), _) => {
                    let on_its_line = step.reads().iter().filter_map(|read| read.target);
                    (targets.contains(list), on_its_line.take_while(|var| var != list).collect())
                }
                (_, InputKind::Grid(grid)) => (grid.starts_board && grid.corner.is_none(), vec![]),
                _ => continue,
            };
            let effects = Effects::of(limit, code);
            let is_known = |var| known.contains(var) || Vec::as_slice(&earlier).contains(var);
            if is_chosen_here && effects.needs_board.is_none() && effects.reads.keys().all(is_known)
            {
                found.push(Bound {
                    extent: *extent,
                    op: *op,
                    limit: code.add_entry(limit.clone()),
                });
            }
        }
        match &step.kind {
            InputKind::Repeat(repeat) => found.extend(bounds(&repeat.steps, &known, code)),
            InputKind::If(branching) => {
                branching.arms.iter().for_each(|arm| found.extend(bounds(&arm.steps, &known, code)))
            }
            _ => {}
        }
        known.extend(targets);
    }
    found
}

fn add_claims(promise: &Expr, claims: &mut Vec<(Extent, Comparison, Expr)>) {
    for condition in conditions(promise) {
        let mut claim = |subject: &Expr, op, limit: &Expr| {
            claims.extend(extent(subject).map(|extent| (extent, op, limit.clone())));
        };
        match condition.term() {
            Term::Compare { op, left, right } => {
                claim(left, op, right);
                claim(right, op.mirrored(), left);
            }
            Term::Contains { collection, item } => {
                let ends = match (collection.term(), collection.as_const()) {
                    (Term::Range { low, high }, _) => [low.clone(), high.clone()],
                    (_, Some(&crate::ir::Value::Range(low, high))) => {
                        [low, high].map(|end| Expr::int(end, item.span))
                    }
                    _ => continue,
                };
                claim(item, Comparison::AtLeast, &ends[0]);
                claim(item, Comparison::AtMost, &ends[1]);
            }
            // A chain of comparisons names its middle.
            Term::Let { var, value, body } => add_claims(&substituted(body, var, value), claims),
            _ => {}
        }
    }
}

fn substituted(expr: &Expr, var: VarId, value: &Expr) -> Expr {
    match expr.is_var(var) {
        true => value.clone(),
        false => expr.rebuilt(|operand| substituted(operand, var, value)),
    }
}

fn extent(expr: &Expr) -> Option<Extent> {
    match expr.term() {
        Term::Height => Some(Extent::Height),
        Term::Width => Some(Extent::Width),
        Term::Len(list) => match list.term() {
            Term::Var(var) => Some(Extent::Length(var)),
            _ => None,
        },
        _ => None,
    }
}
