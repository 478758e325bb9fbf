//! Puts a game in a position that no moves have led to.

use super::referee::Ending;
use super::{Flaw, Game, drawing, level};
use crate::diagnostic::Diagnostic;
use crate::ir::{Effects, PieceId, Value, VarId};

/// A position as a text gives it.
#[derive(Default)]
pub struct Given {
    pub codes: Vec<i64>,
    pub turn: Option<PieceId>,
    /// The first few fields of the `position` block.
    pub fields: Vec<Value>,
}

impl Game {
    /// Gives a named player the first move, and loads a position that messages call by its name.
    pub fn set_up(
        &mut self,
        turn: Option<&str>,
        position: Option<(&str, &str)>,
    ) -> Result<(), Diagnostic> {
        let turn = turn.map(|name| self.player_called(name)).transpose()?;
        if let Some(player) = turn {
            self.start_with(player)?;
        }
        let Some((name, text)) = position else { return Ok(()) };
        let text = crate::runtime::input::plain(text, &self.program().code.pieces);
        self.load_position(&text, turn).map_err(|flaw| flaw.in_text(name, &text))
    }

    /// Replaces the board by a position in any form. Unless `turn` is given, the text may say who is to
    /// move. The game is over if the position shows an ending.
    pub fn load_position(&mut self, text: &str, turn: Option<PieceId>) -> Result<(), Flaw> {
        let whole = |problem| Flaw::new(problem, 0..0, "in this position");
        let (backend, mover) = (self.backend().clone(), self.mover());
        let code = &backend.program.code;
        let drawn = |codes, game: &Game| Given {
            codes,
            turn: game.turn_in_drawing(text),
            fields: Vec::new(),
        };
        let given = if code.form.takes_any_size {
            let (size, codes) = level::read(text, code)?;
            let fouls_lose = self.fouls_lose;
            *self = Game::on_board(&backend, Some(size)).map_err(whole)?;
            self.fouls_lose = fouls_lose;
            drawn(codes, self)
        } else {
            match drawing::read(text, code, backend.naming, self.size()) {
                Ok(codes) => drawn(codes, self),
                Err(flaw) => self.read_one_line(text).unwrap_or(Err(flaw))?,
            }
        };
        self.set_position(Given { turn: turn.or(given.turn).or(Some(mover)), ..given })
            .map_err(whole)
    }

    /// Who is to move by the words round a labelled board, such as `white to move` or the prompt
    /// `white>`, if they name one player.
    fn turn_in_drawing(&self, text: &str) -> Option<PieceId> {
        let is_said = |player: &&PieceId| {
            let name = self.name_of(**player);
            let (prompt, words) = (format!("{name}>"), format!(" {name} to move"));
            text.lines().any(|line| line.trim() == prompt || format!(" {line}").contains(&words))
        };
        let mut said = self.program().code.pieces.players.iter().filter(is_said);
        said.next().copied().filter(|_| said.next().is_none())
    }

    /// Every code must be some piece's.
    pub(super) fn set_position(&mut self, given: Given) -> Result<(), Diagnostic> {
        let (program, size) = (self.backend().program.clone(), self.size());
        let holds_piece =
            |hole| size.index(hole).is_some_and(|at| given.codes[at] != program.code.pieces.blank);
        if let Some(&hole) = program.code.form.holes.iter().find(|&&hole| holds_piece(hole)) {
            let message = format!("a piece stands on {}, which is a hole", self.cell_name(hole));
            return Err(Diagnostic::error("bad-position", message).help("leave the holes empty"));
        }
        let turn = given.turn.unwrap_or(self.mover());
        self.engine().load_codes(&given.codes);
        self.set_ending(None);
        self.set_turn(turn);
        self.referee().call_chance(false)?;
        self.apply_position_rule(&given.fields)?;
        self.referee().start_history(turn)?;
        let ending = self.ending_on_board(turn);
        self.set_turn(turn);
        self.set_ending(ending?);

        // The board shows what chance has put on it, but not a throw that only a `var` keeps.
        let changes_board = |(_, rule): (usize, &crate::ir::MoveRule)| {
            Effects::of(program.code.entry(rule.body), &program.code)
                .writes
                .contains_key(&VarId::BOARD)
        };
        let is_due = self.ending().is_none() && !self.rules().moves_of(true).any(changes_board);
        Ok(self.referee().call_chance(is_due)?)
    }

    fn apply_position_rule(&mut self, given: &[Value]) -> Result<(), Diagnostic> {
        let referee = self.referee();
        let Some(rule) = &referee.rules.position else { return Ok(()) };
        for (place, (var, default)) in rule.fields.iter().enumerate() {
            referee.engine.set(*var, given.get(place).unwrap_or(default));
        }
        for &demand in &rule.demands {
            if !referee.engine.test(demand)? {
                return Err(Diagnostic::error(
                    "bad-position",
                    "these rules do not allow this position",
                )
                .at(referee.program.code.entry(demand).span, "this is false")
                .help("check its pieces, and what follows the player to move"));
            }
        }
        Ok(referee.engine.run(rule.body)?)
    }

    /// A board does not say who moved last, so the `when moved` rules are tried for each player, the
    /// likeliest first.
    fn ending_on_board(&mut self, turn: PieceId) -> Result<Option<Ending>, Diagnostic> {
        let mut players = self.program().code.pieces.players.clone();
        let place = self.program().code.pieces.seat(turn).unwrap_or(0);
        players.rotate_left(place);
        self.set_turn(players.pop().unwrap_or(turn));
        let mut ending = self.referee().ending_after_move(None)?;
        while let (None, Some(player)) = (&ending, players.pop()) {
            // If the rules fail on this guess, then that player did not move last.
            ending = self.lasting_ending(player).unwrap_or(None);
        }
        Ok(ending)
    }

    /// The ending if `player` moved last. One that they do not win, and could still get out of, is
    /// only a threat: under a rule against staying in check, being put in check ends nothing.
    fn lasting_ending(&mut self, player: PieceId) -> Result<Option<Ending>, Diagnostic> {
        self.set_turn(player);
        let Some(ending) = self.referee().ending_after_move(None)? else { return Ok(None) };
        let (here, mut moves) = (self.snapshot(), Vec::new());
        if ending.winner != Some(player) {
            self.referee().moves(&mut moves, &mut Vec::new())?;
        }
        for chosen in moves {
            let played = self.referee().play(player, chosen);
            self.restore(&here);
            if played?.1.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(ending))
    }
}
