//! A table as an array over a box of keys. It stores no keys, and is always in order.

use std::cell::Cell;

use super::{KeyBuffer, Schema, Vacancy, copy_words};
use crate::engines::kernel::store::layout::Part;
use crate::ir::meter;

pub const MOST_AXES: usize = 6;

/// The place of any key that is not in the box.
pub const OUTSIDE: usize = usize::MAX;

/// Where things stand at the start of an array's words.
pub mod header {
    /// Where the bits of the filled places start.
    pub const FILLED: usize = 0;
    /// How many entries flat code has added that the table has not yet counted, and the least of their places.
    pub const ADDED: usize = 1;
    pub const LEAST_ADDED: usize = 2;

    /// The low end of an axis, which its length follows. The values start where a further axis would.
    pub const fn axis(axis: usize) -> usize {
        3 + 2 * axis
    }
}

/// The least and the greatest number that one word of a key may be.
type Ends = (i64, i64);

#[derive(Clone, Copy)]
pub struct Bounds {
    lows: [i64; MOST_AXES],
    lengths: [u32; MOST_AXES],
    axes: usize,
    volume: usize,
}

/// The ends of the board, if this word of a key is a row or a column that has kept within them.
fn board_ends(schema: &Schema, axis: usize, (low, high): Ends) -> Option<Ends> {
    let side = match schema.key.parts[axis] {
        Part::Row => schema.size.height,
        Part::Col => schema.size.width,
        // A pair of numbers mostly stands for a cell.
        _ if schema.key.parts == [Part::Number; 2] => [schema.size.height, schema.size.width][axis],
        _ => return None,
    };
    (1 <= low && high <= side as i64).then_some((1, side as i64))
}

impl Bounds {
    /// `None` if it would have more than `most` places.
    fn new(ends: impl Iterator<Item = Ends>, most: usize) -> Option<Bounds> {
        let mut bounds =
            Bounds { lows: [0; MOST_AXES], lengths: [1; MOST_AXES], axes: 0, volume: 1 };
        for (low, high) in ends {
            let length = u32::try_from(high.abs_diff(low)).ok()?.checked_add(1)?;
            (bounds.lows[bounds.axes], bounds.lengths[bounds.axes]) = (low, length);
            bounds.volume =
                bounds.volume.checked_mul(length as usize).filter(|&all| all <= most)?;
            bounds.axes += 1;
        }
        Some(bounds)
    }

    /// Takes in the whole board if that fits, which saves growing later.
    fn covering(ends: &[Ends], schema: &Schema, most: usize) -> Option<Bounds> {
        let whole = |(axis, &own): (usize, &Ends)| board_ends(schema, axis, own).unwrap_or(own);
        Bounds::new(ends.iter().enumerate().map(whole), most)
            .or_else(|| Bounds::new(ends.iter().copied(), most))
    }

    pub fn around<'k>(
        keys: impl Iterator<Item = &'k [i64]>,
        schema: &Schema,
        most: usize,
    ) -> Option<Bounds> {
        let mut ends = [(i64::MAX, i64::MIN); MOST_AXES];
        for key in keys {
            for ((low, high), &word) in ends.iter_mut().zip(key) {
                (*low, *high) = (word.min(*low), word.max(*high));
            }
        }
        Bounds::covering(&ends[..schema.key.width], schema, most)
    }

    /// A box that also holds `key`. An axis that grows at least doubles, or reaches the board's edge.
    pub fn widened(&self, key: &[i64], schema: &Schema, most: usize) -> Option<Bounds> {
        let mut ends = [(0, 0); MOST_AXES];
        for (axis, &word) in key.iter().enumerate() {
            let (low, length) = (self.lows[axis], i64::from(self.lengths[axis]));
            let high = low + (length - 1);
            let (least, greatest) = board_ends(schema, axis, (low.min(word), high.max(word)))
                .unwrap_or((i64::MIN, i64::MAX));
            ends[axis] = (
                if word < low { word.min(low.saturating_sub(length)).max(least) } else { low },
                if word > high {
                    word.max(high.saturating_add(length)).min(greatest)
                } else {
                    high
                },
            );
        }
        Bounds::covering(&ends[..key.len()], schema, most)
    }

    #[inline(always)]
    pub fn place(&self, key: &[i64]) -> usize {
        let mut place = 0;
        for ((word, &low), &length) in key.iter().zip(&self.lows).zip(&self.lengths) {
            let along = word.wrapping_sub(low) as u64;
            if along >= length.into() {
                return OUTSIDE;
            }
            place = place * length as usize + along as usize;
        }
        place
    }

    #[inline]
    pub fn key<'k>(&self, place: usize, buffer: &'k mut KeyBuffer) -> &'k [i64] {
        let mut rest = place as u32;
        for axis in (1..self.axes).rev() {
            buffer[axis] = self.lows[axis] + i64::from(rest % self.lengths[axis]);
            rest /= self.lengths[axis];
        }
        buffer[0] = self.lows[0] + i64::from(rest);
        &buffer[..self.axes]
    }
}

