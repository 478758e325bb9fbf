//! A simulation in parts, which may be played anywhere and in any order. It serves the sweeps of the
//! Python package, and is no part of the public interface.
//!
//! Sweeps save each part's JSON, so its keys must stay readable.

use std::ops::Range;

use serde_json::{Value as Json, json};

use super::{Error, Game};
use crate::Experiment;
use crate::runtime::many_games::Tally;
use crate::support::{sort, stack};
use crate::tools::analysis::{Measured, Simulation};

fn read(part: &Json) -> Option<Tally> {
    let numbers =
        |key: &str| part[key].as_array()?.iter().map(Json::as_u64).collect::<Option<Vec<_>>>();
    Some(Tally {
        wins: numbers("wins")?,
        draws: part["draws"].as_u64()?,
        unfinished: part["unfinished"].as_u64()?,
        lengths: numbers("lengths")?,
        listed: None,
        lines: numbers("lines")?.into_iter().collect(),
    })
}

#[doc(hidden)]
impl Game {
    /// The strengths in order, the games at each, and the fewest that a part should have.
    pub fn plan_parts(
        &self,
        experiment: &Experiment,
        playouts: &[u32],
    ) -> Result<(Vec<u32>, u64, u64), Error> {
        self.look(|game| {
            let (usual, all) = (experiment.on(game)?, experiment.at_strengths(playouts, game)?);
            let fewest = if usual.is_random() { 1 << 14 } else { usual.trial() };
            Ok((all.iter().map(|own| own.playouts).collect(), usual.games, fewest))
        })
    }

    pub fn play_part(&self, experiment: &Experiment, games: Range<u64>) -> Result<Json, Error> {
        self.look(|game| {
            let (first_game, games) = (games.start, games.end - games.start);
            let part = Simulation { first_game, games, ..experiment.on(game)? };
            let Tally { wins, draws, unfinished, lengths, lines, .. } =
                stack::roomy(|| part.run(&self.start(), &|_, _| ()))?;
            let mut lines = Vec::from_iter(lines);
            sort::ascending(&mut lines);
            Ok(json!({"wins": wins, "draws": draws, "unfinished": unfinished, "lengths": lengths, "lines": lines}))
        })
    }

    /// The games that a part has, unless it is none.
    pub fn games_in_part(part: &Json) -> Option<u64> {
        read(part).map(|own| own.games())
    }

    /// A row for each strength, from its parts.
    pub fn join_parts(
        &self,
        experiment: &Experiment,
        playouts: &[u32],
        parts: &[Vec<Json>],
    ) -> Result<Vec<Json>, Error> {
        self.look(|game| {
            let (simulations, mut weaker) = (experiment.at_strengths(playouts, game)?, None);
            let row = |(simulation, parts): (_, &Vec<Json>)| {
                let mut tally = Tally::default();
                parts.iter().filter_map(read).for_each(|part| tally.merge(&part));
                let measured = Measured { game, simulation, tally };
                let mut row = measured.json();
                if simulations.len() > 1 {
                    row["settled"] =
                        weaker.as_ref().and_then(|own| measured.has_settled_since(own)).into();
                }
                weaker = Some(measured);
                row
            };
            Ok(simulations.iter().zip(parts).map(row).collect())
        })
    }
}

#[doc(hidden)]
impl Error {
    /// Whether the rules `require` other options, so that a sweep leaves these out.
    pub fn is_unmet_requirement(&self) -> bool {
        self.message() == crate::language::check::UNMET_REQUIREMENT
    }
}
