//! A region of a large board. It stores only the words from its first cell to its last, so work
//! on a few cells does not grow with the board.

use std::ops::Range;
use std::rc::Rc;

use super::plane::{Plane, fill_span};
use crate::ir::meter;

/// Up to this many empty words are passed one by one, before `Buffer::occupied` is worth making.
const SHORT_GAP: usize = 8;

/// Neither end word is zero, so equal regions have equal words.
#[derive(Clone)]
pub struct Sparse(Rc<Buffer>);

/// It keeps the zeros round the words in use, so that changing one cell seldom moves the others.
#[derive(Clone, Default)]
struct Buffer {
    /// Which word of the board is `words[0]`.
    base: usize,
    words: Vec<u64>,
    used: Range<usize>,
    /// A bit for each word that is not zero, to cross a long gap. It is empty until that is needed.
    occupied: Vec<u64>,
}

impl Buffer {
    /// Makes room for a word of the board, and as much again on that side.
    #[cold]
    fn widen(&mut self, word: usize) {
        if self.words.is_empty() {
            self.base = word;
        }
        let length = self.words.len();
        if word < self.base {
            let more = (self.base - word).max(length).min(self.base);
            self.words.splice(..0, std::iter::repeat_n(0, more));
            self.base -= more;
            self.used = self.used.start + more..self.used.end + more;
        } else {
            self.words.resize((word - self.base + 1).max(length + length / 2), 0);
        }
        meter::tick(self.words.len() / 2);
        self.occupied.clear();
    }

    /// Narrows `used` to the words from the first that is not zero to the last.
    fn trim(&mut self) {
        let (from, words) = (self.used.start, &self.words[self.used.clone()]);
        let first = words.iter().take(SHORT_GAP).position(|&word| word != 0);
        let trailing = words.iter().rev().take(SHORT_GAP).position(|&word| word != 0);
        self.used = match (first, trailing) {
            (Some(first), Some(trailing)) => from + first..self.used.end - trailing,
            _ if words.len() <= SHORT_GAP => 0..0,
            _ => self.occupied_span().unwrap_or(0..0),
        };
    }

    fn occupied_span(&mut self) -> Option<Range<usize>> {
        if self.occupied.is_empty() {
            meter::tick(self.words.len() / 2);
            let bits = |words: &[u64]| {
                words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0))
            };
            self.occupied = self.words.chunks(64).map(bits).collect();
        }
        let from = self.used.start / 64;
        let marks = &self.occupied[from..self.used.end.div_ceil(64)];
        let first = marks.iter().position(|&bits| bits != 0)?;
        let last = marks.iter().rposition(|&bits| bits != 0)?;
        meter::tick((first + marks.len() - last) / 2);
        let start = 64 * (from + first) + marks[first].trailing_zeros() as usize;
        Some(start..64 * (from + last + 1) - marks[last].leading_zeros() as usize)
    }
}

impl PartialEq for Sparse {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.words() == other.words()
    }
}

impl Sparse {
    /// Every region is made here, so that the meter is charged for its words.
    fn new(base: usize, mut words: Vec<u64>) -> Self {
        meter::tick(40 + words.len() / 2);
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        let leading = words.iter().position(|&word| word != 0).unwrap_or(0);
        Self(Rc::new(Buffer { base, used: leading..words.len(), words, occupied: Vec::new() }))
    }

    /// Copies the words if they are shared, and charges the meter for that.
    #[inline]
    fn buffer_mut(&mut self) -> &mut Buffer {
        meter::tick(4);
        if Rc::strong_count(&self.0) > 1 {
            *self = Self::from_words(self.span().start, self.stored());
        }
        Rc::make_mut(&mut self.0)
    }

    #[inline(always)]
    fn stored(&self) -> &[u64] {
        &self.0.words[self.0.used.clone()]
    }

    #[inline(always)]
    fn span(&self) -> Range<usize> {
        let Buffer { base, used, .. } = &*self.0;
        if used.is_empty() { 0..0 } else { base + used.start..base + used.end }
    }

    fn overlap(&self, other: &Self) -> Range<usize> {
        self.span().start.max(other.span().start)..self.span().end.min(other.span().end)
    }

    fn part(&self, span: &Range<usize>) -> &[u64] {
        &self.0.words[span.start - self.0.base..span.end - self.0.base]
    }

    #[inline]
    pub fn remove(&mut self, cell: usize) {
        if !self.contains(cell) {
            return;
        }
        let own = self.buffer_mut();
        let at = cell / 64 - own.base;
        own.words[at] &= !(1 << (cell % 64));
        if own.words[at] == 0 {
            if let Some(marks) = own.occupied.get_mut(at / 64) {
                *marks &= !(1 << (at % 64));
            }
            own.trim();
        }
    }

