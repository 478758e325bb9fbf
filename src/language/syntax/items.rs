//! Top-level declarations.

use super::ast::*;
use super::exprs::{after_keyword, expr, passage};
use super::input::{coordinates, input};
use super::node::Node;
use super::steps::{block, step};
use super::{Parsed, Rule, file_doc};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Habit, Moment, Naming, Sides};
use crate::support::limits;

pub fn file(node: Node) -> Result<File, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let items = node.children().filter(|child| child.rule() == Rule::item).map(item);
    let items = items.filter_map(|item| item.map_err(|error| errors.push(error)).ok()).collect();
    errors.truncate(limits::ERRORS);
    if errors.is_empty() {
        Ok(File { doc: file_doc(node.pair.get_input()), items })
    } else {
        Err(errors)
    }
}

fn item(outer: Node) -> Parsed<Item> {
    let node = outer.parts().take();
    let mut parts = node.parts();
    let kind = match node.rule() {
        Rule::extends => ItemKind::Extends(
            passage(parts.take())?,
            parts.optional(Rule::settings, settings)?.unwrap_or_default(),
        ),
        Rule::option => ItemKind::Option(option(&node)?),
        Rule::require => ItemKind::Require(expr(parts.take())?),
        Rule::board => ItemKind::Board(Board {
            sides: size(parts.take())?,
            hex: node.token(Rule::kw_hex),
            unless_drawn: node.token(Rule::kw_unless),
            holes: parts.optional(Rule::expr, expr)?,
        }),
        Rule::naming => ItemKind::Coordinates(Naming::of(&parts.rest(habit)?)),
        Rule::pieces => ItemKind::Pieces(parts.rest(named_expr)?),
        Rule::players => ItemKind::Players(
            parts.many(Rule::name, |name| Ok(name.name()))?,
            parts.optional(Rule::settings, settings)?.unwrap_or_default(),
        ),
        Rule::def => ItemKind::Def(Def {
            name: parts.take().name(),
            params: parts.take_if(Rule::params).map(|params| params.parts().names()),
            body: match parts.optional(Rule::block, block)? {
                Some(body) => DefBody::Block(body),
                None => DefBody::Expr(expr(parts.take())?),
            },
        }),
        Rule::global => ItemKind::Var(parts.take().name(), expr(parts.take())?),
        Rule::setup => ItemKind::Setup(block(parts.take())?),
        Rule::run => ItemKind::Run(coordinates(&mut parts)?, block(parts.take())?),
        Rule::finally => ItemKind::Finally(block(parts.take())?),
        Rule::position => ItemKind::Position(Position {
            fields: parts.many(Rule::setting, named_expr)?,
            guard: parts.optional(Rule::guard, after_keyword)?,
            body: block(parts.take())?,
        }),
        Rule::move_rule => ItemKind::Move(Move {
            name: parts.take().name(),
            is_chance: node.has(Rule::kw_chance),
            choices: parts.many(Rule::choice, named_expr)?,
            guard: parts.optional(Rule::guard, after_keyword)?,
            weight: parts.optional(Rule::weight, after_keyword)?,
            spelling: parts.optional(Rule::written, after_keyword)?,
            body: block(parts.take())?,
        }),
        Rule::when => ItemKind::When(When {
            by: node.parts().take().parts().names().pop(),
            moment: moment(&parts.take()),
            condition: parts.optional(Rule::expr, expr)?,
            outcome: outcome(&parts.take())?,
        }),
        Rule::estimate => ItemKind::Estimate(expr(parts.take())?),
        Rule::prefer => ItemKind::Prefer(parts.take().name(), expr(parts.take())?),
        Rule::input => ItemKind::Input(input(&node)?),
        Rule::accept => ItemKind::Accept(input(&node)?),
        Rule::test => ItemKind::Test(Test {
            name: passage(parts.take())?,
            settings: parts.optional(Rule::settings, settings)?.unwrap_or_default(),
            steps: parts.rest(test_step)?,
        }),
        _ => ItemKind::Generate(passage(parts.take())?, parts.rest(step)?),
    };
    let keyword = node.children().next().map_or(node.span(), |keyword| keyword.span());
    Ok(Item { kind, overrides: outer.token(Rule::kw_override), keyword, span: node.span() })
}

pub fn size(node: Node) -> Parsed<Sides<Expr>> {
    let mut parts = node.parts();
    let (first, second) = (expr(parts.take())?, expr(parts.take())?);
    Ok(match parts.optional(Rule::expr, expr)? {
        Some(width) => Sides { layers: Some(first), height: second, width },
        None => Sides { layers: None, height: first, width: second },
    })
}

fn habit(node: Node) -> Parsed<Habit> {
    let known = Habit::WORDS.iter().find(|(word, _)| *word == node.text());
    known.map(|&(_, habit)| habit).ok_or_else(|| {
        let words = listed(Habit::WORDS.iter().map(|(word, _)| format!("`{word}`")), "and");
        Diagnostic::error("syntax", format!("I do not know the coordinates `{}`", node.text()))
            .at(node.span(), "this word")
            .help(format!("there are {words}"))
    })
}

fn settings(node: Node) -> Parsed<Vec<Setting>> {
    node.parts().rest(named_expr)
}

fn named_expr(node: Node) -> Parsed<(Name, Expr)> {
    let mut parts = node.parts();
    Ok((parts.take().name(), expr(parts.take())?))
}

fn option(node: &Node) -> Parsed<OptionDecl> {
    let (name, value) = named_expr(node.clone())?;
    let (default, allowed) = match value.kind {
        ExprKind::Binary(BinaryOp::In, default, allowed) => (*default, Some(*allowed)),
        _ => (value, None),
    };
    let after = &node.pair.get_input()[node.span().end as usize..];
    let doc = after.lines().next().and_then(|line| line.trim().strip_prefix("##"));
    Ok(OptionDecl { name, default, allowed, doc: doc.unwrap_or("").trim().to_owned() })
}

fn moment(node: &Node) -> Moment {
    match (node.has(Rule::kw_moved), node.has(Rule::kw_all)) {
        (true, _) => Moment::Moved,
        (_, true) => Moment::AllStuck,
        _ => Moment::Stuck,
    }
}

fn outcome(node: &Node) -> Parsed<Outcome> {
    let mut parts = node.parts();
    Ok(if let Some(most) = parts.take_if(Rule::most) {
        let mut parts = most.parts();
        Outcome::Most(expr(parts.take())?, parts.take().name())
    } else if let Some(player) = parts.optional(Rule::expr, expr)? {
        if node.has(Rule::kw_wins) { Outcome::Wins(player) } else { Outcome::Loses(player) }
    } else {
        node.token(Rule::kw_pass).map_or(Outcome::Draw, Outcome::Pass)
    })
}

fn test_step(node: Node) -> Parsed<TestStep> {
    let text = || passage(node.parts().take());
    Ok(match node.rule() {
        Rule::given if node.has(Rule::kw_grid) => TestStep::Grid(text()?),
        Rule::given if node.has(Rule::kw_input) => TestStep::Input(text()?),
        Rule::given => TestStep::Play(text()?),
        Rule::expect_text if node.has(Rule::kw_output) => TestStep::ExpectOutput(text()?),
        Rule::expect_text if node.has(Rule::kw_illegal) => TestStep::ExpectIllegal(text()?),
        Rule::expect_text => TestStep::ExpectResult(text()?),
        Rule::expect => TestStep::Expect(expr(node.parts().take())?),
        _ => TestStep::Step(step(node)?),
    })
}
