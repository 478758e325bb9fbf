//! Gives one case's data to an engine, in the order of the `input` block, checking its promises.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Branching, Coordinates, Domain, Engine, Entry, Fault, Grid, Input, Item, LoggedMove, PieceId,
    Position, Program, Read, Repeat, Sides, Size, Type, Value, VarId, symbol,
};
use crate::runtime::input::{Batch, Case, Datum, GridCodes, Reader, Walker, walk_steps};

/// A diagnostic that still lacks its lines of input, which only the reader has.
pub struct Problem {
    pub(super) diagnostic: Diagnostic,
    pub(super) case: u64,
    pub(super) place: Place,
}

pub(super) enum Place {
    Word(Range<usize>),
    /// This many lines after an offset.
    Line(usize, usize),
    /// The case that starts here, as a whole.
    Case(usize),
}

impl Problem {
    #[cold]
    pub fn fault(fault: Fault, case: &Case) -> Problem {
        Problem::in_case(fault.into(), case)
    }

    #[cold]
    pub fn in_case(diagnostic: Diagnostic, case: &Case) -> Problem {
        Problem { diagnostic, case: case.number, place: Place::Case(case.start) }
    }

    pub fn explain(self, reader: &Reader) -> Diagnostic {
        let (source, text) = (&reader.source, reader.source.text());
        let (bytes, label) = match self.place {
            Place::Word(bytes) => (bytes, "here"),
            Place::Line(start, lines) => {
                let ends = memchr::memchr_iter(b'\n', &text[start..]).take(lines);
                (source.rest_of_line(ends.last().map_or(start, |end| start + end + 1)), "this line")
            }
            Place::Case(start) => {
                let blanks = text[start..].len() - text[start..].trim_ascii_start().len();
                (source.rest_of_line(start + blanks), "in the case that starts here")
            }
        };
        let diagnostic = if text.is_empty() {
            self.diagnostic
        } else {
            self.diagnostic.showing(source.excerpt(bytes, label))
        };
        reader.in_case(diagnostic, self.case)
    }
}

pub(super) struct CaseRun<'c> {
    pub program: &'c Program,
    /// The program's input, or the form of its answer.
    pub form: Option<&'c Input>,
    pub engine: &'c mut dyn Engine,
    pub batch: &'c Batch,
    pub case: &'c Case,
    pub data: std::slice::Iter<'c, (Datum, Range<usize>)>,
    pub broken: &'c mut Option<Problem>,
    pub mover: PieceId,
    pub is_over: bool,
    /// Where the case's log of moves ends, if it has been replayed ahead of time.
    pub log_end: Option<&'c Position>,
}

impl<'c> CaseRun<'c> {
    pub fn new(
        program: &'c Program,
        engine: &'c mut dyn Engine,
        batch: &'c Batch,
        case: &'c Case,
        broken: &'c mut Option<Problem>,
    ) -> Self {
        let mover = program.code.pieces.players.first().copied().unwrap_or(0);
        Self {
            program,
            form: program.input.as_ref(),
            engine,
            batch,
            case,
            data: batch.data[case.data.clone()].iter(),
            broken,
            mover,
            is_over: false,
            log_end: None,
        }
    }

    #[inline(always)]
    pub fn load(mut self, log_end: Option<&'c Position>) -> Result<(), Problem> {
        self.log_end = log_end;
        self.engine.set_int(VarId::CASE, self.case.number as i64);
        let steps = self.form.map_or(&[][..], |input| &input.steps);
        walk_steps(&mut self, steps).map_err(|fault| Problem::fault(fault, self.case))
    }

    pub fn coordinates(&self) -> Coordinates {
        self.form.map(|input| input.coordinates).unwrap_or_default()
    }

    /// Once one promise is broken, the others need no checking.
    pub fn is_checking(&self) -> bool {
        self.broken.is_none()
    }

    #[cold]
    pub fn break_promise(&mut self, message: String, rule: Span, label: &str, place: Place) {
        let diagnostic = Diagnostic::error("broken-promise", message).at(rule, label);
        self.broken.get_or_insert(Problem { diagnostic, case: self.case.number, place });
    }

