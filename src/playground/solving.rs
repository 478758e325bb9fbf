//! Answers, traces and makes a judge's input, runs the tests, and exports.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;

use serde_json::{Value, json};

use super::binding::progress;
use super::board::board;
use super::{Answer, Question, problem, refused};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::EngineKind;
use crate::ir::Program;
use crate::language::built_in::BuiltInLoader;
use crate::runtime::input::{Batch, Reader, Source};
use crate::runtime::run::{Failure, Options, run};
use crate::support::limits::SHOWN_CELLS;
use crate::tools::draw::{Picture, cells_in_line, uncoloured};
use crate::tools::export::export;
use crate::tools::generate::{Generator, Order};
use crate::tools::testing::Suite;
use crate::tools::trace::{self, Change, answers_svg, trace};

/// The bytes of output that are shown.
const SHOWN_OUTPUT: usize = 1 << 18;
/// The cells in all the steps of a trace that are shown.
const TRACED_CELLS: usize = 1 << 16;

/// Keeps the start of what is written.
#[derive(Default)]
struct Start(Vec<u8>);

impl Write for Start {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes.iter().take(SHOWN_OUTPUT - self.0.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn input(question: &Question) -> Source<'_> {
    Source::new("the input", question.text("input").as_bytes())
}

pub fn answers(question: &Question) -> Answer {
    let (backend, mut output, mut problems) =
        (question.backend_for_input()?, Start::default(), Vec::new());
    let ran = run(&backend, input(question), Options::default(), &mut output, &mut |own| {
        problems.push(own)
    });
    let has_failed = ran.is_err();
    if let Err(Failure::Problem(error)) = ran {
        problems.push(error);
    }
    Ok(json!({
        "output": String::from_utf8_lossy(&output.0),
        "isCut": output.0.len() == SHOWN_OUTPUT,
        "hasFailed": has_failed,
        "problems": problems.iter().map(|own| problem(own, &backend.program.sources)).collect::<Value>(),
    }))
}

/// The changes of the board in one case, and then its answer with what gave it.
pub fn steps(question: &Question) -> Answer {
    let (backend, wanted) = (question.backend_for_input()?, question.number("case"));
    let program = &*backend.program;
    let (changes, mut found) = (Rc::new(RefCell::new((Vec::<Change>::new(), 0))), None);
    let noted = changes.clone();
    let on_change = Rc::new(move |change: &Change| {
        let (kept, left_out) = &mut *noted.borrow_mut();
        let cells = change.codes.len();
        match cells <= SHOWN_CELLS && kept.len() * cells < TRACED_CELLS {
            _ if change.case != wanted => {}
            true => kept.push(change.clone()),
            false => *left_out += 1,
        }
    });
    let traced = trace(&backend, input(question), on_change, |answer| {
        found = Some(answer).filter(|answer| answer.case == wanted);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    traced.map_err(refused(&backend))?;
    let (changes, left_out) = changes.take();
    let steps = changes.iter().map(|Change { caption, size, codes, changed, .. }| {
        let picture = Picture { marked: changed, ..Picture::of(&program.code, *size, codes) };
        json!({"caption": caption, "board": board(picture)})
    });
    let steps: Value = steps.chain(found.map(|answer| last_step(program, answer))).collect();
    Ok(json!({"steps": steps, "leftOut": left_out, "cases": count_cases(question)?}))
}

fn count_cases(question: &Question) -> Result<u64, super::Refusal> {
    let backend = question.backend_for_input()?;
    let Some(form) = &backend.program.input else { return Ok(0) };
    let (mut reader, mut batch, mut cases) =
        (Reader::new(&backend, form, input(question)), Batch::default(), 0);
    while !reader.has_ended() {
        let read = reader.read(&mut batch);
        cases += batch.cases.len() as u64;
        if read.is_err() {
            break;
        }
    }
    Ok(cases)
}

fn last_step(program: &Program, answer: trace::Answer) -> Value {
    let mut caption = trace::outcome(&answer);
    if !answer.choices.is_empty() {
        caption += &format!(", with {}", answer.choices.join(", "));
    }
    let panel = trace::panel(program, &answer, "");
    let Some(mut board) = board(panel.picture).filter(|_| program.has_board()) else {
        return json!({"caption": caption});
    };
    let ends = answer.lines.iter().map(|&line| {
        [Some(line.start), cells_in_line(line).last()].map(|end| answer.size.index(end?))
    });
    (board["lines"], board["dotted"]) = (json!(ends.collect::<Vec<_>>()), json!(answer.chosen));
    let sheet = answer.sheet.is_some().then(|| answers_svg(program, std::slice::from_ref(&answer)));
    json!({"caption": caption, "board": board, "sheet": sheet})
}

pub fn generate(question: &Question) -> Answer {
    let (backend, mut text) = (question.backend_for_input()?, String::new());
    let mut generator =
        Generator::new(&backend, question.number("seed")).map_err(refused(&backend))?;
    let order = Order { cases: None, is_largest: question.0["isLargest"] == true };
    let written = generator.write(order, |part| {
        text += part;
        Ok::<_, Diagnostic>(())
    });
    written.map_err(refused(&backend))?;
    Ok(text.into())
}

/// With no option set, since the tests describe the file as it is written.
pub fn tests(question: &Question) -> Answer {
    let mut suite = Suite::new(question.file(), &BuiltInLoader, &[], EngineKind::default())?;
    let program = suite.backend.program.clone();
    let results = program.tests.iter().enumerate().map(|(index, test)| {
        progress(index as f64, program.tests.len() as f64);
        let mut problems = Vec::new();
        let failure = suite.run(index, &mut |own| problems.push(own)).err();
        let details = failure.as_ref().map(|failure| uncoloured(&failure.details));
        problems.extend(failure.map(|failure| failure.problem));
        let problems: Value = problems.iter().map(|own| problem(own, &program.sources)).collect();
        json!({"name": test.name.text, "hasPassed": details.is_none(), "problems": problems, "details": details})
    });
    Ok(results.collect())
}

pub fn cpp(question: &Question) -> Answer {
    let backend = question.backend_for_input()?;
    Ok(export(&backend.program).map_err(refused(&backend))?.into())
}
