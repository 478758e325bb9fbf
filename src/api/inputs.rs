//! Makes inputs in a judge's format, and finds one on which a solution fails.

use std::fmt;
use std::num::NonZeroU64;

use super::{Error, Rules, Warning};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::runtime::run::no_run_block;
use crate::support::halt::is_halted;
use crate::support::stack::roomy;
use crate::tools::generate::{Generator, Order, SHRINK_RUNS, Sample, Trial, Verdict, shrink};

/// A source of inputs, from [`Rules::inputs`]. It stays on the thread that started it.
pub struct Inputs<'r> {
    backend: &'r Backend,
    generator: Generator<'r>,
}

/// The smallest input that was found on which a solution fails.
#[derive(Debug)]
#[non_exhaustive]
pub struct Counterexample<E> {
    /// In the judge's format.
    pub input: String,
    /// What the rules print for it.
    pub answer: String,
    /// What the solution gave.
    pub output: Result<String, E>,
    /// What the `accept` block has against that, if the rules have one.
    pub objection: Option<Error>,
}

impl Rules {
    /// The same seed gives the same inputs. A pin gives a number of the input one value, as `--pin` does.
    pub fn inputs(&self, seed: u64, pins: &[(&str, i64)]) -> Result<Inputs<'_>, Error> {
        let (backend, pins) =
            (&self.backend, pins.iter().map(|&(name, own)| (name.to_owned(), own)));
        backend.program.options_suit_input().map_err(|problem| self.error(&problem))?;
        let generator = roomy(|| Generator::new(backend, seed)?.pinned(&Vec::from_iter(pins)));
        Ok(Inputs { backend, generator: generator.map_err(|problem| self.error(&problem))? })
    }
}

impl Inputs<'_> {
    fn error(&self, problem: &Diagnostic) -> Error {
        Error::new(problem, &self.backend.program.sources)
    }

    /// One input, as `gridrule gen` prints it with `--cases` and `--max`.
    pub fn generate(
        &mut self,
        cases: Option<NonZeroU64>,
        is_largest: bool,
    ) -> Result<String, Error> {
        let (order, mut text) =
            (Order { cases: cases.map(NonZeroU64::get), is_largest }, String::new());
        let add = |part: &str| {
            text += part;
            Ok(())
        };
        roomy(|| self.generator.write(order, add)).map_err(|problem| self.error(&problem))?;
        Ok(text)
    }

    /// Tries a solution on so many inputs, as `gridrule stress` tries a program, and shrinks the first
    /// on which it is wrong or gives an error.
    pub fn stress<E>(
        &mut self,
        runs: u64,
        solution: impl FnMut(&str) -> Result<String, E>,
    ) -> Result<Option<Counterexample<E>>, Error> {
        let backend = self.backend;
        let mut trials = Trials { backend, solution, runs: 0, last: None, kept: None, fault: None };
        let searched = roomy(|| {
            backend.program.run.ok_or_else(no_run_block)?;
            for index in 0..runs {
                let sample = self.generator.next(index)?;
                trials.runs = 0;
                match trials.run(&sample) {
                    Verdict::Passes => continue,
                    Verdict::Stop => return trials.fault.take().map_or(Ok(()), Err),
                    Verdict::Fails(wrong) => {
                        trials.keep(&sample);
                        shrink(&mut self.generator, sample, wrong, &mut trials);
                    }
                }
                break;
            }
            Ok(())
        });
        searched.map(|()| trials.kept).map_err(|problem| self.error(&problem))
    }

    /// What the author of the rules should know about the inputs so far, such as cases that were left out.
    pub fn warnings(&self) -> Vec<Warning> {
        self.generator.warnings().iter().map(|own| Warning(self.error(own))).collect()
    }
}

struct Trials<'t, Solution, E> {
    backend: &'t Backend,
    solution: Solution,
    /// Since the last new input.
    runs: u64,
    /// The last output, and what `accept` had against it.
    last: Option<(Result<String, E>, Option<Diagnostic>)>,
    kept: Option<Counterexample<E>>,
    fault: Option<Diagnostic>,
}

impl<Solution: FnMut(&str) -> Result<String, E>, E> Trial for Trials<'_, Solution, E> {
    fn run(&mut self, sample: &Sample) -> Verdict {
        self.runs += 1;
        if self.runs > SHRINK_RUNS || is_halted() {
            return Verdict::Stop;
        }
        let output = (self.solution)(&sample.text);
        let (case, objection) =
            match output.as_ref().map(|own| sample.judge(self.backend, own.as_bytes())) {
                Ok(Ok(None)) => return Verdict::Passes,
                Ok(Ok(Some(wrong))) => (Some(wrong.case), wrong.objection),
                Ok(Err(fault)) => {
                    self.fault = Some(fault);
                    return Verdict::Stop;
                }
                Err(_) => (None, None),
            };
        self.last = Some((output, objection));
        Verdict::Fails(case)
    }

    fn keep(&mut self, sample: &Sample) {
        self.kept = self.last.take().map(|(output, objection)| Counterexample {
            input: sample.text.clone(),
            answer: String::from_utf8_lossy(&sample.answer).into(),
            output,
            objection: objection.map(|own| Error::new(&own, &self.backend.program.sources)),
        });
    }
}

impl fmt::Debug for Inputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").finish_non_exhaustive()
    }
}
