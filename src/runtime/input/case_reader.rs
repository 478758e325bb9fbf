//! The reader's side of the walk of the `input` block: it parses the text of one case.

use super::batch::{Batch, Datum};
use super::layout::{Mismatch, Start};
use super::reader::{Reader, Reading};
use super::walk::{Walker, walk_reads, walk_steps};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Branching, Entry, Grid, InputStep, LoggedMove, Program, Read, Repeat, Sides, Size, Value,
    VarId, is_one_value,
};
use crate::support::limits;

pub(super) struct CaseReader<'c, 'r> {
    reader: &'c mut Reader<'r>,
    batch: &'c mut Batch,
    /// Where the declared line that is being read starts in the text.
    line_start: usize,
    /// A line whose tag has been read, and its rule.
    open: Option<(Start, Span)>,
}

pub(super) struct Repetition {
    /// If absent, the turns go on until the input ends.
    count: Option<usize>,
    /// The place in the batch's data that is kept for the number of turns.
    slot: usize,
    /// If the turns are in brackets, where those start, and the rule for a turn.
    brackets: Option<(usize, Span)>,
    /// If they share a line, what stands between them, and the same rule.
    joint: Option<(String, Span)>,
}

impl<'c, 'r> CaseReader<'c, 'r> {
    /// Appends the data of the next case to `batch`.
    #[inline(always)]
    pub fn read(reader: &'c mut Reader<'r>, batch: &'c mut Batch) -> Reading<()> {
        let steps = &reader.input.steps;
        walk_steps(&mut Self { reader, batch, line_start: 0, open: None }, steps)
    }

    /// A count may depend on a grid of words that has just been read, since that is only a map.
    #[inline]
    fn keep_words(&mut self, grid: &Grid) {
        if let Some(var) = grid.target.filter(|&var| self.keeps(var))
            && let Some((Datum::Codes(read), _)) = self.batch.data.last()
        {
            self.set(var, read.window.map(read.values.iter().cloned()));
        }
    }

    /// Takes the joint if another turn follows on this line, or else ends the line.
    fn joins_another(
        &mut self,
        joint: &str,
        count: Option<usize>,
        done: usize,
        rule: Span,
    ) -> Reading<bool> {
        let (end, reader) = (self.reader.source.at, &mut *self.reader);
        let has_another = match count {
            Some(count) => done < count,
            None => done == 0 || reader.skip_gap()?,
        };
        reader.source.at = end;
        if !has_another {
            reader.is_joining = false;
            reader.refuse_empty_cells(self.line_start..end, rule)?;
            self.any_line(&[], rule)?;
        } else if done > 0 {
            reader.joint(joint, rule)?;
        }
        Ok(has_another)
    }

    /// Reads on in the open line, or else in a new one. Gives that line's start and its rule.
    fn part_of_line(&mut self, reads: &[Read], rule: Span) -> Reading<(Start, Span)> {
        let (start, rule) = match self.open.take() {
            Some(open) => open,
            None => (self.reader.begin_line()?, rule),
        };
        self.line_start = start.at;
        walk_reads(self, reads).inspect_err(|_| self.reader.abandon_line(&start, rule))?;
        Ok((start, rule))
    }

    /// The general path, for a line that the fast path has refused.
    #[inline(never)]
    fn any_line(&mut self, reads: &[Read], rule: Span) -> Reading<()> {
        if reads.first().is_some_and(|read| read.is_optional)
            && let Some((sides, bytes)) = self.reader.measure_grid(rule)?
        {
            for (var, side) in reads.iter().filter_map(|read| read.target).zip(sides) {
                self.batch.data.push((Datum::Number(side as i64), bytes.clone()));
                self.set(var, Value::Int(side as i64));
            }
            return Ok(());
        }
        let (start, rule) = self.part_of_line(reads, rule)?;
        if self.reader.is_joining {
            self.open = Some((start, rule));
            return Ok(());
        }
        let reader = &mut *self.reader;
        // A list of no items takes no line.
        if reader.source.at == start.at {
            return Ok(());
        } else if reader.source.is_inside_word() && !reader.has_met_json(start.at) {
            return Err(reader.explain(&reader.irregular_line(start.at, Mismatch::TooMany, rule)));
        }
        reader.end_line(&start, rule)
    }
}

impl Walker for CaseReader<'_, '_> {
    type Error = Diagnostic;
    type Repetition = Repetition;

    fn program(&self) -> &Program {
        self.reader.program
    }

    #[inline(always)]
    fn line(&mut self, reads: &[Read], span: Span) -> Reading<()> {
        let first = self.batch.data.len();
        if self.open.is_none()
            && let Some(end) = self.reader.regular_line(reads, self.batch)
        {
            self.reader.source.at = end;
            self.reader.history.note_exact(span);
            return Ok(());
        }
        self.batch.data.truncate(first);
        self.any_line(reads, span)
    }

    fn tag(&mut self, reads: &[Read], span: Span) -> Reading<()> {
        self.open = Some(self.part_of_line(reads, span)?);
        Ok(())
    }

    fn choose(&mut self, branching: &Branching) -> Reading<usize> {
        let mut index = 0;
        while let Some(condition) = branching.arms[index].condition
            && !self.reader.calculate(condition)?.as_bool()
        {
            index += 1;
        }
        let at = self.reader.source.at;
        self.batch.data.push((Datum::Count(index), at..at));
        Ok(index)
    }

    fn literal(&mut self, read: &Read) -> Reading<()> {
        self.reader.item(read, self.batch)
    }

