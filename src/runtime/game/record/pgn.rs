//! PGN, in the import format of its standard. Only the main line of a game is kept.

use std::ops::Range;

use super::{Record, RecordPart};
use crate::runtime::game::words::{end_of_value, is_blank};

const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// No move looks like these, even where cells are numbered.
const PLAIN_SCORES: [&str; 4] = ["2-0", "0-2", "1-1", "½-½"];
/// Words of annotators that stand between moves.
const REMARKS: [&str; 11] = ["e.p.", "+-", "-+", "=", "+/-", "-/+", "+=", "=+", "±", "∓", "∞"];

/// Whether lines with no tags are PGN all the same, and not a game each: they start with the first
/// move's number, and have a comment, a result, or a line that goes on from the one before.
pub fn is_untagged<'t>(mut lines: impl Iterator<Item = &'t str> + Clone) -> bool {
    let number =
        |line: &str| line.split_once('.').and_then(|(number, _)| number.parse::<u32>().ok());
    let is_telling = |line: &str| {
        number(line) > Some(1)
            || line.ends_with('.')
            || line.contains('{')
            || line.split(is_blank).any(|word| RESULTS.contains(&word))
    };
    lines.clone().next().and_then(number) == Some(1) && lines.any(is_telling)
}

struct Reader<'t> {
    text: &'t str,
    records: Vec<Record>,
    /// The name of the last game's first tag, until its moves begin.
    first_tag: Option<&'t str>,
    /// The last game has had no result, so further moves are its own.
    is_open: bool,
    /// Where each variation that is still open began.
    variations: Vec<usize>,
    /// `11-15` or `0-0` is a move in this game, and so never a score.
    has_numbers_in_moves: bool,
}

pub fn records(text: &str, has_numbers_in_moves: bool) -> Vec<Record> {
    let (records, first_tag, variations) = Default::default();
    let (mut reader, mut at) =
        (Reader { text, records, first_tag, is_open: false, variations, has_numbers_in_moves }, 0);
    let mut starts_line = true;
    while let Some(first) = text[at..].chars().next() {
        let end = match first {
            _ if is_blank(first) => at + first.len_utf8(),
            ';' => reader.line_end(at),
            '%' | '#' if starts_line => reader.line_end(at),
            '{' => reader.comment(at),
            '[' => reader.tag(at),
            '(' | ')' => reader.bracket(at),
            _ => reader.word(at, at + first.len_utf8()),
        };
        starts_line = first == '\n' || starts_line && is_blank(first);
        at = end;
    }
    reader.close_variations();
    reader.records.iter_mut().for_each(|record| drop_bare_numbers(text, record));
    reader.records
}

