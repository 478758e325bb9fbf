//! Reads a position that is drawn as a grid.

use std::ops::Range;

use super::words::{is_blank, lines, quoted, split, words};
use super::{Flaw, Game};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{PieceId, Pieces, Size, letters, symbol};

impl Game {
    /// Replaces the board by a drawing, with `turn` to move. The game is over if the move that the
    /// previous player has just made ended it.
    pub fn load_drawing(&mut self, text: &str, turn: PieceId) -> Result<(), Flaw> {
        let codes = read(text, &self.program().code.pieces, self.size())?;
        self.set_position(&codes, turn)
            .map_err(|problem| Flaw::new(problem, 0..0, "in this position"))
    }
}

/// The code in each cell of a grid: spaced or packed, in rows or all on one line.
pub fn read(text: &str, pieces: &Pieces, size: Size) -> Result<Vec<i64>, Flaw> {
    let rows: Vec<Range<usize>> = lines(text).collect();
    let width = if rows.len() == 1 { size.cells() } else { size.width };
    let misfit = |message: String, bytes, label| {
        let help =
            format!("these rules have a board of {size}; draw each row on a line of its own");
        Flaw::new(Diagnostic::error("bad-position", message).help(help), bytes, label)
    };
    let (letters, mut codes) = (letters(pieces), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        if index == size.height {
            let message = format!("the position has {} rows, not {}", rows.len(), size.height);
            return Err(misfit(message, row.clone(), "one too many"));
        }
        let cells = cells(text, row.clone(), width, pieces);
        if cells.len() != width {
            let message = format!("row {} has {} cells, not {width}", index + 1, cells.len());
            return Err(misfit(message, row.clone(), "this row"));
        }
        for cell in cells {
            let word = &text[cell.clone()];
            let unknown = || Flaw::new(no_such_piece(word, pieces, &letters), cell, "this cell");
            codes.push(code(word, pieces, &letters).ok_or_else(unknown)?);
        }
    }
    if codes.len() < size.cells() {
        let message = format!("the position has {} rows, not {}", rows.len(), size.height);
        return Err(misfit(message, rows.last().cloned().unwrap_or(0..0), "it ends here"));
    }
    Ok(codes)
}

fn cells(text: &str, row: Range<usize>, width: usize, pieces: &Pieces) -> Vec<Range<usize>> {
    let spaced: Vec<Range<usize>> = match pieces.with_code(symbol::of_char(',')) {
        Some(_) => split(text, row, is_blank).collect(),
        None => words(text, row).collect(),
    };
    // `12 3` must not pass for three cells where 12 is a piece.
    let is_long_code = |word: &Range<usize>| {
        let code = symbol::parse(&text[word.clone()]).filter(|_| word.len() > 1);
        code.is_some_and(|code| pieces.with_code(code).is_some())
    };
    if spaced.len() == width || spaced.len() > 1 && spaced.iter().any(is_long_code) {
        return spaced;
    }
    let characters = |word: Range<usize>| {
        let start = word.start;
        text[word].char_indices().map(move |(at, c)| start + at..start + at + c.len_utf8())
    };
    spaced.into_iter().flat_map(characters).collect()
}

fn code(word: &str, pieces: &Pieces, letters: &[Option<char>]) -> Option<i64> {
    let code = symbol::parse(word)?;
    if pieces.with_code(code).is_some() {
        return Some(code);
    }
    let drawn = symbol::as_char(code)?;
    let is_drawn =
        |letter: &Option<char>| letter.is_some_and(|own| own.eq_ignore_ascii_case(&drawn));
    let exact = letters.iter().position(|&letter| letter == Some(drawn));
    pieces.kinds[exact.or_else(|| letters.iter().position(is_drawn))?].code()
}

fn no_such_piece(word: &str, pieces: &Pieces, letters: &[Option<char>]) -> Diagnostic {
    let forms = letters.iter().enumerate().map(|(id, letter)| match letter {
        Some(letter) if pieces.kinds[id].code() != Some(symbol::of_char(*letter)) => {
            format!("`{letter}` or {}", pieces.describe([id]))
        }
        _ => pieces.describe([id]),
    });
    Diagnostic::error("bad-position", format!("no piece is drawn as {}", quoted(word)))
        .help(format!("the pieces are {}", listed(forms, "and")))
}
