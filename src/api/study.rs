//! Questions about a position. An answer is the JSON that its command prints with `--json`.

#[cfg(feature = "cli")]
use std::time::Duration;

use serde_json::Value as Json;

use super::{Error, Game};
use crate::Experiment;
use crate::support::stack::roomy;
use crate::tools::analysis::{Measured, Pairs, Start, comparison, disagreement, figures};

impl Game {
    pub(super) fn start(&self) -> Start {
        let Start { backend, size, .. } = &self.origin.start;
        Start { backend: backend.clone(), snapshot: self.snapshot.clone(), size: *size }
    }

    /// Plays many games from here, as `gridrule simulate` does.
    pub fn simulate(&self, experiment: &Experiment) -> Result<Json, Error> {
        self.look(|game| {
            let simulation = &experiment.on(game)?;
            let tally = roomy(|| simulation.run(&self.start(), &|_, _| ()))?;
            Ok(Measured { game, simulation, tally }.json())
        })
    }

    /// Plays the same games from here and from `variant`, as `gridrule compare` does.
    pub fn compare(&self, variant: &Game, experiment: &Experiment) -> Result<Json, Error> {
        let (sides, starts) = ([self, variant], [self.start(), variant.start()]);
        let failed = |(side, problem): (usize, _)| sides[side].origin.error(&problem);
        let open = |side: usize| starts[side].game().map_err(|problem| failed((side, problem)));
        let (games, larger) =
            ([open(0)?, open(1)?], usize::from(starts[0].size.cells() < starts[1].size.cells()));
        let simulation = &experiment.on(&games[larger]).map_err(Error::unplaced)?;
        roomy(|| {
            let (pairs, measured) = Pairs::play(simulation, &games, &|_, _| ())?;
            let (found, _) =
                disagreement(starts.each_ref(), simulation.seed, simulation.most_plies)?;
            Ok(comparison(&measured, &figures(&measured, &pairs), found.as_ref()))
        })
        .map_err(failed)
    }
}

/// These need the clock.
#[cfg(feature = "cli")]
impl Game {
    /// Finds the result of perfect play, as `gridrule solve` does, with a table of so many megabytes.
    pub fn solve(&self, time: Option<Duration>, megabytes: u64) -> Result<Json, Error> {
        use crate::tools::analysis::{Solved, solve};
        let deadline = crate::support::clock::Deadline::after(time);
        self.look(|game| {
            let solution = roomy(|| solve(&self.start(), deadline, megabytes.max(1), &|_, _| ()))?;
            Ok(Solved::new(game, solution)?.json())
        })
    }

    /// The computer's move, or a throw if it is the turn of chance. There is none once the game is over.
    ///
    /// It stops at whichever limit comes first, and with neither it takes 0.7 s. With only `playouts`, the
    /// same seed gives the same move.
    pub fn suggest(
        &self,
        playouts: Option<u32>,
        time: Option<Duration>,
        seed: u64,
    ) -> Result<Option<super::Move>, Error> {
        use crate::tools::analysis::{Computer, Effort, Knowledge};
        let effort = Effort::within(playouts, time);
        let (origin, mut stream) = (&self.origin, crate::runtime::many_games::Stream::new(seed, 0));
        let chosen = self.look(|game| {
            let mut moves = Vec::new();
            game.moves(&mut moves)?;
            if moves.is_empty() {
                return Ok(None);
            } else if game.is_chance() {
                return Ok(Some(moves[game.random_among(&moves, |count| stream.below(count))?]));
            }
            roomy(|| {
                if origin.knowledge.get().is_none() {
                    let learned = Knowledge::of(&origin.start.game()?)?;
                    // What was cut short must not serve later moves.
                    if !crate::support::halt::is_halted() {
                        origin.knowledge.get_or_init(|| learned);
                    }
                }
                let Some(knowledge) = origin.knowledge.get() else { return Ok(None) };
                let mut computer = Computer::new(knowledge, origin.start.backend.threads)?;
                computer.choose(game, effort, &mut stream, &|_, _| ()).map(Some)
            })
        });
        Ok(chosen?.map(super::Move))
    }
}
