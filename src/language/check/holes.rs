//! Rewrites the code for a board with holes into code for a whole rectangle, in which no region has a
//! hole and no hole is read or written.

use std::collections::BTreeSet;

use super::Checker;
use super::build::{self, Variables, at, backwards, choice, contains, field_arithmetic, zeros};
use crate::ir::{Arithmetic, Cell, Expr, FaultKind, Op, Reducer, Term, Type, Value, VarId};
use crate::support::sort;

struct Outline {
    cells: Value,
    holes: Value,
    border: Value,
    /// The variables that are sure to hold a cell that is no hole.
    on_board: BTreeSet<VarId>,
}

impl Outline {
    fn surely_has(&self, cell: &Expr) -> bool {
        match cell.term() {
            Term::Var(var) => self.on_board.contains(&var),
            Term::First(region) => region.ty == Type::Region,
            _ => false,
        }
    }
}

impl Checker<'_> {
    /// `chosen` are the variables for the cells of moves that are always legal.
    pub(super) fn leave_out_holes(&mut self, chosen: impl Iterator<Item = VarId>) {
        let form = &self.code.form;
        let Some(size) = form.size.filter(|_| !form.holes.is_empty()) else { return };
        let is_outer = |cell: &Cell| {
            let mut beside = form.sides().map(|by| Cell::new(cell.row + by.row, cell.col + by.col));
            beside.any(|next| size.index(next).is_none() || form.is_hole(next))
        };
        let mut on_board: BTreeSet<VarId> = sort::gathered(chosen);
        for body in self.code.trees() {
            body.walk(&mut |expr| {
                if let Term::For { var, collection, .. } = expr.term()
                    && collection.ty == Type::Region
                    && *collection.op() != Op::Fits
                {
                    on_board.insert(var);
                }
            });
        }
        let outline = Outline {
            cells: Value::cells(form.cells(size)),
            holes: Value::cells(form.holes.iter().copied()),
            border: Value::cells(form.cells(size).filter(is_outer)),
            on_board,
        };
        self.rewrite_all(|this, expr| this.without_holes(expr, &outline));
    }

    fn without_holes(&mut self, expr: Expr, outline: &Outline) -> Expr {
        let mut expr = expr.map_operands(|operand| self.without_holes(operand, outline));
        let (span, is_region) = (expr.span, expr.ty == Type::Region);
        let [cells, holes, border] = [&outline.cells, &outline.holes, &outline.border]
            .map(|region| Expr::constant(region.clone(), Type::Region, span));
        let of_field = expr.operands().first().is_some_and(|first| first.ty.is_field());
        let with_gaps = |field: &Expr| {
            field_arithmetic(field.clone(), Arithmetic::Add, zeros(cells.clone()))
                .typed(field.ty.clone())
        };
        match expr.op().clone() {
            Op::Cells => return cells,
            Op::Border => return border,
            Op::Single if outline.surely_has(&expr.operands()[0]) => {}
            Op::Holding | Op::Rivals | Op::Single | Op::At | Op::FieldCompare(_) if is_region => {
                return expr.with(Term::Intersect, cells, Type::Region);
            }
            Op::Index | Op::Replace if of_field => {
                self.refuse_hole(&mut expr.operands_mut()[1], &holes, outline);
            }
            Op::Rewrite => {
                let targets = expr.operands_mut().iter_mut().step_by(2);
                for cell in targets.filter(|target| target.ty == Type::Cell) {
                    self.refuse_hole(cell, &holes, outline);
                }
            }
            Op::Shift if of_field => expr.operands_mut()[0] = with_gaps(&expr.operands()[0]),
            Op::Neighbours if of_field => {
                let (field, fallback) = (with_gaps(&expr.operands()[0]), zeros(holes));
                expr.operands_mut()[0] =
                    Expr::new(Term::FillMissing { field, fallback }, Type::Field, span);
            }
            Op::Pattern(atoms) => {
                let regions = expr.operands_mut().iter_mut().step_by(3);
                for (region, _) in regions.zip(&*atoms).filter(|(_, atom)| atom.beyond) {
                    *region = region.clone().with(Term::Union, holes.clone(), Type::Region);
                }
            }
            // A corner that is a hole stays, as the shape may have nothing there.
            Op::Fits => {
                let mut variables = Variables::default();
                let shape = self.variable(&mut variables, expr.operands()[0].clone());
                let fitting = shape.clone().then(Term::Fits, Type::Region);
                let spoilt = at(backwards(shape), holes);
                return variables.around(fitting.with(Term::Difference, spoilt, Type::Region));
            }
            Op::Ray => {
                let (ty, stop) = (expr.ty.clone(), Expr::new(Term::Break, Type::Unit, span));
                let loops = self.loop_over(expr, |_, cell| {
                    Some(choice(contains(holes, cell.clone()), stop, build::yielded(cell)))
                });
                return build::fold(Reducer::List, loops.expect("a ray is a list"), ty);
            }
            _ => {}
        }
        expr
    }

    /// Makes a cell missing if it is a hole.
    fn refuse_hole(&mut self, cell: &mut Expr, holes: &Expr, outline: &Outline) {
        if !outline.surely_has(cell) {
            let mut variables = Variables::default();
            let own = self.variable(&mut variables, cell.clone());
            let is_real = contains(holes.clone(), own.clone()).then(Term::Not, Type::Bool);
            *cell = variables.around(build::guarded(is_real, FaultKind::Hole, own));
        }
    }
}
