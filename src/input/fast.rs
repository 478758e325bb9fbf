//! Short cuts for input that is laid out plainly. Each validates all that it reads, and gives up
//! without consuming anything where it meets something else; the logos path then takes over.

use std::ops::Range;

use super::source::Source;
use crate::ir::{Layout, Pieces, Size, symbol};
use crate::simd::{Isa, vectorised};

/// Digits, after at most one space and before plain white space.
#[inline(always)]
pub fn number(text: &[u8], at: usize) -> Option<(i64, Range<usize>)> {
    let start = at + usize::from(*text.get(at)? == b' ');
    let (mut number, mut end) = (0, start);
    while text.get(end)?.is_ascii_digit() && end - start < 18 {
        number = 10 * number + i64::from(text[end] - b'0');
        end += 1;
    }
    (end > start && matches!(text[end], b' ' | b'\n' | b'\r')).then_some((number, start..end))
}

/// The start of the next line, if this one has only a space or a carriage return left.
#[inline(always)]
fn next_line(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r' | b' ', b'\n', ..] => Some(at + 2),
        [b' ', b'\r', b'\n', ..] => Some(at + 3),
        _ => None,
    }
}

const MOST_PIECES: usize = 8;
/// Where the cells of a spaced row are.
const EVEN: u64 = 0x5555_5555_5555_5555;

#[derive(PartialEq)]
pub enum Miss {
    /// The text so far ends inside the grid.
    CutShort,
    Irregular,
}

/// A board whose pieces are each one ASCII character, read straight into bit planes.
pub struct Rows {
    height: usize,
    width: usize,
    is_spaced: bool,
    letters: [u8; MOST_PIECES],
    pieces: usize,
    isa: Isa,
}

impl Rows {
    #[inline]
    pub fn new(layout: Layout, size: Size, pieces: &Pieces, isa: Isa) -> Option<Rows> {
        let mut letters = [0; MOST_PIECES];
        for (index, piece) in pieces.kinds.iter().enumerate() {
            let letter = match piece.code()? {
                digit @ 0..=9 => b'0' + digit as u8,
                code => u8::try_from(symbol::as_char(code)?).ok().filter(u8::is_ascii_graphic)?,
            };
            *letters.get_mut(index)? = letter;
        }
        let (height, width) =
            if layout == Layout::Flat { (1, size.cells()) } else { (size.height, size.width) };
        Some(Rows {
            height,
            width,
            is_spaced: layout == Layout::Spaced,
            letters,
            pieces: pieces.kinds.len(),
            isa,
        })
    }

    fn row_bytes(&self) -> usize {
        if self.is_spaced { 2 * self.width - 1 } else { self.width }
    }

    /// The shortest text that it could be in any layout.
    pub fn least_bytes(&self) -> usize {
        self.height * self.width
    }

    /// Appends the planes, and gives the end of the grid.
    pub fn read(&self, source: &Source, planes: &mut Vec<u64>) -> Result<usize, Miss> {
        let (first, words) = (planes.len(), (self.height * self.width).div_ceil(64));
        if source.text().len() - source.at < self.height * (self.row_bytes() + 1) {
            return Err(Miss::CutShort);
        }
        planes.resize(first + self.pieces * words, 0);
        let end = vectorised!(self.isa, |isa| match self.pieces {
            2 => self.fill::<2>(isa, source, &mut planes[first..], words),
            3 => self.fill::<3>(isa, source, &mut planes[first..], words),
            _ => self.fill::<MOST_PIECES>(isa, source, &mut planes[first..], words),
        });
        planes.truncate(if end.is_ok() { first + self.pieces * words } else { first });
        end
    }

    #[inline(always)]
    fn fill<const N: usize>(
        &self,
        isa: Isa,
        source: &Source,
        planes: &mut [u64],
        words: usize,
    ) -> Result<usize, Miss> {
        match self.is_spaced && source.text()[source.at + self.row_bytes()] == b'\n' {
            true => self.fill_as_one_row::<N>(isa, source, planes, words).ok_or(Miss::Irregular),
            false if self.is_spaced => self.fill_by_rows::<N, true>(isa, source, planes, words),
            false => self.fill_by_rows::<N, false>(isa, source, planes, words),
        }
    }

