//! Turns syntax trees into a checked [`Program`]. It resolves names, infers types, settles options
//! and follows `extends`. Each file here adds the methods for one part of the language to
//! `Checker`.
//!
//! - Files: `load` follows `extends`, `declarations` merges them, and `blame` points errors back at
//!   the variant. `examine` and `index` serve editors, and `single_tests` tests that set options.
//! - Declarations: `program` is one pass over them all. It calls `options`, `pieces`, `form`,
//!   `input`, `input_order`, `accept`, `game`, `moves`, `hints`, `scripts` for tests, and
//!   `recipes`.
//! - Steps: `steps`, `assignments` and `writes`.
//! - Expressions: `exprs` hands each to `names`, `defs`, `operators`, `comparisons`, `collections`,
//!   `records`, `parts` or `patterns`.
//! - Types: `typing` says which convert, and `convert` does it. `build` makes trees with variables.
//! - Built-ins: `built_in_values` and `built_in_calls` have an arm for each, and `functions`
//!   applies a function that is given to one. The work is in:
//!   - `reductions`, `collection_functions`, `keys`, `maps` and `sequences` for collections;
//!   - `geometric`, `rearranging` and `blocks` for shapes and the board;
//!   - `searches`, `routes` and `fillings` for searches, and `history` for `seen`.
//! - What is written out in plainer terms for the engines: `kinds`, `holes`, and `layers` with
//!   `places`.

mod accept;
mod assignments;
mod blame;
mod blocks;
mod build;
mod built_in_calls;
mod built_in_values;
mod collection_functions;
mod collections;
mod comparisons;
mod convert;
mod declarations;
mod defs;
mod examine;
mod exprs;
mod fillings;
mod form;
mod functions;
mod game;
mod geometric;
mod hints;
mod history;
mod holes;
mod index;
mod input;
mod input_order;
mod keys;
mod kinds;
mod layers;
mod load;
mod maps;
mod moves;
mod names;
mod operators;
mod options;
mod parts;
mod patterns;
mod pieces;
mod places;
mod program;
mod rearranging;
mod recipes;
mod records;
mod reductions;
mod routes;
mod scripts;
mod searches;
mod sequences;
mod single_tests;
mod steps;
mod typing;
mod writes;

use std::collections::{HashMap, HashSet};

pub use examine::Examined;
pub use index::{CURSOR, Index, Symbol};
pub use load::{Loader, RuleFile};
pub use options::UNMET_REQUIREMENT;
pub use single_tests::SingleTests;

use crate::diagnostic::{Diagnostic, FileId, Sources, Span};
use crate::ir::{Code, Expr, OptionInfo, Program, Type, VarId};
use crate::language::lint::{self, Usage};
use crate::support::{limits, sort};
use declarations::Declarations;

/// What to compile, besides the rule file itself.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Options by name, with their values as `--set` takes them.
    pub settings: &'a [(String, String)],
    /// An expression to check as if it stood in `run`.
    pub query: Option<&'a str>,
}

/// Why rules could not be compiled.
#[derive(Debug)]
pub struct Rejected {
    pub sources: Sources,
    pub errors: Vec<Diagnostic>,
}

/// How often a file is checked, at most, before its types must have stopped widening.
const PASSES: usize = 12;

pub fn compile(root: RuleFile, loader: &dyn Loader, request: Request) -> Result<Program, Rejected> {
    compile_file(root, loader, request, false)
}

/// Compiles as [`compile`] does, and also fills in [`Program::warnings`], which takes longer.
pub fn compile_with_warnings(
    root: RuleFile,
    loader: &dyn Loader,
    request: Request,
) -> Result<Program, Rejected> {
    compile_file(root, loader, request, true)
}

fn compile_file(
    root: RuleFile,
    loader: &dyn Loader,
    request: Request,
    warns: bool,
) -> Result<Program, Rejected> {
    let mut sources = Sources::default();
    crate::support::stack::roomy(|| compile_into(&mut sources, root, loader, request, warns))
        .map_err(|errors| Rejected { sources, errors })
}

