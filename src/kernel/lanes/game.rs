//! A compiled game, and the lanes of positions that it works on.

use std::rc::Rc;
use std::sync::Arc;

use super::compile::{GameCompiler, LARGEST_VAR, Mover, Ports, Turn};
use super::row::{LANES, Row};
use super::vm;
use crate::ir::{GameRules, PieceId, Position, Size, Value, VarId};
use crate::kernel::engine::Kernels;
use crate::plan::Plan;
use crate::simd::{Isa, vectorised};

/// On a larger board, most of each whole-board operation is wasted.
const MOST_CELLS: usize = 1024;

pub struct LaneGame {
    isa: Isa,
    pub(super) rows: Vec<Row>,
    pub(super) ports: Ports,
    turns: Vec<(Mover, Rc<Turn>)>,
    vars: usize,
    /// For each choice in progress, its cells that are still to be tried.
    pub(super) untried: Vec<Row>,
    /// The moves of each rule, from the last count.
    pub(super) counts: Vec<Row>,
    /// A bit for each lane in which finding the moves has been doubted. The caller clears it.
    pub doubted: u64,
}

impl LaneGame {
    /// `None` if the rules do not reduce to straight-line programs for all of `movers`. `fixed` has
    /// the variables that they read besides the position and the mover.
    pub fn new(
        plan: &Arc<Plan>,
        rules: &GameRules,
        (size, isa): (Size, Isa),
        fixed: &[(VarId, Value)],
        movers: impl Iterator<Item = Mover>,
    ) -> Option<LaneGame> {
        let code = &plan.code;
        if code.pieces.have_ranges() || size.cells() > MOST_CELLS {
            return None;
        }
        let (ports, layout) = Ports::new(code, size, isa);
        let scalar = Kernels::new(plan.clone(), size, isa);
        let mut compiler = GameCompiler { code, rules, size, fixed, scalar, ports, layout };
        let turns = movers
            .map(|mover| Some((mover, Rc::new(crate::stack::roomy(|| compiler.turn(mover))?))));
        let turns = turns.collect::<Option<_>>()?;
        let mut rows = vec![Row::ZERO; compiler.layout.rows];
        compiler.layout.constants.iter().for_each(|(&word, &row)| rows[row] = Row([word; LANES]));
        Some(LaneGame {
            isa,
            rows,
            ports,
            turns,
            vars: ports.position - code.pieces.kinds.len() * ports.words,
            untried: vec![Row::ZERO; crate::limits::MOVE_CELLS * ports.words],
            counts: vec![Row::ZERO; rules.moves.len()],
            doubted: 0,
        })
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    #[inline(always)]
    pub(super) fn turn(&self, mover: Mover) -> Rc<Turn> {
        self.turns.iter().find(|(own, _)| *own == mover).expect("compiled for this mover").1.clone()
    }

    /// Whether a position of the kernel engine can go in a lane.
    pub fn accepts(&self, position: &Position) -> bool {
        position.words[..self.vars]
            .iter()
            .all(|&word| (word as i64).unsigned_abs() <= LARGEST_VAR as u64)
    }

    /// One row for each word of a position.
    #[inline(always)]
    pub fn positions(&mut self) -> &mut [Row] {
        &mut self.rows[..self.ports.position]
    }

    pub fn position(&self, lane: usize) -> Position {
        Position {
            words: self.rows[..self.ports.position].iter().map(|row| row.0[lane]).collect(),
            values: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn movers(&mut self) -> &mut Row {
        &mut self.rows[self.ports.mover]
    }

    /// Chooses, in each lane, the cell with that index.
    #[inline(always)]
    pub fn choose_cells(&mut self, choice: usize, cells: &Row) {
        for (word, row) in self.rows[self.ports.cell(choice)].iter_mut().enumerate() {
            *row = Row::map([cells], |[cell]| u64::from(cell / 64 == word as u64) << (cell % 64));
        }
    }

    /// Makes the chosen move of this rule in every lane, leaving the positions as they were.
    #[inline(always)]
    pub fn play(&mut self, mover: Mover, rule: usize) {
        let turn = self.turn(mover);
        vm::run(&turn.moves[rule].play, &mut self.rows);
    }

    /// The positions after [`Self::play`].
    #[inline(always)]
    pub fn next_positions(&self) -> &[Row] {
        &self.rows[self.ports.next..][..self.ports.position]
    }

    #[inline(always)]
    pub fn next_movers(&self) -> &Row {
        &self.rows[self.ports.next_mover]
    }

    /// As if a move had been played that gave `mover` the turn.
    #[inline(always)]
    pub fn set_next_movers(&mut self, mover: PieceId) {
        self.rows[self.ports.next_mover] = Row([mover as u64; LANES]);
    }

    /// The codes of the verdicts of [`Self::play`] or [`Self::judge_stuck`].
    #[inline(always)]
    pub fn verdicts(&self) -> &Row {
        &self.rows[self.ports.verdict]
    }

    /// Moves on to the next positions, except in the lanes that are `kept`.
    #[inline(always)]
    pub fn advance(&mut self, kept: u64) {
        let (positions, rest) = self.rows.split_at_mut(self.ports.next);
        let pairs = positions[..self.ports.position].iter_mut().zip(&*rest);
        if kept == 0 {
            for (row, next) in pairs {
                *row = Row::map([next], |[next]| next);
            }
            return;
        }
        let wanted = Row::of_lanes(!kept);
        for (row, next) in pairs {
            row.blend(next, &wanted);
        }
    }

    /// The lanes in which `mover` has a move.
    pub fn can_move(&mut self, mover: Mover) -> u64 {
        vectorised!(self.isa(), |isa| self.count_moves(isa, mover, &mut { Row::ZERO }))
    }

    /// Gives the verdict on a `mover` who has no move.
    pub fn judge_stuck(&mut self, mover: PieceId) {
        let mut can_move = 0;
        for other in 0..self.turns.len() {
            if self.turns[other].0 != Mover::Known(mover) {
                can_move |= self.can_move(self.turns[other].0);
            }
        }
        self.rows[self.ports.others_stuck] = vectorised!(self.isa(), |_| Row::of_lanes(!can_move),);
        let turn = self.turn(Mover::Known(mover));
        vm::run(&turn.stuck, &mut self.rows);
    }
}
