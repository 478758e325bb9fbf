//! Rolling a list, turning a list of rows, and running totals.

use super::Checker;
use super::build::{self, Variables, choice, count, is_equal, item, minus, modulo, plus, set};
use crate::diagnostic::Diagnostic;
use crate::ir::{Arithmetic, Comparison, Expr, FaultKind, Reducer, Term, Type};

impl Checker<'_> {
    /// Moves each item so many places towards the end, from which they come round to the start.
    pub(super) fn roll_list(&mut self, items: Expr, places: Expr) -> Option<Expr> {
        if !matches!(items.ty, Type::List(_) | Type::Range) {
            return self.fail(
                Diagnostic::error("type", format!("{} does not roll by a number", items.ty))
                    .at(places.span, "only a list does")
                    .help("give a direction, as in `roll(x, 2 * E)`; or go round rings, as in `roll(x, 2, cells)`"),
            );
        }
        let (list, places) = (self.as_list(items)?, self.convert(places, &Type::Int)?);
        let mut variables = Variables::default();
        let [list, places] = [list, places].map(|value| self.variable(&mut variables, value));
        let rolled =
            self.fold_each(build::indices(&list), (Reducer::List, &list.ty), |_, index| {
                let from = minus(&index, &modulo(&places, &count(&list)));
                Some(item(&list, modulo(&from, &count(&list))))
            })?;
        Some(variables.around(rolled))
    }

    pub(super) fn mirror_table(&mut self, rows: Expr) -> Option<Expr> {
        let (ty, row_type) = (rows.ty.clone(), rows.ty.item()?);
        self.fold_each(rows, (Reducer::List, &ty), |_, row| {
            Some(row.then(Term::Reversed, row_type))
        })
    }

    pub(super) fn rotate_table(&mut self, rows: Expr, turns: Expr) -> Option<Expr> {
        let (turns, span) = (self.convert(turns, &Type::Int)?, rows.span);
        let (int, ty, mut variables) =
            (|number| Expr::int(number, span), rows.ty.clone(), Variables::default());
        let [rows, turns] =
            [rows, modulo(&turns, &int(4))].map(|value| self.variable(&mut variables, value));
        let width = count(&item(&rows, int(0))).with(Term::Otherwise, int(0), Type::Int);
        let width = self.variable(&mut variables, width);
        let are_even = self.fold_each(rows.clone(), (Reducer::All, &Type::Bool), |_, row| {
            Some(build::compare(count(&row), Comparison::Equal, width.clone()))
        })?;

        // Each turn reverses the order of the rows, and then makes them the columns.
        let reversed = rows.clone().then(Term::Reversed, ty.clone());
        let turn = self.evaluate_once(reversed, |this, reversed| {
            let columns = build::indices(&item(&reversed, int(0)));
            this.fold_each(columns, (Reducer::List, &ty), |this, col| {
                this.fold_each(reversed, (Reducer::List, &ty.item()?), |_, row| {
                    Some(item(&row, col))
                })
            })
        })?;
        let turn = choice(is_equal(&width, 0), build::empty(ty.clone(), span), turn);
        let steps = self.loop_over(build::range(int(1), turns), |_, _| Some(set(&rows, turn)))?;
        let steps = build::guarded(are_even, FaultKind::UnevenRows, steps);
        Some(variables.value_after(steps, rows))
    }

    /// The running totals of numbers or of directions, or the prefix sums of a field.
    pub(super) fn accumulate(&mut self, items: Expr) -> Option<Expr> {
        if items.ty.is_field() || matches!(items.ty, Type::Region | Type::Piece | Type::Kind) {
            return self.prefix_sums(items);
        }
        let (items, mut variables) = (self.walkable(items)?, Variables::default());
        let (span, zero) = (items.span, Expr::int(0, items.span));
        let start = match items.ty.item()? {
            Type::Direction | Type::Tuple(_) => {
                build::make_cell(zero.clone(), zero, Type::Direction)
            }
            // What an empty list will hold is not known yet.
            Type::Unknown => return self.as_list(items),
            _ => zero,
        };
        let totals =
            self.variable(&mut variables, build::empty(Type::list(start.ty.clone()), span));
        let total = self.variable(&mut variables, start);
        let steps = self.loop_over(items, |this, item| {
            let item = this.convert(item, &total.ty)?;
            let sum = this.arithmetic(Arithmetic::Add, total.clone(), item, span)?;
            Some(Expr::steps([set(&total, sum), build::append(&totals, total.clone())], span))
        })?;
        Some(variables.value_after(steps, totals))
    }

    fn prefix_sums(&mut self, numbers: Expr) -> Option<Expr> {
        let (span, mut variables) = (numbers.span, Variables::default());
        let total = self.variable(&mut variables, Expr::int(0, span));
        let field =
            self.field_of(numbers, span).and_then(|field| self.convert(field, &Type::Field))?;
        let (sums, one) = (self.variable(&mut variables, field), Expr::int(1, span));
        let up_to = |side| build::range(one.clone(), Expr::new(side, Type::Int, span));
        let steps = self.loop_over(up_to(Term::Height), |this, row| {
            let along_row = this.loop_over(up_to(Term::Width), |_, col| {
                let cell = |row| build::make_cell(row, col.clone(), Type::Cell);
                let above = item(&sums, cell(minus(&row, &one)));
                let sum = plus(&total, &choice(is_equal(&row, 1), Expr::int(0, span), above));
                let own = item(&sums, cell(row.clone()));
                Some(Expr::steps(
                    [set(&total, plus(&total, &own)), build::put(&sums, cell(row), sum)],
                    span,
                ))
            })?;
            Some(Expr::steps([set(&total, Expr::int(0, span)), along_row], span))
        })?;
        Some(variables.value_after(steps, sums))
    }
}
