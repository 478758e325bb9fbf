//! What a name means: a local, a top-level declaration, or a built-in.

use std::collections::HashMap;

use super::build::{self, guarded};
use super::declarations::{Declared, twice};
use super::{Checker, Local};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::ir::{Comparison, Expr, FaultKind, Role, Term, Type, VarId};
use crate::language::prelude;
use crate::language::syntax::ast::{self, Name};

impl Checker<'_> {
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        self.frame.locals.iter().rposition(|local| local.name == name)
    }

    pub(super) fn is_built_in(&self, name: &str) -> bool {
        self.local(name).is_none() && self.declarations.lookup(name, self.frame.file).is_none()
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Option<Expr> {
        let value = self.value_of_name(name, span);
        self.note_use(name, span, value.as_ref().map(|value| &value.ty));
        value
    }

    fn value_of_name(&mut self, name: &str, span: Span) -> Option<Expr> {
        if let Some(local) = self.local(name) {
            let var = self.frame.locals[local].var;
            self.usage.locals_read.insert(self.code.var(var).span);
            return Some(self.var(var, span));
        }
        let Some((declared, declared_at)) = self.declarations.lookup(name, self.frame.file) else {
            return self.built_in_value(name, span);
        };
        self.usage.names.insert(name.to_owned());
        match declared {
            Declared::Def(def) => return self.call_def(def, None, span),
            Declared::Var(name, value) => self.declare_state(name, value),
            _ => {}
        }
        match (self.globals.get(name), declared) {
            (Some(value), _) => Some(value.clone().at(span)),
            (None, Declared::Option | Declared::Piece) => {
                self.fail(super::options::not_constant(span))
            }
            (None, _) => self.fail(no_value_yet(span).at(declared_at, "it gets one here")),
        }
    }

    /// Gives a top-level `var` its type, from its first value.
    pub(super) fn declare_state(&mut self, name: &Name, value: &ast::Expr) {
        if self.first_values.contains_key(&name.text) {
            return;
        }
        self.first_values.insert(name.text.clone(), None);
        let value = self.top_level(name.span, |this| {
            let value = this.expr(value);
            this.as_widened(value, name.span)
        });
        let var = self.code.add_var(&name.text, value.ty.clone(), Role::State, name.span);
        self.globals.insert(name.text.clone(), self.var(var, name.span));
        self.first_values.insert(name.text.clone(), Some((var, value)));
    }

    pub(super) fn declare(&mut self, name: &Name, ty: Type, role: Role, mutable: bool) -> VarId {
        let var = self.code.add_var(&name.text, ty, role, name.span);
        self.frame.locals.push(Local { name: name.text.clone(), var, mutable });
        self.note_declaration(name, var, false);
        var
    }

    /// Declares the names of `binder` for `value`, and checks `body` with them in scope.
    pub(super) fn bind_names(
        &mut self,
        binder: &[Name],
        value: Expr,
        mutable: bool,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        self.check_distinct(binder);
        self.scoped(|this| {
            let mut lets = Vec::new();
            let values = match binder {
                [_] => vec![value],
                _ => {
                    if matches!(value.ty, Type::List(_))
                        && let Term::MakeList { items } = value.term()
                        && items.len() != binder.len()
                    {
                        let message = format!(
                            "a list of {} does not have {} parts",
                            items.len(),
                            binder.len()
                        );
                        let help =
                            "write one name for each item, with `_` for any that is not needed";
                        this.report(
                            Diagnostic::error("type", message)
                                .at(value.span, "this list")
                                .help(help),
                        );
                    }
                    let whole = this.temporary(&value.ty, value.span);
                    let parts = this.take_apart(this.var(whole, value.span), binder);
                    lets.push((whole, value));
                    parts
                }
            };
            for (name, value) in binder.iter().zip(values) {
                let value = if mutable { this.as_widened(value, name.span) } else { value };
                lets.push((this.declare(name, value.ty.clone(), Role::Local, mutable), value));
            }
            build::Variables(lets).around(body(this))
        })
    }

    /// Refuses a name that stands twice among names declared together.
    pub(super) fn check_distinct<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = HashMap::new();
        for name in names.into_iter().filter(|name| name.text != "_") {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = twice(&format!("`{}`", name.text), name.span, first);
                self.report(error.help("remove or rename one of them"));
            }
        }
    }

    pub(super) fn take_apart(&mut self, whole: Expr, binder: &[Name]) -> Vec<Expr> {
        self.parts_of(whole, binder.len(), binder[0].span.to(binder[binder.len() - 1].span))
    }

    /// Takes a value apart for so many `names`, which are written at `written`.
    pub(super) fn parts_of(&mut self, whole: Expr, names: usize, written: Span) -> Vec<Expr> {
        match &whole.ty {
            Type::Cell | Type::Direction if names == self.coordinates(&whole).len() => {
                return self.coordinates(&whole);
            }
            Type::Tuple(types) if types.len() == names => {
                let part =
                    |(i, ty): (usize, &Type)| build::tuple_item(whole.clone(), i, ty.clone());
                return types.iter().enumerate().map(part).collect();
            }
            Type::List(ty) => {
                let span = whole.span;
                let item = |i| build::index(whole.clone(), Expr::int(i, span), (**ty).clone());
                let mut items: Vec<Expr> = (0..names as i64).map(item).collect();
                let (length, most) = (build::count(&whole), Expr::int(names as i64, span));
                let fits = build::compare(length, Comparison::AtMost, most);
                items[0] = guarded(fits, FaultKind::SpareItems(names as u32), items[0].clone());
                return items;
            }
            Type::Unknown => {}
            ty => self.report(
                Diagnostic::error("type", format!("{ty} does not have {names} parts"))
                    .at(written, "one name for each part")
                    .help("several names take apart a tuple, a list, a cell or a direction"),
            ),
        }
        vec![build::unknown(written); names]
    }

    pub(super) fn unknown_name<T>(&mut self, name: &str, span: Span) -> Option<T> {
        if self.undeclared.contains(name) {
            return None;
        }
        let error = Diagnostic::error("unknown-name", format!("I do not know the name `{name}`"));
        let is_earlier = |own: &&Span| own.file == span.file && own.end <= span.start;
        if let Some(&ended) = self.past_locals.get(name).into_iter().flatten().rfind(is_earlier) {
            return self.fail(
                error
                    .at(span, "used here")
                    .at(ended, "this lasts only to the end of its block")
                    .help(format!(
                        "declare `var {name}` before that block, and assign to it inside"
                    )),
            );
        } else if !self.needs_suggestion.remove(&span) {
            return self.fail(error.at(span, "not declared"));
        }
        let line = self.sources.text(span.file)[..span.start as usize].rsplit('\n').next();
        let follows_slashes = line.is_some_and(|line| line.trim_end().ends_with("//"));
        let locals = self.frame.locals.iter().map(|local| local.name.as_str());
        let declared = self.declarations.names.keys().copied();
        let near = nearest(name, locals.chain(declared).chain(prelude::names()));
        let error = error.at(span, "not declared");
        let error = match (our_spelling(name), near) {
            _ if self.declarations.names.contains_key(name) => {
                error.help("a file cannot use a name that only a file extending it declares")
            }
            (Some(advice), _) => error.help(advice).fix(our_word(name)),
            (_, Some(near)) => error.help(format!("did you mean `{near}`?")).fix(Some(near)),
            _ if follows_slashes => error.help("`//` divides; a comment starts with `#`"),
            _ if crate::ir::Cell::from_name(name).is_some() && name.len() <= 3 => error
                .help(format!("for the cell of that name, write `@{name}`"))
                .fix(Some(format!("@{name}"))),
            _ => error.help("names come from `pieces`, `option`, `def`, `input`, `let` and `for`"),
        };
        self.fail(error)
    }
}

