//! One board size: its masks, and the shifts that respect its edges.

use std::cell::OnceCell;
use std::ops::Range;

use super::plane::Plane;
use super::shape::Shape;
use crate::ir::{Cell, Size, meter};
use crate::support::simd::{Isa, vectorised};

/// Sideways steps up to this long keep their masks.
const KEPT_STEP: i32 = 8;

pub struct Geometry<P> {
    pub size: Size,
    pub isa: Isa,
    pub all: P,
    /// `u64::MAX / width`: multiplying by it finds a cell's row sooner than dividing.
    per_row: u64,
    /// For each sideways step, the cells at which it can arrive.
    arrivals: [OnceCell<P>; 2 * KEPT_STEP as usize + 1],
}

/// The cell so many steps from `from`.
#[inline(always)]
pub fn stepped(from: Cell, direction: Cell, times: i32) -> Cell {
    let by = scaled(direction, times);
    Cell::new(from.row.saturating_add(by.row), from.col.saturating_add(by.col))
}

#[inline(always)]
pub fn scaled(direction: Cell, times: i32) -> Cell {
    Cell::new(direction.row.saturating_mul(times), direction.col.saturating_mul(times))
}

/// How far apart in reading order a step puts two cells.
#[inline(always)]
pub fn stride(size: Size, step: Cell) -> isize {
    step.row as isize * size.width as isize + step.col as isize
}

#[inline(always)]
pub fn step_fits(size: Size, step: Cell) -> bool {
    (step.row.unsigned_abs() as usize) < size.height
        && (step.col.unsigned_abs() as usize) < size.width
}

/// How many cells lie on the board in a row from `from` itself, along a direction that is not zero.
#[inline]
pub fn room(size: Size, from: Cell, direction: Cell) -> usize {
    let along = |at: i32, step: i32, side: usize| match step {
        0 => usize::MAX,
        1 => side - at as usize + 1,
        -1 => at as usize,
        2.. => (side - at as usize) / step as usize + 1,
        _ => (at as usize - 1) / step.unsigned_abs() as usize + 1,
    };
    match size.index(from) {
        None => 0,
        Some(_) => along(from.row, direction.row, size.height).min(along(
            from.col,
            direction.col,
            size.width,
        )),
    }
}

/// For each of up to 64 cells, the rays that run to later cells and those that run to earlier
/// ones. `None` if there are more than four of either.
pub fn rays(size: Size, directions: impl Iterator<Item = Cell>) -> Option<Vec<[[u64; 4]; 2]>> {
    let mut rays = vec![[[0; 4]; 2]; size.cells()];
    let mut used = [0; 2];
    for direction in directions {
        let (side, step) = (usize::from(direction < Cell::default()), stride(size, direction));
        for (index, rays) in rays.iter_mut().enumerate() {
            let ahead = 1..room(size, size.cell(index), direction) as isize;
            *rays[side].get_mut(used[side])? =
                ahead.fold(0, |ray, n| ray | 1 << (index as isize + n * step));
        }
        used[side] += 1;
    }
    Some(rays)
}

/// The spans of the board that `shape` covers at `origin`, in reading order.
#[inline]
pub fn spans(size: Size, shape: &Shape, origin: Cell) -> impl Iterator<Item = Range<usize>> {
    let (height, width) = (size.height as i64, size.width as i64);
    shape.runs().iter().filter_map(move |run| {
        let row = i64::from(origin.row - 1) + i64::from(run.row);
        let col = |offset: i32| {
            (row * width + (i64::from(origin.col - 1) + i64::from(offset)).clamp(0, width)) as usize
        };
        (0..height).contains(&row).then(|| col(run.first)..col(run.last + 1))
    })
}

impl<P: Plane> Geometry<P> {
    pub fn new(size: Size, isa: Isa) -> Self {
        let all = P::from_spans(std::iter::once(0..size.cells()));
        Self { size, isa, all, per_row: u64::MAX / size.width as u64, arrivals: Default::default() }
    }

    /// The part on the board of a block of rows and columns, counted from 0.
    pub fn block(&self, rows: Range<i64>, cols: Range<i64>) -> P {
        let (height, width) = (self.size.height as i64, self.size.width as i64);
        let (left, right) = (cols.start.clamp(0, width), cols.end.clamp(0, width));
        let rows = rows.start.max(0)..rows.end.min(height);
        meter::tick(3 * rows.clone().count());
        P::from_spans(rows.map(|row| (row * width + left) as usize..(row * width + right) as usize))
    }

    #[inline(never)]
    fn arrivals(&self, sideways: i32) -> P {
        let (height, width) = (self.size.height as i64, self.size.width as i64);
        self.block(0..height, i64::from(sideways)..width + i64::from(sideways))
    }

    /// Moves every cell by `step`, dropping those that leave the board.
    #[inline(always)]
    pub fn shift(&self, region: &P, step: Cell) -> P {
        if !step_fits(self.size, step) {
            return P::empty();
        }
        let moved = region.shifted(stride(self.size, step));
        match self.arrivals.get((step.col + KEPT_STEP) as usize).and_then(OnceCell::get) {
            Some(kept) => moved.and(kept),
            None => self.arrived(&moved, step.col),
        }
    }

    /// The rare part of [`Self::shift`], which would otherwise be copied into every kernel.
    #[cold]
    #[inline(never)]
    fn arrived(&self, moved: &P, sideways: i32) -> P {
        match self.arrivals.get((sideways + KEPT_STEP) as usize) {
            Some(kept) => moved.and(kept.get_or_init(|| self.arrivals(sideways))),
            None => moved.and(&self.arrivals(sideways)),
        }
    }

    /// `seeds`, and the cells of `through` that lie in an unbroken line from one of them.
    #[inline(never)]
    pub fn fill(&self, seeds: &P, through: &P, direction: Cell) -> P {
        vectorised!(self.isa, |_| self.fill_by_doubling(seeds, through, direction))
    }

    #[inline(always)]
    fn fill_by_doubling(&self, seeds: &P, through: &P, direction: Cell) -> P {
        let mut reached = seeds.clone();
        let mut open = through.and(&self.shift(&self.all, direction));
        let mut by = stride(self.size, direction);
        while !open.is_empty() {
            let more = open.and(&reached.shifted(by));
            if more.is_empty() {
                break;
            }
            reached = reached.or(&more);
            open = open.and(&open.shifted(by));
            by *= 2;
        }
        reached
    }

    /// The same as [`Size::cell`], with no division.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> Cell {
        let row = (((index as u128 + 1) * u128::from(self.per_row)) >> 64) as usize;
        Cell::new(row as i32 + 1, (index - row * self.size.width) as i32 + 1)
    }

    pub fn place(&self, shape: &Shape, origin: Cell) -> P {
        P::from_spans(spans(self.size, shape, origin))
    }

    /// Every cell that is one of the offsets away from a cell of `region`.
    #[inline(always)]
    pub fn spread(&self, region: &P, offsets: &Shape) -> P {
        let mut spread = P::empty();
        for run in offsets.runs() {
            for col in run.first..run.last + 1 {
                spread = spread.or(&self.shift(region, Cell::new(run.row, col)));
            }
        }
        spread
    }
}
