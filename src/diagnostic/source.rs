//! The texts that diagnostics point into.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a rule file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, later: Span) -> Span {
        Span { end: later.end, ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A rule file and the files that it extends.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<(String, String)>,
}

impl Sources {
    pub fn add(&mut self, name: String, text: String) -> FileId {
        self.files.push((name, text));
        FileId(self.files.len() as u32 - 1)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].0
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].1
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(_, text)| text.as_str())
    }

    /// The name and the text of each.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.file)[span.bytes()]
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.position(span.file, span.start as usize).0
    }

    pub fn position(&self, file: FileId, offset: usize) -> (usize, usize) {
        position(self.text(file), offset)
    }
}

/// The line of `offset`, and its column in characters. Both count from 1.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// A few lines of a text that is too long to keep, such as a judge's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub name: String,
    pub text: String,
    /// The number of the first line of `text`, counted from 1.
    pub first_line: usize,
    pub bytes: Range<usize>,
    pub label: String,
}

/// Bytes shown on each side of a label on a very long line.
const MARGIN: usize = 100;

impl Excerpt {
    /// Cuts the line that holds `bytes`, and the one before, out of `text`, which starts on
    /// line `first_line`.
    pub fn cut(
        name: &str,
        text: &[u8],
        first_line: usize,
        bytes: Range<usize>,
        label: impl Into<String>,
    ) -> Self {
        let line_start = |at: usize| memchr::memrchr(b'\n', &text[..at]).map_or(0, |i| i + 1);
        let start = bytes.start.min(text.len());
        let line_end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |i| start + i);
        let end = bytes.end.clamp(start, line_end).min(start + MARGIN);
        let own_line = line_start(start);
        let previous = line_start(own_line.saturating_sub(1));
        let from = if start - previous <= 2 * MARGIN {
            previous
        } else {
            own_line.max(start.saturating_sub(MARGIN))
        };
        let decode = |part: Range<usize>| String::from_utf8_lossy(&text[part]).replace('\r', "");
        let (before, marked) = (decode(from..start), decode(start..end));
        let after = decode(end..line_end.min(end + MARGIN));
        Self {
            name: name.to_owned(),
            first_line: first_line + memchr::memchr_iter(b'\n', &text[..from]).count(),
            bytes: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{after} \n"),
            label: label.into(),
        }
    }
}
