//! Turns a test of one cell into the region of all the cells that pass it.

use super::facts::{as_window, is_total};
use crate::ir::build::backwards;
use crate::ir::{Atom, Expr, Op, Place, Term, Type, VarId};

fn both(left: Expr, right: Expr) -> Expr {
    match (left.op(), right.op()) {
        (Op::Cells, _) => right,
        (_, Op::Cells) => left,
        _ => left.with(Term::Intersect, right, Type::Region),
    }
}

fn either(left: Expr, right: Expr) -> Expr {
    left.with(Term::Union, right, Type::Region)
}

fn without(left: Expr, right: Expr) -> Expr {
    left.with(Term::Difference, right, Type::Region)
}

/// Whether it is the same for every cell, and can be evaluated early with no risk of an error.
fn is_fixed(expr: &Expr, cell: VarId) -> bool {
    !expr.mentions(cell) && is_total(expr)
}

/// The cells of the board for which `test` holds when `cell` is that cell.
pub fn select(test: &Expr, cell: VarId) -> Option<Expr> {
    let all = Expr::all_cells(test.span);
    if is_fixed(test, cell) {
        let choice =
            |condition| Term::If { condition, then: all, otherwise: Expr::no_cells(test.span) };
        return Some(test.clone().then(choice, Type::Region));
    }
    match test.term() {
        Term::Not(inner) => Some(without(all, select(inner, cell)?)),
        Term::And(left, right) => Some(both(select(left, cell)?, select(right, cell)?)),
        Term::Or(left, right) => Some(either(select(left, cell)?, select(right, cell)?)),
        Term::NonEmpty(place) => reaching(place, all, cell),
        Term::Contains { collection, item }
            if collection.ty == Type::Region && is_fixed(collection, cell) =>
        {
            reaching(item, collection.clone(), cell)
        }
        Term::Compare { op, left, right } => {
            let side = |value: &Expr| {
                as_field(value, cell).or(is_fixed(value, cell).then(|| value.clone()))
            };
            let (left, right) = (side(left)?, side(right)?);
            let (op, field, other) =
                if left.ty.is_field() { (op, left, right) } else { (op.mirrored(), right, left) };
            Some(field.then(|left| Term::FieldCompare { op, left, right: other }, Type::Region))
        }
        _ => None,
    }
}

/// The field that holds `value` for every cell, and has no gaps.
fn as_field(value: &Expr, cell: VarId) -> Option<Expr> {
    match value.term() {
        Term::RowOf(of) if of.is_var(cell) => Some(Expr::new(Term::Rows, Type::Field, value.span)),
        Term::ColOf(of) if of.is_var(cell) => Some(Expr::new(Term::Cols, Type::Field, value.span)),
        Term::Index { collection, key } if key.is_var(cell) && *collection.op() == Op::Board => {
            Some(collection.clone())
        }
        _ => {
            let (counted, shape) = as_window(value, cell)?;
            (shape.as_const().is_some() && is_fixed(counted, cell)).then(|| {
                counted
                    .clone()
                    .then(|source| Term::Neighbours { source, shape: shape.clone() }, Type::Field)
            })
        }
    }
}

/// The values of `cell` for which `place`, a cell or a region or some matches, meets `target`.
fn reaching(place: &Expr, target: Expr, cell: VarId) -> Option<Expr> {
    let (is_region, fixed) = (place.ty == Type::Region, |part: &Expr| is_fixed(part, cell));
    // The cells from which `shape` reaches `origins`.
    let back = |shape: Expr, origins| {
        backwards(shape).then(|shape| Term::At { shape, origins }, Type::Region)
    };
    match place.term() {
        Term::Var(var) if var == cell => Some(target),
        Term::Step(start, direction) if start.is_var(cell) && fixed(direction) => {
            Some(back(direction.clone().then(Term::Single, Type::Shape), target))
        }
        Term::Single(only) if is_region => reaching(only, target, cell),
        // A centre off the board can still reach onto it, so only `cell` itself will do.
        Term::At { shape, origins }
            if fixed(shape) && (origins.ty == Type::Region || origins.is_var(cell)) =>
        {
            reaching(origins, back(shape.clone(), target), cell)
        }
        Term::Union(left, right) => {
            Some(either(reaching(left, target.clone(), cell)?, reaching(right, target, cell)?))
        }
        Term::Difference(left, right) if is_region && fixed(right) => {
            reaching(left, without(target, right.clone()), cell)
        }
        Term::Intersect(left, right) if is_region && fixed(right) => {
            reaching(left, both(target, right.clone()), cell)
        }
        Term::Intersect(left, right) if is_region && fixed(left) => {
            reaching(right, both(target, left.clone()), cell)
        }
        Term::Covered(matches) => reaching(matches, target, cell),
        Term::Pattern { .. } if *target.op() == Op::Cells => anchors(place, cell),
        _ => None,
    }
}

/// Where the one atom that is `cell` can stand: the pattern again, with that atom as its body.
fn anchors(pattern: &Expr, cell: VarId) -> Option<Expr> {
    let Term::Pattern { atoms, mut parts, directions } = pattern.clone().into_term() else {
        return None;
    };
    let is_anchor = |[region, least, most]: &[Expr; 3]| {
        matches!(region.term(), Term::Single(only) if only.is_var(cell))
            && (least.as_int(), most.as_int()) == (Some(1), Some(1))
    };
    let anchor = parts.as_chunks().0.iter().position(is_anchor)?;
    let [region, _, _] = &mut parts.as_chunks_mut().0[anchor];
    *region = Expr::all_cells(pattern.span);
    // As context, the body would be allowed to match no cells.
    let takes_a_cell = |(atom, [_, least, _]): (&Atom, &[Expr; 3])| {
        atom.place == Place::Body && least.as_int() >= Some(1)
    };
    if !parts.iter().chain([&directions]).all(|part| is_fixed(part, cell))
        || !atoms.iter().zip(parts.as_chunks().0).any(takes_a_cell)
    {
        return None;
    }
    let place =
        |i: usize| [Place::Before, Place::Body, Place::After][(i.cmp(&anchor) as i8 + 1) as usize];
    let atoms =
        atoms.iter().enumerate().map(|(i, atom)| Atom { place: place(i), ..*atom }).collect();
    let matches =
        Expr::new(Term::Pattern { atoms, parts, directions }, Type::matches(), pattern.span);
    Some(matches.then(Term::Covered, Type::Region))
}
