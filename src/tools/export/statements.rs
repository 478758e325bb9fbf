//! The statements of one C++ function, and how they are printed.
//!
//! A function that calls another is left and later resumed by a jump to its label. C++ allows no
//! jump past a declaration, and the variable has to outlive the call, so each declaration before a
//! call in its block becomes a member of the function's frame.

use rustc_hash::FxHashSet;

use super::spelling::identifiers;

pub enum Statement {
    Line(String),
    Declare(Declaration),
    /// The head is empty, or such as `if (test)`.
    Block(String, Vec<Statement>),
    For {
        start: Declaration,
        test: String,
        step: String,
        body: Vec<Statement>,
    },
    /// It is left out unless this name, of a label or a cache, turns out to be used.
    IfUsed(String, Box<Statement>),
    /// The label to come back to after a call.
    Resume(String),
}

#[derive(Clone)]
pub struct Declaration {
    pub ty: String,
    pub name: String,
    /// With none, it starts empty.
    pub value: Option<String>,
    /// It is assigned before it is read, so a member need not be emptied.
    pub is_assigned_later: bool,
    /// Unless it becomes a member, it refers to a value that lives elsewhere.
    pub is_reference: bool,
    /// While a copy of such a value lives, the original cannot change in place.
    pub shares: bool,
}

impl Statement {
    fn inner(&self) -> &[Statement] {
        match self {
            Statement::Block(_, body) | Statement::For { body, .. } => body,
            Statement::IfUsed(_, statement) => std::slice::from_ref(statement),
            Statement::Line(_) | Statement::Declare(_) | Statement::Resume(_) => &[],
        }
    }

    fn has_call(&self) -> bool {
        matches!(self, Statement::Resume(_)) || self.inner().iter().any(Statement::has_call)
    }

    pub fn declaration(&self) -> Option<&Declaration> {
        match self {
            Statement::Declare(declaration) => Some(declaration),
            Statement::IfUsed(_, statement) => statement.declaration(),
            _ => None,
        }
    }

    /// How many blocks lie inside one another.
    pub fn depth(&self) -> usize {
        1 + self.inner().iter().map(Statement::depth).max().unwrap_or(0)
    }
}

/// Drops the statements that turned out to be idle, and the braces that hold no declaration.
pub fn tidied(body: Vec<Statement>, used: &FxHashSet<String>) -> Vec<Statement> {
    let mut kept = Vec::new();
    for statement in body {
        match statement {
            Statement::IfUsed(name, own) if used.contains(&name) => kept.push(*own),
            Statement::IfUsed(..) => {}
            Statement::Block(head, body) => {
                let body = tidied(body, used);
                if head.is_empty() && body.iter().all(|own| own.declaration().is_none()) {
                    kept.extend(body);
                } else if !(head == "else" && body.is_empty()) {
                    kept.push(Statement::Block(head, body));
                }
            }
            Statement::For { start, test, step, body } => {
                kept.push(Statement::For { start, test, step, body: tidied(body, used) });
            }
            other => kept.push(other),
        }
    }
    kept
}

pub struct Printer<'p> {
    pub text: String,
    /// The declarations that have become members of the frame.
    pub members: Vec<&'p Declaration>,
    /// Compilers warn about any other variable.
    read: FxHashSet<&'p str>,
}

impl<'p> Printer<'p> {
    pub fn print(body: &'p [Statement]) -> Printer<'p> {
        let mut printer =
            Printer { text: String::new(), members: Vec::new(), read: FxHashSet::default() };
        body.iter().for_each(|statement| printer.note_reads(statement));
        printer.block(body, 1);
        printer
    }

    fn note_reads(&mut self, statement: &'p Statement) {
        let parts = match statement {
            Statement::Line(line) => {
                let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
                let is_write = rest.starts_with("= ") || first.starts_with("++");
                vec![if is_write && identifiers(first).count() == 1 { rest } else { line }]
            }
            Statement::Declare(own) => own.value.as_deref().into_iter().collect(),
            Statement::Block(head, _) => vec![head.as_str()],
            Statement::For { start, test, .. } => vec![start.value.as_deref().unwrap_or(""), test],
            Statement::IfUsed(..) | Statement::Resume(_) => Vec::new(),
        };
        self.read.extend(parts.into_iter().flat_map(identifiers));
        statement.inner().iter().for_each(|inner| self.note_reads(inner));
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(["\t".repeat(depth).as_str(), line, "\n"]);
    }

    fn declared(&mut self, own: &'p Declaration, is_member: bool) -> String {
        let Declaration { ty, name, value, is_reference, is_assigned_later, .. } = own;
        self.members.extend(is_member.then_some(own));
        match (value, is_reference) {
            (None, _) if is_member && *is_assigned_later => String::new(),
            (None, _) if is_member => format!("{name} = {{}}"),
            (None, _) => format!("{ty} {name}{{}}"),
            (Some(value), _) if is_member => format!("{name} = {value}"),
            (Some(value), true) => format!("const {ty}& {name} = {value}"),
            (Some(value), _) => format!("{ty} {name} = {value}"),
        }
    }

    fn block(&mut self, body: &'p [Statement], depth: usize) {
        let before_call = body.iter().rposition(Statement::has_call).unwrap_or(0);
        for (index, statement) in body.iter().enumerate() {
            match statement {
                Statement::Line(line) => self.line(depth, line),
                Statement::Resume(label) => self.line(depth - 1, &format!("{label}:;")),
                Statement::Declare(own) => {
                    let line = self.declared(own, index < before_call);
                    if !line.is_empty() {
                        self.line(depth, &(line + ";"));
                    }
                    if !self.read.contains(&*own.name) {
                        self.line(depth, &format!("(void){};", own.name));
                    }
                }
                Statement::Block(head, inner) => self.braced(head, inner, depth),
                Statement::For { start, test, step, body } => {
                    let start = self.declared(start, statement.has_call());
                    let head = format!("for ({start}; {test}; {step})").replace("; )", ";)");
                    self.braced(&head, body, depth);
                }
                Statement::IfUsed(..) => unreachable!("the statements have been tidied"),
            }
        }
        // A member lets go of what it shares where a variable would have ended.
        let members = body[..before_call].iter().filter_map(Statement::declaration);
        for own in members.filter(|own| own.shares) {
            self.line(depth, &format!("{} = {{}};", own.name));
        }
    }

    fn braced(&mut self, head: &str, body: &'p [Statement], depth: usize) {
        if head == "else" {
            self.text.pop();
            self.text += " else {\n";
        } else if let [Statement::Line(only)] = body
            && only.len() + head.len() < 100
        {
            return self.line(depth, &format!("{head} {{ {only} }}"));
        } else {
            self.line(depth, format!("{head} {{").trim_start());
        }
        self.block(body, depth + 1);
        self.line(depth, "}");
    }
}
