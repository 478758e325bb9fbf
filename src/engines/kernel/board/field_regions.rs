//! The kernels that read the board as a field, or lead from fields to regions and back.

use std::cell::OnceCell;

use super::fields::{side, sum_neighbours};
use super::passing::{Passed, give, give_field, give_list};
use super::state::CODES;
use super::{Grid, Maker};
use crate::diagnostic::Span;
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::{Field, Side};
use crate::engines::kernel::bitboards::geometry::Geometry;
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::bitboards::slices::{MOST_OFFSETS, Slices, compare_slices};
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::store::heap::Handle;
use crate::engines::kernel::store::layout::{Layout, cell_at};
use crate::engines::kernel::store::machine::{Fused, Machine, kernel};
use crate::ir::{Comparison, Expr, FaultKind, Fuel, Op, Piece, Term, Type, meter};
use crate::support::limits;
use crate::support::simd::vectorised;

impl<P: Passed> Maker<P> {
    pub fn field_with_region<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>> {
        let (grid, size) = (self.grid.clone(), self.grid.state.size);
        let run = match expr.term() {
            Term::Board => kernel(move |m, _, to| {
                m.spend(size.cells() / 4)?;
                give_field(m, Field::dense(grid.state.codes(m)), to)
            }),
            Term::Neighbours { source, .. } if source.ty == Type::Region => {
                kernel(move |m, from, to| {
                    let (region, rest) = grid.region(m, from);
                    let counts = grid.neighbours(&mut m.fuel, &region, m.heap.shape(rest[0]))?;
                    give_field(m, counts, to)
                })
            }
            Term::Over { .. } => {
                let item = Layout::of(&Type::Int, size);
                kernel(move |m, from, to| {
                    let (region, _) = grid.region(m, &from[1..]);
                    region.count_pass();
                    m.spend(1 + region.count() / 4)?;
                    let (mut words, field) = (m.heap.buffer(), m.heap.field(from[0]));
                    for cell in region.ones() {
                        words.push(field.at(cell, size)?);
                    }
                    give_list(m, words, &item, to)
                })
            }
            Term::SumOver { field, region, place } => {
                return Some(self.sum_over(field, region, place.span));
            }
            Term::FieldCompare { right, op, .. } if right.ty.is_field() => {
                kernel(move |m, from, to| {
                    let field = m.heap.field(from[0]);
                    m.fuel.spend(field.weight() / 4)?;
                    give(m, field.compare(&grid.geometry, op, side(&m.heap, from[1], true)), to)
                })
            }
            Term::FieldCompare { op, left, right } => {
                return Some(self.with_number(op, left, right));
            }
            _ => return None,
        };
        Some(Fused::plain(expr, run))
    }

    /// Compares a field with a number, where possible without making the field.
    fn with_number<'e>(&self, op: Comparison, field: &'e Expr, bound: &'e Expr) -> Fused<'e> {
        let (grid, size) = (self.grid.clone(), self.grid.state.size);
        let mut operands: Vec<&Expr> = field.operands().iter().chain([bound]).collect();
        let is_counted_in_place = !P::IS_LARGE
            && matches!(field.term(), Term::Neighbours { source, .. } if source.ty == Type::Region);
        let run = match field.term() {
            Term::Rows | Term::Cols => {
                let by_rows = *field.op() == Op::Rows;
                let lines = if P::IS_LARGE { 0 } else { size.height.max(size.width) + 1 };
                let kept = vec![OnceCell::new(); lines];
                kernel(move |m, from, to| {
                    let make = || lines_where(&grid.geometry, by_rows, op, from[0]);
                    let kept = usize::try_from(from[0]).ok().and_then(|line| kept.get(line));
                    give(m, kept.map_or_else(make, |kept| kept.get_or_init(make).clone()), to)
                })
            }
            Term::Board if grid.state.has_codes => {
                kernel(move |m, from, to| grid.compare(m, m.globals()[CODES], op, from[0], to))
            }
            Term::Board => kernel(move |m, from, to| {
                let kinds = &grid.state.pieces.all;
                meter::tick(kinds.len() * P::PASS / 2);
                let wanted =
                    (0..kinds.len()).filter(|&id| op.holds(*kinds[id].codes.start(), from[0]));
                give(m, wanted.fold(P::empty(), |all, id| all.or(&grid.plane(m, id))), to)
            }),
            _ if is_counted_in_place => kernel(move |m, from, to| {
                let (geometry, (region, rest)) = (&grid.geometry, grid.region(m, from));
                let (shape, bound) = (m.heap.shape(rest[0]), rest[1]);
                let area = shape.area();
                if area > MOST_OFFSETS {
                    let counts = grid.neighbours(&mut m.fuel, &region, shape)?;
                    return give(m, counts.compare(geometry, op, Side::Number(bound)), to);
                }
                meter::tick(area * (4 + P::PASS));
                let found = vectorised!(geometry.isa, |_| {
                    let counts = Slices::count(geometry, &region, shape);
                    compare_slices(&geometry.all, counts.bits().iter().cloned(), op, bound)
                });
                give(m, found, to)
            }),
            _ => {
                operands = vec![field, bound];
                kernel(move |m, from, to| grid.compare(m, from[0], op, from[1], to))
            }
        };
        let fused = Fused::new(operands, run);
        match is_counted_in_place {
            true => fused.noting(Note::new(field, "bit-sliced adders")),
            false => fused,
        }
    }

