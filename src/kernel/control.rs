//! Steps and loops.

use std::rc::Rc;

use super::compile::{Boxed, Compiler, Word, by_class};
use super::geometry::{pack, unpack};
use super::machine::{Class, Kind, Machine, Node, Ran, Stop, Target};
use super::plane::Plane;
use super::selections::Selections;
use super::value::Value;
use crate::diagnostic::Span;
use crate::ir::{Expr, FaultKind, Op, Reducer, Role, Type, VarId};
use crate::limits;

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

/// `write` suits the class of the items.
#[inline(always)]
fn run_loop<P: Plane, T>(
    m: &mut Machine<P>,
    items: impl Iterator<Item = T>,
    write: impl Fn(&Target, &mut Machine<P>, T),
    (target, body, span): &(Target, Word<P>, Span),
) -> Ran<i64> {
    for item in items {
        write(target, m, item);
        if !turn(m, body, *span)? {
            break;
        }
    }
    Ok(0)
}

/// The item of a list or a set that is written with just one.
fn only_item(collection: &Expr) -> Option<&Expr> {
    match (&collection.op, &collection.args[..]) {
        (Op::MakeList, [item]) if !collection.ty.is_matches() => Some(item),
        (Op::Fold(Reducer::Set), [step]) if step.op == Op::Yield => Some(&step.args[0]),
        _ => None,
    }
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
        if let Some(item) = others.first().and_then(only_item).filter(|_| value.op != Op::Replace) {
            return Some(self.add_one(var, item, value.span));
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

    /// `xs += [item]` and `set |= {item}` make no collection of one.
    fn add_one(&mut self, var: VarId, item: &Expr, span: Span) -> Word<P> {
        let (target, item) = (self.target(var), self.value(item));
        Node::new(move |m| {
            let item = item.get(m)?;
            let mut own = std::mem::take(&mut m.values[target.slot]);
            m.spend_at(if own.is_shared() { own.weight() } else { 8 }, span)?;
            let length = match &mut own {
                Value::Set(set) => {
                    Rc::make_mut(set).insert(item);
                    set.len()
                }
                Value::List(list) => {
                    Rc::make_mut(list).push(item);
                    list.len()
                }
                _ => unreachable!("checked to be a list or a set"),
            };
            target.write(m, own);
            if length > limits::ITEMS { Err(m.fail(FaultKind::TooManyItems, span)) } else { Ok(0) }
        })
    }

    fn for_loop(&mut self, var: VarId, expr: &Expr) -> Word<P> {
        let source = &expr.args[0];
        let each = (self.target(var), self.word(&expr.args[1]), source.span);
        if source.op == Op::Ray {
            let (from, direction) = (self.word(&source.args[0]), self.word(&source.args[1]));
            return Node::new(move |m| {
                let (from, direction) = (from.get(m)?, direction.get(m)?);
                run_loop(m, m.geometry.ray(from, direction), Target::write, &each)
            });
        } else if P::IS_LARGE && source.op == Op::At && source.args[1].ty == Type::Cell {
            // On a large board, even a few cells make a region of many words.
            let (shape, origin) = (self.value(&source.args[0]), self.word(&source.args[1]));
            let geometry = self.geometry.clone();
            return Node::new(move |m| {
                let (shape, origin) = (shape.get(m)?, unpack(origin.get(m)?));
                m.spend_at(shape.weight(), each.2)?;
                let cells = geometry.spans(shape.shape(), origin).flatten();
                run_loop(m, cells.map(|cell| geometry.packed(cell)), Target::write, &each)
            });
        } else if source.ty == Type::Region {
            let (region, geometry) = (self.region(source), self.geometry.clone());
            return Node::new(move |m| {
                let region = region.get(m)?;
                run_loop(m, region.ones().map(|cell| geometry.packed(cell)), Target::write, &each)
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
                run_loop(m, selections, Target::write_value, &each)
            });
        }
        let (collection, geometry) = (self.value(source), self.geometry.clone());
        Node::new(move |m| match collection.get(m)? {
            Value::Range(low, high) => run_loop(m, low..=high, Target::write, &each),
            Value::Shape(shape) => run_loop(m, shape.offsets().map(pack), Target::write, &each),
            Value::List(items) => run_loop(m, items.iter().cloned(), Target::write_value, &each),
            other => run_loop(
                m,
                super::collections::items(&other, &geometry),
                Target::write_value,
                &each,
            ),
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
}