fn compile_into(
    sources: &mut Sources,
    root: RuleFile,
    loader: &dyn Loader,
    request: Request,
    warns: bool,
) -> Result<Program, Vec<Diagnostic>> {
    let files = load::with_ancestors(root, loader, sources)?;
    check_files(sources, &files, request, warns, &mut Findings::default())
}

/// What checking a whole file finds out that still holds when its options change.
#[derive(Clone, Default)]
struct Findings {
    /// The widest type that each inferred declaration has needed so far.
    widened: HashMap<InferenceKey, Type>,
    used_names: HashSet<String>,
    /// It is filled in if it is there, even after an error.
    index: Option<Index>,
}

/// Checks parsed files. It starts from `findings`, and leaves its own there if it succeeds.
fn check_files(
    sources: &mut Sources,
    files: &[crate::language::syntax::ast::File],
    request: Request,
    warns: bool,
    findings: &mut Findings,
) -> Result<Program, Vec<Diagnostic>> {
    let query = request.query.map(|text| {
        let file = sources.add("expression".to_owned(), text.to_owned());
        crate::language::syntax::parse_expression(text, file)
    });
    let query = query.transpose().map_err(|error| vec![error])?;
    let (declarations, declaration_errors) = Declarations::gather(files);

    // A `var` or a recursive `def` may turn out wider than its first value: then check again.
    let mut widened = std::mem::take(&mut findings.widened);
    for pass in 1.. {
        let mut checker = Checker::new(sources, &declarations, widened);
        checker.errors.clone_from(&declaration_errors);
        checker.usage.names.clone_from(&findings.used_names);
        checker.index = findings.index.as_ref().map(|_| Index::default());
        let mut program = checker.program(request.settings, query.as_ref());
        findings.index = checker.index.take();
        match checker.last_widened {
            None if checker.errors.is_empty() => {
                let usage = checker.usage;
                (findings.widened, findings.used_names) = (checker.widened, usage.names.clone());
                program.sources = std::mem::take(sources);
                if warns {
                    program.warnings = lint::warnings(&program, &declarations.items, &usage);
                    blame::point_at_variant(&mut program.warnings, &files[0], &program.sources);
                }
                return Ok(program);
            }
            None => {
                let mut errors = in_file_order(checker.errors);
                // Looking for a misspelling among all the names is slow, so it is done in one more
                // pass, for just the errors that are shown.
                let unknown = errors.iter().filter(|error| error.code == "unknown-name");
                let shown: HashSet<Span> = unknown.map(|error| error.labels[0].0).collect();
                if !shown.is_empty() {
                    let mut checker = Checker::new(sources, &declarations, checker.widened);
                    (checker.errors, checker.needs_suggestion) = (declaration_errors, shown);
                    checker.program(request.settings, query.as_ref());
                    errors = in_file_order(checker.errors);
                }
                blame::point_at_variant(&mut errors, &files[0], sources);
                return Err(errors);
            }
            Some(span) if pass == PASSES => return Err(vec![typing::never_settles(span)]),
            Some(_) => widened = checker.widened,
        }
    }
    unreachable!("the last pass returns")
}

/// Sorts errors by their place, drops repeats, and keeps no more than are shown.
fn in_file_order(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let place = |error: &Diagnostic| error.labels.first().map(|(span, _)| *span);
    sort::by_key(&mut errors, place);
    errors.dedup_by_key(|error| {
        (place(error), error.code, place(error).is_none().then(|| error.message.clone()))
    });
    // One wrong declaration is one mistake, however often its name is used.
    let mut causes = HashSet::new();
    errors.retain(|error| {
        let [used, declared] = [0, 1].map(|index| error.labels.get(index).map(|(span, _)| *span));
        let is_overridden =
            used.zip(declared).is_some_and(|(used, declared)| declared.file < used.file);
        let may_repeat = is_overridden
            || error.code == "unknown-name"
            || error.code == "too-early" && declared.is_some();
        !may_repeat || causes.insert((error.message.clone(), declared))
    });
    errors.truncate(limits::ERRORS);
    errors
}

/// Identifies a declaration whose type is inferred: its span, and the argument types of the `def`
/// that it stands in, since a `def` is checked once for each list of them.
type InferenceKey = (Span, Vec<Type>);

