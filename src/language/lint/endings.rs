//! `when` rules that cannot apply, and games that lack one.

use crate::diagnostic::Diagnostic;
use crate::ir::{Entry, Expr, GameRules, Moment, MoveRule, Op, Outcome, Program, Value, When};

pub fn warnings(program: &Program) -> Vec<Diagnostic> {
    let Some(rules) = &program.game else { return Vec::new() };
    let game = Game { program, rules };
    let unreachable = (0..rules.whens.len()).filter_map(|index| game.unreachable(index));
    unreachable.chain(game.no_ending()).collect()
}

struct Game<'p> {
    program: &'p Program,
    rules: &'p GameRules,
}

impl Game<'_> {
    fn expr(&self, entry: Entry) -> &Expr {
        self.program.code.entry(entry)
    }

    /// Whether a condition is written as `true` or `false`. An option does not count, as a rule
    /// that it turns off is meant to be off.
    fn is_literally(&self, entry: Entry, value: bool) -> bool {
        let expr = self.expr(entry);
        let is_option =
            || self.program.options.iter().any(|o| o.name == self.program.sources.slice(expr.span));
        expr.as_const() == Some(&Value::Bool(value)) && !is_option()
    }

    fn always_legal(&self) -> Option<&MoveRule> {
        self.rules.moves.iter().find(|rule| {
            self.is_literally(rule.guard, true)
                && rule.weight.is_none()
                && rule.choices.iter().all(|choice| *self.expr(choice.domain).op() == Op::Cells)
        })
    }

    fn unreachable(&self, index: usize) -> Option<Diagnostic> {
        let when = &self.rules.whens[index];
        let warning = Diagnostic::error("unreachable", "this rule never decides a game")
            .at(when.span, "it never applies");
        let comes_first = |earlier: &&When| {
            earlier.moment == when.moment
                && earlier.after.is_none_or(|own| when.after == Some(own))
                && (self.is_literally(earlier.condition, true)
                    || self.expr(earlier.condition).as_const().is_none()
                        && self.expr(earlier.condition).same(self.expr(when.condition)))
        };
        if let Some(earlier) = self.rules.whens[..index].iter().find(comes_first) {
            let help = match earlier.span.file == when.span.file {
                true => "the first rule that holds decides, so put the more particular one first",
                false => {
                    "a plain `when` comes after the extended file's; `override when` replaces those"
                }
            };
            return Some(warning.at(earlier.span, "this one always applies first").help(help));
        } else if self.is_literally(when.condition, false) {
            return Some(
                warning.help("its condition is `false`; remove the rule, or use an `option`"),
            );
        }
        let always = self.always_legal().filter(|_| when.moment != Moment::Moved)?;
        Some(
            warning
                .at(always.span, "this move is always legal, so nobody is ever stuck")
                .help("give the move a condition, or end the game with `when moved and ...`"),
        )
    }

    fn no_ending(&self) -> Option<Diagnostic> {
        let ends = |when: &When| !matches!(when.outcome, Outcome::Pass);
        let is_ruled =
            self.rules.whens.iter().any(|when| when.moment != Moment::Moved && ends(when));
        if is_ruled || self.always_legal().is_some() {
            return None;
        }
        Some(match self.rules.at(Moment::Stuck).next() {
            Some(passing) => Diagnostic::error("no-ending", "the players could pass for ever")
                .at(passing.span, "no rule says what happens when nobody can move")
                .help("add `when all stuck: draw`, or another outcome"),
            None => Diagnostic::error(
                "no-ending",
                "no rule says what happens to a player who cannot move",
            )
            .at(
                self.rules.moves.iter().find(|rule| rule.weight.is_none())?.span,
                "these moves may run out",
            )
            .help("add `when stuck: draw`, `when stuck: mover loses` or `when stuck: pass`"),
        })
    }
}
