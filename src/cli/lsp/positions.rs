//! The protocol counts lines from 0, and columns in UTF-16 code units.

use std::ops::Range;

use serde_json::{Value, json};

use crate::tools::editor::{utf16_length, utf16_offset};

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes());
        Self { text, starts: [0].into_iter().chain(ends.map(|end| end + 1)).collect() }
    }

    /// An offset inside a character counts as its end.
    fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.text.as_bytes()[self.starts[line]..offset.min(self.text.len())];
        (line, utf16_length(before))
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let (line, character) = self.line_and_column(offset);
            json!({"line": line, "character": character})
        });
        json!({"start": start, "end": end})
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let own = self.text[start..].split('\n').next().unwrap_or_default();
        start + utf16_offset(own, column)
    }
}
