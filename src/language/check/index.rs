//! What the checker finds each name to mean, for an editor. It is kept only if it is asked for.

use std::collections::BTreeMap;

use super::Checker;
use crate::diagnostic::Span;
use crate::ir::{Type, VarId};
use crate::language::prelude;
use crate::language::syntax::ast::Name;

/// Written in place of a name, this asks which names could stand there.
pub const CURSOR: &str = "__cursor__";

/// What a name stands for. Top-level names go by their spelling, which an override shares.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Global(String),
    Move(String),
    /// Of any record that has one of this name.
    Part(String),
    /// By where it is declared.
    Local(Span),
    BuiltIn,
    /// Such as `.row`.
    Member,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub symbol: Symbol,
    pub declares: bool,
    /// A name in a `def` may have one for each list of argument types.
    pub types: Vec<Type>,
    /// The name with its arguments, if it has any.
    pub whole: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub mentions: BTreeMap<Span, Mention>,
    /// The locals at [`CURSOR`], innermost first; or the members, if it follows a dot.
    pub offers: Vec<(String, Type)>,
}

impl Checker<'_> {
    /// Does nothing for a name that the checker has made up, and so is not written at `span`.
    pub(super) fn note(
        &mut self,
        (name, span): (&str, Span),
        ty: Option<&Type>,
        symbol: impl FnOnce(&Self) -> Option<Symbol>,
    ) -> Option<&mut Mention> {
        self.index.as_ref().filter(|_| self.source(span) == name)?;
        let symbol = symbol(self)?;
        let new =
            Mention { symbol: symbol.clone(), declares: false, types: Vec::new(), whole: span };
        let mention = self.index.as_mut()?.mentions.entry(span).or_insert(new);
        mention.symbol = symbol;
        let is_new = |ty: &&Type| **ty != Type::Unknown && !mention.types.contains(ty);
        let ty = ty.filter(is_new).cloned();
        mention.types.extend(ty);
        Some(mention)
    }

    /// For a name that stands as a value.
    pub(super) fn note_use(&mut self, name: &str, span: Span, ty: Option<&Type>) {
        if let Some(index) = self.index.as_mut().filter(|_| name == CURSOR) {
            let typed = |own: &super::Local| (own.name.clone(), self.code.var(own.var).ty.clone());
            index.offers = self.frame.locals.iter().rev().map(typed).collect();
        }
        self.note((name, span), ty, |this| {
            let local = this.local(name).map(|at| this.code.var(this.frame.locals[at].var).span);
            match local.filter(|&declared| declared != Span::default()) {
                Some(declared) => Some(Symbol::Local(declared)),
                None if this.declarations.lookup(name, this.frame.file).is_some() => {
                    Some(Symbol::Global(name.to_owned()))
                }
                None => prelude::names().any(|own| own == name).then_some(Symbol::BuiltIn),
            }
        });
    }

    pub(super) fn note_call(&mut self, name: &Name, is_def: bool, whole: Span, ty: Option<&Type>) {
        let symbol = |_: &Self| match is_def {
            true => Some(Symbol::Global(name.text.clone())),
            false => prelude::Function::named(&name.text).map(|_| Symbol::BuiltIn),
        };
        if let Some(mention) = self.note((&name.text, name.span), ty, symbol) {
            mention.whole = whole;
        }
    }

    pub(super) fn note_declaration(&mut self, name: &Name, var: VarId, is_global: bool) {
        let Some(variable) = self.index.as_ref().map(|_| self.code.var(var).clone()) else {
            return;
        };
        let symbol = |_: &Self| match is_global {
            true => Some(Symbol::Global(name.text.clone())),
            false => Some(Symbol::Local(variable.span)),
        };
        if let Some(mention) = self.note((&name.text, name.span), Some(&variable.ty), symbol) {
            mention.declares = variable.span == name.span;
        }
    }

    /// `owner` is the type of the value before the dot.
    pub(super) fn note_member(&mut self, owner: &Type, member: &Name, ty: Option<&Type>) {
        if member.text == CURSOR && self.index.is_some() {
            let types = owner.inner().into_iter().filter(|_| owner.part_names().is_some()).cloned();
            let types = types.chain(std::iter::repeat(Type::Unknown));
            let offers = self.member_names(owner).into_iter().zip(types).collect();
            self.index.get_or_insert_default().offers = offers;
        }
        self.note((&member.text, member.span), ty, |this| {
            let is_kind = this.code.pieces.kinds.iter().any(|kind| kind.name == member.text);
            Some(match owner {
                _ if owner.part_names().is_some() => Symbol::Part(member.text.clone()),
                Type::Piece if is_kind => Symbol::Global(member.text.clone()),
                _ => Symbol::Member,
            })
        });
    }

    /// Gives each top-level value its type where it is declared.
    pub(super) fn note_globals(&mut self) {
        let declarations = self.declarations;
        for (&name, &(_, span)) in
            self.index.as_ref().map(|_| &declarations.names).into_iter().flatten()
        {
            let ty = self.globals.get(name).map(|value| value.ty.clone());
            self.note((name, span), ty.as_ref(), |_| Some(Symbol::Global(name.to_owned())));
        }
    }
}
