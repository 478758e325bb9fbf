//! Monte Carlo tree search. A move also gets credit for playouts in which it was made later (RAVE),
//! and results that are proved are passed up the tree.
//!
//! The tree grows in rounds. It chooses some leaves, scouts look at them, and it takes in what they
//! found in order. So it grows alike on any number of threads.

use super::Effort;
use super::scout::{Errand, Finding, Leaf};
use crate::diagnostic::Diagnostic;
use crate::engines::lanes::LANES;
use crate::ir::{PieceId, Pieces};
use crate::runtime::game::{Move, Snapshot};
use crate::runtime::many_games::Stream;
use crate::support::crew::Round;
use crate::support::sort;
use crate::tools::analysis::Progress;

/// The tree stops growing at about this size.
const MOST_BYTES: usize = 200 << 20;
/// A round adds one part in this many to the playouts so far, so its choices are never very stale.
const GROWTH: u64 = 12;
const MOST_LEAVES: u64 = 1024;
const MOST_EACH: u64 = 4 * LANES as u64;
/// The playouts of one errand in lanes. With fewer, lanes would stand idle while the last games end.
const ERRAND: u64 = 8 * LANES as u64;

/// How much the search favours moves that it knows little of.
const CURIOSITY: f32 = 0.6;
/// A leaf that is on its way counts as this part of a loss, which spreads a round over the tree.
const PENDING_LOSS: f32 = 0.3;

/// A guess at the mover's chances, and its share of the value of a leaf. Playouts give the rest.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub chance: f32,
    pub weight: f32,
}

impl Outlook {
    pub fn blend(self, played: f32, is_mover: bool) -> f32 {
        self.weight * if is_mover { self.chance } else { 1.0 - self.chance }
            + (1.0 - self.weight) * played
    }
}

/// How a game ends with the best play, and in about how many moves.
#[derive(Clone, Copy)]
pub struct Proof {
    pub winner: Option<PieceId>,
    pub plies: u32,
}

impl Proof {
    fn points(self, player: PieceId) -> f32 {
        self.winner.map_or(0.5, |winner| f32::from(winner == player))
    }

