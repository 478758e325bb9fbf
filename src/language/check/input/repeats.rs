//! A `repeat` among input lines, and the lists that it leaves.

use super::{Checker, Turn, misplaced};
use crate::ir::{Gathered, Repeat, Type};
use crate::language::check::Symbol;
use crate::language::check::declarations::names_read;
use crate::language::syntax::ast::{self, Name};
use crate::support::limits;

impl Checker<'_> {
    pub(super) fn repeat(&mut self, repeat: &ast::Repeat, turn: Turn) -> Repeat {
        let count = repeat.count.as_ref().map(|count| self.count(count));
        let outer = self.frame.locals.len();
        let steps = self.input_steps(&repeat.steps, Some(outer));
        let joint = repeat.joint.as_ref().map(|joint| self.joint(joint, &steps));
        let locals = self.frame.locals.split_off(outer);
        let mut lists = Vec::new();
        let Some(name) = &repeat.name else {
            for local in locals {
                let one = self.code.var(local.var).clone();
                let name = Name { text: local.name, span: one.span };
                let var = self.declare_input(&name, Type::list(one.ty), turn);
                let parts = vec![local.var];
                lists.extend(var.map(|var| Gathered { var, parts, has_records: false }));
            }
            return Repeat { count, joint, steps, lists };
        };
        // The parts are not names of the file, so nothing else has compared them.
        self.check_distinct(names_read(&repeat.steps, &|name| self.declarations.is_def(name)));
        let parts = locals.iter().map(|own| (own.name.clone(), self.code.var(own.var).ty.clone()));
        let ty = Type::list(Type::record(parts));
        if locals.is_empty() {
            let help = "the names that the block reads are their parts";
            self.report(misplaced("these records have no parts", name.span, help));
        } else if ty.parts() > limits::TYPE_PARTS {
            let help = "read some of the values as a list, as in `xs[9]`";
            self.report(misplaced("these records have too many parts", name.span, help));
        }
        for local in &locals {
            let span = self.code.var(local.var).span;
            self.note((&local.name, span), None, |_| Some(Symbol::Part(local.name.clone())));
        }
        let parts = locals.iter().map(|local| local.var).collect();
        let var = self.declare_input(name, ty, turn);
        lists.extend(var.map(|var| Gathered { var, parts, has_records: true }));
        Repeat { count, joint, steps, lists }
    }
}
