//! Numbers the moves: rule by rule, and within a rule with each choice as a digit.

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Choice, Effects};
use crate::runtime::game::{Game, Move};
use crate::support::limits::{ACTIONS, FEWEST_VALUE_ACTIONS, MOVE_CELLS};

struct Rule {
    number: u32,
    first: usize,
    /// For each choice, how many things it can offer, and where it is written.
    choices: Vec<(usize, Span)>,
}

pub struct Actions {
    rules: Vec<Rule>,
    pub count: usize,
}

/// A list of values that changes in play has no known length, so it is given room enough for most.
fn room(game: &mut Game, choice: &Choice) -> Result<usize, Diagnostic> {
    let code = &game.program().code;
    Ok(if choice.is_cell {
        game.size().cells()
    } else if Effects::of(code.entry(choice.domain), code).reads.is_empty() {
        game.engine().eval(choice.domain)?.as_list().len()
    } else {
        game.size().cells().max(FEWEST_VALUE_ACTIONS)
    })
}

impl Actions {
    pub fn of(game: &mut Game) -> Result<Actions, Diagnostic> {
        let (program, mut rules, mut count) = (game.backend().program.clone(), Vec::new(), 0usize);
        for (number, rule) in program.game.iter().flat_map(|own| own.moves_of(false)) {
            let mut choices = Vec::new();
            for choice in &rule.choices {
                choices.push((room(game, choice)?, program.code.entry(choice.domain).span));
            }
            let own = choices.iter().fold(1usize, |all, &(room, _)| all.saturating_mul(room));
            rules.push(Rule { number: number as u32, first: count, choices });
            count = count.saturating_add(own);
            if count > ACTIONS {
                let message = format!("these moves need more than {ACTIONS} actions");
                return Err(Diagnostic::error("limit", message)
                    .at(rule.span, "with every cell for each choice of this one")
                    .help("use a smaller board, or split the move into two with `again`"));
            }
        }
        Ok(Actions { rules, count })
    }

    /// `None` for a move of chance.
    pub fn number(&self, chosen: Move) -> Result<Option<usize>, Diagnostic> {
        let Some(rule) = self.rules.iter().find(|own| own.number == chosen.rule) else {
            return Ok(None);
        };
        let mut within = 0;
        for (&(room, span), place) in rule.choices.iter().zip(chosen.cells) {
            if place as usize >= room {
                let message = format!("this choice has more values than its {room} actions");
                return Err(Diagnostic::error("limit", message)
                    .at(span, "these")
                    .help("choose from a fixed list, and refuse values with the move's `if`"));
            }
            within = within * room + place as usize;
        }
        Ok(Some(rule.first + within))
    }

    /// The action must be less than [`Self::count`].
    #[inline]
    pub fn chosen(&self, action: usize) -> Move {
        let rule = &self.rules[self.rules.partition_point(|own| own.first <= action) - 1];
        let (mut cells, mut rest) = ([0; MOVE_CELLS], action - rule.first);
        for (cell, &(room, _)) in cells.iter_mut().zip(&rule.choices).skip(1).rev() {
            (*cell, rest) = ((rest % room) as u32, rest / room);
        }
        cells[0] = rest as u32;
        Move { rule: rule.number, cells }
    }
}