    /// More is better for the player: a quick win, or a slow loss.
    fn merit(self, player: PieceId) -> i64 {
        let haste = i64::from(u32::MAX - self.plies);
        self.winner.map_or(0, |winner| if winner == player { haste } else { -haste })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Results {
    pub games: f32,
    /// One for a win, and a half for a draw.
    pub points: f32,
}

impl Results {
    fn add(&mut self, more: Results) {
        self.games += more.games;
        self.points += more.points;
    }
}

pub struct Edge {
    pub chosen: Move,
    target: Option<u32>,
    /// Its share of the search before anything is known; for chance, how likely it is.
    prior: f32,
    /// Zero until it is expanded; the root is nobody's child.
    child: u32,
    /// The leaves below it that are being looked at.
    pending: u32,
    proof: Option<Proof>,
    /// Here a game is a leaf, with the mean of its playouts.
    own: Results,
    later: Results,
}

impl Edge {
    pub fn new(chosen: Move, target: Option<usize>, prior: f32) -> Self {
        let (target, none) = (target.map(|own| own as u32), Results::default());
        Edge { chosen, target, prior, child: 0, pending: 0, proof: None, own: none, later: none }
    }

    pub fn visits(&self) -> u64 {
        self.own.games as u64
    }

    pub fn is_proved(&self) -> bool {
        self.proof.is_some()
    }
}

pub struct Node {
    pub here: Snapshot,
    is_chance: bool,
    pub edges: Vec<Edge>,
    pub outlook: Option<Outlook>,
    /// Of all that lies below it, for its mover.
    results: Results,
}

impl Node {
    pub fn new(
        here: Snapshot,
        is_chance: bool,
        mut edges: Vec<Edge>,
        outlook: Option<Outlook>,
    ) -> Self {
        let total: f32 = edges.iter().map(|edge| edge.prior).sum();
        edges.iter_mut().for_each(|edge| edge.prior /= total);
        Node { here, is_chance, edges, outlook, results: Results::default() }
    }

    fn credit(&mut self, credits: &[Results]) {
        for edge in &mut self.edges {
            edge.later.add(
                edge.target.and_then(|own| credits.get(own as usize).copied()).unwrap_or_default(),
            );
        }
    }

    /// The edge to go down. It is `None` if there is nothing to do but wait for leaves.
    fn select(&self, stream: &mut Stream) -> Option<usize> {
        if self.is_chance {
            let mut left = stream.below(1 << 24) as f32 / (1 << 24) as f32;
            let is_drawn = |edge: &Edge| {
                left -= edge.prior;
                left < 0.0
            };
            return self.edges.iter().position(is_drawn).or(Some(0));
        }
        let usual = (self.results.points + 0.5) / (self.results.games + 1.0);
        let curiosity = CURIOSITY * (self.results.games + 1.0).sqrt();
        // The visits that a move's credit is worth. The more moves there are, the longer it takes to try
        // each for itself. But credit comes from playouts alone, so it would only blur an outlook.
        let trust = if self.outlook.is_some() { 0.5 } else { self.edges.len() as f32 };
        let mut best = (f32::MIN, None);
        for (place, edge) in self.edges.iter().enumerate() {
            let visits = edge.own.games + edge.pending as f32;
            let promise = match edge.proof.map(|proof| proof.points(self.here.mover)) {
                Some(0.0) => continue,
                Some(points) => points,
                None if edge.child == 0 && edge.pending > 0 => continue,
                None => {
                    let later = (edge.later.points + 4.0 * usual) / (edge.later.games + 4.0);
                    (edge.own.points + trust * later)
                        / (edge.own.games + trust + PENDING_LOSS * edge.pending as f32)
                }
            };
            let urge = promise + curiosity * edge.prior / (1.0 + visits);
            if urge > best.0 {
                best = (urge, Some(place));
            }
        }
        best.1
    }

    /// What the proofs of its edges prove of it.
    fn proof(&self) -> Option<Proof> {
        let (mover, proofs) = (self.here.mover, self.edges.iter().filter_map(|edge| edge.proof));
        let best = proofs.clone().max_by_key(|proof| proof.merit(mover))?;
        let are_all_known = self.edges.iter().all(Edge::is_proved);
        let is_settled = match self.is_chance {
            true => are_all_known && proofs.clone().all(|proof| proof.winner == best.winner),
            false => are_all_known || best.winner == Some(mover),
        };
        is_settled.then_some(Proof { plies: best.plies + 1, ..best })
    }
}

/// The nodes from the root down, each with the edge that was taken.
type Path = Vec<(usize, usize)>;

pub struct Tree<'t> {
    pieces: &'t Pieces,
    nodes: Vec<Node>,
    bytes: usize,
    is_solved: bool,
}

impl<'t> Tree<'t> {
    pub fn new(root: Node, pieces: &'t Pieces) -> Self {
        Tree { pieces, nodes: vec![root], bytes: 0, is_solved: false }
    }

    /// If playouts are in lanes, `hands` is how many errands a round should have at least.
    pub fn grow(
        &mut self,
        effort: Effort,
        hands: Option<u64>,
        scouts: Round<Errand, Result<Vec<Finding>, Diagnostic>>,
        stream: &mut Stream,
        progress: Progress,
    ) -> Result<(), Diagnostic> {
        let (mut done, fewest_each) = (0, if self.nodes[0].outlook.is_some() { 4 } else { 8 });
        while !self.is_solved && done < effort.playouts && !effort.deadline.has_passed() {
            // Playouts in lanes cost less than the tree's own work, so each leaf gets several.
            let each = hands.map_or(1, |_| (done.isqrt() / 8).clamp(fewest_each, MOST_EACH));
            let fewest = hands.map_or(1, |hands| hands * LANES as u64);
            let wanted = (done / GROWTH).max(fewest).min(effort.playouts - done);
            let (before, mut paths, mut leaves) = (done, Vec::new(), Vec::new());
            for _ in 0..wanted.div_ceil(each).min(MOST_LEAVES) {
                let Some(path) = self.descend(stream).filter(|_| !self.is_solved) else { break };
                let (node, edge) = path[path.len() - 1];
                let (node, edge) = (&self.nodes[node], &self.nodes[node].edges[edge]);
                if let Some(proof) = edge.proof {
                    done += self.learn(&path, Finding::Proved(proof), each);
                } else {
                    leaves.push(Leaf {
                        parent: node.here.clone(),
                        chosen: edge.chosen,
                        depth: path.len(),
                    });
                    paths.push(path);
                }
            }
            let playouts = leaves.len() as u64 * each;
            let errands =
                hands.map_or(playouts, |hands| hands.max(playouts / ERRAND)).max(1) as usize;
            let (size, mut leaves) =
                (leaves.len().div_ceil(errands), leaves.into_iter().peekable());
            let errands = std::iter::from_fn(|| {
                leaves.peek()?;
                Some(Errand {
                    leaves: leaves.by_ref().take(size).collect(),
                    playouts_each: each,
                    seed: stream.seed(),
                    deadline: effort.deadline,
                })
            });
            let findings = scouts(errands.collect()).into_iter().collect::<Result<Vec<_>, _>>()?;
            for (path, finding) in paths.iter().zip(findings.into_iter().flatten()) {
                done += self.learn(path, finding, each);
            }
            progress(done - before, effort.total());
        }
        Ok(())
    }

