//! Parses text into a syntax tree, by the grammar in `grammar/`.
//!
//! - `nesting`: refuses what is too deep for the parser.
//! - `items`, `input`, `steps` and `exprs`: turn the parser's tree, seen through `node`, into an
//!   [`ast`].
//! - `tokens`: the spelling of each keyword and mark.
//! - `errors`: explains and mends a text that does not parse, which [`lexer`] can still cut up.

pub mod ast;
mod errors;
mod exprs;
mod input;
mod items;
pub mod lexer;
mod nesting;
mod node;
mod steps;
mod tokens;

use pest::Parser;
use pest::iterators::Pair;

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::support::limits;
use node::Node;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/gridrule.pest"]
    #[grammar = "grammar/input.pest"]
    pub struct Grammar;
}
pub use errors::{DECLARATIONS, declaration_at, finish_line, mend, no_groups};
use grammar::Grammar;
pub use grammar::Rule;
pub use tokens::spelling;

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse_file(text: &str, file: FileId) -> Result<ast::File, Vec<Diagnostic>> {
    parse(Rule::file, text, file).and_then(items::file)
}

/// The concrete tree of a file: the pair for [`Rule::file`], with every keyword and mark.
pub fn parse_pairs(text: &str, file: FileId) -> Result<Pair<'_, Rule>, Vec<Diagnostic>> {
    parse(Rule::file, text, file).map(|root| root.pair)
}

pub fn parse_expression(text: &str, file: FileId) -> Parsed<ast::Expr> {
    let root = parse(Rule::expression, text, file).map_err(|mut errors| errors.remove(0))?;
    exprs::expr(root.parts().take())
}

/// Whether a rule file could declare this.
pub fn is_name(word: &str) -> bool {
    Grammar::parse(Rule::name, word).is_ok_and(|pairs| pairs.as_str() == word)
}

/// The `##` lines that open a rule file.
pub fn file_doc(text: &str) -> String {
    let lines = text.lines().skip_while(|line| line.trim().is_empty());
    let doc = lines.map_while(|line| line.trim().strip_prefix("##"));
    doc.map(str::trim).collect::<Vec<_>>().join("\n")
}

fn parse(rule: Rule, text: &str, file: FileId) -> Result<Node<'_>, Vec<Diagnostic>> {
    let within_limits = check_limits(text, file);
    if within_limits.is_ok()
        && let Ok(mut pairs) = Grammar::parse(rule, text)
    {
        return Ok(Node::new(pairs.next().expect("a parse has a root"), file));
    }
    let not_rules = errors::not_rules(text, file).filter(|_| rule == Rule::file);
    Err(not_rules
        .or(within_limits.err())
        .map_or_else(|| errors::explain(rule, text, file), |error| vec![error]))
}

fn check_limits(text: &str, file: FileId) -> Parsed<()> {
    if text.len() > limits::FILE_BYTES {
        return Err(Diagnostic::error("limit", "this is too long to be a rule file")
            .at(Span::new(file, 0..0), "it starts here")
            .help(format!("a rule file may have {} KiB", limits::FILE_BYTES / 1024)));
    }
    nesting::check(text, file)
}
