//! Games of uniformly random moves. Each has a random stream of its own, so the totals do not
//! depend on how the games are shared out.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::lanes::{LANES, LaneGame, Mover, Row, Verdict};
use crate::ir::PieceId;
use crate::runtime::game::{Game, Snapshot};
use crate::support::simd::{Isa, vectorised};
use crate::support::sort;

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
    /// How many games each piece won. It may be shorter than the list of pieces.
    pub wins: Vec<u64>,
    pub draws: u64,
    /// Games that were stopped at the limit of moves.
    pub unfinished: u64,
    /// How many finished games took each number of moves, passes included.
    pub lengths: Vec<u64>,
    /// Each finished game with its number, in any order, if the tally was made to list them.
    pub listed: Option<Vec<(u64, Finished)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finished {
    pub winner: Option<PieceId>,
    pub plies: usize,
}

fn add_at(counts: &mut Vec<u64>, index: usize, more: u64) {
    counts.resize(counts.len().max(index + 1), 0);
    counts[index] += more;
}

impl Tally {
    pub fn new(lists_games: bool) -> Self {
        Self { listed: lists_games.then(Vec::new), ..Self::default() }
    }

    pub fn record(&mut self, number: u64, winner: Option<PieceId>, plies: usize) {
        if let Some(listed) = &mut self.listed {
            listed.push((number, Finished { winner, plies }));
        }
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
        if let Some(listed) = &other.listed {
            self.listed.get_or_insert_default().extend(listed);
        }
    }
}

/// Plays random games. It keeps the rules compiled for lanes, so reuse it for many calls.
pub struct Playouts {
    game: Game,
    lanes: Option<LaneGame>,
    /// Lanes pick from all the legal moves. A game that suits them must do so on its own too, and
    /// on the reference engine, or a seed would give other games there.
    lists_moves: bool,
    most_plies: usize,
    lists_games: bool,
}

/// Fewer games than this are quicker one at a time.
const FEWEST_IN_LANES: u64 = 4;

/// The games that are in lanes.
struct GamesInLanes<'t> {
    lanes: &'t mut LaneGame,
    /// A bit for each lane whose game goes on.
    live: u64,
    /// Whether a player has been stuck in this round.
    had_stuck: bool,
    numbers: [u64; LANES],
    /// The state of each game's random stream.
    streams: Row,
    /// By piece, the lanes in which it is that player's turn. Those that are not live may be anywhere.
    due: Vec<u64>,
    /// Counts the times that any lanes have moved. A game's plies are that, plus its `plies_ahead`,
    /// so the usual move in every lane changes only this.
    clock: u64,
    plies_ahead: Row,
    /// How many turns can pass before any game might reach the limit of moves.
    plies_to_spare: u64,
    tally: Tally,
    /// The games that must be played again on their own.
    doubted: Vec<u64>,
}

impl GamesInLanes<'_> {
    fn deal(&mut self, from: &Snapshot, seed: u64, games: &mut Range<u64>) {
        for (lane, number) in Row::each(!self.live).zip(games) {
            self.lanes
                .positions()
                .iter_mut()
                .zip(&from.position.words)
                .for_each(|(row, &word)| row.0[lane] = word);
            (self.numbers[lane], self.streams.0[lane]) = (number, Stream::new(seed, number).0);
            self.plies_ahead.0[lane] = self.clock.wrapping_neg();
            self.due.iter_mut().for_each(|due| *due &= !(1 << lane));
            self.due[from.mover] |= 1 << lane;
            self.live |= 1 << lane;
        }
    }

    fn plies(&self, lane: usize) -> u64 {
        self.clock.wrapping_add(self.plies_ahead.0[lane])
    }

    /// Ends the games in lanes that have a verdict.
    fn settle(&mut self, stopped: u64) {
        for lane in Row::each(stopped) {
            match self.lanes.verdict(lane) {
                Verdict::Ended(winner) => {
                    self.tally.record(self.numbers[lane], winner, self.plies(lane) as usize)
                }
                _ => self.doubted.push(self.numbers[lane]),
            }
        }
        self.live &= !stopped;
    }

    /// Makes one move in each game where it is the turn of `mover`.
    #[inline(always)]
    fn turn(&mut self, isa: Isa, mover: PieceId, next: PieceId, rules: usize, most_plies: u64) {
        let mut due = self.live & std::mem::take(&mut self.due[mover]);
        if due == 0 {
            return;
        }
        self.lanes.doubted = 0;
        let mut index = Row::ZERO;
        let can_move = self.lanes.count_moves(isa, Mover::Known(mover), &mut index);
        // A game at the limit of moves is rare, and simplest to play again on its own.
        let mut at_limit = 0;
        if self.plies_to_spare == 0 {
            for lane in Row::each(self.live) {
                at_limit |= u64::from(self.plies(lane) >= most_plies) << lane;
            }
            let longest = Row::each(self.live).map(|lane| self.plies(lane)).max();
            self.plies_to_spare = most_plies.saturating_sub(longest.unwrap_or(0));
        }
        self.plies_to_spare = self.plies_to_spare.saturating_sub(1);
        self.drop_doubted(due, at_limit);
        due &= self.live;
        let mut undrawn = None;
        if due != self.live {
            undrawn = Some(self.streams);
        }
        for lane in 0..LANES {
            let mut stream = Stream(self.streams.0[lane]);
            (index.0[lane], self.streams.0[lane]) = (stream.below(index.0[lane]), stream.0);
        }
        if let Some(undrawn) = &undrawn {
            self.streams.blend(undrawn, &Row::of_lanes(!due));
        }

        for rule in 0..rules {
            let mut lanes =
                due & can_move & self.lanes.pick(isa, Mover::Known(mover), rule, &mut index);
            if lanes != 0 {
                let (stopped, waiting) =
                    (self.lanes.play(Mover::Known(mover), rule), self.live & !lanes);
                self.clock += 1;
                if waiting != 0 {
                    self.plies_ahead.update([&Row::of_lanes(waiting)], |ahead, [waits]| {
                        ahead.wrapping_add(waits)
                    });
                }
                self.settle(lanes & stopped);
                while let Some((next, alike)) = self.lanes.take_next_turn(isa, &mut lanes) {
                    self.due[next] |= alike;
                }
                self.lanes.advance(waiting);
            }
        }
        let stuck = due & !can_move;
        if stuck != 0 {
            self.had_stuck = true;
            let stopped = self.lanes.judge_stuck(mover);
            self.drop_doubted(stuck, 0);
            self.settle(stuck & stopped & self.live);
            self.due[next] |= stuck;
            for lane in Row::each(stuck & self.live) {
                self.plies_ahead.0[lane] = self.plies_ahead.0[lane].wrapping_add(1);
            }
        }
    }

    #[inline(always)]
    fn drop_doubted(&mut self, among: u64, more: u64) {
        let doubted = among & (self.lanes.doubted | more);
        self.doubted.extend(Row::each(doubted).map(|lane| self.numbers[lane]));
        self.live &= !doubted;
    }
}

