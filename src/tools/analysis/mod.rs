//! Questions about a game and its variants: counting, simulating, solving and comparing.
//!
//! - [`mod@perft`] counts the leaves of a game's tree.
//! - [`simulate`] plays the games of an [`experiment`], and [`measured`] reports them with [`statistics`].
//! - [`pairs`], [`mod@figures`] and [`mod@disagreement`] compare two games, and [`mod@answers`] two puzzles.
//! - [`computer`] chooses a move, and [`mod@solve`] finds perfect play. Both use [`goals`].

mod answers;
mod computer;
mod disagreement;
mod experiment;
mod figures;
mod goals;
mod measured;
mod pairs;
mod perft;
mod simulate;
mod solve;
pub mod statistics;

pub use answers::answers;
pub use computer::{Computer, Effort, Knowledge};
pub use disagreement::{Disagreement, disagreement};
pub use experiment::{Agent, Experiment};
pub use figures::{Figure, comparison, figures, verdict};
pub use measured::Measured;
pub use pairs::Pairs;
pub use perft::perft;
pub use simulate::Simulation;
pub use solve::{Solution, Solved, Verdict, solve};

use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::Size;
use crate::runtime::game::{Game, Move, Snapshot};

/// Hears that so much more is done, out of this total.
pub type Progress<'p> = &'p (dyn Fn(u64, u64) + Sync);

/// A position from which any thread can make a game of its own.
pub struct Start {
    pub backend: Backend,
    pub snapshot: Snapshot,
    pub size: Size,
}

impl Start {
    pub fn of(game: &Game) -> Self {
        Self { backend: game.backend().clone(), snapshot: game.snapshot(), size: game.size() }
    }

    pub fn game(&self) -> Result<Game, Diagnostic> {
        let mut game = Game::on_board(&self.backend, Some(self.size))?;
        game.restore(&self.snapshot);
        Ok(game)
    }
}

/// The length of a table with an entry for each move. Moves that share one only blur a heuristic.
const MOVE_SLOTS: usize = 1 << 14;

fn slot(mover: usize, chosen: &Move) -> usize {
    let parts = chosen.cells.iter().rev().chain([&chosen.rule]);
    let mixed = parts.fold(mover as u32, |mixed, &part| {
        mixed.wrapping_mul(0x85eb_ca6b).wrapping_add(part.wrapping_mul(0x9e37_79b1))
    });
    (mixed >> (32 - MOVE_SLOTS.ilog2())) as usize
}

/// Points at the rules that could have ended a game and did not.
pub fn never_ends(backend: &Backend, message: String, help: &str) -> Diagnostic {
    let mut problem = Diagnostic::error("never-ends", message).help(help);
    if let Some(rules) = &backend.program.game {
        problem = match rules.whens.first() {
            Some(when) => problem.at(when.span, "rules like this one end a game"),
            None => problem.at(rules.moves[0].span, "no `when` rule follows this move"),
        };
    }
    problem
}

#[cfg(test)]
mod tests {
    use super::{Backend, Game};
    use crate::engines::backend::EngineKind;
    use crate::language::built_in::BuiltInLoader;
    use crate::language::check::{Request, RuleFile, compile};

    pub fn game(text: &str) -> Game {
        let file = RuleFile { name: "test.rules".into(), text: text.into() };
        let program = compile(file, &BuiltInLoader, Request::default()).expect(text);
        Game::new(&Backend::new(program.into(), EngineKind::Kernel)).unwrap()
    }
}
