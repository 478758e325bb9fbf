//! Variables. A local lives in registers, and anything that outlasts a run in the globals.

use super::scopes::{Scope, Value};
use super::{Frame, Lowerer, Regs};
use crate::engines::kernel::board::{CODES, PLANES};
use crate::engines::kernel::flat::arithmetic::{ANY, Bounds};
use crate::engines::kernel::flat::code::{Instr, Label, Reg};
use crate::engines::kernel::store::heap::NOTHING;
use crate::engines::kernel::store::layout::{self, region_words};
use crate::engines::plan::Plan;
use crate::ir::{Expr, Op, Role, Size, Type, VarId};
use crate::support::limits;

/// Where each thing starts among the globals. The board comes first: its codes, then its planes.
pub struct Homes {
    /// By variable. A local has none.
    pub vars: Vec<Option<usize>>,
    /// Two words, with a bit for each cache that is filled.
    pub filled: usize,
    /// By cache. One that reads a local has none.
    pub caches: Vec<Option<usize>>,
    pub words: usize,
}

impl Homes {
    pub fn new(plan: &Plan, size: Size) -> Homes {
        let filled = PLANES + plan.code.pieces.all.len() * region_words(size).unwrap_or(1);
        let mut words = filled + 2;
        let mut home = |ty: &Type| {
            let start = words;
            words += layout::width(ty, size);
            start
        };
        let vars: Vec<_> = (plan.code.vars.iter().enumerate())
            .map(|(id, var)| {
                (var.role != Role::Local || VarId(id) == VarId::BOARD).then(|| home(&var.ty))
            })
            .collect();
        let caches = (plan.caches.all.iter())
            .map(|cache| {
                cache.reads.iter().all(|var| vars[var.0].is_some()).then(|| home(&cache.ty))
            })
            .collect();
        Homes { vars, filled, caches, words }
    }
}

impl<'s> Lowerer<'s> {
    pub(super) fn type_of(&self, var: VarId) -> &'s Type {
        &self.setting.plan.code.var(var).ty
    }

    pub(super) fn width(&self, ty: &Type) -> usize {
        layout::width(ty, self.setting.size)
    }

    /// New registers for a value of this type.
    pub(super) fn fresh(&mut self, ty: &Type) -> Regs {
        const NEAR: Bounds = (-limits::COORDINATE, limits::COORDINATE);
        let bounds = match ty {
            Type::Tuple(parts) => return parts.iter().flat_map(|part| self.fresh(part)).collect(),
            Type::Bool => (0, 1),
            Type::Piece | Type::Kind => (0, limits::PIECES as i64),
            Type::Cell | Type::Direction | Type::Match => NEAR,
            _ => ANY,
        };
        (0..self.width(ty)).map(|_| self.b.reg_within(bounds)).collect()
    }

    /// The same, starting with zeros, which as handles are [`NOTHING`].
    pub(super) fn blank(&mut self, ty: &Type) -> Regs {
        let regs = self.fresh(ty);
        regs.iter().for_each(|&reg| self.b.set(reg, NOTHING));
        regs
    }

    /// Reads globals from `start` on.
    pub(super) fn get(&mut self, start: usize, to: Regs) -> Regs {
        for (offset, &to) in to.iter().enumerate() {
            let at = self.b.constant((start + offset) as i64);
            self.b.emit(Instr::Get { to, at });
        }
        to
    }

    pub(super) fn get_word(&mut self, at: Reg) -> Reg {
        let to = self.b.reg();
        self.b.emit(Instr::Get { to, at });
        to
    }

    pub(super) fn put(&mut self, start: usize, from: &[Reg]) {
        for (offset, &from) in from.iter().enumerate() {
            let at = self.b.constant((start + offset) as i64);
            self.b.emit(Instr::Put { at, from });
        }
    }

    /// Where a variable or the board lives among the globals, and a type with its words.
    pub(super) fn home(&self, var: VarId) -> Option<(usize, Type)> {
        if var != VarId::BOARD {
            return Some((self.setting.homes.vars[var.0]?, self.type_of(var).clone()));
        }
        let pieces = &self.setting.plan.code.pieces;
        let codes = pieces.have_ranges().then_some(Type::Field);
        let start = if codes.is_some() { CODES } else { PLANES };
        let parts = codes.into_iter().chain(pieces.all.iter().map(|_| Type::Region));
        Some((start, Type::Tuple(parts.collect())))
    }

    /// The words of a variable, or of the whole board. They are borrowed.
    pub(super) fn read(&mut self, var: VarId) -> Regs {
        let Some((start, ty)) = self.home(var) else { return self.frame.locals[&var].clone() };
        let regs = self.fresh(&ty);
        self.get(start, regs)
    }

    /// Gives a variable a value, and the hold on that value's objects.
    pub(super) fn write(&mut self, var: VarId, regs: &[Reg]) {
        let home = self.home(var);
        let ty = home.as_ref().map_or(self.type_of(var), |(_, ty)| ty);
        if !self.handles(regs, ty).is_empty() {
            let old = self.read(var);
            self.release(&old, ty);
        }
        self.replace(var, regs);
        self.changed(var);
    }

    /// Only changes the words.
    pub(super) fn replace(&mut self, var: VarId, regs: &[Reg]) {
        match self.home(var) {
            Some((start, _)) => self.put(start, regs),
            None => self.b.assign(&self.frame.locals[&var], regs),
        }
    }

    /// Binds `var` until the present level is closed. `regs` is borrowed for that long.
    pub(super) fn bind(&mut self, var: VarId, regs: Regs, body: &Expr) {
        match is_assigned(var, body) {
            true => self.bind_variable(var, Value::borrowed(regs)),
            false => self.bind_constant(var, regs),
        }
    }

    /// Evaluates `value`, and binds `var` to it until the present level is closed.
    pub(super) fn bind_to(&mut self, var: VarId, value: &Expr, body: &Expr) {
        if is_assigned(var, body) {
            let value = self.value(value);
            self.bind_variable(var, value);
        } else {
            let regs = self.borrow_during(value, &[body]);
            self.bind_constant(var, regs);
        }
    }

    pub(super) fn bind_variable(&mut self, var: VarId, value: Value) {
        let ty = self.type_of(var);
        let (first, regs) = (self.own(value, ty), self.fresh(ty));
        self.b.assign(&regs, &first);
        regs.iter().for_each(|&reg| self.b.mark_variable(reg));
        let regs = self.hold(Value::owned(regs), ty);
        self.bind_constant(var, regs);
    }

    fn bind_constant(&mut self, var: VarId, regs: Regs) {
        self.frame.locals.insert(var, regs);
        self.declare_caches(var);
    }

    pub(super) fn unbind(&mut self, var: VarId) {
        self.frame.locals.remove(&var);
        self.forget_caches(var);
    }

    /// Lowers the body of an entry or a function, and gives its value, which is owned.
    pub(super) fn in_frame(
        &mut self,
        failed: Label,
        params: &[VarId],
        arguments: Vec<Regs>,
        body: &Expr,
    ) -> Regs {
        self.frame = Frame::default();
        self.open(Scope::Frame(failed));
        for (&param, regs) in params.iter().zip(arguments) {
            if self.home(param).is_none() {
                self.bind(param, regs, body);
            }
        }
        let results = self.take(body);
        self.close(0);
        results
    }
}

pub fn is_assigned(var: VarId, body: &Expr) -> bool {
    body.contains(&|part| matches!(*part.op(), Op::Assign(own) if own == var))
}