struct Checker<'a> {
    sources: &'a Sources,
    declarations: &'a Declarations<'a>,
    code: Code,
    errors: Vec<Diagnostic>,
    options: Vec<OptionInfo>,
    /// What each top-level name other than a `def` stands for, once that is known.
    globals: HashMap<String, Expr>,
    usage: Usage,
    index: Option<Index>,
    /// Names that were assigned to with no declaration, which has been reported.
    undeclared: HashSet<String>,
    /// Where each `let` or `var` step so far has declared a name, in or out of scope.
    past_locals: HashMap<String, Vec<Span>>,
    /// The unknown names whose errors will be shown, and so are worth a search for a near spelling.
    needs_suggestion: HashSet<Span>,
    expressions_checked: usize,
    /// Top-level `var`s whose first value has been checked, or is being checked.
    first_values: HashMap<String, Option<(VarId, Expr)>>,
    /// Each `def` that has been checked, for each list of argument types.
    instances: HashMap<InferenceKey, defs::Instance>,
    /// The calls that led to the `def` being checked.
    calls: Vec<Span>,
    widened: HashMap<InferenceKey, Type>,
    /// A declaration that has widened in this pass, which means that another pass is needed.
    last_widened: Option<Span>,
    /// All that is left to check is the `def`s that nothing calls.
    only_unused_left: bool,
    remembered: Vec<history::Remembered>,
    frame: Frame,
}

/// The `def`, move or block being checked.
#[derive(Default)]
struct Frame {
    file: FileId,
    locals: Vec<Local>,
    argument_types: Vec<Type>,
    /// Some type here would be different if the types of the arguments were known.
    has_guessed: bool,
    /// The `def` whose value a `return` gives.
    returns: Option<Span>,
    may_return: bool,
    in_loop: bool,
    /// It is an `input json` or an `accept json` block.
    reads_json: bool,
    /// The index of the first local that may be assigned to. Earlier ones lie outside the innermost
    /// `after`, which could not undo a change to them.
    first_assignable: usize,
}

struct Local {
    name: String,
    var: VarId,
    mutable: bool,
}

impl<'a> Checker<'a> {
    fn new(
        sources: &'a Sources,
        declarations: &'a Declarations<'a>,
        widened: HashMap<InferenceKey, Type>,
    ) -> Self {
        Self {
            sources,
            declarations,
            code: Code::default(),
            errors: Vec::new(),
            options: Vec::new(),
            globals: HashMap::new(),
            usage: Usage::default(),
            index: None,
            undeclared: HashSet::new(),
            past_locals: HashMap::new(),
            needs_suggestion: HashSet::new(),
            expressions_checked: 0,
            first_values: HashMap::new(),
            instances: HashMap::new(),
            calls: Vec::new(),
            widened,
            last_widened: None,
            only_unused_left: false,
            remembered: Vec::new(),
            frame: Frame::default(),
        }
    }

    /// Records an error and returns `None`. Throughout the checker, `None` means that any error has
    /// been reported already, so the caller adds none.
    fn fail<T>(&mut self, mut error: Diagnostic) -> Option<T> {
        if error.code == "type" && self.frame.has_guessed {
            return None;
        }
        let depends_on_arguments = error.code == "type" && !self.frame.argument_types.is_empty();
        if let Some(&call) = self.calls.last().filter(|_| depends_on_arguments) {
            error = error.at(call, "with the arguments of this call");
        }
        self.errors.push(error);
        None
    }

    fn report(&mut self, error: Diagnostic) {
        self.fail::<()>(error);
    }

    /// Checks something that stands at the top level of the file that holds `span`.
    fn top_level<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer =
            std::mem::replace(&mut self.frame, Frame { file: span.file, ..Frame::default() });
        let checked = check(self);
        self.frame = outer;
        checked
    }

    /// Runs `check`, and then forgets the locals that it has declared.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.locals.len();
        let checked = check(self);
        self.frame.locals.truncate(outer);
        checked
    }

    fn source(&self, span: Span) -> &'a str {
        self.sources.slice(span)
    }
}
