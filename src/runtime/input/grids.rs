//! Reads a grid, in any layout that has only one reading.

use super::batch::{Batch, Datum, GridCodes};
use super::empty_cells::Columns;
use super::fast::{Miss, Rows};
use super::layout::{IrregularLine, Mismatch};
use super::reader::{Reader, Reading};
use super::rows::GridProgress;
use crate::diagnostic::Span;
use crate::ir::{Cases, Entry, Grid, Input, InputKind, InputStep, Layout, Size, Window};
use crate::support::limits;

/// The lines of text that a grid took.
#[derive(Default)]
struct Tally {
    lines: usize,
    /// How many lines are as long as a row, and whether the last one is.
    exact: usize,
    ends_exactly: bool,
    /// How many lines are as long as a column, which suggests a transposed grid.
    columns: usize,
    /// Some line holds parts of two rows.
    is_ragged: bool,
}

impl Tally {
    /// Counts a line with `found` cells, where a row has `width`.
    fn add_line(&mut self, found: usize, width: usize, size: Size) {
        self.lines += 1;
        self.ends_exactly = found == width;
        self.exact += usize::from(found == width);
        self.columns += usize::from(found == size.rows());
    }
}

fn reading_steps(input: &Input) -> impl DoubleEndedIterator<Item = &InputStep> {
    input.steps.iter().filter(|step| step.reads_text())
}

/// The step that reads each case, if a case is one grid and nothing else.
pub fn only_grid(input: &Input) -> Option<Span> {
    let mut reading = reading_steps(input);
    let first = reading.next().filter(|step| matches!(step.kind, InputKind::Grid(_)))?;
    reading.next().is_none().then_some(first.span)
}

