//! `gridrule export`

use std::io::{self, Write};

use super::report::{Outcome, fail, show};
use super::rules::RulesArgs;
use crate::diagnostic::{Diagnostic, Span};
use crate::tools::export::{USUAL_LIMIT, export};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let program = self.rules.program_for_input()?;
        let text = export(&program).map_err(|error| fail(&error, &program.sources))?;
        if text.len() >= USUAL_LIMIT {
            let message =
                format!("the program has {} bytes, and many judges take 64 KB", text.len());
            let warning = Diagnostic::error("limit", message).at(Span::default(), "from this file");
            let help = "remove the comment at its top, or shorten the rules";
            show(&warning.help(help).into_warning(), &program.sources);
        }
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}
