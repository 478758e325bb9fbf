//! Makes cases that keep the promises. Its stages share engines, random numbers and work done.
//!
//! - [`fit`] completes a draft by walking the `input` block, and keeps a [`script`] that loads it.
//! - [`repair`] edits a case until it keeps the promises.
//! - [`plant`] draws the file's patterns on a case.
//! - [`recipes`] follows the file's `generate` blocks.

pub mod fit;
mod plant;
pub mod recipes;
pub mod repair;
pub mod script;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::draft::dice::Dice;
use super::draft::style::Style;
use super::survey::Survey;
use crate::diagnostic::Span;
use crate::ir::{Engine, Fault, VarId};
use crate::support::limits;
use fit::{Fitted, Given};
use script::Engines;

/// What any trial costs, however small the case.
const OVERHEAD: u64 = 100;
const FUEL_PER_CELL: u64 = 8;
/// Each overrun cuts the budget to a third, up to this many times.
const CUTS: u32 = 5;

pub struct CaseMaker<'s> {
    pub survey: Rc<Survey<'s>>,
    pub engines: Engines,
    pub dice: Dice,
    pub style: Style,
    /// The number of the case being made.
    pub case: u64,
    /// Work so far, in about the time that one cell takes. Searches are bounded by this and never
    /// by the clock, so that a seed always gives the same input.
    pub spent: u64,
    /// How often the rules have used up all the work that they were allowed.
    pub overruns: u32,
    /// No repair goes on once this much has been spent.
    pub deadline: u64,
    /// The work allowed for a promise, if there are cheaper ways to a case than waiting for it.
    pub thrift: Option<u64>,
    /// How large a case may be, as [`limits::CASE_ROOM`] counts.
    pub room: usize,
    /// Where the last draft with a flaw ran out of room, if that was its flaw.
    pub outgrown: Option<Span>,
    /// What the recipe that is being followed has put in the input.
    pub given: Given,
    /// The numbers that the user has given a value.
    pub pins: BTreeMap<VarId, i64>,
}

impl<'s> CaseMaker<'s> {
    pub fn new(survey: Rc<Survey<'s>>, seed: u64) -> Self {
        let engines = Engines::new(survey.probes.clone());
        let (dice, style) = (Dice::new(seed), Style::default());
        let (deadline, thrift, given) = (u64::MAX, None, Given::default());
        Self {
            survey,
            engines,
            dice,
            style,
            case: 1,
            spent: 0,
            overruns: 0,
            deadline,
            thrift,
            room: limits::CASE_ROOM,
            outgrown: None,
            given,
            pins: BTreeMap::new(),
        }
    }

    pub fn spend(&mut self, work: usize) {
        self.spent += OVERHEAD + work as u64;
    }

    /// Counts what an engine has done.
    pub fn spend_fuel(&mut self, fuel: u64) {
        self.spent += fuel / FUEL_PER_CELL;
    }

    /// The work allowed for a trial. It shrinks with each overrun, so that all the trials of rules
    /// that never end take little longer than one run of them.
    pub fn budget(&self) -> u64 {
        self.survey.probes.budget / 3u64.pow(self.overruns.min(CUTS))
    }

    /// Counts the fault if it is an overrun. Call it for each trial that had the whole budget.
    pub fn note(&mut self, fault: &Fault) {
        if fault.kind.is_spent() {
            self.overruns += 1;
        }
    }

    /// An engine in the state that `run` starts from.
    pub fn load(&mut self, case: &Fitted) -> Result<&mut dyn Engine, Fault> {
        self.engines.load(&case.script, case.draft.size, self.budget())
    }

    /// The answer, unless it takes more than `work`.
    pub fn answer(&mut self, case: &Fitted, work: u64) -> Result<Vec<u8>, Fault> {
        self.spend(work as usize / 32);
        self.engines.answer(&case.script, case.draft.size, work)
    }

    /// About how much work the answer takes, if it is little enough to work out again and again.
    pub fn light_work(&mut self, case: &Fitted) -> Option<u64> {
        let mut amounts = [10_000, 100_000, 1_000_000].into_iter();
        amounts.find(|&work| !self.answer(case, work).is_err_and(|fault| fault.kind.is_limit()))
    }
}
