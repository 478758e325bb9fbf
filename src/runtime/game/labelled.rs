//! Finds boards as the commands draw them: letters above, numbers on the left, some cells in brackets,
//! and any text before and after.

use std::ops::Range;

use super::drawing::Row;
use super::words::{is_blank, split};
use crate::ir::{Cell, Naming, Size, symbol};

/// The letter of each column, and the place where it stands.
pub type Labels = [(Cell, String)];

/// The line of letters and the rows of each board among `lines`.
pub fn labelled_boards(
    text: &str,
    lines: &[Range<usize>],
    labels: &Labels,
) -> impl Iterator<Item = (Range<usize>, Vec<Row>)> {
    let is_heading = |line: &str| has_labels(line, labels) || is_heading(line);
    let headings =
        lines.iter().enumerate().filter(move |(_, line)| is_heading(&text[(*line).clone()]));
    headings.filter_map(move |(index, heading)| {
        let below = &lines[index + 1..];
        let top: usize = text[below.first()?.clone()].split(is_blank).next()?.parse().ok()?;
        // Rows are numbered up from 1, or down to it.
        let number = |place: usize| if top == 1 { place + 1 } else { top.saturating_sub(place) };
        let rows =
            below.iter().enumerate().map_while(|(place, line)| row(text, line, number(place)));
        let rows: Vec<Row> = rows.collect();
        (!rows.is_empty() && (top == 1 || rows.len() == top)).then(|| (heading.clone(), rows))
    })
}

/// The rows of a board that has blanks between its named lines, so that a cell is known only by how
/// far along its line it stands. A blank cell takes no bytes.
pub fn by_position(text: &str, labels: &Labels, size: Size) -> Option<Vec<Row>> {
    let mut lines = text.split('\n').skip_while(|line| !has_labels(line, labels));
    let first = lines.next()?.chars().take_while(|&c| is_blank(c)).count();
    let row = |line: &str| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        let mut faces = line.char_indices().skip(first).step_by(3);
        let cell = |_| match faces.next().filter(|&(_, face)| !is_blank(face)) {
            Some((at, face)) => start + at..start + at + face.len_utf8(),
            None => start..start,
        };
        Row { bytes: start..start + line.len(), cells: (0..size.width).map(cell).collect() }
    };
    Some(lines.take(size.height).map(row).collect())
}

fn has_labels(line: &str, labels: &Labels) -> bool {
    let above = labels.iter().filter(|(at, label)| at.row == 0 && !label.is_empty());
    line.split_whitespace().eq(above.map(|(_, label)| label)) && !line.trim().is_empty()
}

fn is_heading(line: &str) -> bool {
    [false, true].into_iter().any(|skips_i| {
        let naming = Naming { skips_i, ..Naming::default() };
        let mut words = split(line, 0..line.len(), is_blank).zip(1..);
        words.all(|(word, col)| line[word].eq_ignore_ascii_case(&naming.column(col)))
    })
}

/// `None` if the line does not start with this number.
fn row(text: &str, line: &Range<usize>, number: usize) -> Option<Row> {
    let labelled = text[line.clone()].strip_prefix(&number.to_string());
    let mut rest = labelled.filter(|rest| rest.starts_with(is_blank))?.trim_start_matches(is_blank);
    let mut cells = Vec::new();
    while !rest.is_empty() {
        let (from_face, length, closer) = match marked(rest) {
            Some((from_face, length)) => (from_face, length, 1),
            None => (rest, rest.find(is_blank).unwrap_or(rest.len()), 0),
        };
        let start = line.end - from_face.len();
        cells.push(start..start + length);
        rest = from_face[length + closer..].trim_start_matches(is_blank);
    }
    Some(Row { bytes: line.clone(), cells })
}

/// If `rest` starts with a cell in `[ ]` or `( )`: the text from its face on, and the length of the face.
/// A bracket may also be a piece, in a mark or beside one.
fn marked(rest: &str) -> Option<(&str, usize)> {
    let closer = if rest.starts_with('[') { ']' } else { ')' };
    let from_face = rest.strip_prefix(['[', '('])?.trim_start_matches(is_blank);
    let (length, _) =
        from_face.char_indices().skip(1).find(|&(_, c)| c == closer || is_blank(c))?;
    let next = from_face[length..].strip_prefix(closer)?.chars().next();
    symbol::parse(&from_face[..length])?;
    next.is_none_or(|next| matches!(next, '[' | '(') || is_blank(next))
        .then_some((from_face, length))
}