pub fn no_value_yet(span: Span) -> Diagnostic {
    Diagnostic::error("too-early", "this is used before it has a value")
        .at(span, "used here")
        .help("move the use after the line that reads or declares it")
}

/// The word that does just what a name from another language does.
fn our_word(name: &str) -> Option<&'static str> {
    Some(match name {
        "len" => "count",
        "True" => "true",
        "False" => "false",
        "grid" => "board",
        "column" => "col",
        "neighbors" => "neighbours",
        "Counter" => "tally",
        _ => return None,
    })
}

/// Advice for a name that comes from Python or C.
fn our_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a range as `1..n`; both ends are included",
        "len" => "write `count(x)`",
        "True" | "False" => "write `true` and `false` in lower case",
        "None" | "null" => {
            "there is no empty value: use `otherwise` or `if let` where one may be missing"
        }
        "str" => "put a value in text with `\"{x}\"`",
        "pow" => "write `a ** b`",
        "combinations" => "write `choose(k, items)`",
        "input" | "scanf" => "declare what is read in an `input { ... }` block",
        "printf" | "println" => "write `print \"text {value}\"`",
        "grid" => "the grid that was read is called `board`",
        "column" => "write `col`",
        "pass" => "a block may be empty: `{ }`",
        "neighbors" => "write `neighbours`",
        "inf" | "float" | "math" => {
            "numbers are whole; `min(...) otherwise x` needs no starting value"
        }
        "map" | "filter" => "write a comprehension: `[f(x) for x in items if x > 0]`",
        "dict" => "write a map as `{key: value}`, or `{}` for an empty one",
        "deque" => "a list is a queue: `queue += [x]`, `first(queue)` and `del queue[0]`",
        "heappush" | "heappop" | "heapq" => {
            "a set is kept sorted: `heap |= {x}`, `first(heap)` and `heap -= {x}`"
        }
        "Counter" => "write `tally(items)`",
        "defaultdict" => "start with `{}`, and write `counts[key] = (counts[key] otherwise 0) + 1`",
        "tuple" => "write `(a, b)`, or `list(x)`",
        "exit" | "quit" => "`return` leaves `run`",
        "left" | "right" | "north" | "south" | "east" | "west" => {
            "the directions are `N`, `E`, `S`, `W`, `NE`, `SE`, `SW` and `NW`"
        }
        _ => return None,
    })
}
