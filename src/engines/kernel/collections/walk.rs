//! The entries of a set or a map, or the characters of a text, in order and a few at a time.

use super::metered;
use super::text::new_text;
use crate::engines::kernel::store::heap::Body;
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::ir::{Size, Type, meter};

/// Enough to make up for the call, and few enough for a loop that ends early.
const BATCH: usize = 32;
const ENDED: i64 = -1;

/// (collection) -> (cursor)
pub fn start(ty: &Type) -> Kernel {
    let is_text = *ty == Type::Text;
    metered(move |m, from, to| {
        to[0] = if is_text { 0 } else { m.heap.table(from[0]).start_walk(&m.heap) as i64 };
        Ok(())
    })
}

/// The items of the lists that [`next`] gives: a character, or a key with any value that it has.
pub fn entry_of(ty: &Type) -> Type {
    if *ty == Type::Text {
        Type::Text
    } else {
        Type::Tuple(ty.inner().into_iter().cloned().collect())
    }
}

/// (collection, cursor) -> (next cursor, list of entries). That cursor is negative after the last list.
pub fn next(ty: &Type, size: Size) -> Kernel {
    let entry = Layout::of(&entry_of(ty), size);
    let gather = if *ty == Type::Text { characters } else { entries };
    kernel(move |m, from, to| {
        let mut words = m.heap.buffer();
        to[0] = gather(m, from, &entry, &mut words);
        meter::tick(2 * words.len());
        to[1] = m.heap.add(Body::List(words, entry.clone()));
        Ok(())
    })
}

fn entries(m: &mut Machine, from: &[i64], entry: &Layout, words: &mut Vec<i64>) -> i64 {
    let table = m.heap.table(from[0]);
    words.resize(BATCH.min(table.len() + 1) * entry.width, 0);
    let (filled, cursor) = table.gather(from[1] as usize, words);
    words.truncate(filled);
    m.heap.retain_all(words, entry);
    cursor.map_or(ENDED, |cursor| cursor as i64)
}

fn characters(m: &mut Machine, from: &[i64], _: &Layout, words: &mut Vec<i64>) -> i64 {
    let mut cursor = from[1] as usize;
    for _ in 0..BATCH {
        let Some(character) = m.heap.text(from[0])[cursor..].chars().next() else { return ENDED };
        words.push(new_text(m, character.into()));
        cursor += character.len_utf8();
    }
    cursor as i64
}
