//! Keeps a draft within its room, and the sizes inside a `repeat` within what their total allows.

use super::{Fitted, Fitter, Flaw};
use crate::diagnostic::Span;
use crate::tools::generate::draft::allowed::Allowed;
use crate::tools::generate::draft::{Draft, Meaning};
use crate::tools::generate::maker::CaseMaker;

/// The room for a cell, an item of a list, and a value that is read on its own. Any more, and a case
/// that release 0.1 could make within its memory would be refused.
pub const CELL: usize = 2;
pub const ITEM: usize = 3;
pub const VALUE: usize = 10;
/// So many values take no room, so that the largest board fits beside its sides.
const FREE_VALUES: usize = 64;
/// If the ranks of the new sizes inside a `repeat` add up to more, single edits would be too slow
/// to bring their total down.
pub const MANY_RANKS: u64 = 1000;
/// The work that may go into raising those sizes again.
const EFFORT: u64 = 40_000_000;

impl CaseMaker<'_> {
    /// The draft fitted with the new sizes inside each `repeat` about as large as leaves no flaw.
    /// If even the least leave one, it is the nearer of that case and `flawed`, whose ranks
    /// add up to `drawn`.
    pub(super) fn thinned(&mut self, draft: &Draft, flawed: Fitted, drawn: u64) -> Fitted {
        let (before, limit) = (self.style.inner_rank, self.spent + EFFORT);
        // What is out of room is of no use, so it need not be held meanwhile.
        let flawed = Some(flawed).filter(|case| !case.is_too_large());
        self.style.inner_rank = Some(0);
        let mut best = self.complete(draft).0;
        if best.flaw.is_some() {
            let Some(flawed) = flawed.filter(|case| case.distance <= best.distance) else {
                return best;
            };
            self.style.inner_rank = before;
            return flawed;
        }
        drop(flawed);
        // Doubling from below keeps every trial near the size of the result.
        let (mut good, mut bad) = (0, None::<u64>);
        while self.spent < limit && good < drawn {
            let rank = match bad {
                None => 2 * good + 1,
                Some(bad) if self.style.is_largest && bad > good + 1 => good.midpoint(bad),
                Some(_) => break,
            };
            self.style.inner_rank = Some(rank);
            match self.complete(draft).0 {
                case if case.flaw.is_none() => (best, good) = (case, rank),
                _ => bad = Some(rank),
            }
        }
        self.style.inner_rank = Some(good);
        best
    }
}

impl Fitted {
    pub fn is_too_large(&self) -> bool {
        matches!(self.flaw, Some(Flaw::TooLarge(_)))
    }
}

impl Fitter<'_, '_> {
    /// Stops the walk unless there is room for so much more.
    pub(super) fn check_room(&self, more: usize, span: Span) -> Result<(), Flaw> {
        let taken = self.bulk + VALUE * self.script.len();
        match taken.saturating_add(more) <= self.maker.room + VALUE * FREE_VALUES {
            true => Ok(()),
            false => Err(Flaw::TooLarge(span)),
        }
    }

    /// Call it before a list or a grid is made.
    pub(super) fn take_room(&mut self, more: usize, span: Span) -> Result<(), Flaw> {
        self.check_room(more, span)?;
        self.bulk += more;
        Ok(())
    }

    /// Draws a single value, and counts it if it is a size inside a `repeat`.
    pub(super) fn draw(&mut self, allowed: &Allowed, meaning: Meaning) -> i64 {
        let value = self.maker.style.draw(allowed, meaning, self.depth == 0, &mut self.maker.dice);
        if self.depth > 0 && meaning.is_size() {
            self.inner_ranks = self.inner_ranks.saturating_add(allowed.rank(value));
        }
        value
    }
}
