//! The computer player: a tree search, under a check for wins and losses that are one move away.

mod tree;

use super::Progress;
use crate::bulk::Stream;
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Move};
use crate::ir::PieceId;
use tree::Tree;

/// The moves that it may try while looking for one that does not lose at once.
const CAUTION: usize = 400_000;

pub struct Computer {
    playouts: u32,
    tree: Tree,
}

impl Computer {
    pub fn new(playouts: u32) -> Self {
        Self { playouts, tree: Tree::default() }
    }

    /// A move for a game that is not over. The game is left as it was.
    pub fn choose(
        &mut self,
        game: &mut Game,
        stream: &mut Stream,
        progress: Progress,
    ) -> Result<Move, Diagnostic> {
        let (root, me, mut moves) = (game.snapshot(), game.mover(), Vec::new());
        game.moves(&mut moves)?;
        if let [only] = moves[..] {
            return Ok(only);
        } else if let Some(winning) = winning_move(game, &moves, |winner| winner == me)? {
            return Ok(winning);
        }
        let ranked = self.tree.rank(game, self.playouts, stream, progress)?;
        let (mut choice, mut tried) = (ranked[0], 0);
        for candidate in ranked {
            game.restore(&root);
            game.play(candidate)?;
            game.moves(&mut moves)?;
            let loses = match game.ending() {
                Some(ending) => ending.winner.is_some_and(|winner| winner != me),
                None if game.mover() == me => false,
                None => winning_move(game, &moves, |winner| winner != me)?.is_some(),
            };
            if !loses {
                choice = candidate;
            }
            tried += moves.len();
            if !loses || tried > CAUTION {
                break;
            }
        }
        game.restore(&root);
        Ok(choice)
    }
}

/// A move after which the game is over, with one of these winners.
fn winning_move(
    game: &mut Game,
    moves: &[Move],
    is_wanted: impl Fn(PieceId) -> bool,
) -> Result<Option<Move>, Diagnostic> {
    let (here, mut replies) = (game.snapshot(), Vec::new());
    for &chosen in moves {
        game.play(chosen)?;
        game.moves(&mut replies)?;
        let winner = game.ending().and_then(|ending| ending.winner);
        game.restore(&here);
        if winner.is_some_and(&is_wanted) {
            return Ok(Some(chosen));
        }
    }
    Ok(None)
}
