//! The steps that change a `var`, or an item or a part of one.

use super::Checker;
use super::build::{self, tuple};
use super::declarations::Declared;
use super::typing::converts;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Expr, Op, Reducer, Role, Term, Type, VarId};
use crate::language::syntax::ast::{self, BinaryOp, ExprKind, Form};

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        op: Option<BinaryOp>,
        value: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        let mut value = self.expr(value);
        if let Some(op) = op {
            if let ExprKind::Collection(Form::Parens, _) = target.kind {
                return self.fail(
                    Diagnostic::error("not-assignable", "only `=` assigns to several at once")
                        .at(target.span, "these are several")
                        .help("change each in a step of its own, or write `a, b = a + 1, b + 1`"),
                );
            }
            let old = self.expr(target);
            if old.ty == Type::Unknown && !self.errors.is_empty() {
                return None;
            }
            value = self.operator(op, old, value, span).unwrap_or_else(|| build::unknown(span));
        }
        self.store(target, value, span)
    }

    /// `x[key] = value` is `x = (x with that item replaced)`, and likewise `x.part = value`.
    fn store(&mut self, target: &ast::Expr, value: Expr, span: Span) -> Option<Expr> {
        if let ExprKind::Index(outer, key) = &target.kind {
            let (collection, key) = (self.known(outer), self.known(key));
            let replaced = self.replaced(collection?, key?, value, span)?;
            return self.store(outer, replaced, span);
        } else if let ExprKind::Member(outer, name) = &target.kind {
            let record = self.known(outer)?;
            let changed = self.with_parts(record, vec![(name, value)])?;
            return self.store(outer, changed, span);
        } else if let ExprKind::Collection(Form::Parens, targets) = &target.kind
            && !targets.is_empty()
        {
            return self.store_each(targets, value, target.span);
        }
        let var = self.assignable(target)?;
        let variable = self.code.var(var).clone();
        self.note_use(&variable.name, target.span, Some(&variable.ty));
        let within = match variable.role {
            Role::State => Vec::new(),
            _ => self.frame.argument_types.clone(),
        };
        let value = self.widen((variable.span, within), &variable.ty, value)?;
        Some(Expr::new(Term::Assign { var, value }, Type::Unit, span))
    }

    /// Works out the whole value first, and then stores its parts from left to right.
    fn store_each(&mut self, targets: &[ast::Expr], value: Expr, span: Span) -> Option<Expr> {
        let mut variables = build::Variables::default();
        let whole = self.variable(&mut variables, value);
        // Every part is read before any is stored, as a list may have too few.
        let parts = self.parts_of(whole, targets.len(), span);
        let parts: Vec<Expr> =
            parts.into_iter().map(|part| self.variable(&mut variables, part)).collect();
        let is_wanted = |(target, _): &(&ast::Expr, Expr)| !matches!(&target.kind, ExprKind::Name(name) if name == "_");
        let steps: Vec<_> = targets
            .iter()
            .zip(parts)
            .filter(is_wanted)
            .map(|(target, part)| self.store(target, part, target.span))
            .collect();
        Some(variables.around(Expr::steps(steps.into_iter().collect::<Option<Vec<_>>>()?, span)))
    }

    /// `del x[key]` is `x = (x without that item)`.
    pub(super) fn deletion(&mut self, target: &ast::Expr, span: Span) -> Option<Expr> {
        let refusal = |label: String| {
            Diagnostic::error("type", "`del` takes one item of a list or a map")
                .at(target.span, label)
                .help("write `del items[index]` or `del map[key]`; for a set, `items -= {item}`")
        };
        let ExprKind::Index(outer, key) = &target.kind else {
            return self.fail(refusal("this is not an item".to_owned()));
        };
        let (collection, key) = (self.known(outer), self.known(key));
        let (collection, key) = (collection?, key?);
        if !matches!(collection.ty, Type::List(_) | Type::Map(..)) {
            return self.fail(refusal(format!("this is in {}", collection.ty)));
        } else if matches!((&collection.ty, key.as_int()), (Type::List(_), Some(..0))) {
            return self.fail(
                Diagnostic::error("type", "a list has no negative indices")
                    .at(key.span, "items count from 0")
                    .help("remove the last with `del items[count(items) - 1]`"),
            );
        }
        let ((key, _), ty) = (self.key(&collection, key)?, collection.ty.clone());
        self.store(outer, Expr::new(Term::Remove { collection, key }, ty, span), span)
    }

    fn replaced(&mut self, collection: Expr, key: Expr, value: Expr, span: Span) -> Option<Expr> {
        if converts(&collection.ty, &Type::Map(Type::Unknown.into(), Type::Unknown.into())) {
            // `{}` becomes a map in the next pass.
            let entry = tuple([key.clone(), value.clone()], span).then(Term::Yield, Type::Unit);
            return Some(build::fold(
                Reducer::Map,
                entry,
                Type::Map(key.ty.into(), value.ty.into()),
            ));
        }
        let wider = match &collection.ty {
            Type::Map(..) => Type::Map(key.ty.clone().into(), value.ty.clone().into()),
            Type::List(_) => Type::list(value.ty.clone()),
            other => other.clone(),
        };
        let ty = super::typing::join(&collection.ty, &wider).unwrap_or(collection.ty.clone());
        let collection = self.convert(collection, &ty)?;
        let (key, item) = self.key(&collection, key)?;
        let value = self.convert(value, &item)?;
        Some(Expr::new(Term::Replace { collection, key, value }, ty, span))
    }

    fn assignable(&mut self, target: &ast::Expr) -> Option<VarId> {
        let help = match &target.kind {
            ExprKind::Name(name) => {
                match (self.local(name), self.declarations.lookup(name, self.frame.file)) {
                    (Some(local), _) if !self.frame.locals[local].mutable => {
                        return self.fail(
                            Diagnostic::error("not-assignable", format!("`{name}` cannot change"))
                                .at(target.span, "changed here")
                                .at(
                                    self.code.var(self.frame.locals[local].var).span,
                                    "not declared with `var`",
                                )
                                .help(format!(
                                    "only a `var` can change: declare it as `var {name} = ...`"
                                )),
                        );
                    }
                    (Some(local), _) if local < self.frame.first_assignable => {
                        "`after` can change only its own `var`s and top-level ones".to_owned()
                    }
                    (Some(local), _) => return Some(self.frame.locals[local].var),
                    (None, Some((Declared::Var(..), _))) => {
                        match *self.name(name, target.span)?.op() {
                            Op::Var(var) => return Some(var),
                            _ => return None,
                        }
                    }
                    (None, None) if name == "board" => {
                        "change the board with `cell -> piece`".to_owned()
                    }
                    (None, None) => {
                        if !self.undeclared.insert(name.clone()) {
                            return None;
                        }
                        return self.fail(
                            Diagnostic::error(
                                "not-assignable",
                                format!("`{name}` has not been declared"),
                            )
                            .at(target.span, "a new name needs `let` or `var`")
                            .help(format!(
                                "write `let {name} = ...`, or `var {name} = ...` if it will change"
                            ))
                            .fix(Some(format!("var {name}"))),
                        );
                    }
                    (None, Some((Declared::Piece, _))) => {
                        format!(
                            "change the board with an arrow: `cell -> {name}` or `{name} -> piece`"
                        )
                    }
                    (None, Some(_)) => {
                        format!("make a copy that can change: `var my_{name} = {name}`")
                    }
                }
            }
            _ => "assign to a `var`, or change the board with `cells -> piece`".to_owned(),
        };
        self.fail(
            Diagnostic::error("not-assignable", "this cannot be assigned to")
                .at(target.span, "not a `var` that may change here")
                .help(help),
        )
    }
}
