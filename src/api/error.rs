//! Diagnostics, drawn and detached from the rules that they point into.

use std::{fmt, io};

use crate::diagnostic::{Diagnostic, Sources, Style, position, render};
use crate::language::check::Rejected;

/// Bad rules, bad input, an illegal move, a limit, or a failure to write.
///
/// It displays as the `gridrule` command shows it, with the lines concerned and a hint.
pub struct Error(Box<Details>);

struct Details {
    code: &'static str,
    message: String,
    spans: Vec<Span>,
    drawn: String,
    cause: Option<io::Error>,
}

/// A place that an error points at: in a rule file, an input, some moves or a position.
///
/// Lines and columns count from 1, and columns count characters. In a very long line of input they
/// count from the start of the part that the error shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// What messages call the text.
    pub file: String,
    /// The line and the column of its first character.
    pub start: (usize, usize),
    /// Those just after its last.
    pub end: (usize, usize),
    /// What is said of this place.
    pub label: String,
}

fn spans(problem: &Diagnostic, sources: &Sources) -> Vec<Span> {
    let in_text = problem.excerpt.iter().map(|own| {
        let [start, end] = [own.bytes.start, own.bytes.end].map(|at| {
            let (line, column) = position(&own.text, at);
            (own.first_line + line - 1, column)
        });
        Span { file: own.name.clone(), start, end, label: own.label.clone() }
    });
    let in_rules = problem.labels.iter().map(|(span, label)| {
        let [start, end] =
            [span.start, span.end].map(|at| sources.position(span.file, at as usize));
        Span { file: sources.name(span.file).to_owned(), start, end, label: label.clone() }
    });
    in_text.chain(in_rules).collect()
}

impl Error {
    pub(super) fn new(problem: &Diagnostic, sources: &Sources) -> Error {
        Error(Box::new(Details {
            code: problem.code,
            message: problem.message.clone(),
            spans: spans(problem, sources),
            drawn: render(problem, sources, Style::Plain),
            cause: None,
        }))
    }

    /// One that points into no rule file.
    pub(crate) fn unplaced(problem: Diagnostic) -> Error {
        Error::new(&problem, &Sources::default())
    }

    pub(super) fn rejected(Rejected { sources, errors }: Rejected) -> Error {
        let drawn: Vec<String> =
            errors.iter().map(|error| render(error, &sources, Style::Plain)).collect();
        let mut first = Error::new(&errors[0], &sources);
        first.0.drawn = drawn.join("\n");
        first
    }

    pub(super) fn output(cause: io::Error) -> Error {
        let mut error = Error::unplaced(Diagnostic::error("io", "I cannot write the output"));
        error.0.cause = Some(cause);
        error
    }

    /// A stable name for the kind of problem, such as `bad-input`. Of several, it is the first.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// The problem in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is. A place in an input or in moves comes before those in the rules.
    pub fn spans(&self) -> &[Span] {
        &self.0.spans
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.drawn.trim_end())
    }
}

/// As it displays, since this is what `unwrap` and a failed `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.as_ref().map(|cause| cause as _)
    }
}

/// Such as the first promise of the statement that an input breaks. It displays like an [`Error`].
#[derive(Debug)]
pub struct Warning(pub(super) Error);

impl Warning {
    /// The problem in one line.
    pub fn message(&self) -> &str {
        self.0.message()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
