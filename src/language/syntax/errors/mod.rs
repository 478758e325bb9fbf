//! Explains why a text does not parse. None of this runs on a text that does.
//!
//! Foreign characters are reported and mended first. Then each declaration is parsed on its own,
//! and a statement that fails is explained and blanked out, so that the next can be found.

mod brackets;
mod characters;
mod expected;
mod guesses;
mod habits;
mod layout;
mod patterns;
mod recover;
mod site;
mod texts;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::{Grammar, Rule, lexer, nesting};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::support::{limits, sort};
pub use layout::DECLARATIONS;
use lexer::{Kind, Token, lex};
pub use patterns::no_groups;
pub use recover::{declaration_at, finish_line, mend};
use site::ErrorSite;

/// Where the parser gave up, and what it would have taken there.
struct Failure {
    at: usize,
    expected: Vec<Rule>,
}

fn failure(root: Rule, text: &str) -> Option<Failure> {
    // Mending a text can uncover brackets that were hidden in quotes or comments.
    if let Err(error) = nesting::check(text, FileId::default()) {
        return Some(Failure { at: error.labels[0].0.start as usize, expected: Vec::new() });
    }
    let error = Grammar::parse(root, text).err()?;
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    Some(Failure { at, expected })
}

/// Explains why a text does not parse as `root`. There is always at least one error.
pub fn explain(root: Rule, text: &str, file: FileId) -> Vec<Diagnostic> {
    if let Some(error) = characters::colour_code(text) {
        return without_repeats(vec![error], text, file);
    }
    let (mut errors, mended) = characters::mend(text);
    let parts = match root {
        Rule::file => layout::declarations(&lex(&mended), mended.len()),
        _ => std::iter::once(0..mended.len()).collect(),
    };
    let mut found = 0;
    for part in parts {
        let own = explain_part(root, mended[part.clone()].to_owned());
        found += own.len();
        errors.extend(own.into_iter().map(|error| shift_spans(error, part.start)));
        if found >= limits::ERRORS {
            break;
        }
    }
    if errors.is_empty() {
        let tokens = lex(text);
        let failure = failure(root, text).unwrap_or(Failure { at: 0, expected: Vec::new() });
        errors.push(expected::explain(&ErrorSite::new(root, text, &tokens, failure)));
    }
    without_repeats(errors, text, file)
}

fn explain_part(root: Rule, mut text: String) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    while let Some(failure) = failure(root, &text).filter(|_| errors.len() < limits::ERRORS) {
        let tokens = lex(&text);
        let open_text = tokens.iter().find(|token| token.kind == Kind::OpenText);
        // After an unmatched quote or bracket, any further error would be a guess.
        if let Some(error) = open_text
            .map(|token| texts::unclosed(token, &text))
            .or_else(|| brackets::unclosed(&tokens))
        {
            errors.push(error);
            break;
        }
        let site = ErrorSite::new(root, &text, &tokens, failure);
        errors.push(diagnose(&site));
        let rest = site.without_statement();
        if rest == text || root != Rule::file || !brackets::are_balanced(&tokens) {
            break;
        }
        text = rest;
    }
    errors
}

fn diagnose(site: &ErrorSite) -> Diagnostic {
    texts::explain(site)
        .or_else(|| brackets::stray(site))
        .or_else(|| patterns::explain(site))
        .or_else(|| habits::explain(site))
        .or_else(|| guesses::explain(site))
        .unwrap_or_else(|| expected::explain(site))
}

fn shift_spans(mut error: Diagnostic, offset: usize) -> Diagnostic {
    for (span, _) in &mut error.labels {
        span.start += offset as u32;
        span.end += offset as u32;
    }
    error
}

/// Keeps one error for a line, and one for each reserved word that is used as a name.
fn without_repeats(errors: Vec<Diagnostic>, text: &str, file: FileId) -> Vec<Diagnostic> {
    let mut kept: Vec<(usize, Diagnostic)> = Vec::new();
    for mut error in errors {
        for (span, _) in &mut error.labels {
            let whole = |at: u32| (at as usize..).find(|&at| text.is_char_boundary(at));
            *span = Span::new(file, whole(span.start).unwrap_or(0)..whole(span.end).unwrap_or(0));
        }
        let line = text[..error.labels[0].0.start as usize].matches('\n').count();
        let is_repeated = |(other_line, other): &(usize, Diagnostic)| {
            *other_line == line || error.code == "reserved-word" && other.message == error.message
        };
        if !kept.iter().any(is_repeated) {
            kept.push((line, error));
        }
    }
    sort::by_key(&mut kept, |(line, _)| *line);
    kept.into_iter().map(|(_, error)| error).take(limits::ERRORS).collect()
}

/// Recognises a judge's input, or a program, that was given where the rules belong.
pub fn not_rules(text: &str, file: FileId) -> Option<Diagnostic> {
    let head = &text[..(0..=text.len().min(4096)).rfind(|&at| text.is_char_boundary(at))?];
    let tokens = lex(head);
    let first = tokens.first()?;
    let has = |test: &dyn Fn(&Token) -> bool| tokens.iter().any(test);
    let has_structure = has(&|token| matches!(token.text, "{" | "="));
    let has_rules = has(&|token| {
        token.kind == Kind::Text || token.text != "end" && lexer::KEYWORDS.contains(&token.text)
    });
    // One line of words is more likely a misspelt declaration.
    let is_data =
        first.kind == Kind::Number || !has_rules && has(&|token| token.line != first.line);
    let (message, label) = if head.contains('\0') {
        ("this is not a rule file", "it is not text")
    } else if head
        .lines()
        .any(|line| line.starts_with("#include") || line.starts_with("import sys"))
    {
        ("this looks like a solution in another language", "a rule file starts with a declaration")
    } else if is_data && !has_structure {
        (
            "this looks like a puzzle's input, not like rules",
            "a rule file starts with a declaration",
        )
    } else {
        return None;
    };
    Some(
        Diagnostic::error("not-rules", message)
            .at(Span::new(file, first.start..first.end()), label)
            .help("the rules come first and the input second: `gridrule run RULES INPUT`"),
    )
}
