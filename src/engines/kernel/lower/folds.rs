//! Folds, which reduce each item as it is yielded.

use super::Lowerer;
use super::scopes::{Complaint, Value};
use crate::engines::kernel::board::{fields, regions, shapes};
use crate::engines::kernel::collections::growth;
use crate::engines::kernel::flat::code::{Calc, Instr, Reg, Test};
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::store::machine::kernel;
use crate::engines::plan::refusals::why_no_window_search;
use crate::ir::{Expr, FaultKind, Reducer, Term, Type};

impl<'s> Lowerer<'s> {
    pub(super) fn fold(&mut self, reducer: Reducer, loops: &Expr, expr: &Expr) -> Value {
        let code = &self.setting.plan.code;
        self.note(|| {
            why_no_window_search(expr, code)
                .map(|why| Note::new(expr, "every window in turn").because(Some(why)))
        });
        match reducer {
            Reducer::Count => {
                let count = self.b.starting_at(0);
                self.steps(loops, &mut |this, item| {
                    this.borrow(item);
                    this.b.advance(count, 1);
                });
                self.b.narrow(count, (0, i64::MAX));
                Value::borrowed([count])
            }
            Reducer::Sum => self.sum(loops, expr),
            Reducer::Product => self.product(loops, expr),
            Reducer::Any | Reducer::All => {
                let (deciding, decided, answer) =
                    (reducer == Reducer::Any, self.target(), self.fresh(&expr.ty));
                let done = self.b.label();
                self.steps(loops, &mut |this, item| this.condition(item, deciding, decided));
                self.b.set(answer[0], (!deciding).into());
                self.b.jump(done);
                self.b.place(decided.label);
                self.b.set(answer[0], deciding.into());
                self.b.place(done);
                Value::borrowed(answer)
            }
            Reducer::First => {
                let (first, done) = (self.fresh(&expr.ty), self.target());
                self.steps(loops, &mut |this, item| {
                    this.value_into(&first, item);
                    this.leave(done);
                });
                self.fail(FaultKind::Empty, expr.span);
                self.b.place(done.label);
                Value::owned(first)
            }
            Reducer::Min | Reducer::Max | Reducer::Last => self.chosen(reducer, loops, expr),
            Reducer::Union if expr.ty == Type::Region => self.union(loops, expr),
            Reducer::Set | Reducer::Map => self.table(loops, expr),
            Reducer::List => Value::borrowed([self.gathered(loops, &expr.ty, expr)]),
            Reducer::Union | Reducer::Field => {
                let (item, make) = match reducer {
                    Reducer::Union => (Type::Shape, kernel(shapes::union_of_list)),
                    _ => (Type::Tuple([Type::Cell, Type::Int].into()), kernel(fields::of_entries)),
                };
                let items = self.gathered(loops, &Type::list(item), expr);
                Value::owned([self.kernel_word(make, &[items], expr.span)])
            }
        }
    }

    /// Only the total may overflow, so it counts how often the sum wraps round each way.
    fn sum(&mut self, loops: &Expr, expr: &Expr) -> Value {
        let [total, wraps] = [0; 2].map(|start| self.b.starting_at(start));
        self.steps(loops, &mut |this, item| {
            let (item, done) = (this.word(item), this.b.label());
            let overflow = this.cold(|this| {
                let sign = this.b.calc_with(Calc::ShiftSigned, item, 63);
                let way = this.b.calc_with(Calc::Or, sign, 1);
                this.b.update(Calc::Add, wraps, way);
                this.b.update(Calc::Add, total, item);
                this.b.jump(done);
            });
            this.b.emit(Instr::Checked {
                op: Calc::Add,
                to: total,
                left: total,
                right: item,
                overflow,
            });
            this.b.place(done);
        });
        self.fail_if(Test::NotEqual, wraps, 0, Complaint::Plain(FaultKind::Overflow), expr.span);
        Value::borrowed([total])
    }

