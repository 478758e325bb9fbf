//! What differs on a board with layers, apart from the [numbers of a cell](super::places).

use super::Checker;
use super::build::{self, Variables, choice, complement, is_equal};
use super::places::{if_near, layer_of, row_in_layer_of};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Atom, Cell, Expr, Op, Reducer, Term, Type, Value};
use crate::language::syntax::ast::{self, ItemKind};

pub fn needs_layers(name: &str, span: Span) -> Diagnostic {
    let help = match name {
        "layer" => "give the board three sides, as in `board 4 by 4 by 4` or `grid h by n by m`",
        _ => "on a flat board, the directions are `N`, `E`, `S`, `W`, `NE`, `SE`, `SW` and `NW`",
    };
    Diagnostic::error("layers", format!("`{name}` needs a board with layers"))
        .at(span, "this board has none")
        .help(help)
}

pub fn needs_flat_board(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error("layers", format!("{what} needs a flat board"))
        .at(span, "this board has layers")
        .help("work with the numbers of each cell instead: `.layer`, `.row` and `.col`")
}

pub fn needs_three_numbers(wanted: &Type, span: Span) -> Diagnostic {
    Diagnostic::error("layers", format!("on a board with layers, {wanted} has three numbers"))
        .at(span, "this has no layer")
        .help("write `(layer, row, col)`")
}

/// The cells that lack one of their six neighbours.
pub fn surface(span: Span) -> Expr {
    let steps = [Cell::new(0, 1), Cell::new(1, 0), Cell::default().lowered(1)];
    let faces =
        steps.into_iter().flat_map(|step| [step, Cell::new(-step.row, -step.col)]).map(|step| {
            let step = Expr::constant(Value::cells([step]), Type::Shape, span);
            complement(build::at(step, Expr::all_cells(span)))
        });
    faces.fold(Expr::no_cells(span), |all, face| all.with(Term::Union, face, Type::Region))
}

fn joined(parts: Vec<Expr>, span: Span) -> Expr {
    Expr::new(Term::Concat { parts }, Type::Text, span)
}

