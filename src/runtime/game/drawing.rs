//! Reads a position that is drawn as a grid.

use std::ops::Range;

use super::Flaw;
use super::labelled::{Labels, by_position, labelled_boards};
use super::words::{is_blank, lines, quoted, split, words};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Cell, Code, Naming, Pieces, Size, letters, symbol};

/// One row of a drawing, and the cells in it.
pub(super) struct Row {
    pub bytes: Range<usize>,
    pub cells: Vec<Range<usize>>,
}

/// The code in each cell of a grid: spaced or packed, in rows or all on one line; or with letters
/// and numbers along its sides, as the commands draw it.
pub fn read(text: &str, rules: &Code, naming: Naming, size: Size) -> Result<Vec<i64>, Flaw> {
    let (pieces, labels) = (&rules.pieces, rules.form.column_labels(naming, size));
    let mut lines: Vec<Range<usize>> = lines(text).collect();
    let width = if lines.len() == 1 { size.cells() } else { size.width };
    let row = |line: &Range<usize>| Row {
        bytes: line.clone(),
        cells: cells(text, line.clone(), width, pieces),
    };
    let plain = codes(text, lines.iter().map(row), width, rules, size, None);
    let Err(flaw) = plain else { return plain };
    if let Some(rows) = by_position(text, &labels, size).filter(|_| naming.has_edges) {
        return codes(text, rows.into_iter(), size.width, rules, size, Some(&labels));
    } else if naming.is_numbered {
        // The numbers of the cells stand beside the board.
        let board = |line: &Range<usize>| {
            text[line.clone()].rsplit_once("  | ").map(|(own, _)| own.trim_end().len())
        };
        lines
            .iter_mut()
            .for_each(|line| line.end = board(line).map_or(line.end, |own| line.start + own));
    }
    let mut boards = labelled_boards(text, &lines, &labels);
    // Each layer has headings of its own.
    let layers = boards.by_ref().take(size.layers.max(1));
    let rows: Vec<Row> = layers.flat_map(|(_, rows)| rows).collect();
    match boards.next() {
        None if rows.is_empty() => Err(flaw),
        None => codes(text, rows.into_iter(), size.width, rules, size, Some(&labels)),
        Some((heading, _)) => {
            let problem = Diagnostic::error("bad-position", "there is more than one board here")
                .help("keep only the board to start from");
            Err(Flaw::new(problem, heading, "a second one starts here"))
        }
    }
}

/// `labels` are given if the commands drew the board. Holes may be left out, or be `#`, `-` or `.`.
fn codes(
    text: &str,
    rows: impl ExactSizeIterator<Item = Row>,
    width: usize,
    rules: &Code,
    size: Size,
    labels: Option<&Labels>,
) -> Result<Vec<i64>, Flaw> {
    let (pieces, form) = (&rules.pieces, &rules.form);
    let has_label = |cell: Cell| labels.is_some_and(|all| all.iter().any(|(at, _)| *at == cell));
    let misfit = |message: String, bytes, label| {
        let help =
            format!("these rules have a board of {size}; draw each row on a line of its own");
        Flaw::new(Diagnostic::error("bad-position", message).help(help), bytes, label)
    };
    let wrong_height = format!("the position has {} rows, not {}", rows.len(), size.height);
    let (letters, mut codes, mut last) = (letters(pieces), Vec::new(), 0..0);
    for (index, Row { bytes, cells }) in rows.enumerate() {
        if index == size.height {
            return Err(misfit(wrong_height, bytes, "one too many"));
        }
        let places = (index * width..(index + 1) * width).map(|place| size.cell(place));
        let is_drawn = |cell: Cell| !form.is_hole(cell) || cells.len() == width || has_label(cell);
        let drawn = places.clone().filter(|&cell| is_drawn(cell)).count();
        if cells.len() != drawn {
            let message = format!("row {} has {} cells, not {drawn}", index + 1, cells.len());
            return Err(misfit(message, bytes, "this row"));
        }
        let mut faces = cells.iter().cloned();
        for place in places {
            let cell = is_drawn(place).then(|| faces.next()).flatten().unwrap_or_default();
            let word = &text[cell.clone()];
            if word.is_empty() || form.is_hole(place) && (has_label(place) || "#-.".contains(word))
            {
                codes.push(pieces.blank);
                continue;
            }
            // The mark for a cell where a player can go stands on the first piece.
            let offered = pieces.all[0].code().filter(|_| labels.is_some() && word == "+");
            let unknown = || Flaw::new(no_such_piece(word, pieces, &letters), cell, "this cell");
            codes.push(code(word, pieces, &letters).or(offered).ok_or_else(unknown)?);
        }
        last = bytes;
    }
    if codes.len() < size.cells() {
        return Err(misfit(wrong_height, last, "it ends here"));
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

pub(super) fn code(word: &str, pieces: &Pieces, letters: &[Option<char>]) -> Option<i64> {
    let code = symbol::parse(word)?;
    if pieces.with_code(code).is_some() {
        return Some(code);
    }
    let drawn = symbol::as_char(code)?;
    let is_drawn =
        |letter: &Option<char>| letter.is_some_and(|own| own.eq_ignore_ascii_case(&drawn));
    let exact = letters.iter().position(|&letter| letter == Some(drawn));
    pieces.all[exact.or_else(|| letters.iter().position(is_drawn))?].code()
}

pub(super) fn no_such_piece(word: &str, pieces: &Pieces, letters: &[Option<char>]) -> Diagnostic {
    let drawn = letters.iter().enumerate().filter(|&(id, _)| pieces.all[id].can_stand());
    let forms = drawn.map(|(id, letter)| match letter {
        Some(letter) if pieces.all[id].code() != Some(symbol::of_char(*letter)) => {
            format!("`{letter}` or {}", pieces.describe([id]))
        }
        _ => pieces.describe([id]),
    });
    Diagnostic::error("bad-position", format!("no piece is drawn as {}", quoted(word)))
        .help(format!("the pieces are {}", listed(forms, "and")))
}
