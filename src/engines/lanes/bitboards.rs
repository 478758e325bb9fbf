//! Regions as words of a graph, and the operations on them.

use super::graph::{Binary, Graph, Id, Kind, Line, Run, Step};
use super::runs;
use crate::engines::kernel::bitboards::geometry::{scaled, step_fits, stride};
use crate::engines::kernel::patterns::lines::{self, Algebra, CountedAtom};
use crate::ir::{Cell, Place, Size};

/// A region: one node for each word of the board.
pub type Words = Vec<Id>;

/// The flank instructions follow a run of six cells, which with its two ends makes a line of eight.
const LONGEST_FLANK_LINE: i64 = 8;

pub struct Bitboards {
    pub graph: Graph,
    pub size: Size,
}

impl Bitboards {
    fn mask(&self, cells: impl Iterator<Item = Cell>) -> Vec<u64> {
        let mut words = vec![0; self.size.cells().div_ceil(64)];
        cells
            .filter_map(|cell| self.size.index(cell))
            .for_each(|index| words[index / 64] |= 1 << (index % 64));
        words
    }

    pub fn fixed(&mut self, cells: &[Cell]) -> Words {
        self.mask(cells.iter().copied()).into_iter().map(|word| self.graph.constant(word)).collect()
    }

    /// A region that is read from rows that the caller fills, starting with row `first`.
    pub fn input(&mut self, first: usize) -> Words {
        let all = self.step(Cell::default()).arrivals;
        all.into_iter()
            .zip(first..)
            .map(|(cells, row)| self.graph.add(Kind::Input(row), &[], cells))
            .collect()
    }

    fn step(&self, step: Cell) -> Step {
        let (size, mut arrivals) = (self.size, vec![0; self.size.cells().div_ceil(64)]);
        let reached =
            |side: usize, by: i32| by.max(0) as usize..side.saturating_sub((-by).max(0) as usize);
        for row in reached(size.height, step.row) {
            let cols = reached(size.width, step.col);
            crate::engines::kernel::bitboards::plane::fill_span(
                &mut arrivals,
                row * size.width + cols.start..row * size.width + cols.end,
            );
        }
        Step { by: stride(size, step), arrivals }
    }

    /// The steps that fit on the board, scaled by `times`. It is `None` if one of them moves a bit
    /// by `limit` places or more.
    fn short_steps(&self, directions: &[Cell], times: i32, limit: isize) -> Option<Vec<Step>> {
        let fitting = directions
            .iter()
            .filter(|&&step| step != Cell::default() && step_fits(self.size, step));
        fitting
            .map(|&step| Some(self.step(scaled(step, times))).filter(|step| step.by.abs() < limit))
            .collect()
    }

    /// Whether the board has one word, and no line too long for the flank instructions.
    fn is_small(&self) -> bool {
        self.size.cells() <= 64 && lines::longest_line(self.size) <= LONGEST_FLANK_LINE
    }

    /// The masks that the flank instructions need for each direction. They cover two words at most.
    fn flank_lines(&self, directions: &[Cell], times: i32) -> Option<Vec<Line>> {
        let limit = if self.size.cells() <= 64 { 16 } else { 64 };
        let ahead = self.short_steps(directions, times, limit)?;
        let behind = self.short_steps(directions, -times, limit)?;
        let wide = |words: &[u64]| {
            words.iter().take(2).rfold(0, |wide, &word| wide << 64 | u128::from(word))
        };
        let mut lines: Vec<Line> = Vec::new();
        for (Step { by, arrivals }, behind) in ahead.into_iter().zip(behind) {
            let (step, inner) =
                (by.unsigned_abs() as u32, wide(&arrivals) & wide(&behind.arrivals));
            let ray =
                (0..128).step_by(step as usize).skip(1).fold(0u128, |ray, bit| ray | 1 << bit);
            let (rises, falls, falling_ray) = (by > 0, by < 0, ray.reverse_bits());
            match lines
                .iter_mut()
                .find(|line| (line.step, line.inner, line.rises) == (step, inner, falls))
            {
                Some(opposite) if !(opposite.rises && opposite.falls) => {
                    (opposite.rises, opposite.falls) = (true, true)
                }
                _ => lines.push(Line { step, rises, falls, inner, ray, falling_ray }),
            }
        }
        Some(lines)
    }

