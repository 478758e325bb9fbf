//! The kernels that make or measure shapes.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::geometry::scaled;
use crate::engines::kernel::bitboards::shape::{Shape, turned};
use crate::engines::kernel::store::heap::{Body, CHECKED, Heap, NOTHING};
use crate::engines::kernel::store::layout::{Layout, cell_at, cell_words};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::ir::{Cell, Expr, FaultKind, Op, Size, Type, Value, meter};

/// Up to this many offsets join a shape one at a time.
const FEW_OFFSETS: usize = 16;

pub fn constant_shape(expr: &Expr) -> Option<Shape> {
    let Value::Cells(offsets) = expr.as_const()? else { return None };
    Some(Shape::of(offsets.to_vec()))
}

fn give_shape(m: &mut Machine, shape: Shape, to: &mut [i64]) -> Applied<()> {
    m.spend(1)?;
    m.fuel.settle()?;
    to[0] = m.heap.add(Body::Shape(Rc::new(shape)));
    Ok(())
}

fn remade(shape: &Shape, change: &dyn Fn(Cell) -> Option<Cell>) -> Applied<Shape> {
    Ok(Shape::of(shape.listed()?.into_iter().filter_map(change).collect()))
}

/// The offsets of the first operand that the second has, or those that it lacks.
fn filtered(heap: &Heap, from: &[i64], is_in: bool) -> Applied<Shape> {
    let other = heap.shape(from[1]);
    remade(heap.shape(from[0]), &|offset| (other.contains(offset) == is_in).then_some(offset))
}

pub fn operation(expr: &Expr) -> Option<Kernel> {
    if expr.ty != Type::Shape {
        return (expr.operands().first()?.ty == Type::Shape).then(|| measure(expr.op()))?;
    }
    let make: fn(&Heap, &[i64]) -> Applied<Shape> = match expr.op() {
        Op::Rect => |_, from| Shape::rect(from[0], from[1]),
        Op::Diamond => |_, from| Shape::diamond(from[0]),
        Op::Square => |_, from| Shape::square(from[0]),
        Op::Single => |_, from| Ok(Shape::of(vec![cell_at(from)])),
        Op::Intersect => |heap, from| filtered(heap, from, true),
        Op::Difference => |heap, from| filtered(heap, from, false),
        Op::Rotate => |heap, from| remade(heap.shape(from[0]), &|at| Some(turned(at, from[1]))),
        Op::Mirror => {
            |heap, from| remade(heap.shape(from[0]), &|at| Some(Cell::new(at.row, -at.col)))
        }
        Op::Normalise => |heap, from| {
            let shape = heap.shape(from[0]);
            meter::tick(2 * shape.runs().len());
            shape.moved(scaled(shape.corners().0, -1))
        },
        Op::Shift => |heap, from| heap.shape(from[0]).moved(cell_at(&from[1..])),
        _ => return None,
    };
    Some(kernel(move |m, from, to| give_shape(m, make(&m.heap, from)?, to)))
}

fn measure(op: &Op) -> Option<Kernel> {
    let of: fn(&Shape, &[i64]) -> i64 = match op {
        Op::Len => |shape, _| shape.area() as i64,
        Op::NonEmpty => |shape, _| (!shape.runs().is_empty()).into(),
        Op::Contains => |shape, offset| shape.contains(cell_at(offset)).into(),
        Op::First => {
            return Some(kernel(|m, from, to| {
                let first = m.heap.shape(from[0]).offsets().next().ok_or(FaultKind::Empty)?;
                [to[0], to[1]] = cell_words(first);
                Ok(())
            }));
        }
        _ => return None,
    };
    Some(kernel(move |m, from, to| {
        to[0] = of(m.heap.shape(from[0]), &from[1..]);
        Ok(())
    }))
}

/// Adds the second shape to the first, in place.
pub fn grow(m: &mut Machine, from: &[i64], _: &mut [i64]) -> Applied<()> {
    let more = m.heap.shape(from[1]).clone();
    m.heap.change(from[0], |body, _| {
        let Body::Shape(own) = body else { unreachable!("{CHECKED}") };
        if more.area() > FEW_OFFSETS {
            *own = Rc::new(Shape::of([own.listed()?, more.listed()?].concat()));
        } else {
            meter::tick(if Rc::strong_count(own) > 1 { 4 * own.runs().len() } else { 0 });
            let own = Rc::make_mut(own);
            more.offsets().for_each(|offset| own.insert(offset));
        }
        Ok(())
    })?;
    m.fuel.settle()
}

/// (list of shapes) -> (their union).
pub fn union_of_list(m: &mut Machine, from: &[i64], to: &mut [i64]) -> Applied<()> {
    let mut offsets = Vec::new();
    for &shape in m.heap.list(from[0]).0 {
        offsets.extend(m.heap.shape(shape).listed()?);
        m.fuel.settle()?;
    }
    give_shape(m, Shape::of(offsets), to)
}

/// (shape) -> (list of the row, first column and last column of each run).
pub fn runs(size: Size) -> Kernel {
    let item = Layout::of(&Type::Int, size);
    // A weak pointer is enough to make a shape move before it changes, and costs it no copy.
    let last = RefCell::new((Weak::new(), NOTHING));
    kernel(move |m, from, to| {
        let (shape, (known, list)) = (m.heap.shape(from[0]), &mut *last.borrow_mut());
        if known.as_ptr() != Rc::as_ptr(shape) {
            meter::tick(20 + 2 * shape.runs().len());
            let words = shape.runs().iter().flat_map(|run| [run.row, run.first, run.last]);
            let words = words.map(i64::from).collect();
            *known = Rc::downgrade(shape);
            m.heap.release(*list);
            *list = m.heap.add(Body::List(words, item.clone()));
        }
        m.heap.retain(*list);
        to[0] = *list;
        Ok(())
    })
}
