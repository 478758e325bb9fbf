//! What can be learnt from the rules before any case is made.
//!
//! - [`bounds`]: what is promised of the sizes that the input does not write.
//! - [`keys`]: the promises about a list that can be kept item by item.
//! - [`distance`]: how far a promise is from holding, and [`influence`] what it depends on.
//! - [`motifs`]: the file's patterns, in a form that can be drawn.

pub mod bounds;
mod distance;
mod influence;
mod keys;
pub mod motifs;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::draft::allowed::Allowed;
use super::draft::{Length, Meaning};
use crate::engines::backend::Backend;
use crate::engines::plan::Plan;
use crate::ir::{
    Code, Effects, Entry, Expr, Grid, Input, InputKind, InputStep, Item, Layout, Many, Op, Program,
    Repeat, Role, Sides, Term, Text, Type, Value, VarId, all_steps, symbol,
};
use crate::support::sort;
use bounds::{Bound, bounds};
use distance::distance;
use influence::influences;
use keys::{Key, conditions, keys, tests_each};
use motifs::{Motif, motifs};

/// These stand in for words that the rules do not mention.
const OTHER_WORDS: [&str; 6] = ["a", "b", "ab", "ba", "abc", "level"];

pub struct Survey<'s> {
    pub program: &'s Program,
    pub input: &'s Input,
    /// Runs the program's entries, and those that are added here.
    pub probes: Backend,
    pub promises: HashMap<Entry, Promise>,
    /// The rules ask for a puzzle's only solution. Next to no random case has just one.
    pub needs_recipe: bool,
    pub motifs: Vec<Motif>,
    pub words: Vec<Text>,
    /// Whole lines: each of the words, and then some with several.
    pub lines: Vec<Text>,
    pub bounds: Vec<Bound>,
    /// The variables that each `in` depends on.
    pub domains: HashMap<Entry, Vec<VarId>>,
    /// For each list whose count is just a name, that name.
    pub counters: HashMap<VarId, VarId>,
    sides: BTreeSet<VarId>,
    lengths: HashMap<Entry, Length>,
    /// By the list, or by the first list of a `repeat`.
    demands: HashMap<VarId, Demands>,
    pieces: Option<Allowed>,
    /// The codes to draw from for a grid of characters that has no promise.
    characters: Allowed,
}

/// What later promises ask of the items of a list, or of the turns of a `repeat`.
#[derive(Clone, Default)]
pub struct Demands {
    pub keys: Vec<Key>,
    /// Each must hold when the lists have just one item.
    pub tests: Vec<Entry>,
}

pub struct Promise {
    pub distance: Entry,
    /// The variables that it depends on.
    pub influences: BTreeSet<VarId>,
    /// Regions that the promise counts or compares, where an edit is likely to matter.
    pub suspects: Vec<Entry>,
    /// The promise is about single numbers and nothing else.
    pub is_numeric: bool,
}

/// Visits the whole of every `def` and entry.
pub fn walk_all<'c>(code: &'c Code, mut visit: impl FnMut(&'c Expr)) {
    let bodies = code.functions.iter().map(|function| &function.body);
    bodies.chain(&code.entries).for_each(|tree| tree.walk(&mut visit));
}

/// Whether it can be worked out on its own once a case is loaded.
pub fn is_closed(expr: &Expr, code: &Code) -> bool {
    let is_known = |var: &VarId| {
        *var == VarId::BOARD || matches!(code.var(*var).role, Role::Input | Role::State)
    };
    let effects = Effects::of(expr, code);
    effects.writes.is_empty() && effects.reads.keys().all(is_known)
}

