//! Loops over cells and directions.

use super::loops::Body;
use super::probes::Probe;
use super::values::{opened, unkept};
use super::{Lowerer, Regs};
use crate::engines::kernel::board::shapes;
use crate::engines::kernel::flat::code::{Calc, Fact, Reg};
use crate::engines::kernel::notes::Note;
use crate::ir::{self, Cell, Expr, Term, Type};
use crate::support::limits;

/// A literal shape with up to this many offsets is tried cell by cell.
const FEW_OFFSETS: usize = 26;

/// The offsets round one cell.
enum Offsets {
    Known(Vec<Cell>),
    One([Reg; 2]),
    Shape(Reg),
}

/// A region as the cells round an origin that pass some tests.
struct Few {
    origin: [Reg; 2],
    offsets: Offsets,
    /// Regions, each with whether a cell must be in it.
    tests: Vec<(Probe, bool)>,
}

impl<'s> Lowerer<'s> {
    /// Writes a turn for a cell that is on the board, so that the body need not check it again.
    fn visit(&mut self, cell: [Reg; 2], index: Reg, turn: &mut dyn FnMut(&mut Self, &[Reg])) {
        let sides = [self.setting.size.height, self.setting.size.width];
        let bounds = [0, 1].map(|part| self.b.narrow(cell[part], (1, sides[part] as i64)));
        self.on_board.push((cell, index));
        turn(self, &cell);
        self.on_board.pop();
        [1, 0].into_iter().for_each(|part| self.b.widen(cell[part], bounds[part]));
    }

    pub(super) fn each_cell(&mut self, region: &[Reg], body: Body<'_, 's>) {
        let is_large = self.words().is_none();
        let rest: Regs = if is_large { vec![self.b.constant(0)] } else { region.to_vec() };
        let (words, done, at) = (self.b.reg(), self.b.label(), self.b.starting_at(0));
        let later: Regs = rest[1..].iter().map(|_| self.b.reg()).collect();
        let all = [&[words], &later[..]].concat();
        self.b.assign(&all, &rest);
        let first_word =
            if is_large { self.fact(Fact::Start, region[0]) } else { self.b.constant(0) };
        let head = self.loop_head(body.span);
        let (has_cell, zero) = (self.b.label(), self.b.constant(0));
        self.b.branch_on(words, true, has_cell);
        if is_large {
            self.load(&[words], region[0], at, done);
        } else {
            let any_later = self.b.joined(Calc::Or, &later);
            self.b.branch_on(any_later, false, done);
            self.b.assign(&all, &[&later[..], &[zero]].concat());
        }
        self.b.advance(at, 1);
        self.repeat(head);
        self.b.place(has_cell);
        let bit = self.b.calc(Calc::TrailingZeros, words, zero);
        let lower = self.b.calc_with(Calc::Subtract, words, 1);
        self.b.update(Calc::And, words, lower);
        let word = match is_large {
            true => self.b.calc_with(Calc::Subtract, first_word, 1),
            false => zero,
        };
        let word =
            if later.is_empty() && !is_large { zero } else { self.b.calc(Calc::Add, word, at) };
        let start = self.b.calc_with(Calc::Multiply, word, 64);
        let index = self.b.calc(Calc::Add, start, bit);
        let cell = self.cell_of(index);
        self.visit(cell, index, body.turn);
        self.repeat(head);
        self.b.place(done);
    }

    pub(super) fn each_on_ray(&mut self, from: &Expr, direction: &Expr, body: Body<'_, 's>) {
        let (from, direction) =
            (self.pair(from), self.pair(direction).map(|part| self.b.stable(part)));
        let (done, last) = (self.b.label(), self.fresh(&Type::Cell));
        let moves = self.b.joined(Calc::Or, &direction);
        self.b.branch_on(moves, false, done);
        self.b.assign(&last, &from);
        let head = self.loop_head(body.span);
        let cell = self.moved([last[0], last[1]], direction).map(|part| self.b.copy(part));
        let index = self.index(cell, done);
        self.b.assign(&last, &cell);
        self.visit(cell, index, body.turn);
        self.repeat(head);
        self.b.place(done);
    }

    pub(super) fn each_offset(&mut self, offsets: &[Cell], body: Body<'_, 's>) {
        let offsets = offsets.iter().map(|&offset| ir::Value::Cell(offset));
        if self.may_unroll(offsets.len(), &body) {
            let items = offsets.map(|offset| self.constant(&offset, &Type::Direction)).collect();
            return self.unrolled(items, body);
        }
        let list = self.constant(&ir::Value::list(offsets), &Type::list(Type::Direction));
        self.each_in_list(list[0], &Type::Direction, body);
    }

