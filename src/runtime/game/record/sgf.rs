//! SGF: a collection of trees, of which only the first branch is kept at each fork.

use std::ops::Range;

use super::{Colour, Record, RecordPart};
use crate::ir::{Cell, Size};
use crate::runtime::game::words::{end_of_value, is_blank};

/// On a board no larger than this, `tt` is a pass.
const OLD_LARGEST_SIDE: usize = 19;

pub fn records(text: &str, mut at: usize) -> Vec<Record> {
    let mut records = Vec::new();
    // Words may stand between games, but a bracket there is the remains of one.
    while let Some(start) = text[at..].find(['(', '[', ')']).map(|found| at + found) {
        let mut record = Record::new(start..start + 1);
        if text[start..].starts_with('(') {
            at = read_tree(text, start, &mut record);
        } else {
            let help = "a game starts with `(;`, and ends at the `)` that closes that";
            record.unreadable(start..start + 1, "this lies outside any game", help);
            at = text[start..].find('(').map_or(text.len(), |found| start + found);
        }
        records.push(record);
    }
    records
}

/// Gives where the tree ends.
fn read_tree(text: &str, start: usize, record: &mut Record) -> usize {
    let (mut at, mut depth, mut is_main_line) = (start, 0_usize, true);
    let (mut name, mut had_value) = (String::new(), false);
    while let Some(first) = text[at..].chars().next() {
        match first {
            '(' => depth += 1,
            ')' if depth == 1 => return at + 1,
            ')' => (depth, is_main_line) = (depth - 1, false),
            '[' => {
                let is_end = |c, is_escaped: bool| c == ']' && !is_escaped;
                let Some(length) = end_of_value(&text[at + 1..], is_end) else { break };
                let end = at + 1 + length;
                if is_main_line {
                    add_property(record, &name, text, at + 1..end);
                }
                (at, had_value) = (end, true);
            }
            'A'..='Z' if std::mem::take(&mut had_value) => name = first.into(),
            'A'..='Z' => name.push(first),
            // Old files spell names out, as in `AddBlack`.
            'a'..='z' => {}
            ';' => name.clear(),
            _ if is_blank(first) => {}
            _ if matches!(record.parts.last(), Some(RecordPart::Unreadable(_))) => {}
            _ => {
                let help = "a game is written like `(;SZ[15];B[hh];W[ii])`";
                record.unreadable(at..at + first.len_utf8(), "I cannot read this as SGF", help);
            }
        }
        at += first.len_utf8();
    }
    let help = "every `(` needs its `)`, and every `[` its `]`";
    record.unreadable(start..start + 1, "this game is never closed", help);
    text.len()
}

fn add_property(record: &mut Record, name: &str, text: &str, bytes: Range<usize>) {
    let value = text[bytes.clone()].trim_matches(is_blank);
    let (first, second) = value.split_once(':').unwrap_or((value, value));
    let colour = |word: &str| match word {
        "B" | "b" | "1" => Some(Colour::Black),
        "W" | "w" | "2" => Some(Colour::White),
        _ => None,
    };
    let is_read = match name {
        "" => {
            return record.unreadable(
                bytes,
                "this value has no name",
                "a move is written like `;B[hh]`",
            );
        }
        "SZ" => {
            let sides = second.parse().ok().zip(first.parse().ok());
            record.size = sides.and_then(|(height, width)| Size::checked(height, width));
            record.size.is_some()
        }
        "KM" => {
            let komi = value.replace(',', ".").parse::<f64>().ok();
            record.komi = komi.map(|komi| komi.to_string());
            komi.is_some() || value.is_empty()
        }
        "AB" | "AW" | "AE" => {
            let corners = point(first).zip(point(second));
            let block = corners.map(|corners| (corners.into(), colour(&name[1..]), bytes.clone()));
            setup(record).0.extend(block);
            corners.is_some()
        }
        "PL" => {
            *setup(record).1 = colour(value);
            colour(value).is_some()
        }
        _ => {
            colour(name).inspect(|&colour| add_move(record, colour, value, bytes.clone()));
            true
        }
    };
    if !is_read {
        let help = "it is written like `SZ[15]`, `KM[6.5]`, `AB[hh][aa:cc]` or `PL[W]`";
        record.unreadable(bytes, &format!("I cannot read this value of `{name}`"), help);
    }
}

fn add_move(record: &mut Record, colour: Colour, value: &str, bytes: Range<usize>) {
    // After stones have been set out, whoever moves is to move.
    if let Some(RecordPart::Setup(_, turn @ None)) = record.parts.last_mut() {
        *turn = Some(colour);
    }
    let is_small = record.size.is_none_or(|size| size.height.max(size.width) <= OLD_LARGEST_SIDE);
    let part = match point(value) {
        _ if value.eq_ignore_ascii_case("resign") => return,
        _ if value.is_empty() || value == "tt" && is_small => RecordPart::Pass(bytes.clone()),
        // Of Hex's two ways to swap, this is the one in which the players keep their colours.
        _ if value == "swap-pieces" && value.len() == bytes.len() => {
            RecordPart::Words(bytes.start..bytes.start + "swap".len())
        }
        Some(cell) => RecordPart::Cell(cell, bytes.clone()),
        None => RecordPart::Words(bytes.clone()),
    };
    record.parts.extend([RecordPart::Turn(colour, bytes), part]);
}

/// The setup that is being read, or a new one.
fn setup(record: &mut Record) -> (&mut Vec<super::Block>, &mut Option<Colour>) {
    if !matches!(record.parts.last(), Some(RecordPart::Setup(..))) {
        record.parts.push(RecordPart::Setup(Vec::new(), None));
    }
    let Some(RecordPart::Setup(blocks, turn)) = record.parts.last_mut() else {
        unreachable!("there is one by now")
    };
    (blocks, turn)
}

/// A letter for the column and one for the row, from the top left. Capitals come after `z`.
fn point(value: &str) -> Option<Cell> {
    let number = |letter: u8| match letter {
        b'a'..=b'z' => Some(i32::from(letter - b'a') + 1),
        b'A'..=b'Z' => Some(i32::from(letter - b'A') + 27),
        _ => None,
    };
    let &[col, row] = value.as_bytes() else { return None };
    Some(Cell::new(number(row)?, number(col)?))
}
