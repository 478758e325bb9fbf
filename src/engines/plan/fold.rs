//! Works out operations on literals, so that options become constants.

use std::collections::BTreeSet;

use super::facts::as_yield;
use crate::engines::numbers::calculate;
use crate::ir::{Cell, Expr, Reducer, Term, Type, Value};

/// `None` for anything that is not folded, including whatever would be an error.
pub fn folded(expr: &Expr) -> Option<Value> {
    if let Term::Fold { reducer: Reducer::Set, body } = expr.term()
        && let Term::Seq { steps } = body.term()
    {
        let items = steps.iter().map(|step| as_yield(step)?.as_const().cloned());
        return Some(Value::Set(items.collect::<Option<BTreeSet<_>>>()?.into()));
    }
    if expr.operands().iter().any(|operand| operand.as_const().is_none()) {
        return None;
    }
    let values: Vec<&Value> = expr.operands().iter().filter_map(Expr::as_const).collect();
    let is_shape = expr.ty == Type::Shape;
    let small = |value: &Value| i16::try_from(value.as_int()).ok().map(i32::from);
    Some(match expr.op().with(&values) {
        Term::Not(value) => Value::Bool(!value.as_bool()),
        Term::Arithmetic { op, left: a, right: b } => {
            Value::Int(calculate(op, a.as_int(), b.as_int()).ok()?)
        }
        Term::Compare { op, left: a, right: b } => Value::Bool(op.holds(a, b)),
        Term::MakeCell { row, col } => Value::Cell(Cell::new(small(row)?, small(col)?)),
        Term::Range { low, high } => Value::Range(low.as_int(), high.as_int()),
        Term::MakeList { items } => Value::list(items.iter().copied().cloned()),
        Term::Single(direction) if is_shape => Value::cells([direction.as_cell()]),
        Term::Union(a, b) if is_shape => Value::cells([a.as_cells(), b.as_cells()].concat()),
        Term::Rotate { shape, turns } if is_shape && turns.as_int() == 2 => {
            Value::cells(shape.as_cells().iter().map(|step| Cell::new(-step.row, -step.col)))
        }
        Term::Rotate { shape, turns } if !is_shape => {
            let turn = |step: Cell, _| Cell::new(step.col, -step.row);
            Value::Cell((0..turns.as_int().rem_euclid(4)).fold(shape.as_cell(), turn))
        }
        Term::RowOf(place) => Value::Int(place.as_cell().row.into()),
        Term::ColOf(place) => Value::Int(place.as_cell().col.into()),
        Term::Contains { collection: Value::Cells(steps), item }
            if expr.operands()[0].ty == Type::Shape =>
        {
            Value::Bool(steps.contains(&item.as_cell()))
        }
        _ => return None,
    })
}
