//! Runs the promises and the steps of the `input` block, without waiting long for a lost cause.

use super::{Fitter, Flaw, STEP};
use crate::ir::{Entry, Fault};
use crate::tools::generate::maker::script::Action;

/// The work allowed for a step or a promise once an earlier promise is broken. The rules may rely
/// on that one, and so never end.
const AFTER_FLAW: u64 = 100_000;
const WORK_PER_CELL: u64 = 64;
/// What it costs to ask the engine about a promise, however simple.
const CALL: u64 = 40;
/// The distance of a promise that was not worked out.
const UNKNOWN: u64 = 1 << 20;

impl Fitter<'_, '_> {
    /// `None` if the job takes more than `work`, and a little more for each cell.
    fn within<T>(
        &mut self,
        work: Option<u64>,
        job: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Option<Result<T, Fault>> {
        let left = self.engine().fuel_left();
        let work = work.map(|work| work + WORK_PER_CELL * self.size.cells() as u64);
        let Some(work) = work.filter(|&work| work < left) else { return Some(job(self)) };
        self.engine().refuel(work);
        let result = job(self);
        let unused = self.engine().fuel_left();
        self.engine().refuel(left - work + unused);
        Some(result).filter(|result| !result.as_ref().is_err_and(|fault| fault.kind.is_budget()))
    }

    pub(super) fn run_steps(&mut self, steps: Entry) -> Result<(), Flaw> {
        match self.within(self.flaw.map(|_| AFTER_FLAW), |this| this.act(Action::Run(steps))) {
            Some(result) => result?,
            None => self.script.push(Action::Run(steps)),
        }
        Ok(())
    }

    pub(super) fn passes(&mut self, tests: &[Entry]) -> bool {
        self.maker.spent += CALL * tests.len() as u64;
        tests.iter().all(|&test| self.engine().test(test) != Ok(false))
    }

    pub(super) fn weigh_promise(&mut self, entry: Entry) -> Result<(), Flaw> {
        self.maker.spent += CALL;
        let work = self.flaw.map(|_| AFTER_FLAW).or(self.maker.thrift);
        match self.within(work, |this| this.engine().test(entry)) {
            Some(Ok(true)) => {
                self.promises_kept += usize::from(self.depth == 0);
                return Ok(());
            }
            Some(Err(fault)) if fault.kind.is_limit() => return Err(fault.into()),
            Some(_) => {}
            None => {
                self.distance += UNKNOWN;
                self.flaw.get_or_insert(Flaw::Costly(entry));
                return Ok(());
            }
        }
        let promise = &self.maker.survey.promises[&entry];
        let (distance, is_numeric) = (promise.distance, promise.is_numeric);
        self.distance += match self.within(work, |this| this.engine().int(distance)) {
            Some(distance) => {
                let distance = distance.inspect_err(|fault| self.maker.note(fault));
                distance.unwrap_or(i64::MAX).clamp(1, STEP as i64) as u64
            }
            None => UNKNOWN,
        };
        self.flaw.get_or_insert(Flaw::Promise(entry));
        // The sizes may be far too large, so build nothing on them.
        if is_numeric && self.depth == 0 { Err(Flaw::Promise(entry)) } else { Ok(()) }
    }
}
