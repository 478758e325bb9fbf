//! Runs instructions over rows of lanes.

use super::graph::{Binary, Line, Rays, Step};
use super::row::{LANES, Row, truth};
use crate::kernel::lines::{flank_earlier, flank_later};
use crate::kernel::numbers::specialised;
use crate::simd::{Isa, vectorised};

/// What is done with a shifted word and the further operands `c` and `d`.
#[derive(Clone, Copy)]
pub enum Joined {
    Alone,
    And,
    Or,
    /// `c & !shifted`
    Removed,
    /// `shifted & c | d`
    AndOr,
}

/// As the graph's kinds of node.
pub enum Work {
    Copy,
    Binary(Binary),
    Shift {
        bits: u32,
        mask: u64,
        joined: Joined,
    },
    Select,
    Count,
    Flank(Vec<Line>),
    PastRuns(Vec<Line>),
    Flood(Vec<Step>),
    WideFlank(Rays),
    /// These directly follow the instruction whose result they read.
    ResultWord(usize),
}

pub struct Instruction {
    work: Work,
    target: usize,
    /// The first four operands; a missing one repeats the first.
    near: [usize; 4],
    operands: Vec<usize>,
}

impl Instruction {
    pub fn new(work: Work, target: usize, operands: Vec<usize>) -> Self {
        Self {
            work,
            target,
            near: std::array::from_fn(|i| *operands.get(i).unwrap_or(&operands[0])),
            operands,
        }
    }

    /// The target and the first `N` operands, the last repeated. None of them is the target.
    #[inline(always)]
    fn rows<'r, const N: usize>(&self, rows: &'r mut [Row]) -> (&'r mut Row, [&'r Row; 4]) {
        let (before, rest) = rows.split_at_mut(self.target);
        let (target, after) = rest.split_first_mut().expect("every target has a row");
        let (before, after): (&[Row], &[Row]) = (before, after);
        let row = |index: usize| {
            let row = self.near[index.min(N - 1)];
            before.get(row).unwrap_or_else(|| &after[row - self.target - 1])
        };
        (target, [row(0), row(1), row(2), row(3)])
    }
}

/// Sets each lane of `target` from its old word and those of the operands.
#[inline(always)]
fn each_lane(target: &mut Row, [a, b, c, d]: [&Row; 4], op: impl Fn(u64, [u64; 4]) -> u64) {
    for lane in 0..LANES {
        target.0[lane] = op(target.0[lane], [a.0[lane], b.0[lane], c.0[lane], d.0[lane]]);
    }
}

pub struct Vm {
    pub isa: Isa,
    pub rows: Vec<Row>,
    /// The last result of several words, with an empty one on each side.
    result: Vec<Row>,
}

#[inline(always)]
fn funnel(high: u64, low: u64, bits: u32) -> u64 {
    high.wrapping_shl(bits) | low.wrapping_shr(64 - bits)
}

/// The cells one step on from each run of up to eight `open` cells that starts next to a seed.
#[inline(always)]
fn past_runs(seeds: u64, open: u64, moved: impl Fn(u64, u32) -> u64) -> u64 {
    let mut reached = open & moved(seeds, 1);
    reached |= open & moved(reached, 1);
    let pairs = open & moved(open, 1);
    reached |= pairs & moved(reached, 2);
    reached |= pairs & moved(pairs, 2) & moved(reached, 4);
    moved(reached, 1)
}

/// Adds to `target` what `rising` and `falling` find along one line, in a single pass.
#[inline(always)]
fn along(
    line: Line,
    target: &mut Row,
    operands: [&Row; 4],
    rising: impl Fn([u64; 4]) -> u64,
    falling: impl Fn([u64; 4]) -> u64,
) {
    match (line.rises, line.falls) {
        (true, true) => {
            each_lane(target, operands, |union, words| union | rising(words) | falling(words))
        }
        (true, false) => each_lane(target, operands, |union, words| union | rising(words)),
        _ => each_lane(target, operands, |union, words| union | falling(words)),
    }
}

#[inline(always)]
fn all_past_runs(target: &mut Row, operands: [&Row; 4], lines: &[Line]) {
    *target = Row::ZERO;
    for &line in lines {
        let Line { step, inner, .. } = line;
        let rising = |[seeds, run, ..]: [u64; 4]| {
            past_runs(seeds, run & inner, |word, n| word.wrapping_shl(n * step))
        };
        let falling = |[seeds, run, ..]: [u64; 4]| {
            past_runs(seeds, run & inner, |word, n| word.wrapping_shr(n * step))
        };
        along(line, target, operands, rising, falling);
    }
}

#[inline(always)]
fn all_flanks(target: &mut Row, [cell, run, stop, _]: [&Row; 4], lines: &[Line]) {
    let mut index = Row::ZERO;
    each_lane(&mut index, [cell; 4], |_, [cell, ..]| u64::from(cell.leading_zeros() % 64));
    *target = Row::ZERO;
    for &line in lines {
        let (inner, up, down) = (line.inner, line.ray, line.ray.reverse_bits());
        let rising =
            |[zeros, run, stop, _]: [u64; 4]| flank_later(up << (!zeros % 64), run & inner, stop);
        let falling = |[zeros, run, stop, _]: [u64; 4]| {
            flank_earlier(down >> (zeros % 64), run & inner, stop)
        };
        along(line, target, [&index, run, stop, stop], rising, falling);
    }
    target.update(cell, |flanked, cell| flanked & truth(cell != 0));
}

