//! The parts of a value: items by key, slices and members.

use super::typing::is_coordinates;
use super::{Checker, build, places};
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::ir::{Arithmetic, Expr, MatchPart, Reducer, Term, Type};
use crate::language::syntax::ast::Name;

/// The name of a member, and how it is read from a value.
type Member = (&'static str, fn(Expr) -> Expr);

const ROW: Member = ("row", |place| place.then(Term::RowOf, Type::Int));
const COL: Member = ("col", |place| place.then(Term::ColOf, Type::Int));
const LAYER: Member = ("layer", places::layer_of);
const ROW_IN_LAYER: Member = ("row", places::row_in_layer_of);
const NAME: Member = ("name", |value| value.then(Term::Name, Type::Text));
const MATCH_MEMBERS: [Member; 5] = [
    ("start", |found| build::match_part(found, MatchPart::Start, Type::Cell)),
    ("end", |found| build::match_part(found, MatchPart::End, Type::Cell)),
    ("direction", |found| build::match_part(found, MatchPart::Direction, Type::Direction)),
    ("length", |found| build::match_part(found, MatchPart::Length, Type::Int)),
    ("cells", |found| build::match_part(found, MatchPart::Cells, Type::Region)),
];

impl Checker<'_> {
    /// The key converted for `collection`, and the type of what it finds.
    pub(super) fn key(&mut self, collection: &Expr, key: Expr) -> Option<(Expr, Type)> {
        match &collection.ty {
            Type::Field | Type::SymbolField if key.ty == Type::Int => self.fail(
                Diagnostic::error("type", "a board is indexed by a cell, not row by row")
                    .at(key.span, "this is one number")
                    .help("write `board[row, col]` or `board[cell]`, counting from 1"),
            ),
            Type::Field | Type::SymbolField => Some((self.cell(key)?, collection.ty.content())),
            Type::Map(own, value) if **own == Type::Unknown => Some((key, (**value).clone())),
            Type::Map(own, value) => Some((self.convert(key, own)?, (**value).clone())),
            Type::List(item) => Some((self.convert(key, &Type::Int)?, (**item).clone())),
            Type::Tuple(parts) if parts.names().is_some() => self.fail(
                Diagnostic::error("type", "a record's parts go by their names")
                    .at(key.span, "this is not a name after a dot")
                    .help(format!("write `x.{}`", parts.names()?[0])),
            ),
            Type::Tuple(parts) => self.fail(
                Diagnostic::error(
                    "type",
                    "a tuple's parts are read by a fixed number, and cannot change",
                )
                .at(key.span, format!("this tuple has parts 0 to {}", parts.len() - 1))
                .help("for items that are looked up or changed, use a list: `[a, b]`"),
            ),
            Type::Set(item) if **item == Type::Unknown => self.fail(
                Diagnostic::error("type", "nothing is ever put in this map")
                    .at(collection.span, "it is read before it has any key")
                    .help("to count things, write `counts[key] = (counts[key] otherwise 0) + 1`"),
            ),
            Type::Text => self.fail(
                Diagnostic::error("type", "the characters of a text cannot change")
                    .at(collection.span, "this is text")
                    .help("`list(x)` gives a list of them, and `join(items, \"\")` joins it again"),
            ),
            ty => self.fail(
                Diagnostic::error("type", format!("{ty} cannot be indexed"))
                    .at(collection.span, format!("this is {ty}"))
                    .help("`x[key]` takes a list, a map or a field; `list(x)` makes a list"),
            ),
        }
    }

    pub(super) fn index(&mut self, collection: Expr, key: Expr) -> Option<Expr> {
        if let Term::Range { low, high } = key.term()
            && let Some(end) =
                [low, high].into_iter().find(|end| end.as_int().is_some_and(|end| end < 0))
        {
            return self.fail(
                Diagnostic::error("type", "a slice has no negative ends")
                    .at(end.span, "items count from 0")
                    .help("`x[1..]` runs to the end, and `x[0..count(x) - 2]` leaves out the last"),
            );
        }
        let collection = self.fillings_up_to(&collection, &key).unwrap_or(collection);
        match (&collection.ty, key.as_int()) {
            (Type::Tuple(parts), Some(i)) if (0..parts.len() as i64).contains(&i) => {
                let ty = parts[i as usize].clone();
                Some(build::tuple_item(collection, i as usize, ty))
            }
            (Type::Text, _) if key.ty == Type::Range => {
                let (span, list) = (key.span, self.as_list(collection)?);
                let (texts, separator) = (self.index(list, key)?, Expr::text("", span));
                let span = texts.span;
                Some(Expr::new(Term::Join { texts, separator }, Type::Text, span))
            }
            (Type::Text | Type::Range, _) => {
                let list = self.as_list(collection)?;
                self.index(list, key)
            }
            (Type::List(_), _) if key.ty == Type::Range => {
                self.evaluate_once(collection, |this, list| {
                    this.fold_each(key, (Reducer::List, &list.ty), |this, i| {
                        this.index(list.clone(), i)
                    })
                })
            }
            (Type::List(_), Some(..0)) => self.fail(
                Diagnostic::error("type", "a list has no negative indices")
                    .at(key.span, "items count from 0")
                    .help("the last item is `last(items)`"),
            ),
            _ => {
                let (key, ty) = self.key(&collection, key)?;
                Some(build::index(collection, key, ty))
            }
        }
    }

    /// Checks `collection[first..]`, the items from `first` to the end.
    pub(super) fn slice_from(&mut self, collection: Expr, first: Expr) -> Option<Expr> {
        let collection = match collection.ty {
            Type::List(_) | Type::Text | Type::Range => collection,
            _ => self.convert(collection, &Type::list(Type::Int))?,
        };
        self.evaluate_once(collection, |this, collection| {
            let (length, one) =
                (collection.clone().then(Term::Len, Type::Int), Expr::int(1, first.span));
            let last = build::arithmetic(length, Arithmetic::Subtract, one);
            this.index(collection, build::range(first, last))
        })
    }

    fn members(&self, ty: &Type) -> &'static [Member] {
        match ty {
            Type::Cell if self.code.has_layers => &[LAYER, ROW_IN_LAYER, COL, NAME],
            Type::Direction if self.code.has_layers => &[LAYER, ROW_IN_LAYER, COL],
            Type::Cell => &[ROW, COL, NAME],
            Type::Direction => &[ROW, COL],
            Type::Piece | Type::Kind => &[NAME],
            Type::Match => &MATCH_MEMBERS,
            _ => &[],
        }
    }

    /// What may follow a dot after a value of this type.
    pub(super) fn member_names(&self, ty: &Type) -> Vec<String> {
        let kinds = self.code.pieces.kinds.iter().filter(|_| *ty == Type::Piece);
        let own = self.members(ty).iter().map(|(name, _)| *name).chain(kinds.map(|own| &*own.name));
        own.map(String::from).chain(ty.part_names().unwrap_or_default().iter().cloned()).collect()
    }

    pub(super) fn member(&mut self, value: Expr, member: &Name) -> Option<Expr> {
        if value.ty.part_names().is_some() {
            return self.part_of_record(value, member);
        }
        let value =
            if is_coordinates(&value.ty) { self.convert(value, &Type::Cell)? } else { value };
        let pieces = &self.code.pieces;
        let kind = pieces.kinds.iter().position(|kind| kind.name == member.text);
        match (&value.ty, &*member.text, kind) {
            (Type::Piece, _, Some(kind)) => return self.piece_of(value, kind),
            (Type::Piece, "forward", _) if !pieces.players.is_empty() => {
                return self.forward(value);
            }
            (Type::Kind, "name", _) => return self.name_of_kind(value),
            (Type::Cell, "name", _) => return self.name_of_cell(value),
            _ => {}
        }
        let members = self.members(&value.ty);
        if let Some((_, read)) = members.iter().find(|(name, _)| *name == member.text) {
            return Some(read(value));
        }
        let help = match (members.is_empty(), value.ty.item()) {
            (false, _) => {
                let names = self.member_names(&value.ty).into_iter();
                format!("it has {}", listed(names.map(|name| format!("`.{name}`")), "and"))
            }
            _ if matches!(value.ty, Type::Tuple(_)) => format!(
                "name its parts where it is made, as in `({}: ..., ...)`; or take one with `x[0]`",
                member.text
            ),
            (_, Some(_)) => {
                "measure it with `count(x)`, or take an item with `first(x)`".to_owned()
            }
            _ => "only records, cells, directions, pieces and matches have members".to_owned(),
        };
        self.fail(
            Diagnostic::error("type", format!("{} has no `.{}`", value.ty, member.text))
                .at(member.span, "no such member")
                .help(help)
                .fix(nearest(
                    &member.text,
                    self.member_names(&value.ty).iter().map(String::as_str),
                )),
        )
    }
}
