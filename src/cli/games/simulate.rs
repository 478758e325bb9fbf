//! `gridrule simulate`, and the parts of it that `compare` does twice.

use std::io::{self, Write};

use clap::value_parser;
use serde_json::{Map, Value, json};

use super::layout::{counted, players, table};
use super::position::GameArgs;
use super::progress::with_progress;
use crate::bulk::Tally;
use crate::cli::report::{Outcome, fail, show};
use crate::game::Game;
use crate::study::statistics::{Lengths, interval};
use crate::study::{Agent, Simulation, Start, never_ends};

const BARS: usize = 12;
const LONGEST_BAR: u128 = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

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
            let message = format!(
                "there are {} agents for {}",
                self.agent.len(),
                counted(players as u64, "player")
            );
            let problem = crate::diagnostic::Diagnostic::error("bad-option", message)
                .help("give `--agent` one agent for all, or one for each player");
            return Err(fail(&problem, &game.program().sources));
        }
        let (games, plies) =
            if self.agent.contains(&Agent::Mcts) { (100, 1000) } else { (10_000, 10_000) };
        Ok(Simulation {
            games: self.games.unwrap_or(games),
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
        let (start, sources) = (Start::of(game), &game.program().sources);
        let tally = with_progress("games", |progress| simulation.run(&start, progress))
            .map_err(|problem| fail(&problem, sources))?;
        if tally.unfinished > 0 {
            let message = format!(
                "{} of {} games did not end within {} moves",
                tally.unfinished, simulation.games, simulation.most_plies
            );
            let help = "they count as unfinished; `--max-plies` lets them run longer";
            show(&never_ends(game.backend(), message, help).into_warning(), sources);
        }
        Ok(Self { game, simulation, tally })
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
        let intervals: Map<_, _> =
            outcomes.map(|(name, hits)| (name.into(), json!(interval(hits, games)))).collect();
        let lengths = self.tally.lengths.iter().enumerate().filter(|(_, games)| **games > 0);
        let lengths: Map<_, _> =
            lengths.map(|(plies, &games)| (plies.to_string(), games.into())).collect();
        json!({
            "games": games, "wins": wins, "draws": self.draws(), "unfinished": self.unfinished(),
            "mean_plies": self.lengths().mean(), "intervals": intervals, "lengths": lengths,
        })
    }
}

/// "100 games of mcts against random, with seed 1".
pub fn heading(simulation: &Simulation) -> String {
    let name = |agent: &Agent| match agent {
        Agent::Random => "random".to_owned(),
        Agent::Mcts => format!("mcts ({})", counted(simulation.playouts.into(), "playout")),
    };
    let agents = match &simulation.agents[..] {
        [only] => format!("{} play", name(only)),
        several => several.iter().map(name).collect::<Vec<_>>().join(" against "),
    };
    format!("{} of {agents}, with seed {}", counted(simulation.games, "game"), simulation.seed)
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (game, _) = self.game.open()?;
        let simulation = self.simulation.simulation(&game)?;
        let measured = Measured::run(&game, &simulation)?;
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", measured.json())?);
        }
        let mut outcomes: Vec<_> =
            measured.wins().iter().map(|(name, wins)| (format!("{name} wins"), *wins)).collect();
        outcomes.push(("draws".to_owned(), measured.draws()));
        outcomes.extend(
            (measured.unfinished() > 0).then(|| ("unfinished".to_owned(), measured.unfinished())),
        );
        let mut rows = vec![["", "games", "rate", "95% interval"].map(String::from).to_vec()];
        rows.extend(
            outcomes
                .into_iter()
                .map(|(name, hits)| [[name, hits.to_string()], measured.rate(hits)].concat()),
        );
        writeln!(out, "{}\n\n{}", heading(&simulation), table("<>>>", &rows))?;

        let lengths = measured.lengths();
        writeln!(out, "A game lasts {:.1} moves on average.", lengths.mean())?;
        let bars = lengths.histogram(BARS);
        let tallest = bars.iter().map(|&(_, games)| games).max().unwrap_or(1);
        let row = |(plies, games): (std::ops::RangeInclusive<usize>, u64)| {
            let (least, most) = plies.into_inner();
            let label = if least == most { least.to_string() } else { format!("{least}-{most}") };
            let length = (u128::from(games) * LONGEST_BAR).div_ceil(tallest.into());
            vec![label, games.to_string(), "#".repeat(length as usize)]
        };
        let mut rows = vec![vec!["moves".to_owned(), "games".to_owned()]];
        rows.extend(bars.into_iter().map(row));
        Ok(write!(out, "{}", table(">><", &rows))?)
    }
}
