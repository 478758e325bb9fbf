//! Tries input after input on the user's program, and shrinks the first on which it fails.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::mishap::{Mishap, cannot_run};
use super::probe::find_files;
use super::process::{End, Ran, Runner};
use super::program::Program;
use super::series::{OPENING, Series};
use super::wiring::Wiring;
use crate::cli::report::say;
use crate::diagnostic::{Diagnostic, counted};
use crate::engines::backend::Backend;
use crate::tools::generate::{SHRINK_RUNS, Sample, Trial, Verdict, Wrong, lines, shrink};

/// Shrinking ends after this many time-outs.
const SHRINK_TIMEOUTS: u64 = 6;
/// How often progress is written to a log, which cannot show a bar.
const LOG_PERIOD: Duration = Duration::from_secs(10);

/// What a search found.
#[derive(Default)]
pub struct Findings {
    /// How many inputs and cases passed.
    pub inputs: u64,
    pub cases: u64,
    /// The smallest input that failed.
    pub failure: Option<(Sample, Ran)>,
    /// What `accept` has against the output for that input.
    pub objection: Option<Diagnostic>,
    /// Why that input is not to blame, if it is not.
    pub mishap: Option<Mishap>,
    pub shrink_runs: u64,
    pub is_cut_short: bool,
}

pub struct Session<'s> {
    backend: &'s Backend,
    program: &'s Program,
    runner: &'s Runner,
    wiring: Wiring,
    runs: u64,
    bar: ProgressBar,
    logged: Instant,
    last: Option<Ran>,
    /// What `accept` had against the last run, and what has kept it from judging one.
    objection: Option<Diagnostic>,
    fault: Option<Diagnostic>,
    has_ever_answered: bool,
    timeouts: u64,
    findings: Findings,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

