//! Copies of the rules with one mistake each: `>` for `>=`, a bound out by one, a direction
//! forgotten.
//!
//! A case on which such a mutation changes the answer sits on a tie, a break-even point or an edge
//! of the rules, which is where people's programs go wrong too.

use std::collections::HashMap;

use super::sites::{Site, changed, each_site};
use crate::engines::backend::Backend;
use crate::ir::build::arithmetic;
use crate::ir::{Arithmetic, Comparison, Expr, Place, Reducer, Term, Type, Value};
use crate::tools::generate::draft::dice::Dice;
use crate::tools::generate::draft::paint::COMPASS;
use crate::tools::generate::maker::script::Engines;

/// The most mutants that are kept, since each costs a plan and some engines.
const MOST: usize = 96;

#[derive(Clone, Copy)]
enum Mutation {
    Compare(Comparison),
    Reduce(Reducer),
    /// Adds this to the low end of a range.
    MoveLow(i64),
    /// Adds this to the high end of a range.
    MoveHigh(i64),
    /// Adds 1 to the radius of a shape.
    Widen,
    /// Replaces the operation by its left operand.
    OnlyLeft,
    OnlyRight,
    /// Takes 1 from the least count of this atom of a pattern.
    Shorten(usize),
    /// Makes the least count of this atom 0.
    MakeOptional(usize),
    /// Takes this point of the compass out of a pattern's directions.
    Forget(usize),
}

pub struct Mutants<'m> {
    backend: &'m Backend,
    mutations: Vec<(Site, Mutation)>,
    built: HashMap<usize, Engines>,
    next: usize,
}

impl<'m> Mutants<'m> {
    pub fn new(backend: &'m Backend, dice: &mut Dice) -> Self {
        let mut mutations = Vec::new();
        each_site(&backend.program, |site, expr| {
            mutations.extend(mutations_of(expr).into_iter().map(|mutation| (site, mutation)));
        });
        dice.shuffle(&mut mutations);
        mutations.truncate(MOST);
        Self { backend, mutations, built: HashMap::new(), next: 0 }
    }

    /// The index of the next mutant, going round them all, or `None` if there are none.
    pub fn next(&mut self) -> Option<usize> {
        self.next += 1;
        self.next.checked_rem(self.mutations.len())
    }

    pub fn engines(&mut self, mutant: usize) -> &mut Engines {
        self.built.entry(mutant).or_insert_with(|| {
            let (site, mutation) = self.mutations[mutant];
            changed(self.backend, site, |expr, _| mutated(expr, mutation))
        })
    }
}

fn mutations_of(expr: &Expr) -> Vec<Mutation> {
    use Comparison::*;
    let is_ordered = |arg: &Expr| matches!(arg.ty, Type::Int | Type::Field);
    match expr.term() {
        Term::Compare { op, left, .. } | Term::FieldCompare { op, left, .. }
            if is_ordered(left) =>
        {
            match op {
                Less => vec![Mutation::Compare(AtMost)],
                AtMost => vec![Mutation::Compare(Less)],
                Greater => vec![Mutation::Compare(AtLeast)],
                AtLeast => vec![Mutation::Compare(Greater)],
                Equal => vec![Mutation::Compare(AtLeast), Mutation::Compare(AtMost)],
                NotEqual => vec![Mutation::Compare(Less), Mutation::Compare(Greater)],
            }
        }
        Term::Range { .. } => {
            vec![Mutation::MoveLow(1), Mutation::MoveHigh(-1), Mutation::MoveHigh(-2)]
        }
        Term::Diamond(_) | Term::Square(_) => vec![Mutation::Widen],
        Term::And(..) | Term::Or(..) => vec![Mutation::OnlyLeft, Mutation::OnlyRight],
        Term::Union(..) | Term::Intersect(..) if expr.ty == Type::Region => {
            vec![Mutation::OnlyLeft, Mutation::OnlyRight]
        }
        Term::Difference(..) if expr.ty == Type::Region => vec![Mutation::OnlyLeft],
        Term::Fold { reducer: Reducer::First, .. } => vec![Mutation::Reduce(Reducer::Last)],
        Term::Fold { reducer: Reducer::Last, .. } => vec![Mutation::Reduce(Reducer::First)],
        Term::Pattern { atoms, .. } => {
            let of_atom = |(index, place): (usize, Place)| match place {
                Place::Body => Mutation::Shorten(index),
                Place::Before | Place::After => Mutation::MakeOptional(index),
            };
            let counts = atoms.iter().map(|atom| atom.place).enumerate().map(of_atom);
            counts.chain((0..COMPASS.len()).map(Mutation::Forget)).collect()
        }
        _ => Vec::new(),
    }
}

fn mutated(expr: Expr, mutation: Mutation) -> Expr {
    let (ty, span) = (expr.ty.clone(), expr.span);
    let plus = |number: Expr, by| arithmetic(number, Arithmetic::Add, Expr::int(by, span));
    let term = match (mutation, expr.into_term()) {
        (Mutation::Compare(op), Term::Compare { left, right, .. }) => {
            Term::Compare { op, left, right }
        }
        (Mutation::Compare(op), Term::FieldCompare { left, right, .. }) => {
            Term::FieldCompare { op, left, right }
        }
        (Mutation::Reduce(reducer), Term::Fold { body, .. }) => Term::Fold { reducer, body },
        (Mutation::MoveLow(by), Term::Range { low, high }) => {
            Term::Range { low: plus(low, by), high }
        }
        (Mutation::MoveHigh(by), Term::Range { low, high }) => {
            Term::Range { low, high: plus(high, by) }
        }
        (Mutation::Widen, Term::Diamond(radius)) => Term::Diamond(plus(radius, 1)),
        (Mutation::Widen, Term::Square(radius)) => Term::Square(plus(radius, 1)),
        (
            Mutation::OnlyLeft,
            Term::And(kept, _)
            | Term::Or(kept, _)
            | Term::Union(kept, _)
            | Term::Intersect(kept, _)
            | Term::Difference(kept, _),
        )
        | (
            Mutation::OnlyRight,
            Term::And(_, kept)
            | Term::Or(_, kept)
            | Term::Union(_, kept)
            | Term::Intersect(_, kept),
        ) => return kept,
        (Mutation::Shorten(atom), Term::Pattern { atoms, mut parts, directions }) => {
            let [_region, least, _most] = &mut parts.as_chunks_mut().0[atom];
            *least = plus(least.clone(), -1);
            Term::Pattern { atoms, parts, directions }
        }
        (Mutation::MakeOptional(atom), Term::Pattern { atoms, mut parts, directions }) => {
            let [_region, least, _most] = &mut parts.as_chunks_mut().0[atom];
            *least = Expr::int(0, span);
            Term::Pattern { atoms, parts, directions }
        }
        (Mutation::Forget(point), Term::Pattern { atoms, parts, directions }) => {
            let forgotten = Expr::constant(Value::cells([COMPASS[point]]), Type::Shape, span);
            let directions = directions.with(Term::Difference, forgotten, Type::Shape);
            Term::Pattern { atoms, parts, directions }
        }
        _ => unreachable!("each is applied to the node that it was made for"),
    };
    Expr::new(term, ty, span)
}
