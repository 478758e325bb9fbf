//! `explore`: the least cost of every state that can be reached, cheapest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::compile::Compiler;
use super::machine::{Class, Node};
use super::plane::Plane;
use super::value::Value;
use crate::ir::{Expr, FaultKind, VarId};

struct Frontier<P> {
    costs: FxHashMap<Value<P>, i64>,
    /// A state stands here again each time that it gets cheaper.
    waiting: BinaryHeap<Reverse<(i64, Value<P>)>>,
    has_repeats: bool,
}

impl<P: Plane> Frontier<P> {
    fn offer(&mut self, state: &Value<P>, cost: i64) {
        match self.costs.entry(state.clone()) {
            Entry::Occupied(known) if *known.get() <= cost => return,
            Entry::Occupied(mut known) => (*known.get_mut(), self.has_repeats) = (cost, true),
            Entry::Vacant(entry) => drop(entry.insert(cost)),
        }
        self.waiting.push(Reverse((cost, state.clone())));
    }

    fn cheapest(&mut self) -> Option<(i64, Value<P>)> {
        let mut waiting = std::iter::from_fn(|| self.waiting.pop()).map(|Reverse(next)| next);
        waiting.find(|(cost, state)| !self.has_repeats || self.costs[state] == *cost)
    }
}

impl<P: Plane> Compiler<P> {
    pub fn explore<T: Class<P>>(&mut self, var: VarId, expr: &Expr) -> Node<P, T> {
        let (starts, next) = (self.value(&expr.args[0]), self.value(&expr.args[1]));
        let (target, span) = (self.target(var), expr.span);
        Node::new(move |m| {
            let mut frontier = Frontier {
                costs: FxHashMap::default(),
                waiting: BinaryHeap::new(),
                has_repeats: false,
            };
            starts.get(m)?.list().iter().for_each(|start| frontier.offer(start, 0));
            while let Some((cost, state)) = frontier.cheapest() {
                m.spend_at(32, span)?;
                target.write_value(m, state);
                let edges = next.get(m).inspect_err(|&stop| {
                    if m.is_missing(stop) {
                        m.fault.kind = FaultKind::MissingInSearch;
                    }
                });
                for edge in edges?.list() {
                    let total = match edge.part(1).word() {
                        ..0 => Err(FaultKind::NegativeCost),
                        step => cost.checked_add(step).ok_or(FaultKind::Overflow),
                    };
                    frontier.offer(&edge.part(0), m.check(total, span)?);
                }
            }
            let mut costs: Vec<_> = frontier.costs.into_iter().collect();
            costs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            let costs = costs.into_iter().map(|(state, cost)| (state, Value::Word(cost)));
            Ok(T::from_value(Value::Map(Rc::new(costs.collect()))))
        })
    }
}
