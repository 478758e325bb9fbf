//! What loading a case does to an engine, kept so that it can be done again to another.

use std::rc::Rc;

use crate::engines::backend::Backend;
use crate::ir::{Engine, Entry, Fault, PieceId, Program, Size, Value, VarId, Window};
use crate::runtime::game::{Move, Referee};
use crate::runtime::run::totals;

const KEPT_ENGINES: usize = 32;
const KEPT_CELLS: usize = 1 << 16;

#[derive(Clone)]
pub enum Action {
    Set(VarId, Value),
    Start,
    Load(Window, Rc<Vec<i64>>),
    Run(Entry),
    Play(PieceId, Move),
}

impl Action {
    pub fn apply(&self, program: &Program, engine: &mut dyn Engine) -> Result<(), Fault> {
        match self {
            Action::Set(var, value) => engine.set(*var, value),
            Action::Start => {
                engine.clear_board();
                engine.run(program.setup)?;
            }
            Action::Load(window, codes) => window.load(codes, engine),
            Action::Run(entry) => engine.run(*entry)?,
            Action::Play(mover, chosen) => {
                drop(referee(program, engine, *mover).play(*mover, *chosen)?)
            }
        }
        Ok(())
    }
}

pub fn referee<'r>(
    program: &'r Program,
    engine: &'r mut dyn Engine,
    mover: PieceId,
) -> Referee<'r> {
    let rules = program.game.as_ref().expect("a log names a move");
    let mut referee = Referee { program, rules, engine };
    referee.set_mover(mover);
    referee
}

/// The engines of one backend, for the sizes last used.
pub struct Engines {
    backend: Backend,
    kept: Vec<Box<dyn Engine>>,
}

impl Engines {
    pub fn new(backend: Backend) -> Self {
        Self { backend, kept: Vec::new() }
    }

    pub fn of_size(&mut self, size: Size) -> &mut dyn Engine {
        let index = self.kept.iter().rposition(|engine| engine.size() == size);
        let index = index.unwrap_or_else(|| {
            self.kept.retain(|engine| engine.size().cells() <= KEPT_CELLS);
            if self.kept.len() == KEPT_ENGINES {
                self.kept.remove(0);
            }
            self.kept.push(self.backend.engine(size));
            self.kept.len() - 1
        });
        &mut *self.kept[index]
    }

    pub fn load(
        &mut self,
        script: &[Action],
        size: Size,
        work: u64,
    ) -> Result<&mut dyn Engine, Fault> {
        let program = self.backend.program.clone();
        let engine = self.of_size(size);
        engine.refuel(work);
        script.iter().try_for_each(|action| action.apply(&program, engine))?;
        Ok(engine)
    }

    /// Answers it as if it were case 1, so that the answers of different cases can be compared.
    /// What it leaves for `finally` counts as part of its answer.
    pub fn answer(&mut self, script: &[Action], size: Size, work: u64) -> Result<Vec<u8>, Fault> {
        self.answer_as(1, script, size, work).0
    }

    /// The answer to it as the case with this number, and the work that it took.
    pub fn answer_as(
        &mut self,
        case: i64,
        script: &[Action],
        size: Size,
        work: u64,
    ) -> (Result<Vec<u8>, Fault>, u64) {
        let program = self.backend.program.clone();
        let answer = self.load(script, size, work).and_then(|engine| {
            engine.set_int(VarId::CASE, case);
            engine.output().clear();
            program.run.map_or(Ok(()), |run| engine.run(run))?;
            let mut answer = std::mem::take(engine.output());
            for &(var, _) in totals(&program).map_or(&[][..], |totals| &totals.lists) {
                answer.extend(format!("{:?}", engine.get(var)).bytes());
            }
            Ok(answer)
        });
        let is_spent = answer.as_ref().is_err_and(|fault| fault.kind.is_spent());
        (answer, if is_spent { work } else { work - self.of_size(size).fuel_left() })
    }
}
