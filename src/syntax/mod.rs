//! Text to syntax tree, by the grammar in `grammar/gridrule.pest`.

pub mod ast;
mod errors;
mod exprs;
mod input;
mod items;
mod nesting;
mod node;
mod steps;
mod tokens;

use pest::Parser;
use pest::iterators::Pair;

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::limits;
use node::Node;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/gridrule.pest"]
    pub struct Grammar;
}
use grammar::Grammar;
pub use grammar::Rule;
pub use tokens::spelling;

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse_file(text: &str, file: FileId) -> Result<ast::File, Vec<Diagnostic>> {
    parse(Rule::file, text, file).and_then(items::file).map_err(|error| vec![error])
}

/// The concrete tree of a file: the pair for [`Rule::file`], with every keyword and mark.
pub fn parse_pairs(text: &str, file: FileId) -> Result<Pair<'_, Rule>, Vec<Diagnostic>> {
    parse(Rule::file, text, file).map(|root| root.pair).map_err(|error| vec![error])
}

pub fn parse_expression(text: &str, file: FileId) -> Parsed<ast::Expr> {
    exprs::expr(parse(Rule::expression, text, file)?.parts().take())
}

/// The `##` lines that open a rule file.
pub fn file_doc(text: &str) -> String {
    let lines = text.lines().skip_while(|line| line.trim().is_empty());
    let doc = lines.map_while(|line| line.trim().strip_prefix("##"));
    doc.map(str::trim).collect::<Vec<_>>().join("\n")
}

fn parse(rule: Rule, text: &str, file: FileId) -> Parsed<Node<'_>> {
    if text.len() > limits::FILE_BYTES {
        return Err(Diagnostic::error("limit", "this is too long to be a rule file")
            .at(Span::new(file, 0..0), format!("{} bytes start here", text.len()))
            .help(format!("a rule file may have {} KiB", limits::FILE_BYTES / 1024)));
    }
    nesting::check(text, file)?;
    match Grammar::parse(rule, text) {
        Ok(mut pairs) => Ok(Node::new(pairs.next().expect("a parse has a root"), file)),
        Err(error) => Err(errors::explain(&error, text, file)),
    }
}