impl<'s> Session<'s> {
    pub fn new(backend: &'s Backend, program: &'s Program, runner: &'s Runner, runs: u64) -> Self {
        let bar = ProgressBar::new(runs)
            .with_style(style("{spinner} {bar:30} {msg}"))
            .with_finish(indicatif::ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self {
            backend,
            program,
            runner,
            wiring: Wiring::Streams,
            runs,
            bar,
            logged: Instant::now(),
            last: None,
            objection: None,
            fault: None,
            has_ever_answered: false,
            timeouts: 0,
            findings: Findings::default(),
        }
    }

    /// This takes the session, so that the bar and any temporary files are gone when it returns.
    pub fn search(mut self, series: &mut Series) -> Result<Findings, Diagnostic> {
        let result = self.try_inputs(series);
        self.bar.finish_and_clear();
        // Work that a signal has halted ends in an error, which is no fault of the rules.
        match self.runner.interruption.has_come() {
            true => self.findings.is_cut_short = true,
            false => result?,
        }
        Ok(self.findings)
    }

    fn try_inputs(&mut self, series: &mut Series) -> Result<(), Diagnostic> {
        let mut first = self.connect(series)?;
        for index in 0..self.runs {
            let sample = series.get(index)?;
            let ran = first.take().map_or_else(|| self.run_on(&sample), Ok)?;
            match self.judge(&sample, ran) {
                Verdict::Passes => self.findings.cases += sample.cases.len() as u64,
                Verdict::Stop => return self.fault.take().map_or(Ok(()), Err),
                Verdict::Fails(wrong) => {
                    self.keep(&sample);
                    self.findings.mishap = self.mishap(series);
                    if self.findings.mishap.is_none() {
                        self.bar.set_style(style("{spinner} {msg}"));
                        shrink(&mut series.generator, sample, wrong, self);
                    }
                    break;
                }
            }
            self.findings.inputs += 1;
            self.bar.inc(1);
            self.progress(format!("{} of {} inputs passed", index + 1, self.runs));
        }
        Ok(())
    }

    /// Chooses the wiring, and gives the run on the first input if that need not be done again.
    fn connect(&mut self, series: &mut Series) -> Result<Option<Ran>, Diagnostic> {
        let sample = series.get(0)?;
        // A program that names files is first run in a copy, where it can overwrite nothing.
        let ran = (!self.program.may_use_files()).then(|| self.run_on(&sample)).transpose()?;
        let is_plain = |ran: &Ran| !ran.has_exited() || ran.has_read_input && !ran.is_silent();
        if ran.as_ref().is_some_and(is_plain) {
            return Ok(ran);
        }
        self.progress("looking for the files that your program uses".to_owned());
        let Some(wiring) = find_files(self.program, self.runner, self.backend, series) else {
            return Ok(ran);
        };
        self.bar.suspend(|| wiring.note(self.program).iter().for_each(|note| say(note)));
        self.wiring = wiring;
        Ok(None)
    }

    /// A program that leaves out some answers is wrong, but one that never gives any has most
    /// likely put them somewhere else.
    fn mishap(&self, series: &mut Series) -> Option<Mishap> {
        let (sample, ran) = self.findings.failure.as_ref()?;
        let is_silent_on = |index| {
            let ran = series.get(index).and_then(|sample| self.run_on(&sample));
            ran.is_ok_and(|ran| ran.is_silent() || ran.end == End::Interrupted)
        };
        Mishap::of(ran, sample).or_else(|| {
            let mut later = self.findings.inputs + 1..OPENING;
            let is_mute = ran.is_silent() && !self.has_ever_answered && !later.is_empty();
            let is_mute = is_mute && later.all(is_silent_on);
            is_mute.then_some(Mishap::Silent(OPENING))
        })
    }

    fn run_on(&self, sample: &Sample) -> Result<Ran, Diagnostic> {
        let ran = self.wiring.run(self.program, self.runner, sample);
        ran.map_err(|error| cannot_run(self.program, &error))
    }

    fn judge(&mut self, sample: &Sample, ran: Ran) -> Verdict {
        let ran = self.last.insert(ran);
        self.has_ever_answered |= !lines(&ran.stdout).is_empty();
        self.timeouts += u64::from(ran.end == End::TimedOut);
        self.objection = None;
        match ran.end {
            End::Interrupted => Verdict::Stop,
            End::Exited(status) if status.success() => {
                match sample.judge(self.backend, &ran.stdout) {
                    Ok(None) => Verdict::Passes,
                    Ok(Some(Wrong { case, objection })) => {
                        self.objection = objection;
                        Verdict::Fails(Some(case))
                    }
                    Err(fault) => {
                        self.fault = Some(fault);
                        Verdict::Stop
                    }
                }
            }
            _ => Verdict::Fails(None),
        }
    }

    fn progress(&mut self, message: String) {
        if !io::stderr().is_terminal() && self.logged.elapsed() > LOG_PERIOD {
            say(&message);
            self.logged = Instant::now();
        }
        self.bar.set_message(message);
    }
}

impl Trial for Session<'_> {
    fn run(&mut self, sample: &Sample) -> Verdict {
        let mut verdict = Verdict::Stop;
        if self.findings.shrink_runs < SHRINK_RUNS && self.timeouts <= SHRINK_TIMEOUTS {
            self.findings.shrink_runs += 1;
            let smallest = self.findings.failure.as_ref();
            let lines = counted(smallest.map_or(0, |(one, _)| one.text.lines().count()), "line");
            let run = self.findings.shrink_runs;
            self.progress(format!("found a failure; shrinking it: {lines}, run {run}"));
            // If the program can no longer be started, the failure in hand is still worth showing.
            if let Some(ran) = self.run_on(sample).ok().filter(|ran| ran.has_read_input) {
                verdict = self.judge(sample, ran);
            }
        }
        self.findings.is_cut_short |= verdict == Verdict::Stop;
        verdict
    }

    fn keep(&mut self, sample: &Sample) {
        self.findings.objection = self.objection.take();
        self.findings.failure = self.last.take().map(|ran| (sample.clone(), ran));
    }
}
