//! Finds the values that are repeated or loop-invariant, and gives each a cache.
//!
//! A cache is filled when its value is first needed, so errors arise where they always did. It is
//! emptied when anything that the value reads is written.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::inline::recurses;
use crate::ir::{Code, Cost, Effects, Expr, Op, Role, Term, Type, VarId};

/// A set of caches, one bit each.
pub type CacheSet = u128;

/// Less work than this is quicker done again than looked up.
const WORTH_CACHING: u32 = 3;
const HEAVY: u32 = 10;

pub struct Cache {
    /// The variables that its value depends on.
    pub reads: Vec<VarId>,
    pub ty: Type,
}

pub struct Caches {
    pub all: Vec<Cache>,
    /// For each variable, the caches that writing it empties.
    pub emptied_by: Vec<CacheSet>,
    /// For each function, the cache of its results by argument, or why it has none.
    pub of_function: Vec<Result<usize, &'static str>>,
}

/// What is known of one expression. These form a tree of the same shape as the expression's.
struct Facts {
    hash: u64,
    /// Sorted.
    reads: Vec<VarId>,
    /// What it binds or assigns, here or below.
    changes: Vec<VarId>,
    /// The first of its arguments that it evaluates over and over.
    repeats_from: Option<usize>,
    cost: u32,
    args: Vec<Facts>,
    /// Its class of equal nodes, if it is worth caching.
    class: Option<usize>,
}

/// Expressions that are equal, and so can share a cache.
struct Class<'c> {
    example: &'c Expr,
    reads: Vec<VarId>,
    occurrences: usize,
    is_invariant: bool,
}

/// How the value of a class is kept.
#[derive(Clone, Copy)]
enum Keeping {
    InCache(usize),
    ByCell(VarId),
}

struct Finder<'c> {
    code: &'c Code,
    calls: Vec<Effects>,
    classes: Vec<Class<'c>>,
    by_hash: FxHashMap<u64, Vec<usize>>,
}

pub fn place(code: &mut Code) -> Caches {
    let call = |function| {
        Expr::new(Term::Call { function, arguments: Vec::new() }, Type::Unit, Default::default())
    };
    let calls =
        (0..code.functions.len()).map(|function| Effects::of(&call(function), code)).collect();
    let mut finder = Finder { code, calls, classes: Vec::new(), by_hash: FxHashMap::default() };
    let trees = code.trees();
    let facts: Vec<Facts> = trees.map(|tree| finder.facts(tree)).collect();
    for (tree, facts) in facts.iter().enumerate() {
        let params = tree.checked_sub(code.entries.len()).map(|f| &code.functions[f].params);
        let varying = params.map(|params| [&params[..], &facts.changes].concat());
        finder.count(facts, None, varying.as_deref());
    }

    let emptied_by = vec![0; code.vars.len()];
    let mut caches = Caches { all: Vec::new(), emptied_by, of_function: Vec::new() };
    let mut allocate = |reads: &[VarId], ty: Type| {
        let cache = Some(caches.all.len()).filter(|&cache| cache < CacheSet::BITS as usize)?;
        caches.all.push(Cache { reads: reads.to_vec(), ty });
        reads.iter().for_each(|var| caches.emptied_by[var.0] |= 1 << cache);
        Some(cache)
    };
    let of_function = (0..code.functions.len()).map(|function| {
        let reads: Vec<VarId> = finder.calls[function].reads.keys().copied().collect();
        let own = &code.functions[function];
        let arguments = own.params.iter().map(|&param| code.var(param).ty.clone()).collect();
        let results = Type::Map(Type::Tuple(arguments).into(), own.body.ty.clone().into());
        finder.may_remember(function)?;
        allocate(&reads, results).ok_or("too many values are kept already")
    });
    let of_function = of_function.collect();
    let wrappers: Vec<Option<Keeping>> = (finder.classes.iter())
        .map(|class| match class.reads[..] {
            _ if class.occurrences == 0 => None,
            [cell] if code.var(cell).ty == Type::Cell && is_worth_a_table(class.example) => {
                Some(Keeping::ByCell(cell))
            }
            _ if class.occurrences > 1 || class.is_invariant => {
                allocate(&class.reads, class.example.ty.clone()).map(Keeping::InCache)
            }
            _ => None,
        })
        .collect();

    let trees =
        code.entries.iter_mut().chain(code.functions.iter_mut().map(|function| &mut function.body));
    trees.zip(&facts).for_each(|(tree, facts)| wrap(tree, facts, &wrappers));
    Caches { of_function, ..caches }
}

fn is_worth_a_table(value: &Expr) -> bool {
    value.ty == Type::Region
        && value.contains(&|part| {
            matches!(
                part.op(),
                Op::At | Op::Pattern(_) | Op::SumOver | Op::Flank | Op::BestWindow(..)
            )
        })
}

fn wrap(expr: &mut Expr, facts: &Facts, wrappers: &[Option<Keeping>]) {
    expr.operands_mut()
        .iter_mut()
        .zip(&facts.args)
        .for_each(|(arg, facts)| wrap(arg, facts, wrappers));
    if let Some(keeping) = facts.class.and_then(|class| wrappers[class]) {
        let (ty, kept) = (expr.ty.clone(), super::take(expr));
        *expr = match keeping {
            Keeping::InCache(cache) => kept.then(|value| Term::Cached { cache, value }, ty),
            Keeping::ByCell(cell) => kept.then(|region| Term::Tabulated { cell, region }, ty),
        };
    }
}

