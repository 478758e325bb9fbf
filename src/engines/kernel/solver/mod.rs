//! `fillings`, by a SAT solver.
//!
//! [`encode`] turns a condition into a circuit, and [`logic`] finds the boards that satisfy that. A
//! [`session`] runs the condition itself on each of them, which settles whatever had no encoding, and
//! [`search`] gets from those what is wanted, in the order of backtracking.

mod encode;
mod logic;
mod search;
mod session;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::lower::Setting;
use super::store::layout::width;
use super::store::machine::{Fused, Kernel, kernel};
use super::store::plain::{export, import};
use crate::engines::compiling::Compiling;
use crate::engines::plan::Search;
use crate::ir::{Ambiguity, Code, Expr, Fault, FaultKind, Fuel, Size, Term, Type, Value};
use crate::support::simd::Isa;
use crate::support::{limits, stack};
use session::{Question, Session};

/// Units of work for making a session.
const SETTING_UP: usize = 100_000;

thread_local! {
    /// The searches that are under way, each inside the one before.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn fuse<'e>(expr: &'e Expr, setting: &Setting) -> Option<Fused<'e>> {
    let run = match expr.term() {
        Term::Solve { search, .. } => solve(expr, setting.plan.searches[search].clone(), setting),
        Term::Only(_) => only(expr),
        _ => return None,
    };
    Some(Fused::plain(expr, run))
}

fn only(expr: &Expr) -> Kernel {
    let (ty, span) = (expr.ty.clone(), expr.span);
    kernel(move |m, from, to| {
        let boards = m.heap.list(from[0]).0;
        if let (&[first, second, ..], None) = (boards, &m.ambiguity) {
            m.ambiguity = Some(Ambiguity {
                boards: [first, second].map(|board| export(m, &[board], &ty)),
                span,
            });
        }
        to[0] = *m.heap.list(from[0]).0.first().ok_or(FaultKind::NoSolution)?;
        m.heap.retain(to[0]);
        Ok(())
    })
}

fn solve(expr: &Expr, search: Search, &Setting { size, isa, compiling, .. }: &Setting) -> Kernel {
    let types: Vec<Type> = expr.operands().iter().map(|operand| operand.ty.clone()).collect();
    let (ty, session) = (expr.ty.clone(), RefCell::new(None));
    kernel(move |m, mut from, to| {
        let operands = types.iter().map(|ty| {
            let own;
            (own, from) = from.split_at(width(ty, size));
            export(m, own, ty)
        });
        let operands: Vec<Value> = operands.collect();
        let [inputs @ .., Value::Field(board), region, values] = &operands[..] else {
            unreachable!("the planner gives it these")
        };
        let question =
            Question { inputs, board: board.iter().flatten().copied().collect(), region, values };
        let session = &mut *session.borrow_mut();
        m.spend(if session.is_none() { SETTING_UP } else { size.cells() })?;
        let depth = DEPTH.get();
        if depth == limits::SEARCH_DEPTH {
            return Err(FaultKind::CallDepth(depth as u32));
        }
        DEPTH.set(depth + 1);
        let answer = stack::roomy(|| {
            let session =
                session.get_or_insert_with(|| Session::new(&search, size, isa, compiling));
            session.answer(question, &mut m.fuel, m.notes.as_ref())
        });
        DEPTH.set(depth);
        let answer = answer.map_err(|fault| {
            m.blamed = Some(fault.span);
            fault.kind
        })?;
        let mut words = Vec::new();
        import(m, &answer, &ty, &mut words);
        to.copy_from_slice(&words);
        Ok(())
    })
}

/// Answers a `Fillings` for another engine, which has this board and these values of all its variables.
pub fn answer(
    code: &Code,
    fillings: &Expr,
    size: Size,
    [region, values]: [&Value; 2],
    board: &[i64],
    vars: &[Value],
) -> Result<Value, Fault> {
    stack::roomy(|| {
        let search = Search::new(Arc::new(code.clone()), fillings);
        let inputs: Vec<Value> = search.inputs.iter().map(|var| vars[var.0].clone()).collect();
        let question = Question { inputs: &inputs, board: board.to_vec(), region, values };
        let mut session = Session::new(&search, size, Isa::best(), Compiling::default());
        session.answer(question, &mut Fuel::new(limits::WORK), None)
    })
}
