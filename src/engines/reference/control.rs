//! Evaluation order: bindings, branches, loops, calls and folds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::growth::is_growth;
use super::{Exit, Machine};
use crate::diagnostic::Span;
use crate::ir::{Expr, FaultKind, Reducer, Role, Term, Value, VarId, meter};
use crate::support::limits;

pub(super) type Flow<T = Value> = Result<T, Exit>;

/// Were a value still missing outside a search, the fallback for a state out of reach would hide it.
fn uncatchable(exit: Exit) -> Exit {
    match exit {
        Exit::Fault(fault) if fault.kind.is_missing() => {
            FaultKind::MissingInSearch.at(fault.span).into()
        }
        other => other,
    }
}

impl Machine<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Flow {
        let Some(observer) = self.state.observer.clone() else { return self.evaluate(expr) };
        observer.borrow_mut().enter(expr, &self.state.board);
        let flow = self.evaluate(expr);
        observer.borrow_mut().leave(expr, flow.as_ref().ok(), &self.state.board, &self.state.vars);
        flow
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow {
        meter::tick(12);
        let span = expr.span;
        if let Some(flow) = self.on_unfilled_board(expr) {
            return flow;
        }
        match expr.term() {
            Term::Const(value) => Ok(value),
            Term::Var(var) => Ok(self.state.vars[var.0].clone()),
            Term::Never => Err(FaultKind::NoResult.at(span).into()),
            Term::Fail(kind) => Err(kind.at(span).into()),
            Term::Call { function, arguments } => self.call(function, arguments, span),
            Term::Let { var, value, body } => {
                let value = self.eval(value)?;
                self.with(var, value, body)
            }
            Term::IfLet { var, value, present, missing } => match self.unless_missing(value)? {
                Some(value) => self.with(var, value, present),
                None => self.eval(missing),
            },
            Term::Assign { var, value } => self.assign(var, value),
            Term::Seq { steps } => steps.iter().try_fold(Value::Unit, |_, step| self.eval(step)),
            Term::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.eval(branch)
            }
            Term::And(left, right) => Ok(Value::Bool(self.holds(left)? && self.holds(right)?)),
            Term::Or(left, right) => Ok(Value::Bool(self.holds(left)? || self.holds(right)?)),
            Term::Otherwise(value, fallback) => {
                self.unless_missing(value)?.map_or_else(|| self.eval(fallback), Ok)
            }
            Term::For { var, collection, body } => self.for_loop(var, collection, body, span),
            Term::While { condition, body } => self.while_loop(condition, body),
            Term::Break => Err(Exit::Break),
            Term::Continue => Err(Exit::Continue),
            Term::Return(value) => Err(Exit::Return(self.eval(value)?)),
            Term::Scope(body) => match self.eval(body) {
                Err(Exit::Return(value)) => Ok(value),
                other => other,
            },
            Term::Fold { reducer, body } => self.fold(reducer, body, span),
            Term::Yield(value) => self.hand_over(value, span),
            Term::After(body) => self.after(body),
            Term::Explore { var, starts, next } => self.explore(var, starts, next, span),
            Term::Fillings { .. } => self.fillings(expr),
            Term::InSearch(steps) => self.eval(steps).map_err(uncatchable),
            _ => self.strict(expr),
        }
    }

    pub(super) fn holds(&mut self, condition: &Expr) -> Flow<bool> {
        Ok(self.eval(condition)?.as_bool())
    }

    /// Evaluates all the operands, and then the operation.
    fn strict(&mut self, expr: &Expr) -> Flow {
        let values: Vec<Value> =
            expr.operands().iter().map(|arg| self.eval(arg)).collect::<Flow<_>>()?;
        self.operate(expr, values)
    }

    pub(super) fn operate(&mut self, expr: &Expr, values: Vec<Value>) -> Flow {
        meter::tick(60);
        let value = self.metered(expr.span, |this| match is_growth(expr) {
            true => this.grow(expr.op(), values),
            false => this.apply(expr, &values),
        })?;
        if super::collections::stored(&value) > limits::ITEMS {
            return Err(FaultKind::TooManyItems.at(expr.span).into());
        }
        Ok(value)
    }

    fn unless_missing(&mut self, expr: &Expr) -> Flow<Option<Value>> {
        match self.eval(expr) {
            Err(Exit::Fault(fault)) if fault.kind.is_missing() => Ok(None),
            other => other.map(Some),
        }
    }

    /// Puts back what the variable held before, which an outer call may still need.
    pub(super) fn with(&mut self, var: VarId, value: Value, body: &Expr) -> Flow {
        let hidden = std::mem::replace(&mut self.state.vars[var.0], value);
        let result = self.eval(body);
        self.state.vars[var.0] = hidden;
        result
    }

    fn call(&mut self, function: usize, arguments: &[Expr], span: Span) -> Flow {
        let function = &self.code.functions[function];
        let mut values: Vec<Value> =
            arguments.iter().map(|arg| self.eval(arg)).collect::<Flow<_>>()?;
        self.spend_at(5, span)?;
        if self.depth == limits::REFERENCE_CALL_DEPTH {
            return Err(FaultKind::CallDepth(self.depth as u32).at(span).into());
        }
        let mut exchange = |this: &mut Self| {
            for (param, value) in function.params.iter().zip(&mut values) {
                std::mem::swap(&mut this.state.vars[param.0], value);
            }
        };
        exchange(self);
        self.depth += 1;
        let result = crate::support::stack::deeper(|| self.eval(&function.body));
        self.depth -= 1;
        exchange(self);
        result
    }

    fn for_loop(&mut self, var: VarId, collection: &Expr, body: &Expr, span: Span) -> Flow {
        let collection = self.eval(collection)?;
        for item in super::collections::items(&collection) {
            self.spend_at(1, span)?;
            match self.with(var, item, body) {
                Err(Exit::Break) => break,
                Ok(_) | Err(Exit::Continue) => {}
                Err(exit) => return Err(exit),
            }
        }
        Ok(Value::Unit)
    }

    fn while_loop(&mut self, condition: &Expr, body: &Expr) -> Flow {
        while self.holds(condition)? {
            self.spend_at(16, condition.span)?;
            match self.eval(body) {
                Err(Exit::Break) => break,
                Ok(_) | Err(Exit::Continue) => {}
                Err(exit) => return Err(exit),
            }
        }
        Ok(Value::Unit)
    }

    fn fold(&mut self, reducer: Reducer, body: &Expr, span: Span) -> Flow {
        self.folds.push((reducer, Vec::new()));
        let result = self.eval(body);
        let (_, items) = self.folds.pop().expect("pushed above");
        match result {
            Ok(_) | Err(Exit::Decided) => {
                Ok(self.metered(span, |this| this.reduce(reducer, items))?)
            }
            Err(exit) => Err(exit),
        }
    }

    fn hand_over(&mut self, value: &Expr, span: Span) -> Flow {
        let value = self.eval(value)?;
        let (reducer, items) = self.folds.last_mut().expect("a yield lies inside its fold");
        let decides = match reducer {
            Reducer::Any => value.as_bool(),
            Reducer::All => !value.as_bool(),
            other => *other == Reducer::First,
        };
        meter::tick(10);
        items.push(value);
        if items.len() > limits::ITEMS {
            return Err(FaultKind::TooManyItems.at(span).into());
        }
        if decides { Err(Exit::Decided) } else { Ok(Value::Unit) }
    }

    fn after(&mut self, body: &Expr) -> Flow {
        meter::tick(50 + self.state.board.len() / 2 + self.code.vars.len());
        let board = self.state.board.clone();
        let state = self.code.vars_with(Role::State);
        let vars: Vec<_> = state.map(|var| (var, self.state.vars[var.0].clone())).collect();
        let result = self.eval(body);
        self.state.board = board;
        for (var, value) in vars {
            self.state.vars[var.0] = value;
        }
        result
    }

    fn explore(&mut self, var: VarId, starts: &Expr, next: &Expr, span: Span) -> Flow {
        let starts = self.eval(starts)?;
        let (mut waiting, mut settled) = (BTreeSet::new(), BTreeMap::new());
        self.metered(span, |_| {
            waiting.extend(starts.as_list().iter().map(|start| (0i64, start.clone())));
            Ok(())
        })?;
        while let Some((cost, state)) = waiting.pop_first() {
            let is_new = self.metered(span, |_| {
                let is_new = !settled.contains_key(&state);
                settled.extend(is_new.then(|| (state.clone(), Value::Int(cost))));
                Ok(is_new)
            })?;
            if !is_new {
                continue;
            }
            let edges = self.with(var, state, next).map_err(uncatchable);
            for edge in edges?.as_list() {
                let (next, step) = (&edge.as_list()[0], edge.as_list()[1].as_int());
                if step < 0 {
                    return Err(FaultKind::NegativeCost.at(span).into());
                }
                let total = cost.checked_add(step).ok_or(FaultKind::Overflow.at(span))?;
                meter::tick(100);
                self.metered(span, |_| Ok(waiting.insert((total, next.clone()))))?;
            }
            self.spend_at(8, span)?;
        }
        Ok(Value::Map(Arc::new(settled)))
    }
}
