//! Adding to a collection, or changing or removing one item. It is copied only if something else holds
//! it, so `xs += [x]` and `rows[i][j] = x` take a time that does not grow with it.
//!
//! Every operand is evaluated first, into a list of edits. Then the edits are made.

use super::scopes::Value;
use super::values::unkept;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::board::{fields, regions, shapes};
use crate::engines::kernel::collections::growth;
use crate::engines::kernel::flat::code::{Fact, Instr, Reg, Test};
use crate::engines::kernel::store::heap::NOTHING;
use crate::engines::kernel::store::machine::kernel;
use crate::ir::{Expr, Op, Reducer, Term, Type, VarId};

enum Edit<'e> {
    /// Items for a list or a set, or one cell for a region.
    Items(Regs),
    /// Another collection to join or to take away.
    Whole(Regs),
    Replace {
        key: Regs,
        value: Regs,
    },
    /// An index of a list, a key of a map, or an item of a set.
    Remove(Regs),
    /// Gives up the hold on an object, and leaves nothing in its register.
    LetGo(Reg),
    /// Edits of the item at a key.
    Inside {
        key: Regs,
        edits: Edits<'e>,
    },
}

/// Each edit comes with the operation that asks for it.
type Edits<'e> = Vec<(&'e Expr, Edit<'e>)>;

pub fn is_growth(expr: &Expr) -> bool {
    match expr.op() {
        Op::Concat => !expr.operands().is_empty(),
        Op::Replace | Op::Remove => true,
        Op::Union => !expr.ty.is_matches(),
        Op::Difference => matches!(expr.ty, Type::Set(_) | Type::Region),
        _ => false,
    }
}

/// The collection that a line of growths starts from.
fn base(expr: &Expr) -> &Expr {
    expr.operands().first().filter(|_| is_growth(expr)).map_or(expr, base)
}

/// The items of a list, a set or a region that is written out.
fn written_items(collection: &Expr) -> Option<Vec<&Expr>> {
    match collection.term() {
        Term::MakeList { items } => Some(items.iter().collect()),
        Term::Single(cell) if collection.ty == Type::Region => Some(vec![cell]),
        Term::Fold { reducer: Reducer::Set, body } => match body.term() {
            Term::Yield(item) => Some(vec![item]),
            _ => None,
        },
        _ => None,
    }
}

impl<'s> Lowerer<'s> {
    fn grows_in_place(&self, value: &Expr) -> bool {
        is_growth(value) && !self.is_plain(&value.ty)
    }

    pub(super) fn assign(&mut self, var: VarId, value: &Expr) {
        if !self.grows_in_place(value) || !base(value).is_var(var) {
            let regs = self.take(value);
            return self.write(var, &regs);
        }
        let own = self.read(var)[0];
        let edits = self.edits(value, own);
        self.about_to_change(var);
        let own = self.read(var)[0];
        self.unshare(own, value, &mut |this| this.replace(var, &[own]));
        self.apply(own, edits);
    }

    /// Keeps an object in a register of its own, which may be changed, until the present level is closed.
    pub(super) fn held_apart(&mut self, expr: &Expr) -> Reg {
        let (start, own) = (self.take(expr), self.b.reg());
        self.b.assign(&[own], &start);
        self.hold(Value::owned([own]), &expr.ty)[0]
    }

    pub(super) fn grown(&mut self, expr: &Expr) -> Value {
        let own = self.held_apart(base(expr));
        let edits = self.edits(expr, own);
        self.unshare(own, expr, &mut |_| {});
        self.apply(own, edits);
        Value::borrowed([own])
    }

    /// Makes `own` an object that only its holder has. If that takes a copy, `store` tells the holder.
    pub(super) fn unshare(&mut self, own: Reg, expr: &Expr, store: &mut dyn FnMut(&mut Self)) {
        let (done, one) = (self.b.label(), self.b.constant(1));
        let holders = self.fact(Fact::Holders, own);
        let shared = self.cold(|this| {
            let copy = kernel(|m, from, to| {
                to[0] = m.heap.unshared(from[0]);
                Ok(())
            });
            this.kernel(copy, &[own], &[own], expr.span);
            store(this);
            this.b.jump(done);
        });
        self.b.branch(Test::NotEqual, holders, one, shared);
        self.b.place(done);
    }

