//! Calls of the functions that were not inlined, and of the parts of a window search.

use super::scopes::Value;
use super::{Lowerer, Regs, lower};
use crate::engines::kernel::collections::{self, memory};
use crate::engines::kernel::flat::builder::Flow;
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::windows::Parts;
use crate::engines::plan::refusals::Refusal;
use crate::ir::{Effects, Expr, Op, Term, VarId};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, function: usize, arguments: &[Expr], expr: &Expr) -> Value {
        let (setting, depth, span) = (self.setting, self.depth(), expr.span);
        let from: Regs =
            arguments.iter().flat_map(|argument| self.borrow_during(argument, &[expr])).collect();
        let (results, done) = (self.fresh(&expr.ty), self.b.label());
        let memory = setting.plan.caches.of_function[function];
        self.note(|| {
            let (name, blamed) = (
                &setting.plan.code.functions[function].name,
                setting.plan.code.functions[function].span,
            );
            let strategy =
                format!("call of `{name}`, {}remembered", if memory.is_ok() { "" } else { "not " });
            Some(Note {
                span,
                strategy,
                refusal: memory.err().map(|reason| Refusal { reason, blamed }),
            })
        });
        let memory = memory.ok().map(|cache| {
            let ty = &setting.plan.caches.all[cache].ty;
            let mut make = |this: &mut Self| {
                vec![this.kernel_word(collections::empty(ty, setting.size), &[], span)]
            };
            let table = self.cached(cache, &mut make).regs[0];
            let unknown = self.b.label();
            self.find(&results, (table, ty), &from, unknown, span);
            self.b.jump(done);
            self.b.place(unknown);
            (table, ty)
        });
        let bare = Expr::new(Term::Call { function, arguments: Vec::new() }, expr.ty.clone(), span);
        self.about_to_call(&Effects::of(&bare, &setting.plan.code));
        let (callee, failed) = (self.callee(function), self.unwinding(true));
        self.b.call(callee, &from, &results, span, failed);
        if let Some((table, ty)) = memory {
            self.insert((table, ty), &[from, results.clone()].concat(), memory::remember, span);
        }
        self.b.place(done);
        self.close(depth);
        Value::owned(results)
    }

    fn callee(&mut self, function: usize) -> usize {
        self.functions.iter().position(|&known| known == function).unwrap_or_else(|| {
            let own = &self.setting.plan.code.functions[function];
            let params =
                own.params.iter().flat_map(|&param| self.fresh(self.type_of(param))).collect();
            let results = self.fresh(&own.body.ty);
            self.functions.push(function);
            self.b.add_callee(params, results)
        })
    }

    /// Lowers every function that is called, which may call further ones.
    pub(super) fn lower_callees(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.functions.get(next) {
            let (own, callee) =
                (&self.setting.plan.code.functions[function], self.b.calls.callees[next].clone());
            let mut words = callee.params.iter().copied();
            let arguments = own
                .params
                .iter()
                .map(|&param| words.by_ref().take(self.width(self.type_of(param))).collect());
            let arguments = arguments.collect();
            self.b.flow = Some(Flow::default());
            let head = self.b.head(callee.start, own.body.span, callee.failed);
            let results = self.in_frame(callee.failed, &own.params, arguments, &own.body);
            self.b.assign(&callee.results, &results);
            self.b.charge_to(head);
            self.b.jump(callee.returned);
            next += 1;
        }
    }

    /// The kernel tries sizes and counts, so the parts that depend on them are routines of their own.
    pub(super) fn best_window(&mut self, expr: &Expr) -> Value {
        let Term::BestWindow {
            size,
            count,
            counted,
            centres,
            sizes,
            shape,
            filter,
            score,
            fallback,
        } = expr.term()
        else {
            unreachable!("it is a window search")
        };
        let (setting, parts) = (self.setting, [sizes, shape, filter, score]);
        let reads =
            parts.iter().flat_map(|part| Effects::of(part, &setting.plan.code).reads.into_keys());
        let mut inputs: Vec<VarId> = reads.filter(|&var| var != size && var != count).collect();
        inputs.sort_unstable_by_key(|var| var.0);
        inputs.dedup();
        // Kept tables are found by their inputs' words, so those must be the whole of each value.
        let is_plain = |&var: &VarId| var != VarId::BOARD && self.type_of(var).is_scalar();
        let has_call = |part: &&Expr| part.contains(&|part| matches!(part.op(), Op::Call(_)));
        if !inputs.iter().all(is_plain) || parts.iter().any(has_call) {
            return self.value(fallback);
        }
        self.note(|| {
            Some(Note::new(expr, "window counts, a row of centres at a time, with bounds"))
        });
        let params = [&inputs[..], &[size, count]].concat();
        let mut routine = |part: &Expr| lower(setting, self.m, &params, part);
        let [prepare, search] = setting.board.best_window(Parts {
            sizes: routine(sizes),
            shape: routine(shape),
            filter: routine(filter),
            score: (!score.is_var(count)).then(|| routine(score)),
        });
        let inputs: Regs = inputs.iter().flat_map(|&var| self.read(var)).collect();
        let (best, by_loops, done) = (self.fresh(&expr.ty), self.b.label(), self.b.label());
        let has_bounds = self.kernel_word(prepare, &inputs, expr.span);
        self.b.branch_on(has_bounds, false, by_loops);
        let depth = self.depth();
        let regions = self.operands(&[counted, centres]);
        self.kernel_that(true, search, &regions, &best, expr.span);
        self.close(depth);
        self.b.jump(done);
        self.b.place(by_loops);
        let notes = self.notes.take();
        self.value_into(&best, fallback);
        self.notes = notes;
        self.b.place(done);
        Value::borrowed(best)
    }
}
