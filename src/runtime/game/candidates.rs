//! Picks a random legal move without testing every move.
//!
//! A candidate is a move whose choices are among those offered. Each draw is uniform over the candidates
//! that are left, and those include every legal move, so the first to pass its guard is uniform
//! over the legal moves. Which guards are tested depends on the random numbers alone, so every
//! engine meets the same errors.

use super::referee::{Move, Referee};
use crate::ir::{Fault, FaultKind, Value};
use crate::support::limits::{ITEMS, MOVE_CELLS};
use crate::support::simd::nth_bit;

/// After this many refusals legal moves are likely to be rare, and quicker found all at once.
const MOST_DRAWS: usize = 12;

/// Up to 64 candidates that differ only in their last cell.
struct Group {
    /// The move but for its last cell.
    partial: Move,
    /// The cell that the lowest bit stands for.
    first: u32,
    bits: u64,
    count: u32,
}

impl Group {
    fn with(&self, bit: u32, referee: &Referee) -> Move {
        let mut candidate = self.partial;
        let last = referee.rules.moves[candidate.rule as usize].choices.len().saturating_sub(1);
        candidate.cells[last] = self.first + bit;
        candidate
    }
}

/// The candidates of one position, in the order in which moves are listed.
#[derive(Default)]
pub struct Candidates {
    groups: Vec<Group>,
    count: usize,
    /// Working space for the regions of the earlier choices, and for that of the last.
    cells: Vec<u32>,
    words: Vec<u64>,
}

impl Candidates {
    /// `below(n)` gives a random number less than `n`. `None` means that the moves must be listed.
    pub fn draw(
        &mut self,
        referee: &mut Referee,
        below: &mut impl FnMut(u64) -> u64,
    ) -> Result<Option<Move>, Fault> {
        self.gather(referee)?;
        for _ in 0..MOST_DRAWS {
            if !(1..=ITEMS).contains(&self.count) {
                break;
            }
            let candidate = self.remove(below(self.count as u64) as u32, referee);
            let rule = &referee.rules.moves[candidate.rule as usize];
            if referee.program.code.entry(rule.guard).as_const() == Some(&Value::Bool(true)) {
                return Ok(Some(candidate));
            }
            referee.bind(candidate)?;
            if referee.engine.test(rule.guard)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Every candidate, in order.
    pub fn all(&mut self, referee: &mut Referee) -> Result<Vec<Move>, Fault> {
        self.gather(referee)?;
        if self.count > ITEMS {
            return Err(FaultKind::TooManyItems.at(referee.rules.moves[0].span));
        }
        let each = |group: &Group| {
            let bits = (0..u64::BITS).filter(|bit| group.bits >> bit & 1 == 1);
            bits.map(|bit| group.with(bit, referee)).collect::<Vec<_>>()
        };
        Ok(self.groups.iter().flat_map(each).collect())
    }

    fn gather(&mut self, referee: &mut Referee) -> Result<(), Fault> {
        self.groups.clear();
        self.cells.clear();
        self.count = 0;
        for (index, rule) in referee.rules.moves_of(referee.is_chance()) {
            let start = Move { rule: index as u32, cells: [0; MOVE_CELLS] };
            match rule.choices.is_empty() {
                true => self.add(start, 0, 1),
                false => self.complete(referee, start, 0)?,
            }
        }
        Ok(())
    }

    /// Adds the candidates that begin with the first `chosen` cells of `partial`.
    fn complete(
        &mut self,
        referee: &mut Referee,
        mut partial: Move,
        chosen: usize,
    ) -> Result<(), Fault> {
        let choices = &referee.rules.moves[partial.rule as usize].choices;
        if !choices[chosen].is_cell {
            let offered = referee.engine.eval(choices[chosen].domain)?;
            for (place, value) in (0..).zip(offered.as_list()) {
                if self.count > ITEMS {
                    break;
                } else if chosen + 1 == choices.len() {
                    self.add(partial, place, 1);
                } else {
                    partial.cells[chosen] = place;
                    referee.engine.set(choices[chosen].var, value);
                    self.complete(referee, partial, chosen + 1)?;
                }
            }
            return Ok(());
        } else if chosen + 1 == choices.len() {
            referee.engine.cell_bits(choices[chosen].domain, &mut self.words)?;
            for word in 0..self.words.len() {
                self.add(partial, 64 * word as u32, self.words[word]);
            }
            return Ok(());
        }
        let start = self.cells.len();
        referee.engine.cells(choices[chosen].domain, &mut self.cells)?;
        for index in start..self.cells.len() {
            if self.count > ITEMS {
                break;
            }
            partial.cells[chosen] = self.cells[index];
            referee.engine.set_cell(choices[chosen].var, self.cells[index] as usize);
            self.complete(referee, partial, chosen + 1)?;
        }
        self.cells.truncate(start);
        Ok(())
    }

    fn add(&mut self, partial: Move, first: u32, bits: u64) {
        if bits != 0 {
            let count = bits.count_ones();
            self.groups.push(Group { partial, first, bits, count });
            self.count += count as usize;
        }
    }

    /// Takes out the candidate that has `index` others before it.
    fn remove(&mut self, mut index: u32, referee: &Referee) -> Move {
        let mut groups = self.groups.iter_mut();
        let group = loop {
            let group = groups.next().expect("the index is less than the count");
            match index.checked_sub(group.count) {
                Some(later) => index = later,
                None => break group,
            }
        };
        let bit = nth_bit(group.bits, index.into());
        group.bits ^= bit;
        group.count -= 1;
        self.count -= 1;
        group.with(bit.trailing_zeros(), referee)
    }
}
