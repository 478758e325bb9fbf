//! Reads values in brackets and quotes, as LeetCode and Programmers write them.
//!
//! It is JSON, or what Python prints. The `input` block says what comes next, so no tree is built.

mod grids;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use super::batch::Batch;
use super::reader::{Reader, Reading};
use crate::diagnostic::{Diagnostic, Span, counted};
use crate::ir::{InputKind, InputStep, Item, Many, Read, is_one_value};

/// How far the reader is into brackets.
pub struct Brackets {
    /// The rules say `json`, or cannot read a bracket in any other way.
    pub are_allowed: bool,
    pub depth: usize,
    /// The end of the last value in brackets in this batch.
    pub last_end: usize,
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

impl Reader<'_> {
    #[inline]
    pub(super) fn is_in_json(&self) -> bool {
        self.input.is_json || self.brackets.depth > 0
    }

    /// Whether JSON, in which line ends mean nothing, has been met since this offset.
    pub(super) fn has_met_json(&self, start: usize) -> bool {
        self.is_in_json() || self.brackets.last_end > start
    }

    /// The first byte from `at` on that is not a space or a line end, and its offset.
    fn visible(&mut self, mut at: usize) -> Reading<(Option<u8>, usize)> {
        while let Some(0..=b' ') = self.source.byte(at)? {
            at += 1;
        }
        Ok((self.source.byte(at)?, at))
    }

    /// Whether a list or a grid is in JSON. One that `is_empty` would take no plain text, so a
    /// bracket after it may belong to the next.
    #[inline]
    pub(super) fn starts_json(&mut self, is_empty: bool) -> Reading<bool> {
        if self.is_in_json() || !self.brackets.are_allowed {
            return Ok(self.is_in_json());
        }
        let (Some(b'['), at) = self.visible(self.source.at)? else { return Ok(false) };
        Ok(!is_empty || self.visible(at + 1)?.0 == Some(b']'))
    }

    /// Whether the turns of a `repeat` are in one pair of brackets, and not just each on its line.
    pub(super) fn starts_json_turns(
        &mut self,
        steps: &[InputStep],
        is_empty: bool,
    ) -> Reading<bool> {
        if !self.starts_json(is_empty)? {
            return Ok(false);
        }
        let is_bare =
            |read: &Read| matches!(read.many, Many::One) && !matches!(read.item, Item::Cell(_));
        let has_bare_value = |step: &InputStep| {
            matches!(step.kind, InputKind::Move(_)) || step.reads().iter().any(is_bare)
        };
        if self.is_in_json() || is_one_value(steps) && steps.iter().any(has_bare_value) {
            return Ok(true);
        }
        let (_, at) = self.visible(self.source.at)?;
        Ok(matches!(self.visible(at + 1)?.0, Some(b'[' | b']')))
    }

    /// The first byte of the next value or bracket, and its offset. Nothing is consumed.
    fn next_mark(&mut self, rule: Span) -> Reading<(Option<u8>, usize)> {
        let mut next = self.visible(self.source.at)?;
        if let (Some(b','), comma) = next {
            next = self.visible(comma + 1)?;
            if next.0 == Some(b',') || self.source.text()[..self.source.at].ends_with(b"[") {
                return Err(self.empty_cell(comma..comma + 1, rule));
            }
        }
        if self.brackets.depth > 0 {
            return Ok(next);
        }
        // A statement's example names each value, as in `grid = [[1]], k = 2`.
        let mut end = next.1;
        while let Some(b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z') = self.source.byte(end)? {
            end += 1;
        }
        while self.source.byte(end)? == Some(b' ') {
            end += 1;
        }
        let is_named = end > next.1 && self.source.byte(end)? == Some(b'=');
        if !is_named {
            return Ok(next);
        }
        self.review_name(next.1..end, rule);
        self.visible(end + 1)
    }

    /// The error for whatever stands at `at`, in place of `wanted`.
    #[cold]
    fn unexpected(&mut self, wanted: impl Display, at: usize, rule: Span) -> Diagnostic {
        let (message, end, help) = match self.source.text().get(at) {
            None => return self.ended(wanted, rule),
            Some(b']') => {
                (format!("this list ends before {wanted}"), at + 1, "is a value missing?")
            }
            Some(_) => {
                let end = self.bare_end(at).unwrap_or(at).max(at + 1);
                let message =
                    format!("I expected {wanted}, but found {}", self.source.quote(at..end));
                (
                    message,
                    end,
                    "write a list as `[1,2]`, and a grid as `[[0,1],[1,0]]` or `[\"ab\",\"cd\"]`",
                )
            }
        };
        self.unreadable(message, at..end, "here", rule).help(help)
    }

    /// Where a value with no quotes ends.
    fn bare_end(&mut self, mut at: usize) -> Reading<usize> {
        while !matches!(self.source.byte(at)?, None | Some(0..=b' ' | b',' | b'[' | b']')) {
            at += 1;
        }
        Ok(at)
    }

    /// Consumes a `[`, and gives its offset.
    pub(super) fn open(&mut self, rule: Span) -> Reading<usize> {
        match self.next_mark(rule)? {
            (Some(b'['), at) => {
                (self.source.at, self.brackets.depth) = (at + 1, self.brackets.depth + 1);
                Ok(at)
            }
            (_, at) => Err(self.unexpected("a `[`", at, rule)),
        }
    }

