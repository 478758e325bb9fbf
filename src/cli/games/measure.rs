//! One simulation: its flags, and what is said of it. `simulate` does it for each row, and `compare` for each side.

use clap::value_parser;

use crate::cli::report::{Outcome, refuse, show};
use crate::diagnostic::counted;
use crate::runtime::game::Game;
use crate::tools::analysis::{Agent, Experiment, Measured, Simulation, never_ends};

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
    /// The random games that mcts plays for each move; or several strengths, as in `100,1000,10000`
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1000", value_parser = playouts())]
    playouts: Vec<u32>,
    /// Stop a game after this many moves [default: 10000, or 1000 with mcts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
}

pub fn playouts() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=1_000_000_000)
}

impl SimulationArgs {
    /// One for each strength, the weakest first.
    pub fn simulations(&self, game: &Game) -> Outcome<Vec<Simulation>> {
        let (games, seed, max_plies) = (self.games, self.seed, self.max_plies);
        let experiment =
            Experiment { games, seed, agents: self.agent.clone(), max_plies, ..Default::default() };
        experiment.at_strengths(&self.playouts, game).map_err(refuse)
    }
}

pub fn warn_of_unfinished(Measured { game, simulation, tally }: &Measured) {
    if tally.unfinished > 0 {
        let message = format!(
            "{} of {} games did not end within {} moves",
            tally.unfinished,
            tally.games(),
            simulation.most_plies
        );
        let help = "they count as unfinished; `--max-plies` lets them run longer";
        show(&never_ends(game.backend(), message, help).into_warning(), &game.program().sources);
    }
}

/// "100 games of mcts against random, with seed 1". It gives the strength if that `is_one`.
pub fn heading(simulation: &Simulation, games: u64, is_one: bool) -> String {
    let name = |agent: &Agent| match agent {
        Agent::Random => "random".to_owned(),
        Agent::Mcts if is_one => format!("mcts ({})", counted(simulation.playouts, "playout")),
        Agent::Mcts => "mcts".to_owned(),
    };
    let agents = match &simulation.agents[..] {
        [only] => format!("{} play", name(only)),
        several => several.iter().map(name).collect::<Vec<_>>().join(" against "),
    };
    format!("{} of {agents}, with seed {}", counted(games, "game"), simulation.seed)
}

/// How far to trust the strongest of some simulations. `settled` has a verdict for each set of rules.
pub fn caution(simulations: &[Simulation], settled: &[Option<bool>]) -> String {
    let [weaker, stronger] = match simulations {
        [.., weaker, stronger] => [weaker.playouts, stronger.playouts],
        [only] if !only.is_random() => {
            let both = format!("{},{}", only.playouts, only.playouts.saturating_mul(10));
            return format!(
                "\nStronger play may give another result. `--playouts {both}` shows whether it has settled.\n"
            );
        }
        _ => return String::new(),
    };
    let step = format!("from {weaker} to {stronger} playouts");
    match (settled.contains(&Some(false)), settled.contains(&None)) {
        (true, _) => {
            format!("\nThe result has not settled: a rate moved by more than noise {step}.\n")
        }
        (_, true) => {
            "\nThere are too few games to tell whether the result has settled.\n".to_owned()
        }
        _ => format!("\nThe result has settled so far: no rate moved by more than noise {step}.\n"),
    }
}
