//! Patterns, matched from every cell in every direction.

use std::collections::BTreeSet;

use super::dispatch::{Evaluated, OTHER_FAMILY};
use super::{Applied, Machine, backwards, has, plus};
use crate::ir::{Atom, Cell, Match, MatchPart, Place, Term, Value, meter};
use crate::support::sort;

/// One atom of a pattern, with the cells that it matches and how often it repeats.
struct Repeated<'v> {
    atom: Atom,
    cells: &'v [Cell],
    least: i64,
    most: i64,
}

fn cells_of(found: Match) -> impl Iterator<Item = Cell> {
    let line =
        std::iter::successors(Some(found.start), move |&cell| Some(plus(cell, found.direction)));
    line.take(found.length as usize)
}

fn each(matches: &Value) -> impl Iterator<Item = Match> {
    matches.as_list().iter().map(Value::as_match)
}

impl Machine<'_> {
    pub(super) fn apply_to_matches(&mut self, term: Evaluated) -> Applied {
        Ok(match term {
            Term::Pattern { atoms, parts, directions } => {
                self.find(&atoms, parts, directions.as_cells())?
            }
            Term::Covered(matches) => {
                self.spend(each(matches).map(|found| found.length as usize).sum::<usize>() / 8)?;
                Value::cells(each(matches).flat_map(cells_of))
            }
            Term::Disjoint(matches) => disjoint(each(matches).collect()),
            Term::MatchPart { part, found } => {
                let found = found.as_match();
                match part {
                    MatchPart::Start => Value::Cell(found.start),
                    MatchPart::End => Value::Cell(cells_of(found).last().unwrap_or(found.start)),
                    MatchPart::Direction => Value::Cell(found.direction),
                    MatchPart::Length => Value::Int(found.length.into()),
                    MatchPart::Cells => Value::cells(cells_of(found)),
                }
            }
            _ => unreachable!("{OTHER_FAMILY}"),
        })
    }

    fn find(&mut self, atoms: &[Atom], parts: &[Value], directions: &[Cell]) -> Applied {
        let parts =
            atoms.iter().zip(parts.as_chunks().0).map(|(&atom, [region, least, most])| Repeated {
                atom,
                cells: region.as_cells(),
                least: least.as_int().max(0),
                most: most.as_int(),
            });
        let parts: Vec<Repeated> = parts.collect();
        let at = |place| parts.iter().filter(move |part| part.atom.place == place);
        let before: Vec<&Repeated> = at(Place::Before).rev().collect();
        let (body, after): (Vec<&Repeated>, Vec<&Repeated>) =
            (at(Place::Body).collect(), at(Place::After).collect());

        let mut found = Vec::new();
        for &direction in directions.iter().filter(|&&direction| direction != Cell::default()) {
            let starts = match before.first().filter(|part| part.least > 0 && !part.atom.beyond) {
                Some(behind) => {
                    self.clipped(behind.cells.iter().map(|&cell| plus(cell, direction)))
                }
                None => self.region(|_| true),
            };
            self.spend(1)?;
            for &start in starts.as_cells() {
                self.spend(0)?;
                let back = backwards(direction);
                if self.lengths(&before, plus(start, back), back).is_empty() {
                    continue;
                }
                let lengths = self.lengths(&body, start, direction).into_iter().rev();
                let mut candidates = lengths.map(|length| Match { start, direction, length });
                let longest = candidates.find(|&candidate| {
                    let end = cells_of(candidate).last();
                    end.is_some_and(|end| {
                        !self.lengths(&after, plus(end, direction), direction).is_empty()
                    })
                });
                found.extend(longest.map(Value::Match));
            }
        }
        meter::sort_by(&mut found, |a, b| a.as_match().cmp(&b.as_match()));
        Ok(Value::list(found))
    }

    /// How many cells `parts` can take together, starting with `first`. All the cells beyond the
    /// edge are alike, so a count stops growing at the first of them.
    fn lengths(&self, parts: &[&Repeated], first: Cell, direction: Cell) -> BTreeSet<i32> {
        meter::tick(30 + 20 * parts.len());
        let mut lengths = BTreeSet::new();
        lengths.insert(0);
        for part in parts {
            for mut length in std::mem::take(&mut lengths) {
                let mut cell = (0..length).fold(first, |cell, _| plus(cell, direction));
                for repeats in 0..=part.most {
                    let is_beyond = !self.on_board(cell);
                    if repeats >= part.least
                        || is_beyond && part.atom.beyond && part.least <= part.most
                    {
                        meter::tick(20);
                        lengths.insert(length);
                    }
                    if is_beyond || !has(part.cells, cell) || !meter::allows(1) {
                        break;
                    }
                    (cell, length) = (plus(cell, direction), length + 1);
                }
            }
        }
        lengths
    }
}

fn disjoint(mut matches: Vec<Match>) -> Value {
    let progress = |m: &Match| {
        i64::from(m.start.row) * i64::from(m.direction.row)
            + i64::from(m.start.col) * i64::from(m.direction.col)
    };
    sort::by_key(&mut matches, |m| (m.direction, progress(m), *m));
    meter::tick(100 * matches.len());
    let mut taken = BTreeSet::new();
    matches.retain(|&m| {
        let is_free = cells_of(m).all(|cell| !taken.contains(&cell));
        if is_free {
            meter::tick(50 * m.length as usize);
            taken.extend(cells_of(m));
        }
        is_free
    });
    sort::ascending(&mut matches);
    Value::list(matches.into_iter().map(Value::Match))
}
