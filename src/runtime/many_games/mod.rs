//! Work on very many positions of a game, on one thread: counting a tree, random playouts and
//! replaying logs. Each runs in lanes where the rules allow, with the same results as without.
//!
//! - [`perft`], whose positions wait in a [`queue`].
//! - [`playouts`] and [`games_in_lanes`], with a [`stream`] of random numbers and a [`tally`] of results.
//! - [`logs`]: the moves in a judge's input.

mod games_in_lanes;
mod logs;
mod perft;
mod playouts;
mod queue;
mod stream;
mod tally;
#[cfg(test)]
mod tests;

pub use logs::Replayer;
pub use perft::{Leaves, Perft};
pub use playouts::{Batch, Playouts, target_bit};
pub use stream::Stream;
pub use tally::{Finished, Tally};

use crate::engines::backend::Backend;
use crate::engines::lanes::{LaneGame, Mover};
use crate::engines::plan::refusals::Refusal;
use crate::ir::{GameRules, Size, Value, VarId};

/// The game in lanes, with programs for each player, if its rules allow that.
pub fn lanes_for(backend: &Backend, size: Size) -> Option<LaneGame> {
    try_lanes(backend, size)?.ok()
}

/// `None` if there is no game or no plan.
pub fn try_lanes(backend: &Backend, size: Size) -> Option<Result<LaneGame, Refusal>> {
    lanes_under(backend.program.game.as_ref()?, backend, size)
}

fn lanes_under(
    rules: &GameRules,
    backend: &Backend,
    size: Size,
) -> Option<Result<LaneGame, Refusal>> {
    let program = &*backend.program;
    let fixed: Vec<_> = program.input_options().chain([(VarId::CASE, Value::Int(1))]).collect();
    let movers = program.code.pieces.players.iter().map(|&player| Mover::Known(player));
    Some(LaneGame::new(backend.plan.as_ref()?, rules, (size, backend.isa), &fixed, movers))
}
