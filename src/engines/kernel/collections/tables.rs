//! Operations that read sets and maps.

use std::rc::Rc;

use crate::engines::kernel::store::machine::{Kernel, kernel};
use crate::engines::kernel::store::table::{ANY, KeyBuffer, Schema, Table, copy_words};
use crate::ir::{Expr, FaultKind, Op, Size, Type};

pub fn operation(expr: &Expr, size: Size) -> Option<Kernel> {
    let ty @ (Type::Set(_) | Type::Map(..)) = &expr.operands().first()?.ty else { return None };
    Some(match expr.op() {
        Op::Len => kernel(|m, from, to| {
            to[0] = m.heap.table(from[0]).len() as i64;
            Ok(())
        }),
        Op::NonEmpty => kernel(|m, from, to| {
            to[0] = (!m.heap.table(from[0]).is_empty()).into();
            Ok(())
        }),
        Op::First => first(Schema::of(ty, size)),
        Op::Intersect => intersect(Schema::of(ty, size)),
        _ => return None,
    })
}

/// (table, key) -> (1, value), or zeros. The value is only borrowed from the table.
pub fn look_up(map: &Type, size: Size) -> Kernel {
    by_key_width!(look_up_by(Schema::of(map, size)))
}

fn look_up_by<const N: usize>(schema: Rc<Schema>) -> Kernel {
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

fn first(schema: Rc<Schema>) -> Kernel {
    kernel(move |m, from, to| {
        let place = m.metered(|m| m.heap.table(from[0]).first(&m.heap).ok_or(FaultKind::Empty))?;
        copy_words(to, m.heap.table(from[0]).key(place, &mut KeyBuffer::default()));
        m.heap.retain_all(to, &schema.key);
        Ok(())
    })
}

fn intersect(schema: Rc<Schema>) -> Kernel {
    kernel(move |m, from, to| {
        let mut both = Table::new(schema.clone());
        m.metered(|m| {
            let (a, b) = (m.heap.table(from[0]), m.heap.table(from[1]));
            let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
            m.fuel.spend(1 + few.len())?;
            let mut buffer = KeyBuffer::default();
            for place in few.places() {
                let key = few.key(place, &mut buffer);
                if many.find::<ANY>(&m.heap, key).is_ok()
                    && let Err(vacancy) = both.find::<ANY>(&m.heap, key)
                {
                    both.insert(vacancy, key, &[]);
                }
            }
            Ok(())
        })?;
        both.visit_handles(&mut |handle| m.heap.retain(handle));
        to[0] = m.heap.add(both.into_body());
        Ok(())
    })
}
