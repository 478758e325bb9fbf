//! Makes a failing input smaller while it stays valid and still fails.
//!
//! Running the user's program is the slow part. So the rules check each candidate first, none is
//! run twice, and where an input may have many cases, one run tries many candidates.
//! [`passes`] makes the candidates.

mod passes;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::draft::style::Style;
use super::draft::{Draft, DraftPart};
use super::{Case, Generator, INPUT_VOLUME, Sample};
use crate::runtime::run::totals;
use crate::support::halt::is_halted;
use crate::support::sort;

/// A [`Trial`] should stop after so many runs.
pub const SHRINK_RUNS: u64 = 1000;
/// Bounds the work between runs, in the units that `CaseMaker` counts.
const EFFORT: u64 = 300_000_000;
/// How many new cases on smaller boards to try, if they can share runs and if they cannot.
const FRESH_SHARED: usize = 200;
const FRESH_ALONE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passes,
    /// The program fails. If an answer is wrong, this holds the index of the first such case.
    Fails(Option<usize>),
    /// Shrinking must end now.
    Stop,
}

pub trait Trial {
    fn run(&mut self, sample: &Sample) -> Verdict;

    /// The input that was run last is the smallest failure so far.
    fn keep(&mut self, sample: &Sample);
}

struct Shrinker<'s, 'g> {
    generator: &'s mut Generator<'g>,
    trial: &'s mut dyn Trial,
    cases: Vec<Case>,
    wrong: Option<usize>,
    /// Fills an input that must have more cases than the failure needs.
    filler: Option<Case>,
    passed: HashSet<u64>,
    may_share: bool,
    is_stopped: bool,
    limit: u64,
}

/// Compared in order: the numbers of cases, of cells, of items and of values that are not plain,
/// and how far those are from plain.
type Complexity = [u64; 5];

fn complexity(cases: &[Case]) -> Complexity {
    let mut complexity = [cases.len() as u64, 0, 0, 0, 0];
    for draft in cases.iter().map(|case| &case.fitted.draft) {
        complexity[1] += draft.size.cells() as u64;
        for part in draft.all_parts() {
            complexity[2] += part.length().map_or(0, |(length, _)| length as u64);
            let Some((values, _, plain)) = part.values() else { continue };
            for value in values.iter().filter(|&&value| value != plain) {
                complexity[3] += u64::from(!matches!(part, DraftPart::Single(_)));
                complexity[4] = complexity[4].saturating_add(value.abs_diff(plain));
            }
        }
    }
    complexity
}

/// Tells `trial` of each smaller failure. `wrong` is as in the verdict on `sample`.
pub fn shrink(
    generator: &mut Generator,
    sample: Sample,
    wrong: Option<usize>,
    trial: &mut dyn Trial,
) {
    let filler = plainest(generator);
    let mut shrinker = Shrinker { wrong, filler, ..Shrinker::new(generator, sample.cases, trial) };
    shrinker.attempt_input(Vec::from_iter(shrinker.filler.clone()));
    shrinker.drop_cases();
    shrinker.resize(0);
    shrinker.start_afresh();
    shrinker.settle();
}

/// The simplest valid case: what is left if every input counts as a failure.
fn plainest(generator: &mut Generator) -> Option<Case> {
    struct Always;
    impl Trial for Always {
        fn run(&mut self, _: &Sample) -> Verdict {
            Verdict::Fails(None)
        }

        fn keep(&mut self, _: &Sample) {}
    }
    let (case, mut trial) = (generator.case(1, 0, 0).ok()?, Always);
    let mut shrinker = Shrinker::new(generator, vec![case.clone()], &mut trial);
    shrinker.filler = Some(case);
    shrinker.limit -= EFFORT - EFFORT / 100;
    shrinker.settle();
    shrinker.cases.pop()
}

impl<'s, 'g> Shrinker<'s, 'g> {
    fn new(generator: &'s mut Generator<'g>, cases: Vec<Case>, trial: &'s mut dyn Trial) -> Self {
        let maker = &mut generator.search.maker;
        maker.style = Style { scale: 0, span: None, ..maker.style };
        Self {
            limit: maker.spent + EFFORT,
            // A wrong total does not show which of several candidates is to blame.
            may_share: generator.frame.counts.greatest() > 1
                && totals(&generator.backend.program).is_none(),
            generator,
            trial,
            cases,
            wrong: None,
            filler: None,
            passed: HashSet::new(),
            is_stopped: false,
        }
    }

    fn is_done(&self) -> bool {
        self.is_stopped || is_halted() || self.generator.search.maker.spent > self.limit
    }

    fn draft(&self, index: usize) -> Draft {
        self.cases[index].fitted.draft.clone()
    }

    fn settle(&mut self) {
        loop {
            let before = complexity(&self.cases);
            for index in 0..self.cases.len() {
                self.resize(index);
                self.shorten(index);
                self.clear(index);
                self.trim(index);
                self.lower(index);
            }
            self.drop_cases();
            if complexity(&self.cases) == before || self.is_done() {
                return;
            }
        }
    }

    fn drop_cases(&mut self) {
        // Tries the wrong case alone, then after the one before it, then after all before it.
        if let Some(wrong) = self.wrong.filter(|&wrong| wrong < self.cases.len()) {
            let only = |kept: &[usize]| kept.iter().map(|&at| self.cases[at].clone()).collect();
            let mut guesses: Vec<Vec<Case>> = vec![only(&[wrong])];
            guesses.extend(wrong.checked_sub(1).map(|before| only(&[before, wrong])));
            guesses.push(self.cases[..=wrong].to_vec());
            guesses.into_iter().any(|cases| self.attempt_input(cases));
        }
        let mut chunk = self.cases.len() / 2;
        while chunk > 0 {
            let mut start = 0;
            while start < self.cases.len() {
                let mut rest = self.cases.clone();
                rest.drain(start..rest.len().min(start + chunk));
                start += if self.attempt_input(rest) { 0 } else { chunk };
            }
            chunk /= 2;
        }
    }

