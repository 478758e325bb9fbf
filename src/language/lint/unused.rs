//! Names that nothing uses and steps that nothing reaches, in the file being checked. What a
//! variant leaves unused of its parent is not a mistake.

use super::Usage;
use crate::diagnostic::{Diagnostic, FileId, Span, nearest};
use crate::ir::Program;
use crate::language::syntax::ast::{Item, ItemKind};

pub fn warnings(program: &Program, items: &[&Item], usage: &Usage) -> Vec<Diagnostic> {
    let is_read =
        |name: &str| program.options.iter().any(|o| o.name == name && o.from_input.is_some());
    let declared = items.iter().filter_map(|item| match &item.kind {
        ItemKind::Def(def) => Some(("def", &def.name)),
        ItemKind::Option(option) if !is_read(&option.name.text) => Some(("option", &option.name)),
        ItemKind::Var(name, _) => Some(("var", name)),
        _ => None,
    });
    let inherited = || declared.clone().filter(|(_, name)| name.span.file != FileId(0));
    let unused = declared.clone().filter(|(_, name)| !usage.names.contains(&name.text));
    let globals = unused.filter_map(|(keyword, name)| {
        let warning = never_used(program, name.span, &format!("no rule uses this `{keyword}`"))?;
        let rivals = inherited().filter(|(own, _)| *own == keyword).map(|(_, name)| &*name.text);
        Some(match nearest(&name.text, rivals) {
            Some(near) => {
                warning.help(format!("did you mean `override {keyword} {near}`?")).fix(None::<&str>)
            }
            None => warning,
        })
    });
    let locals = usage.locals.iter().filter(|span| !usage.locals_read.contains(span));
    let locals = locals.filter_map(|span| {
        never_used(program, *span, "nothing reads this before the end of its block")
    });
    let steps = usage.dead_steps.iter().map(|&(step, jump)| {
        Diagnostic::error("unreachable", "this step never runs")
            .at(step, "nothing leads here")
            .at(jump, "this always leaves first")
            .help("remove it, or put the jump inside an `if`")
    });
    globals
        .chain(locals)
        .chain(steps)
        .filter(|warning| warning.labels[0].0.file == FileId(0))
        .collect()
}

fn never_used(program: &Program, span: Span, label: &str) -> Option<Diagnostic> {
    let name = program.sources.slice(span);
    (!name.starts_with('_')).then(|| {
        Diagnostic::error("unused", format!("`{name}` is never used"))
            .at(span, label)
            .help(format!("use it or remove it; to keep it as it is, call it `_{name}`"))
            .fix(Some(format!("_{name}")))
    })
}
