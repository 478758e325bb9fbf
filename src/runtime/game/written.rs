//! Reads written moves and plays them. What a word means depends on the rules and the position:
//! `a2a3` is two moves in one game and one in another.

use std::borrow::Cow;
use std::ops::Range;

use super::objections::Objection;
use super::words::{JOINTS, quoted, words};
use super::{Flaw, Game, Move, Refusal};
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Cell, Choice, NOBODY, Naming, Size};
use crate::support::limits::MOVE_CELLS;
use crate::support::sort;

/// One way to understand the start of a word.
#[derive(PartialEq)]
pub(super) struct Reading {
    pub wanted: Move,
    /// The bytes that it takes.
    pub length: usize,
}

/// A cell in a word, and where it ends.
struct Spelt {
    cell: Cell,
    start: usize,
    end: usize,
    /// Whether a dash joins it to the next.
    is_joined: bool,
}

/// On a narrower board no column has two letters of which the first is `x`, even with no `i`.
const COLUMNS_BEFORE_XA: usize = 23 * 25;

const AMBIGUOUS: &str = "could be more than one move";

/// No move that is packed behind another is longer.
const PACKED_MOVE_BYTES: usize = 128;

/// `0000` is what engines write.
pub(super) fn is_pass(word: &str) -> bool {
    word.eq_ignore_ascii_case("pass") || word == "0000"
}

