//! The cells on one line of a grid, whether it is spaced or packed.

use std::ops::Range;

use super::layout::TITLE_HELP;
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::diagnostic::Span;
use crate::ir::{Grid, Layout, Pieces, Size, symbol};

/// A grid that is being read.
pub struct Progress<'g> {
    pub grid: &'g Grid,
    pub rule: Span,
    /// The cells that one line should hold, once that is known.
    pub width: Option<usize>,
    pub is_packed: bool,
    /// Its cells are pieces, none of which is more than one character long.
    are_characters: bool,
    comma_is_piece: bool,
    /// A cell may hold any character, a comma included.
    takes_anything: bool,
    pub codes: Vec<i64>,
    pub row_starts: Vec<usize>,
    /// The cells of the line in hand.
    pub line: Vec<Range<usize>>,
}

impl<'g> Progress<'g> {
    pub fn new(grid: &'g Grid, rule: Span, width: Option<usize>, pieces: &Pieces) -> Self {
        let holds_pieces = grid.target.is_none() && pieces.are_declared();
        let is_character = |code: &i64| *code < symbol::LEAST_NUMBER || (0..=9).contains(code);
        let mut ends =
            pieces.kinds.iter().flat_map(|piece| [piece.codes.start(), piece.codes.end()]);
        Progress {
            grid,
            rule,
            width,
            is_packed: grid.layout != Layout::Spaced,
            are_characters: holds_pieces && ends.all(is_character),
            comma_is_piece: holds_pieces && pieces.with_code(symbol::of_char(',')).is_some(),
            takes_anything: !holds_pieces && grid.symbols,
            codes: Vec::new(),
            row_starts: Vec::new(),
            line: Vec::new(),
        }
    }
}

impl Reader<'_> {
    /// Finds up to `most` cells in what is left of this line, and consumes nothing.
    pub(super) fn cells_of_line(&mut self, progress: &mut Progress, most: usize) -> Reading<()> {
        let (start, mut words) = (self.source.at, std::mem::take(&mut progress.line));
        let (mut commas, mut characters) = (Vec::new(), 0);
        words.clear();
        while words.len() < most
            && let Some((token @ (Token::Word | Token::Comma), word)) = self.source.peek()?
        {
            self.source.at = word.end;
            if token == Token::Word || progress.comma_is_piece {
                characters += self.source.text()[word.clone()]
                    .iter()
                    .filter(|&byte| byte & 0xc0 != 0x80)
                    .count();
                words.push(word);
            } else if progress.takes_anything && progress.is_packed {
                commas.push(word);
            }
        }
        self.source.at = start;

        let are_separators = match progress.width {
            Some(width) => characters + commas.len() != width,
            None => characters == words.len() && commas.len() + 1 == words.len(),
        };
        if !are_separators && !commas.is_empty() {
            characters += commas.len();
            words.extend(commas);
            words.sort_by_key(|word| word.start);
        }
        let is_split = match progress.width {
            _ if characters == words.len() => false,
            _ if progress.is_packed => true,
            // One word that is far too short for a row is more likely a number from another line.
            Some(width) if words.len() == 1 => progress.are_characters && 2 * characters > width,
            Some(width) => progress.are_characters && characters == width,
            None => progress.are_characters && words.len() == 1,
        };
        let split = |word: &Range<usize>| {
            let (start, characters) = (word.start, self.source.word(word).char_indices());
            characters.map(move |(at, c)| start + at..start + at + c.len_utf8())
        };
        progress.line =
            if is_split { words.iter().flat_map(split).take(most).collect() } else { words };
        Ok(())
    }

    /// Whether a grid of numbers, declared spaced, has on each line just a digit for each cell.
    pub(super) fn has_packed_digits(&mut self, progress: &Progress, size: Size) -> Reading<bool> {
        if progress.is_packed || progress.are_characters || size.width == 1 {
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

    /// Whether the line in hand is the first of the input, and is mostly not cells.
    pub(super) fn is_title(&self, progress: &Progress) -> bool {
        let unknown = progress.line.iter().filter(|cell| self.code_of(progress, cell).is_none());
        progress.codes.is_empty()
            && 2 * unknown.count() >= progress.line.len()
            && self.is_in_title(progress.line[0].start)
    }

    fn code_of(&self, progress: &Progress, cell: &Range<usize>) -> Option<i64> {
        let code = symbol::parse(self.source.word(cell))?;
        match progress.grid.target {
            None => self.program.code.pieces.with_code(code).map(|_| code),
            Some(_) => (progress.grid.symbols || code >= symbol::LEAST_NUMBER).then_some(code),
        }
    }

    /// Consumes the cells of the line in hand.
    pub(super) fn take_cells(&mut self, progress: &mut Progress) -> Reading<()> {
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
                Some(code) => progress.codes.push(code),
                None if progress.grid.target.is_none() && pieces.are_declared() => {
                    let message = format!("{} is not a piece", self.source.quote(cell.clone()));
                    let help = format!("a cell holds {}", pieces.describe(0..pieces.kinds.len()));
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
