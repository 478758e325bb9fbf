//! Replays many logs of moves side by side. A log with anything irregular in it is left to be
//! replayed on its own, which also finds the words for what is wrong.

use crate::backend::Backend;
use crate::input::LoggedCell;
use crate::ir::{InputKind, InputStep, Moment, Op, Outcome, PieceId, Position, Size, Value, VarId};
use crate::kernel::lanes::{LANES, LaneGame, Mover, Row};
use crate::simd::vectorised;

pub struct Replayer {
    lanes: LaneGame,
    start: Position,
    first_mover: PieceId,
    /// There are two players, and one who is stuck always passes.
    passes_plainly: bool,
}

/// Whether nothing reads or changes a case's board between `setup` and the end of its one log.
fn is_one_log(steps: &[InputStep]) -> bool {
    let is_neutral =
        |step: &&InputStep| matches!(step.kind, InputKind::Line(_) | InputKind::Require(_));
    let is_log = |step: &InputStep| matches!(&step.kind, InputKind::Repeat(log) if matches!(log.steps[..], [InputStep { kind: InputKind::Move(_), .. }]));
    let Some(start) = steps.iter().position(|step| matches!(step.kind, InputKind::Start)) else {
        return false;
    };
    steps.get(start + 1).is_some_and(is_log)
        && steps.iter().filter(|step| !is_neutral(step)).count() == 2
}

impl Replayer {
    /// `None` unless every case of this size starts alike, and the rules run in lanes.
    pub fn new(backend: &Backend, size: Size) -> Option<Replayer> {
        let program = &*backend.program;
        let (rules, code) = (program.game.as_ref()?, &program.code);
        let has_plain_moves = matches!(&rules.moves[..], [rule] if rule.choices.len() == 1);
        let (height, width) = program.board.filter(|_| has_plain_moves)?;
        program.input.as_ref().filter(|input| is_one_log(&input.steps))?;

        let side = |(entry, length): (_, usize)| match code.entry(entry).op {
            Op::Var(var) => Some((var, Value::Int(length as i64))),
            _ => None,
        };
        let Size { height: rows, width: cols } = size;
        let fixed: Vec<(VarId, Value)> =
            [(height, rows), (width, cols)].into_iter().filter_map(side).collect();
        let is_fixed = |var: &VarId| {
            *var == VarId::BOARD
                || code.var(*var).role == crate::ir::Role::State
                || fixed.iter().any(|(own, _)| own == var)
        };
        crate::ir::Effects::of(code.entry(program.setup), code)
            .reads
            .keys()
            .all(is_fixed)
            .then_some(())?;
        let lanes = LaneGame::new(
            backend.plan.as_ref()?,
            rules,
            (size, backend.isa),
            &fixed,
            [Mover::InLanes].into_iter(),
        )?;

        let mut engine = backend.engine(size);
        fixed.iter().for_each(|(var, value)| engine.set(*var, value));
        engine.run(program.setup).ok()?;
        let mut start = Position::default();
        engine.save(&mut start);
        let always_passes = rules.at(Moment::Stuck).next().is_some_and(|when| {
            matches!(when.outcome, Outcome::Pass)
                && code.entry(when.condition).as_const() == Some(&Value::Bool(true))
        });
        let (first_mover, passes_plainly) =
            (code.pieces.players[0], always_passes && code.pieces.players.len() == 2);
        lanes.accepts(&start).then_some(Replayer { lanes, start, first_mover, passes_plainly })
    }

    /// The words of the positions that the last logs ended in, a row for each.
    pub fn positions(&mut self) -> &[Row] {
        self.lanes.positions()
    }

    /// Replays up to [`LANES`] logs, and gives the lanes of those that were regular.
    pub fn replay(&mut self, logs: &[&[LoggedCell]]) -> u64 {
        let (isa, lanes) = (self.lanes.isa(), &mut self.lanes);
        lanes
            .positions()
            .iter_mut()
            .zip(&self.start.words)
            .for_each(|(row, &word)| *row = Row([word; LANES]));
        lanes.doubted = 0;
        let (mut turn, mut over) = (Row([self.first_mover as u64; LANES]), 0);
        let mut script = Script::default();
        for ply in 0..logs.iter().map(|log| log.len()).max().unwrap_or(0) {
            vectorised!(isa, |isa| {
                let (cells, named) = script.ply(logs, ply);
                let active = cells.lanes_where(isa, |cell| cell != ENDED);
                let mut mover = turn;
                mover.update(&named, |turn, named| if named == 0 { turn } else { named - 1 });
                let mut skipped = mover;
                skipped.update(&turn, |mover, turn| mover ^ turn);
                let skipped = active & skipped.lanes_where(isa, |difference| difference != 0);
                if skipped != 0 {
                    *lanes.movers() = turn;
                    let can_move = if self.passes_plainly {
                        lanes.count_moves(Mover::InLanes, &mut { Row::ZERO })
                    } else {
                        !0
                    };
                    lanes.doubted |= skipped & can_move;
                }
                *lanes.movers() = mover;
                lanes.choose_cells(0, &cells);
                lanes.play(Mover::InLanes, 0);
                let doubted = crate::kernel::lanes::Verdict::Doubted.code();
                lanes.doubted |=
                    active & (over | lanes.verdicts().lanes_where(isa, |code| code == doubted));
                over |= lanes.verdicts().lanes_where(isa, |code| code != 0);
                turn = *lanes.next_movers();
                lanes.advance(&Row::of_lanes(active));
            },);
        }
        !lanes.doubted
    }
}

const ENDED: u64 = LoggedCell::ENDED.cell() as u64;
const STRETCH: usize = 16;

/// A stretch of plies, each with the moves of all the logs side by side.
struct Script([[LoggedCell; LANES]; STRETCH]);

impl Default for Script {
    fn default() -> Self {
        Script([[LoggedCell::ENDED; LANES]; STRETCH])
    }
}

impl Script {
    /// Kept out of the vectorised code, where it would become slow scatters.
    #[inline(never)]
    fn load(&mut self, logs: &[&[LoggedCell]], first_ply: usize) {
        for (lane, log) in logs.iter().enumerate().take(LANES) {
            let rest = log.get(first_ply..).unwrap_or_default();
            match rest.first_chunk::<STRETCH>() {
                Some(whole) => {
                    self.0.iter_mut().zip(whole).for_each(|(ply, logged)| ply[lane] = *logged)
                }
                None => (0..STRETCH).for_each(|ply| {
                    self.0[ply][lane] = rest.get(ply).copied().unwrap_or(LoggedCell::ENDED)
                }),
            }
        }
    }

    /// Each lane's cell, and its mover plus one or else zero. Plies must be asked for in order.
    #[inline(always)]
    fn ply(&mut self, logs: &[&[LoggedCell]], ply: usize) -> (Row, Row) {
        if ply.is_multiple_of(STRETCH) {
            self.load(logs, ply);
        }
        let (mut cells, mut named) = (Row::ZERO, Row::ZERO);
        for (lane, logged) in self.0[ply % STRETCH].iter().enumerate() {
            (cells.0[lane], named.0[lane]) =
                (logged.cell().into(), (logged.0 >> LoggedCell::MOVER_SHIFT).into());
        }
        (cells, named)
    }
}
