//! Loops over every kind of collection. Each is one C++ loop, so `break` and `continue` are C++'s own.

use super::constants::type_name;
use super::regions::unkept;
use super::temporaries::{Form, listed};
use super::{Cpp, Writer};
use crate::engines::plan::is_steady;
use crate::ir::{Expr, Op, Term, Type, Value, VarId};
use crate::tools::export::statements::{Declaration, Statement};

/// What a turn of a loop is given. It stays as it is for that turn.
pub struct Item {
    pub value: Cpp,
    /// For a cell that is known to be on the board.
    pub place: Option<String>,
}

pub type Turn<'t, 'p> = &'t mut dyn FnMut(&mut Writer<'p>, Item);

impl From<Cpp> for Item {
    fn from(value: Cpp) -> Item {
        Item { value, place: None }
    }
}

impl<'p> Writer<'p> {
    pub(super) fn for_loop(&mut self, var: VarId, collection: &Expr, body: &Expr) {
        if collection.ty == Type::Range && self.is_fixed(var) {
            let (low, head) = self.counting(collection);
            let name = self.name_for(var);
            let start = Declaration { name, ..self.helper_declaration("Int", "", Some(low.bare)) };
            let [test, step] = head(&start.name);
            let (body, ()) = self.apart(|own| own.in_scope_of(&[var], |own| own.step(body)));
            return self.block.push(Statement::For { start, test, step, body });
        }
        let map = match (collection.op(), &collection.ty) {
            (Op::Var(map), Type::Map(..)) if is_steady(collection, body, self.code) => Some(*map),
            _ => None,
        };
        self.each(collection, body, &mut |own, Item { value, place }| {
            if !body.mentions(var) {
                return own.step(body);
            }
            let entry = value.bare.strip_suffix(".first").map(String::from);
            own.entries.extend(map.zip(entry).map(|entry| (var, entry)));
            own.places.extend(place.map(|place| (var, place)));
            own.bind(var, value, true, |own| own.step(body));
        });
    }

    /// The first number of a range, and what makes the test and the step of a loop from its name.
    fn counting(&mut self, range: &Expr) -> (Cpp, impl Fn(&str) -> [String; 2] + use<>) {
        let [low, high] = match unkept(range).term() {
            Term::Range { low, high } => self.each_value([low, high]),
            Term::Const(Value::Range(low, high)) => {
                [low, high].map(|end| self.constant(&Value::Int(end), &Type::Int, ""))
            }
            _ => {
                let range = self.named_value(range);
                ["low", "high"].map(|end| range.part(format!("{range}.{end}")))
            }
        };
        let is_below = |end: &Cpp, bound| end.bare.parse::<i64>().is_ok_and(|end| end < bound);
        // `++` must not pass the greatest number, and no loop that starts far below gets there.
        let may_wrap = !is_below(&high, i64::MAX) && !is_below(&low, i64::MAX / 2);
        let (low, end) = if may_wrap {
            let low = self.named(low, &Type::Int, "from");
            let stop = self.snapshot(Cpp::call("stop_of", [&low, &high]), &Type::Int, "stop");
            (low, stop)
        } else {
            (low, self.snapshot(high, &Type::Int, "last"))
        };
        let head = move |number: &str| match may_wrap {
            true => [format!("{number} != {end}"), format!("{number} = successor({number})")],
            false => [format!("{number} <= {end}"), format!("++{number}")],
        };
        (low, head)
    }

    /// `for (ty name = start; test; step)`, where `head` makes the last two from the name.
    pub(super) fn looped(
        &mut self,
        (ty, name, start): (&str, &str, Option<String>),
        head: impl FnOnce(&str) -> [String; 2],
        write: impl FnOnce(&mut Self, &str),
    ) {
        let start = self.helper_declaration(ty, name, start);
        let [test, step] = head(&start.name);
        let (body, ()) = self.apart(|own| write(own, &start.name));
        self.block.push(Statement::For { start, test, step, body });
    }

    /// A loop from 0 up to `count`.
    pub(super) fn counted(&mut self, count: &str, write: impl FnOnce(&mut Self, &str)) {
        let head = |index: &str| [format!("{index} < {count}"), format!("++{index}")];
        self.looped(("int", "i", Some("0".into())), head, write);
    }

    /// The same for a loop whose turns change nothing.
    pub(super) fn each_calmly(&mut self, collection: &Expr, turn: Turn<'_, 'p>) {
        self.each(collection, &Expr::steps([], collection.span), turn);
    }

