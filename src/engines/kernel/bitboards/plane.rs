//! A region as a bitboard: a bit for each cell, in reading order, with no padding between rows.

use std::ops::Range;

use crate::ir::meter;

pub trait Plane: Clone + PartialEq + 'static {
    /// Whether an operation's cost grows with the cells that the region spans.
    const IS_LARGE: bool;
    /// The ticks that an operation takes, besides those that a large one counts for itself.
    const PASS: usize = 1 + size_of::<Self>() / 12;

    fn empty() -> Self;
    /// `words` start at word number `start`.
    fn from_words(start: usize, words: &[u64]) -> Self;
    /// The number of the first stored word, and the stored words. All others are zero.
    fn words(&self) -> (usize, &[u64]);
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    /// Moves bit `i` to `i + by`. The caller masks off what wraps round a row or leaves the board.
    fn shifted(&self, by: isize) -> Self;
    fn insert(&mut self, cell: usize);
    /// The cells of ranges that come in rising order.
    fn from_spans(spans: impl Iterator<Item = Range<usize>>) -> Self;

    #[inline(always)]
    fn single(cell: usize) -> Self {
        let mut plane = Self::empty();
        plane.insert(cell);
        plane
    }

    /// The cells, in rising order.
    fn from_cells(cells: impl Iterator<Item = usize>) -> Self {
        Self::from_spans(cells.map(|cell| cell..cell + 1))
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.words().1.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        let (start, words) = self.words();
        words.get(index.wrapping_sub(start)).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn contains(&self, cell: usize) -> bool {
        self.word(cell / 64) >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.words().1.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn ones(&self) -> Ones<'_> {
        let (start, words) = self.words();
        Ones::new(start, words)
    }

    #[inline(always)]
    fn first(&self) -> Option<usize> {
        self.ones().next()
    }

    /// Its cell, if it has exactly one.
    #[inline(always)]
    fn only(&self) -> Option<usize> {
        let mut ones = self.ones();
        ones.next().filter(|_| ones.next().is_none())
    }

    /// Counts the work of reading all its words.
    #[inline(always)]
    fn count_pass(&self) {
        if Self::IS_LARGE {
            meter::tick(self.words().1.len() / 2);
        }
    }

    /// Units of work for one pass over it.
    #[inline(always)]
    fn weight(&self) -> usize {
        if Self::IS_LARGE { 2 + self.words().1.len() / 8 } else { 0 }
    }
}

pub struct Ones<'p> {
    rest: std::slice::Iter<'p, u64>,
    word: u64,
    base: usize,
}

impl<'p> Ones<'p> {
    /// `words` start at word number `start`.
    #[inline(always)]
    pub fn new(start: usize, words: &'p [u64]) -> Self {
        Ones { rest: words.iter(), word: 0, base: (start * 64).wrapping_sub(64) }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.rest.next()?;
            self.base = self.base.wrapping_add(64);
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(self.base + bit)
    }
}

#[inline]
pub fn fill_span(words: &mut [u64], span: Range<usize>) {
    if span.is_empty() {
        return;
    }
    let (first, last) = (span.start / 64, (span.end - 1) / 64);
    let (head, tail) = (!0 << (span.start % 64), !0 >> (63 - (span.end - 1) % 64));
    if first == last {
        words[first] |= head & tail;
    } else {
        words[first] |= head;
        words[first + 1..last].fill(!0);
        words[last] |= tail;
    }
}

/// A board of at most `64 * N` cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    #[inline(always)]
    pub fn each(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        let mut i = 0;
        while i < N {
            words[i] = word(i);
            i += 1;
        }
        Bits(words)
    }

    #[inline(always)]
    fn word_up(self) -> Self {
        Self::each(|i| if i == 0 { 0 } else { self.0[i - 1] })
    }

    #[inline(always)]
    fn word_down(self) -> Self {
        Self::each(|i| if i + 1 == N { 0 } else { self.0[i + 1] })
    }
}

impl<const N: usize> Plane for Bits<N> {
    const IS_LARGE: bool = false;

    #[inline(always)]
    fn empty() -> Self {
        Bits([0; N])
    }

    #[inline(always)]
    fn from_words(start: usize, words: &[u64]) -> Self {
        Self::each(|i| words.get(i.wrapping_sub(start)).copied().unwrap_or(0))
    }

    /// Avoids a branch on which word holds the first cell, since that is hard to predict.
    #[inline(always)]
    fn first(&self) -> Option<usize> {
        let occupied = (0..N).fold(0u32, |bits, i| bits | u32::from(self.0[i] != 0) << i);
        let word = occupied.trailing_zeros() as usize;
        Some(64 * word + self.0.get(word)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn words(&self) -> (usize, &[u64]) {
        (0, &self.0)
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        Self::each(|i| self.0[i] & other.0[i])
    }

    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        Self::each(|i| self.0[i] | other.0[i])
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        Self::each(|i| self.0[i] & !other.0[i])
    }

    /// Whole words move by fixed shuffles, which stay in registers.
    #[inline(always)]
    fn shifted(&self, by: isize) -> Self {
        let (mut words, bits) = (by.unsigned_abs() / 64, by.unsigned_abs() % 64);
        let mut own = *self;
        while words > 0 {
            own = if by > 0 { own.word_up() } else { own.word_down() };
            words -= 1;
        }
        if bits == 0 {
            own
        } else if by > 0 {
            let carry = own.word_up();
            Self::each(|i| own.0[i] << bits | carry.0[i] >> (64 - bits))
        } else {
            let carry = own.word_down();
            Self::each(|i| own.0[i] >> bits | carry.0[i] << (64 - bits))
        }
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize) {
        self.0[cell / 64 % N] |= 1 << (cell % 64);
    }

    #[inline]
    fn from_spans(spans: impl Iterator<Item = Range<usize>>) -> Self {
        let mut words = [0; N];
        spans.for_each(|span| fill_span(&mut words, span));
        Bits(words)
    }
}
