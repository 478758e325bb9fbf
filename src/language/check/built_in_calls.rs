//! What each built-in function means. [`prelude`](crate::language::prelude) has their signatures.

use super::blocks::Motion;
use super::routes::Answer;
use super::typing::is_number;
use super::{Checker, build, layers};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Expr, Reducer, Term, Type};
use crate::language::prelude::{Call, Function};
use crate::language::syntax::ast::{self, Name};

pub fn wrong_count(name: &str, usage: &str, given: usize, span: Span) -> Diagnostic {
    let given = match given {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{given} arguments"),
    };
    Diagnostic::error("arguments", format!("`{name}` cannot be used with {given}"))
        .at(span, format!("it has {given} here"))
        .help(format!("write `{usage}`"))
}

/// Whether a value lies on the board, so that it turns about the board's centre and not about the
/// origin of a shape.
fn is_on_board(value: &Expr) -> bool {
    match &value.ty {
        Type::List(item) | Type::Set(item) => {
            matches!(**item, Type::Cell | Type::Piece | Type::Kind)
        }
        ty => ty.is_field() || matches!(ty, Type::Region | Type::Piece | Type::Kind | Type::Cell),
    }
}

fn is_table(value: &Expr) -> bool {
    matches!(&value.ty, Type::List(row) if matches!(**row, Type::List(_)))
}

/// Whether it turns, wraps or adds up the board in a way that takes just two dimensions.
fn needs_flat_board(call: &Call<Expr, &ast::Expr>) -> bool {
    match call {
        Call::Rotations { .. }
        | Call::Symmetries { .. }
        | Call::Fillings { .. }
        | Call::Only { .. } => true,
        Call::Mirror { blocks, .. } => blocks.is_some(),
        Call::Rotate { shape, blocks, .. } => blocks.is_some() || is_on_board(shape),
        Call::Roll { step, blocks, .. } => blocks.is_some() || !is_number(&step.ty),
        Call::Accumulate { numbers } => is_on_board(numbers),
        _ => false,
    }
}

