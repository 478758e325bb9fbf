//! Short cuts for input that is laid out plainly. Each validates all that it reads, and gives up
//! without consuming anything where it meets something else; the logos path then takes over.

use std::ops::Range;

use super::source::Source;
use super::stencil::Stencil;
use crate::ir::{Layout, Pieces, Size, symbol};
use crate::support::simd::{Isa, vectorised};

/// Reads a number in digits, after at most one space and before plain white space.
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

/// Reads a number that starts at `at`, and gives its end. One with a leading zero is left alone,
/// since it may be a packed row.
#[inline(always)]
pub fn cell_number(text: &[u8], at: usize) -> Option<(i64, usize)> {
    let is_negative = *text.get(at)? == b'-';
    let start = at + usize::from(is_negative);
    let (size, digits) = number(text, start)?;
    let is_plain = digits.start == start && (digits.len() == 1 || text[start] != b'0');
    is_plain.then_some((if is_negative { -size } else { size }, digits.end))
}

/// The start of the next line, if this one has only a space or a carriage return left.
#[inline(always)]
pub fn next_line(text: &[u8], at: usize) -> Option<usize> {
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

/// Packs bits 0, 2, 4 and so on side by side. The others must be clear.
#[inline(always)]
fn even_bits(mut bits: u64) -> u64 {
    bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
    bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
    (bits | bits >> 16) & 0xffff_ffff
}

#[derive(PartialEq)]
pub enum Miss {
    /// The text so far ends inside the grid.
    CutShort,
    Irregular,
}

/// A board whose pieces are each one ASCII character, read straight into bit planes.
pub struct Rows {
    /// The number of lines of text that the grid takes.
    pub height: usize,
    width: usize,
    is_spaced: bool,
    letters: [u8; MOST_PIECES],
    pieces: usize,
    isa: Isa,
    /// Kept from the last small grid, since the next is likely to end its lines in the same way.
    stencil: Option<Stencil>,
}

impl Rows {
    pub fn new(layout: Layout, size: Size, pieces: &Pieces, isa: Isa) -> Option<Rows> {
        let mut letters = [0; MOST_PIECES];
        for (index, piece) in pieces.all.iter().enumerate() {
            let letter = match piece.code()? {
                digit @ 0..=9 => b'0' + digit as u8,
                code => u8::try_from(symbol::as_char(code)?).ok().filter(u8::is_ascii_graphic)?,
            };
            *letters.get_mut(index)? = letter;
        }
        let (height, width) =
            if layout == Layout::Flat { (1, size.cells()) } else { (size.height, size.width) };
        let (is_spaced, pieces) = (layout == Layout::Spaced, pieces.all.len());
        Some(Rows { height, width, is_spaced, letters, pieces, isa, stencil: None })
    }

    fn row_bytes(&self) -> usize {
        if self.is_spaced { 2 * self.width - 1 } else { self.width }
    }

    /// The shortest text that it could be in any layout.
    pub fn least_bytes(&self) -> usize {
        self.height * self.width
    }

    /// Appends the planes, and gives the end of the grid.
    pub fn read(&mut self, source: &Source, planes: &mut Vec<u64>) -> Result<usize, Miss> {
        let (first, words) = (planes.len(), (self.height * self.width).div_ceil(64));
        if source.text().len() - source.at < self.height * (self.row_bytes() + 1) {
            return Err(Miss::CutShort);
        }
        if let Some((1, length)) = self.read_alike(source, 1, planes) {
            return Ok(source.at + length);
        }
        planes.resize(first + self.pieces * words, 0);
        let own = &mut planes[first..];
        let end = vectorised!(self.isa, |isa| match (self.is_spaced, self.pieces) {
            (true, 2) => self.fill_by_rows::<2, true>(isa, source, own, words),
            (true, _) => self.fill_by_rows::<MOST_PIECES, true>(isa, source, own, words),
            (false, 2) => self.fill_by_rows::<2, false>(isa, source, own, words),
            (false, _) => self.fill_by_rows::<MOST_PIECES, false>(isa, source, own, words),
        });
        end.inspect_err(|_| planes.truncate(first))
    }

    /// Appends the planes of up to `most` small grids whose lines all end alike. Gives how many,
    /// and the bytes that each takes.
    pub fn read_alike(
        &mut self,
        source: &Source,
        most: usize,
        planes: &mut Vec<u64>,
    ) -> Option<(usize, usize)> {
        let (text, row_end) = (source.text(), source.at + self.row_bytes());
        let end = next_line(text, row_end)?;
        let line_end = &text[row_end..end];
        let stencil = Stencil::for_line_end(
            &mut self.stencil,
            self.height,
            self.width,
            self.is_spaced,
            line_end,
        )?;
        let pieces = &self.letters[..self.pieces];
        Some((stencil.read(self.isa, source, pieces, most, planes), stencil.length))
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
                    let bits = if SPACED { even_bits(found) } else { found };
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
