//! One word for each lane. A truth value is all ones or all zeros.
//!
//! Every loop over lanes is flat and innermost: the compiler vectorises nested ones with gathers.

use crate::simd::Isa;

pub const LANES: usize = 64;

#[inline(always)]
pub fn truth(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [u64; LANES]);

impl Row {
    pub const ZERO: Row = Row([0; LANES]);

    /// Replaces each word by what `op` makes of it and of the same lane of `other`.
    #[inline(always)]
    pub fn update(&mut self, other: &Row, op: impl Fn(u64, u64) -> u64) {
        for lane in 0..LANES {
            self.0[lane] = op(self.0[lane], other.0[lane]);
        }
    }

    /// Takes the words of `other` in the lanes where `wanted` is true.
    #[inline(always)]
    pub fn blend(&mut self, other: &Row, wanted: &Row) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane] & !wanted.0[lane] | other.0[lane] & wanted.0[lane];
        }
    }

    /// A bit for each lane whose word passes `test`.
    #[inline(always)]
    pub fn lanes_where(&self, isa: Isa, test: impl Fn(u64) -> bool) -> u64 {
        let mut passes = [0; LANES];
        for (passes, &word) in passes.iter_mut().zip(&self.0) {
            *passes = test(word).into();
        }
        isa.equal_bytes(&passes, 1)
    }

    /// True in the lanes whose bits are set.
    #[inline(always)]
    pub fn of_lanes(lanes: u64) -> Row {
        let mut row = Row::ZERO;
        for (lane, word) in row.0.iter_mut().enumerate() {
            *word = truth(lanes >> lane & 1 == 1);
        }
        row
    }

    /// The lanes whose bits are set, in order.
    #[inline(always)]
    pub fn each(mut lanes: u64) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES);
            lanes &= lanes.wrapping_sub(1);
            lane
        })
    }
}
