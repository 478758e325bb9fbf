//! Runs instructions over rows of lanes.

use super::graph::{Binary, Step};
use super::row::{Row, VECTORS, Vector, truth};
use crate::kernel::numbers::specialised;
use crate::simd::Isa;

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
    Flank(Vec<Step>),
    PastRuns(Vec<Step>),
    Flood(Vec<Step>),
    /// These directly follow their flood.
    FloodWord(usize),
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

    /// The target may be an operand: each vector is read before it is written.
    #[inline(always)]
    fn apply(&self, rows: &mut [Row], op: impl Fn([Vector; 4]) -> Vector) {
        let [a, b, c, d] = self.near;
        assert!(a.max(b).max(c).max(d).max(self.target) < rows.len());
        for index in 0..VECTORS {
            let result = op([
                rows[a].vector(index),
                rows[b].vector(index),
                rows[c].vector(index),
                rows[d].vector(index),
            ]);
            rows[self.target].set_vector(index, result);
        }
    }
}

pub struct Vm {
    pub isa: Isa,
    pub rows: Vec<Row>,
    flooded: Vec<Row>,
}

#[inline(always)]
fn funnel(high: Vector, low: Vector, bits: u32) -> Vector {
    high.zip(
        low,
        #[inline(always)]
        |high, low| high.wrapping_shl(bits) | low.wrapping_shr(64 - bits),
    )
}

/// The run of up to eight cells that starts one step from a seed, and the cell one step past each.
#[inline(always)]
fn run_from(seeds: Vector, run: Vector, step: &Step) -> (Vector, Vector) {
    let (by, arrivals) = (step.by.unsigned_abs() as u32, Vector::splat(step.arrivals[0]));
    if step.by > 0 {
        follow(
            seeds,
            run & arrivals,
            arrivals,
            #[inline(always)]
            |word, n| word.wrapping_shl(n * by),
        )
    } else {
        follow(
            seeds,
            run & arrivals,
            arrivals,
            #[inline(always)]
            |word, n| word.wrapping_shr(n * by),
        )
    }
}

#[inline(always)]
fn follow(
    seeds: Vector,
    open: Vector,
    arrivals: Vector,
    shift: impl Fn(u64, u32) -> u64,
) -> (Vector, Vector) {
    macro_rules! moved {
        ($vector:expr, $steps:expr) => {
            $vector.map(
                #[inline(always)]
                |word| shift(word, $steps),
            )
        };
    }
    let mut reached = open & moved!(seeds, 1);
    reached = reached | open & moved!(reached, 1);
    let pairs = open & moved!(open, 1);
    reached = reached | pairs & moved!(reached, 2);
    reached = reached | pairs & moved!(pairs, 2) & moved!(reached, 4);
    (reached, arrivals & moved!(reached, 1))
}

impl Vm {
    pub fn new(isa: Isa, rows: Vec<Row>) -> Self {
        Self { isa, rows, flooded: Vec::new() }
    }

    pub fn run(&mut self, program: &[Instruction]) {
        self.isa.run(
            #[inline(always)]
            |_| {
                for instruction in program {
                    self.execute(instruction);
                }
            },
        );
    }

    #[inline(always)]
    fn execute(&mut self, own: &Instruction) {
        let rows = &mut self.rows[..];
        match own.work {
            Work::Copy => own.apply(
                rows,
                #[inline(always)]
                |[a, ..]| a,
            ),
            Work::Binary(op) => specialised!(
                op, OP: Binary in [And, Or, Minus, Add, Subtract, Multiply, Divide, Less, Equal]
                => own.apply(rows, #[inline(always)] |[a, b, ..]| a.zip(b, #[inline(always)] |a, b| OP.apply(a, b)))
            ),
            Work::Shift { bits, mask, joined } => specialised!(
                joined, JOINED: Joined in [Alone, And, Or, Removed, AndOr]
                => own.apply(rows, #[inline(always)] |[high, low, c, d]| {
                    let shifted = funnel(high, low, bits) & Vector::splat(mask);
                    match JOINED {
                        Joined::Alone => shifted,
                        Joined::And => shifted & c,
                        Joined::Or => shifted | c,
                        Joined::Removed => c & !shifted,
                        Joined::AndOr => shifted & c | d,
                    }
                })
            ),
            Work::Select => own.apply(
                rows,
                #[inline(always)]
                |[test, then, otherwise, _]| then & test | otherwise & !test,
            ),
            Work::Count => own.apply(
                rows,
                #[inline(always)]
                |[a, ..]| {
                    a.map(
                        #[inline(always)]
                        |word| word.count_ones().into(),
                    )
                },
            ),
            Work::Flank(ref steps) => over_steps(
                own,
                rows,
                steps,
                #[inline(always)]
                |[cell, run, stop], step| {
                    let (reached, past) = run_from(cell, run, step);
                    reached.zip(
                        past & stop,
                        #[inline(always)]
                        |reached, closing| reached & truth(closing != 0),
                    )
                },
            ),
            Work::PastRuns(ref steps) => over_steps(
                own,
                rows,
                steps,
                #[inline(always)]
                |[run, stop, _], step| run_from(stop, run, step).1,
            ),
            Work::Flood(ref steps) => self.flood(&own.operands, steps),
            Work::FloodWord(word) => rows[own.target] = self.flooded[word + 1],
        }
    }

    /// Spreads in place until no lane changes. No step is longer than a word.
    #[inline(always)]
    fn flood(&mut self, operands: &[usize], steps: &[Step]) {
        let (seeds, through) = operands.split_at(operands.len() / 2);
        let flooded = &mut self.flooded;
        flooded.clear();
        flooded.push(Row::ZERO);
        flooded.extend(seeds.iter().map(|&row| self.rows[row]));
        flooded.push(Row::ZERO);
        let mut changes = Vector::splat(1);
        while !changes.is_zero() {
            changes = Vector::splat(0);
            for step in steps {
                for (word, &through) in through.iter().enumerate() {
                    let (high, bits) =
                        (word + 1 + usize::from(step.by < 0), step.by.rem_euclid(64) as u32);
                    let (arrivals, through) =
                        (Vector::splat(step.arrivals[word]), &self.rows[through]);
                    for index in 0..VECTORS {
                        let old = flooded[word + 1].vector(index);
                        let moved = funnel(
                            flooded[high].vector(index),
                            flooded[high - 1].vector(index),
                            bits,
                        );
                        let new = moved & arrivals & through.vector(index) & !old;
                        flooded[word + 1].set_vector(index, old | new);
                        changes = changes | new;
                    }
                }
            }
        }
    }
}

/// The union over `steps` of what `op` makes of three operands.
#[inline(always)]
fn over_steps(
    own: &Instruction,
    rows: &mut [Row],
    steps: &[Step],
    op: impl Fn([Vector; 3], &Step) -> Vector,
) {
    let mut union = Row::ZERO;
    let (a, b, c) = (&rows[own.near[0]], &rows[own.near[1]], &rows[own.near[2]]);
    for step in steps {
        for index in 0..VECTORS {
            let found = op([a.vector(index), b.vector(index), c.vector(index)], step);
            union.set_vector(index, union.vector(index) | found);
        }
    }
    rows[own.target] = union;
}
