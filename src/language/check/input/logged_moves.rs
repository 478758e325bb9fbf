//! A line of the input that is a move of the game.

use super::{Checker, misplaced};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Hole, LoggedMove, Type};
use crate::language::check::Symbol;
use crate::language::syntax::ast::{self, ExprKind, Name};

impl Checker<'_> {
    pub(super) fn logged_move(&mut self, name: &Name, form: &ast::Expr) -> Option<LoggedMove> {
        let moves = self.declarations.moves();
        let Some(rule) = moves.iter().position(|(_, rule)| rule.name.text == name.text) else {
            let known =
                listed(moves.iter().map(|(_, rule)| format!("`{}`", rule.name.text)), "and");
            return self.fail(
                Diagnostic::error(
                    "unknown-name",
                    format!("there is no move called `{}`", name.text),
                )
                .at(name.span, "not declared with `move`")
                .help(format!("`name as \"...\"` reads a move, and this file has {known}")),
            );
        };
        let choices: Vec<&str> =
            moves[rule].1.choices.iter().map(|(name, _)| &*name.text).collect();
        let cell = choices.first().unwrap_or(&"spot");
        let has_layers = self.code.has_layers;
        let (layer, name) =
            if has_layers { (format!("{{{cell}.layer}} "), "c4.2") } else { (String::new(), "c4") };
        let help = format!(
            "for example `\"{layer}{{{cell}.row}} {{{cell}.col}} {{mover}}\"`, or `\"{{{cell}}}\"` for `{name}`"
        );
        let parts = match &form.kind {
            ExprKind::Template(parts) => &parts[..],
            _ => std::slice::from_ref(form),
        };
        let mut holes = Vec::new();
        for part in parts {
            if let ExprKind::Text(text) = &part.kind {
                let words =
                    text.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty());
                holes.extend(words.map(|word| Hole::Literal(word.to_owned())));
                continue;
            }
            let mut cell = part;
            while let ExprKind::Group(inner) | ExprKind::Member(inner, _) = &cell.kind {
                cell = inner;
            }
            for (choice, _) in &moves[rule].1.choices {
                let symbol = |_: &Self| Some(Symbol::Local(choice.span));
                self.note((&choice.text, cell.span), Some(&Type::Cell), symbol);
            }
            let exists = |hole: &Hole| has_layers || !matches!(hole, Hole::Layer(_));
            match hole(part, &choices).filter(|hole| exists(hole) && !holes.contains(hole)) {
                Some(hole) => holes.push(hole),
                None => {
                    return self.fail(misplaced(
                        "a logged move cannot hold this",
                        part.span,
                        &help,
                    ));
                }
            }
        }
        let is_given = |i| {
            holes.contains(&Hole::Name(i))
                || holes.contains(&Hole::Row(i))
                    && holes.contains(&Hole::Col(i))
                    && holes.contains(&Hole::Layer(i)) == has_layers
        };
        if let Some(absent) = (0..choices.len()).find(|&i| !is_given(i)) {
            let message = format!("this does not say where `{}` is", choices[absent]);
            return self.fail(misplaced(&message, form.span, &help));
        } else if holes.is_empty() {
            return self.fail(misplaced("this reads nothing", form.span, &help));
        }
        Some(LoggedMove { rule, holes })
    }
}

fn hole(part: &ast::Expr, choices: &[&str]) -> Option<Hole> {
    let choice = |source: &ast::Expr| match &source.kind {
        ExprKind::Name(name) => choices.iter().position(|choice| choice == name),
        _ => None,
    };
    match &part.kind {
        ExprKind::Group(inner) => hole(inner, choices),
        ExprKind::Name(name) if name == "mover" => Some(Hole::Mover),
        ExprKind::Member(cell, member) if member.text == "layer" => choice(cell).map(Hole::Layer),
        ExprKind::Member(cell, member) if member.text == "row" => choice(cell).map(Hole::Row),
        ExprKind::Member(cell, member) if member.text == "col" => choice(cell).map(Hole::Col),
        _ => choice(part).map(Hole::Name),
    }
}