impl<'s> Survey<'s> {
    pub fn new(backend: &'s Backend, input: &'s Input) -> Self {
        let program = &*backend.program;
        let mut code = program.code.clone();
        let reads = |entry| Effects::of(program.code.entry(entry), &program.code).reads.into_keys();
        let mut sizes: Vec<Entry> = program.board.into_iter().flat_map(Sides::each).collect();
        let (mut promises, mut domains) = (HashMap::new(), HashMap::new());
        let mut counts: Vec<(Entry, Vec<VarId>)> = Vec::new();
        for step in all_steps(&input.steps) {
            match &step.kind {
                InputKind::Require(entry) => {
                    promises.insert(*entry, promise(*entry, input, program, &mut code));
                }
                InputKind::Grid(_) => sizes.extend(step.measures()),
                InputKind::Repeat(repeat) => {
                    counts.extend(repeat.count.map(|count| (count, step.targets())));
                }
                _ => {}
            }
            for read in step.reads() {
                if let Many::Counted(count) = read.many {
                    counts.push((count, Vec::from_iter(read.target)));
                }
                if let Item::Cell(domain) | Item::Number(Some(domain)) = &read.item {
                    domains.insert(domain.values, reads(domain.values).collect());
                }
            }
        }
        let mut counters = HashMap::new();
        for (count, lists) in &counts {
            if let Op::Var(counter) = *program.code.entry(*count).op() {
                counters.extend(lists.iter().map(|&list| (list, counter)));
            }
        }
        let bounds = bounds(&input.steps, &BTreeSet::new(), &mut code);
        let mut demands = HashMap::new();
        add_demands(&input.steps, &program.code, &mut code, &mut demands);
        let numbers = |entry| reads(entry).filter(|&var| program.code.var(var).ty == Type::Int);
        let length =
            |(count, _)| (count, numbers(count).next_back().map_or(Length::Fixed, Length::Follows));
        let words = words(&program.code);
        let motifs = motifs(&program.code, &mut code);
        let pieces = &program.code.pieces;
        Self {
            program,
            input,
            probes: Backend { plan: Some(Arc::new(Plan::new(&code))), ..backend.clone() },
            promises,
            needs_recipe: program.code.has(|op| *op == Op::Only),
            motifs,
            lines: lines(&words),
            words,
            sides: sort::gathered(sizes.into_iter().flat_map(numbers)),
            lengths: counts.into_iter().map(length).collect(),
            bounds,
            domains,
            counters,
            demands,
            pieces: Allowed::new(pieces.all.iter().map(|piece| piece.codes.clone()))
                .filter(|_| pieces.are_declared()),
            characters: characters(&program.code),
        }
    }

    pub fn length(&self, count: Option<Entry>) -> Length {
        count.map_or(Length::Free, |count| self.lengths[&count])
    }

    pub fn demands(&self, list: VarId) -> Option<&Demands> {
        self.demands.get(&list)
    }

    /// What the single number that is read into `var` is used for.
    pub fn meaning(&self, var: VarId) -> Meaning {
        if self.sides.contains(&var) {
            Meaning::Side
        } else if self.lengths.values().any(|&length| length == Length::Follows(var)) {
            Meaning::Count
        } else {
            Meaning::Number
        }
    }

    /// The codes that can be written in a grid, among those that its `in` promises. For a named
    /// grid of words, they are places in its list of words.
    pub fn alphabet(&self, grid: &Grid, promised: Option<Allowed>) -> Option<Allowed> {
        match (&grid.words, grid.target) {
            (Some(Item::Choice(choices)), None) => {
                return Allowed::new(choices.iter().map(|(_, code)| code.as_int()..=code.as_int()));
            }
            (Some(Item::Choice(choices)), _) => {
                return Allowed::new([0..=choices.len() as i64 - 1]);
            }
            (Some(_), _) => return Allowed::new([0..=self.words.len() as i64 - 1]),
            (None, _) => {}
        }
        let pieces = self.pieces.as_ref().filter(|_| grid.target.is_none());
        let codes = match (promised, pieces) {
            (Some(promised), Some(pieces)) => promised.within(pieces)?,
            (Some(promised), None) => promised,
            (None, Some(pieces)) => pieces.clone(),
            (None, None) if grid.symbols => self.characters.clone(),
            (None, None) => Allowed::range(0..=9),
        };
        let visible = [symbol::of_char('!')..=symbol::LEAST_NUMBER - 1];
        let numbers =
            if grid.layout == Layout::Spaced { symbol::LEAST_NUMBER..=i64::MAX } else { 0..=9 };
        codes.within(&Allowed::new(visible.into_iter().chain([numbers]))?)
    }
}

