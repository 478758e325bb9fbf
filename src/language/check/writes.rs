//! The two sides of `->`.

use super::Checker;
use super::build::{self, Variables, count, item};
use super::typing::converts;
use crate::diagnostic::Diagnostic;
use crate::ir::{Comparison, Expr, FaultKind, Reducer, Type};
use crate::language::syntax::ast;

impl Checker<'_> {
    pub(super) fn write(&mut self, target: &ast::Expr, content: &ast::Expr) -> Option<[Expr; 2]> {
        let (places, content) = (self.known(target), self.known(content));
        let target = places.clone().and_then(|places| self.target(places));
        let content = match content? {
            list @ Expr { ty: Type::List(_) | Type::Range, .. } => {
                self.laid_along(target.as_ref().and(places)?, list)
            }
            other => self.content(other),
        };
        Some([target?, content?])
    }

    /// The field that has the items of a list on some cells, in the order that `over` reads them.
    fn laid_along(&mut self, cells: Expr, items: Expr) -> Option<Expr> {
        // The cells also stand as the target, so writes inside them would double at each level.
        self.spend(cells.size(), cells.span, "name these cells with `let`")?;
        let cells = match cells.ty {
            Type::List(_) if converts(&cells.ty, &Type::list(Type::Cell)) => cells,
            _ => self.convert(cells, &Type::Region)?,
        };
        let (span, mut variables) = (items.span, Variables::default());
        let cells = self.convert(cells, &Type::list(Type::Cell))?;
        let items = self.convert(items, &Type::list(Type::Symbol))?;
        let [cells, items] = [cells, items].map(|list| self.variable(&mut variables, list));
        let field = self.fold_each(
            build::indices(&cells),
            (Reducer::Field, &Type::SymbolField),
            |_, index| Some(build::tuple([item(&cells, index.clone()), item(&items, index)], span)),
        )?;
        let fits = build::compare(count(&cells), Comparison::Equal, count(&items));
        Some(variables.around(build::guarded(fits, FaultKind::UnevenWrite, field.at(span))))
    }

    /// Checks the left side of `->`, which is a cell or a region.
    fn target(&mut self, target: Expr) -> Option<Expr> {
        if converts(&target.ty, &Type::Cell) {
            self.cell(target)
        } else {
            self.convert(target, &Type::Region)
        }
    }

    /// Checks the right side of `->`, which is a piece, a code or a field.
    fn content(&mut self, content: Expr) -> Option<Expr> {
        let content = match content.ty {
            Type::Kind => return self.movers_piece(content),
            // A player who has kinds has no code, so taking the code keeps them off the board.
            Type::Piece if !self.is_sure_to_be_piece(&content) => return self.piece_code(content),
            Type::Piece => return self.piece_code(content.clone()).map(|_| content),
            Type::Int | Type::Symbol | Type::Field | Type::SymbolField => content,
            Type::Text => self.convert(content, &Type::Symbol)?,
            Type::Map(..) => self.convert(content, &Type::SymbolField)?,
            Type::Cell => {
                let cell = self.quotable(content.span);
                return self.fail(
                    Diagnostic::error("type", "after `->` goes a piece, but this is a place")
                        .at(content.span, "this is a cell, not what stands on it")
                        .help(format!(
                            "to copy what stands there, write `-> board[{cell}]`; to put a piece there, `{cell} -> piece`"
                        )),
                );
            }
            _ => {
                return self.fail(
                    Diagnostic::error("type", format!("a cell cannot hold {}", content.ty))
                        .at(content.span, format!("this is {}", content.ty))
                        .help("write `cells -> piece`; after the arrow goes a piece, a code, a field or a list"),
                );
            }
        };
        match content.as_int().filter(|&code| self.code.pieces.with_code(code).is_none()) {
            Some(code) => self.fail(self.no_such_code(code, content.span)),
            None => Some(content),
        }
    }
}
