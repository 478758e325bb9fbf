//! `test` blocks, whose steps a driver outside the engine runs one at a time.

use super::options::no_such_option;
use super::program::Context;
use super::{Checker, build};
use crate::ir::{Entry, Expr, Role, Test, TestStep, Type};
use crate::language::syntax::ast::{self, ItemKind, StepKind};

impl Checker<'_> {
    pub(super) fn tests(&mut self) -> Vec<Test> {
        let tests = self.declarations.each(|kind| match kind {
            ItemKind::Test(test) => Some(test),
            _ => None,
        });
        let names: Vec<_> = tests
            .iter()
            .map(|(_, test)| ast::Name { text: test.name.text.clone(), span: test.name.span })
            .collect();
        self.check_distinct(&names);
        tests
            .into_iter()
            .map(|(item, test)| self.top_level(item.span, |this| this.test(test)))
            .collect()
    }

    fn test(&mut self, test: &ast::Test) -> Test {
        self.check_distinct(test.settings.iter().map(|(name, _)| name));
        let settings =
            test.settings.iter().filter_map(|setting| self.test_setting(setting)).collect();
        let steps = test.steps.iter().map(|step| match step {
            ast::TestStep::Grid(text) => TestStep::Grid(text.clone()),
            ast::TestStep::Input(text) => TestStep::Input(text.clone()),
            ast::TestStep::Play(text) => TestStep::Play(text.clone()),
            ast::TestStep::ExpectOutput(text) => TestStep::ExpectOutput(text.clone()),
            ast::TestStep::ExpectResult(text) => TestStep::ExpectResult(text.clone()),
            ast::TestStep::ExpectIllegal(text) => TestStep::ExpectIllegal(text.clone()),
            ast::TestStep::Expect(condition) => {
                let condition = self.expr_as(condition, &Type::Bool);
                TestStep::Expect(self.entry(condition, Context::Turn))
            }
            ast::TestStep::Step(step) => TestStep::Do(self.script_step(step)),
        });
        Test { name: test.name.clone(), settings, steps: steps.collect() }
    }

    fn test_setting(&mut self, (name, value): &ast::Setting) -> Option<(String, String)> {
        let known: Vec<&str> = self.options.iter().map(|option| &*option.name).collect();
        if !known.contains(&&*name.text) && self.errors.is_empty() {
            return self.fail(no_such_option(&name.text, &known).at(name.span, "set here"));
        }
        let ty = self.globals.get(&name.text)?.ty.clone();
        let value = self.setting_as(value, &ty);
        Some((
            name.text.clone(),
            self.constant(&value).filter(|_| self.errors.is_empty())?.setting(),
        ))
    }

    /// A `let` here outlives its entry, so it becomes an assignment to an outer variable.
    pub(super) fn script_step(&mut self, step: &ast::Step) -> Entry {
        let StepKind::Declare { mutable, binder, value } = &step.kind else {
            let step = self.step(step);
            return self.entry(step, Context::Turn);
        };
        self.check_distinct(binder);
        let value = self.expr(value);
        let assigned = self.evaluate_once(value, |this, whole| {
            let parts =
                if binder.len() == 1 { vec![whole] } else { this.take_apart(whole, binder) };
            let assignments = binder.iter().zip(parts).map(|(name, part)| {
                let part = if *mutable { this.as_widened(part, name.span) } else { part };
                let var = this.declare(name, part.ty.clone(), Role::Outer, *mutable);
                build::assign(var, part)
            });
            Some(Expr::steps(assignments.collect::<Vec<_>>(), step.span))
        });
        self.entry(assigned.unwrap_or_else(|| Expr::steps([], step.span)), Context::Turn)
    }
}