    fn each(&mut self, op: Binary, a: &Words, b: &Words) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.graph.binary(op, a, b)).collect()
    }

    pub fn select(&mut self, condition: Id, then: &Words, otherwise: &Words) -> Words {
        then.iter().zip(otherwise).map(|(&a, &b)| self.graph.select(condition, a, b)).collect()
    }

    pub fn only_if(&mut self, condition: Id, region: &Words) -> Words {
        region.iter().map(|&word| self.graph.and(word, condition)).collect()
    }

    pub fn any(&mut self, region: &Words) -> Id {
        let merged =
            region[1..].iter().fold(region[0], |merged, &word| self.graph.or(merged, word));
        let is_empty = self.graph.equals(merged, 0);
        self.graph.not(is_empty)
    }

    /// The first cell of a region, or none.
    pub fn first(&mut self, region: &Words) -> Words {
        let zero = self.graph.constant(0);
        let mut is_first = self.graph.constant(!0);
        let lowest = |&word: &Id| {
            let (graph, own) = (&mut self.graph, is_first);
            let (negated, is_empty) =
                (graph.binary(Binary::Subtract, zero, word), graph.equals(word, 0));
            is_first = graph.and(is_first, is_empty);
            let bit = graph.and(word, negated);
            graph.and(bit, own)
        };
        region.iter().map(lowest).collect()
    }

    pub fn count(&mut self, region: &Words) -> Id {
        region.iter().fold(self.graph.constant(0), |total, &word| {
            let count = self.graph.count(word);
            self.graph.binary(Binary::Add, total, count)
        })
    }

    /// The union of what `each` gives for each direction.
    pub fn union(
        &mut self,
        directions: &[Cell],
        mut each: impl FnMut(&mut Self, Cell) -> Words,
    ) -> Words {
        directions.iter().fold(self.none(), |union, &direction| {
            let found = each(self, direction);
            self.or(&union, &found)
        })
    }

    pub fn flood(&mut self, seeds: &Words, through: &Words, directions: &[Cell]) -> Option<Words> {
        let kind = Kind::Flood(self.short_steps(directions, 1, 64)?);
        let flood = self.graph.add(kind, &[&seeds[..], through].concat(), !0);
        let possible = |this: &Self, word: usize| {
            this.graph.possible(seeds[word]) | this.graph.possible(through[word])
        };
        Some(
            (0..seeds.len())
                .map(|word| self.graph.add(Kind::ResultWord(word), &[flood], possible(self, word)))
                .collect(),
        )
    }

    /// The runs from `cell` that end at a stop. It is right only if `run` and `stop` share no cell.
    pub fn flank(&mut self, cell: &Words, run: &Words, stop: &Words, directions: &[Cell]) -> Words {
        if let Some(steps) = self.flank_lines(directions, 1).filter(|_| self.is_small()) {
            return vec![self.graph.add(
                Kind::Flank(steps),
                &[cell[0], run[0], stop[0]],
                self.graph.possible(run[0]),
            )];
        }
        if let Some(lines) = self.flank_lines(directions, 1).filter(|_| cell.len() == 2) {
            let flank =
                self.graph.add(Kind::WideFlank(lines), &[&cell[..], run, stop].concat(), !0);
            return (0..2)
                .map(|word| {
                    self.graph.add(Kind::ResultWord(word), &[flank], self.graph.possible(run[word]))
                })
                .collect();
        }
        self.union(directions, |this, direction| {
            let next = this.shift(cell, direction);
            let first = this.and(&next, run);
            let reached = this.fill(&first, run, direction);
            let past = this.shift(&reached, direction);
            let closing = this.and(&past, stop);
            let is_closed = this.any(&closing);
            this.only_if(is_closed, &reached)
        })
    }

    pub fn covered(&mut self, parts: &[CountedAtom<Words>], directions: &[Cell]) -> Words {
        let is = |part: &CountedAtom<Words>, place, most| {
            (part.atom.place, part.atom.beyond, part.least, part.most) == (place, false, 1, most)
        };
        if let ([origin, run, stop], Some(steps)) = (parts, self.flank_lines(directions, -1))
            && self.is_small()
            && is(origin, Place::Body, 1)
            && is(run, Place::After, i64::MAX)
            && is(stop, Place::After, 1)
        {
            let all = self.step(Cell::default()).arrivals[0];
            let past = self.graph.add(Kind::PastRuns(steps), &[stop.region[0], run.region[0]], all);
            return self.and(&origin.region, &vec![past]);
        }
        self.union(directions, |this, direction| {
            lines::covered(this, lines::sections(parts), direction)
        })
    }

    /// A region, not necessarily of the starts, that is empty only if the pattern has no match.
    pub fn witnesses(&mut self, parts: &[CountedAtom<Words>], directions: &[Cell]) -> Words {
        let (plain, mut runs, mut others) = (self.as_run(parts), Vec::new(), Vec::new());
        for &direction in directions {
            match plain.and_then(|(body, _)| self.run(body.least, direction)) {
                Some(run) if runs.contains(&run) => {}
                Some(run) => runs.push(run),
                None => others.push(direction),
            }
        }
        let mut found = self.union(&others, |this, direction| {
            lines::starts(this, lines::sections(parts), direction)
        });
        if let (Some((body, is_exact)), Some(first)) = (plain, runs.first()) {
            let mut operands = body.region.clone();
            operands.resize(first.starts.len(), self.graph.constant(0));
            let any = self.graph.add(Kind::AnyRun { runs, is_exact }, &operands, !0);
            found[0] = self.graph.or(found[0], any);
        }
        found
    }

    /// The body of `x{n..}` or `x{n}`, alone or with `[not x]` at both ends, and whether a longer
    /// run fails to match.
    fn as_run<'p>(
        &mut self,
        parts: &'p [CountedAtom<Words>],
    ) -> Option<(&'p CountedAtom<Words>, bool)> {
        let ([before, [body], after], all) = (lines::sections(parts), self.all()) else {
            return None;
        };
        let others = self.minus(&all, &body.region);
        let is_end = |context: &[CountedAtom<Words>]| matches!(context, [end] if end.atom.beyond && (end.least, end.most) == (1, 1) && end.region == others);
        let is_exact = match (is_end(before), is_end(after)) {
            (true, true) if body.most == body.least => true,
            (true, true) if body.most >= lines::longest_line(self.size) => false,
            _ if before.is_empty() && after.is_empty() => false,
            _ => return None,
        };
        Some((body, is_exact))
    }

    /// `None` if the instruction for runs cannot find this one.
    fn run(&self, length: i64, direction: Cell) -> Option<Run> {
        let length = i32::try_from(length).ok().filter(|length| (2..=8).contains(length))?;
        let forward = if direction < Cell::default() { scaled(direction, -1) } else { direction };
        let Step { by, arrivals: mut starts } = Some(scaled(forward, 1 - length))
            .filter(|&back| step_fits(self.size, back))
            .map(|back| self.step(back))?;
        let step = (-by / (length as isize - 1)) as u32;
        let shifts = lines::doubling_shifts(length as usize, step as usize, usize::MAX)
            .map(|bits| bits as u32);
        if starts.len() > 1 && starts.len() % 2 == 1 {
            starts.push(0);
        }
        let fits = starts.len() <= runs::MOST_WORDS && shifts.iter().all(|&bits| bits < 64);
        fits.then_some(Run { step, shifts, starts })
    }

    fn shift_words(&mut self, region: &Words, Step { by, arrivals }: Step) -> Words {
        let zero = self.graph.constant(0);
        let source =
            |word: isize| region.get((word - by.div_euclid(64)) as usize).copied().unwrap_or(zero);
        let word = |(word, mask)| {
            self.graph.shift(source(word), source(word - 1), by.rem_euclid(64) as u32, mask)
        };
        (0..).zip(arrivals).map(word).collect()
    }
}

