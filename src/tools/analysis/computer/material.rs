//! The count of pieces, where they are captured and a player who has none loses. Random games are a
//! poor judge of it: a side with fewer pieces moves each more often, and so may win a race.

use super::GLANCE;
use crate::ir::{PieceId, Position};
use crate::runtime::game::{Game, Snapshot};
use crate::runtime::many_games::Stream;

/// The random games in which captures are looked for, and their most moves.
const GAMES: u64 = 4;
const LONGEST: usize = 200;

pub struct Material {
    first: PieceId,
    /// For each word of the pieces' cells, which end a position: 1 if they are the first player's, and
    /// -1 if the second's.
    signs: Vec<i32>,
}

impl Material {
    /// `None` unless it is such a game for two. It must be on the kernel engine, and is left anywhere.
    pub fn learn(game: &mut Game) -> Option<Material> {
        let (program, start, board) =
            (game.backend().program.clone(), game.snapshot(), game.board());
        let (pieces, words) = (&program.code.pieces, game.size().cells().div_ceil(64));
        let [first, second] = pieces.players[..].try_into().ok().filter(|_| game.has_planes())?;
        let sign =
            |piece| pieces.owner(piece).map_or(0, |owner| if owner == first { 1 } else { -1 });
        let material = Material {
            first,
            signs: (0..pieces.all.len() * words).map(|word| sign(word / words)).collect(),
        };

        for (stripped, other) in [(first, second), (second, first)] {
            let is_own =
                |code| pieces.with_code(code).and_then(|own| pieces.owner(own)) == Some(stripped);
            let bare: Vec<i64> =
                board.iter().map(|&code| if is_own(code) { pieces.blank } else { code }).collect();
            game.restore(&start);
            game.engine().load_codes(&bare);
            random_line(game, 0, 4)?;
            game.ending()
                .filter(|ending| ending.winner == Some(other) && ending.scores.is_empty())?;
        }
        let captures = |pair: &[Snapshot]| {
            let rival = if pair[0].mover == first { -1 } else { 1 };
            material.count(&pair[1].position, rival) < material.count(&pair[0].position, rival)
        };
        let has_captures = (0..GAMES).any(|number| {
            game.restore(&start);
            random_line(game, number, LONGEST).is_some_and(|line| line.windows(2).any(captures))
        });
        has_captures.then_some(material)
    }

    fn count(&self, position: &Position, sign: i32) -> i32 {
        let words = position.words.iter().rev().zip(self.signs.iter().rev());
        words.filter(|(_, own)| **own == sign).map(|(word, _)| word.count_ones() as i32).sum()
    }

    /// How many more pieces a player has than the other.
    pub fn lead(&self, position: &Position, player: PieceId) -> i32 {
        let lead = self.count(position, 1) - self.count(position, -1);
        if player == self.first { lead } else { -lead }
    }

    /// A guess at the chances of the player who is to move, and can have the lead `best` at once.
    pub fn chance(&self, here: &Snapshot, best: i32) -> f32 {
        let pieces = self.count(&here.position, 1) + self.count(&here.position, -1);
        // A capture may well be returned, so it counts for half.
        let lead = (self.lead(&here.position, here.mover) + best) as f32 / 2.0;
        0.5 + 0.5 * lead / (lead.abs() + (pieces + 1) as f32 / 10.0)
    }
}

/// The positions of a random game of so many moves at most, or `None` if the rules fail in it.
fn random_line(game: &mut Game, number: u64, longest: usize) -> Option<Vec<Snapshot>> {
    let (mut stream, mut line, mut moves) = (Stream::new(0, number), Vec::new(), Vec::new());
    let mut listed = 0;
    while line.len() < longest && listed <= GLANCE {
        game.moves(&mut moves).ok()?;
        listed += moves.len();
        line.push(game.snapshot());
        let Some(&chosen) = moves.get(stream.below(moves.len() as u64) as usize) else { break };
        game.play(chosen).ok()?;
    }
    Some(line)
}
