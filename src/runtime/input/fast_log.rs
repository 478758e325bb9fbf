//! The short cut for a log of one-cell moves, each a line of small numbers. Like those in
//! `fast`, it validates all that it reads and stops at the first line that is not plain.

use super::batch::LoggedCell;
use super::fast::next_line;
use super::source::Source;
use super::stencil::Stencil;
use crate::ir::{Hole, Pieces, Size};
use crate::support::simd::{Isa, nth_bit, vectorised};

/// How the numbers of a line make a move. Each must be one of `choices` from `least`; the move is
/// `base` plus the weighted sum of how far each is from its least.
#[derive(Clone, Copy, Default)]
struct Form {
    numbers: usize,
    least: [u8; 3],
    choices: [u8; 3],
    weights: [u32; 3],
    base: u32,
}

pub struct Log {
    form: Form,
    /// Whether every number is one digit, so that a stencil can read the lines.
    has_digits: bool,
    stencil: Option<Stencil>,
}

impl Log {
    /// `None` unless every word of a move is a number below 100, and players are numbered in a run.
    pub fn new(holes: &[Hole], size: Size, pieces: &Pieces) -> Option<Log> {
        let (mut form, mut has_digits) = (Form { numbers: holes.len(), ..Form::default() }, true);
        for (index, hole) in holes.iter().enumerate() {
            let (least, choices, weight) = match hole {
                Hole::Layer(_) => (1, size.layers, (size.rows() * size.width) as u32),
                Hole::Row(_) => (1, size.rows(), size.width as u32),
                Hole::Col(_) => (1, size.width, 1),
                Hole::Mover => {
                    let (first, code) =
                        (pieces.players[0], |player: usize| *pieces.all[player].codes.start());
                    let least = u8::try_from(code(first)).ok()?;
                    let is_in_turn = |(n, &player): (usize, &usize)| {
                        player == first + n && code(player) == i64::from(least) + n as i64
                    };
                    pieces.players.iter().enumerate().all(is_in_turn).then_some(())?;
                    form.base = LoggedCell::new(0, Some(first)).0;
                    (least, pieces.players.len(), 1 << LoggedCell::MOVER_SHIFT)
                }
                Hole::Literal(_) | Hole::Name(_) => return None,
            };
            (usize::from(least) + choices <= 100).then_some(())?;
            has_digits &= usize::from(least) + choices <= 10;
            (*form.least.get_mut(index)?, form.choices[index], form.weights[index]) =
                (least, choices as u8, weight);
        }
        (form.numbers >= 2).then_some(Log { form, has_digits, stencil: None })
    }

    /// Appends up to `most` moves, and gives the end of the last.
    pub fn read(
        &mut self,
        isa: Isa,
        source: &Source,
        most: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        let first = moves.len();
        let at = self.read_digits(isa, source, most, moves).unwrap_or(source.at);
        match most - (moves.len() - first) {
            0 => at,
            left => self.read_numbers(isa, source, at, left, moves),
        }
    }

    /// Reads lines of single digits that end alike, and gives the end of the last.
    #[inline(always)]
    fn read_digits(
        &mut self,
        isa: Isa,
        source: &Source,
        mut left: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> Option<usize> {
        let (text, mut at) = (source.text(), source.at);
        let digits_end = Some(at + 2 * self.form.numbers - 1).filter(|_| self.has_digits)?;
        let line_end = &text[digits_end.min(text.len())..next_line(text, digits_end)?];
        let form = self.form_with(|_| b'0');
        let stencil =
            Stencil::for_line_end(&mut self.stencil, ROUND, form.numbers, true, line_end)?;
        let line = stencil.length / ROUND;
        vectorised!(isa, |isa| while left > 0 {
            let wanted = left.min(ROUND);
            let length = (wanted * line).min(text.len() - at);
            let plain = stencil.gather(isa, &source.padded()[at..], length);
            let (read, good) = form.convert(isa, &stencil.letters[..]);
            let lines = good.min(if plain == wanted * line { wanted } else { plain / line });
            append(moves, &read, lines);
            (at, left) = (at + lines * line, if lines == wanted { left - lines } else { 0 });
        });
        Some(at)
    }

    /// Reads lines of numbers with one or two digits, and gives the end of the last.
    #[inline(never)]
    fn read_numbers(
        &self,
        isa: Isa,
        source: &Source,
        mut at: usize,
        mut left: usize,
        moves: &mut Vec<LoggedCell>,
    ) -> usize {
        let form =
            self.form_with(|index| if index + 1 == self.form.numbers { LAST_IN_LINE } else { 0 });
        vectorised!(isa, |isa| {
            let mut numbers = [0; 3 * ROUND + 64];
            while left > 0 {
                let wanted = left.min(ROUND);
                let (lines, end) = gather(isa, source, at, wanted, &mut numbers);
                let (read, good) = form.convert(isa, &numbers);
                if good < lines {
                    // Going round again finds where the good lines end.
                    left = good;
                    continue;
                }
                append(moves, &read, lines);
                (at, left) = (end, if lines == wanted { left - lines } else { 0 });
            }
            at
        })
    }

    /// `zero` gives the byte that stands for 0 in each place of a line.
    #[inline(always)]
    fn form_with(&self, zero: impl Fn(usize) -> u8) -> Form {
        Form {
            least: std::array::from_fn(|index| self.form.least[index] + zero(index)),
            ..self.form
        }
    }
}

#[inline(always)]
fn append(moves: &mut Vec<LoggedCell>, read: &[LoggedCell; ROUND], lines: usize) {
    moves.extend_from_slice(read);
    moves.truncate(moves.len() - (ROUND - lines));
}

impl Form {
    #[inline(always)]
    fn convert(&self, isa: Isa, numbers: &[u8]) -> ([LoggedCell; ROUND], usize) {
        let numbers = numbers.first_chunk().expect("there is room for a round");
        match self.numbers {
            2 => self.convert_by::<2>(isa, numbers),
            _ => self.convert_by::<3>(isa, numbers),
        }
    }

    /// The moves of a round of lines, and how many come before the first that is wrong.
    #[inline(always)]
    fn convert_by<const N: usize>(
        &self,
        isa: Isa,
        numbers: &Numbers,
    ) -> ([LoggedCell; ROUND], usize) {
        let (mut read, mut faults) = ([LoggedCell(self.base); ROUND], [0; ROUND]);
        let (least, choices, weights) = (self.least, self.choices, self.weights);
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

/// How many lines are read together.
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
            line_ends &= nth_bit(line_ends, (wanted - lines) as u64) - 1;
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