    /// Evaluates the operands of a line of growths, whose base is `own`.
    fn edits<'e>(&mut self, expr: &'e Expr, own: Reg) -> Edits<'e> {
        let Some((first, others)) = expr.operands().split_first().filter(|_| is_growth(expr))
        else {
            return Vec::new();
        };
        let mut edits = crate::support::stack::deeper(|| self.edits(first, own));
        if let Term::Replace { collection, key: at, value } = expr.term() {
            let (key, inner) = (self.snapshot(at), unkept(base(value)));
            let is_own_item = matches!(inner.term(), Term::Index { collection: from, key }
                if unkept(from).same(unkept(collection)) && key.same(at));
            let edit = if edits.is_empty() && is_own_item && self.grows_in_place(value) {
                let item = self.item(own, &key, &expr.ty, inner.span)[0];
                Edit::Inside { key, edits: self.edits(value, item) }
            } else if self.grows_in_place(value) && inner.contains(&|part| *part.op() == Op::Index)
            {
                // It may well be the old item, as in `(m[k] otherwise []) + [x]`. So it takes the old
                // item's place before it grows.
                let start = self.held_apart(base(value));
                let inside = Edit::Inside { key: key.clone(), edits: self.edits(value, start) };
                edits.extend([
                    (expr, Edit::Replace { key, value: vec![start] }),
                    (expr, Edit::LetGo(start)),
                ]);
                inside
            } else {
                Edit::Replace { key, value: self.snapshot(value) }
            };
            edits.push((expr, edit));
            return edits;
        }
        for other in others {
            let takes_away = *expr.op() == Op::Difference && expr.ty != Type::Region;
            edits.push((
                expr,
                match written_items(other) {
                    _ if *expr.op() == Op::Remove => Edit::Remove(self.snapshot(other)),
                    Some(items) => {
                        let words =
                            items.into_iter().flat_map(|item| self.snapshot(item)).collect();
                        if takes_away { Edit::Remove(words) } else { Edit::Items(words) }
                    }
                    None => Edit::Whole(self.snapshot(other)),
                },
            ));
        }
        edits
    }

    fn apply(&mut self, own: Reg, edits: Edits) {
        let size = self.setting.size;
        for (expr, edit) in edits {
            let (ty, span) = (&expr.ty, expr.span);
            let (change, operands) = match (edit, ty) {
                (Edit::Items(items), Type::List(item)) => {
                    self.push(own, items, item, span);
                    continue;
                }
                (Edit::Items(cell), Type::Region) => {
                    self.grow_by_cell(own, [cell[0], cell[1]], *expr.op() == Op::Union, span);
                    continue;
                }
                (Edit::Replace { key, value }, Type::List(item)) => {
                    self.replace_item(own, key[0], value, item, expr);
                    continue;
                }
                (Edit::LetGo(object), _) => {
                    self.b.emit(Instr::Release(object));
                    self.b.set(object, NOTHING);
                    continue;
                }
                (Edit::Inside { key, edits }, _) => {
                    let item = self.unshared_item(own, &key, expr);
                    self.apply(item, edits);
                    continue;
                }
                (Edit::Items(item), _) => {
                    self.insert((own, ty), &item, growth::put, span);
                    continue;
                }
                (Edit::Replace { key, value }, Type::Map(..)) => {
                    self.insert((own, ty), &[key, value].concat(), growth::put, span);
                    continue;
                }
                (Edit::Replace { key, value }, _) => {
                    (kernel(fields::replace), [key, value].concat())
                }
                (Edit::Remove(key), _) => (growth::remove(ty, size), key),
                (Edit::Whole(other), Type::Region) => {
                    (regions::grow(*expr.op() == Op::Union), other)
                }
                (Edit::Whole(other), Type::Shape) => (kernel(shapes::grow), other),
                (Edit::Whole(other), _) => (growth::extend(expr.op(), ty, size), other),
            };
            let may_miss = ty.is_field() || *expr.op() == Op::Remove;
            self.kernel_that(may_miss, change, &[&[own], &operands[..]].concat(), &[], span);
        }
    }

    pub(super) fn grow_by_cell(&mut self, region: Reg, cell: [Reg; 2], adds: bool, span: Span) {
        let outside = self.b.label();
        let index = self.index(cell, outside);
        self.kernel(regions::grow_by_cell(adds), &[region, index], &[], span);
        self.b.place(outside);
    }

    fn replace_item(&mut self, list: Reg, index: Reg, value: Regs, item: &Type, expr: &Expr) {
        let (at, outside) = self.item_place(index, value.len(), expr.span);
        let old = if self.is_plain(item) { Vec::new() } else { self.fresh(item) };
        self.load(&old, list, at, outside);
        self.store(list, at, &value, outside);
        self.own(Value::borrowed(value), item);
        self.release(&old, item);
    }

    fn unshared_item(&mut self, own: Reg, key: &[Reg], expr: &Expr) -> Reg {
        if let Type::Map(..) = expr.ty {
            let find = growth::unshared_item(&expr.ty, self.setting.size);
            return self.kernel_word(find, &[&[own], key].concat(), expr.span);
        }
        let (item, (at, outside)) = (self.b.reg(), self.item_place(key[0], 1, expr.span));
        self.load(&[item], own, at, outside);
        self.unshare(item, expr, &mut |this| this.store(own, at, &[item], outside));
        item
    }
}
