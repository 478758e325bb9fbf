//! How many cells of a region a shape covers, for many centres at once.

use std::ops::Range;

use super::geometry::Geometry;
use super::plane::Plane;
use super::shape::{Form, Shape};
use crate::ir::{Cell, Size};

const GROUP: usize = 8;

/// On a small board: the shape at every centre. Each group of centres has its first words side by
/// side, then its second words, so that one vector operation serves a group.
pub struct Masks {
    words: usize,
    groups: Vec<[u64; GROUP]>,
}

impl Masks {
    pub fn new<P: Plane>(geometry: &Geometry<P>, shape: &Shape) -> Masks {
        let cells = geometry.size.cells();
        let words = cells.div_ceil(64);
        let mut groups = vec![[0; GROUP]; cells.div_ceil(GROUP) * words];
        for centre in 0..cells {
            let placed = geometry.place(shape, geometry.size.cell(centre));
            (0..words).for_each(|word| {
                groups[centre / GROUP * words + word][centre % GROUP] = placed.word(word)
            });
        }
        Masks { words, groups }
    }

    pub fn fullest<P: Plane>(&self, geometry: &Geometry<P>, counted: &P, centres: &P) -> u32 {
        let is_everywhere = *centres == geometry.all;
        geometry.isa.run(
            #[inline(always)]
            |_| {
                let mut fullest = [0u64; GROUP];
                for (group, masks) in self.groups.chunks_exact(self.words).enumerate() {
                    let mut counts = [0u64; GROUP];
                    for (masks, word) in masks.iter().zip(counted.words().1) {
                        for lane in 0..GROUP {
                            counts[lane] += u64::from((masks[lane] & word).count_ones());
                        }
                    }
                    let wanted = if is_everywhere {
                        !0
                    } else {
                        centres.word(group / 8) >> (group % 8 * GROUP)
                    };
                    for lane in 0..GROUP {
                        fullest[lane] =
                            fullest[lane].max(counts[lane] & (wanted >> lane & 1).wrapping_neg());
                    }
                }
                fullest.into_iter().max().unwrap_or(0) as u32
            },
        )
    }
}

/// On a large board: prefix sums, built when first needed.
pub struct Counts<'a, P> {
    geometry: &'a Geometry<P>,
    counted: &'a P,
    /// `None` for every cell.
    centres: Option<&'a P>,
    /// The count above and left of each corner.
    blocks: Vec<i32>,
    wedges: Option<Wedges>,
    /// The counts for one row of centres.
    row: Vec<i32>,
    passes: usize,
}

/// A diamond is a square in the coordinates `row + col` and `row - col`. These are the prefix sums
/// in those coordinates: counts of wedges that open upwards.
struct Wedges {
    /// With its point on a cell. Rows have a spare column, like those of `between`.
    on_cell: Vec<i32>,
    /// With its point between a cell and the one to its left.
    between: Vec<i32>,
    /// A wedge whose point is off the board is cut by one diagonal or by two separate ones:
    /// the cells with `row + col < i`, and those with `col - row >= i - (height - 1)`.
    rising: Vec<i32>,
    falling: Vec<i32>,
}

/// Adds `sign * table[start + i]` to each `row[i]`; the table's ends continue for ever.
#[inline(always)]
fn accumulate(row: &mut [i32], sign: i32, table: &[i32], start: i64) {
    let length = row.len() as i64;
    let (before, inside) =
        ((-start).clamp(0, length), (table.len() as i64 - start).clamp(0, length));
    let (head, rest) = row.split_at_mut(before as usize);
    let (middle, tail) = rest.split_at_mut((inside - before).max(0) as usize);
    head.iter_mut().for_each(|count| *count += sign * table[0]);
    tail.iter_mut().for_each(|count| *count += sign * table[table.len() - 1]);
    let values = &table[(start.max(0) as usize).min(table.len())..];
    middle.iter_mut().zip(values).for_each(|(count, value)| *count += sign * value);
}

#[inline(always)]
fn unpack_row<P: Plane>(region: &P, start: usize, row: &mut [i32]) {
    for (chunk, cells) in row.chunks_mut(32).enumerate() {
        let at = start + 32 * chunk;
        let bits = (region.word(at / 64) >> (at % 64)
            | region.word(at / 64 + 1) << 1 << (63 - at % 64)) as u32;
        cells.iter_mut().enumerate().for_each(|(bit, cell)| *cell = (bits >> bit & 1) as i32);
    }
}

impl Wedges {
    #[inline(always)]
    fn new<P: Plane>(region: &P, Size { height, width }: Size) -> Wedges {
        let stride = width + 1;
        let (mut on_cell, mut between) =
            (Vec::with_capacity(height * stride), Vec::with_capacity(height * stride));
        let (mut rising, mut falling) = (vec![0; height + width + 1], vec![0; height + width + 1]);
        let (mut cells, mut wedges) = (vec![0; stride], vec![0; stride]);
        for row in 0..height {
            unpack_row(region, row * width, &mut cells[..width]);
            // So far, each diagonal holds its own count down to this row.
            let (rising, falling) =
                (&mut rising[row + 1..][..stride], &mut falling[height - 1 - row..][..stride]);
            for ((wedge, diagonal), cell) in wedges.iter_mut().zip(rising).zip(&cells) {
                *diagonal += cell;
                *wedge += *diagonal;
            }
            on_cell.extend_from_slice(&wedges);
            for ((wedge, diagonal), cell) in wedges[1..].iter_mut().zip(falling).zip(&cells) {
                *diagonal += cell;
                *wedge += *diagonal;
            }
            between.extend_from_slice(&wedges);
        }
        (1..rising.len()).for_each(|i| rising[i] += rising[i - 1]);
        (1..falling.len()).rev().for_each(|i| falling[i - 1] += falling[i]);
        Wedges { on_cell, between, rising, falling }
    }

