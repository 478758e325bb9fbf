//! Conditions, as jumps or as truth values, and the order of values.

use super::Lowerer;
use super::scopes::Target;
use super::values::{opened, unkept};
use crate::diagnostic::Span;
use crate::engines::kernel::collections;
use crate::engines::kernel::flat::code::{Calc, Fact, Reg, Test};
use crate::engines::kernel::store::layout::{Layout, Part};
use crate::ir::{Comparison, Expr, Op, Term, Type};
use crate::support::stack;

/// A test with its two sides.
pub type Question = (Test, Reg, Reg);

impl Lowerer<'_> {
    /// Leaves for `to` if the condition's value is `when`.
    pub(super) fn condition(&mut self, expr: &Expr, when: bool, to: Target) {
        let depth = self.depth();
        let mut inner =
            |this: &mut Self, part: &Expr| stack::deeper(|| this.condition(part, when, to));
        match expr.term() {
            Term::Not(opposite) => stack::deeper(|| self.condition(opposite, !when, to)),
            Term::And(left, right) | Term::Or(left, right) => {
                let (deciding, decided) = (matches!(expr.term(), Term::Or(..)), self.target());
                stack::deeper(|| {
                    self.condition(left, deciding, if deciding == when { to } else { decided })
                });
                inner(self, right);
                self.b.place(decided.label);
            }
            Term::Let { var, value, body } => self.with_let(var, value, body, &mut inner),
            Term::If { .. } | Term::IfLet { .. } | Term::Otherwise(..) => {
                self.choice(expr, &mut inner)
            }
            Term::Contains { collection, item } if collection.ty == Type::Region => {
                let absent = self.b.label();
                let probe = self.probe_for(collection, item);
                let (cell, to) = (self.any_cell(item), self.exit(to));
                let index = self.index(cell, if when { absent } else { to });
                let is_inside = self.ask(&probe, cell, index);
                self.b.branch_on(is_inside, when, to);
                self.b.place(absent);
            }
            _ => {
                let (test, left, right) = match expr.term() {
                    Term::Compare { op, left, right } => {
                        self.comparison(op, left, right, expr.span)
                    }
                    _ => (Test::NotEqual, self.word(expr), self.b.constant(0)),
                };
                let to = self.exit(to);
                self.b.branch(if when { test } else { test.negated() }, left, right, to);
            }
        }
        self.close(depth);
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Reg {
        match expr.term() {
            Term::Not(opposite) => {
                let opposite = self.word(opposite);
                self.b.calc_with(Calc::Xor, opposite, 1)
            }
            Term::Compare { op, left, right } => {
                let (test, left, right) = self.comparison(op, left, right, expr.span);
                self.b.compare(test, left, right)
            }
            _ => {
                let (truth, done) = (self.blank(&Type::Bool)[0], self.target());
                self.condition(expr, false, done);
                self.b.set(truth, 1);
                self.b.place(done.label);
                truth
            }
        }
    }

    /// Whether its words are the whole of it.
    pub(super) fn is_plain(&self, ty: &Type) -> bool {
        crate::engines::kernel::store::layout::handles(ty, self.setting.size).is_empty()
    }

    fn comparison(&mut self, op: Comparison, left: &Expr, right: &Expr, span: Span) -> Question {
        let words = self.operands(&[left, right]);
        let (a, b) = words.split_at(words.len() / 2);
        let (test, left, right) = match op {
            Comparison::Equal | Comparison::NotEqual => self.are_equal(a, b, &left.ty, span),
            Comparison::Less | Comparison::AtLeast => self.is_less(a, b, &left.ty, span),
            Comparison::Greater | Comparison::AtMost => self.is_less(b, a, &left.ty, span),
        };
        let is_opposite =
            matches!(op, Comparison::NotEqual | Comparison::AtLeast | Comparison::AtMost);
        (if is_opposite { test.negated() } else { test }, left, right)
    }

    fn are_equal(&mut self, a: &[Reg], b: &[Reg], ty: &Type, span: Span) -> Question {
        let zero = self.b.constant(0);
        if *ty == Type::Text {
            return self.compare_texts(Test::Equal, [a[0], b[0]], span);
        } else if !self.is_plain(ty) {
            let equal = collections::equal(ty, self.setting.size);
            return (Test::NotEqual, self.kernel_word(equal, &[a, b].concat(), span), zero);
        } else if let (&[a], &[b]) = (a, b) {
            return (Test::Equal, a, b);
        }
        let differences: Vec<Reg> =
            a.iter().zip(b).map(|(&a, &b)| self.b.calc(Calc::Xor, a, b)).collect();
        (Test::Equal, self.b.joined(Calc::Or, &differences), zero)
    }

    pub(super) fn is_less(&mut self, a: &[Reg], b: &[Reg], ty: &Type, span: Span) -> Question {
        let (zero, layout) = (self.b.constant(0), Layout::of(ty, self.setting.size));
        if *ty == Type::Text {
            return self.compare_texts(Test::Less, [a[0], b[0]], span);
        } else if layout.parts.iter().any(|part| matches!(part, Part::Bits(_) | Part::Object)) {
            let compare = collections::compare(ty, self.setting.size);
            return (Test::Less, self.kernel_word(compare, &[a, b].concat(), span), zero);
        } else if let (&[a], &[b]) = (a, b) {
            return (Test::Less, a, b);
        }
        let is_less = a.iter().zip(b).rev().fold(None, |later, (&a, &b)| {
            let here = self.b.compare(Test::Less, a, b);
            Some(later.map_or(here, |later| {
                let is_tied = self.b.compare(Test::Equal, a, b);
                self.b.select(is_tied, later, here)
            }))
        });
        (Test::NotEqual, is_less.unwrap_or(zero), zero)
    }

    /// Short texts, such as single characters, compare by the numbers that the heap keeps for them.
    fn compare_texts(&mut self, test: Test, texts: [Reg; 2], span: Span) -> Question {
        let ([left, right], done, zero) =
            (texts.map(|text| self.fact(Fact::Start, text)), self.b.label(), self.b.constant(0));
        let either = self.b.calc(Calc::Or, left, right);
        self.b.branch(Test::AtLeast, either, zero, done);
        self.kernel(collections::compare(&Type::Text, self.setting.size), &texts, &[left], span);
        self.b.set(right, 0);
        self.b.place(done);
        (test, left, right)
    }

    /// `None` if it is a kernel's job.
    pub(super) fn contains(&mut self, collection: &Expr, item: &Expr, span: Span) -> Option<Reg> {
        Some(match collection.ty {
            Type::Region => self.region_contains(collection, item),
            Type::Range => {
                let ([low, high], item) = (self.pair(collection), self.word(item));
                if let Some((low, high)) = self.b.known(low).zip(self.b.known(high)) {
                    return Some(self.is_between(item, low, high));
                }
                let ends =
                    [(item, low), (high, item)].map(|(a, b)| self.b.compare(Test::AtLeast, a, b));
                self.b.calc(Calc::And, ends[0], ends[1])
            }
            Type::Set(_) | Type::Map(..) => {
                let (words, absent) = (self.operands(&[collection, item]), self.b.label());
                let value =
                    collection.ty.inner().get(1).map_or_else(Vec::new, |value| self.fresh(value));
                let is_there = self.blank(&Type::Bool)[0];
                self.find(&value, (words[0], &collection.ty), &words[1..], absent, span);
                self.b.set(is_there, 1);
                self.b.place(absent);
                is_there
            }
            _ => return self.board_contains(collection, item, span),
        })
    }

    /// `code in board over region`, by the cells that hold the code. `None` for any other list.
    fn board_contains(&mut self, list: &Expr, code: &Expr, span: Span) -> Option<Reg> {
        let Term::Over { field, region } = opened(list).term() else { return None };
        (*unkept(field).op() == Op::Board && self.words().is_some()).then_some(())?;
        let (op, left, right) = (Comparison::Equal, unkept(field).clone(), code.clone());
        let holding = Expr::new(Term::FieldCompare { op, left, right }, Type::Region, span);
        let both = region.clone().with(Term::Intersect, holding, Type::Region);
        Some(self.word(&both.then(Term::NonEmpty, Type::Bool)))
    }
}
