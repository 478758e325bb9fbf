//! Counts the positions at one depth of a game's tree.

use crate::diagnostic::Diagnostic;
use crate::game::{Game, Move, Snapshot};
use crate::ir::{PieceId, Position};
use crate::kernel::lanes::{LANES, LaneGame, Mover, Row, Verdict};
use crate::simd::{Isa, vectorised};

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
    lanes: Option<LaneGame>,
    /// By depth left, then by the piece that moves.
    waiting: Vec<Vec<Queue>>,
    total: Leaves,
}

/// Positions that wait for lanes: a column for each of their words.
#[derive(Clone, Default)]
struct Queue {
    columns: Vec<Vec<u64>>,
    length: usize,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, positions: &[Row], lanes: u64, isa: Isa) {
        self.columns.resize(positions.len(), Vec::new());
        for (column, row) in self.columns.iter_mut().zip(positions) {
            if column.len() < self.length + LANES {
                column.resize(2 * (self.length + LANES), 0);
            }
            let mut at = self.length;
            for (index, words) in row.0.as_chunks().0.iter().enumerate() {
                let kept = (lanes >> (8 * index)) as u8;
                isa.compress(words, kept, column[at..].first_chunk_mut().expect("resized above"));
                at += kept.count_ones() as usize;
            }
        }
        self.length += lanes.count_ones() as usize;
    }

    fn push_one(&mut self, position: &Position, isa: Isa) {
        let rows: Vec<Row> = position.words.iter().map(|&word| Row([word; LANES])).collect();
        self.push(&rows, 1, isa);
    }

    /// Moves as many positions as fit into lanes, and gives those lanes.
    fn pop(&mut self, positions: &mut [Row]) -> u64 {
        let count = self.length.min(LANES);
        self.length -= count;
        for (column, row) in self.columns.iter().zip(positions) {
            row.0.copy_from_slice(&column[self.length..][..LANES]);
        }
        !0 >> (LANES - count)
    }
}

/// Deeper than this, a tree has one line of play or can never be counted.
const DEEPEST_IN_LANES: u32 = 256;

impl Perft {
    pub fn new(game: Game) -> Self {
        let lanes = super::lanes_for(game.backend(), game.size());
        Self { game, lanes, waiting: Vec::new(), total: Leaves::default() }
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
        let (depth, pieces) = (depth as usize, self.game.program().code.pieces.kinds.len());
        self.waiting.resize(self.waiting.len().max(depth + 1), vec![Queue::default(); pieces]);
        self.waiting.iter_mut().flatten().for_each(|queue| queue.length = 0);
        self.waiting[depth][from.mover].push_one(&from.position, lanes.isa());
        self.total = Leaves::default();
        let counted = (1..=depth).rev().try_for_each(|depth| self.drain(&mut lanes, depth, 1));
        self.lanes = Some(lanes);
        counted.map(|()| self.total)
    }

    /// Works on the positions with this depth left while at least `least` of them have one mover.
    fn drain(
        &mut self,
        lanes: &mut LaneGame,
        depth: usize,
        least: usize,
    ) -> Result<(), Diagnostic> {
        for mover in 0..self.waiting[depth].len() {
            while self.waiting[depth][mover].length >= least {
                let filled = self.waiting[depth][mover].pop(lanes.positions());
                for lane in Row::each(self.expand(lanes, depth, mover, filled)) {
                    self.alone(lanes, lanes.position(lane), mover, depth)?;
                }
                if depth > 1 {
                    self.drain(lanes, depth - 1, LANES)?;
                }
            }
        }
        Ok(())
    }

    /// Counts or queues the children. Gives the lanes that are stuck or doubted, which are rare.
    fn expand(&mut self, lanes: &mut LaneGame, depth: usize, mover: PieceId, filled: u64) -> u64 {
        let (mut counts, isa) = (Row::ZERO, lanes.isa());
        lanes.doubted = 0;
        let can_move =
            vectorised!(isa, |isa| lanes.count_moves(isa, Mover::Known(mover), &mut counts));
        let plain = filled & can_move & !lanes.doubted;
        if depth == 1 {
            self.total.leaves += vectorised!(isa, |_| {
                counts.update([&Row::of_lanes(plain)], |count, [is_plain]| count & is_plain);
                counts.0.iter().sum::<u64>()
            });
            return filled & !plain;
        }

        let queues = &mut self.waiting[depth - 1];
        let lengths: Vec<usize> = queues.iter().map(|queue| queue.length).collect();
        let (mut finished, mut is_doubted) = (0, false);
        lanes.play_all(Mover::Known(mover), plain, &mut |lanes, played| {
            vectorised!(isa, |isa| {
                let mut going = played & lanes.verdicts().lanes_where(isa, |code| code == 0);
                for lane in Row::each(played & !going) {
                    is_doubted |= Verdict::of(lanes.verdicts().0[lane]) == Verdict::Doubted;
                    finished += 1;
                }
                while let Some(lane) = Row::each(going).next() {
                    let next = lanes.next_movers().0[lane];
                    let alike = going & lanes.next_movers().lanes_where(isa, |mover| mover == next);
                    queues[next as usize].push(lanes.next_positions(), alike, isa);
                    going &= !alike;
                }
            });
        });
        if is_doubted {
            queues.iter_mut().zip(lengths).for_each(|(queue, length)| queue.length = length);
            return filled;
        }
        self.total.finished += finished;
        filled & !plain
    }

    /// Takes one position out of the lanes. After a pass it goes back in.
    fn alone(
        &mut self,
        lanes: &LaneGame,
        position: Position,
        mover: PieceId,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let (here, mut moves) = (Snapshot { position, mover, ending: None }, Vec::new());
        self.game.restore(&here);
        if depth > 1 {
            self.game.moves(&mut moves)?;
        }
        if moves == [Move::PASS] {
            let next = self.game.program().code.pieces.next_player(mover);
            self.waiting[depth - 1][next].push_one(&here.position, lanes.isa());
            return Ok(());
        }
        let leaves = self.one_at_a_time(depth as u32)?;
        self.total += leaves;
        Ok(())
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
