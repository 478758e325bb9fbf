//! Operations that pass over whole lists.

use std::rc::Rc;

use super::{metered, selections, within_limit};
use crate::engines::kernel::Applied;
use crate::engines::kernel::store::heap::{Body, Heap};
use crate::engines::kernel::store::layout::{Layout, Part};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::engines::kernel::store::order::sort::{Records, sort_numbers};
use crate::engines::kernel::store::order::{equal, same_words};
use crate::ir::{Expr, Size, Term, Type, meter};

/// Appends the items of a new list, without retaining them.
type Fill = fn(&mut Machine, &Layout, &[i64], &mut Vec<i64>) -> Applied<()>;

pub fn operation(expr: &Expr, size: Size) -> Option<Kernel> {
    let fill: Fill = match expr.term() {
        Term::Contains { collection, .. } => {
            let Type::List(item) = &collection.ty else { return None };
            return Some(contains(Layout::of(item, size)));
        }
        Term::Choose { .. } | Term::Permutations { .. } | Term::Picks(_) => {
            return Some(selections::all(expr, size));
        }
        Term::Union(..) if expr.ty.is_matches() => merged,
        Term::Sorted(_) => sorted,
        Term::Reversed(_) => reversed,
        Term::Runs(_) => runs,
        Term::Zip { .. } => zipped,
        _ => return None,
    };
    let item = Layout::of(&expr.ty.item()?, size);
    Some(kernel(move |m, from, to| {
        let mut words = m.heap.buffer();
        fill(m, &item, from, &mut words)?;
        m.heap.retain_all(&words, &item);
        to[0] = m.heap.add(Body::List(words, item.clone()));
        Ok(())
    }))
}

fn contains(item: Rc<Layout>) -> Kernel {
    const BLOCK: usize = 32;
    metered(move |m, from, to| {
        let (words, wanted) = (m.heap.list(from[0]).0, &from[1..]);
        let mut items = words.chunks_exact(item.width);
        let place = match (wanted, item.handles.is_empty()) {
            // A test with no early exit is vectorised.
            ([wanted], true) => {
                let has_it =
                    |block: &[i64]| block.iter().fold(false, |has, word| has | (word == wanted));
                words.chunks(BLOCK).position(has_it).map(|block| block * BLOCK)
            }
            (_, true) => items.position(|own| same_words(wanted, own)),
            (_, false) => items.position(|own| equal(&m.heap, &item, own, wanted)),
        };
        meter::tick(place.map_or(words.len(), |place| place * item.width) / 2);
        to[0] = place.is_some().into();
        Ok(())
    })
}

fn in_order<'w>(
    heap: &'w Heap,
    item: &'w Layout,
    words: &'w [i64],
) -> impl Iterator<Item = &'w [i64]> {
    let records = Records { heap, key: item, words, stride: item.width };
    records.sorted(0).into_iter().map(move |record| records.get(record))
}

fn sorted(m: &mut Machine, item: &Layout, from: &[i64], out: &mut Vec<i64>) -> Applied<()> {
    let words = m.heap.list(from[0]).0;
    m.fuel.spend(words.len() / 16)?;
    if item.parts == [Part::Number] {
        out.extend_from_slice(words);
        sort_numbers(out);
        return Ok(());
    }
    out.reserve(words.len());
    m.metered(|m| {
        in_order(&m.heap, item, m.heap.list(from[0]).0).for_each(|own| out.extend_from_slice(own));
        Ok(())
    })
}

/// The matches of two lists, in order and once each.
fn merged(m: &mut Machine, item: &Layout, from: &[i64], out: &mut Vec<i64>) -> Applied<()> {
    let (a, b) = (m.heap.list(from[0]).0, m.heap.list(from[1]).0);
    m.fuel.spend(1 + (a.len() + b.len()) / item.width)?;
    for found in in_order(&m.heap, item, &[a, b].concat()) {
        if !out.ends_with(found) {
            out.extend_from_slice(found);
        }
    }
    within_limit(out.len() / item.width)
}

fn reversed(m: &mut Machine, item: &Layout, from: &[i64], out: &mut Vec<i64>) -> Applied<()> {
    let words = m.heap.list(from[0]).0;
    m.fuel.spend(1 + words.len() / 16)?;
    out.extend(words.iter().rev());
    if item.width > 1 {
        out.chunks_exact_mut(item.width).for_each(<[i64]>::reverse);
    }
    Ok(())
}

fn runs(m: &mut Machine, _: &Layout, from: &[i64], out: &mut Vec<i64>) -> Applied<()> {
    let truths = m.heap.list(from[0]).0;
    m.fuel.spend(1 + truths.len() / 16)?;
    out.extend(truths.chunk_by(i64::eq).filter(|run| run[0] != 0).map(|run| run.len() as i64));
    Ok(())
}

fn zipped(m: &mut Machine, tuple: &Layout, from: &[i64], out: &mut Vec<i64>) -> Applied<()> {
    let lists = from.iter().map(|&list| m.heap.list(list));
    let count = lists.clone().map(|(words, item)| words.len() / item.width).min().unwrap_or(0);
    m.fuel.spend(1 + count * tuple.width / 8)?;
    out.resize(count * tuple.width, 0);
    let mut at = 0;
    for (words, item) in lists {
        for (to, from) in out.chunks_exact_mut(tuple.width).zip(words.chunks_exact(item.width)) {
            to[at..].iter_mut().zip(from).for_each(|(to, from)| *to = *from);
        }
        at += item.width;
    }
    Ok(())
}
