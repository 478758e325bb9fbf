//! Finds declarations, blocks and statements in tokens that do not parse.

use std::ops::Range;

use super::brackets::{are_balanced, open_after};
use super::lexer::{Kind, Token};

pub const DECLARATIONS: [&str; 23] = [
    "accept",
    "board",
    "chance",
    "coordinates",
    "def",
    "estimate",
    "extends",
    "finally",
    "generate",
    "input",
    "move",
    "option",
    "override",
    "pieces",
    "players",
    "position",
    "prefer",
    "require",
    "run",
    "setup",
    "test",
    "var",
    "when",
];

/// Cuts a file of `length` bytes wherever a declaration plainly starts.
pub fn declarations(tokens: &[Token], length: usize) -> Vec<Range<usize>> {
    let trusts_brackets = are_balanced(tokens) && tokens.iter().all(|t| t.kind != Kind::OpenText);
    let mut starts = vec![0];
    let (mut depth, mut indent) = (0usize, tokens.first().map_or(0, |first| first.indent));
    for pair in tokens.windows(2) {
        let (token, next) = (&pair[0], &pair[1]);
        let is_outside = depth == 0 || !trusts_brackets && !may_be_step(token, next);
        let takes_next = next.line == token.line
            && (next.is_value() || matches!(next.text, "{" | "def" | "var"));
        if token.starts_line
            && token.indent <= indent
            && DECLARATIONS.contains(&token.text)
            && takes_next
            && is_outside
        {
            starts.push(token.start - token.indent);
            (depth, indent) = (0, token.indent);
        }
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
    }
    starts.push(length);
    starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|part| !part.is_empty()).collect()
}

fn may_be_step(token: &Token, next: &Token) -> bool {
    matches!(
        token.text,
        "var" | "require" | "position" | "chance" | "coordinates" | "estimate" | "prefer"
    ) || token.text == "input" && next.kind == Kind::Text
}

/// Whether the bracket at `index` holds steps, as opposed to a set or a pattern's count.
pub fn is_block(tokens: &[Token], index: usize) -> bool {
    let Some(before) = index.checked_sub(1).map(|before| &tokens[before]) else { return false };
    let on_line = tokens[..index].iter().rev().take_while(|token| token.line == before.line);
    let is_count =
        before.end() == tokens[index].start && on_line.filter(|t| t.text == "/").count() % 2 == 1;
    tokens[index].text == "{"
        && !is_count
        && (before.ends_value() || matches!(before.text, "else" | "after"))
}

/// The place of the `{` of the innermost block round the token at `index`.
pub fn enclosing_block(tokens: &[Token], index: usize) -> Option<usize> {
    open_after(&tokens[..index]).into_iter().rfind(|&open| is_block(tokens, open))
}

/// The tokens of the innermost statement that holds the one at `index`.
pub fn statement(tokens: &[Token], index: usize) -> Range<usize> {
    let mut start = enclosing_block(tokens, index).map_or(0, |open| open + 1);
    let mut depth = 0usize;
    for (at, token) in tokens.iter().enumerate().skip(start) {
        if depth == 0 && at > start {
            let is_indented = at > index && token.indent > tokens[start].indent;
            let is_next = tokens[at - 1].text == ";"
                || token.starts_line && !is_indented && !continues(&tokens[start..at], token);
            if at > index && (is_next || token.closes()) {
                return start..at;
            } else if is_next {
                start = at;
            }
        }
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
    }
    start..tokens.len()
}

/// Whether a line that starts with `token` goes on with the statement `so_far`.
fn continues(so_far: &[Token], token: &Token) -> bool {
    let last = &so_far[so_far.len() - 1];
    let is_guard =
        token.text == "if" && last.text == ")" && so_far.iter().take(2).any(|t| t.text == "move");
    last.joins()
        || token.joins()
        || matches!(last.text, "then" | "else")
        || matches!(token.text, "then" | "else" | "elif" | "along" | "{")
        || is_guard
}
