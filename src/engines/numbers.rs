//! Operations on single numbers, for the planner and the kernels. The reference engine has its own.

use crate::ir::{Arithmetic, Cell, FaultKind, meter, symbol};
use crate::support::limits;

#[inline(always)]
pub fn calculate(op: Arithmetic, a: i64, b: i64) -> Result<i64, FaultKind> {
    let rounds_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    let result = match op {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide | Arithmetic::Modulo if b == 0 => return Err(FaultKind::DivisionByZero),
        Arithmetic::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounds_up())),
        Arithmetic::Modulo => Some(a.wrapping_rem(b) + if rounds_up() { b } else { 0 }),
        Arithmetic::Power if b < 0 => return Err(FaultKind::NegativePower),
        Arithmetic::Power => {
            a.checked_pow(u32::try_from(b).unwrap_or(u32::MAX - 1 + (b & 1) as u32))
        }
        Arithmetic::Least => Some(a.min(b)),
        Arithmetic::Greatest => Some(a.max(b)),
        Arithmetic::Gcd => i64::try_from(gcd(a.unsigned_abs(), b.unsigned_abs())).ok(),
        Arithmetic::BitAnd => Some(a & b),
        Arithmetic::BitOr => Some(a | b),
        Arithmetic::BitXor => Some(a ^ b),
        Arithmetic::ShiftLeft | Arithmetic::ShiftRight if b < 0 => {
            return Err(FaultKind::NegativeShift);
        }
        Arithmetic::ShiftLeft if b >= 64 => (a == 0).then_some(0),
        Arithmetic::ShiftLeft => Some(a << b).filter(|shifted| shifted >> b == a),
        Arithmetic::ShiftRight => Some(a >> b.min(63)),
    };
    result.ok_or(FaultKind::Overflow)
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        meter::tick(4);
        (a, b) = (b, a % b);
    }
    a
}

#[inline(always)]
pub fn cell(row: i64, col: i64) -> Result<Cell, FaultKind> {
    let is_near = row.unsigned_abs().max(col.unsigned_abs()) <= limits::COORDINATE as u64;
    if is_near { Ok(Cell::new(row as i32, col as i32)) } else { Err(FaultKind::TooFar) }
}

pub fn ordinal(code: i64) -> Option<i64> {
    match code {
        0..=9 => Some(code + i64::from(b'0')),
        _ => symbol::as_char(code).map(|c| u32::from(c).into()),
    }
}
