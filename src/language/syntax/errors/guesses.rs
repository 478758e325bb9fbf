//! Explanations that are tested by changing one word and parsing again.

use super::layout::DECLARATIONS;
use super::lexer::{KEYWORDS, RESERVED, Token};
use super::site::ErrorSite;
use crate::diagnostic::Diagnostic;
use crate::support::sort;

/// Words of other languages, and ours for each.
const SYNONYMS: [(&[&str], &[&str]); 11] = [
    (&["fn", "func", "function", "define", "void", "const", "let"], &["def"]),
    (&["const", "val", "auto"], &["let"]),
    (&["int", "long", "bool"], &["var"]),
    (&["import", "include", "use"], &["extends"]),
    (&["main", "output"], &["run"]),
    (&["assert"], &["expect", "require"]),
    (&["foreach"], &["for"]),
    (&["echo", "puts", "println", "printf"], &["print"]),
    (&["x", "X", "*", ","], &["by"]),
    (&["to"], &[".."]),
    (&["of", "from"], &["in"]),
];

/// How many tokens before the error may be to blame for it.
const REACH: usize = 8;

pub fn explain(site: &ErrorSite) -> Option<Diagnostic> {
    let (taken, _) = site.parsed_and_rest();
    let suspects: Vec<&Token> =
        site.found().into_iter().chain(taken.iter().rev().take(REACH)).collect();
    misplaced(site)
        .or_else(|| suspects.iter().find_map(|token| other_word(site, token)))
        .or_else(|| suspects.iter().take(2).find_map(|token| reserved(site, token)))
}

fn other_word(site: &ErrorSite, token: &Token) -> Option<Diagnostic> {
    let synonyms = SYNONYMS.iter().filter(|(theirs, _)| theirs.contains(&token.text));
    let mut synonyms = synonyms.flat_map(|(_, ours)| ours.iter());
    if let Some(ours) = synonyms.find(|ours| site.is_mended_by(token, &format!(" {ours} "))) {
        return Some(
            Diagnostic::error("syntax", format!("I expected `{ours}` here, not `{}`", token.text))
                .at(token.span(), format!("write `{ours}`"))
                .help(super::expected::usage(ours, site).map_or_else(
                    || format!("replace `{}` with `{ours}`", token.text),
                    |(_, example)| format!("for example {example}"),
                ))
                .fix(site.is_mended_by(token, ours).then_some(*ours)),
        );
    }
    if !token.is_name() || !(2..=12).contains(&token.text.len()) {
        return None;
    }
    let (lower, allowed) = (token.text.to_lowercase(), token.text.len().div_ceil(4).min(2));
    let mut near: Vec<(usize, &str)> =
        KEYWORDS.iter().map(|&word| (strsim::osa_distance(&lower, word), word)).collect();
    near.retain(|&(distance, word)| distance <= allowed && word != token.text);
    sort::ascending(&mut near);
    // A replacement counts as a keyword only if a plain name such as `x` would not mend the error
    // too.
    let is_keyword = |word: &str| site.is_mended_by(token, word) && !site.is_mended_by(token, "x");
    let (_, word) = near.into_iter().find(|(_, word)| is_keyword(word))?;
    Some(
        Diagnostic::error("syntax", format!("I do not understand `{}` here", token.text))
            .at(token.span(), "this may be misspelt")
            .help(format!("did you mean `{word}`?"))
            .fix(Some(word)),
    )
}

fn reserved(site: &ErrorSite, token: &Token) -> Option<Diagnostic> {
    let word = token.text;
    let is_declared = || {
        let before = site.parsed_and_rest().0.iter().rfind(|other| other.start < token.start);
        let declares =
            |other: &Token| matches!(other.text, "let" | "var" | "def" | "option" | "move" | "for");
        before.is_some_and(declares)
            && site.after().is_some_and(|after| matches!(after.text, "=" | "(" | "in" | ","))
    };
    (RESERVED.contains(&word) && (is_declared() || site.is_mended_by(token, "x"))).then(|| {
        Diagnostic::error("reserved-word", format!("`{word}` is a reserved word"))
            .at(token.span(), "it cannot be a name")
            .help(format!("choose another name, such as `{word}_` or `my_{word}`"))
    })
}

/// A step outside any block, or a declaration inside one.
fn misplaced(site: &ErrorSite) -> Option<Diagnostic> {
    let (first, second) = (site.statement().first()?, site.statement().get(1));
    let error = |message: String, label: &str, help: String| {
        Some(Diagnostic::error("wrong-place", message).at(first.span(), label).help(help))
    };
    let (word, next) = (first.text, second.map_or("", |second| second.text));
    if !site.is_top_level() {
        let is_declaration = DECLARATIONS.contains(&word)
            && word != "var"
            && site.parsed_and_rest().0.len() <= 1
            && second.is_some_and(|second| second.is_value() || second.text == "{");
        return match (word, site.declaration()?) {
            ("grid" | "cases" | "require", "input" | "accept")
            | ("input" | "grid" | "expect", "test") => None,
            ("grid" | "cases" | "require", _) if site.parsed_and_rest().0.len() == 1 => error(
                format!("`{word}` describes the input"),
                "this is among steps",
                "move it into `input { ... }`".into(),
            ),
            ("expect", _) if site.parsed_and_rest().0.len() == 1 => error(
                "`expect` belongs directly in a `test`".into(),
                "it cannot stand here",
                "for example `test \"start\" { expect count(black) == 2 }`".into(),
            ),
            (_, outer) if is_declaration => error(
                format!("`{word}` cannot stand inside `{outer}`"),
                "this is a declaration",
                "move it out of the braces, to the top level of the file".into(),
            ),
            _ => None,
        };
    }
    let outside = "this is outside any block";
    match word {
        _ if !site.parsed_and_rest().0.is_empty() => None,
        "print" | "if" | "for" | "while" | "repeat" | "slide" | "return" => error(
            format!("`{word}` is a step, and steps go in a block"),
            outside,
            "put it inside `run { ... }`".into(),
        ),
        "grid" | "cases" => error(
            format!("`{word}` describes the input"),
            outside,
            "put it inside `input { ... }`".into(),
        ),
        _ if first.is_name() && next == "=" && !DECLARATIONS.contains(&word) => error(
            format!("`{word}` needs a keyword to declare it"),
            outside,
            format!(
                "write `def {word} = ...`; or `option` if `--set` may change it, or `var` if steps do"
            ),
        ),
        _ => None,
    }
}
