//! Cuts any text into tokens, including those of other languages.

use std::ops::Range;
use std::sync::LazyLock;

use crate::diagnostic::{FileId, Span};
use crate::language::syntax::{Rule, spelling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// The word after a dot, which may be a reserved one.
    Part,
    /// Anything that starts with a digit, such as `1.5` or `8x8`.
    Number,
    Cell,
    Text,
    Mark,
    /// Text with no closing quote.
    OpenText,
    /// Text in single or curly quotes.
    ForeignText,
    ForeignComment,
    /// Characters that look like ours, such as a full-width comma.
    LookAlike,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    pub line: usize,
    pub starts_line: bool,
    /// The bytes of indentation of its line.
    pub indent: usize,
}

pub const RESERVED: [&str; 26] = [
    "after",
    "again",
    "along",
    "and",
    "at",
    "break",
    "continue",
    "def",
    "else",
    "false",
    "for",
    "if",
    "in",
    "let",
    "not",
    "or",
    "otherwise",
    "over",
    "print",
    "repeat",
    "return",
    "slide",
    "then",
    "true",
    "var",
    "while",
];

pub static KEYWORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let spellings = Rule::all_rules().iter().filter_map(|&rule| spelling(rule));
    RESERVED.into_iter().chain(spellings.filter(|word| word.starts_with(is_letter))).collect()
});

const OPERATOR_WORDS: [&str; 6] = ["and", "or", "in", "at", "over", "otherwise"];

/// The punctuation marks. Longer ones come first, so that they match before their prefixes.
const MARKS: [&str; 35] = [
    "===", "!==", "//=", "**=", "<<=", ">>=", "...", "..=", "..<", "==", "!=", "<=", ">=", "->",
    "=>", "=<", "<>", "..", "&&", "||", "++", "--", "<<", ">>", "**", "//", "+=", "-=", "*=", "/=",
    "%=", "|=", "&=", "^=", ":=",
];

/// A span with no file yet. The file is filled in once all the errors have been found.
pub fn span(bytes: Range<usize>) -> Span {
    Span::new(FileId::default(), bytes)
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Span {
        span(self.start..self.end())
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Part || self.kind == Kind::Word && !RESERVED.contains(&self.text)
    }

    /// Whether it can stand between two values.
    pub fn joins(&self) -> bool {
        match self.kind {
            Kind::Mark => {
                !self.opens() && !self.closes() && !matches!(self.text, ";" | "++" | "--")
            }
            Kind::Part => false,
            _ => OPERATOR_WORDS.contains(&self.text),
        }
    }

    pub fn is_value(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Text | Kind::Cell)
            || matches!(self.text, "true" | "false")
            || self.is_name()
    }

    pub fn ends_value(&self) -> bool {
        self.is_value() || self.closes()
    }
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Our spelling of a character that an input method or a word processor puts in its place.
pub fn plain_form(c: char) -> Option<String> {
    let plain = match c {
        '\u{FF01}'..='\u{FF5E}' => return char::from_u32(c as u32 - 0xFEE0).map(String::from),
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '‐' | '‑' | '–' | '—' | '−' => "-",
        '×' => "*",
        '÷' => "//",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '→' => "->",
        '…' | '‥' => "..",
        _ => return None,
    };
    Some(plain.to_owned())
}

pub fn lex(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line, mut line_start) = (0, 0, Some(0));
    let mut indent = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if c == '#' {
            at += line_length(rest);
        } else if c.is_whitespace()
            || matches!(c, '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}')
        {
            at += c.len_utf8();
            if c == '\n' {
                (line, line_start) = (line + 1, Some(at));
            }
        } else {
            let starts_line = line_start.is_some();
            indent = line_start.take().map_or(indent, |start| at - start);
            let (kind, length) = token(rest, c, tokens.last().filter(|_| !starts_line));
            let text = &rest[..length];
            tokens.push(Token { kind, text, start: at, line, starts_line, indent });
            line += text.matches('\n').count();
            at += length;
        }
    }
    tokens
}

fn line_length(rest: &str) -> usize {
    rest.find(['\n', '\r']).unwrap_or(rest.len())
}

