//! The explanation that is used when no other fits: what was being parsed, what could come next,
//! and an example.

use super::lexer::{Kind, Token};
use super::site::ErrorSite;
use crate::diagnostic::{Diagnostic, listed};
use crate::language::syntax::{Rule, spelling};
use crate::support::sort;

/// What a construct is called, and an example of it.
type Construct = (&'static str, &'static str);

const PATTERN: Construct = ("this pattern", "`/[not black] black{5} [not black]/ along (E | S)`");
const CHOICE: Construct = ("this `if`", "`if n > 0 then \"YES\" else \"NO\"`");
const COMPREHENSION: Construct =
    ("this comprehension", "`count(c for c in cells if c.row == c.col)`");
const INPUT_LINE: Construct = ("this line of `input`", "`n in 1..100, m` or `heights[n]`");
const STEP: Construct = ("this step", "`cell -> piece`, `total += 1` or `print total`");

pub fn usage(keyword: &str, site: &ErrorSite) -> Option<Construct> {
    Some(match (keyword, site.declaration()) {
        ("extends", None) => ("this `extends`", "`extends \"omok\" with size = 15`"),
        ("option", None) => ("this `option`", "`option size = 8 in 4..26`"),
        ("board" | "by", None) => ("this `board`", "`board 8 by 8`"),
        ("pieces", None) => ("these `pieces`", "`pieces empty = 0, wall = \"#\", tile = 2..9`"),
        ("players", None) => ("these `players`", "`players black, white`"),
        ("def", _) => ("this `def`", "`def size = 8` or `def near(c) = orthogonal at c`"),
        ("setup", None) => ("this `setup`", "`setup { @a1 -> black }`"),
        ("run", None) => ("this `run`", "`run { print count(black) }`"),
        ("input", None) => ("this `input`", "`input { n in 1..100; grid n by n }`"),
        ("accept", None) => ("this `accept`", "`accept { k in 1..n; require n % k == 0 }`"),
        ("finally", None) => ("this `finally`", "`finally { print sum(score) }`"),
        ("move", None) => ("this `move`", "`move place(spot in empty) { spot -> mover }`"),
        ("chance", None) => ("this `chance`", "`chance roll(n in 1..6) weight 1 { die = n }`"),
        ("coordinates", None) => ("these `coordinates`", "`coordinates bottom, no-i`"),
        ("position", None) => ("this `position`", "`position(moves = 0) { clock = moves }`"),
        ("estimate", None) => ("this `estimate`", "`estimate count(mine) - count(theirs)`"),
        ("prefer", None) => ("this `prefer`", "`prefer step: to in theirs`"),
        ("when", None) => (
            "this `when` rule",
            "`when moved and count(mine) > 9: mover wins` or `when stuck: draw`",
        ),
        ("test", None) => ("this `test`", "`test \"small\" { input \"2\"; expect output \"4\" }`"),
        ("generate", None) => ("this recipe", "`generate \"dot\" { some c in cells; c -> black }`"),
        ("require", _) => ("this `require`", "`require size % 2 == 0`"),
        ("cases", Some("input")) => {
            ("this `cases`", "`cases 1..50`, `cases exactly 10` or `cases until \"0 0\"`")
        }
        ("grid" | "by", Some("input" | "accept")) => {
            ("this `grid`", "`grid n by m`, `grid packed n by m` or `grid as cost`")
        }
        ("repeat", Some("input" | "accept")) => {
            ("this `repeat`", "`repeat n { x, y }` or `repeat until end { x, y }`")
        }
        ("grid" | "input" | "play", Some("test")) => {
            ("this line of the test", "`input \"2 3\"`, with `\"\"\"` round several lines")
        }
        ("expect", Some("test")) => {
            ("this `expect`", "`expect count(black) == 2` or `expect output \"4\"`")
        }
        ("some", Some(_)) => ("this `some`", "`some spot in empty`"),
        ("let", _) => ("this `let`", "`let stones = count(black)`"),
        ("var", _) => ("this `var`", "`var total = 0`"),
        ("if", Some(_)) => ("this `if`", "`if n > 0 { print n } else { print 0 }`"),
        ("for" | "in" | "..", _) => ("this `for`", "`for i in 1..n { print i }`"),
        ("while", _) => ("this `while`", "`while n > 0 { n -= 1 }`"),
        ("repeat", _) => ("this `repeat`", "`repeat 3 { total += 1 }`"),
        ("print", _) => ("this `print`", "`print a, b` or `print \"#{case} {best}\"`"),
        ("return", _) => ("this `return`", "`return total`"),
        ("del", _) => ("this `del`", "`del items[0]`"),
        ("slide", _) => ("this `slide`", "`slide rock toward S through empty`"),
        _ => return None,
    })
}

