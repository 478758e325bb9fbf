//! Counting, picking and listing the moves in every lane, in the referee's order.

use super::compile::{Choice, MovePrograms, Mover, Program, Turn};
use super::game::LaneGame;
use super::row::{LANES, Row, truth};
use crate::support::simd::{Isa, vectorised};

impl LaneGame {
    /// Gives the lanes that have a move, and adds how many each has to a `total` of zeros.
    #[inline(always)]
    pub fn count_moves(&mut self, isa: Isa, mover: Mover, total: &mut Row) -> u64 {
        let turn = self.turn(mover);
        if let [MovePrograms { choices, .. }] = &turn.moves[..]
            && let [choice] = &choices[..]
        {
            self.find_cells(choice);
            self.count_cells(total);
        } else {
            self.count_by_rule(&turn, total);
        }
        total.nonzero_lanes(isa)
    }

    fn count_by_rule(&mut self, turn: &Turn, total: &mut Row) {
        for (rule, programs) in turn.moves.iter().enumerate() {
            let (mut count, mut totals) = (Row::ZERO, std::mem::take(&mut self.branches[rule]));
            totals.clear();
            self.count_from(&programs.choices, 0, &mut count, Some(&mut totals));
            if programs.choices.len() == 1 {
                totals.extend_from_slice(&self.rows[self.found..][..self.ports.words]);
            }
            self.branches[rule] = totals;
            vectorised!(self.isa(), |_| {
                self.counts[rule] = count;
                total.update([&count], |total, [count]| total + count);
            });
        }
    }

    /// Finds the cells of one choice, given the earlier ones.
    #[inline(always)]
    fn find_cells(&mut self, choice: &Choice) {
        self.doubted |= self.run(&choice.program);
        self.found = choice.region;
        if let Some((number, guard)) = choice.guard.as_ref().filter(|_| self.weeds) {
            self.weed(*number, guard);
        }
    }

    /// Keeps those of the cells that were found last which pass a guard.
    fn weed(&mut self, choice: usize, guard: &Program) {
        self.keep_found(choice);
        let (region, cell, passes) =
            (self.ports.region, self.ports.cell(choice), self.ports.passes);
        self.rows[region..][..cell.len()].fill(Row::ZERO);
        while self.try_next(choice) != 0 {
            self.doubted |= self.run(guard);
            for (kept, cell) in (region..).zip(cell.clone()) {
                let rows = Row::chosen(&self.rows, &[kept, cell, passes]);
                self.rows[kept] = Row::map(rows, |[kept, cell, passes]| kept | cell & passes);
            }
        }
        self.found = region;
    }

    /// The lanes in which the move that [`Self::pick`] has chosen is sure to be legal.
    #[inline(always)]
    pub fn test_picked(&mut self, isa: Isa, mover: Mover, rule: usize) -> u64 {
        let turn = self.turn(mover);
        let Some(Choice { guard: Some((_, guard)), .. }) = turn.moves[rule].choices.last() else {
            return !0;
        };
        !self.run(guard) & self.rows[self.ports.passes].nonzero_lanes(isa)
    }

    /// After [`Self::count_moves`] in a game whose one rule chooses one cell, those are its moves.
    #[inline(always)]
    pub fn found_cells(&self) -> &[Row] {
        &self.rows[self.found..][..self.ports.words]
    }

    /// Adds the number of the cells that were found last.
    #[inline(always)]
    fn count_cells(&self, total: &mut Row) {
        for cells in self.found_cells() {
            total.update([cells], |total, [cells]| total + u64::from(cells.count_ones()));
        }
    }

    /// Finds the cells of one choice, to be tried in turn.
    fn offer(&mut self, choices: &[Choice], choice: usize) {
        self.find_cells(&choices[choice]);
        self.keep_found(choice);
    }

    fn keep_found(&mut self, choice: usize) {
        vectorised!(self.isa(), |_| {
            let offered = &self.rows[self.found..][..self.ports.words];
            for (untried, offered) in
                self.untried[choice * self.ports.words..].iter_mut().zip(offered)
            {
                *untried = Row::map([offered], |[offered]| offered);
            }
        });
    }

    /// Chooses each lane's first untried cell. Gives the lanes that had one.
    fn try_next(&mut self, choice: usize) -> u64 {
        vectorised!(self.isa(), |isa| {
            let untried = &mut self.untried[choice * self.ports.words..][..self.ports.words];
            let cells = &mut self.rows[self.ports.cell(choice)];
            if let ([untried], [cell]) = (&mut *untried, &mut *cells) {
                cell.update([untried], |_, [untried]| untried & untried.wrapping_neg());
                untried.update([cell], |untried, [cell]| untried ^ cell);
                return !cell.lanes_where(isa, |cell| cell == 0);
            }
            let mut found = Row::ZERO;
            for (untried, cell) in untried.iter_mut().zip(cells) {
                for lane in 0..LANES {
                    let open = untried.0[lane] & truth(found.0[lane] == 0);
                    cell.0[lane] = open & open.wrapping_neg();
                    untried.0[lane] ^= cell.0[lane];
                    found.0[lane] |= cell.0[lane];
                }
            }
            found.lanes_where(isa, |cell| cell != 0)
        },)
    }

