//! Blocks and steps.

use super::Checker;
use super::build;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Comparison, Expr, Op, Term, Type, VarId};
use crate::language::syntax::ast::{self, BinaryOp, Block, Branch, ExprKind, Step, StepKind};

/// Checks what follows the last step of a block, with the block's names in scope.
type Tail<'t, 'a> = &'t mut dyn FnMut(&mut Checker<'a>) -> Option<Expr>;

impl<'a> Checker<'a> {
    /// Checks a block that a bare `return` may leave, such as `run` or the body of a move.
    pub(super) fn body(&mut self, block: &Block) -> Expr {
        self.frame.may_return = true;
        let steps = self.block(block);
        match steps.contains(&|step| *step.op() == Op::Return) {
            true => steps.then(Term::Scope, Type::Unit),
            false => steps,
        }
    }

    pub(super) fn block(&mut self, block: &Block) -> Expr {
        self.steps_then(&block.steps, block.span, &mut |_| None)
    }

    pub(super) fn steps_then(&mut self, steps: &[Step], span: Span, tail: Tail<'_, 'a>) -> Expr {
        let mut checked = Vec::new();
        let mut rest = steps;
        let last = loop {
            let Some((step, later)) = rest.split_first() else { break tail(self) };
            rest = later;
            if let (StepKind::Return(_) | StepKind::Break | StepKind::Continue, [next, ..]) =
                (&step.kind, later)
            {
                self.usage.dead_steps.push((next.span, step.span));
            }
            if let StepKind::Some(name, source) = &step.kind {
                let (draw, item) = self.some_of(source, step.span);
                checked.push(draw);
                let binder = std::slice::from_ref(name);
                break Some(
                    self.bind_names(binder, item, false, |this| this.steps_then(rest, span, tail)),
                );
            }
            let StepKind::Declare { mutable, binder, value } = &step.kind else {
                checked.push(self.step(step));
                continue;
            };
            let value = self.expr(value);
            self.check_declaration(binder, *mutable, &value);
            break Some(
                self.bind_names(binder, value, *mutable, |this| this.steps_then(rest, span, tail)),
            );
        };
        let ty = last.as_ref().map_or(Type::Unit, |last| last.ty.clone());
        checked.extend(last);
        Expr::new(Term::Seq { steps: checked }, ty, span)
    }

    /// Refuses the `let`s and `var`s that would not do what they do in Python.
    fn check_declaration(&mut self, binder: &[ast::Name], mutable: bool, value: &Expr) {
        for ast::Name { text: name, span } in binder.iter().filter(|name| name.text != "_") {
            let outer = self.local(name).filter(|&local| local >= self.frame.first_assignable);
            let outer = outer.map(|local| &self.frame.locals[local]);
            if let Some(outer) = outer.filter(|local| local.mutable) {
                self.report(
                    Diagnostic::error("declared-twice", format!("`{name}` is a `var` already"))
                        .at(*span, "this would be a new one, and leave the old as it is")
                        .at(self.code.var(outer.var).span, "declared here")
                        .help(format!("to change the `var`, write just `{name} = ...`")),
                );
            }
        }
        let [name] = binder else { return };
        self.usage.locals.push(name.span);
        self.past_locals.entry(name.text.clone()).or_default().push(name.span);
        if let Some(piece) = self.named_piece(value).filter(|_| !mutable) {
            self.report(
                Diagnostic::error("type", "this names the piece, and does not keep its cells")
                    .at(value.span, "its cells are looked up at each use")
                    .help(format!("to keep the cells that it has now, write `{piece} & cells`")),
            );
        }
    }

    pub(super) fn step(&mut self, step: &Step) -> Expr {
        let span = step.span;
        self.try_step(step).unwrap_or_else(|| build::never(Type::Unit, span))
    }

