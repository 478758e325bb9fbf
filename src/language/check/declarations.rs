//! Merges a file with those it extends, by the rules of `override`.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, FileId, Span, nearest};
use crate::ir::{Coordinates, Moment, Naming};
use crate::language::syntax::ast::{self, InputKind, InputStep, Item, ItemKind, Name, Read};
use crate::support::limits;

/// What a top-level name was declared as.
#[derive(Clone, Copy)]
pub enum Declared<'a> {
    Option,
    Piece,
    Def(&'a ast::Def),
    Var(&'a Name, &'a ast::Expr),
    Input,
}

pub struct Declarations<'a> {
    pub doc: &'a str,
    /// The items in force, ancestors first. An override stands where the original stood.
    pub items: Vec<&'a Item>,
    pub names: HashMap<&'a str, (Declared<'a>, Span)>,
    /// The most distant file that declares each name, even if that was overridden. Files more
    /// distant still do not see the name, so a child cannot shadow its parent's built-ins.
    first_declared: HashMap<&'a str, FileId>,
    /// How `run` asks for cells to be printed.
    pub printed: Coordinates,
    /// Each `coordinates`, even if it was overridden, ancestors first.
    namings: Vec<(Naming, Span)>,
    /// Where the item for each slot is in `items`; for `when` rules, the first of them.
    places: HashMap<Slot<'a>, usize>,
}

/// What an item declares. Two items with the same slot conflict, unless one overrides the other or
/// they are `when` rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot<'a> {
    Named(&'static str, &'a str),
    Single(&'static str),
    When(Moment),
}

fn slot(item: &Item) -> Option<Slot<'_>> {
    Some(match &item.kind {
        ItemKind::Option(option) => Slot::Named("option", &option.name.text),
        ItemKind::Def(def) => Slot::Named("def", &def.name.text),
        ItemKind::Var(name, _) => Slot::Named("var", &name.text),
        ItemKind::Move(rule) => Slot::Named("move", &rule.name.text),
        ItemKind::Generate(name, _) => Slot::Named("generate", &name.text),
        ItemKind::Board(..) => Slot::Single("board"),
        ItemKind::Pieces(_) => Slot::Single("pieces"),
        ItemKind::Coordinates(_) => Slot::Single("coordinates"),
        ItemKind::Position(_) => Slot::Single("position"),
        ItemKind::Estimate(_) => Slot::Single("estimate"),
        ItemKind::Prefer(name, _) => Slot::Named("prefer", &name.text),
        ItemKind::Players(..) => Slot::Single("players"),
        ItemKind::Setup(_) => Slot::Single("setup"),
        ItemKind::Input(_) => Slot::Single("input"),
        ItemKind::Run(..) => Slot::Single("run"),
        ItemKind::Finally(_) => Slot::Single("finally"),
        ItemKind::Accept(_) => Slot::Single("accept"),
        ItemKind::When(when) => Slot::When(when.moment),
        ItemKind::Extends(..) | ItemKind::Require(_) | ItemKind::Test(_) => return None,
    })
}

impl Slot<'_> {
    fn keyword(&self, item: &Item) -> &'static str {
        match (self, &item.kind) {
            (_, ItemKind::Move(rule)) if rule.is_chance => "chance",
            (Slot::Named(keyword, _) | Slot::Single(keyword), _) => keyword,
            (Slot::When(_), _) => "when",
        }
    }

    fn describe(&self) -> String {
        match self {
            Slot::Named(keyword, name) => format!("`{keyword} {name}`"),
            Slot::Single(keyword) => format!("`{keyword}`"),
            Slot::When(Moment::Moved) => "`when moved`".to_owned(),
            Slot::When(Moment::Stuck) => "`when stuck`".to_owned(),
            Slot::When(Moment::AllStuck) => "`when all stuck`".to_owned(),
        }
    }
}

impl<'a> Declarations<'a> {
    pub fn gather(files: &'a [ast::File]) -> (Self, Vec<Diagnostic>) {
        let mut errors = Vec::new();
        let mut all = Self {
            doc: &files[0].doc,
            items: Vec::new(),
            names: HashMap::new(),
            first_declared: HashMap::new(),
            printed: Coordinates::default(),
            namings: Vec::new(),
            places: HashMap::new(),
        };
        let items = files.iter().rev().flat_map(|file| &file.items);
        let defs = items.clone().filter_map(|item| match &item.kind {
            ItemKind::Def(def) => Some(&*def.name.text),
            _ => None,
        });
        let defs: HashSet<&str> = defs.collect();
        let mut pieces = items.clone().filter_map(|item| match &item.kind {
            ItemKind::Pieces(pieces) => Some(&pieces[..]),
            _ => None,
        });
        let pieces = pieces.next_back().unwrap_or_default();
        let declared_by = |item| declared_by(item, pieces, &|name| defs.contains(name));
        for item in items {
            if let ItemKind::Coordinates(naming) = item.kind {
                all.namings.push((naming, item.span));
            }
            for (name, _) in declared_by(item) {
                all.first_declared.entry(&name.text).or_insert(name.span.file);
            }
            errors.extend(all.place(item, errors.len() < limits::ERRORS).err());
        }
        for (name, declared) in all.items.iter().flat_map(|item| declared_by(item)) {
            match (all.names.get(name.text.as_str()), declared) {
                (None, _) => drop(all.names.insert(&name.text, (declared, name.span))),
                (Some((Declared::Option, _)), Declared::Input) => {}
                (Some((Declared::Input, _)), Declared::Option) => {
                    all.names.insert(&name.text, (declared, name.span));
                }
                (Some(&(_, first)), _) => errors.push(
                    twice(&format!("`{}`", name.text), name.span, first).help("rename one of them"),
                ),
            }
        }
        let printed =
            all.one(|kind| if let ItemKind::Run(own, _) = kind { Some(*own) } else { None });
        all.printed = printed.map(|(_, printed)| printed).unwrap_or_default();
        (all, errors)
    }

