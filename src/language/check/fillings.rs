//! `fillings` and the built-ins that pencil puzzles use with it.
//!
//! A search is told what is wanted of it, so that both engines stop at the same board. That is seen
//! here, where a reduction or an index meets `fillings`, directly or through `def`s.

use super::Checker;
use super::build::{self, Variables};
use crate::diagnostic::{Diagnostic, Span};
use crate::engines::plan::freshened;
use crate::ir::{Comparison, Expr, FaultKind, Reducer, Term, Type, VarId, Wanted};
use crate::language::syntax::ast;

const ALL: Wanted = Wanted::First(usize::MAX);

impl Checker<'_> {
    pub(super) fn fillings(
        &mut self,
        region: Expr,
        values: Expr,
        condition: Expr,
        span: Span,
    ) -> Option<Expr> {
        let board = if self.code.pieces.has_characters { Type::SymbolField } else { Type::Field };
        if matches!(values.ty, Type::Region | Type::Piece | Type::Kind | Type::Int) {
            return self.fail(
                Diagnostic::error(
                    "type",
                    format!("I need the values that a cell may take, but this is {}", values.ty),
                )
                .at(values.span, format!("this is {}", values.ty))
                .help("write a range such as `1..9`, or a list such as `[empty, lamp]`"),
            );
        }
        let region = self.convert(region, &Type::Region);
        let values =
            self.as_list(values).and_then(|values| self.convert(values, &Type::list(Type::Symbol)));
        let condition = self.convert(condition, &Type::Bool);
        let (var, score) = (self.temporary(&board, span), Expr::int(0, span));
        let term = Term::Fillings {
            wanted: ALL,
            var,
            region: region?,
            values: values?,
            condition: condition?,
            score,
        };
        Some(Expr::new(term, Type::list(board), span))
    }

    pub(super) fn only(&mut self, boards: Expr) -> Option<Expr> {
        let Some(board) =
            boards.ty.item().filter(|item| item.is_field() && matches!(boards.ty, Type::List(_)))
        else {
            return self.fail(
                Diagnostic::error(
                    "type",
                    format!("I need a list of boards here, but this is {}", boards.ty),
                )
                .at(boards.span, format!("this is {}", boards.ty))
                .help("`only` takes what `fillings` gives; for any other collection, use `first`"),
            );
        };
        let boards = self.asked(&boards, ALL, Wanted::First(2), None).unwrap_or(boards);
        Some(boards.then(Term::Only, board))
    }

    /// `first`, `any` or `count` of fillings. Like the next few, it gives `None` for anything else.
    pub(super) fn reduced_fillings(&mut self, reducer: Reducer, list: &Expr) -> Option<Expr> {
        match reducer {
            Reducer::Count => self.asked(list, ALL, Wanted::Count(usize::MAX), None),
            Reducer::Any => {
                Some(build::is_equal(&self.asked(list, ALL, Wanted::Count(1), None)?, 1))
            }
            Reducer::First => {
                let first = self.asked(list, ALL, Wanted::First(1), None)?;
                self.evaluate_once(first, |_, first| {
                    let board = first.clone().then(Term::First, first.ty.item()?);
                    Some(build::guarded(
                        first.then(Term::NonEmpty, Type::Bool),
                        FaultKind::NoSolution,
                        board,
                    ))
                })
            }
            _ => None,
        }
    }

    /// As many fillings as a literal index or slice needs.
    pub(super) fn fillings_up_to(&mut self, list: &Expr, key: &Expr) -> Option<Expr> {
        let last = if let Term::Range { high, .. } = key.term() { high } else { key };
        self.asked(list, ALL, Wanted::First(one_more(last)?), None)
    }

    /// A count of fillings that stops once it has passed the constant that it is compared with.
    pub(super) fn counted_past(&mut self, count: &Expr, bound: &Expr) -> Option<Expr> {
        self.asked(count, Wanted::Count(usize::MAX), Wanted::Count(one_more(bound)?), None)
    }

    /// `max(score for board in fillings)`, or `min`.
    pub(super) fn best_score(&mut self, reducer: Reducer, loops: &Expr) -> Option<Expr> {
        let (Reducer::Min | Reducer::Max, Term::For { var, collection, body }) =
            (reducer, loops.term())
        else {
            return None;
        };
        self.asked(collection, ALL, Wanted::Score(reducer), Some((var, yielded_number(body)?)))
    }

    /// `max(fillings, key)`, or `min`. The outer `None` is an error in the key.
    pub(super) fn best_filling(
        &mut self,
        reducer: Reducer,
        list: &Expr,
        key: &ast::Expr,
    ) -> Option<Option<Expr>> {
        if !self.leads_to(list, ALL) {
            return Some(None);
        }
        let var = self.temporary(&list.ty.item()?, key.span);
        let score = self.applied(key, self.var(var, key.span), "b => count(b == 1)")?;
        let score = Some((var, score)).filter(|(_, score)| score.ty == Type::Int);
        Some(score.and_then(|score| self.asked(list, ALL, Wanted::Best(reducer), Some(score))))
    }

    /// Whether this is a search, inside any bindings and calls, of which just that is wanted.
    fn leads_to<'e>(&'e self, mut expr: &'e Expr, wanted: Wanted) -> bool {
        let mut seen = Vec::new();
        loop {
            expr = match expr.term() {
                Term::Let { body, .. } => body,
                Term::Call { function, .. } if !seen.contains(&function) => {
                    seen.push(function);
                    &self.code.functions[function].body
                }
                Term::Fillings { wanted: own, .. } => return own == wanted,
                _ => return false,
            }
        }
    }

    /// A copy of a search of which `was` is wanted, that gives what is `wanted` instead.
    fn asked(
        &mut self,
        search: &Expr,
        was: Wanted,
        wanted: Wanted,
        score: Option<(VarId, Expr)>,
    ) -> Option<Expr> {
        if !self.leads_to(search, was) {
            return None;
        }
        let ty = match wanted {
            Wanted::First(_) => search.ty.clone(),
            Wanted::Best(_) => search.ty.item()?,
            Wanted::Count(_) | Wanted::Score(_) => Type::Int,
        };
        let (mut inner, mut variables) = (search.clone(), Variables::default());
        loop {
            let span = inner.span;
            inner = match inner.into_term() {
                Term::Let { var, value, body } => {
                    variables.0.push((var, value));
                    body
                }
                Term::Call { function, arguments } => {
                    let help = "a search is copied for each use; keep its answer with `let`";
                    self.spend(self.code.functions[function].body.size(), span, help)?;
                    let (own, mut renamed) =
                        (self.code.functions[function].clone(), rustc_hash::FxHashMap::default());
                    for (param, argument) in own.params.into_iter().zip(arguments) {
                        let var = self.temporary(&argument.ty, span);
                        renamed.insert(param, var);
                        variables.0.push((var, argument));
                    }
                    freshened(&own.body, &mut renamed, &mut self.code)
                }
                Term::Fillings { var, region, values, condition, score: none, .. } => {
                    let (var, score) = score.unwrap_or((var, none));
                    let term = Term::Fillings { wanted, var, region, values, condition, score };
                    return Some(variables.around(Expr::new(term, ty, span)));
                }
                _ => unreachable!("it leads to a search"),
            };
        }
    }

    pub(super) fn connected(
        &mut self,
        region: &ast::Expr,
        step: Option<&ast::Expr>,
        span: Span,
    ) -> Option<Expr> {
        let region = self.known(region).and_then(|region| self.convert(region, &Type::Region));
        let directions = match step {
            Some(step) if self.is_function(step) => return self.connected_by(region?, step, span),
            Some(directions) => self.known(directions)?,
            None => self.built_in_value("adjacent", region.as_ref()?.span)?,
        };
        let groups = self.groups(region?, directions)?;
        Some(build::compare(build::count(&groups), Comparison::AtMost, Expr::int(1, span)).at(span))
    }

    /// Whether steps that stay in a region lead from its first cell to all the others.
    fn connected_by(&mut self, region: Expr, step: &ast::Expr, span: Span) -> Option<Expr> {
        self.evaluate_once(region, |this, region| {
            let start = build::list_of_one(region.clone().then(Term::First, Type::Cell));
            let (var, edge) =
                (this.temporary(&Type::Cell, span), Type::Tuple([Type::Cell, Type::Int].into()));
            let beside = this.applied(step, this.var(var, span), "c => orthogonal at c")?;
            let beside = this.convert(beside, &Type::Region)?.with(
                Term::Intersect,
                region.clone(),
                Type::Region,
            );
            let next = this.fold_each(beside, (Reducer::List, &Type::list(edge)), |_, to| {
                Some(build::tuple([to, Expr::int(1, span)], span))
            })?;
            let costs = Type::Map(Type::Cell.into(), Type::Int.into());
            let reached = Expr::new(Term::Explore { var, starts: start, next }, costs, span);
            let all = this.evaluate_once(reached, |this, reached| {
                this.fold_each(region.clone(), (Reducer::All, &Type::Bool), |_, cell| {
                    Some(build::contains(reached, cell).at(span))
                })
            })?;
            Some(build::choice(
                region.then(Term::NonEmpty, Type::Bool),
                all,
                Expr::bool(true, span),
            ))
        })
    }

    pub(super) fn runs(&mut self, region: Expr, line: Expr) -> Option<Expr> {
        let region = self.convert(region, &Type::Region);
        let line =
            self.as_list(line).and_then(|line| self.convert(line, &Type::list(Type::Cell)))?;
        self.evaluate_once(region?, |this, region| {
            let truths = (Reducer::List, &Type::list(Type::Bool));
            let truths =
                this.fold_each(line, truths, |_, cell| Some(build::contains(region, cell)))?;
            Some(truths.then(Term::Runs, Type::list(Type::Int)))
        })
    }
}

fn one_more(number: &Expr) -> Option<usize> {
    usize::try_from(number.as_int().filter(|_| number.ty == Type::Int)?).ok()?.checked_add(1)
}

/// The number that the body of a loop always hands over.
fn yielded_number(body: &Expr) -> Option<Expr> {
    match body.term() {
        Term::Yield(number) if number.ty == Type::Int => Some(number.clone()),
        Term::Let { var, value, body } => {
            Some(Variables(vec![(var, value.clone())]).around(yielded_number(body)?))
        }
        _ => None,
    }
}
