//! The pieces and the players, and the codes that stand for them on the board.

use std::ops::RangeInclusive;

use crate::diagnostic::Span;

/// A cell holds a number or a character, both as an `i64`. Characters take the lowest values.
pub mod symbol {
    const FIRST_CHARACTER: i64 = i64::MIN + 1;
    /// The least number that a cell of a board or a field can hold.
    pub const LEAST_NUMBER: i64 = FIRST_CHARACTER + 0x11_0000;
    pub const ANY: std::ops::RangeInclusive<i64> = FIRST_CHARACTER..=i64::MAX;

    /// A digit is its number, so that a packed grid of digits can be summed.
    pub fn of_char(c: char) -> i64 {
        c.to_digit(10).map_or(FIRST_CHARACTER + c as i64, i64::from)
    }

    pub fn as_char(code: i64) -> Option<char> {
        (code < LEAST_NUMBER).then(|| char::from_u32((code - FIRST_CHARACTER) as u32)).flatten()
    }

    /// The code of a whole number or a single character.
    pub fn parse(text: &str) -> Option<i64> {
        let mut chars = text.chars();
        match (chars.next(), chars.as_str()) {
            // An emoji is often pasted with a variation selector.
            (Some(c), "" | "\u{FE0E}" | "\u{FE0F}") => Some(of_char(c)),
            _ => text.parse().ok().filter(|&number| number >= LEAST_NUMBER),
        }
    }

    pub fn text(code: i64) -> String {
        as_char(code).map_or_else(|| code.to_string(), String::from)
    }
}

pub type PieceId = usize;

/// The winner of a game that its only player has lost.
pub const NOBODY: PieceId = crate::support::limits::PIECES;

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    /// Empty for a player who has [kinds](Kind) of piece, and so never stands on the board.
    pub codes: RangeInclusive<i64>,
    pub span: Span,
}

impl Piece {
    /// Whether a cell can hold it.
    pub fn can_stand(&self) -> bool {
        !self.codes.is_empty()
    }

    /// Its code, unless it has several.
    pub fn code(&self) -> Option<i64> {
        (self.codes.start() == self.codes.end()).then_some(*self.codes.start())
    }
}

/// A kind of piece that every player has, such as a pawn.
#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    /// That of each player, in turn order.
    pub pieces: Vec<PieceId>,
}

#[derive(Clone, Debug, Default)]
pub struct Pieces {
    /// A file with no `pieces` has one with no name, which takes every code.
    pub all: Vec<Piece>,
    /// In turn order.
    pub players: Vec<PieceId>,
    pub kinds: Vec<Kind>,
    /// The code in every cell of a new board.
    pub blank: i64,
    /// Whether a cell may hold a character.
    pub has_characters: bool,
}

impl Pieces {
    pub fn are_declared(&self) -> bool {
        self.all.first().is_some_and(|piece| !piece.name.is_empty())
    }

    pub fn with_code(&self, code: i64) -> Option<PieceId> {
        self.all.iter().position(|piece| piece.codes.contains(&code))
    }

    /// Whether knowing a cell's piece is not enough to know its code.
    pub fn have_ranges(&self) -> bool {
        self.all.iter().any(|piece| piece.codes.start() < piece.codes.end())
    }

    /// Whether the players are no pieces themselves. They may then have no kinds either.
    pub fn players_have_kinds(&self) -> bool {
        self.players.first().is_some_and(|&player| !self.all[player].can_stand())
    }

    /// The player that a piece is, or belongs to.
    pub fn owner(&self, piece: PieceId) -> Option<PieceId> {
        let mut sets = self.kinds.iter().map(|kind| &kind.pieces).chain([&self.players]);
        let seat = sets.find_map(|pieces| pieces.iter().position(|&own| own == piece))?;
        Some(self.players[seat])
    }

    /// The place of a piece's kind in [`Self::kinds`].
    pub fn kind_of(&self, piece: PieceId) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.pieces.contains(&piece))
    }

    /// How a kind is written in a move: as the first player's piece of it is drawn.
    pub fn letter_of(&self, kind: usize) -> String {
        symbol::text(*self.all[self.kinds[kind].pieces[0]].codes.start())
    }

    /// The piece itself, or all those of a player who has kinds.
    pub fn standing_for(&self, piece: PieceId) -> Vec<PieceId> {
        let is_own = |&id: &PieceId| id == piece || self.owner(id) == Some(piece);
        (0..self.all.len()).filter(is_own).filter(|&id| self.all[id].can_stand()).collect()
    }

    /// A player's place in the order of turns.
    pub fn seat(&self, player: PieceId) -> Option<usize> {
        self.players.iter().position(|&own| own == player)
    }

    /// The player who moves after `player`.
    pub fn next_player(&self, player: PieceId) -> PieceId {
        let turn = self.seat(player).map_or(0, |turn| turn + 1);
        self.players.get(turn).or(self.players.first()).copied().unwrap_or(player)
    }

    /// "0 (empty), 1 (black) or 2 (white)".
    pub fn describe(&self, ids: impl IntoIterator<Item = PieceId>) -> String {
        let describe = |piece: &Piece| {
            let (low, high) = (*piece.codes.start(), *piece.codes.end());
            let codes = match piece.code() {
                Some(code) => format!("`{}`", symbol::text(code)),
                None => format!("`{}` to `{}`", symbol::text(low), symbol::text(high)),
            };
            format!("{codes} ({})", piece.name)
        };
        let pieces = ids.into_iter().map(|id| &self.all[id]).filter(|own| own.can_stand());
        crate::diagnostic::listed(pieces.map(describe), "or")
    }
}
