//! Games of uniformly random moves. Each has a random stream of its own, so the totals do not
//! depend on how the games are shared out.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::game::{Game, Snapshot};
use crate::ir::PieceId;

/// A 64-bit congruential generator: one multiplication a move, which vectorises.
#[derive(Clone, Copy)]
pub struct Stream(u64);

impl Stream {
    /// Scrambles the seed and the game's number with the SplitMix64 finaliser.
    pub fn new(seed: u64, game: u64) -> Self {
        let mix = |mut x: u64| {
            x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ x >> 31
        };
        Self(mix(mix(seed).wrapping_add(game.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))))
    }

    /// A number below `count`, which is less than 2^32.
    #[inline(always)]
    pub fn below(&mut self, count: u64) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 32) * (count & 0xffff_ffff)) >> 32
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By piece; it may be shorter than the list of pieces.
    pub wins: Vec<u64>,
    pub draws: u64,
    /// Games that were stopped at the limit of moves.
    pub unfinished: u64,
    /// How many finished games took each number of moves, passes included.
    pub lengths: Vec<u64>,
}

fn add_at(counts: &mut Vec<u64>, index: usize, more: u64) {
    counts.resize(counts.len().max(index + 1), 0);
    counts[index] += more;
}

impl Tally {
    pub fn record(&mut self, winner: Option<PieceId>, plies: usize) {
        match winner {
            Some(winner) => add_at(&mut self.wins, winner, 1),
            None => self.draws += 1,
        }
        add_at(&mut self.lengths, plies, 1);
    }

    pub fn merge(&mut self, other: &Tally) {
        other
            .wins
            .iter()
            .enumerate()
            .for_each(|(piece, &wins)| add_at(&mut self.wins, piece, wins));
        other
            .lengths
            .iter()
            .enumerate()
            .for_each(|(plies, &games)| add_at(&mut self.lengths, plies, games));
        self.draws += other.draws;
        self.unfinished += other.unfinished;
    }
}

/// Worth keeping for many calls.
pub struct Playouts {
    game: Game,
    most_plies: usize,
}

impl Playouts {
    /// A game that has not ended after `most_plies` moves counts as unfinished.
    pub fn new(game: Game, most_plies: usize) -> Self {
        Self { game, most_plies }
    }

    /// Plays the games with these numbers.
    pub fn play(
        &mut self,
        from: &Snapshot,
        seed: u64,
        games: Range<u64>,
    ) -> Result<Tally, Diagnostic> {
        let mut tally = Tally::default();
        for number in games {
            self.play_one(from, Stream::new(seed, number), &mut tally)?;
        }
        Ok(tally)
    }

    fn play_one(
        &mut self,
        from: &Snapshot,
        mut stream: Stream,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        let mut moves = Vec::new();
        self.game.restore(from);
        for plies in 0..=self.most_plies {
            self.game.moves(&mut moves)?;
            if let Some(ending) = self.game.ending() {
                tally.record(ending.winner, plies);
                return Ok(());
            } else if plies < self.most_plies {
                self.game.play(moves[stream.below(moves.len() as u64) as usize])?;
            }
        }
        tally.unfinished += 1;
        Ok(())
    }
}
