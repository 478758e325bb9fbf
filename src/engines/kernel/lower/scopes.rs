//! Who holds each object, and the ways out of an expression.
//!
//! An expression either gives a new hold on its objects, or borrows them from something that
//! outlives it. Whatever must be undone later stands on a stack of levels. A jump first undoes the
//! levels that it leaves, and a fault goes down a chain that undoes them one by one.

use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::flat::builder::Flow;
use crate::engines::kernel::flat::code::{Instr, Label, Reg, Test};
use crate::engines::kernel::store::layout;
use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::plan::is_steady;
use crate::ir::{Expr, FaultKind, Op, Type, VarId};

#[derive(Clone, Default)]
pub struct Value {
    pub regs: Regs,
    /// Whether the receiver must let go of its objects. It must do so, or put them on a level,
    /// before anything can fail.
    pub is_owned: bool,
}

impl Value {
    pub fn borrowed(regs: impl Into<Regs>) -> Value {
        Value { regs: regs.into(), is_owned: false }
    }

    pub fn owned(regs: impl Into<Regs>) -> Value {
        Value { regs: regs.into(), is_owned: true }
    }
}

#[derive(Clone)]
pub enum Scope {
    /// The bottom of a frame, with the label at which a fault leaves it.
    Frame(Label),
    /// Handles to let go of.
    Held(Regs),
    /// What `after` puts back in the board and the variables.
    Saved(Vec<(VarId, Regs)>),
    /// A cell and the code that `after` puts back in it.
    Overwritten([Reg; 3], Span),
    /// A missing value goes on at this label.
    Catch(Label),
    /// Every fault goes to this label, which sees to what follows.
    Intercept(Label),
}

pub struct Level {
    scope: Scope,
    /// The chains that leave this level and all below it: for a fault that is not a missing
    /// value, and for one that may be. Each is written when it is first needed.
    unwinding: [Option<Label>; 2],
}

/// A label, and how many levels stand there.
#[derive(Clone, Copy)]
pub struct Target {
    pub label: Label,
    depth: usize,
}

/// A fault to raise. Its kind is made from some words, such as the index that was out of range.
#[derive(Clone, Copy)]
pub enum Complaint<'r> {
    Plain(FaultKind),
    About(&'r [Reg], fn(&[i64]) -> FaultKind),
}

