//! One thread's engines, and the answers that it gives.

use super::case::{CaseRun, Problem};
use super::replays::Replays;
use super::totals::Ledger;
use crate::diagnostic::Span;
use crate::engines::backend::Backend;
use crate::ir::FaultKind;
use crate::ir::{Engine, Size};
use crate::runtime::input::{Batch, Case};
use crate::support::halt::is_halted;

const WORK_BETWEEN_LOOKS: u64 = 1 << 20;

/// The engines kept are at most this many, and have at most this many cells besides the newest.
const KEPT_ENGINES: usize = 64;
const KEPT_CELLS: usize = 1 << 20;

#[derive(Default)]
pub struct Answers {
    pub output: Vec<u8>,
    pub ledger: Ledger,
    /// The first broken promise.
    pub broken: Option<Problem>,
    /// What stopped the case after the last answer.
    pub failure: Option<Problem>,
    /// The units of work that the answered cases took.
    pub work: u64,
}

impl Answers {
    pub fn is_stopped(&self, strict: bool) -> bool {
        self.failure.is_some() || strict && self.broken.is_some()
    }
}

pub struct Worker<'w> {
    backend: &'w Backend,
    engines: Vec<(Size, Box<dyn Engine>)>,
    replays: Replays,
}

impl<'w> Worker<'w> {
    pub fn new(backend: &'w Backend) -> Self {
        Self { backend, engines: Vec::new(), replays: Replays::default() }
    }

    pub fn backend(&self) -> &'w Backend {
        self.backend
    }

    fn engine(&mut self, size: Size) -> &mut dyn Engine {
        let index = self.engines.iter().position(|(own, _)| *own == size).unwrap_or_else(|| {
            if self.engines.len() == KEPT_ENGINES
                || self.engines.iter().map(|(own, _)| own.cells()).sum::<usize>() > KEPT_CELLS
            {
                self.engines.clear();
            }
            self.engines.push((size, self.backend.engine(size)));
            self.engines.len() - 1
        });
        &mut *self.engines[index].1
    }

    /// Gives an engine the state that `run` starts from. The first broken promise goes in `broken`.
    pub fn load(
        &mut self,
        batch: &Batch,
        case: &Case,
        broken: &mut Option<Problem>,
    ) -> Result<&mut dyn Engine, Problem> {
        let backend = self.backend;
        let engine = self.engine(case.size);
        engine.refuel(backend.budget);
        CaseRun::new(&backend.program, engine, batch, case, broken).load(None)?;
        Ok(engine)
    }

    pub fn answer(&mut self, batch: &Batch, cases: &[Case], strict: bool, answers: &mut Answers) {
        let Backend { program, budget, .. } = self.backend;
        let run = program.run.expect("checked before reading");
        let mut replays = std::mem::take(&mut self.replays);
        replays.prepare(self.backend, batch, cases);
        let (mut index, mut next_look) = (0, 0);
        for alike in cases.chunk_by(|a, b| a.size == b.size) {
            let (engine, Answers { output, ledger, broken, failure, work }) =
                (self.engine(alike[0].size), &mut *answers);
            let mut answered = output.len();
            std::mem::swap(engine.output(), output);
            for case in alike {
                // No one case may take long enough for its fuel to notice a halt.
                if *work >= next_look {
                    next_look = *work + WORK_BETWEEN_LOOKS;
                    if is_halted() {
                        *failure =
                            Some(Problem::fault(FaultKind::Budget.at(Span::default()), case));
                        break;
                    }
                }
                engine.refuel(*budget);
                let loaded =
                    CaseRun::new(program, engine, batch, case, broken).load(replays.end(index));
                index += 1;
                match loaded {
                    Ok(()) if strict && broken.is_some() => break,
                    Ok(()) => {}
                    Err(problem) => {
                        *failure = Some(problem);
                        break;
                    }
                }
                let (result, ambiguity) = (engine.run(run), engine.take_ambiguity());
                if let Err(fault) = result {
                    *failure = Some(Problem::fault(fault, case));
                    break;
                }
                if let Some(ambiguity) = ambiguity {
                    broken.get_or_insert(Problem::in_case(ambiguity.diagnostic(case.size), case));
                    if strict {
                        break;
                    }
                }
                answered = engine.output().len();
                ledger.note(program, engine);
                *work += budget.saturating_sub(engine.fuel_left());
            }
            std::mem::swap(engine.output(), output);
            output.truncate(answered);
            if answers.is_stopped(strict) {
                break;
            }
        }
        self.replays = replays;
    }
}
