//! `pieces` and `players`.

use std::ops::RangeInclusive;

use super::Checker;
use super::declarations::{are_pieces, twice};
use crate::diagnostic::{Diagnostic, Span, listed};
use crate::ir::{Expr, Kind, Piece, PieceId, Type, Value, symbol};
use crate::language::syntax::ast::{self, BinaryOp, ExprKind, InputKind, ItemKind};
use crate::support::limits;

impl Checker<'_> {
    pub(super) fn declare_pieces(&mut self) {
        let declared = self.declarations.one(|kind| match kind {
            ItemKind::Pieces(pieces) => Some(pieces),
            _ => None,
        });
        match declared {
            Some((item, pieces)) => self.top_level(item.span, |this| this.named_pieces(pieces)),
            None => self.nameless_piece(),
        }
        self.declare_players(declared.map_or(&[], |(_, pieces)| pieces));
    }

    fn named_pieces(&mut self, pieces: &[ast::Setting]) {
        for (name, codes) in pieces {
            let checked = self.codes(codes);
            let id = self.add_piece(name.text.clone(), name.span, checked, codes.span);
            self.globals.insert(name.text.clone(), super::kinds::piece(id, name.span));
        }
        self.code.pieces.blank = *self.code.pieces.all[0].codes.start();
    }

    /// `codes` is `None` after an error in them.
    fn add_piece(
        &mut self,
        name: String,
        span: Span,
        codes: Option<RangeInclusive<i64>>,
        written: Span,
    ) -> PieceId {
        let id = self.code.pieces.all.len();
        if id == limits::PIECES {
            self.report(
                Diagnostic::error("limit", format!("more than {} pieces", limits::PIECES))
                    .at(span, "one too many")
                    .help("one piece can have a range of codes, as in `tile = 1..999`"),
            );
        }
        let overlaps = |other: &&Piece| {
            codes.as_ref().is_some_and(|own| {
                own.start().max(other.codes.start()) <= own.end().min(other.codes.end())
            })
        };
        if let Some(other) = self.code.pieces.all.iter().find(overlaps) {
            self.report(
                Diagnostic::error(
                    "declared-twice",
                    format!("`{}` and `{name}` share a code", other.name),
                )
                .at(written, "this code is taken")
                .at(other.span, "by this piece")
                .help("give each piece its own number or character"),
            );
        }
        let codes = codes.unwrap_or(i64::MAX - id as i64..=i64::MAX - id as i64);
        self.code.pieces.has_characters |= *codes.start() < symbol::LEAST_NUMBER;
        self.code.pieces.all.push(Piece { name, codes, span });
        id
    }

    fn codes(&mut self, codes: &ast::Expr) -> Option<RangeInclusive<i64>> {
        let (low, high) = match &codes.kind {
            ExprKind::Binary(BinaryOp::Range, low, high) => {
                (self.code_of(low)?, self.code_of(high)?)
            }
            _ => self.code_of(codes).map(|code| (code, code))?,
        };
        if low > high || (low < symbol::LEAST_NUMBER) != (high < symbol::LEAST_NUMBER) {
            return self.fail(bad_code(codes.span));
        }
        Some(low..=high)
    }

    fn code_of(&mut self, code: &ast::Expr) -> Option<i64> {
        let checked = self.declared_value(code)?;
        let parsed = match (self.constant(&checked)?, &checked.ty) {
            (Value::Int(number), Type::Int) if number >= symbol::LEAST_NUMBER => Some(number),
            (Value::Text(text), _) if text.trim() == &*text => symbol::parse(&text),
            _ => None,
        };
        parsed.or_else(|| self.fail(bad_code(code.span)))
    }

    /// With no `pieces`, the board holds whatever its grid does.
    fn nameless_piece(&mut self) {
        let steps = self.declarations.input().map_or(&[][..], |(_, steps)| steps);
        let has_characters = steps.iter().any(|step| match &step.kind {
            InputKind::Grid(grid) => grid.name.is_none() && super::input::holds_symbols(grid),
            _ => false,
        });
        let codes = if has_characters { symbol::ANY } else { symbol::LEAST_NUMBER..=i64::MAX };
        self.code.pieces.all.push(Piece { name: String::new(), codes, span: Span::default() });
        self.code.pieces.has_characters = has_characters;
    }

    fn declare_players(&mut self, pieces: &[ast::Setting]) {
        let declared = self.declarations.one(|kind| match kind {
            ItemKind::Players(names, kinds) => Some((names, kinds)),
            _ => None,
        });
        let Some((item, (names, kinds))) = declared else { return };
        if pieces.is_empty() {
            return self.report(
                Diagnostic::error("incomplete", "`players` needs `pieces`")
                    .at(item.keyword, "this file has none")
                    .help("for example `pieces empty = 0, black = 1, white = 2`"),
            );
        } else if !are_pieces(names, pieces) {
            for name in names {
                let no_codes = Some(RangeInclusive::new(1, 0));
                let id = self.add_piece(name.text.clone(), name.span, no_codes, name.span);
                self.globals.insert(name.text.clone(), super::kinds::piece(id, name.span));
            }
        } else if let Some((kind, _)) = kinds.first() {
            self.report(
                Diagnostic::error("declared-twice", "a player who has kinds is not a piece too")
                    .at(kind.span, "these are the players' pieces")
                    .help("take the players out of `pieces`, and give their plain piece a kind of its own"),
            );
        }
        self.seat_players(names);
        self.top_level(item.span, |this| kinds.iter().for_each(|kind| this.declare_kind(kind)));
    }

    /// `pawn = "Pp"` has a character for each player, and `pawn = [1, 2]` a code.
    fn declare_kind(&mut self, (name, written): &ast::Setting) {
        let codes: Vec<Option<i64>> = match &written.kind {
            ExprKind::Collection(ast::Form::List, items) => {
                items.iter().map(|item| self.code_of(item)).collect()
            }
            ExprKind::Text(text) if !text.contains(char::is_whitespace) => {
                text.chars().map(|c| Some(symbol::of_char(c))).collect()
            }
            _ => Vec::new(),
        };
        let players = self.code.pieces.players.clone();
        if codes.len() != players.len() && self.errors.is_empty() {
            self.report(
                Diagnostic::error("type", "a kind has one code for each player")
                    .at(written.span, format!("I need {} here", players.len()))
                    .help("for example `players white, black with pawn = \"Pp\", king = [1, 2]`"),
            );
        }
        let own = |(seat, &player): (usize, &PieceId)| {
            let own = format!("{}.{}", self.code.pieces.all[player].name, name.text);
            let code = codes.get(seat).copied().flatten();
            self.add_piece(own, name.span, code.map(|code| code..=code), written.span)
        };
        let pieces = players.iter().enumerate().map(own).collect();
        let number = Value::Int(self.code.pieces.kinds.len() as i64);
        self.globals.insert(name.text.clone(), Expr::constant(number, Type::Kind, name.span));
        self.code.pieces.kinds.push(Kind { name: name.text.clone(), pieces });
    }

    fn seat_players(&mut self, names: &[ast::Name]) {
        for (turn, name) in names.iter().enumerate() {
            let kinds = &self.code.pieces.all;
            let piece =
                kinds.iter().position(|p| p.name == name.text && p.codes.start() >= p.codes.end());
            if let Some(first) = names[..turn].iter().find(|other| other.text == name.text) {
                let error = twice(&format!("the player `{}`", name.text), name.span, first.span);
                self.report(error.help("list each player once, in turn order"));
            } else if ["draw", "ongoing", "unknown", "all", "none"].contains(&&*name.text) {
                self.code.pieces.players.extend(piece);
                self.report(
                    Diagnostic::error(
                        "reserved-word",
                        format!("a player cannot be called `{}`", name.text),
                    )
                    .at(name.span, "results and flags use this word")
                    .help("give the piece another name"),
                );
            } else if let Some(piece) = piece {
                self.code.pieces.players.push(piece);
            } else {
                let single = kinds.iter().filter(|piece| piece.code().is_some());
                let pieces = listed(single.map(|piece| format!("`{}`", piece.name)), "or");
                self.report(
                    Diagnostic::error(
                        "unknown-name",
                        format!("`{}` cannot be a player", name.text),
                    )
                    .at(name.span, "not a piece with one code")
                    .help(format!("a player is named after its piece; `pieces` offers {pieces}")),
                );
            }
        }
    }

    /// The name of a piece or a kind, if that is all that was written.
    pub(super) fn named_piece(&self, value: &Expr) -> Option<String> {
        let (pieces, id) = (&self.code.pieces, value.as_int()? as usize);
        let name = match value.ty {
            Type::Piece => &pieces.all[id].name,
            Type::Kind => &pieces.kinds[id].name,
            _ => return None,
        };
        (name == self.source(value.span)).then(|| name.clone())
    }

    pub(super) fn has_players(&self) -> bool {
        self.declarations.items.iter().any(|item| matches!(item.kind, ItemKind::Players(..)))
    }
}

fn bad_code(span: Span) -> Diagnostic {
    Diagnostic::error("type", "this cannot be the code of a piece")
        .at(span, "not a number, a visible character or a range of either")
        .help("for example `pieces empty = 0, wall = \"#\", tile = 2..9, letter = \"a\"..\"z\"`")
}
