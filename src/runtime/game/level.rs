//! Reads a position of any size, as puzzle levels are written: a character for each cell, where a
//! space, or the end of a short row, stands for the first piece.

use std::ops::Range;

use super::Flaw;
use super::drawing::{self, code, no_such_piece};
use super::labelled::labelled_boards;
use super::words::{is_blank, lines};
use crate::ir::{Code, Size, letters};

pub fn read(text: &str, rules: &Code) -> Result<(Size, Vec<i64>), Flaw> {
    let sized = |height: usize, width: usize| {
        let size = Size::checked(height as i64, width as i64);
        size.ok_or_else(|| {
            Flaw::in_position(
                "this is not the size of a board",
                "draw each row on a line of its own",
                0..0,
            )
        })
    };
    let trimmed: Vec<Range<usize>> = lines(text).collect();
    if let Some((_, rows)) = labelled_boards(text, &trimmed, &[]).next() {
        let size = sized(rows.len(), rows[0].cells.len())?;
        return Ok((size, drawing::read(text, rules, rules.form.naming, size)?));
    }

    let (pieces, letters) = (&rules.pieces, letters(&rules.pieces));
    let code_of = |face: char| {
        let is_ground = is_blank(face) || matches!(face, '-' | '_');
        code(face.encode_utf8(&mut [0; 4]), pieces, &letters).or(is_ground.then_some(pieces.blank))
    };
    let (mut rows, mut has_ended, mut start) = (Vec::<Vec<i64>>::new(), false, 0);
    for whole in text.split('\n') {
        let (line, at) = (whole.trim_end_matches(is_blank), start);
        start += whole.len() + 1;
        let unknown = line.char_indices().find(|&(_, face)| code_of(face).is_none());
        let is_words = |c: char| c.is_alphanumeric() || matches!(c, ';' | '\'' | '"' | ':');
        let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 3);
        if line.is_empty()
            || unknown.is_some() && (has_word || line.trim_start().starts_with(is_words))
        {
            has_ended = !rows.is_empty();
        } else if let Some((place, face)) = unknown {
            let problem = no_such_piece(&face.to_string(), pieces, &letters);
            return Err(Flaw::new(problem, at + place..at + place + face.len_utf8(), "this cell"));
        } else if let Some(tab) = line.find('\t') {
            let help = "write a space for each cell";
            return Err(Flaw::in_position(
                "a tab could be any number of cells",
                help,
                at + tab..at + tab + 1,
            ));
        } else if has_ended {
            let help = "keep only the board to start from";
            return Err(Flaw::in_position(
                "there is more than one board here",
                help,
                at..at + line.len(),
            ));
        } else {
            rows.push(line.chars().filter_map(code_of).collect());
        }
    }
    let size = sized(rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0))?;
    rows.iter_mut().for_each(|row| row.resize(size.width, pieces.blank));
    Ok((size, rows.concat()))
}