    /// Adds an item, or puts it in place of the one that it overrides. Looking for a misspelling is
    /// slow, so `may_guess` is true only if the error would be shown.
    fn place(&mut self, item: &'a Item, may_guess: bool) -> Result<(), Diagnostic> {
        let Some(own) = slot(item) else { return self.place_without_slot(item) };
        let is_rival = |other: &&Item| slot(other).is_some_and(|slot| slot == own);
        let inherited = |other: &&Item| other.span.file != item.span.file;
        let rival = self.places.get(&own).copied();
        self.places.entry(own).or_insert(self.items.len());
        match (rival, item.overrides, &own) {
            (None, None, _) | (_, None, Slot::When(_)) => self.items.push(item),
            (None, Some(word), _) => {
                self.items.push(item);
                return Err(self.nothing_to_override(&own, word, may_guess));
            }
            (Some(_), Some(_), Slot::When(_)) => {
                self.items.retain(|other| !(is_rival(other) && inherited(other)));
                self.items.push(item);
                let items = self.items.iter().enumerate().rev();
                self.places = items.filter_map(|(at, item)| Some((slot(item)?, at))).collect();
            }
            (Some(at), overrides, _) => {
                let first = std::mem::replace(&mut self.items[at], item);
                let error = twice(&own.describe(), item.keyword, first.keyword);
                if !inherited(&first) {
                    return Err(error.help("keep one of them"));
                } else if overrides.is_none() {
                    let fix = Some(format!("override {}", own.keyword(item)));
                    return Err(error.help("to replace it, write `override` before it").fix(fix));
                }
            }
        }
        Ok(())
    }

    fn place_without_slot(&mut self, item: &'a Item) -> Result<(), Diagnostic> {
        let extends = |other: &Item| matches!(other.kind, ItemKind::Extends(..));
        let is_rival = |other: &&&Item| extends(other) && other.span.file == item.span.file;
        if extends(item)
            && let Some(first) = self.items.iter().find(is_rival)
        {
            return Err(twice("`extends`", item.keyword, first.keyword)
                .help("a file extends one other, which may extend a third"));
        }
        // A parent's tests are left out, as they describe the parent and not the variant.
        if !matches!(item.kind, ItemKind::Test(_)) || item.span.file == FileId(0) {
            self.items.push(item);
        }
        item.overrides.map_or(Ok(()), |word| {
            Err(Diagnostic::error("override", "this cannot be overridden")
                .at(word, "nothing is replaced")
                .help("remove `override`"))
        })
    }

    fn nothing_to_override(&self, own: &Slot, word: Span, may_guess: bool) -> Diagnostic {
        let items = if may_guess { &self.items[..] } else { &[] };
        let others: Vec<String> = items.iter().filter_map(|i| Some(slot(i)?.describe())).collect();
        let help = match nearest(&own.describe(), others.iter().map(String::as_str)) {
            Some(near) => format!("did you mean {near}? If it is new, remove `override`"),
            None => "remove `override`, or add the `extends` that brings it in".to_owned(),
        };
        Diagnostic::error("override", format!("there is no {} to override", own.describe()))
            .at(word, "no extended file has one")
            .help(help)
    }

    /// The declaration that `name` means in `file`.
    pub fn lookup(&self, name: &str, file: FileId) -> Option<(Declared<'a>, Span)> {
        self.names.get(name).copied().filter(|_| self.first_declared[name] >= file)
    }

    /// How `file` names cells, and where that is declared. A variant does not rename its parent's.
    pub fn naming(&self, file: FileId) -> (Naming, Span) {
        self.namings.iter().rfind(|(_, span)| span.file >= file).copied().unwrap_or_default()
    }

    pub fn has_namings(&self) -> bool {
        !self.namings.is_empty()
    }

    pub fn is_def(&self, name: &str) -> bool {
        matches!(self.names.get(name), Some((Declared::Def(_), _)))
    }

