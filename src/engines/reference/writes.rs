//! The steps that change the board.

use std::collections::BTreeSet;

use super::{Applied, Machine, plus};
use crate::ir::{Cell, Expr, FaultKind, Type, Value, meter};
use crate::support::sort;

impl Machine<'_> {
    pub(super) fn rewrite(&mut self, writes: &[Value], sources: &[Expr]) -> Applied<()> {
        let pieces = &self.code.pieces;
        for ([target, content], [_, source]) in
            writes.as_chunks().0.iter().zip(sources.as_chunks().0)
        {
            let cells = match target {
                Value::Cell(cell) => std::slice::from_ref(cell),
                region => region.as_cells(),
            };
            meter::tick(cells.len() * (4 + pieces.all.len() / 2));
            for &cell in cells {
                let index = self.state.size.index(cell).ok_or(FaultKind::OffBoard(cell))?;
                let code = match (content, &source.ty) {
                    (Value::Field(values), _) => values[index].ok_or(FaultKind::NoValueAt(cell))?,
                    (piece, Type::Piece) => {
                        pieces.all[piece.as_int() as usize].code().ok_or(FaultKind::SeveralCodes)?
                    }
                    (code, _) => code.as_int(),
                };
                pieces.with_code(code).ok_or(FaultKind::NoSuchPiece(code))?;
                self.state.board[index] = code;
            }
        }
        Ok(())
    }

    /// Exchanges a mover with the free cell ahead of it, until none can move.
    pub(super) fn slide(
        &mut self,
        movers: &[Cell],
        direction: Cell,
        through: &[Cell],
    ) -> Applied<()> {
        let size = self.state.size;
        meter::tick(20 * (movers.len() + through.len()));
        let mut movers: BTreeSet<Cell> = sort::gathered(movers.iter().copied());
        let mut free: BTreeSet<Cell> =
            sort::gathered(through.iter().copied().filter(|c| !movers.contains(c)));
        loop {
            self.spend(2 * movers.len())?;
            let able: Vec<Cell> =
                movers.iter().copied().filter(|&c| free.contains(&plus(c, direction))).collect();
            if able.is_empty() {
                return Ok(());
            }
            for from in able {
                meter::tick(150);
                let to = plus(from, direction);
                if let (Some(a), Some(b)) = (size.index(from), size.index(to)) {
                    self.state.board.swap(a, b);
                }
                movers.remove(&from);
                movers.insert(to);
                free.remove(&to);
                free.insert(from);
            }
        }
    }
}
