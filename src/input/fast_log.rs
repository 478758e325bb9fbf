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
        (log.numbers >= 2).then_some(log)
    }

    /// Appends up to `most` moves, and gives the end of the last.
    pub fn read(
        &self,
        isa: Isa,
        source: &Source,
        most: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        let (mut at, mut left) = (source.at, most);
        vectorised!(isa, |isa| {
            let mut numbers = [0; 3 * ROUND + 64];
            while left > 0 {
                let wanted = left.min(ROUND);
                let (lines, end) = gather(isa, source, at, wanted, &mut numbers);
                let (read, good) = match self.numbers {
                    2 => self.convert::<2>(isa, &numbers),
                    _ => self.convert::<3>(isa, &numbers),
                };
                if good < lines {
                    // Going round again finds where the good lines end.
                    left = good;
                    continue;
                }
                moves.extend_from_slice(&read);
                moves.truncate(moves.len() - (ROUND - lines));
                (at, left) = (end, if lines == wanted { left - lines } else { 0 });
            }
            at
        })
    }

    /// The moves of a round of lines, and how many come before the first that is wrong.
    #[inline(always)]
    fn convert<const N: usize>(&self, isa: Isa, numbers: &Numbers) -> ([LoggedCell; ROUND], usize) {
        let (mut read, mut faults) = ([LoggedCell(self.base); ROUND], [0; ROUND]);
        let (mut least, choices, weights) = (self.least, self.choices, self.weights);
        least[N - 1] |= LAST_IN_LINE;
        for line in 0..ROUND {
            for index in 0..N {
                let choice = numbers[N * line + index].wrapping_sub(least[index]);
                faults[line] |= u8::from(choice >= choices[index]);
                let part = u32::from(choice).wrapping_mul(weights[index]);
                read[line].0 = read[line].0.wrapping_add(part);
            }
        }
        (read, isa.equal_bytes(&faults, 0).trailing_ones() as usize)
    }
}

/// Lines that are read together.
const ROUND: usize = 64;
/// Marks a number that ends its line.
const LAST_IN_LINE: u8 = 0x80;
type Numbers = [u8; 3 * ROUND + 64];

/// Puts the numbers of up to `wanted` plain lines side by side. Gives the lines and their end.
#[inline(always)]
fn gather(
    isa: Isa,
    source: &Source,
    mut at: usize,
    wanted: usize,
    numbers: &mut Numbers,
) -> (usize, usize) {
    let (mut lines, mut end, mut count) = (0, at, 0);
    let (mut old_digits, mut old_spaces, mut old_returns) = (0u64, 0u64, 0u64);
    // Each number is worked out at the gap after it, from the two bytes before.
    while let Some(window) =
        source.padded().get(at.wrapping_sub(2)..).and_then(<[u8]>::first_chunk::<67>)
        && let Some(out) = numbers[count..].first_chunk_mut()
    {
        let (mut values, mut capped, mut bytes) = ([0; 64], [0; 64], [0; 64]);
        for place in 0..64 {
            let (tens, ones) = (window[place].saturating_sub(b'0'), window[place + 1] & 15);
            let is_last = window[place + 2].min(window[place + 3]) < b' ';
            values[place] =
                tens.wrapping_mul(10).wrapping_add(ones) | if is_last { LAST_IN_LINE } else { 0 };
            bytes[place] = window[place + 2];
            capped[place] = window[place + 2].clamp(b'0', b'9');
        }
        let digits = isa.same_bytes(&bytes, &capped);
        let (spaces, returns) = (isa.equal_bytes(&bytes, b' '), isa.equal_bytes(&bytes, b'\r'));
        let feeds = isa.equal_bytes(&bytes, b'\n');
        let (after_digit, after_two) =
            (digits << 1 | old_digits >> 63, digits << 2 | old_digits >> 62);
        let (after_space, after_return) =
            (spaces << 1 | old_spaces >> 63, returns << 1 | old_returns >> 63);
        let is_plain = digits & !(after_digit & after_two) & !after_return
            | spaces & after_digit
            | (returns | feeds) & (after_digit | after_space)
            | feeds & after_return;
        let plain = (is_plain.trailing_ones() as usize).min(source.text().len() - at);
        let mut line_ends = feeds & !u64::MAX.unbounded_shl(plain as u32);
        if line_ends.count_ones() as usize > wanted - lines {
            line_ends = isa.deposit((1 << (wanted - lines)) - 1, line_ends);
        }
        isa.compress_bytes(&values, after_digit & !digits, out);
        count += (after_digit & !digits).count_ones() as usize;
        lines += line_ends.count_ones() as usize;
        end = if line_ends == 0 { end } else { at + 64 - line_ends.leading_zeros() as usize };
        if plain < 64 || lines == wanted {
            break;
        }
        (old_digits, old_spaces, old_returns, at) = (digits, spaces, returns, at + 64);
    }
    (lines, end)
}