    /// A loop over a collection, whose turns make no change that `body` does not.
    pub(super) fn each(&mut self, collection: &Expr, body: &Expr, turn: Turn<'_, 'p>) {
        let (ty, is_list) = (&collection.ty, matches!(collection.ty, Type::List(_)));
        match unkept(collection).term() {
            _ if self.is_few(collection, true) && is_steady(collection, body, self.code) => {
                self.each_of_few(collection, turn);
            }
            _ if *ty == Type::Range => {
                let (low, head) = self.counting(collection);
                self.looped(("Int", "i", Some(low.bare)), head, |own, i| {
                    turn(own, Cpp::fixed(i).into())
                });
            }
            Term::Const(Value::Cells(steps)) if *ty == Type::Shape && !steps.is_empty() => {
                let array = self.steps_of(collection, &steps);
                self.each_in_array(&array, steps.len(), turn);
            }
            Term::MakeList { items } if is_list && !items.is_empty() => {
                let array = format!("std::array<{}, {}>", type_name(&items[0].ty), items.len());
                let values = format!("{{{{{}}}}}", listed(&self.operands(items)));
                let array = Cpp::fixed(self.helper(&array, "items", Some(values)));
                self.each_in_array(&array, items.len(), turn);
            }
            Term::Ray { cell, direction } => self.each_on_ray(cell, direction, turn),
            Term::Zip { lists } => self.each_zipped(lists, ty, turn),
            Term::Choose { .. } | Term::Permutations { .. } | Term::Picks(_) => {
                self.each_selection(unkept(collection), turn);
            }
            Term::Over { field, region }
                if *field.op() == Op::Board && is_steady(field, body, self.code) =>
            {
                self.each(region, body, &mut |own, cell| {
                    let place = cell.place.expect("a region lies on the board");
                    turn(own, Cpp::computed(format!("board[{place}]")).into());
                });
            }
            _ => {
                let value = self.held(collection, body);
                self.each_in(&value, ty, turn);
            }
        }
    }

    fn each_in_array(&mut self, array: &Cpp, length: usize, turn: Turn<'_, 'p>) {
        self.counted(&length.to_string(), |own, index| {
            turn(own, array.part(format!("{array}[{index}]")).into());
        });
    }

    /// A loop over a value that is no range, has a name, and stays as it is.
    pub(super) fn each_in(&mut self, value: &Cpp, ty: &Type, turn: Turn<'_, 'p>) {
        let item = |text: String| Item::from(Cpp::new(text, Form::Part));
        let size = format!("{value}.size()");
        match ty {
            Type::Region => {
                let head = |at: &str| [format!("{at}.next({value})"), String::new()];
                self.looped(("Cursor", "at", None), head, |own, at| {
                    let value = Cpp::computed(format!("cell_at({at}.place)"));
                    turn(own, Item { value, place: Some(format!("{at}.place")) });
                });
            }
            Type::Text => {
                let ty = Type::list(Type::Text);
                let letters = self.named(Cpp::call("letters_of", [value]), &ty, "letters");
                self.each_in(&letters, &ty, turn);
            }
            Type::Shape => {
                self.counted(&size, |own, i| turn(own, item(format!("{value}.cells[{i}]"))))
            }
            Type::Set(_) | Type::Map(..) => {
                self.counted(&size, |own, i| turn(own, item(format!("{value}.entry({i}).first"))));
            }
            _ => self.counted(&size, |own, i| turn(own, item(format!("{value}[{i}]")))),
        }
    }

    fn each_on_ray(&mut self, cell: &Expr, direction: &Expr, turn: Turn<'_, 'p>) {
        let [cell, step] = self.each_value([cell, direction]);
        let step = self.snapshot(step, &Type::Direction, "step");
        let head = |on: &str| {
            let test = format!("place_of({on}) >= 0 && !({step} == Cell{{0, 0}})");
            [test, format!("{on} = {on} + {step}")]
        };
        self.looped(("Cell", "on", Some(format!("{cell} + {step}"))), head, |own, on| {
            turn(own, Item { value: Cpp::fixed(on), place: Some(format!("place_of({on})")) });
        });
    }

    fn each_zipped(&mut self, lists: &[Expr], ty: &Type, turn: Turn<'_, 'p>) {
        let values = self.operands(lists).into_iter().zip(lists);
        let lists: Vec<Cpp> =
            values.map(|(list, own)| self.snapshot(list, &own.ty, "list")).collect();
        let sizes: Vec<String> = lists.iter().map(|list| format!("{list}.size()")).collect();
        self.counted(&format!("std::min({{{}}})", sizes.join(", ")), |own, index| {
            let parts: Vec<Cpp> =
                lists.iter().map(|list| list.part(format!("{list}[{index}]"))).collect();
            turn(own, Cpp::call(&type_name(ty.inner()[0]), &parts).into());
        });
    }

    fn each_selection(&mut self, expr: &Expr, turn: Turn<'_, 'p>) {
        let (values, source) = (self.operands(expr.operands()), expr.operands().last());
        let selection = expr.ty.inner()[0];
        let item = type_name(&selection.item().unwrap_or(Type::Unknown));
        let (ty, start) = match &values[..] {
            [count, items] => {
                let is_region = source.is_some_and(|source| source.ty == Type::Region);
                let pool = if is_region { Cpp::call("cells_of", [items]) } else { items.clone() };
                let is_ordered = *expr.op() == Op::Permutations;
                (format!("Selections<{item}>"), format!("{pool}, {count}, {is_ordered}"))
            }
            lists => (format!("Picks<{item}>"), listed(lists)),
        };
        let head = |ways: &str| [format!("{ways}.next()"), String::new()];
        let start = format!("{ty}{{{start}, {{}}, false}}");
        self.looped((&ty, "ways", Some(start)), head, |own, ways| {
            let taken = Cpp::computed(format!("{ways}.taken()"));
            let is_region = *selection == Type::Region;
            turn(own, if is_region { Cpp::call("region_of", [&taken]) } else { taken }.into());
        });
    }

    /// A list that [`Self::each`] can go through without making it.
    pub(super) fn collected(&mut self, list: &Expr) -> Cpp {
        let name = self.blank(&list.ty, &self.title(list, "items"));
        self.scoped(|own| {
            own.each_calmly(list, &mut |own, item| {
                own.line(format!("{name}.push_back({});", item.value.bare));
            });
        });
        Cpp::fresh(name, &list.ty)
    }
}