    /// A path that ends in an edge with no node.
    fn descend(&mut self, stream: &mut Stream) -> Option<Path> {
        let (mut path, mut node) = (Path::new(), 0);
        loop {
            let place = self.nodes[node].select(stream)?;
            path.push((node, place));
            let edge = &self.nodes[node].edges[place];
            if edge.child == 0 || edge.is_proved() {
                break;
            }
            node = edge.child as usize;
        }
        path.iter().for_each(|&(node, edge)| self.nodes[node].edges[edge].pending += 1);
        Some(path)
    }

    /// Gives the playouts that this counts as.
    fn learn(&mut self, path: &Path, finding: Finding, playouts: u64) -> u64 {
        let pieces = self.pieces;
        let seat = |node: &Node| pieces.seat(node.here.mover).unwrap_or(0);
        let (mut proof, points, mut credits) = match finding {
            Finding::Proved(proof) => (
                Some(proof),
                pieces.players.iter().map(|&player| proof.points(player)).collect(),
                Vec::new(),
            ),
            Finding::Open { mut node, points, credits } => {
                node.results = Results { games: 1.0, points: points[seat(&node)] };
                node.credit(&credits);
                self.attach(path[path.len() - 1], node);
                (None, points, credits)
            }
        };
        for &(node, place) in path.iter().rev() {
            let node = &mut self.nodes[node];
            let own = Results { games: 1.0, points: points[seat(node)] };
            let edge = &mut node.edges[place];
            node.results.add(own);
            edge.own.add(own);
            edge.pending -= 1;
            if let Some(credit) = edge.target.and_then(|target| credits.get_mut(target as usize)) {
                *credit = Results { games: playouts as f32, points: own.points * playouts as f32 };
            }
            edge.proof = edge.proof.or(proof);
            proof = proof.and_then(|_| node.proof());
            node.credit(&credits);
        }
        self.is_solved |= proof.is_some();
        if credits.is_empty() { 1 } else { playouts }
    }

    fn attach(&mut self, (parent, place): (usize, usize), node: Node) {
        if self.bytes < MOST_BYTES && self.nodes[parent].edges[place].child == 0 {
            let position = &node.here.position;
            // The values are mostly lists of the positions so far.
            let words = position.words.len() + 1024 * position.values.len();
            self.bytes += size_of::<Node>() + size_of_val(&node.edges[..]) + 8 * words;
            self.nodes[parent].edges[place].child = self.nodes.len() as u32;
            self.nodes.push(node);
        }
    }

    /// The root's edges, best first.
    pub fn ranked(mut self) -> Vec<Edge> {
        let Node { here, mut edges, .. } = self.nodes.swap_remove(0);
        // The search stops when all is proved, so visits then say nothing.
        let rank = |edge: &Edge| {
            let merit = edge.proof.map_or(0, |proof| proof.merit(here.mover));
            std::cmp::Reverse((
                merit,
                edge.visits(),
                edge.own.points.to_bits(),
                edge.prior.to_bits(),
            ))
        };
        sort::by_key(&mut edges, rank);
        edges
    }
}
