//! A board as text. It always has colour codes: write it through `anstream`, which drops them
//! for a pipe or `NO_COLOR`. Marks do not rely on colour.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::Picture;
use crate::ir::{Cell, letters, symbol};
use crate::support::sort;

const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Red];
const DIM: Style = Style::new().dimmed();
const UNMARKED: [char; 2] = [' ', ' '];

/// What stands in one cell, and the marks on both sides of it.
struct Face {
    text: String,
    style: Style,
    marks: [char; 2],
}

impl Face {
    fn new(text: &str, style: Style) -> Face {
        Face { text: text.replace(char::is_control, "?"), style, marks: UNMARKED }
    }
}

/// A marked cell is in `[ ]`. One that is offered is a `+` if it has only the ground, and otherwise in `( )`.
pub fn terminal(picture: Picture) -> String {
    let Picture { pieces, size, naming, codes, marked, offered, .. } = picture;
    let letters = letters(pieces);
    let [marked, offered] =
        [marked, offered].map(|cells| sort::gathered::<BTreeSet<usize>, _>(cells.iter().copied()));
    let has_ground =
        pieces.all[0].code().is_some() && pieces.with_code(symbol::of_char('+')).is_none();
    let face = |index: usize| {
        let (piece, cell) = (pieces.with_code(codes[index]).unwrap_or(0), size.cell(index));
        let text = letters[piece].map_or_else(|| symbol::text(codes[index]), String::from);
        let is_between = naming.has_edges
            && (naming.column_label(cell.col).is_empty()
                || naming.row_label(size, cell.row).is_empty());
        // A player's pieces all have one colour.
        let colour =
            COLOURS[pieces.owner(piece).unwrap_or(piece).saturating_sub(1) % COLOURS.len()];
        let mut face = match piece {
            0 if is_between => Face::new(" ", Style::new()),
            0 if has_ground && offered.contains(&index) => {
                Face::new("+", AnsiColor::Green.on_default())
            }
            0 if pieces.are_declared() => Face::new(&text, DIM),
            0 => Face::new(&text, Style::new()),
            _ => Face::new(&text, colour.on_default().bold()),
        };
        if marked.contains(&index) {
            face.marks = ['[', ']'];
        } else if offered.contains(&index) && (piece != 0 || !has_ground && !is_between) {
            face.marks = ['(', ')'];
        }
        face
    };
    lay_out(picture, &(0..size.cells()).map(face).collect::<Vec<_>>())
}

/// The same text without its colour codes.
pub fn uncoloured(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let first = parts.next();
    first
        .into_iter()
        .chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest)))
        .collect()
}

/// A text for each cell, laid out as the picture's board.
pub fn table(picture: Picture, texts: impl Iterator<Item = String>) -> String {
    lay_out(picture, &texts.map(|text| Face::new(&text, Style::new())).collect::<Vec<_>>())
}

fn lay_out(picture: Picture, faces: &[Face]) -> String {
    let Picture { size, form, naming, .. } = picture;
    let labels = form.column_labels(naming, size).into_iter();
    let labels: BTreeMap<Cell, Face> =
        sort::gathered(labels.map(|(at, text)| (at, Face::new(&text, DIM))));
    let wide = faces.iter().chain(labels.values()).map(|face| face.text.width()).max().unwrap_or(1);
    // Half a hexagon has to be a whole number of characters.
    let pitch = if form.is_hex { (wide + 2).next_multiple_of(2) } else { wide + 2 };
    let margin =
        (1..=size.rows() as i32).map(|row| naming.row_label(size, row).len()).max().unwrap_or(1);

    // Row 0 has the headings. Each line is given with its indentation.
    let line = |above: usize, row: i32| {
        let face = |col: usize| match Cell::new(row, col as i32 + 1) {
            cell if row == 0 || form.is_hole(cell) => labels.get(&cell),
            _ => Some(&faces[(above + row as usize - 1) * size.width + col]),
        };
        let lead = (0..size.width).take_while(|&col| form.is_hex && face(col).is_none()).count();
        let label = if row == 0 { String::new() } else { naming.row_label(size, row) };
        let style = if label.is_empty() { Style::new() } else { DIM };
        let mut text = format!("{style}{label:>margin$}{style:#} ");
        for face in (lead..size.width).map(face) {
            text +=
                &face.map_or(" ".repeat(pitch), |Face { text, style, marks: [open, close] }| {
                    let (padding, gap) =
                        (" ".repeat(wide - text.width()), " ".repeat(pitch - wide - 2));
                    format!("{open}{padding}{style}{text}{style:#}{close}{gap}")
                });
        }
        if naming.is_numbered && row > 0 && !size.has_layers() {
            text += &key(picture, row);
        }
        (if form.is_hex { row as usize * pitch / 2 + lead * pitch } else { 0 }, text)
    };
    let mut out = String::new();
    for layer in 0..size.layers.max(1) {
        if size.has_layers() {
            out += &format!("{DIM}layer {}{DIM:#}\n", layer + 1);
        }
        let lines: Vec<_> =
            (0..=size.rows() as i32).map(|row| line(layer * size.rows(), row)).collect();
        let least = lines.iter().map(|(indent, _)| *indent).min().unwrap_or(0);
        out.extend(
            lines.iter().map(|(indent, text)| {
                format!("{}{}\n", " ".repeat(indent - least), text.trim_end())
            }),
        );
    }
    out
}

/// The numbers of one row's cells, which stand beside the board.
fn key(Picture { size, form, naming, .. }: Picture, row: i32) -> String {
    let wide = (size.cells() - form.holes.len()).to_string().len();
    let number = |col: usize| match Cell::new(row, col as i32) {
        cell if form.is_hole(cell) => " ".repeat(wide),
        cell => format!("{:>wide$}", form.name(naming, size, cell)),
    };
    let numbers: Vec<String> = (1..=size.width).map(number).collect();
    format!("  {DIM}| {}{DIM:#}", numbers.join(" ").trim_end())
}
