//! Calls of the functions that were not inlined. Each function is a frame, as in `library/calls.hpp`.

use super::constants::type_name;
use super::temporaries::Form;
use super::{Cpp, Writer};
use crate::diagnostic::Span;
use crate::ir::{Effects, Expr, Term, Type};
use crate::tools::export::statements::{Printer, Statement};

#[derive(Default)]
pub struct Calls {
    /// Each function that has been called.
    callees: Vec<Callee>,
    /// While a function is being written, the labels after its calls.
    resumes: Option<Vec<String>>,
}

#[derive(Clone)]
struct Callee {
    function: usize,
    name: String,
    params: Vec<String>,
}

pub struct Frame {
    name: String,
    /// The type and name of each parameter and of the result, and whether it must be emptied.
    members: Vec<(String, String, bool)>,
    resumes: Vec<String>,
    /// Where a missing value jumps to, if one can.
    exit: Option<String>,
    pub body: Vec<Statement>,
    pub span: Span,
}

impl Frame {
    /// Adds to the three parts of the program in which a function appears.
    pub fn print(&self, [declarations, structs, bodies]: [&mut String; 3]) {
        let (name, printer) = (&self.name, Printer::print(&self.body));
        let own = self.members.iter().map(|(ty, name, shares)| (ty.clone(), name, *shares));
        let locals = printer.members.iter();
        let locals = locals.map(|own| (own.ty.clone(), &own.name, own.shares));
        let members: Vec<(String, &String, bool)> = own.chain(locals).collect();

        *declarations += &format!("struct {name};\n");
        *structs += &format!("\nstruct {name} : Frame {{\n");
        structs.extend(members.iter().map(|(ty, name, _)| format!("\t{ty} {name}{{}};\n")));
        *structs += "\tFrame* resume() override;\n};\n";

        *bodies += &format!("\nFrame* {name}::resume() {{\n");
        for (index, label) in self.resumes.iter().enumerate() {
            *bodies += &format!("\tif (waiting_for == {}) goto {label};\n", index + 1);
        }
        *bodies += &printer.text;
        if let Some(label) = &self.exit {
            *bodies += &format!("\tis_missing = false;\n{label}:;\n");
        }
        // A spare frame must not make the next change to a collection copy it.
        let sharing = members.iter().filter(|(.., shares)| *shares);
        bodies.extend(sharing.map(|(_, name, _)| format!("\t{name} = {{}};\n")));
        *bodies += "\treturn caller;\n}\n";
    }
}

impl Writer<'_> {
    fn callee(&mut self, function: usize) -> Callee {
        if let Some(known) = self.calls.callees.iter().find(|own| own.function == function) {
            return known.clone();
        }
        let own = &self.code.functions[function];
        let params = own.params.iter().map(|&param| self.names.own(&self.code.var(param).name));
        let params = params.collect();
        let callee = Callee { function, name: self.names.own(&own.name), params };
        self.calls.callees.push(callee.clone());
        callee
    }

    /// The map of a function's results, and the key for these arguments.
    fn memory(&mut self, function: usize, arguments: &[Cpp]) -> Option<(Cpp, Cpp)> {
        let id = self.plan.caches.of_function[function].ok()?;
        let key = Cpp::call(&type_name(self.plan.caches.all[id].ty.inner()[0]), arguments);
        Some((self.cached(id, |_| Cpp::computed("{}")), key))
    }

    pub(super) fn call(
        &mut self,
        function: usize,
        arguments: &[Expr],
        expr: &Expr,
        to: Option<&str>,
    ) {
        let mut values = self.operands(arguments);
        if self.plan.caches.of_function[function].is_ok() {
            let named = |(value, own): (Cpp, &Expr)| self.named(value, &own.ty, "argument");
            values = values.into_iter().zip(arguments).map(named).collect();
        }
        let Some((results, key)) = self.memory(function, &values) else {
            return self.enter(function, &values, expr, to);
        };
        let pointer = format!("const {}*", type_name(&expr.ty));
        let known = self.helper(&pointer, "known", Some(format!("{results}.find({key})")));
        self.when(&Cpp::fixed(&known), |own| {
            to.into_iter().for_each(|to| own.line(format!("{to} = *{known};")));
        });
        self.braced("else", |own| own.enter(function, &values, expr, to));
    }

    fn enter(&mut self, function: usize, values: &[Cpp], expr: &Expr, to: Option<&str>) {
        let Callee { name, params, .. } = self.callee(function);
        let caller = if self.calls.resumes.is_some() { "this" } else { "nullptr" };
        let start = format!("begin_call<{name}>({caller})");
        let frame = self.helper(&format!("{name}*"), "call", Some(start));
        for (param, value) in params.iter().zip(values) {
            self.line(format!("{frame}->{param} = {};", value.taken()));
        }
        if let Some(resumes) = &mut self.calls.resumes {
            let label = self.names.helper("back");
            resumes.push(label.clone());
            let number = resumes.len();
            self.line(format!("waiting_for = {number};"));
            self.line(format!("return {frame};"));
            self.block.push(Statement::Resume(label));
        } else {
            self.line(format!("run_call({frame});"));
        }
        self.line(format!("end_call({frame});"));
        let bare = Expr::new(Term::Call { function, arguments: Vec::new() }, Type::Unit, expr.span);
        Effects::of(&bare, self.code).writes.into_keys().for_each(|var| self.changed_by_call(var));
        self.miss_if(format_args!("{frame}->is_missing"));
        if let Some(to) = to.filter(|_| self.code.functions[function].body.ty == expr.ty) {
            self.line(format!("{to} = std::move({frame}->outcome);"));
        }
    }

    /// Writes every function that is called, which may call further ones.
    pub(super) fn frames(&mut self) -> Vec<Frame> {
        let mut frames = Vec::new();
        while let Some(callee) = self.calls.callees.get(frames.len()) {
            frames.push(self.frame(callee.clone()));
        }
        frames
    }

    fn frame(&mut self, Callee { function, name, params }: Callee) -> Frame {
        let own = &self.code.functions[function];
        let (exit, has_value) = (self.names.helper("leave"), own.body.ty != Type::Unit);
        self.vars.extend(own.params.iter().copied().zip(params.iter().cloned()));
        self.calls.resumes = Some(Vec::new());
        let (mut body, ()) = self.apart(|this| {
            this.scoped(|this| {
                this.catching(Some(exit.clone()), |this| {
                    let to = has_value.then_some("outcome");
                    this.in_scope_of(&own.params, |this| this.deliver(&own.body, to));
                });
            });
            let arguments: Vec<Cpp> =
                params.iter().map(|own| Cpp::new(own, Form::Variable)).collect();
            if let Some((results, key)) = this.memory(function, &arguments) {
                this.line(format!("remember({results}, {key}, outcome);"));
            }
        });
        let exit = Some(exit).filter(|label| self.used.contains(label));
        if exit.is_some() {
            body.insert(0, Statement::Line("is_missing = true;".into()));
        }
        let types = own.params.iter().map(|&param| &self.code.var(param).ty);
        let member = |(ty, name)| (type_name(ty), name, self.shares(ty));
        let mut members: Vec<_> = types.zip(params).map(member).collect();
        members.extend(has_value.then(|| (type_name(&own.body.ty), "outcome".into(), false)));
        let resumes = self.calls.resumes.take().unwrap_or_default();
        Frame { name, members, resumes, exit, body, span: own.span }
    }
}
