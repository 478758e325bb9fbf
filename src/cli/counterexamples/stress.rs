//! `gridrule stress`

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use super::mishap::cannot_run;
use super::process::Runner;
use super::program::Program;
use super::series::Series;
use super::session::{Findings, Session};
use super::verdict::Failure;
use super::{GeneratorArgs, save};
use crate::cli::report::{Exit, Outcome, fail, refuse, show};
use crate::cli::signals::Interruption;
use crate::diagnostic::{FileId, Style, counted, render};
use crate::runtime::run::no_run_block;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    generator: GeneratorArgs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    /// The time allowed for one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = timeout)]
    timeout: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Your program and its arguments. It is run without a shell
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let time = crate::cli::seconds(text).ok();
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0, such as 2 or 0.5")
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (backend, seed) = (self.generator.backend()?, self.generator.seed());
        let sources = &backend.program.sources;
        let generator = self.generator.generator(&backend, seed)?;
        if backend.program.run.is_none() {
            return Err(fail(&no_run_block(), sources));
        }
        let in_use = [&self.command[..], &[sources.name(FileId(0)).into()]].concat();
        self.save
            .iter()
            .try_for_each(|path| save::check(path, &backend, &in_use))
            .map_err(refuse)?;

        let program = Program::examine(&self.command);
        let interruption =
            Interruption::watch().map_err(|error| refuse(cannot_run(&program, &error)))?;
        let (runner, mut series) =
            (Runner { timeout: self.timeout, interruption }, Series::new(generator));
        let searched =
            Session::new(&backend, &program, &runner, self.runs.get()).search(&mut series);
        series.generator.warnings().iter().for_each(|warning| show(warning, sources));
        let Findings { inputs, cases, failure, objection, mishap, shrink_runs, is_cut_short } =
            searched.map_err(|error| fail(&error, sources))?;
        let mut out = anstream::stdout().lock();
        let Some((sample, ran)) = &failure else {
            let cases = if cases > inputs { format!(" with {cases} cases") } else { String::new() };
            let stopped = if runner.interruption.has_come() { "Stopped. " } else { "" };
            let written =
                writeln!(out, "{stopped}Passed {}{cases} (seed {seed}).", counted(inputs, "input"));
            runner.interruption.obey()?;
            return Ok(written?);
        };
        let saved = self
            .save
            .as_deref()
            .filter(|_| mishap.as_ref().is_none_or(|mishap| mishap.is_worth_saving(&program)))
            .map(|path| save::write(path, &sample.text, &backend, &in_use));
        let mut report = match mishap {
            Some(mishap) => mishap.describe(ran, &program, self.timeout),
            None => Failure {
                sample,
                ran,
                objection: objection.map(|reason| render(&reason, sources, Style::Plain)),
                seed,
                input: inputs + 1,
                timeout: self.timeout,
                shrink_runs,
                is_cut_short,
                is_saved: matches!(saved, Some(Ok(_))),
            }
            .describe(&mut series.generator, &backend.program.code),
        };
        if let Some(Ok(saved)) = &saved {
            report += &format!("\n{saved}\n");
        }
        let written = write!(out, "{report}").and_then(|()| out.flush());
        if let Some(Err(error)) = saved {
            show(&error, sources);
        }
        runner.interruption.obey()?;
        // A closed pipe must not turn a failure into success.
        Err(written
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
            .map_or(Exit::Failed, Exit::Output))
    }
}
