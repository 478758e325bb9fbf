//! Errors and warnings, with the places in rule files and input that they point at.
//!
//! - `source`: spans, and the texts that they point into.
//! - `render`: draws a diagnostic, after `window` has cut long lines down.
//! - `json`: the same for editors.
//! - `suggest`: near spellings, and wording that many messages share.

mod json;
mod render;
mod source;
mod suggest;
mod window;

pub use json::to_json;
pub use render::{Style, harmless, is_harmful, render};
pub use source::{Excerpt, FileId, Sources, Span, position};
pub use suggest::{counted, listed, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

/// One problem, ready to be drawn by [`render`].
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub severity: Severity,
    /// A stable name for this kind of problem, such as `unknown-name`.
    pub code: &'static str,
    pub message: String,
    /// Places in rule files. The first is where the problem is.
    pub labels: Vec<(Span, String)>,
    /// The lines of input or of a game record concerned.
    pub excerpt: Option<Excerpt>,
    pub help: Option<String>,
    /// What an editor may offer to put in place of the text at the first label.
    pub fix: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            excerpt: None,
            help: None,
            fix: None,
        }))
    }

    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    pub fn showing(mut self, excerpt: Excerpt) -> Self {
        self.excerpt = Some(excerpt);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, replacement: Option<impl Into<String>>) -> Self {
        self.fix = replacement.map(Into::into);
        self
    }

    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
