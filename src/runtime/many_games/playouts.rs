//! Games of uniformly random moves. Each has a random stream of its own, so the totals do not
//! depend on how the games are shared out.

use std::ops::Range;

use super::{Stream, Tally};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::lanes::{LANES, LaneGame, Mover, Row, Verdict};
use crate::ir::PieceId;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::support::simd::{Isa, vectorised};
use crate::support::sort;

/// Plays random games. It keeps the rules compiled for lanes, so reuse it for many calls.
pub struct Playouts {
    game: Game,
    lanes: Option<LaneGame>,
    /// Unless they test each move, lanes pick from all the legal ones. A game that suits them must do so
    /// on its own too, and on the reference engine, or a seed would give other games there.
    lists_moves: bool,
    most_plies: usize,
    lists_games: bool,
}

/// Fewer games than this are quicker one at a time.
const FEWEST_IN_LANES: u64 = 4;

/// The games that are in lanes.
struct GamesInLanes<'t> {
    lanes: &'t mut LaneGame,
    /// For the moves that a lane makes on its own.
    game: &'t mut Game,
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
            self.lanes.set_position(lane, &from.position);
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
        let tests_each_move = self.lanes.tests_each_move();
        if due != self.live || tests_each_move {
            undrawn = Some(self.streams);
        }
        for lane in 0..LANES {
            let mut stream = Stream(self.streams.0[lane]);
            (index.0[lane], self.streams.0[lane]) = (stream.below(index.0[lane]), stream.0);
        }
        if let Some(undrawn) = &undrawn {
            self.streams.blend(undrawn, &Row::of_lanes(!due));
        }

        let mut refused = 0;
        for rule in 0..rules {
            let mut lanes =
                due & can_move & self.lanes.pick(isa, Mover::Known(mover), rule, &mut index);
            if tests_each_move && lanes != 0 {
                refused |= lanes & !self.lanes.test_picked(isa, Mover::Known(mover), rule);
                lanes &= !refused;
            }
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
        if let Some(undrawn) = undrawn.as_ref().filter(|_| tests_each_move) {
            Row::each(stuck | refused)
                .for_each(|lane| self.step_out(lane, mover, Stream(undrawn.0[lane])));
        } else if stuck != 0 {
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

    /// Has one game make its move as it would alone, where the first move that it draws is not legal.
    #[inline(never)]
    fn step_out(&mut self, lane: usize, mover: PieceId, mut stream: Stream) {
        let mut here = Snapshot { position: self.lanes.position(lane), mover, ending: None };
        self.game.restore(&here);
        let chosen = random_move(self.game, false, &mut stream, &mut Vec::new());
        let played = chosen.and_then(|own| own.map(|chosen| self.game.play(chosen)).transpose());
        self.plies_ahead.0[lane] =
            self.plies_ahead.0[lane].wrapping_add(matches!(played, Ok(Some(()))).into());
        self.game.save(&mut here);
        match (played, &here.ending) {
            (Ok(_), None) if self.lanes.accepts(&here.position) => {
                self.lanes.set_position(lane, &here.position);
                self.streams.0[lane] = stream.0;
                self.due[here.mover] |= 1 << lane;
                return;
            }
            (Ok(_), Some(ending)) => {
                self.tally.record(self.numbers[lane], ending.winner, self.plies(lane) as usize)
            }
            _ => self.doubted.push(self.numbers[lane]),
        }
        self.live &= !(1 << lane);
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
        let lanes = super::lanes_for(backend, size).map(LaneGame::with_untested_moves);
        let planned = || Backend::new(backend.program.clone(), EngineKind::Kernel);
        let lists = |lanes: &LaneGame| !lanes.tests_each_move();
        let lists_moves = lanes.as_ref().is_some_and(lists)
            || backend.plan.is_none()
                && super::lanes_for(&planned(), size).as_ref().is_some_and(lists);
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
        let (program, isa, rules) =
            (self.game.backend().program.clone(), lanes.isa(), lanes.rules());
        let (numbers, streams) = ([0; LANES], Row::ZERO);
        let (tally, doubted) = (Tally::new(self.lists_games), Vec::new());
        let mut in_lanes = GamesInLanes {
            lanes,
            game: &mut self.game,
            live: 0,
            had_stuck: false,
            numbers,
            streams,
            due: vec![0; program.code.pieces.all.len()],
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
            match random_move(&mut self.game, self.lists_moves, &mut stream, &mut moves)? {
                Some(chosen) if plies < self.most_plies => self.game.play(chosen)?,
                Some(_) => {}
                None => {
                    tally.record(
                        number,
                        self.game.ending().and_then(|ending| ending.winner),
                        plies,
                    );
                    return Ok(());
                }
            }
        }
        tally.unfinished += 1;
        Ok(())
    }
}

/// `None` if the game is over. `moves` is working space.
#[inline]
fn random_move(
    game: &mut Game,
    lists_moves: bool,
    stream: &mut Stream,
    moves: &mut Vec<Move>,
) -> Result<Option<Move>, Diagnostic> {
    if !lists_moves && let Some(drawn) = game.draw_move(|count| stream.below(count))? {
        return Ok(Some(drawn));
    }
    game.moves(moves)?;
    if moves.is_empty() {
        return Ok(None);
    }
    Ok(Some(moves[game.random_among(moves, |count| stream.below(count))?]))
}
