//! Patterns as algebra on whole boards: shifts, masks and fills along one direction.
//!
//! It is written once, over [`Algebra`], for bitboards and for programs that compute them.

use crate::engines::kernel::bitboards::geometry::{Geometry, scaled};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::ir::{Atom, Cell, Place, Size};

pub trait Algebra {
    type Region: Clone;

    fn size(&self) -> Size;
    fn all(&mut self) -> Self::Region;
    /// Whether it is known, with no work at run time, to be the whole board.
    fn is_all(&mut self, _: &Self::Region) -> bool {
        false
    }
    fn none(&mut self) -> Self::Region;
    fn and(&mut self, a: &Self::Region, b: &Self::Region) -> Self::Region;
    fn or(&mut self, a: &Self::Region, b: &Self::Region) -> Self::Region;
    fn minus(&mut self, a: &Self::Region, b: &Self::Region) -> Self::Region;
    fn shift(&mut self, region: &Self::Region, step: Cell) -> Self::Region;
    /// `seeds`, and the cells of `through` that lie in an unbroken line from one of them.
    fn fill(
        &mut self,
        seeds: &Self::Region,
        through: &Self::Region,
        direction: Cell,
    ) -> Self::Region;
}

/// One atom of a pattern, with its cells and how many times it may repeat. `least` is not negative.
#[derive(Clone)]
pub struct CountedAtom<R> {
    pub atom: Atom,
    pub region: R,
    pub least: i64,
    pub most: i64,
}

/// The context before the body, the body, and the context after it.
#[inline(always)]
pub fn sections<R>(parts: &[CountedAtom<R>]) -> [&[CountedAtom<R>]; 3] {
    let body = parts.iter().take_while(|part| part.atom.place == Place::Before).count();
    let after = parts.iter().take_while(|part| part.atom.place != Place::After).count();
    [&parts[..body], &parts[body..after], &parts[after..]]
}

/// No line on the board has more cells than this.
#[inline(always)]
pub fn longest_line(size: Size) -> i64 {
    size.height.max(size.width) as i64
}

#[inline(always)]
pub fn can_match<R>(parts: &[CountedAtom<R>], size: Size) -> bool {
    parts.iter().all(|part| {
        part.least <= part.most && (part.atom.beyond || part.least <= longest_line(size))
    })
}

/// The shifts `n` for which repeating `x &= x >> n` keeps the lowest bit of each run of `length`
/// bits that lie `stride` apart. Each shift doubles the length found so far, but adds at most
/// `most_per_shift` cells. Shifts that are not needed are zero.
pub fn doubling_shifts(length: usize, stride: usize, most_per_shift: usize) -> [usize; 3] {
    let mut found = 1;
    [(); 3].map(|()| {
        let more = found.min(length - found).min(most_per_shift);
        found += more;
        more * stride
    })
}

/// The cells from which a context matches, looking `outward`. Its outermost part comes first.
#[inline(always)]
fn context<'p, A: Algebra<Region: 'p>>(
    a: &mut A,
    parts: impl Iterator<Item = &'p CountedAtom<A::Region>>,
    outward: Cell,
) -> A::Region {
    let (inward, all, longest) = (scaled(outward, -1), a.all(), longest_line(a.size()));
    let mut fits = all.clone();
    // Whether the parts so far also match when they all lie beyond the edge.
    let mut fits_beyond = true;
    for part in parts {
        let reaches_beyond = fits_beyond && part.atom.beyond;
        let required = part.least.min(longest + 1);
        let optional = (part.most - part.least).min(longest + 1);
        let is_fill = optional > longest && !reaches_beyond;
        for step in 0..required + if is_fill { 0 } else { optional } {
            let here = a.and(&part.region, &fits);
            let next = if reaches_beyond {
                let failing = a.minus(&all, &here);
                let failing = a.shift(&failing, inward);
                a.minus(&all, &failing)
            } else {
                a.shift(&here, inward)
            };
            fits = if step < required { next } else { a.or(&fits, &next) };
        }
        if is_fill {
            let before_part = a.shift(&part.region, inward);
            fits = a.fill(&fits, &before_part, inward);
        }
        fits_beyond = reaches_beyond || fits_beyond && part.least == 0;
    }
    fits
}

/// The first cells of runs of one or more of `part` that end on a cell of `ends`.
#[inline(always)]
fn run_starts<A: Algebra>(
    a: &mut A,
    part: &CountedAtom<A::Region>,
    ends: &A::Region,
    back: Cell,
) -> A::Region {
    let least = part.least.max(1);
    let mut starts = a.and(&part.region, ends);
    if part.most >= longest_line(a.size()) && part.most > least {
        starts = a.fill(&starts, &part.region, back);
    } else {
        for _ in least..part.most {
            let earlier = a.shift(&starts, back);
            let earlier = a.and(&earlier, &part.region);
            starts = a.or(&starts, &earlier);
        }
    }
    // The other required cells are found by doubling. `block` has the starts of `length` in a row.
    let (mut block, mut length, mut needed) = (part.region.clone(), 1, least - 1);
    while needed > 0 {
        if needed & 1 == 1 {
            let earlier = a.shift(&starts, scaled(back, length));
            starts = a.and(&block, &earlier);
        }
        needed >>= 1;
        if needed > 0 {
            let earlier = a.shift(&block, scaled(back, length));
            block = a.and(&block, &earlier);
            length *= 2;
        }
    }
    starts
}

