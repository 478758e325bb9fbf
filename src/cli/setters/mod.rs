//! The commands that a problem setter's tools call.

mod judge;
mod validate;

use super::report::Outcome;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check that inputs keep the promises and the exact layout
    Validate(validate::Args),
    /// Judge a program's output, with the arguments and exit codes of a testlib checker
    Judge(judge::Args),
}

pub use judge::FAILED;

impl Command {
    pub fn execute(self) -> Outcome {
        match self {
            Command::Validate(args) => args.execute(),
            Command::Judge(args) => args.execute(),
        }
    }
}
