//! Finds one case that keeps the promises and is worth a run.
//!
//! - [`thresholds`]: a case that just meets a bound in the rules.
//! - [`mutants`]: one on which rules with a small mistake give another answer.
//! - [`sites`]: the changed copies of the rules that those two run.
//! - [`rarity`]: one whose answer has seldom been met.
//! - [`largest`], and from there [`hardest`]: the case for `--max`.

mod hardest;
mod largest;
mod mutants;
mod rarity;
mod sites;
mod thresholds;

use super::draft::style::{FULL, Style};
use super::draft::{Draft, Meaning};
use super::maker::CaseMaker;
use super::maker::fit::{Fitted, Flaw};
use super::maker::recipes::Failure;
use super::maker::repair::RepairLimits;
use crate::diagnostic::Span;
use crate::engines::backend::Backend;
use crate::ir::Fault;
use crate::support::halt::is_halted;
use mutants::Mutants;
use rarity::Rarity;
use thresholds::Thresholds;

/// The edits that each attempt at a valid case may make.
const ATTEMPTS: [usize; 12] = [300, 300, 300, 600, 600, 600, 1500, 1500, 3000, 3000, 8000, 30_000];
/// After this many attempts, the last valid case is varied instead, if there is one.
const QUICK_ATTEMPTS: usize = 6;
/// The later attempts are at scales below this.
const LOWER_SCALES: usize = FULL * 2 / 3;
const RECIPE_TRIES: usize = 20;
/// Once a recipe has given a case, a promise gets this much work, or a few times what it took there.
const LEAST_THRIFT: u64 = 300_000;
/// The work that may go into a tie or a rare answer.
const CASE_EFFORT: u64 = 200_000;
/// The work that may go into varying a case.
const VARYING_EFFORT: u64 = 3_000_000;
/// Beyond this many misses, new candidates are not worth making.
const MISSES: i32 = 10;

pub struct Search<'s> {
    pub maker: CaseMaker<'s>,
    mutants: Mutants<'s>,
    thresholds: Thresholds<'s>,
    rarity: Rarity,
    last_valid: Option<Draft>,
    /// The first of the largest cases, and the work that may go into the next.
    pub largest: Option<Fitted>,
    pub largest_effort: u64,
    /// The number of those cases, which share the work.
    pub largest_share: u64,
    /// The recipe that is to make them, with no climb.
    pub largest_recipe: Option<usize>,
    /// Where one of them was kept smaller than the rules allow, for lack of room.
    pub cramped: Option<Span>,
    /// How many more new candidates have proved invalid than valid.
    misses: i32,
    /// For each recipe, whether it has been tried, and if so whether it has ever given a case.
    pub recipe_results: Vec<Option<Result<(), Failure>>>,
}

impl<'s> Search<'s> {
    pub fn new(backend: &'s Backend, mut maker: CaseMaker<'s>) -> Self {
        let mutants = Mutants::new(backend, &mut maker.dice);
        let recipe_results = vec![None; maker.survey.program.recipes.len()];
        Self {
            maker,
            mutants,
            thresholds: Thresholds::new(backend),
            rarity: Rarity::default(),
            misses: 0,
            last_valid: None,
            largest: None,
            largest_effort: 0,
            largest_share: 1,
            largest_recipe: None,
            cramped: None,
            recipe_results,
        }
    }

