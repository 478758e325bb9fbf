//! The search for the best window, by bounds.
//!
//! A window holds no more cells than its area, than the board has, or than the fullest window of
//! a shape that contains it. Whether a size is affordable is not monotone, so sizes are never
//! bisected: the search steps down through them, skipping those that a bound rules out.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::window_counts::Counts;
use super::window_masks::Masks;
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::geometry::Geometry;
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::{Form, Shape};
use crate::engines::kernel::flat::routine::Routine;
use crate::engines::kernel::store::machine::Machine;
use crate::ir::{FaultKind, meter};
use crate::support::simd::vectorised;

/// How many tables of sizes, and how many of masks, one search keeps.
const KEPT: usize = 64;
const MOST_SIZES: i64 = 1 << 16;

/// One size of window that some count makes acceptable.
struct Candidate<P> {
    size: i64,
    shape: Rc<Shape>,
    /// The least count that passes the filter.
    need: u32,
    masks: Rc<OnceCell<Masks<P>>>,
}

/// The acceptable sizes, in order. It depends on numbers alone, so it serves many boards.
struct SizeTable<P> {
    candidates: Vec<Candidate<P>>,
    /// Each shape contains the one before.
    is_nested: bool,
}

type Kept<Key, Found> = RefCell<Vec<(Key, Found)>>;

/// The parts of a search. Each takes the search's inputs, then a size, then a count.
pub struct Parts {
    pub sizes: Routine,
    pub shape: Routine,
    pub filter: Routine,
    /// `None` if the score is the count itself.
    pub score: Option<Routine>,
}

pub struct Search<P> {
    parts: Parts,
    /// The inputs that it was last prepared for, with two more words, and their table.
    arguments: Cell<Vec<i64>>,
    prepared: Cell<Option<Rc<SizeTable<P>>>>,
    /// The tables made so far, by the values of the inputs and the range of sizes. `None` means
    /// that bounds do not apply, so the fallback loops must run.
    size_tables: Kept<Vec<i64>, Option<Rc<SizeTable<P>>>>,
    masks: Kept<Rc<Shape>, Rc<OnceCell<Masks<P>>>>,
}

/// The one word that a part gives for a size and a count, unless it fails.
fn ask(
    m: &mut Machine,
    part: &Routine,
    arguments: &mut [i64],
    size: i64,
    count: u32,
) -> Option<i64> {
    meter::tick(20);
    *arguments.last_chunk_mut()? = [size, count.into()];
    let mut answer = [0];
    part.run(m, arguments, &mut answer).then_some(answer[0])
}

impl<P: Plane> Search<P> {
    pub fn new(parts: Parts) -> Self {
        let (arguments, prepared, size_tables, masks) = Default::default();
        Search { parts, arguments, prepared, size_tables, masks }
    }

    /// Says whether bounds apply to these inputs.
    pub fn prepare(&self, m: &mut Machine, inputs: &[i64]) -> bool {
        let mut arguments = self.arguments.take();
        arguments.clear();
        arguments.extend(inputs.iter().chain(&[0, 0]));
        let size_table = self.size_table(m, &mut arguments);
        let applies = size_table.is_some();
        self.arguments.set(arguments);
        self.prepared.set(size_table);
        applies
    }

    /// The best score, for the inputs that it was last prepared for.
    pub fn run(
        &self,
        m: &mut Machine,
        geometry: &Geometry<P>,
        counted: &P,
        centres: &P,
    ) -> Applied<i64> {
        let size_table = self.prepared.take().filter(|_| !centres.is_empty());
        let size_table = size_table.ok_or(FaultKind::Empty)?;
        let mut arguments = self.arguments.take();
        let best = self.best(m, geometry, &size_table, &mut arguments, [counted, centres]);
        self.arguments.set(arguments);
        best?.ok_or(FaultKind::Empty)
    }

    fn size_table(&self, m: &mut Machine, arguments: &mut [i64]) -> Option<Rc<SizeTable<P>>> {
        let mut range = [0; 2];
        self.parts.sizes.run(m, arguments, &mut range).then_some(())?;
        *arguments.last_chunk_mut()? = range;
        let is_same = |own: &[i64]| own.iter().zip(&*arguments).all(|(a, b)| a == b);
        if let Some((_, known)) = self.size_tables.borrow().iter().find(|(own, _)| is_same(own)) {
            return known.clone();
        }
        let (key, [low, high]) = (arguments.to_vec(), range);
        meter::tick(100 + 4 * KEPT);
        let size_table = high
            .checked_sub(low)
            .filter(|&n| n < MOST_SIZES)
            .and_then(|_| self.build(m, arguments, low..=high))
            .map(Rc::new);
        keep(&mut self.size_tables.borrow_mut(), (key, size_table.clone()));
        size_table
    }

