//! One thread's engines, and the answers that it gives.

use super::case::{CaseRun, Problem};
use super::replays::Replays;
use crate::backend::Backend;
use crate::input::{Batch, Case};
use crate::ir::{Engine, Position, Size};

/// The engines kept are at most this many, and have at most this many cells besides the newest.
const KEPT_ENGINES: usize = 64;
const KEPT_CELLS: usize = 1 << 20;

#[derive(Default)]
pub struct Answers {
    pub output: Vec<u8>,
    /// The first broken promise.
    pub broken: Option<Problem>,
    /// What stopped the case after the last answer.
    pub failure: Option<Problem>,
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
        self.load_ending_at(None, batch, case, broken)
    }

    /// `log_end` is where the case's log of moves is known to lead.
    fn load_ending_at(
        &mut self,
        log_end: Option<&Position>,
        batch: &Batch,
        case: &Case,
        broken: &mut Option<Problem>,
    ) -> Result<&mut dyn Engine, Problem> {
        let backend = self.backend;
        let engine = self.engine(case.size);
        engine.refuel(backend.budget);
        CaseRun::new(&backend.program, engine, batch, case, broken).load(log_end)?;
        Ok(engine)
    }

    pub fn answer(&mut self, batch: &Batch, cases: &[Case], strict: bool, answers: &mut Answers) {
        let run = self.backend.program.run.expect("checked before reading");
        let mut replays = std::mem::take(&mut self.replays);
        replays.prepare(self.backend, batch, cases);
        for (index, case) in cases.iter().enumerate() {
            let Answers { output, broken, failure } = answers;
            let answered =
                self.load_ending_at(replays.end(index), batch, case, broken).and_then(|engine| {
                    if strict && broken.is_some() {
                        return Ok(());
                    }
                    let before = output.len();
                    std::mem::swap(engine.output(), output);
                    let ran = engine.run(run);
                    std::mem::swap(engine.output(), output);
                    ran.map_err(|fault| {
                        output.truncate(before);
                        Problem::fault(fault, case)
                    })
                });
            *failure = answered.err();
            if answers.is_stopped(strict) {
                break;
            }
        }
        self.replays = replays;
    }
}
