//! Writes statements, and keeps operands in temporaries where their order calls for that.

use std::fmt;

use super::Writer;
use super::constants::{is_shared, type_name};
use crate::ir::{Effects, Expr, Type};
use crate::tools::export::statements::{Declaration, Statement};

/// A longer expression is given a name, so that lines stay readable and brackets shallow.
const LONGEST: usize = 120;

/// A C++ expression that changes nothing, though it may end the program.
#[derive(Clone)]
pub struct Cpp {
    pub bare: String,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A literal, or a name whose value stays as it is.
    Fixed,
    /// The name of a value that has just been made, and that nothing else will use.
    Fresh,
    Variable,
    /// A part of a variable's value, to which a reference may be kept.
    Part,
    Computed,
    /// It needs brackets as an operand.
    Operation,
    /// The statements before it always jump, so it only has to have the right type.
    Unreached,
}

impl fmt::Display for Cpp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Operation => write!(f, "({})", self.bare),
            _ => f.write_str(&self.bare),
        }
    }
}

impl Cpp {
    pub fn new(bare: impl Into<String>, form: Form) -> Cpp {
        Cpp { bare: bare.into(), form }
    }

    pub fn fixed(bare: impl ToString) -> Cpp {
        Cpp::new(bare.to_string(), Form::Fixed)
    }

    pub fn fresh(name: String, ty: &Type) -> Cpp {
        Cpp::new(name, if is_shared(ty) { Form::Fresh } else { Form::Fixed })
    }

    pub fn computed(bare: impl Into<String>) -> Cpp {
        Cpp::new(bare, Form::Computed)
    }

    pub fn operation(bare: String) -> Cpp {
        Cpp::new(bare, Form::Operation)
    }

    pub fn call<'c>(function: &str, arguments: impl IntoIterator<Item = &'c Cpp>) -> Cpp {
        Cpp::computed(format!("{function}({})", listed(arguments)))
    }

    pub fn negated(&self) -> Cpp {
        Cpp::operation(format!("!{self}"))
    }

    fn is_name(&self) -> bool {
        matches!(self.form, Form::Fixed | Form::Fresh | Form::Variable)
    }

    /// For the last use of a value.
    pub fn taken(&self) -> String {
        if self.form == Form::Fresh {
            format!("std::move({})", self.bare)
        } else {
            self.bare.clone()
        }
    }

    pub fn is_stored(&self) -> bool {
        self.is_name() || self.form == Form::Part
    }

    /// A member or an item of this value, as `text` says.
    pub fn part(&self, text: String) -> Cpp {
        Cpp::new(text, if self.is_stored() { Form::Part } else { Form::Computed })
    }
}

