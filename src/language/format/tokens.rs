//! The tokens of a file in order, each with what the layout needs to know of its place in the tree.

use pest::iterators::Pair;

use crate::language::syntax::Rule;

pub struct Token<'t> {
    pub rule: Rule,
    pub parent: Rule,
    pub text: &'t str,
    /// The blanks, comments and semicolons before it.
    pub gap: &'t str,
    /// It is the first token of a declaration or a step.
    pub starts_statement: bool,
    /// No token of its parent comes before it.
    pub is_first: bool,
}

/// Whether the braces of this construct hold steps, not values.
pub fn has_steps(rule: Rule) -> bool {
    matches!(rule, Rule::block | Rule::input_block | Rule::test | Rule::generate)
}

/// The comment in one line of a gap.
pub fn comment(line: &str) -> Option<&str> {
    line.find('#').map(|start| line[start..].trim_end())
}

/// Lists the tokens of a file. The last one is the end of the file, which has no text.
pub fn of(root: Pair<'_, Rule>) -> Vec<Token<'_>> {
    let mut walk = Walk { tokens: Vec::new(), end: 0, starts_statement: true };
    walk.visit(root);
    walk.tokens
}

struct Walk<'t> {
    tokens: Vec<Token<'t>>,
    /// Where the last token ends.
    end: usize,
    starts_statement: bool,
}

impl<'t> Walk<'t> {
    fn visit(&mut self, pair: Pair<'t, Rule>) {
        let parent = pair.as_rule();
        for (index, child) in pair.into_inner().enumerate() {
            let rule = child.as_rule();
            if rule == Rule::line_end {
                self.starts_statement = true;
            } else if rule != Rule::text && child.clone().into_inner().next().is_some() {
                self.visit(child);
            } else {
                let (text, span) = (child.as_str(), child.as_span());
                let gap = &child.get_input()[self.end..span.start()];
                let opens_block = rule == Rule::lbrace && has_steps(parent);
                let starts_statement = std::mem::replace(&mut self.starts_statement, opens_block);
                // `not in` is one token, with any blanks inside.
                let text = if rule == Rule::op_not_in { "not in" } else { text };
                let is_first = index == 0;
                self.tokens.push(Token { rule, parent, text, gap, starts_statement, is_first });
                self.end = span.end();
            }
        }
    }
}

impl<'t> Token<'t> {
    pub fn opens(&self) -> bool {
        matches!(self.rule, Rule::lparen | Rule::lbracket | Rule::lbrace)
    }

    pub fn closes(&self) -> bool {
        matches!(self.rule, Rule::rparen | Rule::rbracket | Rule::rbrace)
    }

    /// What stands between triple quotes.
    pub fn long_text(&self) -> Option<&'t str> {
        (self.rule == Rule::long_text).then(|| &self.text[3..self.text.len() - 3])
    }

    pub fn has_line_break(&self) -> bool {
        self.gap.contains('\n') || self.text.contains('\n')
    }

    /// Whether a space goes between this and `next` on one line.
    pub fn is_spaced_from(&self, next: &Token) -> bool {
        let holds_next = match self.rule {
            Rule::lbrace => !has_steps(self.parent) || next.rule == Rule::rbrace,
            Rule::slash => self.is_first,
            Rule::lparen | Rule::lbracket | Rule::dot | Rule::op_range => true,
            rule => matches!(rule, Rule::op_negate | Rule::op_complement),
        };
        let clings = match next.rule {
            // The parameters of a `def` cling to its name, but those of a function in place have none.
            Rule::lparen if next.parent == Rule::params => self.parent == Rule::def,
            Rule::lparen => {
                matches!(next.parent, Rule::arguments | Rule::move_rule | Rule::position)
            }
            Rule::lbracket => matches!(next.parent, Rule::index | Rule::many),
            Rule::lbrace => next.parent == Rule::counted,
            Rule::rbrace => !has_steps(next.parent),
            Rule::slash => !next.is_first,
            Rule::rparen | Rule::rbracket | Rule::comma | Rule::colon => true,
            rule => matches!(rule, Rule::dot | Rule::op_range | Rule::repeats),
        };
        !holds_next && !clings
    }
}
