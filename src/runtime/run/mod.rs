//! Answers a judge's input: reads batches of cases, runs them, and writes the answers in order.
//!
//! - [`worker`]: one thread's engines and answers.
//! - [`case`] loads a case into an engine. [`moves`] plays its log, unless [`replays`] has done that in lanes.
//! - [`mod@totals`]: the `finally` block. [`accept`]: the `accept` block.
//! - [`each`]: one case at a time, for tools.

mod accept;
mod case;
mod each;
mod moves;
mod replays;
#[cfg(test)]
mod tests;
mod totals;
mod worker;

use std::io::{self, Write};

use crate::diagnostic::{Diagnostic, Span};
use crate::engines::backend::Backend;
use crate::ir::{Input, Program};
use crate::runtime::input::{Batch, Reader, Source};
pub use accept::{Objection, judge_output};
pub use each::each_case;
pub use totals::{Ledger, totals};
pub use worker::{Answers, Worker};

/// Up to this many units of work stay on one thread, since less would not pay for making more
/// engines.
const WORTH_SHARING: u64 = 1_000_000;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// A broken promise is an error, not a warning.
    pub strict: bool,
}

#[derive(Debug)]
pub enum Failure {
    Problem(Diagnostic),
    Output(io::Error),
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Failure::Problem(problem)
    }
}

/// `warn` hears of the first broken promise. Answers before a failure are still written.
pub fn run(
    backend: &Backend,
    source: Source,
    options: Options,
    out: &mut dyn Write,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<(), Failure> {
    let program = &*backend.program;
    let (Some(input), Some(_)) = (&program.input, program.run) else {
        return Err(no_run_block().into());
    };
    let mut warnings = Warnings { strict: options.strict, warn: Some(warn) };
    let mut reader = Reader::new(backend, input, source);
    let (mut batch, mut worker) = (Batch::default(), Worker::new(backend));
    let mut ledger = Ledger::default();
    crate::support::stack::roomy(|| {
        while !reader.has_ended() {
            let read = reader.read(&mut batch);
            warnings.broken(reader.broken.take())?;
            for answers in answer(&mut worker, &batch, options) {
                out.write_all(&answers.output).map_err(Failure::Output)?;
                warnings.broken(answers.broken.map(|problem| problem.explain(&reader)))?;
                answers.failure.map_or(Ok(()), |problem| Err(problem.explain(&reader)))?;
                ledger.append(program, answers.ledger)?;
            }
            read?;
        }
        warnings.broken(reader.leftovers()?)?;
        out.write_all(&ledger.close(backend)?).map_err(Failure::Output)
    })
}

fn no_input_block() -> Diagnostic {
    Diagnostic::error("incomplete", "these rules have no `input` block")
        .at(Span::default(), "in this file")
        .help("declare what to read, as in `input { grid }`")
}

/// The `input` block, unless the checker has only supplied an empty one.
pub fn declared_input(program: &Program) -> Result<&Input, Diagnostic> {
    program.input.as_ref().filter(|input| input.span != Span::default()).ok_or_else(no_input_block)
}

pub fn no_run_block() -> Diagnostic {
    Diagnostic::error("incomplete", "these rules have no `run` block")
        .at(Span::default(), "in this file")
        .help("add `run { print ... }`; a game is played with `gridrule play`")
}

/// Starts on this thread, and shares out the rest of the batch if its first cases take much work.
fn answer(worker: &mut Worker, batch: &Batch, options: Options) -> Vec<Answers> {
    let (mut answers, mut rest, backend) = (Answers::default(), &batch.cases[..], worker.backend());
    let mut step = if backend.threads.is_one() { rest.len() } else { 1 };
    while !rest.is_empty() && !answers.is_stopped(options.strict) {
        let each = answers.work / (batch.cases.len() - rest.len()).max(1) as u64;
        if rest.len() > 1 && each.saturating_mul(rest.len() as u64) > WORTH_SHARING {
            let shares: Vec<_> =
                rest.chunks(rest.len().div_ceil(2 * backend.threads.count())).collect();
            let shared = backend.threads.map(shares.len(), |share| {
                let mut answers = Answers::default();
                Worker::new(backend).answer(batch, shares[share], options.strict, &mut answers);
                answers
            });
            return [answers].into_iter().chain(shared).collect();
        }
        let (now, later) = rest.split_at(step.min(rest.len()));
        worker.answer(batch, now, options.strict, &mut answers);
        (rest, step) = (later, 16 * step);
    }
    vec![answers]
}

struct Warnings<'w> {
    strict: bool,
    /// It is `None` after the first warning, since only one is given.
    warn: Option<&'w mut dyn FnMut(Diagnostic)>,
}

impl Warnings<'_> {
    fn broken(&mut self, promise: Option<Diagnostic>) -> Result<(), Diagnostic> {
        match promise {
            Some(promise) if self.strict => {
                Err(advised(promise, "mend the input, or leave out `--strict` to answer it anyway"))
            }
            Some(promise) => {
                let help = "the input is answered as it stands; `--strict` makes this an error";
                self.warn
                    .take()
                    .into_iter()
                    .for_each(|warn| warn(advised(promise.clone(), help).into_warning()));
                Ok(())
            }
            None => Ok(()),
        }
    }
}

fn advised(problem: Diagnostic, advice: &str) -> Diagnostic {
    let help = problem.help.as_ref().map_or(advice.to_owned(), |own| format!("{own}\n{advice}"));
    problem.help(help)
}