    /// A missing value is blamed on `over`.
    fn sum_over<'e>(&self, field: &'e Expr, region: &'e Expr, over: Span) -> Fused<'e> {
        let grid = self.grid.clone();
        let finish = move |m: &mut Machine, sum: Applied<i64>, to: &mut [i64]| {
            m.fuel.settle()?;
            to[0] = sum.inspect_err(|kind| m.blamed = kind.is_missing().then_some(over))?;
            Ok(())
        };
        // With no field of codes kept, making one for each sum would cost a pass over the whole board.
        if *field.op() == Op::Board && !grid.state.has_codes {
            let run = kernel(move |m, from, to| {
                let (region, _) = grid.region(m, from);
                let share = |(id, piece): (usize, &Piece)| {
                    meter::tick(P::PASS);
                    i128::from(*piece.codes.start())
                        * grid.plane(m, id).and(&region).count() as i128
                };
                let sum: i128 = grid.state.pieces.all.iter().enumerate().map(share).sum();
                finish(m, i64::try_from(sum).map_err(|_| FaultKind::Overflow), to)
            });
            return Fused::new(vec![region], run);
        }
        if let Term::At { shape, origins } = region.term()
            && origins.ty == Type::Cell
        {
            let run = kernel(move |m, from, to| {
                let (field, shape) = (m.heap.field(from[0]), m.heap.shape(from[1]));
                finish(m, field.window_sum(m.size, shape, cell_at(&from[2..])), to)
            });
            return Fused::new(vec![field, shape, origins], run);
        }
        let run = kernel(move |m, from, to| {
            let (region, _) = grid.region(m, &from[1..]);
            region.count_pass();
            finish(m, m.heap.field(from[0]).sum(region.ones(), m.size), to)
        });
        Fused::new(vec![field, region], run)
    }
}

impl<P: Passed> Grid<P> {
    #[inline]
    fn compare(
        &self,
        m: &mut Machine,
        field: Handle,
        op: Comparison,
        bound: i64,
        to: &mut [i64],
    ) -> Applied<()> {
        let field = m.heap.field(field);
        if op == Comparison::Equal
            && let Some(kept) = field.kept_equal(bound)
        {
            if P::IS_LARGE {
                return give(m, P::from_words(0, kept), to);
            }
            let mut kept = kept.iter();
            to.fill_with(|| kept.next().map_or(0, |&word| word as i64));
            return Ok(());
        }
        m.fuel.spend(field.weight() / 4)?;
        give(m, field.compare(&self.geometry, op, Side::Number(bound)), to)
    }

    fn neighbours(&self, fuel: &mut Fuel, region: &P, shape: &Shape) -> Applied<Field> {
        let size = self.state.size;
        if shape.area() > MOST_OFFSETS {
            let ones = (0..size.cells()).map(|cell| region.contains(cell).into());
            return sum_neighbours(fuel, size, &Field::dense(ones.collect()), shape)
                .map(Field::dense);
        }
        fuel.spend(1 + shape.area() * (1 + P::PASS / 4))?;
        Ok(Field::sliced(size.cells(), Slices::count(&self.geometry, region, shape).bits()))
    }
}

/// The rows, or the columns, whose number compares so with `bound`.
fn lines_where<P: Plane>(geometry: &Geometry<P>, by_rows: bool, op: Comparison, bound: i64) -> P {
    let (end, line) = (limits::COORDINATE, bound.clamp(0, limits::COORDINATE) - 1);
    let lines = match op {
        Comparison::NotEqual => {
            return geometry.all.minus(&lines_where(geometry, by_rows, Comparison::Equal, bound));
        }
        Comparison::Equal => line..line + 1,
        Comparison::Less => 0..line,
        Comparison::AtMost => 0..line + 1,
        Comparison::Greater => line + 1..end,
        Comparison::AtLeast => line..end,
    };
    if by_rows { geometry.block(lines, 0..end) } else { geometry.block(0..end, lines) }
}
