//! How many cells of a region a shape covers on a large board, for a row of centres at once.

use std::ops::Range;

use crate::engines::kernel::bitboards::geometry::Geometry;
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::{Form, Shape};
use crate::ir::{Cell, Size, meter};
use crate::support::simd::vectorised;

/// Prefix sums, built when first needed.
pub struct Counts<'a, P> {
    geometry: &'a Geometry<P>,
    counted: &'a P,
    /// The cells on which a window may be centred. `None` allows every cell.
    centres: Option<&'a P>,
    /// The count above and left of each corner.
    blocks: Vec<i32>,
    wedges: Option<Wedges>,
    /// The counts for one row of centres.
    row: Vec<i32>,
}

/// A diamond is a square in the coordinates `row + col` and `row - col`. These are the prefix sums
/// in those coordinates: counts of wedges that open upwards.
struct Wedges {
    /// The wedges whose point is on a cell. Rows have a spare column, like those of `between`.
    on_cell: Vec<i32>,
    /// The wedges whose point is between a cell and the one to its left.
    between: Vec<i32>,
    /// A wedge whose point is off the board is cut by one diagonal or by two separate ones:
    /// the cells with `row + col <= i - middle`, and those with `col - row >= i - middle`.
    rising: Vec<i32>,
    falling: Vec<i32>,
    middle: i64,
    /// The count of the whole region.
    total: i32,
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
    fn new<P: Plane>(region: &P, Size { height, width, .. }: Size) -> Wedges {
        let stride = width + 1;
        let (mut on_cell, mut between) =
            (Vec::with_capacity(height * stride), Vec::with_capacity(height * stride));
        let middle = 3 * (height + width) + 2;
        let (mut rising, mut falling) = (vec![0; 2 * middle], vec![0; 2 * middle]);
        let (mut cells, mut wedges) = (vec![0; stride], vec![0; stride]);
        for row in 0..height {
            unpack_row(region, row * width, &mut cells[..width]);
            // So far, each diagonal holds its own count down to this row.
            let (rising, falling) =
                (&mut rising[middle + row..][..stride], &mut falling[middle - row..][..stride]);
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
        Wedges { total: falling[0], on_cell, between, rising, falling, middle: middle as i64 }
    }

    /// Fills `counts` for the centres of one row, and gives the greatest.
    #[inline(always)]
    fn diamonds(&self, counts: &mut [i32], size: Size, row: i64, radius: i64) -> i32 {
        let (height, width) = (size.height as i64, size.width as i64);
        let radius = radius.min(height + width);
        let (top, bottom, zeros) = (row - radius - 1, row + radius, &self.rising[..]);
        let (first_inside, first_off) = (radius.min(width), (width - radius).max(0));
        let cuts = [0, first_inside.min(first_off), first_inside.max(first_off), width];
        let mut fullest = 0;
        for stretch in 0..3 {
            let (col, end) = (cuts[stretch], cuts[stretch + 1]);
            let at = |row: i64, col: i64| (row * (width + 1) + col) as usize;
            let rising = |sum: i64| &self.rising[(self.middle + sum) as usize..];
            let falling = |difference: i64| &self.falling[(self.middle + difference) as usize..];
            let above = if top < 0 { zeros } else { &self.on_cell[at(top, col)..] };
            let (left, right) = match (row, col < radius, col >= first_off) {
                (0, ..) => (zeros, zeros),
                (_, is_off_left, is_off_right) => (
                    if is_off_left {
                        rising(row - 1 + col - radius)
                    } else {
                        &self.between[at(row - 1, col - radius)..]
                    },
                    if is_off_right {
                        falling(col + radius + 1 - row)
                    } else {
                        &self.between[at(row - 1, col + radius + 1)..]
                    },
                ),
            };
            let counts = &mut counts[col as usize..end as usize];
            let n = counts.len();
            let (above, left, right) = (&above[..n], &left[..n], &right[..n]);
            if bottom < height {
                let below = &self.on_cell[at(bottom, col)..][..n];
                for i in 0..n {
                    counts[i] = above[i] + below[i] - left[i] - right[i];
                    fullest = fullest.max(counts[i]);
                }
            } else {
                // Below the board, a wedge is what two diagonals leave, less the whole.
                let (one, other) = (&rising(bottom + col)[..n], &falling(col - bottom)[..n]);
                for i in 0..n {
                    counts[i] = above[i] + one[i] + other[i] - self.total - left[i] - right[i];
                    fullest = fullest.max(counts[i]);
                }
            }
        }
        fullest
    }
}

impl<'a, P: Plane> Counts<'a, P> {
    pub fn new(geometry: &'a Geometry<P>, counted: &'a P, centres: &'a P) -> Self {
        let centres = (P::IS_LARGE && *centres != geometry.all).then_some(centres);
        Self { geometry, counted, centres, blocks: Vec::new(), wedges: None, row: Vec::new() }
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
        if !matches!(shape.form, Form::Diamond(_)) {
            self.row.clear();
        }
        self.row.resize(size.width, 0);
        vectorised!(self.geometry.isa, |_| {
            let taller = |low: Cell, high: Cell| {
                (Cell::new(low.row - up, low.col), Cell::new(high.row + down, high.col))
            };
            match shape.form {
                Form::Diamond(radius) => {
                    meter::tick(40 + size.width / 2);
                    if self.wedges.is_none() {
                        self.wedges = Some(Wedges::new(self.counted, size));
                    }
                    if let Some(wedges) = &self.wedges {
                        let radius = i64::from(radius + down);
                        let fullest = wedges.diamonds(&mut self.row, size, middle as i64, radius);
                        if self.centres.is_none() {
                            return fullest as u32;
                        }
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
        },)
    }

    #[inline(always)]
    fn add_block(&mut self, row: usize, (low, high): (Cell, Cell)) {
        let Size { height, width, .. } = self.geometry.size;
        if self.blocks.is_empty() {
            self.blocks = prefix_sums(self.counted, self.geometry.size);
        }
        meter::tick(40 + width / 2);
        for (offset, sign) in [(high.row + 1, 1), (low.row, -1)] {
            let line = (row as i64 + i64::from(offset)).clamp(0, height as i64) as usize;
            let sums = &self.blocks[line * (width + 1)..][..width + 1];
            accumulate(&mut self.row, sign, sums, i64::from(high.col) + 1);
            accumulate(&mut self.row, -sign, sums, low.col.into());
        }
    }
}

fn prefix_sums<P: Plane>(region: &P, Size { height, width, .. }: Size) -> Vec<i32> {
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
