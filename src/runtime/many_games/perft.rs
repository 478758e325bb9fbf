//! Counts the positions at one depth of a game's tree.

use super::queue::Queue;
use crate::diagnostic::Diagnostic;
use crate::engines::lanes::{LANES, LaneGame, Mover, Row, Verdict};
use crate::ir::PieceId;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::support::simd::vectorised;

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

/// Counts a game's tree. It keeps the rules compiled for lanes, so reuse it for many counts.
pub struct Perft {
    game: Game,
    lanes: Option<LaneGame>,
    /// The positions still to be expanded, by the depth left and then by the piece that moves.
    waiting: Vec<Vec<Waiting>>,
    total: Leaves,
    /// The working space of each level of a count outside lanes, kept to save allocating it.
    spare: Vec<(Vec<Move>, Snapshot)>,
}

/// The positions with one depth left and one mover.
#[derive(Clone)]
struct Waiting {
    uncounted: Queue,
    /// Those whose moves are still to be played, by how many they have. Lanes play as many rounds as
    /// the fullest of them needs, so positions with equal counts are played together.
    by_moves: Vec<Queue>,
}

/// Positions with more moves than this share a queue.
const MOST_MOVES_APART: usize = 32;

/// Deeper than this, a tree has one line of play or can never be counted.
const DEEPEST_IN_LANES: u32 = 256;

impl Perft {
    pub fn new(game: Game) -> Self {
        let lanes = super::lanes_for(game.backend(), game.size());
        Self { game, lanes, waiting: Vec::new(), total: Leaves::default(), spare: Vec::new() }
    }

    pub fn count(&mut self, from: &Snapshot, depth: u32) -> Result<Leaves, Diagnostic> {
        let suits = |lanes: &mut LaneGame| {
            from.ending.is_none()
                && (3..=DEEPEST_IN_LANES).contains(&depth)
                && lanes.accepts(&from.position)
        };
        let Some(mut lanes) = self.lanes.take_if(suits) else {
            self.game.restore(from);
            return self.one_at_a_time(depth);
        };
        let (depth, pieces) = (depth as usize, self.game.program().code.pieces.all.len());
        let none = Waiting {
            uncounted: Queue::default(),
            by_moves: vec![Queue::default(); MOST_MOVES_APART],
        };
        self.waiting.resize(self.waiting.len().max(depth + 1), vec![none; pieces]);
        self.waiting[depth][from.mover].uncounted.push_one(&from.position);
        self.total = Leaves::default();
        let counted = (1..=depth).rev().try_for_each(|depth| self.drain(&mut lanes, depth, 1));
        if counted.is_err() {
            self.waiting.clear();
        }
        self.lanes = Some(lanes);
        counted.map(|()| self.total)
    }

    /// Works on the positions with this depth left while at least `least` of them are in one queue.
    fn drain(
        &mut self,
        lanes: &mut LaneGame,
        depth: usize,
        least: usize,
    ) -> Result<(), Diagnostic> {
        for mover in 0..self.waiting[depth].len() {
            while self.waiting[depth][mover].uncounted.length >= least {
                let filled = self.waiting[depth][mover].uncounted.pop(lanes.positions());
                let irregular = self.count_moves(lanes, depth, mover, filled);
                self.alone(lanes, irregular, mover, depth)?;
                self.play_queues(lanes, depth, mover, LANES)?;
            }
            if least < LANES {
                self.play_queues(lanes, depth, mover, least)?;
            }
        }
        Ok(())
    }

    /// Counts the last moves, or queues the positions to be played. Gives the lanes that are stuck
    /// or doubted, which are rare.
    fn count_moves(
        &mut self,
        lanes: &mut LaneGame,
        depth: usize,
        mover: PieceId,
        filled: u64,
    ) -> u64 {
        let mut counts = Row::ZERO;
        lanes.doubted = 0;
        let plain = vectorised!(lanes.isa(), |isa| {
            let plain =
                lanes.count_moves(isa, Mover::Known(mover), &mut counts) & filled & !lanes.doubted;
            if depth == 1 {
                if plain != !0 {
                    counts.update([&Row::of_lanes(plain)], |count, [is_plain]| count & is_plain);
                }
                self.total.leaves += counts.0.iter().sum::<u64>();
            }
            plain
        });
        if depth > 1 {
            let (queues, positions) = (&mut self.waiting[depth][mover].by_moves, lanes.positions());
            for lane in Row::each(plain) {
                let queue = &mut queues[(counts.0[lane] as usize).min(MOST_MOVES_APART) - 1];
                queue.push_words(positions.iter().map(|row| row.0[lane]));
            }
        }
        filled & !plain
    }

