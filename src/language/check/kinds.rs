//! Players who are no pieces themselves, and the kinds of piece that they all have. Both stand for
//! several pieces, which are written out here, so the engines know only plain ones.

use super::Checker;
use super::build::{self, choice};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Cell, Comparison, Expr, FaultKind, Op, PieceId, Term, Type, Value, VarId};

pub fn piece(id: PieceId, span: Span) -> Expr {
    Expr::constant(Value::Int(id as i64), Type::Piece, span)
}

fn is_player(value: &Expr) -> bool {
    match value.term() {
        Term::NextPlayer(earlier) => is_player(earlier),
        _ => value.is_var(VarId::MOVER),
    }
}

fn cells_holding(pieces: &[PieceId], span: Span) -> Expr {
    let each = pieces.iter().map(|&id| piece(id, span).then(Term::Holding, Type::Region));
    let all = each.reduce(|all, more| all.with(Term::Union, more, Type::Region));
    all.unwrap_or_else(|| Expr::no_cells(span))
}

impl Checker<'_> {
    /// Whether a value of this type may stand for several pieces.
    pub(super) fn may_be_several(&self, ty: &Type) -> bool {
        *ty == Type::Kind || *ty == Type::Piece && self.code.pieces.players_have_kinds()
    }

    /// The result among `cases` for a kind or a player. `other` gives that for any other piece.
    fn by_case(
        &mut self,
        value: Expr,
        mut cases: Vec<(usize, Expr)>,
        other: impl FnOnce(Expr) -> Expr,
    ) -> Option<Expr> {
        if let Some(known) = value.as_int() {
            let own = cases.into_iter().find(|(case, _)| *case as i64 == known);
            return Some(own.map_or_else(|| other(value), |(_, result)| result));
        }
        let is_covered = value.ty == Type::Kind || is_player(&value);
        self.evaluate_once(value, |_, value| {
            let last = if is_covered { cases.pop()?.1 } else { other(value.clone()) };
            Some(cases.into_iter().rfold(last, |later, (case, result)| {
                let case = Expr::constant(Value::Int(case as i64), value.ty.clone(), value.span);
                choice(build::compare(value.clone(), Comparison::Equal, case), result, later)
            }))
        })
    }

    /// The same, where `result` is given a player's place in the turn order.
    fn by_player(&mut self, player: Expr, result: impl Fn(usize) -> Expr) -> Option<Expr> {
        let players = self.code.pieces.players.iter().enumerate();
        let cases: Vec<_> = players.map(|(seat, &id)| (id, result(seat))).collect();
        let (ty, span) = (cases.first()?.1.ty.clone(), player.span);
        if player.as_int().is_some_and(|id| !self.code.pieces.players.contains(&(id as usize))) {
            return self.fail(FaultKind::NotAPlayer.at(span).into());
        }
        self.by_case(player, cases, |_| Expr::new(Term::Fail(FaultKind::NotAPlayer), ty, span))
    }

    /// What `each` makes of the pieces that a kind, a player or a piece stands for.
    fn of_pieces(
        &mut self,
        value: Expr,
        each: impl Fn(&[PieceId]) -> Expr,
        other: impl FnOnce(Expr) -> Expr,
    ) -> Option<Expr> {
        let pieces = &self.code.pieces;
        let cases = match value.ty {
            Type::Kind => pieces.kinds.iter().map(|kind| each(&kind.pieces)).enumerate().collect(),
            _ => pieces.players.iter().map(|&id| (id, each(&pieces.standing_for(id)))).collect(),
        };
        self.by_case(value, cases, other)
    }

    /// The cells that hold a piece, or any of those of a kind or a player.
    pub(super) fn holding(&mut self, value: Expr) -> Option<Expr> {
        let (span, plain) = (value.span, |piece: Expr| piece.then(Term::Holding, Type::Region));
        if !self.may_be_several(&value.ty) {
            return Some(plain(value));
        }
        self.of_pieces(value, |pieces| cells_holding(pieces, span), plain)
    }

    /// The cells that hold the pieces of all the players but this one.
    pub(super) fn rivals(&mut self, player: Expr) -> Option<Expr> {
        let (pieces, span) = (self.code.pieces.clone(), player.span);
        if !pieces.players_have_kinds() {
            return Some(player.then(Term::Rivals, Type::Region));
        }
        self.by_player(player, |seat| {
            let others = pieces.players.iter().filter(|&&other| other != pieces.players[seat]);
            cells_holding(&others.flat_map(|&id| pieces.standing_for(id)).collect::<Vec<_>>(), span)
        })
    }

    /// Whether a code, or each code of a field, is among those of a value that may be several pieces.
    pub(super) fn holds_one_of(&mut self, content: Expr, value: Expr) -> Option<Expr> {
        let (span, is_field) = (value.span, content.ty.is_field());
        self.evaluate_once(content, |this, content| {
            let holds = |piece: Expr| {
                let ty = if is_field { content.ty.content() } else { content.ty.clone() };
                let compare = if is_field { build::field_compare } else { build::compare };
                let [low, high] = [
                    (Term::PieceLow as fn(Expr) -> Term, Comparison::AtLeast),
                    (Term::PieceHigh, Comparison::AtMost),
                ]
                .map(|(end, op)| compare(content.clone(), op, piece.clone().then(end, ty.clone())));
                let ty = low.ty.clone();
                low.with(if is_field { Term::Intersect } else { Term::And }, high, ty)
            };
            let any = |pieces: &[PieceId]| {
                let none = if is_field { Expr::no_cells(span) } else { Expr::bool(false, span) };
                pieces.iter().fold(none, |all, &id| {
                    let ty = all.ty.clone();
                    all.with(
                        if is_field { Term::Union } else { Term::Or },
                        holds(piece(id, span)),
                        ty,
                    )
                })
            };
            this.of_pieces(value, any, holds)
        })
    }

    /// A player's piece of the kind with this number.
    pub(super) fn piece_of(&mut self, player: Expr, kind: usize) -> Option<Expr> {
        let (pieces, span) = (self.code.pieces.kinds[kind].pieces.clone(), player.span);
        self.by_player(player, |seat| piece(pieces[seat], span))
    }

    /// What is written on the board for a kind: the mover's piece of it.
    pub(super) fn movers_piece(&mut self, kind: Expr) -> Option<Expr> {
        let (mover, kinds) = (self.var(VarId::MOVER, kind.span), self.code.pieces.kinds.len());
        let own = |number| Some((number, self.piece_of(mover.clone(), number)?));
        let cases = (0..kinds).map(own).collect::<Option<_>>()?;
        self.by_case(kind, cases, |_| unreachable!("every kind has a case"))
    }

    pub(super) fn name_of_kind(&mut self, kind: Expr) -> Option<Expr> {
        let names = self.code.pieces.kinds.iter().map(|own| Expr::text(&own.name, kind.span));
        let cases = names.enumerate().collect();
        self.by_case(kind, cases, |_| unreachable!("every kind has a case"))
    }

    /// The text for a value that may be a player, who has a name but no code, or else a piece.
    pub(super) fn name_or_code(&mut self, value: Expr) -> Option<Expr> {
        let pieces = &self.code.pieces;
        let name = |&id: &PieceId| (id, Expr::text(&pieces.all[id].name, value.span));
        let cases = pieces.players.iter().map(name).collect();
        self.by_case(value, cases, |piece| build::show(piece, false))
    }

    /// Whether a piece that is not known yet is sure not to be a player who has kinds.
    pub(super) fn is_sure_to_be_piece(&self, value: &Expr) -> bool {
        match value.term() {
            _ if !self.may_be_several(&value.ty) => true,
            Term::Const(id) => !self.code.pieces.players.contains(&(id.as_int() as usize)),
            Term::If { then, otherwise, .. } => {
                self.is_sure_to_be_piece(then) && self.is_sure_to_be_piece(otherwise)
            }
            Term::Let { body, .. } => self.is_sure_to_be_piece(body),
            _ => matches!(value.op(), Op::Fail(_)),
        }
    }

    /// Refuses a player who has kinds, where one piece is needed.
    pub(super) fn refuse_player(&mut self, value: &Expr) -> Option<()> {
        let pieces = &self.code.pieces;
        let is_known = value.as_int().is_some_and(|id| pieces.players.contains(&(id as usize)));
        if !pieces.players_have_kinds() || !(is_known || is_player(value)) {
            return Some(());
        }
        let player = self.quotable(value.span);
        let help = match pieces.kinds.first() {
            Some(kind) => format!("say which kind, as in `{player}.{}`", kind.name),
            None => "for a player who is a piece, list the same name after `pieces`".to_owned(),
        };
        self.fail(
            Diagnostic::error("type", "I need a piece here, but this is a player")
                .at(value.span, "this player is not one piece")
                .help(help),
        )
    }

    /// The players sit round the board, clockwise from the bottom, and face its middle.
    pub(super) fn forward(&mut self, player: Expr) -> Option<Expr> {
        const WAYS: [Cell; 4] =
            [Cell::new(-1, 0), Cell::new(0, 1), Cell::new(1, 0), Cell::new(0, -1)];
        let (seats, span) = (self.code.pieces.players.len(), player.span);
        if seats > 0 && 4 % seats != 0 {
            return self.fail(
                Diagnostic::error("wrong-place", "`forward` needs one, two or four players")
                    .at(span, format!("there are {seats}"))
                    .help("say which way each faces with a `def` of your own"),
            );
        }
        self.by_player(player, |seat| {
            Expr::constant(Value::Cell(WAYS[seat * 4 / seats]), Type::Direction, span)
        })
    }
}
