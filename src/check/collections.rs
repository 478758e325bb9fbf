//! Lists, sets, maps and comprehensions, and the built-in functions that measure them.

use std::collections::HashMap;

use super::Checker;
use super::build::{tuple, unknown, when, yielded};
use super::declarations::twice;
use super::typing::{converts, is_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Expr, Op, Reducer, Type};
use crate::syntax::ast::{self, Clause, ExprKind, Form};

pub fn reducer(name: &str) -> Option<Reducer> {
    Some(match name {
        "count" => Reducer::Count,
        "sum" => Reducer::Sum,
        "product" => Reducer::Product,
        "min" => Reducer::Min,
        "max" => Reducer::Max,
        "any" => Reducer::Any,
        "all" => Reducer::All,
        "first" => Reducer::First,
        "last" => Reducer::Last,
        "list" => Reducer::List,
        "set" => Reducer::Set,
        "union" => Reducer::Union,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn collection(
        &mut self,
        form: Form,
        items: &[ast::Expr],
        span: Span,
    ) -> Option<Expr> {
        let items: Vec<Expr> = items.iter().map(|item| self.expr(item)).collect();
        if form == Form::Parens && items.is_empty() {
            return self.fail(
                Diagnostic::error("syntax", "there is nothing in these brackets")
                    .at(span, "a value is needed")
                    .help("an empty list is `[]`, and an empty set or region is `{}`; a bare `print` writes an empty line"),
            );
        } else if form == Form::Parens {
            let is_broken =
                !self.errors.is_empty() && items.iter().any(|item| item.ty == Type::Unknown);
            return (!is_broken).then(|| tuple(items, span));
        }
        if form == Form::Map {
            self.check_keys(&items);
        }
        let (items, ty) = self.unify(items)?;
        if form == Form::List {
            return Some(Expr::new(Op::MakeList, items, Type::list(ty), span));
        }
        self.gather(form, Expr::steps(items.into_iter().map(yielded).collect::<Vec<_>>(), span), ty)
    }

    /// Refuses a literal key that a map has twice, as the later would silently win.
    fn check_keys(&mut self, entries: &[Expr]) {
        let mut seen = HashMap::new();
        for key in entries.iter().filter_map(|entry| entry.args.first()) {
            let written = self.source(key.span);
            let is_literal = !key
                .contains(&|part| !matches!(part.op, Op::Const(_) | Op::MakeList | Op::MakeCell));
            if let Some(first) = seen.insert(written, key.span).filter(|_| is_literal) {
                self.report(
                    twice(&format!("the key `{written}`"), key.span, first)
                        .help("a map has one value for each key"),
                );
            }
        }
    }

    /// The loops of a comprehension, and the type of what they yield.
    pub(super) fn comprehension(&mut self, item: &ast::Expr, clauses: &[Clause]) -> (Expr, Type) {
        let Some((clause, rest)) = clauses.split_first() else {
            let item = self.expr(item);
            let ty = item.ty.clone();
            return (yielded(item), ty);
        };
        let mut ty = Type::Unknown;
        let mut inner = |this: &mut Self| {
            let nest;
            (nest, ty) = this.comprehension(item, rest);
            nest
        };
        let nest = match clause {
            Clause::If(condition) => when(self.typed(condition, &Type::Bool), inner(self)),
            Clause::For(binder, collection) => self.for_loop(binder, collection, inner),
            Clause::Let(binder, value) => {
                let value = self.expr(value);
                self.bind_names(binder, value, false, inner)
            }
        };
        (nest, ty)
    }

    pub(super) fn for_loop(
        &mut self,
        binder: &[ast::Name],
        source: &ast::Expr,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let collection = self.expr(source);
        let nothing = || Expr::new(Op::Never, [], Type::list(Type::Unknown), source.span);
        let collection = self.walkable(collection).unwrap_or_else(nothing);
        let checked =
            self.each(collection, |this, item| Some(this.bind_names(binder, item, false, body)));
        checked.unwrap_or_else(|| unknown(source.span))
    }

    /// Collects what `nest` yields. A set of cells is a region, and a set of directions a shape.
    pub(super) fn gather(&mut self, form: Form, nest: Expr, item: Type) -> Option<Expr> {
        let (reducer, ty) = match (form, &item) {
            (Form::Set, Type::Cell) => return self.fold(Reducer::Union, nest, &Type::Region),
            (Form::Set, Type::Direction) => return self.fold(Reducer::Union, nest, &Type::Shape),
            (Form::Set, _) => (Reducer::Set, Type::Set(item.into())),
            (Form::Map, Type::Tuple(parts)) => {
                (Reducer::Map, Type::Map(parts[0].clone().into(), parts[1].clone().into()))
            }
            (Form::Map, _) => return None,
            _ => (Reducer::List, Type::list(item)),
        };
        Some(nest.then(Op::Fold(reducer), ty))
    }

    /// A reduction whose result has the type of its items.
    fn fold(&mut self, reducer: Reducer, mut nest: Expr, ty: &Type) -> Option<Expr> {
        self.convert_yields(&mut nest, ty)?;
        Some(nest.then(Op::Fold(reducer), ty.clone()))
    }

    pub(super) fn reduce(
        &mut self,
        reducer: Reducer,
        source: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        if let ExprKind::Comprehension(Form::Parens, item, clauses) = &source.kind {
            let (nest, ty) = self.comprehension(item, clauses);
            if reducer == Reducer::Count && ty == Type::Bool {
                return self.fail(
                    Diagnostic::error("type", "this would count the false ones too")
                        .at(item.span, "this is a condition")
                        .help("move it to the end: `count(x for x in items if condition)`"),
                );
            }
            return self.reduce_nest(reducer, nest, ty, span);
        }
        let value = self.known(source)?;
        let collection = self.walkable(value)?;
        let item = collection.ty.item()?;
        Some(match reducer {
            Reducer::Count => collection.then(Op::Len, Type::Int),
            Reducer::Any if item != Type::Bool => collection.then(Op::NonEmpty, Type::Bool),
            Reducer::All if collection.ty == Type::Region => super::build::complement(collection)
                .then(Op::NonEmpty, Type::Bool)
                .then(Op::Not, Type::Bool),
            Reducer::First => collection.then(Op::First, item),
            Reducer::Union if item == Type::Match => {
                self.convert(collection, &Type::matches())?.then(Op::Covered, Type::Region)
            }
            _ => {
                let nest = self.each(collection, |_, item| Some(yielded(item)))?;
                self.reduce_nest(reducer, nest, item, span)?
            }
        })
    }

    fn reduce_nest(
        &mut self,
        reducer: Reducer,
        mut nest: Expr,
        item: Type,
        span: Span,
    ) -> Option<Expr> {
        match reducer {
            Reducer::Count => Some(nest.then(Op::Fold(reducer), Type::Int)),
            Reducer::Sum if item == Type::Bool => {
                map_yields(&mut nest, &|test| {
                    Expr::new(
                        Op::If,
                        [test, Expr::int(1, span), Expr::int(0, span)],
                        Type::Int,
                        span,
                    )
                });
                self.fold(reducer, nest, &Type::Int)
            }
            Reducer::Sum | Reducer::Product => self.fold(reducer, nest, &Type::Int),
            Reducer::Any | Reducer::All => self.fold(reducer, nest, &Type::Bool),
            Reducer::List => self.gather(Form::List, nest, item),
            Reducer::Set => self.gather(Form::Set, nest, item),
            Reducer::Union if item == Type::Match => {
                Some(self.gather(Form::List, nest, item)?.then(Op::Covered, Type::Region))
            }
            Reducer::Union if item.is_matches() => {
                map_yields(&mut nest, &|matches| matches.then(Op::Covered, Type::Region));
                self.fold(reducer, nest, &Type::Region)
            }
            Reducer::Union if matches!(item, Type::Shape | Type::Direction) => {
                self.fold(reducer, nest, &Type::Shape)
            }
            Reducer::Union => self.fold(reducer, nest, &Type::Region),
            _ => self.fold(reducer, nest, &item),
        }
    }

    pub(super) fn collection_call(
        &mut self,
        name: &str,
        mut args: Vec<Expr>,
        span: Span,
    ) -> Option<Expr> {
        let first = args[0].ty.clone();
        match name {
            "min" | "max" => self.extreme(name == "max", args, span),
            "abs" => self.share(args.remove(0), |this, value| {
                let value = if first.is_field() { value } else { this.convert(value, &Type::Int)? };
                let negative = this.negate(value.clone(), span)?;
                this.arithmetic(Arithmetic::Greatest, value, negative, span)
            }),
            "int" if first.is_field() => self.convert(args.remove(0), &Type::Field),
            "int" => self.apply(Op::Number, args, &[Type::Symbol], Type::Int),
            "ord" if first.is_field() => {
                self.apply(Op::Ordinal, args, &[Type::SymbolField], Type::Field)
            }
            "ord" => self.apply(Op::Ordinal, args, &[Type::Symbol], Type::Int),
            "sorted" | "reversed" => {
                let list = self.listed(args.remove(0))?;
                let ty = list.ty.clone();
                Some(list.then(if name == "sorted" { Op::Sorted } else { Op::Reversed }, ty))
            }
            "zip" => self.zip(args),
            "enumerate" => {
                let list = self.listed(args.remove(0))?;
                self.share(list, |this, list| {
                    let count = list.clone().then(Op::Len, Type::Int);
                    this.zip(vec![Expr::int(0, span).with(Op::Range, count, Type::Range), list])
                })
            }
            "values" => self.values(args.remove(0)),
            "join" => {
                let items = self.walkable(args.remove(0))?;
                let texts = Type::list(Type::Text);
                let shown =
                    self.fold_each(items, (Reducer::List, &texts), |c, x| c.shown(x, false))?;
                self.apply(Op::Join, [shown, args.remove(0)], &[texts, Type::Text], Type::Text)
            }
            "picks" => {
                let lists = self.listed(args.remove(0))?;
                let inner = Expr::new(Op::Never, [], lists.ty.item()?, lists.span);
                let ty = Type::list(self.listed(inner)?.ty);
                self.apply(Op::Picks, [lists], std::slice::from_ref(&ty), ty.clone())
            }
            _ => {
                let items = self.walkable(args.remove(1))?;
                let keeps_form = name == "choose" && items.ty == Type::Region;
                let items = if keeps_form { items } else { self.listed(items)? };
                let op = if name == "choose" { Op::Choose } else { Op::Permutations };
                let ty = items.ty.clone();
                self.apply(op, [args.remove(0), items], &[Type::Int, ty.clone()], Type::list(ty))
            }
        }
    }

    fn extreme(&mut self, greatest: bool, args: Vec<Expr>, span: Span) -> Option<Expr> {
        let has_field = args.iter().any(|arg| arg.ty.is_field());
        if has_field || args.iter().all(|arg| is_number(&arg.ty)) {
            let op = if greatest { Arithmetic::Greatest } else { Arithmetic::Least };
            let mut args = args.into_iter();
            let first = args.next()?;
            return args.try_fold(first, |best, next| self.arithmetic(op, best, next, span));
        }
        let (args, ty) = self.unify(args)?;
        let nest = Expr::steps(args.into_iter().map(yielded).collect::<Vec<_>>(), span);
        Some(nest.then(Op::Fold(if greatest { Reducer::Max } else { Reducer::Min }), ty))
    }

    fn zip(&mut self, args: Vec<Expr>) -> Option<Expr> {
        let lists = args.into_iter().map(|arg| self.listed(arg)).collect::<Option<Vec<_>>>()?;
        let item = Type::Tuple(lists.iter().filter_map(|list| list.ty.item()).collect());
        let span = lists[0].span;
        Some(Expr::new(Op::Zip, lists, Type::list(item), span))
    }

    fn values(&mut self, map: Expr) -> Option<Expr> {
        let Type::Map(_, item) = map.ty.clone() else {
            let any_map = Type::Map(Type::Unknown.into(), Type::Unknown.into());
            return match converts(&map.ty, &any_map) {
                true => self.listed(map),
                false => self.fail(
                    Diagnostic::error(
                        "type",
                        format!("`values` takes a map, but this is {}", map.ty),
                    )
                    .at(map.span, format!("this is {}", map.ty))
                    .help("the values of a field are `field over region`"),
                ),
            };
        };
        self.share(map, |this, map| {
            this.fold_each(map.clone(), (Reducer::List, &Type::List(item.clone())), |_, key| {
                Some(map.with(Op::Index, key, (*item).clone()))
            })
        })
    }
}

fn map_yields(nest: &mut Expr, map: &impl Fn(Expr) -> Expr) {
    if nest.op == Op::Yield {
        nest.args = std::mem::take(&mut nest.args).into_iter().map(map).collect();
    } else {
        nest.args
            .iter_mut()
            .filter(|arg| arg.ty == Type::Unit)
            .for_each(|step| map_yields(step, map));
    }
}
