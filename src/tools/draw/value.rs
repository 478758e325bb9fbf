//! Any value of the language, in words and as a drawing.

use super::{Picture, table, terminal};
use crate::diagnostic::counted;
use crate::ir::{BoardForm, Cell, Code, Match, Naming, Type, Value, symbol};

/// The longest side of a shape that is drawn.
const SHAPE_SIDE: i32 = 200;
/// The most characters of a value that a message or a caption shows.
const SHOWN_LETTERS: usize = 60;

/// The value on one line, as far as possible as the language writes it.
pub fn describe(value: &Value, ty: &Type, code: &Code) -> String {
    let inner = |index: usize, part: &Value| {
        let types = ty.inner();
        describe(part, types.get(index % types.len().max(1)).unwrap_or(&&Type::Unknown), code)
    };
    let joined = |parts: Vec<String>| parts.join(", ");
    let cell = |at: Cell| if code.has_layers { at.with_layer() } else { cell(at, &code.form) };
    let direction =
        |by: Cell| if code.has_layers { direction_in_layers(by) } else { direction(by) };
    match (value, ty) {
        (Value::Unit, _) => "nothing".to_owned(),
        (Value::Bool(value), _) => value.to_string(),
        (Value::Text(text), _) => format!("{text:?}"),
        (&Value::Int(id), Type::Piece) => code.pieces.all[id as usize].name.clone(),
        (&Value::Int(kind), Type::Kind) => code.pieces.kinds[kind as usize].name.clone(),
        (&Value::Int(own), Type::Symbol) if symbol::as_char(own).is_some() => {
            format!("{:?}", symbol::text(own))
        }
        (Value::Int(number), _) => number.to_string(),
        (&Value::Cell(offset), Type::Direction) => direction(offset),
        (&Value::Cell(at), _) => cell(at),
        (Value::Cells(cells), _) => {
            let name = |own| if *ty == Type::Shape { direction(own) } else { cell(own) };
            format!("{{{}}}", joined(cells.iter().copied().map(name).collect()))
        }
        (Value::Field(values), _) => {
            let one = |value: &Option<i64>| value.map_or("?".to_owned(), symbol::text);
            format!("field({})", joined(values.iter().map(one).collect()))
        }
        (Value::Match(found), _) => {
            let end = cells_in_line(*found).last().unwrap_or(found.start);
            format!("{} to {}", cell(found.start), cell(end))
        }
        (Value::Range(low, high), _) => format!("{low}..{high}"),
        (Value::List(items), _) => {
            let part = |(i, item)| match ty.part_names() {
                Some(names) => format!("{}: {}", names[i], inner(i, item)),
                None => inner(i, item),
            };
            let items = joined(items.iter().enumerate().map(part).collect());
            if matches!(ty, Type::Tuple(_)) { format!("({items})") } else { format!("[{items}]") }
        }
        (Value::Set(items), _) => {
            format!("{{{}}}", joined(items.iter().map(|item| inner(0, item)).collect()))
        }
        (Value::Map(map), _) => {
            let entry = |(key, item)| format!("{}: {}", inner(0, key), inner(1, item));
            format!("{{{}}}", joined(map.iter().map(entry).collect()))
        }
    }
}

/// A value's description, cut short if it is too long for a message or a caption.
pub fn abridged(words: &str) -> String {
    match words.char_indices().nth(SHOWN_LETTERS) {
        Some((end, _)) => format!("{}...", &words[..end]),
        None => words.to_owned(),
    }
}

fn cell(cell: Cell, form: &BoardForm) -> String {
    match form.size {
        Some(size) if size.index(cell).is_some() => format!("@{}", form.naming.name(size, cell)),
        None if cell.row >= 1 && cell.col >= 1 && form.naming == Naming::default() => {
            format!("@{}", cell.name())
        }
        _ => cell.to_string(),
    }
}

fn direction(offset: Cell) -> String {
    offset.compass_point().map_or_else(|| offset.to_string(), str::to_owned)
}