    /// Adds the ways to make this choice and the later ones. If there are later ones, `totals` is
    /// given the total so far after each cell of this choice.
    fn count_from(
        &mut self,
        choices: &[Choice],
        choice: usize,
        total: &mut Row,
        mut totals: Option<&mut Vec<Row>>,
    ) {
        if choice + 1 == choices.len() {
            self.find_cells(&choices[choice]);
            return vectorised!(self.isa(), |_| self.count_cells(total));
        }
        self.offer(choices, choice);
        while let lanes @ 1.. = self.try_next(choice) {
            let mut count = Row::ZERO;
            self.count_from(choices, choice + 1, &mut count, None);
            vectorised!(self.isa(), |_| {
                total.update([&count, &Row::of_lanes(lanes)], |total, [count, had]| {
                    total + (count & had)
                })
            });
            if let Some(totals) = &mut totals {
                totals.push(*total);
            }
        }
    }

    /// Takes from each lane's `index` the count of this rule's moves, and chooses the cells of the
    /// move at that index if it is one of them. Gives those lanes, and perhaps some with no move.
    /// It must follow [`Self::count_moves`] or the same call for the rule before.
    #[inline(always)]
    pub fn pick(&mut self, isa: Isa, mover: Mover, rule: usize, index: &mut Row) -> u64 {
        let turn = self.turn(mover);
        let choices = &turn.moves[rule].choices;
        if (turn.moves.len(), choices.len()) == (1, 1) {
            self.pick_cell(0, index);
            return !0;
        }
        let mut within = *index;
        let lanes = pass_over(isa, index, &self.counts[rule]);
        for choice in (0..choices.len()).filter(|_| lanes != 0) {
            if choices.len() == 1 {
                self.found = self.ports.region;
                self.rows[self.found..][..self.ports.words].copy_from_slice(&self.branches[rule]);
                self.pick_cell(choice, &mut within);
            } else if choice + 1 == choices.len() {
                self.find_cells(&choices[choice]);
                self.pick_cell(choice, &mut within);
            } else {
                self.pick_branch(choices, (rule, choice), &mut within);
            }
        }
        lanes
    }

    /// From the cells that were found last.
    fn pick_cell(&mut self, choice: usize, index: &mut Row) {
        vectorised!(self.isa(), |isa| {
            let offered = &self.rows[self.found..][..self.ports.words];
            if let [bits] = offered {
                self.rows[self.ports.cell(choice).start] = Row(isa.nth_bits(&bits.0, &index.0));
                return;
            }
            // Each lane moves on to the next word for as long as its index lies beyond this one.
            let (mut word, mut bits) = (Row::ZERO, Row::map([&offered[0]], |[bits]| bits));
            for pair in offered.windows(2) {
                for lane in 0..LANES {
                    let count = u64::from(bits.0[lane].count_ones());
                    let is_beyond = truth(index.0[lane] as i64 >= count as i64);
                    index.0[lane] -= count & is_beyond;
                    bits.0[lane] ^= (pair[0].0[lane] ^ pair[1].0[lane]) & is_beyond;
                    word.0[lane] = word.0[lane].wrapping_sub(is_beyond);
                }
            }
            let bit = Row(isa.nth_bits(&bits.0, &index.0));
            for (number, cell) in (0..).zip(&mut self.rows[self.ports.cell(choice)]) {
                *cell = Row::map([&bit, &word], |[bit, word]| bit & truth(word == number));
            }
        });
    }

    /// Chooses the cell under which the move at `index` lies, and leaves its index under that cell.
    fn pick_branch(&mut self, choices: &[Choice], (rule, choice): (usize, usize), index: &mut Row) {
        // The totals of a first choice are left from counting the moves.
        let mut later = Vec::new();
        if choice > 0 {
            self.count_from(choices, choice, &mut { Row::ZERO }, Some(&mut later));
        }
        let (mut cells_passed, mut moves_passed) = (Row::ZERO, Row::ZERO);
        vectorised!(self.isa(), |_| {
            let mut earlier = &Row::ZERO;
            for total in if choice == 0 { &self.branches[rule] } else { &later } {
                for lane in 0..LANES {
                    let is_passed = truth(total.0[lane] as i64 <= index.0[lane] as i64);
                    cells_passed.0[lane] = cells_passed.0[lane].wrapping_sub(is_passed);
                    moves_passed.0[lane] += (total.0[lane] - earlier.0[lane]) & is_passed;
                }
                earlier = total;
            }
            index.update([&moves_passed], |index, [passed]| index - passed);
        });
        self.find_cells(&choices[choice]);
        self.pick_cell(choice, &mut cells_passed);
    }

    /// Plays every move of the given lanes. `visit` is told which lanes have just played one,
    /// and which of those have a verdict.
    pub fn play_all(
        &mut self,
        mover: Mover,
        lanes: u64,
        visit: &mut dyn FnMut(&LaneGame, u64, u64),
    ) {
        let turn = self.turn(mover);
        for rule in 0..turn.moves.len() {
            self.play_from((mover, rule), &turn.moves[rule].choices, 0, lanes, visit);
        }
    }

    fn play_from(
        &mut self,
        own: (Mover, usize),
        choices: &[Choice],
        choice: usize,
        lanes: u64,
        visit: &mut dyn FnMut(&LaneGame, u64, u64),
    ) {
        if choice == choices.len() {
            let stopped = self.play(own.0, own.1);
            return visit(self, lanes, lanes & stopped);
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
