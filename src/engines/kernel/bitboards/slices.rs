//! Small counts for every cell at once, as one region for each bit.

use super::geometry::{Geometry, scaled};
use super::plane::Plane;
use super::shape::Shape;
use crate::ir::{Cell, Comparison};

/// The largest shape whose counts are kept as slices.
pub const MOST_OFFSETS: usize = 64;

pub struct Slices<P> {
    /// From the lowest bit up. Those from `used` on are empty.
    bits: [P; MOST_OFFSETS.ilog2() as usize + 1],
    used: usize,
}

impl<P: Plane> Slices<P> {
    /// For each cell, how many cells of `region` the shape covers there.
    #[inline(always)]
    pub fn count(geometry: &Geometry<P>, region: &P, shape: &Shape) -> Self {
        let Slices { mut bits, mut used } =
            Self { bits: std::array::from_fn(|_| P::empty()), used: 1 };
        for run in shape.runs() {
            for col in run.first..run.last + 1 {
                let mut carry = geometry.shift(region, scaled(Cell::new(run.row, col), -1));
                for slice in &mut bits[..used] {
                    let both = carry.and(slice);
                    *slice = carry.or(slice).minus(&both);
                    carry = both;
                }
                if !carry.is_empty() {
                    bits[used] = carry;
                    used += 1;
                }
            }
        }
        Slices { bits, used }
    }

    #[inline(always)]
    pub fn bits(&self) -> &[P] {
        &self.bits[..self.used]
    }
}

/// The cells whose count compares so with `bound`. It looks from the highest bit down.
#[inline(always)]
pub fn compare_slices<P: Plane>(
    all: &P,
    slices: impl DoubleEndedIterator<Item = P> + ExactSizeIterator,
    op: Comparison,
    bound: i64,
) -> P {
    let (mut less, mut equal) = (P::empty(), all.clone());
    if bound >> slices.len() != 0 {
        (less, equal) = (if bound > 0 { equal } else { less }, P::empty());
    }
    for (bit, slice) in slices.enumerate().rev() {
        if bound >> bit & 1 == 1 {
            less = less.or(&equal.minus(&slice));
            equal = equal.and(&slice);
        } else {
            equal = equal.minus(&slice);
        }
    }
    match op {
        Comparison::Equal => equal,
        Comparison::NotEqual => all.minus(&equal),
        Comparison::Less => less,
        Comparison::AtMost => less.or(&equal),
        Comparison::Greater => all.minus(&less).minus(&equal),
        Comparison::AtLeast => all.minus(&less),
    }
}
