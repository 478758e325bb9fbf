//! Habits from Python and C, and our spelling of each.

use pest::Parser;

use super::lexer::{Kind, Token};
use super::site::ErrorSite;
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Grammar, Rule};

pub fn explain(site: &ErrorSite) -> Option<Diagnostic> {
    literal(site).or_else(|| block(site)).or_else(|| construct(site)).or_else(|| operator(site))
}

/// A label that only says what to write in place of its text is also the fix.
fn habit(span: Span, message: &str, label: &str, help: impl Into<String>) -> Option<Diagnostic> {
    let ours = label.strip_prefix("write `").and_then(|rest| rest.strip_suffix('`'));
    // `0..<n` does not mean `0..n`.
    let fix = ours.filter(|ours| !ours.contains('`') && *ours != "..").map(|ours| match ours {
        "not" => "not ",
        _ => ours,
    });
    Some(Diagnostic::error("syntax", message).at(span, label).help(help).fix(fix))
}

fn has(tokens: &[Token], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}

fn literal(site: &ErrorSite) -> Option<Diagnostic> {
    let found = site.found()?;
    let (span, text) = (found.span(), found.text);
    match found.kind {
        Kind::Number if text.contains('.') => habit(
            span,
            "numbers are whole",
            "this has a decimal point",
            "for `x * 1.5` write `x * 3 // 2`; a range has two dots, `1..5`",
        ),
        Kind::Number if text.contains(char::is_alphabetic) => {
            let (digits, rest) = text.split_at(text.find(char::is_alphabetic)?);
            let is_number =
                |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
            let help = match rest.split_at_checked(1) {
                Some(("x" | "b" | "o", _)) if digits == "0" => "write it in base ten".to_owned(),
                Some(("x" | "X", width)) if is_number(width) => {
                    format!("write a size as `{digits} by {width}`")
                }
                Some(("e" | "E", power)) if is_number(power) => {
                    format!("write `{digits} * 10 ** {power}`")
                }
                _ => format!(
                    "a name cannot start with a digit; to multiply, write `{digits} * {rest}`"
                ),
            };
            habit(span, &format!("`{text}` is not a number"), "it has a letter in it", help)
        }
        Kind::Cell if Grammar::parse(Rule::cell, text).is_err() => habit(
            span,
            &format!("`{text}` is not the name of a cell"),
            "a letter and a number must follow `@`",
            "`@c2` is column c, row 2, which is also written `(2, 3)`",
        ),
        Kind::Text => {
            let prefix =
                site.before().filter(|b| b.end() == found.start && matches!(b.text, "f" | "r"))?;
            let help = "any text may hold values: `\"#{case} {best}\"`";
            habit(
                prefix.span(),
                &format!("text needs no `{}` before it", prefix.text),
                "remove this",
                help,
            )
        }
        _ => None,
    }
}

/// Blocks opened in the manner of another language.
fn block(site: &ErrorSite) -> Option<Diagnostic> {
    let wants_block =
        site.expects(Rule::lbrace) || site.expects(Rule::block) || site.expects(Rule::input_block);
    let Some(found) = site.found() else {
        let brace = site.after().filter(|after| wants_block && after.text == "{")?;
        let help = "move it to the end of the line before";
        return habit(
            brace.span(),
            "a block opens on the line of its heading",
            "this is on a new line",
            help,
        );
    };
    let help = match site.keyword() {
        "def" => "write `def name(x) = value`, or `def name(x) { steps }`".to_owned(),
        _ => {
            let heading = site.parsed_and_rest().0.iter().rposition(|token| token.text == "}");
            let start = site.parsed_and_rest().0.get(heading.map_or(0, |brace| brace + 1))?.start;
            format!("write `{} {{ ... }}`", site.text[start..found.start].trim())
        }
    };
    match found.text {
        ":" if wants_block => {
            habit(found.span(), "a block goes in braces", "`{` goes here, not `:`", help)
        }
        "then" | "do" if wants_block => habit(
            found.span(),
            "a block goes in braces",
            &format!("`{{` goes here, not `{}`", found.text),
            help,
        ),
        _ => None,
    }
}

