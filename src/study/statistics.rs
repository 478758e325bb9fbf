//! How far to trust a simulation. Only `+ - * /` and `sqrt` are used: every processor rounds them alike.

use std::ops::RangeInclusive;

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.959_964;
/// A comparison looks at about five figures. Testing each at 99% keeps the whole at 95%.
const Z_99: f64 = 2.575_829;

/// The Wilson 95% interval for a rate.
pub fn interval(hits: u64, tries: u64) -> [f64; 2] {
    let (hits, tries, square) = (hits as f64, tries as f64, Z_95 * Z_95);
    let spread = Z_95 * (hits * (tries - hits) / tries + square / 4.0).sqrt();
    [-spread, spread].map(|side| ((hits + square / 2.0 + side) / (tries + square)).clamp(0.0, 1.0))
}

/// Whether two rates, each out of `tries`, differ by more than noise.
pub fn rates_differ([one, other]: [u64; 2], tries: u64) -> bool {
    let (one, other, tries) = (one as f64, other as f64, tries as f64);
    let pooled = (one + other) / (2.0 * tries);
    (one - other).abs() > Z_99 * (2.0 * tries * pooled * (1.0 - pooled)).sqrt()
}

/// How many games took each number of moves. At least one game ended.
#[derive(Clone, Copy)]
pub struct Lengths<'l>(pub &'l [u64]);

impl Lengths<'_> {
    fn sum(self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().enumerate().map(|(plies, &games)| games as f64 * of(plies as f64)).sum()
    }

    pub fn mean(self) -> f64 {
        self.sum(|plies| plies) / self.sum(|_| 1.0)
    }

    pub fn range(self) -> RangeInclusive<usize> {
        let is_met = |&games: &u64| games > 0;
        self.0.iter().position(is_met).unwrap_or(0)..=self.0.iter().rposition(is_met).unwrap_or(0)
    }

    /// Whether the means differ by more than noise. A handful of games shows nothing.
    pub fn differ(self, other: Lengths) -> bool {
        let squared_error = |lengths: Lengths| {
            let (games, mean) = (lengths.sum(|_| 1.0), lengths.mean());
            let squares = lengths.sum(|plies| (plies - mean) * (plies - mean));
            if games < 20.0 { f64::INFINITY } else { squares / (games - 1.0) / games }
        };
        (self.mean() - other.mean()).abs()
            > Z_99 * (squared_error(self) + squared_error(other)).sqrt()
    }

    /// At most `bars` ranges of equal width, and the games in each.
    pub fn histogram(self, bars: usize) -> Vec<(RangeInclusive<usize>, u64)> {
        let (least, most) = self.range().into_inner();
        let width = match (most - least + 1).div_ceil(bars) {
            1 => 1,
            // Many games are won only on the winner's own move, which would make odd bars ragged.
            width => width.next_multiple_of(2),
        };
        let bar = |from: usize| {
            let plies = from..=most.min(from + width - 1);
            (plies.clone(), self.0[plies].iter().sum())
        };
        (least..=most).step_by(width).map(bar).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
    #[test]
    fn intervals_match_published_ones() {
        let rounded = |hits, tries| interval(hits, tries).map(|end| (end * 1e4).round() as u32);
        assert_eq!(rounded(81, 263), [2553, 3662]);
        assert_eq!(rounded(15, 148), [624, 1605]);
        assert_eq!(rounded(0, 20), [0, 1611]);
        assert_eq!(rounded(1, 29), [61, 1718]);
    }

    /// Near a half, out of 1,000, the standard error of the difference is 22.4 games.
    #[test]
    fn rates_differ_from_the_99_percent_point() {
        assert!(!rates_differ([472, 528], 1000));
        assert!(rates_differ([471, 529], 1000));
        assert!(!rates_differ([0, 0], 1000));
    }
}
