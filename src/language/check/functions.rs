//! The functions that some built-ins take: one written in place, such as `c => c.row`, or the name
//! of a `def` or a built-in. None is a value. Its body is checked where the built-in applies it.

use super::declarations::Declared;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Expr;
use crate::language::prelude::{BuiltInValue, Function};
use crate::language::syntax::ast::{self, ExprKind, Name};

pub fn misplaced(span: Span) -> Diagnostic {
    Diagnostic::error("wrong-place", "a function cannot stand here")
        .at(span, "`=>` makes this a function, which is not a value")
        .help(
            "one goes straight into `sorted`, `min`, `max`, `grouped` or a search;\n\
             name any other with `def`. \"At least\" is written `>=`",
        )
}

impl Checker<'_> {
    /// Whether an argument that could also be a value is a function.
    pub(super) fn is_function(&self, source: &ast::Expr) -> bool {
        match &source.kind {
            ExprKind::Function(..) => true,
            ExprKind::Group(inner) => self.is_function(inner),
            ExprKind::Name(name) if self.local(name).is_none() => {
                match self.declarations.lookup(name, self.frame.file) {
                    Some((Declared::Def(def), _)) => def.params.iter().flatten().next().is_some(),
                    Some(_) => false,
                    None => Function::named(name).is_some(),
                }
            }
            _ => false,
        }
    }

    /// What a function gives for `argument`, which is a variable. Several parameters take it apart.
    /// `example` shows a function that would do.
    pub(super) fn applied(
        &mut self,
        function: &ast::Expr,
        argument: Expr,
        example: &str,
    ) -> Option<Expr> {
        let (span, argument) = (function.span, argument.at(function.span));
        let declared = match &function.kind {
            ExprKind::Name(name) => {
                self.note_use(name, span, None);
                self.declarations.lookup(name, self.frame.file)
            }
            _ => None,
        };
        match (&function.kind, declared) {
            (ExprKind::Group(inner), _) => self.applied(inner, argument, example),
            (ExprKind::Function(names, body), _) if !names.is_empty() => {
                Some(self.bind_names(names, argument, false, |this| this.expr(body)))
            }
            (_, Some((Declared::Def(def), _))) => {
                self.usage.names.insert(def.name.text.clone());
                self.note_call(&Name { span, ..def.name.clone() }, true, span, None);
                let arguments = match def.params.as_deref() {
                    Some(params @ [_, _, ..]) => self.take_apart(argument, params),
                    _ => vec![argument],
                };
                self.call_def(def, Some(arguments), span).and_then(|call| self.valued(call))
            }
            (ExprKind::Name(name), _) if self.is_function(function) => {
                // No rule can spell the empty name, so it hides nothing.
                let parameter = [Name { text: String::new(), span }];
                let arguments = [ast::Expr { kind: ExprKind::Name(String::new()), span }];
                let name = Name { text: name.clone(), span };
                Some(self.bind_names(&parameter, argument, false, |this| {
                    this.built_in_call(&name, &arguments, span)
                        .unwrap_or_else(|| build::unknown(span))
                }))
            }
            (ExprKind::Name(name), None)
                if self.local(name).is_none() && BuiltInValue::named(name).is_none() =>
            {
                self.unknown_name(name, span)
            }
            _ => self.fail(
                Diagnostic::error("type", "I need a function of one value here")
                    .at(span, "this is not one")
                    .help(format!("write one such as `{example}`, or the name of a `def`")),
            ),
        }
    }
}