    /// Cutting a board down may spoil a failure that a new, smaller board would show.
    fn start_afresh(&mut self) {
        let [case] = &self.cases[..] else { return };
        let cells = |case: &Case| case.fitted.draft.size.cells();
        let (own, mut fresh) = (cells(case), Vec::new());
        if self.wrong.is_none() || self.filler.as_ref().is_none_or(|filler| cells(filler) >= own) {
            return;
        }
        let (wanted, mut top) = (if self.may_share { FRESH_SHARED } else { FRESH_ALONE }, 60);
        for _ in 0..2 * wanted {
            let scale = self.generator.search.maker.dice.below(top + 1);
            match self.generator.case(1, scale, 10_000) {
                Ok(case) if cells(&case) < own => fresh.push(case.fitted.draft.clone()),
                _ => top = top.min(scale + 8),
            }
            if fresh.len() == wanted || self.is_done() {
                break;
            }
        }
        self.generator.search.maker.style.scale = 0;
        sort::by_key(&mut fresh, |draft| draft.size.cells());
        self.attempt(0, fresh.into_iter());
    }

    /// `None` unless it is valid as the case with this index.
    fn valid_case(&mut self, draft: &Draft, index: usize) -> Option<Case> {
        let maker = &mut self.generator.search.maker;
        maker.case = index as u64 + 1;
        let fitted = Some(maker.fit(draft)).filter(|fitted| fitted.flaw.is_none())?;
        self.generator.judged(fitted, index as u64 + 1).ok()
    }

    /// Numbers the cases anew, and adds fillers until their count is allowed.
    fn sample(&mut self, cases: &[Case]) -> Option<Sample> {
        let (counts, mut all) = (self.generator.frame.counts.clone(), cases.to_vec());
        while !counts.contains(all.len() as i64) && (all.len() as i64) < counts.greatest() {
            all.push(self.filler.clone()?);
        }
        if counts.greatest() > 1 {
            for (number, case) in (1..).zip(&mut all) {
                case.answer = self.generator.judge.answer(&case.text, number).ok()?;
            }
        }
        Sample::new(all, &self.generator.frame, self.generator.backend).ok()
    }

    fn key(cases: &[Case]) -> u64 {
        let mut hasher = DefaultHasher::new();
        cases.iter().for_each(|case| case.text.hash(&mut hasher));
        hasher.finish()
    }

    fn is_worth_a_run(&self, cases: &[Case]) -> bool {
        !cases.is_empty()
            && complexity(cases) < complexity(&self.cases)
            && !self.passed.contains(&Self::key(cases))
    }

    fn run(&mut self, cases: &[Case]) -> Option<(Sample, Verdict)> {
        let sample = (!self.is_done()).then(|| self.sample(cases))??;
        let verdict = self.trial.run(&sample);
        self.is_stopped |= verdict == Verdict::Stop;
        Some((sample, verdict))
    }

    /// Adopts these cases if they are smaller and fail.
    fn attempt_input(&mut self, cases: Vec<Case>) -> bool {
        if !self.is_worth_a_run(&cases) {
            return false;
        }
        let Some((sample, Verdict::Fails(wrong))) = self.run(&cases) else {
            self.passed.insert(Self::key(&cases));
            return false;
        };
        self.trial.keep(&sample);
        (self.cases, self.wrong) = (cases, wrong);
        true
    }

    /// Puts the first of the drafts that fails in the place of a case, and says which it was.
    fn attempt(&mut self, index: usize, drafts: impl Iterator<Item = Draft>) -> Option<usize> {
        let (mut drafts, mut has_run) = (drafts.enumerate().peekable(), false);
        while drafts.peek().is_some() && !self.is_done() {
            // The first is the likeliest, and sharing would cost it a second run.
            let shares = has_run && self.may_share && self.cases.len() == 1 && self.wrong.is_some();
            let room = if shares { self.generator.frame.counts.greatest() as usize } else { 1 };
            let (mut batch, mut volume) = (Vec::new(), 0);
            while batch.len() < room && volume < INPUT_VOLUME && !self.is_done() {
                let Some((which, draft)) = drafts.next() else { break };
                let mut cases = self.cases.clone();
                let Some(case) = self.valid_case(&draft, index) else { continue };
                cases[index] = case;
                if self.is_worth_a_run(&cases) {
                    volume += draft.volume();
                    batch.push((which, cases));
                }
            }
            has_run = true;
            let cleared = self.screen(&batch);
            for (which, cases) in batch.into_iter().skip(cleared) {
                if self.attempt_input(cases) {
                    return Some(which);
                }
                // The cases failed together but not alone, so shared runs cannot be trusted.
                self.may_share &= !shares || cleared == 0;
            }
        }
        None
    }

    /// Runs single cases together, and says how many pass before the first that may not.
    fn screen(&mut self, batch: &[(usize, Vec<Case>)]) -> usize {
        let together: Vec<Case> = batch.iter().map(|(_, cases)| cases[0].clone()).collect();
        let cleared = match (batch.len() > 1).then(|| self.run(&together)).flatten() {
            Some((_, Verdict::Passes)) => batch.len(),
            Some((_, Verdict::Fails(Some(wrong)))) => wrong.min(batch.len()),
            _ => 0,
        };
        self.passed.extend(batch[..cleared].iter().map(|(_, cases)| Self::key(cases)));
        cleared
    }
}
