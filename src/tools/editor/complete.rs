//! The words that could stand at the cursor.

use std::collections::HashSet;
use std::ops::Range;

use super::names::built_in_sort;
use super::{Analysis, Sort, hover};
use crate::ir::{Habit, Type};
use crate::language::check::{CURSOR, Loader, RuleFile, Symbol};
use crate::language::syntax::lexer::{Kind, Token, is_letter, lex};
use crate::language::syntax::{DECLARATIONS, declaration_at, finish_line};
use crate::language::{built_in, prelude};
use crate::support::limits;

const IN_VALUES: &str = "after along and at else false for if in not or otherwise over then true";
const IN_BLOCKS: &str =
    "again break continue del let print repeat return slide through toward var while";
const IN_READS: &str = "as by cases end exactly flat grid joined json line of optional packed require until word words";
/// For a value whose type is not known, such as a parameter of a `def` that nothing calls yet.
const ANY_MEMBERS: &str = "row col name start end direction length cells";
/// The further keywords of some declarations.
const IN_DECLARATIONS: [(&str, &str); 10] = [
    ("accept", IN_READS),
    ("board", "by drawn hex unless without"),
    ("chance", "as weight"),
    ("extends", "with"),
    ("generate", "some"),
    ("input", IN_READS),
    ("move", "as"),
    ("players", "with"),
    ("test", "expect grid input output play result with"),
    ("when", "all by draw loses most moved pass stuck wins"),
];

pub struct Completion {
    pub word: String,
    /// `None` for a keyword or a file.
    pub sort: Option<Sort>,
    /// Its type, or how it is called.
    pub detail: String,
    pub help: String,
}

fn plain(word: &str) -> Completion {
    Completion { word: word.to_owned(), sort: None, detail: String::new(), help: String::new() }
}

fn typed(word: &str, sort: Option<Sort>, ty: Option<&Type>) -> Completion {
    let detail = ty.filter(|ty| **ty != Type::Unknown).map(Type::to_string).unwrap_or_default();
    Completion { sort, detail, ..plain(word) }
}

