//! Forced wins a few moves deep, which random playouts are slow to notice.

use crate::diagnostic::Diagnostic;
use crate::ir::PieceId;
use crate::runtime::game::{Game, Move};
use crate::support::clock::Deadline;

/// A move, any reply, and a move that wins.
pub const DEEP: usize = 3;
/// Trying a move costs one more for each so many replies to it.
const WIDTH: usize = 256;

/// The side whose win is looked for: one player, or any of the others.
#[derive(Clone, Copy)]
pub enum Side {
    Only(PieceId),
    Against(PieceId),
}

impl Side {
    fn has(self, player: PieceId) -> bool {
        match self {
            Side::Only(own) => player == own,
            Side::Against(other) => player != other,
        }
    }
}

pub struct Tactics {
    side: Side,
    /// Once this is spent or the time is up, no more wins are found.
    effort: usize,
    deadline: Deadline,
    /// By the moves left, the last two that settled a position; they are tried first.
    killers: [[Option<Move>; 2]; DEEP + 1],
}

impl Tactics {
    pub fn new(side: Side, effort: usize, deadline: Deadline) -> Self {
        Self { side, effort, deadline, killers: Default::default() }
    }

    /// A move of the side's with which it wins within `plies`, whatever chance and the others do.
    pub fn winning_move(
        &mut self,
        game: &mut Game,
        plies: usize,
    ) -> Result<Option<Move>, Diagnostic> {
        Ok(if self.wins(game, plies)? { self.killers[plies][0] } else { None })
    }

    /// The game is left as it was.
    pub fn wins(&mut self, game: &mut Game, plies: usize) -> Result<bool, Diagnostic> {
        let mut moves = Vec::new();
        game.moves(&mut moves)?;
        if let Some(ending) = game.ending() {
            return Ok(ending.winner.is_some_and(|winner| self.side.has(winner)));
        }
        self.effort = self.effort.saturating_sub(1 + moves.len() / WIDTH);
        if plies == 0 || self.effort == 0 || self.deadline.has_passed() {
            return Ok(false);
        }
        for (first, killer) in self.killers[plies].iter().enumerate() {
            if let Some(at) = moves.iter().skip(first).position(|one| Some(one) == killer.as_ref())
            {
                moves.swap(first, first + at);
            }
        }
        let (here, is_own_turn) =
            (game.snapshot(), self.side.has(game.mover()) && !game.is_chance());
        for chosen in moves {
            game.play(chosen)?;
            let wins = self.wins(game, plies - 1)?;
            game.restore(&here);
            if wins == is_own_turn {
                let killers = &mut self.killers[plies];
                if killers[0] != Some(chosen) {
                    *killers = [Some(chosen), killers[0]];
                }
                return Ok(wins);
            } else if self.effort == 0 {
                return Ok(false);
            }
        }
        Ok(!is_own_turn)
    }
}
