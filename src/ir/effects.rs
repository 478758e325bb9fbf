//! What an expression reads and changes, through every `def` that it calls.

use std::collections::{BTreeMap, BTreeSet};

use super::{Code, Expr, Op, Role, Type, VarId};
use crate::diagnostic::Span;

/// Each effect has the place where it is first met.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Variables bound outside the expression; [`VarId::BOARD`] for the pieces on the board.
    pub reads: BTreeMap<VarId, Span>,
    /// Changes that outlast the expression.
    pub writes: BTreeMap<VarId, Span>,
    /// Changes that an `after` inside undoes.
    pub passing_writes: BTreeSet<VarId>,
    pub prints: Option<Span>,
    /// It depends on how large the board is.
    pub needs_board: Option<Span>,
}

impl Effects {
    pub fn of(expr: &Expr, code: &Code) -> Effects {
        let mut walk =
            Walk { code, effects: Effects::default(), bound: Vec::new(), seen: BTreeSet::new() };
        walk.visit(expr, false, false);
        walk.effects
    }
}

struct Walk<'c> {
    code: &'c Code,
    effects: Effects,
    bound: Vec<VarId>,
    seen: BTreeSet<(usize, bool)>,
}

impl Walk<'_> {
    fn visit(&mut self, expr: &Expr, undone: bool, in_call: bool) {
        let is_free = |&var: &VarId| {
            var == VarId::BOARD
                || !(in_call && self.code.var(var).role == Role::Local || self.bound.contains(&var))
        };
        let own = expr.properties();
        let (read, written) = (own.reads.filter(is_free), own.writes.filter(is_free));
        if let Some(var) = read {
            self.effects.reads.entry(var).or_insert(expr.span);
        }
        match written {
            Some(var) if undone => drop(self.effects.passing_writes.insert(var)),
            Some(var) => drop(self.effects.writes.entry(var).or_insert(expr.span)),
            None => {}
        }
        if own.prints {
            self.effects.prints.get_or_insert(expr.span);
        }
        let on_board = matches!(expr.ty, Type::Region) || expr.ty.is_field();
        if on_board || own.needs_size {
            self.effects.needs_board.get_or_insert(expr.span);
        }

        let undone = undone || matches!(expr.op(), Op::After);
        self.bound.extend(own.binds);
        for arg in expr.operands() {
            self.visit(arg, undone, in_call);
        }
        if own.binds.is_some() {
            self.bound.pop();
        }
        if let Op::Call(function) = *expr.op()
            && self.seen.insert((function, undone))
        {
            crate::support::stack::deeper(|| {
                self.visit(&self.code.functions[function].body, undone, true)
            });
        }
    }
}
