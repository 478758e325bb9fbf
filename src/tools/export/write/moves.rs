//! The code that plays a log of moves. It takes each for legal, and only looks for forced passes.

use super::{Cpp, Writer};
use crate::ir::{GameRules, Hole, LoggedMove, MoveRule, Op, Outcome, Type, VarId};

impl<'p> Writer<'p> {
    fn game(&self) -> &'p GameRules {
        self.program.game.as_ref().expect("a log names a move")
    }

    pub(super) fn first_mover(&mut self) {
        if self.input.steps.iter().any(|step| step.plays_moves()) {
            let first = self.piece(self.code.pieces.players[0]);
            self.set(VarId::MOVER, &first);
        }
    }

    fn pass_turn(&mut self) {
        let (next, mover) = (self.piece_table(&Op::NextPlayer), self.var(VarId::MOVER));
        self.set(VarId::MOVER, &Cpp::computed(format!("{next}[int({mover})]")));
    }

    pub(super) fn logged_move(&mut self, form: &LoggedMove) {
        let (game, players) = (self.game(), self.code.pieces.players.len());
        let rule = &game.moves[form.rule];
        let (cells, named) = self.read_move(form, rule);
        if let Some(history) = &game.history {
            // `seen` starts with the position as if the player before had left it.
            let head = format!("if ({}.size() == 0)", self.var(history.lists[0]));
            self.braced(head, |own| {
                (1..players).for_each(|_| own.pass_turn());
                own.run_entry(history.record);
                own.pass_turn();
            });
        }
        if let Some(named) = named {
            self.set(VarId::MOVER, &Cpp::computed(format!("piece_of({named})")));
        } else if game.whens.iter().any(|when| matches!(when.outcome, Outcome::Pass)) {
            self.make_forced_passes();
        }
        rule.choices.iter().zip(&cells).for_each(|(choice, cell)| self.set(choice.var, cell));
        self.run_entry(rule.body);
        game.history.iter().for_each(|history| self.run_entry(history.record));
        let again = self.var(VarId::AGAIN);
        self.braced(format!("if (!std::exchange({again}, false))"), Self::pass_turn);
    }

    /// The cells of a move, and the code of its player if the log has that.
    fn read_move(&mut self, form: &LoggedMove, rule: &MoveRule) -> (Vec<Cpp>, Option<String>) {
        let first = (1 - self.input.coordinates.shift()).to_string();
        let mut numbers = vec![[first.clone(), first.clone(), first]; rule.choices.len()];
        let (mut named_cells, mut player) = (vec![None; rule.choices.len()], None);
        for hole in &form.holes {
            let mut number = |name| self.helper("Int", name, Some(self.read_number().bare));
            match *hole {
                Hole::Layer(choice) => numbers[choice][0] = number("layer"),
                Hole::Row(choice) => numbers[choice][1] = number("row"),
                Hole::Col(choice) => numbers[choice][2] = number("col"),
                Hole::Literal(ref text) => self.skip_words(text),
                Hole::Name(choice) => {
                    let cell = Cpp::call("cell_of_word", [&self.read_word()]);
                    named_cells[choice] = Some(self.snapshot(cell, &Type::Cell, "named"));
                }
                Hole::Mover => {
                    let code = Cpp::call("code_of_word", [&self.read_word()]);
                    player = Some(self.helper("Int", "player", Some(code.bare)));
                }
            }
        }
        let skipped = usize::from(!self.code.has_layers);
        let cells = named_cells.into_iter().zip(numbers).map(|(named, numbers)| {
            named.unwrap_or_else(|| self.cell_of_numbers(&numbers[skipped..]))
        });
        (cells.collect(), player)
    }

    /// A log has no line for a player who cannot move.
    fn make_forced_passes(&mut self) {
        let can_move = self.names.helper("can_move");
        self.counted(&(self.code.pieces.players.len() - 1).to_string(), |own, _| {
            for (_, rule) in own.game().moves_of(false) {
                own.scoped(|own| own.look_for_move(rule, 0, &can_move));
            }
            own.pass_turn();
        });
        self.place_label(can_move);
    }

    /// Jumps to `found` if the rule has a move that goes on from the choices before `chosen`.
    fn look_for_move(&mut self, rule: &MoveRule, chosen: usize, found: &str) {
        let Some(choice) = rule.choices.get(chosen) else {
            // The cells that are legal for a last choice have passed the guard.
            let is_tested = rule.choices.last().is_some_and(|last| last.is_cell);
            let holds =
                if is_tested { Cpp::fixed(true) } else { self.value(self.code.entry(rule.guard)) };
            let jump = self.jump(found);
            return self.when(&holds, |own| own.line(jump));
        };
        let entry = if choice.is_cell { choice.legal } else { choice.domain };
        let offered = self.entry_value(entry, "offered");
        let ty = &self.code.entry(entry).ty;
        self.each_in(&offered, ty, &mut |own, item| {
            // A cell of a region lies on the flat board, and one that is chosen on the rules' own.
            let is_flat = choice.is_cell && own.code.has_layers;
            let value =
                if is_flat { Cpp::call("cell_in_layers", [&item.value]) } else { item.value };
            own.set(choice.var, &value);
            own.look_for_move(rule, chosen + 1, found);
        });
    }
}
