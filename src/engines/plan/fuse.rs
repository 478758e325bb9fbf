//! Replaces loops and compositions by the kernels that do the same.

use super::counts::board_sum;
use super::facts::{as_filter, as_loop, as_yield, is_steady, is_total};
use super::filters::select;
use super::patterns::as_runs;
use super::probes::probed;
use super::running_max::best_window_by_steps;
use super::windows::best_window;
use crate::ir::build::yielded;
use crate::ir::{Code, Effects, Expr, Place, Reducer, Role, Term, Type, Value};

pub fn fuse(expr: Expr, code: &mut Code) -> Expr {
    // A window search and a filter read the patterns below them as they were written.
    if let Some(search) = best_window(&expr, code).or_else(|| best_window_by_steps(&expr, code)) {
        return search;
    }
    let expr = board_sum(&expr, code).unwrap_or(expr);
    let expr = filtered_loop(&expr, code).or_else(|| quantifier(&expr, code)).unwrap_or(expr);
    let expr = expr.map_operands(|arg| fuse(arg, code));
    [plain_fold, whole_regions, flank, probed]
        .iter()
        .find_map(|rewrite| rewrite(&expr))
        .unwrap_or(expr)
}

/// A few cells round a local are quicker to test one by one than the whole board is.
fn is_wide(region: &Expr, code: &Code) -> bool {
    region.ty == Type::Region
        && Effects::of(region, code).reads.keys().all(|&var| code.var(var).role != Role::Local)
}

/// `for c in region if test(c)` becomes `for c in region & (the cells that pass)`.
fn filtered_loop(expr: &Expr, code: &Code) -> Option<Expr> {
    let (var, region, body) = as_loop(expr)?;
    let (test, step) = as_filter(body).filter(|_| is_wide(region, code))?;
    let passing = select(test, var).filter(|passing| is_steady(passing, step, code))?;
    let region = region.clone().with(Term::Intersect, passing, Type::Region);
    let narrowed =
        Expr::new(Term::For { var, collection: region, body: step.clone() }, Type::Unit, expr.span);
    Some(filtered_loop(&narrowed, code).unwrap_or(narrowed))
}

/// `any(test(c) for c in region)`, and the same for `all`.
fn quantifier(expr: &Expr, code: &Code) -> Option<Expr> {
    let Term::Fold { reducer: reducer @ (Reducer::Any | Reducer::All), body: loops } = expr.term()
    else {
        return None;
    };
    let (var, region, body) = as_loop(loops)?;
    let passing = select(as_yield(body).filter(|_| is_wide(region, code))?, var)?;
    let op = if reducer == Reducer::Any { Term::Intersect } else { Term::Difference };
    let found = region.clone().with(op, passing, Type::Region).then(Term::NonEmpty, Type::Bool);
    Some(if reducer == Reducer::Any { found } else { found.then(Term::Not, Type::Bool) })
}

/// A fold whose one loop hands over each item as it is.
fn plain_fold(expr: &Expr) -> Option<Expr> {
    let Term::Fold { reducer, body: loops } = expr.term() else { return None };
    let (var, source, body) = as_loop(loops)?;
    let item = as_yield(body)?;
    match (reducer, source.term(), item.term()) {
        (Reducer::Count, ..) if is_total(item) => Some(source.clone().then(Term::Len, Type::Int)),
        (Reducer::Union, _, Term::Single(cell)) if source.ty == expr.ty && cell.is_var(var) => {
            Some(source.clone())
        }
        (Reducer::Sum, Term::Over { field, region }, _) if item.is_var(var) => {
            let (field, region, place) = (field.clone(), region.clone(), Expr::int(0, source.span));
            Some(Expr::new(Term::SumOver { field, region, place }, Type::Int, expr.span))
        }
        _ => None,
    }
}

/// A count over loops whose innermost runs through a region takes that region whole, and so does a
/// test for any item at all.
fn whole_regions(expr: &Expr) -> Option<Expr> {
    fn measured(loops: &Expr, reducer: Reducer) -> Option<Expr> {
        let (var, collection, body) = as_loop(loops)?;
        let Some(item) = as_yield(body).filter(|_| collection.ty == Type::Region) else {
            let body = measured(body, reducer)?;
            let term = Term::For { var, collection: collection.clone(), body };
            return Some(Expr::new(term, Type::Unit, loops.span));
        };
        match reducer {
            Reducer::Any => (item.as_const() == Some(&Value::Bool(true)))
                .then(|| yielded(collection.clone().then(Term::NonEmpty, Type::Bool))),
            _ => is_total(item).then(|| yielded(collection.clone().then(Term::Len, Type::Int))),
        }
    }
    let (reducer, loops) = match expr.term() {
        Term::Fold { reducer: Reducer::Count, body } => (Reducer::Sum, body),
        Term::Fold { reducer: Reducer::Any, body } => (Reducer::Any, body),
        _ => return None,
    };
    let body = measured(loops, reducer)?;
    Some(match as_yield(&body) {
        Some(only) => only.clone(),
        None => Expr::new(Term::Fold { reducer, body }, expr.ty.clone(), expr.span),
    })
}

/// `union(/[cell] run+ [stop]/ along directions)`
fn flank(expr: &Expr) -> Option<Expr> {
    let Term::Covered(pattern) = expr.term() else { return None };
    let (runs, directions) = as_runs(pattern)?;
    let [origin, run, stop] = runs[..] else { return None };
    let cell = origin.cell()?;
    // A match has at least one cell, so `run*` is the same as `run+`.
    let is_flank = origin.is_once(Place::Before)
        && (run.least <= 1 && run.most == i64::MAX)
        && (stop.is_once(Place::After) && !stop.atom.beyond);
    is_flank.then(|| {
        let [cell, run, stop, directions] =
            [cell, run.region, stop.region, directions].map(Expr::clone);
        Expr::new(Term::Flank { cell, run, stop, directions }, Type::Region, pattern.span)
    })
}
