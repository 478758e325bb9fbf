//! `gridrule explain`

use std::io::{self, Write};

use super::report::Outcome;
use super::rules::{RulesArgs, as_environment_asks};
use crate::engines::backend::{Backend, EngineKind};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let backend = as_environment_asks(Backend::new(self.rules.program()?, EngineKind::Kernel))?;
        let text = crate::tools::explain::Explanation(&backend).to_string();
        Ok(write!(io::stdout(), "{}", crate::diagnostic::harmless(&text))?)
    }
}