fn construct(site: &ErrorSite) -> Option<Diagnostic> {
    let (taken, rest) = site.parsed_and_rest();
    let texts: Vec<&str> = site.statement().iter().map(|token| token.text).collect();
    if let Some(elif) =
        site.statement().iter().find(|t| matches!(t.text, "elif" | "elsif" | "elseif"))
        && site.found().is_none_or(|found| found.line == elif.line)
    {
        let message = format!("`{}` is written `else if`", elif.text);
        return habit(
            elif.span(),
            &message,
            "write `else if`",
            "for example `if a { ... } else if b { ... } else { ... }`",
        );
    }
    if texts.starts_with(&["for", "("]) && texts.contains(&";") {
        let span = site.statement()[0].span();
        return habit(
            span,
            "a `for` walks a collection",
            "this loop has three parts, as in C",
            "write `for i in 0..n - 1 { ... }`; both ends are included",
        );
    }
    if let Some(lambda) = taken.last().filter(|last| last.text == "lambda") {
        return habit(
            lambda.span(),
            "there is no `lambda`",
            "remove this",
            "write `sorted(items, x => 2 * x)`, or declare `def double(x) = 2 * x`",
        );
    }
    let found = site.found()?;
    let (span, follows_value) = (found.span(), taken.last().is_some_and(Token::ends_value));
    let bracket = site.bracket().filter(|_| !site.is_among_steps()).map(|bracket| bracket.text);
    let is_named_argument =
        matches!(taken, [.., sign, name] if matches!(sign.text, "(" | ",") && name.is_name());
    const CHOICE: &str = "write `if condition then a else b`";
    match found.text {
        "if" if follows_value
            && has(rest, "else")
            && !has(rest, "then")
            && !rest.iter().any(|t| t.text == "{") =>
        {
            habit(span, "the condition comes first", "this follows its value, as in Python", CHOICE)
        }
        "if" if follows_value && site.keyword() == "for" && bracket.is_none() => habit(
            span,
            "a `for` step takes no condition",
            "only a comprehension has one here",
            "put it inside the block: `for c in cells { if c in black { ... } }`",
        ),
        "?" if follows_value && has(rest, ":") => {
            habit(span, "there is no `? :`", "this chooses as in C", CHOICE)
        }
        "else" if found.starts_line && taken.is_empty() => habit(
            span,
            "this `else` has no `if`",
            "no `if` block ends just before it",
            "write `if a { ... } else { ... }`",
        ),
        "=" if bracket == Some("(")
            && is_named_argument
            && matches!(taken.last()?.text, "end" | "sep" | "key" | "default" | "reverse") =>
        {
            let help = match taken.last()?.text {
                "key" => "give the key last, with no name: `max(items, x => score(x))`",
                "default" => "write `max(items) otherwise 0`",
                "reverse" => "write `reversed(sorted(items))`",
                _ => {
                    "`print a, b` writes one line; build any other with `join(items, \", \")` or `\"{a}{b}\"`"
                }
            };
            habit(
                taken.last()?.span().to(span),
                "arguments have no names",
                "this names one, as in Python",
                help,
            )
        }
        "=" if matches!(site.keyword(), "let" | "var")
            && bracket.is_none()
            && has(taken, "=")
            && is_named_argument =>
        {
            habit(
                span,
                "the names all come before one `=`",
                "this is a second",
                format!("write `{} a, b = 1, 2`", site.keyword()),
            )
        }
        "with" if follows_value && has(rest, ":") => habit(
            span,
            "a changed copy needs brackets of its own",
            "this changes a record",
            "for example `(shark with at: c, size: 3)`",
        ),
        ":" if bracket == Some("(") && is_named_argument && site.expects(Rule::op_add) => habit(
            taken.last()?.span().to(span),
            "only the parts of a record have names",
            "this names a value",
            "a record has brackets of its own, and names every part: `f((at: c, size: 3))`",
        ),
        ":" if bracket == Some("[") && !has(taken, "for") => habit(
            span,
            "a slice is written with a range",
            "`:` does not make one",
            "write `items[1..3]`, which includes both ends; or `reversed(items)`",
        ),
        ":" | "->" if is_typed(site, taken) => habit(
            span,
            "types are not written",
            "remove the type",
            "I work out each type from the values",
        ),
        _ => None,
    }
}

