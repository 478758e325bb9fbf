//! What each built-in value means. [`prelude`](crate::language::prelude) has their names.

use super::built_in_calls::wrong_count;
use super::{Checker, layers, places};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Cell, Expr, Term, Type, Value, VarId};
use crate::language::prelude::{BuiltInValue, Function};

pub fn is_direction(name: &str) -> bool {
    use BuiltInValue::*;
    matches!(
        BuiltInValue::named(name),
        Some(North | NorthEast | East | SouthEast | South | SouthWest | West | NorthWest)
    )
}

/// The shape of the steps whose squared length is one of `squares`.
fn steps_of_length(squares: &[i32], span: Span) -> Expr {
    let near = (-2..=2).flat_map(|row| (-2..=2).map(move |col| Cell::new(row, col)));
    let steps = near.filter(|step| squares.contains(&(step.row * step.row + step.col * step.col)));
    Expr::constant(Value::cells(steps), Type::Shape, span)
}

impl Checker<'_> {
    /// Checks a name that the rules do not declare.
    pub(super) fn built_in_value(&mut self, name: &str, span: Span) -> Option<Expr> {
        use BuiltInValue::*;
        let Some(value) = BuiltInValue::named(name) else {
            return match Function::named(name) {
                Some(function) => self.fail(wrong_count(name, &function.row().usage(), 0, span)),
                None => self.unknown_name(name, span),
            };
        };
        let leaf = |term, ty| Expr::new(term, ty, span);
        let direction =
            |row, col| Expr::constant(Value::Cell(Cell::new(row, col)), Type::Direction, span);
        let mover = self.var(VarId::MOVER, span);
        Some(match value {
            Cells => Expr::all_cells(span),
            Layer | Up | Down if !self.code.has_layers => {
                return self.fail(layers::needs_layers(name, span));
            }
            Layer => places::layer_in(leaf(Term::Rows, Type::Field), 1),
            Up => direction(-Cell::LAYER, 0),
            Down => direction(Cell::LAYER, 0),
            Border if self.code.has_layers => layers::surface(span),
            Row if self.code.has_layers => places::row_in(leaf(Term::Rows, Type::Field)),
            Height if self.code.has_layers => places::row_in(leaf(Term::Height, Type::Int)),
            Border => leaf(Term::Border, Type::Region),
            Board if self.code.pieces.has_characters => leaf(Term::Board, Type::SymbolField),
            Board => leaf(Term::Board, Type::Field),
            Row => leaf(Term::Rows, Type::Field),
            Col => leaf(Term::Cols, Type::Field),
            Height => leaf(Term::Height, Type::Int),
            Width => leaf(Term::Width, Type::Int),
            Case => self.var(VarId::CASE, span),
            Players | Mover | Opponent | Mine | Theirs | Forward if !self.has_players() => {
                return self.fail(super::game::no_players(&format!("`{name}`"), span));
            }
            Players => {
                let players = self.code.pieces.players.iter().map(|&id| Value::Int(id as i64));
                Expr::constant(Value::list(players), Type::list(Type::Piece), span)
            }
            Mover => mover,
            Opponent => mover.then(Term::NextPlayer, Type::Piece),
            Mine => self.holding(mover)?,
            Theirs => self.rivals(mover)?,
            Forward => self.forward(mover)?,
            Adjacent => Expr::constant(Value::cells(self.code.form.sides()), Type::Shape, span),
            Orthogonal => steps_of_length(&[1], span),
            Diagonal => steps_of_length(&[2], span),
            Compass => steps_of_length(&[1, 2], span),
            Knight => steps_of_length(&[5], span),
            // A pattern takes `edge` before it gets here.
            Edge => {
                return self.fail(
                    Diagnostic::error("pattern", "`edge` lies beyond the board")
                        .at(span, "it can only be the context of a pattern")
                        .help("write `/x+ [edge]/`; the outermost cells are `border`"),
                );
            }
            North => direction(-1, 0),
            NorthEast => direction(-1, 1),
            East => direction(0, 1),
            SouthEast => direction(1, 1),
            South => direction(1, 0),
            SouthWest => direction(1, -1),
            West => direction(0, -1),
            NorthWest => direction(-1, -1),
        })
    }
}
