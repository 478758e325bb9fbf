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

/// The bytes to replace, and what could replace them. The nearest names come first.
pub fn complete(
    file: RuleFile,
    loader: &dyn Loader,
    offset: usize,
) -> (Range<usize>, Vec<Completion>) {
    let text = &file.text;
    let word = text[..offset].trim_end_matches(is_letter).len()
        ..text.len() - text[offset..].trim_start_matches(is_letter).len();
    if text.len() > limits::FILE_BYTES
        || text[word.start..offset].starts_with(|c: char| c.is_ascii_digit())
    {
        return (word, Vec::new());
    }
    // A keyword with nothing after it does not yet count as the start of a declaration.
    let line = text[..word.start].rfind('\n').map_or(0, |end| end + 1);
    let opens =
        text[line..word.start].strip_suffix(' ').is_some_and(|own| DECLARATIONS.contains(&own));
    let start = if opens { line } else { declaration_at(text, word.start).start };
    let before = &text[start..word.start];
    let tokens = lex(before);
    let (last, gap) = (tokens.last(), &before[tokens.last().map_or(0, Token::end)..]);
    let keyword = tokens.iter().map(|token| token.text).find(|&word| word != "override");
    let depth: isize =
        tokens.iter().map(|own| isize::from(own.opens()) - isize::from(own.closes())).sum();
    let is_in_hole = |text: &str| text.rfind('{') > text.rfind('}') && !text.starts_with("\"\"\"");
    let offers = match last {
        _ if gap.rsplit('\n').next().is_some_and(|line| line.contains('#')) => Vec::new(),
        Some(open)
            if open.kind == Kind::OpenText && gap.is_empty() && keyword == Some("extends") =>
        {
            let files = built_in::all().map(|file| plain(file.name())).collect();
            return (start + open.start + 1..word.end, files);
        }
        Some(open) if open.kind == Kind::OpenText && gap.is_empty() && !is_in_hole(open.text) => {
            Vec::new()
        }
        _ if keyword.is_none()
            || depth <= 0 && gap.ends_with('\n') && !last.is_some_and(Token::joins) =>
        {
            DECLARATIONS.map(plain).into()
        }
        _ if keyword == Some("coordinates") => {
            Habit::WORDS.iter().map(|(word, _)| plain(word)).collect()
        }
        Some(Token { text: "when", .. }) if depth == 0 => {
            ["moved", "stuck", "all"].map(plain).into()
        }
        _ => {
            let finished =
                RuleFile { name: file.name.clone(), text: finish_line(text, word.clone(), CURSOR) };
            let analysis = Analysis::new(finished, loader);
            let follows_dot = before.ends_with('.') && !before.ends_with("..");
            let sort = Some(if follows_dot { Sort::Part } else { Sort::Local });
            let near = analysis.examined.index.offers.iter();
            let mut offers: Vec<_> = near.map(|(name, ty)| typed(name, sort, Some(ty))).collect();
            let is_setting = matches!(keyword, Some("extends" | "test"))
                && depth == 0
                && last.is_some_and(|last| matches!(last.text, "with" | ","));
            if is_setting {
                offers.extend(
                    analysis.top_level_names().filter(|own| own.sort == Some(Sort::Option)),
                );
            } else if follows_dot && offers.is_empty() {
                offers.extend(ANY_MEMBERS.split(' ').map(|word| typed(word, sort, None)));
            } else if !follows_dot {
                offers.extend(analysis.top_level_names());
                offers.extend(built_ins());
                offers.extend(keywords(keyword.unwrap_or_default(), depth > 0).map(plain));
            }
            offers
        }
    };
    let mut seen = HashSet::new();
    let is_new = |own: &Completion| {
        own.word != CURSOR
            && own.word != "_"
            && !own.word.contains(' ')
            && !own.word.is_empty()
            && seen.insert(own.word.clone())
    };
    (word, offers.into_iter().filter(is_new).collect())
}

impl Analysis {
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

fn keywords(declaration: &str, is_in_brackets: bool) -> impl Iterator<Item = &'static str> {
    let own =
        IN_DECLARATIONS.iter().find(|(word, _)| *word == declaration).map(|(_, words)| *words);
    let lists = own.into_iter().chain(is_in_brackets.then_some(IN_BLOCKS)).chain([IN_VALUES]);
    lists.flat_map(|words| words.split(' '))
}
