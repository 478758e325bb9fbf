//! A short pattern on a board of a few words: its starts are one AND of shifted copies of its
//! atoms, with every shift and mask worked out in advance. Only its last run may vary in length.

use super::lines::doubling_shifts;
use super::scan::Scan;
use crate::engines::kernel::bitboards::geometry::{Geometry, scaled, stride};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::ir::{Atom, Cell, Place};
use crate::support::simd::{Isa, WideShift};

const WORDS: usize = 8;
const MOST_CELLS: i64 = 12;

type Words = [u64; WORDS];

/// One atom, or its complement, and how many cells in a row it takes.
#[derive(PartialEq)]
pub struct FixedAtom {
    pub atom: Atom,
    /// Which of the pattern's regions is the atom's.
    pub region: usize,
    pub negated: bool,
    pub count: i64,
}

/// The test that one cell of the pattern makes of every possible start at once.
#[repr(align(64))]
struct CellTest {
    /// The starts that pass anyway, since the cell lies beyond the edge and is allowed to.
    excused: Words,
    /// Moves the cell's bit to the place of the start.
    shift: WideShift,
    /// All ones if the atom is negated, to invert its region.
    flip: u64,
    region: usize,
}

/// A quick test for a run of the pattern's longest atom anywhere, which most boards fail.
struct Prefilter {
    region: usize,
    /// All ones if the atom is negated, to invert its region.
    flip: u64,
    /// For each direction, the shifts that find a run by doubling; zeros stand for none.
    shifts: Vec<[u64; 3]>,
}

impl Prefilter {
    fn new(atoms: &[FixedAtom], strides: impl Iterator<Item = usize>) -> Prefilter {
        let longest = atoms
            .iter()
            .max_by_key(|fixed| (!fixed.atom.beyond, fixed.count))
            .expect("a pattern has a body");
        let shifts = strides.map(|stride| {
            // One shift moves bits by less than a word.
            doubling_shifts(longest.count as usize, stride, 63 / stride.max(1))
                .map(|bits| bits as u64)
        });
        Prefilter {
            region: longest.region,
            flip: u64::from(longest.negated).wrapping_neg(),
            shifts: shifts.collect(),
        }
    }
}

/// What is left after `x &= x >> n` for each `n`.
#[inline(always)]
fn doubled(isa: Isa, words: &Words, shifts: &[u64; 3]) -> Words {
    let mut left = *words;
    for &bits in shifts {
        left = isa.and(&left, &isa.lowered(&left, bits));
    }
    left
}

#[inline(always)]
fn nonzero_words(isa: Isa, words: &Words) -> u8 {
    let mut is_set = *words;
    is_set.iter_mut().for_each(|word| *word = u64::from(*word != 0).wrapping_neg());
    isa.signs(&is_set)
}

/// A pattern that is prepared for one board size and one set of directions.
pub struct ShortPattern {
    prefilter: Prefilter,
    cell_tests: CellTests,
    pub directions: Vec<Cell>,
    /// How many cells a match has, before a last run that may go on.
    length: i32,
    /// The index of the region through which a match goes on as far as it can, if it does.
    run: Option<usize>,
}

/// The tests that a start must pass, one for each cell of the pattern in each direction.
struct CellTests {
    /// For each direction, the starts that leave every cell on the board that has to be.
    possible: Vec<Words>,
    /// The tests of the first direction, then those of the second, and so on.
    tests: Vec<CellTest>,
    /// How many tests each direction has.
    cells: usize,
}

#[inline(always)]
fn all_words<P: Plane>(region: &P) -> Words {
    std::array::from_fn(|word| region.word(word))
}

impl ShortPattern {
    /// Whether the board and the pattern are small enough for this method.
    pub fn suits<P: Plane>(atoms: &[FixedAtom], directions: usize) -> bool {
        let is_short = atoms.iter().all(|fixed| (1..=MOST_CELLS).contains(&fixed.count))
            && atoms.iter().map(|fixed| fixed.count).sum::<i64>() <= MOST_CELLS;
        !P::IS_LARGE && is_short && directions <= 16
    }

