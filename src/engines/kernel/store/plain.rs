//! To and from the form in which values enter and leave an engine.

use std::rc::Rc;
use std::sync::Arc;

use super::heap::{Body, CHECKED, Heap};
use super::layout::{Layout, cell_at, cell_words, match_at, match_words, region_words, width};
use super::machine::Machine;
use super::table::{KeyBuffer, Schema, Table};
use crate::engines::kernel::bitboards::field::{Field, GAP};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::bitboards::sparse::Sparse;
use crate::ir::{Size, Type, Value};
use crate::support::limits;

/// Appends the words of `value`. The caller holds their objects.
pub fn import(m: &mut Machine, value: &Value, ty: &Type, out: &mut Vec<i64>) {
    let size = m.size;
    let body = match (value, ty) {
        (_, Type::Unit) => return,
        (_, Type::Unknown) | (Value::Unit, _) => return out.resize(out.len() + width(ty, size), 0),
        (&Value::Bool(truth), _) => return out.push(truth.into()),
        (&Value::Int(number), _) => return out.push(number),
        (&Value::Cell(cell), _) => return out.extend(cell_words(cell)),
        (&Value::Match(found), _) => return out.extend(match_words(found)),
        (&Value::Range(low, high), _) => return out.extend([low, high]),
        (Value::List(parts), Type::Tuple(types)) => {
            return parts.iter().zip(&**types).for_each(|(part, ty)| import(m, part, ty, out));
        }
        (Value::Cells(offsets), Type::Shape) => Body::Shape(Rc::new(Shape::of(offsets.to_vec()))),
        (Value::Cells(cells), _) => {
            let start = out.len();
            out.resize(start + width(ty, size), 0);
            let cells = cells.iter().filter_map(|&cell| size.index(cell));
            return write_region(&mut m.heap, size, cells, &mut out[start..]);
        }
        (Value::Text(text), _) => Body::Text(text.to_string()),
        (Value::Field(values), _) => {
            let values = values.iter().map(|value| value.unwrap_or(GAP)).collect();
            Body::Field(Box::new(Field::dense(values)))
        }
        (Value::List(items), Type::List(item)) => {
            let (layout, mut words) = (Layout::of(item, size), m.heap.buffer());
            words.reserve(items.len() * layout.width);
            for value in items.iter() {
                match value {
                    Value::Int(number) => words.push(*number),
                    _ => import(m, value, item, &mut words),
                }
            }
            Body::List(words, layout)
        }
        (Value::Set(items), _) => import_table(m, &mut items.iter().map(|item| (item, None)), ty),
        (Value::Map(map), _) => import_table(m, &mut map.iter().map(|(k, v)| (k, Some(v))), ty),
        (Value::List(_), _) => unreachable!("{CHECKED}"),
    };
    out.push(m.heap.add(body));
}

fn import_table(
    m: &mut Machine,
    entries: &mut dyn Iterator<Item = (&Value, Option<&Value>)>,
    ty: &Type,
) -> Body {
    let (schema, types) = (Schema::of(ty, m.size), ty.inner());
    let (mut table, mut words) = (Table::new(schema.clone()), Vec::new());
    for (key, value) in entries {
        words.clear();
        import(m, key, types[0], &mut words);
        value.into_iter().for_each(|value| import(m, value, types[1], &mut words));
        let (key, value) = words.split_at(schema.key.width);
        table.put(&mut m.heap, key, value);
        m.heap.release_all(key, &schema.key);
        m.heap.release_all(value, &schema.value);
    }
    table.into_body()
}

/// The value that `words` start with.
pub fn export(m: &Machine, words: &[i64], ty: &Type) -> Value {
    let (heap, size) = (&m.heap, m.size);
    match ty {
        Type::Unit | Type::Unknown => Value::Unit,
        Type::Bool => Value::Bool(words[0] != 0),
        Type::Int | Type::Symbol | Type::Piece | Type::Kind => Value::Int(words[0]),
        Type::Cell | Type::Direction => Value::Cell(cell_at(words)),
        Type::Match => Value::Match(match_at(words)),
        Type::Range => Value::Range(words[0], words[1]),
        Type::Text => Value::Text(heap.text(words[0]).into()),
        Type::Region => {
            Value::cells(region_cells(heap, size, words).into_iter().map(|cell| size.cell(cell)))
        }
        Type::Shape => Value::cells(heap.shape(words[0]).offsets().take(limits::ITEMS)),
        Type::Field | Type::SymbolField => {
            let values = heap.field(words[0]).values().iter();
            Value::Field(Arc::new(values.map(|&value| (value != GAP).then_some(value)).collect()))
        }
        Type::Tuple(parts) => {
            let mut at = 0;
            Value::list(parts.iter().map(|part| {
                let value = export(m, &words[at..], part);
                at += width(part, size);
                value
            }))
        }
        Type::List(item) => {
            let (words, layout) = heap.list(words[0]);
            Value::list(words.chunks_exact(layout.width).map(|words| export(m, words, item)))
        }
        Type::Set(item) => {
            let (table, mut buffer) = (heap.table(words[0]), KeyBuffer::default());
            let items = table.places().map(|place| export(m, table.key(place, &mut buffer), item));
            Value::Set(Arc::new(items.collect()))
        }
        Type::Map(key, value) => {
            let (table, mut buffer) = (heap.table(words[0]), KeyBuffer::default());
            let entries = table.places().map(|place| {
                (
                    export(m, table.key(place, &mut buffer), key),
                    export(m, table.value(place), value),
                )
            });
            Value::Map(Arc::new(entries.collect()))
        }
    }
}

/// The cells of the region that `words` start with, as indices in reading order.
pub fn region_cells(heap: &Heap, size: Size, words: &[i64]) -> Vec<usize> {
    let Some(count) = region_words(size) else { return heap.region(words[0]).ones().collect() };
    let mut cells = Vec::new();
    for (at, &word) in words[..count].iter().enumerate() {
        let mut left = word;
        while left != 0 {
            cells.push(64 * at + left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
        }
    }
    cells
}

/// Fills `to` with the words of a region, whose cells are indices in reading order.
pub fn write_region(
    heap: &mut Heap,
    size: Size,
    cells: impl Iterator<Item = usize>,
    to: &mut [i64],
) {
    if region_words(size).is_some() {
        to.fill(0);
        cells.for_each(|cell| to[cell / 64] |= 1 << (cell % 64));
    } else {
        to[0] = heap.add(Body::Region(Sparse::from_cells(cells)));
    }
}
