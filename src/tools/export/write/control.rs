//! Steps, branches and jumps.

use super::constants::type_name;
use super::temporaries::Form;
use super::{Cpp, Writer};
use crate::diagnostic::Diagnostic;
use crate::ir::{Effects, Expr, FaultKind, Op, Role, Term, Type, Value, VarId};
use crate::tools::export::spelling::literal;
use crate::tools::export::statements::Statement;

impl Writer<'_> {
    pub(super) fn step(&mut self, step: &Expr) {
        self.deliver(step, None);
    }

    /// Writes the statements of an expression, which leave its value in the variable `to`, if any.
    pub(super) fn deliver(&mut self, expr: &Expr, to: Option<&str>) {
        match expr.term() {
            Term::Let { var, value, body } => {
                self.binding((var, value, body), |own| own.deliver(body, to));
            }
            Term::Seq { steps } => {
                let Some((last, earlier)) = steps.split_last() else { return };
                earlier.iter().for_each(|step| self.scoped(|own| own.step(step)));
                self.deliver(last, to);
            }
            Term::If { condition, then, otherwise } => {
                let condition = self.settled(condition);
                self.when(&condition, |own| own.deliver(then, to));
                self.braced("else", |own| own.deliver(otherwise, to));
            }
            Term::Otherwise(value, fallback) => self.attempt(fallback, to, |own, missing| {
                own.catching(missing, |own| own.deliver(value, to));
            }),
            Term::IfLet { var, value, present, missing: fallback } => {
                self.attempt(fallback, to, |own, missing| {
                    let value = own.catching(missing, |own| own.settled(value));
                    own.bind(var, value, false, |own| own.deliver(present, to));
                });
            }
            Term::Scope(body) => {
                let end = self.names.helper("end");
                let outer = std::mem::replace(&mut self.scope, (to.map(String::from), end.clone()));
                self.scoped(|own| own.deliver(body, to));
                self.scope = outer;
                self.place_label(end);
            }
            Term::Return(value) => {
                let (to, end) = self.scope.clone();
                self.deliver(value, to.as_deref());
                let jump = self.jump(&end);
                self.line(jump);
            }
            Term::After(body) => self.after(body, to),
            Term::InSearch(steps) => self.catching(None, |own| own.deliver(steps, to)),
            Term::For { var, collection, body } => self.for_loop(var, collection, body),
            Term::While { condition, body } => self.while_loop(condition, body),
            Term::Break => self.line("break;"),
            Term::Continue => self.line("continue;"),
            Term::Never => self.fail(FaultKind::NoResult, expr),
            Term::Fail(kind) => self.fail(kind, expr),
            Term::Assign { var, value } => self.assign(var, value),
            Term::Yield(item) => self.hand_over(item),
            Term::Print(text) => self.print(text),
            Term::Rewrite { writes } => self.rewrite(writes),
            Term::Slide { .. } => {
                let operands = self.operands(expr.operands());
                // The regions may be those of pieces, which the slide changes.
                let movers = self.snapshot(operands[0].clone(), &Type::Region, "movers");
                self.line(format!(
                    "{};",
                    Cpp::call("slide", [&movers, &operands[1], &operands[2]])
                ));
                self.changed(VarId::BOARD);
            }
            Term::Call { function, arguments } => self.call(function, arguments, expr, to),
            Term::Const(Value::Unit) => {}
            _ => {
                let value = self.value(expr);
                self.store(&value, to);
            }
        }
    }

    fn store(&mut self, value: &Cpp, to: Option<&str>) {
        match (to, value.form) {
            (_, Form::Unreached) | (None, Form::Fixed | Form::Fresh | Form::Variable) => {}
            (Some(to), _) => self.line(format!("{to} = {};", value.taken())),
            (None, _) => self.line(format!("(void){value};")),
        }
    }

    /// The value of an expression that [`Self::deliver`] knows.
    pub(super) fn delivered(&mut self, expr: &Expr) -> Cpp {
        let jumps =
            matches!(expr.op(), Op::Never | Op::Fail(_) | Op::Return | Op::Break | Op::Continue);
        if jumps || expr.ty == Type::Unit {
            self.step(expr);
            return Cpp::new(format!("{}()", type_name(&expr.ty)), Form::Unreached);
        }
        let name = self.slot(expr);
        self.scoped(|own| own.deliver(expr, Some(&name)));
        Cpp::fresh(name, &expr.ty)
    }

    fn fail(&mut self, kind: FaultKind, expr: &Expr) {
        let line = match kind.is_missing() {
            true => self.miss(),
            false => format!("fail({});", literal(&Diagnostic::from(kind.at(expr.span)).message)),
        };
        self.line(line);
    }

    /// `write` is given the label that leads to `fallback`.
    fn attempt(
        &mut self,
        fallback: &Expr,
        to: Option<&str>,
        write: impl FnOnce(&mut Self, Option<String>),
    ) {
        let [missing, done] = ["otherwise", "done"].map(|name| self.names.helper(name));
        self.scoped(|own| write(own, Some(missing.clone())));
        if self.used.contains(&missing) {
            let (statements, ()) = self.apart(|own| own.deliver(fallback, to));
            if !statements.is_empty() {
                let jump = self.jump(&done);
                self.line(jump);
            }
            self.place_label(missing);
            self.block.push(Statement::Block(String::new(), statements));
            self.place_label(done);
        }
    }

    fn after(&mut self, body: &Expr, to: Option<&str>) {
        let mut written: Vec<VarId> = Effects::of(body, self.code).writes.into_keys().collect();
        written.retain(|&var| var == VarId::BOARD || self.code.var(var).role == Role::State);
        let save = |&var: &VarId| match var {
            VarId::BOARD => self.helper("Word", "mark", Some("begin_trial()".into())),
            _ => {
                let value = Cpp::computed(self.var(var));
                self.copy(value, &self.code.var(var).ty, "before")
            }
        };
        let saved: Vec<String> = written.iter().map(save).collect();
        // With no catcher, a missing value ends the program and nothing need be undone.
        let undo = self.catcher.is_some().then(|| self.names.helper("undo"));
        let (mut statements, ()) =
            self.apart(|own| own.catching(undo.clone(), |own| own.deliver(body, to)));
        let undo = undo.filter(|label| self.used.contains(label));
        let has_value = undo.is_some().then(|| self.blank(&Type::Bool, "has_result"));
        statements.extend(has_value.iter().map(|name| Statement::Line(format!("{name} = true;"))));
        self.block.push(Statement::Block(String::new(), statements));
        undo.into_iter().for_each(|label| self.place_label(label));
        for (var, saved) in written.into_iter().zip(saved) {
            if var == VarId::BOARD {
                self.line(format!("end_trial({saved});"));
                self.changed(var);
            } else {
                self.set(var, &Cpp::computed(format!("std::move({saved})")));
            }
        }
        has_value.into_iter().for_each(|name| self.miss_if(format_args!("!{name}")));
    }

    pub(super) fn choice(&mut self, expr: &Expr, [condition, then, otherwise]: [&Expr; 3]) -> Cpp {
        let condition = self.value(condition);
        let branches = [then, otherwise].map(|branch| self.apart(|own| own.value(branch)));
        let is_short =
            |(steps, value): &(Vec<Statement>, Cpp)| steps.is_empty() && value.bare.len() < 100;
        if branches.iter().all(is_short) {
            let [(_, then), (_, otherwise)] = branches;
            let text = format!("{condition} ? {then} : {otherwise}");
            // Two literals would make an `int`.
            let is_literal = |value: &Cpp| value.bare.parse::<i64>().is_ok();
            return match is_literal(&then) && is_literal(&otherwise) {
                true => Cpp::computed(format!("as_int({text})")),
                false => Cpp::operation(text),
            };
        }
        let name = self.slot(expr);
        let heads = [format!("if ({})", condition.bare), "else".into()];
        for (head, (mut statements, value)) in heads.into_iter().zip(branches) {
            self.braced(head, |own| {
                own.block.append(&mut statements);
                own.store(&value, Some(&name));
            });
        }
        Cpp::fresh(name, &expr.ty)
    }

    /// `and` or `or`.
    pub(super) fn lazily(&mut self, is_and: bool, left: &Expr, right: &Expr) -> Cpp {
        let left = self.value(left);
        let (mut statements, right) = self.apart(|own| own.value(right));
        if statements.is_empty() && left.bare.len() + right.bare.len() < 200 {
            // clang++ warns if two comparisons of one variable with numbers settle the result.
            let overlaps = compared_with_number(&left)
                .is_some_and(|own| Some(own) == compared_with_number(&right));
            let right = if overlaps { Cpp::call("bool", [&right]) } else { right };
            return Cpp::operation(format!("{left} {} {right}", if is_and { "&&" } else { "||" }));
        }
        let holds = Cpp::fixed(self.copy(left, &Type::Bool, "holds"));
        self.when(&if is_and { holds.clone() } else { holds.negated() }, |own| {
            own.block.append(&mut statements);
            own.store(&right, Some(&holds.bare));
        });
        holds
    }

    fn while_loop(&mut self, condition: &Expr, body: &Expr) {
        let (mut statements, condition) = self.apart(|own| own.settled(condition));
        if statements.is_empty() {
            return self.braced(format!("while ({})", condition.bare), |own| own.step(body));
        }
        self.braced("while (true)", |own| {
            own.block.append(&mut statements);
            own.line(format!("if (!{condition}) break;"));
            own.step(body);
        });
    }
}

/// The `x` of `x < 2` or `2 < x`.
fn compared_with_number(test: &Cpp) -> Option<&str> {
    let [left, _, right] = test.bare.split(' ').collect::<Vec<_>>()[..] else { return None };
    let is_number = |side: &str| side.parse::<i64>().is_ok();
    is_number(right).then_some(left).or(is_number(left).then_some(right))
}
