//! A short pattern that starts from one cell looks only at the few cells round it.

use super::facts::is_total;
use super::patterns::{Run, as_runs};
use crate::ir::build::{when, yielded};
use crate::ir::{Cell, Expr, Op, Place, Reducer, Term, Type, Value};

/// Beyond these, a scan of the whole board is as quick, and is less code.
const MOST_CELLS: i64 = 4;
const MOST_DIRECTIONS: usize = 8;
const LONGEST_STEP: u32 = 64;

/// `union(/[cell] a{2} [b]/ along directions)` becomes a test of three cells in each direction.
pub fn probed(covered: &Expr) -> Option<Expr> {
    let Term::Covered(pattern) = covered.term() else { return None };
    let (runs, directions) = as_runs(pattern)?;
    let (origin, runs) = runs.split_first().filter(|(first, _)| first.is_once(Place::Before))?;
    let cell = origin.cell().filter(|cell| matches!(cell.op(), Op::Var(_)))?;
    let (directions, span) = (directions.as_const()?.as_cells(), covered.span);
    let is_fixed = |run: &Run| {
        run.least == run.most && run.most <= MOST_CELLS && !run.atom.beyond && is_total(run.region)
    };
    let is_short =
        |step: &Cell| step.row.unsigned_abs().max(step.col.unsigned_abs()) <= LONGEST_STEP;
    if !runs.iter().all(is_fixed)
        || runs.iter().map(|run| run.most).sum::<i64>() > MOST_CELLS
        || directions.len() > MOST_DIRECTIONS
        || !directions.iter().all(is_short)
    {
        return None;
    }

    let contains =
        |collection, item| Expr::new(Term::Contains { collection, item }, Type::Bool, span);
    let probe = |step: &Cell| {
        let each_cell = runs.iter().flat_map(|run| std::iter::repeat_n(run, run.most as usize));
        let line = each_cell.zip((1..).map(|far| Cell::new(far * step.row, far * step.col)));
        let body = line.clone().filter(|(run, _)| run.atom.place == Place::Body);
        let shape = Expr::constant(Value::cells(body.map(|(_, offset)| offset)), Type::Shape, span);
        let tests = line.map(|(run, offset)| {
            let offset = Expr::constant(Value::Cell(offset), Type::Direction, span);
            contains(run.region.clone(), cell.clone().with(Term::Step, offset, Type::Cell))
        });
        let found = Expr::new(Term::At { shape, origins: cell.clone() }, Type::Region, span);
        Some(when(tests.reduce(|a, b| a.with(Term::And, b, Type::Bool))?, yielded(found)))
    };
    let probes = directions.iter().filter(|&&step| step != Cell::default()).map(probe);
    let probes = Expr::steps(probes.collect::<Option<Vec<_>>>()?, span);
    let body = when(contains(Expr::all_cells(span), cell.clone()), probes);
    Some(Expr::new(Term::Fold { reducer: Reducer::Union, body }, Type::Region, span))
}
