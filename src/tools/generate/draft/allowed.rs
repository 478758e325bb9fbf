//! The values that one place in the input may have.

use std::ops::RangeInclusive;

use super::dice::Dice;
use crate::ir::{Size, Value};
use crate::support::sort;

/// A set of numbers that is never empty. A value's rank is its place in ascending order, from 0.
#[derive(Clone, Debug)]
pub struct Allowed {
    /// The ranges are in order and do not overlap. Each piece has its own, so that a wide one does
    /// not crowd out the rest.
    ranges: Vec<(i64, i64)>,
}

impl Allowed {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Option<Self> {
        let ranges = ranges.into_iter().filter(|range| !range.is_empty());
        let mut ranges: Vec<_> = ranges.map(RangeInclusive::into_inner).collect();
        sort::ascending(&mut ranges);
        ranges.dedup();
        (!ranges.is_empty()).then_some(Self { ranges })
    }

    pub fn range(range: RangeInclusive<i64>) -> Self {
        Self { ranges: vec![(*range.start(), *range.end().max(range.start()))] }
    }

    /// The items of a collection. A cell stands as its place in reading order.
    pub fn of(collection: &Value, size: Size) -> Option<Self> {
        let single = |item: &Value| item.as_int()..=item.as_int();
        match collection {
            Value::Range(low, high) => Self::new([*low..=*high]),
            Value::List(items) => Self::new(items.iter().map(single)),
            Value::Set(items) => Self::new(items.iter().map(single)),
            Value::Map(items) => Self::new(items.keys().map(single)),
            Value::Cells(cells) => {
                let places: Vec<usize> = cells.iter().filter_map(|&c| size.index(c)).collect();
                let runs = places.chunk_by(|a, b| a + 1 == *b);
                Self::new(runs.map(|run| run[0] as i64..=run[run.len() - 1] as i64))
            }
            _ => None,
        }
    }

    pub fn within(&self, other: &Allowed) -> Option<Self> {
        Self::new(self.ranges.iter().flat_map(|&(low, high)| {
            other.ranges.iter().map(move |&(least, most)| low.max(least)..=high.min(most))
        }))
    }

    pub fn contains(&self, value: i64) -> bool {
        self.at_most(value) == value
    }

    pub fn least(&self) -> i64 {
        self.ranges[0].0
    }

    pub fn greatest(&self) -> i64 {
        self.ranges[self.ranges.len() - 1].1
    }

    /// The greatest value that does not exceed this one, or else the least.
    pub fn at_most(&self, value: i64) -> i64 {
        let after = self.ranges.partition_point(|&(low, _)| low <= value);
        after.checked_sub(1).map_or(self.least(), |range| value.min(self.ranges[range].1))
    }

    /// The value that shrinking aims at: 0, or one near it.
    pub fn plainest(&self) -> i64 {
        self.at_most(0)
    }

    pub fn last_rank(&self) -> u64 {
        self.rank(self.greatest())
    }

    pub fn rank(&self, value: i64) -> u64 {
        let below = self.ranges.iter().take_while(|(low, _)| *low < value);
        below.fold(0u64, |rank, &(low, high)| {
            rank.saturating_add(high.min(value - 1).abs_diff(low)).saturating_add(1)
        })
    }

    /// The value of this rank, or the greatest.
    pub fn nth(&self, mut rank: u64) -> i64 {
        for &(low, high) in &self.ranges {
            match rank.checked_sub(high.abs_diff(low)) {
                Some(beyond) if beyond > 0 => rank = beyond - 1,
                _ => return low.wrapping_add_unsigned(rank),
            }
        }
        self.greatest()
    }

    /// Every value, going up from this one and round.
    pub fn round_from(&self, start: i64) -> impl Iterator<Item = i64> {
        let later = self.ranges.iter().flat_map(move |&(low, high)| low.max(start)..=high);
        let all = self.ranges.iter().flat_map(|&(low, high)| low..=high);
        later.chain(all.take_while(move |&value| value < start))
    }

    pub fn uniform(&self, dice: &mut Dice) -> i64 {
        self.nth(dice.up_to(self.last_rank()))
    }

    /// Any value, but often a small one or one at an end.
    pub fn notable(&self, dice: &mut Dice) -> i64 {
        let (low, high) = dice.one_of(&self.ranges);
        let span = high.abs_diff(low);
        match dice.below(8) {
            _ if span < 8 => low.wrapping_add_unsigned(dice.up_to(span)),
            0 => low,
            1 => high,
            2 | 3 => low.wrapping_add_unsigned(dice.any_magnitude(span)),
            4 if low < 0 => (dice.below(5) as i64 - 2).clamp(low, high),
            _ => low.wrapping_add_unsigned(dice.up_to(span)),
        }
    }

    /// A value a few ranks from this one, or sometimes many.
    pub fn near(&self, value: i64, dice: &mut Dice) -> i64 {
        let step = 1 + if dice.chance(50) { 0 } else { dice.any_magnitude(self.last_rank() / 2) };
        let rank = self.rank(value);
        self.nth(if dice.chance(50) {
            rank.saturating_sub(step)
        } else {
            rank.saturating_add(step)
        })
    }
}
