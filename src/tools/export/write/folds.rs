//! Folds, and the search of `explore`, to which its step hands each state as it finds it.

use super::constants::type_name;
use super::regions::unkept;
use super::temporaries::{Form, listed};
use super::{Cpp, Writer};
use crate::ir::{Expr, Op, Reducer, Term, Type, VarId};

#[derive(Clone)]
pub struct Fold {
    /// `None` for a search.
    reducer: Option<Reducer>,
    /// The variable that takes the items.
    name: String,
    /// For a reducer that chooses an item, whether it has one.
    has_item: String,
    /// The label after its loops.
    end: String,
}

/// Whether each item that these loops hand over is a step that costs 1.
fn costs_one(loops: &Expr) -> bool {
    match loops.term() {
        Term::Yield(edge) => {
            matches!(edge.term(), Term::MakeList { items: [_, cost] } if cost.as_int() == Some(1))
        }
        _ => loops.operands().iter().filter(|part| part.ty == Type::Unit).all(costs_one),
    }
}

/// The loops that give the steps from a state, inside any bindings.
fn loops_of_step(next: &Expr) -> Option<&Expr> {
    match unkept(next).term() {
        Term::Let { body, .. } => loops_of_step(body),
        Term::Fold { reducer: Reducer::List, body } => Some(body),
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn fold(&mut self, reducer: Reducer, body: &Expr, expr: &Expr) -> Cpp {
        use Reducer::*;
        let title = self.title(expr, &format!("{reducer:?}").to_lowercase());
        let name = match reducer {
            Sum | Product => self.helper(&format!("{reducer:?}"), &title, None),
            All => self.copy(Cpp::fixed(true), &Type::Bool, &title),
            Field => self.copy(Cpp::computed("Field(area, Int(GAP))"), &expr.ty, &title),
            Union if expr.ty == Type::Shape => self.blank(&Type::list(Type::Direction), &title),
            _ => self.blank(&expr.ty, &title),
        };
        let chooses = matches!(reducer, Min | Max | First | Last);
        let has_item = if chooses { self.blank(&Type::Bool, "has_item") } else { String::new() };
        let end = self.names.helper("decided");
        let fold = Fold { reducer: Some(reducer), name: name.clone(), has_item, end };
        let Fold { has_item, end, .. } =
            self.with_fold(fold, |own| own.scoped(|own| own.step(body)));
        self.place_label(end);
        if chooses {
            self.miss_if(format_args!("!{has_item}"));
        }
        match reducer {
            Sum | Product => Cpp::computed(format!("{name}.value()")),
            Union if expr.ty == Type::Shape => Cpp::computed(format!("Shape({name})")),
            _ => Cpp::fresh(name, &expr.ty),
        }
    }

    fn with_fold(&mut self, fold: Fold, write: impl FnOnce(&mut Self)) -> Fold {
        self.folds.push(fold);
        write(self);
        self.folds.pop().expect("it was pushed above")
    }

    /// The two parts of a tuple, which need not be made.
    fn pair(&mut self, tuple: &Expr) -> [Cpp; 2] {
        if let Term::MakeList { items: [first, second] } = tuple.term() {
            return self.each_value([first, second]);
        }
        let tuple = self.named_value(tuple);
        [0, 1].map(|index| tuple.part(format!("std::get<{index}>({tuple})")))
    }

    pub(super) fn hand_over(&mut self, item: &Expr) {
        use Reducer::*;
        let Fold { reducer, name, has_item, end } =
            self.folds.last().expect("a yield lies inside its fold").clone();
        let line = match reducer {
            None => Cpp::call(&format!("{name}.offer"), &self.pair(item)).bare,
            Some(Map) => Cpp::call(&format!("{name}.set"), &self.pair(item)).bare,
            Some(Field) => {
                format!("set_value({name}, {})", listed(&self.pair(item)))
            }
            Some(Count) => {
                self.step(item);
                format!("++{name}")
            }
            Some(Sum | Product) => format!("{name}.take({})", self.value(item).bare),
            Some(List) => format!("{name}.push_back({})", self.value(item).taken()),
            Some(Set) => format!("{name}.set({}, true)", self.value(item).bare),
            Some(Union) => match unkept(item).term() {
                Term::Single(step) if item.ty == Type::Shape => {
                    format!("{name}.push_back({})", self.value(step).bare)
                }
                Term::Single(cell) => format!("{name}.add({})", self.place(cell)),
                _ if item.ty == Type::Shape => format!("{name} += {}.cells", self.value(item)),
                _ => format!("{name} |= {}", self.value(item).bare),
            },
            Some(reducer @ (Any | All)) => {
                let (holds, is_any) = (self.value(item), reducer == Any);
                let decide = |own: &mut Self| {
                    let jump = own.jump(&end);
                    own.line(format!("{name} = {is_any};"));
                    own.line(jump);
                };
                return self.when(&if is_any { holds } else { holds.negated() }, decide);
            }
            Some(reducer @ (Min | Max)) => {
                let value = self.named_value(item);
                let [low, high] =
                    if reducer == Min { [&value.bare, &name] } else { [&name, &value.bare] };
                self.line(format!("if (!{has_item} || {low} < {high}) {name} = {value};"));
                format!("{has_item} = true")
            }
            Some(reducer @ (First | Last)) => {
                self.deliver(item, Some(&name));
                self.line(format!("{has_item} = true;"));
                if reducer == First {
                    let jump = self.jump(&end);
                    self.line(jump);
                }
                return;
            }
        };
        self.line(line + ";");
    }

    pub(super) fn explore(&mut self, var: VarId, starts: &Expr, next: &Expr) -> Cpp {
        let is_even = loops_of_step(next).is_some_and(costs_one);
        let kind = if is_even { "BreadthFirst" } else { "CheapestFirst" };
        let ty = format!("{kind}<{}>", type_name(&self.code.var(var).ty));
        let name = self.helper(&ty, "search", None);
        self.scoped(|own| {
            own.each_calmly(starts, &mut |own, start| {
                own.line(format!("{name}.start({});", start.value.bare));
            });
        });
        let fold = Fold { reducer: None, name: name.clone(), has_item: "".into(), end: "".into() };
        self.braced(format!("while ({name}.next())"), |own| {
            let state = Cpp::fixed(format_args!("{name}.state"));
            own.catching(None, |own| {
                own.with_fold(fold, |own| own.bind(var, state, true, |own| own.offer(next, &name)));
            });
        });
        Cpp::new(format!("{name}.costs"), Form::Fresh)
    }

    fn offer(&mut self, next: &Expr, search: &str) {
        match unkept(next).term() {
            Term::Let { var, value, body } => {
                self.binding((var, value, body), |own| own.offer(body, search));
            }
            Term::Fold { reducer: Reducer::List, body } => self.step(body),
            _ => self.each_calmly(next, &mut |own, edge| {
                let edge = edge.value;
                own.line(format!("{search}.offer(std::get<0>({edge}), std::get<1>({edge}));"));
            }),
        }
    }

    /// The values of a field in a region, each of which is given to `method` of `name`.
    pub(super) fn take_over(&mut self, [field, region]: [&Expr; 2], name: &str, method: &str) {
        self.scoped(|own| {
            let values = own.held(field, region);
            own.each_calmly(region, &mut |own, cell| {
                let place = cell.place.expect("a region lies on the board");
                let mut value = Cpp::computed(format!("{values}[{place}]"));
                if *field.op() != Op::Board {
                    value = own.unless_gap(value);
                }
                own.line(format!("{name}.{method}({value});"));
            });
        });
    }
}
