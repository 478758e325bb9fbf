//! Climbs from a largest case toward the one that takes the rules the most work.

use super::Search;
use super::largest::values;
use crate::ir::Fault;
use crate::support::halt::is_halted;
use crate::tools::generate::draft::structures;
use crate::tools::generate::draft::{Draft, DraftPart, Single};
use crate::tools::generate::maker::fit::Fitted;

/// A climb may use this share of the budget of one case, so a small budget makes a short climb.
const BUDGET_SHARE: u64 = 2;
const MOST_EFFORT: u64 = 250_000_000;
/// A case counts this many times its work if its answer is not trivial.
const WORTH_OF_AN_ANSWER: u64 = 8;
/// A climb ends after this many trials with no gain, and twice those that it has taken before.
const PATIENCE: u64 = 1500;
/// Drafting a cell takes about as long as this much of an engine's work.
const FUEL_PER_CELL: u64 = 2;
const HUGE: usize = 10_000;
/// In a case that reads a huge number of values one by one, making each takes about this much work.
const FUEL_PER_ACTION: u64 = 200;
const EDITS: usize = 12;

struct Trial {
    case: Fitted,
    work: u64,
    score: u64,
}

/// Whether all its numbers are 0 or -1, which most statements use for "none" and "impossible".
fn is_trivial(answer: &[u8]) -> bool {
    let words = answer.split(|byte| !byte.is_ascii_digit() && *byte != b'-');
    let mut numbers = words.filter(|word| word.last().is_some_and(u8::is_ascii_digit)).peekable();
    numbers.peek().is_some() && numbers.all(|number| number == b"0" || number == b"-1")
}

fn is_as_large(case: &Fitted, other: &Fitted) -> bool {
    values(case) >= values(other) && case.draft.volume() >= other.draft.volume()
}

impl Search<'_> {
    /// `None` if the rules fail on it, or take more than `most` work. What it costs leaves `effort`.
    fn tried(&mut self, case: Fitted, most: u64, effort: &mut u64) -> Option<Trial> {
        let (answer, work) = self.maker.engines.answer_as(0, &case.script, case.draft.size, most);
        let actions = case.script.len().saturating_sub(HUGE) as u64;
        *effort =
            effort.saturating_sub(work + case.draft.volume() as u64 + FUEL_PER_ACTION * actions);
        let worth = if is_trivial(&answer.ok()?) { 1 } else { WORTH_OF_AN_ANSWER };
        Some(Trial { case, work, score: (work + 1).saturating_mul(worth) })
    }

    fn climbing_effort(&self) -> u64 {
        let whole = MOST_EFFORT.min(self.maker.budget() / BUDGET_SHARE);
        whole / if self.largest.is_none() { 1 } else { self.largest_share }
    }

    /// A case of the same sizes that scores at least as much.
    pub(super) fn hardest(&mut self, case: Fitted) -> Result<Fitted, Fault> {
        let mut effort = self.climbing_effort();
        let Some(mut best) = self.tried(case.clone(), effort / 2, &mut effort) else {
            return Ok(case);
        };
        let is_huge = case.draft.volume() > HUGE;
        let (mut trials, mut last_gain, whole) = (0, (0, best.score), effort);
        while effort > best.work && trials < PATIENCE + 3 * last_gain.0 && !is_halted() {
            // Small edits refine what the first bold moves have found, but hardly change a huge case.
            let is_early = effort > whole / 2 && trials < PATIENCE;
            let boldness = if is_huge {
                90
            } else if is_early {
                60
            } else {
                10
            };
            let (spent, is_bold) = (self.maker.spent, self.maker.dice.chance(boldness));
            let allowed = effort / FUEL_PER_CELL / 8;
            let next = self.within(allowed, |this| this.changed(&best.case, is_bold))?;
            effort = effort.saturating_sub((self.maker.spent - spent) * FUEL_PER_CELL);
            let next = next.filter(|next| is_as_large(next, &case));
            let most = effort.max(4 * best.work).min(self.maker.budget());
            if let Some(next) = next.and_then(|next| self.tried(next, most, &mut effort))
                && next.score >= best.score
            {
                best = next;
            }
            trials += 1;
            if best.score > last_gain.1 + last_gain.1 / 32 {
                last_gain = (trials, best.score);
            }
        }
        Ok(best.case)
    }

    /// The same case a little changed, if one is quickly found that is nearly as hard.
    pub(super) fn about_as_hard(&mut self, case: Fitted) -> Fitted {
        let mut effort = self.climbing_effort();
        let Some(first) = self.tried(case.clone(), effort, &mut effort) else { return case };
        let mut last = case;
        for _ in 0..EDITS {
            if let Some(next) = self.neighbour(&last).filter(|next| is_as_large(next, &last))
                && let Some(next) = self.tried(next, 2 * first.work, &mut effort)
                && next.score >= first.score - first.score / 4
            {
                last = next.case;
            }
            if effort == 0 {
                break;
            }
        }
        last
    }

    /// Another case that keeps the promises, if one can be had before the deadline.
    fn changed(&mut self, case: &Fitted, is_bold: bool) -> Result<Option<Fitted>, Fault> {
        let sizes = case.draft.only(Single::is_size);
        match self.maker.dice.below(8) {
            _ if !is_bold => Ok(self.neighbour(case)),
            0 | 1 => Ok(self.quickly_mended(&sizes, EDITS)),
            2 if !self.maker.survey.program.recipes.is_empty() => self.by_recipe(&sizes),
            _ => {
                let draft = self.restructured(&case.draft);
                Ok(self.quickly_mended(&draft, EDITS))
            }
        }
    }

    /// The draft with all that one name reads made anew, in a way that chance would never find.
    fn restructured(&mut self, draft: &Draft) -> Draft {
        let (dice, mut draft) = (&mut self.maker.dice, draft.clone());
        let is_free =
            |part: &&DraftPart| !matches!(part, DraftPart::Single(single) if single.is_size());
        let parts = draft.all_parts().into_iter().filter(is_free);
        // A grid matters more than any one number, however often that is read.
        let mut names = Vec::new();
        for part in parts.filter(|part| part.values().is_some()) {
            if !names.contains(&part.var()) {
                names.extend(vec![part.var(); if let DraftPart::Grid(_) = part { 6 } else { 1 }]);
            }
        }
        let (Some(&name), trend) = (dice.pick(&names), structures::Trend::draw(dice)) else {
            return draft;
        };
        let is_named = |part: &DraftPart| part.var() == name && part.values().is_some();
        let parts = draft.all_parts().into_iter().filter(|part| is_named(part));
        let (count, mut done) = (parts.filter_map(|part| Some(part.values()?.0.len())).sum(), 0);
        draft.edit_all(|_, part| match part {
            _ if !is_named(part) => {}
            DraftPart::Grid(grid) => structures::paint(grid, dice),
            _ => {
                let Some(allowed) = part.values().map(|(_, allowed, _)| allowed.clone()) else {
                    return;
                };
                for value in part.values_mut() {
                    *value = trend.value(&allowed, done, count, dice);
                    done += 1;
                }
            }
        });
        draft
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_answer_is_trivial_if_it_has_numbers_and_all_say_none() {
        let is_trivial = |answer: &str| super::is_trivial(answer.as_bytes());
        assert!(["0\n", "#0 -1\n", "Case 0: 0 0"].into_iter().all(is_trivial));
        assert!(!["1\n", "#0 10\n", "-10", "NO\n", "a-b", "0 7"].into_iter().any(is_trivial));
    }
}