    /// Consumes a `]` if that comes next.
    pub(super) fn closes(&mut self, rule: Span) -> Reading<bool> {
        match self.next_mark(rule)? {
            (None, _) => Err(self.ended("the closing `]`", rule)),
            (Some(b']'), at) => {
                (self.source.at, self.brackets.last_end) = (at + 1, at + 1);
                self.brackets.depth -= 1;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub(super) fn close(&mut self, rule: Span) -> Reading<()> {
        if self.closes(rule)? {
            return Ok(());
        }
        let (_, at) = self.next_mark(rule)?;
        let (message, end) = ("this list has too many values".into(), self.bare_end(at)?);
        let help = format!("the rules expect `{}`", self.program.sources.slice(rule));
        Err(self.unreadable(message, at..end, "a `]` should come first", rule).help(help))
    }

    /// Consumes a `[` if a cell has its own.
    pub(super) fn opens_cell(&mut self, rule: Span) -> Reading<bool> {
        let opens = self.starts_json(false)? && self.next_mark(rule)?.0 == Some(b'[');
        if opens { self.open(rule).map(|_| true) } else { Ok(false) }
    }

    fn starts_quote(&mut self, rule: Span) -> Reading<bool> {
        Ok(self.next_mark(rule)?.0.is_some_and(is_quote))
    }

    /// Consumes a number or a word, and gives its bytes without any quotes.
    pub(super) fn json_word(&mut self, what: impl Display, rule: Span) -> Reading<Range<usize>> {
        let (first, start) = self.next_mark(rule)?;
        let Some(quote) = first.filter(|&first| is_quote(first)) else {
            let end = self.bare_end(start)?;
            if end == start {
                return Err(self.unexpected(what, start, rule));
            } else if self.source.word(&(start..end)).starts_with(['“', '‘']) {
                let error =
                    self.unreadable("this quote is a curly one".into(), start..end, "here", rule);
                return Err(error.help("write straight quotes, as in `\"abc\"`"));
            }
            self.source.at = end;
            return Ok(start..end);
        };
        let mut end = start + 1;
        let (message, bytes, help) = loop {
            match self.source.byte(end)? {
                Some(byte) if byte == quote => {
                    self.source.at = end + 1;
                    return Ok(start + 1..end);
                }
                None | Some(b'\n' | b'\r') => {
                    break ("this quote is never closed", start..start + 1, "close it on its line");
                }
                Some(b'\\')
                    if matches!(self.source.byte(end + 1)?, Some(b'\\' | b'/' | b'"' | b'\'')) =>
                {
                    end += 2
                }
                Some(b'\\') => {
                    let help = r"write `\\` for a backslash, and other characters as they are";
                    break ("I cannot read this escape", end..end + 1, help);
                }
                Some(_) => end += 1,
            }
        };
        Err(self.unreadable(message.into(), bytes, "here", rule).help(help))
    }

    /// The text of a word, without its escapes if it was in quotes.
    pub(super) fn text_of(&self, bytes: &Range<usize>) -> Cow<'_, str> {
        let word = self.source.word(bytes);
        if !self.is_in_json() || !word.contains('\\') {
            return word.into();
        }
        self.unescaped(bytes).iter().map(|part| self.source.word(part)).collect()
    }

    /// The stretches of a word between the backslashes that start its escapes.
    fn unescaped(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut at) = (Vec::new(), bytes.start, bytes.start);
        while at + 1 < bytes.end {
            if self.source.text()[at] == b'\\' {
                parts.push(start..at);
                (start, at) = (at + 1, at + 1);
            }
            at += 1;
        }
        parts.push(start..bytes.end);
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// Fails unless the list that starts at `start`, and has just been closed, is as long as declared.
    pub(super) fn check_count(
        &self,
        found: usize,
        count: Option<usize>,
        start: usize,
        rule: Span,
    ) -> Reading<()> {
        let Some(count) = count.filter(|&count| count != found) else { return Ok(()) };
        let message = format!("this list has {}, but it needs {count}", counted(found, "item"));
        let label = if found < count { "too short" } else { "too long" };
        Err(self
            .unreadable(message, start..start + 1, label, rule)
            .help("mend the list or its count"))
    }

    /// Appends the items of a list. A packed one may be a word.
    pub(super) fn json_items(
        &mut self,
        read: &Read,
        count: Option<usize>,
        batch: &mut Batch,
    ) -> Reading<()> {
        let (first, rule) = (batch.data.len(), read.span);
        let (_, start) = self.next_mark(rule)?;
        if read.packed && self.starts_quote(rule)? {
            let (word, name) = (self.json_word("a word", rule)?, self.name_of(read.target));
            for bytes in self.characters(&word) {
                self.check_length(batch.data.len() - first + 1, rule)?;
                let datum = self.meaning(&read.item, name, &bytes, rule)?;
                batch.data.push((datum, bytes));
            }
        } else {
            self.open(rule)?;
            while !self.closes(rule)? {
                self.check_length(batch.data.len() - first + 1, rule)?;
                self.item(read, batch)?;
            }
        }
        self.check_count(batch.data.len() - first, count, start, rule)
    }

    /// The bytes of each character of a word that was in quotes.
    fn characters(&self, word: &Range<usize>) -> Vec<Range<usize>> {
        let mut characters = Vec::new();
        for Range { mut start, end } in self.unescaped(word) {
            let mut rest = self.source.word(&(start..end));
            while !rest.is_empty() {
                let length = super::characters::cell_length(rest, |_| false);
                characters.push(start..start + length);
                (start, rest) = (start + length, &rest[length..]);
            }
        }
        characters
    }
}