/// The innermost construct that is unfinished.
fn construct(site: &ErrorSite) -> Construct {
    let (taken, _) = site.parsed_and_rest();
    let bracket = site.bracket().filter(|_| !site.is_among_steps());
    let inside = &taken[taken.partition_point(|t| bracket.is_some_and(|b| t.start <= b.start))..];
    let count =
        |tokens: &[Token], text: &str| tokens.iter().filter(|token| token.text == text).count();
    let ends_pattern =
        site.expects(Rule::kw_along) || taken.last().is_some_and(|last| last.text == "along");
    if ends_pattern || count(taken, "/") % 2 == 1 {
        return PATTERN;
    } else if site.expects(Rule::kw_then)
        || site.expects(Rule::kw_else) && count(inside, "then") > 0
    {
        return CHOICE;
    }
    let is_heading = matches!(site.keyword(), "def" | "move")
        && taken.get(2).map(|t| t.start) == bracket.map(|b| b.start);
    match bracket.map(|bracket| bracket.text).filter(|_| !is_heading) {
        Some(_) if count(inside, "for") > 0 => COMPREHENSION,
        Some("(") if count(inside, ":") > 0 => ("this record", "`(at: @a1, size: 3)`"),
        Some("(") => ("these brackets", "`max(a, b)` or the cell `(2, 3)`"),
        Some("[") => ("these square brackets", "`[1, 2, 3]`, `items[0]` or `board[2, 3]`"),
        Some(_) => ("these braces", "the set `{1, 2}` or the map `{\"up\": N, \"down\": S}`"),
        None if site.root != Rule::file => ("this expression", "`count(cells) + 1`"),
        None => usage(site.keyword(), site).unwrap_or(match site.declaration() {
            Some("input") => INPUT_LINE,
            Some("accept") => ("this line of `accept`", INPUT_LINE.1),
            _ => STEP,
        }),
    }
}

pub fn explain(site: &ErrorSite) -> Diagnostic {
    let found = match site.found() {
        Some(token) if token.kind == Kind::Text => "text".to_owned(),
        Some(token) if token.text.chars().any(is_unseen) => {
            format!("the character U+{:04X}", token.text.chars().next().map_or(0, u32::from))
        }
        Some(token) => format!("`{}`", token.text),
        None => "the end of the line".to_owned(),
    };
    if site.is_top_level() && (site.parsed_and_rest().0.is_empty() || site.keyword() == "override")
    {
        return Diagnostic::error("syntax", format!("I expected a declaration, but found {found}"))
            .at(site.span(), "a declaration starts with a keyword")
            .help("start with `pieces`, `board`, `input`, `def`, `run`, `option`, `var`, `setup`, \
                   `players`,\n`move`, `when`, `require`, `extends`, `test` or `generate`; a comment starts with `#`");
    }
    let (name, example) = construct(site);
    let help = format!("for example {example}");
    let wanted = wanted(site);
    if wanted.is_empty() || site.parsed_and_rest().0.is_empty() && site.root == Rule::file {
        return Diagnostic::error("syntax", format!("I did not expect {found} here"))
            .at(site.span(), format!("this does not fit in {}", name.replace("this", "a")))
            .help(help);
    }
    let wanted = listed(wanted, "or");
    let Some(token) = site.found() else {
        return Diagnostic::error(
            "syntax",
            format!("I expected {wanted} in {name}, but the line ends"),
        )
        .at(site.before().map_or(site.span(), Token::span), "more must follow this")
        .help(help);
    };
    let follows_value = site.expects(Rule::op_add) && token.is_value();
    let label = match follows_value {
        true if site.expects(Rule::comma) => {
            "is a comma or an operator missing before this?".to_owned()
        }
        true if site.expects(Rule::line_end) => {
            "is an operator or a new line missing before this?".to_owned()
        }
        _ => format!("I expected {wanted}"),
    };
    Diagnostic::error("syntax", format!("I expected {wanted} in {name}, but found {found}"))
        .at(site.span(), label)
        .help(help)
}

fn is_unseen(c: char) -> bool {
    unicode_width::UnicodeWidthChar::width(c).is_none_or(|width| width == 0)
}

/// Lists what could come next. Tokens that would only continue a complete value are left out.
fn wanted(site: &ErrorSite) -> Vec<String> {
    let follows_value = site.expects(Rule::op_add);
    let starts_value = site.expects(Rule::number);
    let mut words: Vec<String> = Vec::new();
    for &rule in &site.expected {
        let word = match rule {
            Rule::expr | Rule::entry | Rule::number => "a value",
            Rule::name
            | Rule::text
            | Rule::kw_if
            | Rule::kw_after
            | Rule::slash
            | Rule::lparen
            | Rule::lbracket
            | Rule::lbrace
                if starts_value =>
            {
                continue;
            }
            Rule::lparen | Rule::lbracket | Rule::dot | Rule::kw_for | Rule::kw_packed
                if follows_value && !site.expects(Rule::kw_wins) && site.keyword() != "when" =>
            {
                continue;
            }
            Rule::lparen | Rule::lbracket | Rule::dot | Rule::kw_with if follows_value => continue,
            // These begin rare parts, and would bury what is likely to be missing.
            Rule::kw_hex | Rule::kw_without | Rule::kw_unless => continue,
            Rule::kw_as if site.keyword() == "move" => continue,
            Rule::kw_by if site.keyword() == "when" => continue,
            Rule::label | Rule::named_part if starts_value => continue,
            Rule::label | Rule::named_part => "a part such as `size: 3`",
            Rule::part_name => "a name",
            Rule::name | Rule::binder | Rule::setting | Rule::choice | Rule::read => "a name",
            Rule::habit => "a word such as `bottom`",
            Rule::size => "a size",
            Rule::text | Rule::long_text => "text in quotes",
            Rule::line_end | Rule::EOI => "the end of the line",
            Rule::atom => "a piece to match",
            Rule::assign | Rule::arrow if site.expects(Rule::kw_as) => continue,
            Rule::assign => "`=`",
            Rule::moment => "`moved`, `stuck` or `all stuck`",
            Rule::outcome => "an outcome",
            other => {
                words.extend(spelling(other).map(|token| format!("`{token}`")));
                continue;
            }
        };
        words.push(word.to_owned());
    }
    sort::by_key(&mut words, |word| (word.starts_with("the end"), word.clone()));
    words.dedup();
    words
}
