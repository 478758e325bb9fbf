//! The answers that the search has met, so that it can head for others.

use std::collections::BTreeMap;

use crate::ir::Size;
use crate::tools::generate::draft::Draft;

/// With more answers than this, none is special. The record then starts again.
const MOST_ANSWERS: usize = 512;
/// Answers are few enough to be tried one by one if each has been met this often on average.
const FAMILIAR: u64 = 20;
/// Larger cases and longer answers are not kept.
const MOST_VOLUME: usize = 1000;

struct Met {
    times: u32,
    /// The latest case with this answer.
    draft: Draft,
    is_tried: bool,
}

#[derive(Default)]
pub struct Rarity {
    answers: BTreeMap<Vec<u8>, Met>,
    meetings: u64,
}

impl Rarity {
    /// Says how often this answer has now been met.
    pub fn meet(&mut self, answer: Vec<u8>, draft: &Draft) -> u32 {
        if self.answers.len() == MOST_ANSWERS {
            *self = Self::default();
        }
        if draft.volume().max(answer.len()) > MOST_VOLUME {
            return 1;
        }
        let new = || Met { times: 0, draft: Draft::default(), is_tried: false };
        let met = self.answers.entry(answer).or_insert_with(new);
        (met.times, met.draft) = (met.times.saturating_add(1), draft.clone());
        self.meetings += 1;
        met.times
    }

    /// The answers met on a board no larger than `size`, provided that answers are few.
    fn within(&mut self, size: Size) -> impl Iterator<Item = &mut Met> {
        let are_few = self.meetings >= FAMILIAR * self.answers.len() as u64;
        self.answers
            .values_mut()
            .filter(move |met| are_few && met.draft.size.cells() <= size.cells())
    }

    pub fn rarest(&mut self, size: Size) -> Option<Draft> {
        self.within(size).min_by_key(|met| met.times).map(|met| met.draft.clone())
    }

    /// The case with the rarest answer that this method has not given before.
    pub fn untried(&mut self, size: Size) -> Option<Draft> {
        let met = self.within(size).filter(|met| !met.is_tried).min_by_key(|met| met.times)?;
        met.is_tried = true;
        Some(met.draft.clone())
    }
}
