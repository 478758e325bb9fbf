//! A solved puzzle as it would look on paper: what was given in black, and what was filled in blue.

use unicode_width::UnicodeWidthStr;

use super::grid::{CELL, centre, corner, outline, rulings, squares};
use super::{INK, WHITE, escaped, path};
use crate::ir::{Pieces, Size, symbol};

const PEN: &str = "#1864ab";
const SHADE: &str = "#74b3ec";
const RULING: &str = "#c3c7cc";
const GIVEN: &str = "#eeece4";
/// Characters that draw a line, by the sides that it leaves through: 1 up, 2 right, 4 down, 8 left.
const STROKES: &str = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";

/// Each vector has an item for each cell, in reading order.
pub struct Sheet {
    pub given: Vec<i64>,
    pub solved: Vec<i64>,
    /// The words of each grid of clues, which are empty where it has none.
    pub clues: Vec<Vec<String>>,
    /// For each way of dividing the board, the number of each cell's room.
    pub rooms: Vec<Vec<usize>>,
}

/// How a piece is drawn.
#[derive(PartialEq)]
enum Face {
    Nothing,
    /// It covers its cell, and may bear a number.
    Block(Option<i64>),
    Disc,
    Star,
    Stroke(usize),
    Text(String),
}

fn face(pieces: &Pieces, code: i64) -> Face {
    let piece = pieces.with_code(code).map(|id| (id, &pieces.all[id]));
    if let Some((_, wall)) = piece.filter(|(_, piece)| piece.name.ends_with("wall")) {
        return Face::Block(wall.code().is_none().then_some(code));
    } else if piece.is_some_and(|(_, piece)| piece.name == "star") {
        return Face::Star;
    } else if piece.is_some_and(|(id, ground)| id == 0 && ground.code().is_some()) {
        return Face::Nothing;
    }
    let character = symbol::as_char(code);
    match (character, STROKES.chars().position(|stroke| Some(stroke) == character)) {
        (_, Some(sides)) => Face::Stroke(sides),
        (Some('-' | '.'), _) => Face::Nothing,
        (Some('x' | '#'), _) => Face::Block(None),
        (Some('o'), _) => Face::Disc,
        _ => Face::Text(symbol::text(code)),
    }
}

impl Sheet {
    pub(super) fn draw(&self, pieces: &Pieces, size: Size) -> String {
        let faces: Vec<Face> = self.solved.iter().map(|&code| face(pieces, code)).collect();
        let cells = |is_given: bool, test: fn(&Face) -> bool| -> Vec<usize> {
            let passes = |&cell: &usize| self.is_given(cell) == is_given && test(&faces[cell]);
            (0..faces.len()).filter(passes).collect()
        };
        let paint =
            |cells: &[usize], fill| path(&squares(size, cells), &format!("fill=\"{fill}\""));
        let is_block = |face: &Face| matches!(face, Face::Block(_));
        let (shaded, (width, height)) =
            (cells(false, is_block), (size.width * CELL, size.height * CELL));

        let mut out = format!("<rect width=\"{width}\" height=\"{height}\" fill=\"{WHITE}\"/>\n");
        out += &paint(&cells(true, |face| matches!(face, Face::Text(_))), GIVEN);
        out += &paint(&cells(true, is_block), INK);
        out += &paint(&shaded, SHADE);
        out += &path(&rulings(size), &format!("stroke=\"{RULING}\""));
        out += &path(&format!("M0 0h{width}v{height}H0z"), &line_style(INK, 3));
        // The edge of the shading may be the answer, but it must not pass for that of a room.
        if self.rooms.is_empty() {
            out += &path(&outline(size, &shaded), &line_style(PEN, 3));
        }
        for (index, room) in self.rooms.iter().enumerate() {
            let dashed = format!("stroke=\"{INK}\" stroke-width=\"1.5\" stroke-dasharray=\"3 3\"");
            out +=
                &path(&borders(room, size), &if index == 0 { line_style(INK, 3) } else { dashed });
        }
        out += "<g text-anchor=\"middle\">\n";
        out.extend(faces.iter().enumerate().map(|(cell, face)| self.piece(cell, face, size)));
        out.extend((0..self.clues.len()).map(|grid| self.clues_of(grid, &faces, size)));
        out + "</g>\n"
    }