fn is_typed(site: &ErrorSite, taken: &[Token]) -> bool {
    let is_type = |token: &Token| {
        matches!(token.text, "int" | "str" | "bool" | "list" | "set" | "dict" | "None")
    };
    matches!(site.keyword(), "def" | "let" | "var" | "option")
        && !has(taken, "=")
        && site.after().is_some_and(is_type)
}

fn operator(site: &ErrorSite) -> Option<Diagnostic> {
    let (taken, _) = site.parsed_and_rest();
    let found = site.found().filter(|found| found.text != "}" && found.text != ";");
    let token = found.or(taken.last().filter(|last| last.text == "--"))?;
    let follows_value = site.expects(Rule::op_add);
    let (message, label, help) = match token.text {
        "=" if follows_value && is_condition(site, taken) => (
            "`=` gives a name a value; it does not compare",
            "write `==`",
            "compare with `==`, as in `if count(black) == 0 { ... }`",
        ),
        "==" | ":=" if site.expects(Rule::equals) || token.text == ":=" => {
            ("a name gets its value with `=`", "write `=`", "for example `let n = 5`")
        }
        "&&" => (
            "`&&` is written `and`",
            "write `and`",
            "`a and b` joins conditions; `a & b` is the cells in both regions",
        ),
        "||" => (
            "`||` is written `or`",
            "write `or`",
            "`a or b` joins conditions; `a | b` is the cells in either region",
        ),
        "!" => (
            "`!` is written `not`",
            "write `not`",
            "`not a` denies a condition; `~a` is the cells outside a region",
        ),
        "/" if follows_value && !site.expects(Rule::slash) => (
            "division is written `//`",
            "write `//`",
            "numbers are whole, and `a // b` rounds down as in Python",
        ),
        "/=" => (
            "division is written `//`",
            "write `//=`",
            "numbers are whole, and `a //= b` rounds down as in Python",
        ),
        "++" => ("there is no `++`", "write `+= 1`", "for example `total += 1`"),
        "--" => ("there is no `--`", "write `-= 1`", "for example `total -= 1`"),
        "**=" => ("there is no `**=`", "this is not an operator", "write `x = x ** 2`"),
        "===" => ("`===` is written `==`", "write `==`", "the comparisons are `== != < <= > >=`"),
        "!==" | "<>" => {
            ("\"not equal\" is written `!=`", "write `!=`", "the comparisons are `== != < <= > >=`")
        }
        "=<" => {
            ("\"at most\" is written `<=`", "write `<=`", "the comparisons are `== != < <= > >=`")
        }
        "=>" => (
            "`=>` follows the parameters of a function",
            "this is not an operator",
            "\"at least\" is `>=`, `cells -> piece` changes the board, and `(a, b) => a + b` is a function",
        ),
        "..." | "..=" | "..<" => (
            "a range is written with two dots",
            "write `..`",
            "`1..n` includes both ends, so stop short with `0..n - 1`",
        ),
        "is" if follows_value => (
            "there is no `is`",
            "write `==` or `!=`",
            "to ask what a cell holds, write `cell in piece`",
        ),
        "\\" => (
            "a line needs no `\\` to go on",
            "remove this",
            "a line goes on inside brackets, and before or after an operator",
        ),
        _ => return None,
    };
    habit(token.span(), message, label, help)
}

/// Whether a comparison would make sense after `taken`.
fn is_condition(site: &ErrorSite, taken: &[Token]) -> bool {
    let asks = |token: &Token| {
        matches!(token.text, "if" | "while" | "when" | "require" | "expect" | "print" | "return")
    };
    !site.is_among_steps() || site.root != Rule::file || taken.iter().any(asks)
}
