//! Numbers. Adding keeps them as sums; all other arithmetic goes value by value.

use std::rc::Rc;

use super::symbols::{MOST_CASES, Symbol};
use super::{Encoder, MAY_FAIL, Out, TOO_LARGE};
use crate::engines::kernel::solver::logic::circuit::{Bit, FALSE, TRUE};
use crate::engines::kernel::solver::logic::sums::{Scale, Sum};
use crate::engines::numbers::calculate;
use crate::ir::{Arithmetic, Comparison, Type, Value};

impl Encoder<'_> {
    pub(super) fn sum(&mut self, number: &Symbol) -> Out<Sum> {
        Ok(match number {
            Symbol::Known(base) => Sum { base: base.as_int(), addends: Vec::new() },
            Symbol::Cases(cases) => Sum {
                base: 0,
                addends: vec![cases.iter().map(|(value, bit)| (value.as_int(), *bit)).collect()],
            },
            Symbol::Sum(sum) => (**sum).clone(),
            Symbol::Ladder(bits) => Sum::count(bits.iter().copied()),
            other => return Err(other.refusal()),
        })
    }

    /// `left + factor * right`
    fn combined(&mut self, left: &Symbol, right: &Symbol, factor: i64) -> Out<Sum> {
        let left = match self.sum(left)? {
            small if left.is_sum() => Some(small),
            other => Sum::default().plus(&other, 1),
        };
        left.ok_or(TOO_LARGE)?.plus(&self.sum(right)?, factor).ok_or(TOO_LARGE)
    }

    /// A score, in the form in which it is made as large as it can be.
    pub(super) fn objective(&mut self, score: &Symbol, sign: i64) -> Out<Scale> {
        let sum = self.combined(&Symbol::int(0), score, sign)?;
        self.circuit.scale(&sum).ok_or(TOO_LARGE)
    }

    /// Every value of a sum.
    pub(super) fn totals(&mut self, number: &Symbol) -> Out<Rc<[(Value, Bit)]>> {
        let mut at_least = vec![(0, TRUE)];
        if let Symbol::Ladder(bits) = number {
            at_least.extend((1..).zip(bits.iter().copied()));
        } else {
            let sum = self.sum(number)?;
            let scale = self
                .circuit
                .scale(&sum)
                .filter(|own| own.steps < MOST_CASES as i64)
                .ok_or(TOO_LARGE)?;
            let totals = (0..=scale.steps).map(|steps| scale.low + steps * scale.step);
            let bounds = totals.map(|total| Some((total, self.circuit.at_least(&scale, total)?)));
            at_least = bounds.collect::<Option<_>>().ok_or(TOO_LARGE)?;
        }
        let more = at_least.iter().skip(1).map(|next| next.1).chain([FALSE]);
        let cases = at_least
            .iter()
            .zip(more)
            .map(|(&(total, own), more)| (Value::Int(total), self.circuit.and(own, !more)));
        Ok(cases.filter(|case| case.1 != FALSE).collect())
    }

    pub(super) fn arithmetic(&mut self, op: Arithmetic, left: &Symbol, right: &Symbol) -> Out {
        let has_sum = left.is_sum() || right.is_sum();
        let sum = match (op, left.known(), right.known()) {
            (_, Some(_), _) | (_, _, Some(_)) if !has_sum => None,
            (Arithmetic::Add, ..) => Some(self.combined(left, right, 1)?),
            (Arithmetic::Subtract, ..) => Some(self.combined(left, right, -1)?),
            (Arithmetic::Multiply, Some(factor), _) => {
                Some(self.combined(&Symbol::int(0), right, factor.as_int())?)
            }
            (Arithmetic::Multiply, _, Some(factor)) => {
                Some(self.combined(&Symbol::int(0), left, factor.as_int())?)
            }
            _ => None,
        };
        if let Some(sum) = sum {
            return Ok(Symbol::of_sum(sum));
        }
        let options =
            [self.cases(left, &Type::Int)?.to_vec(), self.cases(right, &Type::Int)?.to_vec()];
        let cases = self.combinations(&options)?.into_iter().map(|(pair, bit)| {
            Some((Value::Int(calculate(op, pair[0].as_int(), pair[1].as_int()).ok()?), bit))
        });
        self.of_cases(cases.collect::<Option<_>>().ok_or(MAY_FAIL)?)
    }

    pub(super) fn compared_sums(
        &mut self,
        op: Comparison,
        left: &Symbol,
        right: &Symbol,
    ) -> Out<Bit> {
        // These say whether the left is at least the right, and whether it is more.
        let [reaches, exceeds] = match (left, right) {
            _ if !left.is_sum() => {
                return self.compared_sums(op.mirrored(), right, left);
            }
            (Symbol::Ladder(bits), Symbol::Known(bound)) => [0, 1].map(|more| {
                let rung = usize::try_from(bound.as_int().saturating_add(more).saturating_sub(1));
                Some(rung.map_or(TRUE, |rung| bits.get(rung).copied().unwrap_or(FALSE)))
            }),
            _ => {
                let right = self.brought_near(right, left)?;
                let difference = self.combined(left, &right, -1)?;
                let scale = self.circuit.scale(&difference).ok_or(TOO_LARGE)?;
                [0, 1].map(|bound| self.circuit.at_least(&scale, bound))
            }
        };
        let (reaches, exceeds) = reaches.zip(exceeds).ok_or(TOO_LARGE)?;
        Ok(match op {
            Comparison::AtLeast => reaches,
            Comparison::Less => !reaches,
            Comparison::Greater => exceeds,
            Comparison::AtMost => !exceeds,
            _ => {
                let is_equal = self.circuit.and(reaches, !exceeds);
                if let (Symbol::Sum(sum), Symbol::Known(total)) = (left, right) {
                    self.meanings.note_total(is_equal, sum, total.as_int());
                }
                is_equal.is(op == Comparison::Equal)
            }
        })
    }

    /// A number that compares with the sum as this one does, and lies at most 1 outside its range.
    /// The code of a character would otherwise make their difference too wide.
    fn brought_near(&mut self, number: &Symbol, sum: &Symbol) -> Out {
        if number.is_sum() {
            return Ok(number.clone());
        }
        let (least, greatest) = self.sum(sum)?.range();
        let near = |(value, bit): &(Value, Bit)| {
            (Value::Int(value.as_int().clamp(least - 1, greatest + 1)), *bit)
        };
        let cases = self.cases(number, &Type::Int)?.iter().map(near).collect();
        self.of_cases(cases)
    }

    /// What all the options start with is kept once, or a total that grows in a loop would double on each turn.
    pub(super) fn merged_sums(&mut self, options: &[(Bit, Symbol)]) -> Out {
        let sums = options.iter().map(|option| self.sum(&option.1)).collect::<Out<Vec<_>>>()?;
        let mut total = sums[0].clone();
        let alike =
            |own: &Sum| own.addends.iter().zip(&total.addends).take_while(|(a, b)| a == b).count();
        let (shared, base) = (sums.iter().map(alike).min().unwrap_or(0), total.base);
        total.addends.truncate(shared);
        total = Sum::default().plus(&total, 1).ok_or(TOO_LARGE)?;
        for ((holds, _), mut own) in options.iter().zip(sums) {
            own.addends.drain(..shared);
            own.base = own.base.checked_sub(base).ok_or(TOO_LARGE)?;
            total = total.plus(&self.circuit.guarded_sum(*holds, own), 1).ok_or(TOO_LARGE)?;
        }
        Ok(Symbol::of_sum(total))
    }
}
