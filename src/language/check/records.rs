//! Records: tuples whose parts have names. The names are only in their types.

use super::Checker;
use super::build::{part, tuple, tuple_item};
use super::typing::join;
use crate::diagnostic::{Diagnostic, Span, listed, nearest};
use crate::ir::{Expr, Type};
use crate::language::syntax::ast::{self, Name};

/// Advice for two types that hold records whose names differ.
pub fn naming_advice(found: &Type, wanted: &Type) -> Option<String> {
    let Some((own, others)) = found.part_names().zip(wanted.part_names()).filter(|(a, b)| a != b)
    else {
        let mut inner = found.inner().into_iter().zip(wanted.inner());
        return inner.find_map(|(found, wanted)| naming_advice(found, wanted));
    };
    let lacking = || others.iter().filter(|name| !own.contains(name)).map(String::as_str);
    let mut spare = own.iter().filter(|name| !others.contains(name));
    let all = others.join(", ");
    Some(match spare.find_map(|name| Some((name, nearest(name, lacking())?))) {
        Some((name, near)) => format!("one has `{name}` and the other `{near}`; is one misspelt?"),
        None if own.len() == others.len() && lacking().next().is_none() => {
            format!("records compare part by part, so keep one order: `{all}`")
        }
        None => format!("give both the same parts: `{all}`"),
    })
}

impl Checker<'_> {
    pub(super) fn record(&mut self, parts: &[(Name, ast::Expr)], span: Span) -> Option<Expr> {
        let (names, values): (Vec<_>, Vec<_>) = self.named_values(parts)?.into_iter().unzip();
        let types = values.iter().map(|value| value.ty.clone());
        let ty = Type::record(names.iter().map(|name| name.text.clone()).zip(types));
        Some(tuple(values, span).typed(ty))
    }

    pub(super) fn changed_record(
        &mut self,
        record: &ast::Expr,
        parts: &[(Name, ast::Expr)],
    ) -> Option<Expr> {
        let (record, changes) = (self.known(record), self.named_values(parts));
        self.with_parts(record?, changes?)
    }

    fn named_values<'n>(
        &mut self,
        parts: &'n [(Name, ast::Expr)],
    ) -> Option<Vec<(&'n Name, Expr)>> {
        self.check_distinct(parts.iter().map(|(name, _)| name));
        let values: Vec<_> = parts.iter().map(|(name, value)| (name, self.expr(value))).collect();
        let is_broken =
            !self.errors.is_empty() && values.iter().any(|(_, value)| value.ty == Type::Unknown);
        (!is_broken).then_some(values)
    }

    pub(super) fn part_of_record(&mut self, record: Expr, name: &Name) -> Option<Expr> {
        let index = self.part_index(&record.ty, name)?;
        let ty = record.ty.inner()[index].clone();
        Some(tuple_item(record, index, ty))
    }

    /// A copy of a record with other values for some parts, whose types may widen.
    pub(super) fn with_parts(&mut self, record: Expr, changes: Vec<(&Name, Expr)>) -> Option<Expr> {
        let types = match &record.ty {
            Type::Tuple(types) if types.names().is_some() => types.clone(),
            ty => {
                let help = match ty {
                    Type::Cell | Type::Direction => "make a new one: `c + S`, or `(c.row, 1)`",
                    _ => "a record names its parts: `(at: c, size: 3)`",
                };
                return self.fail(
                    Diagnostic::error("type", "only a record has parts that can be changed")
                        .at(record.span, format!("this is {ty}"))
                        .help(help),
                );
            }
        };
        self.evaluate_once(record, |this, record| {
            let mut values: Vec<Expr> =
                (0..types.len()).map(|index| part(&record, index)).collect();
            for (name, value) in changes {
                let index = this.part_index(&record.ty, name)?;
                let ty = join(&types[index], &value.ty).unwrap_or_else(|| types[index].clone());
                values[index] = this.convert(value, &ty)?;
            }
            let ty = Type::Tuple(types.holding(values.iter().map(|value| value.ty.clone())));
            Some(tuple(values, record.span).typed(ty))
        })
    }

    fn part_index(&mut self, record: &Type, name: &Name) -> Option<usize> {
        let names = record.part_names()?;
        names.iter().position(|own| *own == name.text).or_else(|| {
            let near = nearest(&name.text, names.iter().map(String::as_str));
            let help = match near {
                Some(near) => format!("did you mean `{near}`?"),
                None => {
                    format!("it has {}", listed(names.iter().map(|own| format!("`{own}`")), "and"))
                }
            };
            self.fail(
                Diagnostic::error("type", format!("this record has no part `{}`", name.text))
                    .at(name.span, "no such part")
                    .help(help)
                    .fix(near),
            )
        })
    }
}
