//! Turns a condition into a number that says how far it is from holding. Repair keeps the edits
//! that make this number smaller.

use crate::ir::build::arithmetic;
use crate::ir::{Arithmetic, Code, Comparison, Expr, Function, Op, Reducer, Term, Type, Value};

/// The distance of a condition whose value is missing.
const MISSING: i64 = 1000;
/// How many `def`s deep a condition is taken apart. It also ends a recursion.
const CALLS: usize = 3;

/// An expression that is zero where `condition` holds, and otherwise positive.
pub fn distance(condition: &Expr, code: &mut Code) -> Expr {
    Measurer { code, calls: 0 }.measure(condition, true)
}

struct Measurer<'c> {
    code: &'c mut Code,
    calls: usize,
}

/// How far `low + margin` exceeds `high`.
fn excess(low: &Expr, margin: i64, high: &Expr) -> Expr {
    let gap = arithmetic(low.clone(), Arithmetic::Subtract, high.clone());
    let gap = arithmetic(gap, Arithmetic::Add, Expr::int(margin, low.span));
    arithmetic(gap, Arithmetic::Greatest, Expr::int(0, low.span))
}

fn compared(op: Comparison, wanted: bool, a: &Expr, b: &Expr) -> Option<Expr> {
    use Comparison::*;
    Some(match (op, wanted) {
        (Equal, true) | (NotEqual, false) => {
            arithmetic(excess(a, 0, b), Arithmetic::Add, excess(b, 0, a))
        }
        (Less, true) | (AtLeast, false) => excess(a, 1, b),
        (AtMost, true) | (Greater, false) => excess(a, 0, b),
        (Greater, true) | (AtMost, false) => excess(b, 1, a),
        (AtLeast, true) | (Less, false) => excess(b, 0, a),
        _ => return None,
    })
}

impl Measurer<'_> {
    fn measure(&mut self, condition: &Expr, wanted: bool) -> Expr {
        let int = |value| Expr::int(value, condition.span);
        let distance = self.graded(condition, wanted).unwrap_or_else(|| {
            let (then, otherwise) = (int((!wanted).into()), int(wanted.into()));
            let term = Term::If { condition: condition.clone(), then, otherwise };
            Expr::new(term, Type::Int, condition.span)
        });
        distance.with(Term::Otherwise, int(MISSING), Type::Int)
    }

    /// `None` for a condition that is merely true or false.
    fn graded(&mut self, condition: &Expr, wanted: bool) -> Option<Expr> {
        Some(match condition.term() {
            Term::Not(inner) => self.measure(inner, !wanted),
            Term::Otherwise(value, fallback)
                if fallback.as_const() == Some(&Value::Bool(!wanted)) =>
            {
                self.measure(value, wanted)
            }
            Term::And(a, b) | Term::Or(a, b) => {
                let needs_both = (*condition.op() == Op::And) == wanted;
                let op = if needs_both { Arithmetic::Add } else { Arithmetic::Least };
                arithmetic(self.measure(a, wanted), op, self.measure(b, wanted))
            }
            Term::Compare { op, left, right } if left.ty == Type::Int => {
                compared(op, wanted, left, right)?
            }
            Term::Compare { op: Comparison::Equal, left, right }
                if wanted && left.ty == Type::Region =>
            {
                let only_in = |one: &Expr, other: &Expr| {
                    let rest = one.clone().with(Term::Difference, other.clone(), Type::Region);
                    rest.then(Term::Len, Type::Int)
                };
                arithmetic(only_in(left, right), Arithmetic::Add, only_in(right, left))
            }
            Term::Contains { collection, item } if wanted => {
                let Term::Range { low, high } = collection.term() else { return None };
                arithmetic(excess(low, 0, item), Arithmetic::Add, excess(item, 0, high))
            }
            Term::NonEmpty(items) if !wanted => items.clone().then(Term::Len, Type::Int),
            Term::Let { var, value, body } => {
                let term =
                    Term::Let { var, value: value.clone(), body: self.measure(body, wanted) };
                Expr::new(term, Type::Int, value.span)
            }
            Term::Fold { reducer: reducer @ (Reducer::All | Reducer::Any), body } => {
                let needs_all = (reducer == Reducer::All) == wanted;
                let reducer = if needs_all { Reducer::Sum } else { Reducer::Min };
                self.yielding_distances(body.clone(), wanted)
                    .then(|body| Term::Fold { reducer, body }, Type::Int)
            }
            Term::Call { function, arguments } if self.calls < CALLS => {
                let original = self.code.functions[function].clone();
                self.calls += 1;
                let body = self.measure(&original.body, wanted);
                self.calls -= 1;
                self.code.functions.push(Function { body, ..original });
                let function = self.code.functions.len() - 1;
                let call = Term::Call { function, arguments: arguments.to_vec() };
                Expr::new(call, Type::Int, condition.span)
            }
            _ => return None,
        })
    }

    /// Makes the loops of a fold yield the distance of each condition, in place of the condition.
    fn yielding_distances(&mut self, loops: Expr, wanted: bool) -> Expr {
        match loops.op() {
            Op::Yield => loops.map_operands(|condition| self.measure(&condition, wanted)),
            Op::Fold(_) => loops,
            _ => loops.map_operands(|operand| self.yielding_distances(operand, wanted)),
        }
    }
}
