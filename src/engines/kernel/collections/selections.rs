//! `choose`, `permutations` and `picks`, made one at a time.

use std::rc::Rc;

use super::within_limit;
use crate::engines::kernel::store::heap::{Body, CHECKED, Handle, Heap};
use crate::engines::kernel::store::layout::{Layout, width};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::engines::kernel::store::plain::{region_cells, write_region};
use crate::ir::{Expr, Op, Size, Type, meter};

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Choose,
    Permutations,
    Picks,
}

#[derive(Clone)]
enum Pool {
    Cells(Vec<usize>),
    /// A list. For `picks`, it is a list of lists.
    Items(Handle),
}

#[derive(Clone)]
pub struct Selections {
    rule: Rule,
    pool: Pool,
    pool_size: usize,
    /// For `picks`, the length of each list.
    options: Vec<usize>,
    /// The next selection, as an index for each place.
    next: Option<Vec<usize>>,
}

/// (the operands of `expr`) -> (selections). It pays for all of them at once.
pub fn start(expr: &Expr) -> Kernel {
    let (rule, of_cells) = kind(expr);
    kernel(move |m, from, to| {
        let selections = Selections::new(m, rule, of_cells, from);
        m.spend(selections.work())?;
        selections.visit_handles(&mut |handle| m.heap.retain(handle));
        to[0] = m.heap.add(Body::Selections(Box::new(selections)));
        Ok(())
    })
}

/// (selections) -> (1, item), or zeros at the end.
pub fn next(item: &Type, size: Size) -> Kernel {
    let member = member_layout(item, size);
    kernel(move |m, from, to| {
        let found = m.heap.change(from[0], |body, heap| {
            let Body::Selections(selections) = body else { unreachable!("{CHECKED}") };
            selections.take(heap, size, &member, &mut to[1..])
        });
        if found {
            to[0] = 1
        } else {
            to.fill(0)
        }
        Ok(())
    })
}

/// (the operands of `expr`) -> (the list of all the selections)
pub(super) fn all(expr: &Expr, size: Size) -> Kernel {
    let ((rule, of_cells), item) = (kind(expr), expr.ty.item().expect(CHECKED));
    let (member, item) = (member_layout(&item, size), Layout::of(&item, size));
    kernel(move |m, from, to| {
        let mut selections = Selections::new(m, rule, of_cells, from);
        within_limit(selections.estimate())?;
        m.spend(selections.work().saturating_mul(4))?;
        let (mut words, mut one) = (m.heap.buffer(), vec![0; item.width]);
        while selections.take(&mut m.heap, size, &member, &mut one) {
            words.extend_from_slice(&one);
            m.fuel.settle().inspect_err(|_| m.heap.release_all(&words, &item))?;
        }
        to[0] = m.heap.add(Body::List(words, item.clone()));
        Ok(())
    })
}

/// The rule of an expression, and whether it selects from a region.
fn kind(expr: &Expr) -> (Rule, bool) {
    let rule = match expr.op() {
        Op::Choose => Rule::Choose,
        Op::Permutations => Rule::Permutations,
        _ => Rule::Picks,
    };
    (rule, expr.operands().last().is_some_and(|pool| pool.ty == Type::Region))
}

/// The layout of what a selection is made of.
fn member_layout(selection: &Type, size: Size) -> Rc<Layout> {
    Layout::of(&selection.item().unwrap_or(Type::Unknown), size)
}

fn length(heap: &Heap, list: Handle) -> usize {
    let (words, item) = heap.list(list);
    words.len() / item.width
}

impl Selections {
    /// It only borrows the pool.
    fn new(m: &Machine, rule: Rule, of_cells: bool, operands: &[i64]) -> Self {
        let source = &operands[usize::from(rule != Rule::Picks)..];
        let (pool_size, pool) = if of_cells {
            let cells = region_cells(&m.heap, m.size, &source[..width(&Type::Region, m.size)]);
            meter::tick(3 * cells.len() + m.size.cells() / 128);
            (cells.len(), Pool::Cells(cells))
        } else {
            (length(&m.heap, source[0]), Pool::Items(source[0]))
        };
        let mut options = Vec::new();
        let next = if rule == Rule::Picks {
            options.extend(m.heap.list(source[0]).0.iter().map(|&list| length(&m.heap, list)));
            (!options.contains(&0)).then(|| vec![0; pool_size])
        } else {
            usize::try_from(operands[0]).ok().filter(|&k| k <= pool_size).map(|k| (0..k).collect())
        };
        meter::tick(60 + options.len());
        Self { rule, pool, pool_size, options, next }
    }

    pub fn visit_handles(&self, visit: &mut dyn FnMut(Handle)) {
        if let Pool::Items(list) = self.pool {
            visit(list);
        }
    }

    /// How many there are, roughly: enough to refuse an astronomical job before it starts.
    fn estimate(&self) -> usize {
        let Some(places) = self.next.as_ref().map(Vec::len) else { return 0 };
        let count: f64 = match self.rule {
            Rule::Picks => self.options.iter().map(|&options| options as f64).product(),
            Rule::Choose => (0..places.min(self.pool_size - places))
                .map(|i| (self.pool_size - i) as f64 / (i + 1) as f64)
                .product(),
            Rule::Permutations => (0..places).map(|at| (self.pool_size - at) as f64).product(),
        };
        count as usize
    }

    fn work(&self) -> usize {
        self.estimate().saturating_mul(1 + self.next.as_ref().map_or(0, Vec::len) / 2)
    }

    /// Raises the last index that can rise, and restarts those after it.
    fn advance(&self, chosen: &mut [usize]) -> Option<()> {
        let places = chosen.len();
        let least_free = |taken: &[usize], from: usize| {
            (from..self.pool_size).find(|index| !taken.contains(index))
        };
        let (place, raised) = (0..places).rev().find_map(|place| {
            let higher = chosen[place] + 1;
            let raised = match self.rule {
                Rule::Permutations => least_free(&chosen[..place], higher),
                Rule::Choose => (higher + places - place <= self.pool_size).then_some(higher),
                Rule::Picks => (higher < self.options[place]).then_some(higher),
            };
            Some((place, raised?))
        })?;
        chosen[place] = raised;
        for later in place + 1..places {
            chosen[later] = match self.rule {
                Rule::Permutations => least_free(&chosen[..later], 0)?,
                Rule::Choose => chosen[later - 1] + 1,
                Rule::Picks => 0,
            };
        }
        Some(())
    }

    /// Writes the next selection to `to`, and says whether there was one.
    fn take(&mut self, heap: &mut Heap, size: Size, member: &Rc<Layout>, to: &mut [i64]) -> bool {
        let Some(mut chosen) = self.next.take() else { return false };
        meter::tick(if self.rule == Rule::Permutations { chosen.len().pow(2) / 2 } else { 0 });
        match self.pool {
            Pool::Cells(ref cells) => {
                write_region(heap, size, chosen.iter().map(|&i| cells[i]), to)
            }
            Pool::Items(pool) => {
                let (mut words, items) = (heap.buffer(), heap.list(pool).0);
                for (place, index) in chosen.iter().enumerate() {
                    let items =
                        if self.rule == Rule::Picks { heap.list(items[place]).0 } else { items };
                    items[index * member.width..][..member.width]
                        .iter()
                        .for_each(|&word| words.push(word));
                }
                heap.retain_all(&words, member);
                to[0] = heap.add(Body::List(words, member.clone()));
            }
        }
        self.next = self.advance(&mut chosen).map(|()| chosen);
        true
    }
}
