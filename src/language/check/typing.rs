//! Which types convert to which, and the type that two have in common.

use super::records::naming_advice;
use super::{Checker, InferenceKey, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Expr, Parts, Type};

/// Whether it is numbers that may stand for a cell or a direction. A record never does.
pub fn is_coordinates(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(parts) if may_be_place(parts) && parts.iter().all(is_number))
}

fn may_be_place(parts: &Parts) -> bool {
    parts.len() == 2 && parts.names().is_none() || parts.is_triple()
}

/// A plain tuple may stand for a record, but two records must agree. Their order matters, as it
/// decides how they compare.
fn line_up(a: &Parts, b: &Parts) -> bool {
    a.len() == b.len() && a.names().zip(b.names()).is_none_or(|(a, b)| a == b)
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Symbol)
}

pub fn has_unknown_part(ty: &Type) -> bool {
    ty.inner().into_iter().any(|part| *part == Type::Unknown || has_unknown_part(part))
}

/// Whether a value of type `from` may stand where a `to` is wanted.
pub fn converts(from: &Type, to: &Type) -> bool {
    use Type::*;
    match (from, to) {
        _ if from == to => true,
        (Unknown, _) => true,
        (Piece, Region | Int | Symbol) | (Cell | Kind, Region) | (Direction, Shape) => true,
        (Int | Text, Symbol) | (Symbol, Int | Text) => true,
        (Field, SymbolField) | (SymbolField, Field) => true,
        // The parts are unknown in a `def` that nothing calls.
        (Tuple(parts), Cell | Direction | Region | Shape) => {
            may_be_place(parts) && parts.iter().all(|part| is_number(part) || *part == Unknown)
        }
        (Map(key, _), Region) => converts(key, &Cell),
        (List(item) | Set(item), Region) => item.is_piece_or_kind() || converts(item, &Cell),
        (List(item) | Set(item), Shape) => converts(item, &Direction),
        (Map(key, value), Field | SymbolField) => {
            converts(key, &Cell) && converts(value, &to.content())
        }
        (Set(item), Map(..)) => **item == Unknown,
        (Map(a, b), Map(c, d)) => converts(a, c) && converts(b, d),
        (Tuple(a), Tuple(b)) => line_up(a, b) && a.iter().zip(&**b).all(|(a, b)| converts(a, b)),
        (Range | Region | Shape | List(_) | Set(_) | Map(..) | Text, List(item))
        | (Range | Set(_), Set(item)) => from.item().is_some_and(|own| converts(&own, item)),
        _ => false,
    }
}

/// The narrowest type that holds the values of both.
pub fn join(a: &Type, b: &Type) -> Option<Type> {
    widening(a, b).or_else(|| widening(b, a))
}

/// The common type of two values that are used as sets. It differs from [`join`] for a list of
/// cells and a list of pieces: they join to a list of regions, but each stands for one region.
pub fn join_as_sets(a: &Type, b: &Type) -> Option<Type> {
    let common = join(a, b)?;
    let are_regions = converts(a, &Type::Region) && converts(b, &Type::Region);
    Some(if are_regions && common.item() == Some(Type::Region) { Type::Region } else { common })
}

/// One direction of [`join`], which tries both.
fn widening(a: &Type, b: &Type) -> Option<Type> {
    use Type::*;
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Unknown, known) | (known, Unknown) => known.clone(),
        (Int, Symbol) | (Symbol, Text) | (Field, SymbolField) | (Piece, Int | Symbol) => b.clone(),
        (List(a), List(b)) => Type::list(join(a, b)?),
        (Range, List(item)) => Type::list(join(&Int, item)?),
        (Set(a), Set(b)) => Set(join(a, b)?.into()),
        (Map(a, b), Map(c, d)) => Map(join(a, c)?.into(), join(b, d)?.into()),
        (Tuple(a), Tuple(b)) if line_up(a, b) => {
            let types: Option<Vec<_>> = a.iter().zip(&**b).map(|(a, b)| join(a, b)).collect();
            Tuple(
                if a.names().is_some() || a.is_triple() && b.names().is_none() { a } else { b }
                    .holding(types?),
            )
        }
        (_, Cell | Direction | Region | Shape | Map(..) | Field | SymbolField)
            if converts(a, b) && *a != SymbolField =>
        {
            b.clone()
        }
        (Cell | Direction, _) if is_coordinates(b) => a.clone(),
        (Piece | Kind | Cell, _) if converts(b, &Region) => Region,
        (Direction, _) if converts(b, &Shape) => Shape,
        _ => return None,
    })
}

