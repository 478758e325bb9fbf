//! Steps, loops and calls.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::compile::{Boxed, Compiler, Word, by_class};
use super::machine::{Class, Kind, Machine, Node, Ran, Stop, Target};
use super::plane::Plane;
use super::selections::Selections;
use super::value::Value;
use crate::diagnostic::Span;
use crate::ir::{Expr, FaultKind, Op, Role, Type, VarId};
use crate::limits;
use crate::plan::CacheSet;

/// Results that one function remembers before it starts afresh.
const REMEMBERED: usize = 1 << 22;

pub struct Callee<P> {
    params: Vec<Target>,
    body: Body<P>,
    /// Its slots of each kind, which a call saves and restores.
    slots: [Range<usize>; 3],
    /// The caches that read its locals.
    readers: CacheSet,
    memory: Option<(CacheSet, RefCell<HashMap<[i64; 4], i64>>)>,
}

enum Body<P> {
    Word(Word<P>),
    Other(Boxed<P>),
}

enum Argument<P> {
    Word(Word<P>),
    Region(Node<P, P>),
    Value(Boxed<P>),
}

/// Runs one turn of a loop, and says whether to go on.
#[inline(always)]
fn turn<P: Plane>(m: &mut Machine<P>, body: &Word<P>, span: Span) -> Ran<bool> {
    m.spend_at(1, span)?;
    match body.get(m) {
        Ok(_) | Err(Stop::Continue) => Ok(true),
        Err(Stop::Break) => Ok(false),
        Err(stop) => Err(stop),
    }
}

#[inline(always)]
fn run_loop<P: Plane>(
    m: &mut Machine<P>,
    items: impl Iterator<Item = Value<P>>,
    (target, body, span): &(Target, Word<P>, Span),
) -> Ran<i64> {
    for item in items {
        target.write_value(m, item);
        if !turn(m, body, *span)? {
            break;
        }
    }
    Ok(0)
}

impl<P: Plane> Compiler<P> {
    pub fn step(&mut self, expr: &Expr) -> Option<Word<P>> {
        let (args, span) = (&expr.args, expr.span);
        Some(match expr.op {
            Op::Assign(var) => self
                .update(var, &args[0])
                .unwrap_or_else(|| by_class!(&args[0].ty, self.assign(var, &args[0]))),
            Op::For(var) => self.for_loop(var, expr),
            Op::While => {
                let (test, body, span) = (self.word(&args[0]), self.word(&args[1]), args[0].span);
                // Plain arithmetic is not charged for, so a long body must cost more.
                let work = 12 + expr.size() / 4;
                Node::new(move |m| {
                    while test.get(m)? != 0 && turn(m, &body, span)? {
                        m.spend_at(work, span)?;
                    }
                    Ok(0)
                })
            }
            Op::Break => Node::new(|_| Err(Stop::Break)),
            Op::Continue => Node::new(|_| Err(Stop::Continue)),
            Op::Return => by_class!(&args[0].ty, self.leave_scope(&args[0])),
            Op::Yield => self.hand_over(&args[0], span),
            Op::Print => self.print(&args[0], span),
            Op::Rewrite => self.rewrite(args, span),
            _ => return None,
        })
    }

    fn assign<T: Class<P>>(&mut self, var: VarId, value: &Expr) -> Word<P> {
        let (target, value) = (self.target(var), self.compile::<T>(value));
        Node::new(move |m| {
            let value = value.get(m)?;
            target.write(m, value);
            Ok(0)
        })
    }

    /// `xs += more`, `set |= more` and `xs[key] = value` change the collection in place.
    fn update(&mut self, var: VarId, value: &Expr) -> Option<Word<P>> {
        let (own, others) = value.args.split_first()?;
        let grows =
            matches!(value.op, Op::Replace | Op::Concat | Op::Union) && own.op == Op::Var(var);
        if !grows || matches!(value.ty, Type::Region | Type::Text) {
            return None;
        }
        let others: Vec<Boxed<P>> = others.iter().map(|arg| self.value(arg)).collect();
        let (target, op, span) = (self.target(var), value.op.clone(), value.span);
        Some(Node::new(move |m| {
            let mut args = [Value::default(), Value::default(), Value::default()];
            for (arg, other) in args[1..].iter_mut().zip(&others) {
                *arg = other.get(m)?;
            }
            args[0] = std::mem::take(&mut m.values[target.slot]);
            let updated = m.apply(&op, &mut args[..=others.len()]);
            let updated = m.check(updated, span)?;
            target.write(m, updated);
            Ok(0)
        }))
    }

