//! Loops over collections. One that is only walked is not built: a range, a ray, the selections
//! of a list, or the few cells round one cell.

use super::scopes::{Scope, Value};
use super::values::unkept;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::collections::{selections, walk};
use crate::engines::kernel::flat::builder::Head;
use crate::engines::kernel::flat::code::{Calc, Instr, Reg, Test};
use crate::engines::kernel::notes::Note;
use crate::engines::plan::refusals::{Refusal, fallible_part};
use crate::ir::{self, Expr, Op, Reducer, Term, Type};

/// A loop is unrolled if it has so few turns, and all the copies of its body come to so few nodes.
const FEW_TURNS: usize = 8;
const UNROLLED_NODES: usize = 400;

/// What a loop does with each item.
pub struct Body<'b, 's> {
    /// In nodes.
    pub size: usize,
    /// Whether it leaves alone all that the collection is made from.
    pub is_steady: bool,
    /// What to blame if the budget runs out.
    pub span: Span,
    /// Writes one turn. The item is borrowed.
    pub turn: &'b mut dyn FnMut(&mut Lowerer<'s>, &[Reg]),
}

impl<'s> Lowerer<'s> {
    pub(super) fn loop_head(&mut self, span: Span) -> Head {
        let (label, failed) = (self.b.label(), self.unwinding(false));
        self.b.head(label, span, failed)
    }

    pub(super) fn repeat(&mut self, head: Head) {
        self.b.charge_to(head);
        self.b.jump(head.label);
    }

    /// Whether walking it is quicker than building it.
    pub(super) fn is_walked(&self, collection: &Expr) -> bool {
        match collection.term() {
            Term::Ray { .. } => true,
            Term::Let { body, .. } => self.is_walked(body),
            _ => self.words().is_none() && self.is_few(collection, false),
        }
    }

    pub(super) fn each(&mut self, collection: &Expr, body: Body<'_, 's>) {
        let depth = self.depth();
        self.each_held(collection, body);
        self.close(depth);
    }

    fn each_held(&mut self, collection: &Expr, mut body: Body<'_, 's>) {
        let span = body.span;
        let item = collection.ty.item().expect("the checker makes it a collection");
        match collection.term() {
            Term::Let { var, value, body: inner } if body.is_steady => {
                let mut body = Some(body);
                return self.with_let(var, value, inner, &mut |this, inner| {
                    body.take().into_iter().for_each(|body| this.each(inner, body));
                });
            }
            Term::Const(ir::Value::List(items)) if self.may_unroll(items.len(), &body) => {
                let items = items.iter().map(|own| self.constant(own, &item)).collect();
                return self.unrolled(items, body);
            }
            Term::Const(ir::Value::Cells(offsets)) if item == Type::Direction => {
                return self.each_offset(&offsets, body);
            }
            Term::MakeList { items } if self.may_unroll(items.len(), &body) => {
                let items = items.iter().map(|own| self.snapshot(own)).collect();
                return self.unrolled(items, body);
            }
            Term::Ray { cell, direction } => return self.each_on_ray(cell, direction, body),
            Term::Over { field, region } if body.is_steady && *unkept(field).op() == Op::Board => {
                let Body { size, is_steady, turn, .. } = body;
                let mut turn = |this: &mut Self, cell: &[Reg]| {
                    let index = this.index_or_fail([cell[0], cell[1]], span);
                    let code = this.code_at(index);
                    turn(this, &[code]);
                };
                return self.each(region, Body { size, is_steady, span, turn: &mut turn });
            }
            Term::Choose { .. } | Term::Permutations { .. } | Term::Picks(_) => {
                return self.each_selection(collection, &item, body);
            }
            _ if item == Type::Cell && body.is_steady && self.is_few(collection, true) => {
                return self.each_of_few(collection, body);
            }
            _ => {}
        }
        if let Term::Fold { reducer: Reducer::List, body: loops } = collection.term() {
            self.note(|| {
                let refusal = match fallible_part(loops) {
                    Some(part) => {
                        Some(Refusal::new("an item could fail after the loop has begun", part))
                    }
                    None => (!body.is_steady)
                        .then(|| Refusal::new("the loop changes what it is made from", collection)),
                };
                Some(Note::new(collection, "a list that is built before its loop").because(refusal))
            });
        }
        let regs = if body.is_steady { self.borrow(collection) } else { self.snapshot(collection) };
        match collection.ty {
            Type::Range => self.each_number(regs[0], regs[1], &mut body),
            Type::Region => self.each_cell(&regs, body),
            Type::Shape => self.each_in_shape(regs[0], None, body),
            Type::List(_) => self.each_in_list(regs[0], &item, body),
            _ => self.each_entry(regs[0], &collection.ty, body),
        }
    }

