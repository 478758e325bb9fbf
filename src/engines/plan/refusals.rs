//! Says why a part of a plan did not become a faster one.

use super::facts::{as_filter, as_loop, is_total};
use super::filters::select;
use super::{replace, windows};
use crate::diagnostic::Span;
use crate::ir::{Code, Expr, Op, Term, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// It follows "because".
    pub reason: &'static str,
    /// The expression that stands in the way.
    pub blamed: Span,
}

impl Refusal {
    pub fn new(reason: &'static str, blamed: &Expr) -> Refusal {
        Refusal { reason, blamed: blamed.span }
    }
}

/// The tree as the rewrites saw it.
fn without_caches(expr: &Expr) -> Expr {
    replace(expr.clone(), &mut |part| match part.term() {
        Term::Cached { value, .. } | Term::Tabulated { region: value, .. } => {
            Some(without_caches(value))
        }
        _ => None,
    })
}

/// The innermost part that can fail or change something, if there is one.
pub fn fallible_part(expr: &Expr) -> Option<&Expr> {
    (!is_total(expr)).then(|| expr.operands().iter().find_map(fallible_part).unwrap_or(expr))
}

/// For a `max` that is left as loops. `None` if it counts in no window.
pub fn why_no_window_search(max: &Expr, code: &Code) -> Option<Refusal> {
    windows::refusal(&without_caches(max), &mut code.clone())
}

/// For a loop over a region that was not turned into algebra on whole regions.
pub fn why_cell_by_cell(step: &Expr) -> Option<Refusal> {
    let step = without_caches(step);
    let (cell, _, body) = as_loop(&step)?;
    let Some((test, _)) = as_filter(body) else {
        return Some(match body.contains(&|part| *part.op() == Op::Yield) {
            true => Refusal::new("it works out a separate value for each cell", body),
            false => Refusal::new("its steps run once for each cell, in order", body),
        });
    };
    let mut tried = None;
    test.walk(&mut |part| {
        tried = tried.or(matches!(part.op(), Op::After | Op::Call(_)).then_some(part))
    });
    if let Some(part) = tried {
        return Some(Refusal::new(
            "its test tries a move or recurses, which differs for each cell",
            part,
        ));
    }
    let Some(part) = unselected(test, cell) else {
        return Some(Refusal::new("it visits only a few cells, or changes what it tests", test));
    };
    Some(match fallible_part(part) {
        Some(part) => {
            Refusal::new("its test does arithmetic or a look-up that could fail for one cell", part)
        }
        None => Refusal::new(
            "its test uses the cell as more than the anchor of a pattern or shape",
            part,
        ),
    })
}

/// The part of a test that cannot be asked of all cells at once.
fn unselected(test: &Expr, cell: VarId) -> Option<&Expr> {
    match test.op() {
        Op::And | Op::Or | Op::Not => {
            test.operands().iter().find_map(|part| unselected(part, cell))
        }
        _ => select(test, cell).is_none().then_some(test),
    }
}
