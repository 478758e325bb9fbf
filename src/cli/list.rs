//! `gridrule list`

use std::io::{self, Write};

use super::report::Outcome;
use crate::built_in;
use crate::syntax::file_doc;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut out = io::stdout().lock();
        let width = built_in::all().map(|file| file.name().len()).max().unwrap_or(0);
        for file in built_in::all() {
            writeln!(
                out,
                "{:width$}  {}",
                file.name(),
                file_doc(file.text).lines().next().unwrap_or("")
            )?;
        }
        Ok(())
    }
}
