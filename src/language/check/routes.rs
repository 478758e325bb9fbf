//! `route` and `cheapest`, written out as the search that one would write by hand: breadth first,
//! or Dijkstra's if steps have costs. So every engine takes the states in the same order.

use super::Checker;
use super::build::{self, Variables, append, arithmetic, compare, item, part, set, tuple, when};
use super::typing::converts;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Comparison, Expr, FaultKind, Reducer, Term, Type};
use crate::language::syntax::ast;

pub enum Answer {
    Route,
    Cost,
}

/// The variables of a search.
struct Search {
    /// Each state as it was found, with its cost and the index here of the state that led to it.
    found: Expr,
    /// The least cost so far of each state.
    costs: Expr,
    /// The index of the state that is being taken.
    at: Expr,
    /// Only if steps have costs. If not, the states still to be taken are those after `at`.
    waiting: Option<Waiting>,
}

/// The indices of the states that are still to be taken.
struct Waiting {
    /// A queue of some that have the least cost.
    next: Expr,
    /// A map from each cost to a list of the others.
    by_cost: Expr,
}

/// The index of what leads to a start.
const NOWHERE: i64 = -1;

impl Search {
    /// Notes that `state` can be reached at `cost`, unless a way that is as cheap is known.
    fn offer(&self, state: Expr, cost: Expr) -> Expr {
        let span = state.span;
        let mut is_better =
            build::contains(self.costs.clone(), state.clone()).then(Term::Not, Type::Bool);
        let mut steps = vec![build::put(&self.costs, state.clone(), cost.clone())];
        if let Some(Waiting { next, by_cost }) = &self.waiting {
            let is_cheaper =
                compare(cost.clone(), Comparison::Less, item(&self.costs, state.clone()));
            is_better = is_better.with(Term::Or, is_cheaper, Type::Bool);
            let none = build::empty(next.ty.clone(), span);
            let earlier = item(by_cost, cost.clone()).with(Term::Otherwise, none, next.ty.clone());
            let all = build::appended(earlier, build::count(&self.found));
            steps.push(build::put(by_cost, cost.clone(), all));
        }
        steps.push(append(&self.found, tuple([state, cost, self.at.clone()], span)));
        when(is_better, Expr::steps(steps, span))
    }

    /// Moves `at` on to the next state, and leaves the loop if there is none.
    fn advance(&self) -> Expr {
        let (at, span) = (&self.at, self.at.span);
        let jump_if = |test, jump| when(test, Expr::new(jump, Type::Unit, span));
        let Some(Waiting { next, by_cost }) = &self.waiting else {
            let next = set(at, arithmetic(at.clone(), Arithmetic::Add, Expr::int(1, span)));
            let is_over = compare(at.clone(), Comparison::Equal, build::count(&self.found));
            return Expr::steps([next, jump_if(is_over, Term::Break)], span);
        };
        let is_empty = |items: &Expr| {
            items.clone().then(Term::NonEmpty, Type::Bool).then(Term::Not, Type::Bool)
        };
        let (least, front) = (by_cost.clone().then(Term::First, Type::Int), Expr::int(0, span));
        let refill = [
            jump_if(is_empty(by_cost), Term::Break),
            set(next, item(by_cost, least.clone())),
            delete(by_cost, least),
        ];
        let [state, cost, _] = self.taken();
        let is_outdone = compare(item(&self.costs, state), Comparison::Less, cost);
        let steps = [
            when(is_empty(next), Expr::steps(refill, span)),
            set(at, item(next, front.clone())),
            delete(next, front),
            jump_if(is_outdone, Term::Continue),
        ];
        Expr::steps(steps, span)
    }

    /// The state at `at`, its cost, and the index of the one before it.
    fn taken(&self) -> [Expr; 3] {
        [0, 1, 2].map(|index| part(&item(&self.found, self.at.clone()), index))
    }

    /// The states that lead to the one at `at`. They are gathered in `route`, last first.
    fn way_back(&self, route: Expr) -> Expr {
        let ([state, _, before], span) = (self.taken(), route.span);
        let condition = compare(self.at.clone(), Comparison::NotEqual, Expr::int(NOWHERE, span));
        let body = Expr::steps([append(&route, state), set(&self.at, before)], span);
        let (walk, ty) =
            (Expr::new(Term::While { condition, body }, Type::Unit, span), route.ty.clone());
        build::after_step(walk, route.then(Term::Reversed, ty))
    }
}

/// The step `del variable[key]`.
fn delete(variable: &Expr, key: Expr) -> Expr {
    let remove = |collection, key| Term::Remove { collection, key };
    set(variable, variable.clone().with(remove, key, variable.ty.clone()))
}

