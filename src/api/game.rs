//! A game, played with moves that are written or are values.

use std::fmt;
use std::sync::Arc;

use super::Error;
use super::workshop::Origin;
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{NOBODY, Pieces};
use crate::runtime::game::{self as runtime, Snapshot};
use crate::tools::draw::{Panel, Picture, svg, terminal, uncoloured};

/// A game in progress, from [`Rules::game`](crate::Rules::game). Forced passes are made for you.
///
/// It is cheap to clone, and may go to any thread. It displays as `gridrule play` draws it.
#[derive(Clone)]
pub struct Game {
    pub(super) origin: Arc<Origin>,
    pub(super) snapshot: Snapshot,
    pub(super) is_chance: bool,
    /// Since the origin, and without forced passes.
    pub(super) played: Vec<runtime::Move>,
}

/// A move, from [`Game::legal_moves`]. It has its meaning only in the position that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub(super) runtime::Move);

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
    pub(super) fn new(
        backend: &Backend,
        position: Option<&str>,
        turn: Option<&str>,
    ) -> Result<Game, Diagnostic> {
        let mut game = runtime::Game::new(backend)?;
        game.set_up(turn, position.map(|text| ("position", text)))?;
        game.make_forced_passes()?;
        let (snapshot, is_chance) = (game.snapshot(), game.is_chance());
        Ok(Game { origin: Origin::new(game), snapshot, is_chance, played: Vec::new() })
    }

    /// Lends an engine that is in this position.
    pub(super) fn look<T>(
        &self,
        work: impl FnOnce(&mut runtime::Game) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        self.origin.lend(|workshop| {
            workshop.game.restore(&self.snapshot);
            work(&mut workshop.game)
        })
    }

    /// Keeps the position that `work` leaves and the moves that it gives, unless it fails.
    fn change(
        &mut self,
        work: impl FnOnce(&mut runtime::Game) -> Result<Vec<runtime::Move>, Diagnostic>,
    ) -> Result<(), Error> {
        let (played, snapshot, is_chance) =
            self.look(|game| Ok((work(game)?, game.snapshot(), game.is_chance())))?;
        self.played.extend(played);
        (self.snapshot, self.is_chance) = (snapshot, is_chance);
        Ok(())
    }

    pub(super) fn pieces(&self) -> &Pieces {
        &self.origin.start.backend.program.code.pieces
    }

    /// The legal moves, written like `f5` or `a2-a3`. There are none once the game is over.
    pub fn moves(&mut self) -> Result<Vec<String>, Error> {
        self.look(|game| {
            Ok(game.listed_moves()?.into_iter().map(|own| game.write_move(own)).collect())
        })
    }

    /// Plays a move, or several in a row. After an error the game is as it was.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        self.change(|game| game.play_written(moves).map_err(|flaw| flaw.in_text("moves", moves)))
    }

    /// The same moves as [`Self::moves`] in the same order, as values, which are quicker.
    pub fn legal_moves(&self) -> Result<Vec<Move>, Error> {
        self.look(|game| Ok(game.listed_moves()?.into_iter().map(Move).collect()))
    }

    /// Plays one of the [`Self::legal_moves`]. After an error the game is as it was.
    pub fn make(&mut self, chosen: Move) -> Result<(), Error> {
        self.change(|game| {
            check(game, chosen)?;
            game.play(chosen.0)?;
            game.make_forced_passes()?;
            Ok(vec![chosen.0])
        })
    }

    /// How one of the [`Self::legal_moves`] is written.
    pub fn write(&self, chosen: Move) -> Result<String, Error> {
        self.look(|game| check(game, chosen).map(|()| game.write_move(chosen.0)))
    }

    /// The moves so far, written. [`Self::play`] takes them, and makes the forced passes again.
    pub fn record(&self) -> Result<Vec<String>, Error> {
        self.look(|game| {
            game.restore(&self.origin.start.snapshot);
            let replay = |&chosen| {
                let written = game.write_move(chosen);
                game.play(chosen)?;
                game.make_forced_passes().map(|_| written)
            };
            self.played.iter().map(replay).collect()
        })
    }

    /// The names of the players, in turn order.
    pub fn players(&self) -> Vec<&str> {
        self.pieces().players.iter().map(|&player| &*self.pieces().all[player].name).collect()
    }

    /// The name of the player whose turn it is, or `chance`, whose outcomes are then the moves.
    pub fn mover(&self) -> &str {
        if self.is_chance { "chance" } else { &self.pieces().all[self.snapshot.mover].name }
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let won = |player| match player {
            NOBODY => Outcome::Loss,
            _ => Outcome::Winner(self.pieces().all[player].name.clone()),
        };
        Some(self.snapshot.ending.as_ref()?.winner.map_or(Outcome::Draw, won))
    }

    /// The rows and the columns of the board, after its layers if it has any.
    pub fn shape(&self) -> Vec<usize> {
        let size = self.origin.start.size;
        size.has_layers()
            .then_some(size.layers)
            .into_iter()
            .chain([size.rows(), size.width])
            .collect()
    }

    /// The number or the character in each cell, in reading order. A character is given as its code
    /// point, and a hole has what an empty cell has.
    pub fn codes(&self) -> Vec<i64> {
        let plain = |code| crate::ir::symbol::as_char(code).map_or(code, |own| own as i64);
        self.raw_codes().into_iter().map(plain).collect()
    }

    /// Making an engine to lend runs rules, and so fails after a stop. A bare one then reads the board.
    fn raw_codes(&self) -> Vec<i64> {
        let start = &self.origin.start;
        self.look(|game| Ok(game.board())).unwrap_or_else(|_| {
            let mut engine = start.backend.engine(start.size);
            engine.restore(&self.snapshot.position);
            engine.board()
        })
    }

    /// The name of the piece in each cell, row by row from the top. A hole has an empty name.
    pub fn board(&self) -> Vec<Vec<&str>> {
        let (pieces, start) = (self.pieces(), &self.origin.start);
        let name = |&code: &i64| pieces.with_code(code).map_or("", |id| &pieces.all[id].name);
        let mut names: Vec<&str> = self.raw_codes().iter().map(name).collect();
        let holes = start.backend.program.code.form.holes.iter();
        holes.filter_map(|&hole| start.size.index(hole)).for_each(|hole| names[hole] = "");
        names.chunks(start.size.width).map(<[_]>::to_vec).collect()
    }

    /// The board as a picture, with the last move marked.
    pub fn svg(&self) -> String {
        self.drawn(|picture, title| {
            svg(&[Panel { picture, lines: &[], dotted: &[], sheet: None, title, note: "" }])
        })
    }

    fn drawn(&self, draw: impl FnOnce(Picture, &str) -> String) -> String {
        let (start, codes) = (&self.origin.start, self.raw_codes());
        let program = &*start.backend.program;
        let marked: Vec<usize> = self
            .played
            .last()
            .into_iter()
            .flat_map(|own| runtime::cells_of(program, own))
            .collect();
        let state = self.look(|game| Ok(game.state_in_words())).unwrap_or_default();
        draw(Picture { marked: &marked, ..Picture::of(&program.code, start.size, &codes) }, &state)
    }
}

/// A move may have come from any position of any game.
pub(super) fn check(game: &mut runtime::Game, Move(chosen): Move) -> Result<(), Diagnostic> {
    let fits = |rule: &crate::ir::MoveRule| {
        let (own, unused) = chosen.cells.split_at(rule.choices.len());
        let is_on_board = |(choice, &place): (&crate::ir::Choice, &u32)| {
            !choice.is_cell || (place as usize) < game.size().cells()
        };
        unused.iter().all(|&place| place == 0) && rule.choices.iter().zip(own).all(is_on_board)
    };
    let mut due = game.rules().moves_of(game.is_chance());
    let is_due = due.any(|(number, rule)| number == chosen.rule as usize && fits(rule));
    drop(due);
    if game.ending().is_none() && is_due && game.refusal(chosen)?.is_none() {
        return Ok(());
    }
    let error = Diagnostic::error("illegal-move", "this move is not legal in this position");
    Err(error.help("take a move from the legal moves of the same position"))
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.drawn(|picture, state| uncoloured(&terminal(picture)) + state))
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