/// Each of these reads what starts at `at`, and gives where it ends.
impl Reader<'_> {
    fn comment(&mut self, at: usize) -> usize {
        let brace = self.text[at + 1..].find(['{', '}']).map(|found| at + 1 + found);
        if let Some(closer) = brace.filter(|&brace| self.text[brace..].starts_with('}')) {
            return closer + 1;
        }
        let mut end = at;
        for line in self.text[at..].split_inclusive('\n') {
            // The games after a comment that was left open are still read. `[%clk 0:01]` is no tag.
            let bare = line.trim_matches(is_blank);
            if let Some(closer) = line.find('}') {
                return end + closer + 1;
            } else if bare.starts_with('[') && !bare.starts_with("[%") && bare.ends_with("\"]") {
                break;
            }
            end += line.len();
        }
        self.game(at).unreadable(at..at + 1, "this comment is never closed", "end it with `}`");
        // The comment may hide their ends. Reported later, they would make a game out of order.
        self.variations.clear();
        self.is_open = false;
        end
    }

    fn tag(&mut self, at: usize) -> usize {
        let (text, inside) = (self.text, self.text[at + 1..].trim_start_matches([' ', '\t']));
        let name = inside.split(|c| is_blank(c) || matches!(c, '"' | ']')).next().unwrap_or("");
        self.close_variations();
        // A repeated tag starts the next game even if this one has no moves.
        if !self.is_open || self.first_tag.is_none_or(|first| first == name) {
            self.is_open = false;
            self.game(at);
        }
        self.first_tag.get_or_insert(name);
        let after_name = text.len() - inside.len() + name.len();
        let quoted = quoted_value(text, after_name);
        let is_word = (name.len() > 1 || name.starts_with(char::is_uppercase))
            && name.chars().all(|c| c.is_alphabetic() || c == '_');
        let is_named = is_word || name.starts_with('%') || quoted.is_some() && !name.is_empty();
        // A value with loose quotes, or none, runs to the last bracket of its line.
        let Some((value, end)) = quoted.or_else(|| {
            let closer = at + text[at..self.line_end(at)].rfind(']')?;
            Some((after_name..closer, closer + 1))
        }) else {
            let (end, help) = (self.line_end(at), "a tag is written like `[Date \"2024\"]`");
            self.game(at).unreadable(at..end, "this tag is never closed", help);
            return end;
        };
        if !is_named {
            let help = "write moves without brackets or quotes";
            self.game(at).unreadable(at..end, "this is no tag", help);
        } else if name.eq_ignore_ascii_case("FEN") && !value.is_empty() {
            self.game(at).parts.push(RecordPart::Position(value));
        }
        end
    }

    fn bracket(&mut self, at: usize) -> usize {
        if self.text[at..].starts_with('(') {
            self.variations.push(at);
        } else if self.variations.pop().is_none() {
            self.game(at).unreadable(at..at + 1, "this closes no variation", "remove it");
        }
        at + 1
    }

    fn word(&mut self, at: usize, second: usize) -> usize {
        let rest = &self.text[second..];
        let end = second + rest.find(|c| is_blank(c) || "{;()[$".contains(c)).unwrap_or(rest.len());
        let word = self.text[at..end].trim_end_matches(['!', '?', '+', '#']);
        let is_glyph = word.strip_prefix('$').is_some_and(|number| number.parse::<u8>().is_ok());
        if !self.variations.is_empty() || is_glyph || REMARKS.contains(&&self.text[at..end]) {
            return end;
        }
        let bare = word.trim_start_matches(['.', '…']);
        let is_score =
            if self.has_numbers_in_moves { PLAIN_SCORES.contains(&word) } else { is_score(word) };
        if RESULTS.contains(&word) || is_score && self.may_end_at(end) {
            self.is_open = false;
        } else if !bare.is_empty() {
            let end = at + word.len();
            self.game(at).parts.push(RecordPart::Words(end - bare.len()..end));
            self.first_tag = None;
        }
        end
    }

    /// A score must be the last word of its game.
    fn may_end_at(&self, end: usize) -> bool {
        let last = self.records.last().and_then(|record| record.parts.last());
        let is_move_due =
            matches!(last, Some(RecordPart::Words(word)) if self.text[word.clone()].ends_with('.'));
        let next = self.text[end..].trim_start_matches(is_blank);
        let is_last = next.is_empty() || next.starts_with(['[', '{', ';', '%', '#']);
        !is_move_due && (is_last || next.starts_with("1."))
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |found| at + found)
    }

    /// The game that is being read, or a new one that starts here.
    fn game(&mut self, at: usize) -> &mut Record {
        if !std::mem::replace(&mut self.is_open, true) {
            let word = self.text[at..].split(is_blank).next().unwrap_or("");
            self.records.push(Record::new(at..at + word.len()));
            self.first_tag = None;
        }
        self.records.last_mut().expect("an open game has a record")
    }

    fn close_variations(&mut self) {
        if let Some(&at) = std::mem::take(&mut self.variations).first() {
            self.game(at).unreadable(
                at..at + 1,
                "this variation is never closed",
                "end it with `)`",
            );
            self.is_open = false;
        }
    }
}

/// The inside of a string that starts here and is the end of its tag, and where that tag ends.
fn quoted_value(text: &str, at: usize) -> Option<(Range<usize>, usize)> {
    let inside = text[at..].trim_start_matches(is_blank).strip_prefix('"')?;
    let start = text.len() - inside.len();
    let length = end_of_value(inside, |c, is_escaped| c == '\n' || c == '"' && !is_escaped)?;
    let after =
        inside[length..].strip_prefix('"')?.trim_start_matches(is_blank).strip_prefix(']')?;
    Some((start..start + length, text.len() - after.len()))
}

/// Such as `40-24` or `½-½`.
fn is_score(word: &str) -> bool {
    let is_number =
        |own: &str| !own.is_empty() && own.chars().all(|c| c.is_numeric() || "/⁄".contains(c));
    word.split_once('-').is_some_and(|(one, other)| is_number(one) && is_number(other))
}

/// A move's number needs no full stop. It is told from a column's number by the cell that follows it,
/// or by coming in its turn before a letter.
fn drop_bare_numbers(text: &str, record: &mut Record) {
    let word = |part: &RecordPart| match part {
        RecordPart::Words(bytes) => &text[bytes.clone()],
        _ => "",
    };
    let (words, mut last): (Vec<&str>, u64) = (record.parts.iter().map(word).collect(), 0);
    let mut is_dropped = words.windows(2).map(|pair| {
        let Some(number) = pair[0].parse::<u32>().ok().filter(|&number| number > 0) else {
            return false;
        };
        let is_number = pair[1].starts_with(char::is_alphabetic)
            && (u64::from(number) == last + 1 || pair[1].len() > 1);
        last = if is_number { number.into() } else { last };
        is_number
    });
    record.parts.retain(|_| is_dropped.next() != Some(true));
}
