//! Ways of writing moves that follow from what the rules declare: numbered cells, a move's own
//! spelling after `as`, and the short algebraic notation of games whose players have kinds.

use super::written::Reading;
use super::{Game, Move};
use crate::diagnostic::Diagnostic;
use crate::ir::{Cell, Type, Value};

/// Marks of check, of praise and of a forced move, which say nothing about the move.
const COMMENTS: [char; 5] = ['+', '#', '!', '?', '*'];

/// A move such as `Nbxd2` or `e8=Q`, taken apart.
struct Short {
    kind: Option<usize>,
    from_col: Option<i32>,
    from_row: Option<i32>,
    to: Cell,
    /// The kind that the move chooses.
    becomes: Option<usize>,
}

impl Game {
    /// The word with letters for its numbered cells, if it has any: `9x18` may be `b3xd5`.
    pub(super) fn with_letters(&self, word: &str) -> Option<String> {
        let (naming, size) = (self.backend().naming, self.size());
        let start = word
            .find(':')
            .filter(|_| word.starts_with(char::is_alphabetic))
            .map_or(0, |colon| colon + 1);
        let end = word[start..].find('=').map_or(word.len(), |sign| start + sign);
        if !naming.is_numbered || !word[start..].starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let name = |number: &str| {
            let before = number.parse::<usize>().ok()?.checked_sub(1)?;
            Some(naming.name(size, self.program().code.form.cells(size).nth(before)?))
        };
        let numbers = word[start..end].trim_end_matches(COMMENTS).split(['-', 'x', 'X', '×', ':']);
        let names: Vec<String> = numbers.map(name).collect::<Option<_>>()?;
        Some(format!("{}{}{}", &word[..start], names.join("-"), &word[end..]))
    }

    /// The text after `as`, if the rule of this move has one and it can be worked out.
    pub(super) fn spelling(&mut self, chosen: Move) -> Option<String> {
        let mut referee = self.referee();
        let spelling = referee.rules.moves[chosen.rule as usize].spelling?;
        let text = referee.bind(chosen).and_then(|()| referee.engine.eval(spelling)).ok()?;
        Some(self.write_value(&text, &Type::Text))
    }

    /// The moves that are spelt as the start of `word`. Only single letters may be packed. Unless some
    /// move fits exactly, case does not matter, and a zero will do for the letter O.
    pub(super) fn spelt_readings(&mut self, word: &str) -> Result<Vec<Reading>, Diagnostic> {
        if self.rules().moves.iter().all(|rule| rule.spelling.is_none()) {
            return Ok(Vec::new());
        }
        let mut candidates = self.candidates()?;
        candidates.retain(|one| self.rules().moves[one.rule as usize].spelling.is_some());
        let texts = self.referee().each_bound(&candidates, |referee, one| {
            let spelling = referee.rules.moves[one.rule as usize].spelling;
            Ok(spelling.and_then(|own| Some((one, referee.engine.eval(own).ok()?))))
        })?;
        let written = |(one, text)| (one, self.write_value(&text, &Type::Text));
        let spelt: Vec<_> = texts.into_iter().flatten().map(written).collect();
        let (first, bare) =
            (word.chars().next().map_or(0, char::len_utf8), word.trim_end_matches(COMMENTS));
        let loosely = |text: &str| text.to_lowercase().replace('0', "o");
        for (written, length) in [(word, word.len()), (bare, word.len()), (&word[..first], first)] {
            for is_exact in [true, false] {
                let fits = |text: &str| {
                    if is_exact { text == written } else { loosely(text) == loosely(written) }
                };
                let found = spelt.iter().filter(|(_, text)| fits(text));
                let found: Vec<_> = found.map(|&(wanted, _)| Reading { wanted, length }).collect();
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    /// The moves that `word` may stand for by the kind that moves and the cell where it ends. `None` if
    /// the word is not of that form.
    pub(super) fn short_readings(
        &mut self,
        word: &str,
    ) -> Result<Option<Vec<Reading>>, Diagnostic> {
        let letters = self.with_letters(word);
        let Some(short) = self.short(letters.as_deref().unwrap_or(word)) else { return Ok(None) };
        let (program, size, board) = (self.backend().program.clone(), self.size(), self.board());
        let (pieces, has_origin) =
            (&program.code.pieces, short.from_col.and(short.from_row).is_some());
        // The first kind has no letter, and says its column only if it leaves that.
        let (kind, col) = match short.kind {
            None if has_origin => (None, short.from_col),
            None => (Some(0), short.from_col.or(Some(short.to.col))),
            own => (own, short.from_col),
        };
        let mut readings = Vec::new();
        for wanted in self.candidates()? {
            let rule = &self.rules().moves[wanted.rule as usize];
            if rule.spelling.is_some() && !has_origin
                || !rule.choices.first().is_some_and(|own| own.is_cell)
            {
                continue;
            }
            let (from, origin) =
                (size.cell(wanted.cells[0] as usize), board[wanted.cells[0] as usize]);
            let own_kind = pieces.with_code(origin).and_then(|piece| pieces.kind_of(piece));
            let starts_there = kind.is_none_or(|kind| own_kind == Some(kind))
                && col.is_none_or(|col| col == from.col)
                && short.from_row.is_none_or(|row| row == from.row);
            let is_chosen = |kind: usize, game: &mut Game| {
                game.choices_of(wanted).contains(&(Value::Int(kind as i64), Type::Kind))
            };
            if starts_there
                && matches!(self.cells_in(wanted)[..], [_, .., last] if size.cell(last) == short.to)
                && short.becomes.is_none_or(|kind| is_chosen(kind, self))
            {
                readings.push(Reading { wanted, length: word.len() });
            }
        }
        Ok(Some(readings))
    }

    fn short(&self, word: &str) -> Option<Short> {
        let (pieces, naming, size) =
            (&self.program().code.pieces, self.backend().naming, self.size());
        pieces.kinds.first()?;
        let kind_with =
            |letter: &str| (0..pieces.kinds.len()).find(|&kind| pieces.letter_of(kind) == letter);
        let is_digit = |c: char| c.is_ascii_digit();
        let word = word.trim_end_matches(COMMENTS);
        let (kind, word) = match word.strip_prefix(|c: char| c.is_ascii_uppercase()) {
            Some(rest) => (Some(kind_with(&word[..1])?), rest),
            None => (None, word),
        };
        let (word, suffix) = word.split_at(word.rfind(is_digit)? + 1);
        let becomes = match suffix.strip_prefix('=').unwrap_or(suffix) {
            "" if suffix.is_empty() => None,
            letter => Some(kind_with(letter).or(kind_with(&letter.to_uppercase()))?),
        };
        let before =
            word.trim_end_matches(is_digit).strip_suffix(|c: char| c.is_ascii_lowercase())?;
        let to = naming.cell(size, &word[before.len()..])?;
        let origin = before.strip_suffix(['x', '-', ':', '×']).unwrap_or(before);
        let (letter, number) = origin.split_at(origin.trim_end_matches(is_digit).len());
        (letter.len() <= 1 && letter.bytes().all(|letter| letter.is_ascii_lowercase()))
            .then_some(())?;
        let [own_letter, own_number] =
            [(letter, "a"), (number, "1")].map(|(own, any)| if own.is_empty() { any } else { own });
        let from = naming.cell(size, &format!("{own_letter}{own_number}"))?;
        let (from_col, from_row) =
            ((!letter.is_empty()).then_some(from.col), (!number.is_empty()).then_some(from.row));
        Some(Short { kind, from_col, from_row, to, becomes })
    }
}
