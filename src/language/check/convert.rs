//! Builds the conversions that [`converts`] allows, and explains those that it does not.

use super::Checker;
use super::build::{self, tuple, unknown};
use super::records::naming_advice;
use super::typing::converts;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Expr, MatchPart, Op, Reducer, Term, Type, Value, symbol};

impl Checker<'_> {
    pub(super) fn convert(&mut self, value: Expr, to: &Type) -> Option<Expr> {
        use Type::*;
        let (from, span) = (value.ty.clone(), value.span);
        if !converts(&from, to) {
            if *to == Unknown && !self.errors.is_empty() {
                return None;
            }
            let error = self.mismatch(&value, to);
            return self.fail(error);
        }
        Some(match (&from, to) {
            _ if from == *to => value,
            (Unknown, _) => build::never(to.clone(), span),
            (Piece | Kind, Region) => self.holding(value)?,
            (Piece, _) => {
                let code = self.piece_code(value)?;
                self.convert(code, to)?
            }
            (Cell, Region) | (Direction, Shape) => value.then(Term::Single, to.clone()),
            (Int, Symbol) | (Field, SymbolField) => self.retype(value, to),
            (Symbol, Int) | (SymbolField, Field) => value.then(Term::Number, to.clone()),
            (Symbol, Text) => build::show(value, false),
            (Text, Symbol) => self.parse_symbol(value)?,
            (Tuple(_), Region) => self.convert(value, &Cell)?.then(Term::Single, Region),
            (Tuple(_), Shape) => self.convert(value, &Direction)?.then(Term::Single, Shape),
            (Tuple(own), Cell | Direction) if own.is_triple() != self.code.has_layers => {
                return self.fail(super::layers::needs_three_numbers(to, span));
            }
            (Tuple(_), Cell | Direction) => {
                self.map_parts(value, &[Int, Int, Int], |this, parts| {
                    this.place(parts, to.clone(), span)
                })?
            }
            (Tuple(_), Tuple(types)) => {
                self.map_parts(value, types, |_, parts| tuple(parts, span).typed(to.clone()))?
            }
            (Map(..), Field | SymbolField) => self.map_entries(value, &Cell, &to.content(), to)?,
            (Map(..), Map(key, item)) => self.map_entries(value, key, item, to)?,
            (Set(_), Map(..)) => build::fold(Reducer::Map, Expr::steps([], span), to.clone()),
            (_, Region | Shape) => {
                self.fold_each(value, (Reducer::Union, to), |this, item| this.convert(item, to))?
            }
            (_, List(item)) => {
                self.fold_each(value, (Reducer::List, to), |this, own| this.convert(own, item))?
            }
            (_, Set(item)) => {
                self.fold_each(value, (Reducer::Set, to), |this, own| this.convert(own, item))?
            }
            _ => unknown(span),
        })
    }

    /// Converts each operand to the type beside it, and builds a node of type `result` from them.
    /// Every operand that does not fit is reported, not just the first.
    pub(super) fn apply<const N: usize>(
        &mut self,
        operands: [(Expr, Type); N],
        result: Type,
        term: impl FnOnce([Expr; N]) -> Term,
    ) -> Option<Expr> {
        let span = operands.first().map(|(operand, _)| operand.span)?;
        let converted = operands.map(|(operand, ty)| self.convert(operand, &ty));
        let converted: Vec<Expr> = converted.into_iter().flatten().collect();
        Some(Expr::new(term(converted.try_into().ok()?), result, span))
    }

    /// Gives a value another type that is stored in the same way. Anything but a constant is
    /// wrapped in a `Seq`, so that its own operation keeps its own type.
    fn retype(&mut self, value: Expr, to: &Type) -> Expr {
        match value.op() {
            Op::Const(_) => value.typed(to.clone()),
            _ => value.then(|value| Term::Seq { steps: vec![value] }, to.clone()),
        }
    }

    pub(super) fn content_type(&self) -> Type {
        if self.code.pieces.has_characters { Type::Symbol } else { Type::Int }
    }

    /// Converts a piece to its code. A piece that is known to have several codes is refused.
    pub(super) fn piece_code(&mut self, piece: Expr) -> Option<Expr> {
        self.refuse_player(&piece)?;
        let ty = self.content_type();
        let Some(id) = piece.as_int() else { return Some(piece.then(Term::PieceCode, ty)) };
        let kind = &self.code.pieces.all[id as usize];
        match kind.code() {
            Some(code) => Some(Expr::constant(Value::Int(code), ty, piece.span)),
            None => self.fail(
                Diagnostic::error("type", format!("`{}` has several codes", kind.name))
                    .at(piece.span, "one code is needed here")
                    .at(kind.span, "declared with a range")
                    .help("write the code that you mean, or `board[cell]` for what a cell holds"),
            ),
        }
    }

    fn parse_symbol(&mut self, text: Expr) -> Option<Expr> {
        match text.as_const().map(|literal| symbol::parse(literal.as_text())) {
            None => Some(text.then(Term::ParseSymbol, Type::Symbol)),
            Some(Some(code)) => Some(Expr::constant(Value::Int(code), Type::Symbol, text.span)),
            Some(None) => self.fail(
                Diagnostic::error("type", "a cell holds one character or one number")
                    .at(text.span, "this text is neither")
                    .help("to find a word, write a pattern such as `/\"C\" \"A\" \"T\"/ along E`"),
            ),
        }
    }

    /// Converts the parts of a tuple to `types`, and builds a new value from them.
    fn map_parts(
        &mut self,
        value: Expr,
        types: &[Type],
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Option<Expr> {
        let convert = |this: &mut Self, parts: Vec<Expr>| {
            let parts = parts.into_iter().zip(types).map(|(part, ty)| this.convert(part, ty));
            let parts = parts.collect::<Option<_>>()?;
            Some(build(this, parts))
        };
        if *value.op() == Op::MakeList {
            return convert(self, build::into_items(value));
        }
        self.evaluate_once(value, |this, whole| {
            let own = whole.ty.inner().into_iter().enumerate();
            convert(
                this,
                own.map(|(i, ty)| build::tuple_item(whole.clone(), i, ty.clone())).collect(),
            )
        })
    }

    /// Converts the keys and values of a map, and makes a map or a field of them.
    fn map_entries(&mut self, map: Expr, key: &Type, item: &Type, to: &Type) -> Option<Expr> {
        let reducer = if to.is_field() { Reducer::Field } else { Reducer::Map };
        if *map.op() == Op::Fold(Reducer::Map) {
            let entry = Type::Tuple([key.clone(), item.clone()].into());
            let span = map.span;
            let Term::Fold { mut body, .. } = map.into_term() else { unreachable!("it is a fold") };
            self.convert_yields(&mut body, &entry)?;
            return Some(build::fold(reducer, body, to.clone()).at(span));
        }
        self.evaluate_once(map, |this, map| {
            this.fold_each(map.clone(), (reducer, to), |this, own_key| {
                let own_item =
                    build::index(map.clone(), own_key.clone(), map.ty.inner()[1].clone());
                Some(tuple([this.convert(own_key, key)?, this.convert(own_item, item)?], map.span))
            })
        })
    }

    /// Converts every value that the body of a fold yields.
    pub(super) fn convert_yields(&mut self, loops: &mut Expr, to: &Type) -> Option<()> {
        let (is_yield, span) = (*loops.op() == Op::Yield, loops.span);
        match loops.operands_mut() {
            [value] if is_yield => {
                *value = self.convert(std::mem::replace(value, unknown(span)), to)?;
                Some(())
            }
            operands => {
                let mut steps = operands.iter_mut().filter(|operand| operand.ty == Type::Unit);
                steps.try_for_each(|step| self.convert_yields(step, to))
            }
        }
    }

    /// Converts a value to a collection that a `for` can walk directly.
    pub(super) fn walkable(&mut self, value: Expr) -> Option<Expr> {
        match &value.ty {
            ty if ty.item().is_some() => Some(value),
            Type::Unknown => None,
            Type::Piece | Type::Kind | Type::Cell => self.convert(value, &Type::Region),
            Type::Direction => self.convert(value, &Type::Shape),
            Type::Match => Some(build::match_part(value, MatchPart::Cells, Type::Region)),
            Type::Field | Type::SymbolField => {
                let (cells, list) = (Expr::all_cells(value.span), Type::list(value.ty.content()));
                Some(build::over(value, cells, list))
            }
            Type::Tuple(parts) if *value.op() == Op::MakeList && parts.names().is_none() => {
                let span = value.span;
                let (items, ty) = self.unify(build::into_items(value))?;
                Some(Expr::new(Term::MakeList { items }, Type::list(ty), span))
            }
            ty => self.fail(
                Diagnostic::error("type", format!("{ty} is not a collection"))
                    .at(value.span, format!("this is {ty}"))
                    .help(
                        "a collection is a region, a range such as `1..n`, a list, a set or a map",
                    ),
            ),
        }
    }

    /// The source at `span`, if it is short enough to quote in a hint.
    pub(super) fn quotable(&self, span: Span) -> &str {
        let written = self.source(span);
        if written.len() <= 30 && !written.contains('\n') { written } else { "..." }
    }

    /// The error for a value that does not convert, with advice for that pair of types.
    fn mismatch(&self, value: &Expr, wanted: &Type) -> Diagnostic {
        use Type::*;
        let x = self.quotable(value.span);
        let help = match (&value.ty, wanted) {
            (Region, Bool) if matches!(value.op(), Op::FieldCompare(_)) => {
                format!(
                    "this is the cells where it holds; ask `any({x})` or `all({x})`, or write to them: `{x} -> piece`"
                )
            }
            (List(_) | Set(_), Bool) => format!("ask whether it has any: `count({x}) > 0`"),
            (_, Direction | Shape)
                if super::built_in_values::is_direction(x) && value.ty != Direction =>
            {
                format!(
                    "your own `{x}` hides the direction; rename it, or write one such as `(-1, 0)`"
                )
            }
            (Map(..), Int) => {
                format!("for a value in each cell, write `field({x})`; or look one up")
            }
            (Region | Piece | Kind, Bool) => {
                format!("ask whether it has any: `any({x})`")
            }
            (Int | Symbol, Bool) => format!("compare it: `{x} != 0`"),
            (Region | List(_) | Set(_), Int) => format!("count it: `count({x})`"),
            (Region, Symbol | Field) => {
                format!("for ones and zeros, write `field({x})`; or `count({x})`")
            }
            (Bool, Int) => format!("`int({x})` is 1 if it holds, and 0 if not"),
            (Field | SymbolField, Int | Symbol) => match x.contains(' ') {
                true => format!("take one cell's value: `({x})[cell]`"),
                false => format!("take one cell's value: `{x}[cell]`"),
            },
            (List(_), Region) => format!("for all of their cells, write `union({x})`"),
            (Match, Region) => format!("for its cells, write `{x}.cells`"),
            (Shape | Direction, Region) => format!("put it somewhere: `{x} at cell`"),
            (Int | Symbol | Text, Region) => format!(
                "the cells that hold it are `(board == {x})`; `|` and `&` bind tighter than `==`"
            ),
            (Field | SymbolField, Region) => format!(
                "`|`, `&` and `over` bind tighter than comparisons, so bracket each: `({x} == 1)` is a region"
            ),
            (Bool, Region) => {
                "join conditions with `and` and `or`, and regions with `&` and `|`".into()
            }
            (Region | Piece | Kind, Cell) => format!("take one of its cells: `first({x})`"),
            (Shape, Direction) => format!("take its directions one at a time: `for d in {x}`"),
            (Tuple(parts), Cell | Direction | Region) if parts.names().is_some() => {
                "take one of its parts with `.`, or make a cell of two: `(row, col)`".into()
            }
            (_, Bool) => "a condition is a comparison, `any(...)`, `all(...)` or `x in y`".into(),
            (_, Cell) if self.code.has_layers => "a cell is `(layer, row, col)`".into(),
            (Tuple(parts), Cell | Direction | Region | Shape) if parts.len() == 3 => {
                "three numbers need a board with layers, such as `board 4 by 4 by 4`".into()
            }
            (_, Cell) => "a cell is `(row, col)` or a name such as `@c4`".into(),
            (_, Direction | Shape) => {
                "directions are `N`, `E | S`, `orthogonal`, `compass` and so on".into()
            }
            (_, Region) => "a region is a set of cells, such as a piece's name or `cells`".into(),
            (_, Text) => format!("put it in text with `\"{{{x}}}\"`"),
            (Text, Int) => {
                format!("read its digits with `int({x})`, or build text with `\"{{a}}{{b}}\"`")
            }
            _ => format!("write {wanted} here"),
        };
        Diagnostic::error("type", format!("I need {wanted} here, but this is {}", value.ty))
            .at(value.span, format!("this is {}", value.ty))
            .help(naming_advice(&value.ty, wanted).unwrap_or(help))
    }
}
