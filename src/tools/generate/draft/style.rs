//! How large a new case is, and how its numbers and lists are drawn.

use std::collections::HashSet;

use super::Meaning;
use super::allowed::Allowed;
use super::dice::Dice;
use crate::ir::Size;

/// The scale at which sizes reach the top of their ranges.
pub const FULL: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// From 0, the smallest case, to [`FULL`].
    pub scale: usize,
    /// Every size is at its top.
    pub is_largest: bool,
    /// Other numbers follow the scale too, as large ones have proved too much work.
    pub keeps_numbers_small: bool,
    /// Numbers and cells are about this close together, so that they meet.
    pub span: Option<u64>,
    /// The highest rank of a size that is drawn inside a `repeat`, if higher ones proved too much.
    pub inner_rank: Option<u64>,
    /// Goes up by one with each case, so that choices made from it come round in turn.
    pub turn: usize,
}

impl Style {
    /// The highest rank that a size may have. It grows evenly at first, and then by digits.
    fn reach(self, last: u64) -> u64 {
        let even = (last.min(20) * self.scale as u64 + 40) / 80;
        let sixteenths = (last.max(1).ilog2() as usize + 1) * 16 * self.scale / FULL;
        let by_digits = (((16 + sixteenths as u128 % 16) << (sixteenths / 16)) >> 4) - 1;
        last.min(even.max(by_digits.try_into().unwrap_or(u64::MAX)))
    }

    /// Draws a value. `is_alone` is false if it is one of many, in a list or a `repeat`.
    pub fn draw(self, allowed: &Allowed, meaning: Meaning, is_alone: bool, dice: &mut Dice) -> i64 {
        let is_inner_size = meaning.is_size() && !is_alone;
        let last = self.inner_rank.filter(|_| is_inner_size).unwrap_or(u64::MAX);
        let last = last.min(allowed.last_rank());
        let (reach, roll) = (self.reach(last), dice.below(8));
        allowed.nth(match meaning {
            Meaning::Side | Meaning::Count if self.is_largest => last,
            Meaning::Side if self.scale == FULL => last,
            Meaning::Side if roll == 0 => dice.any_magnitude(reach),
            Meaning::Side if roll < 4 => reach,
            Meaning::Side => reach - dice.up_to(reach / 2),
            Meaning::Count => {
                let reach = reach.max(last.min(12 + self.scale as u64));
                match roll {
                    0 => dice.up_to(reach.min(2)),
                    1..4 => reach,
                    _ => dice.up_to(reach),
                }
            }
            Meaning::Number if self.keeps_numbers_small => dice.up_to(reach),
            Meaning::Number if self.is_largest && is_alone && self.turn.is_multiple_of(2) => last,
            _ if is_alone || roll < 2 => return allowed.notable(dice),
            _ => return allowed.uniform(dice),
        })
    }

    /// The values to draw `count` from, if they are fewer than those allowed: the numbers nearest
    /// to 0, or the cells nearest to the first.
    pub fn close(
        self,
        allowed: &Allowed,
        meaning: Meaning,
        count: usize,
        size: Size,
    ) -> Option<Allowed> {
        let (span, first) = (self.span?.max(count as u64) as i64, allowed.plainest());
        let near = match meaning {
            Meaning::Number => {
                Allowed::range(first.saturating_sub(span)..=first.saturating_add(span))
            }
            Meaning::Cell => {
                let (side, width) = (span.isqrt() + 1, size.width as i64);
                let starts = (0..side).map(|row| first + row * width);
                Allowed::new(starts.map(|start| start..=start + side.min(width) - 1))?
            }
            _ => return None,
        };
        allowed.within(&near)
    }

    pub fn list(
        self,
        allowed: &Allowed,
        meaning: Meaning,
        length: usize,
        dice: &mut Dice,
    ) -> Vec<i64> {
        let few: Vec<i64> = (0..dice.between(1, 3)).map(|_| allowed.notable(dice)).collect();
        let mut values: Vec<i64> = match dice.below(6) {
            _ if meaning == Meaning::Cell && dice.chance(80) => distinct(allowed, length, dice),
            0 => (0..length).map(|_| dice.one_of(&few)).collect(),
            1 | 2 => distinct(allowed, length, dice),
            _ => (0..length).map(|_| self.draw(allowed, meaning, false, dice)).collect(),
        };
        match dice.below(10) {
            0 => values.sort_unstable(),
            1 => {
                values.sort_unstable();
                values.reverse();
            }
            _ => {}
        }
        values
    }
}

/// Draws a list in which no value comes twice before all have come once.
pub fn distinct(allowed: &Allowed, length: usize, dice: &mut Dice) -> Vec<i64> {
    let last = allowed.last_rank();
    let mut ranks: Vec<u64> = Vec::new();
    if last / 2 < length as u64 {
        while ranks.len() < length {
            let start = ranks.len();
            ranks.extend(0..=last);
            dice.shuffle(&mut ranks[start..]);
        }
        ranks.truncate(length);
    } else {
        let mut seen = HashSet::new();
        let drawn = std::iter::repeat_with(|| dice.up_to(last));
        ranks.extend(drawn.filter(|&rank| seen.insert(rank)).take(length));
    }
    ranks.into_iter().map(|rank| allowed.nth(rank)).collect()
}
