//! Makes a text that parses out of one that does not, so that an editor can look at the rest of it.

use std::ops::Range;

use super::characters::{self, overwrite};
use super::lexer::{Kind, Token, lex};
use super::site::ErrorSite;
use super::{brackets, failure, layout};
use crate::diagnostic::FileId;
use crate::language::syntax::{Rule, parse_file};
use crate::support::limits;

/// Blanks out what does not parse, and gives the declarations that lost something. Every byte
/// keeps its offset.
pub fn mend(text: &str) -> (String, Vec<Range<usize>>) {
    let parses = |text: &str| parse_file(text, FileId::default()).is_ok();
    let mut damaged = Vec::new();
    if text.len() <= limits::FILE_BYTES {
        let (_, plain) = characters::mend(text);
        let mut mended = String::new();
        for part in layout::declarations(&lex(&plain), plain.len()) {
            let own = &plain[part.clone()];
            mended +=
                &mend_declaration(own).filter(|own| parses(own)).unwrap_or_else(|| blank(own));
            if mended.as_bytes()[part.clone()] != text.as_bytes()[part.clone()] {
                damaged.push(part);
            }
        }
        if parses(&mended) {
            return (mended, damaged);
        }
    }
    (String::new(), std::iter::once(0..text.len()).collect())
}

fn blank(text: &str) -> String {
    let mut text = text.to_owned();
    let all = 0..text.len();
    overwrite(&mut text, all, "");
    text
}

fn mend_declaration(text: &str) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..limits::ERRORS {
        let Some(failure) = failure(Rule::file, &text) else { return Some(text) };
        let tokens = lex(&text);
        let open_text = tokens.iter().find(|token| token.kind == Kind::OpenText);
        let unclosed = open_text
            .map(|token| token.start)
            .or_else(|| Some(brackets::unclosed(&tokens)?.labels[0].0.start as usize));
        let mended = match unclosed {
            Some(at) => {
                let line = tokens.iter().find(|token| token.start == at)?.line;
                let on_line = tokens.partition_point(|token| token.line < line)
                    ..tokens.partition_point(|token| token.line <= line);
                let opens_block =
                    tokens[on_line.end - 1].start == at && text[at..].starts_with('{');
                match opens_block {
                    true => with_brace(&text, tokens.last()?)?,
                    false => without(&text, &tokens[on_line]),
                }
            }
            None => {
                let site = ErrorSite::new(Rule::file, &text, &tokens, failure);
                with_name_alone(&text, site.statement()).unwrap_or_else(|| site.without_statement())
            }
        };
        text = (mended != text).then_some(mended)?;
    }
    None
}

/// Closes a block in the blank that follows its last token, if there is room.
fn with_brace(text: &str, last: &Token) -> Option<String> {
    let (before, after) = text.split_at(last.end());
    Some(format!("{before}}}{}", after.strip_prefix([' ', '\n'])?))
}

/// Blanks a line. If it opens a block, something must still do that.
fn without(text: &str, line: &[Token]) -> String {
    with_name_alone(text, line).unwrap_or_else(|| {
        let (mut text, last) = (text.to_owned(), &line[line.len() - 1]);
        match last.text {
            "{" if line[0].text != "}" => overwrite(&mut text, line[0].start..last.start, "if _"),
            _ => overwrite(&mut text, line[0].start..last.end(), ""),
        }
        text
    })
}

/// Keeps the name that a statement declares, with a value of which nothing is known.
fn with_name_alone(text: &str, statement: &[Token]) -> Option<String> {
    let declares = matches!(statement.first()?.text, "def" | "let" | "var" | "option" | "override");
    let mut heading = statement.iter().take_while(|token| token.text != "{");
    let equals = heading.find(|token| declares && token.text == "=")?;
    let mut mended = text.to_owned();
    overwrite(&mut mended, equals.end()..statement.last()?.end(), "_");
    (mended != text).then_some(mended)
}

/// The declaration that holds the byte at `at`, or ends there.
pub fn declaration_at(text: &str, at: usize) -> Range<usize> {
    let parts = layout::declarations(&lex(text), text.len());
    parts.into_iter().rfind(|part| part.start <= at).unwrap_or(0..text.len())
}

/// Puts `name` in place of `word`, and adds what a half-written line lacks in order to parse.
pub fn finish_line(text: &str, word: Range<usize>, name: &str) -> String {
    let part = declaration_at(text, word.start);
    let start = text[..word.start].rfind('\n').map_or(0, |end| end + 1).max(part.start);
    let end = text[word.end..].find('\n').map_or(text.len(), |length| word.end + length);
    let (closers, part_end) = (closers(&text[start..word.start]), part.end.max(end));
    let with = |rest: &str| {
        let own = format!("{}{name}{rest}{}", &text[part.start..word.start], &text[end..part_end]);
        let tokens = lex(&own);
        let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
        format!("{own}{}\n", "\n}".repeat(count("{").saturating_sub(count("}"))))
    };
    let mut attempts = Vec::new();
    for rest in [&text[word.end..end], &closers] {
        for branches in ["", " then _ else _", " else _"] {
            for ending in ["", " {}", ": draw", " wins", " = _"] {
                attempts.push(format!("{branches}{rest}{ending}"));
            }
        }
    }
    let mut attempts = attempts.iter().map(|rest| with(rest));
    let finished = attempts.find(|own| failure(Rule::file, own).is_none());
    let finished = finished.unwrap_or_else(|| with(&closers));
    format!("{}{finished}{}", &text[..part.start], &text[part_end..])
}

/// What closes the brackets, patterns and texts that the start of a line leaves open.
fn closers(line: &str) -> String {
    const PATTERN: &str = "/ along _";
    let mut open: Vec<String> = Vec::new();
    for token in lex(line) {
        match (token.kind, token.text) {
            (Kind::OpenText, text) => {
                let hole = text.rsplit_once('{').map(|(_, hole)| closers(hole) + "}");
                open.push(hole.unwrap_or_default() + "\"");
            }
            (_, "/") if open.last().is_none_or(|last| last != PATTERN) => open.push(PATTERN.into()),
            _ if token.opens() => open.push(brackets::closer(token.text).into()),
            _ if token.closes() || token.text == "/" => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}