    pub fn new<P: Plane>(
        geometry: &Geometry<P>,
        atoms: &[FixedAtom],
        directions: Vec<Cell>,
        run: Option<usize>,
    ) -> ShortPattern {
        let prefilter = Prefilter::new(
            atoms,
            directions.iter().map(|&step| stride(geometry.size, step).unsigned_abs()),
        );
        let cell_tests = CellTests::new(geometry, atoms, &directions);
        ShortPattern {
            prefilter,
            cell_tests,
            directions,
            length: cells_in(atoms, Place::Body),
            run,
        }
    }

    /// Fills in the scan from the pattern's regions.
    #[inline(always)]
    pub fn find<P: Plane>(&self, isa: Isa, regions: &[P], scan: &mut Scan<P>) {
        if let Some(run) = self.run {
            scan.run = Some(regions[run].clone());
        }
        let mut filtered = all_words(&regions[self.prefilter.region]);
        filtered.iter_mut().for_each(|word| *word ^= self.prefilter.flip);
        // The cells on which no match starts so far, and those on which no two do.
        let (mut unused, mut unshared) = ([!0; WORDS], [!0; WORDS]);
        for (index, (shifts, starts)) in
            self.prefilter.shifts.iter().zip(&mut scan.starts).enumerate()
        {
            if nonzero_words(isa, &doubled(isa, &filtered, shifts)) == 0 {
                *starts = P::empty();
                continue;
            }
            let found = self.cell_tests.starts(isa, regions, index);
            unshared = isa.minus(&unshared, &isa.minus(&found, &unused));
            unused = isa.minus(&unused, &found);
            *starts = P::from_words(0, &found);
        }
        let any = isa.minus(&[!0; WORDS], &unused);
        let word = nonzero_words(isa, &any).trailing_zeros() as usize % WORDS;
        (scan.first, scan.any) = (64 * word + any[word].trailing_zeros() as usize, None);
        scan.count = match nonzero_words(isa, &isa.minus(&[!0; WORDS], &unshared)) {
            0 => any.iter().map(|word| word.count_ones() as usize).sum(),
            _ => scan.starts.iter().map(P::count).sum(),
        };
    }

    /// A scan for [`Self::find`] to fill in.
    #[cold]
    pub fn scan<P: Plane>(&self) -> Scan<P> {
        let (directions, starts) =
            (self.directions.clone(), vec![P::empty(); self.directions.len()]);
        Scan { length: Some(self.length), directions, starts, ..Scan::default() }
    }
}

/// How many cells the body of a pattern, or one of its contexts, takes.
fn cells_in(atoms: &[FixedAtom], place: Place) -> i32 {
    atoms.iter().filter(|fixed| fixed.atom.place == place).map(|fixed| fixed.count as i32).sum()
}

impl CellTests {
    fn new<P: Plane>(
        geometry: &Geometry<P>,
        atoms: &[FixedAtom],
        directions: &[Cell],
    ) -> CellTests {
        let (mut possible, mut tests) = (Vec::new(), Vec::new());
        for &direction in directions {
            let mut starts = geometry.all.clone();
            let cells =
                atoms.iter().flat_map(|fixed| std::iter::repeat_n(fixed, fixed.count as usize));
            for (fixed, offset) in cells.zip(-cells_in(atoms, Place::Before)..) {
                let on_board = geometry.shift(&geometry.all, scaled(direction, -offset));
                let by = if on_board.is_empty() {
                    0
                } else {
                    stride(geometry.size, scaled(direction, offset))
                };
                let excused =
                    if fixed.atom.beyond { geometry.all.minus(&on_board) } else { P::empty() };
                starts = starts.and(&on_board.or(&excused));
                tests.push(CellTest {
                    excused: all_words(&excused),
                    region: fixed.region,
                    shift: WideShift::down(by),
                    flip: u64::from(fixed.negated).wrapping_neg(),
                });
            }
            possible.push(all_words(&starts));
        }
        CellTests { possible, tests, cells: atoms.iter().map(|fixed| fixed.count as usize).sum() }
    }

    #[inline(always)]
    fn starts<P: Plane>(&self, isa: Isa, regions: &[P], direction: usize) -> Words {
        let mut found = self.possible[direction];
        for test in &self.tests[direction * self.cells..][..self.cells] {
            let shifted = match regions[test.region].words().1.try_into() {
                Ok(words) => isa.shift(words, &test.shift),
                Err(_) => isa.shift(&all_words(&regions[test.region]), &test.shift),
            };
            for word in 0..WORDS {
                found[word] &= shifted[word] ^ test.flip | test.excused[word];
            }
        }
        found
    }
}
