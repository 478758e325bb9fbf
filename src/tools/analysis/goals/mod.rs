//! Goals: small sets of cells that win for the player who fills one, such as five in a row.
//!
//! They are found by experiment, so it does not matter how the rules are worded. They only suggest
//! moves. Whether a move is legal, and whether it wins, is always asked of the rules.
//!
//! - [`learn`] finds them.
//! - [`standing`]: how near each player is to filling each.

mod learn;
mod standing;

pub use standing::Standing;

use crate::ir::PieceId;
use crate::runtime::game::Move;

/// The most cells in a goal.
const LARGEST: usize = 8;

pub struct Goals {
    players: [PieceId; 2],
    /// The code of each player's stones, and of the cells that they are put on.
    stones: [i64; 2],
    vacant: i64,
    /// The move rule that puts a stone on its one cell.
    rule: u32,
    /// The most stones that a player puts down in one turn.
    pub stride: u8,
    /// Whether stones were seen to stay where they are put, so that only a stone in a goal stops it.
    pub are_lasting: bool,
    /// Each goal's cells, and whether it wins for each player.
    all: Vec<(Vec<u32>, [bool; 2])>,
    /// For each cell, the goals that it is in.
    through: Vec<Vec<u32>>,
}

impl Goals {
    /// A player's place in the order of turns.
    #[inline]
    pub fn seat(&self, player: PieceId) -> usize {
        usize::from(player != self.players[0])
    }

    /// Where a move puts a stone, if it does.
    #[inline]
    pub fn cell_of(&self, chosen: Move) -> Option<u32> {
        (chosen.rule == self.rule).then_some(chosen.cells[0])
    }

    pub fn move_to(&self, cell: u32) -> Move {
        let mut chosen = Move { rule: self.rule, ..Move::PASS };
        chosen.cells[0] = cell;
        chosen
    }
}