    fn for_loop(&mut self, var: VarId, expr: &Expr) -> Word<P> {
        let source = &expr.args[0];
        let each = (self.target(var), self.word(&expr.args[1]), source.span);
        if source.ty == Type::Region {
            let (region, geometry) = (self.region(source), self.geometry.clone());
            return Node::new(move |m| {
                let region = region.get(m)?;
                run_loop(m, region.ones().map(|cell| Value::Word(geometry.packed(cell))), &each)
            });
        }
        if matches!(source.op, Op::Choose | Op::Permutations | Op::Picks) {
            let args: Vec<Boxed<P>> = source.args.iter().map(|arg| self.value(arg)).collect();
            let op = source.op.clone();
            return Node::new(move |m| {
                let args = args.iter().map(|arg| arg.get(m)).collect::<Ran<Vec<_>>>()?;
                let selections = Selections::new(&op, &args);
                let paid = m.spend(selections.work());
                m.check(paid, each.2)?;
                run_loop(m, selections, &each)
            });
        }
        let (collection, geometry) = (self.value(source), self.geometry.clone());
        Node::new(move |m| match collection.get(m)? {
            Value::Range(low, high) => run_loop(m, (low..=high).map(Value::Word), &each),
            Value::List(items) => run_loop(m, items.iter().cloned(), &each),
            other => run_loop(m, super::collections::items(&other, &geometry), &each),
        })
    }

    /// Functions are compiled one after another, so that each has slots of its own in a row.
    pub fn callee(&mut self, index: usize) -> Callee<P> {
        let (plan, before) = (self.plan.clone(), self.taken);
        let function = &plan.code.functions[index];
        let params: Vec<Target> = function.params.iter().map(|&param| self.target(param)).collect();
        let body = match Kind::of(&function.body.ty) {
            Kind::Word => Body::Word(self.word(&function.body)),
            _ => Body::Other(self.value(&function.body)),
        };
        let mut locals = function.params.clone();
        function.body.walk(&mut |expr| locals.extend(expr.binder()));
        Callee {
            params,
            body,
            slots: [0, 1, 2].map(|kind| before[kind]..self.taken[kind]),
            readers: locals.iter().fold(0, |readers, var| readers | plan.caches.emptied_by[var.0]),
            memory: plan.caches.of_function[index].map(|cache| (1 << cache, RefCell::default())),
        }
    }

    pub fn call<T: Class<P>>(&mut self, function: usize, expr: &Expr) -> Node<P, T> {
        let argument = |arg: &Expr| match Kind::of(&arg.ty) {
            Kind::Word => Argument::Word(self.word(arg)),
            Kind::Region => Argument::Region(self.region(arg)),
            Kind::Value => Argument::Value(self.value(arg)),
        };
        let (args, span): (Vec<Argument<P>>, _) =
            (expr.args.iter().map(argument).collect(), expr.span);
        Node::new(move |m| {
            // Arguments, and then the callee's saved slots, are stacked above all the other slots.
            let base = [m.words.len(), m.regions.len(), m.values.len()];
            let functions = m.functions.clone();
            let result =
                push_arguments(m, &args).and_then(|()| functions[function].call(m, base, span));
            m.words.truncate(base[0]);
            m.regions.truncate(base[1]);
            m.values.truncate(base[2]);
            result.map(T::from_value)
        })
    }

    pub fn after<T: Class<P>>(&mut self, body: &Expr) -> Node<P, T> {
        let (plan, body, span) = (self.plan.clone(), self.compile::<T>(body), body.span);
        let state: Vec<Target> =
            plan.code.vars_with(Role::State).map(|var| self.target(var)).collect();
        let pieces = plan.code.pieces.kinds.len();
        Node::new(move |m| {
            m.spend_at(4 + if P::IS_LARGE { m.geometry.size.cells() / 64 } else { 0 }, span)?;
            let (planes, codes) = (m.regions[..pieces].to_vec(), m.codes.clone());
            let vars: Vec<Value<P>> = state.iter().map(|target| target.read_value(m)).collect();
            let result = body.get(m);
            m.regions[..pieces].clone_from_slice(&planes);
            m.codes = codes;
            m.board_changed();
            state.iter().zip(vars).for_each(|(target, value)| target.write_value(m, value));
            result
        })
    }

