//! Finds where each case of an input begins and ends, and reads the cases in batches.

use std::ops::Range;

use super::batch::{Batch, Case};
use super::calculator::Calculator;
use super::case_reader::CaseReader;
use super::characters::are_same_word;
use super::fast::Rows;
use super::fast_log::Log;
use super::json::Brackets;
use super::layout::LayoutHistory;
use super::short_cuts::ShortCuts;
use super::source::Source;
use super::tokens::Token;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Diagnostic, Span};
use crate::engines::backend::Backend;
use crate::ir::{Cases, Engine, Entry, Input, InputKind, Op, Program, Sides, Size, Value, VarId};
use crate::support::limits;
use crate::support::simd::Isa;

/// A batch ends with the case that takes it past this much text.
const BATCH_BYTES: usize = 1 << 20;
/// Answers after an irregular line are held back in case it is a mistake. If this much text then
/// reads without an error, the layout is taken to be intended.
const DOUBTED_BYTES: usize = 8 << 20;

pub(super) type Reading<T> = Result<T, Diagnostic>;

pub struct Reader<'r> {
    pub source: Source<'r>,
    pub(super) program: &'r Program,
    pub(super) input: &'r Input,
    /// `None` turns the fast paths off.
    pub(super) isa: Option<Isa>,
    pub(super) grids: ShortCuts<Rows>,
    pub(super) logs: ShortCuts<Log>,
    pub(super) history: LayoutHistory,
    pub(super) brackets: Brackets,
    /// The turns of a joined `repeat` are being read.
    pub(super) is_joining: bool,
    pub(super) calculator: Calculator<'r>,
    /// The board of the case being read.
    pub(super) size: Size,
    /// The cases read whole so far.
    finished: u64,
    /// The number of cases, once it is known.
    expected: Option<u64>,
    has_ended: bool,
    /// A promise about the number of cases that the input breaks, or a doubt about its reading.
    pub broken: Option<Diagnostic>,
    /// A warning that waits until all cases are read. It becomes `broken` in one last, empty batch.
    pub(super) last_warning: Option<Diagnostic>,
    pub(super) has_suspected: bool,
    /// Unusual characters that the rules have been found to name.
    pub(super) trusted_cells: Vec<char>,
    /// The closing line that the input should have had.
    unclosed: Option<&'r str>,
}

impl<'r> Reader<'r> {
    /// For the reference engine the fast paths are off, so that comparing engines checks them too.
    pub fn new(backend: &'r Backend, input: &'r Input, mut source: Source<'r>) -> Self {
        let program = &*backend.program;
        let vocabulary = Vocabulary { program, input };
        source.vocabulary = Some(vocabulary);
        let are_allowed = input.is_json || !vocabulary.may_read('[');
        Self {
            source,
            program,
            input,
            isa: backend.plan.as_ref().filter(|_| !input.is_json).map(|_| backend.isa),
            grids: ShortCuts::default(),
            logs: ShortCuts::default(),
            history: LayoutHistory::default(),
            brackets: Brackets { are_allowed, depth: 0, last_end: 0 },
            is_joining: false,
            calculator: Calculator::new(backend, input),
            size: Size::UNIT,
            finished: 0,
            expected: None,
            has_ended: false,
            broken: None,
            last_warning: None,
            has_suspected: false,
            trusted_cells: Vec::new(),
            unclosed: None,
        }
    }

    /// With the fast paths off, each case keeps all that it takes to write it again.
    pub fn plain(self) -> Self {
        Self { isa: None, ..self }
    }

    /// The number of cases that the input has announced, once it has.
    pub fn expected_cases(&self) -> Option<u64> {
        self.expected
    }

    /// Reads what a program has printed for one case of its input, which `engine` has loaded.
    pub fn read_answer(
        &mut self,
        case: &Case,
        engine: &dyn Engine,
        batch: &mut Batch,
    ) -> Reading<()> {
        batch.clear();
        (self.size, self.finished) = (case.size, case.number - 1);
        self.calculator.take_values(engine, self.input);
        let start = self.source.at;
        CaseReader::read(self, batch).map_err(|error| self.in_case(error, case.number))?;
        batch.cases.push(Case { data: 0..batch.data.len(), start, ..case.clone() });
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended && self.last_warning.is_none()
    }

