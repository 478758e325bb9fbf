//! The kernels that change the board.

use super::passing::Passed;
use super::state::State;
use super::{Grid, Maker};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::geometry::{room, scaled, stride};
use crate::engines::kernel::store::layout::{Layout, cell_at};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::ir::{Cell, Expr, FaultKind, PieceId, Term, Type, meter};

/// Up to this many cells of a large board are written one at a time.
const FEW_CELLS: usize = 8;

/// What the word after a target stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Piece,
    Code,
    Field,
}

impl Content {
    fn of(ty: &Type) -> Content {
        match ty {
            Type::Piece => Content::Piece,
            _ if ty.is_field() => Content::Field,
            _ => Content::Code,
        }
    }

    /// The piece and the code that it writes in a cell.
    #[inline(always)]
    fn at(self, state: &State, m: &Machine, word: i64, cell: usize) -> Applied<(PieceId, i64)> {
        let code = match self {
            Content::Piece => {
                let code = state.pieces.all[word as usize].code();
                return Ok((word as usize, code.ok_or(FaultKind::SeveralCodes)?));
            }
            Content::Code => word,
            Content::Field => m.heap.field(word).at(cell, state.size)?,
        };
        Ok((state.piece_with(code)?, code))
    }

    #[inline(always)]
    fn put(self, state: &State, m: &mut Machine, word: i64, cell: usize) -> Applied<()> {
        let (piece, code) = self.at(state, m, word, cell)?;
        state.put(m, cell, piece, code);
        Ok(())
    }
}

/// `from` has a cell, then the content.
pub fn write_cell(state: &State, m: &mut Machine, from: &[i64], content: Content) -> Applied<()> {
    let cell = cell_at(from);
    content.put(state, m, from[2], state.size.index(cell).ok_or(FaultKind::OffBoard(cell))?)
}

impl<P: Passed> Maker<P> {
    pub fn write(&self, expr: &Expr) -> Option<Kernel> {
        let grid = self.grid.clone();
        Some(match expr.term() {
            Term::Rewrite { writes } => self.rewrite(writes),
            Term::Slide { .. } => kernel(move |m, from, _| {
                let (movers, rest) = grid.region(m, from);
                let (through, _) = grid.region(m, &rest[2..]);
                grid.slide(m, &movers, cell_at(rest), &through)
            }),
            _ => return None,
        })
    }

    fn rewrite(&self, sides: &[Expr]) -> Kernel {
        let grid = self.grid.clone();
        let types = Type::Tuple(sides.iter().map(|side| side.ty.clone()).collect());
        let operands = Layout::of(&types, grid.state.size);
        let kind =
            |[target, content]: &[Expr; 2]| (target.ty == Type::Region, Content::of(&content.ty));
        let writes: Vec<(bool, Content)> = sides.as_chunks().0.iter().map(kind).collect();
        kernel(move |m, from, _| {
            // An operand may be a part of the board, and must stay as it was.
            m.heap.retain_all(from, &operands);
            let mut rest = from;
            let written = writes.iter().try_for_each(|&(is_region, content)| {
                let own;
                (own, rest) = rest.split_at(1 + if is_region { grid.width() } else { 2 });
                match is_region {
                    true => grid.write_region(m, own, content),
                    false => write_cell(&grid.state, m, own, content),
                }
            });
            m.heap.release_all(from, &operands);
            written
        })
    }
}

impl<P: Passed> Grid<P> {
    /// `from` has a region, then the content.
    fn write_region(&self, m: &mut Machine, from: &[i64], content: Content) -> Applied<()> {
        let (state, (region, rest)) = (&self.state, self.region(m, from));
        let (Some(first), word) = (region.first(), rest[0]) else { return Ok(()) };
        region.count_pass();
        meter::tick(10);
        let is_plain = !state.has_codes && content != Content::Field;
        if is_plain && (!P::IS_LARGE || region.count() > FEW_CELLS) {
            let (piece, _) = content.at(state, m, word, first)?;
            state.paint(m, &from[..self.width()], piece);
            return m.fuel.settle();
        }
        let count = region.count();
        m.spend(count / 2)?;
        if count < state.size.cells() / 16 || count <= FEW_CELLS {
            return region.ones().try_for_each(|cell| content.put(state, m, word, cell));
        }
        let mut codes = state.codes(m);
        for cell in region.ones() {
            codes[cell] = content.at(state, m, word, cell)?.1;
        }
        state.load_codes(m, codes);
        Ok(())
    }

    /// In each unbroken stretch of movers and free cells, the movers go to the front in order.
    fn slide(&self, m: &mut Machine, movers: &P, direction: Cell, through: &P) -> Applied<()> {
        let (size, back) = (self.state.size, scaled(direction, -1));
        if direction == Cell::default() {
            return Ok(());
        }
        m.spend(size.cells() / 2)?;
        let open = movers.or(through);
        let (mut codes, mut left_behind) = (self.state.codes(m), Vec::new());
        for front in open.minus(&self.geometry.shift(&open, back)).ones() {
            let at = |step: usize| front.wrapping_add_signed(step as isize * stride(size, back));
            let stretch = (0..room(size, self.geometry.cell(front), back)).map(at);
            let mut settled = 0;
            for cell in stretch.take_while(|&cell| open.contains(cell)) {
                if movers.contains(cell) {
                    codes[at(settled)] = codes[cell];
                    settled += 1;
                } else {
                    left_behind.push(codes[cell]);
                }
            }
            left_behind.drain(..).enumerate().for_each(|(n, code)| codes[at(settled + n)] = code);
        }
        self.state.load_codes(m, codes);
        m.fuel.settle()
    }
}
