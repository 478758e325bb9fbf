//! Comparisons and `in`. On a field they give a region; on anything else, true or false.

use super::Checker;
use super::build::{self, complement, yielded};
use super::typing::{converts, is_number, join, join_as_sets};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Comparison, Expr, Op, Reducer, Term, Type, Value, symbol};
use crate::language::syntax::ast::{self, BinaryOp, ExprKind, Form};

fn is_set(ty: &Type) -> bool {
    matches!(ty, Type::Region | Type::Shape | Type::Set(_))
}

pub fn negated(test: Expr) -> Expr {
    if test.ty == Type::Region { complement(test) } else { test.then(Term::Not, Type::Bool) }
}

impl Checker<'_> {
    /// `a < b < c` means `a < b and b < c`, as in Python.
    pub(super) fn comparison_chain(
        &mut self,
        mut left: &ast::Expr,
        last: Comparison,
        right: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        let mut links = vec![(last, right)];
        while let ExprKind::Binary(BinaryOp::Compare(comparison), earlier, middle) = &left.kind {
            links.push((*comparison, middle));
            left = earlier;
        }
        let first = self.known(left);
        let links: Vec<_> =
            links.iter().rev().map(|(op, side)| Some((*op, self.right_side(side)?))).collect();
        self.compare_in_turn(first?, &links.into_iter().collect::<Option<Vec<_>>>()?, span)
    }

    /// Refuses `row == 1 | col == 2` and `x == 1 | 2`, which would compare with the bits of two
    /// numbers joined.
    fn right_side(&mut self, source: &ast::Expr) -> Option<Expr> {
        let side = self.known(source)?;
        let is_joined =
            matches!(source.kind, ExprKind::Binary(BinaryOp::Union | BinaryOp::Intersect, ..));
        if !is_joined || !matches!(side.ty, Type::Int | Type::Field) {
            return Some(side);
        }
        self.fail(Diagnostic::error("type", "`|` and `&` bind tighter than `==` and `<`")
.at(source.span, "this would join the bits of two numbers")
.help("bracket each comparison, as in `(row == 1) | (col == 2)`; or this, if you mean bits"))
    }

    /// Compares `left` with the first link, that with the next, and so on. Each value in the middle
    /// is evaluated once.
    fn compare_in_turn(
        &mut self,
        left: Expr,
        links: &[(Comparison, Expr)],
        span: Span,
    ) -> Option<Expr> {
        let ((op, right), rest) = links.split_first()?;
        if rest.is_empty() {
            return self.compare(*op, left, right.clone(), span);
        }
        self.evaluate_once(right.clone(), |this, middle| {
            let first = this.compare(*op, left, middle.clone(), span)?;
            let second = this.compare_in_turn(middle, rest, span)?;
            this.conjunction(first, second)
        })
    }

    /// Joins two comparisons, which are conditions or regions, so that both must hold.
    fn conjunction(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        let ty = a.ty.clone();
        let term = if ty == Type::Region { Term::Intersect } else { Term::And };
        self.apply([(a, ty.clone()), (b, ty.clone())], ty, |[a, b]| term(a, b))
    }

    fn compare(&mut self, op: Comparison, left: Expr, right: Expr, span: Span) -> Option<Expr> {
        use Type::*;
        let is_content = |ty: &Type| is_number(ty) || ty.is_field();
        let as_sets = join_as_sets(&left.ty, &right.ty);
        let left = self.counted_past(&left, &right).unwrap_or(left);
        let right = self.counted_past(&right, &left).unwrap_or(right);
        for (piece, other) in [(&left, &right), (&right, &left)] {
            // What a cell holds, or a number from the input, may well be compared with a piece.
            let is_amount =
                other.as_const().is_some() || !op.is_equality() && *other.op() != Op::Index;
            if other.ty == Int && is_amount || other.ty == Piece && !op.is_equality() {
                self.note_piece_as_number(piece);
            }
        }
        let value = match (&left.ty, &right.ty) {
            (Piece, Piece) | (Kind, Kind)
                if !op.is_equality() && left.as_const().and(right.as_const()).is_some() =>
            {
                return self.fail(
                    Diagnostic::error("type", "one piece is not less than another")
                        .at(span, "these are pieces")
                        .help("compare how many there are, as in `count(a) < count(b)`"),
                );
            }
            (a, Piece | Kind) if is_content(a) && op.is_equality() => {
                let holds = self.holds_piece(left, right)?;
                if op == Comparison::Equal { holds } else { negated(holds) }
            }
            (Piece | Kind, b) if is_content(b) && op.is_equality() => {
                self.compare(op, right, left, span)?
            }
            (a, b) if !a.is_field() && b.is_field() => {
                self.compare(op.mirrored(), right, left, span)?
            }
            // When a digit is compared with a character, it counts as a character too.
            (Symbol | SymbolField, Text) | (Text, Symbol) if !op.is_equality() => {
                let [left, right] = [left, right].map(|side| self.ordinal(side));
                self.compare(op, left?, right?, span)?
            }
            (a, b) if a.is_field() => {
                // A character is neither larger nor smaller than a number, so it has no value here.
                let by_number = !op.is_equality() && matches!(b, Int | Field);
                let left = if by_number { self.convert(left, &Field)? } else { left };
                let (left, right) = self.field_operands(left, right)?;
                self.check_code(&left, &right)?;
                build::field_compare(left, op, right)
            }
            (Cell, Piece | Kind | Region) | (Piece | Kind | Region, Cell) => {
                return self.fail(
                    Diagnostic::error("type", "a cell is a place, not what stands on it")
                        .at(span, "this compares a cell with a set of cells")
                        .help("ask `cell in piece`, or compare `board[cell]`"),
                );
            }
            (a, b) if !op.is_equality() && [a, b].into_iter().chain(&as_sets).any(is_set) => {
                self.subset(op, left, right, span)?
            }
            (List(_) | Map(..), Map(..)) | (Map(..), List(_)) if !op.is_equality() => {
                self.subset(op, left, right, span)?
            }
            (a, b) => {
                let common = match (a, b) {
                    (Symbol, Int) | (Int, Symbol) if !op.is_equality() => Int,
                    (Symbol, Text) if right.as_const().is_some() => Symbol,
                    (Text, Symbol) if left.as_const().is_some() => Symbol,
                    (Range, Range) => Type::list(Int),
                    (Set(_), Set(_)) if as_sets == Some(Region) => Region,
                    (List(_) | Set(_), Map(..)) | (Map(..), List(_) | Set(_))
                        if as_sets.is_none() && converts(a, &Region) && converts(b, &Region) =>
                    {
                        Region
                    }
                    _ => join(a, b)
                        .unwrap_or_else(|| if is_number(b) { b.clone() } else { a.clone() }),
                };
                let test = self.apply(
                    [(left, common.clone()), (right, common)],
                    Bool,
                    |[left, right]| Term::Compare { op, left, right },
                )?;
                if let Term::Compare { left, right, .. } = test.term()
                    && let Term::Index { collection, .. } = left.term()
                {
                    self.check_code(collection, right);
                }
                test
            }
        };
        Some(value.at(span))
    }

    /// Refuses a character that the board can never hold.
    pub(super) fn check_code(&mut self, field: &Expr, code: &Expr) -> Option<()> {
        let is_board = |e: &Expr| *e.op() == Op::Board;
        let on_board = is_board(field)
            || matches!(field.term(), Term::Seq { steps } if steps.iter().all(is_board));
        let pieces = &self.code.pieces;
        match code.as_int().filter(|&code| code < symbol::LEAST_NUMBER) {
            Some(value) if on_board && pieces.with_code(value).is_none() => {
                self.fail(self.no_such_code(value, code.span))
            }
            _ => Some(()),
        }
    }

    pub(super) fn no_such_code(&self, code: i64, span: Span) -> Diagnostic {
        let pieces = &self.code.pieces;
        let help = match pieces.are_declared() {
            true => format!("a cell holds {}", pieces.describe(0..pieces.all.len())),
            false => "this board holds numbers; declare its characters with `pieces`".to_owned(),
        };
        Diagnostic::error(
            "no-such-piece",
            format!("no piece has the code `{}`", symbol::text(code)),
        )
        .at(span, "the board cannot hold this")
        .help(help)
    }

    /// Whether a code, or each code of a field, is one of a piece's.
    fn holds_piece(&mut self, content: Expr, piece: Expr) -> Option<Expr> {
        if *content.op() == Op::Board {
            return self.holding(piece);
        } else if piece.ty == Type::Kind || !self.is_sure_to_be_piece(&piece) {
            return self.holds_one_of(content, piece);
        }
        let compare = if content.ty.is_field() { build::field_compare } else { build::compare };
        let code_type =
            if content.ty.is_field() { content.ty.content() } else { content.ty.clone() };
        if let Some(code) = piece.as_int().and_then(|id| self.code.pieces.all[id as usize].code()) {
            let code = Expr::constant(Value::Int(code), code_type, piece.span);
            return Some(compare(content, Comparison::Equal, code));
        }
        self.evaluate_once(content, |this, content| {
            this.evaluate_once(piece, |this, piece| {
                let low = piece.clone().then(Term::PieceLow, code_type.clone());
                let high = piece.then(Term::PieceHigh, code_type);
                let not_below = compare(content.clone(), Comparison::AtLeast, low);
                this.conjunction(not_below, compare(content, Comparison::AtMost, high))
            })
        })
    }

    /// The items of a list or the keys of a map as a set, and any other value as it is.
    fn as_set(&mut self, value: Expr) -> Option<Expr> {
        let (Type::List(_) | Type::Map(..)) = value.ty else { return Some(value) };
        let item = value.ty.item()?;
        let loops = self.loop_over(value, |_, item| Some(yielded(item)))?;
        self.collect_yields(Form::Set, loops, item)
    }

    fn subset(&mut self, op: Comparison, left: Expr, right: Expr, span: Span) -> Option<Expr> {
        // A map stands for the set of its keys, so a list that is compared with one is a set too.
        let has_map = [&left, &right].iter().any(|side| matches!(side.ty, Type::Map(..)));
        let (left, right) = match has_map {
            true => (self.as_set(left)?, self.as_set(right)?),
            false => (left, right),
        };
        let Some(ty) = join_as_sets(&left.ty, &right.ty) else {
            return match (is_number(&left.ty), is_number(&right.ty)) {
                (true, _) => self.convert(right, &Type::Int),
                (_, true) => self.convert(left, &Type::Int),
                _ => self.unify(vec![left, right]).and(None),
            };
        };
        let (part, whole) = match op {
            Comparison::AtMost => (left, right),
            Comparison::AtLeast => (right, left),
            _ => {
                return self.fail(
                    Diagnostic::error("type", "one set is not less than another")
                        .at(span, "these are sets")
                        .help("`a <= b` says that all of `a` is in `b`; or compare `count(a)`"),
                );
            }
        };
        let outside =
            self.apply([(part, ty.clone()), (whole, ty.clone())], ty, |[left, right]| {
                Term::Difference(left, right)
            })?;
        Some(negated(outside.at(span).then(Term::NonEmpty, Type::Bool)))
    }

    pub(super) fn membership(&mut self, item: Expr, collection: Expr, span: Span) -> Option<Expr> {
        let mut collection = self.walkable(collection)?;
        // A cell is looked for among the cells that the pieces hold.
        if collection.ty.item().is_some_and(|own| own.is_piece_or_kind())
            && converts(&item.ty, &Type::Cell)
        {
            collection =
                self.as_set(collection).and_then(|set| self.convert(set, &Type::Region))?;
        }
        let own = collection.ty.item()?;
        let is_stored =
            matches!((collection.op(), &collection.ty), (Op::Var(_), Type::Map(..) | Type::Set(_)));
        if let Some(piece) = self.named_piece(&item).filter(|_| is_stored && own == Type::Piece) {
            return self.fail(
                Diagnostic::error("type", "this looks for the piece itself, wherever it stands")
                    .at(item.span, "this is always the same")
                    .help(format!(
                        "for the cells that hold it, write `({piece} & cells)` here and as the key"
                    )),
            );
        }
        if item.ty.is_field()
            && let Term::Range { low, high } = collection.term()
        {
            let (low, high) = (low.clone(), high.clone());
            return self.compare_in_turn(
                low,
                &[(Comparison::AtMost, item), (Comparison::AtMost, high)],
                span,
            );
        }
        if own == Type::Unknown {
            // After an error, a field's test may have been meant as a region.
            let is_doubtful = item.ty.is_field() && !self.errors.is_empty();
            return (!is_doubtful).then(|| Expr::bool(false, span));
        }
        if collection.ty == Type::Text {
            return self.apply(
                [(collection, Type::Text), (item, Type::Text)],
                Type::Bool,
                |[collection, item]| Term::Contains { collection, item },
            );
        }
        let is_direct = matches!(collection.ty, Type::Range | Type::Region | Type::Shape)
            && !item.ty.is_field();
        if is_direct
            || join(&item.ty, &own).as_ref() == Some(&own)
                && converts(&item.ty, &own)
                && item.ty != Type::Piece
        {
            let item = self.convert(item, &own)?;
            return Some(Expr::new(Term::Contains { collection, item }, Type::Bool, span));
        }
        let result = match item.ty.is_field() {
            true => (Reducer::Union, &Type::Region),
            false => (Reducer::Any, &Type::Bool),
        };
        self.evaluate_once(item, |this, item| {
            this.fold_each(collection, result, |this, one| {
                this.compare(Comparison::Equal, item, one, span)
            })
        })
    }
}
