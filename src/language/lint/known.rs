//! What is certain about a program before it has any input.

use std::cell::Cell;

use crate::diagnostic::Span;
use crate::engines::reference::constant;
use crate::ir::{Effects, Entry, Expr, InputKind, Op, Program, Sides, Size, Term, Value};

pub struct Known<'p> {
    pub program: &'p Program,
    /// The size of the board and where it is declared, unless the input decides it.
    pub board: Option<(Size, Span)>,
    /// One value has used up its budget. No more are tried, as each might take as long.
    has_given_up: Cell<bool>,
}

impl<'p> Known<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut known = Known { program, board: None, has_given_up: Cell::new(false) };
        let mut steps = program.input.iter().flat_map(|input| &input.steps);
        let of_grid = steps.find_map(|step| match &step.kind {
            InputKind::Grid(grid) if grid.starts_board && grid.corner.is_none() => grid.size,
            _ => None,
        });
        known.board = program.board.or(of_grid).and_then(|sides| known.size(sides));
        known
    }

    pub fn size(&self, sides: Sides<Entry>) -> Option<(Size, Span)> {
        let sides = sides.map(|side| self.program.code.entry(side));
        let size = sides.try_map(|side| self.int(side).ok_or(())).ok()?.size()?;
        Some((size, sides.first().span.to(sides.width.span)))
    }

    /// The value of `expr`, if it is always the same.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        if let Some(value) = expr.as_const() {
            return Some(value.clone());
        }
        let effects = Effects::of(expr, &self.program.code);
        if !effects.reads.is_empty() || effects.needs_board.is_some() || self.has_given_up.get() {
            return None;
        }
        let value = constant(&self.program.code, Size::UNIT, expr, Vec::new());
        value.inspect_err(|fault| self.has_given_up.set(fault.kind.is_spent())).ok()
    }

    pub fn int(&self, expr: &Expr) -> Option<i64> {
        self.value(expr).as_ref().map(Value::as_int)
    }

    /// What `expr` comes to after following the `def`s that it merely names.
    pub fn resolved(&self, mut expr: &'p Expr) -> &'p Expr {
        for _ in 0..self.program.code.functions.len() {
            let Op::Call(function) = *expr.op() else { break };
            expr = &self.program.code.functions[function].body;
        }
        expr
    }

    /// Visits every expression that can run. That leaves out an unused `def`, and a branch that an
    /// option turns off.
    pub fn walk_live(&self, visit: &mut impl FnMut(&'p Expr)) {
        let code = &self.program.code;
        let mut is_seen = vec![false; code.functions.len()];
        let mut waiting: Vec<&Expr> = code.entries.iter().collect();
        while let Some(expr) = waiting.pop() {
            visit(expr);
            let decided = |condition| self.value(condition).as_ref().map(Value::as_bool);
            match expr.term() {
                Term::If { condition, then, otherwise } => match decided(condition) {
                    Some(holds) => waiting.push(if holds { then } else { otherwise }),
                    None => waiting.extend([condition, then, otherwise]),
                },
                Term::And(left, _) if decided(left) == Some(false) => {}
                Term::Or(left, _) if decided(left) == Some(true) => {}
                _ => waiting.extend(expr.operands()),
            }
            if let Op::Call(function) = *expr.op()
                && !std::mem::replace(&mut is_seen[function], true)
            {
                waiting.push(&code.functions[function].body);
            }
        }
    }
}
