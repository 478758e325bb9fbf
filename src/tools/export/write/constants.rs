//! Types and constants as C++ writes them.

use super::temporaries::listed;
use super::{Cpp, Writer};
use crate::ir::{Cell, Expr, Piece, Type, Value, symbol};
use crate::tools::export::spelling::literal;
use crate::tools::export::statements::Statement;

pub fn type_name(ty: &Type) -> String {
    let inner = || ty.inner().into_iter().map(type_name).collect::<Vec<_>>().join(", ");
    match ty {
        Type::Unknown | Type::Unit | Type::Int | Type::Symbol | Type::Piece | Type::Kind => "Int",
        Type::Bool => "bool",
        Type::Text => "Text",
        Type::Cell | Type::Direction => "Cell",
        Type::Region => "Region",
        Type::Shape => "Shape",
        Type::Field | Type::SymbolField => "Field",
        Type::Match => "Match",
        Type::Range => "Range",
        Type::List(_) => return format!("List<{}>", inner()),
        Type::Set(_) => return format!("Set<{}>", inner()),
        Type::Map(..) => return format!("Map<{}>", inner()),
        Type::Tuple(_) => return format!("Tuple<{}>", inner()),
    }
    .to_owned()
}

/// Whether a copy of such a value may share memory with it.
pub fn is_shared(ty: &Type) -> bool {
    match ty {
        Type::Tuple(parts) => parts.iter().any(is_shared),
        Type::Unknown | Type::Unit | Type::Match | Type::Range => false,
        _ => !ty.is_scalar(),
    }
}

fn number(number: i64) -> String {
    if number == i64::MIN { "Int(GAP)".into() } else { number.to_string() }
}

/// What a cell holds.
pub fn code(code: i64) -> String {
    match symbol::as_char(code) {
        Some(c @ (' '..='&' | '('..='[' | ']'..='~')) => format!("symbol('{c}')"),
        Some(c) if !c.is_ascii_digit() => format!("symbol({})", c as u32),
        _ => number(code),
    }
}

fn cells(cells: &[Cell]) -> String {
    let each = cells.iter().map(|cell| format!("Cell{{{}, {}}}", cell.row, cell.col));
    each.collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    /// A global, which is shared with any other of the same type and value.
    pub(super) fn global_constant(&mut self, ty: &str, name: &str, value: &str) -> Cpp {
        let (names, globals) = (&mut self.names, &mut self.globals);
        let name = self.constants.entry(format!("{ty} {value}")).or_insert_with(|| {
            let name = names.helper(name);
            let line = Statement::Line(format!("const {ty} {name} = {value};"));
            globals.push(line);
            name
        });
        Cpp::fixed(name)
    }

    /// A constant that is written as one word, such as `orthogonal`, keeps that name.
    fn written_name(&self, expr: &Expr, otherwise: &str) -> String {
        let text = self.program.sources.slice(expr.span);
        let is_word = text.len() > 1 && text.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        if is_word { text.to_owned() } else { self.title(expr, otherwise) }
    }

    pub(super) fn constant(&mut self, value: &Value, ty: &Type, name: &str) -> Cpp {
        let own = self.written_out(value, ty);
        // A region depends on the size of the board, which is not known at the start.
        match is_shared(ty) && !ty.lies_on_board() {
            true => self.global_constant(&type_name(ty), name, &own.bare),
            false => own,
        }
    }

    pub(super) fn constant_of(&mut self, expr: &Expr, value: &Value) -> Cpp {
        self.constant(value, &expr.ty, &self.written_name(expr, "constant"))
    }

    /// The directions of a constant shape as an array, whose loops a compiler can write out.
    pub(super) fn steps_of(&mut self, shape: &Expr, steps: &[Cell]) -> Cpp {
        let (ty, name) =
            (format!("std::array<Cell, {}>", steps.len()), self.written_name(shape, "steps"));
        self.global_constant(&ty, &name, &format!("{{{{{}}}}}", cells(steps)))
    }

    pub(super) fn piece(&mut self, id: usize) -> Cpp {
        let Some(Piece { name, .. }) = self.code.pieces.all.get(id) else { return Cpp::fixed(id) };
        if name.is_empty() {
            return Cpp::fixed(id);
        }
        let name = self.constants.entry(format!("piece {id}")).or_insert_with(|| {
            let name = self.names.own(name);
            self.globals.push(Statement::Line(format!("enum : Int {{ {name} = {id} }};")));
            name
        });
        Cpp::fixed(format_args!("Int({name})"))
    }

    /// A global list with one value for each piece.
    pub(super) fn by_piece(&mut self, name: &str, ty: Type, of: impl Fn(usize) -> Value) -> Cpp {
        self.constant(&Value::list((0..self.code.pieces.all.len()).map(of)), &Type::list(ty), name)
    }

    fn list_of<'v>(&mut self, items: impl IntoIterator<Item = &'v Value>, item: &Type) -> Cpp {
        let items: Vec<Cpp> = items.into_iter().map(|own| self.written_out(own, item)).collect();
        Cpp::computed(format!("List<{}>{{{}}}", type_name(item), listed(&items)))
    }

    fn written_out(&mut self, value: &Value, ty: &Type) -> Cpp {
        let (inner, name) = (ty.inner(), type_name(ty));
        match value {
            Value::Unit => Cpp::computed(format!("{name}()")),
            Value::Bool(holds) => Cpp::fixed(holds),
            Value::Int(id) if *ty == Type::Piece => self.piece(*id as usize),
            Value::Int(own) if *ty == Type::Symbol => Cpp::fixed(code(*own)),
            Value::Int(own) => Cpp::fixed(number(*own)),
            Value::Text(text) => Cpp::computed(format!("text_of({})", literal(text))),
            Value::Cell(cell) => Cpp::fixed(cells(&[*cell])),
            Value::Cells(own) if own.is_empty() => Cpp::computed(format!("{name}()")),
            Value::Cells(own) if *ty == Type::Shape => {
                Cpp::computed(format!("Shape(List<Cell>{{{}}})", cells(own)))
            }
            Value::Cells(own) => {
                let list = format!("{{{}}}", cells(own));
                Cpp::call("region_of", [&self.global_constant("List<Cell>", "cells", &list)])
            }
            Value::Range(low, high) => {
                Cpp::fixed(format_args!("Range{{{}, {}}}", number(*low), number(*high)))
            }
            Value::List(parts) if matches!(ty, Type::Tuple(_)) => {
                let parts = parts.iter().zip(inner).map(|(part, ty)| self.written_out(part, ty));
                Cpp::call(&name, &parts.collect::<Vec<_>>())
            }
            Value::List(items) => self.list_of(&**items, inner[0]),
            Value::Set(items) => {
                let marks = Cpp::computed(format!("List<bool>({}, true)", items.len()));
                Cpp::call("map_of", [&self.list_of(&**items, inner[0]), &marks])
            }
            Value::Map(map) => {
                let keys = self.list_of(map.keys(), inner[0]);
                Cpp::call("map_of", [&keys, &self.list_of(map.values(), inner[1])])
            }
            Value::Field(_) | Value::Match(_) => unreachable!("no constant depends on the board"),
        }
    }
}
