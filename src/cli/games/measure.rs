//! One simulation: its flags and its results. `simulate` does it once, and `compare` twice.

use clap::value_parser;
use serde_json::{Map, Value, json};

use super::layout::players;
use super::progress::with_progress;
use crate::cli::report::{Outcome, fail, show};
use crate::diagnostic::counted;
use crate::ir::NOBODY;
use crate::runtime::game::Game;
use crate::runtime::many_games::Tally;
use crate::tools::analysis::statistics::{Lengths, interval};
use crate::tools::analysis::{Agent, Simulation, Start, never_ends};

#[derive(clap::Args)]
pub struct SimulationArgs {
    /// How many games to play [default: 10000, or 100 with mcts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Who plays; or one for each player in turn, as in `mcts,random`
    #[arg(long, value_enum, value_delimiter = ',', default_value = "random")]
    agent: Vec<Agent>,
    /// The random games that mcts plays for each move
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = playouts())]
    playouts: u32,
    /// Stop a game after this many moves [default: 10000, or 1000 with mcts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
}

pub fn playouts() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=1_000_000_000)
}

impl SimulationArgs {
    pub fn simulation(&self, game: &Game) -> Outcome<Simulation> {
        let players = players(game).len();
        if ![1, players].contains(&self.agent.len()) {
            let message =
                format!("there are {} agents for {}", self.agent.len(), counted(players, "player"));
            let problem = crate::diagnostic::Diagnostic::error("bad-option", message)
                .help("give `--agent` one agent for all, or one for each player");
            return Err(fail(&problem, &game.program().sources));
        }
        let (games, plies) =
            if self.agent.contains(&Agent::Mcts) { (100, 1000) } else { (10_000, 10_000) };
        Ok(Simulation {
            games: self.games.unwrap_or(games),
            first_game: 0,
            lists_games: false,
            seed: self.seed,
            agents: self.agent.clone(),
            playouts: self.playouts,
            most_plies: self.max_plies.map_or(plies.max(game.size().cells()), |most| most as usize),
        })
    }
}

/// A finished simulation of one set of rules.
pub struct Measured<'m> {
    game: &'m Game,
    simulation: &'m Simulation,
    tally: Tally,
}

impl<'m> Measured<'m> {
    pub fn run(game: &'m Game, simulation: &'m Simulation) -> Outcome<Self> {
        let start = Start::of(game);
        let tally = with_progress("games", |progress| simulation.run(&start, progress))
            .map_err(|problem| fail(&problem, &game.program().sources))?;
        Ok(Self::new(game, simulation, tally))
    }

    /// Warns of games that did not end.
    pub fn new(game: &'m Game, simulation: &'m Simulation, tally: Tally) -> Self {
        if tally.unfinished > 0 {
            let message = format!(
                "{} of {} games did not end within {} moves",
                tally.unfinished, simulation.games, simulation.most_plies
            );
            let help = "they count as unfinished; `--max-plies` lets them run longer";
            show(
                &never_ends(game.backend(), message, help).into_warning(),
                &game.program().sources,
            );
        }
        Self { game, simulation, tally }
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
        let games = self.simulation.games;
        let [low, high] = interval(hits, games).map(|end| 100.0 * end);
        [format!("{:.1}%", 100.0 * hits as f64 / games as f64), format!("{low:.1} to {high:.1}")]
    }

    pub fn json(&self) -> Value {
        let games = self.simulation.games;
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
        report
    }
}

/// "100 games of mcts against random, with seed 1".
pub fn heading(simulation: &Simulation) -> String {
    let name = |agent: &Agent| match agent {
        Agent::Random => "random".to_owned(),
        Agent::Mcts => format!("mcts ({})", counted(simulation.playouts, "playout")),
    };
    let agents = match &simulation.agents[..] {
        [only] => format!("{} play", name(only)),
        several => several.iter().map(name).collect::<Vec<_>>().join(" against "),
    };
    format!("{} of {agents}, with seed {}", counted(simulation.games, "game"), simulation.seed)
}
