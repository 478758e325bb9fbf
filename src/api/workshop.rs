//! An engine cannot change threads, and is costly to make. So a public game is plain data, and each
//! thread keeps the engines that it lends to games.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock, Weak};

use super::Error;
use crate::diagnostic::Diagnostic;
use crate::engines::lanes::LaneGame;
use crate::runtime::game::Game;
use crate::tools::analysis::{Knowledge, Start};
use crate::tools::learning::Actions;

/// The engines that one thread keeps.
const KEPT: usize = 16;

/// Where some games began, and what is worked out once for them all.
pub struct Origin {
    pub start: Start,
    pub knowledge: OnceLock<Knowledge>,
    pub actions: OnceLock<Actions>,
}

pub struct Workshop {
    /// It is in whatever position it was left.
    pub game: Game,
    /// `None` until a batch has asked whether there are any.
    pub lanes: Option<Option<LaneGame>>,
}

thread_local! {
    /// The one that was used last comes last.
    static IDLE: RefCell<Vec<(Weak<Origin>, Box<Workshop>)>> = const { RefCell::new(Vec::new()) };
}

impl Origin {
    pub fn new(game: Game) -> Arc<Origin> {
        let (knowledge, actions) = Default::default();
        let origin = Arc::new(Origin { start: Start::of(&game), knowledge, actions });
        origin.keep(Box::new(Workshop { game, lanes: None }));
        origin
    }

    pub fn error(&self, problem: &Diagnostic) -> Error {
        Error::new(problem, &self.start.backend.program.sources)
    }

    pub fn lend<T>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Workshop) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let idle = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            let place = idle.iter().rposition(|(own, _)| own.as_ptr() == Arc::as_ptr(self))?;
            Some(idle.remove(place).1)
        });
        let made = || Ok(Box::new(Workshop { game: self.start.game()?, lanes: None }));
        let worked = idle.ok().flatten().map_or_else(made, Ok).and_then(|mut workshop| {
            let worked = work(&mut workshop);
            self.keep(workshop);
            worked
        });
        worked.map_err(|problem| self.error(&problem))
    }

    fn keep(self: &Arc<Self>, workshop: Box<Workshop>) {
        // A thread that is ending keeps nothing.
        let _ = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            idle.retain(|(own, _)| own.strong_count() > 0);
            if idle.len() == KEPT {
                idle.remove(0);
            }
            idle.push((Arc::downgrade(self), workshop));
        });
    }
}
