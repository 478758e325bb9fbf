//! `generate` blocks. Their random choices are arithmetic on a seed, so no engine knows of them.

use super::program::Context;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Expr, Op, Passage, Recipe, RecipeStep, Role, Term, Type, VarId};
use crate::language::syntax::ast::{self, ExprKind, ItemKind, StepKind};

/// The name of a recipe's seed, which no file can spell.
const SEED: &str = "the seed";
/// Each seed is the last one times this, as in Lehmer's generator.
const MULTIPLIER: i64 = 48_271;
/// A prime that spreads the seeds over ranges that are wider than they are.
const SPREAD: i64 = 4_294_967_291;

pub fn misplaced_some(span: Span) -> Diagnostic {
    Diagnostic::error("wrong-place", "`some` belongs among the steps of a `generate`")
        .at(span, "nothing is left to chance here")
        .help("make the choice in the recipe, outside any `def` or `after`, and pass it on")
}

impl Checker<'_> {
    pub(super) fn recipes(&mut self) -> Vec<Recipe> {
        let recipes = self.declarations.each(|kind| match kind {
            ItemKind::Generate(name, steps) => Some((name, steps)),
            _ => None,
        });
        let recipe = |(item, (name, steps)): (&ast::Item, (&Passage, &Vec<ast::Step>))| {
            self.top_level(item.span, |this| {
                let seed = ast::Name { text: SEED.to_owned(), span: item.keyword };
                let seed = this.declare(&seed, Type::Int, Role::Outer, true);
                let steps = steps.iter().map(|step| this.recipe_step(step)).collect();
                Recipe { name: name.clone(), seed, steps }
            })
        };
        recipes.into_iter().map(recipe).collect()
    }

    fn recipe_step(&mut self, step: &ast::Step) -> RecipeStep {
        match &step.kind {
            StepKind::Some(name, source) => {
                let (draw, item) = self.some_of(source, step.span);
                let var = self.declare(name, item.ty.clone(), Role::Outer, false);
                let steps = Expr::steps([draw, build::assign(var, item)], step.span);
                RecipeStep::Do(self.entry(steps, Context::Turn))
            }
            StepKind::Assign { target, op: None, value } => match self.input_named(target) {
                Some(var) => {
                    let variable = self.code.var(var).clone();
                    self.note_use(&variable.name, target.span, Some(&variable.ty));
                    let value = self.expr_as(value, &variable.ty);
                    RecipeStep::Give(var, self.entry(value, Context::Turn))
                }
                None => RecipeStep::Do(self.script_step(step)),
            },
            _ => RecipeStep::Do(self.script_step(step)),
        }
    }

    fn input_named(&self, target: &ast::Expr) -> Option<VarId> {
        let ExprKind::Name(name) = &target.kind else { return None };
        let global = self.globals.get(name).filter(|_| self.local(name).is_none())?;
        let Op::Var(var) = *global.op() else { return None };
        (self.code.var(var).role == Role::Input).then_some(var)
    }

    /// The step that moves the seed on, and the item that it then picks, which is missing if there
    /// is none.
    pub(super) fn some_of(&mut self, source: &ast::Expr, span: Span) -> (Expr, Expr) {
        let items = self.expr(source);
        let Some(local) = self.local(SEED).filter(|&local| local >= self.frame.first_assignable)
        else {
            self.report(misplaced_some(span));
            return (Expr::steps([], span), build::unknown(span));
        };
        let seed = self.var(self.frame.locals[local].var, span);
        let times =
            |factor| build::arithmetic(seed.clone(), Arithmetic::Multiply, Expr::int(factor, span));
        let next = build::modulo(&times(MULTIPLIER), &Expr::int(Recipe::SEEDS + 1, span));
        let item = self.picked(items, &times(SPREAD));
        (build::set(&seed, next), item.unwrap_or_else(|| build::unknown(span)))
    }

    fn picked(&mut self, items: Expr, luck: &Expr) -> Option<Expr> {
        // A range may be far too long to list.
        let is_range = items.ty == Type::Range;
        let items = if is_range { items } else { self.as_list(items)? };
        self.evaluate_once(items, |_, items| {
            let one = Expr::int(1, items.span);
            let count = build::arithmetic(build::count(&items), Arithmetic::Greatest, one);
            let index = build::modulo(luck, &count);
            Some(match is_range {
                true => build::plus(&items.then(Term::First, Type::Int), &index),
                false => build::item(&items, index),
            })
        })
    }
}