    pub fn explore<T: Class<P>>(&mut self, var: VarId, expr: &Expr) -> Node<P, T> {
        let (starts, next) = (self.value(&expr.args[0]), self.value(&expr.args[1]));
        let (target, span) = (self.target(var), expr.span);
        Node::new(move |m| {
            let mut costs: BTreeMap<Value<P>, Value<P>> = BTreeMap::new();
            let mut waiting = BinaryHeap::new();
            let mut offer =
                |waiting: &mut BinaryHeap<_>, state: &Value<P>, cost: i64, is_settling: bool| {
                    let known = costs.get(state).map(Value::word);
                    if known.is_none_or(|known| cost < known) {
                        costs.insert(state.clone(), Value::Word(cost));
                        waiting.push(Reverse((cost, state.clone())));
                    }
                    is_settling && known == Some(cost)
                };
            for start in starts.get(m)?.list() {
                offer(&mut waiting, start, 0, false);
            }
            while let Some(Reverse((cost, state))) = waiting.pop() {
                if !offer(&mut waiting, &state, cost, true) {
                    continue;
                }
                m.spend_at(32, span)?;
                target.write_value(m, state);
                for edge in next.get(m)?.list() {
                    let total = match edge.list()[1].word() {
                        ..0 => Err(FaultKind::NegativeCost),
                        step => cost.checked_add(step).ok_or(FaultKind::Overflow),
                    };
                    offer(&mut waiting, &edge.list()[0], m.check(total, span)?, false);
                }
            }
            Ok(T::from_value(Value::Map(Rc::new(costs))))
        })
    }
}

fn push_arguments<P: Plane>(m: &mut Machine<P>, args: &[Argument<P>]) -> Ran<()> {
    fn push<P: Plane, T: Class<P>>(m: &mut Machine<P>, arg: &Node<P, T>) -> Ran<()> {
        let value = arg.get(m)?;
        T::slots(m).push(value);
        Ok(())
    }
    args.iter().try_for_each(|arg| match arg {
        Argument::Word(arg) => push(m, arg),
        Argument::Region(arg) => push(m, arg),
        Argument::Value(arg) => push(m, arg),
    })
}

/// Stacks a function's slots from `base`. Its parameters are its first slots, and change places
/// with the arguments that are there already.
#[inline(always)]
fn save<T: Clone>(slots: &mut Vec<T>, own: &Range<usize>, base: usize) {
    let arguments = slots.len() - base;
    (0..arguments).for_each(|index| slots.swap(own.start + index, base + index));
    for index in own.start + arguments..own.end {
        slots.push(slots[index].clone());
    }
}

#[inline(always)]
fn restore<T>(slots: &mut Vec<T>, own: &Range<usize>) {
    for index in own.clone().rev() {
        slots.swap_remove(index);
    }
}

impl<P: Plane> Callee<P> {
    fn call(&self, m: &mut Machine<P>, base: [usize; 3], span: Span) -> Ran<Value<P>> {
        m.spend_at(2, span)?;
        let Some((cache, memory)) = &self.memory else { return self.enter(m, base, span) };
        let mut key = [0; 4];
        key[..self.params.len()].copy_from_slice(&m.words[base[0]..]);
        if m.filled & cache == 0 || memory.borrow().len() > REMEMBERED {
            memory.take();
            m.filled |= cache;
        } else if let Some(&result) = memory.borrow().get(&key) {
            return Ok(Value::Word(result));
        }
        let result = self.enter(m, base, span)?;
        memory.borrow_mut().insert(key, result.word());
        Ok(result)
    }

    fn enter(&self, m: &mut Machine<P>, base: [usize; 3], span: Span) -> Ran<Value<P>> {
        if m.depth == limits::CALL_DEPTH {
            return Err(m.fail(FaultKind::CallDepth, span));
        }
        save(&mut m.words, &self.slots[0], base[0]);
        save(&mut m.regions, &self.slots[1], base[1]);
        save(&mut m.values, &self.slots[2], base[2]);
        m.filled &= !self.readers;
        m.depth += 1;
        let result = crate::stack::deeper(|| match &self.body {
            Body::Word(body) => body.get(m).map(Value::Word),
            Body::Other(body) => body.get(m),
        });
        m.depth -= 1;
        restore(&mut m.words, &self.slots[0]);
        restore(&mut m.regions, &self.slots[1]);
        restore(&mut m.values, &self.slots[2]);
        m.filled &= !self.readers;
        result
    }
}