    pub(super) fn vocabulary(&self) -> Vocabulary<'r> {
        Vocabulary { program: self.program, input: self.input }
    }

    /// Reads about as many cases as have already arrived. After an error, `batch` holds the cases
    /// before it. Offsets in the previous batch go stale.
    pub fn read(&mut self, batch: &mut Batch) -> Reading<()> {
        batch.clear();
        if self.has_ended {
            self.broken = self.last_warning.take();
            return Ok(());
        }
        self.source.discard(self.isa);
        self.brackets.last_end = 0;
        let read = self.read_cases(batch);
        self.settle_doubt(read, batch).map_err(|error| self.name_cause(error))
    }

    /// Decides whether the irregular lines of this batch were only wrapped. If not, it reports one
    /// and drops the cases from there on, since their values are out of step.
    fn settle_doubt(&mut self, read: Reading<()>, batch: &mut Batch) -> Reading<()> {
        let Some((irregular, straddle)) = self.history.take_doubt() else { return read };
        let (case, error) = if let Some(error) = read.err().or_else(|| self.surplus()) {
            (irregular.case, self.blame(irregular, error))
        } else if let Some(cause) = straddle.and_then(|straddle| self.judge_wrapping(straddle)) {
            (cause.case, self.in_case(self.explain(&cause), cause.case))
        } else {
            return Ok(());
        };
        batch.cases.retain(|read| read.number < case);
        Err(error)
    }

    fn read_cases(&mut self, batch: &mut Batch) -> Reading<()> {
        let (batch_start, only_grid) = (self.source.at, super::grids::only_grid(self.input));
        while self.has_another_case()? {
            let (start, data) = (self.source.at, batch.data.len());
            if let Err(error) = CaseReader::read(self, batch) {
                return Err(self.in_case(error, self.finished + 1));
            }
            if self.source.at == start && self.expected.is_none() {
                return Err(self.in_case(self.never_ends(self.input.span), self.finished + 1));
            }
            self.finished += 1;
            batch.cases.push(Case {
                number: self.finished,
                size: self.size,
                data: data..batch.data.len(),
                start,
            });
            let length = self.source.at - start;
            if let (Some(rule), Some(expected)) = (only_grid, self.expected) {
                let most = (expected - self.finished).min(1 + (BATCH_BYTES / length.max(1)) as u64);
                self.finished += self.further_grids(rule, most as usize, batch) as u64;
            }
            let left = self.source.text().len() - self.source.at;
            let is_full = match self.history.is_in_doubt() {
                true => self.source.at - batch_start > DOUBTED_BYTES,
                false => left < length || self.source.at - batch_start > BATCH_BYTES,
            };
            if is_full {
                return Ok(());
            }
        }
        self.has_ended = true;
        Ok(())
    }

    /// An error if the last case has been read and words are left over or missing.
    fn surplus(&mut self) -> Option<Diagnostic> {
        self.has_ended.then(|| self.bad_ending().unwrap_or_else(Some)).flatten()
    }

    /// The number of the case being read, or 0 while the number of cases is being read.
    pub(super) fn case_in_hand(&self) -> u64 {
        let is_counting = matches!(self.input.cases, Cases::Counted(..)) && self.expected.is_none();
        self.finished + u64::from(!is_counting)
    }

    /// Names the case in a message, if the input has several.
    pub fn in_case(&self, mut error: Diagnostic, case: u64) -> Diagnostic {
        if case > 0 && !matches!(self.input.cases, Cases::One) {
            error.message = format!("case {case}: {}", error.message);
        }
        error
    }

    fn has_another_case(&mut self) -> Reading<bool> {
        let expected = match (&self.input.cases, self.expected) {
            (_, Some(expected)) => expected,
            (Cases::One, _) => 1,
            (Cases::Exactly(count), _) => *count,
            (Cases::Counted(_, span), _) => self.count_of_cases(*span)?,
            (Cases::Until(words), _) => return self.is_before(words.as_deref()),
        };
        self.expected = Some(expected);
        Ok(self.finished < expected)
    }

    #[inline(never)]
    fn count_of_cases(&mut self, span: Span) -> Reading<u64> {
        let line = self.begin_line()?;
        let (count, bytes) = self.number("the number of cases", span)?;
        self.end_line(&line, span)?;
        if let Cases::Counted(Some(domain), _) = &self.input.cases {
            self.calculator.engine.set_int(domain.item, count);
            if !self.calculator.engine.test(domain.holds)? {
                let message = format!("the statement does not allow {count} cases");
                self.broken =
                    Some(self.promise(message, bytes.clone(), "the number of cases", span));
            }
        }
        u64::try_from(count).map_err(|_| self.negative("the number of cases", count, bytes, span))
    }

    /// Whether a case comes before the closing line, or before the end of the input.
    fn is_before(&mut self, closing: Option<&'r str>) -> Reading<bool> {
        if !self.skip_to_case()? {
            if self.finished == 0 {
                return Err(self.ended("the first case", self.input.span));
            }
            self.unclosed = closing;
            return Ok(false);
        }
        let Some(closing) = closing else { return Ok(true) };
        let start = self.source.at;
        for wanted in closing.split([' ', ',']).filter(|word| !word.is_empty()) {
            match self.source.peek_word()? {
                Some((_, word)) if are_same_word(self.source.word(&word), wanted) => {
                    self.source.at = word.end
                }
                _ => {
                    self.source.at = start;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Skips blank lines, and says whether anything follows. A comma that is a cell is not skipped.
    fn skip_to_case(&mut self) -> Reading<bool> {
        self.source.skip_line_ends()?;
        match self.source.peek()? {
            Some((Token::Comma, _)) if !self.may_start_with_comma() => {
                let Some((_, word)) = self.source.peek_word()? else { return Ok(false) };
                self.source.at = self.source.gap_before(word.start).0;
                Ok(true)
            }
            token => Ok(token.is_some()),
        }
    }

    /// What is wrong with the input as a whole, which shows only at its end.
    pub fn leftovers(&mut self) -> Reading<Option<Diagnostic>> {
        Ok(self.bad_ending()?.or_else(|| self.wrong_encoding()))
    }

    /// The promise that the end of the input breaks, if any.
    fn bad_ending(&mut self) -> Reading<Option<Diagnostic>> {
        if let Some(closing) = self.unclosed {
            let (message, end) =
                (format!("the input does not end with `{closing}`"), self.source.end_of_words());
            return Ok(Some(self.promise(message, end, "it ends here", self.input.span)));
        }
        let reads_nothing =
            self.input.steps.iter().all(|step| matches!(step.kind, InputKind::Start));
        if reads_nothing {
            return Ok(None);
        }
        let Some((_, word)) = self.source.peek_word()? else { return Ok(None) };
        let line = self.source.rest_of_line(word.start);
        Ok(Some(self.promise(
            "there is more data after the last case".into(),
            line,
            "this is not read",
            self.input.span,
        )))
    }

    pub fn promise(
        &self,
        message: String,
        bytes: Range<usize>,
        label: &str,
        rule: Span,
    ) -> Diagnostic {
        Diagnostic::error("broken-promise", message)
            .showing(self.source.excerpt(bytes, label))
            .at(rule, "promised here")
    }

    pub(super) fn unreadable(
        &self,
        message: String,
        bytes: Range<usize>,
        label: &str,
        rule: Span,
    ) -> Diagnostic {
        Diagnostic::error("bad-input", message)
            .showing(self.source.excerpt(bytes, label))
            .at(rule, "read by this")
    }

    /// The same for input that is well formed, but too large.
    pub(super) fn over_limit(
        &self,
        message: String,
        bytes: Range<usize>,
        label: &str,
        rule: Span,
    ) -> Diagnostic {
        let mut error = self.unreadable(message, bytes, label, rule);
        error.code = "limit";
        error
    }

    fn negative(&self, what: &str, count: i64, bytes: Range<usize>, rule: Span) -> Diagnostic {
        self.unreadable(format!("{what} cannot be {count}"), bytes, "by this line", rule)
            .help("a count is 0 or more")
    }

    /// The error for a case or a turn that took no text, where they go on until the text ends.
    #[cold]
    pub(super) fn never_ends(&self, rule: Span) -> Diagnostic {
        let line = self.source.rest_of_line(self.source.at);
        self.unreadable("nothing reads this line".into(), line, "it is never reached", rule)
            .help("lines that go on `until end` must read something each time")
    }

    pub(super) fn check_length(&self, length: usize, rule: Span) -> Reading<()> {
        if length <= limits::ITEMS {
            return Ok(());
        }
        let message = format!("a list in the input has more than {} items", limits::ITEMS);
        let error = self.over_limit(message, self.source.end_of_words(), "by here", rule);
        Err(error.help("split the input into cases"))
    }

    #[inline(always)]
    fn evaluate(&mut self, entry: Entry) -> Reading<i64> {
        match *self.program.code.entry(entry).op() {
            Op::Var(var) => Ok(self.calculator.numbers[var.0]),
            Op::Const(Value::Int(number)) => Ok(number),
            _ => Ok(self.calculate(entry)?.as_int()),
        }
    }

    #[inline(never)]
    pub(super) fn calculate(&mut self, entry: Entry) -> Reading<Value> {
        self.calculator.eval(entry, self.finished + 1).map_err(|fault| {
            let read =
                self.source.excerpt(self.source.end_of_words(), "with the numbers up to here");
            Diagnostic::from(fault).showing(read)
        })
    }

    pub(super) fn count(&mut self, entry: Entry) -> Reading<usize> {
        let (count, span) = (self.evaluate(entry)?, self.program.code.entry(entry).span);
        usize::try_from(count)
            .map_err(|_| self.negative("a count", count, self.source.end_of_words(), span))
    }

    #[inline(always)]
    pub(super) fn board_size(&mut self, sides: Sides<Entry>) -> Reading<Size> {
        let values = sides.try_map(|side| self.evaluate(side))?;
        let rule = || self.program.code.entry(sides.first()).span;
        values.size().ok_or_else(|| self.impossible_sides(values, rule()))
    }

    pub(super) fn impossible_size(&self, height: i64, width: i64, rule: Span) -> Diagnostic {
        self.impossible_sides(Sides { layers: None, height, width }, rule)
    }

    #[cold]
    fn impossible_sides(&self, sides: Sides<i64>, rule: Span) -> Diagnostic {
        self.unreadable(
            format!("a board cannot be {sides}"),
            self.source.end_of_words(),
            "by this line",
            rule,
        )
        .help(sides.allowed())
    }

    pub(super) fn name_of(&self, var: Option<VarId>) -> &'r str {
        var.map_or("", |var| &self.program.code.var(var).name)
    }
}
