//! The kernels that make or change fields, and need no region.

use std::ops::Range;

use super::passing::{give_field, set_in_field};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::{Field, GAP, Side, storable};
use crate::engines::kernel::bitboards::geometry::{scaled, step_fits, stride};
use crate::engines::kernel::bitboards::shape::{Form, Shape};
use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::layout::cell_at;
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::engines::numbers::{calculate, ordinal};
use crate::ir::{Arithmetic, Cell, Expr, FaultKind, Fuel, Op, Size, meter, symbol};
use crate::support::specialised;

/// A shape with up to this many offsets is summed a row at a time, if no sum can overflow.
const FEW_OFFSETS: usize = 24;

/// An operand that is a field or a number.
#[inline(always)]
pub fn side(heap: &Heap, word: i64, is_field: bool) -> Side<'_> {
    if is_field { Side::Values(heap.field(word).values()) } else { Side::Number(word) }
}

pub fn operation(expr: &Expr) -> Option<Kernel> {
    expr.ty.is_field().then_some(())?;
    let is_field = |at: usize| expr.operands().get(at).is_some_and(|side| side.ty.is_field());
    let (op, are_fields) = (expr.op().clone(), [is_field(0), is_field(1)]);
    match op {
        Op::Rows | Op::Cols | Op::Number | Op::Ordinal | Op::Shift | Op::Neighbours => {}
        Op::FillMissing | Op::FieldArithmetic(_) => {}
        _ => return None,
    }
    Some(kernel(move |m, from, to| {
        m.spend(1 + m.size.cells() / 5)?;
        let values = values_of(m, &op, from, are_fields)?;
        give_field(m, Field::dense(values), to)
    }))
}

fn values_of(m: &mut Machine, op: &Op, from: &[i64], are_fields: [bool; 2]) -> Applied<Vec<i64>> {
    let (heap, size) = (&m.heap, m.size);
    let first = || heap.field(from[0]);
    let map = |change: fn(i64) -> Option<i64>| {
        first().values().iter().map(|&code| change(code).unwrap_or(GAP)).collect()
    };
    let sides = || [0, 1].map(|at| side(heap, from[at], are_fields[at]));
    Ok(match *op {
        Op::Rows => (0..size.cells()).map(|cell| (cell / size.width + 1) as i64).collect(),
        Op::Cols => (0..size.cells()).map(|cell| (cell % size.width + 1) as i64).collect(),
        Op::Number => map(|code| (code >= symbol::LEAST_NUMBER).then_some(code)),
        Op::Ordinal => map(ordinal),
        Op::Shift => shifted(first().values(), size, cell_at(&from[1..])),
        Op::Neighbours => sum_neighbours(&mut m.fuel, size, first(), heap.shape(from[1]))?,
        Op::FieldArithmetic(op) => specialised!(
            op, OP: Arithmetic in [Add, Subtract, Multiply, Divide, Modulo, Power, Least, Greatest,
                Gcd, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight]
            => combined(size, sides(), |a, b| {
                a.zip(b).map_or(Ok(GAP), |(a, b)| storable(calculate(OP, a, b)?))
            })?
        ),
        Op::FillMissing => combined(size, sides(), |a, b| a.or(b).map_or(Ok(GAP), storable))?,
        _ => unreachable!("`operation` accepts no other"),
    })
}

/// Applies `combine` in each cell to two fields, or to a field and a number.
#[inline(always)]
fn combined(
    size: Size,
    [left, right]: [Side; 2],
    combine: impl Fn(Option<i64>, Option<i64>) -> Applied<i64>,
) -> Applied<Vec<i64>> {
    let at = |side: Side, cell: usize| match side {
        Side::Values(values) => Some(values[cell]).filter(|&value| value != GAP),
        Side::Number(number) => Some(number),
    };
    meter::tick(2 * size.cells());
    let mut values = vec![0; size.cells()];
    for (cell, value) in values.iter_mut().enumerate() {
        *value = combine(at(left, cell), at(right, cell))?;
    }
    Ok(values)
}

/// For each row, the cells that stay on the board after a step, and where the first of them goes.
fn shifted_rows(size: Size, step: Cell) -> impl Iterator<Item = (Range<usize>, usize)> {
    let kept = move |side: usize, by: i32| match step_fits(size, step) {
        true => (-by).max(0) as usize..side - by.max(0) as usize,
        false => 0..0,
    };
    let cols = kept(size.width, step.col);
    kept(size.height, step.row).map(move |row| {
        let from = row * size.width + cols.start;
        (from..from + cols.len(), from.wrapping_add_signed(stride(size, step)))
    })
}

fn shifted(values: &[i64], size: Size, step: Cell) -> Vec<i64> {
    let mut moved = vec![GAP; values.len()];
    shifted_rows(size, step)
        .for_each(|(from, to)| moved[to..][..from.len()].copy_from_slice(&values[from]));
    moved
}

pub fn sum_neighbours(
    fuel: &mut Fuel,
    size: Size,
    field: &Field,
    shape: &Shape,
) -> Applied<Vec<i64>> {
    let largest = field.values().iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
    if shape.area() <= FEW_OFFSETS && largest < i64::MAX as u64 / FEW_OFFSETS as u64 {
        fuel.spend(size.cells() * shape.area() / 16)?;
        let mut sums = vec![0; size.cells()];
        for offset in shape.offsets() {
            for (from, to) in shifted_rows(size, scaled(offset, -1)) {
                sums[to..]
                    .iter_mut()
                    .zip(&field.values()[from])
                    .for_each(|(sum, value)| *sum += value);
            }
        }
        return Ok(sums);
    }
    let per_cell = match (shape.form, field.prefix_sums(size)) {
        (_, None) => shape.area(),
        (Form::Block(..), _) => 1,
        _ => shape.runs().len(),
    };
    fuel.spend(size.cells().saturating_mul(per_cell) / 4)?;
    let sum = |cell| match field.window_sum(size, shape, size.cell(cell)) {
        Err(FaultKind::NoValueAt(_)) => Ok(GAP),
        sum => storable(sum?),
    };
    (0..size.cells()).map(sum).collect()
}

/// (field that nothing else holds, cell, value) -> ().
pub fn replace(m: &mut Machine, from: &[i64], _: &mut [i64]) -> Applied<()> {
    let cell = cell_at(&from[1..]);
    let index = m.size.index(cell).ok_or(FaultKind::OffBoard(cell))?;
    set_in_field(&mut m.heap, from[0], index, storable(from[3])?);
    Ok(())
}

/// (list of cells, each with a code) -> (field). A later entry wins.
pub fn of_entries(m: &mut Machine, from: &[i64], to: &mut [i64]) -> Applied<()> {
    let entries = m.heap.list(from[0]).0.as_chunks::<3>().0;
    meter::tick(2 * entries.len());
    let on_board =
        || entries.iter().filter_map(|entry| Some((m.size.index(cell_at(entry))?, entry[2])));
    let mut values = vec![GAP; m.size.cells()];
    on_board().for_each(|(cell, value)| values[cell] = value);
    on_board().try_for_each(|(cell, _)| storable(values[cell]).map(drop))?;
    give_field(m, Field::dense(values), to)
}

/// (field) -> (), after which flat code can load its values.
pub fn expose(m: &mut Machine, from: &[i64], _: &mut [i64]) -> Applied<()> {
    m.heap.field(from[0]).values();
    // Putting the field back refreshes its view.
    m.heap.change(from[0], |_, _| {});
    Ok(())
}
