//! Rewrites the checked tree into the one that the kernel engine compiles.
//!
//! Every rule here matches algebra, never names, and keeps both the value and the errors of the
//! tree that it replaces. Only the stated limits may be met at another point, or not at all.
//!
//! The passes, in order:
//!
//! - [`inline`] writes out calls, and [`searches`] takes out each `fillings`.
//! - [`layers`] lays a board with layers flat.
//! - [`simplify`] finds a normal form, with the help of [`fold`], [`streams`], [`counts`] and [`patterns`].
//! - [`unroll`] writes out loops over directions.
//! - [`fuse`] brings in kernels, with the help of [`filters`], [`probes`], [`windows`] and [`running_max`].
//! - [`caches`] keeps the values that repeat.
//!
//! [`facts`] says what a rewrite may do, and [`refusals`] tells `explain` why one did not apply.

mod caches;
mod counts;
mod facts;
mod filters;
mod fold;
mod fuse;
mod inline;
mod layers;
mod patterns;
mod probes;
pub mod refusals;
mod running_max;
mod searches;
mod simplify;
mod streams;
#[cfg(test)]
mod tests;
mod unroll;
mod windows;

pub use caches::{CacheSet, Caches};
pub use facts::{is_steady, is_total};
pub use inline::freshened;
pub use layers::{FAR_OFF, Stack};
pub use searches::Search;
pub use streams::splice;

use crate::ir::{Code, Entry, Expr};

pub struct Plan {
    /// Has the same entries as the program's, and only the functions that were not inlined.
    pub code: Code,
    pub caches: Caches,
    /// If the program's board has layers, this code runs on a flat one that these variables describe.
    pub stack: Option<Stack>,
    pub searches: Vec<Search>,
}

impl Plan {
    pub fn new(source: &Code) -> Plan {
        Plan::without(source, &[])
    }

    /// The `unused` entries will never be run, and so take no time to plan.
    pub fn without(source: &Code, unused: &[Entry]) -> Plan {
        crate::support::stack::roomy(|| Plan::inlined(source, unused).rewritten())
    }

    /// The first half of a plan, whose trees still have the operations that the checker made.
    pub fn inlined(source: &Code, unused: &[Entry]) -> Inlined {
        let mut code = inline::inline_calls(source, unused);
        let searches = searches::take_out(&mut code);
        Inlined { code, searches }
    }
}

pub struct Inlined {
    pub code: Code,
    searches: Vec<Search>,
}

impl Inlined {
    /// Variables and functions keep their numbers.
    pub fn rewritten(self) -> Plan {
        let Inlined { mut code, searches } = self;
        let stack = code.has_layers.then(|| layers::flatten(&mut code));
        for_each_tree(&mut code, simplify::simplify);
        for_each_tree(&mut code, unroll::unroll);
        for_each_tree(&mut code, fuse::fuse);
        let caches = caches::place(&mut code);
        Plan { code, caches, stack, searches }
    }
}

fn for_each_tree(code: &mut Code, rewrite: impl Fn(Expr, &mut Code) -> Expr) {
    for entry in 0..code.entries.len() {
        code.entries[entry] = rewrite(take(&mut code.entries[entry]), code);
    }
    for function in 0..code.functions.len() {
        // A body stays in place meanwhile, for the effects of a call of itself.
        code.functions[function].body = rewrite(code.functions[function].body.clone(), code);
    }
}

fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::steps([], expr.span))
}

/// Replaces each part of `expr` that `replacement` accepts.
fn replace(mut expr: Expr, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
    fn in_place(expr: &mut Expr, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) {
        match replacement(expr) {
            Some(new) => *expr = new,
            None => expr.operands_mut().iter_mut().for_each(|arg| in_place(arg, replacement)),
        }
    }
    in_place(&mut expr, replacement);
    expr
}