    #[inline(always)]
    fn diamonds(&self, counts: &mut [i32], size: Size, row: i64, radius: i64) {
        let (height, width) = (size.height as i64, size.width as i64);
        let line = |table: &'_ [i32], row: i64| -> Range<usize> {
            let start = (row * (width + 1)) as usize;
            start..(start + size.width + 1).min(table.len())
        };
        let (top, bottom) = (row - radius - 1, row + radius);
        if top >= 0 {
            accumulate(counts, 1, &self.on_cell[line(&self.on_cell, top)], 0);
        }
        if bottom < height {
            accumulate(counts, 1, &self.on_cell[line(&self.on_cell, bottom)], 0);
        } else {
            accumulate(counts, 1, &self.rising, bottom + 1);
            accumulate(counts, 1, &self.falling, height - 1 - bottom);
            accumulate(counts, -1, &self.falling[..1], 0);
        }
        if row == 0 {
            return;
        }
        let between = &self.between[line(&self.between, row - 1)];
        let (off_left, inside) = counts.split_at_mut(radius.min(width) as usize);
        accumulate(off_left, -1, &self.rising, row - radius);
        accumulate(inside, -1, between, 0);
        let first_off = (width - radius).max(0);
        let (inside, off_right) = counts.split_at_mut(first_off as usize);
        accumulate(inside, -1, between, radius + 1);
        accumulate(off_right, -1, &self.falling, first_off + radius + 1 - row + height - 1);
    }
}

impl<'a, P: Plane> Counts<'a, P> {
    pub fn new(geometry: &'a Geometry<P>, counted: &'a P, centres: &'a P) -> Self {
        let centres = (P::IS_LARGE && *centres != geometry.all).then_some(centres);
        Self {
            geometry,
            counted,
            centres,
            blocks: Vec::new(),
            wedges: None,
            row: Vec::new(),
            passes: 0,
        }
    }

    pub fn work(&self) -> usize {
        self.passes * (4 + self.geometry.size.width / 64)
    }

    pub fn has_centre_in(&self, row: usize) -> bool {
        let width = self.geometry.size.width;
        self.centres.is_none_or(|centres| {
            (row * width..(row + 1) * width).any(|cell| centres.contains(cell))
        })
    }

    /// No window centred in `rows` holds more than this; for one row, some window holds as many.
    pub fn fullest(&mut self, shape: &Shape, rows: Range<usize>) -> u32 {
        let size = self.geometry.size;
        let middle = rows.start.midpoint(rows.end - 1);
        let (up, down) = ((middle - rows.start) as i32, (rows.end - 1 - middle) as i32);
        self.row.clear();
        self.row.resize(size.width, 0);
        self.geometry.isa.run(
            #[inline(always)]
            |_| {
                let taller = |low: Cell, high: Cell| {
                    (Cell::new(low.row - up, low.col), Cell::new(high.row + down, high.col))
                };
                match shape.form {
                    Form::Diamond(radius) => {
                        self.passes += 1;
                        if self.wedges.is_none() {
                            self.wedges = Some(Wedges::new(self.counted, size));
                        }
                        if let Some(wedges) = &self.wedges {
                            wedges.diamonds(
                                &mut self.row,
                                size,
                                middle as i64,
                                i64::from(radius + down),
                            );
                        }
                    }
                    Form::Block(low, high) => self.add_block(middle, taller(low, high)),
                    Form::Drawn if rows.len() > 1 => {
                        self.add_block(middle, taller(shape.corners().0, shape.corners().1))
                    }
                    Form::Drawn => {
                        for run in shape.runs() {
                            self.add_block(
                                middle,
                                (Cell::new(run.row, run.first), Cell::new(run.row, run.last)),
                            );
                        }
                    }
                }
                if let Some(centres) = self.centres.filter(|_| rows.len() == 1) {
                    let counts = self.row.iter_mut().zip(middle * size.width..);
                    counts.for_each(|(count, cell)| *count *= i32::from(centres.contains(cell)));
                }
                let mut fullest = 0;
                for &count in &self.row {
                    fullest = fullest.max(count);
                }
                fullest as u32
            },
        )
    }

    #[inline(always)]
    fn add_block(&mut self, row: usize, (low, high): (Cell, Cell)) {
        let Size { height, width } = self.geometry.size;
        if self.blocks.is_empty() {
            self.blocks = prefix_sums(self.counted, self.geometry.size);
        }
        self.passes += 1;
        for (offset, sign) in [(high.row + 1, 1), (low.row, -1)] {
            let line = (row as i64 + i64::from(offset)).clamp(0, height as i64) as usize;
            let sums = &self.blocks[line * (width + 1)..][..width + 1];
            accumulate(&mut self.row, sign, sums, i64::from(high.col) + 1);
            accumulate(&mut self.row, -sign, sums, low.col.into());
        }
    }
}

fn prefix_sums<P: Plane>(region: &P, Size { height, width }: Size) -> Vec<i32> {
    let mut line = vec![0; width + 1];
    let (mut sums, mut cells) = (Vec::with_capacity((height + 1) * (width + 1)), vec![0; width]);
    sums.extend_from_slice(&line);
    for row in 0..height {
        unpack_row(region, row * width, &mut cells);
        let mut in_row = 0;
        for (sum, cell) in line[1..].iter_mut().zip(&cells) {
            in_row += cell;
            *sum += in_row;
        }
        sums.extend_from_slice(&line);
    }
    sums
}
