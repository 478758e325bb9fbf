//! Operations on numbers, cells, pieces and texts, and the steps that have no value.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::dispatch::{Evaluated, OTHER_FAMILY};
use super::{Applied, Machine};
use crate::ir::{Arithmetic, Cell, Comparison, Expr, FaultKind, Term, Value, meter, symbol};
use crate::support::limits;

pub fn arithmetic(op: Arithmetic, a: i64, b: i64) -> Applied<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    let floor = || if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) };
    meter::tick(if op == Arithmetic::Power { 20 } else { 4 });
    let exact = match op {
        Arithmetic::Divide | Arithmetic::Modulo if b == 0 => return Err(FaultKind::DivisionByZero),
        Arithmetic::Power if b < 0 => return Err(FaultKind::NegativePower),
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => floor(),
        Arithmetic::Modulo => a - b * floor(),
        Arithmetic::Least => a.min(b),
        Arithmetic::Greatest => a.max(b),
        Arithmetic::Gcd => gcd(a.abs(), b.abs()),
        Arithmetic::BitAnd => a & b,
        Arithmetic::BitOr => a | b,
        Arithmetic::BitXor => a ^ b,
        Arithmetic::ShiftLeft | Arithmetic::ShiftRight if b < 0 => {
            return Err(FaultKind::NegativeShift);
        }
        Arithmetic::ShiftLeft => a << b.min(64),
        Arithmetic::ShiftRight => a >> b.min(64),
        // Past 64, only the parity of the exponent can matter.
        Arithmetic::Power => a.checked_pow(b.min(64 + b % 2) as u32).ok_or(FaultKind::Overflow)?,
    };
    i64::try_from(exact).map_err(|_| FaultKind::Overflow)
}

fn gcd(a: i128, b: i128) -> i128 {
    meter::tick(8);
    if b == 0 { a } else { gcd(b, a % b) }
}

pub fn satisfies(order: Ordering, comparison: Comparison) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
    }
}

pub fn make_cell(row: i64, col: i64) -> Applied<Cell> {
    let allowed = -limits::COORDINATE..=limits::COORDINATE;
    let fits = allowed.contains(&row) && allowed.contains(&col);
    fits.then(|| Cell::new(row as i32, col as i32)).ok_or(FaultKind::TooFar)
}

pub fn number(code: i64) -> Option<i64> {
    (code >= symbol::LEAST_NUMBER).then_some(code)
}

pub fn ordinal(code: i64) -> Option<i64> {
    let digit = u32::try_from(code).ok().and_then(|code| char::from_digit(code, 10));
    symbol::as_char(code).or(digit).map(|c| c as i64)
}

impl Machine<'_> {
    pub(super) fn apply_to_scalars(&mut self, term: Evaluated, expr: &Expr) -> Applied {
        let pieces = &self.code.pieces;
        let kind = |piece: &Value| &pieces.all[piece.as_int() as usize];
        Ok(match term {
            Term::Not(condition) => Value::Bool(!condition.as_bool()),
            Term::Arithmetic { op, left, right } => {
                Value::Int(arithmetic(op, left.as_int(), right.as_int())?)
            }
            Term::Compare { op, left, right } => Value::Bool(satisfies(left.cmp(right), op)),
            Term::MakeCell { row, col } => Value::Cell(make_cell(row.as_int(), col.as_int())?),
            Term::RowOf(cell) => Value::Int(cell.as_cell().row.into()),
            Term::ColOf(cell) => Value::Int(cell.as_cell().col.into()),
            Term::Step(start, direction) => {
                let sum = super::plus(start.as_cell(), direction.as_cell());
                Value::Cell(make_cell(sum.row.into(), sum.col.into())?)
            }
            Term::PieceCode(piece) => {
                Value::Int(kind(piece).code().ok_or(FaultKind::SeveralCodes)?)
            }
            Term::PieceLow(piece) => Value::Int(*kind(piece).codes.start()),
            Term::PieceHigh(piece) => Value::Int(*kind(piece).codes.end()),
            Term::NextPlayer(player) => {
                Value::Int(pieces.next_player(player.as_int() as usize) as i64)
            }
            Term::Number(symbol) => {
                Value::Int(number(symbol.as_int()).ok_or(FaultKind::NotANumber)?)
            }
            Term::Ordinal(symbol) => {
                Value::Int(ordinal(symbol.as_int()).ok_or(FaultKind::NotASymbol)?)
            }
            Term::ParseSymbol(text) => {
                meter::tick(text.as_text().len());
                Value::Int(symbol::parse(text.as_text()).ok_or(FaultKind::NotASymbol)?)
            }
            Term::Fingerprint(tuple) => {
                // Comparing it with itself pays for every part of it.
                let _ = tuple.cmp(tuple);
                Value::Int(BuildHasherDefault::<DefaultHasher>::new().hash_one(tuple) as i64)
            }
            Term::Height => {
                Value::Int(self.state.size.cell(self.state.size.cells() - 1).row.into())
            }
            Term::Width => Value::Int(self.state.size.width as i64),
            Term::Show { packed, value } => {
                let Term::Show { value: source, .. } = expr.term() else {
                    unreachable!("it is the same operation")
                };
                Value::Text(self.show(value, &source.ty, packed)?.into())
            }
            Term::Name(value) => Value::Text(match value {
                Value::Cell(cell) if self.on_board(*cell) => cell.name().into(),
                Value::Cell(cell) => return Err(FaultKind::OffBoard(*cell)),
                piece => kind(piece).name.as_str().into(),
            }),
            Term::Print(text) => {
                self.spend(text.as_text().len())?;
                self.state.output.extend(text.as_text().bytes().chain([b'\n']));
                Value::Unit
            }
            Term::Rewrite { writes } => {
                self.rewrite(writes, expr.operands()).map(|()| Value::Unit)?
            }
            Term::Slide { movers, direction, through } => {
                self.slide(movers.as_cells(), direction.as_cell(), through.as_cells())?;
                Value::Unit
            }
            _ => unreachable!("{OTHER_FAMILY}"),
        })
    }
}
