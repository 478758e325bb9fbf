//! Says why a written move cannot be played.

use super::words::quoted;
use super::written::{Reading, is_pass};
use super::{Game, Move, Refusal};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::turns::Judge;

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

    /// Why no legal move starts with these cells.
    pub fn objection_to(&mut self, cells: &[usize]) -> Result<Diagnostic, Diagnostic> {
        let names = cells.iter().map(|&cell| self.cell_name(self.size().cell(cell)));
        let word = names.collect::<Vec<_>>().join("-");
        Ok(match self.nearest_refusal(cells)? {
            Some((wanted, refusal)) => {
                self.forbidden(&word, &Reading { wanted, length: 0 }, refusal).problem
            }
            None => {
                let message = format!(
                    "{} has no move that starts with {}",
                    self.name_of_turn(),
                    quoted(&word)
                );
                Diagnostic::error("illegal-move", message).help(self.some_legal_moves())
            }
        })
    }

    /// That of a guard, if some move offers these cells. Otherwise it is from the rule that offers
    /// the most of them, unless that offers all.
    fn nearest_refusal(&mut self, cells: &[usize]) -> Result<Option<(Move, Refusal)>, Diagnostic> {
        if let Some(wanted) =
            self.candidates()?.into_iter().find(|&own| self.cells_in(own).starts_with(cells))
        {
            return Ok(self.refusal(wanted)?.map(|refusal| (wanted, refusal)));
        }
        let (mut referee, mut nearest) = (self.referee(), Vec::new());
        for (index, rule) in referee.rules.moves_of(false) {
            let places = std::array::from_fn(|at| cells.get(at).map_or(0, |&cell| cell as u32));
            let (mut offered, mut refusal) = (0, None);
            for choice in rule.choices.iter().take(cells.len()).take_while(|own| own.is_cell) {
                if !referee.choose(choice, places[offered])? {
                    let span = referee.program.code.entry(choice.domain).span;
                    refusal = Some((
                        Move { rule: index as u32, cells: places },
                        Refusal::Outside(offered, span),
                    ));
                    break;
                }
                offered += 1;
            }
            nearest.extend((offered > 0 || refusal.is_some()).then_some((offered, refusal)));
        }
        Ok(nearest
            .into_iter()
            .rev()
            .max_by_key(|(offered, _)| *offered)
            .and_then(|(_, refusal)| refusal))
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
