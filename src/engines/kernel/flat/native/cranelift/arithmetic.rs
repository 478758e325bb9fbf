//! Translates operations on words. None of them can trap.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::translate::Translator;
use crate::engines::kernel::flat::code::{Calc, Label, Reg, Test};

impl Translator<'_> {
    pub fn test(&mut self, test: Test, left: Reg, right: Reg) -> Value {
        let condition = match test {
            Test::Equal => IntCC::Equal,
            Test::NotEqual => IntCC::NotEqual,
            Test::Less => IntCC::SignedLessThan,
            Test::AtLeast => IntCC::SignedGreaterThanOrEqual,
            Test::Below => IntCC::UnsignedLessThan,
            Test::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
        };
        let (a, b) = (self.read(left), self.read(right));
        self.b.ins().icmp(condition, a, b)
    }

    pub fn calc(&mut self, op: Calc, left: Reg, right: Reg) -> Value {
        let (a, b) = (self.read(left), self.read(right));
        let ins = self.b.ins();
        match op {
            Calc::Add => ins.iadd(a, b),
            Calc::Subtract => ins.isub(a, b),
            Calc::Multiply => ins.imul(a, b),
            Calc::Quotient => self.divide(a, b, self.constant(right)),
            Calc::Least => ins.smin(a, b),
            Calc::Greatest => ins.smax(a, b),
            Calc::And => ins.band(a, b),
            Calc::Or => ins.bor(a, b),
            Calc::Xor => ins.bxor(a, b),
            Calc::Without => ins.band_not(a, b),
            Calc::ShiftUp => ins.ishl(a, b),
            Calc::ShiftDown => ins.ushr(a, b),
            Calc::ShiftSigned => ins.sshr(a, b),
            Calc::Ones => ins.popcnt(a),
            Calc::TrailingZeros => ins.ctz(a),
        }
    }

    /// The divisors 0 and -1 could trap. For both, the quotient is the product.
    fn divide(&mut self, a: Value, b: Value, constant: Option<i64>) -> Value {
        if constant.is_some_and(|divisor| !matches!(divisor, 0 | -1)) {
            return self.b.ins().sdiv(a, b);
        }
        let (one, above) = (self.number(1), self.b.ins().iadd_imm(b, 1));
        let could_trap = self.b.ins().icmp(IntCC::UnsignedLessThanOrEqual, above, one);
        let divisor = self.b.ins().select(could_trap, one, b);
        let (quotient, product) = (self.b.ins().sdiv(a, divisor), self.b.ins().imul(a, b));
        self.b.ins().select(could_trap, product, quotient)
    }

    pub fn checked(&mut self, op: Calc, left: Reg, right: Reg, overflow: Label) -> Value {
        let swaps = op != Calc::Subtract && self.constant(left).is_some();
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        let (a, b) = (self.read(left), self.read(right));
        let (result, overflows) = match (op, self.constant(right)) {
            // Cranelift branches on a comparison directly, but copies an overflow flag out first.
            (Calc::Add | Calc::Subtract, Some(step)) => {
                let result = self.calc(op, left, right);
                let rises = (step > 0) == (op == Calc::Add);
                let wrong_way =
                    if rises { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                (result, self.b.ins().icmp(wrong_way, result, a))
            }
            (Calc::Add, _) => self.b.ins().sadd_overflow(a, b),
            (Calc::Subtract, _) => self.b.ins().ssub_overflow(a, b),
            _ => self.b.ins().smul_overflow(a, b),
        };
        let overflow = self.target(overflow);
        self.leave_if(overflows, overflow);
        result
    }
}
