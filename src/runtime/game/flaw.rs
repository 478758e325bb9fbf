//! A problem in written moves or a drawn position, before it is known where that text came from.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Excerpt, Sources, Span};
use crate::ir::Passage;

#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub problem: Diagnostic,
    /// In the text that was read.
    pub bytes: Range<usize>,
    pub label: &'static str,
}

impl Flaw {
    pub fn new(problem: Diagnostic, bytes: Range<usize>, label: &'static str) -> Self {
        Self { problem, bytes, label }
    }

    pub(super) fn in_position(message: impl Into<String>, help: &str, bytes: Range<usize>) -> Self {
        Self::new(Diagnostic::error("bad-position", message.into()).help(help), bytes, "here")
    }

    /// For a text of its own, such as a file of records.
    pub fn in_text(self, name: &str, text: &str) -> Diagnostic {
        self.problem.showing(Excerpt::cut(name, text.as_bytes(), 1, self.bytes, self.label))
    }

    /// For a passage of a rule file. If that has escapes, the whole of it is pointed at.
    pub fn in_rules(mut self, passage: &Passage, sources: &Sources) -> Diagnostic {
        let span = sources.slice(passage.span).find(&passage.text).map_or(passage.span, |offset| {
            let start = passage.span.start as usize + offset;
            Span::new(passage.span.file, start + self.bytes.start..start + self.bytes.end)
        });
        self.problem.labels.insert(0, (span, self.label.to_owned()));
        self.problem
    }
}
