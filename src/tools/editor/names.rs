//! Every name that is written in a file and those that it extends, with what it means.
//!
//! The checker says what the names that it has met mean. The grammar settles declarations, moves
//! and labels. The few that are left lie in code that an error kept the checker from.

use std::collections::HashMap;

use pest::iterators::Pair;

use crate::diagnostic::{FileId, Span};
use crate::ir::Type;
use crate::language::check::{Examined, Symbol};
use crate::language::prelude;
use crate::language::syntax::{Rule, parse_pairs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A `def` with parameters.
    Function,
    /// A `def` with none, a top-level `var`, or what the input reads.
    Value,
    Option,
    Piece,
    Move,
    Local,
    Part,
    BuiltInFunction,
    BuiltInValue,
}

pub struct Name {
    pub span: Span,
    pub symbol: Option<Symbol>,
    /// What it declares, if this is a declaration.
    pub declares: Option<Sort>,
    pub types: Vec<Type>,
    /// With its arguments.
    pub whole: Span,
    /// Whether it follows a dot.
    is_member: bool,
    /// The top-level declaration that it stands in.
    pub item: Span,
}

pub struct Names {
    /// In order.
    pub all: Vec<Name>,
    /// The places in `all` that declare each symbol, from the file itself to its furthest ancestor.
    declarations: HashMap<Symbol, Vec<usize>>,
}

impl Names {
    pub fn of(examined: &Examined) -> Names {
        let mut all = Vec::new();
        for (file, text) in (0..).map(FileId).zip(examined.mended.texts()) {
            for item in parse_pairs(text, file).into_iter().flat_map(Pair::into_inner) {
                Walk { examined, all: &mut all, item: span_of(&item, file) }
                    .visit(item, [Rule::file; 2]);
            }
        }
        let mut names = Names { all, declarations: HashMap::new() };
        names.follow_locals();
        for (place, name) in
            names.all.iter().enumerate().filter(|(_, name)| name.declares.is_some())
        {
            name.symbol
                .iter()
                .for_each(|own| names.declarations.entry(own.clone()).or_default().push(place));
        }
        names.guess_the_rest(examined);
        names
    }

    /// A local may be another view of something else: a value in a `repeat` becomes a list or a
    /// part of a record, and `finally` sees a `var` as a list.
    fn follow_locals(&mut self) {
        for place in 0..self.all.len() {
            while let Some(Symbol::Local(declared)) = self.all[place].symbol
                && let Some(meant) = self.starting_at(declared).and_then(|own| own.symbol.clone())
                && meant != Symbol::Local(declared)
            {
                self.all[place].symbol = Some(meant);
            }
        }
    }

    /// Takes the nearest local of that spelling in the same declaration, or else a top-level name.
    fn guess_the_rest(&mut self, examined: &Examined) {
        let text = |name: &Name| examined.mended.slice(name.span);
        let mut locals: HashMap<(Span, &str), Vec<Span>> = HashMap::new();
        for name in self.all.iter().filter(|name| name.declares == Some(Sort::Local)) {
            locals.entry((name.item, text(name))).or_default().push(name.span);
        }
        let pieces = self.all.iter().filter(|name| name.declares == Some(Sort::Piece));
        let kinds: Vec<Symbol> = pieces.filter_map(|name| name.symbol.clone()).collect();
        for name in self.all.iter_mut().filter(|name| name.symbol.is_none()) {
            let word = text(name);
            let declared =
                |symbol: Symbol| self.declarations.contains_key(&symbol).then_some(symbol);
            let global = || declared(Symbol::Global(word.to_owned()));
            name.symbol = if name.is_member {
                let is_kind = |symbol: &Symbol| kinds.contains(symbol);
                declared(Symbol::Part(word.to_owned()))
                    .or(global().filter(is_kind))
                    .or(Some(Symbol::Member))
            } else if let Some(own) = locals.get(&(name.item, word)) {
                let earlier = own.partition_point(|&span| span < name.span);
                Some(Symbol::Local(own[earlier.saturating_sub(1)]))
            } else {
                global().or(prelude::names().any(|own| own == word).then_some(Symbol::BuiltIn))
            };
        }
    }

