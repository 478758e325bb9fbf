//! Says why a written move cannot be played.

use super::words::quoted;
use super::written::{Reading, is_pass};
use super::{Game, Refusal};
use crate::diagnostic::{Diagnostic, listed};

/// Why a word does not start with a legal move.
pub(super) struct Objection {
    pub problem: Diagnostic,
    pub length: usize,
}

impl Game {
    pub(super) fn forbidden(
        &mut self,
        word: &str,
        reading: &Reading,
        refusal: Refusal,
    ) -> Objection {
        let message = format!("{} may not play {}", self.name_of_turn(), quoted(word));
        let (span, label) = match refusal {
            Refusal::Outside(choice, span) => {
                let cell = self.size().cell(reading.wanted.cells[choice] as usize);
                (span, format!("{} is not one of these cells", self.cell_name(cell)))
            }
            Refusal::Guard(span) => (span, "this is false".to_owned()),
        };
        let problem = Diagnostic::error("illegal-move", message).at(span, label);
        let help = match self.rules().moves[reading.wanted.rule as usize].is_off {
            true => "an option turns this move on; give it with `--set`".to_owned(),
            false => self.some_legal_moves(),
        };
        Objection { problem: problem.help(help), length: reading.length }
    }

    pub(super) fn off_board(&self, name: &str, length: usize) -> Objection {
        let size = self.size();
        let [first, last] =
            [0, size.cells() - 1].map(|place| self.backend().naming.name(size, size.cell(place)));
        let own = name.to_ascii_lowercase();
        let mut problem = Diagnostic::error("illegal-move", format!("`{own}` is off the board"))
            .help(format!(
                "the cells run from {first} at the top left to {last} at the bottom right"
            ));
        if let Some(sides) = self.program().board {
            let (height, width) = (sides.first(), sides.width);
            let span = |entry| self.program().code.entry(entry).span;
            let label = format!("the board is {}", self.size());
            let is_one_line = span(height).file == span(width).file && span(height) <= span(width);
            problem = problem
                .at(if is_one_line { span(height).to(span(width)) } else { span(height) }, label);
        }
        Objection { problem, length }
    }

    /// `is_well_formed` says that the word is written as a move would be.
    pub(super) fn not_a_move(&mut self, word: &str, is_well_formed: bool) -> Objection {
        let problem = if self.is_chance() {
            let rule = self.rules().moves_of(true).next().map(|(_, rule)| rule.span);
            Diagnostic::error("illegal-move", format!("{} is not a move of chance", quoted(word)))
                .at(rule.unwrap_or_default(), "this comes next, and has to be written too")
        } else if is_well_formed {
            let message = format!("{} may not play {}", self.name_of_turn(), quoted(word));
            Diagnostic::error("illegal-move", message)
                .at(self.rules().moves[0].span, "no such move is offered")
        } else if is_pass(word) {
            let message = format!("{} may not pass", self.name_of_turn());
            Diagnostic::error("illegal-move", message)
                .at(self.rules().moves[0].span, "only a player who has no move can pass")
        } else if self.rules().moves.iter().any(|rule| rule.spelling.is_some()) {
            let message =
                format!("{} is not a move that {} has here", quoted(word), self.name_of_turn());
            Diagnostic::error("bad-move", message)
        } else {
            Diagnostic::error("bad-move", format!("I cannot read {} as a move", quoted(word)))
        };
        Objection { problem: problem.help(self.some_legal_moves()), length: word.len() }
    }

    fn some_legal_moves(&mut self) -> String {
        const SHOWN: usize = 8;
        let mut moves = Vec::new();
        if self.moves(&mut moves).is_err() || moves.is_empty() {
            return "a move is written as its cells, such as `f5` or `a2-a3`".to_owned();
        }
        let mut written = self.write_moves(&moves[..moves.len().min(SHOWN)]);
        written.extend((moves.len() > SHOWN).then(|| format!("{} more", moves.len() - SHOWN)));
        format!("{} can play {}", self.name_of_turn(), listed(written, "or"))
    }
}
