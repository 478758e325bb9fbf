//! Floods, distances and groups, each in time linear in the cells that it visits.

use super::field::GAP;
use super::geometry::{Geometry, scaled, step_fits, stride};
use super::plane::Plane;
use super::shape::Shape;
use crate::engines::kernel::Applied;
use crate::ir::{Cell, Fuel, Size, meter};
use crate::support::simd::vectorised;

/// Rounds of whole-board shifts on a large board before a queue takes over.
const ROUNDS: usize = 4;
const FEW_STEPS: usize = 8;

/// A breadth-first search through the cells that are still open.
struct Search {
    size: Size,
    steps: Vec<(Cell, isize)>,
    open: Vec<u64>,
    /// Every cell reached, nearest first.
    queue: Vec<u32>,
}

impl Search {
    fn new<P: Plane>(size: Size, open: &P, steps: impl Iterator<Item = Cell>) -> Search {
        let steps = steps
            .filter(|&step| step_fits(size, step))
            .map(|step| (step, stride(size, step)))
            .collect();
        meter::tick(60 + size.cells() / 32);
        let open = (0..size.cells().div_ceil(64)).map(|word| open.word(word)).collect();
        Search { size, steps, open, queue: Vec::new() }
    }

    /// Closes `cell`, and says whether it was open.
    #[inline]
    fn take(&mut self, cell: usize) -> bool {
        let (word, bit) = (&mut self.open[cell / 64], 1 << (cell % 64));
        std::mem::replace(word, *word & !bit) & bit != 0
    }

    fn run(&mut self, seeds: impl Iterator<Item = usize>, mut reach: impl FnMut(usize, usize)) {
        self.queue.clear();
        self.queue.extend(seeds.map(|seed| seed as u32));
        // The kernels' boards are all flat, and saying so keeps that test out of the loop.
        let (size, mut next) = (self.size.stacked(), 0);
        while let Some(&from) = self.queue.get(next) {
            let (from, cell) = (from as usize, size.cell(from as usize));
            for index in 0..self.steps.len() {
                let (step, stride) = self.steps[index];
                let to = from.wrapping_add_signed(stride);
                if size.index(Cell::new(cell.row + step.row, cell.col + step.col)).is_some()
                    && self.take(to)
                {
                    self.queue.push(to as u32);
                    reach(from, to);
                }
            }
            next += 1;
        }
    }
}

impl<P: Plane> Geometry<P> {
    pub fn flood(&self, fuel: &mut Fuel, seeds: P, through: &P, steps: &Shape) -> Applied<P> {
        if !P::IS_LARGE && steps.area() <= FEW_STEPS {
            let reached = vectorised!(self.isa, |_| self.flood_by_few(seeds, through, steps));
            return fuel.settle().map(|()| reached);
        }
        let (mut reached, mut frontier, area) = (seeds.clone(), seeds, steps.area());
        if area <= 32 {
            vectorised!(self.isa, |_| {
                for _ in 0..if P::IS_LARGE { ROUNDS } else { usize::MAX } {
                    frontier = self.spread(&frontier, steps).and(through).minus(&reached);
                    meter::tick((2 + area) * (1 + P::PASS));
                    if frontier.is_empty() {
                        break;
                    }
                    reached = reached.or(&frontier);
                }
            },);
        }
        fuel.settle()?;
        if frontier.is_empty() {
            return Ok(reached);
        }
        let mut search = self.search(
            fuel,
            &through.minus(&reached),
            through.count() + frontier.count(),
            steps,
            false,
        )?;
        search.run(frontier.ones(), |_, _| {});
        Ok(reached.or(&through.minus(&P::from_words(0, &search.open))))
    }

    /// On a small board. Each step starts from what the one before has reached, which saves rounds.
    #[inline(always)]
    fn flood_by_few(&self, mut reached: P, through: &P, shape: &Shape) -> P {
        let (mut steps, mut count): ([(isize, P); FEW_STEPS], _) =
            (std::array::from_fn(|_| (0, P::empty())), 0);
        for step in shape.directions().filter(|&step| step_fits(self.size, step)) {
            steps[count] = (stride(self.size, step), self.shift(&self.all, step).and(through));
            count += 1;
        }
        loop {
            let before = reached.clone();
            for (by, arrivals) in &steps[..count] {
                reached = reached.or(&reached.shifted(*by).and(arrivals));
            }
            meter::tick((2 + count) * (1 + P::PASS));
            if reached.minus(&before).is_empty() {
                return reached;
            }
        }
    }

    fn search(
        &self,
        fuel: &mut Fuel,
        open: &P,
        visits: usize,
        steps: &Shape,
        both_ways: bool,
    ) -> Applied<Search> {
        fuel.spend(steps.area().saturating_mul(4 + visits) / 5)?;
        let backwards = steps
            .directions()
            .map(|step| scaled(step, -1))
            .filter(|&back| both_ways && !steps.contains(back));
        Ok(Search::new(self.size, open, steps.directions().chain(backwards)))
    }

    pub fn distances(
        &self,
        fuel: &mut Fuel,
        seeds: &P,
        through: &P,
        steps: &Shape,
    ) -> Applied<Vec<i64>> {
        let mut search =
            self.search(fuel, &through.minus(seeds), self.size.cells(), steps, false)?;
        let mut distances = vec![GAP; self.size.cells()];
        seeds.ones().for_each(|seed| distances[seed] = 0);
        search.run(seeds.ones(), |from, to| distances[to] = distances[from] + 1);
        Ok(distances)
    }

    pub fn groups(&self, fuel: &mut Fuel, region: &P, steps: &Shape) -> Applied<Vec<P>> {
        let mut search = self.search(fuel, region, region.count(), steps, true)?;
        let mut groups = Vec::new();
        for seed in region.ones() {
            if search.take(seed) {
                search.run(std::iter::once(seed), |_, _| {});
                search.queue.sort_unstable();
                meter::tick(search.queue.len() * meter::halvings(search.queue.len()));
                let group = P::from_cells(search.queue.iter().map(|&cell| cell as usize));
                fuel.spend(4 * group.weight())?;
                groups.push(group);
            }
        }
        Ok(groups)
    }
}
