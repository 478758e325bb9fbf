//! The cells on one line of a grid, whether it is spaced or packed.

use std::ops::Range;

use super::characters::{cell_length, essence, is_compound};
use super::fast;
use super::layout::TITLE_HELP;
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::diagnostic::Span;
use crate::ir::{Grid, Item, Layout, Pieces, Size, Value, symbol};
use crate::support::sort;

/// A grid that is being read.
pub struct GridProgress<'g> {
    pub grid: &'g Grid,
    pub rule: Span,
    /// The cells that one line should hold, once that is known.
    pub width: Option<usize>,
    /// The rules say how wide it is.
    is_sized: bool,
    pub is_packed: bool,
    /// Its cells are pieces, none of which is more than one character long.
    pub are_characters: bool,
    /// A comma is a piece, or may be a part of a word.
    comma_is_piece: bool,
    /// A cell may hold any character, a comma included.
    pub takes_anything: bool,
    /// For a packed grid of any characters, once a line has shown it: whether commas only separate.
    commas_separate: Option<bool>,
    pub codes: Vec<i64>,
    /// What the cells of a named grid of words stand for.
    pub values: Vec<Value>,
    pub words: Vec<Range<usize>>,
    pub row_starts: Vec<usize>,
    /// The cells of the line in hand.
    pub line: Vec<Range<usize>>,
}

impl<'g> GridProgress<'g> {
    pub fn new(grid: &'g Grid, rule: Span, width: Option<usize>, pieces: &Pieces) -> Self {
        let holds_pieces = grid.target.is_none() && pieces.are_declared() && grid.words.is_none();
        let comma_is_piece = match &grid.words {
            Some(Item::Choice(choices)) => choices.iter().any(|(word, _)| word.contains(',')),
            Some(_) => true,
            None => holds_pieces && pieces.with_code(symbol::of_char(',')).is_some(),
        };
        let is_character = |code: &i64| *code < symbol::LEAST_NUMBER || (0..=9).contains(code);
        let mut ends = pieces.all.iter().flat_map(|piece| [piece.codes.start(), piece.codes.end()]);
        GridProgress {
            grid,
            rule,
            width,
            is_sized: width.is_some(),
            is_packed: grid.layout != Layout::Spaced,
            are_characters: holds_pieces && ends.all(is_character),
            comma_is_piece,
            takes_anything: !holds_pieces && grid.symbols && grid.words.is_none(),
            commas_separate: None,
            codes: Vec::new(),
            values: Vec::new(),
            words: Vec::new(),
            row_starts: Vec::new(),
            line: Vec::new(),
        }
    }

    pub fn may_hold_commas(&self) -> bool {
        self.comma_is_piece || self.takes_anything && self.is_packed
    }

    pub fn commas_are_cells(&self) -> bool {
        self.may_hold_commas() && self.commas_separate != Some(true)
    }
}

