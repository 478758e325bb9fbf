//! Replaces each call of a `def` that does not recurse by its body.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{Code, Entry, Expr, Op, Term, VarId};

/// A larger or deeper body stays a call, or nested `def`s could grow exponentially.
const LARGEST_BODY: usize = 1500;
const DEEPEST_BODY: usize = 100;
/// Nodes that inlining may add to one program.
const GROWTH: usize = 100_000;

struct Inliner<'s> {
    source: &'s Code,
    code: Code,
    /// Each function's body with its own calls inlined, if it may be inlined in turn.
    bodies: FxHashMap<usize, Option<Rc<Expr>>>,
    /// Where the functions that remain calls stand in the new code.
    kept: FxHashMap<usize, usize>,
    growth: usize,
}

pub fn inline_calls(source: &Code, unused: &[Entry]) -> Code {
    let code = Code { pieces: source.pieces.clone(), vars: source.vars.clone(), ..Code::default() };
    let mut inliner = Inliner {
        source,
        code,
        bodies: FxHashMap::default(),
        kept: FxHashMap::default(),
        growth: 0,
    };
    let mut is_used = vec![true; source.entries.len()];
    unused.iter().for_each(|entry| is_used[entry.0] = false);
    for (entry, is_used) in source.entries.iter().zip(is_used) {
        let entry = match is_used {
            true => inliner.expand(entry),
            false => Expr::new(Term::Never, entry.ty.clone(), entry.span),
        };
        inliner.code.entries.push(entry);
    }
    inliner.code
}

/// A copy of `expr` whose bound variables are new, so that it can stand inside another copy.
pub fn freshened(expr: &Expr, renamed: &mut FxHashMap<VarId, VarId>, code: &mut Code) -> Expr {
    let bound = expr.binder().map(|var| fresh(var, code));
    renamed.extend(expr.binder().zip(bound));
    let mut copy = expr.rebuilt(|operand| freshened(operand, renamed, code));
    copy.rename(|var| bound.or(renamed.get(&var).copied()).unwrap_or(var));
    copy
}

pub fn fresh(var: VarId, code: &mut Code) -> VarId {
    code.vars.push(code.var(var).clone());
    VarId(code.vars.len() - 1)
}

pub fn recurses(code: &Code, function: usize) -> bool {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![function];
    while let Some(caller) = waiting.pop() {
        code.functions[caller].body.walk(&mut |expr| {
            if let Op::Call(callee) = *expr.op() {
                waiting.extend(reached.insert(callee).then_some(callee));
            }
        });
    }
    reached.contains(&function)
}

impl Inliner<'_> {
    fn expand(&mut self, expr: &Expr) -> Expr {
        let Term::Call { function, arguments } = expr.term() else {
            return expr.rebuilt(|operand| self.expand(operand));
        };
        let arguments: Vec<Expr> = arguments.iter().map(|argument| self.expand(argument)).collect();
        let Some(body) = self.inlinable(function) else {
            let call = Term::Call { function: self.keep(function), arguments };
            return Expr::new(call, expr.ty.clone(), expr.span);
        };
        self.growth += body.size();
        let params = &self.source.functions[function].params;
        let mut renamed: FxHashMap<_, _> =
            params.iter().map(|&p| (p, fresh(p, &mut self.code))).collect();
        let body = freshened(&body, &mut renamed, &mut self.code);
        params.iter().zip(arguments).rev().fold(body, |body, (param, value)| {
            Expr::new(Term::Let { var: renamed[param], value, body }, expr.ty.clone(), expr.span)
        })
    }

    fn inlinable(&mut self, function: usize) -> Option<Rc<Expr>> {
        if !self.bodies.contains_key(&function) {
            let source = self.source;
            let body = (!recurses(source, function))
                .then(|| {
                    crate::support::stack::deeper(|| self.expand(&source.functions[function].body))
                })
                .filter(|body| body.size() <= LARGEST_BODY && body.depth() <= DEEPEST_BODY);
            self.bodies.insert(function, body.map(Rc::new));
        }
        self.bodies[&function].as_ref().filter(|_| self.growth <= GROWTH).cloned()
    }

    fn keep(&mut self, function: usize) -> usize {
        if let Some(&kept) = self.kept.get(&function) {
            return kept;
        }
        let (kept, original) = (self.code.functions.len(), &self.source.functions[function]);
        self.kept.insert(function, kept);
        self.code.functions.push(original.clone());
        self.code.functions[kept].body =
            crate::support::stack::deeper(|| self.expand(&original.body));
        kept
    }
}