/// What kind of word belongs at the cursor.
enum Wanted {
    Nothing,
    /// The name of a file, which starts at this byte.
    File(usize),
    OneOf(Vec<&'static str>),
    Option,
    Member,
    /// Any name in scope, or one of these keywords.
    Name(Vec<&'static str>),
}

/// Judges by the tokens of the declaration that come before the word at `at`.
fn wanted(text: &str, at: usize) -> Wanted {
    // A keyword with nothing after it does not yet count as the start of a declaration.
    let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let opens = text[line..at].strip_suffix(' ').is_some_and(|own| DECLARATIONS.contains(&own));
    let start = if opens { line } else { declaration_at(text, at).start };
    let tokens = lex(&text[start..at]);
    let gap = &text[start + tokens.last().map_or(0, Token::end)..at];
    if gap.rsplit('\n').next().is_some_and(|line| line.contains('#')) {
        return Wanted::Nothing;
    }
    let keyword = tokens.iter().map(|token| token.text).find(|&word| word != "override");
    let (Some(keyword), Some(last)) = (keyword, tokens.last()) else {
        return Wanted::OneOf(DECLARATIONS.into());
    };
    let count = |test: &dyn Fn(&Token) -> bool| tokens.iter().filter(|token| test(token)).count();
    let is_outside = count(&|own| own.opens()) <= count(&|own| own.closes());
    let is_in_braces = count(&|own| own.text == "{") > count(&|own| own.text == "}");
    let is_in_text = last.kind == Kind::OpenText && gap.is_empty();
    let is_in_hole =
        last.text.rfind('{') > last.text.rfind('}') && !last.text.starts_with("\"\"\"");
    match (keyword, last.text) {
        ("extends", _) if is_in_text => Wanted::File(start + last.start + 1),
        _ if is_in_text && !is_in_hole => Wanted::Nothing,
        _ if is_outside && gap.ends_with('\n') && !last.joins() => {
            Wanted::OneOf(DECLARATIONS.into())
        }
        ("coordinates", _) => Wanted::OneOf(Habit::WORDS.iter().map(|(word, _)| *word).collect()),
        ("when", "when") => Wanted::OneOf(vec!["moved", "stuck", "all"]),
        ("extends" | "test", "with" | ",") if is_outside => Wanted::Option,
        _ if text[..at].ends_with('.') && !text[..at].ends_with("..") => Wanted::Member,
        _ => Wanted::Name(keywords(keyword, is_in_braces).collect()),
    }
}

/// The bytes to replace, and what could replace them. The nearest names come first.
pub fn complete(
    file: RuleFile,
    loader: &dyn Loader,
    offset: usize,
) -> (Range<usize>, Vec<Completion>) {
    let text = &file.text;
    let mut word = text[..offset].trim_end_matches(is_letter).len()
        ..text.len() - text[offset..].trim_start_matches(is_letter).len();
    if text.len() > limits::FILE_BYTES
        || text[word.start..offset].starts_with(|c: char| c.is_ascii_digit())
    {
        return (word, Vec::new());
    }
    let analyse = || {
        let text = finish_line(text, word.clone(), CURSOR);
        Analysis::new(RuleFile { name: file.name.clone(), text }, loader)
    };
    let mut offers: Vec<Completion> = match wanted(text, word.start) {
        Wanted::Nothing => Vec::new(),
        Wanted::File(start) => {
            word.start = start;
            built_in::all().map(|file| plain(file.name())).collect()
        }
        Wanted::OneOf(words) => words.into_iter().map(plain).collect(),
        Wanted::Option => {
            analyse().top_level_names().filter(|own| own.sort == Some(Sort::Option)).collect()
        }
        Wanted::Member => match analyse().at_cursor(Sort::Part) {
            members if !members.is_empty() => members,
            _ => ANY_MEMBERS.split(' ').map(|word| typed(word, Some(Sort::Part), None)).collect(),
        },
        Wanted::Name(keywords) => {
            let analysis = analyse();
            let names =
                analysis.at_cursor(Sort::Local).into_iter().chain(analysis.top_level_names());
            names.chain(built_ins()).chain(keywords.into_iter().map(plain)).collect()
        }
    };
    // The checker has names of its own, which no file can spell.
    let mut seen = HashSet::from([CURSOR, "_", ""].map(String::from));
    offers.retain(|own| !own.word.contains(' ') && seen.insert(own.word.clone()));
    (word, offers)
}

impl Analysis {
    fn at_cursor(&self, sort: Sort) -> Vec<Completion> {
        let offers = self.examined.index.offers.iter();
        offers.map(|(name, ty)| typed(name, Some(sort), Some(ty))).collect()
    }

    fn top_level_names(&self) -> impl Iterator<Item = Completion> {
        self.names.all.iter().filter_map(|name| match (&name.symbol, name.declares) {
            (Some(Symbol::Global(word) | Symbol::Move(word)), sort @ Some(_)) => {
                Some(typed(word, sort, name.types.first()))
            }
            _ => None,
        })
    }
}

fn built_ins() -> impl Iterator<Item = Completion> {
    prelude::rows().map(|row| Completion {
        sort: Some(built_in_sort(row)),
        detail: if row.parameters.is_empty() { String::new() } else { row.usage() },
        help: hover::manual(row).join(" "),
        ..plain(row.name)
    })
}

fn keywords(declaration: &str, is_in_braces: bool) -> impl Iterator<Item = &'static str> {
    let own =
        IN_DECLARATIONS.iter().find(|(word, _)| *word == declaration).map(|(_, words)| *words);
    let lists = own.into_iter().chain(is_in_braces.then_some(IN_BLOCKS)).chain([IN_VALUES]);
    lists.flat_map(|words| words.split(' '))
}
