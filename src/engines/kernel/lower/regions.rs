//! Regions of a small board, as arithmetic on their words, and cells as places in reading order.

use super::scopes::{Complaint, Value};
use super::values::unkept;
use super::{Lowerer, Regs};
use crate::diagnostic::Span;
use crate::engines::kernel::flat::code::{Calc, Label, Reg, Test};
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::store::heap::Body;
use crate::engines::kernel::store::layout::{Layout, region_words};
use crate::engines::numbers::cell as cell_near;
use crate::ir::{Cell, Effects, Expr, FaultKind, Op, Term, Type, VarId};

impl Lowerer<'_> {
    /// The words of a region, unless the board is large.
    pub(super) fn words(&self) -> Option<usize> {
        region_words(self.setting.size)
    }

    pub(super) fn known_index(&self, cell: [Reg; 2]) -> Option<Reg> {
        let visited = self.on_board.iter().rfind(|(own, _)| *own == cell).map(|(_, index)| index);
        visited.or(self.made_from.get(&cell)).copied()
    }

    /// A cell's place in reading order. For one that is off the board, it goes to `outside`.
    pub(super) fn index(&mut self, cell: [Reg; 2], outside: Label) -> Reg {
        if let Some(index) = self.known_index(cell) {
            return index;
        }
        let size = self.setting.size;
        let [row, col] = [(cell[0], size.height), (cell[1], size.width)].map(|(part, side)| {
            let (before, side) =
                (self.b.calc_with(Calc::Subtract, part, 1), self.b.constant(side as i64));
            self.b.branch(Test::NotBelow, before, side, outside);
            before
        });
        let above = self.b.calc_with(Calc::Multiply, row, size.width as i64);
        let index = self.b.calc(Calc::Add, above, col);
        self.b.narrow(index, (0, size.cells() as i64 - 1));
        index
    }

    pub(super) fn index_or_fail(&mut self, cell: [Reg; 2], span: Span) -> Reg {
        self.known_index(cell).unwrap_or_else(|| {
            let outside = self.failure(
                Complaint::About(&cell, |at| {
                    cell_near(at[0], at[1]).map_or_else(|far| far, FaultKind::OffBoard)
                }),
                span,
            );
            self.index(cell, outside)
        })
    }

    /// The cell at a place on the board.
    pub(super) fn cell_of(&mut self, index: Reg) -> [Reg; 2] {
        let size = self.setting.size;
        self.b.narrow(index, (0, size.cells() as i64 - 1));
        // This product finds the row exactly, since a board has at most 2^24 cells.
        let shift = 24 + size.width.next_power_of_two().ilog2();
        let scaled = self.b.calc_with(
            Calc::Multiply,
            index,
            (1u64 << shift).div_ceil(size.width as u64) as i64,
        );
        let row = self.b.calc_with(Calc::ShiftDown, scaled, shift.into());
        let above = self.b.calc_with(Calc::Multiply, row, size.width as i64);
        let col = self.b.calc(Calc::Subtract, index, above);
        let cell = [(row, size.height), (col, size.width)].map(|(before, side)| {
            let part = self.b.calc_with(Calc::Add, before, 1);
            self.b.narrow(part, (1, side as i64));
            part
        });
        // Constants are shared with code that this index does not reach.
        if cell.iter().any(|part| self.b.code.constants[part.0 as usize].is_none()) {
            self.made_from.insert(cell, index);
        }
        cell
    }

    /// The cells that pass a test, as constants. The board is small.
    pub(super) fn mask(&mut self, test: impl Fn(Cell) -> bool) -> Regs {
        let size = self.setting.size;
        let mut words = vec![0; size.cells().div_ceil(64)];
        let cells = (1..=size.height as i32)
            .flat_map(|row| (1..=size.width as i32).map(move |col| Cell::new(row, col)));
        for (index, cell) in cells.enumerate() {
            words[index / 64] |= i64::from(test(cell)) << (index % 64);
        }
        words.into_iter().map(|word| self.b.constant(word)).collect()
    }

    pub(super) fn all_cells(&mut self) -> Regs {
        let cells = self.setting.size.cells();
        let word = |start: usize| (u64::MAX >> 64usize.saturating_sub(cells - start)) as i64;
        (0..cells).step_by(64).map(|start| self.b.constant(word(start))).collect()
    }

    pub(super) fn combine(&mut self, op: Calc, left: &[Reg], right: &[Reg]) -> Regs {
        left.iter().zip(right).map(|(&left, &right)| self.b.calc(op, left, right)).collect()
    }

    /// The region of the cell at `index`, or no cell if `is_there` is zero.
    pub(super) fn single_at(&mut self, index: Reg, is_there: Reg) -> Regs {
        let (bit, zero) = (self.b.calc(Calc::ShiftUp, is_there, index), self.b.constant(0));
        let (place, words) =
            (self.b.calc_with(Calc::ShiftDown, index, 6), self.words().unwrap_or(1));
        let word = |word: usize| {
            let is_here = self.b.compare_with(Test::Equal, place, word as i64);
            self.b.select(is_here, bit, zero)
        };
        if words == 1 { vec![bit] } else { (0..words).map(word).collect() }
    }

    pub(super) fn single(&mut self, cell: [Reg; 2]) -> Regs {
        let (size, one) = (self.setting.size, self.b.constant(1));
        if let Some(index) = self.known_index(cell) {
            return self.single_at(index, one);
        }
        let sides = [
            self.is_between(cell[0], 1, size.height as i64),
            self.is_between(cell[1], 1, size.width as i64),
        ];
        let is_there = self.b.calc(Calc::And, sides[0], sides[1]);
        let above = self.b.calc_with(Calc::Multiply, cell[0], size.width as i64);
        let index = self.b.calc(Calc::Add, above, cell[1]);
        let index = self.b.calc_with(Calc::Subtract, index, size.width as i64 + 1);
        self.single_at(index, is_there)
    }

    /// `None` if it is a kernel's job.
    pub(super) fn region(&mut self, expr: &Expr) -> Option<Value> {
        self.words().filter(|_| expr.ty == Type::Region)?;
        let size = self.setting.size;
        Some(Value::borrowed(match expr.term() {
            Term::Cells => self.all_cells(),
            Term::Border => self.mask(|Cell { row, col }| {
                [1, size.height as i32].contains(&row) || [1, size.width as i32].contains(&col)
            }),
            Term::Single(cell) => {
                let cell = self.pair(cell);
                self.single(cell)
            }
            Term::Union(left, right)
            | Term::Intersect(left, right)
            | Term::Difference(left, right) => {
                let op = match expr.op() {
                    Op::Union => Calc::Or,
                    Op::Intersect => Calc::And,
                    _ => Calc::Without,
                };
                let (left, right) = (self.borrow(left), self.borrow(right));
                self.combine(op, &left, &right)
            }
            Term::At { shape, origins } if origins.ty == Type::Cell => {
                let Term::Single(direction) = unkept(shape).term() else { return None };
                let (direction, origin) = (self.pair(direction), self.pair(origins));
                let cell = self.moved(origin, direction);
                self.single(cell)
            }
            _ => self.by_shifts(expr)?,
        }))
    }

    pub(super) fn tabulated(&mut self, cell: VarId, region: &Expr) -> Value {
        if self.words().is_none() {
            return self.value(region);
        }
        let cell = self.read(cell);
        Value::borrowed(
            self.by_cell([cell[0], cell[1]], region.span, &mut |this| this.take(region)),
        )
    }

    /// The one cell that a region depends on, if all else that it reads is a constant here, as the
    /// direction is in an unrolled loop.
    pub(super) fn only_cell_of(&self, region: &Expr) -> Option<[Reg; 2]> {
        let has_steps = |part: &Expr| matches!(part.op(), Op::Call(_) | Op::After);
        (self.words().is_some() && region.ty == Type::Region && !region.contains(&has_steps))
            .then_some(())?;
        let mut cell = None;
        for var in Effects::of(region, &self.setting.plan.code).reads.into_keys() {
            let (regs, ty) = (self.frame.locals.get(&var)?, self.type_of(var));
            if !regs.iter().all(|&reg| self.b.code.constants[reg.0 as usize].is_some()) {
                (*ty == Type::Cell && cell.replace([regs[0], regs[1]]).is_none()).then_some(())?;
            }
        }
        cell
    }

    /// Keeps a region for each cell of a small board, from when it is first computed.
    pub(super) fn by_cell(
        &mut self,
        cell: [Reg; 2],
        span: Span,
        compute: &mut dyn FnMut(&mut Self) -> Regs,
    ) -> Regs {
        if self.tabulated_by == Some(cell) {
            return compute(self);
        }
        self.note(|| {
            Some(Note { span, strategy: "table with a region for each cell".into(), refusal: None })
        });
        let (size, region) = (self.setting.size, self.fresh(&Type::Region));
        let entries = vec![0; size.cells() * (1 + region.len())];
        let table = self.m.heap.add(Body::List(entries, Layout::of(&Type::Int, size)));
        let (table, at, is_kept) = (self.b.constant(table), self.b.starting_at(-1), self.b.reg());
        let (unknown, done) = (self.b.label(), self.b.label());
        let index = self.index(cell, unknown);
        let start = self.b.calc_with(Calc::Multiply, index, 1 + region.len() as i64);
        self.b.assign(&[at], &[start]);
        self.load(&[&[is_kept], &region[..]].concat(), table, at, unknown);
        self.b.branch_on(is_kept, true, done);
        self.b.place(unknown);
        let (depth, outer) = (self.depth(), self.tabulated_by.replace(cell));
        let (computed, one) = (compute(self), self.b.constant(1));
        self.tabulated_by = outer;
        self.close(depth);
        self.b.assign(&region, &computed);
        self.store(table, at, &[&[one], &region[..]].concat(), done);
        self.b.place(done);
        region
    }

    /// `Len`, `NonEmpty` or `First`. `None` if it is a kernel's job.
    pub(super) fn measure_region(&mut self, region: &Expr, expr: &Expr) -> Option<Regs> {
        self.words()?;
        let (words, zero) = (self.borrow(region), self.b.constant(0));
        if *expr.op() == Op::Len {
            let counts: Regs =
                words.iter().map(|&word| self.b.calc(Calc::Ones, word, zero)).collect();
            return Some(vec![self.b.joined(Calc::Add, &counts)]);
        }
        let any = self.b.joined(Calc::Or, &words);
        if *expr.op() == Op::NonEmpty {
            return Some(vec![self.b.compare(Test::NotEqual, any, zero)]);
        }
        self.fail_if(Test::Equal, any, 0, Complaint::Plain(FaultKind::Empty), expr.span);
        let index = words.iter().enumerate().rev().fold(None, |later, (place, &word)| {
            let bit = self.b.calc(Calc::TrailingZeros, word, zero);
            let here = self.b.calc_with(Calc::Add, bit, 64 * place as i64);
            Some(later.map_or(here, |later| self.b.select(word, here, later)))
        });
        let index = self.b.copy(index?);
        Some(self.cell_of(index).into())
    }
}
