//! Lines of numbers and words.
//!
//! Numbers may wrap onto other lines. But once a declared line has been seen to fill one line of
//! text, a line that is too short or too long is an error: reading on would shift all that follows.

use std::fmt::Display;
use std::ops::Range;

use super::batch::{Batch, Datum};
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, Span, listed};
use crate::ir::{Cell, Item, Many, Read, Value};

/// How this input has been laid out so far.
#[derive(Default)]
pub struct Habits {
    /// The declared lines that have each filled exactly one line of text.
    regular: Vec<Span>,
    /// Some declared line or grid has started in the middle of a line of text.
    pub is_free_form: bool,
    /// A line of this case that was accepted although it did not fill one line of text.
    pub suspect: Option<Diagnostic>,
}

/// Where a declared line began.
pub struct Start {
    at: usize,
    at_line_start: bool,
}

impl Reader<'_> {
    pub(super) fn begin_line(&mut self) -> Reading<Start> {
        if !self.source.text().get(self.source.at).is_some_and(u8::is_ascii_digit) {
            self.source.skip_line_ends()?;
        }
        let at_line_start = self.source.is_at_line_start();
        self.habits.is_free_form |= !at_line_start;
        Ok(Start { at: self.source.at, at_line_start })
    }

    pub(super) fn note_regular(&mut self, rule: Span) {
        if !self.habits.regular.contains(&rule) {
            self.habits.regular.push(rule);
        }
    }

    pub(super) fn end_line(&mut self, start: &Start, rule: Span) -> Reading<()> {
        let has_wrapped = self.source.text()[start.at..self.source.at].contains(&b'\n');
        let is_complete = self.source.finish_line()?;
        if start.at_line_start && is_complete && !has_wrapped {
            self.note_regular(rule);
        } else if start.at_line_start && !is_complete {
            if self.habits.regular.contains(&rule) && !self.habits.is_free_form {
                return Err(self.wrong_length(start, has_wrapped, rule));
            } else if self.habits.suspect.is_none() && !self.habits.is_free_form {
                self.habits.suspect = Some(self.wrong_length(start, has_wrapped, rule));
            }
        }
        Ok(())
    }

    fn wrong_length(&self, start: &Start, is_short: bool, rule: Span) -> Diagnostic {
        let (amount, label) =
            if is_short { ("few", "something is missing") } else { ("many", "something is extra") };
        self.unreadable(
            format!("this line has too {amount} numbers"),
            self.source.rest_of_line(start.at),
            label,
            rule,
        )
        .help(format!("the rules expect a line like `{}`", self.program.sources.slice(rule)))
    }

    /// An error that follows an odd line is most likely that line's fault.
    pub(super) fn blame(&self, error: Diagnostic) -> Diagnostic {
        let line = |error: &Diagnostic| error.excerpt.as_ref().map(|excerpt| excerpt.first_line);
        match &self.habits.suspect {
            Some(suspect)
                if error.code == "bad-input"
                    && line(&error) <= line(suspect).map(|line| line + 3) =>
            {
                suspect.clone()
            }
            _ => error,
        }
    }

    pub(super) fn ended(&self, what: impl Display, rule: Span) -> Diagnostic {
        let is_empty = self.source.text().trim_ascii().is_empty();
        let (message, help) = match is_empty {
            true => (
                "the input is empty".to_owned(),
                "give the judge's input as a file, or with `< FILE`",
            ),
            false => (
                format!("the input ends before {what}"),
                "is the input cut short, or a count too large?",
            ),
        };
        self.unreadable(message, self.source.end_of_words(), &format!("{what} should follow"), rule)
            .help(help)
    }

    pub(super) fn word(
        &mut self,
        what: impl Display,
        rule: Span,
    ) -> Reading<(Token, Range<usize>)> {
        let (token, bytes) = self.source.peek_word()?.ok_or_else(|| self.ended(what, rule))?;
        self.source.at = bytes.end;
        Ok((token, bytes))
    }

    pub(super) fn number(
        &mut self,
        what: impl Display,
        rule: Span,
    ) -> Reading<(i64, Range<usize>)> {
        if let Some((number, bytes)) =
            self.isa.and_then(|_| super::fast::number(self.source.text(), self.source.at))
        {
            self.source.at = bytes.end;
            return Ok((number, bytes));
        }
        let (token, bytes) = self.word(&what, rule)?;
        match self.source.word(&bytes).and_then(|word| word.parse().ok()) {
            Some(number) => Ok((number, bytes)),
            None => Err(self.not_a_number(what, token, bytes, rule)),
        }
    }

    pub(super) fn not_a_number(
        &self,
        what: impl Display,
        token: Token,
        bytes: Range<usize>,
        rule: Span,
    ) -> Diagnostic {
        let is_first = self.source.text()[..bytes.start].trim_ascii().is_empty();
        let help = match token {
            Token::Number => "a number must fit in 64 bits",
            _ if is_first => {
                "if this line is a title or a comment, delete it: the input starts with its data"
            }
            _ => "write a whole number in digits",
        };
        let message =
            format!("{what} must be a number, but it is {}", self.source.quote(bytes.clone()));
        self.unreadable(message, bytes, "not a number", rule).help(help)
    }

    pub(super) fn literal(&mut self, words: &str, rule: Span) -> Reading<()> {
        for wanted in
            words.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
        {
            let (_, bytes) = self.word(format_args!("`{wanted}`"), rule)?;
            if self.source.word(&bytes) != Some(wanted) {
                let message = format!(
                    "I expected `{wanted}`, but found {}",
                    self.source.quote(bytes.clone())
                );
                return Err(self
                    .unreadable(message, bytes, "here", rule)
                    .help("the rules ask for these very words"));
            }
        }
        Ok(())
    }

    pub(super) fn on_board(
        &self,
        row: i64,
        col: i64,
        bytes: Range<usize>,
        rule: Span,
    ) -> Reading<usize> {
        let cell = i32::try_from(row)
            .ok()
            .zip(i32::try_from(col).ok())
            .map(|(row, col)| Cell::new(row, col));
        cell.and_then(|cell| self.size.index(cell)).ok_or_else(|| {
            self.unreadable(
                format!("row {row}, column {col} is off the board"),
                bytes,
                "no such cell",
                rule,
            )
            .help(format!("the board is {}, and rows and columns count from 1", self.size))
        })
    }

    pub(super) fn line(&mut self, reads: &[Read], rule: Span, batch: &mut Batch) -> Reading<()> {
        let start = self.begin_line()?;
        for read in reads {
            let count = match read.many {
                Many::One => {
                    self.item(read, batch)?;
                    continue;
                }
                Many::Counted(count) => Some(self.count(count)?),
                Many::RestOfLine => None,
            };
            let slot = batch.data.len();
            batch.data.push((Datum::Count(0), start.at..start.at));
            while match count {
                Some(count) => batch.data.len() - slot <= count,
                None => self.source.is_inside_word() || self.source.peek_in_line()?.is_some(),
            } {
                self.check_length(batch.data.len() - slot, read.span)?;
                self.item(read, batch)?;
            }
            batch.data[slot].0 = Datum::Count(batch.data.len() - slot - 1);
        }
        // A list of no items takes no line.
        if self.source.at == start.at { Ok(()) } else { self.end_line(&start, rule) }
    }

    fn item(&mut self, read: &Read, batch: &mut Batch) -> Reading<()> {
        let (name, rule) = (self.name_of(read.target), read.span);
        let what = format_args!("`{name}`");
        let datum = match &read.item {
            Item::Literal(words) => return self.literal(words, rule),
            Item::Number(_) if !read.packed => {
                let (number, bytes) = self.number(what, rule)?;
                read.target.into_iter().for_each(|var| self.numbers[var.0] = number);
                (Datum::Number(number), bytes)
            }
            Item::Cell(_) => {
                let ((row, first), (col, last)) =
                    (self.number(what, rule)?, self.number(what, rule)?);
                let cell = self.on_board(row, col, first.start..last.end, rule)?;
                (Datum::Value(Value::Cell(self.size.cell(cell))), first.start..last.end)
            }
            item => {
                let bytes = if read.packed {
                    self.character(what, rule)?
                } else {
                    self.word(what, rule)?.1
                };
                (self.meaning(item, name, &bytes, rule)?, bytes)
            }
        };
        batch.data.push(datum);
        Ok(())
    }

    fn character(&mut self, what: impl Display, rule: Span) -> Reading<Range<usize>> {
        // Finding the whole word again for each of its characters would take quadratic time.
        let start = if self.source.is_inside_word() {
            self.source.at
        } else {
            self.word(what, rule)?.1.start
        };
        let continuation =
            self.source.text()[start + 1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80);
        self.source.at = start + 1 + continuation.count();
        Ok(start..self.source.at)
    }

    fn meaning(&self, item: &Item, name: &str, bytes: &Range<usize>, rule: Span) -> Reading<Datum> {
        let word = String::from_utf8_lossy(&self.source.text()[bytes.clone()]);
        match item {
            Item::Choice(choices) => match choices.iter().find(|(choice, _)| *choice == word) {
                Some((_, value)) => Ok(Datum::Value(value.clone())),
                None => {
                    let message =
                        format!("`{name}` cannot be {}", self.source.quote(bytes.clone()));
                    let words =
                        listed(choices.iter().map(|(choice, _)| format!("`{choice}`")), "or");
                    Err(self
                        .unreadable(message, bytes.clone(), "not a known word", rule)
                        .help(format!("write {words}")))
                }
            },
            Item::Word => Ok(Datum::Value(Value::Text(word.as_ref().into()))),
            _ => word.parse().map(Datum::Number).map_err(|_| {
                self.not_a_number(format!("`{name}`"), Token::Word, bytes.clone(), rule)
            }),
        }
    }
}
