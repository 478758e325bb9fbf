//! An input, cut into parts so that each cell of its grids is one. Painting replaces a part.

use serde_json::{Value, json};

use super::board::{board, face};
use super::solving::input;
use super::{Answer, Question, refused};
use crate::ir::{Cases, Program, symbol};
use crate::runtime::input::{Batch, Reader, Written};
use crate::runtime::run::declared_input;
use crate::tools::draw::Picture;

/// The grids that are offered, from the start of the input.
const GRIDS: usize = 12;

pub fn grids(question: &Question) -> Answer {
    let backend = question.backend_for_input()?;
    let (program, refuse) = (&*backend.program, refused(&backend));
    let form = declared_input(program).map_err(&refuse)?;
    let (mut reader, mut batch) =
        (Reader::new(&backend, form, input(question)).plain(), Batch::default());
    let mut cases = Vec::new();
    while !reader.has_ended() {
        reader.read(&mut batch).map_err(&refuse)?;
        cases.extend(batch.cases.iter().map(|case| reader.rewritten(&batch, case)));
    }
    // Text that is left over would be lost.
    reader.leftovers().and_then(|rest| rest.map_or(Ok(()), Err)).map_err(&refuse)?;

    let mut parts = vec![match form.cases {
        Cases::Counted(..) => format!("{}\n", cases.len()),
        _ => String::new(),
    }];
    let mut grids = Vec::new();
    for (case, Written { text, grids: own, .. }) in (1..).zip(&cases) {
        let mut done = 0;
        let whole = own.iter().filter(|grid| grid.cells.len() == grid.size.cells());
        for grid in whole.take(GRIDS - grids.len()) {
            let first = parts.len() + 1;
            for cell in &grid.cells {
                parts.extend([&text[done..cell.start], &text[cell.clone()]].map(String::from));
                done = cell.end;
            }
            let name = grid.target.map_or("board", |var| &program.code.var(var).name);
            let codes = vec![program.code.pieces.blank; grid.size.cells()];
            let form = if grid.target.is_none() { &program.code.form } else { &Default::default() };
            let board = board(Picture { form, ..Picture::of(&program.code, grid.size, &codes) });
            let brushes = if grid.target.is_none() && grid.choices.is_empty() {
                brushes(program)
            } else {
                Vec::new()
            };
            let name =
                if cases.len() > 1 { format!("case {case}, {name}") } else { name.to_owned() };
            grids.push(json!({"name": name, "first": first, "board": board, "brushes": brushes, "choices": grid.choices}));
        }
        parts.push(text[done..].to_owned());
    }
    if let Cases::Until(Some(closing)) = &form.cases {
        parts.push(format!("{closing}\n"));
    }
    Ok(json!({"parts": parts, "grids": grids}))
}

/// How each piece is written, and how it looks.
fn brushes(program: &Program) -> Vec<Value> {
    let pieces = &program.code.pieces;
    let codes = pieces
        .all
        .iter()
        .filter(|_| pieces.are_declared())
        .flat_map(|piece| piece.codes.clone().take(10));
    codes.map(|code| json!({"text": symbol::text(code), "face": face(pieces, code)})).collect()
}
