//! Quotes, comments and punctuation from other languages and other keyboards.

use super::lexer::{Kind, Token, lex, plain_form, span};
use crate::diagnostic::Diagnostic;

/// Returns the first mistake of each kind, and the text with all of them put right. Every byte
/// keeps its offset, so later spans still fit the original.
pub fn mend(text: &str) -> (Vec<Diagnostic>, String) {
    let mut errors: Vec<(Kind, Diagnostic, usize)> = Vec::new();
    let mut mended = text.to_owned();
    for token in lex(text) {
        let (error, replacement) = match token.kind {
            Kind::ForeignComment => (comment(&token), String::new()),
            Kind::ForeignText => (quotes(&token), "\"\"".to_owned()),
            Kind::LookAlike => {
                let plain: String = token.text.chars().filter_map(plain_form).collect();
                (look_alike(&token, &plain), plain)
            }
            _ => continue,
        };
        overwrite(&mut mended, token.start..token.end(), &replacement);
        match errors.iter_mut().find(|(kind, ..)| *kind == token.kind) {
            Some((.., others)) => *others += 1,
            None => errors.push((token.kind, error, 0)),
        }
    }
    let with_count = |(_, mut error, others): (Kind, Diagnostic, usize)| {
        if let (Some(help), 1..) = (&mut error.help, others) {
            help.push_str(&format!("\nthe file has {others} more like this"));
        }
        error
    };
    (errors.into_iter().map(with_count).collect(), mended)
}

/// Finds an escape code for colour. Text copied from a terminal may be full of them, and then
/// nothing else is worth reporting.
pub fn colour_code(text: &str) -> Option<Diagnostic> {
    let escape = lex(text).into_iter().find(|token| text[token.start..].starts_with("\u{1b}["))?;
    Some(
        Diagnostic::error("syntax", "this file has a terminal's colour codes in it")
            .at(escape.span(), "one starts here")
            .help("save the rules as plain text, or copy them again with colours turned off"),
    )
}

/// Puts `start` at the start of `bytes`, and blanks the rest but for its line ends.
pub fn overwrite(text: &mut String, bytes: std::ops::Range<usize>, start: &str) {
    let old = text.as_bytes()[bytes.clone()].iter().skip(start.len());
    let blanks = old.map(|&byte| if byte == b'\n' { '\n' } else { ' ' });
    let new: String = start.chars().chain(blanks).take(bytes.len()).collect();
    text.replace_range(bytes, &new);
}

fn comment(token: &Token) -> Diagnostic {
    let opener = if token.text.starts_with('/') { &token.text[..2] } else { "'''" };
    let help = match opener {
        "//" => "write `# like this`; `//` divides",
        _ => "put `#` before each line of the comment",
    };
    Diagnostic::error("syntax", format!("a comment starts with `#`, not `{opener}`"))
        .at(span(token.start..token.start + opener.len()), "this does not start a comment")
        .help(help)
        .fix((opener == "//").then_some("#"))
}

fn quotes(token: &Token) -> Diagnostic {
    let mut inside = token.text.chars();
    let label = match inside.next() {
        Some('\'') => "these are single quotes",
        Some('`') => "these are backticks",
        _ => "these are curly quotes",
    };
    inside.next_back();
    let ours = format!("\"{}\"", inside.as_str().replace('"', "\\\""));
    Diagnostic::error("syntax", "text goes in straight double quotes")
        .at(token.span(), label)
        .help(format!("write `{ours}`"))
        .fix(Some(ours))
}

fn look_alike(token: &Token, plain: &str) -> Diagnostic {
    let code = token.text.chars().next().map_or(0, u32::from);
    Diagnostic::error("syntax", format!("`{}` is not the same as `{plain}`", token.text))
        .at(token.span(), format!("this is the character U+{code:04X}"))
        .help(format!("write `{plain}`; an input method or a word processor may have changed it"))
        .fix(Some(plain))
}
