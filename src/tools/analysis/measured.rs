//! The results of one simulation.

use serde_json::{Map, Value, json};

use super::Simulation;
use super::statistics::{Lengths, has_settled, interval};
use crate::ir::NOBODY;
use crate::runtime::game::Game;
use crate::runtime::many_games::Tally;

/// A finished simulation of one set of rules.
pub struct Measured<'m> {
    pub game: &'m Game,
    pub simulation: &'m Simulation,
    pub tally: Tally,
}

impl Measured<'_> {
    /// Fewer than were asked for, if it was stopped.
    pub fn games(&self) -> u64 {
        self.tally.games()
    }

    /// How many of the games differ, unless they are random.
    pub fn distinct(&self) -> Option<usize> {
        (!self.simulation.is_random()).then_some(self.tally.lines.len())
    }

    /// Each way that a game can go, with how many did. Unfinished games come last.
    pub fn outcomes(&self) -> Vec<(String, u64)> {
        let wins = self.wins().into_iter().map(|(name, wins)| (format!("{name} wins"), wins));
        let others = [
            ("losses", self.losses()),
            ("draws", Some(self.draws())),
            ("unfinished", Some(self.unfinished())),
        ];
        wins.chain(others.into_iter().filter_map(|(name, hits)| Some((name.to_owned(), hits?))))
            .collect()
    }

    /// See [`has_settled`].
    pub fn has_settled_since(&self, weaker: &Measured) -> Option<bool> {
        let hits =
            |own: &Measured| own.outcomes().into_iter().map(|(_, hits)| hits).collect::<Vec<_>>();
        has_settled(&hits(weaker), &hits(self))
    }

    /// The wins of each player in turn order.
    pub fn wins(&self) -> Vec<(&str, u64)> {
        let wins = |&player: &usize| {
            (self.game.name_of(player), *self.tally.wins.get(player).unwrap_or(&0))
        };
        self.game.program().code.pieces.players.iter().map(wins).collect()
    }

    pub fn draws(&self) -> u64 {
        self.tally.draws
    }

    /// `None` unless it is a game for one that can be lost.
    pub fn losses(&self) -> Option<u64> {
        self.game.can_be_lost().then(|| *self.tally.wins.get(NOBODY).unwrap_or(&0))
    }

    pub fn unfinished(&self) -> u64 {
        self.tally.unfinished
    }

    pub fn lengths(&self) -> Lengths<'_> {
        Lengths(&self.tally.lengths)
    }

    /// A share of the games, and its interval.
    pub fn rate(&self, hits: u64) -> [String; 2] {
        let games = self.games();
        let [low, high] = interval(hits, games).map(|end| 100.0 * end);
        [format!("{:.1}%", 100.0 * hits as f64 / games as f64), format!("{low:.1} to {high:.1}")]
    }

    pub fn json(&self) -> Value {
        let games = self.games();
        let wins: Map<_, _> =
            self.wins().iter().map(|&(name, wins)| (name.into(), wins.into())).collect();
        let outcomes = self.wins().into_iter().chain([("draw", self.draws())]);
        let outcomes = outcomes.chain(self.losses().map(|losses| ("lost", losses)));
        let intervals: Map<_, _> =
            outcomes.map(|(name, hits)| (name.into(), json!(interval(hits, games)))).collect();
        let lengths = self.tally.lengths.iter().enumerate().filter(|(_, games)| **games > 0);
        let lengths: Map<_, _> =
            lengths.map(|(plies, &games)| (plies.to_string(), games.into())).collect();
        let mut report = json!({
            "games": games, "wins": wins, "draws": self.draws(), "unfinished": self.unfinished(),
            "mean_plies": self.lengths().mean(), "intervals": intervals, "lengths": lengths,
        });
        self.losses().into_iter().for_each(|losses| report["losses"] = losses.into());
        if let Some(distinct) = self.distinct() {
            (report["playouts"], report["distinct"]) =
                (self.simulation.playouts.into(), distinct.into());
        }
        report
    }
}
