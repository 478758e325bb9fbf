//! Cuts long lines and long labels down to what is worth showing.

use std::ops::Range;

/// Characters in the longest line that is shown whole.
const LINE: usize = 140;
/// Characters kept on each side of the ends of a label.
const MARGIN: usize = 35;
/// Lines in the longest label that is shown whole.
const LINES: usize = 4;
/// Characters in the longest word, and in the longest line, of a message.
const WORD: usize = 200;
const SENTENCE: usize = 600;

/// `text` with `…` for the parts of long lines that are far from the labels, which are moved to suit.
pub fn condense(text: &str, labels: &mut [Range<usize>]) -> String {
    for label in labels.iter_mut() {
        let marked = &text[label.clone()];
        if marked.lines().nth(LINES).is_some() {
            label.end = label.start + marked.lines().next().map_or(0, str::len);
        }
    }
    let ends: Vec<usize> = labels.iter().flat_map(|label| [label.start, label.end]).collect();
    let mut moved = vec![None; ends.len()];
    let (mut out, mut line_start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let own = line_start..line_start + line.len();
        let column = |&end: &usize| line[..end - line_start].chars().count();
        let mut columns: Vec<usize> =
            ends.iter().filter(|end| own.contains(end)).map(column).collect();
        if columns.is_empty() {
            columns.push(MARGIN);
        }
        let is_short = line.chars().nth(LINE).is_none();
        let mut was_kept = true;
        for (column, (at, c)) in line.char_indices().enumerate() {
            let is_kept =
                is_short || c == '\n' || columns.iter().any(|own| own.abs_diff(column) <= MARGIN);
            for (_, place) in
                ends.iter().zip(&mut moved).filter(|(end, _)| **end == line_start + at)
            {
                *place = Some(out.len());
            }
            if is_kept || was_kept {
                out.push(if is_kept { c } else { '…' });
            }
            was_kept = is_kept;
        }
        line_start = own.end;
    }
    for (label, ends) in labels.iter_mut().zip(moved.chunks(2)) {
        *label = ends[0].unwrap_or(out.len())..ends[1].unwrap_or(out.len());
    }
    out
}

/// A message in which no quoted name or list is absurdly long.
pub fn brief(message: &str) -> String {
    let cut = |text: &str, most: usize| match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    let line = |line: &str| {
        cut(&line.split(' ').map(|word| cut(word, WORD)).collect::<Vec<_>>().join(" "), SENTENCE)
    };
    message.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
