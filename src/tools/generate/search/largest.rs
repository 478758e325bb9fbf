//! The largest case that keeps the promises.

use super::Search;
use crate::tools::generate::draft::{Draft, DraftPart, Single};
use crate::tools::generate::maker::fit::{Fitted, Flaw};

const TRIES: usize = 12;
const EDITS: usize = 600;

fn sizes(draft: &Draft) -> impl Iterator<Item = &Single> {
    draft.parts.iter().filter_map(|part| match part {
        DraftPart::Single(single) if single.is_size() => Some(single),
        _ => None,
    })
}

pub fn values(case: &Fitted) -> Vec<i64> {
    sizes(&case.draft).map(|size| size.value).collect()
}

impl Search<'_> {
    pub(super) fn largest(&mut self) -> Result<Fitted, Flaw> {
        if self.largest_recipe.is_some()
            && let Some(case) =
                self.within(self.largest_effort, |this| this.by_recipe(&Draft::default()))?
        {
            return Ok(case);
        }
        let case = match self.largest.clone() {
            // Every second case stays about as hard as the first, and the others add variety.
            Some(known) if self.maker.case % 2 == 1 => return Ok(self.about_as_hard(known)),
            Some(known) => self.within(self.largest_effort, |this| {
                let is_as_large = |case: &Fitted| values(case) >= values(&known);
                let fresh = this.fresh(&known.draft.only(Single::is_size), 4, is_as_large);
                fresh.map(|fresh| fresh.unwrap_or_else(|| this.varied(known)))
            })?,
            None => self.first_largest()?,
        };
        let case = self.hardest(case)?;
        self.largest.get_or_insert_with(|| case.clone());
        Ok(case)
    }

    fn first_largest(&mut self) -> Result<Fitted, Flaw> {
        let is_at_top =
            |case: &Fitted| sizes(&case.draft).all(|size| size.value == size.allowed.greatest());
        let effort = self.largest_effort;
        // Sizes are closed in on, so the last draft that failed shows what holds them back.
        self.maker.outgrown = None;
        if let Some(case) =
            self.within(effort, |this| this.fresh(&Draft::default(), TRIES, is_at_top))?
        {
            self.cramped = self.cramped.or(self.maker.outgrown);
            return Ok(case);
        }
        let mut case = self.valid()?;
        let share = 2 * effort / sizes(&case.draft).count().max(1) as u64;
        for place in 0..case.draft.parts.len() {
            self.maker.outgrown = None;
            case = self.within(share, |this| this.raised(case, place))?;
            self.cramped = self.cramped.or(self.maker.outgrown);
        }
        // The sizes inside a `repeat` gave way to those outside it, and may now take what is left.
        if self.maker.style.inner_rank.take().is_some() {
            self.maker.outgrown = None;
            let is_fuller = |own: &Fitted| own.draft.volume() >= case.draft.volume();
            if let Some(fuller) =
                self.quickly_mended(&case.draft.only(Single::is_size), 0).filter(is_fuller)
            {
                self.cramped = self.cramped.or(self.maker.outgrown);
                return Ok(fuller);
            }
        }
        Ok(case)
    }

    fn fresh(
        &mut self,
        start: &Draft,
        tries: usize,
        suits: impl Fn(&Fitted) -> bool,
    ) -> Result<Option<Fitted>, Flaw> {
        for attempt in 0..tries {
            // Recipes take every other try, and the first of all.
            let is_recipe_due = attempt % 2 == 1 || self.recipe_results.first() == Some(&None);
            let made = if is_recipe_due { self.by_recipe(start)? } else { None };
            if let Some(case) = made.or_else(|| self.quickly_mended(start, EDITS)).filter(&suits) {
                return Ok(Some(case));
            } else if self.maker.spent > self.maker.deadline && attempt > 0 {
                break;
            }
        }
        Ok(None)
    }

    /// The case with one size as large as the promises let it be.
    fn raised(&mut self, mut case: Fitted, place: usize) -> Result<Fitted, Flaw> {
        let mut step = u64::MAX;
        'raising: while let DraftPart::Single(size) = case.draft.parts[place].clone()
            && size.is_size()
        {
            let rank = size.allowed.rank(size.value);
            step = step.min(size.allowed.last_rank() - rank);
            if step == 0 || self.maker.spent > self.maker.deadline {
                break;
            }
            // The next value may do where, say, the number must be odd.
            for step in [step, step.saturating_add(1)] {
                let grown =
                    case.draft.with_value(place, 0, size.allowed.nth(rank.saturating_add(step)));
                let is_larger = |larger: &Fitted| values(larger) > values(&case);
                // A size that is out of reach must leave work for the smaller ones.
                let effort = self.maker.deadline.saturating_sub(self.maker.spent) / 8;
                let larger = self.within(effort, |this| {
                    let mended = this.quickly_mended(&grown, EDITS).filter(is_larger);
                    mended.map_or_else(
                        || this.fresh(&grown.only(Single::is_size), 2, is_larger),
                        |mended| Ok(Some(mended)),
                    )
                })?;
                if let Some(larger) = larger {
                    case = larger;
                    continue 'raising;
                }
            }
            step /= 2;
        }
        Ok(case)
    }
}
