//! Fields: a number for each cell, as an array or as bit slices.

use std::cell::OnceCell;

use super::geometry::{Geometry, spans};
use super::plane::Plane;
use super::shape::{Form, Shape};
use super::slices::compare_slices;
use crate::engines::kernel::Applied;
use crate::ir::{Cell, Comparison, FaultKind, Size, meter};
use crate::support::simd::{Isa, vectorised};
use crate::support::specialised;

/// Stands in a cell that has no value.
pub const GAP: i64 = i64::MIN;

/// A larger window is summed from a table of prefix sums.
const SMALL_WINDOW: usize = 24;

/// After so many tests for equality, a field keeps the cells of each of its values.
const WORTH_KEEPING: u32 = 4;
/// That is only if its values are this close together, so it at most doubles in size.
const MOST_KEPT: u64 = 64;

/// The cells that hold each number from `least` on, a board's worth of words for each.
#[derive(Clone)]
struct Equals {
    least: i64,
    numbers: u64,
    words: Vec<u64>,
}

impl Equals {
    fn of(values: &[i64]) -> Option<Equals> {
        meter::tick(3 * values.len());
        let (least, greatest) = values
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let numbers = greatest
            .abs_diff(least)
            .checked_add(1)
            .filter(|&numbers| numbers <= MOST_KEPT && least != GAP)?;
        let width = values.len().div_ceil(64);
        let mut words = vec![0; numbers as usize * width];
        for (cell, value) in values.iter().enumerate() {
            words[(value - least) as usize * width + cell / 64] |= 1 << (cell % 64);
        }
        Some(Equals { least, numbers, words })
    }

    /// Which board's worth of words has this number.
    #[inline(always)]
    fn place(&self, number: i64) -> Option<usize> {
        Some(number.wrapping_sub(self.least) as u64)
            .filter(|&place| place < self.numbers)
            .map(|place| place as usize)
    }
}

/// One side of an operation on fields.
#[derive(Clone, Copy)]
pub enum Side<'f> {
    Values(&'f [i64]),
    Number(i64),
}

pub fn storable(value: i64) -> Applied<i64> {
    if value == GAP { Err(FaultKind::Overflow) } else { Ok(value) }
}

#[derive(Clone, Default)]
pub struct Field {
    cells: usize,
    /// For a field of counts, a board's worth of words for each bit of the values; otherwise none.
    slices: Vec<u64>,
    values: OnceCell<Vec<i64>>,
    /// The sum above and left of each corner, unless there are gaps or a sum could overflow.
    prefix_sums: OnceCell<Option<Vec<i64>>>,
    equality_tests: std::cell::Cell<u32>,
    equals: OnceCell<Option<Equals>>,
}

impl Field {
    pub fn dense(values: Vec<i64>) -> Self {
        meter::tick(40 + values.len() / 2);
        Self { cells: values.len(), values: values.into(), ..Self::default() }
    }

    pub fn sliced<P: Plane>(cells: usize, slices: &[P]) -> Self {
        let mut words = Vec::with_capacity(slices.len() * cells.div_ceil(64));
        for slice in slices {
            words.extend((0..cells.div_ceil(64)).map(|word| slice.word(word)));
        }
        Self { cells, slices: words, ..Self::default() }
    }

