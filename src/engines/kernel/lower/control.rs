//! Steps, and the constructs that choose what to evaluate.

use super::Lowerer;
use super::loops::Body;
use super::scopes::{Scope, Value};
use super::variables::is_assigned;
use crate::engines::kernel::flat::code::Reg;
use crate::engines::kernel::notes::Note;
use crate::engines::plan::refusals::why_cell_by_cell;
use crate::ir::{Expr, Term, Type, VarId};
use crate::support::stack;

/// Lowers an expression in some way: for its value, as a step, or as a condition.
pub type Inner<'i, 's, T = ()> = &'i mut dyn FnMut(&mut Lowerer<'s>, &Expr) -> T;

impl<'s> Lowerer<'s> {
    /// Lowers `body` with `var` bound to `value`. The caller closes the level.
    pub(super) fn with_let<T>(
        &mut self,
        var: VarId,
        value: &Expr,
        body: &Expr,
        inner: Inner<'_, 's, T>,
    ) -> T {
        self.bind_to(var, value, body);
        let result = stack::deeper(|| inner(self, body));
        self.unbind(var);
        result
    }

    /// Lowers an `If`, an `IfLet` or an `Otherwise`, with `inner` for each branch.
    pub(super) fn choice(&mut self, expr: &Expr, inner: Inner<'_, 's>) {
        let (other, done, depth) = (self.target(), self.b.label(), self.depth());
        let otherwise = match expr.term() {
            Term::If { condition, then, otherwise } => {
                self.condition(condition, false, other);
                inner(self, then);
                otherwise
            }
            Term::Otherwise(value, fallback) => {
                self.open(Scope::Catch(other.label));
                inner(self, value);
                fallback
            }
            Term::IfLet { var, value, present, missing } => {
                self.open(Scope::Catch(other.label));
                let regs =
                    self.take(value).into_iter().map(|reg| self.b.stable(reg)).collect::<Vec<_>>();
                self.close(depth);
                if is_assigned(var, present) {
                    self.bind_variable(var, Value::owned(regs));
                } else {
                    let regs = self.hold(Value::owned(regs), &value.ty);
                    self.bind(var, regs, present);
                }
                inner(self, present);
                self.unbind(var);
                missing
            }
            _ => unreachable!("nothing else is a choice"),
        };
        self.close(depth);
        self.b.jump(done);
        self.b.place(other.label);
        inner(self, otherwise);
        self.b.place(done);
    }

    /// Puts the value, owned, in registers that several paths write.
    pub(super) fn value_into(&mut self, to: &[Reg], expr: &Expr) {
        let regs = self.take(expr);
        self.b.assign(to, &regs);
    }

    pub(super) fn step(&mut self, expr: &Expr) {
        self.steps(expr, &mut |_, _| unreachable!("a yield lies inside its fold"));
    }

    /// `consume` is given the expression of each `Yield`.
    pub(super) fn steps(&mut self, expr: &Expr, consume: Inner<'_, 's>) {
        if self.b.flow.is_none() {
            return;
        }
        let depth = self.depth();
        let mut inner = |this: &mut Self, step: &Expr| stack::deeper(|| this.steps(step, consume));
        match expr.term() {
            Term::Seq { steps } => steps.iter().for_each(|step| inner(self, step)),
            Term::Let { var, value, body } => self.with_let(var, value, body, &mut inner),
            Term::If { .. } | Term::IfLet { .. } => self.choice(expr, &mut inner),
            Term::For { var, collection, body } => {
                let (done, is_steady) = (self.target(), self.is_steady(collection, body));
                if collection.ty == Type::Region && !(is_steady && self.is_few(collection, true)) {
                    self.note(|| {
                        Some(Note::new(expr, "cell by cell").because(why_cell_by_cell(expr)))
                    });
                }
                let mut turn = |this: &mut Self, item: &[Reg]| {
                    let (next, depth) = (this.target(), this.depth());
                    let outer = this.frame.turn.replace([done, next]);
                    this.bind(var, item.to_vec(), body);
                    inner(this, body);
                    this.unbind(var);
                    this.close(depth);
                    this.frame.turn = outer;
                    this.b.place(next.label);
                };
                self.each(
                    collection,
                    Body { size: body.size(), is_steady, span: collection.span, turn: &mut turn },
                );
                self.b.place(done.label);
            }
            Term::While { condition, body } => {
                let (done, next) = (self.target(), self.target());
                let head = self.loop_head(condition.span);
                self.condition(condition, false, done);
                let outer = self.frame.turn.replace([done, next]);
                inner(self, body);
                self.frame.turn = outer;
                self.b.place(next.label);
                self.repeat(head);
                self.b.place(done.label);
            }
            Term::Yield(item) => consume(self, item),
            Term::Assign { var, value } => self.assign(var, value),
            Term::Rewrite { writes } => self.rewrite(writes, expr),
            Term::Slide { .. } => self.change_board(expr),
            Term::Break | Term::Continue => {
                let [done, next] = self.frame.turn.expect("the checker keeps these inside loops");
                self.leave(if matches!(expr.term(), Term::Break) { done } else { next });
            }
            Term::Return(value) => {
                let (done, results) = self.frame.scope.clone().expect("a `return` has a scope");
                self.value_into(&results, value);
                self.leave(done);
            }
            _ => drop(self.borrow(expr)),
        }
        self.close(depth);
    }

    pub(super) fn scope(&mut self, body: &Expr, expr: &Expr) -> Value {
        let (done, results) = (self.target(), self.fresh(&expr.ty));
        let outer = self.frame.scope.replace((done, results.clone()));
        self.value_into(&results, body);
        self.frame.scope = outer;
        self.b.place(done.label);
        Value::owned(results)
    }
}