    pub fn next(&mut self) -> &'c (Datum, Range<usize>) {
        self.data.next().expect("the reader walked the same steps")
    }

    fn count(&mut self) -> usize {
        let (Datum::Count(count), _) = self.next() else {
            unreachable!("the reader walked the same steps")
        };
        *count
    }

    #[cold]
    fn unmet(&mut self, promise: Entry) {
        let message = "the input breaks a promise of the statement".to_owned();
        let rule = self.program.code.entry(promise).span;
        self.break_promise(message, rule, "this is false", Place::Case(self.case.start));
    }

    /// A promise that cannot be worked out is not kept. Otherwise the answer would depend on
    /// whether an earlier case had already broken one.
    pub fn holds(&mut self, promise: Entry) -> Result<bool, Fault> {
        self.engine
            .test(promise)
            .or_else(|fault| if fault.kind.is_limit() { Err(fault) } else { Ok(false) })
    }

    /// The general path for one item: all but a number that keeps its promise.
    #[inline(never)]
    fn any_single(&mut self, read: &Read, var: VarId) -> Result<(), Fault> {
        let value = self.item(read)?;
        self.engine.set(var, &value);
        Ok(())
    }

    fn item(&mut self, read: &Read) -> Result<Value, Fault> {
        let (datum, bytes) = self.next();
        let value = datum.value();
        if let Item::Number(Some(domain)) | Item::Cell(domain) = &read.item
            && !self.allows(domain, &value)?
        {
            let name = read.target.map_or("", |var| &self.program.code.var(var).name);
            let shown = match value {
                Value::Cell(cell) => {
                    format!("({})", self.coordinates().written(cell, self.case.size).join(", "))
                }
                _ => value.setting(),
            };
            self.outside(format!("`{name}` is {shown}"), domain, Place::Word(bytes.clone()));
        }
        Ok(value)
    }

    fn allows(&mut self, domain: &Domain, value: &Value) -> Result<bool, Fault> {
        match value {
            _ if !self.is_checking() => return Ok(true),
            Value::Int(number) => self.engine.set_int(domain.item, *number),
            _ => self.engine.set(domain.item, value),
        }
        self.holds(domain.holds)
    }

    /// The numbers that a promise allows, if it is a range. Cells within it need no test of their own.
    fn numbers_of(&mut self, domain: &Domain) -> Range<i64> {
        let is_range = self.program.code.entry(domain.values).ty == Type::Range;
        match (is_range && self.is_checking()).then(|| self.engine.eval(domain.values)) {
            Some(Ok(Value::Range(low, high))) => {
                low.max(symbol::LEAST_NUMBER)..high.saturating_add(1)
            }
            _ => 0..0,
        }
    }

    fn outside(&mut self, fact: String, domain: &Domain, place: Place) {
        let rule = self.program.code.entry(domain.values).span;
        self.break_promise(
            format!("{fact}, which the statement does not allow"),
            rule,
            "it promises these",
            place,
        );
    }

    #[inline(never)]
    fn codes(&mut self, grid: &Grid, read: &GridCodes) -> Result<(), Fault> {
        let GridCodes { codes, row_starts, window, values, .. } = read;
        if let Some(domain) = &grid.domain {
            let plainly_allowed = self.numbers_of(domain);
            for (index, &code) in codes.iter().enumerate() {
                if !plainly_allowed.contains(&code) && !self.allows(domain, &Value::Int(code))? {
                    let (cell, row) = (
                        window.size.written(window.size.cell(index)),
                        index * row_starts.len() / codes.len(),
                    );
                    self.outside(
                        format!("the cell {cell} holds `{}`", symbol::text(code)),
                        domain,
                        Place::Line(row_starts[row], 0),
                    );
                }
            }
        }
        match grid.target {
            Some(map) if grid.words.is_some() => {
                self.engine.set(map, &window.map(values.iter().cloned()))
            }
            Some(field) => self.engine.set(field, &window.field(codes, self.case.size)),
            None => window.load(codes, self.engine),
        }
        Ok(())
    }
}

