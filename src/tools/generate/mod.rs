//! Makes inputs from the rules alone, and shrinks those on which a program fails.
//!
//! One case goes through these. Each uses only those before it.
//!
//! - [`draft`]: a case in a form that can be edited, and random parts for it.
//! - [`survey`]: what the rules say about their input.
//! - [`maker`] turns any draft into a case that keeps the promises.
//! - [`search`] steers that toward a tie, a bound, a rare answer or the most work.
//! - [`text`] writes the case, and [`judge`] reads it back, so nothing else need be trusted.
//!
//! A [`Generator`] puts cases in a [`frame`] to make a [`sample`], which is a whole input.
//! [`suite`] makes a set of those, [`pins`] fixes some of their numbers, and [`mod@shrink`] makes
//! one smaller.

mod draft;
mod frame;
mod judge;
mod maker;
mod pins;
mod sample;
mod search;
mod shrink;
mod suite;
mod survey;
#[cfg(test)]
mod tests;
mod text;

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::Size;
use crate::runtime::run::declared_input;
use crate::support::halt::is_halted;
use crate::support::limits;
use draft::dice::Dice;
use draft::style::{FULL, Style};
use frame::Frame;
use judge::Judge;
use maker::CaseMaker;
use maker::fit::{Fitted, Flaw, room};
use search::Search;
use survey::Survey;

pub use judge::is_input;
pub use sample::{Case, Sample, Wrong, lines};
pub use shrink::{SHRINK_RUNS, Trial, Verdict, shrink};

/// The work, as [`CaseMaker`] counts it, that may go into improving one input.
const INPUT_EFFORT: u64 = 1_000_000;
/// The work that may go into finding the first of the largest cases, and into all the others.
const LARGEST_EFFORT: u64 = 40_000_000;
/// An input stops taking cases once it holds this many numbers, so that a slow program is quick.
const INPUT_VOLUME: usize = 1300;
/// How many cases in a row the rules may fail on, and how many of those may meet a limit.
const FAILURES: usize = 40;
const LIMIT_FAILURES: usize = 6;
/// In a series, sizes reach their top at this input, and again after each period.
const FIRST_FULL: u64 = 14;
const FULL_PERIOD: u64 = 15;

pub struct Generator<'g> {
    backend: &'g Backend,
    search: Search<'g>,
    judge: Judge<'g>,
    frame: Frame,
    /// No larger scale is used, since it proved too much work.
    ceiling: usize,
    has_made_one: bool,
    /// Why the first case that was left out could not be answered.
    skipped: Option<Diagnostic>,
}

/// The inputs that `gen` is asked for.
#[derive(Clone, Copy)]
pub struct Order {
    pub cases: Option<u64>,
    pub is_largest: bool,
}

impl<'g> Generator<'g> {
    pub fn new(backend: &'g Backend, seed: u64) -> Result<Self, Diagnostic> {
        let input = declared_input(&backend.program)?;
        let mut maker = CaseMaker::new(Rc::new(Survey::new(backend, input)), seed);
        maker.style.turn = maker.dice.below(720);
        Ok(Self {
            backend,
            search: Search::new(backend, maker),
            judge: Judge::new(backend, input),
            frame: Frame::new(backend, input)?,
            ceiling: FULL,
            has_made_one: false,
            skipped: None,
        })
    }

    /// Hands over one input piece by piece, so that any number of cases fits in memory.
    pub fn write<E: From<Diagnostic>>(
        &mut self,
        order: Order,
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        self.make_room(1)?;
        let dice = &mut self.search.maker.dice;
        let scale = if dice.chance(8) { FULL } else { dice.below(80) };
        let Some(count) = self.count(order)? else { return write(&self.sample(scale)?.text) };
        let scale = |dice: &mut Dice| dice.below(FULL + 1);
        self.each_case(count, order.is_largest, scale, |frame, number, case| {
            if number == 1 {
                write(&frame.opening(count))?;
            }
            write(&case.text)
        })?;
        write(&self.frame.closing())
    }

    /// The number of cases, if the order settles it.
    fn count(&self, order: Order) -> Result<Option<u64>, Diagnostic> {
        let most = self.frame.counts.greatest() as u64;
        if self.frame.is_fixed && order.cases.is_some_and(|count| count != most) {
            let cases = if most == 1 { "one case".to_owned() } else { format!("{most} cases") };
            return Err(Diagnostic::error("bad-option", format!("this input always has {cases}"))
                .at(self.search.maker.survey.input.span, "as declared here")
                .help(
                    "leave out `--cases`, or start the block with a line such as `cases 1..50`",
                ));
        }
        Ok(order.cases.or(order.is_largest.then_some(most)))
    }