    fn starting_at(&self, span: Span) -> Option<&Name> {
        Some(&self.all[self.all.binary_search_by_key(&span, |name| name.span).ok()?])
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = &Name> {
        self.all.iter().filter(move |name| name.span.file == file)
    }

    /// The name that the cursor is in, or just after.
    pub fn at(&self, offset: usize) -> Option<&Name> {
        self.in_file(super::OWN)
            .find(|name| (name.span.start..=name.span.end).contains(&(offset as u32)))
    }

    /// The one in force comes first.
    pub fn declarations(&self, symbol: &Symbol) -> impl Iterator<Item = &Name> {
        self.declarations.get(symbol).into_iter().flatten().map(|&place| &self.all[place])
    }

    pub fn sort(&self, name: &Name, word: &str) -> Option<Sort> {
        Some(match name.symbol.as_ref()? {
            Symbol::BuiltIn => built_in_sort(built_in(name, word)?),
            Symbol::Member | Symbol::Part(_) => Sort::Part,
            symbol => self.declarations(symbol).next()?.declares?,
        })
    }
}

/// A value and a function may have one name.
pub fn built_in(name: &Name, word: &str) -> Option<&'static prelude::Row> {
    let rows = || prelude::rows().filter(|row| row.name == word);
    rows().find(|row| row.parameters.is_empty() == (name.whole == name.span)).or(rows().next())
}

pub fn built_in_sort(row: &prelude::Row) -> Sort {
    if row.parameters.is_empty() { Sort::BuiltInValue } else { Sort::BuiltInFunction }
}

pub fn span_of(pair: &Pair<Rule>, file: FileId) -> Span {
    Span::new(file, pair.as_span().start()..pair.as_span().end())
}

struct Walk<'w> {
    examined: &'w Examined,
    all: &'w mut Vec<Name>,
    item: Span,
}

impl Walk<'_> {
    /// `above` has the rules of its parent and its grandparent.
    fn visit(&mut self, pair: Pair<Rule>, above: [Rule; 2]) {
        // The `with` of `players` declares its names, and any other sets them.
        let rule = match (pair.as_rule(), above[0]) {
            (Rule::settings, Rule::players) => Rule::pieces,
            (rule, _) => rule,
        };
        let has_parameters = pair.clone().into_inner().any(|child| child.as_rule() == Rule::params);
        for child in pair.into_inner() {
            match child.as_rule() {
                Rule::name | Rule::label | Rule::part_name => {
                    self.add(&child, [rule, above[0]], has_parameters);
                }
                _ => self.visit(child, [rule, above[0]]),
            }
        }
    }

    fn add(&mut self, pair: &Pair<Rule>, above: [Rule; 2], has_parameters: bool) {
        let (span, word) = (span_of(pair, self.item.file), pair.as_str().to_owned());
        let mention = self.examined.index.mentions.get(&span);
        let global = |sort| (Some(Symbol::Global(word.clone())), sort);
        let (symbol, declares) = match above {
            _ if word == "_" => return,
            [Rule::def, _] if has_parameters => global(Some(Sort::Function)),
            [Rule::def | Rule::global, _] => global(Some(Sort::Value)),
            [Rule::option, _] => global(Some(Sort::Option)),
            [Rule::players, _] | [Rule::setting, Rule::pieces] => global(Some(Sort::Piece)),
            [Rule::setting, Rule::settings] => global(None),
            [Rule::move_rule, _] => (Some(Symbol::Move(word)), Some(Sort::Move)),
            [Rule::moment | Rule::prefer | Rule::logged_move, _] => {
                (Some(Symbol::Move(word)), None)
            }
            [Rule::named_part, outer] => {
                (Some(Symbol::Part(word)), (outer == Rule::record).then_some(Sort::Part))
            }
            [Rule::binder | Rule::params | Rule::choice | Rule::some | Rule::most, _]
            | [Rule::function | Rule::setting, _] => (Some(Symbol::Local(span)), Some(Sort::Local)),
            _ => {
                let sort = mention.filter(|own| own.declares).map(|own| match own.symbol {
                    Symbol::Global(_) => Sort::Value,
                    Symbol::Part(_) => Sort::Part,
                    _ => Sort::Local,
                });
                (mention.map(|own| own.symbol.clone()), sort)
            }
        };
        let (types, whole) =
            mention.map_or((Vec::new(), span), |own| (own.types.clone(), own.whole));
        let is_member = above[0] == Rule::member;
        self.all.push(Name { span, symbol, declares, types, whole, is_member, item: self.item });
    }
}
