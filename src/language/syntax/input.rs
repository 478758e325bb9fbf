//! The `input` block.

use super::ast::*;
use super::exprs::{after_keyword, expr, passage, primary};
use super::items::size;
use super::node::{Node, Parts};
use super::steps::step;
use super::{Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::ir::{Coordinates, Layout, Passage};

pub fn input(node: &Node) -> Parsed<Input> {
    let mut parts = node.parts();
    let (is_json, coordinates) = (node.has(Rule::kw_json), coordinates(&mut parts)?);
    Ok(Input { is_json, coordinates, steps: input_block(parts.take())? })
}

/// The `(col, row) from 0` that may come next.
pub fn coordinates(parts: &mut Parts) -> Parsed<Coordinates> {
    let mut coordinates = Coordinates::default();
    let Some(clause) = parts.take_if(Rule::coordinates) else { return Ok(coordinates) };
    let mut parts = clause.parts();
    if let Some(axes) = parts.take_if(Rule::axes) {
        coordinates.column_first = axes.token(Rule::kw_col) < axes.token(Rule::kw_row);
    }
    if let Some(first) = parts.take_if(Rule::origin).map(|origin| origin.parts().take()) {
        coordinates.from_zero = first.text() == "0";
        if !coordinates.from_zero && first.text() != "1" {
            return Err(Diagnostic::error("syntax", "rows and columns count from 0 or from 1")
                .at(first.span(), "this is neither")
                .help("for other coordinates, read or print plain numbers"));
        }
    }
    Ok(coordinates)
}

fn input_block(node: Node) -> Parsed<Vec<InputStep>> {
    node.parts().rest(input_step)
}

fn input_step(node: Node) -> Parsed<InputStep> {
    let span = node.span();
    let mut parts = node.parts();
    let kind = match node.rule() {
        Rule::cases if node.has(Rule::kw_until) => {
            InputKind::Cases(Cases::Until(parts.optional(Rule::text, passage)?))
        }
        Rule::cases if node.has(Rule::kw_exactly) => {
            InputKind::Cases(Cases::Exactly(expr(parts.take())?))
        }
        Rule::cases => InputKind::Cases(Cases::Counted(parts.optional(Rule::expr, expr)?)),
        Rule::grid => InputKind::Grid(grid(&node)?),
        Rule::input_repeat => InputKind::Repeat(Repeat {
            count: parts.optional(Rule::expr, expr)?,
            joint: parts.optional(Rule::joint, |joint| passage(joint.parts().take()))?,
            steps: input_block(parts.take())?,
            name: parts.take_if(Rule::name).map(|name| name.name()),
        }),
        Rule::input_if => InputKind::If(branching(Vec::new(), &node)?),
        Rule::require => InputKind::Require(expr(parts.take())?),
        Rule::logged_move => InputKind::Move(parts.take().name(), primary(parts.take())?),
        Rule::optional => InputKind::Reads(parts.many(Rule::read, optional_read)?),
        Rule::reads => {
            let reads = parts.many(Rule::read, read)?;
            if let Some(rest) = parts.take_if(Rule::input_if) {
                InputKind::If(branching(reads, &rest)?)
            } else if let Some(rest) = parts.optional(Rule::input_repeat, input_step)? {
                InputKind::If(repeat_in_line(reads, rest)?)
            } else {
                InputKind::Reads(reads)
            }
        }
        _ => InputKind::Step(step(node)?),
    };
    Ok(InputStep { kind, span })
}

fn branching(tag: Vec<Read>, node: &Node) -> Parsed<Branching> {
    let mut parts = node.parts();
    let mut arms = parts.many(Rule::input_branch, |branch| {
        let mut parts = branch.parts();
        Ok((Some(expr(parts.take())?), input_block(parts.take())?))
    })?;
    node.limit_chain(arms.len(), "branches")?;
    arms.extend(parts.optional(Rule::input_block, input_block)?.map(|steps| (None, steps)));
    Ok(Branching { tag, arms })
}

/// A `repeat` goes on with a line as the only branch of an `if` would.
fn repeat_in_line(tag: Vec<Read>, repeat: InputStep) -> Parsed<Branching> {
    if let InputKind::Repeat(Repeat { joint: None, .. }) = repeat.kind {
        return Err(Diagnostic::error("syntax", "this `repeat` reads lines of its own")
            .at(repeat.span, "it follows a comma")
            .help("start it on a new line; or, for turns on one line, add `joined by \" \"` after its count"));
    }
    Ok(Branching { tag, arms: vec![(None, vec![repeat])] })
}

fn grid(node: &Node) -> Parsed<Grid> {
    let mut parts = node.parts();
    let mut grid = Grid {
        layout: match (node.has(Rule::kw_packed), node.has(Rule::kw_flat)) {
            (true, _) => Layout::Packed,
            (_, true) => Layout::Flat,
            _ => Layout::Spaced,
        },
        size: parts.optional(Rule::size, size)?,
        corner: parts.optional(Rule::corner, after_keyword)?,
        name: parts.take_if(Rule::name).map(|name| name.name()),
        has_words: node.has(Rule::kw_words),
        domain: parts.optional(Rule::domain, after_keyword)?,
        has_blank_lines: parts.take_if(Rule::blank_lines).is_some(),
    };
    // In `n by m at c in 0..9`, the parser has taken the `at` and the `in` as part of the width.
    let mut width = grid.size.as_mut().map(|sides| &mut sides.width);
    if let (Some(last), None) = (grid.corner.as_mut().or(width.as_deref_mut()), &grid.domain)
        && let Some((before, values)) = split_at_in(last.clone())
    {
        (*last, grid.domain) = (before, Some(values));
    }
    grid.corner = grid.corner.or_else(|| take_corner(width?));
    Ok(grid)
}

/// What stands before and after the `in` of `m in 0..9`, or of `m in 0..9 or "-"`.
fn split_at_in(whole: Expr) -> Option<(Expr, Expr)> {
    match whole.kind {
        ExprKind::Binary(BinaryOp::In, before, values) => Some((*before, *values)),
        ExprKind::Binary(BinaryOp::Or, first, more) => {
            let (before, values) = split_at_in(*first)?;
            let span = values.span.to(more.span);
            Some((before, Expr { kind: ExprKind::Binary(BinaryOp::Or, values.into(), more), span }))
        }
        _ => None,
    }
}

/// Takes the `at c` off the end of a width.
fn take_corner(width: &mut Expr) -> Option<Expr> {
    match &mut width.kind {
        ExprKind::Binary(BinaryOp::At, side, corner) => {
            let corner = (**corner).clone();
            *width = (**side).clone();
            Some(corner)
        }
        ExprKind::Binary(BinaryOp::Arithmetic(_), _, last) => {
            let corner = take_corner(last)?;
            width.span.end = last.span.end;
            Some(corner)
        }
        _ => None,
    }
}

fn optional_read(node: Node) -> Parsed<Read> {
    let span = node.span();
    match read(node)? {
        Read::Value(read) => Ok(Read::Value(Box::new(ReadValue { is_optional: true, ..*read }))),
        _ => Err(Diagnostic::error("syntax", "an `optional` line holds a height and a width")
            .at(span, "this is text")
            .help("for example `optional n, m`")),
    }
}

fn read(node: Node) -> Parsed<Read> {
    let mut parts = node.parts();
    if let Some(text) = parts.optional(Rule::text, primary)? {
        return match text.kind {
            ExprKind::Template(parts) => {
                parts.into_iter().map(part_of_template).collect::<Parsed<_>>().map(Read::Template)
            }
            _ => part_of_template(text),
        };
    }
    Ok(Read::Value(Box::new(ReadValue {
        name: parts.take().name(),
        is_optional: false,
        packed: node.has(Rule::kw_packed),
        many: parts.optional(Rule::many, |many| many.parts().optional(Rule::expr, expr))?,
        word: node.has(Rule::kw_word),
        line: node.has(Rule::kw_line),
        domain: parts.optional(Rule::domain, after_keyword)?,
        span: node.span(),
    })))
}

fn part_of_template(Expr { kind, span }: Expr) -> Parsed<Read> {
    let (name, domain) = match kind {
        ExprKind::Text(text) => return Ok(Read::Literal(Passage { text, span })),
        ExprKind::Group(hole) => return part_of_template(*hole),
        ExprKind::Binary(BinaryOp::In, name, values) => (*name, Some(*values)),
        kind => (Expr { kind, span }, None),
    };
    let ExprKind::Name(text) = name.kind else {
        return Err(Diagnostic::error("syntax", "a hole in a line of the input holds a name")
            .at(name.span, "this is not one")
            .help("for example `\"{w}x{h in 1..9}\"`"));
    };
    let (name, many) = (Name { text, span: name.span }, None);
    let read = ReadValue {
        name,
        is_optional: false,
        packed: false,
        many,
        word: false,
        line: false,
        domain,
        span,
    };
    Ok(Read::Value(Box::new(read)))
}
