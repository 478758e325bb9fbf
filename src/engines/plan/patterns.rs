//! Brings the spellings of a pattern to the one that the kernels know.

use super::facts::{as_filter, as_loop, as_yield, is_total};
use super::simplify::tidy;
use crate::ir::build::{backwards, when};
use crate::ir::{Atom, Code, Comparison, Expr, MatchPart, Op, Place, Reducer, Term, Type, VarId};

/// An atom with its region, and counts that are known and allow some length.
#[derive(Clone, Copy)]
pub struct Run<'e> {
    pub atom: Atom,
    pub region: &'e Expr,
    pub least: i64,
    pub most: i64,
}

impl<'e> Run<'e> {
    /// Whether it is just one cell, at this place.
    pub fn is_once(&self, place: Place) -> bool {
        (self.atom.place, self.least, self.most) == (place, 1, 1)
    }

    /// The cell, if the region is a single one and the edge will not do instead.
    pub fn cell(&self) -> Option<&'e Expr> {
        match self.region.term() {
            Term::Single(cell) if !self.atom.beyond => Some(cell),
            _ => None,
        }
    }
}

/// The atoms and directions of a pattern whose counts are all known.
pub fn as_runs(pattern: &Expr) -> Option<(Vec<Run<'_>>, &Expr)> {
    let Term::Pattern { atoms, parts, directions } = pattern.term() else { return None };
    let runs = atoms.iter().zip(parts.as_chunks().0).map(|(&atom, [region, least, most])| {
        let (least, most) = (least.as_int()?, most.as_int()?);
        (0..=most).contains(&least).then_some(Run { atom, region, least, most })
    });
    Some((runs.collect::<Option<_>>()?, directions))
}

/// A pattern that stands in the place of `old`.
fn pattern_of(runs: &[Run], directions: Expr, old: &Expr) -> Expr {
    let count = |count| Expr::int(count, old.span);
    let parts = runs.iter().flat_map(|run| [run.region.clone(), count(run.least), count(run.most)]);
    let atoms = runs.iter().map(|run| run.atom).collect();
    Expr::new(Term::Pattern { atoms, parts: parts.collect(), directions }, old.ty.clone(), old.span)
}

/// `x x*` is `x+`, and `x x x` is `x{3}`.
pub fn merged(pattern: &Expr) -> Option<Expr> {
    let (mut runs, directions) = as_runs(pattern)?;
    let written = runs.len();
    runs.dedup_by(|next, run| {
        let is_same = next.atom == run.atom && !run.atom.beyond && next.region.same(run.region);
        if is_same {
            run.least = run.least.saturating_add(next.least);
            run.most = run.most.saturating_add(next.most);
        }
        is_same
    });
    (runs.len() < written).then(|| pattern_of(&runs, directions.clone(), pattern))
}

/// `/[stop] run+ [cell]/` covers the same cells as `/[cell] run+ [stop]/` does backwards: both
/// reach from the cell to the furthest stop.
pub fn from_its_cell(covered: &Expr, code: &mut Code) -> Option<Expr> {
    let Term::Covered(pattern) = covered.term() else { return None };
    let (runs, directions) = as_runs(pattern)?;
    let [stop, run, origin] = runs[..] else { return None };
    let is_reversed = stop.is_once(Place::Before)
        && origin.is_once(Place::After)
        && origin.cell().is_some()
        && stop.cell().is_none();
    // The regions change their order, and so would their errors.
    if !is_reversed || runs.iter().filter(|run| !is_total(run.region)).count() > 1 {
        return None;
    }
    let moved = |atom, place| Atom { place, ..atom };
    let runs = [
        Run { atom: moved(origin.atom, Place::Before), ..origin },
        run,
        Run { atom: moved(stop.atom, Place::After), ..stop },
    ];
    let pattern = pattern_of(&runs, tidy(backwards(directions.clone()), code), pattern);
    Some(pattern.then(Term::Covered, Type::Region).at(covered.span))
}

/// A union of each match's cells, or of each direction's matches, is what one pattern covers.
pub fn united(fold: &Expr, code: &mut Code) -> Option<Expr> {
    let Term::Fold { reducer: Reducer::Union, body: loops } = fold.term() else { return None };
    let (var, source, body) = as_loop(loops)?;
    let matches = match as_yield(body)?.term() {
        Term::MatchPart { part: MatchPart::Cells, found }
            if found.is_var(var) && source.ty.is_matches() =>
        {
            source.clone()
        }
        Term::Covered(pattern) if source.ty == Type::Shape => {
            let (runs, directions) = as_runs(pattern)?;
            let is_along = matches!(directions.term(), Term::Single(only) if only.is_var(var));
            let is_fixed = |run: &Run| is_total(run.region) && !run.region.mentions(var);
            (is_along && runs.iter().all(is_fixed))
                .then(|| pattern_of(&runs, source.clone(), pattern))?
        }
        _ => return None,
    };
    Some(tidy(matches.then(Term::Covered, Type::Region).at(fold.span), code))
}

/// `for m in /x+/ if m.length == 5` is `for m in /x{5} [not x]/`, and `>= 5` gives `/x{5..}/`.
pub fn of_tested_length(expr: &Expr) -> Option<Expr> {
    let (var, pattern, body) = as_loop(expr)?;
    let (test, step) = as_filter(body)?;
    let (test, later) = match test.term() {
        Term::And(test, later) => (test, Some(later)),
        _ => (test, None),
    };
    let (op, length) = as_length_test(test, var)?;
    let (mut runs, directions) = as_runs(pattern)?;
    let body = runs.iter().position(|run| run.atom.place == Place::Body)?;
    let (run, span) = (runs[body], pattern.span);
    if runs[body + 1..].iter().any(|later| later.atom.place == Place::Body)
        || !(run.least..run.most).contains(&length)
    {
        return None;
    }
    let others = Expr::all_cells(span).with(Term::Difference, run.region.clone(), Type::Region);
    match (op, &runs[body + 1..]) {
        (Comparison::AtLeast, _) => runs[body].least = length,
        (Comparison::Greater, _) => runs[body].least = length + 1,
        (Comparison::Equal, []) => {
            let atom = Atom { place: Place::After, beyond: true };
            runs[body] = Run { least: length, most: length, ..run };
            runs.push(Run { atom, region: &others, least: 1, most: 1 });
        }
        // Only one length can be followed by a cell of another kind.
        (Comparison::Equal, [next, ..]) if next.least > 0 && next.region.same(&others) => {
            runs[body] = Run { least: length, most: length, ..run };
        }
        _ => return None,
    }
    let collection = pattern_of(&runs, directions.clone(), pattern);
    let body = later.into_iter().fold(step.clone(), |step, later| when(later.clone(), step));
    Some(Expr::new(Term::For { var, collection, body }, Type::Unit, expr.span))
}

/// How `test` compares the length of the match `var`, and with what number.
fn as_length_test(test: &Expr, var: VarId) -> Option<(Comparison, i64)> {
    let Term::Compare { op, left, right } = test.term() else { return None };
    [(op, left, right), (op.mirrored(), right, left)].into_iter().find_map(|(op, length, bound)| {
        let is_length =
            *length.op() == Op::MatchPart(MatchPart::Length) && length.operands()[0].is_var(var);
        Some((op, bound.as_int().filter(|_| is_length)?))
    })
}
