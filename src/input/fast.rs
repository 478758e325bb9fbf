//! Short cuts for input that is laid out plainly. Each validates all that it reads, and gives up
//! without consuming anything where it meets something else; the logos path then takes over.

use std::ops::Range;

use super::batch::LoggedCell;
use super::source::Source;
use crate::ir::{Hole, Layout, Pieces, Size, symbol};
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

/// Moves of one cell, written as numbers.
pub struct Log<'l> {
    pub holes: &'l [Hole],
    pub size: Size,
    pub pieces: &'l Pieces,
    pub isa: Isa,
}

impl Log<'_> {
    /// Appends up to `most` moves, and gives the end of the last.
    pub fn read(&self, source: &Source, most: usize, moves: &mut Vec<LoggedCell>) -> usize {
        let (mut at, first) = (source.at, moves.len());
        if let Some(digits) = self.digits() {
            let text = &source.text()[at..];
            let has_return = text.get(2 * self.holes.len() - 1) == Some(&b'\r');
            at += vectorised!(self.isa, |_| match (self.holes.len(), has_return) {
                (2, false) => digits.read::<2, 4>(text, most, moves),
                (2, true) => digits.read::<2, 5>(text, most, moves),
                (_, false) => digits.read::<3, 6>(text, most, moves),
                (_, true) => digits.read::<3, 7>(text, most, moves),
            },);
        }
        for _ in moves.len() - first..most {
            let Some((logged, next)) = self.line(source.text(), at) else { break };
            moves.push(logged);
            at = next;
        }
        at
    }

    /// `None` unless every number of a move is one digit from a run of digits.
    fn digits(&self) -> Option<Digits> {
        let (size, players) = (self.size, &self.pieces.players);
        let code = |player: usize| *self.pieces.kinds[player].codes.start();
        let first_code = code(players[0]);
        let are_in_a_run = (0..)
            .zip(players)
            .all(|(n, &player)| player == players[0] + n && code(player) == first_code + n as i64);
        let mut digits = Digits { least: [0; 3], choices: [0; 3], weights: [0; 3], base: 0 };
        for (index, hole) in self.holes.iter().enumerate() {
            let (least, choices, weight) = match hole {
                Hole::Row(_) => (1, size.height, size.width as u32),
                Hole::Col(_) => (1, size.width, 1),
                Hole::Mover if are_in_a_run => {
                    digits.base = LoggedCell::new(0, Some(players[0])).0;
                    (u8::try_from(first_code).ok()?, players.len(), 1 << LoggedCell::MOVER_SHIFT)
                }
                _ => return None,
            };
            if usize::from(least) + choices > 10 {
                return None;
            }
            (digits.least[index], digits.choices[index], digits.weights[index]) =
                (b'0' + least, choices as u8, weight);
        }
        Some(digits)
    }

    #[inline(always)]
    fn line(&self, text: &[u8], mut at: usize) -> Option<(LoggedCell, usize)> {
        let (mut row, mut col, mut mover) = (0, 0, None);
        for hole in self.holes {
            let (value, bytes) = number(text, at)?;
            at = bytes.end;
            match hole {
                Hole::Row(_) => row = value as usize,
                Hole::Col(_) => col = value as usize,
                Hole::Mover => {
                    let is_mover =
                        |&&player: &&usize| *self.pieces.kinds[player].codes.start() == value;
                    mover = Some(*self.pieces.players.iter().find(is_mover)?);
                }
                Hole::Literal(_) | Hole::Name(_) => return None,
            }
        }
        let is_on_board =
            (1..=self.size.height).contains(&row) && (1..=self.size.width).contains(&col);
        let cell = is_on_board.then(|| (row - 1) * self.size.width + col - 1)?;
        Some((LoggedCell::new(cell as u32, mover), next_line(text, at)?))
    }
}

/// How the digits of a line make a move: it is `base` plus their weighted sum.
struct Digits {
    least: [u8; 3],
    choices: [u8; 3],
    weights: [u32; 3],
    base: u32,
}

impl Digits {
    /// Reads lines of `N` digits and `LINE` bytes without a branch, so that the loop vectorises.
    /// Gives the bytes read.
    #[inline(always)]
    fn read<const N: usize, const LINE: usize>(
        &self,
        text: &[u8],
        most: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        const BLOCK: usize = 16;
        let (lines, mut done) = (text.as_chunks::<LINE>().0, 0);
        while let Some(block) = lines[done..].first_chunk::<BLOCK>().filter(|_| done < most) {
            let (mut read, mut faults) = ([LoggedCell(self.base); BLOCK], [0u8; BLOCK]);
            for line in 0..BLOCK {
                for at in 0..LINE {
                    let byte = block[line][at];
                    if at % 2 == 0 && at < 2 * N {
                        let digit = byte.wrapping_sub(self.least[at / 2]);
                        faults[line] |= u8::from(digit >= self.choices[at / 2]);
                        read[line].0 = read[line]
                            .0
                            .wrapping_add(u32::from(digit).wrapping_mul(self.weights[at / 2]));
                    } else {
                        faults[line] |= byte
                            ^ if at + 1 == LINE {
                                b'\n'
                            } else if at + 1 == 2 * N {
                                b'\r'
                            } else {
                                b' '
                            };
                    }
                }
            }
            let good = (u128::from_le_bytes(faults).trailing_zeros() as usize / 8).min(most - done);
            moves.extend_from_slice(&read);
            moves.truncate(moves.len() - (BLOCK - good));
            done += good;
            if good < BLOCK {
                break;
            }
        }
        done * LINE
    }
}
