//! Reading and writing the words of objects: lists, and the items of maps and fields.

use super::loops::Body;
use super::scopes::{Complaint, Value};
use super::values::unkept;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::bitboards::field::GAP;
use crate::engines::kernel::board::fields;
use crate::engines::kernel::collections;
use crate::engines::kernel::flat::code::{Calc, Fact, Instr, Label, Reg, Test};
use crate::engines::kernel::patterns::lines;
use crate::engines::kernel::store::layout::cell_at;
use crate::engines::kernel::store::machine::kernel;
use crate::ir::{Expr, FaultKind, Op, Type};
use crate::support::limits;

impl Lowerer<'_> {
    pub(super) fn fact(&mut self, fact: Fact, object: Reg) -> Reg {
        let to = if fact == Fact::Used { self.b.reg_within((0, 1 << 40)) } else { self.b.reg() };
        self.b.emit(Instr::Fact { fact, to, object });
        to
    }

    /// Reads the words from `at` on.
    pub(super) fn load(&mut self, to: &[Reg], object: Reg, at: Reg, outside: Label) {
        for (offset, &to) in to.iter().enumerate() {
            let at = self.b.calc_with(Calc::Add, at, offset as i64);
            self.b.emit(Instr::Load { to, object, at, outside });
        }
    }

    pub(super) fn store(&mut self, object: Reg, at: Reg, from: &[Reg], outside: Label) {
        for (offset, &from) in from.iter().enumerate() {
            let at = self.b.calc_with(Calc::Add, at, offset as i64);
            self.b.emit(Instr::Store { object, at, from, outside });
        }
    }

    /// Where an item starts among a list's words, and the label for an index that it lacks.
    pub(super) fn item_place(&mut self, index: Reg, width: usize, span: Span) -> (Reg, Label) {
        let outside =
            self.failure(Complaint::About(&[index], |index| FaultKind::NoIndex(index[0])), span);
        if width > 1 {
            // A larger index could wrap round to one that is in range.
            let most = self.b.constant(1 << 40);
            self.b.branch(Test::NotBelow, index, most, outside);
        }
        (self.b.calc_with(Calc::Multiply, index, width as i64), outside)
    }

    /// An item of a list or a map, borrowed from it.
    pub(super) fn item(&mut self, object: Reg, key: &[Reg], ty: &Type, span: Span) -> Regs {
        let item = self.fresh(ty.inner().last().expect("it has items"));
        if let Type::Map(..) = ty {
            let absent = self.failure(Complaint::Plain(FaultKind::NoKey), span);
            self.find(&item, (object, ty), key, absent, span);
        } else {
            let (at, outside) = self.item_place(key[0], item.len(), span);
            self.load(&item, object, at, outside);
        }
        item
    }

    pub(super) fn field_item(&mut self, field: &Expr, cell: &Expr, span: Span) -> Reg {
        match unkept(field).op() {
            Op::Board => {
                let cell = self.any_cell(cell);
                let index = self.index_or_fail(cell, span);
                return self.code_at(index);
            }
            Op::Rows | Op::Cols => {
                let cell = self.pair(cell);
                self.index_or_fail(cell, span);
                return cell[usize::from(*unkept(field).op() == Op::Cols)];
            }
            _ => {}
        }
        let words = self.operands(&[field, cell]);
        let index = self.index_or_fail([words[1], words[2]], span);
        let value = self.field_word(words[0], index, span);
        let has_none = Complaint::About(&words[1..], |cell| FaultKind::NoValueAt(cell_at(cell)));
        self.fail_if(Test::Equal, value, GAP, has_none, span);
        value
    }

    /// A field of counts makes its values only when one is first asked for.
    pub(super) fn field_word(&mut self, field: Reg, index: Reg, span: Span) -> Reg {
        let (value, retry) = (self.b.reg(), self.b.retry_point());
        let unmade = self.cold(|this| {
            this.kernel(kernel(fields::expose), &[field], &[], span);
            this.b.jump(retry);
        });
        self.load(&[value], field, index, unmade);
        value
    }

    /// A new list, set or map, which is kept until the present level is closed.
    pub(super) fn new_collection(&mut self, ty: &Type, span: Span) -> Reg {
        self.new_object(collections::empty(ty, self.setting.size), &[], span)
    }

    /// Appends items, which are borrowed, to a list that nothing else holds.
    pub(super) fn push(&mut self, list: Reg, items: Regs, item: &Type, span: Span) {
        let (count, most) = (items.len(), limits::ITEMS.saturating_mul(self.width(item)));
        let make_room = kernel(move |m, list, _| {
            if m.heap.view(list[0]).used + count > most {
                return Err(FaultKind::TooManyItems);
            }
            m.heap.reserve(list[0], count);
            Ok(())
        });
        let retry = self.b.retry_point();
        let full = self.cold(|this| {
            this.kernel(make_room, &[list], &[], span);
            this.b.jump(retry);
        });
        self.b.emit(Instr::Push { object: list, from: items[..].into(), full });
        for one in items.chunks(self.width(item).max(1)) {
            self.own(Value::borrowed(one), item);
        }
    }

    pub(super) fn list_of(&mut self, items: Regs, item: &Type, expr: &Expr) -> Value {
        let list = self.new_collection(&expr.ty, expr.span);
        self.push(list, items, item, expr.span);
        Value::borrowed([list])
    }

    /// `Len`, `NonEmpty` or `First`. `None` if it is a kernel's job.
    pub(super) fn measure(&mut self, items: &Expr, expr: &Expr) -> Option<Value> {
        let (op, span) = (expr.op(), expr.span);
        if *op == Op::NonEmpty
            && let Some(starts) = self.scanned(items, lines::starts)
        {
            return Some(Value::borrowed([self.b.compare_with(Test::NotEqual, starts[0], 0)]));
        }
        if items.ty.is_matches()
            && let Some(fused) = self.setting.board.fuse(expr)
        {
            return Some(self.run_fused(fused, expr));
        }
        let is_walked = self.is_walked(items);
        let answer = match (op, &items.ty) {
            (Op::First, Type::List(_) | Type::Range) => return Some(self.first(items, expr)),
            (Op::First, _) if is_walked => return Some(self.first(items, expr)),
            _ if is_walked => self.count_by_walking(items, *op == Op::NonEmpty),
            (_, Type::Region) => return self.measure_region(items, expr).map(Value::borrowed),
            (_, Type::Range) => {
                let [low, high] = self.pair(items);
                let has_any = self.b.compare(Test::AtLeast, high, low);
                if *op == Op::NonEmpty {
                    return Some(Value::borrowed([has_any]));
                }
                let high = self.b.calc(Calc::Greatest, low, high);
                let steps = self.exact(Calc::Subtract, high, low, span);
                self.exact(Calc::Add, steps, has_any, span)
            }
            (_, Type::List(item)) => {
                let list = self.borrow(items)[0];
                let used = self.fact(Fact::Used, list);
                match op {
                    Op::Len => self.b.calc_with(Calc::Quotient, used, self.width(item) as i64),
                    _ => self.b.compare_with(Test::NotEqual, used, 0),
                }
            }
            _ => return None,
        };
        Some(Value::borrowed([answer]))
    }

    fn first(&mut self, items: &Expr, expr: &Expr) -> Value {
        let (first, done) = (self.fresh(&expr.ty), self.target());
        let mut turn = |this: &mut Self, item: &[Reg]| {
            let item = this.own(Value::borrowed(item), &expr.ty);
            this.b.assign(&first, &item);
            this.leave(done);
        };
        self.each(items, Body { size: 1, is_steady: true, span: expr.span, turn: &mut turn });
        self.fail(FaultKind::Empty, expr.span);
        self.b.place(done.label);
        Value::owned(first)
    }

    fn count_by_walking(&mut self, items: &Expr, stops_at_one: bool) -> Reg {
        let count = self.b.reg_within((0, if stops_at_one { 1 } else { i64::MAX }));
        self.b.set(count, 0);
        let done = self.target();
        let mut turn = |this: &mut Self, _: &[Reg]| {
            this.b.advance(count, 1);
            if stops_at_one {
                this.leave(done);
            }
        };
        self.each(items, Body { size: 1, is_steady: true, span: items.span, turn: &mut turn });
        self.b.place(done.label);
        count
    }
}
