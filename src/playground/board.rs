//! A board, laid out for the page to draw. Lengths are in cells, and each place is a centre.

use serde_json::{Value, json};

use crate::ir::{Cell, Pieces, letters, symbol};
use crate::support::limits::SHOWN_CELLS;
use crate::tools::draw::{Picture, stones};

/// From one row of hexagons to the next.
const HEX_ROW: f64 = 0.866;
/// The width of a line of cells that lies between the named ones.
const BETWEEN: f64 = 0.35;
const LAYER_GAP: f64 = 0.5;

/// The centre and the width of each line, after one for the headings.
fn spread(widths: impl Iterator<Item = f64>) -> Vec<(f64, f64)> {
    let mut end = 0.0;
    let lines = widths.map(|width| {
        end += width;
        (end - width / 2.0, width)
    });
    [(-0.35, 0.7)].into_iter().chain(lines).collect()
}

/// `None` if it is too large.
pub fn board(picture: Picture) -> Option<Value> {
    let Picture { pieces, form, naming, size, codes, marked, offered } = picture;
    if size.cells() > SHOWN_CELLS {
        return None;
    }
    let width = |label: String| if label.is_empty() { BETWEEN } else { 1.0 };
    let cols = spread((1..=size.width as i32).map(|col| width(naming.column_label(col))));
    let rows = spread((1..=size.rows() as i32).map(|row| width(naming.row_label(size, row))));
    let centre = |cell: Cell| {
        let (above, Cell { row, col }) =
            if size.has_layers() { cell.in_layer() } else { (0, cell) };
        let (x, y) = match form.is_hex {
            true => (f64::from(col) + f64::from(row) / 2.0, f64::from(row) * HEX_ROW),
            false => (cols[col as usize].0, rows[row as usize].0),
        };
        (x, y + f64::from(above) * (size.rows() as f64 + LAYER_GAP))
    };
    let (faces, face_of) = faces(pieces, codes);
    let cells = form.cells(size).filter_map(|cell| {
        let (index, (x, y)) = (size.index(cell)?, centre(cell));
        let (width, height) = (cols[index % size.width + 1].1, rows[index / size.width % size.rows() + 1].1);
        let (name, face) = (form.name(naming, size, cell), face_of[index]);
        Some(json!({"index": index, "name": name, "x": x, "y": y, "width": width, "height": height, "face": face}))
    });
    let labels = labels(picture)
        .map(|(at, text)| json!({"x": centre(at).0, "y": centre(at).1, "text": text}));
    Some(json!({
        "isHex": form.is_hex, "cells": cells.collect::<Vec<_>>(), "faces": faces,
        "labels": labels.collect::<Vec<_>>(), "marked": marked, "area": offered,
    }))
}

/// A row's number stands just before its first cell that has no column's letter on it.
fn labels(Picture { form, naming, size, .. }: Picture) -> impl Iterator<Item = (Cell, String)> {
    let columns = form.column_labels(naming, size);
    let row = |index: usize| {
        let first = size.cell(index * size.width);
        let is_bare = |cell: &Cell| {
            form.is_hex && form.is_hole(*cell) && columns.iter().all(|(at, _)| at != cell)
        };
        let bare = (1..=size.width as i32).map(|col| Cell::new(first.row, col)).take_while(is_bare);
        let label = naming.row_label(size, (index % size.rows()) as i32 + 1);
        let layer =
            if size.has_layers() { format!(".{}", index / size.rows() + 1) } else { String::new() };
        (bare.last().unwrap_or(Cell::new(first.row, 0)), label + &layer)
    };
    let rows: Vec<_> = (0..size.cells() / size.width).map(row).collect();
    rows.into_iter().chain(columns).filter(move |_| !naming.is_numbered)
}

/// How each code that is on the board looks, and the place among those of each cell's.
fn faces(pieces: &Pieces, codes: &[i64]) -> (Vec<Value>, Vec<usize>) {
    let mut seen: Vec<i64> = Vec::new();
    let place = |code: &i64| {
        seen.iter().position(|own| own == code).unwrap_or_else(|| {
            seen.push(*code);
            seen.len() - 1
        })
    };
    let places = codes.iter().map(place).collect();
    (seen.into_iter().map(|code| face(pieces, code)).collect(), places)
}

pub fn face(pieces: &Pieces, code: i64) -> Value {
    let piece = pieces.with_code(code).unwrap_or(0);
    let text = letters(pieces)[piece].map_or_else(|| symbol::text(code), String::from);
    let is_ground = piece == 0 && pieces.all[0].code().is_some() && pieces.owner(0).is_none();
    json!({
        "name": pieces.all[piece].name,
        "text": if is_ground && matches!(&*text, "." | "-") { "" } else { &text },
        "colour": stones(pieces)[piece],
        "isPlayers": pieces.owner(piece).is_some(),
        "kind": pieces.kind_of(piece),
        "kinds": pieces.kinds.iter().map(|kind| &*kind.name).collect::<Vec<_>>(),
    })
}
