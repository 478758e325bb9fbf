//! Patterns: `/[before] body [after]/ along directions`.

use super::Checker;
use super::build::complement;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Atom, Comparison, Expr, Op, Place, Type};
use crate::syntax::ast::{self, ExprKind};

impl Checker<'_> {
    pub(super) fn pattern(
        &mut self,
        atoms: &[ast::Atom],
        along: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        let mut specs = Vec::new();
        let mut args = Vec::new();
        let mut place = Place::Before;
        for atom in atoms {
            place = match (place, atom.context) {
                (Place::Before, true) => Place::Before,
                (_, true) => Place::After,
                (Place::After, false) => {
                    return self.fail(
                        Diagnostic::error("pattern", "a match cannot have a gap")
                            .at(atom.span, "this follows the closing `[...]`")
                            .help("square brackets stand only at the two ends: `/[a] b+ [c]/`"),
                    );
                }
                (_, false) => Place::Body,
            };
            let region = self.atom_region(atom);
            let beyond = atom.context && atom.negated != self.is_edge(atom);
            specs.push(Atom { place, beyond });
            let most = atom.most.as_ref().map(|most| self.typed(most, &Type::Int));
            let most = most.unwrap_or_else(|| Expr::int(i64::MAX, atom.span));
            args.extend([region, Some(self.typed(&atom.least, &Type::Int)), Some(most)]);
        }
        args.push(Some(self.typed(along, &Type::Shape)));
        if place == Place::Before {
            return self.fail(
                Diagnostic::error("pattern", "this pattern matches no cells")
                    .at(span, "all of it is in square brackets")
                    .help("brackets mark context, which is not part of the match: `/[a] b+ [c]/`"),
            );
        }
        let args = args.into_iter().collect::<Option<Vec<_>>>()?;
        Some(Expr::new(Op::Pattern(specs.into()), args, Type::matches(), span))
    }

    fn is_edge(&self, atom: &ast::Atom) -> bool {
        matches!(&atom.region.kind, ExprKind::Name(name) if name == "edge" && self.is_built_in(name))
    }

    fn atom_region(&mut self, atom: &ast::Atom) -> Option<Expr> {
        let span = atom.region.span;
        let region = if self.is_edge(atom) && (atom.context || atom.negated) {
            Expr::no_cells(span)
        } else {
            let value = self.known(&atom.region)?;
            if matches!(value.ty, Type::Text | Type::Symbol | Type::Int) {
                let board = self.built_in_value("board", span)?;
                let (board, code) = self.field_operands(board, value)?;
                self.check_code(&board, &code)?;
                board.with(Op::FieldCompare(Comparison::Equal), code, Type::Region)
            } else {
                self.convert(value, &Type::Region)?
            }
        };
        Some(if atom.negated { complement(region) } else { region })
    }
}
