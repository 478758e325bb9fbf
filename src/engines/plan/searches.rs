//! Takes each `fillings` out of the code. The solver reads its condition as the checker left it.

use std::sync::Arc;

use super::replace;
use crate::ir::{Code, Effects, Expr, Term, Type, VarId};

#[derive(Clone)]
pub struct Search {
    /// The variables and functions that `fillings` refers to.
    pub code: Arc<Code>,
    pub fillings: Expr,
    /// The variables that its condition and its score read.
    pub inputs: Vec<VarId>,
}

impl Search {
    pub fn new(code: Arc<Code>, fillings: &Expr) -> Search {
        let Term::Fillings { var, condition, score, .. } = fillings.term() else {
            unreachable!("the caller has found one")
        };
        let mut reads = Effects::of(condition, &code).reads;
        reads.extend(Effects::of(score, &code).reads);
        let inputs = reads.into_keys().filter(|&read| read != var && read != VarId::BOARD);
        Search { inputs: inputs.collect(), fillings: fillings.clone(), code }
    }
}

pub fn take_out(code: &mut Code) -> Vec<Search> {
    let mut searches = Vec::new();
    if code.has_fillings() {
        let source = Arc::new(Code { entries: Vec::new(), ..code.clone() });
        let bodies = code.functions.iter_mut().map(|function| &mut function.body);
        for tree in code.entries.iter_mut().chain(bodies) {
            *tree = solved(super::take(tree), &source, &mut searches);
        }
    }
    searches
}

fn solved(tree: Expr, code: &Arc<Code>, searches: &mut Vec<Search>) -> Expr {
    replace(tree, &mut |expr| {
        let Term::Fillings { region, values, .. } = expr.term() else { return None };
        let (search, span) = (Search::new(code.clone(), expr), expr.span);
        let read = |&var: &VarId| Expr::new(Term::Var(var), code.var(var).ty.clone(), span);
        let inputs = search.inputs.iter().map(read).collect();
        let board = if code.pieces.has_characters { Type::SymbolField } else { Type::Field };
        let board = Expr::new(Term::Board, board, span);
        let [region, values] = [region, values].map(|part| solved(part.clone(), code, searches));
        searches.push(search);
        let term = Term::Solve { search: searches.len() - 1, inputs, board, region, values };
        Some(Expr::new(term, expr.ty.clone(), span))
    })
}
