//! The cells of `/[cell] run+ [stop]/`.

use super::Maker;
use super::passing::{Passed, give};
use super::shapes::constant_shape;
use crate::engines::kernel::bitboards::geometry::{rays, room, stride};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::patterns::lines::{flank_earlier, flank_later};
use crate::engines::kernel::store::layout::cell_at;
use crate::engines::kernel::store::machine::{Fused, kernel};
use crate::engines::plan::refusals::Refusal;
use crate::ir::{Cell, Expr, Size, Term, meter};
use crate::support::simd::vectorised;

impl<P: Passed> Maker<P> {
    pub fn flank<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>> {
        let Term::Flank { cell, run, stop, directions } = expr.term() else { return None };
        let (grid, size, isa) = (self.grid.clone(), self.grid.state.size, self.grid.geometry.isa);
        let constant = constant_shape(directions).filter(|_| size.cells() <= 64);
        let table = constant.as_ref().and_then(|shape| rays(size, shape.directions()));
        let Some((directions, table)) = constant.zip(table) else {
            let refusal = match size.cells() {
                0..=64 => Refusal::new(
                    "ray masks need up to eight directions that are written out",
                    directions,
                ),
                _ => Refusal::new("ray masks need a board of up to 64 cells", expr),
            };
            let run = kernel(move |m, from, to| {
                let ([run, stop], rest) = grid.regions(m, &from[2..]);
                let directions = m.heap.shape(rest[0]);
                m.fuel.spend(directions.area())?;
                give(m, by_walking(size, cell_at(from), &run, &stop, directions), to)
            });
            return Some(
                Fused::plain(expr, run)
                    .noting(Note::new(expr, "a walk from one cell").because(Some(refusal))),
            );
        };
        let by_rays = kernel(move |m, from, to| {
            let (run, stop) = (from[2] as u64, from[3] as u64);
            let Some(index) = size.index(cell_at(from)).filter(|_| run & stop == 0) else {
                m.spend(directions.area())?;
                let ([run, stop], _) = grid.regions(m, &from[2..]);
                return give(m, by_walking(size, cell_at(from), &run, &stop, &directions), to);
            };
            let [later, earlier] = &table[index];
            to[0] = vectorised!(isa, |_| {
                (0..4).fold(0, |all, i| {
                    all | flank_later(later[i], run, stop) | flank_earlier(earlier[i], run, stop)
                })
            }) as i64;
            Ok(())
        });
        Some(
            Fused::new(vec![cell, run, stop], by_rays)
                .noting(Note::new(expr, "ray masks from one cell")),
        )
    }
}

fn by_walking<P: Plane>(size: Size, from: Cell, run: &P, stop: &P, directions: &Shape) -> P {
    let mut flanked = P::empty();
    let Some(origin) = size.index(from) else { return flanked };
    for direction in directions.directions() {
        let at =
            |steps: usize| origin.wrapping_add_signed(steps as isize * stride(size, direction));
        let inner = 1..room(size, from, direction) - 1;
        let ahead = inner.take_while(|&n| run.contains(at(n))).inspect(|_| meter::tick(3));
        let longest = ahead.filter(|&n| stop.contains(at(n + 1))).last();
        (1..=longest.unwrap_or(0)).for_each(|n| flanked.insert(at(n)));
    }
    flanked
}
