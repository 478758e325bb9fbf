//! The code that reads each case, in the order of `runtime/input/walk.rs`. It checks no promise.

use super::constants::type_name;
use super::{Cpp, Writer};
use crate::ir::{
    Arm, Branching, Cases, Cell, Entry, InputKind, InputStep, Item, Many, Read, Repeat, Type,
    Value, VarId, is_one_value,
};
use crate::tools::export::statements::Statement;

/// How far the reading of a line has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    New,
    /// A tag has been read, and the next line of the rules goes on with it.
    Begun,
    /// It holds all the turns of a `repeat`.
    Joined,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

impl Writer<'_> {
    /// The functions that answer the input, each after those that it calls.
    pub(super) fn cases(&mut self, run: Entry) -> Vec<(String, Vec<Statement>)> {
        let [read_case, run_case] = ["read_case", "run"].map(|name| self.names.helper(name));
        let (reading, ()) = self.apart(|own| {
            own.first_mover();
            own.input_steps(&own.input.steps, Line::New);
        });
        let (running, ()) = self.apart(|own| own.run_entry(run));
        let (answering, ()) = self.apart(|own| own.answer_input([&read_case, &run_case]));
        vec![(read_case, reading), (run_case, running), ("answer_input".into(), answering)]
    }

    fn answer_input(&mut self, functions: [&str; 2]) {
        let input = self.input;
        if input.steps.iter().any(InputStep::reads_text)
            || matches!(input.cases, Cases::Counted(..))
        {
            self.line("load_input();");
        }
        let case = self.var(VarId::CASE);
        let test = match &input.cases {
            Cases::One => format!("{case} < 1"),
            Cases::Exactly(count) => format!("{case} < {count}"),
            Cases::Counted(..) => {
                let count = Cpp::call("read_count", [&self.read_number()]).bare;
                format!("{case} < {}", self.helper("Int", "cases", Some(count)))
            }
            Cases::Until(None) => "is_input_left()".into(),
            Cases::Until(Some(closing)) => {
                format!("is_input_left() && comes_before({})", self.texts(words(closing)))
            }
        };
        self.braced(format!("while ({test})"), |own| {
            own.set(VarId::CASE, &Cpp::computed(format!("{case} + 1")));
            functions.iter().for_each(|function| own.line(format!("{function}();")));
            own.line("finish_case();");
            for &(var, list) in input.totals.iter().flat_map(|totals| &totals.lists) {
                let (value, list) = (own.var(var), own.var(list));
                own.line(format!("{list}.push_back({value});"));
            }
        });
        if let Some(totals) = &input.totals {
            self.empty_all_caches();
            self.run_entry(totals.body);
            self.line("finish_case();");
        }
    }

    pub(super) fn run_entry(&mut self, entry: Entry) {
        self.scoped(|own| own.step(own.code.entry(entry)));
    }

    /// The value of an entry, whatever is read next.
    pub(super) fn entry_value(&mut self, entry: Entry, name: &str) -> Cpp {
        let expr = self.code.entry(entry);
        let value = self.value(expr);
        self.snapshot(value, &expr.ty, name)
    }

    fn count(&mut self, entry: Entry) -> String {
        let count = Cpp::call("read_count", [&self.value(self.code.entry(entry))]);
        self.helper("Int", "count", Some(count.bare))
    }

    fn texts<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> Cpp {
        let texts = Value::list(texts.map(|text| Value::Text(text.into())));
        self.constant(&texts, &Type::list(Type::Text), "words")
    }

    fn input_steps(&mut self, steps: &[InputStep], mut line: Line) {
        for step in steps {
            self.scoped(|own| match &step.kind {
                InputKind::Line(reads) => own.reads(reads, line, step),
                InputKind::Start => own.declared_board(),
                InputKind::Grid(grid) => own.grid(grid, step.span),
                InputKind::Repeat(repeat) => own.repeat(repeat, line),
                InputKind::If(Branching { tag, arms }) => {
                    own.reads(tag, line, step);
                    let is_begun = line == Line::New && !tag.is_empty();
                    own.arms(arms, if is_begun { Line::Begun } else { line });
                }
                InputKind::Move(form) => own.logged_move(form),
                InputKind::Require(_) => {}
                InputKind::Do(steps) => own.run_entry(*steps),
            });
            if line == Line::Begun && step.reads_text() {
                line = Line::New;
            }
        }
    }

    fn arms(&mut self, arms: &[Arm], line: Line) {
        let Some((arm, later)) = arms.split_first() else { return };
        let take = |own: &mut Self| {
            for (var, blank) in &arm.blanks {
                let blank = own.constant(blank, &own.code.var(*var).ty, "blank");
                own.set(*var, &blank);
            }
            own.input_steps(&arm.steps, line);
        };
        let Some(condition) = arm.condition else { return take(self) };
        let condition = self.value(self.code.entry(condition));
        self.when(&condition, take);
        self.braced("else", |own| own.arms(later, line));
    }

    fn repeat(&mut self, repeat: &Repeat, line: Line) {
        let count = repeat.count.map(|count| self.count(count));
        let lists = repeat.lists.iter().map(|list| self.blank(&self.code.var(list.var).ty, "read"));
        let lists: Vec<String> = lists.collect();
        let is_json = self.input.is_json;
        let joint = repeat.joint.as_ref().filter(|_| !is_json);
        if is_json {
            self.line("open_bracket();");
        } else if joint.is_some() && line == Line::New {
            self.line("begin_line();");
        }
        let test = |turn: &str| match count {
            _ if is_json => "!bracket_closes()".into(),
            Some(count) => format!("{turn} < {count}"),
            None if joint.is_some() => format!("{turn} == 0 || more_on_line()"),
            None => "is_input_left()".into(),
        };
        let head = |turn: &str| [test(turn), format!("count_turn({turn})")];
        self.looped(("Int", "turn", Some("0".into())), head, |own, turn| {
            let has_brackets = is_json && !is_one_value(&repeat.steps);
            if has_brackets {
                own.line("open_bracket();");
            } else if let Some(joint) = joint.filter(|joint| words(joint).next().is_some()) {
                own.braced(format!("if ({turn} > 0)"), |own| own.skip_words(joint));
            }
            own.input_steps(&repeat.steps, if joint.is_some() { Line::Joined } else { Line::New });
            if has_brackets {
                own.line("close_bracket();");
            }
            for (list, name) in repeat.lists.iter().zip(&lists) {
                let parts: Vec<Cpp> =
                    list.parts.iter().map(|&part| Cpp::fixed(own.var(part))).collect();
                let record = type_name(own.code.var(list.var).ty.inner()[0]);
                let item =
                    if list.has_records { Cpp::call(&record, &parts) } else { parts[0].clone() };
                own.line(format!("{name}.push_back({item});"));
            }
        });
        for (list, name) in repeat.lists.iter().zip(lists) {
            self.set(list.var, &Cpp::fixed(name));
        }
    }

    pub(super) fn skip_words(&mut self, text: &str) {
        for word in words(text) {
            let word = self.constant(&Value::Text(word.into()), &Type::Text, "word");
            self.line(match self.input.is_json {
                true => format!("if (!(read_json_word() == {word})) bad_input();"),
                false => format!("skip_text({word});"),
            });
        }
    }

    fn reads(&mut self, reads: &[Read], line: Line, step: &InputStep) {
        if let [
            Read { is_optional: true, target: Some(rows), .. },
            Read { target: Some(cols), .. },
        ] = *reads
        {
            let mut later = self.input.steps.iter().skip_while(|own| own.span != step.span).skip(1);
            let is_last =
                later.find(|own| own.reads_text()).is_some_and(|grid| self.is_last(grid.span));
            let size = self.helper("Cell", "size", Some(format!("read_optional_size({is_last})")));
            self.set(rows, &Cpp::fixed(format_args!("{size}.row")));
            return self.set(cols, &Cpp::fixed(format_args!("{size}.col")));
        }
        for (index, read) in reads.iter().enumerate() {
            let starts_line = index == 0 && line == Line::New && !self.input.is_json;
            let is_punctuated = read.part.is_some() || line == Line::Joined;
            if starts_line
                && (matches!(read.many, Many::RestOfLine) || matches!(read.item, Item::Line))
            {
                self.line("begin_line();");
            }
            match (&read.item, read.target, read.many) {
                (Item::Literal(text), ..) => self.skip_words(text),
                (_, None, _) => {}
                (Item::Line, Some(var), _) if !self.input.is_json => {
                    self.set(var, &Cpp::computed(format!("read_line({starts_line})")));
                }
                (item, Some(var), Many::One) => {
                    let value = self.item(item, &self.code.var(var).ty, None, is_punctuated);
                    self.set(var, &value);
                }
                (_, Some(var), _) => self.list(read, var, is_punctuated),
            }
        }
    }

    fn list(&mut self, read: &Read, var: VarId, is_punctuated: bool) {
        let count =
            if let Many::Counted(count) = read.many { Some(self.count(count)) } else { None };
        let ty = &self.code.var(var).ty;
        let list = self.blank(ty, "read");
        let add = |own: &mut Self, word: Option<Cpp>| {
            let item = own.item(&read.item, ty.inner()[0], word, is_punctuated);
            own.line(format!("{list}.push_back({});", item.bare));
        };
        if self.input.is_json && read.packed {
            let ty = Type::list(Type::Text);
            let letters = self.named(Cpp::computed("read_json_row()"), &ty, "letters");
            self.each_in(&letters, &ty, &mut |own, letter| add(own, Some(letter.value)));
        } else {
            if self.input.is_json {
                self.line("open_bracket();");
            }
            let test = match count {
                _ if self.input.is_json => "!bracket_closes()".into(),
                Some(count) => format!("{list}.size() < {count}"),
                None => "more_on_line()".into(),
            };
            let letter = read.packed.then(|| Cpp::computed("read_letter()"));
            self.braced(format!("while ({test})"), |own| add(own, letter));
        }
        self.set(var, &Cpp::fixed(list));
    }

    pub(super) fn read_word(&self) -> Cpp {
        Cpp::computed(if self.input.is_json { "read_json_word()" } else { "read_word()" })
    }

    pub(super) fn read_number(&self) -> Cpp {
        match self.input.is_json {
            true => Cpp::call("number_of_word", [&self.read_word()]),
            false => Cpp::computed("read_number()"),
        }
    }

    /// Reads one item, or gives the meaning of a `word` that has been read. It must be used at once.
    pub(super) fn item(
        &mut self,
        item: &Item,
        ty: &Type,
        word: Option<Cpp>,
        is_punctuated: bool,
    ) -> Cpp {
        match item {
            Item::Number(_) => {
                word.map_or(self.read_number(), |word| Cpp::call("number_of_word", [&word]))
            }
            Item::Cell(_) => self.read_cell(),
            Item::Choice(choices) => {
                let words = self.texts(choices.iter().map(|(word, _)| word.as_str()));
                let values = Value::list(choices.iter().map(|(_, value)| value.clone()));
                let values = self.constant(&values, &Type::list(ty.clone()), "meanings");
                let word = word.unwrap_or_else(|| match is_punctuated && !self.input.is_json {
                    true => Cpp::call("read_longest", [&words]),
                    false => self.read_word(),
                });
                Cpp::computed(format!("{values}[which_word({words}, {word})]"))
            }
            Item::Literal(_) | Item::Word | Item::Line => word.unwrap_or(self.read_word()),
        }
    }

    fn read_cell(&mut self) -> Cpp {
        let has_bracket = self
            .input
            .is_json
            .then(|| self.helper("bool", "has_bracket", Some("bracket_opens()".into())));
        let names = &["layer", "row", "col"][usize::from(!self.code.has_layers)..];
        let mut order: Vec<usize> = (0..names.len()).collect();
        self.input.coordinates.reorder(&mut order);
        let mut numbers = vec![String::new(); names.len()];
        for index in order {
            numbers[index] = self.helper("Int", names[index], Some(self.read_number().bare));
        }
        has_bracket.into_iter().for_each(|name| self.line(format!("if ({name}) close_bracket();")));
        self.cell_of_numbers(&numbers)
    }

    /// The cell with this row and column, after its layer if it has one, as the input counts them.
    pub(super) fn cell_of_numbers(&mut self, numbers: &[String]) -> Cpp {
        let counted = |number: &String| match self.input.coordinates.from_zero {
            true => format!("add({number}, 1)"),
            false => number.clone(),
        };
        Cpp::computed(match &numbers.iter().map(counted).collect::<Vec<_>>()[..] {
            [layer, row, col] => {
                format!(
                    "make_cell(add({row}, multiply(subtract({layer}, 1), {})), {col})",
                    Cell::LAYER
                )
            }
            flat => format!("on_board(make_cell({}))", flat.join(", ")),
        })
    }
}
