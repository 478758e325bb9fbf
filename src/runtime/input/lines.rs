//! Reads the numbers, words and lists of a declared line.

use std::fmt::Display;
use std::ops::Range;

use super::batch::{Batch, Datum};
use super::characters::{are_same_word, cell_length, essence};
use super::layout::TITLE_HELP;
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, Span, listed};
use crate::ir::{Coordinates, Entry, Item, Many, Read, Value};
use crate::support::limits;

/// More bytes than any emoji has.
const LONGEST_CELL: usize = 128;

impl Reader<'_> {
    pub(super) fn ended(&self, what: impl Display, rule: Span) -> Diagnostic {
        let is_empty = self.source.text().iter().all(|&byte| byte <= b' ');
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

    pub(super) fn word(&mut self, what: impl Display, rule: Span) -> Reading<Range<usize>> {
        if self.is_in_json() {
            return self.json_word(what, rule);
        }
        let (_, bytes) = self.source.peek_word()?.ok_or_else(|| self.ended(what, rule))?;
        self.source.at = bytes.end;
        Ok(bytes)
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
        let bytes = self.word(&what, rule)?;
        match essence(self.source.word(&bytes)).parse() {
            Ok(number) => Ok((number, bytes)),
            Err(_) => Err(self.not_a_number(what, bytes, rule)),
        }
    }

    pub(super) fn not_a_number(
        &self,
        what: impl Display,
        bytes: Range<usize>,
        rule: Span,
    ) -> Diagnostic {
        let digits = self.source.word(&bytes).trim_start_matches(['-', '+']);
        let help = if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            "a number must fit in 64 bits; if each digit is a cell, write `packed` in the rules"
        } else if self.source.gap_before(bytes.start).1 && self.is_in_title(bytes.start) {
            TITLE_HELP
        } else {
            "write a whole number in digits"
        };
        let message =
            format!("{what} must be a number, but it is {}", self.source.quote(bytes.clone()));
        self.unreadable(message, bytes, "not a number", rule).help(help)
    }

    pub(super) fn literal(&mut self, words: &str, rule: Span) -> Reading<()> {
        for wanted in
            words.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
        {
            let bytes = self.word(format_args!("`{wanted}`"), rule)?;
            if !are_same_word(self.source.word(&bytes), wanted) {
                return Err(self.not_these_words(wanted, bytes, rule));
            }
        }
        Ok(())
    }

    /// The place of the cell with this layer, row and column, as the input counts them.
    pub(super) fn on_board(
        &self,
        cell: [i64; 3],
        bytes: Range<usize>,
        rule: Span,
    ) -> Reading<usize> {
        let (size, coordinates) = (self.size, self.input.coordinates);
        coordinates.place(cell, size).ok_or_else(|| {
            let message = format!("{} is off the board", Coordinates::in_words(cell, size));
            let (layers, first) =
                (if size.has_layers() { "layers, " } else { "" }, 1 - coordinates.shift());
            self.unreadable(message, bytes, "no such cell", rule).help(format!(
                "the board is {size}, and {layers}rows and columns count from {first}"
            ))
        })
    }

    /// The fast path for a whole line of single numbers or choices in plain digits. Gives the end of the line.
    #[inline(always)]
    pub(super) fn regular_line(&mut self, reads: &[Read], batch: &mut Batch) -> Option<usize> {
        self.isa.filter(|_| self.source.is_at_line_start())?;
        let (text, mut at) = (self.source.text(), self.source.at);
        for read in reads {
            let Read {
                item: item @ (Item::Number(_) | Item::Choice(_)),
                many: Many::One,
                packed: false,
                part: None,
                ..
            } = read
            else {
                return None;
            };
            let (number, bytes) = super::fast::number(text, at)?;
            at = bytes.end;
            if let Item::Choice(choices) = item {
                let is_it = |word: &str| word.bytes().eq(text[bytes.clone()].iter().copied());
                let (_, value) = choices.iter().find(|(word, _)| is_it(word))?;
                if let Some(var) = read.target.filter(|&var| self.calculator.keeps(var)) {
                    self.calculator.set(var, value.clone());
                }
                batch.data.push((Datum::Value(value.clone()), bytes));
            } else {
                read.target.into_iter().for_each(|var| self.calculator.numbers[var.0] = number);
                batch.data.push((Datum::Number(number), bytes));
            }
        }
        super::fast::next_line(text, at)
    }

    /// Reads a list in the line that begins at `start`. With no `count`, it takes the rest of it.
    #[inline]
    pub(super) fn list(
        &mut self,
        read: &Read,
        count: Option<Entry>,
        start: usize,
        batch: &mut Batch,
    ) -> Reading<()> {
        let count = count.map(|count| self.count(count)).transpose()?;
        let slot = batch.data.len();
        batch.data.push((Datum::Count(0), start..start));
        if self.starts_json(count == Some(0))? {
            self.json_items(read, count, batch)?;
            batch.data[slot].0 = Datum::Count(batch.data.len() - slot - 1);
            return Ok(());
        }
        while match count {
            Some(count) => batch.data.len() - slot <= count,
            None => self.source.is_inside_word() || self.source.peek_in_line()?.is_some(),
        } {
            self.check_length(batch.data.len() - slot, read.span)?;
            self.item(read, batch)?;
        }
        batch.data[slot].0 = Datum::Count(batch.data.len() - slot - 1);
        if count.is_none() {
            // No count would show that the list lacks a value.
            self.refuse_empty_cells(start..self.source.at, read.span)?;
            if let [(Datum::Number(_), only)] = &batch.data[slot + 1..] {
                self.review_digits(std::slice::from_ref(only), false, read.span);
            }
        }
        Ok(())
    }

    pub(super) fn item(&mut self, read: &Read, batch: &mut Batch) -> Reading<()> {
        let (name, rule) = (self.name_of(read.target), read.span);
        let what = format_args!("`{name}`");
        let is_punctuated = self.is_punctuated(read);
        let number = |this: &mut Self| match is_punctuated {
            true => this.punctuated_number(what, rule),
            false => this.number(what, rule),
        };
        let datum = match &read.item {
            Item::Literal(text) if is_punctuated => return self.punctuation(text, rule),
            item @ Item::Choice(_) if is_punctuated => self.punctuated_choice(item, name, rule)?,
            Item::Literal(words) => return self.literal(words, rule),
            Item::Number(_) if !read.packed => {
                let (number, bytes) = number(self)?;
                read.target.into_iter().for_each(|var| self.calculator.numbers[var.0] = number);
                (Datum::Number(number), bytes)
            }
            Item::Cell(_) => {
                let has_brackets = self.opens_cell(rule)?;
                let (coordinates, mut cell) = (self.input.coordinates, [0; 3]);
                cell[0] = 1 - coordinates.shift();
                let written = &mut cell[usize::from(!self.size.has_layers())..];
                let mut bytes;
                (written[0], bytes) = number(self)?;
                for line in &mut written[1..] {
                    (*line, Range { end: bytes.end, .. }) = number(self)?;
                }
                if has_brackets {
                    self.close(rule)?;
                }
                coordinates.reorder(written);
                let cell = self.on_board(cell, bytes.clone(), rule)?;
                (Datum::Value(Value::Cell(self.size.cell(cell))), bytes)
            }
            Item::Line if !self.is_in_json() => {
                let bytes = self.whole_line(what, rule)?;
                (Datum::Value(Value::Text(self.source.word(&bytes).into())), bytes)
            }
            item => {
                let bytes = if read.packed && !self.is_in_json() {
                    self.character(item, what, rule)?
                } else {
                    self.word(what, rule)?
                };
                (self.meaning(item, name, &bytes, rule)?, bytes)
            }
        };
        batch.data.push(datum);
        Ok(())
    }

    /// What is left of the line, without the spaces at its end. One that nothing has been read from
    /// keeps its indentation.
    fn whole_line(&mut self, what: impl Display, rule: Span) -> Reading<Range<usize>> {
        let (mut start, is_whole) = self.source.gap_before(self.source.at);
        if !is_whole {
            start = self.source.peek_in_line()?.map_or(self.source.at, |(_, word)| word.start);
        }
        let mut end = start.max(self.source.at);
        while let Some((Token::Word | Token::Comma, word)) = self.source.peek()? {
            (self.source.at, end) = (word.end, word.end);
            if end - start > limits::ITEMS {
                let message = format!("this line is longer than {} bytes", limits::ITEMS);
                let error = self.over_limit(message, start..start, "it starts here", rule);
                return Err(error.help("read its values as a list"));
            }
        }
        if is_whole && start == end {
            return Err(self.ended(what, rule));
        }
        Ok(start..end)
    }

    fn character(&mut self, item: &Item, what: impl Display, rule: Span) -> Reading<Range<usize>> {
        // Finding the whole word again for each of its characters would take quadratic time.
        let start = if self.source.is_inside_word() {
            self.source.at
        } else {
            self.word(what, rule)?.start
        };
        let rest = &self.source.text()[start..];
        let length = if rest[..rest.len().min(2)].is_ascii() {
            1
        } else {
            let near =
                rest[..rest.len().min(LONGEST_CELL)].split(|&byte| byte <= b' ' || byte == b',');
            let word = near.flat_map(<[u8]>::utf8_chunks).next().map_or("", |part| part.valid());
            let is_known = |cell: &str| matches!(item, Item::Choice(choices) if choices.iter().any(|(own, _)| are_same_word(own, cell)));
            cell_length(word, is_known).max(1)
        };
        self.source.at = start + length;
        Ok(start..self.source.at)
    }

    pub(super) fn meaning(
        &self,
        item: &Item,
        name: &str,
        bytes: &Range<usize>,
        rule: Span,
    ) -> Reading<Datum> {
        let word = &*self.text_of(bytes);
        match item {
            Item::Choice(choices) => match choices
                .iter()
                .find(|(choice, _)| choice == word)
                .or_else(|| choices.iter().find(|(choice, _)| are_same_word(choice, word)))
            {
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
            Item::Word | Item::Line => Ok(Datum::Value(Value::Text(word.into()))),
            _ => essence(word)
                .parse()
                .map(Datum::Number)
                .map_err(|_| self.not_a_number(format!("`{name}`"), bytes.clone(), rule)),
        }
    }
}
