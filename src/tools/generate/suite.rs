//! A set of tests, from small to largest.

use super::draft::style::FULL;
use super::sample::Whole;
use super::{Generator, Order};
use crate::diagnostic::Diagnostic;
use crate::support::{limits, sort};

/// How often a test is made again for being the same as another.
const TRIES: usize = 12;
/// The most cases in a test that is not among the largest.
const USUAL_CASES: i64 = 50;

impl Generator<'_> {
    /// Each input with its answer. There are fewer if the rules allow only a few inputs.
    pub fn suite(
        &mut self,
        count: usize,
        order: Order,
    ) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        // A climb would undo a recipe that is hard only for other solutions, so each has a test without one.
        let recipes = self.backend.program.recipes.len().min(count.saturating_sub(1) / 2);
        let smaller = if order.is_largest { 0 } else { count - count.div_ceil(20) - recipes };
        let mut tests: Vec<(String, Vec<u8>)> = Vec::new();
        let mut made_smaller = 0;
        for index in 0..count {
            let order = Order { is_largest: index >= smaller, ..order };
            self.search.largest_recipe = index.checked_sub(smaller).filter(|&own| own < recipes);
            for attempt in 0..if order.is_largest { 2 } else { TRIES } {
                let scale = (index * FULL / smaller.max(1) + attempt * attempt).min(FULL);
                let (text, answer) = self.test(order, scale)?;
                let same = tests.iter().position(|(own, _)| *own == text);
                match same {
                    // The largest input stays last, even if it was met by chance before.
                    Some(same) if order.is_largest && same < made_smaller => {
                        tests.remove(same);
                        made_smaller -= 1;
                    }
                    Some(_) => continue,
                    None => {}
                }
                tests.push((text, answer));
                made_smaller += usize::from(!order.is_largest);
                break;
            }
            // Once some tests have come out the same, the rest may never be made.
            let is_varied = tests.len() > index && index >= 2;
            check_bytes(&tests, if is_varied { count - tests.len() } else { 0 })?;
        }
        self.search.largest_recipe = None;
        sort::by_key(&mut tests[..made_smaller], |(input, _)| input.len());
        Ok(tests)
    }

    fn test(&mut self, order: Order, scale: usize) -> Result<(String, Vec<u8>), Diagnostic> {
        let counts = &self.frame.counts;
        let usual =
            counts.greatest().min(USUAL_CASES) * (scale * scale) as i64 / (FULL * FULL) as i64;
        let count = self.count(order)?.unwrap_or(counts.at_most(usual + 1) as u64);
        self.make_room(count)?;
        let (mut whole, backend) = (Whole::new(&self.frame, count), self.backend);
        // Each of the largest tests is searched for afresh, so that they differ.
        self.search.largest = None;
        self.each_case(count, order.is_largest, |_| scale, |_, _, case| whole.add(&case, backend))?;
        whole.close(&self.frame, backend)
    }
}

/// Tests only grow, so each of those still to come is reckoned as large as the smallest.
fn check_bytes(tests: &[(String, Vec<u8>)], to_come: usize) -> Result<(), Diagnostic> {
    let sizes = || tests.iter().map(|(text, answer)| text.len() + answer.len());
    let foreseen = sizes().min().unwrap_or(0).saturating_mul(to_come);
    if foreseen.saturating_add(sizes().sum()) <= limits::SUITE_BYTES {
        return Ok(());
    }
    let message = format!("these tests would take more than {} GiB", limits::SUITE_BYTES >> 30);
    Err(Diagnostic::error("limit", message).help("ask for fewer with `--count`"))
}
