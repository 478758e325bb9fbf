//! A short pattern on a board of a few words: its starts are one AND of shifted copies of its
//! atoms, with every shift and mask worked out in advance. Only its last run may vary in length.

use super::geometry::{Geometry, scaled, stride};
use super::plane::Plane;
use super::scan::Scan;
use crate::ir::{Atom, Cell, Place};
use crate::simd::{Isa, WideShift};

const WORDS: usize = 8;
const MOST_CELLS: i64 = 12;

type Words = [u64; WORDS];

/// One atom, or its complement, and how many cells in a row it takes.
pub struct Link {
    pub atom: Atom,
    /// The machine's slot that holds it.
    pub region: usize,
    pub negated: bool,
    pub count: i64,
}

/// What one cell of the pattern asks of a start.
#[repr(align(64))]
struct Term {
    /// The starts from which that cell is beyond the edge, if it may be.
    excused: Words,
    /// Brings that cell's bit to the start.
    shift: WideShift,
    flip: u64,
    region: usize,
}

/// A quick test for a run of the pattern's longest atom anywhere, which most boards fail.
struct Sieve {
    region: usize,
    flip: u64,
    /// For each direction, the shifts that find a run by doubling; zeros stand for none.
    shifts: Vec<[u64; 3]>,
}

impl Sieve {
    fn new(links: &[Link], strides: impl Iterator<Item = usize>) -> Sieve {
        let longest = links
            .iter()
            .max_by_key(|link| (!link.atom.beyond, link.count))
            .expect("a pattern has a body");
        let shifts = strides.map(|stride| {
            let mut found = 1;
            [(); 3].map(|()| {
                let more = found.min(longest.count as usize - found).min(63 / stride.max(1));
                found += more;
                (more * stride) as u64
            })
        });
        Sieve {
            region: longest.region,
            flip: u64::from(longest.negated).wrapping_neg(),
            shifts: shifts.collect(),
        }
    }
}

pub struct Chain {
    sieve: Sieve,
    pub directions: Vec<Cell>,
    length: i32,
    /// The slot of the region through which a match goes on as far as it can, if it does.
    run: Option<usize>,
    /// For each direction, the starts from which every cell that must be on the board is.
    possible: Vec<Words>,
    /// For each direction in turn, one for each of the pattern's cells.
    terms: Vec<Term>,
    cells: usize,
}

#[inline(always)]
fn all_words<P: Plane>(region: &P) -> Words {
    std::array::from_fn(|word| region.word(word))
}

impl Chain {
    pub fn suits<P: Plane>(links: &[Link], directions: usize) -> bool {
        let is_short = links.iter().all(|link| (1..=MOST_CELLS).contains(&link.count))
            && links.iter().map(|link| link.count).sum::<i64>() <= MOST_CELLS;
        !P::IS_LARGE && is_short && directions <= 16
    }

    pub fn new<P: Plane>(
        geometry: &Geometry<P>,
        links: &[Link],
        directions: Vec<Cell>,
        run: Option<usize>,
    ) -> Chain {
        let counts = |place| {
            links.iter().filter(move |link| link.atom.place == place).map(|link| link.count)
        };
        let (mut possible, mut terms) = (Vec::new(), Vec::new());
        for &direction in &directions {
            let mut starts = geometry.all.clone();
            let cells =
                links.iter().flat_map(|link| std::iter::repeat_n(link, link.count as usize));
            for (link, offset) in cells.zip(-counts(Place::Before).sum::<i64>() as i32..) {
                let on_board = geometry.shift(&geometry.all, scaled(direction, -offset));
                let by = if on_board.is_empty() {
                    0
                } else {
                    stride(geometry.size, scaled(direction, offset))
                };
                let excused =
                    if link.atom.beyond { geometry.all.minus(&on_board) } else { P::empty() };
                starts = starts.and(&on_board.or(&excused));
                terms.push(Term {
                    excused: all_words(&excused),
                    region: link.region,
                    shift: WideShift::down(by),
                    flip: u64::from(link.negated).wrapping_neg(),
                });
            }
            possible.push(all_words(&starts));
        }
        let (length, cells) = (
            counts(Place::Body).sum::<i64>() as i32,
            links.iter().map(|link| link.count as usize).sum(),
        );
        let sieve = Sieve::new(
            links,
            directions.iter().map(|&step| stride(geometry.size, step).unsigned_abs()),
        );
        Chain { sieve, directions, length, run, possible, terms, cells }
    }

    /// Fills in the scan from the machine's regions.
    #[inline(always)]
    pub fn find<P: Plane>(&self, isa: Isa, regions: &[P], scan: &mut Scan<P>) {
        let mut sieved = all_words(&regions[self.sieve.region]);
        sieved.iter_mut().for_each(|word| *word ^= self.sieve.flip);
        // Every direction is sieved before the first branch, which is often mispredicted.
        let mut passing = 0u32;
        for shifts in self.sieve.shifts.iter().rev() {
            passing = passing << 1 | u32::from(isa.survives_shifts(&sieved, shifts));
        }
        (scan.count, scan.first, scan.found_along, scan.any) = (0, None, 0, None);
        while passing != 0 {
            let index = passing.trailing_zeros() as usize;
            passing &= passing - 1;
            let found = self.starts(isa, regions, index);
            let mut is_set = found;
            is_set.iter_mut().for_each(|word| *word = u64::from(*word != 0).wrapping_neg());
            let word = isa.signs(&is_set).trailing_zeros() as usize;
            let Some(bits) = found.get(word) else { continue };
            let own = (64 * word + bits.trailing_zeros() as usize, index);
            scan.first = Some(scan.first.map_or(own, |first| first.min(own)));
            scan.count += found.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            scan.starts[index] = P::from_words(0, &found);
            scan.found_along |= 1 << index;
            scan.run = self.run.map(|slot| regions[slot].clone());
        }
    }

    /// A scan for [`Self::find`] to fill in.
    #[cold]
    pub fn scan<P: Plane>(&self) -> Scan<P> {
        let (directions, starts) =
            (self.directions.clone(), vec![P::empty(); self.directions.len()]);
        Scan { length: Some(self.length), directions, starts, ..Scan::default() }
    }

    #[inline(always)]
    fn starts<P: Plane>(&self, isa: Isa, regions: &[P], direction: usize) -> Words {
        let mut found = self.possible[direction];
        for term in &self.terms[direction * self.cells..][..self.cells] {
            let shifted = match regions[term.region].words().1.try_into() {
                Ok(words) => isa.shift(words, &term.shift),
                Err(_) => isa.shift(&all_words(&regions[term.region]), &term.shift),
            };
            for word in 0..WORDS {
                found[word] &= shifted[word] ^ term.flip | term.excused[word];
            }
        }
        found
    }
}