    /// Shares the room among so many cases that are held at once.
    fn make_room(&mut self, cases: u64) -> Result<(), Diagnostic> {
        Sample::check_room(cases)?;
        self.search.maker.room = limits::CASE_ROOM.min(limits::INPUT_ROOM / cases.max(1) as usize);
        Ok(())
    }

    /// Makes so many cases, each of the scale that is drawn for it unless they are the largest.
    fn each_case<E: From<Diagnostic>>(
        &mut self,
        count: u64,
        is_largest: bool,
        scale: impl Fn(&mut Dice) -> usize,
        mut take: impl FnMut(&Frame, u64, Case) -> Result<(), E>,
    ) -> Result<(), E> {
        self.search.maker.style.is_largest = is_largest;
        self.search.maker.style.turn *= usize::from(!is_largest);
        self.search.largest_share = count;
        for number in 1..=count {
            let scale = if is_largest { FULL } else { scale(&mut self.search.maker.dice) };
            self.search.largest_effort = LARGEST_EFFORT / if number == 1 { 1 } else { count };
            let case = self.case(number, scale, INPUT_EFFORT / count)?;
            take(&self.frame, number, case)?;
        }
        Ok(())
    }

    /// Input `index` of a series that starts small. Each depends on those before it.
    pub fn next(&mut self, index: u64) -> Result<Sample, Diagnostic> {
        let scale = match index.checked_sub(FIRST_FULL) {
            None => index.saturating_sub(1) as usize * 6,
            Some(since) if since.is_multiple_of(2 * FULL_PERIOD) => FULL,
            // Just short of the full scale, one side may be long and the other short.
            Some(since) if since.is_multiple_of(FULL_PERIOD) => FULL - 1,
            Some(_) => self.search.maker.dice.below(80),
        };
        self.sample(scale)
    }

    /// The first or second case has this scale, and the others any up to it.
    fn sample(&mut self, scale: usize) -> Result<Sample, Diagnostic> {
        self.make_room(self.frame.counts.least() as u64)?;
        let (dice, counts) = (&mut self.search.maker.dice, self.frame.counts.clone());
        let wanted = if dice.chance(85) { counts.greatest() } else { counts.notable(dice) } as u64;
        let (leader, effort) =
            (dice.between(1, wanted.min(2) as usize), INPUT_EFFORT / wanted.min(50));
        let (mut cases, mut volume) = (Vec::new(), 0);
        for number in 1..=wanted {
            let dice = &mut self.search.maker.dice;
            let leads = number == leader as u64 || scale < FULL && dice.chance(40);
            let scale = if leads { scale } else { dice.below(scale.min(80) + 1) };
            let case = self.case(number, scale, effort)?;
            volume += case.fitted.draft.volume();
            cases.push(case);
            if number > 1 && volume > INPUT_VOLUME && counts.contains(number as i64) {
                break;
            }
        }
        Sample::new(cases, &self.frame, self.backend)
    }

    fn case(&mut self, number: u64, scale: usize, effort: u64) -> Result<Case, Diagnostic> {
        let (mut failures, mut limits) = (0, 0);
        loop {
            let maker = &mut self.search.maker;
            maker.case = number;
            // Rules that are known to end get the whole budget once more before they are given up.
            if limits + 1 == LIMIT_FAILURES && self.has_made_one {
                maker.overruns = 0;
            }
            maker.style.scale = scale.min(self.ceiling);
            let found = self.search.case(effort);
            self.search.maker.style.turn += 1;
            let (error, is_final) = match found {
                Ok(fitted) => match self.judged(fitted, number) {
                    Ok(case) => return Ok(case),
                    Err(error) => (error, false),
                },
                Err(flaw) => (self.explain(flaw), true),
            };
            if is_halted() {
                return Err(error);
            }
            failures += 1;
            if error.code == "limit" {
                let style = &mut self.search.maker.style;
                *style = Style { is_largest: false, keeps_numbers_small: limits > 0, ..*style };
                (self.ceiling, limits) = (style.scale * 3 / 4 / (limits + 1), limits + 1);
            }
            if failures == FAILURES || limits == LIMIT_FAILURES || is_final && error.code != "limit"
            {
                return Err(error);
            } else if error.code != "cannot-generate" {
                self.skipped.get_or_insert(error);
            }
        }
    }

