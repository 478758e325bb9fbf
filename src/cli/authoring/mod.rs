//! The commands that help to write a rule file.

use super::report::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {}
    }
}
