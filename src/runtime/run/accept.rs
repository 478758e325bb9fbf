//! Judges a program's output by the `accept` block.

use std::ops::ControlFlow;

use super::case::CaseRun;
use super::each_case;
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::engines::backend::Backend;
use crate::ir::{Accept, Engine, VarId};
use crate::runtime::input::{Batch, Case, Reader, Source};

/// What is wrong with an output.
pub struct Objection {
    /// Counted from 1.
    pub case: u64,
    /// The output cannot even be read as an answer.
    pub is_misprinted: bool,
    pub reason: Diagnostic,
}

/// An error is a fault of the rules or of the input, and not of the output.
pub fn judge_output(
    backend: &Backend,
    accept: &Accept,
    input: Source,
    (name, text): (&str, &str),
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<Option<Objection>, Diagnostic> {
    let reader = Reader::new(backend, &accept.form, Source::new(name, text.as_bytes())).plain();
    let mut judge = Judge { backend, accept, reader, batch: Batch::default(), name, text, at: 0 };
    let (mut objection, mut last) = (None, 1);
    let make = |case: &Case| backend.engine(case.size);
    each_case(backend, input, warn, make, |case, mut engine| {
        (objection, last) = (judge.case(case, &mut *engine).err(), case.number);
        Ok(if objection.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    match objection.or_else(|| Some(misprinted(last, judge.word_unless(None)?))) {
        Some(Objection { reason, is_misprinted: false, .. }) if reason.code == "limit" => {
            Err(reason)
        }
        objection => Ok(objection),
    }
}

struct Judge<'j> {
    backend: &'j Backend,
    accept: &'j Accept,
    reader: Reader<'j>,
    batch: Batch,
    name: &'j str,
    text: &'j str,
    /// Where the words of the next answer start in the text.
    at: usize,
}

/// The reader's messages speak of an input, and advise on one.
fn about_output(mut error: Diagnostic) -> Diagnostic {
    error.message = error.message.replace("the input", "the output");
    error.help = error.help.take().filter(|_| error.code == "limit");
    error.code = if error.code == "limit" { "limit" } else { "wrong-answer" };
    error
}

fn misprinted(case: u64, reason: Diagnostic) -> Objection {
    Objection { case, is_misprinted: true, reason: about_output(reason) }
}

impl Judge<'_> {
    fn case(&mut self, case: &Case, engine: &mut dyn Engine) -> Result<(), Objection> {
        let read = self.reader.read_answer(case, engine, &mut self.batch);
        read.map_err(|error| misprinted(case.number, error))?;
        // The reader also takes commas, brackets and packed rows. A judge does not.
        for word in self.reader.rewritten(&self.batch, &self.batch.cases[0]).text.split_whitespace()
        {
            if let Some(error) = self.word_unless(Some(word)) {
                return Err(misprinted(case.number, self.reader.in_case(error, case.number)));
            }
        }
        let (program, mut broken) = (&*self.backend.program, None);
        let mover = engine.get(VarId::MOVER).as_int() as usize;
        let run = CaseRun::new(program, engine, &self.batch, &self.batch.cases[0], &mut broken);
        let loaded = CaseRun { form: Some(&self.accept.form), mover, ..run }.load(None);
        let Some(problem) = broken.or(loaded.err()) else { return Ok(()) };
        let mut reason = about_output(problem.explain(&self.reader));
        // A checker's verdict is one line, so that names the `require`.
        if let Some((start, _)) = reason.message.split_once("the output breaks a promise") {
            let rule = program.sources.slice(reason.labels[0].0).split_whitespace();
            reason.message =
                format!("{start}`{:.80}` is false", rule.collect::<Vec<_>>().join(" "));
        }
        Err(Objection { case: case.number, is_misprinted: false, reason })
    }

    /// Takes the next word of the output, and objects unless it is the one that is wanted.
    fn word_unless(&mut self, wanted: Option<&str>) -> Option<Diagnostic> {
        let rest = self.text[self.at..].trim_start();
        let (start, found) = (self.text.len() - rest.len(), rest.split_whitespace().next());
        self.at = start + found.map_or(0, str::len);
        let message = match wanted {
            _ if found == wanted => return None,
            Some(wanted) => format!("the output should have `{wanted:.40}` here"),
            None => "the output goes on after the last answer".to_owned(),
        };
        let excerpt = Excerpt::cut(self.name, self.text.as_bytes(), 1, start..self.at, "here");
        let error = Diagnostic::error("wrong-answer", message).showing(excerpt);
        Some(error.at(self.accept.form.span, "this declares the answer"))
    }
}
