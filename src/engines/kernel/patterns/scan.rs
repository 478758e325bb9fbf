//! A pattern's matches, kept as bitboards of their starts until a list is really needed.

use std::cell::RefCell;

use super::lines::{self, CountedAtom};
use super::walk;
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::geometry::{Geometry, scaled, stepped};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::ir::{Cell, FaultKind, Fuel, Match, Place, Size, meter};
use crate::support::limits;
use crate::support::simd::vectorised;

/// One pattern on the present board. Its vectors are reused from one evaluation to the next.
pub struct Scan<P> {
    pub parts: Vec<CountedAtom<P>>,
    pub directions: Vec<Cell>,
    /// The cells on which a match starts, for each direction. They are found on first use.
    pub starts: Vec<P>,
    /// The union of `starts`, once it has been needed.
    pub any: Option<P>,
    /// How many matches there are. A short pattern sets it on loading, and any other with `any`.
    pub count: usize,
    /// The length of every match. Only a short pattern sets it, and that has no `parts`.
    pub length: Option<i32>,
    /// The cells through which a short pattern's matches go on beyond that length, if they do.
    pub run: Option<P>,
    /// The cell on which a short pattern's first match starts, if it has one.
    pub first: usize,
    /// Its [`Self::anchor`], if the matches are best found by walking. It then has no `starts`.
    pub walked_from: Option<(usize, bool)>,
    /// Room for [`walk::longest`] to work in.
    pub stack: RefCell<Vec<usize>>,
}

impl<P> Default for Scan<P> {
    fn default() -> Self {
        let (parts, directions, starts, any, count, length, run, first, walked_from, stack) =
            Default::default();
        Self { parts, directions, starts, any, count, length, run, first, walked_from, stack }
    }
}

impl<P: Plane> Scan<P> {
    /// A single cell that fixes where every match starts, if there is one. The flag is true if the
    /// matches start one step after that cell, and false if they start on it.
    pub fn anchor(&self) -> Option<(usize, bool)> {
        let body = self.parts.iter().position(|part| part.atom.place == Place::Body)?;
        let single = |part: &CountedAtom<P>| {
            part.region.only().filter(|_| part.least >= 1 && !part.atom.beyond)
        };
        let before = self.parts[..body].last().and_then(single);
        before.map(|cell| (cell, true)).or_else(|| Some((single(&self.parts[body])?, false)))
    }

    fn longest(&self, size: Size, start: Cell, direction: Cell) -> Option<Match> {
        walk::longest(size, &self.parts, start, direction, &mut self.stack.borrow_mut())
    }

    /// The matches from an anchor, in order.
    fn walks(
        &self,
        geometry: &Geometry<P>,
        (anchor, is_before): (usize, bool),
    ) -> impl Iterator<Item = Match> {
        let (size, anchor) = (geometry.size, geometry.cell(anchor));
        self.directions.iter().filter_map(move |&direction| {
            let start = stepped(anchor, direction, is_before.into());
            size.index(start).and_then(|_| self.longest(size, start, direction))
        })
    }

    /// The cells on which a match starts. The scan must not be one that is walked.
    #[inline(always)]
    pub fn find_starts(&mut self, geometry: &Geometry<P>) -> &P {
        if self.any.is_none() {
            self.scan_board(geometry);
        }
        self.any.get_or_insert_with(P::empty)
    }

    fn found(&self) -> impl Iterator<Item = (Cell, &P)> {
        self.directions.iter().copied().zip(&self.starts)
    }

    #[inline(always)]
    pub fn count(&mut self, geometry: &Geometry<P>) -> usize {
        if let Some(anchor) = self.walked_from.filter(|_| P::IS_LARGE) {
            return self.walks(geometry, anchor).count();
        } else if self.length.is_none() {
            self.find_starts(geometry);
        }
        self.count
    }

    #[inline(always)]
    pub fn first(&mut self, geometry: &Geometry<P>) -> Option<Match> {
        let Some(length) = self.length else { return self.first_of_parts(geometry) };
        let cell = Some(self.first).filter(|_| self.count > 0)?;
        let along = self
            .starts
            .iter()
            .rfold(0u32, |along, starts| along << 1 | u32::from(starts.contains(cell)));
        let direction = along.trailing_zeros() as usize;
        let (start, direction) = (geometry.cell(cell), self.directions[direction]);
        Some(self.extended(geometry, Match { start, direction, length }))
    }