    fn judged(&mut self, fitted: Fitted, number: u64) -> Result<Case, Diagnostic> {
        let survey = &self.search.maker.survey;
        let text = text::text(survey, &fitted.draft);
        if self.frame.is_closed_by(&text) {
            return Err(self.explain(Flaw::Impossible(
                survey.input.span,
                "each case looks like the closing line",
            )));
        }
        // The judge allows the whole budget, so it sees only what has finished within less.
        let maker = &mut self.search.maker;
        if maker.overruns > 0
            && let Err(fault) =
                maker.engines.answer(&fitted.script, fitted.draft.size, maker.budget())
            && fault.kind.is_limit()
        {
            maker.note(&fault);
            return Err(fault.into());
        }
        let answer = self.judge.answer(&text, number);
        maker.overruns += u32::from(answer.as_ref().is_err_and(|error| error.code == "limit"));
        let answer = answer?;
        self.has_made_one = true;
        Ok(Case { fitted: Rc::new(fitted), text, answer })
    }

    fn explain(&self, flaw: Flaw) -> Diagnostic {
        let error = |message| Diagnostic::error("cannot-generate", message);
        match flaw {
            Flaw::Fault(fault) => fault.into(),
            Flaw::Promise(entry) | Flaw::Costly(entry) => error("I found no input that keeps this promise")
                .at(self.search.maker.survey.program.code.entry(entry).span, "false even in the nearest miss")
                .help("check that it can hold with the others; if it is just rare, build such a board in a `generate` block"),
            Flaw::NoMove(span) => error("I found no game that lasts long enough")
                .at(span, "there is no legal move for this line")
                .help("allow a smaller number of moves, or use `repeat until end`"),
            Flaw::NoRecipe(span) => error("I need a recipe that builds a puzzle with one solution")
                .at(span, "a random input would have none, or several")
                .help("add a `generate` block that sets the grid; `gridrule list sudoku` shows one"),
            Flaw::TooLarge(span) => error("I found no case that is small enough to hold")
                .at(span, "this is too large")
                .help(self.room_help()),
            Flaw::Impossible(span, why) => error("I found no input of this form")
                .at(span, why)
                .help("check the ranges that this depends on"),
        }
    }

    fn room_help(&self) -> String {
        let all = self.search.maker.room;
        let [cells, items, values] = [room::CELL, room::ITEM, room::VALUE].map(|each| all / each);
        let shared = match all < limits::CASE_ROOM {
            true => {
                ", as the cases of one input share their room; `gen` without `--out` gives each more"
            }
            false => "",
        };
        format!(
            "a case has room for {cells} cells, {items} items of lists or {values} other values{shared}"
        )
    }

    /// What the author of the rules should know about the inputs made so far.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let skipped = self.skipped.clone().map(|mut error| {
            error.message = format!("I left out cases on which the rules fail: {}", error.message);
            match error.code {
                "limit" => error.help(
                    "smaller cases were made instead; narrow the ranges, or raise `--budget`",
                ),
                _ => error.help("mend the rule, or rule such cases out with `require`"),
            }
        });
        let recipes =
            self.search.maker.survey.program.recipes.iter().zip(&self.search.recipe_results);
        // A recipe may well set a number that is pinned.
        let idle = recipes.filter(|_| self.search.maker.pins.is_empty()).filter_map(|(recipe, result)| {
            let error = Diagnostic::error("cannot-generate", "this recipe gave no valid case")
                .at(recipe.name.span, "it was left out")
                .help("a recipe must set the `grid` or another part of the input, and keep the promises");
            match result.as_ref()?.err()? {
                Some(flaw) => {
                    let (span, why) = flaw.place(self.search.maker.survey.program);
                    Some(error.at(span, why))
                }
                None => Some(error),
            }
        });
        let cramped = self.search.cramped.map(|span| {
            Diagnostic::error("limit", "the largest case is smaller than the rules allow")
                .at(span, "I could hold no more of this")
                .help(self.room_help())
        });
        skipped.into_iter().chain(cramped).chain(idle).map(Diagnostic::into_warning).collect()
    }

    /// The board that `run` starts from, if there is one.
    pub fn board(&mut self, case: &Case) -> Option<(Size, Vec<i64>)> {
        let (maker, draft) = (&mut self.search.maker, &case.fitted.draft);
        let has_board = maker.survey.program.board.is_some() || draft.board().is_some();
        Some((draft.size, maker.load(&case.fitted).ok()?.board())).filter(|_| has_board)
    }
}
