//! Turns the trees of a plan into C++ statements.
//!
//! An expression becomes some statements and then a C++ expression for its value. A missing value
//! is a jump, and any other failure ends the program.
//!
//! - [`temporaries`] has the means to write statements, and [`constants`] types and literals.
//! - [`values`] has an arm for each operation. It leaves steps and branches to [`control`], and
//!   the rest to [`loops`], [`folds`], [`regions`], [`growth`], [`texts`] and [`calls`].
//! - [`variables`] binds names, and keeps the plan's caches.
//! - [`input`] reads the cases, with [`grids`] and [`moves`].

mod calls;
mod constants;
mod control;
mod folds;
mod grids;
mod growth;
mod input;
mod loops;
mod moves;
mod regions;
mod temporaries;
mod texts;
mod values;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::spelling::identifiers;
use super::statements::{Printer, Statement, tidied};
use crate::diagnostic::{Diagnostic, Span};
use crate::engines::plan::Plan;
use crate::ir::{Code, Entry, Input, Program, VarId};
pub use constants::code;
use temporaries::Cpp;

/// Some compilers take no more than 128 blocks inside one another.
const DEEPEST_BLOCK: usize = 120;

struct Writer<'p> {
    program: &'p Program,
    input: &'p Input,
    plan: &'p Plan,
    code: &'p Code,
    /// The input promises a board whose regions take no memory of their own.
    is_board_small: bool,
    names: Names,

    /// The statements of the innermost block so far.
    block: Vec<Statement>,
    /// The labels and caches that some statement refers to.
    used: FxHashSet<String>,
    globals: Vec<Statement>,
    /// The name of each global that has been declared, by its type and value.
    constants: FxHashMap<String, String>,

    vars: FxHashMap<VarId, String>,
    /// For a cell that is known to be on the board, the name of its place.
    places: FxHashMap<VarId, String>,
    /// For the key of a loop over a map, that map and the name of its entry.
    entries: FxHashMap<VarId, (VarId, String)>,
    /// The variables that some step assigns.
    assigned: FxHashSet<VarId>,
    caches: FxHashMap<usize, variables::Cache>,
    /// The caches that are sure to be filled, as nothing that they read can change.
    filled: Vec<String>,
    /// Where a missing value jumps to. With none, it ends the program.
    catcher: Option<String>,
    /// For the innermost `Scope`, the variable for its value and the label at its end.
    scope: (Option<String>, String),
    folds: Vec<folds::Fold>,
    calls: calls::Calls,

    /// The first construct that cannot be exported.
    refusal: Option<Diagnostic>,
}

/// The globals and functions of a program, ending with `answer_input`.
pub fn program<'p>(
    program: &'p Program,
    (input, run): (&'p Input, Entry),
    plan: &'p Plan,
    library: impl Iterator<Item = &'p str>,
) -> Result<String, Diagnostic> {
    let source = &program.code;
    let wanted = (source.vars.iter().map(|var| &var.name))
        .chain(source.functions.iter().map(|function| &function.name))
        .chain(source.pieces.all.iter().map(|piece| &piece.name));
    let mut writer = Writer {
        program,
        input,
        plan,
        code: &plan.code,
        is_board_small: super::prepare::promised_words(program, input).is_some(),
        names: Names::new(library, wanted.map(String::as_str)),
        block: Vec::new(),
        used: FxHashSet::default(),
        globals: Vec::new(),
        constants: FxHashMap::default(),
        vars: FxHashMap::default(),
        places: FxHashMap::default(),
        entries: FxHashMap::default(),
        assigned: assigned(&plan.code),
        caches: FxHashMap::default(),
        filled: Vec::new(),
        catcher: None,
        scope: Default::default(),
        folds: Vec::new(),
        calls: calls::Calls::default(),
        refusal: None,
    };
    writer.declare_lasting_caches();
    let functions = writer.cases(run);
    let frames = writer.frames();
    writer.finish(functions, frames, plan.code.entry(run).span)
}

fn assigned(code: &Code) -> FxHashSet<VarId> {
    let mut assigned = FxHashSet::default();
    for tree in code.trees() {
        tree.walk(&mut |expr| assigned.extend(expr.properties().writes));
    }
    assigned
}

impl Writer<'_> {
    fn finish(
        mut self,
        functions: Vec<(String, Vec<Statement>)>,
        frames: Vec<calls::Frame>,
        run: Span,
    ) -> Result<String, Diagnostic> {
        let [mut declarations, mut structs, mut bodies]: [String; 3] = Default::default();
        let mut tidy = |body, span| {
            let body = tidied(body, &self.used);
            if body.iter().any(|statement| statement.depth() > DEEPEST_BLOCK) {
                let error = Diagnostic::error("cannot-export", "this is nested too deeply for C++");
                let help = "split it into steps, and name their values with `var`";
                self.refusal.get_or_insert(error.at(span, "in this rule").help(help));
            }
            body
        };
        for mut frame in frames {
            frame.body = tidy(std::mem::take(&mut frame.body), frame.span);
            frame.print([&mut declarations, &mut structs, &mut bodies]);
        }
        for (name, body) in functions {
            let body = tidy(body, run);
            bodies += &format!("\nvoid {name}() {{\n{}}}\n", Printer::print(&body).text);
        }
        let mut text: String = declarations + &structs + &bodies;
        // A loop may not look at its items, and clang++ warns of a constant that nothing uses.
        let mut mentioned: FxHashSet<String> = identifiers(&text).map(String::from).collect();
        let mut globals = Vec::new();
        for global in tidied(self.globals, &self.used).into_iter().rev() {
            let Statement::Line(line) = global else { unreachable!("each global is one line") };
            let heading = line.strip_prefix("const ").and_then(|rest| rest.split(" = ").next());
            if heading
                .and_then(|own| own.rsplit(' ').next())
                .is_none_or(|name| mentioned.contains(name))
            {
                mentioned.extend(identifiers(&line).map(String::from));
                globals.push(line + "\n");
            }
        }
        text.insert_str(0, &globals.into_iter().rev().collect::<String>());
        self.refusal.map_or(Ok(text), Err)
    }
}
