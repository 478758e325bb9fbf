//! Reading and changing the board.

use super::scopes::Complaint;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::board::{CODES, PLANES};
use crate::engines::kernel::flat::code::{Calc, Instr, Reg, Test};
use crate::engines::kernel::notes::Note;
use crate::ir::{Expr, FaultKind, Type, VarId};

impl Lowerer<'_> {
    /// The cells that hold a piece, borrowed from the board.
    pub(super) fn plane(&mut self, piece: Reg) -> Regs {
        let words = self.width(&Type::Region) as i64;
        let start = self.b.calc_with(Calc::Multiply, piece, words);
        let word = |word: i64| {
            let at = self.b.calc_with(Calc::Add, start, PLANES as i64 + word);
            self.get_word(at)
        };
        (0..words).map(word).collect()
    }

    pub(super) fn code_at(&mut self, index: Reg) -> Reg {
        let pieces = &self.setting.plan.code.pieces;
        if pieces.have_ranges() {
            let (at, done) = (self.b.constant(CODES as i64), self.b.label());
            let (codes, code) = (self.get_word(at), self.b.starting_at(pieces.blank));
            self.load(&[code], codes, index, done);
            self.b.place(done);
            let ends =
                pieces.all.iter().flat_map(|piece| [*piece.codes.start(), *piece.codes.end()]);
            self.b.narrow(code, (ends.clone().min().unwrap_or(0), ends.max().unwrap_or(0)));
            return code;
        }
        let codes: Regs =
            pieces.all.iter().map(|piece| self.b.constant(*piece.codes.start())).collect();
        (1..codes.len()).fold(codes[0], |earlier, id| {
            let piece = self.b.constant(id as i64);
            let is_there = self.plane_bit(piece, index);
            self.b.select(is_there, codes[id], earlier)
        })
    }

    /// A step that a kernel makes on the board. Its operands may be parts of the board as it was.
    pub(super) fn change_board(&mut self, step: &Expr) {
        let fused = self.fuse(step).expect("every change of the board has a kernel");
        let operands: Regs =
            fused.operands.iter().flat_map(|operand| self.snapshot(operand)).collect();
        self.note(|| Note::of_kernel(step));
        self.about_to_change(VarId::BOARD);
        self.kernel_that(true, fused.run, &operands, &[], step.span);
    }

    pub(super) fn rewrite(&mut self, sides: &[Expr], step: &Expr) {
        let writes = sides.as_chunks::<2>().0;
        let has_field = writes.iter().any(|[_, content]| content.ty.is_field());
        if has_field || self.words().is_none() || self.setting.plan.code.pieces.have_ranges() {
            return self.change_board(step);
        }
        let values: Vec<_> = writes
            .iter()
            .map(|[target, content]| (self.borrow(target), self.word(content)))
            .collect();
        self.changed(VarId::BOARD);
        for ([target, content], (place, value)) in writes.iter().zip(values) {
            let index = (target.ty == Type::Cell)
                .then(|| self.index_or_fail([place[0], place[1]], step.span));
            let done = self.b.label();
            let piece = if content.ty == Type::Piece {
                value
            } else {
                if index.is_none() {
                    let any = self.b.joined(Calc::Or, &place);
                    self.b.branch_on(any, false, done);
                }
                self.piece_with_code(value, step.span)
            };
            match index {
                Some(index) => {
                    let one = self.b.constant(1);
                    let bit = self.b.calc(Calc::ShiftUp, one, index);
                    self.paint(index, bit, piece);
                }
                None => {
                    for (word, &bits) in place.iter().enumerate() {
                        let index = self.b.constant(64 * word as i64);
                        self.paint(index, bits, piece);
                    }
                }
            }
            self.b.place(done);
        }
    }

    fn piece_with_code(&mut self, code: Reg, span: Span) -> Reg {
        let (kinds, none) = (&self.setting.plan.code.pieces.all, self.b.constant(-1));
        let with_code = kinds.iter().enumerate().filter(|(_, piece)| piece.can_stand());
        let piece = with_code.rev().fold(none, |later, (id, piece)| {
            let (is_it, id) = (
                self.b.compare_with(Test::Equal, code, *piece.codes.start()),
                self.b.constant(id as i64),
            );
            self.b.select(is_it, id, later)
        });
        self.fail_if(
            Test::Less,
            piece,
            0,
            Complaint::About(&[code], |code| FaultKind::NoSuchPiece(code[0])),
            span,
        );
        piece
    }

    /// Gives `piece` some bits of the word that has the cell at `index`.
    fn paint(&mut self, index: Reg, bits: Reg, piece: Reg) {
        let all = &self.setting.plan.code.pieces.all;
        let others = (0..all.len() as i64)
            .filter(|&id| all[id as usize].can_stand())
            .filter(|&id| self.b.known(piece) != Some(id));
        let others: Vec<i64> = others.collect();
        let changes =
            others.into_iter().map(|id| (self.b.constant(id), Calc::Without)).collect::<Vec<_>>();
        for (piece, op) in changes.into_iter().chain([(piece, Calc::Or)]) {
            let at = self.plane_word(piece, index);
            let old = self.get_word(at);
            let from = self.b.calc(op, old, bits);
            self.b.emit(Instr::Put { at, from });
        }
    }
}