/// The cells at which a match along `direction` starts. The pattern must pass [`can_match`].
#[inline(always)]
pub fn starts<A: Algebra>(
    a: &mut A,
    [before, body, after]: [&[CountedAtom<A::Region>]; 3],
    direction: Cell,
) -> A::Region {
    let back = scaled(direction, -1);
    // The cells after which the body can end at once, while its later parts are all optional.
    let mut last_cells = Some(context(a, after.iter().rev(), direction));
    let mut starts: Option<A::Region> = None;
    for part in body.iter().rev().filter(|part| part.most > 0) {
        let ends = match (&starts, &last_cells) {
            (None, Some(last_cells)) => last_cells.clone(),
            (Some(starts), None) => a.shift(starts, back),
            (Some(starts), Some(last_cells)) => {
                let earlier = a.shift(starts, back);
                a.or(&earlier, last_cells)
            }
            (None, None) => a.none(),
        };
        let own = run_starts(a, part, &ends, back);
        starts = Some(match starts {
            Some(later) if part.least == 0 => a.or(&own, &later),
            _ => own,
        });
        if part.least > 0 {
            last_cells = None;
        }
    }
    let Some(starts) = starts else { return a.none() };
    let first_cells = context(a, before.iter(), back);
    a.and(&starts, &first_cells)
}

#[derive(Clone, Copy, PartialEq)]
enum Times {
    Once,
    Optional,
    Any,
}

/// How many steps [`covered`] takes, each of which keeps a region.
pub fn steps<R>(parts: &[CountedAtom<R>], size: Size) -> usize {
    parts.iter().map(|part| times(part, size).count()).sum()
}

#[inline(always)]
fn times<R>(part: &CountedAtom<R>, size: Size) -> impl DoubleEndedIterator<Item = Times> + use<R> {
    let (least, longest) = (part.least.min(longest_line(size) + 1), longest_line(size));
    let (rest, count) = if part.most >= longest && part.most > least {
        (Times::Any, 1)
    } else {
        (Times::Optional, part.most - least)
    };
    std::iter::repeat_n(Times::Once, least as usize)
        .chain(std::iter::repeat_n(rest, count.max(0) as usize))
}

/// The cells of all the matches along `direction`. The longest from each start covers the others,
/// so these are the cells that can be both reached from a start and continued to an end.
#[inline(always)]
pub fn covered<A: Algebra>(
    a: &mut A,
    [before, body, after]: [&[CountedAtom<A::Region>]; 3],
    direction: Cell,
) -> A::Region {
    if let [CountedAtom { least: 1, most: 1, .. }] = body {
        return starts(a, [before, body, after], direction);
    }
    let (back, size) = (scaled(direction, -1), a.size());
    let mut steps = Vec::new();
    let mut ends = context(a, after.iter().rev(), direction);
    // Whether `ends` has every cell that lies before one of its own, so that no fill can add any.
    let mut is_filled = after.is_empty();
    for part in body.iter().rev() {
        for times in times(part, size).rev() {
            let mut finishing = a.and(&part.region, &ends);
            if times == Times::Any && !is_filled {
                finishing = a.fill(&finishing, &part.region, back);
            }
            is_filled &= a.is_all(&part.region);
            let earlier = a.shift(&finishing, back);
            ends = if times == Times::Once { earlier } else { a.or(&ends, &earlier) };
            steps.push((times, finishing));
        }
    }
    let mut covered = a.none();
    let mut entries = context(a, before.iter(), back);
    for (times, finishing) in steps.iter().rev() {
        let mut taken = a.and(&entries, finishing);
        if *times == Times::Any {
            taken = a.fill(&taken, finishing, direction);
        }
        covered = a.or(&covered, &taken);
        let later = a.shift(&taken, direction);
        entries = if *times == Times::Once { later } else { a.or(&entries, &later) };
    }
    covered
}

/// The cells of a ray of rising bits before the first that is not in `run`, if that is in `stop`.
#[inline(always)]
pub fn flank_later(ray: u64, run: u64, stop: u64) -> u64 {
    let blockers = ray & !run;
    let closing = blockers & blockers.wrapping_neg() & stop;
    if closing == 0 { 0 } else { ray & (closing - 1) }
}

/// The same for a ray of falling bits.
#[inline(always)]
pub fn flank_earlier(ray: u64, run: u64, stop: u64) -> u64 {
    let closing = (1u64 << 63).unbounded_shr((ray & !run).leading_zeros()) & stop;
    ray & closing.wrapping_neg() << 1
}

impl<P: Plane> Algebra for &Geometry<P> {
    type Region = P;

    #[inline(always)]
    fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    fn all(&mut self) -> P {
        self.all.clone()
    }

    #[inline(always)]
    fn none(&mut self) -> P {
        P::empty()
    }

    #[inline(always)]
    fn and(&mut self, a: &P, b: &P) -> P {
        a.and(b)
    }

    #[inline(always)]
    fn or(&mut self, a: &P, b: &P) -> P {
        a.or(b)
    }

    #[inline(always)]
    fn minus(&mut self, a: &P, b: &P) -> P {
        a.minus(b)
    }

    #[inline(always)]
    fn shift(&mut self, region: &P, step: Cell) -> P {
        Geometry::shift(self, region, step)
    }

    #[inline(always)]
    fn fill(&mut self, seeds: &P, through: &P, direction: Cell) -> P {
        Geometry::fill(self, seeds, through, direction)
    }
}
