//! Looks at the positions on the edge of the tree, and plays random games from them. Each thread has
//! a scout of its own.

use super::Knowledge;
use super::survey::survey;
use super::tree::{Node, Proof, Results};
use crate::diagnostic::Diagnostic;
use crate::engines::lanes::Row;
use crate::ir::{NOBODY, PieceId};
use crate::runtime::game::{Game, Move, Snapshot};
use crate::runtime::many_games::{Batch, Finished, Playouts, Stream};
use crate::support::clock::Deadline;

/// The points for a win. Whole numbers add up to the same in any order.
const WIN: u64 = 1 << 10;

pub struct Scout<'k> {
    knowledge: &'k Knowledge,
    pub game: Game,
    playouts: Playouts,
}

/// The position after a move, and how many moves that is from the root.
pub struct Leaf {
    pub parent: Snapshot,
    pub chosen: Move,
    pub depth: usize,
}

/// Leaves that are looked at together, so that their playouts fill the lanes.
pub struct Errand {
    pub leaves: Vec<Leaf>,
    pub playouts_each: u64,
    pub seed: u64,
    pub deadline: Deadline,
}

pub enum Finding {
    Proved(Proof),
    Open {
        node: Node,
        /// The playouts' mean points for each player in turn.
        points: Vec<f32>,
        /// By [`target_bit`], how the playouts went for the player who made such a move in them.
        credits: Vec<Results>,
    },
}

impl<'k> Scout<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Result<Self, Diagnostic> {
        let game = knowledge.start.game()?;
        // A playout that drags on is a draw.
        let mut playouts = Playouts::new(knowledge.start.game()?, 200 + 2 * game.size().cells());
        if knowledge.guards_seldom_refuse {
            playouts = playouts.ignoring_guards();
        }
        Ok(Scout { knowledge, game, playouts })
    }

    pub fn has_lanes(&self) -> bool {
        self.playouts.has_lanes()
    }

    pub fn run(&mut self, errand: Errand) -> Result<Vec<Finding>, Diagnostic> {
        let (mut stream, mut findings) = (Stream::new(errand.seed, u64::MAX), Vec::new());
        let mut open = Vec::new();
        for leaf in &errand.leaves {
            self.game.restore(&leaf.parent);
            self.game.play(leaf.chosen)?;
            match survey(self.knowledge, &mut self.game, false, errand.deadline, &mut stream)? {
                (_, Some(proof)) => findings.push(Some(Finding::Proved(proof))),
                (node, None) => {
                    open.push((node, leaf.depth));
                    findings.push(None);
                }
            }
        }
        let mut played = self.play_out(open, &errand)?.into_iter();
        Ok(findings.into_iter().filter_map(|proved| proved.or_else(|| played.next())).collect())
    }

    fn play_out(
        &mut self,
        nodes: Vec<(Node, usize)>,
        errand: &Errand,
    ) -> Result<Vec<Finding>, Diagnostic> {
        let (players, cells) = (&self.game.program().code.pieces.players, self.game.size().cells());
        let (each, padded) = (errand.playouts_each, cells.next_multiple_of(64));
        let starts: Vec<&Snapshot> = nodes.iter().map(|(node, _)| &node.here).collect();
        let games = 0..each * starts.len() as u64;
        let (seed, deadline) = (errand.seed, Some(errand.deadline));
        let batch = Batch { starts: &starts, each, games, seed, notes_targets: true, deadline };
        // For each start, the points of each player; then for each target, its games in the high half
        // and its points in the low.
        let width = players.len() * (1 + padded);
        let mut totals = vec![0u64; starts.len() * width];
        self.playouts.play_batch(&batch, &mut |played| {
            let place = batch.place_of(played.number);
            let (overall, by_target) = totals[place * width..][..width].split_at_mut(players.len());
            for (seat, &player) in players.iter().enumerate() {
                let points = points(played.finished, player, nodes[place].1, cells);
                overall[seat] += points;
                let words = &played.targets[seat * padded / 64..][..padded / 64];
                for (own, &word) in
                    by_target[seat * padded..].as_chunks_mut::<64>().0.iter_mut().zip(words)
                {
                    Row::each(word).for_each(|bit| own[bit] += 1 << 32 | points);
                }
            }
        })?;
        let results = |&total: &u64| Results {
            games: (total >> 32) as f32,
            points: total as u32 as f32 / WIN as f32,
        };
        let finding = |((node, _), totals): ((Node, usize), &[u64])| {
            let (overall, by_target) = totals.split_at(players.len());
            let points = |(&total, &player): (&u64, _)| {
                let mean = total as f32 / (WIN * each) as f32;
                node.outlook.map_or(mean, |outlook| outlook.blend(mean, player == node.here.mover))
            };
            let points = overall.iter().zip(players).map(points).collect();
            Finding::Open { node, points, credits: by_target.iter().map(results).collect() }
        };
        Ok(nodes.into_iter().zip(totals.chunks(width)).map(finding).collect())
    }
}

/// Those of a player, from a playout that started so many moves below the root.
fn points(finished: Option<Finished>, player: PieceId, depth: usize, cells: usize) -> u64 {
    match finished {
        // Someone who plays alone and loses has at least lasted.
        Some(Finished { winner: Some(NOBODY), plies }) => {
            WIN / 2 * (plies + depth) as u64 / (plies + depth + 4 * cells) as u64
        }
        Some(Finished { winner: Some(winner), .. }) => WIN * u64::from(winner == player),
        _ => WIN / 2,
    }
}
