//! A short pattern of fixed length on a board of a few words: its starts are one AND of shifted
//! copies of its atoms, with every shift and mask worked out in advance.

use super::geometry::{Geometry, scaled, stride};
use super::plane::Plane;
use crate::ir::{Atom, Cell, Place};
use crate::simd::{WideShift, vectorised};

const WORDS: usize = 8;
const MOST_CELLS: i64 = 12;

type Words = [u64; WORDS];

/// One atom, or its complement, and how many cells in a row it takes.
pub struct Link {
    pub atom: Atom,
    /// Its index among the regions.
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

pub struct Chain {
    pub directions: Vec<Cell>,
    pub length: i32,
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
    pub fn new<P: Plane>(
        geometry: &Geometry<P>,
        links: &[Link],
        directions: Vec<Cell>,
    ) -> Option<Chain> {
        let counts = |place| {
            links.iter().filter(move |link| link.atom.place == place).map(|link| link.count)
        };
        let is_short = links.iter().all(|link| (1..=MOST_CELLS).contains(&link.count))
            && links.iter().map(|link| link.count).sum::<i64>() <= MOST_CELLS;
        if P::IS_LARGE || !is_short || directions.len() > 16 {
            return None;
        }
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
        Some(Chain { directions, length, possible, terms, cells })
    }

    /// Fills `starts` for each direction. Gives their union, and how many matches there are.
    #[inline(always)]
    pub fn find<P: Plane>(
        &self,
        geometry: &Geometry<P>,
        regions: &[P],
        starts: &mut [P],
    ) -> (P, usize) {
        vectorised!(geometry.isa, |isa| {
            let mut terms = self.terms.chunks_exact(self.cells);
            let (mut any, mut counts) = ([0; WORDS], [0; WORDS]);
            for ((possible, terms), starts) in self.possible.iter().zip(&mut terms).zip(starts) {
                let mut found = *possible;
                for term in terms {
                    let shifted = match regions[term.region].words().1.try_into() {
                        Ok(words) => isa.shift(words, &term.shift),
                        Err(_) => isa.shift(&all_words(&regions[term.region]), &term.shift),
                    };
                    for word in 0..WORDS {
                        found[word] &= shifted[word] ^ term.flip | term.excused[word];
                    }
                }
                for word in 0..WORDS {
                    any[word] |= found[word];
                    counts[word] += u64::from(found[word].count_ones());
                }
                *starts = P::from_words(0, &found);
            }
            (P::from_words(0, &any), counts.iter().sum::<u64>() as usize)
        })
    }
}
