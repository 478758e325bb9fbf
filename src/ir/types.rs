//! The types of values, and their names in messages.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::diagnostic::listed;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value has this type: the item of `[]`, or an expression with an error in it.
    Unknown,
    /// The type of a step.
    Unit,
    Bool,
    Int,
    /// What a cell holds where it may hold a character: see [`super::symbol`].
    Symbol,
    Piece,
    /// The place of a [`super::Kind`] among them all.
    Kind,
    Text,
    Cell,
    Direction,
    Region,
    Shape,
    /// A number for each cell.
    Field,
    /// A symbol for each cell.
    SymbolField,
    Match,
    Range,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// Also a record.
    Tuple(Parts),
}

/// The types of a tuple's parts. A record also has a name for each, which no engine looks at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parts {
    types: Arc<[Type]>,
    names: Option<Arc<[String]>>,
    is_triple: bool,
}

impl Parts {
    /// `None` for a plain tuple.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// Whether these are three values that are written out in rules with layers, and so may stand
    /// for a cell or a direction.
    pub fn is_triple(&self) -> bool {
        self.is_triple
    }

    pub fn as_triple(&self) -> Parts {
        Parts { is_triple: true, ..self.clone() }
    }

    /// The same names for as many other types.
    pub fn holding(&self, types: impl IntoIterator<Item = Type>) -> Parts {
        Parts { types: types.into_iter().collect(), ..self.clone() }
    }
}

impl Deref for Parts {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        &self.types
    }
}

impl FromIterator<Type> for Parts {
    fn from_iter<I: IntoIterator<Item = Type>>(types: I) -> Parts {
        Parts { types: types.into_iter().collect(), names: None, is_triple: false }
    }
}

impl<const N: usize> From<[Type; N]> for Parts {
    fn from(types: [Type; N]) -> Parts {
        types.into_iter().collect()
    }
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::List(item.into())
    }

    pub fn record(parts: impl IntoIterator<Item = (String, Type)>) -> Type {
        let (names, types): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Type::Tuple(Parts { types: types.into(), names: Some(names.into()), is_triple: false })
    }

    /// The names of a record's parts.
    pub fn part_names(&self) -> Option<&[String]> {
        if let Type::Tuple(parts) = self { parts.names() } else { None }
    }

    pub fn matches() -> Type {
        Type::list(Type::Match)
    }

    pub fn is_matches(&self) -> bool {
        matches!(self, Type::List(item) if **item == Type::Match)
    }

    /// Whether it stands for the cells that hold it, where a region is wanted.
    pub fn is_piece_or_kind(&self) -> bool {
        matches!(self, Type::Piece | Type::Kind)
    }

    pub fn is_field(&self) -> bool {
        matches!(self, Type::Field | Type::SymbolField)
    }

    /// Whether a value of this type means something only on its own board.
    pub fn lies_on_board(&self) -> bool {
        matches!(self, Type::Region | Type::Field | Type::SymbolField | Type::Match)
            || self.inner().into_iter().any(Type::lies_on_board)
    }

    /// Whether a value of this type fits in one word.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Type::Int
                | Type::Bool
                | Type::Symbol
                | Type::Piece
                | Type::Kind
                | Type::Cell
                | Type::Direction
        )
    }

    /// What one cell of this field holds.
    pub fn content(&self) -> Type {
        if *self == Type::SymbolField { Type::Symbol } else { Type::Int }
    }

    /// The type of the items that a `for` takes from it directly.
    pub fn item(&self) -> Option<Type> {
        match self {
            Type::Range => Some(Type::Int),
            Type::Region => Some(Type::Cell),
            Type::Shape => Some(Type::Direction),
            Type::Text => Some(Type::Text),
            Type::List(item) | Type::Set(item) | Type::Map(item, _) => Some((**item).clone()),
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn inner(&self) -> Vec<&Type> {
        match self {
            Type::List(item) | Type::Set(item) => vec![item],
            Type::Map(key, value) => vec![key, value],
            Type::Tuple(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn parts(&self) -> usize {
        1 + self.inner().into_iter().map(Type::parts).sum::<usize>()
    }

    fn plural(&self) -> String {
        match self {
            Type::Unknown => "nothing".to_owned(),
            Type::Bool => "conditions".to_owned(),
            Type::Text => "texts".to_owned(),
            Type::Match => "matches".to_owned(),
            other => {
                let singular = other.to_string();
                let noun = singular.split_once(' ').map_or("", |(_, noun)| noun);
                let (head, rest) = noun.split_at(noun.find(' ').unwrap_or(noun.len()));
                format!("{head}s{rest}")
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Type::Unknown => "nothing",
            Type::Unit => "a step",
            Type::Bool => "true or false",
            Type::Int => "a number",
            Type::Symbol => "a symbol",
            Type::Piece => "a piece",
            Type::Kind => "a kind of piece",
            Type::Text => "text",
            Type::Cell => "a cell",
            Type::Direction => "a direction",
            Type::Region => "a region",
            Type::Shape => "a shape",
            Type::Field => "a field of numbers",
            Type::SymbolField => "a field of symbols",
            Type::Match => "a match",
            Type::Range => "a range",
            Type::List(item) => return write!(f, "a list of {}", item.plural()),
            Type::Set(item) => return write!(f, "a set of {}", item.plural()),
            Type::Map(key, value) => {
                return write!(f, "a map from {} to {}", key.plural(), value.plural());
            }
            Type::Tuple(parts) => {
                let Some(names) = parts.names() else {
                    return write!(f, "a tuple of {}", listed(parts.iter(), "and"));
                };
                let named =
                    names.iter().zip(parts.iter()).map(|(name, ty)| format!("`{name}` ({ty})"));
                return write!(f, "a record of {}", listed(named, "and"));
            }
        })
    }
}
