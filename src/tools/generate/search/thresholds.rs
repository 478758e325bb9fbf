//! Climbs toward each bound that the rules compare with, such as the 10 of "at most 10 moves".
//!
//! A case is as far from a bound as that would have to move for the answer to change. Chance seldom
//! finds one at a distance of 1, but edits that never increase the distance do.

use super::Search;
use super::sites::{Site, changed, each_site};
use crate::engines::backend::Backend;
use crate::ir::build::arithmetic;
use crate::ir::{Arithmetic, Code, Expr, Op, Role, Term, Type, Value, VarId};
use crate::tools::generate::draft::Draft;
use crate::tools::generate::draft::style::FULL;
use crate::tools::generate::maker::fit::Fitted;
use crate::tools::generate::maker::script::Engines;

/// Small cases meet smaller bounds by chance.
const LEAST_BOUND: u64 = 4;
const MOST_BOUNDS: usize = 12;
/// Smaller cases are left as they are, so that a series starts small.
const LEAST_SCALE: usize = 40;
/// A climb starts on a board of the largest size, unless that holds more numbers than this.
const MOST_VOLUME: usize = 500;
/// A bound is given up after so many climbs in a row that got no nearer.
const PATIENCE: u32 = 40;
/// Farther than any bound is moved.
const FAR: u64 = 1 << 40;

struct Threshold {
    /// The comparison or the range, and which of its operands is the bound.
    site: Site,
    operand: usize,
    /// Rules in which the last variable is added to the bound.
    engines: Option<Engines>,
    nearest: Option<(u64, Draft)>,
    /// Whether a case has been found that lowering the bound by 1 changes, and raising it.
    is_reached: [bool; 2],
    idle_climbs: u32,
}

pub struct Thresholds<'t> {
    backend: &'t Backend,
    open: Vec<Threshold>,
}

fn is_bound(operand: &Expr, code: &Code) -> bool {
    operand.ty == Type::Int
        && match operand.op() {
            Op::Const(Value::Int(number)) => number.unsigned_abs() >= LEAST_BOUND,
            Op::Var(var) => code.var(*var).role == Role::Input,
            _ => false,
        }
}

impl<'t> Thresholds<'t> {
    pub fn new(backend: &'t Backend) -> Self {
        let (code, mut open) = (&backend.program.code, Vec::new());
        each_site(&backend.program, |site, expr| {
            let bounds = expr.operands().iter().enumerate().filter(|(_, own)| match expr.op() {
                Op::Compare(_) | Op::FieldCompare(_) => is_bound(own, code),
                // A loop over `1..n` has no threshold, but one over `1..10` may have.
                Op::Range => is_bound(own, code) && own.as_const().is_some(),
                _ => false,
            });
            open.extend(bounds.map(|(operand, _)| Threshold {
                site,
                operand,
                engines: None,
                nearest: None,
                is_reached: [false; 2],
                idle_climbs: 0,
            }));
        });
        open.truncate(MOST_BOUNDS);
        Self { backend, open }
    }
}

impl Search<'_> {
    /// Goes on with the climb toward the next bound, and gives the case if it has got nearer.
    pub(super) fn toward_threshold(&mut self, case: &Fitted, effort: u64) -> Option<Fitted> {
        let is_due = !self.thresholds.open.is_empty() && self.maker.style.scale >= LEAST_SCALE;
        if !is_due || self.maker.dice.chance(40) {
            return None;
        }
        let mut threshold = self.thresholds.open.remove(0);
        let found = self.climb(&mut threshold, case, self.maker.spent + effort);
        threshold.idle_climbs = if found.is_some() { 0 } else { threshold.idle_climbs + 1 };
        if threshold.is_reached != [true; 2] && threshold.idle_climbs < PATIENCE {
            self.thresholds.open.push(threshold);
        }
        found
    }

    fn start_of_climb(&mut self, case: &Fitted) -> Fitted {
        let style = self.maker.style;
        self.maker.style.scale = FULL;
        let largest = self.quickly_mended(&Draft::default(), 300);
        self.maker.style = style;
        largest.filter(|own| own.draft.volume() <= MOST_VOLUME).unwrap_or_else(|| case.clone())
    }

    fn climb(&mut self, threshold: &mut Threshold, case: &Fitted, limit: u64) -> Option<Fitted> {
        let earlier = threshold.nearest.as_ref().filter(|(distance, _)| *distance < FAR);
        let (first, mut case) = match earlier {
            Some((distance, draft)) => (*distance, self.quickly_mended(draft, 0)?),
            None if threshold.idle_climbs == 0 || case.draft.volume() <= MOST_VOLUME => {
                (FAR, self.start_of_climb(case))
            }
            None => return None,
        };
        let (work, mut distance) = (4 * self.maker.light_work(&case)?, first);
        let mut has_arrived = false;
        while self.maker.spent < limit && !has_arrived {
            let Some(next) = self.neighbour(&case) else { continue };
            let Some(right) = self.counted_answer(None, &next, 0, work) else { continue };
            let mut changes = |this: &mut Self, by: u64| {
                [-(by as i64), by as i64].map(|by| {
                    let answer = this.counted_answer(Some(&mut *threshold), &next, by, work);
                    answer.is_some_and(|answer| answer != right)
                })
            };
            // The first distance is looked for from below, as a loop to a far bound may not end.
            let (mut low, mut high) = (0, if distance == FAR { 1 } else { distance });
            let mut sides = changes(self, high);
            while distance == FAR && sides == [false; 2] && high < 1 << 10 {
                (low, high) = (high, 4 * high);
                sides = changes(self, high);
            }
            if sides == [false; 2] {
                case = if distance == FAR { next } else { case };
                continue;
            }
            // Most edits leave the distance as it is, so one step nearer is tried first.
            let mut middle = high - 1;
            while low + 1 < high {
                match changes(self, middle) {
                    [false, false] => low = middle,
                    own => (high, sides) = (middle, own),
                }
                middle = low.midpoint(high);
            }
            for (is_reached, changes) in threshold.is_reached.iter_mut().zip(sides) {
                has_arrived |= high == 1 && changes && !std::mem::replace(is_reached, true);
            }
            (distance, case) = (high, next);
        }
        threshold.nearest = Some((distance, case.draft.clone()));
        (has_arrived || distance < first).then_some(case)
    }

    /// The answer of the rules, or of those in which a bound has moved.
    fn counted_answer(
        &mut self,
        threshold: Option<&mut Threshold>,
        case: &Fitted,
        by: i64,
        work: u64,
    ) -> Option<Vec<u8>> {
        let backend = self.thresholds.backend;
        let engines = match threshold {
            None => &mut self.maker.engines,
            Some(Threshold { site, operand, engines, .. }) => {
                let engines = engines.get_or_insert_with(|| {
                    changed(backend, *site, |mut expr, shift| {
                        let bound = &mut expr.operands_mut()[*operand];
                        let shift = Expr::new(Term::Var(shift), Type::Int, bound.span);
                        *bound = arithmetic(bound.clone(), Arithmetic::Add, shift);
                        expr
                    })
                });
                engines
                    .of_size(case.draft.size)
                    .set_int(VarId(backend.program.code.vars.len()), by);
                engines
            }
        };
        let (answer, work) = engines.answer_as(1, &case.script, case.draft.size, work);
        self.maker.spend_fuel(work);
        self.maker.spent += case.script.len() as u64 + 10;
        answer.ok()
    }
}
