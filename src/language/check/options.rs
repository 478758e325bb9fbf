//! Options, their settings, and the requirements on them.

use super::declarations::read_by;
use super::program::Context;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, FileId, Span, listed, nearest};
use crate::ir::{Effects, Entry, Expr, OptionInfo, Role, Size, Type, Value};
use crate::language::syntax::ast::{self, ItemKind, OptionDecl};

/// The message for options that are each allowed, but not together.
pub const UNMET_REQUIREMENT: &str = "the options do not meet a requirement";

impl Checker<'_> {
    pub(super) fn declare_options(&mut self, settings: &[(String, String)]) {
        let options = self.declarations.each(|kind| match kind {
            ItemKind::Option(option) => Some(option),
            _ => None,
        });
        let extensions = self.declarations.extensions();
        for (_, settings) in &extensions {
            self.check_distinct(settings.iter().map(|(name, _)| name));
        }
        let withs: Vec<&ast::Setting> = extensions.into_iter().flat_map(|(_, all)| all).collect();
        for &(item, option) in &options {
            let with = withs.iter().rfind(|(name, _)| name.text == option.name.text);
            let with = with.filter(|(name, _)| name.span.file < item.span.file);
            let set = settings.iter().rfind(|(name, _)| *name == option.name.text);
            let value = self.top_level(item.span, |this| {
                this.option(option, with.map(|(_, value)| value), set.map(|(_, text)| &**text))
            });
            let unknown = || build::unknown(option.name.span);
            self.globals.insert(option.name.text.clone(), value.unwrap_or_else(unknown));
        }

        for (name, _) in withs {
            let inherited = options.iter().filter(|(item, _)| item.span.file > name.span.file);
            let known: Vec<&str> = inherited.map(|(_, option)| &*option.name.text).collect();
            if !known.contains(&&*name.text) {
                self.report(no_such_option(&name.text, &known).at(name.span, "set here"));
            }
        }
        let known: Vec<&str> = options.iter().map(|(_, option)| &*option.name.text).collect();
        for (name, _) in settings.iter().filter(|(name, _)| !known.contains(&&**name)) {
            self.report(no_such_option(name, &known));
        }
    }

    fn option(
        &mut self,
        option: &OptionDecl,
        with: Option<&ast::Expr>,
        set: Option<&str>,
    ) -> Option<Expr> {
        let (name, span) = (&option.name.text, option.name.span);
        let default = self.declared_value(&option.default)?;
        let ty = default.ty.clone();
        if !matches!(ty, Type::Int | Type::Bool | Type::Text) {
            return self.fail(
                Diagnostic::error("type", format!("an option cannot be {ty}"))
                    .at(default.span, format!("this is {ty}"))
                    .help(
                        "an option is a number, `true` or `false`, or text; `def` names the rest",
                    ),
            );
        }
        let written = match with {
            Some(value) => self.top_level(value.span, |this| this.setting_as(value, &ty)),
            None => default,
        };
        let allowed = option.allowed.as_ref().map(|allowed| allowed.span);
        let choices = match (allowed, &ty) {
            (Some(allowed), _) => format!("a value in {}", self.source(allowed)),
            (None, Type::Int) => "a whole number".to_owned(),
            (None, _) => ty.to_string(),
        };
        let refuse = |text: &str| {
            let error = Diagnostic::error("bad-option", format!("`{name}` cannot be `{text}`"));
            let error = if set.is_none() { error.at(written.span, "this value") } else { error };
            error
                .at(allowed.unwrap_or(span), "declared here")
                .help(format!("`{name}` takes {choices}"))
        };
        let value = match set.map(|text| (text, parse_setting(text, &ty))) {
            Some((_, Some(value))) => value,
            Some((text, None)) => return self.fail(refuse(text)),
            None => self.constant(&written)?,
        };
        if set.is_none() {
            self.usage.early_defaults.extend(Effects::of(&written, &self.code).reads.into_values());
        }
        let literal = Expr::constant(value.clone(), ty.clone(), span);
        let mut allowed_values = None;
        if let Some(allowed) = &option.allowed {
            let values = allowed_values.insert(self.declared_value(allowed)?).clone();
            let holds = self.membership(literal.clone(), values, allowed.span)?;
            if self.constant(&holds)? == Value::Bool(false) {
                return self.fail(refuse(&value.setting()));
            }
        }

        let read = self.declarations.input().map_or(Vec::new(), |(_, steps)| read_by(steps));
        let is_read = read.iter().any(|read| read.text == *name);
        let from_input = is_read.then(|| self.code.add_var(name, ty, Role::Input, span));
        let (name, doc, was_set) = (name.clone(), option.doc.clone(), set.is_some());
        let allowed = allowed_values;
        self.options.push(OptionInfo { name, value, allowed, doc, span, from_input, was_set });
        Some(from_input.map_or(literal, |var| self.var(var, span)))
    }

    /// A number will do for text, as it does after `--set`.
    pub(super) fn setting_as(&mut self, written: &ast::Expr, ty: &Type) -> Expr {
        let value = self.expr(written);
        if (&value.ty, ty) == (&Type::Int, &Type::Text) {
            return build::show(value, false);
        }
        self.convert(value, ty).unwrap_or_else(|| build::never(ty.clone(), written.span))
    }

    /// Refuses a `--set`, or a `with` in this file, of an option that no rule looks at.
    pub(super) fn check_settings_matter(&mut self) {
        if !self.errors.is_empty() {
            return;
        }
        let withs = self.declarations.extensions();
        let own_withs: Vec<_> = withs
            .iter()
            .flat_map(|(_, all)| *all)
            .filter(|(name, _)| name.span.file == FileId(0))
            .collect();
        for option in self
            .options
            .iter()
            .filter(|o| o.from_input.is_none() && !self.usage.names.contains(&o.name))
        {
            let with = own_withs.iter().find(|(name, _)| name.text == option.name);
            if option.was_set || with.is_some() {
                let mut error = Diagnostic::error(
                    "bad-option",
                    format!("setting `{}` would have no effect", option.name),
                );
                error.labels.extend(with.map(|(name, _)| (name.span, "set here".to_owned())));
                let help = "use the option in a rule, or leave it unset";
                self.errors.push(error.at(option.span, "no rule in force uses this").help(help));
            }
        }
    }

    /// Checks each top-level `require`. Returns those that depend on the input, which must be
    /// tested as each case is read.
    pub(super) fn requirements(&mut self) -> Vec<Entry> {
        let mut promises = Vec::new();
        let requirements = self.declarations.each(|kind| match kind {
            ItemKind::Require(condition) => Some(condition),
            _ => None,
        });
        for (item, condition) in requirements {
            let condition = self.top_level(item.span, |this| this.expr_as(condition, &Type::Bool));
            if self.constant(&condition) == Some(Value::Bool(false)) {
                let values =
                    self.options.iter().map(|o| format!("{} = {}", o.name, o.value.setting()));
                let help = match self.options.is_empty() {
                    true => "this file has no options; a promise about the input goes in `input`"
                        .to_owned(),
                    false => format!("the options are {}", listed(values, "and")),
                };
                self.report(
                    Diagnostic::error("bad-option", UNMET_REQUIREMENT)
                        .at(condition.span, "this is false")
                        .help(help),
                );
            }
            if !Effects::of(&condition, &self.code).reads.is_empty() {
                promises.push(self.entry(condition, Context::Input));
            }
        }
        promises
    }

    /// The value of an expression that may depend on options and on nothing else.
    pub(super) fn constant(&mut self, expr: &Expr) -> Option<Value> {
        self.constant_on(None, expr)
    }

    /// The same, but it may also depend on the size of the board if that is given.
    pub(super) fn constant_on(&mut self, size: Option<Size>, expr: &Expr) -> Option<Value> {
        if let Some(value) = expr.as_const() {
            return Some(value.clone());
        }
        let is_broken = !self.errors.is_empty() || self.last_widened.is_some();
        if is_broken || !self.within_depth(expr) {
            return None;
        }
        let options: Vec<_> =
            self.options.iter().filter_map(|o| Some((o.from_input?, o.value.clone()))).collect();
        let effects = Effects::of(expr, &self.code);
        let mut reads = effects.reads.iter();
        let varying = reads.find(|(var, _)| options.iter().all(|(option, _)| option != *var));
        let needs_board = effects.needs_board.filter(|_| size.is_none());
        if let Some(span) = needs_board.or(varying.map(|(_, span)| *span)) {
            return self.fail(not_constant(span));
        }
        match crate::engines::reference::constant(
            &self.code,
            size.unwrap_or(Size::UNIT),
            expr,
            options,
        ) {
            Ok(value) => Some(value),
            Err(fault) => self.fail(fault.into()),
        }
    }
}

pub fn not_constant(span: Span) -> Diagnostic {
    Diagnostic::error("wrong-place", "this must be known before any input is read")
        .at(span, "this is not known yet")
        .help(
            "only literals and earlier options can stand here; a promise about the input goes \
               inside `input { ... }`",
        )
}

fn parse_setting(text: &str, ty: &Type) -> Option<Value> {
    match ty {
        Type::Int => text.parse().ok().map(Value::Int),
        Type::Bool => text.to_lowercase().parse().ok().map(Value::Bool),
        _ => Some(Value::Text(text.into())),
    }
}

pub fn no_such_option(name: &str, known: &[&str]) -> Diagnostic {
    let all = match known {
        [] => "these rules have no options".to_owned(),
        _ => format!("the options are {}", listed(known.iter().map(|o| format!("`{o}`")), "and")),
    };
    let near = nearest(name, known.iter().copied());
    let help = match near {
        Some(near) => format!("did you mean `{near}`?\n{all}"),
        None => all,
    };
    Diagnostic::error("bad-option", format!("there is no option called `{name}`"))
        .help(help)
        .fix(near)
}
