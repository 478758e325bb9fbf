//! Comparing and hashing values.
//!
//! Objects that share their parts can hold more items than any budget covers, so once the meter's
//! credit has run out they all count as equal. Work on them must be done in `Machine::metered`.

pub mod sort;

use std::cmp::Ordering;

use super::heap::{Body, CHECKED, Handle, Heap};
use super::layout::{Layout, Part};
use super::table::{KeyBuffer, Table};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::ir::meter;

/// Compares the values that `a` and `b` start with, in the language's order.
pub fn compare(heap: &Heap, layout: &Layout, a: &[i64], b: &[i64]) -> Ordering {
    let mut at = 0;
    for &part in &layout.parts {
        let order = match part {
            Part::Number | Part::Row | Part::Col => a[at].cmp(&b[at]),
            Part::Bits(words) => compare_bits(&a[at..][..words], &b[at..][..words]),
            Part::Object => compare_objects(heap, a[at], b[at]),
        };
        if order.is_ne() {
            return order;
        }
        at += part.width();
    }
    Ordering::Equal
}

/// Whether the values that `a` and `b` start with are equal.
#[inline]
pub fn equal(heap: &Heap, layout: &Layout, a: &[i64], b: &[i64]) -> bool {
    if layout.handles.is_empty() {
        same_words(&a[..layout.width], b)
    } else {
        compare(heap, layout, a, b).is_eq()
    }
}

/// Whether `b` starts with `a`. For a few words, this is quicker than a call of `memcmp`.
#[inline(always)]
pub fn same_words(a: &[i64], b: &[i64]) -> bool {
    a.iter().zip(&b[..a.len()]).fold(0, |differ, (a, b)| differ | (a ^ b)) == 0
}

/// Orders small regions as their lists of cells are ordered.
fn compare_bits(a: &[i64], b: &[i64]) -> Ordering {
    let Some(at) = a.iter().zip(b).position(|(a, b)| a != b) else { return Ordering::Equal };
    let cell = (a[at] ^ b[at]).trailing_zeros();
    // The region with that cell comes first, unless the other has ended before it.
    let (other, order) =
        if a[at] >> cell & 1 == 1 { (b, Ordering::Less) } else { (a, Ordering::Greater) };
    let goes_on = other[at] >> cell != 0 || other[at + 1..].iter().any(|&word| word != 0);
    if goes_on { order } else { order.reverse() }
}

fn compare_objects(heap: &Heap, left: Handle, right: Handle) -> Ordering {
    if !meter::allows(4) {
        return Ordering::Equal;
    }
    match (heap.body(left), heap.body(right)) {
        (Body::List(..), _) => {
            let ((a, item), (b, _)) = (heap.list(left), heap.list(right));
            let same = if item.handles.is_empty() { equal_words(a, b) / item.width } else { 0 };
            let ticks = 2 + item.width / 2;
            meter::tick(same * ticks);
            let pairs = a.chunks_exact(item.width).zip(b.chunks_exact(item.width)).skip(same);
            let orders = pairs.map(|(a, b)| compare(heap, item, a, b));
            first_difference(orders, ticks, a.len().cmp(&b.len()))
        }
        (Body::Table(a), Body::Table(b)) => compare_tables(heap, a, b),
        (Body::Text(a), Body::Text(b)) => {
            meter::compare(a.as_bytes().chunks(16), b.as_bytes().chunks(16))
        }
        (Body::Region(a), Body::Region(b)) => {
            a.count_pass();
            if a == b { Ordering::Equal } else { meter::compare(a.ones(), b.ones()) }
        }
        (Body::Shape(a), Body::Shape(b)) => match meter::compare(a.runs(), b.runs()) {
            Ordering::Equal => Ordering::Equal,
            _ => meter::compare(a.offsets(), b.offsets()),
        },
        (Body::Field(a), Body::Field(b)) => {
            meter::compare(a.values().chunks(2), b.values().chunks(2))
        }
        _ => unreachable!("{CHECKED}"),
    }
}

/// How many words the two start with in common. Passing them takes no longer than it is charged for.
fn equal_words(a: &[i64], b: &[i64]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn compare_tables(heap: &Heap, a: &Table, b: &Table) -> Ordering {
    let (schema, [mut left, mut right]) = (a.schema(), [KeyBuffer::default(); 2]);
    let orders = a.in_order(heap).zip(b.in_order(heap)).map(|(i, j)| {
        compare(heap, &schema.key, a.key(i, &mut left), b.key(j, &mut right))
            .then_with(|| compare(heap, &schema.value, a.value(i), b.value(j)))
    });
    first_difference(orders, 8, a.len().cmp(&b.len()))
}

/// Counts `ticks` for each pair of items that it looks at.
fn first_difference(
    orders: impl Iterator<Item = Ordering>,
    ticks: usize,
    by_length: Ordering,
) -> Ordering {
    orders.take_while(|_| meter::allows(ticks)).find(|order| order.is_ne()).unwrap_or(by_length)
}

#[inline(always)]
fn mix(hash: u64, word: i64) -> u64 {
    let product = u128::from(hash ^ word as u64) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

const SEED: u64 = 0x243f_6a88_85a3_08d3;

/// The hash of a value that has no handles.
#[inline(always)]
pub fn hash_words(words: &[i64]) -> u64 {
    words.iter().copied().fold(SEED, mix)
}

/// Hashes any number of values that lie side by side.
pub fn hash(heap: &Heap, layout: &Layout, values: &[i64]) -> u64 {
    if layout.handles.is_empty() {
        return hash_words(values);
    }
    let mut hash = SEED;
    for value in values.chunks_exact(layout.width) {
        let mut handles = layout.handles.iter().peekable();
        for (at, &word) in value.iter().enumerate() {
            let is_handle = handles.next_if_eq(&&at).is_some();
            hash = mix(hash, if is_handle { hash_object(heap, word) as i64 } else { word });
        }
    }
    hash
}

fn hash_object(heap: &Heap, handle: Handle) -> u64 {
    use std::hash::BuildHasher;
    let hasher = rustc_hash::FxBuildHasher;
    let (hash, ticks) = match heap.body(handle) {
        _ if !meter::allows(4) => return 0,
        Body::List(..) => {
            let (words, item) = heap.list(handle);
            (hash(heap, item, words), words.len())
        }
        Body::Table(table) => {
            let (schema, mut buffer) = (table.schema(), KeyBuffer::default());
            // A sum does not depend on the order in which the entries were added.
            let entries = table.places().map(|place| {
                let key = hash(heap, &schema.key, table.key(place, &mut buffer));
                mix(key.rotate_left(23), hash(heap, &schema.value, table.value(place)) as i64)
            });
            (entries.fold(0, u64::wrapping_add), 4 * table.len())
        }
        Body::Text(text) => (hasher.hash_one(text), text.len() / 8),
        Body::Region(region) => (hasher.hash_one(region.words()), region.words().1.len() / 2),
        Body::Shape(shape) => (hasher.hash_one(shape.runs()), shape.runs().len()),
        Body::Field(field) => (hasher.hash_one(field.values()), field.values().len() / 2),
        Body::Free | Body::Search(_) | Body::Selections(_) => unreachable!("{CHECKED}"),
    };
    meter::tick(ticks);
    hash
}
