//! One simulation under two sets of rules, game by game. Games with the same number draw the same
//! random numbers, so they often go alike, and only their differences say anything about the rules.

use std::collections::BTreeMap;

use super::{Measured, Progress, Simulation, Start, statistics};
use crate::diagnostic::Diagnostic;
use crate::runtime::game::Game;
use crate::runtime::many_games::{Finished, Tally};
use crate::support::halt::is_halted;

/// The games that are listed at a time, which bounds the memory.
const BLOCK: u64 = 1 << 18;

/// How many games went each way under the two sets of rules. `None` is a game that did not end.
#[derive(Default)]
pub struct Pairs(BTreeMap<[Option<Finished>; 2], u64>);

impl Pairs {
    /// Also gives the results of each side. An error comes with the side that met it.
    pub fn play<'m>(
        simulation: &'m Simulation,
        sides: &'m [Game; 2],
        progress: Progress,
    ) -> Result<(Pairs, [Measured<'m>; 2]), (usize, Diagnostic)> {
        let starts = sides.each_ref().map(Start::of);
        let (mut pairs, mut totals) = (Pairs::default(), <[Tally; 2]>::default());
        let progress = |more, _| progress(more, simulation.games.saturating_mul(2));
        for first_game in (0..simulation.games).step_by(BLOCK as usize).take_while(|_| !is_halted())
        {
            let games = BLOCK.min(simulation.games - first_game);
            let block = Simulation { games, first_game, lists_games: true, ..simulation.clone() };
            let mut results = vec![[None; 2]; games as usize];
            for (side, start) in starts.iter().enumerate() {
                let mut tally = block.run(start, &progress).map_err(|problem| (side, problem))?;
                for (number, game) in tally.listed.take().unwrap_or_default() {
                    results[(number - first_game) as usize][side] = Some(game);
                }
                totals[side].merge(&tally);
            }
            results.into_iter().for_each(|pair| *pairs.0.entry(pair).or_default() += 1);
        }
        let [one, other] = totals;
        let measured = |(game, tally)| Measured { game, simulation, tally };
        Ok((pairs, [(&sides[0], one), (&sides[1], other)].map(measured)))
    }

    /// Whether the mean of what `measure` makes of a side's game differs by more than noise.
    /// A game that it gives no value is left out of that side's mean.
    pub fn differ(&self, measure: impl Fn(usize, Option<Finished>) -> Option<f64>) -> bool {
        let measured = |(pair, &games): (&[Option<Finished>; 2], &u64)| {
            ([0, 1].map(|side| measure(side, pair[side])), games as f64)
        };
        statistics::means_differ(&self.0.iter().map(measured).collect::<Vec<_>>())
    }
}
