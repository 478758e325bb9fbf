//! `estimate` and `prefer`, which guide the computer player and are no part of the rules.

use super::program::Context;
use super::{Checker, build};
use crate::diagnostic::Diagnostic;
use crate::ir::{Entry, MoveRule, Type};
use crate::language::syntax::ast::{self, ItemKind};

impl Checker<'_> {
    pub(super) fn estimate(&mut self) -> Option<Entry> {
        let (item, value) = self.declarations.one(|kind| match kind {
            ItemKind::Estimate(value) => Some(value),
            _ => None,
        })?;
        Some(self.top_level(item.span, |this| {
            let value = this.expr_as(value, &Type::Int);
            this.entry(value, Context::Turn)
        }))
    }

    pub(super) fn preferences(&mut self, moves: &mut [MoveRule]) {
        let preferences = self.declarations.each(|kind| match kind {
            ItemKind::Prefer(name, value) => Some((name, value)),
            _ => None,
        });
        for (item, (name, value)) in preferences {
            // A variant's own move may choose other things than the one that the hint was for.
            let is_replaced =
                |rule: &MoveRule| rule.name == name.text && rule.span.file < item.span.file;
            if !moves.iter().any(is_replaced) {
                self.top_level(item.span, |this| this.preference(name, value, moves));
            }
        }
    }

    fn preference(
        &mut self,
        name: &ast::Name,
        value: &ast::Expr,
        moves: &mut [MoveRule],
    ) -> Option<()> {
        let help = |known| format!("after `prefer` goes {known}");
        let rule = &mut moves[self.named_move(name, moves, help)?];
        if rule.weight.is_some() {
            return self.fail(
                Diagnostic::error("wrong-place", "chance has no preferences")
                    .at(name.span, "this is a `chance` move")
                    .help("its `weight` says how likely each outcome is"),
            );
        }
        let mut value = self.expr(value);
        if value.ty == Type::Bool {
            value = build::one_if(value);
        }
        let value = self.convert(value, &Type::Int)?;
        rule.preference = Some(self.entry(value, Context::Turn));
        Some(())
    }
}
