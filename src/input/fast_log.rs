//! The short cut for a log of one-cell moves, each a line of small numbers. Like the others in
//! `fast`, it validates all that it reads and stops at the first line that is not plain.

use super::batch::LoggedCell;
use super::source::Source;
use crate::ir::{Hole, Pieces, Size};
use crate::simd::{Isa, vectorised};

/// How the numbers of a line make a move. Each must be one of `choices` from `least`; the move is
/// `base` plus the weighted sum of how far each is from its least.
pub struct Log {
    numbers: usize,
    least: [u8; 3],
    choices: [u8; 3],
    weights: [u32; 3],
    base: u32,
}

impl Log {
    /// `None` unless every word of a move is a number below 100, and players are numbered in a run.
    #[inline]
    pub fn new(holes: &[Hole], size: Size, pieces: &Pieces) -> Option<Log> {
        let mut log =
            Log { numbers: holes.len(), least: [0; 3], choices: [0; 3], weights: [0; 3], base: 0 };
        for (index, hole) in holes.iter().enumerate() {
            let (least, choices, weight) = match hole {
                Hole::Row(_) => (1, size.height, size.width as u32),
                Hole::Col(_) => (1, size.width, 1),
                Hole::Mover => {
                    let (first, code) =
                        (pieces.players[0], |player: usize| *pieces.kinds[player].codes.start());
                    let least = u8::try_from(code(first)).ok()?;
                    let is_in_turn = |(n, &player): (usize, &usize)| {
                        player == first + n && code(player) == i64::from(least) + n as i64
                    };
                    pieces.players.iter().enumerate().all(is_in_turn).then_some(())?;
                    log.base = LoggedCell::new(0, Some(first)).0;
                    (least, pieces.players.len(), 1 << LoggedCell::MOVER_SHIFT)
                }
                Hole::Literal(_) | Hole::Name(_) => return None,
            };
            (usize::from(least) + choices <= 100).then_some(())?;
            (*log.least.get_mut(index)?, log.choices[index], log.weights[index]) =
                (least, choices as u8, weight);
        }
        Some(log)
    }

    /// Appends up to `most` moves, and gives the end of the last.
    pub fn read(
        &self,
        isa: Isa,
        source: &Source,
        most: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        let (mut at, end) = (source.at, moves.len().saturating_add(most));
        vectorised!(isa, |isa| {
            if (0..3).all(|index| self.least[index] + self.choices[index] <= 10) {
                let text = &source.text()[at..];
                at += match (self.numbers, text.get(2 * self.numbers - 1) == Some(&b'\r')) {
                    (2, false) => self.digits::<2, 4>(text, most, moves),
                    (2, true) => self.digits::<2, 5>(text, most, moves),
                    (_, false) => self.digits::<3, 6>(text, most, moves),
                    (_, true) => self.digits::<3, 7>(text, most, moves),
                };
            }
            while moves.len() < end {
                let read = match self.numbers {
                    2 => self.block::<2>(isa, source, at, end - moves.len(), moves),
                    _ => self.block::<3>(isa, source, at, end - moves.len(), moves),
                };
                if read == 0 {
                    break;
                }
                at += read;
            }
            at
        })
    }

    /// Reads lines of `N` single digits and `LINE` bytes without a branch, so that the loop
    /// vectorises. Gives the bytes read.
    #[inline(always)]
    fn digits<const N: usize, const LINE: usize>(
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
                for (at, &byte) in block[line].iter().enumerate() {
                    if at % 2 == 0 && at < 2 * N {
                        let digit = byte.wrapping_sub(b'0' + self.least[at / 2]);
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

    /// Reads the whole lines of one- and two-digit numbers in the next 64 bytes. Finding all the
    /// gaps at once means that no number waits for the length of the one before.
    #[inline(always)]
    fn block<const N: usize>(
        &self,
        isa: Isa,
        source: &Source,
        at: usize,
        most: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        let Some(bytes) = source.padded()[at..].first_chunk::<64>() else { return 0 };
        let in_text = !u64::MAX.unbounded_shl((source.text().len() - at).min(64) as u32);
        let (spaces, feeds) =
            (isa.equal_bytes(bytes, b' ') & in_text, isa.equal_bytes(bytes, b'\n') & in_text);
        let returns = isa.equal_bytes(bytes, b'\r') & feeds >> 1;
        let line_ends = returns | feeds & !(returns << 1);
        let (mut gaps, mut start, mut done) = (spaces | line_ends, 0, 0);
        for _ in 0..most.min(line_ends.count_ones() as usize) {
            let mut logged = self.base;
            for index in 0..N {
                let end = gaps.trailing_zeros() as usize;
                let digit = |at: usize| bytes[at % 64].wrapping_sub(b'0');
                let (length, first, last) =
                    (end.wrapping_sub(start), digit(start), digit(end.wrapping_sub(1)));
                let number = last
                    .wrapping_add(first.wrapping_mul(10 * u8::from(length == 2)))
                    .wrapping_sub(self.least[index]);
                let is_due =
                    (if index + 1 == N { line_ends } else { spaces }) >> (end % 64) & 1 == 1;
                let is_number = length.wrapping_sub(1) < 2 && first.max(last) < 10;
                if !is_due || !is_number || number >= self.choices[index] || end == 64 {
                    return done;
                }
                logged = logged.wrapping_add(u32::from(number).wrapping_mul(self.weights[index]));
                (gaps, start) =
                    (gaps & gaps.wrapping_sub(1), end + 1 + (returns >> (end % 64) & 1) as usize);
            }
            moves.push(LoggedCell(logged));
            done = start;
        }
        done
    }
}