    /// A few cells are added in place, since a union would copy all that the region spans.
    pub fn add_all(&mut self, other: &Self) {
        match other.is_few() {
            true => other.ones().for_each(|cell| self.insert(cell)),
            false => *self = self.or(other),
        }
    }

    pub fn remove_all(&mut self, other: &Self) {
        match other.is_few() {
            true => other.ones().for_each(|cell| self.remove(cell)),
            false => *self = self.minus(other),
        }
    }

    fn is_few(&self) -> bool {
        self.stored().len() < 64 && self.count() <= 16
    }
}

impl Plane for Sparse {
    const IS_LARGE: bool = true;

    fn empty() -> Self {
        meter::tick(15);
        Self(Rc::default())
    }

    fn from_words(start: usize, words: &[u64]) -> Self {
        Self::new(start, words.to_vec())
    }

    #[inline(always)]
    fn words(&self) -> (usize, &[u64]) {
        (self.span().start, self.stored())
    }

    fn is_empty(&self) -> bool {
        self.0.used.is_empty()
    }

    fn only(&self) -> Option<usize> {
        matches!(self.stored(), [word] if word.is_power_of_two()).then(|| self.first())?
    }

    fn and(&self, other: &Self) -> Self {
        let both = self.overlap(other);
        if both.is_empty() {
            return Self::empty();
        }
        Self::new(
            both.start,
            self.part(&both).iter().zip(other.part(&both)).map(|(a, b)| a & b).collect(),
        )
    }

    fn or(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other.clone() } else { self.clone() };
        }
        let start = self.span().start.min(other.span().start);
        let mut words = vec![0; self.span().end.max(other.span().end) - start];
        for side in [self, other] {
            words[side.span().start - start..]
                .iter_mut()
                .zip(side.stored())
                .for_each(|(word, own)| *word |= own);
        }
        Self::new(start, words)
    }

    fn minus(&self, other: &Self) -> Self {
        let both = self.overlap(other);
        if both.is_empty() {
            return self.clone();
        }
        let mut words = self.stored().to_vec();
        let shared = words[both.start - self.span().start..].iter_mut();
        shared.zip(other.part(&both)).for_each(|(word, removed)| *word &= !removed);
        Self::new(self.span().start, words)
    }

    fn shifted(&self, by: isize) -> Self {
        let (start, own) = self.words();
        let Some((&first, &last)) = own.first().zip(own.last()) else { return self.clone() };
        let (start, bits) = (start as isize + by.div_euclid(64), by.rem_euclid(64));
        let carry = |word: u64| word >> 1 >> (63 - bits);
        let mut words = Vec::with_capacity(own.len() + 1);
        words.push(first << bits);
        words.extend(own[1..].iter().zip(own).map(|(own, below)| own << bits | carry(*below)));
        words.push(carry(last));
        words.drain(..((-start).max(0) as usize).min(words.len()));
        Self::new(start.max(0) as usize, words)
    }

    #[inline]
    fn insert(&mut self, cell: usize) {
        let own = self.buffer_mut();
        if (cell / 64).wrapping_sub(own.base) >= own.words.len() {
            own.widen(cell / 64);
        }
        let at = cell / 64 - own.base;
        own.words[at] |= 1 << (cell % 64);
        if let Some(marks) = own.occupied.get_mut(at / 64) {
            *marks |= 1 << (at % 64);
        }
        own.used = match own.used.is_empty() {
            true => at..at + 1,
            false => own.used.start.min(at)..own.used.end.max(at + 1),
        };
    }

    fn from_spans(spans: impl Iterator<Item = Range<usize>>) -> Self {
        let mut spans = spans.filter(|span| !span.is_empty()).peekable();
        let start = spans.peek().map_or(0, |span| span.start / 64);
        let mut words = Vec::new();
        for span in spans {
            meter::tick(5);
            words.resize(words.len().max(span.end.div_ceil(64) - start), 0);
            fill_span(&mut words, span.start - 64 * start..span.end - 64 * start);
        }
        Self::new(start, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changing_cells_far_apart_leaves_no_zero_at_either_end() {
        let (mut region, mut is_in) = (Sparse::empty(), [false; 7]);
        let cells = [3, 70, 700, 9_000, 9_001, 40_000, 300_000];
        let mut random = 1u32;
        for turn in 0..2000 {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let which = (random >> 16) as usize % cells.len();
            let _shared = (turn % 50 == 0).then(|| region.clone());
            is_in[which] ^= true;
            if is_in[which] {
                region.insert(cells[which])
            } else {
                region.remove(cells[which])
            }
            let wanted: Vec<usize> = (0..7).filter(|&i| is_in[i]).map(|i| cells[i]).collect();
            assert_eq!(region.ones().collect::<Vec<_>>(), wanted);
            let ends = wanted.first().zip(wanted.last());
            assert_eq!(region.span(), ends.map_or(0..0, |(first, last)| first / 64..last / 64 + 1));
        }
    }
}