    /// With an origin, it passes over the columns that would be off the board.
    pub(super) fn each_in_shape(
        &mut self,
        shape: Reg,
        origin: Option<[Reg; 2]>,
        body: Body<'_, 's>,
    ) {
        let runs = self.new_object(shapes::runs(self.setting.size), &[shape], body.span);
        let (size, is_steady, span) = (body.size, body.is_steady, body.span);
        let mut each_run = |this: &mut Self, run: &[Reg]| {
            let (row, mut first, mut last, skip) = (run[0], run[1], run[2], this.b.label());
            run.iter().for_each(|&part| {
                _ = this.b.narrow(part, (-limits::COORDINATE, limits::COORDINATE))
            });
            if let Some([origin_row, origin_col]) = origin {
                let own_row = this.b.calc(Calc::Add, origin_row, row);
                let is_on_board = this.is_between(own_row, 1, this.setting.size.height as i64);
                this.b.branch_on(is_on_board, false, skip);
                let [left, right] = [1, this.setting.size.width as i64].map(|edge| {
                    let edge = this.b.constant(edge);
                    this.b.calc(Calc::Subtract, edge, origin_col)
                });
                (first, last) = (
                    this.b.calc(Calc::Greatest, first, left),
                    this.b.calc(Calc::Least, last, right),
                );
            }
            let mut turn = |this: &mut Self, col: &[Reg]| (body.turn)(this, &[row, col[0]]);
            this.each_number(first, last, &mut Body { size, is_steady, span, turn: &mut turn });
            this.b.place(skip);
        };
        let run = Type::Tuple([Type::Int, Type::Int, Type::Int].into());
        self.each_in_list(runs, &run, Body { size, is_steady, span, turn: &mut each_run });
    }

    /// Whether a region is better tried cell by cell round one cell than made as a bitboard.
    /// A shape of unknown size may do only for a loop, which has to visit the cells anyway.
    pub(super) fn is_few(&self, region: &Expr, is_for_loop: bool) -> bool {
        match opened(region).term() {
            _ if self.words() == Some(1) || region.ty != Type::Region => false,
            Term::Single(_) => true,
            Term::At { shape, origins } if origins.ty == Type::Cell => match unkept(shape).term() {
                Term::Const(offsets) => offsets.as_cells().len() <= FEW_OFFSETS,
                Term::Single(_) => true,
                _ => is_for_loop && self.words().is_none(),
            },
            Term::Intersect(left, right) => {
                self.is_few(left, is_for_loop) || self.is_few(right, is_for_loop)
            }
            Term::Difference(left, _) => self.is_few(left, is_for_loop),
            _ => false,
        }
    }

    /// Evaluates the parts of a region that [`Self::is_few`] accepts, in order.
    fn few(&mut self, region: &Expr) -> Few {
        let (offsets, origin) = match opened(region).term() {
            Term::Single(cell) => (Offsets::Known(vec![Cell::default()]), cell),
            Term::At { shape, origins } => match unkept(shape).term() {
                Term::Const(offsets) => (Offsets::Known(offsets.as_cells().to_vec()), origins),
                Term::Single(direction) => (Offsets::One(self.pair(direction)), origins),
                _ => (Offsets::Shape(self.snapshot(shape)[0]), origins),
            },
            Term::Intersect(left, right)
                if !self.is_few(left, false) && self.is_few(right, true) =>
            {
                let (test, mut few) = (self.probe(left), self.few(right));
                few.tests.push((test, true));
                return few;
            }
            Term::Intersect(left, right) | Term::Difference(left, right) => {
                let mut few = self.few(left);
                few.tests.push((
                    self.probe(right),
                    matches!(opened(region).term(), Term::Intersect(..)),
                ));
                return few;
            }
            _ => unreachable!("nothing else has few cells"),
        };
        Few { origin: self.pair(origin), offsets, tests: Vec::new() }
    }

    pub(super) fn each_of_few(&mut self, region: &Expr, body: Body<'_, 's>) {
        self.note(|| Some(Note::new(region, "only the cells round one cell, with no region made")));
        let Few { origin, offsets, tests } = self.few(region);
        let Body { size, is_steady, span, turn } = body;
        let mut try_offset = |this: &mut Self, offset: &[Reg]| {
            let (cell, skip) = (this.moved(origin, [offset[0], offset[1]]), this.b.label());
            let index = this.index(cell, skip);
            for (probe, wanted) in &tests {
                let is_inside = this.ask(probe, cell, index);
                this.b.branch_on(is_inside, !wanted, skip);
            }
            this.visit(cell, index, turn);
            this.b.place(skip);
        };
        let body = Body { size, is_steady, span, turn: &mut try_offset };
        match offsets {
            Offsets::Known(offsets) => self.each_offset(&offsets, body),
            Offsets::One(offset) => (body.turn)(self, &offset),
            Offsets::Shape(shape) => self.each_in_shape(shape, Some(origin), body),
        }
    }
}