fn run_of(rest: &str, belongs: impl Fn(char) -> bool) -> usize {
    rest.find(|c| !belongs(c)).unwrap_or(rest.len())
}

fn token(rest: &str, first: char, before: Option<&Token>) -> (Kind, usize) {
    let width = first.len_utf8();
    let up_to = |skip: usize, end: &str| rest[skip..].find(end).map(|at| skip + at + end.len());
    match first {
        '"' if rest.starts_with("\"\"\"") => {
            up_to(3, "\"\"\"").map_or((Kind::OpenText, rest.len()), |end| (Kind::Text, end))
        }
        '"' => text_length(rest).map_or_else(|| unclosed_text(rest), |end| (Kind::Text, end)),
        '\'' if rest.starts_with("'''") => (Kind::ForeignComment, up_to(3, "'''").unwrap_or(3)),
        '\'' | '‘' | '’' | '“' | '”' | '`' | '＂' => {
            let ends: &[char] = match first {
                '“' | '”' | '＂' => &['“', '”', '＂', '"'],
                _ => &['\'', '‘', '’', '`'],
            };
            let mut inside = rest.char_indices().skip(1).take_while(|(_, c)| *c != '\n');
            let end = inside.find(|(_, c)| ends.contains(c));
            end.map_or((Kind::Mark, width), |(at, c)| (Kind::ForeignText, at + c.len_utf8()))
        }
        '/' if rest.starts_with("/*") => {
            (Kind::ForeignComment, up_to(2, "*/").unwrap_or_else(|| line_length(rest)))
        }
        '/' if is_comment(rest, before) => (Kind::ForeignComment, line_length(rest)),
        '@' => (Kind::Cell, 1 + run_of(&rest[1..], is_letter)),
        '0'..='9' => {
            let whole = run_of(rest, is_letter);
            let fraction =
                rest[whole..].strip_prefix('.').map(|r| run_of(r, |c| c.is_ascii_digit()));
            (Kind::Number, whole + fraction.filter(|&digits| digits > 0).map_or(0, |n| n + 1))
        }
        _ if plain_form(first).is_some() && !first.is_alphabetic() => {
            (Kind::LookAlike, run_of(rest, |c| plain_form(c).is_some()))
        }
        _ if is_letter(first) && before.is_some_and(|before| before.text == ".") => {
            (Kind::Part, run_of(rest, is_letter))
        }
        _ if is_letter(first) => (Kind::Word, run_of(rest, is_letter)),
        _ => (Kind::Mark, MARKS.iter().find(|m| rest.starts_with(**m)).map_or(width, |m| m.len())),
    }
}

/// Whether `rest` starts with a `//` that is no division: it has no left side, or prose follows.
fn is_comment(rest: &str, before: Option<&Token>) -> bool {
    let Some(after) = rest.strip_prefix("//").filter(|after| !after.starts_with('=')) else {
        return false;
    };
    let mut words = after.split([' ', '\t']).filter(|word| !word.is_empty());
    let is_prose = |word: &str| word.chars().all(char::is_alphabetic) && !KEYWORDS.contains(&word);
    match (before, words.next(), words.next()) {
        (None, Some(word), _) => !word.starts_with(|c: char| c.is_ascii_digit() || c == '('),
        (Some(before), ..) if !before.ends_value() => true,
        (_, Some(one), Some(two)) => is_prose(one) && two.lines().next().is_some_and(is_prose),
        _ => before.is_none(),
    }
}

/// The length of the text at the start of `rest`, whose holes may have texts of their own.
fn text_length(rest: &str) -> Option<usize> {
    let mut open = Vec::new();
    let mut chars = rest.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        match (open.last(), c) {
            (_, '\n') => return None,
            (Some('"'), '\\') => drop(chars.next_if(|(_, next)| *next != '\n')),
            (Some('"'), '{') if chars.next_if(|(_, next)| *next == '{').is_some() => {}
            (Some('"'), '"') | (Some('{'), '}') => drop(open.pop()),
            (_, '"' | '{') => open.push(c),
            _ => {}
        }
        if open.is_empty() {
            return Some(at + 1);
        }
    }
    None
}

fn unclosed_text(rest: &str) -> (Kind, usize) {
    (Kind::OpenText, line_length(rest))
}