impl Checker<'_> {
    /// Whether `board`, or else the first grid, has three sides.
    pub(super) fn declares_layers(&self) -> bool {
        let mut steps = self.declarations.whole_input().into_iter().flat_map(|(_, own)| &own.steps);
        let first_grid = steps.find_map(|step| match &step.kind {
            ast::InputKind::Grid(grid) => Some(grid.size.as_ref()),
            _ => None,
        });
        let sides =
            self.declarations.board().map(|(_, board)| &board.sides).or(first_grid.flatten());
        sides.is_some_and(|sides| sides.layers.is_some())
    }

    /// Refuses a grid that cannot be read onto this board.
    pub(super) fn check_layers_of(&mut self, grid: &ast::Grid, span: Span) {
        let has_layers = self.code.has_layers;
        let (message, help) = match &grid.size {
            Some(sides) if sides.layers.is_some() != has_layers => (
                "only one of this grid and the board has layers",
                "give both two sides, or both three; a `grid` with no size has that of the board",
            ),
            _ if has_layers && grid.corner.is_some() => {
                ("a grid with layers cannot be placed with `at`", "let it fill the board")
            }
            _ if has_layers && self.frame.reads_json => (
                "a grid with layers cannot be read as JSON",
                "read nested lists with `repeat h { repeat n { xs[m] } }`",
            ),
            _ => return,
        };
        self.report(Diagnostic::error("layers", message).at(span, "this grid").help(help));
    }

    /// Refuses `(col, row)`, which does not say where the layer goes.
    pub(super) fn check_axes(&mut self) {
        for item in &self.declarations.items {
            if let ItemKind::Input(ast::Input { coordinates, .. })
            | ItemKind::Accept(ast::Input { coordinates, .. })
            | ItemKind::Run(coordinates, _) = &item.kind
                && coordinates.column_first
                && self.code.has_layers
            {
                self.report(needs_flat_board("`(col, row)`", item.keyword));
            }
        }
    }

    /// The kernels see the next layer a little way beyond the edge, so a pattern may only look one
    /// cell past it. `parts` has a region, a least count and a greatest count for each atom.
    pub(super) fn check_context_in_layers(&mut self, atoms: &[Atom], parts: &[Expr]) -> Option<()> {
        for (index, (atom, [region, least, _])) in atoms.iter().zip(parts.as_chunks().0).enumerate()
        {
            let is_outermost = index == 0 || index == atoms.len() - 1;
            let is_plain = is_outermost && matches!(least.as_int(), Some(..=1));
            if self.code.has_layers && atom.beyond && !is_plain {
                return self.fail(
                    Diagnostic::error("layers", "on layers, a pattern sees one cell beyond the edge")
                        .at(region.span, "this could lie further out")
                        .help("put `not x` or `edge` at the very end, with no count; `(~x)` matches only on the board"),
                );
            }
        }
        Some(())
    }

    /// Turns a direction or a shape as seen from above.
    pub(super) fn rotate_in_layers(&mut self, value: Expr, turns: Expr) -> Option<Expr> {
        let Term::Rotate { shape, turns } = self.rotate(value, turns)?.into_term() else {
            unreachable!("it is a rotation")
        };
        let mut variables = Variables::default();
        let [shape, turns] = [shape, turns].map(|operand| self.variable(&mut variables, operand));
        let turned = self.each_direction(shape, |this, step| {
            let (span, col) = (step.span, step.clone().then(Term::ColOf, Type::Int));
            let flat = build::make_cell(row_in_layer_of(step.clone()), col, Type::Direction);
            this.evaluate_once(build::rotate(flat, turns, Type::Direction), |this, flat| {
                let [row, col] =
                    [Term::RowOf, Term::ColOf].map(|part| flat.clone().then(part, Type::Int));
                Some(this.place(vec![layer_of(step), row, col], Type::Direction, span))
            })
        })?;
        Some(variables.around(turned))
    }

    /// Changes a direction, or each direction of a shape.
    fn each_direction(
        &mut self,
        value: Expr,
        change: impl FnOnce(&mut Self, Expr) -> Option<Expr>,
    ) -> Option<Expr> {
        if value.ty == Type::Direction {
            return change(self, value);
        }
        self.fold_each(value, (Reducer::Union, &Type::Shape), |this, step| {
            Some(change(this, step)?.then(Term::Single, Type::Shape))
        })
    }

    /// The rows of a field, with a blank line between its layers.
    pub(super) fn text_of_layers(&mut self, field: &Expr, packed: bool) -> Option<Expr> {
        let span = field.span;
        let text = |text| Expr::text(text, span);
        let list = (Reducer::List, &Type::list(Type::Text));
        let texts = self.fold_each(Expr::all_cells(span), list, |this, cell| {
            let gaps = ["\n\n", "\n", if packed { "" } else { " " }];
            let gap =
                this.coordinates(&cell).iter().zip(gaps).fold(text(""), |first, (line, gap)| {
                    choice(is_equal(line, 1), first, text(gap))
                });
            Some(joined(vec![gap, build::show(build::item(field, cell), packed)], span))
        })?;
        Some(Expr::new(Term::Join { texts, separator: text("") }, Type::Text, span))
    }

    /// Makes it an error for a row to grow until it passes for one of another layer, and puts the
    /// layer in each cell's name.
    pub(super) fn keep_layers_apart(&mut self) {
        if self.code.has_layers {
            self.rewrite_all(Self::kept_apart);
        }
    }

    fn kept_apart(&mut self, expr: Expr) -> Expr {
        let mut expr = expr.map_operands(|operand| self.kept_apart(operand));
        let (span, mut variables) = (expr.span, Variables::default());
        let of_cell = expr.operands().first().is_some_and(|first| first.ty == Type::Cell);
        let mut named =
            |this: &mut Self, value: &Expr| this.variable(&mut variables, value.clone());
        let checked = match expr.op() {
            Op::Step => {
                let place = named(self, &expr);
                if_near(&self.coordinates(&place)[..2], place)
            }
            Op::Rect | Op::Diamond | Op::Square => {
                let rows = named(self, &expr.operands()[0]);
                expr.operands_mut()[0] = rows.clone();
                if_near(&[rows], expr)
            }
            Op::Shift if expr.ty == Type::Shape => {
                let shape = named(self, &expr);
                let tests = self.loop_over(shape.clone(), |this, step| {
                    Some(if_near(&this.coordinates(&step)[..2], Expr::steps([], span)))
                });
                build::after_step(tests.expect("a shape can be walked"), shape)
            }
            Op::Name if of_cell => {
                let cell = named(self, &expr.operands()[0]);
                // Looking the column up fails for a cell that is off the board.
                let col = build::item(&Expr::new(Term::Cols, Type::Field, span), cell.clone());
                let on_top = build::make_cell(row_in_layer_of(cell.clone()), col, Type::Cell);
                let layer = build::show(layer_of(cell), false);
                joined(
                    vec![on_top.then(Term::Name, Type::Text), Expr::text(".", span), layer],
                    span,
                )
            }
            _ => return expr,
        };
        variables.around(checked)
    }
}
