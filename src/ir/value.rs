//! Values in the plain form in which they enter and leave an engine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Cell;

/// Within one type, the derived order is the language's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    /// A number, a symbol's code or a piece's index.
    Int(i64),
    Text(Arc<str>),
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

const CHECKED: &str = "the checker gave this value another type";

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(Arc::new(items.into_iter().collect()))
    }

    /// A region or shape of `cells`, given in any order.
    pub fn cells(cells: impl IntoIterator<Item = Cell>) -> Value {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        cells.sort();
        cells.dedup();
        Value::Cells(Arc::new(cells))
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
