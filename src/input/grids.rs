//! Grids, in any layout that has only one reading.
//!
//! A grid either has each row on a line of its own, or has no such row at all and is read as one
//! stream of cells. A mixture is an error, and the row that differs is blamed.

use std::ops::Range;

use super::batch::{Batch, Datum};
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Cases, Grid, InputKind, InputStep, Layout, Size, symbol};

/// A grid that is being read.
struct Progress<'g> {
    grid: &'g Grid,
    rule: Span,
    /// The cells that one line should hold, once that is known.
    width: Option<usize>,
    codes: Vec<i64>,
    row_starts: Vec<usize>,
    /// The cells of the line in hand.
    line: Vec<Range<usize>>,
}

impl Reader<'_> {
    pub(super) fn grid(&mut self, grid: &Grid, step: &InputStep, batch: &mut Batch) -> Reading<()> {
        let size = match (grid.size, grid.starts_board) {
            (Some(sides), _) => Some(self.board_size(sides)?),
            (None, false) => Some(self.size),
            (None, true) => None,
        };
        if let Some(size) = size.filter(|&size| !grid.starts_board && size != self.size) {
            let message = format!("this grid is {size}, but the board is {}", self.size);
            let error =
                self.unreadable(message, self.source.end_of_words(), "by this line", step.span);
            return Err(error.help("every grid of a case has the size of its board"));
        }
        self.size = size.unwrap_or(self.size);
        let start = self.source.at;
        if size.is_some() && self.regular_grid(grid, batch) {
            return Ok(());
        }

        let width =
            size.map(|size| if grid.layout == Layout::Flat { size.cells() } else { size.width });
        let mut progress = Progress {
            grid,
            rule: step.span,
            width,
            codes: Vec::new(),
            row_starts: Vec::new(),
            line: Vec::new(),
        };
        match size {
            Some(size) => self.sized_grid(&mut progress, size)?,
            None => self.size = self.unsized_grid(&mut progress, self.is_last(step))?,
        }
        batch.data.push((
            Datum::Codes(Box::new((progress.codes, progress.row_starts))),
            start..self.source.at,
        ));
        Ok(())
    }

    fn regular_grid(&mut self, grid: &Grid, batch: &mut Batch) -> bool {
        let is_plain =
            grid.target.is_none() && grid.domain.is_none() && self.source.is_at_line_start();
        let Some(isa) = self.isa.filter(|_| is_plain) else { return false };
        let (first, start) = (batch.planes.len(), self.source.at);
        let Some(rows) =
            super::fast::Rows::new(grid.layout, self.size, &self.program.code.pieces, isa)
        else {
            return false;
        };
        // An error in reading is met again, and reported, by the general path.
        while self.source.text().len() - start < rows.least_bytes()
            && self.source.refill() == Ok(true)
        {}
        let mut end = rows.read(&self.source, &mut batch.planes);
        while end == Err(super::fast::Miss::CutShort) && self.source.refill() == Ok(true) {
            end = rows.read(&self.source, &mut batch.planes);
        }
        let Ok(end) = end else { return false };
        self.source.at = end;
        batch.data.push((Datum::Planes(first..batch.planes.len()), start..end));
        true
    }

    /// Whether nothing is read after this step.
    fn is_last(&self, step: &InputStep) -> bool {
        let reads =
            |other: &&InputStep| !matches!(other.kind, InputKind::Require(_) | InputKind::Do(_));
        matches!(self.input.cases, Cases::One)
            && self.input.steps.iter().rfind(reads).is_some_and(|last| last.span == step.span)
    }

    fn sized_grid(&mut self, progress: &mut Progress, size: Size) -> Reading<()> {
        let width = progress.width.unwrap_or(size.width);
        self.source.skip_line_ends()?;
        self.habits.is_free_form |= !self.source.is_at_line_start();
        let (mut lines, mut has_regular, mut odd, mut is_transposed) = (0, false, None, true);
        while progress.codes.len() < size.cells() {
            let (row, wanted) =
                (progress.codes.len() / width + 1, size.cells() - progress.codes.len());
            self.source.skip_line_ends()?;
            self.cells_of_line(
                progress,
                if self.habits.is_free_form { wanted } else { wanted.max(width) + 999 },
            )?;
            if progress.line.is_empty() {
                let missing = || self.ended(format_args!("row {row} of the grid"), progress.rule);
                return Err(odd.filter(|_| !self.habits.is_free_form).unwrap_or_else(missing));
            }
            if progress.line.len() == width && (odd.is_none() || !self.habits.is_free_form) {
                has_regular = true;
            } else if odd.is_none() {
                odd = Some(self.odd_row(progress, row));
            }
            let is_mixed = has_regular
                && (lines == 0 || !self.habits.is_free_form || self.habits.suspect.is_some());
            let is_overlong = progress.line.len() > wanted;
            is_transposed &= progress.line.len() == size.height;
            if let Some(odd) = odd.take_if(|_| is_mixed || is_overlong) {
                return Err(odd);
            }
            self.take_cells(progress)?;
            lines += 1;
        }
        match odd {
            Some(odd)
                if is_transposed
                    && lines > 1
                    && width > 1
                    && progress.grid.layout != Layout::Flat =>
            {
                Err(odd.help(format!(
                    "the grid should be {size}: are its rows and columns exchanged?"
                )))
            }
            _ => Ok(()),
        }
    }

    /// It runs to the end of the input, or to a blank line if more is read after it.
    fn unsized_grid(&mut self, progress: &mut Progress, is_last: bool) -> Reading<Size> {
        let mut height = 0;
        while self.source.skip_line_ends()? == 0 || is_last || height == 0 {
            self.cells_of_line(progress, crate::limits::CELLS + 1)?;
            if progress.line.is_empty() {
                break;
            }
            height += 1;
            let width = *progress.width.get_or_insert(progress.line.len());
            if progress.line.len() != width {
                return Err(self.odd_row(progress, height));
            } else if Size::checked(height as i64, width as i64).is_none() {
                return Err(self.impossible_size(height as i64, width as i64, progress.rule));
            }
            self.take_cells(progress)?;
        }
        progress
            .width
            .map(|width| Size { height, width })
            .ok_or_else(|| self.ended("the grid", progress.rule))
    }

    /// Finds up to `most` cells in what is left of this line.
    fn cells_of_line(&mut self, progress: &mut Progress, most: usize) -> Reading<()> {
        let pieces = &self.program.code.pieces;
        let is_board = progress.grid.target.is_none() && pieces.are_declared();
        let is_character = |code: i64| code < symbol::LEAST_NUMBER || (0..=9).contains(&code);
        let are_characters = is_board
            && pieces
                .kinds
                .iter()
                .all(|p| is_character(*p.codes.start()) && is_character(*p.codes.end()));
        let comma_is_cell = is_board && pieces.with_code(symbol::of_char(',')).is_some();

        let line = &mut progress.line;
        line.clear();
        while line.len() < most
            && let Some((token, word)) = self.source.peek()?
            && token != Token::LineEnd
        {
            self.source.at = word.end;
            if token == Token::Comma && !comma_is_cell {
                continue;
            }
            let is_only_word =
                line.is_empty() && matches!(self.source.peek()?, None | Some((Token::LineEnd, _)));
            let characters = self.source.word(&word).unwrap_or_default().char_indices();
            let is_packed = match progress.grid.layout {
                Layout::Spaced => {
                    are_characters
                        && is_only_word
                        && progress.width.is_none_or(|w| 2 * word.len() > w)
                }
                _ => are_characters || is_only_word || progress.width.is_some(),
            };
            match is_packed && characters.clone().next().is_some() {
                true => line.extend(
                    characters.map(|(at, c)| word.start + at..word.start + at + c.len_utf8()),
                ),
                false => line.push(word),
            }
        }
        if !line.is_empty() {
            self.source.finish_line()?;
        }
        Ok(())
    }

    fn odd_row(&self, progress: &Progress, row: usize) -> Diagnostic {
        let (found, width) = (progress.line.len(), progress.width.unwrap_or(0));
        let bytes = progress.line[0].start..progress.line[found - 1].end;
        let is_title =
            row == 1 && progress.line.iter().all(|cell| self.code_of(progress, cell).is_none());
        let help = match found {
            _ if is_title => "if this line is a title or a comment, delete it".to_owned(),
            _ if 2 * found < width && row > 1 => "is a row missing before this line?".to_owned(),
            _ => format!("every row of this grid has {width} cells"),
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        let message = format!("row {row} of the grid has {found} {cells}, but it needs {width}");
        self.unreadable(
            message,
            bytes,
            if found < width { "too short" } else { "too long" },
            progress.rule,
        )
        .help(help)
    }

    fn code_of(&self, progress: &Progress, cell: &Range<usize>) -> Option<i64> {
        let code = symbol::parse(self.source.word(cell)?)?;
        match progress.grid.target {
            None => self.program.code.pieces.with_code(code).map(|_| code),
            Some(_) => (progress.grid.symbols || code >= symbol::LEAST_NUMBER).then_some(code),
        }
    }

    fn take_cells(&self, progress: &mut Progress) -> Reading<()> {
        let (pieces, width) = (&self.program.code.pieces, progress.width.unwrap_or(1));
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
                    return Err(self
                        .unreadable(message, cell, "unknown piece", progress.rule)
                        .help(help));
                }
                None => {
                    return Err(self.not_a_number(
                        "a cell of this grid",
                        Token::Word,
                        cell,
                        progress.rule,
                    ));
                }
            }
        }
        Ok(())
    }
}
