//! Counts the positions at one depth of a game's tree.

use crate::diagnostic::Diagnostic;
use crate::game::{Game, Snapshot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leaves {
    /// Positions reached after exactly that many moves. A pass is a move.
    pub leaves: u64,
    /// Games that ended sooner.
    pub finished: u64,
}

impl std::ops::AddAssign for Leaves {
    fn add_assign(&mut self, other: Self) {
        self.leaves += other.leaves;
        self.finished += other.finished;
    }
}

/// Worth keeping for many counts.
pub struct Perft {
    game: Game,
}

impl Perft {
    pub fn new(game: Game) -> Self {
        Self { game }
    }

    pub fn count(&mut self, from: &Snapshot, depth: u32) -> Result<Leaves, Diagnostic> {
        self.game.restore(from);
        self.one_at_a_time(depth)
    }

    fn one_at_a_time(&mut self, depth: u32) -> Result<Leaves, Diagnostic> {
        if depth == 0 {
            return Ok(Leaves { leaves: 1, finished: 0 });
        }
        let mut moves = Vec::new();
        self.game.moves(&mut moves)?;
        if depth == 1 || moves.is_empty() {
            return Ok(Leaves { leaves: moves.len() as u64, finished: moves.is_empty().into() });
        }
        let (mut total, mut here) = (Leaves::default(), Snapshot::default());
        self.game.save(&mut here);
        for chosen in moves {
            self.game.restore(&here);
            self.game.play(chosen)?;
            total += crate::stack::deeper(|| self.one_at_a_time(depth - 1))?;
        }
        Ok(total)
    }
}
