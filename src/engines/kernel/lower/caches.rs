//! The plan's caches. One that reads a local lives in registers, from where the last of its locals
//! is bound. Any other lives in the globals, and so lasts from one run to the next.

use super::scopes::Value;
use super::{Lowerer, Regs};
use crate::engines::kernel::flat::code::{Calc, Label, Reg};
use crate::engines::kernel::store::heap::NOTHING;
use crate::engines::plan::CacheSet;
use crate::ir::{Effects, VarId};

fn members(caches: CacheSet) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(caches), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Lowerer<'_> {
    fn readers(&self, var: VarId) -> CacheSet {
        self.setting.plan.caches.emptied_by[var.0]
    }

    fn know(&mut self, filled: CacheSet, empty: CacheSet) {
        if let Some(flow) = &mut self.b.flow {
            (flow.filled, flow.empty) =
                (flow.filled & !empty | filled, flow.empty & !filled | empty);
        }
    }

    pub(super) fn declare_caches(&mut self, bound: VarId) {
        let setting = self.setting;
        for id in members(self.readers(bound)) {
            let cache = &setting.plan.caches.all[id];
            let is_bound = |var: &VarId| {
                setting.homes.vars[var.0].is_some() || self.frame.locals.contains_key(var)
            };
            if cache.reads.iter().all(is_bound) {
                let (is_filled, regs) = (self.b.starting_at(0), self.blank(&cache.ty));
                let regs = self.hold(Value::owned(regs), &cache.ty);
                self.frame.caches.insert(id, (is_filled, regs));
                self.know(0, 1 << id);
            }
        }
    }

    pub(super) fn forget_caches(&mut self, unbound: VarId) {
        members(self.readers(unbound)).for_each(|id| drop(self.frame.caches.remove(&id)));
    }

    /// Empties the caches that read a variable, or the board.
    pub(super) fn changed(&mut self, var: VarId) {
        let stale = self.readers(var) & !self.b.flow.map_or(0, |flow| flow.empty);
        let lasting = members(stale).filter(|&id| self.setting.homes.caches[id].is_some());
        let lasting = lasting.fold(0, |all: CacheSet, id| all | 1 << id);
        self.change_filled(Calc::Without, lasting);
        self.empty_in_frame(stale);
        self.know(0, lasting);
    }

    fn empty_in_frame(&mut self, stale: CacheSet) {
        for id in members(stale) {
            if let Some(&(is_filled, _)) = self.frame.caches.get(&id) {
                self.b.set(is_filled, 0);
                self.know(0, 1 << id);
            }
        }
    }

    fn change_filled(&mut self, op: Calc, caches: CacheSet) {
        for (word, bits) in [caches as i64, (caches >> 64) as i64].into_iter().enumerate() {
            if bits != 0 {
                let at = self.b.constant((self.setting.homes.filled + word) as i64);
                let old = self.get_word(at);
                let new = self.b.calc_with(op, old, bits);
                self.put(self.setting.homes.filled + word, &[new]);
            }
        }
    }

    /// Also makes those caches let go of their objects, so that the variable can change in place.
    pub(super) fn about_to_change(&mut self, var: VarId) {
        self.changed(var);
        for id in members(self.readers(var)) {
            let nothing =
                vec![self.b.constant(NOTHING); self.width(&self.setting.plan.caches.all[id].ty)];
            if self.is_cache_here(id)
                && !self.handles(&nothing, &self.setting.plan.caches.all[id].ty).is_empty()
            {
                self.keep(id, &nothing);
            }
        }
    }

    /// Allows for what a call may do: it fills and empties the lasting caches unseen.
    pub(super) fn about_to_call(&mut self, effects: &Effects) {
        let readers = |vars: &mut dyn Iterator<Item = &VarId>| {
            vars.fold(0, |all, &var| all | self.readers(var))
        };
        let (written, passing) =
            (readers(&mut effects.writes.keys()), readers(&mut effects.passing_writes.iter()));
        self.empty_in_frame(written);
        let own = self.frame.caches.keys().fold(0, |all: CacheSet, id| all | 1 << id);
        if let Some(flow) = &mut self.b.flow {
            (flow.filled, flow.empty) =
                (flow.filled & (own | !(written | passing)), flow.empty & own);
        }
    }

    /// A part of an entry that is lowered on its own lacks the caches of the locals round it.
    fn is_cache_here(&self, id: usize) -> bool {
        self.setting.homes.caches[id].is_some() || self.frame.caches.contains_key(&id)
    }

    fn kept(&mut self, id: usize) -> Regs {
        let regs = self.fresh(&self.setting.plan.caches.all[id].ty);
        let Some(start) = self.setting.homes.caches[id] else {
            self.b.assign(&regs, &self.frame.caches[&id].1);
            return regs;
        };
        self.get(start, regs)
    }

    fn keep(&mut self, id: usize, regs: &[Reg]) {
        let old = self.kept(id);
        self.release(&old, &self.setting.plan.caches.all[id].ty);
        match self.setting.homes.caches[id] {
            Some(start) => self.put(start, regs),
            None => self.b.assign(&self.frame.caches[&id].1, regs),
        }
    }

    fn skip_if_filled(&mut self, id: usize, filled: Label) {
        let is_filled = match self.frame.caches.get(&id) {
            Some(&(is_filled, _)) => is_filled,
            None => {
                let at = self.b.constant((self.setting.homes.filled + id / 64) as i64);
                let bits = self.get_word(at);
                self.b.calc_with(Calc::And, bits, 1 << (id % 64))
            }
        };
        self.b.branch_on(is_filled, true, filled);
    }

    /// `compute` gives the value, owned.
    pub(super) fn cached(
        &mut self,
        id: usize,
        compute: &mut dyn FnMut(&mut Self) -> Regs,
    ) -> Value {
        if !self.is_cache_here(id) {
            return Value::owned(compute(self));
        }
        let (bit, flow) = (1 << id, self.b.flow.unwrap_or_default());
        if flow.filled & bit == 0 {
            let filled = self.b.label();
            if flow.empty & bit == 0 {
                self.skip_if_filled(id, filled);
            }
            let was_kept = std::mem::replace(&mut self.is_kept, true);
            let regs = compute(self);
            self.is_kept = was_kept;
            self.keep(id, &regs);
            match self.frame.caches.get(&id) {
                Some(&(is_filled, _)) => self.b.set(is_filled, 1),
                None => self.change_filled(Calc::Or, bit),
            }
            self.b.place(filled);
            self.know(bit, 0);
        }
        Value::borrowed(self.kept(id))
    }
}