impl Checker<'_> {
    /// Checks a call of a name that is not a `def` of the rules.
    pub(super) fn built_in_call(
        &mut self,
        name: &Name,
        args: &[ast::Expr],
        span: Span,
    ) -> Option<Expr> {
        let Some(function) = Function::named(&name.text) else {
            self.all_known(args);
            let value = self.name(&name.text, name.span).filter(|v| v.ty != Type::Unknown)?;
            return self.fail(
                Diagnostic::error("not-callable", format!("`{}` is not a function", name.text))
                    .at(name.span, format!("this is {}", value.ty))
                    .help("look something up with `x[key]`, or multiply with `*`"),
            );
        };

        if !function.row().takes(args.len()) {
            return self.fail(wrong_count(&name.text, &function.row().usage(), args.len(), span));
        }
        let call = function.call(args, |args| self.all_known(args))?;
        Some(self.expand_call(call, &name.text, span)?.at(span))
    }

    fn expand_call(
        &mut self,
        call: Call<Expr, &ast::Expr>,
        name: &str,
        span: Span,
    ) -> Option<Expr> {
        use Type::{Cell, Direction, Field, Int, Region, Shape};
        if self.code.has_layers && needs_flat_board(&call) {
            return self.fail(layers::needs_flat_board(&format!("this use of `{name}`"), span));
        }
        match call {
            // Reductions.
            Call::All { conditions } => self.reduce(Reducer::All, conditions),
            Call::Any { items } => self.reduce(Reducer::Any, items),
            Call::Count { items } => self.reduce(Reducer::Count, items),
            Call::First { items } => self.reduce(Reducer::First, items),
            Call::Last { items } => self.reduce(Reducer::Last, items),
            Call::List { items } => self.reduce(Reducer::List, items),
            Call::Product { numbers } => self.reduce(Reducer::Product, numbers),
            Call::Set { items } => self.reduce(Reducer::Set, items),
            Call::Sum { numbers } => self.reduce(Reducer::Sum, numbers),
            Call::Union { regions } => self.reduce(Reducer::Union, regions),

            Call::Max { items, more } => self.min_or_max(Reducer::Max, items, more, span),
            Call::Min { items, more } => self.min_or_max(Reducer::Min, items, more, span),

            // Numbers, text and collections.
            Call::Abs { number } => self.absolute(number, span),
            Call::Accumulate { numbers } => {
                if is_on_board(&numbers) {
                    self.refuse_on_holes("`accumulate`", &numbers)?;
                }
                self.accumulate(numbers)
            }
            Call::Choose { k, items } => self.choose(k, items),
            Call::Distinct { items } => self.distinct(items, span),
            Call::Enumerate { items } => self.enumerate(items, span),
            Call::Gcd { a, b } => self.arithmetic(Arithmetic::Gcd, a, b, span),
            Call::Grouped { items, key } => {
                self.known(items).and_then(|items| self.grouped(items, key))
            }
            Call::Int { text } => self.number_of(text),
            Call::Items { map } => {
                self.listed_entries(name, map, |key, value| build::tuple([key, value], span))
            }
            Call::Join { items, separator } => self.joined(items, separator),
            Call::Ord { character } => self.ordinal(character),
            Call::Permutations { k, items } => self.permutations(k, items),
            Call::Picks { lists } => self.picks(lists),
            Call::Reversed { items } => self.reordered(items, Term::Reversed),
            Call::Sign { number } => self.sign(number),
            Call::Sorted { items, key: None } => {
                self.known(items).and_then(|items| self.reordered(items, Term::Sorted))
            }
            Call::Sorted { items, key: Some(key) } => {
                self.known(items).and_then(|items| self.sorted_by(items, key))
            }
            Call::Split { text, separator } => self.split(text, separator),
            Call::Tally { items } => self.tally(items),
            Call::Values { map } => self.listed_entries(name, map, |_, value| value),
            Call::Zip { items, others, more } => {
                self.zip([items, others].into_iter().chain(more).collect())
            }

            // Shapes.
            Call::Diamond { radius } => {
                Some(self.convert(radius, &Int)?.then(Term::Diamond, Shape))
            }
            Call::Square { radius } => Some(self.convert(radius, &Int)?.then(Term::Square, Shape)),
            Call::Rect { height, width } => {
                self.apply([(height, Int), (width, Int)], Shape, |[height, width]| Term::Rect {
                    height,
                    width,
                })
            }
            Call::Shape { row, more } => self.drawn_shape(&[vec![row], more].concat(), span),
            Call::Rotations { shape } => self.orientations(shape, false),
            Call::Symmetries { shape } => self.orientations(shape, true),
            Call::Placements { shape } => self.placements(shape),

            // Moving and turning.
            Call::Mirror { shape, .. } | Call::Rotate { shape, .. }
                if matches!(shape.ty, Type::Map(..)) =>
            {
                self.refuse_map(name, shape)
            }
            Call::Mirror { shape, blocks: Some(blocks) } => {
                self.move_in_blocks(shape, Motion::Mirror, blocks)
            }
            Call::Mirror { shape, .. } if is_on_board(&shape) => self.mirror_on_board(shape),
            Call::Mirror { shape, .. } if is_table(&shape) => self.mirror_table(shape),
            Call::Mirror { shape, .. } => {
                Some(self.convert(shape, &Shape)?.then(Term::Mirror, Shape))
            }
            Call::Rotate { shape, quarter_turns, blocks } => match blocks {
                Some(blocks) => {
                    let turn = Motion::Turn(self.convert(quarter_turns, &Int)?);
                    self.move_in_blocks(shape, turn, blocks)
                }
                None if is_on_board(&shape) => self.rotate_on_board(shape, quarter_turns),
                None if is_table(&shape) => self.rotate_table(shape, quarter_turns),
                None if self.code.has_layers => self.rotate_in_layers(shape, quarter_turns),
                None => self.rotate(shape, quarter_turns),
            },
            Call::Roll { value, step, blocks } => {
                let value = self.refuse_map(name, value)?;
                match (is_number(&step.ty), blocks) {
                    (true, None) => self.roll_list(value, step),
                    (false, None) => self.roll(value, step),
                    (true, Some(blocks)) => {
                        let round = Motion::Round(self.convert(step, &Int)?);
                        self.move_in_blocks(value, round, blocks)
                    }
                    (false, Some(blocks)) => {
                        let roll = Motion::Roll(self.convert(step, &Direction)?);
                        self.move_in_blocks(value, roll, blocks)
                    }
                }
            }
            Call::Shift { value, direction } => {
                let value = self.refuse_map(name, value)?;
                self.shift(value, direction)
            }

            // Regions, fields and searches.
            Call::Field { region } => self.field_of(region, span),
            Call::Groups { region, directions } => {
                let region = self.refuse_map(name, region)?;
                self.groups(region, directions)
            }
            Call::Neighbours { region, directions } => {
                let region = self.refuse_map(name, region)?;
                self.neighbours(region, directions)
            }
            Call::Flood { seeds, through, directions } => self.apply(
                [(seeds, Region), (through, Region), (directions, Shape)],
                Region,
                |[seeds, through, directions]| Term::Flood { seeds, through, directions },
            ),
            Call::Distance { seeds, through, directions } => self.apply(
                [(seeds, Region), (through, Region), (directions, Shape)],
                Field,
                |[seeds, through, directions]| Term::Distance { seeds, through, directions },
            ),
            Call::Ray { cell, direction } => self.apply(
                [(cell, Cell), (direction, Direction)],
                Type::list(Cell),
                |[cell, direction]| Term::Ray { cell, direction },
            ),
            Call::Disjoint { matches } => {
                Some(self.convert(matches, &Type::matches())?.then(Term::Disjoint, Type::matches()))
            }
            Call::Fillings { region, values, condition } => {
                self.fillings(region, values, condition, span)
            }
            Call::Seen { value, more } => self.seen([vec![value], more].concat(), span),
            Call::Only { boards } => self.only(boards),
            Call::Connected { region, directions } => self.connected(region, directions, span),
            Call::Runs { region, line } => self.runs(region, line),
            Call::Explore { starts, step } => self.explore(starts, step, span),
            Call::Route { starts, step, goal } => {
                self.search_for(Answer::Route, [starts, step, goal], span)
            }
            Call::Cheapest { starts, step, goal } => {
                self.search_for(Answer::Cost, [starts, step, goal], span)
            }
        }
    }

    /// With one argument these reduce a collection, and with more they compare the arguments. A
    /// key may come last.
    fn min_or_max(
        &mut self,
        reducer: Reducer,
        first: &ast::Expr,
        more: Vec<&ast::Expr>,
        span: Span,
    ) -> Option<Expr> {
        if more.is_empty() {
            return self.reduce(reducer, first);
        } else if let Some((key, others)) =
            more.split_last().filter(|(last, _)| self.is_function(last))
        {
            let mut values = self.all_known([&first].into_iter().chain(others).copied())?;
            if others.is_empty() {
                return self.extreme_by(reducer, values.remove(0), key);
            }
            let (items, ty) = self.unify(values)?;
            let items = Expr::new(Term::MakeList { items }, Type::list(ty), span);
            return self.extreme_by(reducer, items, key);
        }
        let values = self.all_known([first].into_iter().chain(more))?;
        self.extreme_argument(reducer == Reducer::Max, values, span)
    }
}
