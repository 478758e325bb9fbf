//! The results of a recursive function, kept in a map whose keys and values have no handles.

use std::rc::Rc;

use super::growth::store;
use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::kernel::store::table::{Schema, Table, copy_words};
use crate::ir::{Size, Type};

/// Past so many results, all are forgotten.
const MOST_RESULTS: usize = 1 << 22;

/// (map, key) -> (1, value), or zeros. The value is only borrowed from the map.
pub fn recall(map: &Type, size: Size) -> Kernel {
    by_key_width!(recall_by(Schema::of(map, size)))
}

fn recall_by<const N: usize>(schema: Rc<Schema>) -> Kernel {
    kernel(move |m, from, to| {
        super::keyed::<N, _>(m, |m| {
            let table = m.heap.table(from[0]);
            match (table.find::<N>(&m.heap, &from[1..][..schema.key_width::<N>()]), to) {
                (Ok(place), [found, value @ ..]) => {
                    *found = 1;
                    copy_words(value, table.value(place));
                }
                (_, [found, value]) => (*found, *value) = (0, 0),
                (_, to) => to.fill(0),
            }
            Ok(())
        })
    })
}

/// (map, key, value) -> ()
pub fn remember(map: &Type, size: Size) -> Kernel {
    by_key_width!(remember_by(Schema::of(map, size)))
}

fn remember_by<const N: usize>(schema: Rc<Schema>) -> Kernel {
    kernel(move |m, from, _| {
        if store::<N>(&mut m.heap, &schema, from) > MOST_RESULTS {
            m.heap.change_table(from[0], |table| *table = Table::new(schema.clone()));
        }
        Ok(())
    })
}
