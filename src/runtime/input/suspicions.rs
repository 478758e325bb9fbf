//! Names the likely cause when an input cannot be read, or is read in a way that was probably not
//! intended.

use std::ops::Range;

use super::characters::ascii_twin;
use super::guess;
use super::layout::line_of;
use super::reader::Reader;
use super::rows::GridProgress;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Cases, InputKind, InputStep, Item, Many, Read, Size, Value, all_steps, symbol};

/// Characters that other programs put between values.
const SEPARATORS: [(char, &str); 3] = [(',', "commas"), (';', "semicolons"), ('|', "bars")];

impl Reader<'_> {
    /// Keeps the first warning about how the input was read.
    #[cold]
    pub(super) fn suspect(
        &mut self,
        message: String,
        bytes: Range<usize>,
        label: &str,
        rule: Span,
    ) {
        if !std::mem::replace(&mut self.has_suspected, true) {
            let warning = Some(self.unreadable(message, bytes, label, rule));
            // Among many cases it comes last, or its place would depend on where batches end.
            match self.input.cases {
                Cases::One => self.broken = warning,
                _ => self.last_warning = warning,
            }
        }
    }

    /// Warns of a grid of no declared size that has another, likelier reading.
    pub(super) fn review_unsized_grid(&mut self, progress: &GridProgress, size: Size) {
        let first = self.source.rest_of_line(progress.row_starts[0]);
        let is_json = matches!(
            self.source.padded()[first.clone()],
            [b'[', b'"', ..] | [b'[', b'[', b'"' | b'0'..=b'9', ..]
        );
        if is_json {
            let message = "the brackets and quotes are read as cells".to_owned();
            self.suspect(message, first, "if this is JSON, write `input json`", progress.rule);
        }
        let has_comma = |word: &Value| word.as_text().trim_matches(',').contains(',');
        let has_any_words = matches!(progress.grid.words, Some(Item::Word));
        if size.width == 1 && has_any_words && progress.values.iter().all(has_comma) {
            let (message, row) =
                ("each row is read as one word".to_owned(), progress.row_starts[0]);
            let label = "put spaces between the words; commas belong to them";
            self.suspect(message, self.source.rest_of_line(row), label, progress.rule);
        }
        if size.width == 1 && !progress.is_packed && progress.grid.words.is_none() {
            let word = |&start: &usize| {
                let digits = self.source.text()[start..].iter().take_while(|c| c.is_ascii_digit());
                start..start + digits.count()
            };
            let rows: Vec<Range<usize>> = progress.row_starts.iter().map(word).collect();
            self.review_digits(&rows, progress.grid.domain.is_none(), progress.rule);
        }
        let separates = |&(separator, _): &(char, &str)| {
            let is_in_place = |(col, &code): (usize, &i64)| {
                (code == symbol::of_char(separator)) == (col % 2 == 1)
            };
            progress.codes.chunks(size.width).all(|row| row.iter().enumerate().all(is_in_place))
        };
        if progress.takes_anything
            && size.width >= 5
            && let Some((_, name)) = SEPARATORS.into_iter().find(separates)
        {
            let message = format!("the {name} are read as cells, so the grid is {size}");
            let row = self.source.rest_of_line(progress.row_starts[0]);
            self.suspect(message, row, "delete them if they only separate", progress.rule);
        }
    }

    /// Warns if numbers, each alone on its line, look like packed rows. If `is_unbounded`, the rules
    /// give no sign that numbers of their size are meant.
    pub(super) fn review_digits(&mut self, rows: &[Range<usize>], is_unbounded: bool, rule: Span) {
        let (text, length) = (self.source.text(), rows[0].len());
        let digits = || rows.iter().flat_map(|row| &text[row.clone()]);
        if length < 2 || rows.iter().any(|row| row.len() != length) {
            return;
        }
        let is_binary = length * rows.len() >= 4 && digits().all(|digit| b"01".contains(digit));
        let is_block = length >= 3 && rows.len() >= 2;
        let row = rows.iter().find(|row| text[row.start] == b'0');
        if let Some(row) = row.or(rows.first().filter(|_| is_unbounded && (is_binary || is_block)))
        {
            let word = self.source.quote(row.clone());
            let message = format!("{word} looks like a packed row, but is read as one number");
            let label = "put spaces between the digits, or write `packed` in the rules";
            self.suspect(message, row.clone(), label, rule);
        }
    }

    /// Warns if a turn that began at `start` found no line for its list, and so took it as empty.
    #[inline]
    pub(super) fn review_turn(
        &mut self,
        steps: &[InputStep],
        start: usize,
        done: usize,
        of: usize,
    ) {
        if let [Read { many: Many::RestOfLine, span, .. }, ..] = steps[0].reads()
            && !self.is_joining
            && self.source.text()[start..self.source.at].trim_ascii_start().is_empty()
        {
            let message =
                format!("the input ends after {done} of {of} lists, so the rest are empty");
            self.suspect(message, self.source.end_of_words(), "a blank line is not a list", *span);
        }
    }

    /// Warns if a value is given the name of another one, as in `w = 1, h = 0`.
    pub(super) fn review_name(&mut self, bytes: Range<usize>, rule: Span) {
        let reads = || self.input.steps.iter().flat_map(InputStep::reads);
        let name = self.source.word(&bytes).trim_end();
        if let Some(read) = reads().find(|read| read.span == rule)
            && let own = self.name_of(read.target)
            && own != name
            && reads().any(|other| self.name_of(other.target) == name)
        {
            let message = format!("this is called `{name}`, but is read as `{own}`");
            self.suspect(message, bytes, "values are read in the order of the rules", rule);
        }
    }

    /// Warns of a cell, in a grid that takes any character, that is probably not the character that
    /// it looks like.
    pub(super) fn review_cell(&mut self, c: char, bytes: Range<usize>, rule: Span) {
        if self.has_suspected || self.trusted_cells.contains(&c) {
            return;
        }
        let (message, label) = match ascii_twin(c) {
            Some(twin) => (
                format!(
                    "`{c}` is a full-width or typographic character, and differs from `{twin}`"
                ),
                "retype it if the plain one is meant",
            ),
            None if c.is_control() || c == char::REPLACEMENT_CHARACTER => (
                format!("a cell holds U+{:04X}, which is a sign of a wrong encoding", c as u32),
                "save the input as UTF-8",
            ),
            None => return,
        };
        match self.program.sources.texts().any(|text| text.contains(c)) {
            true => self.trusted_cells.push(c),
            false => self.suspect(message, bytes, label, rule),
        }
    }

    /// The warning for an encoding that was guessed long before the input showed its real one.
    pub(super) fn wrong_encoding(&self) -> Option<Diagnostic> {
        let (guess, better) = self.source.transcoder()?.wrong_guess()?;
        let message = format!(
            "line {} was read as {}, but the rest of the input has the encoding {}",
            guess.line,
            guess::name(guess.encoding),
            guess::name(better)
        );
        let end = self.source.end_of_words();
        Some(self.unreadable(message, end, "save the input as UTF-8", self.input.span))
    }

    /// Whether the rules put this between the turns of a `repeat`.
    fn is_joint(&self, c: char) -> bool {
        all_steps(&self.input.steps).iter().any(|step| match &step.kind {
            InputKind::Repeat(repeat) => repeat.joint.as_ref().is_some_and(|own| own.contains(c)),
            _ => false,
        })
    }

    /// Gives better advice if the line that an error shows was written in some foreign way.
    #[cold]
    pub(super) fn name_cause(&self, error: Diagnostic) -> Diagnostic {
        let Some(excerpt) = error.excerpt.as_ref().filter(|_| error.code == "bad-input") else {
            return error;
        };
        let (line, marked) =
            (excerpt.text.lines().last().unwrap_or(""), &excerpt.text[excerpt.bytes.clone()]);
        let is_foreign = |c: char| !self.vocabulary().may_read(c);
        let separates = |&(separator, _): &(char, &str)| {
            let is_value = |value: &str| value.is_empty() || symbol::parse(value).is_some();
            let is_in_number = marked.contains(separator) && error.message.contains("be a number");
            line.contains(separator)
                && !self.is_joint(separator)
                && (is_foreign(separator)
                    || is_in_number
                    || line.split(separator).map(str::trim).all(is_value))
        };
        let guess = self.source.transcoder().and_then(|transcoder| transcoder.legacy_guess());
        let is_guessed = |guess: &super::transcoder::Guess| Some(guess.line) <= line_of(&error);
        let help = if let Some((_, name)) = SEPARATORS[1..].iter().copied().find(separates) {
            format!(
                "{name} do not separate values: write spaces or commas, and a line for each row"
            )
        } else if let Some((c, twin)) = marked.chars().find_map(|c| Some((c, ascii_twin(c)?)))
            && !self.program.sources.texts().any(|text| text.contains(c))
        {
            format!("`{c}` is a full-width or typographic character: write `{twin}`")
        } else if self.has_met_json(0) {
            return error;
        } else if line.trim_start().starts_with('[') && !self.brackets.are_allowed {
            "if the input is written as JSON, say so with `input json { ... }`".to_owned()
        } else if marked.contains(|c| "\"'[]".contains(c) && is_foreign(c)) {
            "write the values without quotes or brackets".to_owned()
        } else if let Some(guess) = guess.filter(|guess| !marked.is_ascii() && is_guessed(guess)) {
            format!(
                "{}\nI took the encoding to be {}; if the text looks wrong, save it as UTF-8",
                error.help.as_deref().unwrap_or(""),
                guess::name(guess.encoding)
            )
        } else {
            return error;
        };
        error.help(help)
    }
}
