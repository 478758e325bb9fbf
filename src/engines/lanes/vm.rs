//! Instructions over rows of lanes. Each is a small closure, compiled for one instruction set.

use super::graph::{Binary, Kind, Run, Step};
use super::row::{Row, truth};
use super::{flanks, runs};
use crate::support::simd::{Isa, vectorised_closure};
use crate::support::specialised;

pub type Instruction = Box<dyn Fn(&mut [Row])>;

/// What is done with the result `x` of a shift or a binary operation, and further operands `c`
/// and `d`, before it is stored.
#[derive(Clone, Copy)]
pub enum Joined {
    Alone,
    And,
    Or,
    Equal,
    /// `x & !c`
    Minus,
    /// `c & !x`
    Removed,
    /// `x & c | d`
    AndOr,
}

/// Where an instruction reads and writes.
#[derive(Clone, Copy)]
pub struct Wiring<'w> {
    pub isa: Isa,
    pub operands: &'w [usize],
    pub target: usize,
    /// The rows for a result of several words, with an empty one on each side.
    pub result: usize,
}

impl Wiring<'_> {
    /// An instruction that makes its target from whole rows.
    #[inline(always)]
    fn rowwise<const N: usize>(self, op: impl Fn(Isa, [&Row; N]) -> Row + 'static) -> Instruction {
        let (operands, target) = (std::array::from_fn(|index| self.operands[index]), self.target);
        vectorised_closure!(self.isa, |isa, rows: &mut [Row]| {
            rows[target] = op(isa, Row::chosen(rows, &operands))
        })
    }

    fn lanewise<const N: usize>(self, op: impl Fn([u64; N]) -> u64 + 'static) -> Instruction {
        self.rowwise(
            #[inline(always)]
            move |_, rows| Row::map(rows, &op),
        )
    }

    fn joined(self, joined: Joined, head: impl Fn(u64, u64) -> u64 + 'static) -> Instruction {
        match joined {
            Joined::Alone => self.lanewise(move |[a, b]| head(a, b)),
            Joined::And => self.lanewise(move |[a, b, c]| head(a, b) & c),
            Joined::Or => self.lanewise(move |[a, b, c]| head(a, b) | c),
            Joined::Equal => self.lanewise(move |[a, b, c]| truth(head(a, b) == c)),
            Joined::Minus => self.lanewise(move |[a, b, c]| head(a, b) & !c),
            Joined::Removed => self.lanewise(move |[a, b, c]| c & !head(a, b)),
            Joined::AndOr => self.lanewise(move |[a, b, c, d]| head(a, b) & c | d),
        }
    }

    fn any_run<const WORDS: usize>(self, runs: Vec<Run>, is_exact: bool) -> Instruction {
        self.rowwise(
            #[inline(always)]
            move |isa, region| runs::any_run::<WORDS>(isa, region, &runs, is_exact),
        )
    }

    /// `joined` must be `Alone` unless [`can_be_joined`] holds.
    pub fn instruction(self, kind: &Kind, joined: Joined) -> Instruction {
        match kind.clone() {
            Kind::Const(_) | Kind::Input(_) => self.lanewise(|[word]| word),
            Kind::Shift { bits, mask } => {
                self.joined(joined, move |high, low| funnel(high, low, bits) & mask)
            }
            Kind::Binary(Binary::And) => self.joined(joined, |a, b| Binary::And.apply(a, b)),
            Kind::Binary(Binary::Or) => self.joined(joined, |a, b| Binary::Or.apply(a, b)),
            Kind::Binary(Binary::Minus) => self.joined(joined, |a, b| Binary::Minus.apply(a, b)),
            Kind::Binary(op) => specialised!(
                op, OP: Binary in [And, Or, Minus, Add, Subtract, Multiply, Divide, Less, Equal]
                => self.lanewise(|[a, b]| OP.apply(a, b))
            ),
            Kind::Select => self.lanewise(|[test, then, other]| then & test | other & !test),
            Kind::Count => self.lanewise(|[word]| word.count_ones().into()),
            Kind::Flank(lines) => self.rowwise(
                #[inline(always)]
                move |isa, operands| flanks::flanked(isa, operands, &lines),
            ),
            Kind::PastRuns(lines) => self.rowwise(
                #[inline(always)]
                move |_, operands| flanks::past_runs(operands, &lines),
            ),
            Kind::AnyRun { runs, is_exact } => match self.operands.len() {
                1 => self.any_run::<1>(runs, is_exact),
                2 => self.any_run::<2>(runs, is_exact),
                4 => self.any_run::<4>(runs, is_exact),
                6 => self.any_run::<6>(runs, is_exact),
                _ => self.any_run::<{ runs::MOST_WORDS }>(runs, is_exact),
            },
            Kind::WideFlank(lines) => {
                let (operands, result) = (std::array::from_fn(|i| self.operands[i]), self.result);
                vectorised_closure!(self.isa, |_, rows: &mut [Row]| {
                    [rows[result + 1], rows[result + 2]] =
                        flanks::widely_flanked(Row::chosen(rows, &operands), &lines)
                })
            }
            Kind::Flood(steps) => {
                let (operands, result) = (self.operands.to_vec(), self.result);
                vectorised_closure!(self.isa, |_, rows: &mut [Row]| {
                    flood(rows, result, &operands, &steps)
                })
            }
            Kind::ResultWord(word) => {
                Wiring { operands: &[self.result + 1 + word], ..self }.lanewise(|[word]| word)
            }
        }
    }
}

pub fn can_be_joined(kind: &Kind) -> bool {
    matches!(kind, Kind::Shift { .. } | Kind::Binary(Binary::And | Binary::Or | Binary::Minus))
}

#[inline(always)]
fn funnel(high: u64, low: u64, bits: u32) -> u64 {
    high.wrapping_shl(bits) | low.wrapping_shr(64 - bits)
}

/// Spreads in the rows of the result until no lane changes. No step is longer than a word.
#[inline(always)]
fn flood(rows: &mut [Row], result: usize, operands: &[usize], steps: &[Step]) {
    let (seeds, through) = operands.split_at(operands.len() / 2);
    for (word, &seeds) in seeds.iter().enumerate() {
        rows[result + 1 + word] = rows[seeds];
    }
    // A bit for each word that has changed, or lies beside one that has, since it last spread.
    let all = (1u32 << through.len()) - 1;
    let mut stirred = all;
    while stirred != 0 {
        for (word, &through) in through.iter().enumerate() {
            if stirred >> word & 1 == 0 {
                continue;
            }
            let [below, before, above, open] =
                Row::chosen(rows, &[result + word, result + word + 1, result + word + 2, through]);
            let mut own = *before;
            for step in steps {
                let (bits, arrivals) = (step.by.rem_euclid(64) as u32, step.arrivals[word]);
                if step.by > 0 {
                    own.update([below, open], |own, [below, open]| {
                        own | funnel(own, below, bits) & arrivals & open
                    });
                } else {
                    own.update([above, open], |own, [above, open]| {
                        own | funnel(above, own, bits) & arrivals & open
                    });
                }
            }
            match Row::map([&own, before], |[own, before]| own ^ before).union() {
                0 => stirred ^= 1 << word,
                _ => stirred |= 0b111 << word >> 1 & all,
            }
            rows[result + word + 1] = own;
        }
    }
}