impl Reader<'_> {
    /// Finds up to `most` cells in what is left of this line, and consumes nothing.
    pub(super) fn cells_of_line(
        &mut self,
        progress: &mut GridProgress,
        most: usize,
    ) -> Reading<()> {
        let (start, mut words) = (self.source.at, std::mem::take(&mut progress.line));
        let (mut commas, mut characters) = (Vec::new(), 0);
        words.clear();
        while words.len() < most
            && let Some((token @ (Token::Word | Token::Comma), mut word)) = self.source.peek()?
        {
            self.source.at = word.end;
            // In a grid of words, a comma belongs to whatever it touches.
            while progress.grid.words.is_some()
                && progress.comma_is_piece
                && let Some((Token::Word | Token::Comma, more)) = self.source.peek()?
                && more.start == word.end
            {
                (self.source.at, word.end) = (more.end, more.end);
            }
            if token == Token::Word || progress.comma_is_piece {
                characters += match self.source.text()[word.clone()].is_ascii() {
                    true => word.len(),
                    false => self.packed_cells(progress, &word).count(),
                };
                words.push(word);
            } else if progress.takes_anything && progress.is_packed {
                commas.push(word);
            }
        }
        self.source.at = start;

        if progress.commas_separate.is_none() && !commas.is_empty() {
            let is_followed_by_space = |comma: &Range<usize>| {
                matches!(self.source.text()[comma.end], b' ' | b'\t')
                    && self.source.gap_before(comma.start) == (comma.start, false)
            };
            let is_listed = characters == words.len() && !words.is_empty();
            progress.commas_separate = Some(match progress.width.filter(|_| progress.is_sized) {
                Some(width) => {
                    characters + commas.len() != width
                        && (is_listed
                            || words
                                .iter()
                                .all(|word| self.packed_cells(progress, word).count() == width))
                }
                // With no width to go by, only `a, b` is neither a packed row nor a spaced one.
                None => {
                    is_listed
                        && commas.len() + 1 == words.len()
                        && commas.iter().all(is_followed_by_space)
                }
            });
        }
        if progress.commas_are_cells() && !commas.is_empty() {
            characters += commas.len();
            words.extend(commas);
            sort::by_key(&mut words, |word| word.start);
        }
        let is_split = match progress.width {
            _ if characters == words.len() => false,
            _ if progress.is_packed => true,
            // One word that is far too short for a row is more likely a number from another line.
            Some(width) if words.len() == 1 => progress.are_characters && 2 * characters > width,
            Some(width) => progress.are_characters && characters == width,
            None => progress.are_characters && words.len() == 1,
        };
        progress.line = match is_split {
            true => {
                words.iter().flat_map(|word| self.packed_cells(progress, word)).take(most).collect()
            }
            false => words,
        };
        Ok(())
    }

    /// The cells of a word, if it is a packed row.
    fn packed_cells(
        &self,
        progress: &GridProgress,
        word: &Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let (text, start, mut at) = (self.source.word(word), word.start, 0);
        let (pieces, is_ascii) = (&self.program.code.pieces, text.is_ascii());
        let is_piece = move |cell: &str| {
            !progress.takes_anything
                && symbol::parse(&essence(cell))
                    .is_some_and(|code| pieces.with_code(code).is_some())
        };
        std::iter::from_fn(move || {
            let from = Some(at).filter(|&at| at < text.len())?;
            at += if is_ascii { 1 } else { cell_length(&text[at..], is_piece) };
            Some(start + from..start + at)
        })
    }

    /// Whether a grid of numbers, declared spaced, has on each line just a digit for each cell.
    pub(super) fn has_packed_digits(
        &mut self,
        progress: &GridProgress,
        size: Size,
    ) -> Reading<bool> {
        let has_words = progress.grid.words.is_some();
        if progress.is_packed || progress.are_characters || has_words || size.width == 1 {
            return Ok(false);
        }
        let (start, mut rows) = (self.source.at, 0);
        while rows < size.height
            && let Some((_, word)) = self.source.peek_word()?
        {
            self.source.at = word.end;
            let word = self.source.word(&word);
            let is_row = word.len() == size.width && word.bytes().all(|byte| byte.is_ascii_digit());
            if !is_row || !self.source.finish_line()? {
                break;
            }
            rows += 1;
        }
        self.source.at = start;
        Ok(rows == size.height)
    }

    /// Whether a grid that is declared spaced can only be packed: it starts with lines of one word
    /// each, and one of those is no cell but a long string of them.
    pub(super) fn must_be_packed(&mut self, progress: &GridProgress, size: Size) -> Reading<bool> {
        let has_words = progress.grid.words.is_some();
        if progress.is_packed || progress.are_characters || has_words || size.width == 1 {
            return Ok(false);
        }
        let (start, mut rows, mut is_packed) = (self.source.at, 0, false);
        while rows < size.height
            && let Some((_, word)) = self.source.peek_word()?
        {
            (self.source.at, rows) = (word.end, rows + 1);
            if !self.source.finish_line()? {
                break;
            } else if self.code_of(progress, &word).is_none() {
                let parts = self.packed_cells(progress, &word);
                let cells = parts.filter(|part| self.code_of(progress, part).is_some()).count();
                is_packed = 2 * cells > size.width.max(self.source.word(&word).chars().count());
                break;
            } else if rows == 1
                && word.len() == size.cells()
                && self.source.text()[word.start] == b'0'
            {
                // With its zeros in front, the whole grid happens to spell the number of one cell.
                is_packed = self.source.peek_word()?.is_none();
            }
        }
        self.source.at = start;
        Ok(is_packed)
    }

    /// Whether the line in hand is the first of the input, and is mostly not cells.
    pub(super) fn is_title(&self, progress: &GridProgress) -> bool {
        let unknown = progress.line.iter().filter(|cell| self.code_of(progress, cell).is_none());
        progress.codes.is_empty()
            && progress.grid.words.is_none()
            && 2 * unknown.count() >= progress.line.len()
            && self.is_in_title(progress.line[0].start)
    }

    fn code_of(&self, progress: &GridProgress, cell: &Range<usize>) -> Option<i64> {
        let word = self.source.word(cell);
        let code = symbol::parse(word).or_else(|| symbol::parse(&essence(word)))?;
        match progress.grid.target {
            None => self.program.code.pieces.with_code(code).map(|_| code),
            Some(_) => (progress.grid.symbols || code >= symbol::LEAST_NUMBER).then_some(code),
        }
    }

    /// Consumes the cells of a line that is exactly one row of numbers, written in the plainest way.
    /// Says whether it was such a line. The reference engine always takes the general path.
    pub(super) fn take_plain_row(&mut self, progress: &mut GridProgress, width: usize) -> bool {
        if self.isa.is_none() || progress.is_packed || progress.grid.words.is_some() {
            return false;
        }
        let (text, pieces) = (self.source.text(), &self.program.code.pieces);
        let (start, before) = (self.source.at, progress.codes.len());
        let is_allowed = |code| progress.grid.target.is_some() || pieces.with_code(code).is_some();
        let end = (0..width).try_fold(start, |end, cell| {
            let at = end + usize::from(cell > 0 && text[end] == b' ');
            let (code, end) = fast::cell_number(text, at).filter(|&(code, _)| is_allowed(code))?;
            progress.codes.push(code);
            Some(end)
        });
        match end.filter(|&end| fast::next_line(text, end).is_some()) {
            Some(end) => {
                progress.row_starts.push(start);
                self.source.at = end;
            }
            None => progress.codes.truncate(before),
        }
        progress.codes.len() > before
    }

    /// Adds a cell to a grid of words.
    fn take_word(&self, progress: &mut GridProgress, cell: &Range<usize>) -> Reading<()> {
        let Grid { words, target, .. } = progress.grid;
        let name = if target.is_some() { self.name_of(*target) } else { "grid" };
        let value =
            self.meaning(words.as_ref().unwrap_or(&Item::Word), name, cell, progress.rule)?.value();
        progress.codes.push(if target.is_some() { 0 } else { value.as_int() });
        progress.words.push(cell.clone());
        progress.values.extend(target.map(|_| value));
        Ok(())
    }

    /// Consumes the cells of the line in hand.
    pub(super) fn take_cells(&mut self, progress: &mut GridProgress) -> Reading<()> {
        let (pieces, width) = (&self.program.code.pieces, progress.width.unwrap_or(1));
        let is_title = self.is_title(progress);
        let mut until_row = progress.codes.len().next_multiple_of(width);
        for index in 0..progress.line.len() {
            let cell = progress.line[index].clone();
            if progress.codes.len() == until_row {
                progress.row_starts.push(cell.start);
                until_row += width;
            }
            match self.code_of(progress, &cell) {
                _ if progress.grid.words.is_some() => self.take_word(progress, &cell)?,
                Some(code) => {
                    if progress.takes_anything
                        && let Some(c) = symbol::as_char(code).filter(|c| !c.is_ascii_graphic())
                    {
                        self.review_cell(c, cell.clone(), progress.rule);
                    }
                    progress.codes.push(code);
                }
                None if is_compound(self.source.word(&cell)) => {
                    let word = self.source.quote(cell.clone());
                    let message =
                        format!("{word} is made of several characters, but a cell holds one");
                    return Err(self
                        .unreadable(message, cell, "joined characters", progress.rule)
                        .help("use a character that is no flag and has no skin tone, joiner or combining mark"));
                }
                None if progress.grid.target.is_none() && pieces.are_declared() => {
                    let message = format!("{} is not a piece", self.source.quote(cell.clone()));
                    let help = format!("a cell holds {}", pieces.describe(0..pieces.all.len()));
                    let help = if is_title { format!("{help}; {TITLE_HELP}") } else { help };
                    return Err(self
                        .unreadable(message, cell, "unknown piece", progress.rule)
                        .help(help));
                }
                None => return Err(self.not_a_number("a cell of this grid", cell, progress.rule)),
            }
            self.source.at = cell.end;
        }
        Ok(())
    }
}
