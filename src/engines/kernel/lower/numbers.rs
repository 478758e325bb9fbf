//! Numbers, cells and pieces.

use super::scopes::Complaint;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::flat::code::{Calc, Instr, Reg, Test};
use crate::engines::kernel::store::machine::kernel;
use crate::engines::numbers::{calculate, ordinal};
use crate::ir::{Arithmetic, Expr, FaultKind, MatchPart, Op, Piece, PieceId, Term, symbol};
use crate::support::limits;

const OVERFLOW: Complaint = Complaint::Plain(FaultKind::Overflow);

impl Lowerer<'_> {
    /// A sum, a difference or a product, which fails if it overflows.
    pub(super) fn exact(&mut self, op: Calc, left: Reg, right: Reg, span: Span) -> Reg {
        if !self.b.may_overflow(op, left, right) {
            return self.b.calc(op, left, right);
        }
        let to = self.b.reg_within(self.b.checked_bounds(op, left, right));
        let overflow = self.failure(OVERFLOW, span);
        self.b.emit(Instr::Checked { op, to, left, right, overflow });
        to
    }

    pub(super) fn arithmetic(
        &mut self,
        op: Arithmetic,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Reg {
        let (left, right) = (self.word(left), self.word(right));
        match op {
            Arithmetic::Add => self.exact(Calc::Add, left, right, span),
            Arithmetic::Subtract => self.exact(Calc::Subtract, left, right, span),
            Arithmetic::Multiply => self.exact(Calc::Multiply, left, right, span),
            Arithmetic::Least => self.b.calc(Calc::Least, left, right),
            Arithmetic::Greatest => self.b.calc(Calc::Greatest, left, right),
            Arithmetic::BitAnd => self.b.calc(Calc::And, left, right),
            Arithmetic::BitOr => self.b.calc(Calc::Or, left, right),
            Arithmetic::BitXor => self.b.calc(Calc::Xor, left, right),
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
                self.shifted_bits(op, left, right, span)
            }
            Arithmetic::Divide | Arithmetic::Modulo => self.division(op, left, right, span),
            Arithmetic::Power | Arithmetic::Gcd => {
                let run = kernel(move |_, from, to| {
                    calculate(op, from[0], from[1]).map(|result| to[0] = result)
                });
                self.kernel_word(run, &[left, right], span)
            }
        }
    }

    fn shifted_bits(&mut self, op: Arithmetic, number: Reg, count: Reg, span: Span) -> Reg {
        self.fail_if(Test::Less, count, 0, Complaint::Plain(FaultKind::NegativeShift), span);
        let capped = self.b.calc_with(Calc::Least, count, 63);
        if op == Arithmetic::ShiftRight {
            return self.b.calc(Calc::ShiftSigned, number, capped);
        }
        // It has overflowed unless shifting back gives the number. Only 0 survives 64 places.
        let (fits, zero) = (self.b.compare_with(Test::Less, count, 64), self.b.constant(0));
        let shifted = self.b.calc(Calc::ShiftUp, number, capped);
        let shifted = self.b.select(fits, shifted, zero);
        let back = self.b.calc(Calc::ShiftSigned, shifted, capped);
        let lost = self.b.calc(Calc::Xor, back, number);
        self.fail_if(Test::NotEqual, lost, 0, OVERFLOW, span);
        shifted
    }

    fn division(&mut self, op: Arithmetic, left: Reg, right: Reg, span: Span) -> Reg {
        self.fail_if(Test::Equal, right, 0, Complaint::Plain(FaultKind::DivisionByZero), span);
        if let Some(divisor) = self.b.known(right).filter(|&n| n > 0 && n & (n - 1) == 0) {
            return match op {
                Arithmetic::Divide => {
                    self.b.calc_with(Calc::ShiftSigned, left, divisor.ilog2().into())
                }
                _ => self.b.calc_with(Calc::And, left, divisor - 1),
            };
        }
        if op == Arithmetic::Divide {
            let sides = [(left, i64::MIN), (right, -1)]
                .map(|(side, n)| self.b.compare_with(Test::Equal, side, n));
            let overflows = self.b.calc(Calc::And, sides[0], sides[1]);
            self.fail_if(Test::NotEqual, overflows, 0, OVERFLOW, span);
        }
        self.b.floor_division(left, right)[usize::from(op == Arithmetic::Modulo)]
    }

    /// Whether a number lies between two constants, both included.
    pub(super) fn is_between(&mut self, number: Reg, low: i64, high: i64) -> Reg {
        let (least, most) = self.b.bounds(number);
        if low > high || most < low || high < least || low <= least && most <= high {
            return self.b.constant((low <= least && most <= high).into());
        }
        let offset = self.b.calc_with(Calc::Subtract, number, low);
        self.b.compare_with(Test::Below, offset, high.wrapping_sub(low).wrapping_add(1))
    }

    /// Refuses a cell or a direction that is too far out.
    pub(super) fn near(&mut self, cell: [Reg; 2], span: Span) -> [Reg; 2] {
        const FAR: i64 = limits::COORDINATE;
        cell.map(|part| {
            let (least, most) = self.b.bounds(part);
            if -FAR <= least && most <= FAR {
                return part;
            }
            let offset = self.b.calc_with(Calc::Add, part, FAR);
            self.fail_if(
                Test::NotBelow,
                offset,
                2 * FAR + 1,
                Complaint::Plain(FaultKind::TooFar),
                span,
            );
            let near = self.b.copy(part);
            self.b.narrow(near, (-FAR, FAR));
            near
        })
    }

    /// A cell that is only to be looked for on the board, and so may be any distance off it.
    pub(super) fn any_cell(&mut self, cell: &Expr) -> [Reg; 2] {
        match cell.term() {
            Term::MakeCell { row, col } => [self.word(row), self.word(col)],
            Term::Step(start, direction) => {
                let (start, direction) = (self.pair(start), self.pair(direction));
                self.moved(start, direction)
            }
            _ => self.pair(cell),
        }
    }

    pub(super) fn moved(&mut self, cell: [Reg; 2], by: [Reg; 2]) -> [Reg; 2] {
        [0, 1].map(|part| self.b.calc(Calc::Add, cell[part], by[part]))
    }

    pub(super) fn turned(&mut self, direction: &Expr, turns: &Expr) -> [Reg; 2] {
        let ([row, col], turns, zero) =
            (self.pair(direction), self.word(turns), self.b.constant(0));
        let [up, left] = [row, col].map(|part| self.b.calc(Calc::Subtract, zero, part));
        let quarters = self.b.calc_with(Calc::And, turns, 3);
        [[row, col, up, left], [col, up, left, row]].map(|choices| self.b.pick(quarters, &choices))
    }

    pub(super) fn match_part(&mut self, part: MatchPart, found: &Expr) -> Regs {
        let found = self.value(found).regs;
        let (start, direction, length) = ([found[0], found[1]], [found[2], found[3]], found[4]);
        match part {
            MatchPart::Start => start.into(),
            MatchPart::Direction => direction.into(),
            MatchPart::End => {
                let steps = self.b.calc_with(Calc::Subtract, length, 1);
                let way = direction.map(|part| self.b.calc(Calc::Multiply, part, steps));
                self.moved(start, way).into()
            }
            MatchPart::Length | MatchPart::Cells => vec![length],
        }
    }

    /// The entry of a table that `index` counts to.
    fn look_up(&mut self, index: Reg, table: &[i64]) -> Reg {
        if table.iter().zip(0..).all(|(&entry, place)| entry == place) {
            return index;
        }
        let entries: Regs = table.iter().map(|&entry| self.b.constant(entry)).collect();
        self.b.pick(index, &entries)
    }

    fn by_piece(&mut self, piece: Reg, entry: impl Fn(PieceId, &Piece) -> i64) -> Reg {
        let kinds = self.setting.plan.code.pieces.all.iter().enumerate();
        self.look_up(piece, &kinds.map(|(id, kind)| entry(id, kind)).collect::<Vec<_>>())
    }

    pub(super) fn code_of(&mut self, piece: Reg, span: Span) -> Reg {
        let has_several = self.by_piece(piece, |_, kind| kind.code().is_none().into());
        self.fail_if(
            Test::NotEqual,
            has_several,
            0,
            Complaint::Plain(FaultKind::SeveralCodes),
            span,
        );
        self.by_piece(piece, |_, kind| *kind.codes.start())
    }

    /// One of the operations on a single piece.
    pub(super) fn about_piece(&mut self, piece: &Expr, expr: &Expr) -> Reg {
        let (piece, pieces) = (self.word(piece), &self.setting.plan.code.pieces);
        match expr.op() {
            Op::NextPlayer => self.by_piece(piece, |id, _| pieces.next_player(id) as i64),
            Op::PieceLow => self.by_piece(piece, |_, kind| *kind.codes.start()),
            Op::PieceHigh => self.by_piece(piece, |_, kind| *kind.codes.end()),
            _ => self.code_of(piece, expr.span),
        }
    }

    pub(super) fn number(&mut self, symbol: &Expr, span: Span) -> Reg {
        let code = self.word(symbol);
        self.fail_if(
            Test::Less,
            code,
            symbol::LEAST_NUMBER,
            Complaint::Plain(FaultKind::NotANumber),
            span,
        );
        code
    }

    pub(super) fn ordinal(&mut self, symbol: &Expr, span: Span) -> Reg {
        let (code, to) = (self.word(symbol), self.b.reg_within((0, u32::from(char::MAX).into())));
        let convert = kernel(|_, from, to| {
            ordinal(from[0]).map(|number| to[0] = number).ok_or(FaultKind::NotASymbol)
        });
        self.kernel_that(true, convert, &[code], &[to], span);
        to
    }
}
