//! `gridrule check`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::files::{DiskLoader, locate_rules};
use super::report::{Exit, Outcome, printable, show};
use super::rules::Settings;
use crate::diagnostic::{Diagnostic, Severity, Sources, counted, is_harmful, to_json};
use crate::language::check::{Request, compile_with_warnings};

#[derive(clap::Args)]
pub struct Args {
    /// Rule files, or names of built-in ones
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut outcome = Ok(());
        for rules in &self.rules {
            let (diagnostics, sources) = self.examine(rules);
            let passes =
                diagnostics.iter().all(|one| one.severity == Severity::Warning && !self.strict);
            let line = if self.json {
                let all: Vec<_> = diagnostics.iter().map(|one| to_json(one, &sources)).collect();
                let name = rules.to_string_lossy();
                escaped(&json!({ "rules": name, "ok": passes, "diagnostics": all }))
            } else {
                diagnostics.iter().for_each(|one| show(one, &sources));
                format!("{}: {}", printable(rules), summary(&diagnostics, passes))
            };
            if !passes {
                outcome = Err(Exit::Failed);
            }
            if let Err(error) = writeln!(io::stdout(), "{line}") {
                // A closed pipe counts as success, which must not hide a failure.
                return outcome.and(Err(error.into()));
            }
        }
        outcome
    }

    fn examine(&self, rules: &Path) -> (Vec<Diagnostic>, Sources) {
        let request = Request { settings: &self.settings.values, query: None };
        match locate_rules(rules).map(|file| compile_with_warnings(file, &DiskLoader, request)) {
            Ok(Ok(program)) => (program.warnings, program.sources),
            Ok(Err(rejected)) => (rejected.errors, rejected.sources),
            Err(error) => (vec![error], Sources::default()),
        }
    }
}

/// JSON allows some characters that act on a terminal. As escapes they keep their value.
fn escaped(value: &serde_json::Value) -> String {
    let escape = |c| if is_harmful(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    value.to_string().chars().map(escape).collect()
}

/// A file has errors or warnings, never both: warnings are looked for only in rules that run.
fn summary(diagnostics: &[Diagnostic], passes: bool) -> String {
    let Some(first) = diagnostics.first() else { return "ok".to_owned() };
    let count = counted(diagnostics.len(), first.severity.name());
    if passes { format!("ok, with {count}") } else { count }
}
