//! Measures a grid whose `optional` line of sizes has been left out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::reader::{Reader, Reading};
use crate::diagnostic::Span;
use crate::support::limits;

/// A line of a grid whose size is not known yet.
struct Row {
    bytes: Range<usize>,
    words: usize,
    characters: usize,
}

impl Row {
    /// One word is a packed row.
    fn cells(&self) -> usize {
        if self.words == 1 { self.characters } else { self.words }
    }
}

impl Reader<'_> {
    /// The height and width of the grid that starts here, and where its first line is; or `None` if
    /// the line that gives them starts here. It consumes nothing.
    pub(super) fn measure_grid(
        &mut self,
        rule: Span,
    ) -> Reading<Option<([usize; 2], Range<usize>)>> {
        let start = self.source.at;
        let rows = self.rows_ahead(rule);
        self.source.at = start;
        let rows = rows?;
        let Some(first) = rows.first() else { return Ok(None) };
        let line = &self.source.text()[first.bytes.clone()];
        let sides = match rows.len() {
            1 if self.brackets.are_allowed && line.starts_with(b"[[") => {
                let height = memchr::memchr_iter(b'[', line).count() - 1;
                [height, first.words / height]
            }
            1 if first.words == 1 => [self.side_of_square(first, rule)?; 2],
            height => [height, usual_width(&rows)],
        };
        Ok(Some((sides, first.bytes.clone())))
    }

    /// As for a grid of no declared size, a blank line ends them if more is read afterwards.
    fn rows_ahead(&mut self, rule: Span) -> Reading<Vec<Row>> {
        let mut reading = self.input.steps.iter().filter(|step| step.reads_text());
        let grid = reading.find(|step| step.span == rule).and_then(|_| reading.next());
        let is_last = grid.is_some_and(|grid| self.is_last(grid.span));
        let mut rows = Vec::new();
        while rows.len() <= limits::CELLS
            && (self.source.skip_line_ends()? == 0 || is_last || rows.is_empty())
            && let Some(row) = self.row_ahead()?
            && (row.words != 2 || !rows.is_empty())
        {
            rows.push(row);
        }
        Ok(rows)
    }

    fn row_ahead(&mut self) -> Reading<Option<Row>> {
        let mut row = None;
        while let Some((_, word)) = self.source.peek_in_line()? {
            let row = row.get_or_insert(Row { bytes: word.clone(), words: 0, characters: 0 });
            row.words += 1;
            row.characters += self.source.word(&word).chars().count();
            (row.bytes.end, self.source.at) = (word.end, word.end);
        }
        self.source.finish_line()?;
        Ok(row)
    }

    fn side_of_square(&self, row: &Row, rule: Span) -> Reading<usize> {
        let side = row.characters.isqrt();
        if side * side == row.characters {
            return Ok(side);
        }
        let message = format!("this line has {} characters, which make no square", row.characters);
        let help = format!(
            "a square grid on one line has {} or {}; any other needs its height and width first",
            side * side,
            (side + 1) * (side + 1)
        );
        Err(self.unreadable(message, row.bytes.clone(), "the whole grid", rule).help(help))
    }
}

/// The width of most of the rows, so that a faulty one is blamed even if it is the first.
fn usual_width(rows: &[Row]) -> usize {
    let mut tally = BTreeMap::new();
    rows.iter().for_each(|row| *tally.entry(row.cells()).or_insert(0) += 1);
    tally.into_iter().max_by_key(|&(_, rows)| rows).map_or(0, |(width, _)| width)
}