/// Adds what the promises among these steps ask of the lists among them.
fn add_demands(
    steps: &[InputStep],
    code: &Code,
    probes: &mut Code,
    demands: &mut HashMap<VarId, Demands>,
) {
    for (index, step) in steps.iter().enumerate() {
        let promises = steps[index..].iter().filter_map(|later| match later.kind {
            InputKind::Require(promise) => Some(code.entry(promise)),
            _ => None,
        });
        let conditions: Vec<&Expr> = promises.flat_map(conditions).collect();
        let later = all_steps(&steps[index..]);
        let only_reads = later.iter().all(|step| {
            matches!(
                step.kind,
                InputKind::Line(_)
                    | InputKind::Repeat(_)
                    | InputKind::If(_)
                    | InputKind::Require(_)
            )
        });
        let is_settled = |var: &VarId| match code.var(*var).role {
            Role::Input => later.iter().all(|step| !step.targets().contains(var)),
            _ => only_reads,
        };
        let mut tests = |lists: &[VarId]| {
            let tests = conditions.iter().filter(|test| tests_each(test, lists, is_settled, code));
            tests.map(|&test| probes.add_entry(test.clone())).collect()
        };
        for list in step.reads().iter().filter_map(|read| read.target) {
            demands.insert(list, Demands { keys: Vec::new(), tests: tests(&[list]) });
        }
        match &step.kind {
            InputKind::Repeat(repeat @ Repeat { lists, .. }) => {
                let own = Demands {
                    keys: keys(repeat, &conditions, code),
                    tests: tests(&step.targets()),
                };
                demands.extend(lists.first().map(|list| (list.var, own)));
                add_demands(&repeat.steps, code, probes, demands);
            }
            InputKind::If(branching) => {
                branching
                    .arms
                    .iter()
                    .for_each(|arm| add_demands(&arm.steps, code, probes, demands));
            }
            _ => {}
        }
    }
}

fn promise(entry: Entry, input: &Input, program: &Program, code: &mut Code) -> Promise {
    let condition = code.entry(entry).clone();
    let mut suspects = Vec::new();
    condition.walk(&mut |expr| match expr.term() {
        Term::Len(counted) | Term::NonEmpty(counted) | Term::Groups { region: counted, .. }
            if is_closed(counted, code) =>
        {
            match &counted.ty {
                Type::Region => suspects.push(counted.clone()),
                ty if ty.is_matches() => {
                    suspects.push(counted.clone().then(Term::Covered, Type::Region))
                }
                _ => {}
            }
        }
        Term::Compare { left, right, .. } if left.ty == Type::Region && is_closed(expr, code) => {
            suspects.extend([(left, right), (right, left)].map(|(one, other)| {
                one.clone().with(Term::Difference, other.clone(), Type::Region)
            }));
        }
        _ => {}
    });
    let is_numeric = Effects::of(&condition, code).reads.keys().all(|&var| {
        let var = code.var(var);
        var.role == Role::Input && var.ty == Type::Int
    });
    let distance = distance(&condition, code);
    Promise {
        distance: code.add_entry(distance),
        influences: influences(&condition, input, program),
        suspects: suspects.into_iter().map(|region| code.add_entry(region)).collect(),
        is_numeric,
    }
}

/// The words that the rules compare with, and a few more.
fn words(code: &Code) -> Vec<Text> {
    let mut words: Vec<Text> = OTHER_WORDS.map(Text::from).into();
    let mut add = |expr: &Expr| {
        if let Some(Value::Text(word)) = expr.as_const()
            && !word.is_empty()
            && !word.contains(|c: char| c.is_whitespace() || c == ',')
            && !words.contains(word)
        {
            words.push(word.clone());
        }
    };
    walk_all(code, |expr| {
        if matches!(expr.op(), Op::Compare(_) | Op::Contains) {
            expr.walk(&mut add);
        }
    });
    words
}

fn lines(words: &[Text]) -> Vec<Text> {
    let runs = (1..=4).flat_map(|length| words.windows(length));
    runs.map(|run| run.iter().map(|word| &**word).collect::<Vec<_>>().join(" ").into()).collect()
}

/// The characters that the rules mention; digits if they take cells as numbers; else letters.
fn characters(code: &Code) -> Allowed {
    let (mut mentioned, mut has_numbers) = (BTreeSet::new(), false);
    walk_all(code, |expr| {
        has_numbers |= *expr.op() == Op::Number;
        mentioned.extend(expr.as_int().filter(|_| expr.ty == Type::Symbol));
    });
    if has_numbers {
        mentioned.extend(0..=9);
    } else if mentioned.is_empty() {
        mentioned.extend(('a'..='e').map(symbol::of_char));
    }
    if mentioned.len() == 1 {
        let is_dot = mentioned.contains(&symbol::of_char('.'));
        mentioned.insert(symbol::of_char(if is_dot { '#' } else { '.' }));
    }
    Allowed::new(mentioned.into_iter().map(|code| code..=code)).expect("there are at least two")
}
