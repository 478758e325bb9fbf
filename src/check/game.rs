//! Moves and `when` rules.

use super::Checker;
use super::build::{when, yielded};
use super::program::Context;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Cell, Choice, Expr, GameRules, Moment, MoveRule, Op, Outcome, Reducer, Role, Type, VarId, When,
};
use crate::limits;
use crate::syntax::ast::{self, ItemKind};

pub fn no_players(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error("incomplete", format!("{what} needs players"))
        .at(span, "this file has none")
        .help("list them in turn order, as in `players black, white`")
}

impl Checker<'_> {
    pub(super) fn game(&mut self) -> Option<GameRules> {
        let moves = self.declarations.moves();
        let whens = self.declarations.each(|kind| match kind {
            ItemKind::When(rule) => Some(rule),
            _ => None,
        });
        match (moves.first(), whens.first()) {
            (None, None) => return None,
            (None, Some((item, _))) => {
                return self.fail(
                    Diagnostic::error("incomplete", "a `when` rule needs a `move`")
                        .at(item.keyword, "this file has no moves")
                        .help("for example `move place(spot in empty) { spot -> mover }`"),
                );
            }
            (Some((item, _)), _) if !self.has_players() => {
                return self.fail(no_players("a `move`", item.keyword));
            }
            _ => {}
        }
        Some(GameRules {
            moves: moves
                .iter()
                .map(|(item, rule)| self.top_level(item.span, |c| c.move_rule(rule)))
                .collect(),
            whens: whens
                .iter()
                .map(|(item, rule)| self.top_level(item.span, |c| c.when(rule, item.span)))
                .collect(),
        })
    }

    fn move_rule(&mut self, rule: &ast::Move) -> MoveRule {
        if let Some((extra, _)) = rule.choices.get(limits::MOVE_CELLS) {
            self.report(
                Diagnostic::error(
                    "limit",
                    format!("a move chooses at most {} cells", limits::MOVE_CELLS),
                )
                .at(extra.span, "one too many")
                .help("split it into several moves, joined with `again`"),
            );
        }
        if rule.choices.is_empty() && Cell::from_name(&rule.name.text).is_some() {
            self.report(
                Diagnostic::error(
                    "reserved-word",
                    format!("a move cannot be called `{}`", rule.name.text),
                )
                .at(rule.name.span, "in a record, this would be a cell")
                .help("choose a name that is not that of a cell, such as `skip`"),
            );
        }
        self.check_distinct(rule.choices.iter().map(|(name, _)| name));
        let mut choices = Vec::new();
        for (name, domain) in &rule.choices {
            let domain = self.typed(domain, &Type::Region);
            let domain = self.entry(domain, Context::Turn);
            let var = self.declare(name, Type::Cell, Role::Outer, false);
            choices.push(Choice { var, domain, legal: domain });
        }
        let guard = rule.guard.as_ref().map(|guard| self.typed(guard, &Type::Bool));
        if let (Some(guard), Some(last)) = (&guard, choices.last_mut()) {
            let domain = self.code.entry(last.domain).clone();
            let legal = self.each(domain, |_, cell| {
                let mut guard = guard.clone();
                substitute(&mut guard, last.var, &cell);
                Some(when(guard, yielded(cell.then(Op::Single, Type::Region))))
            });
            if let Some(nest) = legal {
                let legal = Expr::new(Op::Fold(Reducer::Union), [nest], Type::Region, guard.span);
                last.legal = self.code.add_entry(legal);
            }
        }
        let guard = guard.unwrap_or_else(|| Expr::bool(true, rule.name.span));
        let body = self.body(&rule.body);
        MoveRule {
            name: rule.name.text.clone(),
            choices,
            guard: self.entry(guard, Context::Turn),
            body: self.entry(body, Context::Move),
            span: rule.name.span,
        }
    }

    fn when(&mut self, rule: &ast::When, span: Span) -> When {
        let condition = rule.condition.as_ref().map(|test| self.typed(test, &Type::Bool));
        let condition =
            self.entry(condition.unwrap_or_else(|| Expr::bool(true, span)), Context::Turn);
        let outcome = match &rule.outcome {
            ast::Outcome::Pass(word) => {
                if rule.moment != Moment::Stuck {
                    self.report(
                        Diagnostic::error("wrong-place", "only a player who is stuck can pass")
                            .at(*word, "this `pass`")
                            .help("write `when stuck: pass`"),
                    );
                }
                Outcome::Pass
            }
            ast::Outcome::Draw => Outcome::Draw,
            ast::Outcome::Wins(player) => Outcome::Wins(self.player(player)),
            ast::Outcome::Loses(player) => {
                if self.code.pieces.players.len() != 2 && self.errors.is_empty() {
                    self.report(
                        Diagnostic::error("wrong-place", "`loses` needs exactly two players")
                            .at(span, "this does not say who wins")
                            .help("name the winner with `wins`, or end with no winner by `draw`"),
                    );
                }
                Outcome::Loses(self.player(player))
            }
            ast::Outcome::Most(score, name) => {
                let player = self.declare(name, Type::Piece, Role::Outer, false);
                let score = self.typed(score, &Type::Int);
                Outcome::Most { player, score: self.entry(score, Context::Turn) }
            }
        };
        When { moment: rule.moment, condition, outcome, span }
    }

    fn player(&mut self, source: &ast::Expr) -> crate::ir::Entry {
        let player = self.typed(source, &Type::Piece);
        if player.as_int().is_some_and(|id| !self.code.pieces.players.contains(&(id as usize))) {
            self.report(
                Diagnostic::error("type", "only a player can win or lose")
                    .at(source.span, "this piece is not a player")
                    .help("write `mover`, `opponent`, or a name listed after `players`"),
            );
        }
        self.entry(player, Context::Turn)
    }
}

fn substitute(expr: &mut Expr, var: VarId, value: &Expr) {
    if expr.op == Op::Var(var) {
        expr.op = value.op.clone();
    }
    expr.args.iter_mut().for_each(|arg| substitute(arg, var, value));
}
