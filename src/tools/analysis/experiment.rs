//! What is asked of a simulation, before the game has settled its defaults.

use super::Simulation;
use crate::diagnostic::{Diagnostic, counted};
use crate::runtime::game::Game;

/// Who plays in an [`Experiment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Agent {
    /// Any legal move, each as likely as another
    Random,
    /// The computer player of `gridrule play`
    Mcts,
}

/// The games to simulate. The fields and their defaults are the flags of `gridrule simulate`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// How many games: by default 10,000, or 100 if the computer plays.
    pub games: Option<u64>,
    /// The same seed gives the same games.
    pub seed: u64,
    /// One for all the players, or one for each in turn.
    pub agents: Vec<Agent>,
    /// The random games that the computer plays for each move.
    pub playouts: u32,
    /// A longer game is stopped: by default after 10,000 moves, or 1,000 if the computer plays.
    pub max_plies: Option<u32>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self { games: None, seed: 1, agents: vec![Agent::Random], playouts: 1000, max_plies: None }
    }
}

impl Experiment {
    pub(crate) fn on(&self, game: &Game) -> Result<Simulation, Diagnostic> {
        let players = game.program().code.pieces.players.len();
        if ![1, players].contains(&self.agents.len()) {
            let message = format!(
                "there are {} agents for {}",
                self.agents.len(),
                counted(players, "player")
            );
            return Err(Diagnostic::error("bad-option", message)
                .help("give `--agent` one agent for all, or one for each player"));
        } else if self.games == Some(0) || self.playouts == 0 || self.max_plies == Some(0) {
            let error = Diagnostic::error("bad-option", "there is nothing to simulate");
            return Err(error.help("the games, the playouts and the plies must each be at least 1"));
        }
        let has_computer = self.agents.contains(&Agent::Mcts);
        let (games, plies) = if has_computer { (100, 1000) } else { (10_000, 10_000) };
        Ok(Simulation {
            games: self.games.unwrap_or(games),
            first_game: 0,
            lists_games: false,
            seed: self.seed,
            agents: self.agents.clone(),
            playouts: self.playouts,
            most_plies: self.max_plies.map_or(plies.max(game.size().cells()), |most| most as usize),
        })
    }

    /// One for each strength, the weakest first.
    pub(crate) fn at_strengths(
        &self,
        playouts: &[u32],
        game: &Game,
    ) -> Result<Vec<Simulation>, Diagnostic> {
        let mut strengths = playouts.to_vec();
        crate::support::sort::ascending(&mut strengths);
        strengths.dedup();
        let simulation = |&playouts| Experiment { playouts, ..self.clone() }.on(game);
        let simulations = strengths.iter().map(simulation).collect::<Result<Vec<_>, _>>()?;
        if strengths.len() > 1 && simulations[0].is_random() {
            let problem = Diagnostic::error("bad-option", "random play has only one strength");
            return Err(problem.help("add `--agent mcts`"));
        }
        Ok(simulations)
    }
}
