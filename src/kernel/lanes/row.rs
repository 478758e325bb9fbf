//! One word for each lane. A truth value is all ones or all zeros.

use std::ops::{BitAnd, BitOr, Not};

pub const LANES: usize = 64;
const WIDTH: usize = 8;
pub const VECTORS: usize = LANES / WIDTH;

/// As many lanes as the widest register holds.
#[derive(Clone, Copy)]
pub struct Vector([u64; WIDTH]);

impl Vector {
    #[inline(always)]
    pub fn splat(word: u64) -> Vector {
        Vector([word; WIDTH])
    }

    #[inline(always)]
    pub fn map(self, op: impl Fn(u64) -> u64) -> Vector {
        let [a, b, c, d, e, f, g, h] = self.0;
        Vector([op(a), op(b), op(c), op(d), op(e), op(f), op(g), op(h)])
    }

    #[inline(always)]
    pub fn zip(self, other: Vector, op: impl Fn(u64, u64) -> u64) -> Vector {
        let ([a, b, c, d, e, f, g, h], o) = (self.0, other.0);
        let low = [op(a, o[0]), op(b, o[1]), op(c, o[2]), op(d, o[3])];
        Vector([low[0], low[1], low[2], low[3], op(e, o[4]), op(f, o[5]), op(g, o[6]), op(h, o[7])])
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        a | b | c | d | e | f | g | h == 0
    }
}

impl BitAnd for Vector {
    type Output = Vector;

    #[inline(always)]
    fn bitand(self, other: Vector) -> Vector {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a & b,
        )
    }
}

impl BitOr for Vector {
    type Output = Vector;

    #[inline(always)]
    fn bitor(self, other: Vector) -> Vector {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a | b,
        )
    }
}

impl Not for Vector {
    type Output = Vector;

    #[inline(always)]
    fn not(self) -> Vector {
        self.map(
            #[inline(always)]
            |a| !a,
        )
    }
}

#[inline(always)]
pub fn truth(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [u64; LANES]);

impl Row {
    pub const ZERO: Row = Row([0; LANES]);

    #[inline(always)]
    pub fn vector(&self, index: usize) -> Vector {
        Vector(self.0.as_chunks().0[index])
    }

    #[inline(always)]
    pub fn set_vector(&mut self, index: usize, vector: Vector) {
        self.0.as_chunks_mut().0[index] = vector.0;
    }

    /// Replaces each word by what `op` makes of it and of the same lane of `other`.
    #[inline(always)]
    pub fn update(&mut self, other: &Row, op: impl Fn(u64, u64) -> u64) {
        for index in 0..VECTORS {
            self.set_vector(index, self.vector(index).zip(other.vector(index), &op));
        }
    }

    /// Takes the words of `other` in the lanes where `wanted` is true.
    #[inline(always)]
    pub fn blend(&mut self, other: &Row, wanted: &Row) {
        for index in 0..VECTORS {
            let wanted = wanted.vector(index);
            self.set_vector(index, self.vector(index) & !wanted | other.vector(index) & wanted);
        }
    }

    /// A bit for each lane whose word passes `test`.
    #[inline(always)]
    pub fn lanes_where(&self, test: impl Fn(u64) -> bool) -> u64 {
        let mut lanes = 0;
        for (lane, &word) in self.0.iter().enumerate() {
            lanes |= u64::from(test(word)) << lane;
        }
        lanes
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
