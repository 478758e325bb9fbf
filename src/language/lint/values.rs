//! Values that are legal, but seldom what was meant.

use super::known::Known;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Comparison, Expr, Op, Program, Term, Type, symbol};

pub fn warning(known: &Known, expr: &Expr) -> Option<Diagnostic> {
    // A value that comes from an option may be out of range on purpose.
    let literal = |expr: &Expr| {
        let written = known.program.sources.slice(expr.span);
        expr.as_int()
            .filter(|_| written.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '@'))
    };
    match expr.term() {
        Term::Range { low, high } if literal(low)? > literal(high)? && low.span != high.span => {
            let (low, high) = (literal(low)?, literal(high)?);
            Some(
                Diagnostic::error("always-empty", "this range is empty")
                    .at(expr.span, "a range only counts up")
                    .help(format!("to count down, write `reversed({high}..{low})`")),
            )
        }
        Term::FieldCompare { op: Comparison::Equal, left: board, right: code }
            if *board.op() == Op::Board =>
        {
            let pieces = &known.program.code.pieces;
            let value = literal(code).filter(|&value| pieces.with_code(value).is_none())?;
            Some(
                Diagnostic::error(
                    "always-empty",
                    format!("no cell can hold `{}`", symbol::text(value)),
                )
                .at(code.span, "no piece has this code")
                .help(format!("a cell holds {}", pieces.describe(0..pieces.all.len()))),
            )
        }
        // The keys of a map may be any cells, on the board or not.
        Term::Index { collection, .. } if !collection.ty.is_field() => None,
        Term::Single(cell)
        | Term::Rewrite { writes: [cell, ..] }
        | Term::Index { key: cell, .. }
            if cell.ty == Type::Cell =>
        {
            let Term::MakeCell { row, col } = cell.term() else { return None };
            let (size, declared) = known.board?;
            let (row, col) = (literal(row)?, literal(col)?);
            (row < 1 || col < 1 || row > size.height as i64 || col > size.width as i64).then(|| {
                Diagnostic::error("off-board", format!("row {row}, column {col} is off the board"))
                    .at(cell.span, "no such cell")
                    .at(declared, format!("the board is {size}"))
                    .help("the row comes first in `(2, 3)`, and the column first in `@c2`; both count from 1")
            })
        }
        _ => None,
    }
}

pub fn piece_as_number(program: &Program, span: Span) -> Diagnostic {
    let name = program.sources.slice(span);
    Diagnostic::error(
        "piece-as-number",
        format!("`{name}` stands for its code here, not for how many there are"),
    )
    .at(span, "this is always the same number")
    .help(format!(
        "count its cells with `count({name})`; if you mean its code, write `int({name})`"
    ))
}
