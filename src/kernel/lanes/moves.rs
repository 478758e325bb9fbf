//! Counting, picking and listing the moves in every lane, in the referee's order.

use super::compile::{Mover, Program};
use super::game::LaneGame;
use super::row::{LANES, Row, truth};
use super::vm;
use crate::simd::{Isa, vectorised};

impl LaneGame {
    /// Gives the lanes that have a move, and how many each has.
    pub fn count_moves(&mut self, mover: Mover, total: &mut Row) -> u64 {
        let turn = self.turn(mover);
        for (rule, programs) in turn.moves.iter().enumerate() {
            let mut count = Row::ZERO;
            self.count_from(&programs.choices, 0, &mut count);
            vectorised!(self.isa(), |_| {
                self.counts[rule] = count;
                total.update([&count], |total, [count]| total + count);
            });
        }
        vectorised!(self.isa(), |isa| { total.lanes_where(isa, |count| count != 0,) },)
    }

    /// Finds the cells of one choice, given the earlier ones.
    fn offer(&mut self, choices: &[Program], choice: usize) {
        vm::run(&choices[choice], &mut self.rows);
        vectorised!(self.isa(), |isa| {
            let verdicts = self.verdicts();
            if verdicts.union() != 0 {
                self.doubted |= verdicts.lanes_where(isa, |code| code != 0);
            }
            let offered = &self.rows[self.ports.region..][..self.ports.words];
            for (untried, offered) in
                self.untried[choice * self.ports.words..].iter_mut().zip(offered)
            {
                untried.update([offered], |_, [offered]| offered);
            }
        });
    }

    /// Chooses each lane's first untried cell. Gives the lanes that had one.
    fn try_next(&mut self, choice: usize) -> u64 {
        vectorised!(self.isa(), |isa| {
            let mut found = Row::ZERO;
            let untried = &mut self.untried[choice * self.ports.words..];
            for (untried, cell) in untried.iter_mut().zip(&mut self.rows[self.ports.cell(choice)]) {
                cell.update([untried], |_, [untried]| untried & untried.wrapping_neg());
                cell.update([&found], |cell, [found]| cell & truth(found == 0));
                untried.update([cell], |untried, [cell]| untried ^ cell);
                found.update([cell], |found, [cell]| found | cell);
            }
            found.lanes_where(isa, |cell| cell != 0)
        },)
    }

    /// Adds the ways to make this choice and the later ones.
    fn count_from(&mut self, choices: &[Program], choice: usize, total: &mut Row) {
        self.offer(choices, choice);
        if choice + 1 == choices.len() {
            return vectorised!(self.isa(), |_| {
                for cells in &self.untried[choice * self.ports.words..][..self.ports.words] {
                    total.update([cells], |total, [cells]| total + u64::from(cells.count_ones()));
                }
            });
        }
        while let Some(count) = self.count_after_next(choices, choice) {
            vectorised!(self.isa(), |_| { total.update([&count], |total, [count]| total + count) });
        }
    }

    /// Tries the next cell, if any lane has one, and counts the ways to go on from it.
    fn count_after_next(&mut self, choices: &[Program], choice: usize) -> Option<Row> {
        let (lanes, mut count) =
            (Some(self.try_next(choice)).filter(|&lanes| lanes != 0)?, Row::ZERO);
        self.count_from(choices, choice + 1, &mut count);
        vectorised!(self.isa(), |_| {
            count.update([&Row::of_lanes(lanes)], |count, [had]| count & had)
        });
        Some(count)
    }

