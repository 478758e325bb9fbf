//! `gridrule run`

use std::io::{self, Write};
use std::path::PathBuf;

use super::authoring::PictureArgs;
use super::files::open_input;
use super::report::{Exit, Outcome, fail, show};
use super::rules::{EngineArgs, RulesArgs};
use crate::engines::backend::Backend;
use crate::runtime::run::{Failure, Options, run};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The judge's input [default: standard input]
    input: Option<PathBuf>,
    /// Refuse input that breaks the statement's promises
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pictures: PictureArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let program = self.rules.program_for_input()?;
        let backend = self.engine.tuned(Backend::for_input(program, self.engine.engine))?;
        let (source, sources) = (open_input(self.input.as_deref())?, &backend.program.sources);
        let options = Options { strict: self.strict };
        self.pictures.around(&backend, self.input.as_deref(), source, |source| {
            let mut out = io::stdout().lock();
            let result =
                run(&backend, source, options, &mut out, &mut |warning| show(&warning, sources));
            out.flush()?;
            result.map_err(|failure| match failure {
                Failure::Problem(problem) => fail(&problem, sources),
                Failure::Output(error) => Exit::Output(error),
            })
        })
    }
}
