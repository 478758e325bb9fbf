//! `after`. It holds on to all that its body writes. Objects are copied on write, so that keeps them as
//! they are. Where that would copy a board for the sake of a few cells, it puts those cells back instead.

use super::Lowerer;
use super::scopes::{Scope, Value};
use crate::ir::{Effects, Expr, Term, Type, VarId};

impl Lowerer<'_> {
    pub(super) fn after(&mut self, body: &Expr) -> Value {
        let code = &self.setting.plan.code;
        let is_cheap_to_hold = self.words().is_some() && !code.pieces.have_ranges();
        let by_cells = !is_cheap_to_hold && self.writes_only_cells(body);
        let mut saved = Vec::new();
        for var in Effects::of(body, code)
            .writes
            .into_keys()
            .filter(|&var| !by_cells || var != VarId::BOARD)
        {
            if let Some((_, ty)) = self.home(var) {
                let regs = self.read(var);
                saved.push((var, self.own(Value::borrowed(regs), &ty)));
            }
        }
        self.open(Scope::Saved(saved));
        if by_cells { self.noting_cells(body) } else { self.value(body) }
    }

    /// Whether every change of the board is to single cells, and is made on every path.
    fn writes_only_cells(&self, expr: &Expr) -> bool {
        let leaves_board = |part: &Expr| {
            !Effects::of(part, &self.setting.plan.code).writes.contains_key(&VarId::BOARD)
        };
        match expr.term() {
            Term::Seq { steps } => steps.iter().all(|step| self.writes_only_cells(step)),
            Term::Let { body, .. } => self.writes_only_cells(body),
            Term::Rewrite { writes } => {
                let is_simple = |[target, content]: &[Expr; 2]| {
                    target.ty == Type::Cell && !content.ty.is_field()
                };
                writes.as_chunks().0.iter().all(is_simple)
            }
            _ => leaves_board(expr),
        }
    }

    /// Lowers what [`Self::writes_only_cells`] accepts. Its levels stay open, for the caller to close.
    fn noting_cells(&mut self, expr: &Expr) -> Value {
        match expr.term() {
            Term::Seq { steps } => {
                steps.iter().fold(Value::default(), |_, step| self.noting_cells(step))
            }
            Term::Let { var, value, body } => {
                self.with_let(var, value, body, &mut |this, body| this.noting_cells(body))
            }
            Term::Rewrite { writes } => {
                let words = self.operands(&writes.iter().collect::<Vec<_>>());
                let words: Vec<_> = words.into_iter().map(|word| self.b.stable(word)).collect();
                for (&[row, col, mut code], [_, content]) in
                    words.as_chunks().0.iter().zip(writes.as_chunks().0)
                {
                    let index = self.index_or_fail([row, col], expr.span);
                    if content.ty == Type::Piece {
                        code = self.code_of(code, expr.span);
                    }
                    let old = self.code_at(index);
                    self.about_to_change(VarId::BOARD);
                    self.kernel(self.setting.board.put_code(), &[row, col, code], &[], expr.span);
                    self.open(Scope::Overwritten([row, col, old], expr.span));
                }
                Value::default()
            }
            _ => self.value(expr),
        }
    }
}
