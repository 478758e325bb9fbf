//! Adding to a collection, or changing or removing one item, in place unless something shares it.
//!
//! Every operand is worked out first, into a list of edits. Then the edits are made.

use super::constants::is_shared;
use super::regions::unkept;
use super::{Cpp, Writer};
use crate::ir::{Expr, Op, Reducer, Term, Type, VarId};

enum Edit {
    /// What follows the collection's name, such as ` += other`.
    Sure(String),
    /// The same, for a call that says whether it has found its item.
    Fallible(String),
    Cell(Cpp, Cpp),
    /// An item is replaced by a value that grows first. That may well be the old item, as in
    /// `rows[i][j] = x`, so the collection lets go of the old item before.
    Inside {
        key: Cpp,
        item: String,
        edits: Vec<Edit>,
        is_list: bool,
    },
}

pub fn is_growth(expr: &Expr) -> bool {
    match expr.op() {
        Op::Concat => !expr.operands().is_empty(),
        Op::Replace | Op::Remove => true,
        Op::Union | Op::Difference => !expr.ty.is_matches(),
        _ => false,
    }
}

/// The collection that a line of growths starts from.
fn base(expr: &Expr) -> &Expr {
    expr.operands().first().filter(|_| is_growth(expr)).map_or(expr, base)
}

/// The items of a list, a set or a region that is written out.
fn written_items(collection: &Expr) -> Option<Vec<&Expr>> {
    match unkept(collection).term() {
        Term::MakeList { items } => Some(items.iter().collect()),
        Term::Single(cell) if collection.ty == Type::Region => Some(vec![cell]),
        Term::Fold { reducer: Reducer::Set, body } => {
            let steps =
                if *body.op() == Op::Seq { body.operands() } else { std::slice::from_ref(body) };
            let item =
                |step| if let Term::Yield(item) = Expr::term(step) { Some(item) } else { None };
            steps.iter().map(item).collect()
        }
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn assign(&mut self, var: VarId, value: &Expr) {
        let changes_itself = |part: &Expr| *part.op() == Op::Assign(var);
        if !is_growth(value) || !base(value).is_var(var) || value.contains(&changes_itself) {
            let value = self.value(value);
            return self.set(var, &value);
        }
        let (edits, name) = (self.edits(value), self.var(var));
        self.about_to_change(var);
        self.apply(&name, edits);
    }

    pub(super) fn grown(&mut self, expr: &Expr) -> Cpp {
        let (name, edits) = self.about_to_grow(expr);
        self.apply(&name, edits);
        Cpp::fresh(name, &expr.ty)
    }

    fn about_to_grow(&mut self, expr: &Expr) -> (String, Vec<Edit>) {
        let name = self.slot(expr);
        self.scoped(|own| own.deliver(base(expr), Some(&name)));
        (name, self.edits(expr))
    }

    /// An operand, which no edit can change.
    fn kept_apart(&mut self, expr: &Expr) -> Cpp {
        let value = self.settled(expr);
        self.snapshot(value, &expr.ty, &self.title(expr, "t"))
    }

    /// Works out the operands of a line of growths, apart from its base.
    fn edits(&mut self, expr: &Expr) -> Vec<Edit> {
        let Some((first, others)) = expr.operands().split_first().filter(|_| is_growth(expr))
        else {
            return Vec::new();
        };
        let mut edits = crate::support::stack::deeper(|| self.edits(first));
        match expr.term() {
            Term::Replace { key, value, .. } => {
                let (key, is_list) = (self.kept_apart(key), matches!(expr.ty, Type::List(_)));
                edits.push(if is_growth(unkept(value)) && is_shared(&value.ty) {
                    let (item, edits) = self.about_to_grow(unkept(value));
                    Edit::Inside { key, item, edits, is_list }
                } else if expr.ty.is_field() {
                    Edit::Cell(key, self.kept_apart(value))
                } else {
                    let set = format!(".set({}, {})", key.bare, self.kept_apart(value).bare);
                    if is_list { Edit::Fallible(set) } else { Edit::Sure(set) }
                });
            }
            Term::Remove { key, .. } => {
                edits.push(Edit::Fallible(format!(".remove({})", self.kept_apart(key).bare)));
            }
            _ => others.iter().for_each(|other| self.join(expr, other, &mut edits)),
        }
        edits
    }

    /// The edits that add `other`, or take it away.
    fn join(&mut self, growth: &Expr, other: &Expr, edits: &mut Vec<Edit>) {
        let Some(items) = written_items(other) else {
            let operator = match growth.op() {
                Op::Concat => "+=",
                Op::Union => "|=",
                _ => "-=",
            };
            return edits.push(Edit::Sure(format!(" {operator} {}", self.kept_apart(other).bare)));
        };
        for item in items {
            let item = self.kept_apart(item).bare;
            edits.push(Edit::Sure(match (growth.op(), &growth.ty) {
                (Op::Concat, _) => format!(".push_back({item})"),
                (Op::Union, Type::Region) => format!(".add(place_of({item}))"),
                (Op::Union, _) => format!(".set({item}, true)"),
                (_, Type::Region) => format!(".remove(place_of({item}))"),
                _ => format!(".remove({item})"),
            }));
        }
    }

    fn apply(&mut self, name: &str, edits: Vec<Edit>) {
        for edit in edits {
            match edit {
                Edit::Sure(rest) => self.line(format!("{name}{rest};")),
                Edit::Fallible(rest) => self.miss_if(format_args!("!{name}{rest}")),
                Edit::Cell(cell, value) => {
                    self.miss_if(format_args!("!set_value({name}, {}, {})", cell.bare, value.bare));
                }
                Edit::Inside { key, item, edits, is_list } => {
                    self.line(format!("{name}.vacate({});", key.bare));
                    self.apply(&item, edits);
                    let set = format!(".set({}, std::move({item}))", key.bare);
                    self.apply(
                        name,
                        vec![if is_list { Edit::Fallible(set) } else { Edit::Sure(set) }],
                    );
                }
            }
        }
    }
}
