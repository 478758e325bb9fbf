//! Refuses deep nesting before the recursive parser meets it.

use super::Parsed;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::limits;

/// A construct that is open at some point of the text.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket,
    Text,
    /// An `if` or `along` with no bracket of its own.
    Word,
}

pub fn check(text: &str, file: FileId) -> Parsed<()> {
    let mut open: Vec<Open> = Vec::new();
    let mut at = 0;
    let mut previous_word = "";
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = c.len_utf8();
        if open.last() == Some(&Open::Text) {
            match c {
                '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
                '{' if rest.starts_with("{{") => length = 2,
                '{' => open.push(Open::Bracket),
                '"' | '\n' => drop(open.pop()),
                _ => {}
            }
        } else if let Some(inside) = rest.strip_prefix("\"\"\"") {
            length = inside.find("\"\"\"").map_or(3, |end| end + 6);
        } else if c.is_alphanumeric() || c == '_' {
            length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            match &rest[..length] {
                "if" | "along" => open.push(Open::Word),
                "else" => drop(open.pop_if(|top| *top == Open::Word)),
                // None of these can stand inside a conditional without brackets round it.
                "def" | "let" | "var" | "for" | "print" | "while" | "return" => {
                    close_words(&mut open)
                }
                _ => {}
            }
            previous_word = &rest[..length];
        } else {
            match c {
                '#' => length = rest.find('\n').unwrap_or(rest.len()),
                '"' => open.push(Open::Text),
                '(' | '[' | '{' => open.push(Open::Bracket),
                ')' | ']' | '}' => {
                    close_words(&mut open);
                    open.pop();
                }
                '\n' | ';' | ',' if !continues(text, at, previous_word) => close_words(&mut open),
                _ => {}
            }
        }
        if open.len() > limits::NESTING {
            return Err(Diagnostic::error("limit", "this is nested too deeply")
                .at(Span::new(file, at..at + length), format!("level {}", open.len()))
                .help("give the inner part a name with `def`"));
        }
        at += length;
    }
    Ok(())
}

fn close_words(open: &mut Vec<Open>) {
    while open.pop_if(|top| *top == Open::Word).is_some() {}
}

/// Whether the separator at `at` is a line end that may fall inside an expression.
fn continues(text: &str, at: usize, previous_word: &str) -> bool {
    let starts_with_word = |word: &str| text[at..].trim_start().starts_with(word);
    text[at..].starts_with('\n')
        && (matches!(previous_word, "then" | "and" | "or") || starts_with_word("then"))
}