    /// `None` if a part can fail, or if fewer cells can be better.
    fn build(
        &self,
        m: &mut Machine,
        arguments: &mut [i64],
        sizes: impl Iterator<Item = i64>,
    ) -> Option<SizeTable<P>> {
        let mut candidates: Vec<Candidate<P>> = Vec::new();
        for size in sizes {
            meter::tick(100);
            m.fuel.settle().ok()?;
            let handle = ask(m, &self.parts.shape, arguments, size, 0)?;
            let shape = m.heap.shape(handle).clone();
            m.heap.release(handle);
            let most = shape.area().min(m.size.cells()) as u32;
            let mut with_count = |part, count| ask(m, part, arguments, size, count);
            if let Some(score) = &self.parts.score {
                (with_count(score, 0)? <= with_count(score, most)?).then_some(())?;
            }
            let mut passes = |count| Some(with_count(&self.parts.filter, count)? != 0);
            let mut unknown = match (passes(0)?, passes(most)?) {
                (true, false) => return None,
                (false, false) => continue,
                (true, true) => 0..0,
                (false, true) => 1..most,
            };
            while !unknown.is_empty() {
                let middle = unknown.start.midpoint(unknown.end);
                unknown =
                    if passes(middle)? { unknown.start..middle } else { middle + 1..unknown.end };
            }
            candidates.push(Candidate {
                size,
                masks: self.masks_for(&shape),
                shape,
                need: unknown.start,
            });
        }
        let is_nested = candidates.windows(2).all(|pair| pair[0].shape.lies_within(&pair[1].shape));
        Some(SizeTable { candidates, is_nested })
    }

    fn masks_for(&self, shape: &Rc<Shape>) -> Rc<OnceCell<Masks<P>>> {
        let mut kept = self.masks.borrow_mut();
        let is_same = |other: &Shape| {
            other.form == shape.form && (shape.form != Form::Drawn || other.runs() == shape.runs())
        };
        let masks = kept.iter().find(|(other, _)| is_same(other)).map(|(_, masks)| masks.clone());
        masks.unwrap_or_else(|| {
            let masks = Rc::new(OnceCell::new());
            keep(&mut kept, (shape.clone(), masks.clone()));
            masks
        })
    }

    fn best(
        &self,
        m: &mut Machine,
        geometry: &Geometry<P>,
        size_table: &SizeTable<P>,
        arguments: &mut [i64],
        [counted, centres]: [&P; 2],
    ) -> Applied<Option<i64>> {
        let rows = 0..geometry.size.height;
        let mut bound = vectorised!(geometry.isa, |_| counted.count(),) as u32;
        let mut counts = Counts::new(geometry, counted, centres);
        let mut best = None;
        meter::tick(
            size_table.candidates.len() + if P::IS_LARGE { geometry.size.cells() } else { 0 },
        );
        if P::IS_LARGE && size_table.is_nested && self.parts.score.is_none() {
            let mut fullest = None;
            descend(&mut counts, &size_table.candidates, rows, bound, &mut fullest);
            best = fullest.map(i64::from);
        } else {
            for candidate in size_table.candidates.iter().rev() {
                if candidate.need > bound {
                    continue;
                }
                m.fuel.settle()?;
                let fullest = match P::IS_LARGE {
                    true => rows
                        .clone()
                        .map(|row| counts.fullest(&candidate.shape, row..row + 1))
                        .max()
                        .unwrap_or(0),
                    false => candidate
                        .masks
                        .get_or_init(|| Masks::new(geometry, &candidate.shape))
                        .fullest(geometry, counted, centres),
                };
                bound = if size_table.is_nested { fullest } else { bound };
                if fullest >= candidate.need {
                    best =
                        best.max(self.parts.score.as_ref().map_or(Some(fullest.into()), |score| {
                            ask(m, score, arguments, candidate.size, fullest)
                        }));
                    if size_table.is_nested && self.parts.score.is_none() {
                        break;
                    }
                }
            }
        }
        m.spend(8).map(|()| best)
    }
}

fn keep<T>(kept: &mut Vec<T>, new: T) {
    if kept.len() == KEPT {
        kept.clear();
    }
    kept.push(new);
}

/// Raises `best` to the fullest acceptable window centred in `rows`, none of which holds more than
/// `bound`. Rows are split only when no bound on them all rules out the largest candidate left.
fn descend<P: Plane>(
    counts: &mut Counts<P>,
    mut candidates: &[Candidate<P>],
    rows: Range<usize>,
    mut bound: u32,
    best: &mut Option<u32>,
) {
    loop {
        let Some(top) = candidates.iter().rposition(|candidate| candidate.need <= bound) else {
            return;
        };
        candidates = &candidates[..=top];
        if Some(bound) <= *best {
            return;
        }
        bound = bound.min(counts.fullest(&candidates[top].shape, rows.clone()));
        if candidates[top].need <= bound {
            break;
        }
    }
    if rows.len() > 1 {
        let middle = rows.start.midpoint(rows.end);
        descend(counts, candidates, rows.start..middle, bound, best);
        descend(counts, candidates, middle..rows.end, bound, best);
    } else if counts.has_centre_in(rows.start) {
        *best = Some(bound).max(*best);
    }
}