impl Playouts {
    /// A game that has not ended after `most_plies` moves counts as unfinished.
    pub fn new(game: Game, most_plies: usize) -> Self {
        let (backend, size) = (game.backend(), game.size());
        let lanes = super::lanes_for(backend, size);
        let planned = || Backend::new(backend.program.clone(), EngineKind::Kernel);
        let lists_moves = lanes.is_some()
            || backend.plan.is_none() && super::lanes_for(&planned(), size).is_some();
        Self { game, lanes, lists_moves, most_plies, lists_games: false }
    }

    /// Whether the tallies are to list each game too.
    pub fn listing(self, lists_games: bool) -> Self {
        Self { lists_games, ..self }
    }

    /// Plays the games with these numbers.
    pub fn play(
        &mut self,
        from: &Snapshot,
        seed: u64,
        mut games: Range<u64>,
    ) -> Result<Tally, Diagnostic> {
        let (mut tally, doubted) = self.play_in_lanes(from, seed, &mut games);
        for number in doubted.into_iter().chain(games) {
            self.play_one(from, seed, number, &mut tally)?;
        }
        Ok(tally)
    }

    /// Takes all of `games` if lanes suit them, and gives back those that it could not finish.
    fn play_in_lanes(
        &mut self,
        from: &Snapshot,
        seed: u64,
        games: &mut Range<u64>,
    ) -> (Tally, Vec<u64>) {
        let is_worth_it =
            from.ending.is_none() && games.end.saturating_sub(games.start) >= FEWEST_IN_LANES;
        let Some(lanes) =
            self.lanes.as_mut().filter(|lanes| is_worth_it && lanes.accepts(&from.position))
        else {
            return (Tally::new(self.lists_games), Vec::new());
        };
        let (program, isa) = (self.game.program(), lanes.isa());
        let rules = program.game.as_ref().map_or(0, |game| game.moves.len());
        let (numbers, streams) = ([0; LANES], Row::ZERO);
        let (tally, doubted) = (Tally::new(self.lists_games), Vec::new());
        let mut in_lanes = GamesInLanes {
            lanes,
            live: 0,
            had_stuck: false,
            numbers,
            streams,
            due: vec![0; program.code.pieces.kinds.len()],
            clock: 0,
            plies_ahead: Row::ZERO,
            plies_to_spare: 0,
            tally,
            doubted,
        };
        let mut mover = from.mover;
        while in_lanes.live != 0 || !games.is_empty() {
            if mover == from.mover {
                // Being stuck costs a step of its own. Games that start together share those
                // steps, so new games wait while others are getting stuck.
                let is_calm = !std::mem::take(&mut in_lanes.had_stuck);
                if in_lanes.live == 0
                    || is_calm && in_lanes.live.count_ones() as usize <= 7 * LANES / 8
                {
                    in_lanes.deal(from, seed, games);
                }
            }
            let next = program.code.pieces.next_player(mover);
            vectorised!(isa, |isa| in_lanes.turn(isa, mover, next, rules, self.most_plies as u64),);
            mover = next;
        }
        sort::ascending(&mut in_lanes.doubted);
        (in_lanes.tally, in_lanes.doubted)
    }

    fn play_one(
        &mut self,
        from: &Snapshot,
        seed: u64,
        number: u64,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        let (mut moves, mut stream) = (Vec::new(), Stream::new(seed, number));
        self.game.restore(from);
        for plies in 0..=self.most_plies {
            let drawn = match self.lists_moves {
                true => None,
                false => self.game.draw_move(|count| stream.below(count))?,
            };
            if drawn.is_none() {
                self.game.moves(&mut moves)?;
            }
            if let Some(ending) = self.game.ending() {
                tally.record(number, ending.winner, plies);
                return Ok(());
            } else if plies < self.most_plies {
                let listed = || moves[stream.below(moves.len() as u64) as usize];
                self.game.play(drawn.unwrap_or_else(listed))?;
            }
        }
        tally.unfinished += 1;
        Ok(())
    }
}