    fn try_step(&mut self, step: &Step) -> Option<Expr> {
        let span = step.span;
        let node = |term| Some(Expr::new(term, Type::Unit, span));
        match &step.kind {
            StepKind::Declare { .. } => self.fail(
                Diagnostic::error(
                    "wrong-place",
                    "`let` and `var` cannot stand directly in `input` or `accept`",
                )
                .at(span, "declared here")
                .help("name the value with a `def` outside the block, and pass it any names that it cannot see"),
            ),
            StepKind::Assign { target, op, value } => self.assignment(target, *op, value, span),
            StepKind::Some(..) => self.fail(super::recipes::misplaced_some(span)),
            StepKind::Delete(target) => self.deletion(target, span),
            StepKind::Rewrite(writes) => {
                let sides: Vec<_> =
                    writes.iter().map(|(to, content)| self.write(to, content)).collect();
                node(Term::Rewrite {
                    writes: sides.into_iter().collect::<Option<Vec<_>>>()?.concat(),
                })
            }
            StepKind::Slide { movers, toward, through } => node(Term::Slide {
                movers: self.expr_as(movers, &Type::Region),
                direction: self.expr_as(toward, &Type::Direction),
                through: self.expr_as(through, &Type::Region),
            }),
            StepKind::If(branches, otherwise) => {
                Some(self.branches(branches, otherwise.as_ref(), span))
            }
            StepKind::For(binder, collection, body) => {
                Some(self.for_loop(binder, collection, |this| this.loop_body(body)))
            }
            StepKind::While(condition, body) => node(Term::While {
                condition: self.expr_as(condition, &Type::Bool),
                body: self.loop_body(body),
            }),
            StepKind::Repeat(count, body) => {
                let turns = build::range(Expr::int(1, count.span), self.expr_as(count, &Type::Int));
                self.loop_over(turns, |this, _| Some(this.loop_body(body)))
            }
            StepKind::Print { values, packed } => {
                let mut parts = Vec::new();
                for value in self.all_known(values)? {
                    parts.extend((!parts.is_empty() && !packed).then(|| Expr::text(" ", span)));
                    parts.push(self.printed_text(value, *packed)?);
                }
                node(Term::Print(Expr::new(Term::Concat { parts }, Type::Text, span)))
            }
            StepKind::Return(value) => node(Term::Return(self.returned(value.as_ref(), span)?)),
            StepKind::Break | StepKind::Continue if !self.frame.in_loop => self.fail(
                Diagnostic::error("wrong-place", format!("`{}` needs a loop", self.source(span)))
                    .at(span, "there is none round this")
                    .help(
                        "use it inside `for`, `while` or `repeat`; `return` leaves a whole block",
                    ),
            ),
            StepKind::Break => node(Term::Break),
            StepKind::Continue => node(Term::Continue),
            StepKind::Again => Some(build::assign(VarId::AGAIN, Expr::bool(true, span))),
            StepKind::Call(call) => self.call_step(call),
        }
    }

    fn loop_body(&mut self, body: &Block) -> Expr {
        let outer = std::mem::replace(&mut self.frame.in_loop, true);
        let body = self.block(body);
        self.frame.in_loop = outer;
        body
    }

    fn branches(&mut self, branches: &[Branch], otherwise: Option<&Block>, span: Span) -> Expr {
        let Some((branch, rest)) = branches.split_first() else {
            return otherwise.map_or_else(|| Expr::steps([], span), |block| self.block(block));
        };
        let term = match &branch.binder {
            None => Term::If {
                condition: self.expr_as(&branch.condition, &Type::Bool),
                then: self.block(&branch.body),
                otherwise: self.branches(rest, otherwise, span),
            },
            Some(binder) => {
                let value = self.expr(&branch.condition);
                let var = self.temporary(&value.ty, value.span);
                let found = self.var(var, value.span);
                let present =
                    self.bind_names(binder, found, false, |this| this.block(&branch.body));
                Term::IfLet { var, value, present, missing: self.branches(rest, otherwise, span) }
            }
        };
        Expr::new(term, Type::Unit, span)
    }

    fn returned(&mut self, value: Option<&ast::Expr>, span: Span) -> Option<Expr> {
        let problem = match (value, self.frame.returns) {
            _ if !self.frame.may_return => "`return` cannot leave this block",
            (None, None) => return Some(Expr::steps([], span)),
            (Some(value), Some(def)) => {
                let value = self.expr(value);
                return self.widen((def, self.frame.argument_types.clone()), &Type::Unknown, value);
            }
            (None, Some(_)) => "this `return` needs a value, as the others have",
            (Some(_), None) => "only a `def` returns a value",
        };
        self.fail(
            Diagnostic::error("wrong-place", problem)
                .at(span, "this `return`")
                .help("`return value` ends a `def`; a bare `return` ends `run`, `setup` or a move"),
        )
    }

    fn call_step(&mut self, source: &ast::Expr) -> Option<Expr> {
        let call = match &source.kind {
            ExprKind::Call(name, args) => self.call(name, args, source.span)?,
            ExprKind::Name(name) => self.name(name, source.span)?,
            _ => self.known(source)?,
        };
        let help = match (&call.ty, &source.kind) {
            (Type::Unit, _) => return Some(call),
            (Type::Unknown, _) => return None,
            (_, ExprKind::Binary(BinaryOp::Compare(Comparison::Equal), ..)) => {
                "`==` compares; assign with `=`, or change the board with `cells -> piece`"
            }
            _ => "show it with `print`, name it with `let`, or give it back with `return`",
        };
        self.fail(
            Diagnostic::error("unused-value", "this value is worked out and then dropped")
                .at(source.span, format!("this is {}", call.ty))
                .help(help),
        )
    }
}
