//! Positions as programs write them on one line, with the player to move: FEN, and Edax's `.obf`.

use std::ops::Range;

use super::drawing::{code, no_such_piece};
use super::loading::Given;
use super::words::{is_blank, lines, quoted, split};
use super::{Flaw, Game};
use crate::ir::{PieceId, Value, letters};

impl Game {
    /// `None` if the text is in neither form.
    pub(super) fn read_one_line(&self, text: &str) -> Option<Result<Given, Flaw>> {
        let mut lines = lines(text).filter(|line| !text[line.clone()].starts_with('%'));
        let line = lines.next()?;
        let is_listed = self.backend().naming.is_numbered && text[line.clone()].contains(':');
        if is_listed && lines.next().is_none() {
            return Some(self.read_listed(text, line));
        }
        // What follows a `;` is the analysis of the position.
        let end = text[line.clone()].find(';').map_or(line.end, |found| line.start + found);
        let fields: Vec<Range<usize>> = split(text, line.start..end, is_blank).collect();
        let (board, rest) = fields.split_first()?;
        let length = text[board.clone()].chars().count();
        let codes = if text[board.clone()].contains('/') {
            self.ranks(text, board.clone())
        } else if length == self.size().cells() {
            let empty = self.program().code.pieces.all[0].code();
            let cells = text[board.clone()].char_indices();
            cells.map(|(at, face)| self.code_of(face, board.start + at, empty)).collect()
        } else if rest.len() == 1 && length > 2 * self.size().width {
            let message = format!("the position has {length} cells, not {}", self.size().cells());
            Err(Flaw::in_position(
                message,
                "write one character for each cell, and then who moves",
                board.clone(),
            ))
        } else {
            return None;
        };
        Some(match lines.next() {
            Some(second) => {
                let message = "there is more than one position here";
                Err(Flaw::in_position(message, "keep only the one to start from", second))
            }
            None => codes.and_then(|codes| Ok(Given { codes, ..self.after_board(text, rest)? })),
        })
    }

    /// Rows from the top, parted by `/`, in which a number stands for so many empty cells.
    fn ranks(&self, text: &str, board: Range<usize>) -> Result<Vec<i64>, Flaw> {
        let (size, pieces) = (self.size(), &self.program().code.pieces);
        let help = format!("these rules have a board of {size}");
        // Empty cells are numbers here, so a dash is the one piece that is left, if there is just one.
        let others: Vec<_> =
            (1..pieces.all.len()).filter(|&id| pieces.owner(id).is_none()).collect();
        let blocked = if let [only] = others[..] { pieces.all[only].code() } else { None };
        let (mut codes, empty) = (Vec::new(), *pieces.all[0].codes.start());
        let ranks: Vec<Range<usize>> = split(text, board.clone(), |c| c == '/').collect();
        if ranks.len() != size.height {
            let message = format!("the position has {} rows, not {}", ranks.len(), size.height);
            return Err(Flaw::in_position(message, &help, board));
        }
        for (number, rank) in (1..).zip(ranks) {
            let (mut at, mut width) = (rank.start, 0_usize);
            while let Some(face) = text[at..rank.end].chars().next() {
                let digits = text[at..rank.end].bytes().take_while(u8::is_ascii_digit).count();
                let (count, code) = match digits {
                    0 => (1, self.code_of(face, at, blocked)?),
                    _ => (text[at..at + digits].parse().unwrap_or(usize::MAX), empty),
                };
                codes
                    .extend(std::iter::repeat_n(code, count.min(size.width.saturating_sub(width))));
                (at, width) = (at + digits.max(face.len_utf8()), width.saturating_add(count));
            }
            if width != size.width {
                let message = format!("row {number} has {width} cells, not {}", size.width);
                return Err(Flaw::in_position(message, &help, rank));
            }
        }
        Ok(codes)
    }

    /// `dash` is what `-` stands for if it is not a piece.
    fn code_of(&self, face: char, at: usize, dash: Option<i64>) -> Result<i64, Flaw> {
        let (pieces, word) = (&self.program().code.pieces, face.to_string());
        let letters = letters(pieces);
        let usual = || pieces.all[self.usual_player(&word)?].code();
        code(&word, pieces, &letters).or_else(usual).or(dash.filter(|_| face == '-')).ok_or_else(
            || Flaw::new(no_such_piece(&word, pieces, &letters), at..at + word.len(), "this cell"),
        )
    }

    /// Whatever the game, `X` is often written for the first player and `O` for the second.
    fn usual_player(&self, word: &str) -> Option<PieceId> {
        let place = ["x", "o"].iter().position(|own| own.eq_ignore_ascii_case(word))?;
        self.program().code.pieces.players.get(place).copied()
    }

    /// The player to move, then the fields of the `position` block. Any others must say nothing, but
    /// for a last one that numbers the move.
    fn after_board(&self, text: &str, fields: &[Range<usize>]) -> Result<Given, Flaw> {
        let [turn, state @ ..] = fields else { return Ok(Given::default()) };
        let word = &text[turn.clone()];
        let player = self.player_called(word).or_else(|mut problem| {
            problem.code = "bad-position";
            self.usual_player(word).ok_or(Flaw::new(problem, turn.clone(), "this says who moves"))
        })?;
        let declared = self.rules().position.as_ref().map_or(&[][..], |rule| &rule.fields);
        let (own, others) = state.split_at(declared.len().min(state.len()));
        let value = |(bytes, (var, default)): (&Range<usize>, &(_, Value))| match (
            &text[bytes.clone()],
            default,
        ) {
            (word, Value::Text(_)) => Ok(Value::Text(word.into())),
            ("-", _) => Ok(default.clone()),
            (word, _) => word.parse().map(Value::Int).map_err(|_| {
                let (message, name) = (
                    format!("{} is not a number", quoted(word)),
                    &self.program().code.var(*var).name,
                );
                Flaw::in_position(
                    message,
                    &format!("the rules read `{name}` from this field"),
                    bytes.clone(),
                )
            }),
        };
        let fields = own.iter().zip(declared).map(value).collect::<Result<_, _>>()?;
        let others = match others {
            [rest @ .., last] if state.len() > 1 && text[last.clone()].parse::<u32>().is_ok() => {
                rest
            }
            all => all,
        };
        // A number among them may be that of the move, so anything else is blamed first.
        let unread = others.iter().filter(|&field| !matches!(&text[field.clone()], "-" | "0"));
        match unread.min_by_key(|&field| text[field.clone()].parse::<u32>().is_ok()) {
            None => Ok(Given { codes: Vec::new(), turn: Some(player), fields }),
            Some(field) => {
                let message =
                    format!("these rules have no place for {}", quoted(&text[field.clone()]));
                let help = "leave it out, or read it with a `position` block in the rules";
                Err(Flaw::in_position(message, help, field.clone()))
            }
        }
    }
}
