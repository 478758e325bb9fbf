//! A game, played with written moves.

use std::fmt;

use super::Error;
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;

/// A game in progress, from [`Rules::game`](crate::Rules::game). Forced passes are made for you.
///
/// It stays on the thread that started it.
pub struct Game {
    state: crate::runtime::game::Game,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The player with this name won.
    Winner(String),
    /// Nobody won.
    Draw,
    /// The only player lost.
    Loss,
}

impl Game {
    pub(super) fn new(backend: &Backend) -> Result<Game, Error> {
        let start = || {
            let mut state = crate::runtime::game::Game::new(backend)?;
            state.make_forced_passes()?;
            Ok(Game { state })
        };
        start().map_err(|problem: Diagnostic| Error::new(&problem, &backend.program.sources))
    }

    fn error(&self, problem: &Diagnostic) -> Error {
        Error::new(problem, &self.state.program().sources)
    }

    /// The legal moves, written like `f5` or `a2-a3`. There are none once the game is over.
    pub fn moves(&mut self) -> Result<Vec<String>, Error> {
        let mut moves = Vec::new();
        self.state.moves(&mut moves).map_err(|problem| self.error(&problem))?;
        Ok(self.state.write_moves(&moves))
    }

    /// Plays a move, or several in a row. After an error the game is as it was.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        let before = self.state.snapshot();
        self.state.play_written(moves).map(drop).map_err(|flaw| {
            self.state.restore(&before);
            self.error(&flaw.in_text("moves", moves))
        })
    }

    /// The name of the player whose turn it is, or `chance`, whose outcomes are then the moves.
    pub fn mover(&self) -> &str {
        self.state.name_of_turn()
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let won = |player| match player {
            crate::ir::NOBODY => Outcome::Loss,
            _ => Outcome::Winner(self.state.name_of(player).to_owned()),
        };
        Some(self.state.ending()?.winner.map_or(Outcome::Draw, won))
    }

    /// The name of the piece in each cell, row by row from the top. A hole has an empty name.
    pub fn board(&self) -> Vec<Vec<&str>> {
        let pieces = &self.state.program().code.pieces;
        let name = |&code: &i64| pieces.with_code(code).map_or("", |id| self.state.name_of(id));
        let rows = self.state.board();
        let mut rows: Vec<Vec<&str>> = rows
            .chunks(self.state.size().width)
            .map(|row| row.iter().map(name).collect())
            .collect();
        for hole in &self.state.program().code.form.holes {
            rows[hole.row as usize - 1][hole.col as usize - 1] = "";
        }
        rows
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Game");
        fields
            .field("mover", &self.mover())
            .field("outcome", &self.outcome())
            .finish_non_exhaustive()
    }
}
