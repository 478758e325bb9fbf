//! Games of uniformly random moves. Each has a random stream of its own, so the totals do not
//! depend on how the games are shared out.

use std::ops::Range;

use super::{Finished, Stream, Tally, games_in_lanes};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::lanes::LaneGame;
use crate::runtime::game::{Game, Move, Snapshot, cells_of};
use crate::support::clock::Deadline;

/// Plays random games. It keeps the rules compiled for lanes, so reuse it for many calls.
pub struct Playouts {
    game: Game,
    lanes: Option<LaneGame>,
    /// Unless they test each move, lanes pick from all the legal ones. A game that suits them must do so
    /// on its own too, and on the reference engine, or a seed would give other games there.
    lists_moves: bool,
    most_plies: usize,
    lists_games: bool,
}

/// Some numbered games: so many from each start in turn.
pub struct Batch<'b> {
    pub starts: &'b [&'b Snapshot],
    pub each: u64,
    pub games: Range<u64>,
    pub seed: u64,
    pub notes_targets: bool,
    /// A long game on a large board is left unfinished once this has passed.
    pub deadline: Option<Deadline>,
}

impl Batch<'_> {
    pub fn place_of(&self, number: u64) -> usize {
        if self.starts.len() == 1 { 0 } else { ((number - self.games.start) / self.each) as usize }
    }

    pub(super) fn start_of(&self, number: u64) -> &Snapshot {
        self.starts[self.place_of(number)]
    }
}

pub struct Played<'p> {
    pub number: u64,
    /// `None` if it was stopped at the limit of moves or at the deadline.
    pub finished: Option<Finished>,
    /// If the batch notes them, the [`target_bit`] of each of its moves is set.
    pub targets: &'p [u64],
}

/// Hears of each game, in any order.
pub type Report<'r> = &'r mut dyn FnMut(Played);

/// A number for the mover and the last cell that a move of theirs chooses. Each player in turn has a
/// bit for each cell, padded to whole words.
pub fn target_bit(game: &Game, chosen: Move) -> Option<usize> {
    let seat = game.program().code.pieces.seat(game.mover())?;
    let cell = cells_of(game.program(), &chosen).last().filter(|_| !game.is_chance())?;
    Some(seat * game.size().cells().next_multiple_of(64) + cell)
}

/// Fewer games than this are quicker one at a time.
const FEWEST_IN_LANES: u64 = 4;

impl Playouts {
    /// A game that has not ended after `most_plies` moves counts as unfinished.
    pub fn new(game: Game, most_plies: usize) -> Self {
        let (backend, size) = (game.backend(), game.size());
        let lanes = super::lanes_for(backend, size).map(LaneGame::with_untested_moves);
        let planned = || Backend::new(backend.program.clone(), EngineKind::Kernel);
        let lists = |lanes: &LaneGame| !lanes.tests_each_move();
        let lists_moves = lanes.as_ref().is_some_and(lists)
            || backend.plan.is_none()
                && super::lanes_for(&planned(), size).as_ref().is_some_and(lists);
        Self { game, lanes, lists_moves, most_plies, lists_games: false }
    }

    /// Whether the tallies are to list each game too.
    pub fn listing(self, lists_games: bool) -> Self {
        Self { lists_games, ..self }
    }

    /// Where lanes cannot take the `if` of a move, has them play as if there were none. The games
    /// are then only like the real ones, and depend on the engine.
    pub fn ignoring_guards(mut self) -> Self {
        let mut rules = self.game.rules().clone();
        let choices = rules.moves.iter_mut().flat_map(|rule| &mut rule.choices);
        choices.for_each(|choice| choice.legal = choice.domain);
        let loose = || super::lanes_under(&rules, self.game.backend(), self.game.size())?.ok();
        self.lanes = self.lanes.or_else(loose);
        self
    }

    pub fn has_lanes(&self) -> bool {
        self.lanes.is_some()
    }

    /// Plays the games with these numbers.
    pub fn play(
        &mut self,
        from: &Snapshot,
        seed: u64,
        games: Range<u64>,
    ) -> Result<Tally, Diagnostic> {
        let (each, deadline) = (u64::MAX, None);
        let batch = Batch { starts: &[from], each, games, seed, notes_targets: false, deadline };
        let mut tally = Tally::new(self.lists_games);
        self.play_batch(&batch, &mut |played| match played.finished {
            Some(Finished { winner, plies }) => tally.record(played.number, winner, plies),
            None => tally.unfinished += 1,
        })?;
        Ok(tally)
    }

    pub fn play_batch(&mut self, batch: &Batch, report: Report) -> Result<(), Diagnostic> {
        let is_worth_it = batch.games.end.saturating_sub(batch.games.start) >= FEWEST_IN_LANES;
        let suits = |lanes: &&mut LaneGame| {
            batch.starts.iter().all(|from| from.ending.is_none() && lanes.accepts(&from.position))
        };
        let Some(lanes) = self.lanes.as_mut().filter(|lanes| is_worth_it && suits(lanes)) else {
            return batch.games.clone().try_for_each(|number| self.play_one(batch, number, report));
        };
        let doubted =
            games_in_lanes::play(lanes, &mut self.game, batch, self.most_plies as u64, report);
        doubted.into_iter().try_for_each(|number| self.play_one(batch, number, report))
    }

    fn play_one(&mut self, batch: &Batch, number: u64, report: Report) -> Result<(), Diagnostic> {
        let (game, mut moves, mut stream) =
            (&mut self.game, Vec::new(), Stream::new(batch.seed, number));
        let words = game.program().code.pieces.players.len() * game.size().cells().div_ceil(64);
        let (mut targets, mut finished) =
            (vec![0; if batch.notes_targets { words } else { 0 }], None);
        game.restore(batch.start_of(number));
        let cells = game.size().cells();
        for plies in 0..=self.most_plies {
            if batch.deadline.is_some_and(|deadline| deadline.cuts_short(plies, cells)) {
                break;
            }
            let Some(chosen) = random_move(game, self.lists_moves, &mut stream, &mut moves)? else {
                let winner = game.ending().and_then(|ending| ending.winner);
                finished = Some(Finished { winner, plies });
                break;
            };
            if plies < self.most_plies {
                if batch.notes_targets
                    && let Some(bit) = target_bit(game, chosen)
                {
                    targets[bit / 64] |= 1 << (bit % 64);
                }
                game.play(chosen)?;
            }
        }
        report(Played { number, finished, targets: &targets });
        Ok(())
    }
}

/// `None` if the game is over. `moves` is working space.
#[inline]
pub(super) fn random_move(
    game: &mut Game,
    lists_moves: bool,
    stream: &mut Stream,
    moves: &mut Vec<Move>,
) -> Result<Option<Move>, Diagnostic> {
    if !lists_moves && let Some(drawn) = game.draw_move(|count| stream.below(count))? {
        return Ok(Some(drawn));
    }
    game.moves(moves)?;
    if moves.is_empty() {
        return Ok(None);
    }
    Ok(Some(moves[game.random_among(moves, |count| stream.below(count))?]))
}
