//! Finds the promises about a list that can be kept item by item: that no two are alike, and that
//! each passes a test. Drawing the items with those in mind is far quicker than repairing them.

use crate::ir::{
    Code, Comparison, Effects, Expr, Gathered, Op, Reducer, Repeat, Term, Type, VarId,
};

/// The variables of a turn whose values, taken together, differ from those of every other turn.
#[derive(Clone)]
pub struct Key {
    pub parts: Vec<VarId>,
    /// The promise leaves no turn out.
    pub is_strict: bool,
}

pub fn keys(repeat: &Repeat, conditions: &[&Expr], code: &Code) -> Vec<Key> {
    let count = repeat.count.map(|count| code.entry(count));
    let key = |demand: &&Expr| {
        let reads = Effects::of(demand, code).reads;
        let lists = repeat.lists.iter().filter(|list| reads.contains_key(&list.var));
        Key {
            parts: lists.flat_map(|list| parts_used(list, demand, code)).collect(),
            is_strict: !demand.contains(&|expr| {
                matches!(expr.op(), Op::If | Op::Index | Op::Call(_) | Op::Arithmetic(_))
            }),
        }
    };
    let demands = conditions.iter().filter(|condition| counts_kinds(condition, count));
    demands.map(key).filter(|key| !key.parts.is_empty()).collect()
}

/// The conditions that `and` joins.
pub fn conditions(promise: &Expr) -> Vec<&Expr> {
    match promise.term() {
        Term::And(left, right) => [conditions(left), conditions(right)].concat(),
        _ => vec![promise],
    }
}

/// Whether it says that a set is as large as a list, has as many items as there are turns, or is a
/// list once it is sorted.
fn counts_kinds(condition: &Expr, count: Option<&Expr>) -> bool {
    let is_set = |expr: &Expr| matches!(expr.ty, Type::Set(_) | Type::Region | Type::Shape);
    let is_all = |side: &Expr| {
        count.is_some_and(|count| count.same(side))
            || matches!(side.term(), Term::Len(list) if matches!(list.ty, Type::List(_)))
    };
    let says = |kinds: &Expr, all: &Expr| match kinds.term() {
        Term::Len(set) => is_set(set) && is_all(all),
        _ => matches!((all.op(), &all.ty), (&Op::Var(list), Type::List(_))
            if kinds.contains(&|set| is_set(set) && set.mentions(list))),
    };
    match condition.term() {
        Term::Let { body, .. } => counts_kinds(body, count),
        Term::Compare { op: Comparison::Equal, left, right } => {
            says(left, right) || says(right, left)
        }
        _ => false,
    }
}

/// What a demand uses of each turn. Of a record, that is the parts that it names, or else all.
pub fn parts_used(list: &Gathered, demand: &Expr, code: &Code) -> Vec<VarId> {
    let record = code.var(list.var).ty.item().filter(|_| list.has_records);
    let is_named = |&index: &usize| {
        demand.contains(&|expr| {
            *expr.op() == Op::Item(index) && record.as_ref() == Some(&expr.operands()[0].ty)
        })
    };
    let named: Vec<VarId> =
        (0..list.parts.len()).filter(is_named).map(|index| list.parts[index]).collect();
    if named.is_empty() { list.parts.clone() } else { named }
}

/// Whether it is an `all` over these lists that looks at one item at a time, and otherwise only at
/// what `is_settled`. It then holds of the lists if it holds of each item in a list of its own.
pub fn tests_each(
    condition: &Expr,
    lists: &[VarId],
    is_settled: impl Fn(&VarId) -> bool,
    code: &Code,
) -> bool {
    let is_list = |expr: &Expr| lists.iter().any(|&list| expr.is_var(list));
    let Term::Fold { reducer: Reducer::All, body } = condition.term() else { return false };
    let Term::For { var, collection, body } = body.term() else { return false };
    let is_zip = *collection.op() == Op::Zip && collection.operands().iter().all(is_list);
    (is_list(collection) || is_zip)
        && Effects::of(body, code).reads.keys().all(|read| *read == var || is_settled(read))
}
