//! Variables, and the plan's caches. A cache that reads a local is declared where the last of its
//! locals is bound. Any other is a global.

use super::constants::{is_shared, type_name};
use super::temporaries::Form;
use super::{Cpp, Writer};
use crate::engines::plan::is_steady;
use crate::ir::{Expr, InputKind, Op, Role, Type, VarId, all_steps};
use crate::tools::export::statements::Statement;

#[derive(Clone)]
pub struct Cache {
    pub value: String,
    pub is_filled: String,
}

impl Writer<'_> {
    /// A global is declared when it is first named.
    pub(super) fn var(&mut self, var: VarId) -> String {
        if let Some(name) = self.vars.get(&var) {
            return name.clone();
        }
        let (name, ty) = (self.name_for(var), &self.code.var(var).ty);
        let option = self.program.input_options().find(|(own, _)| *own == var);
        let value = option.map(|(_, value)| format!(" = {}", self.constant(&value, ty, "given")));
        let line = format!("{} {name}{};", type_name(ty), value.unwrap_or_default());
        self.globals.push(Statement::Line(line));
        name
    }

    /// Whether a variable keeps its value for as long as it is bound.
    pub(super) fn is_fixed(&self, var: VarId) -> bool {
        self.code.var(var).role == Role::Local && !self.assigned.contains(&var)
    }

    pub(super) fn name_for(&mut self, var: VarId) -> String {
        let name = match self.code.var(var).name.as_str() {
            "" => self.names.helper("v"),
            _ if var == VarId::CASE => self.names.helper("case_number"),
            name if self.is_turn_of_list(var) => self.names.helper(&format!("one_of_{name}")),
            name => self.names.own(name),
        };
        self.vars.insert(var, name.clone());
        name
    }

    /// A `repeat` reads into a variable that has the same name as its list.
    fn is_turn_of_list(&self, var: VarId) -> bool {
        all_steps(&self.input.steps).iter().any(|step| {
            matches!(&step.kind, InputKind::Repeat(repeat)
                if repeat.lists.iter().any(|list| !list.has_records && list.parts == [var]))
        })
    }

    pub(super) fn set(&mut self, var: VarId, value: &Cpp) {
        let name = self.var(var);
        if name != value.bare {
            self.line(format!("{name} = {};", value.taken()));
        }
        self.changed(var);
    }

    /// `let var = value` for `body`, which `write` writes.
    pub(super) fn binding<T>(
        &mut self,
        (var, value, body): (VarId, &Expr, &Expr),
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let may_borrow = is_shared(&value.ty) && is_steady(value, body, self.code);
        let value = self.value(value);
        self.bind(var, value, may_borrow, write)
    }

    pub(super) fn bind<T>(
        &mut self,
        var: VarId,
        value: Cpp,
        may_borrow: bool,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let may_borrow = may_borrow && self.is_fixed(var);
        let name = self.name_for(var);
        self.declare(name, &self.code.var(var).ty, Some(value), may_borrow);
        self.in_scope_of(&[var], write)
    }

    /// Writes something with these locals, which have been declared, and with their caches.
    pub(super) fn in_scope_of<T>(
        &mut self,
        vars: &[VarId],
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_bound =
            |var: &VarId| self.code.var(*var).role != Role::Local || self.vars.contains_key(var);
        let mut ids: Vec<usize> = vars.iter().flat_map(|&var| self.readers(var)).collect();
        ids.retain(|&id| self.plan.caches.all[id].reads.iter().all(is_bound));
        ids.retain(|&id| !self.caches.contains_key(&id));
        crate::support::sort::ascending(&mut ids);
        ids.dedup();
        for &id in &ids {
            let cache = self.name_cache(id);
            let (declarations, ()) = self.apart(|own| {
                own.declare(cache.value.clone(), &own.plan.caches.all[id].ty, None, false);
                own.declare(cache.is_filled.clone(), &Type::Bool, Some(Cpp::fixed(false)), false);
            });
            let if_used = |own| Statement::IfUsed(cache.value.clone(), Box::new(own));
            self.block.extend(declarations.into_iter().map(if_used));
        }
        let result = write(self);
        ids.iter().for_each(|id| drop(self.caches.remove(id)));
        for var in vars {
            self.vars.remove(var);
            self.places.remove(var);
            self.entries.remove(var);
        }
        result
    }

    fn name_cache(&mut self, id: usize) -> Cache {
        let mut title = None;
        for tree in self.code.trees() {
            tree.walk(&mut |part| {
                if *part.op() == Op::Cached(id) && title.is_none() {
                    title = Some(self.title(part, "kept"));
                }
            });
        }
        let value = self.names.helper(title.as_deref().unwrap_or("results"));
        let cache = Cache { is_filled: self.names.helper(&format!("has_{value}")), value };
        self.caches.insert(id, cache.clone());
        cache
    }

    pub(super) fn declare_lasting_caches(&mut self) {
        for (id, own) in self.plan.caches.all.iter().enumerate() {
            if own.reads.iter().all(|&var| self.code.var(var).role != Role::Local) {
                let Cache { value, is_filled } = self.name_cache(id);
                for line in
                    [format!("{} {value};", type_name(&own.ty)), format!("bool {is_filled};")]
                {
                    self.globals
                        .push(Statement::IfUsed(value.clone(), Statement::Line(line).into()));
                }
            }
        }
    }

    fn readers(&self, var: VarId) -> impl Iterator<Item = usize> + use<> {
        let set = self.plan.caches.emptied_by[var.0];
        (0..self.plan.caches.all.len()).filter(move |id| set >> id & 1 == 1)
    }

    fn for_cache(&mut self, id: usize, line: impl FnOnce(&Cache) -> String) {
        if let Some(cache) = self.caches.get(&id) {
            let line = Statement::Line(line(cache));
            self.block.push(Statement::IfUsed(cache.value.clone(), line.into()));
        }
    }

    fn empty_cache(&mut self, id: usize) {
        self.for_cache(id, |cache| format!("{} = false;", cache.is_filled));
    }

    /// Empties the caches that read a variable, or the board.
    pub(super) fn changed(&mut self, var: VarId) {
        self.readers(var).for_each(|id| self.empty_cache(id));
    }

    /// The same after a call, which has seen to the lasting ones.
    pub(super) fn changed_by_call(&mut self, var: VarId) {
        let is_local = |var: &VarId| self.code.var(*var).role == Role::Local;
        let local =
            self.readers(var).filter(|&id| self.plan.caches.all[id].reads.iter().any(is_local));
        local.collect::<Vec<_>>().into_iter().for_each(|id| self.empty_cache(id));
    }

    /// Also makes those caches let go of what they share, so that the variable can change in place.
    pub(super) fn about_to_change(&mut self, var: VarId) {
        self.changed(var);
        for id in self.readers(var) {
            if self.shares(&self.plan.caches.all[id].ty) {
                self.for_cache(id, |cache| format!("{} = {{}};", cache.value));
            }
        }
    }

    /// For a new board, on whose size any of them may depend.
    pub(super) fn empty_all_caches(&mut self) {
        self.filled.clear();
        (0..self.plan.caches.all.len()).for_each(|id| self.empty_cache(id));
    }

    /// Makes sure that a cache holds what `compute` gives.
    pub(super) fn cached(&mut self, id: usize, compute: impl FnOnce(&mut Self) -> Cpp) -> Cpp {
        let Some(Cache { value, is_filled }) = self.caches.get(&id).cloned() else {
            return compute(self);
        };
        if self.filled.contains(&value) {
            return Cpp::fixed(value);
        }
        self.used.insert(value.clone());
        self.braced(format!("if (!{is_filled})"), |own| {
            let computed = compute(own);
            own.line(format!("{value} = {};", computed.taken()));
            own.line(format!("{is_filled} = true;"));
        });
        if self.plan.caches.all[id].reads.iter().all(|&var| self.is_fixed(var)) {
            self.filled.push(value.clone());
        }
        Cpp::new(value, Form::Variable)
    }

    pub(super) fn tabulated(&mut self, cell: VarId, region: &Expr) -> Cpp {
        if !self.is_board_small {
            return self.value(region);
        }
        let (table, cell) = (self.names.helper(&self.title(region, "table")), self.var(cell));
        self.globals.push(Statement::Line(format!("Tabulated {table};")));
        let slot = self.helper("Tabulated::Slot*", "slot", Some(format!("{table}.slot({cell})")));
        self.braced(format!("if (!{slot}->is_known)"), |own| {
            let region = own.value(region);
            own.line(format!("*{slot} = {{true, {}}};", region.bare));
        });
        // The next use of the table may take the same slot.
        Cpp::fixed(self.copy(Cpp::computed(format!("{slot}->region")), &Type::Region, "t"))
    }
}
