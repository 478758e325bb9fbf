//! Builds the small trees that the checker and the planner's rewrites need. Each takes the span of
//! its first operand.

use super::{Arithmetic, Comparison, Expr, FaultKind, MatchPart, Op, Reducer, Term, Type, VarId};
use crate::diagnostic::Span;

/// A step that runs only if the condition holds.
pub fn when(condition: Expr, then: Expr) -> Expr {
    let otherwise = Expr::steps([], condition.span);
    condition.then(|condition| Term::If { condition, then, otherwise }, Type::Unit)
}

/// A step that hands `value` to the fold round it.
pub fn yielded(value: Expr) -> Expr {
    value.then(Term::Yield, Type::Unit)
}

pub fn arithmetic(left: Expr, op: Arithmetic, right: Expr) -> Expr {
    left.with(|left, right| Term::Arithmetic { op, left, right }, right, Type::Int)
}

/// A shape that is turned half way round, so that each of its directions leads backwards.
pub fn backwards(shape: Expr) -> Expr {
    let turns = Expr::int(2, shape.span);
    shape.then(|shape| Term::Rotate { shape, turns }, Type::Shape)
}

/// A missing value.
pub fn never(ty: Type, span: Span) -> Expr {
    Expr::new(Term::Never, ty, span)
}

/// Stands for an expression whose error has been reported.
pub fn unknown(span: Span) -> Expr {
    never(Type::Unknown, span)
}

pub fn tuple(parts: impl Into<Vec<Expr>>, span: Span) -> Expr {
    let parts: Vec<Expr> = parts.into();
    let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
    Expr::new(Term::MakeList { items: parts }, ty, span)
}

/// The items of a list or a tuple that is written out, which the caller has found `list` to be.
pub fn into_items(list: Expr) -> Vec<Expr> {
    let Term::MakeList { items } = list.into_term() else { unreachable!("the caller checks this") };
    items
}

/// Gives `value` if the condition holds, and otherwise fails with `fault`.
pub fn guarded(condition: Expr, fault: FaultKind, value: Expr) -> Expr {
    let failure = Expr::new(Term::Fail(fault), value.ty.clone(), value.span);
    choice(condition, value, failure)
}

/// The number 1 if the test holds, and 0 if not.
pub fn one_if(test: Expr) -> Expr {
    let span = test.span;
    choice(test, Expr::int(1, span), Expr::int(0, span))
}

pub fn complement(region: Expr) -> Expr {
    Expr::all_cells(region.span).with(Term::Difference, region, Type::Region)
}

pub fn fold(reducer: Reducer, body: Expr, ty: Type) -> Expr {
    body.then(|body| Term::Fold { reducer, body }, ty)
}

pub fn assign(var: VarId, value: Expr) -> Expr {
    value.then(|value| Term::Assign { var, value }, Type::Unit)
}

pub fn show(value: Expr, packed: bool) -> Expr {
    value.then(|value| Term::Show { packed, value }, Type::Text)
}

pub fn tuple_item(tuple: Expr, index: usize, ty: Type) -> Expr {
    tuple.then(|tuple| Term::Item { index, tuple }, ty)
}

pub fn match_part(found: Expr, part: MatchPart, ty: Type) -> Expr {
    found.then(|found| Term::MatchPart { part, found }, ty)
}

pub fn list_of_one(item: Expr) -> Expr {
    let ty = Type::list(item.ty.clone());
    item.then(|item| Term::MakeList { items: vec![item] }, ty)
}

/// Runs `step`, and then has the value of `value`.
pub fn after_step(step: Expr, value: Expr) -> Expr {
    let ty = value.ty.clone();
    step.with(|step, value| Term::Seq { steps: vec![step, value] }, value, ty)
}

pub fn index(collection: Expr, key: Expr, ty: Type) -> Expr {
    collection.with(|collection, key| Term::Index { collection, key }, key, ty)
}

pub fn range(low: Expr, high: Expr) -> Expr {
    low.with(|low, high| Term::Range { low, high }, high, Type::Range)
}

/// A cell or a direction, as `ty` says.
pub fn make_cell(row: Expr, col: Expr, ty: Type) -> Expr {
    row.with(|row, col| Term::MakeCell { row, col }, col, ty)
}

pub fn at(shape: Expr, origins: Expr) -> Expr {
    shape.with(|shape, origins| Term::At { shape, origins }, origins, Type::Region)
}

pub fn over(field: Expr, region: Expr, ty: Type) -> Expr {
    field.with(|field, region| Term::Over { field, region }, region, ty)
}

pub fn rotate(shape: Expr, turns: Expr, ty: Type) -> Expr {
    shape.with(|shape, turns| Term::Rotate { shape, turns }, turns, ty)
}

