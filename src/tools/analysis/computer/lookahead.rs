//! Alpha-beta, for rules that have an `estimate`. It looks one move further each time, and past its
//! horizon follows the moves that the rules `prefer`.
//!
//! Each first move is a job that shares nothing with the others, so threads do not change the result.

use std::cmp::Reverse;

use super::Effort;
use crate::diagnostic::Diagnostic;
use crate::ir::PieceId;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::support::clock::Deadline;
use crate::support::crew::Round;
use crate::support::sort;
use crate::tools::analysis::{MOVE_SLOTS, Progress, slot};

/// The positions that count as one playout.
const PER_PLAYOUT: u64 = 10;
/// The positions for seeing a move and its replies, however little effort is allowed.
const GLANCE: u64 = 100_000;
const DEEPEST: i32 = 64;
/// How far past the horizon preferred moves are followed.
const BEYOND: i32 = 8;
/// First moves are searched in groups of this many, each against the best of the earlier groups.
const GROUP: usize = 8;
/// Listing a move takes about as long as making one on a board of this many cells.
const CELLS_PER_MOVE: usize = 64;
/// Far more than any estimate, which is cut down to a thousandth of it.
const WIN: f64 = 1e15;

pub struct Probe {
    root: Snapshot,
    chosen: Move,
    depth: i32,
    /// A value of this or less is of no interest.
    least: f64,
    positions: u64,
    deadline: Deadline,
}

pub struct Probed {
    /// `None` if the positions or the time ran out.
    value: Option<f64>,
    positions: u64,
    /// Whether any line was cut short by the horizon.
    was_cut: bool,
}

/// `moves` are the legal ones, in the order that breaks ties. If it varies, it gives the first of
/// them that is nearly the best.
pub fn choose(
    (root, moves): (&Snapshot, Vec<Move>),
    effort: Effort,
    probes: Round<Probe, Result<Probed, Diagnostic>>,
    progress: Progress,
) -> Result<Move, Diagnostic> {
    let (mut spent, mut ranked) =
        (0, moves.iter().map(|&chosen| (0.0, chosen)).collect::<Vec<_>>());
    let varies = effort.varies;
    'deepening: for depth in 1..=DEEPEST {
        let allowed =
            effort.playouts.saturating_mul(PER_PLAYOUT).max(if depth <= 2 { GLANCE } else { 0 });
        let (mut values, mut best, mut was_cut) =
            (Vec::new(), (-f64::INFINITY, ranked[0].1), false);
        for group in [&ranked[..1]].into_iter().chain(ranked[1..].chunks(GROUP)) {
            // To vary, it needs the values of the worse moves too.
            let least = if varies { -f64::INFINITY } else { best.0 };
            let (positions, deadline) = (allowed.saturating_sub(spent), effort.deadline);
            let probe = |&(_, chosen)| Probe {
                root: root.clone(),
                chosen,
                depth,
                least,
                positions,
                deadline,
            };
            // A probe of a few positions never asks the time.
            let mut is_whole = !deadline.cuts_short(spent as usize, CELLS_PER_MOVE * moves.len());
            for (&(_, chosen), probed) in
                group.iter().zip(probes(group.iter().map(probe).collect()))
            {
                let probed = probed?;
                progress(
                    (spent + probed.positions) / PER_PLAYOUT - spent / PER_PLAYOUT,
                    effort.total(),
                );
                (spent, was_cut) = (spent + probed.positions, was_cut || probed.was_cut);
                is_whole &= probed.value.is_some();
                let value = probed.value.unwrap_or(-f64::INFINITY);
                best = if value > best.0 { (value, chosen) } else { best };
                values.push((value, chosen));
            }
            match (is_whole, varies) {
                (true, _) => {}
                (false, true) => break 'deepening,
                (false, false) => return Ok(best.1),
            }
        }
        sort::by(&mut values, |a, b| b.0.total_cmp(&a.0));
        ranked = values;
        if !was_cut || best.0.abs() >= WIN - f64::from(depth + 1) {
            break;
        }
    }
    // An estimate has no known scale, so nearness is measured by the spread of the better half.
    let (best, middle) = (ranked[0].0, ranked[ranked.len() / 2].0);
    let least =
        if varies && best - middle < WIN / 2.0 { best - (best - middle) / 3.0 } else { best };
    let is_close = |chosen: &Move| ranked.iter().any(|own| own.1 == *chosen && own.0 >= least);
    Ok(moves.into_iter().find(is_close).filter(|_| varies).unwrap_or(ranked[0].1))
}

