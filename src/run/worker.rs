//! One thread's engines, and the answers that it gives.

use super::case::{CaseRun, Problem};
use crate::backend::Backend;
use crate::input::{Batch, Case};
use crate::ir::{Engine, Size};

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
}

impl<'w> Worker<'w> {
    pub fn new(backend: &'w Backend) -> Self {
        Self { backend, engines: Vec::new() }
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
        CaseRun::new(&backend.program, engine, batch, case, broken).load()?;
        Ok(engine)
    }

    pub fn answer(&mut self, batch: &Batch, cases: &[Case], strict: bool, answers: &mut Answers) {
        let run = self.backend.program.run.expect("checked before reading");
        for case in cases {
            let Answers { output, broken, failure } = answers;
            let answered = self.load(batch, case, broken).and_then(|engine| {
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
                return;
            }
        }
    }
}