impl Checker<'_> {
    pub(super) fn search_for(
        &mut self,
        answer: Answer,
        [starts, step, goal]: [&ast::Expr; 3],
        span: Span,
    ) -> Option<Expr> {
        let starts = self.route_starts(starts, span);
        let ty = starts.as_ref().and_then(|starts| starts.ty.item()).unwrap_or(Type::Unknown);
        let (mut outer, mut turn) = (Variables::default(), Variables::default());
        let starts = starts.map(|starts| self.variable(&mut outer, starts));
        let entry = Type::Tuple([ty.clone(), Type::Int, Type::Int].into());
        let mut search = Search {
            found: self.variable(&mut outer, build::empty(Type::list(entry), span)),
            costs: self.variable(
                &mut outer,
                build::empty(Type::Map(ty.clone().into(), Type::Int.into()), span),
            ),
            at: self.variable(&mut outer, Expr::int(NOWHERE, span)),
            waiting: None,
        };
        let [state, cost, _] = search.taken();
        let (state, cost) = (self.variable(&mut turn, state), self.variable(&mut turn, cost));
        let (reached, is_goal) =
            (self.reached(step, state.clone()), self.is_goal(goal, state, &mut outer));
        let (starts, reached, is_goal) = (starts?, reached?, is_goal?);
        if matches!(reached.ty, Type::Map(..)) {
            let indices = Type::list(Type::Int);
            let types = [indices.clone(), Type::Map(Type::Int.into(), indices.into())];
            let [next, by_cost] = types.map(|ty| self.variable(&mut outer, build::empty(ty, span)));
            search.waiting = Some(Waiting { next, by_cost });
        }
        let has_arrived = self.variable(&mut outer, Expr::bool(false, span));

        let begin =
            self.loop_over(starts, |_, start| Some(search.offer(start, Expr::int(0, span))))?;
        let arrive =
            [set(&has_arrived, Expr::bool(true, span)), Expr::new(Term::Break, Type::Unit, span)];
        let go_on = self.offer_all(&search, reached, cost, span)?;
        let take = Expr::steps([when(is_goal, Expr::steps(arrive, span)), go_on], span);
        let body = Expr::steps([search.advance(), turn.around(take)], span);
        let turns =
            Expr::new(Term::While { condition: Expr::bool(true, span), body }, Type::Unit, span);
        let answer = match answer {
            Answer::Cost => search.taken()[1].clone(),
            Answer::Route => {
                search.way_back(self.variable(&mut outer, build::empty(Type::list(ty), span)))
            }
        };
        let steps = Expr::steps([begin, turns.then(Term::InSearch, Type::Unit)], span);
        let answer = build::guarded(has_arrived, FaultKind::NoRoute, answer);
        Some(outer.value_after(steps, answer))
    }

    fn route_starts(&mut self, starts: &ast::Expr, search: Span) -> Option<Expr> {
        let starts = self.known(starts)?;
        if starts.ty == Type::Text || starts.ty.is_field() {
            let x = self.quotable(starts.span);
            return self.fail(
                Diagnostic::error("type", "this could be one start or many")
                    .at(starts.span, format!("this is {}", starts.ty))
                    .help(format!("write `[{x}]` for one, or `list({x})` for each of its items")),
            );
        }
        self.starts(starts, search)
    }

    /// Offers each state that a step reaches from one that has cost `so_far`.
    fn offer_all(
        &mut self,
        search: &Search,
        reached: Expr,
        so_far: Expr,
        span: Span,
    ) -> Option<Expr> {
        let state = search.costs.ty.item()?;
        self.evaluate_once(reached, |this, reached| {
            this.loop_over(reached.clone(), |this, to| {
                let ([to, cost], mut own) =
                    (this.edge(&reached, to, &state, span)?, Variables::default());
                let (to, cost) = (this.variable(&mut own, to), this.variable(&mut own, cost));
                let is_allowed = compare(cost.clone(), Comparison::AtLeast, Expr::int(0, span));
                let cost = build::guarded(is_allowed, FaultKind::NegativeCost, cost);
                let total = this.variable(&mut own, arithmetic(so_far, Arithmetic::Add, cost));
                Some(own.around(search.offer(to, total)))
            })
        })
    }

    /// A goal is a function, one state, or else a collection of states.
    fn is_goal(&mut self, goal: &ast::Expr, state: Expr, outer: &mut Variables) -> Option<Expr> {
        if self.is_function(goal) {
            let test = self.applied(goal, state, "c => c in border")?;
            return self.convert(test, &Type::Bool);
        }
        let goal = self.known(goal)?;
        let goal = self.variable(outer, goal);
        let is_collection = goal.ty.item().is_some() || goal.ty.is_piece_or_kind();
        if state.ty == Type::Unknown {
            None
        } else if converts(&goal.ty, &state.ty) || !is_collection {
            self.is_same(state, goal)
        } else if state.ty.is_field() {
            self.fold_each(goal, (Reducer::Any, &Type::Bool), |this, one| this.is_same(state, one))
        } else {
            let span = goal.span;
            self.membership(state, goal, span)
        }
    }

    /// Unlike `==`, this takes two fields as wholes.
    fn is_same(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        let [a, b] = self.unify(vec![a, b])?.0.try_into().ok()?;
        Some(compare(a, Comparison::Equal, b))
    }
}
