//! `explore`: the least cost of every state that can be reached, cheapest first.

use std::rc::Rc;

use super::frontier::Frontier;
use super::keyed;
use crate::engines::kernel::Applied;
use crate::engines::kernel::store::heap::{Body, CHECKED, Handle, Heap};
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::kernel::store::order::sort::Records;
use crate::engines::kernel::store::order::{equal, same_words};
use crate::engines::kernel::store::table::{ANY, KeyBuffer, Schema, Table};
use crate::ir::{FaultKind, Size, Type, meter};

/// Among up to so many edges, repeats are found by comparing every pair.
const FEW_EDGES: usize = 32;

#[derive(Clone)]
pub struct Search {
    /// It holds the objects of every state, also for the frontier.
    costs: Table,
    frontier: Frontier,
    /// The cost of the state last given.
    reached: i64,
    /// Whether a state has become cheaper, and so is in the frontier more than once.
    has_repeats: bool,
    /// The objects of new states, which are retained once the heap is free to be changed.
    unretained: Vec<Handle>,
}

/// (list of starts, strict) -> (search). Unless it is strict, states of equal cost come in any order.
pub fn start(state: &Type, size: Size) -> Kernel {
    let schema = Schema::new(state, &Type::Int, size);
    let record = Layout::of(&Type::Tuple([Type::Int, state.clone()].into()), size);
    kernel(move |m, from, to| {
        let mut search = Search {
            costs: Table::new(schema.clone()),
            frontier: match from[1] {
                0 => Frontier::in_any_order(),
                _ => Frontier::strict(record.clone()),
            },
            reached: 0,
            has_repeats: false,
            unretained: Vec::new(),
        };
        m.metered(|m| {
            let starts = m.heap.list(from[0]).0.chunks_exact(schema.key.width);
            m.fuel.spend(4 + starts.len())?;
            starts.for_each(|state| search.offer::<ANY>(&m.heap, state, 0, || true));
            Ok(())
        })?;
        search.retain_new(&mut m.heap);
        to[0] = m.heap.add(Body::Search(Box::new(search)));
        Ok(())
    })
}

/// (search, edges) -> (1, next state), or zeros at the end.
///
/// The edges are a list of states and steps that lead from the state last given, and it is left
/// empty. With `later_wins`, they count as the entries of a map would.
pub fn advance(state: &Type, size: Size, later_wins: bool) -> Kernel {
    let edge = Layout::of(&Type::Tuple([state.clone(), Type::Int].into()), size);
    by_key_width!(advance_by(Schema::new(state, &Type::Int, size), edge, later_wins))
}

fn advance_by<const N: usize>(schema: Rc<Schema>, edge: Rc<Layout>, later_wins: bool) -> Kernel {
    kernel(move |m, from, to| {
        let (edges, state) = (from[1], &mut to[1..][..schema.key_width::<N>()]);
        let found = keyed::<N, _>(m, |m| {
            let found = m.heap.change(from[0], |body, heap| {
                let Body::Search(search) = body else { unreachable!("{CHECKED}") };
                let followed = search.follow::<N>(heap, &schema, heap.list(edges).0, later_wins);
                if N == ANY {
                    search.retain_new(heap);
                }
                followed.map(|()| search.next::<N>(heap, state))
            });
            let used = m.heap.view(edges).used;
            match m.heap.popped(edges, used) {
                Some(words) if N == ANY && !edge.handles.is_empty() => {
                    let words = words.to_vec();
                    m.heap.release_all(&words, &edge);
                }
                _ => {}
            }
            found
        })?;
        if !found {
            state.fill(0);
        } else if N == ANY {
            m.heap.retain_all(state, &schema.key);
        }
        to[0] = found.into();
        Ok(())
    })
}

/// (search) -> (the map from each state to its cost)
pub fn finish(state: &Type, size: Size) -> Kernel {
    let schema = Schema::new(state, &Type::Int, size);
    kernel(move |m, from, to| {
        let costs = m.heap.change(from[0], |body, _| {
            let Body::Search(search) = body else { unreachable!("{CHECKED}") };
            search.frontier = Frontier::in_any_order();
            std::mem::replace(&mut search.costs, Table::new(schema.clone()))
        });
        to[0] = m.heap.add(costs.into_body());
        Ok(())
    })
}