    /// What `pick` makes of each item that it accepts.
    pub fn each<T>(&self, pick: impl Fn(&'a ItemKind) -> Option<T>) -> Vec<(&'a Item, T)> {
        self.items.iter().filter_map(|item| Some((*item, pick(&item.kind)?))).collect()
    }

    pub fn one<T>(&self, pick: impl Fn(&'a ItemKind) -> Option<T>) -> Option<(&'a Item, T)> {
        self.each(pick).pop()
    }

    pub fn board(&self) -> Option<(&'a Item, &'a ast::Board)> {
        self.one(|kind| if let ItemKind::Board(board) = kind { Some(board) } else { None })
    }

    pub fn input(&self) -> Option<(&'a Item, &'a [InputStep])> {
        self.whole_input().map(|(item, input)| (item, &input.steps[..]))
    }

    pub fn whole_input(&self) -> Option<(&'a Item, &'a ast::Input)> {
        self.one(|kind| if let ItemKind::Input(input) = kind { Some(input) } else { None })
    }

    /// Each `extends`, with the settings after its `with`.
    pub fn extensions(&self) -> Vec<(&'a Item, &'a Vec<ast::Setting>)> {
        self.each(|kind| if let ItemKind::Extends(_, with) = kind { Some(with) } else { None })
    }

    pub fn moves(&self) -> Vec<(&'a Item, &'a ast::Move)> {
        self.each(|kind| if let ItemKind::Move(rule) = kind { Some(rule) } else { None })
    }
}

pub fn twice(what: &str, again: Span, first: Span) -> Diagnostic {
    Diagnostic::error("declared-twice", format!("{what} is declared twice"))
        .at(again, "again here")
        .at(first, "first here")
}

/// Whether some of the players are among the pieces, in which case they all have to be.
pub fn are_pieces(players: &[Name], pieces: &[ast::Setting]) -> bool {
    players.iter().any(|player| pieces.iter().any(|(piece, _)| piece.text == player.text))
}

/// Whether `item` declares something that `other` does too, without replacing it.
pub fn clashes(item: &Item, other: &Item) -> bool {
    let names = |item| declared_by(item, &[], &|_| false).into_iter().map(|(name, _)| &name.text);
    let has_same_slot = slot(item).is_some_and(|own| slot(other) == Some(own));
    match item.overrides {
        Some(_) if has_same_slot => false,
        None if has_same_slot => !matches!(item.kind, ItemKind::When(_)),
        _ => names(item).any(|name| names(other).any(|theirs| theirs == name)),
    }
}

/// `pieces` are those in force.
fn declared_by<'a>(
    item: &'a Item,
    pieces: &[ast::Setting],
    is_def: &dyn Fn(&str) -> bool,
) -> Vec<(&'a Name, Declared<'a>)> {
    match &item.kind {
        ItemKind::Players(players, kinds) => {
            let own = if are_pieces(players, pieces) { &[] } else { &players[..] };
            let names = own.iter().chain(kinds.iter().map(|(name, _)| name));
            names.map(|name| (name, Declared::Piece)).collect()
        }
        ItemKind::Option(option) => vec![(&option.name, Declared::Option)],
        ItemKind::Def(def) => vec![(&def.name, Declared::Def(def))],
        ItemKind::Var(name, value) => vec![(name, Declared::Var(name, value))],
        ItemKind::Pieces(pieces) => {
            pieces.iter().map(|(name, _)| (name, Declared::Piece)).collect()
        }
        ItemKind::Input(input) => {
            names_read(&input.steps, is_def).into_iter().map(|n| (n, Declared::Input)).collect()
        }
        _ => Vec::new(),
    }
}

/// The names that these steps of an `input` block read.
pub fn read_by(steps: &[InputStep]) -> Vec<&Name> {
    names_read(steps, &|_| false)
}

/// The same, without the `def`s that an `if` calls. A name that several branches of one `if` read
/// is listed once.
pub fn names_read<'s>(steps: &'s [InputStep], is_def: &dyn Fn(&str) -> bool) -> Vec<&'s Name> {
    let mut names = Vec::new();
    for step in steps {
        match &step.kind {
            InputKind::Reads(reads) => names.extend(reads.iter().flat_map(Read::names)),
            InputKind::Grid(grid) => names.extend(&grid.name),
            InputKind::Repeat(ast::Repeat { name: Some(name), .. }) => names.push(name),
            InputKind::Repeat(repeat) => names.extend(names_read(&repeat.steps, is_def)),
            InputKind::If(branching) if step.as_step(is_def).is_none() => {
                names.extend(branching.tag.iter().flat_map(Read::names));
                let mut earlier = HashSet::new();
                for (_, steps) in &branching.arms {
                    let own = names_read(steps, is_def);
                    // Only its first mention is shared with an earlier branch.
                    names.extend(own.iter().filter(|name| !earlier.remove(&name.text)));
                    earlier.extend(own.iter().map(|name| &name.text));
                }
            }
            _ => {}
        }
    }
    names
}
