//! Evaluates planned rules on a board of symbols. Both sides of a branch are evaluated and their
//! results selected. Where the rules would fail, the lane is doubted. What it cannot do gives `None`.

use std::collections::{BTreeMap, BTreeSet};

use super::bitboards::{Bitboards, Words};
use super::graph::{Binary, Id};
use super::places::{Levels, Place};
use super::row::truth;
use crate::diagnostic::Span;
use crate::engines::kernel::engine::Kernels;
use crate::engines::kernel::patterns::lines::Algebra;
use crate::ir::{Arithmetic, Cell, Code, Effects, Expr, Reducer, Term, Type, Value, VarId};
use crate::support::sort;

/// A graph larger than this would run from slower caches than it is worth.
const MOST_NODES: usize = 20_000;
pub const MOST_UNROLLED: usize = 64;

#[derive(Clone)]
pub enum Symbol {
    /// The same in every lane.
    Known(Value),
    Truth(Id),
    /// A number or a piece, and a bound on its absolute value.
    Number(Id, i64),
    /// A region, or a cell of the board as its one bit.
    Cells(Words),
    /// Any cell or direction.
    Place(Place),
    Field(Levels),
}

/// What steps can change.
#[derive(Clone)]
pub struct State {
    pub planes: Vec<Words>,
    pub vars: BTreeMap<VarId, Symbol>,
}

pub struct Symbolic<'s> {
    pub code: &'s Code,
    /// Works out whatever does not depend on the position.
    pub scalar: &'s mut Kernels,
    /// The innermost expression that could not be evaluated.
    pub refused: &'s mut Option<Span>,
    pub boards: Bitboards,
    pub state: State,
    /// True in the lanes whose results cannot be trusted.
    pub doubt: Id,
    /// True in the lanes that have made the choices so far.
    pub active: Id,
    /// True in the lanes where the rules do come to the expression in hand.
    pub path: Id,
    /// The items yielded to each open fold, each with the condition under which it is.
    pub yields: Vec<Vec<(Id, Symbol)>>,
}

const NOTHING: Symbol = Symbol::Known(Value::Unit);

