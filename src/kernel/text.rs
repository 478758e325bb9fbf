//! Text and printing. The parts of a template are written straight into the output.

use std::rc::Rc;

use super::Applied;
use super::compile::{Boxed, Compiler, Word};
use super::geometry::unpack;
use super::machine::{Machine, Node, Ran};
use super::plane::Plane;
use super::value::Value;
use crate::diagnostic::Span;
use crate::ir::{Expr, FaultKind, Op, Type, symbol};
use crate::limits;

enum Part<P> {
    Literal(Vec<u8>),
    Number(Word<P>),
    Cell(Word<P>),
    Shown { value: Boxed<P>, ty: Type, packed: bool, span: Span },
}

/// Copies of a fixed size, cut back afterwards, need no call and no branch on the length.
#[inline(always)]
fn push_number(out: &mut Vec<u8>, number: i64) {
    let (digits, length) = match u64::try_from(number) {
        Ok(small @ 0..100) => {
            let tens = (small * 103) >> 10;
            let is_short = usize::from(tens == 0);
            ((tens | (small - 10 * tens) << 8) >> (8 * is_short), 2 - is_short)
        }
        Ok(small @ 0..100_000_000) => {
            // Each step halves the lanes: four digits, then two, then one to a byte.
            let fours = (small / 10_000) | (small % 10_000) << 32;
            let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
            let twos = high | (fours - 100 * high) << 16;
            let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
            let digits = high | (twos - 10 * high) << 8;
            let zeros = (digits | 1 << 56).trailing_zeros() / 8;
            (digits >> (8 * zeros), 8 - zeros as usize)
        }
        _ => return push_long_number(out, number),
    };
    out.extend_from_slice(&(digits | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
    out.truncate(out.len() - 8 + length);
}

#[inline(never)]
fn push_long_number(out: &mut Vec<u8>, number: i64) {
    out.extend_from_slice(number.to_string().as_bytes());
}

impl<P: Plane> Machine<P> {
    fn show(&mut self, value: &Value<P>, ty: &Type, packed: bool) -> Applied<()> {
        let size = self.geometry.size;
        match (value, ty) {
            (Value::Text(text), _) => self.output.extend_from_slice(text.as_bytes()),
            (Value::Word(truth), Type::Bool) => {
                self.output.extend(if *truth != 0 { "true" } else { "false" }.bytes())
            }
            (Value::Word(piece), Type::Piece) => {
                let code =
                    self.pieces.kinds[*piece as usize].code().ok_or(FaultKind::SeveralCodes)?;
                self.show(&Value::Word(code), &Type::Symbol, packed)?;
            }
            (Value::Word(cell), Type::Cell | Type::Direction) => {
                let parts =
                    [unpack(*cell).row, unpack(*cell).col].map(|part| Value::Word(part.into()));
                self.show_all(parts.iter(), &[&Type::Int], packed)?;
            }
            (Value::Word(code), _) => {
                match symbol::as_char(*code).filter(|_| *ty == Type::Symbol) {
                    Some(c) => self.output.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                    None => push_number(&mut self.output, *code),
                }
            }
            (Value::Field(field), _) => {
                for cell in 0..size.cells() {
                    let gap = if cell % size.width == 0 { b'\n' } else { b' ' };
                    self.output.extend((cell > 0 && (gap == b'\n' || !packed)).then_some(gap));
                    self.show(&Value::Word(field.at(cell, size)?), &ty.content(), packed)?;
                }
            }
            (Value::Set(items), _) => self.show_all(items.iter(), &ty.inner(), packed)?,
            _ => self.show_all(value.list().iter(), &ty.inner(), packed)?,
        }
        Ok(())
    }

    fn show_all<'v>(
        &mut self,
        items: impl Iterator<Item = &'v Value<P>>,
        types: &[&Type],
        packed: bool,
    ) -> Applied<()> {
        for (index, item) in items.enumerate() {
            self.output.extend((index > 0 && !packed).then_some(b' '));
            self.spend(1 + item.weight())?;
            self.show(item, types[index % types.len()], packed)?;
        }
        Ok(())
    }

    /// Appends the parts to the output, or nothing if one of them fails.
    #[inline(always)]
    fn write_parts(&mut self, parts: &[Part<P>]) -> Ran<usize> {
        let start = self.output.len();
        for part in parts {
            self.write_part(part).inspect_err(|_| self.output.truncate(start))?;
        }
        Ok(start)
    }

    #[inline(always)]
    fn write_part(&mut self, part: &Part<P>) -> Ran<()> {
        match part {
            Part::Literal(text) if text.len() == 1 => self.output.push(text[0]),
            Part::Literal(text) => self.output.extend_from_slice(text),
            Part::Number(number) => {
                let number = number.get(self)?;
                push_number(&mut self.output, number);
            }
            Part::Cell(cell) => {
                let cell = unpack(cell.get(self)?);
                push_number(&mut self.output, cell.row.into());
                self.output.push(b' ');
                push_number(&mut self.output, cell.col.into());
            }
            Part::Shown { value, ty, packed, span } => {
                let value = value.get(self)?;
                let shown = self.show(&value, ty, *packed);
                self.check(shown, *span)?;
            }
        }
        Ok(())
    }
}

impl<P: Plane> Compiler<P> {
    fn parts(&mut self, text: &Expr, parts: &mut Vec<Part<P>>) {
        let (value, packed) = match (&text.op, &text.args[..]) {
            (Op::Concat, all) => return all.iter().for_each(|part| self.parts(part, parts)),
            (Op::Const(literal), _) => return parts.push(Part::Literal(literal.as_text().into())),
            (Op::Show { .. }, [number]) if number.ty == Type::Int => {
                return parts.push(Part::Number(self.word(number)));
            }
            (Op::Show { packed: false }, [cell]) if cell.ty == Type::Cell => {
                return parts.push(Part::Cell(self.word(cell)));
            }
            (Op::Show { packed }, [value]) => (value, *packed),
            _ => (text, false),
        };
        parts.push(Part::Shown {
            value: self.value(value),
            ty: value.ty.clone(),
            packed,
            span: text.span,
        });
    }

    pub fn print(&mut self, text: &Expr, span: Span) -> Word<P> {
        let mut parts = Vec::new();
        self.parts(text, &mut parts);
        Node::new(move |m| {
            let start = m.write_parts(&parts)?;
            m.output.push(b'\n');
            m.spend_at(m.output.len() - start, span).map(|()| 0)
        })
    }

    pub fn text(&mut self, expr: &Expr) -> Option<Boxed<P>> {
        let span = expr.span;
        if expr.op == Op::Name {
            let (named, is_cell) = (self.word(&expr.args[0]), expr.args[0].ty == Type::Cell);
            return Some(Node::new(move |m| match (named.get(m)?, is_cell) {
                (piece, false) => {
                    Ok(Value::Text(Rc::new(m.pieces.kinds[piece as usize].name.clone())))
                }
                (cell, _) if m.geometry.index(cell).is_some() => {
                    Ok(Value::Text(Rc::new(unpack(cell).name())))
                }
                (cell, _) => Err(m.fail(FaultKind::OffBoard(unpack(cell)), span)),
            }));
        } else if expr.ty != Type::Text || !matches!(expr.op, Op::Concat | Op::Show { .. }) {
            return None;
        }
        let mut parts = Vec::new();
        self.parts(expr, &mut parts);
        Some(Node::new(move |m| {
            let start = m.write_parts(&parts)?;
            let text = String::from_utf8_lossy(&m.output[start..]).into_owned();
            m.output.truncate(start);
            if text.len() > limits::ITEMS {
                return Err(m.fail(FaultKind::TooManyItems, span));
            }
            m.spend_at(4 + text.len() / 4, span).map(|()| Value::Text(Rc::new(text)))
        }))
    }
}
