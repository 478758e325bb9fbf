//! The kernels that make or measure regions.

use super::passing::{Passed, change_region, give, give_field, give_list};
use super::{Grid, Maker};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::Field;
use crate::engines::kernel::bitboards::geometry::{room, spans, stepped};
use crate::engines::kernel::bitboards::plane::{Plane, fill_span};
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::store::heap::Body;
use crate::engines::kernel::store::layout::{Layout, cell_at, cell_words};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::ir::{Cell, Expr, FaultKind, Fuel, Op, Size, Term, Type, meter};
use crate::support::limits;
use crate::support::simd::vectorised;

impl<P: Passed> Maker<P> {
    pub fn region(&self, expr: &Expr) -> Option<Kernel> {
        let (grid, size) = (self.grid.clone(), self.grid.state.size);
        let gives_region = expr.ty == Type::Region;
        Some(match expr.term() {
            Term::Cells | Term::Border => {
                let (all, height, width) =
                    (&grid.geometry.all, size.height as i64, size.width as i64);
                let region = match expr.op() {
                    Op::Cells => all.clone(),
                    _ => all.minus(&grid.geometry.block(1..height - 1, 1..width - 1)),
                };
                kernel(move |m, _, to| give(m, region.clone(), to))
            }
            Term::Rivals(_) => kernel(move |m, from, to| {
                let players = &grid.state.pieces.players;
                meter::tick(players.len() * P::PASS);
                let rivals = players.iter().filter(|&&player| player as i64 != from[0]);
                give(m, rivals.fold(P::empty(), |all, &rival| all.or(&grid.plane(m, rival))), to)
            }),
            Term::Single(_) if gives_region => kernel(move |m, from, to| {
                give(m, size.index(cell_at(from)).map_or_else(P::empty, P::single), to)
            }),
            Term::Union(..) if gives_region => self.combined(P::or),
            Term::Intersect(..) if gives_region => self.combined(P::and),
            Term::Difference(..) if gives_region => self.combined(P::minus),
            Term::At { origins, .. } if origins.ty == Type::Cell => self.placed(),
            Term::At { .. } => kernel(move |m, from, to| {
                let (origins, _) = grid.region(m, &from[1..]);
                let spread = grid.spread(&mut m.fuel, m.heap.shape(from[0]), &origins)?;
                give(m, spread, to)
            }),
            Term::Fits(_) => kernel(move |m, from, to| {
                let shape = m.heap.shape(from[0]);
                meter::tick(2 * shape.runs().len());
                let (_, far) = shape.corners();
                let spare = |side: usize, reach: i32| 0..side as i64 - i64::from(reach);
                let (rows, cols) = (spare(size.height, far.row), spare(size.width, far.col));
                give(m, grid.geometry.block(rows, cols), to)
            }),
            Term::Flood { .. } => kernel(move |m, from, to| {
                let ([seeds, through], rest) = grid.regions(m, from);
                let steps = m.heap.shape(rest[0]);
                let flooded = grid.geometry.flood(&mut m.fuel, seeds, &through, steps)?;
                give(m, flooded, to)
            }),
            Term::Distance { .. } => kernel(move |m, from, to| {
                let ([seeds, through], rest) = grid.regions(m, from);
                let steps = m.heap.shape(rest[0]);
                let distances = grid.geometry.distances(&mut m.fuel, &seeds, &through, steps)?;
                give_field(m, Field::dense(distances), to)
            }),
            Term::Groups { .. } => self.groups(),
            Term::Ray { .. } => ray(size),
            _ if expr.operands().first()?.ty == Type::Region => return self.measure(expr.op()),
            _ => return None,
        })
    }

    fn combined(&self, combine: fn(&P, &P) -> P) -> Kernel {
        let grid = self.grid.clone();
        kernel(move |m, from, to| {
            let ([left, right], _) = grid.regions(m, from);
            give(m, combine(&left, &right), to)
        })
    }

    fn placed(&self) -> Kernel {
        let grid = self.grid.clone();
        kernel(move |m, from, to| {
            let shape = m.heap.shape(from[0]);
            m.fuel.spend(1 + shape.runs().len() / 4)?;
            give(m, grid.geometry.place(shape, cell_at(&from[1..])), to)
        })
    }