#[derive(Clone)]
pub struct Direct {
    bounds: Bounds,
    /// Flat code works on these too: the header, then the value at each place, and from `filled` on
    /// a bit for each place.
    pub words: Vec<i64>,
    values: usize,
    filled: usize,
    value_width: usize,
    /// No place before this one is filled.
    earliest: Cell<usize>,
}

impl Direct {
    pub fn new(bounds: Bounds, value_width: usize) -> Direct {
        let values = header::axis(bounds.axes);
        let filled = values + bounds.volume * value_width;
        let mut words = vec![0; filled + bounds.volume.div_ceil(64)];
        for axis in 0..bounds.axes {
            (words[header::axis(axis)], words[header::axis(axis) + 1]) =
                (bounds.lows[axis], bounds.lengths[axis].into());
        }
        (words[header::FILLED], words[header::LEAST_ADDED]) = (filled as i64, i64::MAX);
        meter::tick(words.len() / 8);
        Direct { bounds, words, values, filled, value_width, earliest: Cell::new(bounds.volume) }
    }

    #[inline(always)]
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub fn volume(&self) -> usize {
        self.bounds.volume
    }

    #[inline(always)]
    pub fn find(&self, key: &[i64]) -> Result<usize, Vacancy> {
        let at = self.bounds.place(key);
        let is_filled =
            self.words.get(self.filled + at / 64).is_some_and(|word| word >> (at % 64) & 1 == 1);
        if is_filled { Ok(at) } else { Err(Vacancy { at, hash: 0 }) }
    }

    #[inline(always)]
    pub fn fill(&mut self, place: usize, value: &[i64]) {
        self.words[self.filled + place / 64] |= 1 << (place % 64);
        self.earliest.set(self.earliest.get().min(place));
        copy_words(self.value_mut(place), value);
    }

    pub fn clear(&mut self, place: usize) {
        self.words[self.filled + place / 64] &= !(1 << (place % 64));
    }

    #[inline(always)]
    pub fn value(&self, place: usize) -> &[i64] {
        &self.words[self.values + place * self.value_width..][..self.value_width]
    }

    #[inline(always)]
    pub fn value_mut(&mut self, place: usize) -> &mut [i64] {
        &mut self.words[self.values + place * self.value_width..][..self.value_width]
    }

    /// The first filled place that is not before `from`.
    #[inline]
    pub fn next(&self, from: usize) -> Option<usize> {
        let mut at = from / 64;
        let mut word = self.words.get(self.filled + at)? & -1 << (from % 64);
        while word == 0 {
            meter::tick(1);
            at += 1;
            word = *self.words.get(self.filled + at)?;
        }
        Some(64 * at + word.trailing_zeros() as usize)
    }

    /// Fills `out` with entries in order, from the place `from` on. Gives how many words it has
    /// filled, and the place to go on from if it ran out of room.
    pub fn gather(&self, from: usize, out: &mut [i64]) -> (usize, Option<usize>) {
        let (axes, value_width) = (self.bounds.axes, self.value_width);
        let (Bounds { lows, lengths, .. }, width) = (&self.bounds, axes + value_width);
        let (values, filled) = self.words[self.values..].split_at(self.filled - self.values);
        let (mut word, mut bits) =
            (from / 64, filled.get(from / 64).unwrap_or(&0) & -1 << (from % 64));
        // Each key follows from the one before, mostly with no division.
        let (mut along, mut place) = ([0; MOST_AXES], 0);
        for (count, entry) in out.chunks_exact_mut(width).enumerate() {
            while bits == 0 {
                meter::tick(1);
                word += 1;
                let Some(&next) = filled.get(word) else { return (count * width, None) };
                bits = next;
            }
            let next = 64 * word + bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            let mut carry = (next - std::mem::replace(&mut place, next)) as u32;
            for axis in (0..axes).rev() {
                let (sum, length) = (along[axis] + carry, lengths[axis]);
                (carry, along[axis]) = match sum.checked_sub(length) {
                    None => (0, sum),
                    Some(rest) if rest < length => (1, rest),
                    Some(_) => (sum / length, sum % length),
                };
                entry[axis] = lows[axis] + i64::from(along[axis]);
            }
            copy_words(&mut entry[axes..], &values[place * value_width..][..value_width]);
        }
        (out.len(), Some(place + 1))
    }

    pub fn first(&self) -> Option<usize> {
        self.next(self.earliest.get().min(self.words[header::LEAST_ADDED] as usize))
            .inspect(|&place| self.earliest.set(place))
    }

    #[inline(always)]
    pub fn added(&self) -> usize {
        self.words[header::ADDED] as usize
    }

    /// Takes over the entries that flat code has added, and says how many there were.
    #[inline(always)]
    pub fn adopt(&mut self) -> usize {
        let least = std::mem::replace(&mut self.words[header::LEAST_ADDED], i64::MAX);
        self.earliest.set(self.earliest.get().min(least as usize));
        std::mem::take(&mut self.words[header::ADDED]) as usize
    }

    pub fn words_held(&self) -> usize {
        self.words.len()
    }
}