    /// Makes one case. `effort` is the work that may be spent on improving the first valid one.
    pub fn case(&mut self, effort: u64) -> Result<Fitted, Flaw> {
        // Only the largest cases are so alike that what one has learnt suits the next.
        if !self.maker.style.is_largest || self.largest.is_none() {
            self.maker.style.inner_rank = None;
        }
        if self.maker.survey.needs_recipe {
            return self.by_recipe_alone();
        } else if self.maker.style.is_largest {
            return self.largest();
        }
        let dice = &mut self.maker.dice;
        self.maker.style.span = dice.chance(25).then(|| 2 + dice.any_magnitude(30));
        if self.maker.dice.chance(50)
            && let Some(made) = self.by_recipe(&Draft::default())?
        {
            return Ok(made);
        }
        let case = self.valid()?;
        if let Some(on_threshold) = self.toward_threshold(&case, effort) {
            return Ok(on_threshold);
        }
        let case = self.decorated(case);
        if self.maker.dice.chance(50)
            && let Some(untried) = self.rarity.untried(case.draft.size)
            && let Some(untried) = self.quickly_mended(&untried, 0)
        {
            return Ok(untried);
        }
        let goal = self.maker.dice.below(10);
        let Some(work) = (goal < 6).then(|| self.maker.light_work(&case)).flatten() else {
            return Ok(case);
        };
        let limit = self.maker.spent + effort.min(CASE_EFFORT);
        Ok(if goal < 4 {
            self.distinguishing(case, work, limit)
        } else {
            self.rare(case, work, limit)
        })
    }

    fn by_recipe_alone(&mut self) -> Result<Fitted, Flaw> {
        for _ in 0..QUICK_ATTEMPTS {
            if let Some(made) = self.by_recipe(&Draft::default())? {
                return Ok(made);
            }
        }
        let flaw = self.recipe_results.iter().find_map(|result| result.as_ref()?.err()?);
        Err(flaw.unwrap_or(Flaw::NoRecipe(self.maker.survey.input.span)))
    }

    fn by_recipe(&mut self, start: &Draft) -> Result<Option<Fitted>, Fault> {
        let recipes = &self.maker.survey.program.recipes;
        let index = self.largest_recipe.unwrap_or_else(|| self.maker.dice.below(recipes.len()));
        let Some(recipe) = recipes.get(index) else { return Ok(None) };
        for _ in 0..RECIPE_TRIES {
            let result = &mut self.recipe_results[index];
            match self.maker.follow(recipe, start)? {
                Ok(made) => {
                    *result = Some(Ok(()));
                    self.maker.thrift =
                        self.maker.thrift.max(Some(LEAST_THRIFT.max(2 * made.work)));
                    self.last_valid = Some(made.draft.clone());
                    return Ok(Some(made));
                }
                Err(failure) if *result != Some(Ok(())) => *result = Some(Err(failure)),
                Err(_) => {}
            }
            if self.maker.spent > self.maker.deadline || is_halted() {
                break;
            }
        }
        Ok(None)
    }

    /// Finds any case that keeps the promises, or fails with the flaw of the nearest miss.
    fn valid(&mut self) -> Result<Fitted, Flaw> {
        let (style, mut nearest) = (self.maker.style, None::<Fitted>);
        // Each draft that is too large quarters the scales that are left to try.
        let mut scales = 4 * LOWER_SCALES;
        for (attempt, edits) in ATTEMPTS.into_iter().enumerate() {
            let mut start = Draft::default();
            if (attempt > 0 || self.recipe_results.first() == Some(&None))
                && let Some(made) = self.by_recipe(&start)?
            {
                return Ok(made);
            } else if attempt == QUICK_ATTEMPTS
                && let Some(last) = &self.last_valid
            {
                start = last.clone();
            }
            // The promises may be out of reach at this size.
            if attempt > 1 || scales <= LOWER_SCALES {
                self.maker.style.scale = self.maker.dice.below(scales.min(LOWER_SCALES));
                self.maker.style.is_largest = false;
                self.maker.style.span = None;
            }
            let case = self.maker.fit(&start);
            let case = self.maker.mend(case, RepairLimits { edits, may_resize: true });
            let inner_rank = self.maker.style.inner_rank.filter(|_| case.flaw.is_none());
            self.maker.style = Style { inner_rank, ..style };
            match case.flaw {
                None => {
                    let case = if start.parts.is_empty() { case } else { self.varied(case) };
                    self.last_valid = Some(case.draft.clone());
                    return Ok(case);
                }
                // Each further try would take the whole budget again.
                Some(flaw @ Flaw::Fault(fault)) if fault.kind.is_limit() => return Err(flaw),
                Some(flaw @ Flaw::TooLarge(_)) if scales == 1 || attempt + 1 == ATTEMPTS.len() => {
                    return Err(nearest.and_then(|case| case.flaw).unwrap_or(flaw));
                }
                Some(Flaw::TooLarge(_)) => scales /= 4,
                _ => nearest = nearest.into_iter().chain([case]).min_by_key(|case| case.distance),
            }
        }
        Err(nearest.and_then(|case| case.flaw).expect("every attempt had a flaw"))
    }

