//! A `def` is checked once for each list of argument types that it is called with.

use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Effects, Expr, Function, Role, Term, Type};
use crate::language::syntax::ast::{Block, Def, DefBody, StepKind};
use crate::support::limits;

/// A `def` as checked for one list of argument types.
pub struct Instance {
    function: usize,
    /// `None` while its body is being checked.
    ty: Option<Type>,
    recurses: bool,
    has_guessed: bool,
}

impl Checker<'_> {
    pub(super) fn call_def(
        &mut self,
        def: &Def,
        args: Option<Vec<Expr>>,
        span: Span,
    ) -> Option<Expr> {
        let name = &def.name.text;
        let params = def.params.as_deref().unwrap_or_default();
        let given = args.as_ref().map_or(0, Vec::len);
        if given != params.len() {
            let names: Vec<&str> = params.iter().map(|param| &*param.text).collect();
            let usage = match def.params {
                Some(_) => format!("{name}({})", names.join(", ")),
                None => name.clone(),
            };
            let mut error = super::built_in_calls::wrong_count(name, &usage, given, span);
            if def.name.span.file < span.file {
                error = error.help(
                    "an `override def` must take as many arguments as the one that it replaces",
                );
            }
            return self.fail(error.at(def.name.span, "declared here"));
        }
        let args = args.unwrap_or_default();
        let types: Vec<Type> = args.iter().map(|arg| arg.ty.clone()).collect();
        let (function, ty) = self.instance(def, types, span)?;
        Some(Expr::new(Term::Call { function, arguments: args }, ty, span))
    }

    pub(super) fn instance(
        &mut self,
        def: &Def,
        types: Vec<Type>,
        call: Span,
    ) -> Option<(usize, Type)> {
        let key = (def.name.span, types.clone());
        let assumed = match &def.body {
            DefBody::Block(block) if !returns_value(block) => Type::Unit,
            _ => self.widened.get(&key).cloned().unwrap_or(Type::Unknown),
        };
        if let Some(instance) = self.instances.get_mut(&key) {
            instance.recurses |= instance.ty.is_none();
            self.frame.has_guessed |= instance.has_guessed;
            return Some((instance.function, instance.ty.clone().unwrap_or(assumed)));
        }
        if self.instances.len() >= limits::INSTANCES {
            return self.fail(
                Diagnostic::error(
                    "limit",
                    format!("there are more than {} `def`s", limits::INSTANCES),
                )
                .at(call, "this is one too many")
                .help("each list of argument types counts; keep many values in a list or a map"),
            );
        } else if self.calls.len() >= limits::DEF_CHAIN {
            return self.fail(
                Diagnostic::error("limit", "too many `def`s lead to this one")
                    .at(call, "called here")
                    .help("check that a recursive call passes the same kinds of value each time"),
            );
        }

        let function = self.code.functions.len();
        let (name, span) = (def.name.text.clone(), def.name.span);
        let body = build::unknown(span);
        self.code.functions.push(Function { name, params: Vec::new(), body, span });
        self.instances.insert(
            key.clone(),
            Instance { function, ty: None, recurses: false, has_guessed: false },
        );
        self.calls.push(call);
        let has_guessed_arguments = self.frame.has_guessed && !types.is_empty();
        let (body, has_guessed) = self.top_level(span, |this| {
            this.declare_params(def, &types, function);
            this.frame.argument_types = types;
            this.frame.has_guessed = has_guessed_arguments;
            let body = crate::support::stack::deeper(|| this.def_body(def, &assumed));
            let body =
                if this.instances[&key].recurses { this.settle_recursion(def, body) } else { body };
            (body, this.frame.has_guessed)
        });
        self.calls.pop();

        let ty = body.ty.clone();
        self.note_call(&def.name, true, span, Some(&ty));
        if self.within_depth(&body) {
            self.code.functions[function].body = body;
        }
        self.frame.has_guessed |= has_guessed;
        let instance = self.instances.get_mut(&key)?;
        (instance.ty, instance.has_guessed) = (Some(ty.clone()), has_guessed);
        Some((function, ty))
    }

    fn declare_params(&mut self, def: &Def, types: &[Type], function: usize) {
        self.check_distinct(def.params.iter().flatten());
        for (name, ty) in def.params.iter().flatten().zip(types) {
            let var = self.declare(name, ty.clone(), Role::Local, false);
            self.code.functions[function].params.push(var);
        }
    }

    fn def_body(&mut self, def: &Def, assumed: &Type) -> Expr {
        match &def.body {
            DefBody::Expr(value) => self.expr(value),
            DefBody::Block(block) if *assumed == Type::Unit => self.body(block),
            DefBody::Block(block) => {
                self.frame.returns = Some(def.name.span);
                self.frame.may_return = true;
                let steps = self.block(block);
                let effects = Effects::of(&steps, &self.code);
                if let Some(&span) = effects.prints.iter().chain(effects.writes.values()).next() {
                    self.report(
                        Diagnostic::error(
                            "wrong-place",
                            "a `def` that returns a value changes nothing",
                        )
                        .at(span, "this would outlast the call")
                        .help(
                            "try a change with `after { ... } value`, or use a `def` with no value",
                        ),
                    );
                }
                let end = build::never(assumed.clone(), def.name.span);
                build::after_step(steps, end).then(Term::Scope, assumed.clone())
            }
        }
    }

    /// Widens the type that the recursive calls were assumed to have, so that it also holds the
    /// value of the body.
    fn settle_recursion(&mut self, def: &Def, body: Expr) -> Expr {
        if body.ty == Type::Unit {
            return body;
        }
        let arguments_known = !self.frame.argument_types.contains(&Type::Unknown);
        if body.ty == Type::Unknown && arguments_known && self.errors.is_empty() {
            self.report(
                Diagnostic::error(
                    "endless-def",
                    format!("`{}` only ever calls itself", def.name.text),
                )
                .at(def.name.span, "it never gives a value")
                .help("add a case that ends it: `if n == 0 then 1 else ...`"),
            );
        }
        let key = (def.name.span, self.frame.argument_types.clone());
        let span = body.span;
        self.widen(key, &Type::Unknown, body).unwrap_or_else(|| build::unknown(span))
    }
}

fn returns_value(block: &Block) -> bool {
    block.steps.iter().any(|step| match &step.kind {
        StepKind::Return(value) => value.is_some(),
        StepKind::If(branches, otherwise) => {
            branches.iter().map(|branch| &branch.body).chain(otherwise).any(returns_value)
        }
        StepKind::For(_, _, body) | StepKind::While(_, body) | StepKind::Repeat(_, body) => {
            returns_value(body)
        }
        _ => false,
    })
}