    fn groups(&self) -> Kernel {
        let (grid, item) = (self.grid.clone(), Layout::of(&Type::Region, self.grid.state.size));
        kernel(move |m, from, to| {
            let (region, rest) = grid.region(m, from);
            m.spend(1 + region.weight())?;
            let groups = grid.geometry.groups(&mut m.fuel, &region, m.heap.shape(rest[0]))?;
            if groups.len() > limits::ITEMS {
                return Err(FaultKind::TooManyItems);
            }
            let mut words = m.heap.buffer();
            words.resize(groups.len() * item.width, 0);
            for (group, words) in groups.into_iter().zip(words.chunks_exact_mut(item.width)) {
                group.write(&mut m.heap, words);
            }
            to[0] = m.heap.add(Body::List(words, item.clone()));
            Ok(())
        })
    }

    /// For an operation whose first operand is a region.
    fn measure(&self, op: &Op) -> Option<Kernel> {
        let grid = self.grid.clone();
        Some(match op {
            Op::Len => kernel(move |m, from, to| {
                let (region, _) = grid.region(m, from);
                m.spend(region.weight())?;
                to[0] = vectorised!(grid.geometry.isa, |_| region.count()) as i64;
                Ok(())
            }),
            Op::NonEmpty => kernel(move |m, from, to| {
                to[0] = (!grid.region(m, from).0.is_empty()).into();
                Ok(())
            }),
            Op::First => kernel(move |m, from, to| {
                let first = grid.region(m, from).0.first().ok_or(FaultKind::Empty)?;
                [to[0], to[1]] = cell_words(grid.geometry.cell(first));
                Ok(())
            }),
            _ => return None,
        })
    }
}

impl<P: Plane> Grid<P> {
    /// `shape at origins`: by a shift for each offset, or a stamp for each origin if that is less.
    fn spread(&self, fuel: &mut Fuel, shape: &Shape, origins: &P) -> Applied<P> {
        let (geometry, area) = (&self.geometry, shape.area());
        let by_shifts = area.saturating_mul(origins.weight() + 1);
        if area > 8 {
            let by_stamps = origins.count() * shape.runs().len() + geometry.all.weight();
            if by_stamps < by_shifts {
                fuel.spend(by_stamps)?;
                origins.count_pass();
                let mut words = vec![0; geometry.size.cells().div_ceil(64)];
                for origin in origins.ones() {
                    for span in spans(geometry.size, shape, geometry.cell(origin)) {
                        meter::tick(span.len() / 256);
                        fill_span(&mut words, span);
                    }
                }
                return Ok(P::from_words(0, &words));
            }
        }
        // Large regions count most of this work themselves.
        fuel.spend(if P::IS_LARGE { by_shifts / 4 } else { by_shifts })?;
        Ok(vectorised!(geometry.isa, |_| geometry.spread(origins, shape)))
    }
}

fn ray(size: Size) -> Kernel {
    let item = Layout::of(&Type::Cell, size);
    kernel(move |m, from, to| {
        let direction = cell_at(&from[2..]);
        let first = stepped(cell_at(from), direction, 1);
        let length = if direction == Cell::default() { 0 } else { room(size, first, direction) };
        m.spend(1 + length / 4)?;
        let mut words = m.heap.buffer();
        (0..length as i32)
            .for_each(|step| words.extend(cell_words(stepped(first, direction, step))));
        give_list(m, words, &item, to)
    })
}

/// (large region that nothing else holds, another) -> (). It adds the other, or takes it away.
pub fn grow(adds: bool) -> Kernel {
    kernel(move |m: &mut Machine, from, _| {
        let other = m.heap.region(from[1]).clone();
        change_region(&mut m.heap, from[0], |own| {
            if adds { own.add_all(&other) } else { own.remove_all(&other) }
        });
        m.fuel.settle()
    })
}

/// The same for the index of one cell, which is on the board.
pub fn grow_by_cell(adds: bool) -> Kernel {
    kernel(move |m, from, _| {
        let cell = from[1] as usize;
        change_region(
            &mut m.heap,
            from[0],
            |own| {
                if adds { own.insert(cell) } else { own.remove(cell) }
            },
        );
        Ok(())
    })
}