    /// Takes from each lane's `index` the count of this rule's moves, and chooses the cells of the
    /// move at that index if it is one of them. Gives those lanes. It must follow
    /// [`Self::count_moves`] or the same call for the rule before.
    pub fn pick(&mut self, mover: Mover, rule: usize, index: &mut Row) -> u64 {
        let (turn, mut within) = (self.turn(mover), *index);
        let lanes = vectorised!(self.isa(), |isa| pass_over(isa, index, &self.counts[rule]),);
        let choices = &turn.moves[rule].choices;
        for choice in (0..choices.len()).filter(|_| lanes != 0) {
            if choices.len() > 1 || turn.moves.len() > 1 {
                self.offer(choices, choice);
            }
            match choice + 1 == choices.len() {
                true => self.pick_cell(choice, &mut within),
                false => self.pick_branch(choices, choice, lanes, &mut within),
            }
        }
        lanes
    }

    fn pick_cell(&mut self, choice: usize, index: &mut Row) {
        vectorised!(self.isa(), |isa| {
            let offered = &self.untried[choice * self.ports.words..][..self.ports.words];
            // Finding a bit has no vector form, so each lane's word is found first.
            let (mut word, mut bits, mut within) = (Row::ZERO, offered[0], *index);
            for (number, pair) in (1..).zip(offered.windows(2)) {
                index.update([&pair[0]], |index, [bits]| {
                    index.wrapping_sub(bits.count_ones().into())
                });
                let is_reached = Row::map([index], |[index]| truth(index as i64 >= 0));
                word.blend(&Row([number; LANES]), &is_reached);
                bits.blend(&pair[1], &is_reached);
                within.blend(index, &is_reached);
            }
            let mut bit = Row::map([&within], |[within]| u64::from(within < 64) << (within % 64));
            for lane in 0..LANES {
                bit.0[lane] = isa.deposit(bit.0[lane], bits.0[lane]);
            }
            for (number, cell) in (0..).zip(&mut self.rows[self.ports.cell(choice)]) {
                *cell = Row::map([&bit, &word], |[bit, word]| bit & truth(word == number));
            }
        });
    }

    /// Chooses the cell under which the move at `index` lies, and leaves its index under that cell.
    fn pick_branch(
        &mut self,
        choices: &[Program],
        choice: usize,
        mut waiting: u64,
        index: &mut Row,
    ) {
        let (mut picked, mut rest) = (vec![Row::ZERO; self.ports.words], *index);
        while waiting != 0
            && let Some(count) = self.count_after_next(choices, choice)
        {
            vectorised!(self.isa(), |isa| {
                let before = rest;
                let lanes = pass_over(isa, &mut rest, &count);
                let here = Row::of_lanes(lanes);
                index.blend(&before, &here);
                for (picked, cell) in picked.iter_mut().zip(&self.rows[self.ports.cell(choice)]) {
                    picked.blend(cell, &here);
                }
                waiting &= !lanes;
            });
        }
        self.rows[self.ports.cell(choice)].copy_from_slice(&picked);
    }

    /// Plays every move of the given lanes. `visit` is told which lanes have just played one.
    pub fn play_all(&mut self, mover: Mover, lanes: u64, visit: &mut dyn FnMut(&LaneGame, u64)) {
        let turn = self.turn(mover);
        for rule in 0..turn.moves.len() {
            self.play_from((mover, rule), &turn.moves[rule].choices, 0, lanes, visit);
        }
    }

    fn play_from(
        &mut self,
        own: (Mover, usize),
        choices: &[Program],
        choice: usize,
        lanes: u64,
        visit: &mut dyn FnMut(&LaneGame, u64),
    ) {
        if choice == choices.len() {
            self.play(own.0, own.1);
            return visit(self, lanes);
        }
        self.offer(choices, choice);
        while let chosen @ 1.. = self.try_next(choice) & lanes {
            self.play_from(own, choices, choice + 1, chosen, visit);
        }
    }
}

/// Takes `count` from `index`, and gives the lanes in which that passes zero.
#[inline(always)]
fn pass_over(isa: Isa, index: &mut Row, count: &Row) -> u64 {
    let mut passes = *index;
    passes.update([count], |index, [count]| truth(index < count));
    index.update([count], |index, [count]| index.wrapping_sub(count));
    passes.lanes_where(isa, |passes| passes != 0)
}
