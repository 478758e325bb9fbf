//! Binary operators other than comparisons. What each means depends on its operands' types.

use super::Checker;
use super::build::{self, when, yielded};
use super::typing::{converts, is_coordinates, is_number, join_as_sets};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Expr, Op, Reducer, Term, Type, Value};
use crate::language::syntax::ast::{self, BinaryOp, ExprKind};

#[derive(Clone, Copy, PartialEq)]
enum SetOperator {
    Union,
    Intersect,
    Difference,
}

fn lists_cells(ty: &Type) -> bool {
    matches!(ty, Type::List(item) if **item == Type::Cell || is_coordinates(item))
}

impl Checker<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        match op {
            BinaryOp::And | BinaryOp::Or => self.logical(op == BinaryOp::And, left, right, span),
            BinaryOp::Otherwise => {
                self.check_fallback(right);
                let (value, fallback) = (self.expr(left), self.expr(right));
                self.otherwise(value, fallback, span)
            }
            BinaryOp::Compare(comparison) => self.comparison_chain(left, comparison, right, span),
            _ => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.operator(op, left, right, span)
            }
        }
    }

    fn logical(
        &mut self,
        both: bool,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        let sides = [self.expr(left), self.expr(right)];
        let (word, sign) = if both { ("and", "&") } else { ("or", "|") };
        if sides.iter().all(|side| matches!(side.ty, Type::Region | Type::Piece | Type::Kind)) {
            return self.fail(
                Diagnostic::error("type", format!("`{word}` joins conditions, but these are regions"))
                    .at(span, "both sides are sets of cells")
                    .help(format!("`a {sign} b` joins regions; `any(a) {word} any(b)` asks whether they have cells")),
            );
        }
        let [left, right] = sides.map(|side| {
            let never = build::never(Type::Bool, side.span);
            self.convert(side, &Type::Bool).unwrap_or(never)
        });
        let term = if both { Term::And(left, right) } else { Term::Or(left, right) };
        Some(Expr::new(term, Type::Bool, span))
    }

    /// Refuses `counts[key] otherwise 0 + 1`, which looks as if it added 1 to any count, but adds
    /// it only to the fallback.
    fn check_fallback(&mut self, fallback: &ast::Expr) {
        let mut first = fallback;
        while let ExprKind::Binary(
            BinaryOp::Arithmetic(Arithmetic::Add | Arithmetic::Subtract),
            left,
            _,
        ) = &first.kind
        {
            first = left;
        }
        if first.span != fallback.span && self.source(first.span).parse::<i64>().is_ok() {
            let (number, sum) = (self.source(first.span), self.source(fallback.span));
            self.report(
                Diagnostic::error("syntax", "this needs brackets to show what the fallback is")
                    .at(fallback.span, "all of this would be the fallback")
                    .help(format!(
                        "write `(x otherwise {number}){}`, or `x otherwise ({sum})`",
                        &sum[number.len()..]
                    )),
            );
        }
    }

    fn otherwise(&mut self, value: Expr, fallback: Expr, span: Span) -> Option<Expr> {
        if value.ty.is_field() {
            let (value, fallback) = self.field_operands(value, fallback)?;
            let ty = value.ty.clone();
            // A field that is missing as a whole counts as one with no value in any cell.
            let gaps = build::fold(Reducer::Field, Expr::steps([], span), ty.clone());
            let value = value.with(Term::Otherwise, gaps, ty.clone());
            return Some(Expr::new(Term::FillMissing { field: value, fallback }, ty, span));
        }
        let ([value, fallback], ty) = self.unify_branches(value, fallback)?;
        Some(Expr::new(Term::Otherwise(value, fallback), ty, span))
    }

    pub(super) fn operator(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Option<Expr> {
        if left.ty == Type::Unknown || right.ty == Type::Unknown {
            return None;
        }
        let has_bits = [&left.ty, &right.ty].into_iter().all(|ty| is_number(ty) || ty.is_field());
        let value = match op {
            BinaryOp::In => self.membership(left, right, span)?,
            BinaryOp::NotIn => {
                self.membership(left, right, span).map(super::comparisons::negated)?
            }
            BinaryOp::Range if left.ty == Type::Text => self.characters(&left, &right)?,
            BinaryOp::Range => {
                self.apply([(left, Type::Int), (right, Type::Int)], Type::Range, |[low, high]| {
                    Term::Range { low, high }
                })?
            }
            BinaryOp::Over => self.over(left, right)?,
            BinaryOp::At => {
                let place =
                    if converts(&right.ty, &Type::Cell) { Type::Cell } else { Type::Region };
                self.apply(
                    [(left, Type::Shape), (right, place)],
                    Type::Region,
                    |[shape, origins]| Term::At { shape, origins },
                )?
            }
            BinaryOp::Union if has_bits => self.arithmetic(Arithmetic::BitOr, left, right, span)?,
            BinaryOp::Intersect if has_bits => {
                self.arithmetic(Arithmetic::BitAnd, left, right, span)?
            }
            BinaryOp::Xor if has_bits => self.arithmetic(Arithmetic::BitXor, left, right, span)?,
            BinaryOp::Xor => self.in_just_one(left, right)?,
            BinaryOp::Union => self.set_operator(SetOperator::Union, left, right)?,
            BinaryOp::Intersect => self.set_operator(SetOperator::Intersect, left, right)?,
            BinaryOp::Arithmetic(op) => self.arithmetic(op, left, right, span)?,
            _ => unreachable!("`binary` takes the operators that may skip an operand"),
        };
        Some(value.at(span))
    }

    /// Lists the values of a field in a region, in reading order, or at a list of cells, in its
    /// order.
    fn over(&mut self, field: Expr, cells: Expr) -> Option<Expr> {
        let ty = if field.ty.is_field() { field.ty.clone() } else { Type::Field };
        let list = Type::list(ty.content());
        if !lists_cells(&cells.ty) {
            return self.apply([(field, ty), (cells, Type::Region)], list, |[field, region]| {
                Term::Over { field, region }
            });
        }
        let field = self.convert(field, &ty)?;
        self.evaluate_field_once(field, |this, field| {
            this.fold_each(cells, (Reducer::List, &list), |this, cell| {
                let cell = this.convert(cell, &Type::Cell)?;
                let span = cell.span;
                Some(build::index(field, cell, ty.content()).at(span))
            })
        })
    }

    /// Evaluates a field once, unless it is the board. Its cells are read in place, as putting it
    /// in a variable would copy all of them.
    fn evaluate_field_once(
        &mut self,
        field: Expr,
        body: impl FnOnce(&mut Self, Expr) -> Option<Expr>,
    ) -> Option<Expr> {
        if *field.op() == Op::Board { body(self, field) } else { self.evaluate_once(field, body) }
    }

    /// The cells of a list that are in a region, or that are not, still in their order.
    fn filter_cells(&mut self, cells: Expr, region: Expr, inside: bool) -> Option<Expr> {
        let (list, region) = (Type::list(Type::Cell), self.on_board(region, &Type::Region)?);
        let (cells, region) = (self.convert(cells, &list)?, self.convert(region, &Type::Region)?);
        self.evaluate_once(region, |this, region| {
            let loops = this.loop_over(cells, |_, cell| {
                let is_in = build::contains(region, cell.clone());
                Some(when(
                    if inside { is_in } else { is_in.then(Term::Not, Type::Bool) },
                    yielded(cell),
                ))
            })?;
            Some(build::fold(Reducer::List, loops, list))
        })
    }

    /// `"a".."z"` is the list of those characters.
    fn characters(&mut self, low: &Expr, high: &Expr) -> Option<Expr> {
        let character = |end: &Expr| {
            end.as_const().filter(|_| end.ty == Type::Text)?.as_text().parse::<char>().ok()
        };
        let Some((first, last)) = character(low).zip(character(high)) else {
            return self.fail(
                Diagnostic::error("type", "a range of text runs from one character to another")
                    .at(low.span.to(high.span), "these are not two characters in quotes")
                    .help("for example `\"a\"..\"z\"`"),
            );
        };
        // A character takes far less room than an expression, and there may be a million.
        let help = "a range of text is a list; name a long one once, with `def`";
        self.spend((first..=last).count() / 16, low.span.to(high.span), help)?;
        let characters = (first..=last).map(|c| Value::Text(c.to_string().into()));
        Some(Expr::constant(Value::list(characters), Type::list(Type::Text), low.span))
    }

    fn set_operator(&mut self, op: SetOperator, left: Expr, right: Expr) -> Option<Expr> {
        let is_shape = |ty: &Type| matches!(ty, Type::Shape | Type::Direction);
        let ty = match join_as_sets(&left.ty, &right.ty) {
            Some(ty @ Type::Set(_)) => ty,
            Some(ty)
                if op == SetOperator::Union && (ty.is_matches() || matches!(ty, Type::Map(..))) =>
            {
                ty
            }
            Some(ty @ (Type::Int | Type::Bool)) => {
                let help = match ty {
                    Type::Bool => "join conditions with `and` and `or`",
                    _ => "`|` and `&` bind tighter than `==` and `<`, so bracket each comparison",
                };
                return self.fail(
                    Diagnostic::error(
                        "type",
                        format!(
                            "`|` and `&` join two regions or two numbers, not {} and {}",
                            left.ty, right.ty
                        ),
                    )
                    .at(left.span, format!("this is {}", left.ty))
                    .help(help),
                );
            }
            _ if is_shape(&left.ty)
                || is_shape(&right.ty) && !converts(&left.ty, &Type::Region) =>
            {
                Type::Shape
            }
            _ if is_shape(&right.ty) && is_coordinates(&left.ty) => Type::Shape,
            _ => Type::Region,
        };
        if ty == Type::Region && op != SetOperator::Union && lists_cells(&left.ty) {
            return self.filter_cells(left, right, op == SetOperator::Intersect);
        } else if ty == Type::Region && op == SetOperator::Intersect && lists_cells(&right.ty) {
            return self.filter_cells(right, left, true);
        }
        let (left, right) = (self.on_board(left, &ty)?, self.on_board(right, &ty)?);
        self.apply([(left, ty.clone()), (right, ty.clone())], ty, |[left, right]| match op {
            SetOperator::Union => Term::Union(left, right),
            SetOperator::Intersect => Term::Intersect(left, right),
            SetOperator::Difference => Term::Difference(left, right),
        })
    }

    /// `a ^ b` for regions, shapes and sets.
    fn in_just_one(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        if left.ty == Type::Bool {
            return self.fail(
                Diagnostic::error("type", "`^` takes numbers or sets, but this is a condition")
                    .at(left.span, "this is true or false")
                    .help("`a != b` says that just one of two conditions holds"),
            );
        }
        self.evaluate_once(left, |this, left| {
            this.evaluate_once(right, |this, right| {
                let either = this.set_operator(SetOperator::Union, left.clone(), right.clone())?;
                let both = this.set_operator(SetOperator::Intersect, left, right)?;
                this.set_operator(SetOperator::Difference, either, both)
            })
        })
    }

    fn on_board(&mut self, value: Expr, wanted: &Type) -> Option<Expr> {
        if *wanted == Type::Region && is_coordinates(&value.ty) {
            self.cell(value)
        } else {
            Some(value)
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        op: Arithmetic,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Option<Expr> {
        use Arithmetic::{Add, Multiply, Subtract};
        use Type::*;
        let is_place = |ty: &Type| matches!(ty, Cell | Direction) || is_coordinates(ty);
        let is_set =
            |ty: &Type| matches!(ty, Region | Piece | Kind | Cell | Shape | Direction | Set(_));
        let value = match (op, &left.ty, &right.ty) {
            (_, a, b) if a.is_field() || b.is_field() => {
                let kind = |ty: &Type| if ty.is_field() { Field } else { Int };
                let (left_type, right_type) = (kind(a), kind(b));
                self.apply([(left, left_type), (right, right_type)], Field, |[left, right]| {
                    Term::FieldArithmetic { op, left, right }
                })?
            }
            (Add, Direction, Cell) => {
                self.apply([(right, Cell), (left, Direction)], Cell, |[start, direction]| {
                    Term::Step(start, direction)
                })?
            }
            (Add, a, b) if is_place(a) && is_place(b) => {
                let ty = if *a == Direction { Direction } else { Cell };
                self.apply([(left, ty.clone()), (right, Direction)], ty, |[start, direction]| {
                    Term::Step(start, direction)
                })?
            }
            (Subtract, a, Cell) if is_place(a) => {
                let left = self.convert(left, &Cell)?;
                self.by_coordinates(Subtract, left, right, span)?
            }
            (Subtract, a, b) if is_place(a) && is_place(b) => {
                let right = self.negate(right, span)?;
                self.arithmetic(Add, left, right, span)?
            }
            (Subtract, a, b) if (is_set(a) || converts(a, &Region)) && !is_number(b) => {
                self.set_operator(SetOperator::Difference, left, right)?
            }
            (Multiply, Direction, b) if is_number(b) => {
                self.by_coordinates(op, left, right, span)?
            }
            (Multiply, a, Direction) if is_number(a) => {
                self.by_coordinates(op, left, right, span)?
            }
            (Multiply, a, b)
                if is_coordinates(a) && is_number(b) || is_number(a) && is_coordinates(b) =>
            {
                let [left, right] = [left, right].map(|side| {
                    if is_coordinates(&side.ty) {
                        self.convert(side, &Direction)
                    } else {
                        Some(side)
                    }
                });
                self.by_coordinates(op, left?, right?, span)?
            }
            (Multiply, List(_), Int) => self.evaluate_once(left, |this, list| {
                let turns = build::range(Expr::int(1, span), right);
                let loops = this.loop_over(turns, |this, _| {
                    this.loop_over(list.clone(), |_, item| Some(yielded(item)))
                })?;
                Some(build::fold(Reducer::List, loops, list.ty))
            })?,
            (Add, Text, _) | (Add, Symbol, Text) => {
                self.apply([(left, Text), (right, Text)], Text, |parts| Term::Concat {
                    parts: parts.into(),
                })?
            }
            (Add, List(_), List(_) | Range) => {
                let (lists, ty) = self.unify(vec![left, right])?;
                Expr::new(Term::Concat { parts: lists }, ty, span)
            }
            (Add, Region | Piece | Kind, Region | Piece | Kind | Cell) => {
                return self.fail(
                    Diagnostic::error("type", "regions are not added with `+`")
                        .at(span, "both sides are sets of cells")
                        .help("`a | b` is the cells of either; `count(a) + count(b)` is a number"),
                );
            }
            _ => {
                self.note_piece_as_number(&left);
                self.note_piece_as_number(&right);
                self.apply([(left, Int), (right, Int)], Int, |[left, right]| Term::Arithmetic {
                    op,
                    left,
                    right,
                })?
            }
        };
        Some(value.at(span))
    }

    pub(super) fn note_piece_as_number(&mut self, value: &Expr) {
        if value.ty == Type::Piece && value.as_const().is_some() {
            self.usage.pieces_as_numbers.push(value.span);
        }
    }

    /// The direction got by applying `op` to each coordinate.
    fn by_coordinates(
        &mut self,
        op: Arithmetic,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Option<Expr> {
        self.evaluate_once(left, |this, left| {
            this.evaluate_once(right, |this, right| {
                let [left, right] = [left, right].map(|side| match is_number(&side.ty) {
                    true => vec![side; 3],
                    false => this.coordinates(&side),
                });
                let pairs = left.into_iter().zip(right);
                let parts = pairs.map(|(a, b)| this.arithmetic(op, a, b, span));
                let parts = parts.collect::<Option<_>>()?;
                Some(this.place(parts, Type::Direction, span))
            })
        })
    }

    pub(super) fn negate(&mut self, value: Expr, span: Span) -> Option<Expr> {
        match (&value.ty, value.as_int()) {
            (Type::Int, Some(number)) if number != i64::MIN => Some(Expr::int(-number, span)),
            (Type::Shape, _) => self.rotate(value, Expr::int(2, span)),
            (ty, _) if converts(ty, &Type::Direction) => self.rotate(value, Expr::int(2, span)),
            _ => self.arithmetic(Arithmetic::Subtract, Expr::int(0, span), value, span),
        }
    }

    /// Converts a field and the other operand, a field or a single value, to one kind of content.
    pub(super) fn field_operands(&mut self, field: Expr, other: Expr) -> Option<(Expr, Expr)> {
        let has_symbols = |ty: &Type| matches!(ty, Type::SymbolField | Type::Symbol | Type::Text);
        let symbols = has_symbols(&field.ty)
            || has_symbols(&other.ty)
            || other.ty == Type::Piece && self.code.pieces.has_characters;
        let ty = if symbols { Type::SymbolField } else { Type::Field };
        let other_ty = if other.ty.is_field() { ty.clone() } else { ty.content() };
        Some((self.convert(field, &ty)?, self.convert(other, &other_ty)?))
    }
}
