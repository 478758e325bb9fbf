//! The one match over every operation, which says how each is lowered.

use super::scopes::Value;
use super::{Lowerer, Regs};
use crate::engines::kernel::board::CODES;
use crate::engines::kernel::flat::code::Reg;
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::store::machine::Fused;
use crate::engines::kernel::store::plain;
use crate::engines::kernel::{collections, solver};
use crate::ir::{self, Expr, Failure, FaultKind, MatchPart, Term, Type};
use crate::support::stack;

impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        if self.b.flow.is_none() {
            return Value::borrowed(self.fresh(&expr.ty));
        }
        let depth = self.depth();
        let value = stack::deeper(|| self.inline(expr).unwrap_or_else(|| self.by_kernel(expr)));
        self.close_with(depth, value, &expr.ty)
    }

    pub(super) fn word(&mut self, expr: &Expr) -> Reg {
        self.value(expr).regs[0]
    }

    pub(super) fn pair(&mut self, expr: &Expr) -> [Reg; 2] {
        let regs = self.value(expr).regs;
        [regs[0], regs[1]]
    }

    /// `None`, with nothing written, if it is a kernel's job.
    fn inline(&mut self, expr: &Expr) -> Option<Value> {
        let (ty, span, size) = (&expr.ty, expr.span, self.setting.size);
        let regs: Regs = match expr.term() {
            Term::Const(value) => self.constant(&value, ty),
            Term::Var(var) => self.read(var),
            Term::Never | Term::Fail(_) => {
                self.fail(
                    if let Term::Fail(kind) = expr.term() { kind } else { FaultKind::NoResult },
                    span,
                );
                self.fresh(ty)
            }
            Term::Height => vec![self.b.constant(size.height as i64)],
            Term::Width => vec![self.b.constant(size.width as i64)],

            // Control.
            Term::Seq { .. } | Term::Let { .. } | Term::If { .. } | Term::IfLet { .. }
                if *ty == Type::Unit =>
            {
                self.step(expr);
                Vec::new()
            }
            Term::For { .. }
            | Term::While { .. }
            | Term::Break
            | Term::Continue
            | Term::Return(_)
            | Term::Yield(_)
            | Term::Assign { .. }
            | Term::Rewrite { .. }
            | Term::Slide { .. } => {
                self.step(expr);
                self.fresh(ty)
            }
            Term::Seq { steps } => {
                let (last, earlier) = steps.split_last()?;
                earlier.iter().for_each(|step| self.step(step));
                return Some(self.value(last));
            }
            Term::Let { var, value, body } => {
                return Some(self.with_let(var, value, body, &mut |this, body| this.value(body)));
            }
            Term::If { condition, then, otherwise }
                if (then.as_int(), otherwise.as_int()) == (Some(1), Some(0)) =>
            {
                vec![self.word(condition)]
            }
            Term::If { .. } | Term::IfLet { .. } | Term::Otherwise(..) => {
                let results = self.fresh(ty);
                self.choice(expr, &mut |this, branch| this.value_into(&results, branch));
                return Some(Value::owned(results));
            }
            Term::Scope(body) => return Some(self.scope(body, expr)),
            Term::After(body) => return Some(self.after(body)),
            Term::Call { function, arguments } => {
                return Some(self.call(function, arguments, expr));
            }
            Term::Fold { reducer, body } if self.only_cell_of(expr).is_some() => {
                self.by_cell(self.only_cell_of(expr)?, span, &mut |this| {
                    this.fold(reducer, body, expr).regs
                })
            }
            Term::Fold { reducer, body } => return Some(self.fold(reducer, body, expr)),
            Term::Explore { var, starts, next } => {
                return Some(self.explore(var, starts, next, expr));
            }
            Term::Fillings { .. } => unreachable!("the planner has taken it out"),
            Term::InSearch(steps) => {
                self.in_search(steps);
                Vec::new()
            }
            Term::Cached { cache, value } => {
                return Some(self.cached(cache, &mut |this| this.take(value)));
            }
            Term::Tabulated { cell, region } => return Some(self.tabulated(cell, region)),
            Term::BestWindow { .. } => return Some(self.best_window(expr)),

            // Conditions, numbers and cells.
            Term::Not(_) | Term::And(..) | Term::Or(..) | Term::Compare { .. } => {
                vec![self.truth(expr)]
            }
            Term::Contains { collection, item } => vec![self.contains(collection, item, span)?],
            Term::Arithmetic { op, left, right } => vec![self.arithmetic(op, left, right, span)],
            Term::MakeCell { row, col } => {
                let cell = [self.word(row), self.word(col)];
                self.near(cell, span).into()
            }
            Term::RowOf(cell) => vec![self.pair(cell)[0]],
            Term::ColOf(cell) => vec![self.pair(cell)[1]],
            Term::Step(start, direction) => {
                let (start, direction) = (self.pair(start), self.pair(direction));
                let end = self.moved(start, direction);
                self.near(end, span).into()
            }
            Term::Rotate { shape, turns } if *ty != Type::Shape => self.turned(shape, turns).into(),
            Term::PieceCode(piece)
            | Term::PieceLow(piece)
            | Term::PieceHigh(piece)
            | Term::NextPlayer(piece) => {
                vec![self.about_piece(piece, expr)]
            }
            Term::Number(symbol) if !ty.is_field() => vec![self.number(symbol, span)],
            Term::Ordinal(symbol) if !ty.is_field() => vec![self.ordinal(symbol, span)],
            Term::MatchPart { part, found } if part != MatchPart::Cells => {
                self.match_part(part, found)
            }

            // Collections.
            Term::MakeList { items } => {
                let words = self.operands(&items.iter().collect::<Vec<_>>());
                if let Type::List(item) = ty {
                    return Some(self.list_of(words, item, expr));
                }
                words
            }
            Term::Range { low, high } => vec![self.word(low), self.word(high)],
            Term::Item { index, tuple } => {
                let start = tuple.ty.inner()[..index].iter().map(|part| self.width(part)).sum();
                self.borrow(tuple)[start..][..self.width(ty)].to_vec()
            }
            Term::Index { collection, key } if collection.ty.is_field() => {
                vec![self.field_item(collection, key, span)]
            }
            Term::Index { collection, key } => {
                let words = self.operands(&[collection, key]);
                self.item(words[0], &words[1..], &collection.ty, span)
            }
            Term::Len(items) | Term::NonEmpty(items) | Term::First(items) => {
                return self.measure(items, expr);
            }
            Term::Concat { .. } | Term::Replace { .. } if *ty != Type::Text => {
                return Some(self.grown(expr));
            }
            Term::Remove { .. } => return Some(self.grown(expr)),
            Term::Union(..) | Term::Difference(..) if *ty != Type::Region => {
                return super::growth::is_growth(expr).then(|| self.grown(expr));
            }

            // Regions.
            Term::Board if self.setting.plan.code.pieces.have_ranges() => {
                let codes = self.fresh(ty);
                self.get(CODES, codes)
            }
            Term::Holding(piece) => {
                let piece = self.word(piece);
                self.plane(piece)
            }
            Term::Cells
            | Term::Border
            | Term::Single(_)
            | Term::Union(..)
            | Term::Intersect(..)
            | Term::Difference(..)
            | Term::At { .. }
            | Term::Covered(_) => return self.region(expr),

            Term::Board
            | Term::Rows
            | Term::Cols
            | Term::Rivals(_)
            | Term::Print(_)
            | Term::Number(_)
            | Term::Ordinal(_)
            | Term::ParseSymbol(_)
            | Term::Fingerprint(_)
            | Term::Name(_)
            | Term::Show { .. }
            | Term::Concat { .. }
            | Term::Replace { .. }
            | Term::Join { .. }
            | Term::Split { .. }
            | Term::Words(_)
            | Term::Diamond(_)
            | Term::Square(_)
            | Term::Rect { .. }
            | Term::Rotate { .. }
            | Term::Shift { .. }
            | Term::Mirror(_)
            | Term::Normalise(_)
            | Term::Fits(_)
            | Term::Flood { .. }
            | Term::Distance { .. }
            | Term::Groups { .. }
            | Term::Ray { .. }
            | Term::Pattern { .. }
            | Term::Disjoint(_)
            | Term::MatchPart { .. }
            | Term::Flank { .. }
            | Term::FieldArithmetic { .. }
            | Term::FieldCompare { .. }
            | Term::FillMissing { .. }
            | Term::Neighbours { .. }
            | Term::Over { .. }
            | Term::SumOver { .. }
            | Term::Sorted(_)
            | Term::Reversed(_)
            | Term::Runs(_)
            | Term::Only(_)
            | Term::Solve { .. }
            | Term::Zip { .. }
            | Term::Choose { .. }
            | Term::Permutations { .. }
            | Term::Picks(_) => return None,
        };
        Some(Value::borrowed(regs))
    }

    /// The routine holds its constants' objects for good.
    pub(super) fn constant(&mut self, value: &ir::Value, ty: &Type) -> Regs {
        let mut words = Vec::new();
        plain::import(self.m, value, ty, &mut words);
        words.into_iter().map(|word| self.b.constant(word)).collect()
    }

    pub(super) fn fuse<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>> {
        let setting = self.setting;
        setting
            .board
            .fuse(expr)
            .or_else(|| collections::fuse(expr, setting.size, &setting.plan.code.pieces))
            .or_else(|| solver::fuse(expr, setting))
    }

    pub(super) fn by_kernel(&mut self, expr: &Expr) -> Value {
        let fused =
            self.fuse(expr).unwrap_or_else(|| unreachable!("`{:?}` has no kernel", expr.op()));
        let Some(cell) = self.only_cell_of(expr) else { return self.run_fused(fused, expr) };
        let mut fused = Some(fused);
        Value::borrowed(self.by_cell(cell, expr.span, &mut |this| {
            this.run_fused(fused.take().expect("it is lowered once"), expr).regs
        }))
    }

    pub(super) fn run_fused(
        &mut self,
        Fused { operands, run, notes }: Fused,
        expr: &Expr,
    ) -> Value {
        self.note(|| Note::of_kernel(expr));
        notes.into_iter().for_each(|note| self.note(|| Some(note)));
        let (from, to) = (self.operands(&operands), self.fresh(&expr.ty));
        let is_one_operation = operands
            .iter()
            .copied()
            .map(std::ptr::from_ref)
            .eq(expr.operands().iter().map(std::ptr::from_ref));
        let may_miss = !is_one_operation || expr.properties().failure == Failure::Possible;
        self.kernel_that(may_miss, run, &from, &to, expr.span);
        Value::owned(to)
    }
}

/// The expression that a cache or a table keeps, or else `expr` itself.
pub fn unkept(expr: &Expr) -> &Expr {
    match expr.term() {
        Term::Cached { value, .. } | Term::Tabulated { region: value, .. } => unkept(value),
        _ => expr,
    }
}

/// The same, but only if working it out again costs little.
pub fn opened(expr: &Expr) -> &Expr {
    if unkept(expr).operands().iter().all(is_at_hand) { unkept(expr) } else { expr }
}

/// Whether it takes only a few steps to ask it about one cell.
pub fn is_at_hand(expr: &Expr) -> bool {
    use ir::Op::*;
    let is_light = match expr.op() {
        Cached(_) | Tabulated(_) => return true,
        Const(_) | Var(_) | Cells | Holding | Rivals | Rows | Cols | Board | FieldCompare(_) => {
            true
        }
        Single | Union | Intersect | Difference | At => {
            expr.ty == Type::Region || *expr.op() == Single
        }
        Arithmetic(_) | Compare(_) | If | NextPlayer | Step | MakeCell | RowOf | ColOf
        | Item(_) => true,
        _ => false,
    };
    is_light && expr.operands().iter().all(is_at_hand)
}
