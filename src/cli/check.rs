//! `gridrule check`

use std::io::{self, Write};
use std::path::PathBuf;

use super::report::{Exit, Outcome};
use super::rules::{Settings, load};
use crate::check::Request;

#[derive(clap::Args)]
pub struct Args {
    /// Rule files, or names of built-in ones
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut outcome = Ok(());
        for rules in &self.rules {
            match load(rules, Request { settings: &self.settings.values, query: None }) {
                Ok(_) => writeln!(io::stdout(), "{}: ok", rules.display())?,
                Err(_) => outcome = Err(Exit::Failed),
            }
        }
        outcome
    }
}
