//! The commands that play and study games.

use super::report::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {}
    }
}
