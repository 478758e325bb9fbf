//! A whole input with its right answer, and how a judge compares another answer with it.

use std::rc::Rc;

use super::frame::Frame;
use super::judge::Answer;
use super::maker::fit::Fitted;
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::runtime::run::Ledger;
use crate::support::limits;
use crate::tools::testing::{Named, first_difference, judge};

/// About the least memory that a [`Case`] takes.
const CASE_BYTES: usize = 1024;

#[derive(Clone)]
pub struct Case {
    pub(super) fitted: Rc<Fitted>,
    pub(super) text: String,
    pub(super) answer: Answer,
}

#[derive(Clone)]
pub struct Sample {
    pub cases: Vec<Case>,
    pub text: String,
    pub answer: Vec<u8>,
}

/// Where an output first goes wrong. Both count from 0.
#[derive(Clone, Copy)]
pub struct Difference {
    pub line: usize,
    pub case: usize,
}

/// Why an output is not right.
pub struct Wrong {
    /// The first such case, from 0.
    pub case: usize,
    /// What `accept` has against it, if the rules have that.
    pub objection: Option<Diagnostic>,
}

/// Without the blanks at the end of each line, and the blank lines at the end. A program's output may
/// be in any encoding, so only those of ASCII are blanks here, unlike in a stored answer.
fn each_line(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

pub fn lines(output: &[u8]) -> Vec<&[u8]> {
    each_line(output).collect()
}

/// The text and the answer of an input, put together case by case.
pub(super) struct Whole {
    text: String,
    answer: Vec<u8>,
    ledger: Ledger,
}

impl Whole {
    pub fn new(frame: &Frame, cases: u64) -> Self {
        Self { text: frame.opening(cases), answer: Vec::new(), ledger: Ledger::default() }
    }

    pub fn add(&mut self, case: &Case, backend: &Backend) -> Result<(), Diagnostic> {
        self.text += &case.text;
        self.answer.extend(&case.answer.printed);
        self.ledger.append(&backend.program, case.answer.ledger.clone())?;
        Ok(())
    }

    pub fn close(
        mut self,
        frame: &Frame,
        backend: &Backend,
    ) -> Result<(String, Vec<u8>), Diagnostic> {
        self.text += &frame.closing();
        self.text.shrink_to_fit();
        self.answer.extend(self.ledger.close(backend)?);
        Ok((self.text, self.answer))
    }
}

impl Sample {
    /// A sample holds all its cases at once, so it is an error if so many cannot fit in memory.
    pub(super) fn check_room(cases: u64) -> Result<(), Diagnostic> {
        if cases <= (limits::MEMORY / CASE_BYTES) as u64 {
            return Ok(());
        }
        let message = format!("an input of {cases} cases would take too much memory");
        Err(Diagnostic::error("limit", message)
            .help("ask for fewer cases; without `--out`, `gen --cases` prints any number"))
    }

    pub(super) fn new(
        cases: Vec<Case>,
        frame: &Frame,
        backend: &Backend,
    ) -> Result<Self, Diagnostic> {
        let mut whole = Whole::new(frame, cases.len() as u64);
        cases.iter().try_for_each(|case| whole.add(case, backend))?;
        let (text, answer) = whole.close(frame, backend)?;
        Ok(Self { cases, text, answer })
    }

    pub fn difference(&self, output: &[u8]) -> Option<Difference> {
        let line = first_difference([each_line(&self.answer), each_line(output)])?;
        let mut end = 0;
        let case = self.cases.iter().position(|case| {
            end += memchr::memchr_iter(b'\n', &case.answer.printed).count();
            line < end
        });
        Some(Difference { line, case: case.unwrap_or(self.cases.len().saturating_sub(1)) })
    }

    /// An error is a fault of the rules.
    pub fn judge(&self, backend: &Backend, output: &[u8]) -> Result<Option<Wrong>, Diagnostic> {
        if backend.program.accept.is_none() {
            return Ok(self
                .difference(output)
                .map(|own| Wrong { case: own.case, objection: None }));
        }
        let [output, answer] =
            [("your answer", output), ("what `run` prints", &self.answer)].map(|(name, text)| {
                Named { name: name.into(), text: String::from_utf8_lossy(text).into() }
            });
        let input = ("the input", self.text.as_bytes());
        let objection = judge(backend, input, &output, Some(&answer), &mut drop)?;
        Ok(objection.map(|own| Wrong { case: own.case as usize - 1, objection: Some(own.reason) }))
    }
}