impl Algebra for Bitboards {
    type Region = Words;

    fn size(&self) -> Size {
        self.size
    }

    fn all(&mut self) -> Words {
        self.step(Cell::default())
            .arrivals
            .into_iter()
            .map(|word| self.graph.constant(word))
            .collect()
    }

    fn none(&mut self) -> Words {
        self.fixed(&[])
    }

    fn and(&mut self, a: &Words, b: &Words) -> Words {
        self.each(Binary::And, a, b)
    }

    fn or(&mut self, a: &Words, b: &Words) -> Words {
        self.each(Binary::Or, a, b)
    }

    fn minus(&mut self, a: &Words, b: &Words) -> Words {
        self.each(Binary::Minus, a, b)
    }

    fn shift(&mut self, region: &Words, step: Cell) -> Words {
        if step_fits(self.size, step) {
            self.shift_words(region, self.step(step))
        } else {
            self.none()
        }
    }

    fn fill(&mut self, seeds: &Words, through: &Words, direction: Cell) -> Words {
        let (mut reached, mut open, mut step) = (seeds.clone(), through.clone(), direction);
        while step_fits(self.size, step) {
            let moved = self.shift(&reached, step);
            let more = self.and(&moved, &open);
            reached = self.or(&reached, &more);
            let moved = self.shift(&open, step);
            open = self.and(&open, &moved);
            step = scaled(step, 2);
        }
        reached
    }
}