pub fn field_arithmetic(left: Expr, op: Arithmetic, right: Expr) -> Expr {
    left.with(|left, right| Term::FieldArithmetic { op, left, right }, right, Type::Field)
}

/// The field that is 0 in a region, and has no value elsewhere.
pub fn zeros(seeds: Expr) -> Expr {
    let through = Expr::no_cells(seeds.span);
    let directions = through.clone().typed(Type::Shape);
    seeds.then(|seeds| Term::Distance { seeds, through, directions }, Type::Field)
}

pub fn compare(left: Expr, op: Comparison, right: Expr) -> Expr {
    left.with(|left, right| Term::Compare { op, left, right }, right, Type::Bool)
}

pub fn field_compare(left: Expr, op: Comparison, right: Expr) -> Expr {
    left.with(|left, right| Term::FieldCompare { op, left, right }, right, Type::Region)
}

pub fn plus(a: &Expr, b: &Expr) -> Expr {
    arithmetic(a.clone(), Arithmetic::Add, b.clone())
}

pub fn minus(a: &Expr, b: &Expr) -> Expr {
    arithmetic(a.clone(), Arithmetic::Subtract, b.clone())
}

pub fn modulo(a: &Expr, b: &Expr) -> Expr {
    arithmetic(a.clone(), Arithmetic::Modulo, b.clone())
}

pub fn is_equal(a: &Expr, number: i64) -> Expr {
    compare(a.clone(), Comparison::Equal, Expr::int(number, a.span))
}

pub fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    let (ty, span) = (then.ty.clone(), then.span);
    Expr::new(Term::If { condition, then, otherwise }, ty, span)
}

/// A part of a tuple.
pub fn part(tuple: &Expr, index: usize) -> Expr {
    tuple_item(tuple.clone(), index, tuple.ty.inner()[index].clone())
}

/// An item of a list, a map or a field.
pub fn item(collection: &Expr, key: Expr) -> Expr {
    let ty = collection.ty.inner().pop().cloned().unwrap_or_else(|| collection.ty.content());
    index(collection.clone(), key, ty)
}

pub fn count(collection: &Expr) -> Expr {
    collection.clone().then(Term::Len, Type::Int)
}

pub fn last_index(list: &Expr) -> Expr {
    arithmetic(count(list), Arithmetic::Subtract, Expr::int(1, list.span))
}

pub fn indices(list: &Expr) -> Expr {
    range(Expr::int(0, list.span), last_index(list))
}

pub fn contains(collection: Expr, item: Expr) -> Expr {
    collection.with(|collection, item| Term::Contains { collection, item }, item, Type::Bool)
}

/// A list or a map with no items.
pub fn empty(ty: Type, span: Span) -> Expr {
    match ty {
        Type::List(_) => Expr::new(Term::MakeList { items: Vec::new() }, ty, span),

        _ => fold(Reducer::Map, Expr::steps([], span), ty),
    }
}

/// The step `variable = value`.
pub fn set(variable: &Expr, value: Expr) -> Expr {
    let Op::Var(var) = *variable.op() else { unreachable!("the caller has made it") };
    assign(var, value)
}

/// `list + [item]`
pub fn appended(list: Expr, item: Expr) -> Expr {
    let (ty, span) = (list.ty.clone(), list.span);
    let parts = vec![list, list_of_one(item).typed(ty.clone())];
    Expr::new(Term::Concat { parts }, ty, span)
}

/// The step `list += [item]`.
pub fn append(list: &Expr, item: Expr) -> Expr {
    set(list, appended(list.clone(), item))
}

/// The step `collection[key] = value`.
pub fn put(collection: &Expr, key: Expr, value: Expr) -> Expr {
    let (ty, span) = (collection.ty.clone(), collection.span);
    set(
        collection,
        Expr::new(Term::Replace { collection: collection.clone(), key, value }, ty, span),
    )
}

/// Variables, each with its first value, in the order in which they get them.
#[derive(Default)]
pub struct Variables(pub Vec<(VarId, Expr)>);

impl Variables {
    /// The value once the steps have run. Its scope shows that they change nothing outside it.
    pub fn value_after(self, steps: Expr, value: Expr) -> Expr {
        let ty = value.ty.clone();
        self.around(after_step(steps, value)).then(Term::Scope, ty)
    }

    pub fn around(self, body: Expr) -> Expr {
        self.0.into_iter().rfold(body, |body, (var, value)| {
            let (ty, span) = (body.ty.clone(), body.span);
            Expr::new(Term::Let { var, value, body }, ty, span)
        })
    }
}