pub fn listed<'c>(values: impl IntoIterator<Item = &'c Cpp>) -> String {
    values.into_iter().map(|value| value.bare.as_str()).collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.block.push(Statement::Line(line.into()));
    }

    /// Sets aside the statements that `write` makes.
    pub(super) fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let filled = self.filled.len();
        let made = self.ahead(write);
        self.filled.truncate(filled);
        made
    }

    /// The same for statements that are sure to run before those that follow.
    fn ahead<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.block);
        let result = crate::support::stack::deeper(|| write(self));
        (std::mem::replace(&mut self.block, outer), result)
    }

    pub(super) fn braced(&mut self, head: impl Into<String>, write: impl FnOnce(&mut Self)) {
        let (body, ()) = self.apart(write);
        self.block.push(Statement::Block(head.into(), body));
    }

    /// The temporaries that `write` declares end with it.
    pub(super) fn scoped(&mut self, write: impl FnOnce(&mut Self)) {
        self.braced("", write);
    }

    pub(super) fn when(&mut self, test: &Cpp, write: impl FnOnce(&mut Self)) {
        self.braced(format!("if ({})", test.bare), write);
    }

    pub(super) fn jump(&mut self, label: &str) -> String {
        self.used.insert(label.to_owned());
        format!("goto {label};")
    }

    pub(super) fn place_label(&mut self, label: String) {
        let line = Statement::Line(format!("{label}:;"));
        self.block.push(Statement::IfUsed(label, line.into()));
    }

    /// The statement for a value that is missing.
    pub(super) fn miss(&mut self) -> String {
        self.catcher.clone().map_or("missing();".into(), |label| self.jump(&label))
    }

    pub(super) fn miss_if(&mut self, test: impl fmt::Display) {
        let miss = self.miss();
        self.line(format!("if ({test}) {miss}"));
    }

    pub(super) fn catching<T>(
        &mut self,
        label: Option<String>,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.catcher, label);
        let result = write(self);
        self.catcher = outer;
        result
    }

    /// What a pointer points at, which is missing if it is null.
    pub(super) fn pointed_at(&mut self, pointer: String, ty: &Type) -> Cpp {
        if self.catcher.is_none() {
            return Cpp::new(format!("need({pointer})"), Form::Part);
        }
        let found = self.helper(&format!("const {}*", type_name(ty)), "found", Some(pointer));
        self.miss_if(format_args!("!{found}"));
        Cpp::new(format!("{found}[0]"), Form::Part)
    }

    /// A number, which is missing if it is a gap.
    pub(super) fn unless_gap(&mut self, number: Cpp) -> Cpp {
        if self.catcher.is_none() {
            return Cpp::call("need", [&number]);
        }
        let number = self.named(number, &Type::Int, "found");
        self.miss_if(format_args!("{number} == GAP"));
        number
    }

    /// Declares a variable of a type that only the export has.
    pub(super) fn helper(&mut self, ty: &str, name: &str, value: Option<String>) -> String {
        let declaration = self.helper_declaration(ty, name, value);
        let name = declaration.name.clone();
        self.block.push(Statement::Declare(declaration));
        name
    }

    pub(super) fn helper_declaration(
        &mut self,
        ty: &str,
        name: &str,
        value: Option<String>,
    ) -> Declaration {
        let (name, shares) = (self.names.helper(name), ty.ends_with('>'));
        Declaration {
            ty: ty.into(),
            name,
            value,
            shares,
            is_reference: false,
            is_assigned_later: false,
        }
    }

    /// Whether a copy of such a value would make a change to the original slow.
    pub(super) fn shares(&self, ty: &Type) -> bool {
        is_shared(ty) && !(*ty == Type::Region && self.is_board_small)
    }

    /// If `may_borrow`, whatever the value is a part of must not change while the name is in use.
    /// With no value, the variable must be assigned before it is read.
    pub(super) fn declare(
        &mut self,
        name: String,
        ty: &Type,
        value: Option<Cpp>,
        may_borrow: bool,
    ) {
        let is_kept_elsewhere = |value: &Cpp| value.is_stored() && value.form != Form::Fresh;
        self.block.push(Statement::Declare(Declaration {
            ty: type_name(ty),
            name,
            is_assigned_later: value.is_none(),
            is_reference: may_borrow
                && is_shared(ty)
                && value.as_ref().is_some_and(is_kept_elsewhere),
            shares: self.shares(ty),
            value: value.as_ref().map(Cpp::taken),
        }));
    }

    /// A new variable that holds an empty value.
    pub(super) fn blank(&mut self, ty: &Type, name: &str) -> String {
        let declaration = self.helper_declaration(&type_name(ty), name, None);
        let name = declaration.name.clone();
        self.block.push(Statement::Declare(Declaration { shares: self.shares(ty), ..declaration }));
        name
    }

    /// A new variable for the value of an expression, which is about to be assigned.
    pub(super) fn slot(&mut self, expr: &Expr) -> String {
        let name = self.names.helper(&self.title(expr, "t"));
        self.declare(name.clone(), &expr.ty, None, false);
        name
    }

    /// The value under a name, until the next change to a variable.
    pub(super) fn named(&mut self, value: Cpp, ty: &Type, name: &str) -> Cpp {
        if value.form == Form::Fresh {
            return Cpp::fixed(value.bare);
        } else if value.is_name() {
            return value;
        }
        let (name, is_borrowed) = (self.names.helper(name), value.is_stored() && is_shared(ty));
        self.declare(name.clone(), ty, Some(value), true);
        Cpp::new(name, if is_borrowed { Form::Variable } else { Form::Fixed })
    }

    /// The value under a name, whatever changes.
    pub(super) fn snapshot(&mut self, value: Cpp, ty: &Type, name: &str) -> Cpp {
        match value.form {
            Form::Fixed | Form::Fresh => Cpp::fixed(value.bare),
            _ => Cpp::fixed(self.copy(value, ty, name)),
        }
    }

    /// A new variable that starts with the value.
    pub(super) fn copy(&mut self, value: Cpp, ty: &Type, name: &str) -> String {
        let name = self.names.helper(name);
        self.declare(name.clone(), ty, Some(value), false);
        name
    }

    /// The name of the `def` that an expression is the body of, if it is one.
    pub(super) fn title(&self, expr: &Expr, otherwise: &str) -> String {
        let mut defs = self.program.code.functions.iter();
        let def = defs.find(|def| def.body.span == expr.span && def.body.ty == expr.ty);
        def.map_or(otherwise, |def| &def.name).to_owned()
    }

    pub(super) fn named_value(&mut self, expr: &Expr) -> Cpp {
        let value = self.value(expr);
        self.named(value, &expr.ty, &self.title(expr, "t"))
    }

    /// The value under a name, for as long as `later` runs.
    pub(super) fn held(&mut self, expr: &Expr, later: &Expr) -> Cpp {
        let (value, title) = (self.value(expr), self.title(expr, "t"));
        match crate::engines::plan::is_steady(expr, later, self.code) {
            true => self.named(value, &expr.ty, &title),
            false => self.snapshot(value, &expr.ty, &title),
        }
    }

    /// Whether it changes nothing, even for a while.
    pub(super) fn is_calm(&self, expr: &Expr) -> bool {
        let effects = Effects::of(expr, self.code);
        effects.writes.is_empty() && effects.passing_writes.is_empty()
    }

    /// The values of some expressions, as if each were worked out before the next.
    pub(super) fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Cpp> {
        let exprs: Vec<&Expr> = exprs.into_iter().collect();
        let parts: Vec<_> = exprs.iter().map(|expr| self.ahead(|own| own.value(expr))).collect();
        let has_steps = |index: &usize| !parts[*index].0.is_empty();
        let mut later = (0..exprs.len()).skip(1).rev().filter(has_steps);
        let last_steps = later.clone().next().unwrap_or(0);
        let last_change = later.find(|&index| !self.is_calm(exprs[index])).unwrap_or(0);
        let mut values = Vec::new();
        for (index, ((statements, value), expr)) in parts.into_iter().zip(exprs).enumerate() {
            self.block.extend(statements);
            values.push(if index < last_change {
                self.snapshot(value, &expr.ty, &self.title(expr, "t"))
            } else if index < last_steps || value.bare.len() > LONGEST {
                self.named(value, &expr.ty, &self.title(expr, "t"))
            } else {
                value
            });
        }
        values
    }

    pub(super) fn each_value<const N: usize>(&mut self, exprs: [&Expr; N]) -> [Cpp; N] {
        let mut values = self.operands(exprs).into_iter();
        exprs.map(|_| values.next().expect("each has a value"))
    }

    /// The value, once no temporary shares anything with a variable that may be about to change.
    pub(super) fn settled(&mut self, expr: &Expr) -> Cpp {
        let (mut statements, value) = self.ahead(|own| own.value(expr));
        let mut declared = statements.iter().filter_map(Statement::declaration);
        if declared.all(|own| own.is_reference || !own.shares) {
            self.block.append(&mut statements);
            return value;
        }
        let name = self.slot(expr);
        statements.push(Statement::Line(format!("{name} = {};", value.taken())));
        self.block.push(Statement::Block(String::new(), statements));
        Cpp::fresh(name, &expr.ty)
    }
}