    /// Plays the moves of the counted positions while at least `least` of them are in one queue.
    fn play_queues(
        &mut self,
        lanes: &mut LaneGame,
        depth: usize,
        mover: PieceId,
        least: usize,
    ) -> Result<(), Diagnostic> {
        for moves in 0..if depth > 1 { MOST_MOVES_APART } else { 0 } {
            while self.waiting[depth][mover].by_moves[moves].length >= least {
                let filled = self.waiting[depth][mover].by_moves[moves].pop(lanes.positions());
                let doubted = self.play(lanes, depth, mover, filled);
                self.alone(lanes, doubted, mover, depth)?;
                self.drain(lanes, depth - 1, LANES)?;
            }
        }
        Ok(())
    }

    /// Queues the children of these lanes; or, if one is doubted, gives all the lanes back.
    fn play(&mut self, lanes: &mut LaneGame, depth: usize, mover: PieceId, filled: u64) -> u64 {
        let (queues, isa) = (&mut self.waiting[depth - 1], lanes.isa());
        let lengths: Vec<usize> = queues.iter().map(|queue| queue.uncounted.length).collect();
        let (mut finished, mut is_doubted) = (0, false);
        lanes.play_all(Mover::Known(mover), filled, &mut |lanes, played, stopped| {
            is_doubted |= Row::each(stopped).any(|lane| lanes.verdict(lane) == Verdict::Doubted);
            finished += u64::from(stopped.count_ones());
            let mut going = played & !stopped;
            vectorised!(isa, |isa| {
                while let Some((next, alike)) = lanes.take_next_turn(isa, &mut going) {
                    queues[next].uncounted.push(lanes.next_positions(), alike, isa);
                }
            });
        });
        if is_doubted {
            queues
                .iter_mut()
                .zip(lengths)
                .for_each(|(queue, length)| queue.uncounted.length = length);
            return filled;
        }
        self.total.finished += finished;
        0
    }

    /// Takes some positions out of the lanes. After a pass, one goes back in.
    fn alone(
        &mut self,
        lanes: &LaneGame,
        taken: u64,
        mover: PieceId,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        for position in Row::each(taken).map(|lane| lanes.position(lane)) {
            let (here, mut moves) = (Snapshot { position, mover, ending: None }, Vec::new());
            self.game.restore(&here);
            if depth > 1 {
                self.game.moves(&mut moves)?;
            }
            if moves == [Move::PASS] {
                let next = self.game.program().code.pieces.next_player(mover);
                self.waiting[depth - 1][next].uncounted.push_one(&here.position);
            } else {
                let leaves = self.one_at_a_time(depth as u32)?;
                self.total += leaves;
            }
        }
        Ok(())
    }

    fn one_at_a_time(&mut self, depth: u32) -> Result<Leaves, Diagnostic> {
        if depth == 0 {
            return Ok(Leaves { leaves: 1, finished: 0 });
        }
        let (mut moves, mut here) = self.spare.pop().unwrap_or_default();
        self.game.moves(&mut moves)?;
        let mut total = Leaves::default();
        if depth == 1 || moves.is_empty() {
            total = Leaves { leaves: moves.len() as u64, finished: moves.is_empty().into() };
        } else {
            self.game.save(&mut here);
            for (index, &chosen) in moves.iter().enumerate() {
                if index > 0 {
                    self.game.restore(&here);
                }
                self.game.play(chosen)?;
                total += crate::support::stack::deeper(|| self.one_at_a_time(depth - 1))?;
            }
        }
        self.spare.push((moves, here));
        Ok(total)
    }
}
