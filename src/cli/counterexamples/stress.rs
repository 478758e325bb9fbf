//! `gridrule stress`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::process::{End, Ran, Runner};
use super::verdict::Failure;
use super::{GeneratorArgs, save};
use crate::cli::report::{Exit, Outcome, fail, refuse, say, show};
use crate::diagnostic::{Diagnostic, FileId, Span, counted};
use crate::generate::{Generator, Sample, Trial, Verdict, shrink};

/// Shrinking ends after this many runs, or this many time-outs.
const SHRINK_RUNS: u64 = 1000;
const SHRINK_TIMEOUTS: u64 = 6;
/// Output beyond twice the right answer and this much more is a flood.
const SPARE_OUTPUT: usize = 1 << 20;
/// How often progress is written to a log, which cannot show a bar.
const LOG_PERIOD: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    generator: GeneratorArgs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    /// The time allowed for one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Your program and its arguments. It reads standard input, and is run without a shell
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0, such as 2 or 0.5")
}

struct Session {
    runner: Runner,
    bar: ProgressBar,
    logged: Instant,
    /// The run before, and the smallest that failed.
    last: Option<Ran>,
    smallest: Option<(Sample, Ran)>,
    shrink_runs: u64,
    timeouts: u64,
    is_cut_short: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (backend, seed) = (self.generator.backend()?, self.generator.seed());
        let sources = &backend.program.sources;
        let mut generator =
            Generator::new(&backend, seed).map_err(|error| fail(&error, sources))?;
        if backend.program.run.is_none() {
            let error = Diagnostic::error("incomplete", "these rules have no `run` block")
                .at(Span::default(), "in this file")
                .help("add `run { print ... }`, which gives the right answer");
            return Err(fail(&error, sources));
        }
        let in_use = [&self.command[..], &[sources.name(FileId(0)).into()]].concat();
        self.save
            .iter()
            .try_for_each(|path| save::check(path, &backend, &in_use))
            .map_err(refuse)?;

        let mut session = Session::new(&self).map_err(|error| refuse(self.cannot_run(&error)))?;
        let tried = self.search(&mut generator, &mut session);
        session.bar.finish_and_clear();
        generator.warnings().iter().for_each(|warning| show(warning, sources));
        let (inputs, cases) = tried.map_err(|error| fail(&error, sources))?;
        let mut out = anstream::stdout().lock();
        let Some((sample, ran)) = &session.smallest else {
            let cases = if cases > inputs { format!(" with {cases} cases") } else { String::new() };
            let stopped = if session.runner.is_interrupted() { "Stopped. " } else { "" };
            let written =
                writeln!(out, "{stopped}Passed {}{cases} (seed {seed}).", counted(inputs, "input"));
            session.runner.obey_signal()?;
            return Ok(written?);
        };
        let saved = self
            .save
            .as_deref()
            .map(|path| save::write(path, &sample.text, &backend, &in_use).map(|()| path));
        let failure = Failure {
            sample,
            ran,
            seed,
            input: inputs + 1,
            timeout: self.timeout,
            shrink_runs: session.shrink_runs,
            is_cut_short: session.is_cut_short,
            saved: saved.clone().and_then(Result::ok),
        };
        let report = failure.describe(&mut generator, &backend.program.code.pieces);
        let written = write!(out, "{report}").and_then(|()| out.flush());
        if let Some(Err(error)) = saved {
            show(&error, sources);
        }
        session.runner.obey_signal()?;
        // A closed pipe must not turn a failure into success.
        Err(written
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
            .map_or(Exit::Failed, Exit::Output))
    }

    /// Says how many inputs and cases passed.
    fn search(
        &self,
        generator: &mut Generator,
        session: &mut Session,
    ) -> Result<(u64, u64), Diagnostic> {
        let mut cases = 0;
        for index in 0..self.runs.get() {
            let sample = generator.next(index)?;
            match session.judge(&sample).map_err(|error| self.cannot_run(&error))? {
                Verdict::Passes => cases += sample.cases.len() as u64,
                Verdict::Stop => return Ok((index, cases)),
                Verdict::Fails(wrong) => {
                    session.keep(&sample);
                    session.bar.set_style(style("{spinner} {msg}"));
                    shrink(generator, sample, wrong, session);
                    return Ok((index, cases));
                }
            }
            session.bar.inc(1);
            session.progress(format!("{} of {} inputs passed", index + 1, self.runs));
        }
        Ok((self.runs.get(), cases))
    }

    fn cannot_run(&self, error: &io::Error) -> Diagnostic {
        let name = self.command[0].to_string_lossy();
        let is_here = Path::new(&*name).is_file();
        let help = match error.kind() {
            io::ErrorKind::NotFound if !is_here && name.contains(' ') => {
                "no shell is used, so leave out the quotes: `-- python3 solve.py`".to_owned()
            }
            io::ErrorKind::NotFound if is_here && !name.contains('/') => {
                format!("write `./{name}`, or put its interpreter first: `-- python3 {name}`")
            }
            _ if is_here => format!("put its interpreter first, as in `-- python3 {name}`"),
            _ => "check its name, and that it is installed or compiled".to_owned(),
        };
        Diagnostic::error("io", format!("I cannot run `{name}`: {error}")).help(help)
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

impl Session {
    fn new(args: &Args) -> io::Result<Self> {
        let runner = Runner::new(args.command.clone(), args.timeout)?;
        let bar = ProgressBar::new(args.runs.get()).with_style(style("{spinner} {bar:30} {msg}"));
        bar.enable_steady_tick(Duration::from_millis(200));
        Ok(Self {
            runner,
            bar,
            logged: Instant::now(),
            last: None,
            smallest: None,
            shrink_runs: 0,
            timeouts: 0,
            is_cut_short: false,
        })
    }

    fn progress(&mut self, message: String) {
        if !io::stderr().is_terminal() && self.logged.elapsed() > LOG_PERIOD {
            say(&message);
            self.logged = Instant::now();
        }
        self.bar.set_message(message);
    }

    fn judge(&mut self, sample: &Sample) -> io::Result<Verdict> {
        let ran = self
            .last
            .insert(self.runner.run(&sample.text, 2 * sample.answer.len() + SPARE_OUTPUT)?);
        Ok(match ran.end {
            End::Interrupted => Verdict::Stop,
            End::Exited(status) if status.success() => {
                let difference = sample.difference(&ran.stdout);
                difference.map_or(Verdict::Passes, |wrong| Verdict::Fails(Some(wrong.case)))
            }
            _ => {
                self.timeouts += u64::from(matches!(ran.end, End::TimedOut));
                Verdict::Fails(None)
            }
        })
    }
}

impl Trial for Session {
    fn run(&mut self, sample: &Sample) -> Verdict {
        let mut verdict = Verdict::Stop;
        if self.shrink_runs < SHRINK_RUNS && self.timeouts <= SHRINK_TIMEOUTS {
            self.shrink_runs += 1;
            let lines = self.smallest.as_ref().map_or(0, |(sample, _)| sample.text.lines().count());
            let lines = counted(lines, "line");
            self.progress(format!(
                "found a failure; shrinking it: {lines}, run {}",
                self.shrink_runs
            ));
            // If the program can no longer be started, the failure in hand is still worth showing.
            verdict = self.judge(sample).unwrap_or(Verdict::Stop);
        }
        self.is_cut_short |= verdict == Verdict::Stop;
        verdict
    }

    fn keep(&mut self, sample: &Sample) {
        self.smallest = self.last.take().map(|ran| (sample.clone(), ran));
    }
}
