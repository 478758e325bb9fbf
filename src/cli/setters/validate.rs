//! `gridrule validate`

use std::io::{self, Write};
use std::path::PathBuf;

use crate::cli::files::{name_of, read_whole};
use crate::cli::report::{Exit, Outcome, fail};
use crate::cli::rules::{EngineArgs, RulesArgs};
use crate::diagnostic::counted;
use crate::engines::backend::Backend;
use crate::runtime::run::declared_input;
use crate::tools::validate::validate;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The inputs [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let program = self.rules.program_for_input()?;
        let backend = self.engine.tuned(Backend::for_input(program, self.engine.engine))?;
        let sources = &backend.program.sources;
        let input = declared_input(&backend.program).map_err(|error| fail(&error, sources))?;
        let files = if self.files.is_empty() { vec!["-".into()] } else { self.files };
        let is_flawed = |path: &&PathBuf| {
            let checked = read_whole(path)
                .and_then(|bytes| validate(&backend, input, &name_of(path), &bytes));
            checked.map_err(|flaw| fail(&flaw, sources)).is_err()
        };
        let flawed = files.iter().filter(is_flawed).count();
        let written = writeln!(
            io::stdout(),
            "{} of {} valid",
            files.len() - flawed,
            counted(files.len(), "input")
        );
        if flawed > 0 { Err(Exit::Failed) } else { Ok(written?) }
    }
}
