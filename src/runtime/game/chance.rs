//! The turns of chance, which come before a player's move whenever a `chance` move is possible.

use super::{Game, Move, Referee};
use crate::diagnostic::Diagnostic;
use crate::ir::{Fault, Value};

impl Referee<'_> {
    #[inline]
    pub fn is_chance(&self) -> bool {
        self.rules.chance_is_due.is_some_and(|due| self.engine.get(due).as_bool())
    }

    /// Gives chance the next move if that `is_wanted` and it has one.
    #[inline]
    pub(super) fn call_chance(&mut self, is_wanted: bool) -> Result<(), Fault> {
        let Some(due) = self.rules.chance_is_due else { return Ok(()) };
        self.engine.set(due, &Value::Bool(is_wanted));
        if is_wanted && !self.can_move()? {
            self.engine.set(due, &Value::Bool(false));
        }
        Ok(())
    }
}

impl Game {
    /// Whether the legal moves are those of chance. The mover is then the player who comes next.
    pub fn is_chance(&self) -> bool {
        self.rules().chance_is_due.is_some_and(|due| self.variable(due).as_bool())
    }

    /// That of the mover, or `chance`.
    pub fn name_of_turn(&self) -> &str {
        if self.is_chance() { "chance" } else { self.name_of(self.mover()) }
    }

    /// How likely each of these legal moves is beside the others. Those of a player are all alike.
    pub fn weights(&mut self, moves: &[Move]) -> Result<Vec<u64>, Diagnostic> {
        if !self.is_chance() {
            return Ok(vec![1; moves.len()]);
        }
        Ok(self.referee().each_bound(moves, |referee, chosen| {
            let weight = referee.rules.moves[chosen.rule as usize].weight;
            weight.map_or(Ok(1), |weight| Ok(referee.engine.int(weight)? as u64))
        })?)
    }

    /// The place of a random move among all the legal ones, by their weights. `below(n)` gives a
    /// random number less than `n`, which is below 2^32.
    pub fn random_among(
        &mut self,
        moves: &[Move],
        mut below: impl FnMut(u64) -> u64,
    ) -> Result<usize, Diagnostic> {
        if !self.is_chance() {
            return Ok(below(moves.len() as u64) as usize);
        }
        let mut totals = self.weights(moves)?;
        (1..totals.len()).for_each(|at| totals[at] += totals[at - 1]);
        let drawn = (below(1 << 31) << 31 | below(1 << 31)) % totals.last().unwrap_or(&1);
        Ok(totals.partition_point(|&total| total <= drawn))
    }
}