/// The reader has already worked out every size and count, so none is evaluated again.
impl Walker for CaseRun<'_> {
    type Error = Fault;
    /// The number of turns.
    type Repetition = usize;

    fn program(&self) -> &Program {
        self.program
    }

    fn choose(&mut self, _: &Branching) -> Result<usize, Fault> {
        Ok(self.count())
    }

    fn literal(&mut self, _: &Read) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn single(&mut self, read: &Read, var: VarId) -> Result<(), Fault> {
        let number = match (&read.item, self.data.as_slice()) {
            (Item::Number(domain), [(Datum::Number(number), _), ..]) => {
                if let Some(domain) = domain.as_ref().filter(|_| self.is_checking()) {
                    self.engine.set_int(domain.item, *number);
                    self.holds(domain.holds)?.then_some(*number)
                } else {
                    Some(*number)
                }
            }
            (Item::Choice(_), [(Datum::Value(Value::Int(number)), _), ..]) => Some(*number),
            _ => None,
        };
        let Some(number) = number else { return self.any_single(read, var) };
        self.next();
        self.engine.set_int(var, number);
        Ok(())
    }

    #[inline(never)]
    fn list(&mut self, read: &Read, var: VarId, _: Option<Entry>) -> Result<(), Fault> {
        let items = (0..self.count()).map(|_| self.item(read)).collect::<Result<Vec<_>, _>>()?;
        self.set(var, Value::list(items));
        Ok(())
    }

    fn size(&mut self, _: Sides<Entry>) -> Result<Size, Fault> {
        Ok(self.case.size)
    }

    #[inline(always)]
    fn start_board(&mut self, _: Option<Size>, is_overwritten: bool) -> Result<(), Fault> {
        let has_setup = !self.program.code.entry(self.program.setup).operands().is_empty();
        if self.log_end.is_some() || is_overwritten && !has_setup {
            return Ok(());
        }
        self.engine.clear_board();
        self.engine.run(self.program.setup)
    }

    fn check_size(&mut self, _: Size, _: Span) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn grid(&mut self, grid: &Grid, _: Span) -> Result<(), Fault> {
        match &self.next().0 {
            Datum::Codes(read) => self.codes(grid, read),
            Datum::Planes(words) => {
                self.engine.load_planes(&self.batch.planes[words.start..]);
                Ok(())
            }
            _ => unreachable!("the reader walked the same steps"),
        }
    }

    fn placed_grid(&mut self, grid: &Grid, _: Entry, span: Span) -> Result<(), Fault> {
        if grid.starts_board {
            self.start_board(Some(self.case.size), false)?;
        }
        self.grid(grid, span)
    }

    fn logged_move(&mut self, form: &LoggedMove, _: Span) -> Result<(), Fault> {
        self.moves(form, 1)
    }

    #[inline]
    fn require(&mut self, promise: Entry) -> Result<(), Fault> {
        if self.is_checking() && !self.holds(promise)? {
            self.unmet(promise);
        }
        Ok(())
    }

    fn run(&mut self, steps: Entry) -> Result<(), Fault> {
        self.engine.run(steps)
    }

    fn begin_repeat(&mut self, _: &Repeat) -> Result<usize, Fault> {
        Ok(self.count())
    }

    fn many_moves(
        &mut self,
        form: &LoggedMove,
        _: Span,
        turns: &usize,
        done: usize,
    ) -> Result<usize, Fault> {
        let left = turns - done;
        self.moves(form, left).map(|()| left)
    }

    fn has_another_turn(&mut self, turns: &usize, done: usize) -> Result<bool, Fault> {
        Ok(done < *turns)
    }

    fn end_repeat(&mut self, _: usize, _: usize, result: Result<(), Fault>) -> Result<(), Fault> {
        result
    }

    fn value_of(&mut self, var: VarId) -> Value {
        self.engine.get(var)
    }

    fn set(&mut self, var: VarId, value: Value) {
        self.engine.set(var, &value);
    }
}
