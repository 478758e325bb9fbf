//! An `if` among input lines.

use std::collections::BTreeSet;

use super::{Checker, Context, Turn, after_whole_line, misplaced};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arm, Branching, Cell, InputKind, InputStep, Item, Type, Value, VarId, all_steps};
use crate::language::syntax::ast::{self, Name};

impl Checker<'_> {
    /// One that holds only ordinary steps is an ordinary step, and so may look at the board.
    pub(super) fn input_if(
        &mut self,
        step: &ast::InputStep,
        branching: &ast::Branching,
        turn: Turn,
    ) -> InputKind {
        if let Some(step) = step.as_step(&|name| self.declarations.is_def(name)) {
            let step = self.step(&step);
            return InputKind::Do(self.entry(step, Context::Input));
        }
        let tag = self.reads(&branching.tag, turn);
        if tag.last().is_some_and(|read| matches!(read.item, Item::Line)) {
            self.report(after_whole_line(step.span));
        }
        let mut arms = Vec::new();
        for (condition, steps) in &branching.arms {
            let condition = condition.as_ref().map(|condition| {
                let condition = self.expr_as(condition, &Type::Bool);
                self.entry(condition, Context::Branch)
            });
            arms.push(Arm { condition, steps: self.input_steps(steps, turn), blanks: Vec::new() });
        }
        if arms.last().is_some_and(|last| last.condition.is_some()) {
            arms.push(Arm { condition: None, steps: Vec::new(), blanks: Vec::new() });
        }
        self.refuse_grids(&arms);
        self.fill_in_blanks(&mut arms);
        if !tag.is_empty() {
            go_on_with_line(&mut arms, step.span);
        }
        InputKind::If(Branching { tag, arms })
    }

    fn refuse_grids(&mut self, arms: &[Arm]) {
        let mut steps = arms.iter().flat_map(|arm| all_steps(&arm.steps));
        if let Some(grid) = steps.find(|step| matches!(step.kind, InputKind::Grid(_))) {
            let help = "read it outside the `if`, or read its rows with `repeat n { xs[m] }`";
            self.report(misplaced("a grid cannot stand inside an `if`", grid.span, help));
        }
    }

    fn fill_in_blanks(&self, arms: &mut [Arm]) {
        let targets = |arm: &Arm| -> BTreeSet<VarId> {
            arm.steps.iter().flat_map(InputStep::targets).collect()
        };
        let all: BTreeSet<VarId> = arms.iter().flat_map(targets).collect();
        let unread = |&var: &VarId| {
            let option = self.options.iter().find(|option| option.from_input == Some(var));
            (var, option.map_or_else(|| blank(&self.code.var(var).ty), |own| own.value.clone()))
        };
        for arm in arms {
            arm.blanks = all.difference(&targets(arm)).map(unread).collect();
        }
    }

    /// Branches that read the same name share its variable.
    pub(super) fn read_again(&mut self, name: &Name, var: VarId, ty: &Type) -> Option<VarId> {
        let first = self.code.var(var);
        if first.ty == *ty || [&first.ty, ty].contains(&&Type::Unknown) {
            return Some(var);
        }
        self.fail(
            Diagnostic::error("type", format!("`{}` is read as two kinds of value", name.text))
                .at(name.span, format!("here it is {ty}"))
                .at(first.span, format!("here it is {}", first.ty))
                .help("give one of them another name"),
        )
    }
}

/// Makes each arm start with a line, which ends the one that the tag has begun.
fn go_on_with_line(arms: &mut [Arm], span: Span) {
    for arm in arms {
        match arm.steps.first_mut().map(|first| &mut first.kind) {
            Some(InputKind::If(inner)) if inner.tag.is_empty() => {
                go_on_with_line(&mut inner.arms, span);
            }
            Some(InputKind::Line(_) | InputKind::If(_)) => {}
            Some(InputKind::Repeat(repeat)) if repeat.joint.is_some() => {}
            _ => arm.steps.insert(0, InputStep { kind: InputKind::Line(Vec::new()), span }),
        }
    }
}

/// What a name holds if the branch that reads it was not taken.
fn blank(ty: &Type) -> Value {
    match ty {
        Type::Bool => Value::Bool(false),
        Type::Text => Value::Text("".into()),
        Type::Cell | Type::Direction => Value::Cell(Cell::default()),
        Type::Region | Type::Shape => Value::cells([]),
        Type::Range => Value::Range(1, 0),
        Type::List(_) => Value::list([]),
        Type::Set(_) => Value::Set(Default::default()),
        Type::Map(..) => Value::Map(Default::default()),
        Type::Tuple(_) => Value::list(ty.inner().into_iter().map(blank)),
        Type::Int | Type::Symbol | Type::Piece | Type::Kind => Value::Int(0),
        // None of these can be read in a branch.
        Type::Unknown | Type::Unit | Type::Field | Type::SymbolField | Type::Match => Value::Unit,
    }
}
