//! The commands that look for an input on which a program fails.

use super::report::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {}
    }
}
