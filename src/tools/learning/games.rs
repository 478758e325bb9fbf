//! Many games that each make one move at a time. They are plain data, and are lent an engine for each call.

use super::actions::Actions;
use super::planes::Planes;
use super::{has_bit, set_bit, spread};
use crate::diagnostic::{Diagnostic, counted};
use crate::engines::lanes::LaneGame;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::runtime::many_games::Stream;
use crate::support::limits;
use crate::support::simd::{Isa, vectorised};
use crate::tools::analysis::never_ends;

/// One game. Chance has always moved, and forced passes have been made.
pub struct Slot {
    pub snapshot: Snapshot,
    /// That of the mover.
    pub seat: usize,
    /// Those of the players. Whole moves would fill the cache.
    pub(super) actions: Vec<u32>,
    /// The moves of chance, each with the number of actions before it.
    throws: Vec<(usize, Move)>,
    /// The moves that the players may still make.
    pub moves_left: u32,
    /// For chance.
    stream: Stream,
}

impl Slot {
    pub fn goes_on(&self) -> bool {
        self.snapshot.ending.is_none() && self.moves_left > 0
    }
}

pub struct Games {
    pub slots: Vec<Slot>,
    pub actions: Actions,
    pub planes: Planes,
    /// For each game in turn, a bit for each action. They mean nothing once it has stopped.
    pub(super) legal: Vec<u64>,
    pub(super) words: usize,
    start: Snapshot,
    /// The seat to move there and its legal actions, unless chance moves first.
    opening: Option<(usize, Vec<u64>)>,
    most_moves: u32,
    /// For random actions, so that asking for them changes nothing in the games.
    stream: Stream,
}

impl Games {
    /// Each starts as `game` stands, which has no forced pass to make.
    pub fn new(
        game: &mut Game,
        count: usize,
        seed: u64,
        most_moves: u32,
    ) -> Result<Games, Diagnostic> {
        let (start, is_chance) = (game.snapshot(), game.is_chance());
        let (actions, planes) = (Actions::of(game)?, Planes::of(game));
        let each =
            actions.count + planes.bytes() + size_of::<Slot>() + 8 * start.position.words.len();
        if count.saturating_mul(each) > limits::MEMORY {
            let help = format!("it can have {}", counted(limits::MEMORY / each, "game"));
            return Err(
                Diagnostic::error("limit", "this batch would take too much memory").help(help)
            );
        }
        let slot = |number| {
            let stream = Stream::new(seed, number as u64);
            Slot {
                snapshot: start.clone(),
                seat: 0,
                actions: Vec::new(),
                throws: Vec::new(),
                moves_left: 0,
                stream,
            }
        };
        let words = actions.count.div_ceil(64).max(1);
        let mut games = Games {
            slots: (0..count).map(slot).collect(),
            actions,
            planes,
            legal: vec![0; count * words],
            words,
            start,
            opening: None,
            most_moves,
            stream: Stream::new(seed, u64::MAX),
        };
        if count > 0 && !is_chance {
            games.settle(game, 0, &mut Vec::new())?;
            games.opening = Some((games.slots[0].seat, games.legal(0).to_vec()));
        }
        games.restart(game)?;
        Ok(games)
    }

    fn legal(&self, index: usize) -> &[u64] {
        &self.legal[index * self.words..][..self.words]
    }

    /// Starts afresh each game that has stopped.
    pub fn restart(&mut self, game: &mut Game) -> Result<(), Diagnostic> {
        let mut moves = Vec::new();
        for index in 0..self.slots.len() {
            let (slot, start) = (&mut self.slots[index], &self.start);
            if slot.goes_on() {
                continue;
            }
            slot.actions.clear();
            slot.throws.clear();
            slot.moves_left = self.most_moves;
            if let Some((seat, opening)) = &self.opening {
                slot.seat = *seat;
                // Part by part, as a derived `clone_from` would allocate.
                slot.snapshot.position.words.clone_from(&start.position.words);
                slot.snapshot.position.values.clone_from(&start.position.values);
                (slot.snapshot.mover, slot.snapshot.ending) = (start.mover, start.ending.clone());
                self.legal[index * self.words..][..self.words].copy_from_slice(opening);
            } else {
                game.restore(start);
                self.settle(game, index, &mut moves)
                    .inspect_err(|_| self.slots[index].moves_left = 0)?;
            }
        }
        Ok(())
    }

