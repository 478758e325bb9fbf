//! Checks an expression, by passing each kind of syntax to the code that handles it.

use super::Checker;
use super::build::{self, complement, unknown};
use super::declarations::Declared;
use super::typing::{converts, has_unknown_part, is_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Effects, Expr, Op, Term, Type};
use crate::language::prelude::Function;
use crate::language::syntax::ast::{self, ExprKind, Name, UnaryOp};
use crate::support::limits;

impl Checker<'_> {
    /// Checks an expression. If there is an error in it, the result has the type `Unknown`.
    pub(super) fn expr(&mut self, source: &ast::Expr) -> Expr {
        let span = source.span;
        let help = "a `def` is checked again for each list of argument types; use fewer kinds";
        if self.spend(1, span, help).is_none() {
            return unknown(span);
        }
        let checked = crate::support::stack::deeper(|| self.try_expr(source)).and_then(|value| {
            let value = self.valued(value.at(span))?;
            if value.ty.parts() > limits::TYPE_PARTS {
                return self.fail(
                    Diagnostic::error("limit", "this value has too many levels and parts")
                        .at(span, "this value")
                        .help("keep many values of one kind in a list, not in a tuple"),
                );
            }
            self.note_guess(self.only_unused_left && has_unknown_part(&value.ty));
            Some(value)
        });
        checked.unwrap_or_else(|| unknown(span))
    }

    /// Counts expressions that are checked or copied, and gives `None` once there are too many.
    /// `help` is shown if these are the ones that pass the limit.
    pub(super) fn spend(&mut self, expressions: usize, span: Span, help: &str) -> Option<()> {
        if self.expressions_checked >= limits::CHECKED_EXPRESSIONS {
            return None;
        }
        self.expressions_checked += expressions;
        if self.expressions_checked < limits::CHECKED_EXPRESSIONS {
            return Some(());
        }
        let error = Diagnostic::error("limit", "these rules take too long to check");
        self.fail(error.at(span, "I stopped here").help(help))
    }

    /// Refuses the call of a procedure where a value is needed.
    pub(super) fn valued(&mut self, value: Expr) -> Option<Expr> {
        if value.ty != Type::Unit {
            return Some(value);
        }
        self.fail(
            Diagnostic::error("type", "this does something, but gives no value")
                .at(value.span, "a value is needed here")
                .help("call it on a line of its own, or make it `return` a value"),
        )
    }

    /// Checks an expression, and gives `None` if its type is unknown, as it is after an error.
    pub(super) fn known(&mut self, source: &ast::Expr) -> Option<Expr> {
        Some(self.expr(source)).filter(|value| value.ty != Type::Unknown)
    }

    /// Checks the value of a declaration. An unknown type is reported if no error explains it, as
    /// the declaration would otherwise vanish silently.
    pub(super) fn declared_value(&mut self, source: &ast::Expr) -> Option<Expr> {
        let value = self.known(source);
        if value.is_none() && self.errors.is_empty() {
            self.report(
                Diagnostic::error("missing-value", "this never has a value")
                    .at(source.span, "a value is needed here")
                    .help("an empty list has no items to take"),
            );
        }
        value
    }

    /// Checks every expression, even after one has failed, so that each reports its own errors.
    pub(super) fn all_known<'s>(
        &mut self,
        sources: impl IntoIterator<Item = &'s ast::Expr>,
    ) -> Option<Vec<Expr>> {
        let checked: Vec<_> = sources.into_iter().map(|source| self.known(source)).collect();
        checked.into_iter().collect()
    }

    /// Checks an expression and converts it to `ty`. After an error it gives a stand-in of that
    /// type, so that checking can go on.
    pub(super) fn expr_as(&mut self, source: &ast::Expr, ty: &Type) -> Expr {
        let value = self.expr(source);
        self.convert(value, ty).unwrap_or_else(|| build::never(ty.clone(), source.span))
    }

    fn try_expr(&mut self, source: &ast::Expr) -> Option<Expr> {
        let span = source.span;
        match &source.kind {
            ExprKind::Int(value) => Some(Expr::int(*value, span)),
            ExprKind::Bool(value) => Some(Expr::bool(*value, span)),
            ExprKind::Text(value) => Some(Expr::text(value, span)),
            ExprKind::Template(parts) => {
                let parts =
                    self.all_known(parts)?.into_iter().map(|part| self.printed_text(part, false));
                let parts = parts.collect::<Option<_>>()?;
                Some(Expr::new(Term::Concat { parts }, Type::Text, span))
            }
            ExprKind::Cell(row, col) => self.written_cell(*row, *col, span),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Group(inner) => self.known(inner),
            ExprKind::Collection(form, items) => self.collection(*form, items, span),
            ExprKind::Record(parts) => self.record(parts, span),
            ExprKind::Changed(record, parts) => self.changed_record(record, parts),
            ExprKind::Comprehension(form, item, clauses) => {
                let (loops, ty) = self.comprehension(item, clauses);
                self.collect_yields(*form, loops, ty)
            }
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, span),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.expr_as(condition, &Type::Bool);
                let (then, otherwise) = (self.expr(then), self.expr(otherwise));
                let ([then, otherwise], ty) = self.unify_branches(then, otherwise)?;
                Some(Expr::new(Term::If { condition, then, otherwise }, ty, span))
            }
            ExprKind::After(block, value) => self.after(block, value),
            ExprKind::Function(..) => self.fail(super::functions::misplaced(span)),
            ExprKind::Call(name, args) => self.call(name, args, span),
            ExprKind::Index(collection, key) => {
                let (collection, key) = (self.known(collection), self.known(key));
                self.index(collection?, key?)
            }
            ExprKind::Rest(collection, first) => {
                let (collection, first) = (self.known(collection), self.expr_as(first, &Type::Int));
                self.slice_from(collection?, first)
            }
            ExprKind::Member(value, member) => {
                let value = self.known(value)?;
                let (owner, value) = (value.ty.clone(), self.member(value, member));
                self.note_member(&owner, member, value.as_ref().map(|value| &value.ty));
                value
            }
            ExprKind::Pattern(atoms, along) => self.pattern(atoms, along, span),
        }
    }

    pub(super) fn call(&mut self, name: &Name, args: &[ast::Expr], span: Span) -> Option<Expr> {
        // A variable called `count` does not hide the function.
        let def = match self.declarations.lookup(&name.text, self.frame.file) {
            Some((Declared::Def(def), _)) => Some(def),
            _ => None,
        };
        let def = def.filter(|def| def.params.is_some() || Function::named(&name.text).is_none());
        let value = match def {
            Some(def) => {
                self.usage.names.insert(name.text.clone());
                let args = args.iter().map(|arg| self.expr(arg)).collect();
                self.call_def(def, Some(args), span)
            }
            None => self.built_in_call(name, args, span),
        };
        self.note_call(name, def.is_some(), span, value.as_ref().map(|value| &value.ty));
        value
    }

    fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Option<Expr> {
        let value = self.known(operand)?;
        match op {
            UnaryOp::Not if matches!(value.ty, Type::Region | Type::Piece | Type::Kind) => self
                .fail(
                    Diagnostic::error(
                        "type",
                        "`not` takes a condition, but this is a set of cells",
                    )
                    .at(value.span, format!("this is {}", value.ty))
                    .help("`not any(x)` says that there are none; `~x` is every other cell"),
                ),
            UnaryOp::Not => Some(self.convert(value, &Type::Bool)?.then(Term::Not, Type::Bool)),
            UnaryOp::Complement if is_number(&value.ty) => {
                self.arithmetic(Arithmetic::Subtract, Expr::int(-1, span), value, span)
            }
            UnaryOp::Complement => self.convert(value, &Type::Region).map(complement),
            UnaryOp::Negate => self.negate(value, span),
        }
    }

    fn after(&mut self, block: &ast::Block, value: &ast::Expr) -> Option<Expr> {
        let frame = &mut self.frame;
        let outer = (frame.in_loop, frame.may_return, frame.first_assignable);
        (frame.in_loop, frame.may_return, frame.first_assignable) =
            (false, false, frame.locals.len());
        let body = self.steps_then(&block.steps, block.span, &mut |this| Some(this.expr(value)));
        (self.frame.in_loop, self.frame.may_return, self.frame.first_assignable) = outer;

        let effects = Effects::of(&body, &self.code);
        if let Some(&span) =
            effects.prints.as_ref().or(effects.writes.get(&crate::ir::VarId::AGAIN))
        {
            return self.fail(
                Diagnostic::error("wrong-place", "`after` cannot undo this")
                    .at(span, "inside an `after`")
                    .help("`after` only tries changes to the board and to `var`s"),
            );
        }
        let ty = body.ty.clone();
        Some(body.then(Term::After, ty))
    }

    /// Converts a value to a cell. A literal row or column 0 is refused, as no board has one.
    pub(super) fn cell(&mut self, value: Expr) -> Option<Expr> {
        let is_zero = |part: &&Expr| part.as_int() == Some(0);
        let in_tuple = value.operands().iter().find(is_zero).map(|zero| zero.span);
        let is_triple = self.code.has_layers && *value.op() == Op::MakeList;
        let cell = self.convert(value, &Type::Cell)?;
        let (zero, lines, help) = match cell.term() {
            _ if is_triple => {
                (in_tuple, "layer, row", "they all count from 1, so the first cell is `(1, 1, 1)`")
            }
            Term::MakeCell { row, col } => (
                [row, col].into_iter().find(is_zero).map(|zero| zero.span),
                "row",
                "rows and columns count from 1, so the top left cell is `(1, 1)`",
            ),
            _ => return Some(cell),
        };
        let Some(zero) = zero else { return Some(cell) };
        let error = Diagnostic::error("off-board", format!("no board has a {lines} or column 0"));
        self.fail(error.at(zero, "this is 0").help(help))
    }

    /// The text that `print` writes for `value`.
    pub(super) fn printed_text(&mut self, value: Expr, packed: bool) -> Option<Expr> {
        fn printable(ty: &Type) -> bool {
            !matches!(
                ty,
                Type::Region | Type::Shape | Type::Match | Type::Map(..) | Type::Range | Type::Kind
            ) && ty.inner().into_iter().all(printable)
        }
        let value = match value.ty {
            Type::Text => return Some(value),
            Type::Kind => return self.name_of_kind(value),
            Type::Piece if !self.is_sure_to_be_piece(&value) => return self.name_or_code(value),
            Type::Piece => self.piece_code(value)?,
            Type::Range => self.as_list(value)?,
            _ => value,
        };
        if printable(&value.ty) {
            return Some(build::show(value, packed));
        }
        let help = match converts(&value.ty, &Type::Region) {
            _ if converts(&value.ty, &Type::SymbolField) => {
                "print `field(x)` as rows, or `values(x)`"
            }
            true => "print `count(x)`, or its cells with `list(x)`; `gridrule eval` draws a region",
            false => "print its parts, such as `count(x)` or `first(x).start`",
        };
        self.fail(
            Diagnostic::error("type", format!("{} cannot be printed", value.ty))
                .at(value.span, format!("this is {}", value.ty))
                .help(help),
        )
    }
}