pub fn never_settles(span: Span) -> Diagnostic {
    Diagnostic::error("type", "the type of this never settles")
        .at(span, "each new value is nested more deeply than the last")
        .help("a `var` or a `def` holds one kind of value")
}

impl Checker<'_> {
    /// A `def` that nothing calls has arguments of unknown type. Once one of them has gone into
    /// another type, a mismatch proves nothing, so the rest of its type errors wait for a call.
    pub(super) fn note_guess(&mut self, is_guess: bool) {
        self.frame.has_guessed |=
            is_guess && self.only_unused_left && self.frame.argument_types.contains(&Type::Unknown);
    }

    /// The first value of a `var`, in the type that later assignments need.
    pub(super) fn as_widened(&mut self, value: Expr, name: Span) -> Expr {
        self.note_guess(value.ty == Type::Unknown);
        let wider = self.widened.get(&(name, self.frame.argument_types.clone()));
        match wider.and_then(|wider| join(&value.ty, wider)) {
            Some(ty) => self.convert(value, &ty).unwrap_or_else(|| build::unknown(name)),
            None => value,
        }
    }

    /// Fits `value` into a declaration of type `current`, which widens in the next pass if it must.
    pub(super) fn widen(&mut self, key: InferenceKey, current: &Type, value: Expr) -> Option<Expr> {
        let known = self.widened.get(&key).and_then(|known| join(known, current));
        let known = known.unwrap_or_else(|| current.clone());
        let Some(wider) = join(&known, &value.ty) else {
            return self.fail(
                Diagnostic::error("type", format!("this must be {known}, but it is {}", value.ty))
                    .at(value.span, format!("this is {}", value.ty))
                    .at(key.0, format!("this holds {known}"))
                    .help(
                        naming_advice(&value.ty, &known)
                            .unwrap_or("a `var` or a `def` holds one kind of value".into()),
                    ),
            );
        };
        self.note_guess(value.ty == Type::Unknown);
        if wider != known {
            self.last_widened = Some(key.0);
            self.widened.insert(key, wider.clone());
        }
        self.convert(value, &wider)
    }

    /// Converts all of `values` to their common type.
    pub(super) fn unify(&mut self, values: Vec<Expr>) -> Option<(Vec<Expr>, Type)> {
        let mut common = Type::Unknown;
        for value in &values {
            let Some(wider) = join(&common, &value.ty) else {
                let first = values.iter().find(|other| other.ty != Type::Unknown)?;
                let kind = [first, value].into_iter().find(|own| own.ty == Type::Kind);
                let whose = kind.map(|own| {
                    format!("for one player's piece, write `mover.{}`", self.quotable(own.span))
                });
                return self.fail(
                    Diagnostic::error("type", format!("{common} and {} do not mix", value.ty))
                        .at(value.span, format!("this is {}", value.ty))
                        .at(first.span, format!("this is {}", first.ty))
                        .help(
                            naming_advice(&value.ty, &common)
                                .or(whose)
                                .unwrap_or("these must be the same kind of value".into()),
                        ),
                );
            };
            common = wider;
        }
        self.note_guess(values.iter().any(|value| value.ty == Type::Unknown));
        let values: Option<_> = values.into_iter().map(|v| self.convert(v, &common)).collect();
        Some((values?, common))
    }

    /// As [`Self::unify`], but a number beside text becomes text, as in `n otherwise "NO"`.
    pub(super) fn unify_branches(&mut self, a: Expr, b: Expr) -> Option<([Expr; 2], Type)> {
        let has_text = a.ty == Type::Text || b.ty == Type::Text;
        let [a, b] = [a, b].map(|value| match value.ty {
            Type::Piece if has_text && !self.is_sure_to_be_piece(&value) => {
                self.name_or_code(value)
            }
            Type::Int | Type::Piece if has_text => Some(build::show(value, false)),
            _ => Some(value),
        });
        let (branches, ty) = self.unify(vec![a?, b?])?;
        Some((branches.try_into().expect("two go in, so two come out"), ty))
    }
}