    fn slices(&self) -> std::slice::ChunksExact<'_, u64> {
        self.slices.chunks_exact(self.cells.div_ceil(64))
    }

    #[inline]
    pub fn values(&self) -> &[i64] {
        self.values.get_or_init(|| {
            meter::tick(self.cells * (1 + self.slices().len()));
            let mut values = vec![0; self.cells];
            for (bit, slice) in self.slices().enumerate() {
                for (values, word) in values.chunks_mut(64).zip(slice) {
                    for (cell, value) in values.iter_mut().enumerate() {
                        *value |= ((word >> cell & 1) << bit) as i64;
                    }
                }
            }
            values
        })
    }

    /// Empty until [`Self::values`] has made them.
    #[inline]
    pub fn values_if_made(&self) -> &[i64] {
        self.values.get().map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn set(&mut self, cell: usize, value: i64) {
        self.values();
        self.slices.clear();
        self.prefix_sums.take();
        let old = std::mem::replace(&mut self.values.get_mut().expect("made above")[cell], value);
        let Some(Some(equals)) = self.equals.get_mut() else { return };
        let (Some(from), Some(to)) = (equals.place(old), equals.place(value)) else {
            (self.equals, self.equality_tests) = Default::default();
            return;
        };
        let (width, bit) = (self.cells.div_ceil(64), 1 << (cell % 64));
        equals.words[from * width + cell / 64] &= !bit;
        equals.words[to * width + cell / 64] |= bit;
    }

    pub fn weight(&self) -> usize {
        self.cells / if self.values.get().is_some() { 4 } else { 256 }
    }

    #[inline]
    pub fn at(&self, index: usize, size: Size) -> Applied<i64> {
        let value = self.values()[index];
        if value == GAP { Err(FaultKind::NoValueAt(size.cell(index))) } else { Ok(value) }
    }

    pub fn prefix_sums(&self, size: Size) -> Option<&[i64]> {
        let build = || {
            meter::tick(3 * self.cells);
            let largest = self.values().iter().map(|value| value.unsigned_abs()).max()?;
            i64::try_from(largest).ok()?.checked_mul(4 * self.cells as i64)?;
            let mut sums = vec![0; size.width + 1];
            for row in self.values().chunks(size.width) {
                let mut in_row = 0;
                sums.push(0);
                for value in row {
                    in_row += value;
                    sums.push(sums[sums.len() - size.width - 1] + in_row);
                }
            }
            Some(sums)
        };
        self.prefix_sums.get_or_init(build).as_deref()
    }

    #[inline]
    pub fn sum(&self, cells: impl Iterator<Item = usize>, size: Size) -> Applied<i64> {
        let mut total = 0i128;
        for cell in cells {
            meter::tick(2);
            total += i128::from(self.at(cell, size)?);
        }
        i64::try_from(total).map_err(|_| FaultKind::Overflow)
    }

    pub fn window_sum(&self, size: Size, shape: &Shape, origin: Cell) -> Applied<i64> {
        meter::tick(if let Form::Block(..) = shape.form { 4 } else { 4 * shape.runs().len() });
        let Some(sums) = (shape.area() > SMALL_WINDOW).then(|| self.prefix_sums(size)).flatten()
        else {
            meter::tick(shape.runs().len());
            return self.sum(spans(size, shape, origin).flatten(), size);
        };
        let block = |low: Cell, high: Cell| {
            let row = |offset: i32| {
                (origin.row - 1 + offset).clamp(0, size.height as i32) as usize * (size.width + 1)
            };
            let col = |offset: i32| (origin.col - 1 + offset).clamp(0, size.width as i32) as usize;
            let (top, bottom, left, right) =
                (row(low.row), row(high.row + 1), col(low.col), col(high.col + 1));
            sums[bottom + right] - sums[bottom + left] - sums[top + right] + sums[top + left]
        };
        Ok(match shape.form {
            Form::Block(low, high) => block(low, high),
            _ => shape
                .runs()
                .iter()
                .map(|run| block(Cell::new(run.row, run.first), Cell::new(run.row, run.last)))
                .sum(),
        })
    }

    /// The words of the cells that hold `number`, once such questions are worth a table.
    #[inline(always)]
    pub fn kept_equal(&self, number: i64) -> Option<&[u64]> {
        let equals = self.equals.get().or_else(|| self.keep_equals())?.as_ref()?;
        let width = self.cells.div_ceil(64);
        Some(equals.place(number).map_or(&[], |place| &equals.words[place * width..][..width]))
    }

    #[inline(never)]
    fn keep_equals(&self) -> Option<&Option<Equals>> {
        self.equality_tests.set(self.equality_tests.get().saturating_add(1));
        let is_worth_it = self.equality_tests.get() > WORTH_KEEPING && self.slices.is_empty();
        is_worth_it.then(|| self.equals.get_or_init(|| Equals::of(self.values())))
    }

    pub fn compare<P: Plane>(&self, geometry: &Geometry<P>, op: Comparison, other: Side) -> P {
        if let (Side::Number(bound), false) = (other, self.slices.is_empty()) {
            let slices = self.slices().map(|words| P::from_words(0, words));
            return compare_slices(&geometry.all, slices, op, bound);
        }
        let (mut few, mut many) = ([0; 8], Vec::new());
        many.resize(if P::IS_LARGE { self.cells.div_ceil(64) } else { 0 }, 0);
        let words = if P::IS_LARGE { &mut many[..] } else { &mut few[..] };
        self.compare_values(geometry.isa, op, other, words);
        P::from_words(0, words)
    }

    fn compare_values(&self, isa: Isa, op: Comparison, other: Side, words: &mut [u64]) {
        let chunks = words.iter_mut().zip(self.values().chunks(64)).enumerate();
        specialised!(op, OP: Comparison in [Equal, NotEqual, Less, AtMost, Greater, AtLeast] => {
            vectorised!(isa, |_| {
                for (index, (word, values)) in chunks {
                    let mut bits = 0;
                    match other {
                        Side::Number(b) => for (bit, &a) in values.iter().enumerate() {
                            bits |= u64::from((a != GAP) & OP.holds(a, b)) << bit;
                        },
                        Side::Values(others) => {
                            let pairs = values.iter().zip(&others[64 * index..]);
                            for (bit, (&a, &b)) in pairs.enumerate() {
                                bits |= u64::from((a != GAP) & (b != GAP) & OP.holds(a, b)) << bit;
                            }
                        }
                    }
                    *word = bits;
                }
            })
        });
    }
}
