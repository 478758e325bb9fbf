//! Turns a parse failure into plain words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::tokens::spelling;
use crate::diagnostic::{Diagnostic, FileId, Span, listed};

pub fn explain(error: &Error<Rule>, text: &str, file: FileId) -> Diagnostic {
    let at = match error.location {
        InputLocation::Pos(at) | InputLocation::Span((at, _)) => at,
    };
    let found = token_at(&text[at..]);
    let span = Span::new(file, at..at + found.len());
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Diagnostic::error("limit", "this is nested too deeply")
            .at(span, "here")
            .help("give the inner part a name with `def`");
    };
    let mut expected: Vec<String> = Vec::new();
    for wording in positives.iter().filter_map(|rule| wording(*rule)) {
        if !expected.contains(&wording) {
            expected.push(wording);
        }
    }
    let found = match found {
        "" if at == text.len() => "the end of the file".to_owned(),
        "" => "the end of the line".to_owned(),
        token => format!("`{token}`"),
    };
    Diagnostic::error("syntax", format!("I did not expect {found} here"))
        .at(span, "this does not fit")
        .help(format!("what could stand here is {}", listed(expected, "or")))
}

fn token_at(rest: &str) -> &str {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    match rest.chars().next() {
        None | Some('\n') => "",
        Some(c) if is_word(c) => &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())],
        Some(c) => &rest[..c.len_utf8()],
    }
}

fn wording(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::name | Rule::binder | Rule::setting | Rule::choice | Rule::read => "a name",
        Rule::expr | Rule::entry | Rule::number | Rule::size => "a value",
        Rule::text | Rule::long_text => "text in quotes",
        Rule::line_end => "a new line",
        Rule::item => "a declaration such as `def`, `pieces`, `input` or `run`",
        Rule::action => "a step",
        Rule::op_add => "an operator",
        Rule::atom => "a piece or region to match",
        Rule::moment => "`moved`, `stuck` or `all stuck`",
        Rule::outcome => "`mover wins`, `mover loses`, `draw` or `pass`",
        other => return spelling(other).map(|token| format!("`{token}`")),
    };
    Some(words.to_owned())
}
