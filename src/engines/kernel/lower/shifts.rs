//! Shifts by a known direction on a small board, and the patterns that come to only a few of them.

use super::values::{opened, unkept};
use super::{Lowerer, Regs};
use crate::engines::kernel::bitboards::geometry::{step_fits, stride};
use crate::engines::kernel::flat::code::{Calc, Reg};
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::patterns::lines::{self, Algebra, CountedAtom};
use crate::ir::{Cell, Expr, Size, Term, Type};

/// More shifts of a word than this are left to a kernel, whose code does not grow with them.
const MOST_SHIFTS: usize = 32;

impl Lowerer<'_> {
    /// `None` if it is a kernel's job.
    pub(super) fn by_shifts(&mut self, expr: &Expr) -> Option<Regs> {
        let words = self.words()?;
        match expr.term() {
            Term::At { shape, origins } => {
                let (condition, shapes) = match unkept(shape).term() {
                    Term::If { condition, then, otherwise } => {
                        (Some(condition), vec![then, otherwise])
                    }
                    _ => (None, vec![shape]),
                };
                let shapes = shapes.into_iter().map(|own| Some(unkept(own).as_const()?.as_cells()));
                let shapes: Vec<&[Cell]> = shapes.collect::<Option<_>>()?;
                (shapes.concat().len() * words <= MOST_SHIFTS).then_some(())?;
                self.note(|| Some(Note::new(expr, "bitboard shifts")));
                let holds =
                    condition.map(|condition| self.word(condition)).map(|own| self.b.stable(own));
                let origins = self.borrow(origins);
                let moved: Vec<Regs> =
                    shapes.into_iter().map(|offsets| self.spread(&origins, offsets)).collect();
                let Some(holds) = holds else { return moved.into_iter().next() };
                Some(
                    moved[0]
                        .iter()
                        .zip(&moved[1])
                        .map(|(&one, &other)| self.b.select(holds, one, other))
                        .collect(),
                )
            }
            Term::Covered(pattern) => self.scanned(pattern, lines::covered),
            _ => None,
        }
    }

    /// The union of what `find` gives along each direction of a pattern. `None` if it is a kernel's job.
    pub(super) fn scanned(
        &mut self,
        pattern: &Expr,
        find: impl Fn(&mut Self, [&[CountedAtom<Regs>]; 3], Cell) -> Regs,
    ) -> Option<Regs> {
        let Term::Pattern { atoms, parts, directions } = opened(pattern).term() else {
            return None;
        };
        let (directions, size) = (unkept(directions).as_const()?.as_cells(), self.setting.size);
        let counted =
            atoms.iter().zip(parts.as_chunks().0).map(|(&atom, [region, least, most])| {
                Some(CountedAtom {
                    atom,
                    region,
                    least: least.as_int()?.max(0),
                    most: most.as_int()?,
                })
            });
        let counted: Vec<CountedAtom<&Expr>> = counted.collect::<Option<_>>()?;
        let is_short = self.words() == Some(1)
            && lines::can_match(&counted, size)
            && directions.len() * lines::steps(&counted, size) <= MOST_SHIFTS;
        is_short.then_some(())?;
        self.note(|| {
            Some(Note::new(unkept(pattern), "line scan over the whole board (shifts on one word)"))
        });
        let evaluated = |CountedAtom { atom, region, least, most }| CountedAtom {
            atom,
            region: self.borrow(region),
            least,
            most,
        };
        let parts: Vec<CountedAtom<Regs>> = counted.into_iter().map(evaluated).collect();
        let directions = directions.iter().filter(|&&direction| direction != Cell::default());
        Some(directions.fold(self.none(), |all, &direction| {
            let found = find(self, lines::sections(&parts), direction);
            self.or(&all, &found)
        }))
    }

    fn spread(&mut self, origins: &Regs, offsets: &[Cell]) -> Regs {
        offsets.iter().fold(self.none(), |all, &offset| {
            let moved = self.shift(origins, offset);
            self.or(&all, &moved)
        })
    }

    /// Moves bit `i` to `i + by`.
    fn shifted(&mut self, words: &[Reg], by: isize) -> Regs {
        let (whole, bits, zero) = (by.div_euclid(64), by.rem_euclid(64) as i64, self.b.constant(0));
        let word = |place: isize| {
            usize::try_from(place)
                .ok()
                .and_then(|place| words.get(place))
                .map_or(zero, |&word| word)
        };
        let moved = |place: isize| {
            let own = self.b.calc_with(Calc::ShiftUp, word(place - whole), bits);
            let below = if bits == 0 { zero } else { word(place - whole - 1) };
            let carried = self.b.calc_with(Calc::ShiftDown, below, 64 - bits);
            self.b.calc(Calc::Or, own, carried)
        };
        (0..words.len() as isize).map(moved).collect()
    }
}

impl Algebra for Lowerer<'_> {
    type Region = Regs;

    fn size(&self) -> Size {
        self.setting.size
    }

    fn all(&mut self) -> Regs {
        self.all_cells()
    }

    fn is_all(&mut self, region: &Regs) -> bool {
        *region == self.all_cells()
    }

    fn none(&mut self) -> Regs {
        vec![self.b.constant(0); self.width(&Type::Region)]
    }

    fn and(&mut self, a: &Regs, b: &Regs) -> Regs {
        self.combine(Calc::And, a, b)
    }

    fn or(&mut self, a: &Regs, b: &Regs) -> Regs {
        self.combine(Calc::Or, a, b)
    }

    fn minus(&mut self, a: &Regs, b: &Regs) -> Regs {
        self.combine(Calc::Without, a, b)
    }

    fn shift(&mut self, region: &Regs, step: Cell) -> Regs {
        let size = self.setting.size;
        if !step_fits(size, step) {
            return self.none();
        }
        let moved = self.shifted(region, stride(size, step));
        let arrivals = self.mask(|cell| (1..=size.width as i32).contains(&(cell.col - step.col)));
        self.and(&moved, &arrivals)
    }

    /// Each round doubles the distance covered.
    fn fill(&mut self, seeds: &Regs, through: &Regs, direction: Cell) -> Regs {
        let (size, all) = (self.setting.size, self.all_cells());
        let arrivals = self.shift(&all, direction);
        let (mut reached, mut open, mut step) =
            (seeds.clone(), self.and(through, &arrivals), direction);
        while step_fits(size, step) {
            let [moved, still_open] =
                [&reached, &open].map(|region| self.shifted(region, stride(size, step)));
            let more = self.and(&open, &moved);
            (reached, open) = (self.or(&reached, &more), self.and(&open, &still_open));
            step = Cell::new(2 * step.row, 2 * step.col);
        }
        reached
    }
}
