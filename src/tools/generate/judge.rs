//! The final check of a case: its text is read back and answered as `run --strict` would.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Cases, Input};
use crate::runtime::input::{Batch, Reader, Source};
use crate::runtime::run::{Answers, Ledger, Worker};

const SHORT_BYTES: usize = 16;
const KEPT_ANSWERS: usize = 1000;
const NAME: &str = "a generated case";

/// What one case prints, and what it leaves for `finally`.
#[derive(Clone)]
pub struct Answer {
    pub printed: Vec<u8>,
    pub ledger: Ledger,
}

pub struct Judge<'j> {
    /// The format of one case on its own.
    alone: Input,
    worker: Worker<'j>,
    /// The answers to short cases, which come up again and again and may be slow to work out.
    known: HashMap<(String, u64), Answer>,
}

impl<'j> Judge<'j> {
    pub fn new(backend: &'j Backend, input: &Input) -> Self {
        Self {
            alone: Input { cases: Cases::One, ..input.clone() },
            worker: Worker::new(backend),
            known: HashMap::new(),
        }
    }

    pub fn answer(&mut self, text: &str, number: u64) -> Result<Answer, Diagnostic> {
        if text.len() > SHORT_BYTES || self.known.len() == KEPT_ANSWERS {
            return self.work_out(text, number);
        }
        let key = (text.to_owned(), number);
        if !self.known.contains_key(&key) {
            let answer = self.work_out(text, number)?;
            self.known.insert(key.clone(), answer);
        }
        Ok(self.known[&key].clone())
    }

    fn work_out(&mut self, text: &str, number: u64) -> Result<Answer, Diagnostic> {
        let backend = self.worker.backend();
        let mut reader = Reader::new(backend, &self.alone, Source::new(NAME, text.as_bytes()));
        let (mut batch, mut answers) = (Batch::default(), Answers::default());
        reader.read(&mut batch)?;
        batch.cases[0].number = number;
        match backend.program.run {
            Some(_) => self.worker.answer(&batch, &batch.cases, true, &mut answers),
            None => {
                answers.failure =
                    self.worker.load(&batch, &batch.cases[0], &mut answers.broken).err()
            }
        }
        if let Some(problem) = answers.failure.or(answers.broken) {
            return Err(problem.explain(&reader));
        }
        reader
            .leftovers()?
            .map_or(Ok(Answer { printed: answers.output, ledger: answers.ledger }), Err)
    }
}

/// Whether `text` has the form of an input, whatever promises it breaks.
pub fn is_input(backend: &Backend, text: impl std::io::Read) -> bool {
    let Some(input) = &backend.program.input else { return false };
    let (mut reader, mut batch) =
        (Reader::new(backend, input, Source::new(NAME, text)), Batch::default());
    while !reader.has_ended() {
        if reader.read(&mut batch).is_err() {
            return false;
        }
    }
    matches!(reader.leftovers(), Ok(None))
}
