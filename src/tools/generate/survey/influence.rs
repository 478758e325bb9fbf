//! Finds the names of the input that a promise depends on, so that a repair edits those.

use std::collections::BTreeSet;

use super::keys::parts_used;
use crate::ir::{Effects, Entry, Expr, Input, InputKind, Item, Program, VarId, all_steps};

/// What `promise` reads, and what that in turn is made from or chosen by.
pub fn influences(promise: &Expr, input: &Input, program: &Program) -> BTreeSet<VarId> {
    let code = &program.code;
    let effects = |entry: Entry| Effects::of(code.entry(entry), code);
    let mut found: BTreeSet<VarId> = Effects::of(promise, code).reads.into_keys().collect();
    // What is made, and from what.
    let mut sources: Vec<(Vec<VarId>, Vec<VarId>)> = Vec::new();
    let mut changes = vec![program.setup];
    for step in all_steps(&input.steps) {
        for read in step.reads() {
            if let Item::Cell(domain) | Item::Number(Some(domain)) = &read.item {
                let reads = effects(domain.values).reads.into_keys().collect();
                sources.push((Vec::from_iter(read.target), reads));
            }
        }
        let measures =
            step.measures().into_iter().flat_map(|entry| effects(entry).reads.into_keys());
        sources.push((step.targets(), measures.collect()));
        match &step.kind {
            InputKind::Do(entry) => changes.push(*entry),
            InputKind::Move(form) => {
                changes.extend(program.game.as_ref().map(|game| game.moves[form.rule].body));
            }
            InputKind::Repeat(repeat) => sources.extend(
                repeat.lists.iter().map(|list| (vec![list.var], parts_used(list, promise, code))),
            ),
            _ => {}
        }
    }
    for Effects { writes, reads, .. } in changes.into_iter().map(effects) {
        sources.push((writes.into_keys().collect(), reads.into_keys().collect()));
    }
    while let Some(next) =
        sources.iter().position(|(made, _)| made.iter().any(|var| found.contains(var)))
    {
        found.extend(sources.swap_remove(next).1);
    }
    found
}
