//! Gomocup's `.psq`: a heading, a line for each move, and the names of the programs.

use std::ops::Range;

use super::{Record, RecordPart};
use crate::ir::{Cell, Size};
use crate::runtime::game::words::{is_blank, split, words};
use crate::support::limits::CELLS;

pub const HEADING: &str = "Piskvorky";

pub fn records(text: &str, lines: &[Range<usize>]) -> Vec<Record> {
    let games = lines.chunk_by(|_, next| !text[next.clone()].starts_with(HEADING));
    games.map(|game| record(text, &game[0], &game[1..])).collect()
}

fn record(text: &str, heading: &Range<usize>, lines: &[Range<usize>]) -> Record {
    let mut record = Record::new(heading.clone());
    let size = words(text, heading.clone()).nth(1).and_then(|word| {
        let (width, height) = text[word].split_once('x')?;
        Size::checked(height.parse().ok()?, width.parse().ok()?)
    });
    record.size = size;
    if size.is_none() {
        let help =
            format!("the first line starts like `Piskvorky 15x15,`, for up to {CELLS} cells");
        record.unreadable(heading.clone(), "I cannot read the size of the board", &help);
    }
    let has_times = lines.first().is_none_or(|line| text[line.clone()].matches(',').count() != 1);
    let cell = |line: &Range<usize>| {
        let fields = split(text, line.clone(), |c| c == ',');
        let numbers: Option<Vec<i64>> = fields.map(|field| text[field].parse().ok()).collect();
        let counted = |number: i64| i32::try_from(number).ok().filter(|&number| number >= 1);
        match numbers?[..] {
            [col, row, _] => Some(Cell::new(counted(row)?, counted(col)?)),
            [col, row] if !has_times => Some(Cell::new(counted(row)?, counted(col)?)),
            _ => None,
        }
    };
    // The programs' names follow the moves. A line that starts like a move is not a name.
    let is_numeric = |line: &&Range<usize>| {
        let first = text[(*line).clone()].split(',').next().unwrap_or("");
        first.trim_matches(is_blank).parse::<u64>().is_ok()
    };
    let whole = lines.iter().rposition(|line| cell(line).is_some()).map_or(0, |last| last + 1);
    for line in lines[..whole].iter().chain(lines[whole..].iter().take_while(is_numeric)) {
        match cell(line) {
            Some(cell) => record.parts.push(RecordPart::Cell(cell, line.clone())),
            None => {
                let help = "a move is `column,row` or `column,row,milliseconds`, counted from 1";
                record.unreadable(line.clone(), "I cannot read this line as a move", help);
            }
        }
    }
    record
}