/// The cells at the start of `word`: as many as one move can take, and one more.
fn spell(word: &str, size: Size, naming: Naming) -> Vec<Spelt> {
    let (mut cells, mut start) = (Vec::new(), 0);
    while cells.len() <= MOVE_CELLS {
        let digits = word[start..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let rest = digits
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' && size.has_layers());
        let rest = &rest[naming.suffix(rest)..];
        let end = word.len() - rest.len();
        let Some(cell) = naming.cell(size, &word[start..end]) else { break };
        let captured = rest.strip_prefix(['x', 'X', '×', ':']).filter(|target| {
            target.starts_with(|c: char| c.is_ascii_alphabetic()) && size.width < COLUMNS_BEFORE_XA
        });
        let joined = rest.strip_prefix(JOINTS).or(captured);
        cells.push(Spelt { cell, start, end, is_joined: joined.is_some() });
        start = word.len() - joined.unwrap_or(rest).len();
    }
    cells
}

/// The bytes of a move number such as `12.` at the start of `word`.
fn move_number(word: &str) -> usize {
    let dots = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = dots.len() < word.len() && dots.starts_with(['.', '…']);
    if is_number { word.len() - dots.trim_start_matches(['.', '…']).len() } else { 0 }
}

impl Game {
    /// Plays a list of moves, spaced or packed, and the forced passes before and after them. Gives
    /// the moves made, without those passes. After an error, the moves before it stand.
    pub fn play_written(&mut self, text: &str) -> Result<Vec<Move>, Flaw> {
        let mut played = Vec::new();
        self.play_words(text, 0..text.len(), &mut played)?;
        self.pass_after(text.len())?;
        Ok(played)
    }

    pub(super) fn pass_after(&mut self, end: usize) -> Result<(), Flaw> {
        let passed = self.make_forced_passes().map(drop);
        passed.map_err(|problem| Flaw::new(problem, end..end, "after these moves"))
    }

    pub(super) fn play_words(
        &mut self,
        text: &str,
        part: Range<usize>,
        played: &mut Vec<Move>,
    ) -> Result<(), Flaw> {
        let mut words = words(text, part).peekable();
        while let Some(word) = words.next() {
            let (whole, number) = (&text[word.clone()], move_number(&text[word.clone()]));
            let is_spelt = number > 0
                && self
                    .spelt_readings(whole)
                    .is_ok_and(|all| all.iter().any(|one| one.length == whole.len()));
            let start = word.start + if is_spelt { 0 } else { number };
            let mut own = Cow::from(&text[start..word.end]);
            // A comma parts moves, unless what comes before it is only part of one.
            let after_comma =
                words.peek().filter(|next| &text[word.end..next.start] == "," && !own.is_empty());
            if let Some(whole) = after_comma.map(|next| format!("{own}-{}", &text[next.clone()]))
                && self.next_move(&own).is_err()
                && self
                    .readings(&whole)
                    .is_ok_and(|all| all.iter().any(|one| one.length == whole.len()))
            {
                own = whole.into();
                words.next();
            }
            self.play_word(&own, played).map_err(|flaw| Flaw {
                bytes: start + flaw.bytes.start..start + flaw.bytes.end,
                ..flaw
            })?;
        }
        Ok(())
    }

    pub(super) fn play_word(&mut self, word: &str, played: &mut Vec<Move>) -> Result<(), Flaw> {
        let mut at = 0;
        while at < word.len() {
            let flaw = |problem, length| Flaw::new(problem, at..at + length, "this move");
            // Looking at all the rest for each of many packed moves would take quadratic time.
            let most = if at == 0 { word.len() } else { at + PACKED_MOVE_BYTES };
            let rest = &word[at..(most..word.len())
                .find(|&end| word.is_char_boundary(end))
                .unwrap_or(word.len())];
            at += match self.next_move(rest) {
                Ok(Reading { wanted, length }) => {
                    self.play(wanted).map_err(|problem| flaw(problem, length))?;
                    played.extend((wanted != Move::PASS).then_some(wanted));
                    length
                }
                Err(why) if self.forfeits(rest) => why.length,
                Err(why) => return Err(flaw(why.problem, why.length)),
            };
        }
        Ok(())
    }

    /// Ends the game if fouls lose it, and only the `if` of a rule forbids this move.
    fn forfeits(&mut self, word: &str) -> bool {
        if !self.fouls_lose || self.ending().is_some() {
            return false;
        }
        let readings = self.readings(word).unwrap_or_default();
        let refusals: Vec<_> = readings.iter().map(|one| self.refusal(one.wanted)).collect();
        let foul = refusals.iter().find_map(|refusal| match refusal {
            Ok(Some(Refusal::Guard(rule))) => Some(*rule),
            _ => None,
        });
        let foul = foul.filter(|_| refusals.iter().all(|refusal| matches!(refusal, Ok(Some(_)))));
        foul.map(|rule| self.forfeit(rule)).is_some()
    }

    /// The one move that `word` means. It makes forced passes first, but does not play the move.
    pub fn read_move(&mut self, word: &str) -> Result<Move, Flaw> {
        match self.next_move(word) {
            Ok(Reading { wanted, length }) if length == word.len() => Ok(wanted),
            Ok(Reading { length, .. }) => {
                let problem = Diagnostic::error("bad-move", "there is more here than one move");
                Err(Flaw::new(problem.help("give one move at a time"), length..word.len(), "this"))
            }
            Err(why) => Err(Flaw::new(why.problem, 0..why.length, "this move")),
        }
    }

    /// Whether `word` means no legal move. It is an error if it has, or could be, several.
    pub fn refuses(&mut self, word: &str) -> Result<bool, Flaw> {
        let is_refusal = |problem: &Diagnostic| {
            matches!(problem.code, "illegal-move" | "bad-move")
                && !problem.message.ends_with(AMBIGUOUS)
        };
        match self.next_move(word) {
            Err(why) if is_refusal(&why.problem) => Ok(true),
            _ => self.read_move(word).map(|_| false),
        }
    }

    /// Lists the legal moves only after a refusal, as a legal move shows that nobody must pass.
    fn next_move(&mut self, word: &str) -> Result<Reading, Objection> {
        let mut reading = self.legal_reading(word);
        if let Err(Objection { length, .. }) = reading {
            let object = |problem| Objection { problem, length };
            if is_pass(word) {
                let mut moves = Vec::new();
                self.moves(&mut moves).map_err(object)?;
                if moves == [Move::PASS] {
                    return Ok(Reading { wanted: Move::PASS, length: word.len() });
                }
            }
            if !self.make_forced_passes().map_err(object)?.is_empty() {
                reading = self.legal_reading(word);
            }
        }
        let Some(ending) = self.ending() else { return reading };
        let length = reading.map_or_else(|why| why.length, |reading| reading.length);
        let message = format!("{} comes after the end of the game", quoted(&word[..length]));
        let label = match ending.winner {
            None => "it was a draw by this rule".to_owned(),
            Some(NOBODY) => "it was lost by this rule".to_owned(),
            Some(winner) => format!("{} won by this rule", self.name_of(winner)),
        };
        let problem = Diagnostic::error("illegal-move", message).at(ending.rule, label);
        Err(Objection {
            problem: problem.help("check that these are the rules it was played by"),
            length,
        })
    }

    fn legal_reading(&mut self, word: &str) -> Result<Reading, Objection> {
        let (mut legal, mut refused) = (Vec::new(), Vec::new());
        let misread = match self.readings(word) {
            Ok(readings) => self.judge(readings, &mut legal, &mut refused).map(|()| None)?,
            Err(objection) => Some(objection),
        };
        let mut is_short = false;
        if legal.iter().all(|reading| reading.length < word.len()) {
            let short = self
                .short_readings(word)
                .map_err(|problem| Objection { problem, length: word.len() })?;
            is_short = short.is_some();
            self.judge(short.unwrap_or_default(), &mut legal, &mut refused)?;
        }
        if let Some(objection) = misread.filter(|_| !is_short) {
            return Err(objection);
        }
        if legal.is_empty() {
            legal.extend(self.step_with_origin(word));
        }
        // A whole word is one move if it can be; otherwise it is packed moves.
        let fit = |reading: &Reading| (reading.length != word.len(), reading.length);
        sort::by_key(&mut legal, fit);
        if legal.len() > 1 && legal[0].length == legal[1].length {
            let length = legal[0].length;
            let alike = legal.iter().filter(|reading| reading.length == length);
            let forms = alike.map(|reading| format!("`{}`", self.write_move(reading.wanted)));
            let help = format!("write {}", listed(forms, "or"));
            let message = format!("{} {AMBIGUOUS}", quoted(&word[..length]));
            let problem = Diagnostic::error("bad-move", message).help(help);
            return Err(Objection { problem, length });
        }
        legal.into_iter().next().ok_or_else(|| {
            // The rule that came nearest to allowing it is the one that was meant.
            let nearest = refused.into_iter().min_by_key(|(reading, refusal)| match refusal {
                Refusal::Guard(_) => (0, fit(reading)),
                Refusal::Outside(choice, _) => (MOVE_CELLS - choice, fit(reading)),
            });
            match nearest {
                Some((reading, refusal)) => {
                    self.forbidden(&word[..reading.length], &reading, refusal)
                }
                None => self.not_a_move(word, is_short),
            }
        })
    }

    /// Adds each reading to those that are legal, or to those that are refused.
    fn judge(
        &mut self,
        readings: Vec<Reading>,
        legal: &mut Vec<Reading>,
        refused: &mut Vec<(Reading, Refusal)>,
    ) -> Result<(), Objection> {
        for reading in readings {
            let length = reading.length;
            match self.refusal(reading.wanted).map_err(|problem| Objection { problem, length })? {
                None if legal.contains(&reading) => {}
                None => legal.push(reading),
                Some(refusal) => refused.push((reading, refusal)),
            }
        }
        Ok(())
    }

    /// Where some moves go from one cell to another, a move that only adds a piece may be written in
    /// the same way, from a piece of the mover's beside it.
    fn step_with_origin(&mut self, word: &str) -> Option<Reading> {
        let (size, pieces) = (self.size(), &self.program().code.pieces);
        let [from, to] = &spell(word, size, self.backend().naming)[..] else { return None };
        let is_own = pieces.with_code(self.board()[size.index(from.cell)?]) == Some(self.mover());
        let gap = from.cell.row.abs_diff(to.cell.row).max(from.cell.col.abs_diff(to.cell.col));
        let has_pairs = self
            .rules()
            .moves
            .iter()
            .any(|rule| rule.choices.len() == 2 && rule.chooses_only_cells());
        if !(is_own && gap == 1 && has_pairs && to.end == word.len()) {
            return None;
        }
        let wanted = self.legal_reading(&word[to.start..]).ok()?.wanted;
        Some(Reading { wanted, length: word.len() })
    }

    /// Whether a word that stands for this move could also be another legal one.
    pub(super) fn is_shared(&mut self, word: &str, chosen: Move) -> bool {
        let readings = self.readings(word).unwrap_or_default().into_iter();
        let mut others = readings.filter(|own| own.length == word.len() && own.wanted != chosen);
        others.any(|other| self.refusal(other.wanted) == Ok(None))
    }

    /// All but the [short](Self::short_readings) ones, which are tried only if these fail.
    fn readings(&mut self, word: &str) -> Result<Vec<Reading>, Objection> {
        let length = word.len();
        let mut readings =
            self.spelt_readings(word).map_err(|problem| Objection { problem, length })?;
        let by_choices = match self.with_letters(word) {
            None => self.readings_of_choices(word),
            Some(letters) => self
                .readings_of_choices(&letters)
                .map_err(|why| Objection { length, ..why })
                .map(|all| {
                    let whole = all.into_iter().filter(|own| own.length == letters.len());
                    whole.map(|own| Reading { length, ..own }).collect()
                }),
        };
        match by_choices {
            Ok(more) => readings.extend(more),
            Err(objection) if readings.is_empty() => return Err(objection),
            Err(_) => {}
        }
        let (is_chance, rules) = (self.is_chance(), &self.rules().moves);
        readings.retain(|own| rules[own.wanted.rule as usize].weight.is_some() == is_chance);
        Ok(readings)
    }

    fn readings_of_choices(&mut self, word: &str) -> Result<Vec<Reading>, Objection> {
        let prefix = self.rules().moves.iter().position(|rule| {
            word.strip_prefix(&rule.name).is_some_and(|rest| rest.starts_with(':'))
        });
        let skipped = prefix.map_or(0, |rule| self.rules().moves[rule].name.len() + 1);
        let spelt = spell(&word[skipped..], self.size(), self.backend().naming);
        let mut readings = Vec::new();
        for (index, rule) in self.rules().moves.iter().enumerate() {
            let mut wanted = Move { rule: index as u32, cells: [0; MOVE_CELLS] };
            let own = spelt.get(..rule.choices.len()).filter(|_| rule.chooses_only_cells());
            let Some(own) = own else { continue };
            let length = match own.last() {
                None if word.eq_ignore_ascii_case(&rule.name) => word.len(),
                Some(last) if !last.is_joined && prefix.is_none_or(|own| own == index) => {
                    skipped + last.end
                }
                _ => continue,
            };
            for (place, spelt) in wanted.cells.iter_mut().zip(own) {
                let Some(cell) = self.size().index(spelt.cell) else {
                    return Err(self.off_board(&word[skipped..][spelt.start..spelt.end], length));
                };
                *place = cell as u32;
            }
            readings.push(Reading { wanted, length });
        }
        for rule in 0..self.rules().moves.len() {
            if !self.rules().moves[rule].chooses_only_cells() {
                let length = word.len();
                let found = self.moves_written(word, rule);
                let found = found.map_err(|problem| Objection { problem, length })?;
                readings.extend(found.into_iter().map(|wanted| Reading { wanted, length }));
            }
        }
        let may_be_column =
            spelt.is_empty() && !self.size().has_layers() && !self.backend().naming.is_numbered;
        if readings.is_empty() && may_be_column && !is_pass(word) {
            return self.column_readings(word);
        }
        Ok(readings)
    }

    /// A column's letter or number, for a rule that offers at most one cell in each column.
    fn column_readings(&mut self, word: &str) -> Result<Vec<Reading>, Objection> {
        let width = self.size().width;
        let (length, col) = match word.as_bytes() {
            [digit @ b'1'..=b'9', ..] if width <= 9 => (1, Some(i32::from(digit - b'0'))),
            [b'1'..=b'9', ..] => (word.len(), word.parse().ok()),
            [letter, ..] if letter.is_ascii_alphabetic() => {
                let length = if width <= 26 || !word.is_ascii() { 1 } else { word.len() };
                let top = format!("{}1", &word[..length]);
                (length, self.backend().naming.cell(self.size(), &top).map(|cell| cell.col))
            }
            _ => (0, None),
        };
        let mut readings = Vec::new();
        let Some(col) = col.map(|col| col as usize - 1).filter(|&col| col < width) else {
            return Ok(readings);
        };
        for rule in 0..self.rules().moves.len() {
            let [choice @ Choice { is_cell: true, .. }] = &self.rules().moves[rule].choices[..]
            else {
                continue;
            };
            let offered =
                self.cells(choice.domain).map_err(|problem| Objection { problem, length })?;
            let mut by_column = vec![None; width];
            if offered.iter().all(|&cell| by_column[cell as usize % width].replace(cell).is_none())
            {
                // The top of a column that offers nothing will be refused, with the reason.
                let mut wanted = Move { rule: rule as u32, cells: [0; MOVE_CELLS] };
                wanted.cells[0] = by_column[col].unwrap_or(col as u32);
                readings.push(Reading { wanted, length });
            }
        }
        Ok(readings)
    }
}