impl Symbolic<'_> {
    pub fn doubt_if(&mut self, fails: Id) {
        let own = self.boards.graph.and(self.path, fails);
        self.doubt = self.boards.graph.or(self.doubt, own);
    }

    pub fn doubt_if_empty(&mut self, region: &Words) {
        let has_any = self.boards.any(region);
        let is_empty = self.boards.graph.not(has_any);
        self.doubt_if(is_empty);
    }

    /// Doubts the lanes in which the absolute value of a number is over `bound`.
    pub fn doubt_beyond(&mut self, number: Id, bound: i64) {
        let graph = &mut self.boards.graph;
        let [least, most] = [-bound, bound].map(|end| graph.constant(end as u64));
        let [under, over] =
            [(number, least), (most, number)].map(|(a, b)| graph.binary(Binary::Less, a, b));
        let is_beyond = graph.or(under, over);
        self.doubt_if(is_beyond);
    }

    pub fn truth(&mut self, expr: &Expr) -> Option<Id> {
        let symbol = self.eval(expr)?;
        self.as_truth(symbol)
    }

    pub fn as_truth(&mut self, symbol: Symbol) -> Option<Id> {
        match symbol {
            Symbol::Known(Value::Bool(holds)) => Some(self.boards.graph.constant(truth(holds))),
            Symbol::Truth(id) => Some(id),
            _ => None,
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Option<(Id, i64)> {
        let symbol = self.eval(expr)?;
        self.as_number(symbol)
    }

    pub fn as_number(&mut self, symbol: Symbol) -> Option<(Id, i64)> {
        match symbol {
            Symbol::Known(Value::Int(number)) => {
                Some((self.boards.graph.constant(number as u64), number.checked_abs()?))
            }
            Symbol::Number(id, bound) => Some((id, bound)),
            _ => None,
        }
    }

    pub fn cells(&mut self, expr: &Expr) -> Option<Words> {
        if let Term::Step(from, step) = expr.term()
            && let (Symbol::Cells(from), Symbol::Known(step)) = (self.eval(from)?, self.eval(step)?)
        {
            return Some(self.boards.shift(&from, step.as_cell()));
        }
        let symbol = self.eval(expr)?;
        self.as_cells(symbol)
    }

    pub fn as_cells(&mut self, symbol: Symbol) -> Option<Words> {
        match symbol {
            Symbol::Known(Value::Cells(cells)) => Some(self.boards.fixed(&cells)),
            Symbol::Known(Value::Cell(cell)) => Some(self.boards.fixed(&[cell])),
            Symbol::Cells(words) => Some(words),
            Symbol::Place(place) => Some(self.bit_at(place)),
            _ => None,
        }
    }

    /// A region, or a cell. A lane in which that cell is off the board is doubted.
    pub fn on_board(&mut self, expr: &Expr) -> Option<Words> {
        match self.eval(expr)? {
            Symbol::Known(Value::Cell(cell)) if self.boards.size.index(cell).is_none() => None,
            Symbol::Place(_) => self.cells(expr).inspect(|cell| self.doubt_if_empty(cell)),
            symbol => self.as_cells(symbol),
        }
    }

    pub fn known(&mut self, expr: &Expr) -> Option<Value> {
        if let Symbol::Known(value) = self.eval(expr)? { Some(value) } else { None }
    }

    pub fn offsets(&mut self, shape: &Expr) -> Option<Vec<Cell>> {
        Some(self.known(shape)?.as_cells().to_vec())
            .filter(|offsets| offsets.len() <= MOST_UNROLLED)
    }

    pub fn directions(&mut self, shape: &Expr) -> Option<Vec<Cell>> {
        Some(self.offsets(shape)?.into_iter().filter(|&step| step != Cell::default()).collect())
    }

    /// The values of all that `expr` reads, if they are the same in every lane.
    fn known_inputs(&self, expr: &Expr) -> Option<Vec<(VarId, Value)>> {
        let effects = Some(Effects::of(expr, self.code))
            .filter(|effects| expr.ty != Type::Unit && effects.writes.is_empty())?;
        let value = |var| {
            if let Symbol::Known(value) = self.state.vars.get(&var)? {
                Some((var, value.clone()))
            } else {
                None
            }
        };
        effects.reads.into_keys().map(value).collect()
    }

    pub fn eval(&mut self, expr: &Expr) -> Option<Symbol> {
        let symbol = self.evaluate(expr);
        *self.refused = self.refused.or(Some(expr.span)).filter(|_| symbol.is_none());
        symbol
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Symbol> {
        Some(match expr.term() {
            _ if self.boards.graph.nodes.len() > MOST_NODES => return None,
            Term::Const(value) => Symbol::Known(value),
            Term::Fail(_) => {
                self.doubt_if(self.path);
                Symbol::Known(match expr.ty {
                    Type::Bool => Value::Bool(false),
                    Type::Cell => Value::Cell(Cell::new(1, 1)),
                    Type::Int | Type::Piece => Value::Int(0),
                    _ => return None,
                })
            }
            Term::Var(var) => self.state.vars.get(&var)?.clone(),
            Term::Cached { value, .. } | Term::Tabulated { region: value, .. } => {
                self.eval(value)?
            }
            _ => match self.known_inputs(expr) {
                Some(inputs) => Symbol::Known(self.scalar.evaluate(expr, &inputs)?),
                None => crate::support::stack::deeper(|| self.control(expr))?,
            },
        })
    }

    fn control(&mut self, expr: &Expr) -> Option<Symbol> {
        Some(match expr.term() {
            Term::Let { var, value, body } => {
                self.assign(var, value)?;
                self.eval(body)?
            }
            Term::Assign { var, value } => self.assign(var, value).map(|()| NOTHING)?,
            Term::Seq { steps } => steps.iter().try_fold(NOTHING, |_, step| self.eval(step))?,
            Term::If { condition, then, otherwise } => {
                let condition = self.truth(condition)?;
                self.branch(condition, then, otherwise)?
            }
            Term::And(left, right) => {
                let left = self.truth(left)?;
                self.branch(left, right, &Expr::bool(false, expr.span))?
            }
            Term::Or(left, right) => {
                let left = self.truth(left)?;
                self.branch(left, &Expr::bool(true, expr.span), right)?
            }
            Term::After(body) => {
                let before = self.state.clone();
                let value = self.eval(body)?;
                self.state = before;
                value
            }
            Term::For { var, collection, body } => {
                for item in items(self.known(collection)?)? {
                    self.state.vars.insert(var, Symbol::Known(item));
                    self.eval(body)?;
                }
                NOTHING
            }
            Term::Yield(value) => {
                let item = (self.boards.graph.constant(!0), self.eval(value)?);
                self.yields.last_mut()?.push(item);
                NOTHING
            }
            Term::Fold { reducer, body } => self.fold(reducer, body, &expr.ty)?,
            Term::Rewrite { writes } => self.rewrite(writes).map(|()| NOTHING)?,
            _ if expr.ty == Type::Region => Symbol::Cells(self.region_operation(expr)?),
            _ if expr.ty == Type::Bool => Symbol::Truth(self.test(expr)?),
            _ if matches!(expr.ty, Type::Cell | Type::Direction) => self.place_operation(expr)?,
            _ if expr.ty.is_field() => Symbol::Field(self.field_operation(expr)?),
            _ => self.number_operation(expr).map(|(id, bound)| Symbol::Number(id, bound))?,
        })
    }

    fn assign(&mut self, var: VarId, value: &Expr) -> Option<()> {
        let value = self.eval(value)?;
        self.state.vars.insert(var, value);
        Some(())
    }

    fn branch(&mut self, condition: Id, then: &Expr, otherwise: &Expr) -> Option<Symbol> {
        if let Some(holds) = self.boards.graph.as_constant(condition) {
            return self.eval(if holds != 0 { then } else { otherwise });
        }
        let before = self.state.clone();
        let chosen = self.eval_if(condition, then)?;
        let changed = std::mem::replace(&mut self.state, before);
        let fails = self.boards.graph.not(condition);
        let other = self.eval_if(fails, otherwise)?;
        for (piece, plane) in changed.planes.iter().enumerate() {
            self.state.planes[piece] =
                self.boards.select(condition, plane, &self.state.planes[piece]);
        }
        let assigned =
            [then, otherwise].map(|side| Effects::of(side, self.code).writes.into_keys());
        let assigned = assigned.into_iter().flatten().filter(|&var| var != VarId::BOARD);
        for var in sort::gathered::<BTreeSet<_>, _>(assigned) {
            let merged = self.select(
                condition,
                changed.vars.get(&var)?.clone(),
                self.state.vars.get(&var)?.clone(),
                &self.code.var(var).ty,
            )?;
            self.state.vars.insert(var, merged);
        }
        self.select(condition, chosen, other, &then.ty)
    }

    /// What it yields counts only where `condition` holds.
    fn eval_if(&mut self, condition: Id, expr: &Expr) -> Option<Symbol> {
        let earlier = self.yields.last().map_or(0, Vec::len);
        let outer = self.path;
        self.path = self.boards.graph.and(outer, condition);
        let value = self.eval(expr)?;
        self.path = outer;
        for (own, _) in self.yields.last_mut().into_iter().flatten().skip(earlier) {
            *own = self.boards.graph.and(*own, condition);
        }
        Some(value)
    }

    fn select(
        &mut self,
        condition: Id,
        then: Symbol,
        otherwise: Symbol,
        ty: &Type,
    ) -> Option<Symbol> {
        Some(match (&then, &otherwise, ty) {
            (Symbol::Known(a), Symbol::Known(b), _) if a == b => then,
            (.., Type::Bool) => {
                let (then, otherwise) = (self.as_truth(then)?, self.as_truth(otherwise)?);
                Symbol::Truth(self.boards.graph.select(condition, then, otherwise))
            }
            (.., Type::Region) | (Symbol::Cells(_), Symbol::Cells(_), _) => {
                let (then, otherwise) = (self.as_cells(then)?, self.as_cells(otherwise)?);
                Symbol::Cells(self.boards.select(condition, &then, &otherwise))
            }
            (.., Type::Cell | Type::Direction) => {
                let (then, otherwise) = (self.as_place(then)?, self.as_place(otherwise)?);
                Symbol::Place(
                    [0, 1].map(|part| self.either(condition, then[part], otherwise[part])),
                )
            }
            _ => {
                let (then, otherwise) = (self.as_number(then)?, self.as_number(otherwise)?);
                let (number, bound) = self.either(condition, then, otherwise);
                Symbol::Number(number, bound)
            }
        })
    }

    fn either(&mut self, condition: Id, then: (Id, i64), otherwise: (Id, i64)) -> (Id, i64) {
        (self.boards.graph.select(condition, then.0, otherwise.0), then.1.max(otherwise.1))
    }

    fn fold(&mut self, reducer: Reducer, body: &Expr, ty: &Type) -> Option<Symbol> {
        self.yields.push(Vec::new());
        self.eval(body)?;
        let mut total = Symbol::Known(match reducer {
            Reducer::Any | Reducer::All => Value::Bool(reducer == Reducer::All),
            Reducer::Count | Reducer::Sum => Value::Int(0),
            Reducer::Union if *ty == Type::Region => Value::cells([]),
            _ => return None,
        });
        for (condition, item) in self.yields.pop()? {
            let item = if reducer == Reducer::Count { Symbol::Known(Value::Int(1)) } else { item };
            let more = match reducer {
                Reducer::Any | Reducer::All => {
                    let (a, b) = (self.as_truth(total.clone())?, self.as_truth(item)?);
                    Symbol::Truth(self.boards.graph.binary(
                        if reducer == Reducer::Any { Binary::Or } else { Binary::And },
                        a,
                        b,
                    ))
                }
                Reducer::Union => {
                    let (a, b) = (self.as_cells(total.clone())?, self.as_cells(item)?);
                    Symbol::Cells(self.boards.or(&a, &b))
                }
                _ => {
                    let (a, b) = (self.as_number(total.clone())?, self.as_number(item)?);
                    self.arithmetic(Arithmetic::Add, a, b)
                        .map(|(id, bound)| Symbol::Number(id, bound))?
                }
            };
            total = self.select(condition, more, total, ty)?;
        }
        Some(total)
    }
}

fn items(collection: Value) -> Option<Vec<Value>> {
    let items: Vec<Value> = match collection {
        Value::Range(low, high) => (low..=high).take(MOST_UNROLLED + 1).map(Value::Int).collect(),
        Value::Cells(cells) => cells.iter().copied().map(Value::Cell).collect(),
        Value::List(items) => items.to_vec(),
        Value::Set(items) => items.iter().cloned().collect(),
        _ => return None,
    };
    (items.len() <= MOST_UNROLLED).then_some(items)
}
