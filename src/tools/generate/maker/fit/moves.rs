//! Chooses legal moves for a log in a generated input.

use super::{Fitter, Flaw};
use crate::diagnostic::Span;
use crate::ir::{Fault, LoggedMove, PieceId, Position};
use crate::runtime::game::{Move, Referee, Stuck};
use crate::tools::generate::draft::DraftPart;
use crate::tools::generate::maker::script::{Action, referee};

/// How many moves are tried in looking for the one with the fewest replies.
const LOOKS: usize = 6;

impl Fitter<'_, '_> {
    fn referee(&mut self, mover: PieceId) -> Referee<'_> {
        referee(self.maker.survey.program, self.maker.engines.of_size(self.size), mover)
    }

    fn moves_of(&mut self, mover: PieceId) -> Result<Vec<Move>, Fault> {
        let mut moves = Vec::new();
        self.referee(mover).moves(&mut moves, &mut Vec::new())?;
        self.maker.spend(moves.len());
        Ok(moves)
    }

    /// Makes the passes that are forced, since they have no line.
    fn next_moves(&mut self) -> Result<Vec<Move>, Fault> {
        let pieces = &self.maker.survey.program.code.pieces;
        for _ in 1..pieces.players.len() {
            let (mover, moves) = (self.mover, self.moves_of(self.mover)?);
            if !moves.is_empty() || self.referee(mover).stuck(mover)? != Stuck::Passes {
                return Ok(moves);
            }
            self.mover = pieces.next_player(mover);
        }
        self.moves_of(self.mover)
    }

    /// Plays the old move if it is still legal, or else chooses one.
    pub(super) fn fit_move(
        &mut self,
        form: &LoggedMove,
        span: Span,
        old: Option<&DraftPart>,
    ) -> Result<DraftPart, Flaw> {
        let mut moves = if self.is_over { Vec::new() } else { self.next_moves()? };
        moves.retain(|legal| legal.rule as usize == form.rule);
        if moves.is_empty() {
            return Err(Flaw::NoMove(span));
        }
        let kept = self.kept_move(old).filter(|kept| moves.contains(kept));
        let chosen = match kept {
            Some(kept) => kept,
            None if self.limits_replies => self.fewest_replies(&moves)?,
            None => self.maker.dice.one_of(&moves),
        };
        let mover = self.mover;
        let (next, ending) = self.referee(mover).play(mover, chosen)?;
        (self.mover, self.is_over) = (next, ending.is_some());
        self.script.push(Action::Play(mover, chosen));
        Ok(DraftPart::Move(mover, chosen))
    }

    fn kept_move(&self, old: Option<&DraftPart>) -> Option<Move> {
        let Some(&DraftPart::Move(_, mut kept)) = old else { return None };
        let choices =
            self.maker.survey.program.game.as_ref()?.moves[kept.rule as usize].choices.len();
        for cell in &mut kept.cells[..choices] {
            *cell = self.old.moved(*cell as usize, self.size)? as u32;
        }
        Some(kept)
    }

    /// Leaving the next player few moves leads to passes, wins and early ends.
    fn fewest_replies(&mut self, moves: &[Move]) -> Result<Move, Fault> {
        let (mover, mut before, mut best) =
            (self.mover, Position::default(), (usize::MAX, moves[0]));
        self.engine().save(&mut before);
        for _ in 0..LOOKS.min(moves.len()) {
            let tried = self.maker.dice.one_of(moves);
            let (next, ending) = self.referee(mover).play(mover, tried)?;
            let replies = if ending.is_some() { 0 } else { self.moves_of(next)?.len() };
            self.engine().restore(&before);
            if replies < best.0 {
                best = (replies, tried);
            }
        }
        Ok(best.1)
    }
}
