//! Monte Carlo tree search. A move also gets credit for playouts in which it was made later
//! (RAVE), which is what makes a few hundred playouts useful among a few hundred moves.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::ir::PieceId;
use crate::runtime::game::{Game, Move};
use crate::runtime::many_games::Stream;
use crate::support::clock::Deadline;
use crate::support::sort;
use crate::tools::analysis::{MOVE_SLOTS, Progress, slot};

/// The tree stops growing at about 200 MB.
const MOST_EDGES: usize = 1 << 22;
/// The visits after which a move's own playouts count as much as those that merely contain it.
const TRUST: f64 = 60.0;

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes and edges of the current descent.
    path: Vec<(usize, usize)>,
    /// The slots of the moves in the current playout.
    played: Vec<usize>,
    is_played: Vec<bool>,
    moves: Vec<Move>,
}

struct Node {
    mover: PieceId,
    edges: Range<usize>,
    visits: u32,
    /// An edge that is known to win at once.
    winning: Option<usize>,
}

struct Edge {
    chosen: Move,
    slot: u32,
    /// Zero until it is expanded; the root is nobody's child.
    child: u32,
    own: Results,
    later: Results,
}

#[derive(Clone, Copy, Default)]
struct Results {
    games: u32,
    /// Two for a win, one for a draw.
    points: u32,
}

impl Results {
    fn add(&mut self, points: u32) {
        self.games += 1;
        self.points += points;
    }

    /// As if there had also been one draw.
    fn rate(self) -> f64 {
        f64::from(self.points + 1) / f64::from(2 * self.games + 2)
    }
}

impl Edge {
    fn promise(&self) -> f64 {
        let weight = TRUST / (TRUST + f64::from(self.own.games));
        weight * self.later.rate() + (1.0 - weight) * self.own.rate()
    }
}

impl Tree {
    /// The legal moves, best first. The game is left anywhere.
    pub fn rank(
        &mut self,
        game: &mut Game,
        playouts: u32,
        deadline: Deadline,
        stream: &mut Stream,
        progress: Progress,
    ) -> Result<Vec<Move>, Diagnostic> {
        let root = game.snapshot();
        self.nodes.clear();
        self.edges.clear();
        self.is_played.resize(MOVE_SLOTS, false);
        self.expand(game, stream)?;
        for _ in (0..playouts).take_while(|_| !deadline.has_passed()) {
            game.restore(&root);
            self.descend(game, stream)?;
            let winner = self.play_out(game, stream)?;
            self.learn(winner);
            progress(1, playouts.into());
        }
        let edges = &mut self.edges[self.nodes[0].edges.clone()];
        sort::by(edges, |a, b| {
            b.own.games.cmp(&a.own.games).then(b.promise().total_cmp(&a.promise()))
        });
        Ok(edges.iter().map(|edge| edge.chosen).collect())
    }

    fn expand(&mut self, game: &mut Game, stream: &mut Stream) -> Result<usize, Diagnostic> {
        game.moves(&mut self.moves)?;
        // Shuffled, so that ties do not all go to the top left.
        for last in 1..self.moves.len() {
            self.moves.swap(last, stream.below(last as u64 + 1) as usize);
        }
        let (mover, first, none) = (game.mover(), self.edges.len(), Results::default());
        self.edges.extend(self.moves.iter().map(|&chosen| Edge {
            chosen,
            slot: slot(mover, &chosen) as u32,
            child: 0,
            own: none,
            later: none,
        }));
        self.nodes.push(Node { mover, edges: first..self.edges.len(), visits: 0, winning: None });
        Ok(self.nodes.len() - 1)
    }

    fn descend(&mut self, game: &mut Game, stream: &mut Stream) -> Result<(), Diagnostic> {
        self.path.clear();
        let mut node = 0;
        while let Some(edge) = self.next_edge(node, game, stream)? {
            self.path.push((node, edge));
            game.play(self.edges[edge].chosen)?;
            if let Some(ending) = game.ending() {
                if ending.winner == Some(self.nodes[node].mover) {
                    self.nodes[node].winning = Some(edge);
                }
                break;
            } else if self.edges[edge].child == 0 {
                if self.edges[edge].own.games == 0 || self.edges.len() > MOST_EDGES {
                    break;
                }
                self.edges[edge].child = self.expand(game, stream)? as u32;
            }
            node = self.edges[edge].child as usize;
        }
        Ok(())
    }

    fn next_edge(
        &mut self,
        node: usize,
        game: &mut Game,
        stream: &mut Stream,
    ) -> Result<Option<usize>, Diagnostic> {
        let node = &self.nodes[node];
        if !game.is_chance() {
            return Ok(self.select(node));
        }
        self.moves.clear();
        self.moves.extend(self.edges[node.edges.clone()].iter().map(|edge| edge.chosen));
        Ok(Some(node.edges.start + game.random_among(&self.moves, |count| stream.below(count))?))
    }

    fn select(&self, node: &Node) -> Option<usize> {
        // A whole-number logarithm is the same on every processor. Among many moves there are
        // too few playouts to try them all, so curiosity falls with their number.
        let curiosity = f64::from((node.visits + 2).ilog2()) / (node.edges.len() + 4) as f64;
        let urge =
            |edge: &Edge| edge.promise() + (curiosity / f64::from(edge.own.games + 1)).sqrt();
        node.winning.or_else(|| {
            let urges = node.edges.clone().map(|edge| (urge(&self.edges[edge]), edge));
            urges.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
        })
    }

    /// The winner of random moves from here. A playout that drags on is a draw.
    fn play_out(
        &mut self,
        game: &mut Game,
        stream: &mut Stream,
    ) -> Result<Option<PieceId>, Diagnostic> {
        self.played.clear();
        for _ in 0..200 + 2 * game.size().cells() {
            game.moves(&mut self.moves)?;
            if self.moves.is_empty() {
                break;
            }
            let chosen = self.moves[game.random_among(&self.moves, |count| stream.below(count))?];
            self.played.push(slot(game.mover(), &chosen));
            game.play(chosen)?;
        }
        Ok(game.ending().and_then(|ending| ending.winner))
    }

    fn learn(&mut self, winner: Option<PieceId>) {
        self.played.iter().for_each(|&slot| self.is_played[slot] = true);
        for &(node, taken) in self.path.iter().rev() {
            let (node, slot) = (&mut self.nodes[node], self.edges[taken].slot as usize);
            let points = winner.map_or(1, |winner| if winner == node.mover { 2 } else { 0 });
            node.visits += 1;
            self.edges[taken].own.add(points);
            self.is_played[slot] = true;
            self.played.push(slot);
            for edge in &mut self.edges[node.edges.clone()] {
                if self.is_played[edge.slot as usize] {
                    edge.later.add(points);
                }
            }
        }
        self.played.iter().for_each(|&slot| self.is_played[slot] = false);
    }
}