    #[inline(never)]
    fn first_of_parts(&mut self, geometry: &Geometry<P>) -> Option<Match> {
        if let Some(anchor) = self.walked_from {
            return self.walks(geometry, anchor).next();
        }
        let cell = self.find_starts(geometry).first()?;
        self.at(geometry, cell).next()
    }

    #[inline(always)]
    fn extended(&self, geometry: &Geometry<P>, mut found: Match) -> Match {
        let next = |found: Match| stepped(found.start, found.direction, found.length);
        while let Some(run) = &self.run
            && geometry.size.index(next(found)).is_some_and(|cell| run.contains(cell))
        {
            found.length += 1;
        }
        found
    }

    fn scan_board(&mut self, geometry: &Geometry<P>) {
        if self.length.is_some() {
            self.any = Some(self.found().fold(P::empty(), |any, (_, starts)| any.or(starts)));
            return;
        }
        self.starts.clear();
        vectorised!(geometry.isa, |_| {
            let sections = lines::sections(&self.parts);
            let (mut any, mut count) = (P::empty(), 0);
            for (index, &direction) in self.directions.iter().enumerate() {
                self.starts.push(lines::starts(&mut &*geometry, sections, direction));
                any = any.or(&self.starts[index]);
                count += self.starts[index].count();
            }
            (self.any, self.count) = (Some(any), count);
        });
    }

    /// The matches that start on one cell. The starts must have been found.
    fn at<'s>(
        &'s self,
        geometry: &'s Geometry<P>,
        cell: usize,
    ) -> impl Iterator<Item = Match> + 's {
        let starting = self.found().filter(move |(_, starts)| starts.contains(cell));
        starting.filter_map(move |(direction, _)| {
            let start = geometry.cell(cell);
            let least = self.length.map(|length| Match { start, direction, length });
            least
                .map(|least| self.extended(geometry, least))
                .or_else(|| self.longest(geometry.size, start, direction))
        })
    }

    /// Appends its matches, in order.
    pub fn list(
        &mut self,
        geometry: &Geometry<P>,
        fuel: &mut Fuel,
        found: &mut Vec<Match>,
    ) -> Applied<()> {
        if let Some(anchor) = self.walked_from {
            found.extend(self.walks(geometry, anchor));
            return Ok(());
        }
        let before = found.len();
        for cell in self.find_starts(geometry).clone().ones() {
            let earlier = found.len();
            found.extend(self.at(geometry, cell));
            fuel.spend(found[earlier..].iter().map(|one| 4 + one.length as usize / 4).sum())?;
            fuel.settle()?;
            if found.len() - before > limits::ITEMS {
                return Err(FaultKind::TooManyItems);
            }
        }
        Ok(())
    }

    pub fn covered(&self, geometry: &Geometry<P>) -> P {
        let mut covered = P::empty();
        if let Some(length) = self.length {
            for (direction, starts) in self.found().filter(|(_, starts)| !starts.is_empty()) {
                (0..length).for_each(|step| {
                    covered = covered.or(&geometry.shift(starts, scaled(direction, step)))
                });
                if let Some(run) = &self.run {
                    let last = geometry.shift(starts, scaled(direction, length - 1));
                    covered = covered.or(&geometry.fill(&last, run, direction));
                }
            }
            return covered;
        }
        if let Some(anchor) = self.anchor() {
            self.walks(geometry, anchor)
                .flat_map(|found| walk::cells_of(geometry.size, found))
                .for_each(|cell| covered.insert(cell));
            return covered;
        }
        vectorised!(geometry.isa, |_| {
            for &direction in &self.directions {
                covered = covered.or(&lines::covered(
                    &mut &*geometry,
                    lines::sections(&self.parts),
                    direction,
                ));
            }
            covered
        },)
    }
}

/// Keeps the matches that share no cell, taking those along each direction in the order it runs.
pub fn disjoint(size: Size, mut matches: Vec<Match>) -> Vec<Match> {
    let along = |Match { start, direction, .. }: Match| {
        i64::from(start.row) * i64::from(direction.row)
            + i64::from(start.col) * i64::from(direction.col)
    };
    matches.sort_unstable_by_key(|&found| (found.direction, along(found), found));
    let lengths: usize = matches.iter().map(|found| 100 + found.length as usize).sum();
    meter::tick(size.cells() / 16 + lengths);
    let mut is_taken = vec![false; size.cells()];
    matches.retain(|&found| {
        let is_free = !walk::cells_of(size, found).any(|cell| is_taken[cell]);
        if is_free {
            walk::cells_of(size, found).for_each(|cell| is_taken[cell] = true);
        }
        is_free
    });
    matches.sort_unstable();
    matches
}
