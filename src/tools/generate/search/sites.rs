//! The expressions that an answer depends on, and copies of the rules in which one is changed.

use std::sync::Arc;

use crate::engines::backend::Backend;
use crate::engines::plan::Plan;
use crate::ir::{Entry, Expr, InputKind, Op, Program, Role, Type, VarId, all_steps};
use crate::tools::generate::maker::script::Engines;

/// Where an expression stands in the rules.
#[derive(Clone, Copy)]
pub struct Site {
    tree: Tree,
    /// Its place in the order of [`Expr::walk`].
    node: usize,
}

#[derive(Clone, Copy)]
enum Tree {
    Function(usize),
    Entry(Entry),
}

pub fn each_site(program: &Program, mut visit: impl FnMut(Site, &Expr)) {
    for tree in trees(program) {
        let root = match tree {
            Tree::Function(function) => &program.code.functions[function].body,
            Tree::Entry(entry) => program.code.entry(entry),
        };
        let mut node = 0;
        root.walk(&mut |expr| {
            visit(Site { tree, node }, expr);
            node += 1;
        });
    }
}

/// The entries and functions that an answer depends on.
fn trees(program: &Program) -> Vec<Tree> {
    let mut entries = Vec::from_iter(program.run);
    for step in program.input.iter().flat_map(|input| all_steps(&input.steps)) {
        match (&step.kind, &program.game) {
            (InputKind::Do(entry), _) => entries.push(*entry),
            (InputKind::Move(form), Some(game)) => entries.push(game.moves[form.rule].body),
            _ => {}
        }
    }
    let mut trees: Vec<Tree> = entries.iter().copied().map(Tree::Entry).collect();
    let mut unread: Vec<&Expr> = entries.iter().map(|&entry| program.code.entry(entry)).collect();
    let mut is_seen = vec![false; program.code.functions.len()];
    while let Some(tree) = unread.pop() {
        tree.walk(&mut |expr| {
            if let Op::Call(function) = *expr.op()
                && !std::mem::replace(&mut is_seen[function], true)
            {
                trees.push(Tree::Function(function));
                unread.push(&program.code.functions[function].body);
            }
        });
    }
    trees
}

/// The engines for rules in which one node is what `change` makes of it. That is also given a new
/// variable, which is the last one.
pub fn changed(
    backend: &Backend,
    Site { tree, mut node }: Site,
    change: impl FnOnce(Expr, VarId) -> Expr,
) -> Engines {
    let mut code = backend.program.code.clone();
    let var = code.add_var("", Type::Int, Role::Outer, Default::default());
    let mut expr = match tree {
        Tree::Function(function) => &mut code.functions[function].body,
        Tree::Entry(entry) => &mut code.entries[entry.0],
    };
    while node > 0 {
        node -= 1;
        let holds_node = |operand: &&mut Expr| match node.checked_sub(operand.size()) {
            Some(rest) => {
                node = rest;
                false
            }
            None => true,
        };
        expr = expr.operands_mut().iter_mut().find(holds_node).expect("the node is in this tree");
    }
    *expr = change(expr.clone(), var);
    Engines::new(Backend { plan: Some(Arc::new(Plan::new(&code))), ..backend.clone() })
}
