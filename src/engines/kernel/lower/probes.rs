//! Asks whether one cell is in a region without making the region, so that `c in a & b - c` costs
//! the same on any board.

use super::values::{is_at_hand, opened, unkept};
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::bitboards::field::GAP;
use crate::engines::kernel::board::PLANES;
use crate::engines::kernel::flat::code::{Calc, Fact, Reg, Test};
use crate::ir::{Comparison, Expr, Op, Term};

/// A region whose leaves are evaluated.
pub enum Probe {
    All,
    /// A region's own words, or its handle.
    Value(Regs),
    /// The cells that hold this piece, on a small board.
    Plane(Reg),
    /// The cells that hold any player but this one.
    Rivals(Reg),
    Cell([Reg; 2]),
    Compared(Source, Comparison, Reg),
    Joined(Calc, Box<[Probe; 2]>),
}

/// A number for each cell.
pub enum Source {
    Row,
    Col,
    Board,
    Field(Reg, Span),
}

impl Lowerer<'_> {
    /// The board and the variables must not change before the last use of the probe.
    pub(super) fn probe(&mut self, region: &Expr) -> Probe {
        let is_made = |part: &Expr| *part.op() == Op::At;
        let region = if region.contains(&is_made) { region } else { opened(region) };
        let mut joined =
            |op, left, right| Probe::Joined(op, [left, right].map(|side| self.probe(side)).into());
        match region.term() {
            Term::Cells => Probe::All,
            Term::Union(left, right) => joined(Calc::Or, left, right),
            Term::Intersect(left, right) => joined(Calc::And, left, right),
            Term::Difference(left, right) => joined(Calc::Without, left, right),
            Term::Rivals(player) => Probe::Rivals(self.word(player)),
            Term::Single(cell) => Probe::Cell(self.pair(cell)),
            Term::Holding(piece) if self.words().is_some() => Probe::Plane(self.word(piece)),
            Term::FieldCompare { op, left, right } if !right.ty.is_field() && is_at_hand(left) => {
                let source = match unkept(left).op() {
                    Op::Rows => Source::Row,
                    Op::Cols => Source::Col,
                    Op::Board => Source::Board,
                    _ => Source::Field(self.borrow(left)[0], region.span),
                };
                Probe::Compared(source, op, self.word(right))
            }
            _ => Probe::Value(self.borrow(region)),
        }
    }

    /// 1 if the region has the cell, which is on the board, and otherwise 0.
    pub(super) fn ask(&mut self, probe: &Probe, cell: [Reg; 2], index: Reg) -> Reg {
        let players = &self.setting.plan.code.pieces.players;
        match *probe {
            Probe::All => self.b.constant(1),
            Probe::Value(ref region) => self.bit(region, index),
            Probe::Plane(piece) => self.plane_bit(piece, index),
            Probe::Rivals(own) => {
                let holds_rival = |&player: &usize| {
                    let player = self.b.constant(player as i64);
                    let (is_rival, is_there) = (
                        self.b.compare(Test::NotEqual, player, own),
                        self.plane_bit(player, index),
                    );
                    self.b.calc(Calc::And, is_rival, is_there)
                };
                let bits: Regs = players.iter().map(holds_rival).collect();
                self.b.joined(Calc::Or, &bits)
            }
            Probe::Cell(own) => {
                let [row, col] =
                    [0, 1].map(|part| self.b.compare(Test::Equal, own[part], cell[part]));
                self.b.calc(Calc::And, row, col)
            }
            Probe::Joined(op, ref sides) => {
                let [left, right] = [0, 1].map(|side| self.ask(&sides[side], cell, index));
                self.b.calc(op, left, right)
            }
            Probe::Compared(ref source, op, bound) => {
                let own = match *source {
                    Source::Row => cell[0],
                    Source::Col => cell[1],
                    Source::Board => self.code_at(index),
                    Source::Field(field, span) => self.field_word(field, index, span),
                };
                let holds = self.compare_words(op, own, bound);
                let Source::Field(..) = source else { return holds };
                let has_value = self.b.compare_with(Test::NotEqual, own, GAP);
                self.b.calc(Calc::And, holds, has_value)
            }
        }
    }

    pub(super) fn compare_words(&mut self, op: Comparison, a: Reg, b: Reg) -> Reg {
        match op {
            Comparison::Equal => self.b.compare(Test::Equal, a, b),
            Comparison::NotEqual => self.b.compare(Test::NotEqual, a, b),
            Comparison::Less => self.b.compare(Test::Less, a, b),
            Comparison::AtLeast => self.b.compare(Test::AtLeast, a, b),
            Comparison::Greater | Comparison::AtMost => self.compare_words(op.mirrored(), b, a),
        }
    }

    pub(super) fn bit_of_word(&mut self, word: Reg, index: Reg) -> Reg {
        let lowered = self.b.calc(Calc::ShiftDown, word, index);
        self.b.calc_with(Calc::And, lowered, 1)
    }

    pub(super) fn bit(&mut self, region: &[Reg], index: Reg) -> Reg {
        let place = self.b.calc_with(Calc::ShiftDown, index, 6);
        let word = if self.words().is_some() {
            self.b.pick(place, region)
        } else {
            let (start, word, outside) =
                (self.fact(Fact::Start, region[0]), self.b.starting_at(0), self.b.label());
            let at = self.b.calc(Calc::Subtract, place, start);
            self.load(&[word], region[0], at, outside);
            self.b.place(outside);
            word
        };
        self.bit_of_word(word, index)
    }

    /// Which global has a cell's bit for a piece, on a small board.
    pub(super) fn plane_word(&mut self, piece: Reg, index: Reg) -> Reg {
        let start = self.b.calc_with(Calc::Multiply, piece, self.words().unwrap_or(1) as i64);
        let start = self.b.calc_with(Calc::Add, start, PLANES as i64);
        let place = self.b.calc_with(Calc::ShiftDown, index, 6);
        self.b.calc(Calc::Add, start, place)
    }

    pub(super) fn plane_bit(&mut self, piece: Reg, index: Reg) -> Reg {
        if self.words().is_none() {
            let plane = self.plane(piece);
            return self.bit(&plane, index);
        }
        let at = self.plane_word(piece, index);
        let word = self.get_word(at);
        self.bit_of_word(word, index)
    }

    /// A probe that still holds once `cell` is evaluated.
    pub(super) fn probe_for(&mut self, region: &Expr, cell: &Expr) -> Probe {
        match self.words() == Some(1) || !self.is_steady(region, cell) {
            true => Probe::Value(self.snapshot(region)),
            false => self.probe(region),
        }
    }

    pub(super) fn region_contains(&mut self, region: &Expr, cell: &Expr) -> Reg {
        let probe = self.probe_for(region, cell);
        let (cell, outside) = (self.any_cell(cell), self.b.label());
        if let Some(index) = self.known_index(cell) {
            return self.ask(&probe, cell, index);
        }
        let answer = self.blank(&crate::ir::Type::Bool);
        let index = self.index(cell, outside);
        let is_inside = self.ask(&probe, cell, index);
        self.b.assign(&answer, &[is_inside]);
        self.b.place(outside);
        answer[0]
    }
}