    /// The product is kept in two words, since a later zero may yet bring it back in range.
    fn product(&mut self, loops: &Expr, expr: &Expr) -> Value {
        let [high, low] = [0, 1].map(|start| self.b.starting_at(start));
        self.steps(loops, &mut |this, item| {
            let multiply = kernel(|_, from, to| {
                let product = (i128::from(from[0]) << 64 | i128::from(from[1] as u64))
                    .saturating_mul(from[2].into());
                to.copy_from_slice(&[(product >> 64) as i64, product as i64]);
                Ok(())
            });
            let item = this.word(item);
            this.kernel(multiply, &[high, low, item], &[high, low], expr.span);
        });
        let sign = self.b.calc_with(Calc::ShiftSigned, low, 63);
        let excess = self.b.calc(Calc::Xor, sign, high);
        self.fail_if(Test::NotEqual, excess, 0, Complaint::Plain(FaultKind::Overflow), expr.span);
        Value::borrowed([low])
    }

    fn chosen(&mut self, reducer: Reducer, loops: &Expr, expr: &Expr) -> Value {
        let (ty, has_one) = (&expr.ty, self.b.starting_at(0));
        let extreme = match reducer {
            Reducer::Min if *ty == Type::Int => Some((Calc::Least, i64::MAX)),
            Reducer::Max if *ty == Type::Int => Some((Calc::Greatest, i64::MIN)),
            _ => None,
        };
        let best = extreme
            .map(|(_, start)| vec![self.b.starting_at(start)])
            .unwrap_or_else(|| self.blank(ty));
        let best = self.hold(Value::owned(best), ty);
        self.steps(loops, &mut |this, item| {
            let (item, better, done) = (this.borrow(item), this.b.label(), this.b.label());
            if let Some((op, _)) = extreme {
                this.b.update(op, best[0], item[0]);
                return this.b.set(has_one, 1);
            } else if reducer != Reducer::Last {
                this.b.branch_on(has_one, false, better);
                let (less, more) =
                    if reducer == Reducer::Min { (&item, &best) } else { (&best, &item) };
                let (test, left, right) = this.is_less(less, more, ty, expr.span);
                this.b.branch(test.negated(), left, right, done);
            }
            this.b.place(better);
            let item = this.own(Value::borrowed(item), ty);
            this.release(&best, ty);
            this.b.assign(&best, &item);
            this.b.set(has_one, 1);
            this.b.place(done);
        });
        self.fail_if(Test::Equal, has_one, 0, Complaint::Plain(FaultKind::Empty), expr.span);
        Value::borrowed(best)
    }

    fn union(&mut self, loops: &Expr, expr: &Expr) -> Value {
        if self.words().is_some() {
            let all = self.blank(&expr.ty);
            self.steps(loops, &mut |this, item| {
                let item = this.borrow(item);
                all.iter().zip(item).for_each(|(&word, more)| this.b.update(Calc::Or, word, more));
            });
            return Value::borrowed(all);
        }
        let all = self.held_apart(&Expr::no_cells(expr.span));
        self.unshare(all, expr, &mut |_| {});
        self.steps(loops, &mut |this, item| {
            if let Term::Single(cell) = item.term() {
                let cell = this.pair(cell);
                return this.grow_by_cell(all, cell, true, expr.span);
            }
            let item = this.borrow(item);
            this.kernel(regions::grow(true), &[all, item[0]], &[], expr.span);
        });
        Value::borrowed([all])
    }

    fn table(&mut self, loops: &Expr, expr: &Expr) -> Value {
        let table = self.new_collection(&expr.ty, expr.span);
        self.steps(loops, &mut |this, item| {
            let entry = this.borrow(item);
            this.insert((table, &expr.ty), &entry, growth::put, item.span);
        });
        Value::borrowed([table])
    }

    /// A list of all the items, which is kept until the present level is closed.
    fn gathered(&mut self, loops: &Expr, ty: &Type, expr: &Expr) -> Reg {
        let list = self.new_collection(ty, expr.span);
        self.steps(loops, &mut |this, item| {
            let words = this.borrow(item);
            this.push(list, words, &item.ty, item.span);
        });
        list
    }
}