    fn single(&mut self, read: &Read, var: VarId) -> Reading<()> {
        let first = self.batch.data.len();
        self.reader.item(read, self.batch)?;
        if self.keeps(var) {
            self.set(var, self.batch.data[first].0.value());
        }
        Ok(())
    }

    fn list(&mut self, read: &Read, var: VarId, count: Option<Entry>) -> Reading<()> {
        let first = self.batch.data.len() + 1;
        self.reader.list(read, count, self.line_start, self.batch)?;
        if self.keeps(var) {
            self.set(
                var,
                Value::list(self.batch.data[first..].iter().map(|(item, _)| item.value())),
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn size(&mut self, sides: Sides<Entry>) -> Reading<Size> {
        self.reader.board_size(sides)
    }

    /// With no size given, reading the grid sets it.
    #[inline(always)]
    fn start_board(&mut self, size: Option<Size>, _: bool) -> Reading<()> {
        self.reader.size = size.unwrap_or(self.reader.size);
        Ok(())
    }

    fn check_size(&mut self, size: Size, span: Span) -> Reading<()> {
        let reader = &*self.reader;
        if size == reader.size {
            return Ok(());
        }
        let message = format!("this grid is {size}, but the board is {}", reader.size);
        let error = reader.unreadable(message, reader.source.end_of_words(), "by this line", span);
        Err(error.help("a grid has the size of its board, unless the rules place it with `at`"))
    }

    #[inline(always)]
    fn grid(&mut self, grid: &Grid, span: Span) -> Reading<()> {
        self.reader.grid(grid, span, self.batch).map(|()| self.keep_words(grid))
    }

    fn placed_grid(&mut self, grid: &Grid, corner: Entry, span: Span) -> Reading<()> {
        self.reader.placed_grid(grid, corner, span, self.batch).map(|()| self.keep_words(grid))
    }

    fn logged_move(&mut self, form: &LoggedMove, span: Span) -> Reading<()> {
        self.reader.logged_move(form, span, self.batch)
    }

    /// No rule runs until the case is loaded into an engine.
    fn require(&mut self, _: Entry) -> Reading<()> {
        Ok(())
    }

    fn run(&mut self, _: Entry) -> Reading<()> {
        Ok(())
    }

    fn begin_repeat(&mut self, repeat: &Repeat) -> Reading<Repetition> {
        let count = repeat.count.map(|count| self.reader.count(count)).transpose()?;
        let rule = repeat.steps[0].span.to(repeat.steps[repeat.steps.len() - 1].span);
        let joint = repeat.joint.clone().map(|joint| (joint, rule));
        let is_json = (joint.is_none() || self.reader.is_in_json())
            && self.reader.starts_json_turns(&repeat.steps, count == Some(0))?;
        let brackets = if is_json { Some((self.reader.open(rule)?, rule)) } else { None };
        let joint = joint.filter(|_| !is_json);
        if joint.is_some() {
            self.tag(&[], rule)?;
            self.reader.is_joining = true;
        }
        let (slot, at) = (self.batch.data.len(), self.reader.source.at);
        self.batch.data.push((Datum::Count(0), at..at));
        Ok(Repetition { count, slot, brackets, joint })
    }

    fn many_moves(
        &mut self,
        form: &LoggedMove,
        span: Span,
        repetition: &Repetition,
        done: usize,
    ) -> Reading<usize> {
        let most = repetition.count.unwrap_or(limits::ITEMS).saturating_sub(done);
        Ok(self.reader.regular_moves(form, span, most, self.batch))
    }

    fn has_another_turn(&mut self, repetition: &Repetition, done: usize) -> Reading<bool> {
        if let Some((joint, rule)) = &repetition.joint {
            return self.joins_another(joint, repetition.count, done, *rule);
        } else if let Some((start, rule)) = repetition.brackets {
            if !self.reader.closes(rule)? {
                return Ok(true);
            }
            self.reader.check_count(done, repetition.count, start, rule)?;
            if self.reader.brackets.depth == 0 {
                self.reader.source.finish_line()?;
            }
            return Ok(false);
        }
        match repetition.count {
            Some(count) => Ok(done != count),
            None => Ok(self.reader.source.peek_word()?.is_some()),
        }
    }

    #[inline(always)]
    fn turn(&mut self, steps: &[InputStep], turns: &mut Repetition, done: usize) -> Reading<()> {
        self.reader.check_length(done + 1, steps[0].span)?;
        let start = self.reader.source.at;
        if let Some((_, rule)) = turns.brackets.filter(|_| !is_one_value(steps)) {
            self.reader.open(rule)?;
            walk_steps(self, steps)?;
            return self.reader.close(rule);
        }
        walk_steps(self, steps)?;
        if turns.count.is_none() && self.reader.source.at == start {
            return Err(self.reader.never_ends(steps[0].span));
        } else if let (Some(count), None) = (turns.count, turns.brackets) {
            self.reader.review_turn(steps, start, done, count);
        }
        Ok(())
    }

    fn end_repeat(
        &mut self,
        repetition: Repetition,
        done: usize,
        result: Reading<()>,
    ) -> Reading<()> {
        self.batch.data[repetition.slot].0 = Datum::Count(done);
        result
    }

    fn keeps(&self, var: VarId) -> bool {
        self.reader.calculator.keeps(var)
    }

    fn value_of(&mut self, var: VarId) -> Value {
        self.reader.calculator.get(var)
    }

    fn set(&mut self, var: VarId, value: Value) {
        self.reader.calculator.set(var, value);
    }
}
