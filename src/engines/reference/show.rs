//! The text that `print` writes.

use super::collections::items;
use super::{Applied, Machine};
use crate::ir::{FaultKind, Type, Value, symbol};

impl Machine<'_> {
    pub(super) fn show(&mut self, value: &Value, ty: &Type, packed: bool) -> Applied<String> {
        self.spend(3 + super::collections::stored(value) / 64)?;
        let gap = if packed { "" } else { " " };
        Ok(match (value, ty) {
            (Value::Bool(value), _) => value.to_string(),
            (Value::Text(text), _) => text.to_string(),
            (Value::Int(code), Type::Symbol) => symbol::text(*code),
            (Value::Int(id), Type::Piece) => symbol::text(
                self.code.pieces.all[*id as usize].code().ok_or(FaultKind::SeveralCodes)?,
            ),
            (Value::Int(number), _) => number.to_string(),
            (Value::Cell(cell), _) => format!("{}{gap}{}", cell.row, cell.col),
            (Value::Field(values), _) => {
                let mut shown = Vec::new();
                for (cell, value) in self.all_cells().zip(values.iter()) {
                    let value = Value::Int(value.ok_or(FaultKind::NoValueAt(cell))?);
                    shown.push(self.show(&value, &ty.content(), packed)?);
                }
                let rows: Vec<String> =
                    shown.chunks(self.state.size.width).map(|row| row.join(gap)).collect();
                rows.join("\n")
            }
            _ => {
                let types = ty.inner();
                let parts = items(value).zip(types.iter().cycle());
                let shown = parts.map(|(part, ty)| self.show(&part, ty, packed));
                shown.collect::<Applied<Vec<_>>>()?.join(gap)
            }
        })
    }
}
