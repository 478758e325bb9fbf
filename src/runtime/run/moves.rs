//! Plays a log of moves. A move that breaks the rules is reported, and then made all the same.

use super::case::{CaseRun, Place};
use crate::ir::{Coordinates, Fault, LoggedMove, PieceId};
use crate::runtime::game::{Move, Referee, Refusal, Stuck};
use crate::runtime::input::{Datum, LoggedCell};

impl CaseRun<'_> {
    fn referee(&mut self) -> Referee<'_> {
        let rules = self.program.game.as_ref().expect("a log names a move");
        Referee { program: self.program, rules, engine: self.engine }
    }

    pub fn moves(&mut self, form: &LoggedMove, mut count: usize) -> Result<(), Fault> {
        if let Some(end) = self.log_end {
            while let Some((Datum::Moves(_), _)) = self.data.as_slice().first() {
                self.data.next();
            }
            self.engine.restore(end);
            return Ok(());
        }
        let (each, mover) = (self.referee().rules.moves[form.rule].choices.len(), self.mover);
        self.referee().set_mover(mover);
        let history = self.referee().rules.history.as_ref().map(|history| history.lists[0]);
        if history.is_some_and(|list| self.engine.get(list).as_list().is_empty()) {
            self.referee().start_history(mover)?;
        }
        while count > 0 {
            let (Datum::Moves(cells), bytes) = self.next() else {
                unreachable!("the reader walked the same steps")
            };
            for (line, cells) in self.batch.moves[cells.clone()].chunks(each.max(1)).enumerate() {
                self.play_logged(
                    form.rule,
                    &cells[..each],
                    cells[0].mover(),
                    Place::Line(bytes.start, line),
                )?;
                count -= 1;
            }
        }
        Ok(())
    }

    fn play_logged(
        &mut self,
        rule: usize,
        cells: &[LoggedCell],
        named: Option<PieceId>,
        place: Place,
    ) -> Result<(), Fault> {
        let mut wanted = Move { rule: rule as u32, cells: Default::default() };
        wanted.cells.iter_mut().zip(cells).for_each(|(own, logged)| *own = logged.cell());
        let is_plain = match named {
            Some(named) if !self.is_checking() => {
                self.take_turn(named);
                true
            }
            _ => {
                !self.is_over
                    && named.is_none_or(|named| named == self.mover)
                    && self.refusal(wanted)?.is_none()
            }
        };
        if !is_plain {
            self.irregular_move(wanted, named, place)?;
        }
        let mover = self.mover;
        let (next, ending) = self.referee().play(mover, wanted)?;
        self.mover = next;
        self.is_over |= ending.is_some();
        Ok(())
    }

    /// As with any promise, a guard that cannot be worked out is not kept.
    fn refusal(&mut self, wanted: Move) -> Result<Option<Refusal>, Fault> {
        let refusal = self.referee().refusal(wanted);
        refusal.or_else(|fault| {
            if fault.kind.is_limit() { Err(fault) } else { Ok(Some(Refusal::Guard(fault.span))) }
        })
    }

    fn take_turn(&mut self, mover: PieceId) {
        self.mover = mover;
        self.referee().set_mover(mover);
    }

    /// Passes have no line, so this first makes those that are forced.
    #[cold]
    fn irregular_move(
        &mut self,
        wanted: Move,
        named: Option<PieceId>,
        place: Place,
    ) -> Result<(), Fault> {
        let pieces = &self.program.code.pieces;
        for _ in 1..pieces.players.len() {
            let mover = self.mover;
            if named == Some(mover)
                || self.referee().can_move()?
                || self.referee().stuck(mover)? != Stuck::Passes
            {
                break;
            }
            self.take_turn(pieces.next_player(mover));
        }
        let (due, rule) = (self.mover, self.referee().rules.moves[wanted.rule as usize].span);
        self.take_turn(named.unwrap_or(due));
        let (mover, size) = (&pieces.all[self.mover].name, self.case.size);
        let coordinates = self.coordinates();
        let cell = |choice: usize| {
            let cell = size.cell(wanted.cells[choice] as usize);
            Coordinates::in_words(coordinates.counted(cell, size), size)
        };
        let (message, span, label) = match self.refusal(wanted)? {
            _ if self.is_over => {
                (format!("{mover} moves after the game is over"), rule, "this move")
            }
            _ if self.mover != due => (
                format!("{mover} moves, but it is the turn of {}", pieces.all[due].name),
                rule,
                "this move",
            ),
            Some(Refusal::Outside(choice, span)) => {
                (format!("{mover} may not choose {}", cell(choice)), span, "it is not one of these")
            }
            Some(Refusal::Guard(span)) => {
                (format!("this move of {mover} is illegal"), span, "this is false")
            }
            None => return Ok(()),
        };
        self.break_promise(message, span, label, place);
        Ok(())
    }
}
