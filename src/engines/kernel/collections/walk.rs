//! The items of a set, the keys of a map or the characters of a text, in order and one at a time.

use super::metered;
use super::text::new_text;
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::kernel::store::table::KeyBuffer;
use crate::ir::{Size, Type};

/// (collection) -> (cursor)
pub fn start(ty: &Type, _: Size) -> Kernel {
    let is_text = *ty == Type::Text;
    metered(move |m, from, to| {
        to[0] = if is_text { 0 } else { m.heap.table(from[0]).start_walk(&m.heap) as i64 };
        Ok(())
    })
}

/// (collection, cursor) -> (next cursor, item). At the end it gives a negative cursor and zeros.
pub fn next(ty: &Type, size: Size) -> Kernel {
    let (Type::Set(item) | Type::Map(item, _)) = ty else { return next_character() };
    let item = Layout::of(item, size);
    kernel(move |m, from, to| {
        let table = m.heap.table(from[0]);
        let Some((place, cursor)) = table.step(from[1] as usize) else {
            end(to);
            return Ok(());
        };
        to[0] = cursor as i64;
        let mut buffer = KeyBuffer::default();
        to[1..].iter_mut().zip(table.key(place, &mut buffer)).for_each(|(to, word)| *to = *word);
        m.heap.retain_all(&to[1..], &item);
        Ok(())
    })
}

fn next_character() -> Kernel {
    kernel(|m, from, to| {
        match m.heap.text(from[0]).get(from[1] as usize..).and_then(|rest| rest.chars().next()) {
            Some(c) => (to[0], to[1]) = (from[1] + c.len_utf8() as i64, new_text(m, c.into())),
            None => end(to),
        }
        Ok(())
    })
}

fn end(to: &mut [i64]) {
    to.fill(0);
    to[0] = -1;
}
