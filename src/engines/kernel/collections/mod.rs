//! The kernels for lists, sets, maps and texts.
//!
//! - [`lists`], [`tables`] and [`text`]: operations that read them or make new ones.
//! - [`growth`]: changes in place.
//! - [`walk`] and [`selections`]: the items of a `for`, one at a time.
//! - [`template`] and [`show`]: printing.
//! - [`search`]: the states and costs of `explore`; [`frontier`]: those still to expand.
//! - [`memory`]: the results of a recursive function.

/// Calls a function whose parameter `N` is the width of a table's keys.
macro_rules! by_key_width {
    ($function:ident($schema:expr $(, $more:expr)*)) => {{
        let schema = $schema;
        match schema.plain_width() {
            1 => $function::<1>(schema $(, $more)*),
            2 => $function::<2>(schema $(, $more)*),
            3 => $function::<3>(schema $(, $more)*),
            4 => $function::<4>(schema $(, $more)*),
            _ => $function::<{ $crate::engines::kernel::store::table::ANY }>(schema $(, $more)*),
        }
    }};
}

mod frontier;
pub mod growth;
mod lists;
pub mod memory;
pub mod search;
pub mod selections;
mod show;
pub mod tables;
mod template;
#[cfg(test)]
mod tests;
mod text;
pub mod walk;

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Applied;
use super::store::layout::Layout;
use super::store::machine::{Fused, Kernel, Machine, kernel};
use super::store::order;
use super::store::plain::export;
use super::store::table::{ANY, Schema, Table};
use crate::ir::{Expr, FaultKind, Op, Pieces, Size, Term, Type, meter};
use crate::support::limits;

/// `None` unless a kernel of this module gives the value of `expr`.
pub fn fuse<'e>(expr: &'e Expr, size: Size, pieces: &Pieces) -> Option<Fused<'e>> {
    if matches!((expr.op(), &expr.ty), (Op::Print | Op::Show(_), _) | (Op::Concat, Type::Text)) {
        return Some(template::fuse(expr, size, pieces));
    }
    if let Term::Fingerprint(tuple) = expr.term() {
        return Some(Fused::plain(expr, fingerprint(tuple.ty.clone(), size)));
    }
    let run = text::operation(expr, pieces)
        .or_else(|| tables::operation(expr, size))
        .or_else(|| lists::operation(expr, size))?;
    Some(Fused::plain(expr, run))
}

/// The hash of the tables is quick but weak, and here no comparison follows it.
fn fingerprint(ty: Type, size: Size) -> Kernel {
    let holds_objects = !Layout::of(&ty, size).handles.is_empty();
    metered(move |m, from, to| {
        let mut hasher = DefaultHasher::new();
        if holds_objects {
            let value = export(m, from, &ty);
            // Comparing it with itself pays for every part of it.
            let _ = value.cmp(&value);
            value.hash(&mut hasher);
        } else {
            meter::tick(2 * from.len());
            from.hash(&mut hasher);
        }
        to[0] = hasher.finish() as i64;
        Ok(())
    })
}

/// (a, b) -> (-1, 0 or 1)
pub fn compare(ty: &Type, size: Size) -> Kernel {
    let layout = Layout::of(ty, size);
    metered(move |m, from, to| {
        to[0] = order::compare(&m.heap, &layout, from, &from[layout.width..]) as i64;
        Ok(())
    })
}

/// (a, b) -> (0 or 1)
pub fn equal(ty: &Type, size: Size) -> Kernel {
    let (layout, is_table) = (Layout::of(ty, size), matches!(ty, Type::Set(_) | Type::Map(..)));
    metered(move |m, from, to| {
        // Tables of different sizes need not be put in order.
        let differ = is_table && m.heap.table(from[0]).len() != m.heap.table(from[1]).len();
        to[0] = (!differ && order::equal(&m.heap, &layout, from, &from[layout.width..])).into();
        Ok(())
    })
}

/// () -> (a new list, set or map)
pub fn empty(ty: &Type, size: Size) -> Kernel {
    if let Type::List(item) = ty {
        let item = Layout::of(item, size);
        return kernel(move |m, _, to| {
            to[0] = m.heap.add_empty_list(item.clone());
            Ok(())
        });
    }
    let schema = Schema::of(ty, size);
    kernel(move |m, _, to| {
        to[0] = m.heap.add(Table::new(schema.clone()).into_body());
        Ok(())
    })
}

/// A kernel that may compare objects. It can fail after `run`, so its result must hold none.
fn metered(run: impl Fn(&mut Machine, &[i64], &mut [i64]) -> Applied<()> + 'static) -> Kernel {
    kernel(move |m, from, to| m.metered(|m| run(m, from, to)))
}

/// Runs a job on a table, and meters it only if the keys may be objects.
#[inline(always)]
fn keyed<const N: usize, T>(
    m: &mut Machine,
    job: impl FnOnce(&mut Machine) -> Applied<T>,
) -> Applied<T> {
    if N == ANY { m.metered(job) } else { job(m) }
}

#[inline(always)]
fn within_limit(items: usize) -> Applied<()> {
    if items > limits::ITEMS { Err(FaultKind::TooManyItems) } else { Ok(()) }
}
