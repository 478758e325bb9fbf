//! Many games side by side, as numbers for a program that learns.

use std::fmt;

use super::{Error, Game, Move};
use crate::ir::NOBODY;
use crate::tools::learning::{Actions, Games, lanes_for};

/// Many games that each make one move a call. Chance and forced passes are played for you.
///
/// The manual's page on Python says how actions are numbered, and what an observation has. Players are
/// given by their place in [`Game::players`].
pub struct Batch {
    start: Game,
    games: Games,
}

/// How one game of a [`Batch`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is this player's turn.
    ToMove(usize),
    /// This player has won.
    Won(usize),
    /// Nobody has won.
    Drawn,
    /// The only player has lost.
    Lost,
    /// It has had as many moves as were allowed, or its rules have failed.
    Cut,
}

impl Game {
    /// The number that a [`Batch`] has for one of the [`Self::legal_moves`]. A move of chance has none.
    pub fn action(&self, chosen: Move) -> Result<Option<usize>, Error> {
        self.look(|game| {
            super::game::check(game, chosen)?;
            let known = &self.origin.actions;
            let actions = match known.get() {
                Some(actions) => actions,
                None => Actions::of(game).map(|actions| known.get_or_init(|| actions))?,
            };
            actions.number(chosen.0)
        })
    }

    /// So many games that start from here. The seed settles chance and [`Batch::random_actions`].
    pub fn batch(&self, games: usize, seed: u64, max_moves: u32) -> Result<Batch, Error> {
        let games = self.look(|game| Games::new(game, games, seed, max_moves.max(1)))?;
        Ok(Batch { start: self.clone(), games })
    }
}

impl Batch {
    /// How many actions there are, legal or not.
    pub fn actions(&self) -> usize {
        self.games.actions.count
    }

    /// How many planes an observation has. Each has the [`Game::shape`].
    pub fn planes(&self) -> usize {
        self.games.planes.count()
    }

    /// Takes an action for each game, and ignores those for games that have stopped. If one is not
    /// legal, no game moves.
    pub fn step(&mut self, actions: &[i64]) -> Result<(), Error> {
        self.start.origin.lend(|workshop| {
            let lanes = workshop.lanes.get_or_insert_with(|| lanes_for(&workshop.game));
            self.games.step(&mut workshop.game, lanes.as_mut(), actions)
        })
    }

    /// Starts afresh each game that has stopped.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.start.origin.lend(|workshop| self.games.restart(&mut workshop.game))
    }

    /// That of each game.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = Status> {
        let seat = |player| self.start.pieces().seat(player);
        self.games.slots.iter().map(move |slot| match &slot.snapshot.ending {
            None if slot.goes_on() => Status::ToMove(slot.seat),
            None => Status::Cut,
            Some(ending) if ending.winner == Some(NOBODY) => Status::Lost,
            Some(ending) => ending.winner.and_then(seat).map_or(Status::Drawn, Status::Won),
        })
    }

    /// Writes each game's planes, as `player` sees them or else the player to move.
    ///
    /// # Panics
    /// Unless `out` has a byte for each cell of each plane of each game, and there is such a player.
    pub fn observe(&self, player: Option<usize>, out: &mut [u8]) -> Result<(), Error> {
        let Games { slots, planes, .. } = &self.games;
        assert_eq!(out.len(), slots.len() * planes.bytes(), "the length of the observations");
        self.start.origin.lend(|workshop| {
            planes.write(&mut workshop.game, slots, player, out);
            Ok(())
        })
    }

    /// Writes a 1 for each legal action of each game, and a 0 for every other.
    ///
    /// # Panics
    /// Unless `out` has a byte for each action of each game.
    pub fn masks(&self, out: &mut [u8]) {
        assert_eq!(out.len(), self.games.slots.len() * self.actions(), "the length of the masks");
        self.games.write_masks(out);
    }

    /// A legal action for each game, each as likely as another.
    pub fn random_actions(&mut self) -> Vec<i64> {
        self.games.random_actions(self.start.origin.start.backend.isa)
    }

    /// A copy of one game, if there are that many.
    pub fn game(&self, index: usize) -> Option<Game> {
        let (slot, origin) = (self.games.slots.get(index)?, self.start.origin.clone());
        let played = [self.start.played.clone(), self.games.played(slot)].concat();
        Some(Game { origin, snapshot: slot.snapshot.clone(), is_chance: false, played })
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("games", &self.games.slots.len()).finish_non_exhaustive()
    }
}
