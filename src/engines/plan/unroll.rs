//! Writes out a loop over a few known directions, where knowing each one turns a kernel into shifts.

use super::inline::freshened;
use super::replace;
use super::simplify::simplify;
use crate::ir::{Code, Expr, Op, Term, Type, Value, VarId};

const MOST_TURNS: usize = 8;
/// In all the copies together.
const MOST_NODES: usize = 2400;

pub fn unroll(expr: Expr, code: &mut Code) -> Expr {
    let expr = expr.map_operands(|operand| unroll(operand, code));
    let Term::For { var, collection, body } = expr.term() else { return expr };
    let directions = collection.as_const().filter(|_| collection.ty == Type::Shape);
    let is_worth_it = |directions: &&[_]| {
        directions.len() <= MOST_TURNS
            && directions.len() * body.size() <= MOST_NODES
            && body.contains(&|part| moves_a_region_by(var, part))
            && !body.contains(&|part| matches!(part.op(), Op::Break | Op::Continue))
    };
    let Some(directions) = directions.map(Value::as_cells).filter(is_worth_it) else { return expr };
    let turn = |&direction| {
        let known =
            |part: &Expr| Expr::constant(Value::Cell(direction), part.ty.clone(), part.span);
        let copy = freshened(body, &mut Default::default(), code);
        simplify(replace(copy, &mut |part| part.is_var(var).then(|| known(part))), code)
    };
    Expr::steps(directions.iter().map(turn).collect::<Vec<_>>(), expr.span)
}

fn moves_a_region_by(direction: VarId, expr: &Expr) -> bool {
    match expr.term() {
        Term::At { shape, origins } => origins.ty == Type::Region && shape.mentions(direction),
        Term::Covered(matches) => {
            matches!(matches.term(), Term::Pattern { directions, .. } if directions.mentions(direction))
        }
        _ => false,
    }
}
