//! The usual move of a game whose one rule chooses one cell, 64 games at a time. An action is then that cell.

use super::games::Games;
use crate::engines::lanes::{LANES, LaneGame, Mover, Row};
use crate::ir::PieceId;
use crate::runtime::game::Game;
use crate::runtime::many_games;
use crate::support::simd::vectorised;

/// `None` unless it is such a game, and its rules run in lanes.
pub fn lanes_for(game: &Game) -> Option<LaneGame> {
    let rules: Vec<_> = game.rules().moves_of(false).collect();
    matches!(rules[..], [(_, rule)] if rule.choices.len() == 1).then_some(())?;
    many_games::lanes_for(game.backend(), game.size())
}

impl Games {
    /// Gives the games that have not moved, as something more happens there: an ending, a pass or an error.
    pub(super) fn step_in_lanes(
        &mut self,
        lanes: &mut LaneGame,
        players: &[PieceId],
        games: &[usize],
        actions: &[i64],
    ) -> Vec<usize> {
        let (mut alone, mut by_seat) = (Vec::new(), vec![Vec::new(); players.len()]);
        for &index in games {
            let slot = &self.slots[index];
            let is_taken = lanes.accepts(&slot.snapshot.position);
            if is_taken { by_seat[slot.seat].push(index) } else { alone.push(index) }
        }
        for (&mover, games) in players.iter().zip(&by_seat) {
            for games in games.chunks(LANES) {
                let left = self.step_together(lanes, (mover, players), games, actions);
                alone.extend(Row::each(left).map(|lane| games[lane]));
            }
        }
        alone
    }

    /// Gives the lanes that have not moved.
    fn step_together(
        &mut self,
        lanes: &mut LaneGame,
        (mover, players): (PieceId, &[PieceId]),
        games: &[usize],
        actions: &[i64],
    ) -> u64 {
        let (isa, mut cells) = (lanes.isa(), Row([u64::MAX; LANES]));
        for (lane, &index) in games.iter().enumerate() {
            lanes.set_position(lane, &self.slots[index].snapshot.position);
            cells.0[lane] = actions[index] as u64;
        }
        let mut left = u64::MAX >> (LANES - games.len());
        let mut turns = Vec::new();
        vectorised!(isa, |isa| {
            lanes.choose_cells(0, &cells);
            let mut going = left & !lanes.play(Mover::Known(mover), 0);
            turns.extend(std::iter::from_fn(|| lanes.take_next_turn(isa, &mut going)));
            lanes.advance(0);
        });
        for (next, alike) in turns {
            let seat = players.iter().position(|&own| own == next).unwrap_or(0);
            lanes.doubted = 0;
            let plain = alike & lanes.can_move(Mover::Known(next)) & !lanes.doubted;
            for lane in Row::each(plain) {
                let (index, slot) = (games[lane], &mut self.slots[games[lane]]);
                let legal = self.legal[index * self.words..].iter_mut();
                legal.zip(lanes.found_cells()).for_each(|(word, row)| *word = row.0[lane]);
                let position = slot.snapshot.position.words.iter_mut();
                position.zip(&*lanes.positions()).for_each(|(word, row)| *word = row.0[lane]);
                slot.actions.push(actions[index] as u32);
                (slot.snapshot.mover, slot.seat) = (next, seat);
                slot.moves_left -= 1;
            }
            left &= !plain;
        }
        left
    }
}
