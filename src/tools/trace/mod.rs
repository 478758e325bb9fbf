//! Runs cases on the reference engine, to see each change of the board and what gave the answer.
//!
//! - [`watcher`] hears from the engine, and reports the changes.
//! - [`provenance`] keeps the [`evidence`] for each value.
//! - [`sheet`] gathers a solved puzzle.
//! - [`pictures`] draws what those have found.

mod evidence;
mod pictures;
mod provenance;
mod sheet;
mod watcher;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::engines::reference::Reference;
use crate::ir::{Cell, Engine, Match, Role, Size, Value, VarId};
use crate::runtime::input::{Case, Source};
use crate::runtime::run::{Ledger, each_case, totals};
use crate::tools::draw::{Sheet, describe};
pub use pictures::{answer_drawing, answers_svg, change_drawing, outcome, panel, totals_drawing};
use watcher::Watcher;

/// The board after a move or a step, or before the first of them.
#[derive(Clone)]
pub struct Change {
    pub case: u64,
    pub caption: String,
    pub size: Size,
    pub codes: Vec<i64>,
    pub changed: Vec<usize>,
}

/// The board at the end of a case. Cells are given by their place in reading order.
pub struct Answer {
    pub case: u64,
    pub printed: String,
    /// The `var`s that it leaves for `finally`, such as `walls = 3`.
    pub kept: Vec<String>,
    pub size: Size,
    pub codes: Vec<i64>,
    /// The cells that were counted, summed, matched or printed.
    pub found: Vec<usize>,
    /// The shape in which they were looked for.
    pub area: Vec<usize>,
    pub lines: Vec<Match>,
    /// What the winning item of a `max`, `min`, `first` or `any` was made from, such as `k = 3`.
    pub choices: Vec<String>,
    /// The cells among those.
    pub chosen: Vec<usize>,
    pub last_change: Option<Change>,
    /// The puzzle and its solution, if the rules search for fillings.
    pub sheet: Option<Sheet>,
}

/// Traces each case, and gives what `finally` prints if it runs. Broken promises are not reported,
/// since the run that gives the real answers reports them.
pub fn trace(
    backend: &Backend,
    source: Source,
    on_change: Rc<dyn Fn(&Change)>,
    mut on_answer: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<Option<String>, Diagnostic> {
    let program = &backend.program;
    let Some(run) = program.run else { return Ok(None) };
    let used = totals(program).into_iter().flat_map(|totals| &totals.lists).map(|&(var, _)| var);
    let kept: Vec<VarId> = used.filter(|&var| program.code.var(var).role == Role::State).collect();
    let mut ledger = totals(program).map(|_| Ledger::default());
    let watcher = Rc::new(RefCell::new(Watcher::new(program.clone(), on_change)));
    let make = |case: &Case| {
        watcher.borrow_mut().start_case(case.number, case.size);
        let engine = Reference::new(program.clone(), case.size).observed_by(watcher.clone());
        backend.prepare(Box::new(engine))
    };
    let visit = |case: &Case, mut engine: Box<dyn Engine>| {
        let given = engine.board();
        engine.run(run)?;
        let printed_field = watcher.borrow_mut().printed_field.take();
        let (evidence, last_change) = watcher.borrow_mut().finish_case(&kept);
        ledger.iter_mut().for_each(|ledger| ledger.note(program, &*engine));
        let indices = |cells: &BTreeSet<Cell>| -> Vec<usize> {
            cells.iter().filter_map(|&cell| case.size.index(cell)).collect()
        };
        let choice = |var: VarId, value: &Value| {
            let var = program.code.var(var);
            format!("{} = {}", var.name, describe(value, &var.ty, &program.code))
        };
        let marks = evidence.marks();
        let flow = on_answer(Answer {
            case: case.number,
            printed: String::from_utf8_lossy(engine.output()).into_owned(),
            kept: kept.iter().map(|&var| choice(var, &engine.get(var))).collect(),
            size: case.size,
            codes: engine.board(),
            found: indices(&marks.found),
            area: indices(&marks.area),
            lines: marks.lines.iter().copied().collect(),
            choices: marks.choices.iter().map(|(&var, value)| choice(var, value)).collect(),
            chosen: indices(&marks.chosen),
            last_change,
            sheet: sheet::sheet(program, &*engine, given, printed_field),
        });
        ledger.take_if(|_| flow.is_break());
        Ok(flow)
    };
    each_case(backend, source, &mut drop, make, visit)?;
    let printed = ledger.map(|ledger| ledger.close(backend)).transpose()?;
    Ok(printed.map(|printed| String::from_utf8_lossy(&printed).into_owned()))
}
