//! What a trace shows of each change and answer, on a terminal and in a picture.

use super::{Answer, Change};
use crate::ir::{Cases, Program, letters};
use crate::tools::draw::{Panel, Picture, abridged, svg, terminal};

fn bold(caption: &str) -> String {
    let (bold, caption) = (anstyle::Style::new().bold(), caption.replace(char::is_control, "?"));
    format!("{bold}{caption}{bold:#}")
}

fn heading(program: &Program, case: u64, caption: &str) -> String {
    let has_cases = program.input.as_ref().is_some_and(|input| !matches!(input.cases, Cases::One));
    if has_cases { bold(&format!("case {case}, {caption}")) } else { bold(caption) }
}

pub fn change_drawing(program: &Program, change: &Change) -> String {
    let Change { case, caption, size, codes, changed } = change;
    let board = terminal(Picture { marked: changed, ..Picture::of(&program.code, *size, codes) });
    format!("{}\n{board}", heading(program, *case, caption))
}

fn picture<'p>(program: &'p Program, answer: &'p Answer) -> Picture<'p> {
    let Answer { size, codes, found, area, .. } = answer;
    Picture { marked: found, offered: area, ..Picture::of(&program.code, *size, codes) }
}

fn answer_in_words(printed: &str) -> String {
    match printed.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] {
        [] => "no answer is printed".to_owned(),
        [a, b, c, _, ..] => format!("answer: {a} / {b} / {c} / ..."),
        ref lines => format!("answer: {}", lines.join(" / ")),
    }
}

pub fn totals_drawing(printed: &str) -> String {
    bold(&format!("finally, {}", answer_in_words(printed))) + "\n"
}

/// What a case prints, and what it leaves for `finally`.
pub fn outcome(answer: &Answer) -> String {
    let kept = answer.kept.iter().map(|kept| abridged(kept)).collect::<Vec<_>>().join(", ");
    match (answer.printed.is_empty(), kept.is_empty()) {
        (_, true) => answer_in_words(&answer.printed),
        (true, false) => format!("ends with {kept}"),
        (false, false) => format!("{}; ends with {kept}", answer_in_words(&answer.printed)),
    }
}

pub fn answer_drawing(program: &Program, answer: &Answer) -> String {
    let mut caption = outcome(answer);
    if !answer.choices.is_empty() {
        caption += &format!(", with {}", answer.choices.join(", "));
    }
    if !program.has_board() {
        return heading(program, answer.case, &caption) + "\n";
    }
    // An area is shown only on ground that is just a dot, as marks round the rest would swamp the answer.
    let pieces = &program.code.pieces;
    let is_dot = |&cell: &usize| pieces.all[0].code() == Some(answer.codes[cell]);
    let has_dots = letters(pieces)[0] == Some('.');
    let offered: Vec<usize> =
        answer.area.iter().copied().filter(|cell| has_dots && is_dot(cell)).collect();
    let board = terminal(Picture { offered: &offered, ..picture(program, answer) });
    format!("{}\n{board}", heading(program, answer.case, &caption))
}

pub fn answers_svg(program: &Program, answers: &[Answer]) -> String {
    let notes: Vec<String> = answers.iter().map(note).collect();
    let panels = answers.iter().zip(&notes).map(|(answer, note)| panel(program, answer, note));
    svg(&panels.collect::<Vec<_>>())
}

/// Marking every piece on the board would show nothing, so then the last change is marked.
fn telling_change(answer: &Answer) -> Option<&Change> {
    let is_found = |cell: usize| answer.found.binary_search(&cell).is_ok();
    let mut others = (0..answer.codes.len()).filter(|&cell| !is_found(cell));
    let ground = others.next().map(|cell| answer.codes[cell]);
    let marks_all = others.all(|cell| Some(answer.codes[cell]) == ground);
    let says_little = answer.found.is_empty() || marks_all && answer.lines.is_empty();
    answer.last_change.as_ref().filter(|_| says_little && answer.area.is_empty())
}

fn note(answer: &Answer) -> String {
    match telling_change(answer) {
        _ if answer.sheet.is_some() => String::new(),
        Some(change) => format!("after {}", change.caption),
        None => [&answer.kept[..], &answer.choices].concat().join(", "),
    }
}

pub fn panel<'p>(program: &'p Program, answer: &'p Answer, note: &'p str) -> Panel<'p> {
    let marked = telling_change(answer).map_or(&answer.found, |change| &change.changed);
    let picture = Picture { marked, ..picture(program, answer) };
    let sheet = answer.sheet.as_ref();
    // A sheet already shows an answer that has a line for each row.
    let is_drawn = sheet.is_some() && answer.printed.lines().count() == answer.size.height.max(2);
    let title = if is_drawn { "" } else { &answer.printed };
    Panel { picture, lines: &answer.lines, dotted: &answer.chosen, sheet, title, note }
}
