//! `gridrule list`

use std::io::{self, Write};

use super::files::meant_built_in;
use super::report::{Outcome, printable, refuse};
use crate::diagnostic::{Diagnostic, nearest};
use crate::language::built_in;

#[derive(clap::Args)]
pub struct Args {
    /// Print the source of this one
    name: Option<String>,
    /// List only those with all these words in their name or description
    #[arg(long, value_name = "WORDS", conflicts_with = "name")]
    search: Option<String>,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut out = io::stdout().lock();
        if let Some(name) = self.name {
            let file = meant_built_in(&name).map_err(refuse)?;
            let file = file.ok_or_else(|| refuse(no_such_file(&name)))?;
            return Ok(out.write_all(file.file().text.as_bytes())?);
        }
        let words = self.search.unwrap_or_default();
        let files = built_in::search(&words);
        if files.is_empty() {
            return Err(refuse(nothing_found(&words)));
        }
        let width = files.iter().map(|file| file.name().len()).max().unwrap_or(0);
        for (place, files) in files.chunk_by(|a, b| a.heading() == b.heading()).enumerate() {
            let heading = files[0].heading();
            writeln!(out, "{}# {heading}", if place > 0 { "\n" } else { "" })?;
            for file in files {
                writeln!(out, "{:width$}  {}", file.name(), file.summary())?;
            }
        }
        Ok(())
    }
}

fn nothing_found(words: &str) -> Diagnostic {
    Diagnostic::error("no-such-rules", format!("no built-in rules mention `{}`", printable(words)))
        .help("try fewer words, or the problem's number; `gridrule list` shows them all")
}

fn no_such_file(name: &str) -> Diagnostic {
    let names = || built_in::all().map(|file| file.name());
    let near = nearest(name, names()).or_else(|| names().find(|own| own.contains(name)));
    let guess = near.map_or(String::new(), |near| format!("did you mean `{near}`? "));
    Diagnostic::error(
        "no-such-rules",
        format!("no built-in rules are called `{}`", printable(name)),
    )
    .help(format!("{guess}`gridrule list` shows them all"))
}
