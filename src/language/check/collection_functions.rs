//! The built-in functions on numbers, text and collections, other than the reductions.

use super::Checker;
use super::build::{self, one_if, yielded};
use super::typing::{converts, is_number};
use crate::diagnostic::Span;
use crate::ir::{Arithmetic, Cell, Comparison, Expr, Reducer, Term, Type, Value};

impl Checker<'_> {
    pub(super) fn absolute(&mut self, value: Expr, span: Span) -> Option<Expr> {
        self.evaluate_once(value, |this, value| {
            let value = if value.ty.is_field() { value } else { this.convert(value, &Type::Int)? };
            let negative = this.negate(value.clone(), span)?;
            this.arithmetic(Arithmetic::Greatest, value, negative, span)
        })
    }

    /// A region as ones and zeros, or a map from cells as a field.
    pub(super) fn field_of(&mut self, value: Expr, span: Span) -> Option<Expr> {
        if matches!(value.ty, Type::Region | Type::Piece | Type::Kind) {
            let itself = Expr::constant(Value::cells([Cell::default()]), Type::Shape, span);
            return self.neighbours(value, itself);
        } else if value.ty == Type::Set(Type::Unknown.into()) {
            return Some(build::fold(Reducer::Field, Expr::steps([], span), Type::Field));
        }
        let holds_numbers = value.ty != Type::SymbolField
            && value.ty.inner().last().is_none_or(|item| **item == Type::Int);
        self.convert(value, if holds_numbers { &Type::Field } else { &Type::SymbolField })
    }

    pub(super) fn number_of(&mut self, value: Expr) -> Option<Expr> {
        match value.ty {
            Type::Bool => Some(one_if(value)),
            Type::Text => {
                Some(value.then(Term::ParseSymbol, Type::Symbol).then(Term::Number, Type::Int))
            }
            Type::Field | Type::SymbolField => self.convert(value, &Type::Field),
            _ => Some(self.convert(value, &Type::Symbol)?.then(Term::Number, Type::Int)),
        }
    }

    /// The Unicode number of a character, or of each character of a field.
    pub(super) fn ordinal(&mut self, value: Expr) -> Option<Expr> {
        let (from, to) = match value.ty.is_field() {
            true => (Type::SymbolField, Type::Field),
            false => (Type::Symbol, Type::Int),
        };
        Some(self.convert(value, &from)?.then(Term::Ordinal, to))
    }

    /// The items as a list, in the order that `order` gives them.
    pub(super) fn reordered(&mut self, items: Expr, order: fn(Expr) -> Term) -> Option<Expr> {
        let list = self.as_list(items)?;
        let ty = list.ty.clone();
        Some(list.then(order, ty))
    }

    pub(super) fn distinct(&mut self, items: Expr, span: Span) -> Option<Expr> {
        let list = self.as_list(items)?;
        self.evaluate_once(list, |this, list| {
            // This is a set even of cells, as a region would drop those off the board.
            let set = (Reducer::Set, &Type::Set(list.ty.item()?.into()));
            let different = this.fold_each(list.clone(), set, |_, item| Some(item))?;
            let (different, all) = (build::count(&different), build::count(&list));
            Some(build::compare(different, Comparison::Equal, all).at(span))
        })
    }

    pub(super) fn enumerate(&mut self, items: Expr, span: Span) -> Option<Expr> {
        let list = self.as_list(items)?;
        self.evaluate_once(list, |this, list| {
            let count = list.clone().then(Term::Len, Type::Int);
            this.zip(vec![build::range(Expr::int(0, span), count), list])
        })
    }

    pub(super) fn joined(&mut self, items: Expr, separator: Expr) -> Option<Expr> {
        let (items, list) = (self.walkable(items)?, Type::list(Type::Text));
        let texts = self.fold_each(items, (Reducer::List, &list), |this, item| {
            this.printed_text(item, false)
        })?;
        self.apply([(texts, list), (separator, Type::Text)], Type::Text, |[texts, separator]| {
            Term::Join { texts, separator }
        })
    }

    pub(super) fn split(&mut self, text: Expr, separator: Option<Expr>) -> Option<Expr> {
        let (text, list) = (self.convert(text, &Type::Text)?, Type::list(Type::Text));
        let Some(separator) = separator else { return Some(text.then(Term::Words, list)) };
        let separator = self.convert(separator, &Type::Text)?;
        Some(text.with(|text, separator| Term::Split { text, separator }, separator, list))
    }

    pub(super) fn picks(&mut self, lists: Expr) -> Option<Expr> {
        let lists = self.as_list(lists)?;
        // A stand-in for one of the inner collections shows what type of list each becomes.
        let inner = build::never(lists.ty.item()?, lists.span);
        let ty = Type::list(self.as_list(inner)?.ty);
        Some(self.convert(lists, &ty)?.then(Term::Picks, ty))
    }

    /// Choices from a region are regions, and all others are lists.
    pub(super) fn choose(&mut self, count: Expr, items: Expr) -> Option<Expr> {
        let items = self.walkable(items)?;
        let items = if items.ty == Type::Region { items } else { self.as_list(items)? };
        let ty = items.ty.clone();
        self.apply([(count, Type::Int), (items, ty.clone())], Type::list(ty), |[count, items]| {
            Term::Choose { count, items }
        })
    }

    pub(super) fn permutations(&mut self, count: Expr, items: Expr) -> Option<Expr> {
        let items = self.as_list(items)?;
        let ty = items.ty.clone();
        self.apply([(count, Type::Int), (items, ty.clone())], Type::list(ty), |[count, items]| {
            Term::Permutations { count, items }
        })
    }

    /// The sign of a number, of each value of a field, or of both parts of a direction.
    pub(super) fn sign(&mut self, value: Expr) -> Option<Expr> {
        let span = value.span;
        if converts(&value.ty, &Type::Direction) {
            let direction = self.convert(value, &Type::Direction)?;
            return self.evaluate_once(direction, |this, direction| {
                let signs = this.coordinates(&direction).into_iter().map(|part| this.sign(part));
                let signs = signs.collect::<Option<_>>()?;
                Some(this.place(signs, Type::Direction, span))
            });
        }
        let capped = self.arithmetic(Arithmetic::Least, value, Expr::int(1, span), span)?;
        self.arithmetic(Arithmetic::Greatest, capped, Expr::int(-1, span), span)
    }

    /// `min` or `max` of several arguments.
    pub(super) fn extreme_argument(
        &mut self,
        greatest: bool,
        args: Vec<Expr>,
        span: Span,
    ) -> Option<Expr> {
        let has_field = args.iter().any(|arg| arg.ty.is_field());
        if has_field || args.iter().all(|arg| is_number(&arg.ty)) {
            let op = if greatest { Arithmetic::Greatest } else { Arithmetic::Least };
            let mut args = args.into_iter();
            let first = args.next()?;
            return args.try_fold(first, |best, next| self.arithmetic(op, best, next, span));
        }
        let (args, ty) = self.unify(args)?;
        self.check_items(Reducer::Max, &ty, None, span)?;
        let loops = Expr::steps(args.into_iter().map(yielded).collect::<Vec<_>>(), span);
        Some(build::fold(if greatest { Reducer::Max } else { Reducer::Min }, loops, ty))
    }

    pub(super) fn zip(&mut self, args: Vec<Expr>) -> Option<Expr> {
        let lists = args.into_iter().map(|arg| self.as_list(arg)).collect::<Option<Vec<_>>>()?;
        let item = Type::Tuple(lists.iter().filter_map(|list| list.ty.item()).collect());
        let span = lists.first()?.span;
        Some(Expr::new(Term::Zip { lists }, Type::list(item), span))
    }
}
