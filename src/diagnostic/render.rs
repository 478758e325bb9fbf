//! Draws a diagnostic with miette.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Diagnostic, Severity, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Coloured,
}

/// The message, then a frame for the input and for each rule file concerned, then the help.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let mut frames: Vec<Frame> = Vec::new();
    if let Some(excerpt) = &diagnostic.excerpt {
        let mut frame = Frame::new(diagnostic, &excerpt.name, &excerpt.text, excerpt.first_line);
        frame.label(excerpt.bytes.clone(), &excerpt.label);
        frames.push(frame);
    }
    let mut files = Vec::new();
    for (span, _) in &diagnostic.labels {
        if !files.contains(&span.file) {
            files.push(span.file);
        }
    }
    for file in files {
        let mut frame = Frame::new(diagnostic, sources.name(file), sources.text(file), 1);
        for (span, label) in diagnostic.labels.iter().filter(|(span, _)| span.file == file) {
            frame.label(span.bytes(), label);
        }
        frames.push(frame);
    }

    let (theme, bold, reset) = match (style, diagnostic.severity) {
        (Style::Plain, _) => (GraphicalTheme::unicode_nocolor(), "", ""),
        (_, Severity::Error) => (GraphicalTheme::unicode(), "\x1b[1;31m", "\x1b[0m"),
        (_, Severity::Warning) => (GraphicalTheme::unicode(), "\x1b[1;33m", "\x1b[0m"),
    };
    let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_width(100);
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let message = harmless(&diagnostic.message);
    let mut out = format!("{bold}{severity}[{}]{reset}: {message}\n", diagnostic.code);
    for frame in &frames {
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, frame).is_ok() {
            // miette starts with a heading of its own, which ours replaces.
            for line in drawn.lines().skip_while(|line| !line.contains('╭')) {
                out.push_str(line.trim_end());
                out.push('\n');
            }
        }
    }
    if let Some(help) = &diagnostic.help {
        out.push_str(&format!("  help: {}\n", harmless(help).replace('\n', "\n        ")));
    }
    out
}

/// Replaces what could move the cursor or reorder text, keeping every byte offset.
fn harmless(text: &str) -> String {
    let dangerous = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let stand_in = |c: char| ['?', '¿', '\u{FFFD}'][c.len_utf8() - 1];
    text.chars().map(|c| if dangerous(c) { stand_in(c) } else { c }).collect()
}

/// The labels that fall in one text.
#[derive(Debug)]
struct Frame {
    severity: Severity,
    name: String,
    text: String,
    first_line: usize,
    labels: Vec<LabeledSpan>,
}

impl Frame {
    fn new(diagnostic: &Diagnostic, name: &str, text: &str, first_line: usize) -> Self {
        let mut text = harmless(text);
        if !text.ends_with('\n') {
            text.push_str(" \n");
        }
        let severity = diagnostic.severity;
        Self { severity, name: harmless(name), text, first_line, labels: Vec::new() }
    }

    fn label(&mut self, bytes: Range<usize>, label: &str) {
        let label = (!label.is_empty()).then(|| harmless(label));
        self.labels.push(if self.labels.is_empty() {
            LabeledSpan::new_primary_with_span(label, bytes)
        } else {
            LabeledSpan::new_with_span(label, bytes)
        });
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Frame {}

impl miette::Diagnostic for Frame {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl SourceCode for Frame {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let inner = self.text.read_span(span, before, after)?;
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            inner.data(),
            *inner.span(),
            inner.line() + self.first_line - 1,
            inner.column(),
            inner.line_count(),
        )))
    }
}