    /// Does `search` with a deadline that is at most `effort` away.
    fn within<T>(&mut self, effort: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.maker.deadline;
        self.maker.deadline = outer.min(self.maker.spent + effort);
        let found = search(self);
        self.maker.deadline = outer;
        found
    }

    fn decorated(&mut self, case: Fitted) -> Fitted {
        let plants = !self.maker.survey.motifs.is_empty() && self.maker.dice.chance(85);
        if plants { self.maker.plant(case) } else { case }
    }

    fn quickly_mended(&mut self, draft: &Draft, edits: usize) -> Option<Fitted> {
        let case = self.maker.fit(draft);
        Some(self.maker.mend(case, RepairLimits { edits, may_resize: false }))
            .filter(|case| case.flaw.is_none())
    }

    fn neighbour(&mut self, case: &Fitted) -> Option<Fitted> {
        let draft = self.maker.edited(&case.draft, false, None, &[]);
        self.quickly_mended(&draft, 8)
    }

    fn varied(&mut self, mut case: Fitted) -> Fitted {
        let limit = self.maker.deadline.min(self.maker.spent + VARYING_EFFORT);
        for _ in 0..30 {
            case = self.neighbour(&case).unwrap_or(case);
            if self.maker.spent > limit {
                break;
            }
        }
        case
    }

    /// A slightly edited copy of the case, or a new case on a board of the same size.
    fn candidate(&mut self, case: &Fitted) -> Option<Fitted> {
        if self.misses > MISSES && self.maker.dice.chance(95) || self.maker.dice.chance(70) {
            return self.neighbour(case);
        }
        let sides = case.draft.only(|single| single.meaning == Meaning::Side);
        let fresh = self.quickly_mended(&sides, 30);
        self.misses = (self.misses + if fresh.is_some() { -1 } else { 1 }).clamp(0, 2 * MISSES);
        Some(self.decorated(fresh?))
    }

    /// A case on which the next mutant of the rules gives another answer.
    fn distinguishing(&mut self, first: Fitted, work: u64, limit: u64) -> Fitted {
        let Some(mutant) = self.mutants.next() else { return self.rare(first, work, limit) };
        let mut case = first.clone();
        while self.maker.spent < limit {
            if let Ok(right) = self.maker.answer(&case, work) {
                self.rarity.meet(right.clone(), &case.draft);
                match self.mutants.engines(mutant).answer(&case.script, case.draft.size, 4 * work) {
                    Ok(answer) if answer == right => {}
                    Err(fault) if fault.kind.is_limit() => break,
                    _ => return case,
                }
            }
            case = self.candidate(&case).unwrap_or(case);
        }
        first
    }

    /// Moves toward answers that have seldom been met, often from the rarest so far.
    fn rare(&mut self, mut case: Fitted, work: u64, limit: u64) -> Fitted {
        if self.maker.dice.chance(60)
            && let Some(rarest) = self.rarity.rarest(case.draft.size)
        {
            case = self.quickly_mended(&rarest, 0).unwrap_or(case);
        }
        // Every answer is new at first, so look at a few before judging.
        let (mut met, mut looks) = (self.meet(&case, work), 8_u32);
        while self.maker.spent < limit && (looks > 0 || met > 1) {
            looks = looks.saturating_sub(1);
            let Some(next) = self.candidate(&case) else { continue };
            let own = self.meet(&next, work);
            if own <= met.saturating_add(1) {
                (case, met) = (next, own);
            }
        }
        case
    }

    fn meet(&mut self, case: &Fitted, work: u64) -> u32 {
        self.maker
            .answer(case, work)
            .map_or(u32::MAX, |answer| self.rarity.meet(answer, &case.draft))
    }
}