impl Lowerer<'_> {
    /// Writes code that seldom runs, and gives its label. The jump to it must come next.
    pub(super) fn cold(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        let (label, aside) = self.b.begin_cold();
        write(self);
        self.b.end_cold(aside);
        label
    }

    pub(super) fn depth(&self) -> usize {
        self.frame.levels.len()
    }

    pub(super) fn open(&mut self, scope: Scope) {
        self.frame.levels.push(Level { scope, unwinding: [None; 2] });
    }

    /// Undoes the levels above `depth`, and drops them.
    pub(super) fn close(&mut self, depth: usize) {
        self.undo_down_to(depth);
        self.frame.levels.truncate(depth);
    }

    /// The same, for a value that must outlive them.
    pub(super) fn close_with(&mut self, depth: usize, value: Value, ty: &Type) -> Value {
        let value = if self.has_undoing(depth) { Value::owned(self.own(value, ty)) } else { value };
        self.close(depth);
        value
    }

    fn has_undoing(&self, depth: usize) -> bool {
        let undoes = |level: &Level| {
            matches!(level.scope, Scope::Held(_) | Scope::Saved(_) | Scope::Overwritten(..))
        };
        self.frame.levels[depth..].iter().any(undoes)
    }

    fn undo_down_to(&mut self, depth: usize) {
        (depth..self.depth()).rev().for_each(|level| self.undo(level));
    }

    fn undo(&mut self, level: usize) {
        match self.frame.levels[level].scope.clone() {
            Scope::Held(handles) => {
                handles.into_iter().for_each(|reg| self.b.emit(Instr::Release(reg)))
            }
            Scope::Saved(saved) => saved.iter().for_each(|(var, regs)| self.write(*var, regs)),
            Scope::Overwritten(words, span) => {
                let (kernel, failed) = (
                    self.b.add_kernel(self.setting.board.put_code(), span),
                    self.unwinding_from(level - 1, false),
                );
                self.about_to_change(VarId::BOARD);
                self.b.emit(Instr::Kernel { kernel, from: words.into(), to: [].into(), failed });
            }
            Scope::Frame(_) | Scope::Catch(_) | Scope::Intercept(_) => {}
        }
    }

    pub(super) fn target(&mut self) -> Target {
        Target { label: self.b.label(), depth: self.depth() }
    }

    pub(super) fn leave(&mut self, to: Target) {
        self.undo_down_to(to.depth);
        self.b.jump(to.label);
    }

    /// A label that leaves for `to`. The jump to it must come next.
    pub(super) fn exit(&mut self, to: Target) -> Label {
        if self.has_undoing(to.depth) { self.cold(|this| this.leave(to)) } else { to.label }
    }

    pub(super) fn handles(&self, regs: &[Reg], ty: &Type) -> Regs {
        layout::handles(ty, self.setting.size)
            .into_iter()
            .filter_map(|at| regs.get(at).copied())
            .collect()
    }

    pub(super) fn own(&mut self, value: Value, ty: &Type) -> Regs {
        if !value.is_owned {
            self.handles(&value.regs, ty)
                .into_iter()
                .for_each(|reg| self.b.emit(Instr::Retain(reg)));
        }
        value.regs
    }

    pub(super) fn release(&mut self, regs: &[Reg], ty: &Type) {
        self.handles(regs, ty).into_iter().for_each(|reg| self.b.emit(Instr::Release(reg)));
    }

    /// Keeps a value until the present level is closed.
    pub(super) fn hold(&mut self, value: Value, ty: &Type) -> Regs {
        let handles = if value.is_owned { self.handles(&value.regs, ty) } else { Vec::new() };
        if !handles.is_empty() {
            self.open(Scope::Held(handles));
        }
        value.regs
    }

    pub(super) fn borrow(&mut self, expr: &Expr) -> Regs {
        let value = self.value(expr);
        self.hold(value, &expr.ty)
    }

    pub(super) fn take(&mut self, expr: &Expr) -> Regs {
        let value = self.value(expr);
        self.own(value, &expr.ty)
    }

    /// Keeps the value as it is now, whatever is written before the present level is closed.
    pub(super) fn snapshot(&mut self, expr: &Expr) -> Regs {
        let regs = self.take(expr).into_iter().map(|reg| self.b.stable(reg)).collect::<Regs>();
        self.hold(Value::owned(regs), &expr.ty)
    }

    /// Keeps the value as it is now while `later` runs.
    pub(super) fn borrow_during(&mut self, expr: &Expr, later: &[&Expr]) -> Regs {
        if self.is_plain(&expr.ty) || !later.iter().all(|later| self.is_steady(expr, later)) {
            return self.snapshot(expr);
        }
        self.borrow(expr)
    }

    /// Evaluates operands in order. No expression assigns a variable from outside itself, but one
    /// that tries a change empties caches, which an earlier operand may be borrowed from.
    pub(super) fn operands(&mut self, operands: &[&Expr]) -> Regs {
        let mut regs = Vec::new();
        for (place, operand) in operands.iter().enumerate() {
            regs.extend(match operand.ty.is_scalar() {
                true => self.borrow(operand),
                false => self.borrow_during(operand, &operands[place + 1..]),
            });
        }
        regs
    }

    pub(super) fn is_steady(&self, value: &Expr, later: &Expr) -> bool {
        let may_write =
            |part: &Expr| matches!(part.op(), Op::Call(_)) || part.properties().writes.is_some();
        !later.contains(&may_write) || is_steady(value, later, &self.setting.plan.code)
    }

    /// The label for a fault that the machine already holds.
    pub(super) fn unwinding(&mut self, may_be_missing: bool) -> Label {
        self.unwinding_from(self.depth() - 1, may_be_missing)
    }

    fn unwinding_from(&mut self, level: usize, may_be_missing: bool) -> Label {
        if let Some(label) = self.frame.levels[level].unwinding[usize::from(may_be_missing)] {
            return label;
        }
        let below = |this: &mut Self, may_be_missing| {
            crate::support::stack::deeper(|| this.unwinding_from(level - 1, may_be_missing))
        };
        let label = match self.frame.levels[level].scope {
            Scope::Frame(label) | Scope::Intercept(label) => label,
            Scope::Catch(_) if !may_be_missing => below(self, false),
            Scope::Catch(caught) => {
                let failed = below(self, false);
                self.shared_cold(|this| {
                    let is_missing = this.fault_is(FaultKind::is_missing, failed);
                    this.b.branch_on(is_missing, true, caught);
                    this.b.jump(failed);
                })
            }
            Scope::Held(_) | Scope::Saved(_) | Scope::Overwritten(..) => {
                let next = below(self, may_be_missing);
                self.shared_cold(|this| {
                    this.undo(level);
                    this.b.jump(next);
                })
            }
        };
        self.frame.levels[level].unwinding[usize::from(may_be_missing)] = Some(label);
        label
    }

    /// Cold code that later paths jump to as well, and that therefore may assume nothing.
    fn shared_cold(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        self.cold(|this| {
            this.b.flow = Some(Flow::default());
            write(this);
        })
    }

    /// Tests the fault that the machine holds.
    pub(super) fn fault_is(&mut self, test: fn(FaultKind) -> bool, failed: Label) -> Reg {
        let ask = kernel(move |m, _, to| {
            to[0] = test(m.fault.kind).into();
            Ok(())
        });
        let span = self.b.code.spans.last().copied().unwrap_or_default();
        let (kernel, answer) = (self.b.add_kernel(ask, span), self.b.reg());
        self.b.emit(Instr::Kernel { kernel, from: [].into(), to: [answer].into(), failed });
        answer
    }

    /// A label that raises a fault. The jump to it must come next.
    pub(super) fn failure(&mut self, complaint: Complaint, span: Span) -> Label {
        let (is_missing, words) = match complaint {
            Complaint::Plain(kind) => (kind.is_missing(), &[][..]),
            Complaint::About(words, kind) => (kind(&[0; 2]).is_missing(), words),
        };
        let stops = |level: &Level| matches!(level.scope, Scope::Catch(_) | Scope::Intercept(_));
        if let Some(depth) = self.frame.levels.iter().rposition(stops).filter(|_| is_missing)
            && let Scope::Catch(label) = self.frame.levels[depth].scope
        {
            return self.exit(Target { label, depth });
        }
        let raise = match complaint {
            Complaint::Plain(kind) => kernel(move |_, _, _| Err(kind)),
            Complaint::About(_, kind) => kernel(move |_, words, _| Err(kind(words))),
        };
        let (kernel, failed) = (self.b.add_kernel(raise, span), self.unwinding(is_missing));
        self.cold(|this| {
            this.b.emit(Instr::Kernel { kernel, from: words.into(), to: [].into(), failed });
            this.b.jump(failed);
        })
    }

    pub(super) fn fail(&mut self, kind: FaultKind, span: Span) {
        let failure = self.failure(Complaint::Plain(kind), span);
        self.b.jump(failure);
    }

    pub(super) fn fail_if(
        &mut self,
        test: Test,
        left: Reg,
        right: i64,
        complaint: Complaint,
        span: Span,
    ) {
        let right = self.b.constant(right);
        if self.b.decided(test, left, right) != Some(false) {
            let failure = self.failure(complaint, span);
            self.b.branch(test, left, right, failure);
        }
    }

    /// Calls a kernel whose result cannot be missing.
    pub(super) fn kernel(&mut self, kernel: Kernel, from: &[Reg], to: &[Reg], span: Span) {
        self.kernel_that(false, kernel, from, to, span);
    }

    pub(super) fn kernel_that(
        &mut self,
        may_miss: bool,
        kernel: Kernel,
        from: &[Reg],
        to: &[Reg],
        span: Span,
    ) {
        let (kernel, failed) = (self.b.add_kernel(kernel, span), self.unwinding(may_miss));
        self.b.emit(Instr::Kernel { kernel, from: from.into(), to: to.into(), failed });
    }

    /// The same for a kernel that gives one word.
    pub(super) fn kernel_word(&mut self, kernel: Kernel, from: &[Reg], span: Span) -> Reg {
        let to = self.b.reg();
        self.kernel(kernel, from, &[to], span);
        to
    }

    /// Keeps a new object until the present level is closed.
    pub(super) fn new_object(&mut self, kernel: Kernel, from: &[Reg], span: Span) -> Reg {
        let object = self.kernel_word(kernel, from, span);
        self.open(Scope::Held(vec![object]));
        object
    }
}
