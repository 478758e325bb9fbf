//! A shape as runs of offsets, so that a large diamond costs only its rows.

use std::cell::OnceCell;

use crate::engines::kernel::Applied;
use crate::engines::numbers::cell;
use crate::ir::{Cell, FaultKind, meter};
use crate::support::limits;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Run {
    pub row: i32,
    pub first: i32,
    pub last: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Diamond(i32),
    /// Every offset from the first corner to the second.
    Block(Cell, Cell),
    Drawn,
}

#[derive(Clone)]
pub struct Shape {
    pub form: Form,
    runs: OnceCell<Vec<Run>>,
}

fn side(length: i64) -> Applied<i32> {
    if length > limits::SHAPE_SIDE { Err(FaultKind::TooFar) } else { Ok(length.max(-1) as i32) }
}

impl Shape {
    pub fn of_form(form: Form) -> Shape {
        match form {
            Form::Diamond(..0) => Shape::of(Vec::new()),
            Form::Block(low, high) if low.row > high.row || low.col > high.col => {
                Shape::of(Vec::new())
            }
            _ => Shape { form, runs: OnceCell::new() },
        }
    }

    pub fn diamond(radius: i64) -> Applied<Shape> {
        Ok(Shape::of_form(Form::Diamond(side(radius)?)))
    }

    pub fn square(radius: i64) -> Applied<Shape> {
        let radius = side(radius)?;
        Ok(Shape::of_form(Form::Block(Cell::new(-radius, -radius), Cell::new(radius, radius))))
    }

    pub fn rect(height: i64, width: i64) -> Applied<Shape> {
        Ok(Shape::of_form(Form::Block(
            Cell::new(0, 0),
            Cell::new(side(height)? - 1, side(width)? - 1),
        )))
    }

    /// Makes a shape from offsets in any order.
    pub fn of(mut offsets: Vec<Cell>) -> Shape {
        meter::tick(40 + 2 * offsets.len());
        meter::sort_by(&mut offsets, Cell::cmp);
        let mut runs: Vec<Run> = Vec::new();
        for Cell { row, col } in offsets {
            match runs.last_mut() {
                Some(run) if run.row == row && col <= run.last + 1 => run.last = col,
                _ => runs.push(Run { row, first: col, last: col }),
            }
        }
        Shape { form: Form::Drawn, runs: runs.into() }
    }

    pub fn insert(&mut self, offset: Cell) {
        if self.contains(offset) {
            return;
        }
        let Cell { row, col } = offset;
        self.form = Form::Drawn;
        let runs = self.runs.get_mut().expect("made to look for the offset");
        let start = runs.partition_point(|run| (run.row, run.last + 1) < (row, col));
        let end = runs.partition_point(|run| (run.row, run.first - 1) <= (row, col));
        let joined =
            runs[start..end].iter().fold(Run { row, first: col, last: col }, |all, run| Run {
                row,
                first: all.first.min(run.first),
                last: all.last.max(run.last),
            });
        meter::tick(20 + (runs.len() - end) / 4);
        runs.splice(start..end, [joined]);
    }

    #[inline]
    pub fn runs(&self) -> &[Run] {
        self.runs.get_or_init(|| {
            let runs: Vec<Run> = match self.form {
                Form::Diamond(radius) => (-radius..=radius)
                    .map(|row| Run { row, first: row.abs() - radius, last: radius - row.abs() })
                    .collect(),
                Form::Block(low, high) => (low.row..=high.row)
                    .map(|row| Run { row, first: low.col, last: high.col })
                    .collect(),
                Form::Drawn => Vec::new(),
            };
            meter::tick(20 + 2 * runs.len());
            runs
        })
    }

    /// Its offsets, in reading order.
    pub fn offsets(&self) -> impl Iterator<Item = Cell> {
        self.runs().iter().flat_map(|run| (run.first..=run.last).map(|col| Cell::new(run.row, col)))
    }

    /// Its offsets other than zero, which leads nowhere.
    pub fn directions(&self) -> impl Iterator<Item = Cell> {
        self.offsets().filter(|&offset| offset != Cell::default())
    }

    pub fn area(&self) -> usize {
        match self.form {
            Form::Diamond(radius) => 2 * radius as usize * (radius as usize + 1) + 1,
            Form::Block(low, high) => {
                (high.row - low.row + 1) as usize * (high.col - low.col + 1) as usize
            }
            Form::Drawn => {
                meter::tick(self.runs().len() / 2);
                self.runs().iter().map(|run| (run.last - run.first + 1) as usize).sum()
            }
        }
    }

    /// Its offsets as a list, if it is small enough to be one.
    pub fn listed(&self) -> Applied<Vec<Cell>> {
        if self.area() > limits::ITEMS {
            Err(FaultKind::TooManyItems)
        } else {
            meter::tick(20 + 4 * self.area());
            Ok(self.offsets().collect())
        }
    }

    fn covers(&self, part: Run) -> bool {
        let runs = self.runs();
        meter::tick(2 * meter::halvings(runs.len()));
        let next = runs.partition_point(|run| (run.row, run.last) < (part.row, part.last));
        runs.get(next).is_some_and(|run| run.row == part.row && run.first <= part.first)
    }

    pub fn contains(&self, offset: Cell) -> bool {
        self.covers(Run { row: offset.row, first: offset.col, last: offset.col })
    }

    pub fn lies_within(&self, other: &Shape) -> bool {
        match (self.form, other.form) {
            (Form::Diamond(own), Form::Diamond(radius)) => own <= radius,
            (Form::Block(a, b), Form::Block(low, high)) => {
                low.row <= a.row && low.col <= a.col && b.row <= high.row && b.col <= high.col
            }
            _ => self.runs().iter().all(|&run| other.covers(run)),
        }
    }

    /// The least and the greatest row and column; zeros if it is empty.
    pub fn corners(&self) -> (Cell, Cell) {
        let runs = self.runs();
        let (top, bottom) =
            (runs.first().map_or(0, |run| run.row), runs.last().map_or(0, |run| run.row));
        let left = runs.iter().map(|run| run.first).min().unwrap_or(0);
        (
            Cell::new(top, left),
            Cell::new(bottom, runs.iter().map(|run| run.last).max().unwrap_or(0)),
        )
    }

    pub fn moved(&self, by: Cell) -> Applied<Shape> {
        let step = |offset: Cell| {
            cell(
                i64::from(offset.row) + i64::from(by.row),
                i64::from(offset.col) + i64::from(by.col),
            )
        };
        Ok(match self.form {
            Form::Block(low, high) => Shape::of_form(Form::Block(step(low)?, step(high)?)),
            _ => Shape::of(self.listed()?.into_iter().map(step).collect::<Applied<_>>()?),
        })
    }
}

/// Turns an offset clockwise by quarter turns.
pub fn turned(offset: Cell, quarters: i64) -> Cell {
    let Cell { row, col } = offset;
    [offset, Cell::new(col, -row), Cell::new(-row, -col), Cell::new(-col, row)]
        [(quarters & 3) as usize]
}
