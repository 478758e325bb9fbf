//! Values in the plain form in which they enter and leave an engine.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::{Cell, meter};

/// Within one type, its order is the language's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    /// A number, a symbol's code or a piece's index.
    Int(i64),
    Text(Text),
    /// A cell or a direction.
    Cell(Cell),
    /// A region or a shape, in reading order.
    Cells(Arc<Vec<Cell>>),
    /// In reading order.
    Field(Arc<Vec<Option<i64>>>),
    Match(Match),
    Range(i64, i64),
    /// A list or a tuple.
    List(Arc<Vec<Value>>),
    Set(Arc<BTreeSet<Value>>),
    Map(Arc<BTreeMap<Value, Value>>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Match {
    pub start: Cell,
    pub direction: Cell,
    pub length: i32,
}

/// Shared, and able to grow in place where it is not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Text(pub Arc<String>);

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Text(Arc::new(text.into()))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        use Value::*;
        meter::tick(2);
        match (self, other) {
            (Bool(a), Bool(b)) => a.cmp(b),
            (Int(a), Int(b)) => a.cmp(b),
            (Cell(a), Cell(b)) => a.cmp(b),
            (Match(a), Match(b)) => a.cmp(b),
            (Range(a, b), Range(c, d)) => (a, b).cmp(&(c, d)),
            (Text(a), Text(b)) => meter::compare(a.as_bytes().chunks(32), b.as_bytes().chunks(32)),
            (Cells(a), Cells(b)) => meter::compare(&**a, &**b),
            (Field(a), Field(b)) => meter::compare(&**a, &**b),
            (List(a), List(b)) => meter::compare(&**a, &**b),
            (Set(a), Set(b)) => meter::compare(&**a, &**b),
            (Map(a), Map(b)) => meter::compare(&**a, &**b),
            _ => self.variant().cmp(&other.variant()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

const CHECKED: &str = "the checker gave this value another type";

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        let items: Vec<Value> = items.into_iter().collect();
        meter::tick(30 + 6 * items.len());
        Value::List(Arc::new(items))
    }

    /// A region or shape of `cells`, given in any order.
    pub fn cells(cells: impl IntoIterator<Item = Cell>) -> Value {
        Value::in_reading_order(cells.into_iter().collect())
    }

    fn in_reading_order(mut cells: Vec<Cell>) -> Value {
        meter::tick(30 + 2 * cells.len());
        meter::sort_by(&mut cells, Cell::cmp);
        cells.dedup();
        Value::Cells(Arc::new(cells))
    }

    /// Orders values of different types.
    fn variant(&self) -> u8 {
        match self {
            Value::Unit => 0,
            Value::Bool(_) => 1,
            Value::Int(_) => 2,
            Value::Text(_) => 3,
            Value::Cell(_) => 4,
            Value::Cells(_) => 5,
            Value::Field(_) => 6,
            Value::Match(_) => 7,
            Value::Range(..) => 8,
            Value::List(_) => 9,
            Value::Set(_) => 10,
            Value::Map(_) => 11,
        }
    }

    pub fn as_bool(&self) -> bool {
        let Value::Bool(value) = self else { unreachable!("{CHECKED}") };
        *value
    }

    pub fn as_int(&self) -> i64 {
        let Value::Int(value) = self else { unreachable!("{CHECKED}") };
        *value
    }

    pub fn as_text(&self) -> &str {
        let Value::Text(value) = self else { unreachable!("{CHECKED}") };
        value
    }

    pub fn as_cell(&self) -> Cell {
        let Value::Cell(value) = self else { unreachable!("{CHECKED}") };
        *value
    }

    pub fn as_cells(&self) -> &[Cell] {
        let Value::Cells(value) = self else { unreachable!("{CHECKED}") };
        value
    }

    pub fn as_match(&self) -> Match {
        let Value::Match(value) = self else { unreachable!("{CHECKED}") };
        *value
    }

    pub fn as_list(&self) -> &[Value] {
        let Value::List(value) = self else { unreachable!("{CHECKED}") };
        value
    }

    /// An option's value as `--set` takes it.
    pub fn setting(&self) -> String {
        match self {
            Value::Bool(value) => value.to_string(),
            Value::Text(value) => value.to_string(),
            other => other.as_int().to_string(),
        }
    }
}