pub fn probe(game: &mut Game, probe: Probe) -> Result<Probed, Diagnostic> {
    game.restore(&probe.root);
    game.play(probe.chosen)?;
    let has_preferences = game.rules().has_preferences();
    let (me, history) = (probe.root.mover, vec![0; if probe.depth > 1 { MOVE_SLOTS } else { 0 }]);
    let mut search =
        Search { game, probe: &probe, me, has_preferences, history, positions: 0, was_cut: false };
    let value = match search.value(probe.depth - 1, [probe.least, f64::INFINITY]) {
        Ok(value) => Some(value),
        Err(None) => None,
        Err(Some(problem)) => return Err(problem),
    };
    Ok(Probed { value, positions: search.positions, was_cut: search.was_cut })
}

struct Search<'s> {
    game: &'s mut Game,
    probe: &'s Probe,
    /// Values are for this player, and everyone else is taken to be against them.
    me: PieceId,
    has_preferences: bool,
    /// For each move, how often it has settled a position.
    history: Vec<u32>,
    positions: u64,
    was_cut: bool,
}

/// The error is `None` if the positions or the time have run out.
type Valued = Result<f64, Option<Diagnostic>>;

impl Search<'_> {
    /// A value outside the window is only a bound. The game is left anywhere.
    fn value(&mut self, depth: i32, window: [f64; 2]) -> Valued {
        self.positions += 1;
        let is_late = self.positions.is_multiple_of(32) && self.probe.deadline.has_passed();
        if is_late || self.positions > self.probe.positions {
            return Err(None);
        }
        let mut moves = Vec::new();
        self.game.moves(&mut moves)?;
        if let Some(ending) = self.game.ending() {
            let win = WIN - f64::from(self.probe.depth - depth);
            return Ok(ending
                .winner
                .map_or(0.0, |winner| if winner == self.me { win } else { -win }));
        }
        match self.game.is_chance() {
            true if depth <= 0 => self.estimate(),
            true => self.mean(moves, depth),
            false => self.best(moves, depth, window),
        }
    }

    fn estimate(&mut self) -> Valued {
        self.was_cut = true;
        Ok((self.game.estimate(self.me)? as f64).clamp(-WIN / 1000.0, WIN / 1000.0))
    }

    fn after(&mut self, here: &Snapshot, chosen: Move, depth: i32, window: [f64; 2]) -> Valued {
        self.game.restore(here);
        self.game.play(chosen)?;
        crate::support::stack::deeper(|| self.value(depth - 1, window))
    }

    fn mean(&mut self, moves: Vec<Move>, depth: i32) -> Valued {
        let (here, mut total, mut weights) = (self.game.snapshot(), 0.0, 0.0);
        for (weight, chosen) in self.game.weights(&moves)?.into_iter().zip(moves) {
            let weight = weight as f64;
            total += weight * self.after(&here, chosen, depth, [-f64::INFINITY, f64::INFINITY])?;
            weights += weight;
        }
        Ok(total / weights)
    }

    fn best(&mut self, moves: Vec<Move>, depth: i32, mut window: [f64; 2]) -> Valued {
        if depth <= -BEYOND || depth <= 0 && !self.has_preferences {
            return self.estimate();
        }
        let (mover, mut ranked) = (self.game.mover(), Vec::with_capacity(moves.len()));
        for &chosen in &moves {
            let liking = self.game.preference(chosen)?;
            let history = self.history.get(slot(mover, &chosen)).copied().unwrap_or(0);
            ranked
                .extend((depth > 0 || liking > 0).then_some((Reverse((liking, history)), chosen)));
        }
        sort::by_key(&mut ranked, |&(rank, _)| rank);

        // Negated where the others move, so that the mover always wants more.
        let (sign, own) = if mover == self.me { (1.0, 0) } else { (-1.0, 1) };
        // Past the horizon, the estimate stands for the moves that are left out.
        let mut best =
            if ranked.len() < moves.len() { sign * self.estimate()? } else { -f64::INFINITY };
        let mut here = None;
        for (_, chosen) in ranked {
            if best >= sign * window[1 - own] {
                break;
            }
            window[own] = sign * best.max(sign * window[own]);
            let here = here.get_or_insert_with(|| self.game.snapshot());
            best = best.max(sign * self.after(here, chosen, depth, window)?);
            if depth > 0 && best >= sign * window[1 - own] {
                self.history[slot(mover, &chosen)] += (depth * depth) as u32;
            }
        }
        Ok(sign * best)
    }
}