impl<'c> Finder<'c> {
    fn facts(&mut self, expr: &'c Expr) -> Facts {
        let args: Vec<Facts> = expr.operands().iter().map(|arg| self.facts(arg)).collect();
        let mut reads: Vec<VarId> = args.iter().flat_map(|arg| &arg.reads).copied().collect();
        let mut changes: Vec<VarId> = args.iter().flat_map(|arg| &arg.changes).copied().collect();
        let own = expr.properties();
        reads.extend(own.reads);
        changes.extend(own.writes);
        if let Op::Call(function) = *expr.op() {
            reads.extend(self.calls[function].reads.keys());
            changes.extend(self.calls[function].writes.keys());
        }
        let bound = match *expr.op() {
            Op::BestWindow(size, count) => vec![size, count],
            _ => own.binds.into_iter().collect(),
        };
        reads.retain(|var| !bound.contains(var));
        changes.extend(bound);
        for vars in [&mut reads, &mut changes] {
            vars.sort();
            vars.dedup();
        }

        // The checker lets only steps have effects that outlast them.
        let is_pure = expr.ty != Type::Unit && !has_steps(expr);
        let own_cost = match own.cost {
            Cost::Free => 0,
            Cost::Light => 1,
            Cost::Heavy | Cost::Streamed => HEAVY,
        };
        let cost = args.iter().fold(own_cost, |sum, arg| sum.saturating_add(arg.cost));
        let repeats_from = own.repeats_from;
        let hash = self.hash(expr, &args);
        let mut facts = Facts { hash, reads, changes, repeats_from, cost, args, class: None };
        if is_pure && cost >= WORTH_CACHING && own.cost != Cost::Streamed {
            facts.class = Some(self.class(expr, &facts));
        }
        facts
    }

    /// Ignores which local is which, so that copies of one `def` hash alike.
    fn hash(&self, expr: &Expr, args: &[Facts]) -> u64 {
        let mut hasher = FxHasher::default();
        match *expr.op() {
            Op::Const(_) | Op::Compare(_) | Op::Arithmetic(_) => expr.op().hash(&mut hasher),
            Op::Var(var) if self.code.var(var).role != Role::Local => var.hash(&mut hasher),
            _ => std::mem::discriminant(expr.op()).hash(&mut hasher),
        }
        args.iter().for_each(|arg| arg.hash.hash(&mut hasher));
        hasher.finish()
    }

    fn class(&mut self, expr: &'c Expr, facts: &Facts) -> usize {
        let similar = self.by_hash.entry(facts.hash).or_default();
        let is_equal = |&&class: &&usize| {
            let other: &Class = &self.classes[class];
            other.reads == facts.reads && alike(other.example, expr, &mut Vec::new())
        };
        similar.iter().find(is_equal).copied().unwrap_or_else(|| {
            similar.push(self.classes.len());
            let reads = facts.reads.clone();
            self.classes.push(Class { example: expr, reads, occurrences: 0, is_invariant: false });
            self.classes.len() - 1
        })
    }

    /// Counts occurrences, but not again inside a repeated value. `varying` is what the innermost
    /// loop changes; with no loop, only constants are invariant.
    fn count(&mut self, facts: &Facts, parent: Option<&Facts>, mut varying: Option<&[VarId]>) {
        if let Some(class) = facts.class {
            let class = &mut self.classes[class];
            let is_invariant = match varying {
                Some(varying) => !facts.reads.iter().any(|var| varying.contains(var)),
                None => {
                    facts.reads.is_empty()
                        && parent.is_none_or(|p| p.class.is_none() || !p.reads.is_empty())
                }
            };
            class.is_invariant |= is_invariant;
            class.occurrences += 1;
            if class.occurrences > 1 {
                return;
            }
            varying = varying.filter(|_| !is_invariant);
        }
        for (index, arg) in facts.args.iter().enumerate() {
            let repeats = facts.repeats_from.is_some_and(|first| index >= first);
            self.count(arg, Some(facts), if repeats { Some(&facts.changes) } else { varying });
        }
    }

    /// A recursion over a few numbers or cells is likely to meet the same ones again.
    fn may_remember(&self, function: usize) -> Result<(), &'static str> {
        let (own, effects) = (&self.code.functions[function], &self.calls[function]);
        let is_small = |ty: &Type| {
            ty.is_scalar() || matches!(ty, Type::Tuple(parts) if parts.iter().all(Type::is_scalar))
        };
        if !recurses(self.code, function) {
            Err("it does not call itself")
        } else if own.params.len() > 4
            || !own.params.iter().all(|&param| is_small(&self.code.var(param).ty))
        {
            Err("its arguments are not up to four numbers, cells or tuples of them")
        } else if !is_small(&own.body.ty) {
            Err("it does not give a number, a cell or a tuple of them")
        } else if !effects.passing_writes.is_empty() {
            Err("it tries changes with `after`")
        } else {
            Ok(())
        }
    }
}

/// Whether it runs steps before giving its value, as the inside of an `after` or a `def` does.
fn has_steps(expr: &Expr) -> bool {
    match expr.term() {
        Term::Seq { steps } => steps.iter().any(|step| step.ty == Type::Unit || has_steps(step)),
        Term::Let { body, .. } => has_steps(body),
        _ => false,
    }
}

/// Whether two trees are the same but for the names of the variables that they bind.
fn alike(a: &Expr, b: &Expr, bound: &mut Vec<(VarId, VarId)>) -> bool {
    let same_op = match (a.op(), b.op()) {
        (Op::Var(x), Op::Var(y)) | (Op::Assign(x), Op::Assign(y)) => {
            x == y || bound.contains(&(*x, *y))
        }
        (x, y) if a.binder().is_some() => std::mem::discriminant(x) == std::mem::discriminant(y),
        (x, y) => x == y,
    };
    bound.extend(a.binder().zip(b.binder()));
    same_op
        && a.ty == b.ty
        && a.operands().len() == b.operands().len()
        && a.operands().iter().zip(b.operands()).all(|(a, b)| alike(a, b, bound))
}