    /// Makes a move in each game that goes on, or in none if one is not legal. A game in which the rules
    /// fail is stopped where it was, and some of the others may have moved.
    pub fn step(
        &mut self,
        game: &mut Game,
        lanes: Option<&mut LaneGame>,
        actions: &[i64],
    ) -> Result<(), Diagnostic> {
        self.check(actions)?;
        let live = (0..self.slots.len()).filter(|&index| self.slots[index].goes_on());
        let mut alone: Vec<usize> = live.collect();
        if let Some(lanes) = lanes {
            alone = self.step_in_lanes(lanes, &game.program().code.pieces.players, &alone, actions);
        }
        let mut moves = Vec::new();
        for index in alone {
            let (slot, chosen) =
                (&mut self.slots[index], self.actions.chosen(actions[index] as usize));
            let before = (slot.actions.len(), slot.throws.len());
            game.restore(&slot.snapshot);
            slot.actions.push(actions[index] as u32);
            slot.moves_left -= 1;
            if let Err(problem) =
                game.play(chosen).and_then(|()| self.settle(game, index, &mut moves))
            {
                let slot = &mut self.slots[index];
                slot.actions.truncate(before.0);
                slot.throws.truncate(before.1);
                slot.moves_left = 0;
                return Err(problem);
            }
        }
        Ok(())
    }

    fn check(&self, actions: &[i64]) -> Result<(), Diagnostic> {
        if actions.len() != self.slots.len() {
            let [given, games] = [(actions.len(), "action"), (self.slots.len(), "game")]
                .map(|(count, word)| counted(count, word));
            let error = Diagnostic::error("bad-move", format!("I was given {given} for {games}"));
            return Err(error.help("give one action for each game"));
        }
        for (index, &action) in actions.iter().enumerate() {
            let is_legal = (0..self.actions.count as i64).contains(&action)
                && has_bit(self.legal(index), action as usize);
            if !is_legal && self.slots[index].goes_on() {
                let place =
                    if actions.len() > 1 { format!(" in game {index}") } else { String::new() };
                let message = format!("action {action} is not legal{place}");
                return Err(Diagnostic::error("illegal-move", message)
                    .help("choose one that its mask allows"));
            }
        }
        Ok(())
    }

    /// Plays on until a player has a choice or the game is over, and keeps that position.
    fn settle(
        &mut self,
        game: &mut Game,
        index: usize,
        moves: &mut Vec<Move>,
    ) -> Result<(), Diagnostic> {
        let slot = &mut self.slots[index];
        for throws in 0.. {
            game.moves(moves)?;
            if *moves == [Move::PASS] {
                game.make_forced_passes()?;
                game.moves(moves)?;
            }
            if moves.is_empty() || !game.is_chance() {
                break;
            } else if throws == limits::THROWS {
                let message = format!("chance has made {throws} moves in a row");
                return Err(never_ends(game.backend(), message, "give a player a turn"));
            }
            let chosen = moves[game.random_among(moves, |count| slot.stream.below(count))?];
            slot.throws.push((slot.actions.len(), chosen));
            game.play(chosen)?;
        }
        let legal = &mut self.legal[index * self.words..][..self.words];
        legal.fill(0);
        for &chosen in &*moves {
            self.actions.number(chosen)?.into_iter().for_each(|action| set_bit(legal, action));
        }
        game.save(&mut slot.snapshot);
        slot.seat = game.program().code.pieces.seat(game.mover()).unwrap_or(0);
        Ok(())
    }

    pub fn write_masks(&self, out: &mut [u8]) {
        for (index, slot) in self.slots.iter().enumerate() {
            let out = &mut out[index * self.actions.count..];
            if slot.goes_on() {
                spread(self.legal(index), out)
            } else {
                out[..self.actions.count].fill(0)
            }
        }
    }

    /// The moves of one game, with those of chance.
    pub fn played(&self, slot: &Slot) -> Vec<Move> {
        let (mut played, mut throws) = (Vec::new(), slot.throws.iter().peekable());
        for (before, &action) in slot.actions.iter().enumerate() {
            played.extend(std::iter::from_fn(|| Some(throws.next_if(|own| own.0 == before)?.1)));
            played.push(self.actions.chosen(action as usize));
        }
        played.extend(throws.map(|own| own.1));
        played
    }

    /// Each legal action is as likely as another. A game that has stopped gets 0.
    pub fn random_actions(&mut self, isa: Isa) -> Vec<i64> {
        let mut actions = Vec::with_capacity(self.slots.len());
        vectorised!(isa, |_| for (slot, legal) in
            self.slots.iter().zip(self.legal.chunks_exact(self.words))
        {
            let count = legal.iter().map(|word| u64::from(word.count_ones())).sum();
            let action = nth_bit(legal, self.stream.below(count) as u32);
            actions.push(if slot.goes_on() { action as i64 } else { 0 });
        });
        actions
    }
}

/// The place of the bit that has so many before it.
#[inline(always)]
fn nth_bit(words: &[u64], mut before: u32) -> usize {
    let mut place = 0;
    while place + 1 < words.len() && before >= words[place].count_ones() {
        (before, place) = (before - words[place].count_ones(), place + 1);
    }
    // By halves, with no branch for the processor to guess wrongly.
    let mut bit = 0;
    for half in [32, 16, 8, 4, 2, 1] {
        let lower = (words[place] >> bit & ((1 << half) - 1)).count_ones();
        let is_higher = u32::from(before >= lower);
        (bit, before) = (bit + half * is_higher, before - lower * is_higher);
    }
    64 * place + bit as usize
}
