//! How a command ends: what it says on standard error, and its exit status.

use std::ffi::OsStr;
use std::io::{self, Write};

use crate::diagnostic::{Diagnostic, Sources, Style, harmless, render};
use crate::language::check::Rejected;

/// Why a command did not succeed.
pub enum Exit {
    /// Bad rules, bad input or a failed check, which has been reported.
    Failed,
    /// The same, where another tool gives the status its meaning.
    Status(u8),
    Output(io::Error),
}

pub type Outcome<T = ()> = Result<T, Exit>;

/// An error in writing to standard output.
impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        Exit::Output(error)
    }
}

impl From<Rejected> for Exit {
    fn from(rejected: Rejected) -> Self {
        rejected.errors.iter().for_each(|error| show(error, &rejected.sources));
        Exit::Failed
    }
}

/// A file's name or an argument, as it can safely be shown within a line.
pub fn printable(name: impl AsRef<OsStr>) -> String {
    harmless(&name.as_ref().to_string_lossy()).replace('\n', "?")
}

/// Writes to standard error, where nothing can be done about a failure.
pub fn say(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn show(diagnostic: &Diagnostic, sources: &Sources) {
    let is_plain = anstream::AutoStream::choice(&io::stderr()) == anstream::ColorChoice::Never;
    say(&render(diagnostic, sources, if is_plain { Style::Plain } else { Style::Coloured }));
}

pub fn fail(diagnostic: &Diagnostic, sources: &Sources) -> Exit {
    show(diagnostic, sources);
    Exit::Failed
}

/// Reports an error that points into no rule file.
pub fn refuse(diagnostic: Diagnostic) -> Exit {
    fail(&diagnostic, &Sources::default())
}

/// Gives the exit status.
pub fn finish(outcome: Outcome) -> u8 {
    match outcome.and_then(|()| Ok(io::stdout().flush()?)) {
        Ok(()) => 0,
        // Whoever was reading has all that they wanted.
        Err(Exit::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(Exit::Output(error)) => {
            refuse(
                Diagnostic::error("io", format!("I cannot write the output: {error}"))
                    .help("the output is incomplete"),
            );
            1
        }
        Err(Exit::Failed) => 1,
        Err(Exit::Status(status)) => status,
    }
}