    fn is_given(&self, cell: usize) -> bool {
        self.given[cell] == self.solved[cell]
    }

    fn piece(&self, cell: usize, face: &Face, size: Size) -> String {
        let (place, colour) =
            (centre(size.cell(cell)), if self.is_given(cell) { INK } else { PEN });
        match face {
            Face::Nothing | Face::Block(None) => String::new(),
            Face::Block(Some(code)) => label(&symbol::text(*code), place, 17, WHITE),
            Face::Disc => disc(place, colour, colour),
            Face::Star => {
                let data = format!("M{} {}m0-11l6.8 21-17.8-13h22l-17.8 13z", place.0, place.1);
                path(&data, &format!("fill=\"{colour}\""))
            }
            Face::Text(text) => label(text, place, 17, colour),
            Face::Stroke(sides) => {
                let ((x, y), half) = (place, CELL / 2);
                let ways = ["v-", "h", "v", "h-"].into_iter().enumerate();
                let taken = ways.filter(|(side, _)| sides >> side & 1 == 1);
                let data: String = taken.map(|(_, way)| format!("M{x} {y}{way}{half}")).collect();
                path(&data, &line_style(colour, 4))
            }
        }
    }

    /// A clue moves to a corner of its cell if something else is written there.
    fn clues_of(&self, grid: usize, faces: &[Face], size: Size) -> String {
        let words = &self.clues[grid];
        let are_stones = words.iter().all(|word| matches!(word.as_str(), "" | "b" | "w"));
        let clue = |(cell, word): (usize, &String)| {
            let (place, (left, top)) = (centre(size.cell(cell)), corner(size, cell));
            let is_dark = self.is_given(cell) && matches!(faces[cell], Face::Block(_));
            let colour = if is_dark { WHITE } else { INK };
            let is_taken =
                !matches!(faces[cell], Face::Nothing | Face::Block(None) | Face::Stroke(_));
            let before = self.clues[..grid].iter().filter(|words| !words[cell].is_empty()).count();
            if are_stones {
                disc(place, if word == "b" { INK } else { WHITE }, INK)
            } else if is_taken || before > 0 {
                let turn = before - usize::from(!is_taken);
                label(word, (left + 7 + turn % 2 * 16, top + 7 + turn / 2 % 2 * 17), 8, colour)
            } else if let Some((below, beside)) = word.split_once(',') {
                path(&format!("M{left} {top}l{CELL} {CELL}"), &format!("stroke=\"{RULING}\""))
                    + &label(below, (left + 9, top + 23), 11, colour)
                    + &label(beside, (left + 21, top + 8), 11, colour)
            } else {
                label(word, place, 17, colour)
            }
        };
        words.iter().enumerate().filter(|(_, word)| !word.is_empty()).map(clue).collect()
    }
}

fn line_style(colour: &str, width: usize) -> String {
    format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"square\"")
}

fn disc((x, y): (usize, usize), fill: &str, edge: &str) -> String {
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"9\" fill=\"{fill}\" stroke=\"{edge}\" stroke-width=\"2\"/>\n"
    )
}

/// Only what was given is bold, so the two kinds differ in more than colour.
fn label(text: &str, (x, y): (usize, usize), largest: usize, colour: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let font = (44 / text.width().max(1)).clamp(2, largest);
    let weight = if colour == PEN { "" } else { " font-weight=\"bold\"" };
    let (y, text) = (y + (font + 1) / 3, escaped(text));
    format!(
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{font}\"{weight} fill=\"{colour}\">{text}</text>\n"
    )
}

/// The sides between cells of different rooms.
fn borders(room: &[usize], size: Size) -> String {
    let mut data = String::new();
    for cell in 0..room.len() {
        let (x, y) = corner(size, cell);
        if x > 0 && room[cell] != room[cell - 1] {
            data += &format!("M{x} {y}v{CELL}");
        }
        if y > 0 && room[cell] != room[cell - size.width] {
            data += &format!("M{x} {y}h{CELL}");
        }
    }
    data
}