impl Vm {
    pub fn new(isa: Isa, rows: Vec<Row>) -> Self {
        Self { isa, rows, result: Vec::new() }
    }

    pub fn run(&mut self, program: &[Instruction]) {
        vectorised!(self.isa, |_| {
            for instruction in program {
                self.execute(instruction);
            }
        });
    }

    #[inline(always)]
    fn execute(&mut self, own: &Instruction) {
        // Finding a row costs about as much as a pass over it, and most work is on two rows.
        if let Work::Binary(op) = own.work {
            let (target, operands) = own.rows::<2>(&mut self.rows);
            return specialised!(
                op, OP: Binary in [And, Or, Minus, Add, Subtract, Multiply, Divide, Less, Equal]
                => each_lane(target, operands, |_, [a, b, ..]| OP.apply(a, b))
            );
        }
        let (target, operands) = own.rows::<4>(&mut self.rows);
        match own.work {
            Work::Copy => *target = *operands[0],
            Work::Binary(_) => {}
            Work::Shift { bits, mask, joined } => specialised!(
                joined, JOINED: Joined in [Alone, And, Or, Removed, AndOr]
                => each_lane(target, operands, |_, [high, low, c, d]| {
                    let shifted = funnel(high, low, bits) & mask;
                    match JOINED {
                        Joined::Alone => shifted,
                        Joined::And => shifted & c,
                        Joined::Or => shifted | c,
                        Joined::Removed => c & !shifted,
                        Joined::AndOr => shifted & c | d,
                    }
                })
            ),
            Work::Select => each_lane(target, operands, |_, [test, then, otherwise, _]| {
                then & test | otherwise & !test
            }),
            Work::Count => each_lane(target, operands, |_, [word, ..]| word.count_ones().into()),
            Work::Flank(ref lines) => all_flanks(target, operands, lines),
            Work::PastRuns(ref lines) => all_past_runs(target, operands, lines),
            Work::Flood(ref steps) => self.flood(&own.operands, steps),
            Work::WideFlank(ref rays) => self.wide_flank(&own.operands, rays),
            Work::ResultWord(word) => *target = self.result[word + 1],
        }
    }

    /// A lane at a time: two words have no vector form, but one pass still beats many shifts.
    #[inline(always)]
    fn wide_flank(&mut self, operands: &[usize], rays: &Rays) {
        let [cell, run, stop] =
            [0, 2, 4].map(|at| [&self.rows[operands[at]], &self.rows[operands[at + 1]]]);
        self.result.resize(4, Row::ZERO);
        for lane in 0..LANES {
            let wide =
                |[low, high]: [&Row; 2]| u128::from(high.0[lane]) << 64 | u128::from(low.0[lane]);
            let (run, stop, mut flanked) = (wide(run), wide(stop), 0);
            if let Some([later, earlier]) = rays.get(wide(cell).trailing_zeros() as usize) {
                for (&up, &down) in later.iter().zip(earlier) {
                    let blockers = up & !run;
                    let before = blockers.wrapping_sub(1);
                    flanked |= std::hint::select_unpredictable(
                        blockers & !before & stop != 0,
                        up & run & before,
                        0,
                    );
                    let closing = (1u128 << 127).wrapping_shr((down & !run | 1).leading_zeros())
                        & down
                        & stop;
                    flanked |= down & closing.wrapping_neg() & run;
                }
            }
            (self.result[1].0[lane], self.result[2].0[lane]) =
                (flanked as u64, (flanked >> 64) as u64);
        }
    }

    /// Spreads in place until no lane changes. No step is longer than a word.
    #[inline(always)]
    fn flood(&mut self, operands: &[usize], steps: &[Step]) {
        let (seeds, through) = operands.split_at(operands.len() / 2);
        let result = &mut self.result;
        result.clear();
        result.push(Row::ZERO);
        result.extend(seeds.iter().map(|&row| self.rows[row]));
        result.push(Row::ZERO);
        let mut changes = 1;
        while changes != 0 {
            changes = 0;
            for (word, &through) in through.iter().enumerate() {
                let [below, own, above] = &mut result[word..word + 3] else { continue };
                let (before, through) = (*own, &self.rows[through]);
                for step in steps {
                    let (bits, arrivals) = (step.by.rem_euclid(64) as u32, step.arrivals[word]);
                    let operands = [&*below, above, through, through];
                    if step.by > 0 {
                        each_lane(own, operands, |own, [below, _, open, _]| {
                            own | funnel(own, below, bits) & arrivals & open
                        });
                    } else {
                        each_lane(own, operands, |own, [_, above, open, _]| {
                            own | funnel(above, own, bits) & arrivals & open
                        });
                    }
                }
                for lane in 0..LANES {
                    changes |= own.0[lane] ^ before.0[lane];
                }
            }
        }
    }
}