fn direction_in_layers(offset: Cell) -> String {
    match offset.in_layer() {
        (0, Cell { row: -1..=1, col: -1..=1 }) if offset != Cell::default() => direction(offset),
        (-1, Cell { row: 0, col: 0 }) => "up".to_owned(),
        (1, Cell { row: 0, col: 0 }) => "down".to_owned(),
        (layers, Cell { row, col }) => format!("({layers}, {row}, {col})"),
    }
}

pub fn cells_in_line(found: Match) -> impl Iterator<Item = Cell> {
    let Match { start, direction, length } = found;
    (0..length)
        .map(move |i| Cell::new(start.row + i * direction.row, start.col + i * direction.col))
}

/// Hands over every cell and match that a value holds, however deep.
pub fn places(value: &Value, ty: &Type, visit: &mut impl FnMut(Cell, Option<Match>)) {
    let types = ty.inner();
    match (value, ty) {
        (&Value::Cell(cell), Type::Cell) => visit(cell, None),
        (Value::Cells(cells), Type::Region) => cells.iter().for_each(|&cell| visit(cell, None)),
        (&Value::Match(found), _) => cells_in_line(found).for_each(|cell| visit(cell, Some(found))),
        (Value::List(items), _) => {
            items.iter().zip(types.iter().cycle()).for_each(|(item, ty)| places(item, ty, visit));
        }
        (Value::Set(items), Type::Set(ty)) => items.iter().for_each(|item| places(item, ty, visit)),
        (Value::Map(map), Type::Map(ty, _)) => map.keys().for_each(|key| places(key, ty, visit)),
        _ => {}
    }
}

/// The value in words, then a drawing of it on `board` if it has one.
pub fn show(value: &Value, ty: &Type, board: Option<Picture>, code: &Code) -> String {
    let mut cells = Vec::new();
    places(value, ty, &mut |cell, _| cells.push(cell));
    let words = match (value, ty, board) {
        (Value::Text(text), ..) => text.to_string(),
        (Value::Field(values), _, Some(board)) => {
            let face = |value: &Option<i64>| value.map_or("·".to_owned(), symbol::text);
            return table(board, values.iter().map(face));
        }
        (Value::Cells(offsets), Type::Shape, _) => {
            let drawing = shape(offsets).unwrap_or_else(|| describe(value, ty, code));
            format!("{}\n{drawing}", counted(offsets.len(), "direction"))
        }
        (Value::Cells(cells), _, Some(_)) => counted(cells.len(), "cell"),
        (&Value::Int(id), Type::Piece | Type::Kind, Some(board)) => {
            let pieces = match ty {
                Type::Kind => code.pieces.kinds[id as usize].pieces.clone(),
                _ => code.pieces.standing_for(id as usize),
            };
            let piece_on = |cell| code.pieces.with_code(board.codes[board.size.index(cell)?]);
            let holds = |&cell: &Cell| piece_on(cell).is_some_and(|own| pieces.contains(&own));
            cells.extend(code.form.cells(board.size).filter(holds));
            format!("{}: {}", describe(value, ty, code), counted(cells.len(), "cell"))
        }
        _ => describe(value, ty, code),
    };
    let Some(board) = board.filter(|_| !cells.is_empty()) else { return words + "\n" };
    let marked: Vec<usize> = cells.iter().filter_map(|&cell| board.size.index(cell)).collect();
    format!("{words}\n{}", terminal(Picture { marked: &marked, ..board }))
}

/// With the marks that `shape(...)` reads.
fn shape(offsets: &[Cell]) -> Option<String> {
    let extent = |part: fn(&Cell) -> i32| {
        let (low, high) = offsets.iter().map(part).fold((0, 0), |(l, h), x| (x.min(l), x.max(h)));
        (high.saturating_sub(low) < SHAPE_SIDE).then_some(low..=high)
    };
    let (rows, cols) = (extent(|offset| offset.row)?, extent(|offset| offset.col)?);
    let mark = |offset: Cell| match (offsets.binary_search(&offset), offset == Cell::default()) {
        (Ok(_), true) => "+",
        (Ok(_), false) => "#",
        (_, true) => "o",
        (_, false) => ".",
    };
    let line = |row| cols.clone().map(|col| mark(Cell::new(row, col))).collect::<Vec<_>>();
    Some(rows.map(|row| line(row).join(" ")).collect::<Vec<_>>().join("\n"))
}
