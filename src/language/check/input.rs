//! Checks each step of the `input` block. Their order is checked in `input_order.rs`.

mod branches;
mod grids;
mod logged_moves;
mod punctuation;
mod repeats;
mod sizes;

pub use grids::holds_symbols;

use super::program::Context;
use super::typing::{converts, is_number};
use super::{Checker, Local};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Cases, Domain, Expr, Input, InputKind, InputStep, Item, Many, Op, Read, Role, Type, Value,
    VarId,
};
use crate::language::syntax::ast::{self, ExprKind, Name};

/// Inside a `repeat`, the index of the first local that its turn declares.
type Turn = Option<usize>;

pub fn misplaced(message: &str, span: Span, help: &str) -> Diagnostic {
    Diagnostic::error("input-form", message).at(span, "here").help(help)
}

pub fn flat_needs_size(span: Span) -> Diagnostic {
    misplaced("a flat grid needs a size", span, "write `grid flat 3 by 3`")
}

fn after_whole_line(span: Span) -> Diagnostic {
    misplaced("`as line` leaves nothing on its line for this", span, "put it on a line of its own")
}

impl Checker<'_> {
    pub(super) fn input(&mut self) -> Option<Input> {
        let (item, ast::Input { is_json, coordinates, steps }) = self.declarations.whole_input()?;
        self.top_level(item.span, |this| {
            this.frame.reads_json = *is_json;
            let (cases, steps) = match steps.split_first() {
                Some((ast::InputStep { kind: ast::InputKind::Cases(cases), span }, rest)) => {
                    (this.cases(cases, *span).unwrap_or(Cases::One), rest)
                }
                _ => (Cases::One, &steps[..]),
            };
            let plain = Input::new(this.input_steps(steps, None), item.keyword);
            Some(Input { cases, is_json: *is_json, coordinates: *coordinates, ..plain })
        })
    }

    fn cases(&mut self, cases: &ast::Cases, span: Span) -> Option<Cases> {
        Some(match cases {
            ast::Cases::Counted(None) => Cases::Counted(None, span),
            ast::Cases::Counted(Some(source)) => {
                let values = self.declared_value(source)?;
                if values.ty == Type::Int {
                    let help =
                        "`cases 1..50` reads how many there are; `cases exactly 10` does not";
                    return self.fail(misplaced("`cases` takes a range", source.span, help));
                }
                self.constant(&values)?;
                Cases::Counted(Some(self.domain(values, Type::Int)?), span)
            }
            ast::Cases::Exactly(count) => {
                let count = self.expr_as(count, &Type::Int);
                let Ok(cases @ 1..) = u64::try_from(self.constant(&count)?.as_int()) else {
                    return self.fail(misplaced(
                        "there must be a case",
                        count.span,
                        "give a number above 0",
                    ));
                };
                Cases::Exactly(cases)
            }
            ast::Cases::Until(words) => {
                Cases::Until(words.as_ref().map(|words| words.text.clone()))
            }
        })
    }

    pub(super) fn input_steps(&mut self, steps: &[ast::InputStep], turn: Turn) -> Vec<InputStep> {
        let check = |step: &ast::InputStep| {
            Some(InputStep { kind: self.input_step(step, turn)?, span: step.span })
        };
        steps.iter().filter_map(check).collect()
    }

    fn input_step(&mut self, step: &ast::InputStep, turn: Turn) -> Option<InputKind> {
        Some(match &step.kind {
            ast::InputKind::Cases(_) => {
                let help = "everything after it describes one case";
                return self.fail(misplaced(
                    "`cases` must be the first line of `input`",
                    step.span,
                    help,
                ));
            }
            ast::InputKind::Reads(reads) => InputKind::Line(self.reads(reads, turn)),
            ast::InputKind::Grid(grid) => InputKind::Grid(self.grid(grid, step.span, turn)?),
            ast::InputKind::Repeat(repeat) => InputKind::Repeat(self.repeat(repeat, turn)),
            ast::InputKind::If(branching) => self.input_if(step, branching, turn),
            ast::InputKind::Move(name, form) => InputKind::Move(self.logged_move(name, form)?),
            ast::InputKind::Require(condition) => {
                let condition = self.expr_as(condition, &Type::Bool);
                InputKind::Require(self.entry(condition, Context::Input))
            }
            ast::InputKind::Step(step) => {
                if let ast::StepKind::Assign {
                    target: ast::Expr { kind: ExprKind::Name(name), .. },
                    op: None,
                    ..
                } = &step.kind
                    && self.is_built_in(name)
                    && name != "board"
                {
                    self.undeclared.insert(name.clone());
                    let help = format!(
                        "write just `{name}` to read a number; name other values with `def`"
                    );
                    return self.fail(misplaced(
                        "`input` lists what is read, with no `=`",
                        step.span,
                        &help,
                    ));
                }
                let step = self.step(step);
                InputKind::Do(self.entry(step, Context::Input))
            }
        })
    }

    fn domain(&mut self, values: Expr, ty: Type) -> Option<Domain> {
        let span = values.span;
        let values = self.walkable(values)?;
        let item = self.code.add_var("", ty, Role::Outer, span);
        let holds = self.membership(self.var(item, span), values.clone(), span)?;
        Some(Domain {
            values: self.entry(values, Context::Input),
            holds: self.code.add_entry(holds),
            item,
        })
    }

    /// Inside a `repeat`, a name is one value and only the block sees it.
    fn declare_input(&mut self, name: &Name, ty: Type, turn: Turn) -> Option<VarId> {
        let var = self.variable_for(name, ty, turn)?;
        self.note_declaration(name, var, turn.is_none());
        Some(var)
    }

    fn variable_for(&mut self, name: &Name, ty: Type, turn: Turn) -> Option<VarId> {
        let option = self.options.iter().find(|option| option.name == name.text);
        if let Some(var) = option.and_then(|option| option.from_input) {
            if turn.is_some() || !converts(&ty, &self.code.var(var).ty) {
                let message =
                    format!("`{}` is an option, which holds {}", name.text, self.code.var(var).ty);
                return self.fail(misplaced(
                    &message,
                    name.span,
                    "give what is read here another name",
                ));
            }
            return Some(var);
        }
        if let Some(var) = self.read_already(&name.text, turn) {
            return self.read_again(name, var, &ty);
        }
        let var = self.code.add_var(&name.text, ty, Role::Input, name.span);
        match turn.is_some() {
            true => self.frame.locals.push(Local { name: name.text.clone(), var, mutable: false }),
            false => drop(self.globals.insert(name.text.clone(), self.var(var, name.span))),
        }
        Some(var)
    }

    /// The variable of a name that another branch of an `if` has read.
    fn read_already(&self, name: &str, turn: Turn) -> Option<VarId> {
        let var = match turn {
            Some(first) => self.frame.locals[first..].iter().find(|own| own.name == name)?.var,
            None => match *self.globals.get(name)?.op() {
                Op::Var(var) => var,
                _ => return None,
            },
        };
        (self.code.var(var).role == Role::Input).then_some(var)
    }

    fn reads(&mut self, reads: &[ast::Read], turn: Turn) -> Vec<Read> {
        let reads: Vec<Read> = reads.iter().flat_map(|read| self.read(read, turn)).collect();
        if let Some(pair) = reads.windows(2).find(|pair| matches!(pair[0].item, Item::Line)) {
            self.report(after_whole_line(pair[1].span));
        }
        reads
    }

    /// A text with holes gives several.
    fn read(&mut self, read: &ast::Read, turn: Turn) -> Vec<Read> {
        match read {
            ast::Read::Value(read) => self.read_value(read, turn).into_iter().collect(),
            ast::Read::Template(parts) => self.read_template(parts, turn),
            ast::Read::Literal(words) => {
                let (item, span) = (Item::Literal(words.text.clone()), words.span);
                vec![Read {
                    item,
                    target: None,
                    many: Many::One,
                    packed: false,
                    part: None,
                    is_optional: false,
                    span,
                }]
            }
        }
    }

    fn read_value(&mut self, read: &ast::ReadValue, turn: Turn) -> Option<Read> {
        let many = match &read.many {
            None => Many::One,
            Some(None) => Many::RestOfLine,
            Some(Some(count)) => Many::Counted(self.count(count)),
        };
        let Some((item, ty)) = self.item(read) else {
            self.declare_input(&read.name, Type::Unknown, turn);
            return None;
        };
        if read.line && read.many.is_some() {
            let help = "for a list of lines, write `repeat n { text as line }`";
            self.report(misplaced("`as line` reads one line", read.span, help));
        } else if read.packed && (read.many.is_none() || matches!(item, Item::Cell(_))) {
            let help =
                "for example `packed digits[n]`, or `packed steps[] in {\"<\": W, \">\": E}`";
            self.report(misplaced("`packed` reads a list of single characters", read.span, help));
        }
        let ty = if read.many.is_some() { Type::list(ty) } else { ty };
        let target = Some(self.declare_input(&read.name, ty, turn)?);
        Some(Read {
            item,
            target,
            many,
            packed: read.packed,
            part: None,
            is_optional: read.is_optional,
            span: read.span,
        })
    }

    fn item(&mut self, read: &ast::ReadValue) -> Option<(Item, Type)> {
        let Some(source) = &read.domain else {
            return Some(if read.word {
                (Item::Word, Type::Text)
            } else if read.line {
                (Item::Line, Type::Text)
            } else {
                (Item::Number(None), Type::Int)
            });
        };
        self.item_among(source)
    }

    /// What to read for a name whose values stand after `in`.
    fn item_among(&mut self, source: &ast::Expr) -> Option<(Item, Type)> {
        let values = self.declared_value(source)?;
        let values = self.walkable(values)?;
        let word = |key: &Value| key.setting();
        match (values.ty.clone(), values.ty.item()?) {
            (Type::Map(_, ty), Type::Int | Type::Text) => {
                let Value::Map(map) = self.constant(&values)? else { return None };
                let choices = map.iter().map(|(key, value)| (word(key), value.clone())).collect();
                Some((Item::Choice(choices), (*ty).clone()))
            }
            (_, Type::Text) => {
                let words = self.as_list(values)?;
                let choices = self.constant(&words)?.as_list().iter().map(|w| (word(w), w.clone())).collect();
                Some((Item::Choice(choices), Type::Text))
            }
            (Type::Region, _) => Some((Item::Cell(self.domain(values, Type::Cell)?), Type::Cell)),
            (_, item) if is_number(&item) => {
                Some((Item::Number(Some(self.domain(values, Type::Int)?)), Type::Int))
            }
            (ty, _) => self.fail(misplaced(
                &format!("I cannot read an item of {ty}"),
                source.span,
                "after `in` go numbers (`1..n`), cells (`cells`), or words (`{\"up\": N, \"down\": S}`)",
            )),
        }
    }
}