    /// With one byte after every cell, 128 bytes are one word of each plane, wherever rows end.
    #[inline(always)]
    fn fill_as_one_row<const N: usize>(
        &self,
        isa: Isa,
        source: &Source,
        planes: &mut [u64],
        words: usize,
    ) -> Option<usize> {
        let (line, length) = (2 * self.width, 2 * self.width * self.height);
        let pieces = if N == MOST_PIECES { self.pieces } else { N };
        let text = source.padded()[source.at..].as_chunks::<64>().0.get(..2 * words)?;
        // Line ends are `line` bits apart, from the first in each block.
        let every_line = (0..64).step_by(line).fold(0u64, |bits, at| bits | 1 << at);
        let (mut line_end, back, mut is_faulty) = (line - 1, 64 % line, false);
        for (word, halves) in text.as_chunks::<2>().0.iter().enumerate() {
            let (mut found, mut faults) = ([0; N], [0; 2]);
            for (half, bytes) in halves.iter().enumerate() {
                let line_ends = every_line.unbounded_shl(line_end as u32);
                line_end = if line_end < back { line_end + line - back } else { line_end - back };
                let mut cells = 0;
                for (found, &letter) in found.iter_mut().zip(&self.letters).take(pieces) {
                    let own = isa.equal_bytes(bytes, letter);
                    cells |= own;
                    *found |= isa.even_bits(own) << (32 * half);
                }
                let gaps = isa.equal_bytes(bytes, b' ') & !line_ends
                    | isa.equal_bytes(bytes, b'\n') & line_ends;
                faults[half] = !(cells & EVEN | gaps & !EVEN);
            }
            let mut cells = u64::MAX;
            if word + 1 == words {
                let left = (length - 128 * word) as u32;
                faults = [
                    faults[0] & !cells.unbounded_shl(left),
                    faults[1] & !cells.unbounded_shl(left.saturating_sub(64)),
                ];
                cells = !cells.unbounded_shl(left / 2);
            }
            is_faulty |= faults[0] | faults[1] != 0;
            (0..pieces).for_each(|piece| planes[piece * words + word] = found[piece] & cells);
        }
        (!is_faulty).then_some(source.at + length)
    }

    #[inline(always)]
    fn fill_by_rows<const N: usize, const SPACED: bool>(
        &self,
        isa: Isa,
        source: &Source,
        planes: &mut [u64],
        words: usize,
    ) -> Result<usize, Miss> {
        let (text, padded, row_bytes) = (source.text(), source.padded(), self.row_bytes());
        let pieces = if N == MOST_PIECES { self.pieces } else { N };
        let (mut at, mut cell) = (source.at, 0);
        let mut pending = [0u64; N];
        for _ in 0..self.height {
            let row_end = at + row_bytes;
            if row_end >= text.len() {
                return Err(Miss::CutShort);
            }
            while at < row_end {
                let length = (row_end - at).min(64);
                let bytes = padded[at..].first_chunk::<64>().ok_or(Miss::Irregular)?;
                let wanted = !0 >> (64 - length);
                let cells = if SPACED { wanted & EVEN } else { wanted };
                let mut known = isa.equal_bytes(bytes, b' ') & !cells;
                let (word, used) = (cell / 64, cell % 64);
                cell += if SPACED { length.div_ceil(2) } else { length };
                for piece in 0..pieces {
                    let found = isa.equal_bytes(bytes, self.letters[piece]) & cells;
                    known |= found;
                    let bits = if SPACED { isa.even_bits(found) } else { found };
                    pending[piece] |= bits << used;
                    planes[piece * words + word] = pending[piece];
                    if cell / 64 > word {
                        pending[piece] = bits >> 1 >> (63 - used);
                    }
                }
                if known & wanted != wanted {
                    return Err(Miss::Irregular);
                }
                at += length;
            }
            at = next_line(text, row_end).ok_or(Miss::Irregular)?;
        }
        if cell % 64 != 0 {
            (0..pieces).for_each(|piece| planes[piece * words + words - 1] = pending[piece]);
        }
        Ok(at)
    }
}
