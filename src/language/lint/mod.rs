//! Warnings about rules that will run, but probably not as their author meant.
//!
//! `known` works out what is certain before any input is read. Each other file has one kind of
//! warning.

mod endings;
mod ignored;
mod input;
mod kept_pieces;
mod known;
mod patterns;
mod unused;
mod values;

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Program;
use crate::language::syntax::ast::Item;
use crate::support::sort;
pub use kept_pieces::warnings as kept_pieces;
pub use known::Known;

/// What the checker saw that the checked program does not keep.
#[derive(Default)]
pub struct Usage {
    /// The top-level names that some rule uses.
    pub names: HashSet<String>,
    /// Where each `let` or `var` step declares a single name.
    pub locals: Vec<Span>,
    /// Where the local names that are read were declared.
    pub locals_read: HashSet<Span>,
    /// Where the name of a piece stands for its code in a sum or a comparison.
    pub pieces_as_numbers: Vec<Span>,
    /// Where the value of one option uses another that the input supplies.
    pub early_defaults: Vec<Span>,
    /// Steps that follow a jump, and the jump.
    pub dead_steps: Vec<(Span, Span)>,
}

/// The warnings for `program`, whose declarations in force are `items`, in file order.
pub fn warnings(program: &Program, items: &[&Item], usage: &Usage) -> Vec<Diagnostic> {
    let known = Known::new(program);
    let mut all = unused::warnings(program, items, usage);
    all.extend(ignored::warnings(program, items));
    all.extend(usage.early_defaults.iter().map(|&span| ignored::early_default(span)));
    all.extend(input::warnings(&known));
    all.extend(endings::warnings(program));
    all.extend(kept_pieces(program));
    all.extend(usage.pieces_as_numbers.iter().map(|&span| values::piece_as_number(program, span)));
    known.walk_live(&mut |expr| {
        all.extend(patterns::warning(&known, expr));
        all.extend(values::warning(&known, expr));
    });
    // A `def` is seen once for each list of argument types.
    sort::by_key(&mut all, |warning| (warning.labels[0].0, warning.code));
    all.dedup_by_key(|warning| (warning.labels[0].0, warning.code));
    all.into_iter().map(Diagnostic::into_warning).collect()
}
