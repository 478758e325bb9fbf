//! The results of a recursive function, kept in a map whose keys and values have no handles.

use std::rc::Rc;

use super::growth::store;
use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::kernel::store::table::{Schema, Table};
use crate::ir::{Size, Type};

/// Past so many results, all are forgotten.
const MOST_RESULTS: usize = 1 << 22;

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
