//! Watches the reference engine for the moves and steps that change the board.

use std::rc::Rc;
use std::sync::Arc;

use super::Change;
use super::evidence::Evidence;
use super::provenance::Provenance;
use crate::diagnostic::FileId;
use crate::engines::kernel::solver;
use crate::engines::reference::Observer;
use crate::ir::{Expr, Fault, MoveRule, Op, Program, Size, Value, VarId};

pub struct Watcher {
    program: Arc<Program>,
    on_change: Rc<dyn Fn(&Change)>,
    provenance: Provenance,
    case: u64,
    size: Size,
    moves: usize,
    /// How many expressions are being evaluated.
    depth: usize,
    /// The outermost move, step, `setup` or `after` under way. What happens inside is not shown.
    whole: Option<Whole>,
    last: Option<Change>,
    /// The value of the expression that has just been left, if that was a field.
    field: Option<Value>,
    pub printed_field: Option<Value>,
}

struct Whole {
    depth: usize,
    /// The board before it, unless it is not to be shown at all.
    before: Option<Vec<i64>>,
}

impl Watcher {
    pub fn new(program: Arc<Program>, on_change: Rc<dyn Fn(&Change)>) -> Self {
        Self {
            provenance: Provenance::new(&program.code),
            program,
            on_change,
            case: 0,
            size: Size::UNIT,
            moves: 0,
            depth: 0,
            whole: None,
            last: None,
            field: None,
            printed_field: None,
        }
    }

    pub fn start_case(&mut self, case: u64, size: Size) {
        *self = Self { case, size, ..Self::new(self.program.clone(), self.on_change.clone()) };
    }

    /// The evidence for what was printed and for these variables, and the last change.
    pub fn finish_case(&mut self, kept: &[VarId]) -> (Evidence, Option<Change>) {
        let printed = std::mem::take(&mut self.provenance.printed);
        let kept = kept.iter().map(|&var| self.provenance.of_variable(var));
        (kept.fold(printed, Evidence::and), self.last.take())
    }

    fn report(&mut self, caption: String, before: &[i64], after: &[i64]) {
        let changed = (0..after.len()).filter(|&cell| before[cell] != after[cell]).collect();
        let (case, size, codes) = (self.case, self.size, after.to_vec());
        (self.on_change)(self.last.insert(Change { case, caption, size, codes, changed }));
    }

    fn move_caption(&self, rule: &MoveRule, vars: &[Value]) -> String {
        let mover = &self.program.code.pieces.all[vars[VarId::MOVER.0].as_int() as usize].name;
        let form = &self.program.code.form;
        let cells = rule
            .choices
            .iter()
            .map(|choice| form.name(form.naming, self.size, vars[choice.var.0].as_cell()));
        let cells = cells.collect::<Vec<_>>().join("-");
        format!("move {}: {mover}, {} {cells}", self.moves, rule.name).trim_end().to_owned()
    }

    fn step_caption(&self, step: &Expr) -> String {
        let sources = &self.program.sources;
        let words: Vec<&str> = sources.slice(step.span).split_whitespace().collect();
        let file = match step.span.file {
            FileId(0) => String::new(),
            parent => format!(" of {}", sources.name(parent)),
        };
        format!("line {}{file}: {}", sources.line(step.span), words.join(" "))
    }
}

/// The move whose body this is.
fn move_of<'p>(program: &'p Program, expr: &Expr) -> Option<&'p MoveRule> {
    let mut moves = program.game.iter().flat_map(|game| &game.moves);
    moves.find(|rule| std::ptr::eq(expr, program.code.entry(rule.body)))
}

impl Observer for Watcher {
    fn search(
        &mut self,
        expr: &Expr,
        operands: [&Value; 2],
        board: &[i64],
        vars: &[Value],
    ) -> Result<Value, Fault> {
        solver::answer(&self.program.code, expr, self.size, operands, board, vars)
    }

    fn enter(&mut self, expr: &Expr, board: &[i64]) {
        let program = &*self.program;
        self.provenance.enter(expr, &program.code);
        if self.whole.is_none() {
            let is_shown =
                matches!(expr.op(), Op::Rewrite | Op::Slide) || move_of(program, expr).is_some();
            let is_setup = std::ptr::eq(expr, program.code.entry(program.setup));
            if is_shown || is_setup || *expr.op() == Op::After {
                let before = is_shown.then(|| board.to_vec());
                self.whole = Some(Whole { depth: self.depth, before });
            }
        }
        self.depth += 1;
    }

    fn leave(&mut self, expr: &Expr, value: Option<&Value>, board: &[i64], vars: &[Value]) {
        self.depth -= 1;
        let field = value.filter(|value| matches!(value, Value::Field(_))).cloned();
        if let (Some(operand), Op::Show(_)) = (std::mem::replace(&mut self.field, field), expr.op())
        {
            self.printed_field = Some(operand);
        }
        self.provenance.leave(expr, value, &self.program.code, vars);
        let ended = self.whole.take_if(|whole| whole.depth == self.depth);
        let Some(before) = ended.and_then(|whole| whole.before) else { return };
        let caption = match move_of(&self.program, expr) {
            Some(rule) => {
                self.moves += 1;
                self.move_caption(rule, vars)
            }
            None if before == board => return,
            None => self.step_caption(expr),
        };
        if self.last.as_ref().is_none_or(|last| last.codes != before) {
            self.report("start".to_owned(), &before, &before);
        }
        self.report(caption, &before, board);
    }
}
