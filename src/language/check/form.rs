//! Hexagons, holes and the names of cells, as `board` and `coordinates` declare them.

use super::{Checker, build, layers};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Cell, Effects, Expr, Naming, Op, Size, Term, Type, Value};
use crate::language::syntax::ast::{self, InputKind};
use crate::support::{limits, sort};

impl Checker<'_> {
    pub(super) fn declare_form(&mut self) {
        let (naming, span) = self.declarations.naming(Default::default());
        self.code.form.naming = naming;
        if self.code.has_layers && naming.has_edges {
            self.report(layers::needs_flat_board("`edges`", span));
        }
        let Some((item, board)) = self.declarations.board() else { return };
        self.code.form.is_hex = board.hex.is_some();
        self.code.form.takes_any_size = board.unless_drawn.is_some();
        let holes = board.holes.as_ref().map(|holes| holes.span);
        if let Some(span) = board.hex.or(holes).or(board.unless_drawn)
            && self.code.has_layers
        {
            return self.report(layers::needs_flat_board("this form of board", span));
        }
        self.top_level(item.span, |this| {
            if holes.is_some() || this.declarations.has_namings() {
                this.code.form.size = this.size_by_options(board);
            }
            board.holes.as_ref().map(|holes| this.declare_holes(holes));
        });
    }

    /// The sides are checked again later, and any errors in them reported then.
    fn size_by_options(&mut self, board: &ast::Board) -> Option<Size> {
        let errors = self.errors.len();
        let sides = board.sides.as_ref().try_map(|side| {
            let side = self.expr_as(side, &Type::Int);
            let is_fixed = Effects::of(&side, &self.code).reads.is_empty();
            is_fixed.then(|| self.constant(&side)).flatten().map(|side| side.as_int()).ok_or(())
        });
        self.errors.truncate(errors);
        let size = sides.ok()?.size().filter(|_| board.unless_drawn.is_none());
        size.filter(|size| size.cells() <= limits::CELLS_WITH_FORM)
    }

    /// The size of the board, which `what` at `span` depends on.
    fn fixed_size(&mut self, what: &str, span: Span) -> Option<Size> {
        if self.code.form.size.is_none() && self.errors.is_empty() {
            let help = format!(
                "declare a `board` of up to {} cells, whose size no input or position changes",
                limits::CELLS_WITH_FORM
            );
            let error = Diagnostic::error(
                "wrong-place",
                format!("{what} needs a fixed board that is not too large"),
            );
            self.report(error.at(span, "this depends on the board's size").help(help));
        }
        self.code.form.size
    }

    fn declare_holes(&mut self, written: &ast::Expr) -> Option<()> {
        let holes = self.expr_as(written, &Type::Region);
        let size = self.fixed_size("`without`", written.span)?;
        let steps = self.declarations.input().map_or(&[][..], |(_, steps)| steps);
        if let Some(grid) = steps.iter().find(|step| matches!(step.kind, InputKind::Grid(_))) {
            return self.fail(
                Diagnostic::error("wrong-place", "a grid cannot be read onto a board with holes")
                    .at(grid.span, "this has something in every cell")
                    .at(written.span, "these are no cells")
                    .help("leave out `without`, and declare a piece for what the grid has there"),
            );
        }
        let holes = self.constant_on(Some(size), &holes)?.as_cells().to_vec();
        if holes.len() == size.cells() {
            return self.fail(
                Diagnostic::error("limit", "this board has no cells left")
                    .at(written.span, "every cell is among these")
                    .help("after `without` go the holes, not the cells to keep"),
            );
        }
        self.code.form.holes = holes;
        Some(())
    }

    /// `@c4`, by the names that are in force in the file where it stands.
    pub(super) fn written_cell(&mut self, row: i64, col: i64, span: Span) -> Option<Expr> {
        let (naming, _) = self.declarations.naming(self.frame.file);
        let (mut row, mut col) = (row, col);
        if (Naming { is_numbered: false, ..naming }) != Naming::default() && !self.code.has_layers {
            let size = self.fixed_size("a cell's name under `coordinates`", span)?;
            let cell = naming.cell(size, &self.source(span)[1..]);
            let Some(cell) = cell.filter(|&cell| size.index(cell).is_some()) else {
                return self.fail(
                    Diagnostic::error("off-board", "this board has no cell of that name")
                        .at(span, format!("the board is {size}"))
                        .help("a place off the board is written `(row, col)`, from the top left"),
                );
            };
            (row, col) = (cell.row.into(), cell.col.into());
        }
        self.cell(build::tuple([Expr::int(row, span), Expr::int(col, span)], span))
    }

    /// `cell.name`, by the same names.
    pub(super) fn name_of_cell(&mut self, cell: Expr) -> Option<Expr> {
        let ((naming, _), span) = (self.declarations.naming(self.frame.file), cell.span);
        if naming == Naming::default() && self.code.form.holes.is_empty() {
            return Some(cell.then(Term::Name, Type::Text));
        }
        let (size, form) = (self.fixed_size("`.name` under `coordinates`", span)?, &self.code.form);
        let entry =
            |cell: Cell| (Value::Cell(cell), Value::Text(form.name(naming, size, cell).into()));
        let names = Value::Map(std::sync::Arc::new(sort::gathered(form.cells(size).map(entry))));
        let names = Expr::constant(names, Type::Map(Type::Cell.into(), Type::Text.into()), span);
        self.evaluate_once(cell, |_, cell| {
            // Looking the column up fails as it should for a cell that is off the board.
            let col = build::item(&Expr::new(Term::Cols, Type::Field, span), cell.clone());
            let row = cell.then(Term::RowOf, Type::Int);
            Some(build::item(&names, build::make_cell(row, col, Type::Cell)))
        })
    }

    /// Refuses what takes a board to be a whole rectangle.
    pub(super) fn refuse_on_holes(&mut self, what: &str, value: &Expr) -> Option<()> {
        if self.code.form.holes.is_empty() || *value.op() == Op::Never {
            return Some(());
        }
        self.fail(
            Diagnostic::error("wrong-place", format!("{what} needs a board with no holes"))
                .at(value.span, "this has no value in them")
                .help("add up what you need with `sum(field over region)`"),
        )
    }
}
