//! Operations on texts, other than templates.

use super::within_limit;
use crate::engines::kernel::Applied;
use crate::engines::kernel::store::heap::{Body, Handle};
use crate::engines::kernel::store::layout::{Layout, cell_at};
use crate::engines::kernel::store::machine::{Kernel, Machine, kernel};
use crate::ir::{Expr, FaultKind, Op, Pieces, Type, meter, symbol};

/// An operation whose result is one word.
type Operation = fn(&mut Machine, &[i64]) -> Applied<i64>;

pub fn operation(expr: &Expr, pieces: &Pieces) -> Option<Kernel> {
    let run: Operation = match (expr.op(), &expr.operands().first()?.ty) {
        (Op::Len, Type::Text) => |m, from| {
            let text = m.heap.text(from[0]);
            meter::tick(text.len() / 16);
            Ok(text.chars().count() as i64)
        },
        (Op::NonEmpty, Type::Text) => |m, from| Ok((!m.heap.text(from[0]).is_empty()).into()),
        (Op::First, Type::Text) => |m, from| {
            let first = m.heap.text(from[0]).chars().next().ok_or(FaultKind::Empty)?;
            Ok(new_text(m, first.into()))
        },
        (Op::Contains, Type::Text) => |m, from| {
            let (text, part) = (m.heap.text(from[0]), m.heap.text(from[1]));
            m.fuel.spend(1 + text.len() / 16 + part.len() / 16)?;
            Ok(text.contains(part).into())
        },
        (Op::ParseSymbol, _) => |m, from| {
            let text = m.heap.text(from[0]);
            m.fuel.spend(1 + text.len() / 16)?;
            symbol::parse(text).ok_or(FaultKind::NotASymbol)
        },
        (Op::Join, _) => join,
        (Op::Words, _) => |m, from| parts(m, from[0], None),
        (Op::Split, _) => |m, from| parts(m, from[0], Some(from[1])),
        (Op::Name, Type::Cell) => |m, from| {
            let cell = cell_at(from);
            m.size.index(cell).ok_or(FaultKind::OffBoard(cell))?;
            Ok(new_text(m, cell.name()))
        },
        (Op::Name, _) => {
            let names: Vec<String> = pieces.all.iter().map(|piece| piece.name.clone()).collect();
            return Some(kernel(move |m, from, to| {
                to[0] = new_text(m, names[from[0] as usize].clone());
                Ok(())
            }));
        }
        _ => return None,
    };
    Some(kernel(move |m, from, to| run(m, from).map(|word| to[0] = word)))
}

pub fn new_text(m: &mut Machine, text: String) -> Handle {
    meter::tick(20);
    m.heap.add(Body::Text(text))
}

fn join(m: &mut Machine, from: &[i64]) -> Applied<Handle> {
    let (texts, separator) = (m.heap.list(from[0]).0, m.heap.text(from[1]));
    m.fuel.spend(1 + texts.len() + separator.len() / 16)?;
    let texts: Vec<&str> = texts.iter().map(|&text| m.heap.text(text)).collect();
    let lengths = texts.iter().map(|text| text.len() + separator.len());
    let bytes = lengths.fold(0, usize::saturating_add);
    within_limit(bytes)?;
    meter::tick(bytes / 4);
    let joined = texts.join(separator);
    Ok(new_text(m, joined))
}

/// The list of the parts of a text between separators, or else between blanks.
fn parts(m: &mut Machine, text: Handle, separator: Option<Handle>) -> Applied<Handle> {
    let (text, separator) = (m.heap.text(text), separator.map(|separator| m.heap.text(separator)));
    m.fuel.spend(1 + (text.len() + separator.map_or(0, str::len)) / 16)?;
    let parts: Vec<String> = match separator {
        None => text.split_whitespace().map(str::to_owned).collect(),
        Some("") => return Err(FaultKind::EmptySeparator),
        Some(separator) => text.split(separator).map(str::to_owned).collect(),
    };
    within_limit(parts.len())?;
    let words = parts.into_iter().map(|part| new_text(m, part)).collect();
    Ok(m.heap.add(Body::List(words, Layout::of(&Type::Text, m.size))))
}
