//! How moves and results are written. `written` reads them back.

use super::{Game, Move};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Cell, NOBODY, Outcome, PieceId, Program, letters, symbol};
use crate::support::limits::MOVE_CELLS;
use crate::support::sort;

/// The single cells that a move chooses; none for a pass.
pub fn cells_of<'m>(program: &'m Program, chosen: &Move) -> impl Iterator<Item = usize> + use<'m> {
    let rule = program.game.as_ref().and_then(|rules| rules.moves.get(chosen.rule as usize));
    let choices = rule.into_iter().flat_map(|rule| &rule.choices).zip(chosen.cells);
    choices.filter(|(choice, _)| choice.is_cell).map(|(_, cell)| cell as usize)
}

impl Game {
    pub fn cell_name(&self, cell: Cell) -> String {
        self.program().code.form.name(self.backend().naming, self.size(), cell)
    }

    /// `f5`, `a2-a3` or `pass`, for a move that is about to be played. The name of its rule comes
    /// first if it does not start with a cell (`slide=N`), or another rule allows the same (`lift:f5`).
    pub fn write_move(&mut self, chosen: Move) -> String {
        if chosen == Move::PASS {
            return "pass".to_owned();
        } else if let Some(own) = self.spelling(chosen).filter(|own| !self.is_shared(own, chosen)) {
            return own;
        }
        let choices = self.write_choices(chosen);
        let joint = if choices.is_empty() || choices.starts_with('=') {
            ""
        } else if self.rules().moves.len() > 1 && self.is_shared(&choices, chosen) {
            ":"
        } else {
            return choices;
        };
        format!("{}{joint}{choices}", self.rules().moves[chosen.rule as usize].name)
    }

    /// Some of the moves now available, written and in order.
    pub fn write_moves(&mut self, moves: &[Move]) -> Vec<String> {
        let mut moves = moves.to_vec();
        sort::by_key(&mut moves, |one| self.listing_order(one));
        moves.into_iter().map(|one| self.write_move(one)).collect()
    }

    /// The legal moves, in the order in which they are shown.
    pub fn listed_moves(&mut self) -> Result<Vec<Move>, Diagnostic> {
        let mut moves = Vec::new();
        self.moves(&mut moves)?;
        sort::by_key(&mut moves, |one| self.listing_order(one));
        Ok(moves)
    }

    /// Moves are listed by rule, then by layer, then by column, then by row.
    pub fn listing_order(&self, chosen: &Move) -> impl Ord + use<> {
        let (size, naming) = (self.size(), self.backend().naming);
        let (width, area) = (size.width as u32, (size.width * size.rows()) as u32);
        let row = |cell: u32| naming.row(size, (cell % area / width) as i32 + 1);
        let rule = self.rules().moves.get(chosen.rule as usize);
        let key = |at: usize| match (chosen.cells[at], rule.and_then(|rule| rule.choices.get(at))) {
            (cell, Some(choice)) if choice.is_cell => (cell / area, cell % width, row(cell)),
            (place, _) => (place, 0, 0),
        };
        (chosen.rule, std::array::from_fn::<_, MOVE_CELLS, _>(key))
    }

    /// "white wins 40 to 24", "draw" or "black to move".
    pub fn state_in_words(&self) -> String {
        let Some(ending) = self.ending() else {
            return format!("{} to move", self.name_of_turn());
        };
        if ending.winner == Some(NOBODY) {
            return format!("{} loses", self.name_of(self.mover()));
        }
        let mut scores = ending.scores.clone();
        sort::by(&mut scores, |one, other| other.cmp(one));
        let scores: Vec<String> = scores.iter().map(i64::to_string).collect();
        let result =
            ending.winner.map_or("draw".into(), |one| format!("{} wins", self.name_of(one)));
        format!("{result} {}", scores.join(" to ")).trim_end().to_owned()
    }

    /// Whether it is a game for one that may end with [`NOBODY`] as its winner.
    pub fn can_be_lost(&self) -> bool {
        self.program().code.pieces.players.len() == 1
            && self.rules().whens.iter().any(|when| matches!(when.outcome, Outcome::Loses(_)))
    }

    pub fn name_of(&self, piece: PieceId) -> &str {
        self.program().code.pieces.all.get(piece).map_or("nobody", |own| &own.name)
    }

    /// The winner's name, `draw`, `lost` or `ongoing`, as far as [`Self::ending`] knows.
    pub fn result(&self) -> &str {
        match self.ending() {
            Some(ending) if ending.winner == Some(NOBODY) => "lost",
            Some(ending) => ending.winner.map_or("draw", |winner| self.name_of(winner)),
            None => "ongoing",
        }
    }

    /// The player with this name, letter or code.
    pub fn player_called(&self, word: &str) -> Result<PieceId, Diagnostic> {
        let pieces = &self.program().code.pieces;
        let (letters, players) = (letters(pieces), || pieces.players.iter().copied());
        let has_code = |id| symbol::parse(word).and_then(|code| pieces.with_code(code)) == Some(id);
        let has_letter =
            |id: PieceId| letters[id].is_some_and(|own| own.to_string().eq_ignore_ascii_case(word));
        players()
            .find(|&id| self.name_of(id) == word)
            .or_else(|| players().find(|&id| has_code(id)))
            .or_else(|| {
                players().find(|&id| letters[id].is_some() && letters[id] == word.parse().ok())
            })
            .or_else(|| {
                players().find(|&id| has_letter(id) || self.name_of(id).eq_ignore_ascii_case(word))
            })
            .or_else(|| {
                let has_initial = |&id: &PieceId| {
                    self.name_of(id).get(..1).is_some_and(|own| own.eq_ignore_ascii_case(word))
                };
                let mut found = players().filter(has_initial);
                found.next().filter(|_| found.next().is_none() && pieces.players_have_kinds())
            })
            .ok_or_else(|| {
                let names = listed(players().map(|id| format!("`{}`", self.name_of(id))), "and");
                Diagnostic::error("bad-option", format!("there is no player `{word}`"))
                    .help(format!("the players are {names}"))
            })
    }
}