/// The edges as a map has them: in the order of their states, and only the last for each.
#[cold]
fn as_in_a_map(heap: &Heap, key: &Layout, words: &[i64]) -> Vec<i64> {
    let records = Records { heap, key, words, stride: key.width + 1 };
    let order = records.sorted(0);
    let runs = order.chunk_by(|&a, &b| !records.is_before(a, b));
    runs.flat_map(|run| records.get(run[run.len() - 1])).copied().collect()
}

impl Search {
    pub fn visit_handles(&self, visit: &mut dyn FnMut(Handle)) {
        self.costs.visit_handles(visit);
    }

    fn retain_new(&mut self, heap: &mut Heap) {
        self.unretained.drain(..).for_each(|handle| heap.retain(handle));
    }

    #[inline(always)]
    fn follow<const N: usize>(
        &mut self,
        heap: &Heap,
        schema: &Schema,
        edges: &[i64],
        later_wins: bool,
    ) -> Applied<()> {
        let (width, reached) = (schema.key_width::<N>(), self.reached);
        let total = |edge: &[i64]| match edge[width] {
            ..0 => Err(FaultKind::NegativeCost),
            step => reached.checked_add(step).ok_or(FaultKind::Overflow),
        };
        meter::tick(8 + edges.len());
        let (sorted, mut edges, mut may_repeat) = (&mut Vec::new(), edges, later_wins);
        if later_wins
            && (edges.len() > FEW_EDGES * (width + 1)
                || edges.chunks_exact(width + 1).any(|edge| total(edge).is_err()))
        {
            *sorted = as_in_a_map(heap, &schema.key, edges);
            (edges, may_repeat) = (sorted, false);
        }
        let mut edges = edges.chunks_exact(width + 1);
        while let Some(edge) = edges.next() {
            let state = &edge[..width];
            let is_same = |later: &[i64]| match N {
                ANY => equal(heap, &schema.key, state, later),
                _ => same_words(state, later),
            };
            self.offer::<N>(heap, state, total(edge)?, || {
                !may_repeat || !edges.clone().any(is_same)
            });
        }
        super::within_limit(self.costs.len())
    }

    /// `counts` may still refuse the offer. It is asked only if the cost is the best so far.
    #[inline(always)]
    fn offer<const N: usize>(
        &mut self,
        heap: &Heap,
        state: &[i64],
        cost: i64,
        counts: impl FnOnce() -> bool,
    ) {
        let found = self.costs.find::<N>(heap, state);
        if found.is_ok_and(|place| self.costs.value(place)[0] <= cost) || !counts() {
            return;
        }
        match found {
            Ok(place) => {
                (self.costs.value_mut(place)[0], self.has_repeats) = (cost, true);
                // An equal state may be made of other objects, which nothing here holds.
                let mut buffer = KeyBuffer::default();
                let held = if N == ANY { self.costs.key(place, &mut buffer) } else { state };
                self.frontier.push(heap, cost, held);
            }
            Err(vacancy) => {
                self.costs.insert(vacancy, state, &[cost]);
                self.frontier.push(heap, cost, state);
                if N == ANY {
                    let handles = &self.costs.schema().key.handles;
                    self.unretained.extend(handles.iter().map(|&at| state[at]));
                }
            }
        }
    }

    /// Writes the next state to expand, and says whether there is one.
    #[inline(always)]
    fn next<const N: usize>(&mut self, heap: &Heap, state: &mut [i64]) -> bool {
        while let Some(cost) = self.frontier.pop(heap, state) {
            let is_best = |place| self.costs.value(place)[0] == cost;
            if !self.has_repeats || self.costs.find::<N>(heap, state).is_ok_and(is_best) {
                self.reached = cost;
                return true;
            }
        }
        false
    }
}
