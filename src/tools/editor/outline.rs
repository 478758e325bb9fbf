//! The declarations of a file, in order.

use super::{Analysis, OWN, Sort};
use crate::diagnostic::Span;
use crate::language::check::Symbol;
use crate::language::syntax::ast::ItemKind;

pub struct Heading {
    pub title: String,
    /// `None` for a declaration that has no name, such as `run`.
    pub sort: Option<Sort>,
    pub whole: Span,
    pub name: Span,
    /// The pieces that it declares, or the values that it reads.
    pub inner: Vec<Heading>,
}

impl Analysis {
    pub fn outline(&self) -> Vec<Heading> {
        let text = |span| self.examined.mended.slice(span);
        let declared = self.names.in_file(OWN).filter(|name| {
            name.declares.is_some()
                && matches!(name.symbol, Some(Symbol::Global(_) | Symbol::Move(_)))
        });
        let mut declared = declared.peekable();
        let headings = self.examined.files[0].items.iter().map(|item| {
            let own =
                std::iter::from_fn(|| declared.next_if(|name| name.span.end <= item.span.end));
            let mut inner: Vec<Heading> = own
                .map(|name| Heading {
                    title: text(name.span).to_owned(),
                    sort: name.declares,
                    whole: name.span,
                    name: name.span,
                    inner: Vec::new(),
                })
                .collect();
            let title = match item.kind {
                ItemKind::Def(_) | ItemKind::Option(_) | ItemKind::Var(..) | ItemKind::Move(_)
                    if !inner.is_empty() =>
                {
                    return Heading { whole: item.span, ..inner.remove(0) };
                }
                ItemKind::Pieces(_) | ItemKind::Players(..) => text(item.keyword),
                ItemKind::Test(ref test) => text(item.keyword.to(test.name.span)),
                _ => text(item.span).split(['{', '\n']).next().unwrap_or_default().trim(),
            };
            Heading {
                title: title.to_owned(),
                sort: None,
                whole: item.span,
                name: item.keyword,
                inner,
            }
        });
        headings.collect()
    }
}