    pub(super) fn may_unroll(&self, turns: usize, body: &Body) -> bool {
        turns <= FEW_TURNS && self.copies * turns * (body.size + 4) <= UNROLLED_NODES
    }

    pub(super) fn unrolled(&mut self, items: Vec<Regs>, body: Body<'_, 's>) {
        let copies = self.copies;
        self.copies *= items.len();
        items.iter().for_each(|item| (body.turn)(self, item));
        self.copies = copies;
    }

    pub(super) fn each_number(&mut self, low: Reg, high: Reg, body: &mut Body<'_, 's>) {
        if let Some((low, high)) = self.b.known(low).zip(self.b.known(high))
            && high
                .checked_sub(low)
                .is_some_and(|steps| (0..3).contains(&steps) && self.may_unroll(3, body))
        {
            let items = (low..=high).map(|number| vec![self.b.constant(number)]).collect();
            return self.unrolled(items, Body { turn: &mut *body.turn, ..*body });
        }
        let done = self.b.label();
        self.b.branch(Test::Less, high, low, done);
        let next = self.b.reg();
        self.b.assign(&[next], &[low]);
        let head = self.loop_head(body.span);
        let number = self.b.copy(next);
        self.b.narrow(number, (self.b.bounds(low).0, self.b.bounds(high).1));
        (body.turn)(self, &[number]);
        let one = self.b.constant(1);
        self.b.emit(Instr::Calc { op: Calc::Add, to: next, left: number, right: one });
        self.b.charge_to(head);
        self.b.branch(Test::Less, number, high, head.label);
        self.b.place(done);
    }

    pub(super) fn each_in_list(&mut self, list: Reg, ty: &Type, body: Body<'_, 's>) {
        let (at, item, done) = (self.b.starting_at(0), self.fresh(ty), self.b.label());
        let head = self.loop_head(body.span);
        self.load(&item, list, at, done);
        (body.turn)(self, &item);
        self.b.advance(at, item.len() as i64);
        self.repeat(head);
        self.b.place(done);
    }

    /// Walks a set, a map or a text.
    fn each_entry(&mut self, collection: Reg, ty: &Type, body: Body<'_, 's>) {
        let (entry, span, depth) = (walk::entry_of(ty), body.span, self.depth());
        let (cursor, batch) =
            (self.kernel_word(walk::start(ty), &[collection], span), self.b.reg());
        let head = self.loop_head(span);
        self.kernel(
            walk::next(ty, self.setting.size),
            &[collection, cursor],
            &[cursor, batch],
            span,
        );
        self.open(Scope::Held(vec![batch]));
        let key_width = ty.item().map_or(0, |key| self.width(&key));
        let mut turn = |this: &mut Self, entry: &[Reg]| {
            this.walked.push((collection, entry.into()));
            (body.turn)(this, &entry[..key_width]);
            this.walked.pop();
        };
        self.each_in_list(batch, &entry, Body { turn: &mut turn, ..body });
        self.close(depth);
        let zero = self.b.constant(0);
        self.b.charge_to(head);
        self.b.branch(Test::AtLeast, cursor, zero, head.label);
    }

    fn each_selection(&mut self, selections: &Expr, ty: &Type, body: Body<'_, 's>) {
        self.note(|| Some(Note::new(selections, "selections made one at a time")));
        let (size, operands) =
            (self.setting.size, self.operands(&selections.operands().iter().collect::<Vec<_>>()));
        let maker = self.new_object(selections::start(selections), &operands, body.span);
        let (more, item, done, depth) =
            (self.b.reg(), self.fresh(ty), self.b.label(), self.depth());
        let head = self.loop_head(body.span);
        self.kernel(
            selections::next(ty, size),
            &[maker],
            &[&[more], &item[..]].concat(),
            body.span,
        );
        self.b.branch_on(more, false, done);
        let item = self.hold(Value::owned(item), ty);
        (body.turn)(self, &item);
        self.close(depth);
        self.repeat(head);
        self.b.place(done);
    }
}