impl Reader<'_> {
    /// After a case that is one grid, reads up to `most` others like it, and says how many.
    pub(super) fn further_grids(&mut self, rule: Span, most: usize, batch: &mut Batch) -> usize {
        let (Some((Datum::Planes(last), _)), Some(case)) = (batch.data.last(), batch.cases.last())
        else {
            return 0;
        };
        let (mut words, mut case) = (last.clone(), case.clone());
        let rows = self.grids.get((rule, self.size), || None);
        let Some(rows) = rows else { return 0 };
        let read = rows.read_alike(&self.source, most, &mut batch.planes);
        let (count, length) = read.unwrap_or_default();
        self.source.counted =
            (self.source.at..self.source.at + count * length, count * rows.height);
        for _ in 0..count {
            words = words.end..words.end + words.len();
            (case.number, case.start) = (case.number + 1, self.source.at);
            case.data = case.data.end..case.data.end + 1;
            self.source.at += length;
            batch.data.push((Datum::Planes(words.clone()), case.start..self.source.at));
            batch.cases.push(case.clone());
        }
        count
    }

    pub(super) fn grid(&mut self, grid: &Grid, rule: Span, batch: &mut Batch) -> Reading<()> {
        let size = (!grid.follows_text()).then_some(self.size);
        if size.is_some() && self.regular_grid(grid, rule, batch) {
            self.history.note_exact(rule);
            return Ok(());
        }
        let start = self.source.at;
        let read = self.any_grid(grid, rule, size)?;
        self.size = read.window.size;
        batch.data.push((Datum::Codes(read), start..self.source.at));
        Ok(())
    }

    pub(super) fn placed_grid(
        &mut self,
        grid: &Grid,
        corner: Entry,
        rule: Span,
        batch: &mut Batch,
    ) -> Reading<()> {
        let size = grid.size.map(|sides| self.board_size(sides)).transpose()?;
        let (corner, start) = (self.calculate(corner)?.as_cell(), self.source.at);
        let mut read = self.any_grid(grid, rule, size)?;
        read.window.corner = corner;
        if grid.starts_board {
            let (rows, cols) = read.window.surroundings();
            self.size =
                Size::checked(rows, cols).ok_or_else(|| self.impossible_size(rows, cols, rule))?;
        }
        if !read.window.lies_on(self.size) {
            let message = format!("a grid of {} at {corner} is not on the board", read.window.size);
            let row = self.source.rest_of_line(read.row_starts[0]);
            let help = format!("the board is {}, and its first cell is (1, 1)", self.size);
            return Err(self.unreadable(message, row, "it starts here", rule).help(help));
        }
        batch.data.push((Datum::Codes(read), start..self.source.at));
        Ok(())
    }

    #[inline(never)]
    fn any_grid(&mut self, grid: &Grid, rule: Span, size: Option<Size>) -> Reading<Box<GridCodes>> {
        let width =
            size.map(|size| if grid.layout == Layout::Flat { size.cells() } else { size.width });
        let mut progress = GridProgress::new(grid, rule, width, &self.program.code.pieces);
        let size = match size {
            _ if self.starts_json(false)? => self.json_grid(&mut progress, size)?,
            Some(size) => self.sized_grid(&mut progress, size).map(|()| size)?,
            None => {
                let size = self.unsized_grid(&mut progress, self.is_last(rule))?;
                self.review_unsized_grid(&progress, size);
                size
            }
        };
        let GridProgress { codes, row_starts, values, words, .. } = progress;
        Ok(Box::new(GridCodes { codes, row_starts, values, words, window: Window::whole(size) }))
    }

    /// Whether a case begins with a grid in which a comma can be a cell.
    pub(super) fn may_start_with_comma(&self) -> bool {
        let pieces = &self.program.code.pieces;
        reading_steps(self.input).next().is_some_and(|step| match &step.kind {
            InputKind::Grid(grid) => {
                GridProgress::new(grid, step.span, None, pieces).may_hold_commas()
            }
            _ => false,
        })
    }

    fn regular_grid(&mut self, grid: &Grid, rule: Span, batch: &mut Batch) -> bool {
        let is_plain = grid.only_fills_board() && self.source.is_at_line_start();
        let Some(isa) = self.isa.filter(|_| is_plain) else { return false };
        let (first, start) = (batch.planes.len(), self.source.at);
        let make = || Rows::new(grid.layout, self.size, &self.program.code.pieces, isa);
        let Some(rows) = self.grids.get((rule, self.size), make) else { return false };
        // An error in reading is met again, and reported, by the general path.
        while self.source.text().len() - start < rows.least_bytes()
            && self.source.refill() == Ok(true)
        {}
        let mut end = rows.read(&self.source, &mut batch.planes);
        while end == Err(Miss::CutShort) && self.source.refill() == Ok(true) {
            end = rows.read(&self.source, &mut batch.planes);
        }
        let Ok(end) = end else { return false };
        self.source.at = end;
        batch.data.push((Datum::Planes(first..batch.planes.len()), start..end));
        true
    }

    /// Whether nothing is read after this step.
    pub(super) fn is_last(&self, rule: Span) -> bool {
        matches!(self.input.cases, Cases::One)
            && reading_steps(self.input).next_back().is_some_and(|last| last.span == rule)
    }

    fn sized_grid(&mut self, progress: &mut GridProgress, size: Size) -> Reading<()> {
        let (was_all_exact, mut tally) = (self.history.is_all_exact(), Tally::default());
        let read = self.rows(progress, size, &mut tally);
        let is_shifted = (tally.is_ragged || read.is_err() && !tally.ends_exactly)
            && 3 * tally.exact >= tally.lines;
        self.history.looks_shifted |= is_shifted;
        if tally.is_ragged {
            self.history.note_straddle(|| size.width);
        }
        let Some(irregular) = self.history.doubt().filter(|_| was_all_exact) else { return read };
        // Mistakes may cancel out: a short row and a long one, or the two sides of the grid.
        let is_transposed = (tally.exact, tally.columns) == (0, tally.lines)
            && size.rows().min(size.width) > 1
            && progress.grid.layout != Layout::Flat;
        if is_transposed && read.is_ok() {
            let help = format!("the grid should be {size}: are its rows and columns exchanged?");
            Err(self.explain(irregular).help(help))
        } else if is_shifted {
            Err(self.explain(irregular))
        } else {
            read
        }
    }

    fn rows(&mut self, progress: &mut GridProgress, size: Size, tally: &mut Tally) -> Reading<()> {
        let (width, rule) = (progress.width.unwrap_or(size.width), progress.rule);
        self.source.skip_line_ends()?;
        if self.must_be_packed(progress, size)? {
            progress.is_packed = true;
        } else if self.has_packed_digits(progress, size)? {
            progress.is_packed = true;
            self.history.note_irregular(self.irregular_line(
                self.source.at,
                Mismatch::Row(1, 1, width),
                rule,
            ));
        }
        while progress.codes.len() < size.cells() {
            let (row, done) = (progress.codes.len() / width + 1, progress.codes.len() % width);
            self.source.skip_line_ends()?;
            let starts_row = done == 0 && self.source.is_at_line_start();
            if starts_row && self.take_plain_row(progress, width) {
                self.history.note_exact(rule);
                tally.add_line(width, width, size);
                self.source.finish_line()?;
                continue;
            }
            let wanted = size.cells() - progress.codes.len();
            // Counting the whole of a long line is worth it only for the first that is irregular.
            let spare = if self.history.is_all_exact() { width + 999 } else { 1 };
            self.cells_of_line(progress, wanted + spare)?;
            let Some(first) = progress.line.first().map(|cell| cell.start) else {
                self.refuse_empty_row(rule)?;
                return Err(self.ended(format_args!("row {row} of the grid"), rule));
            };
            let found = progress.line.len();
            let irregular = self.irregular_row(progress, first, (row, found, width));
            if found != width && !progress.commas_are_cells() {
                let end = progress.line[found.min(wanted) - 1].end;
                self.refuse_empty_cells(first..end, rule)?;
            }
            if starts_row && found == width {
                self.history.note_exact(rule);
            } else if starts_row && !self.is_title(progress) {
                self.history.note_irregular(irregular);
            }
            tally.add_line(found, width, size);
            tally.is_ragged |= done + found > width && (done > 0 || !found.is_multiple_of(width));
            progress.line.truncate(wanted);
            self.take_cells(progress)?;
            if self.source.is_inside_word() {
                return Err(self.explain(&irregular));
            }
            self.source.finish_line()?;
        }
        Ok(())
    }

    /// Reads a grid of no declared size. It runs to the end of the input, or to a blank line if
    /// more is read after it.
    fn unsized_grid(&mut self, progress: &mut GridProgress, is_last: bool) -> Reading<Size> {
        let (mut height, mut columns) = (0, Columns::default());
        while self.source.skip_line_ends()? == 0 || is_last || height == 0 {
            self.cells_of_line(progress, limits::CELLS + 1)?;
            if progress.line.is_empty() {
                // A spreadsheet's empty row ends a grid, as a blank line does.
                if is_last || height == 0 {
                    self.refuse_empty_row(progress.rule)?;
                }
                break;
            }
            self.check_columns(progress, &mut columns)?;
            height += 1;
            let width = *progress.width.get_or_insert(progress.line.len());
            if progress.line.len() != width {
                let irregular = self.uneven_row(progress, height, width)?;
                return Err(self.explain(&irregular));
            } else if Size::checked(height as i64, width as i64).is_none() {
                return Err(self.impossible_size(height as i64, width as i64, progress.rule));
            }
            self.take_cells(progress)?;
            self.source.finish_line()?;
        }
        progress
            .width
            .map(|width| Size::flat(height, width))
            .ok_or_else(|| self.ended("the grid", progress.rule))
    }

    /// The row in hand differs from the first. If it is the second, the third decides between them.
    fn uneven_row(
        &mut self,
        progress: &mut GridProgress,
        row: usize,
        width: usize,
    ) -> Reading<IrregularLine> {
        let (start, found) = (progress.line[0].start, progress.line.len());
        self.source.at = progress.line[found - 1].end;
        self.source.finish_line()?;
        self.cells_of_line(progress, found + 1)?;
        let first = progress.row_starts[0];
        let first_is_odd = row == 2 && progress.line.len() == found
            || found > width && self.columns_if_some_empty(first) == Some(found);
        Ok(match first_is_odd {
            true => self.irregular_row(progress, first, (1, width, found)),
            false => self.irregular_row(progress, start, (row, found, width)),
        })
    }
}
