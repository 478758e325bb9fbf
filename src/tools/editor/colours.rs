//! What each stretch of the text is, so that an editor can colour it.

use std::ops::Range;

use super::{Analysis, OWN, Sort};
use crate::language::syntax::lexer::{Kind, RESERVED, lex};
use crate::language::syntax::{Rule, parse_pairs, spelling};
use crate::support::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Keyword,
    Comment,
    Text,
    Number,
    Name(Sort),
}

impl Analysis {
    /// In order. No stretch holds a line end.
    pub fn colours(&self) -> Vec<(Range<usize>, Colour)> {
        let (text, mended) = (self.text(), self.examined.mended.text(OWN));
        if text.len() > limits::FILE_BYTES {
            return Vec::new();
        }
        let mut bytes = by_tokens(text);
        let mut paint = |range: Range<usize>, colour| {
            if text.get(range.clone()) == mended.get(range.clone()) {
                bytes[range].fill(colour);
            }
        };
        // Parents come before their children, so a hole is cleared before its parts are painted.
        for pair in
            parse_pairs(mended, OWN).into_iter().flat_map(|root| root.into_inner().flatten())
        {
            let is_word = pair.as_str().starts_with(char::is_alphabetic);
            let colour = match pair.as_rule() {
                Rule::hole | Rule::part_name | Rule::label => None,
                Rule::text => Some(Colour::Text),
                Rule::number | Rule::cell | Rule::boolean => Some(Colour::Number),
                Rule::habit => Some(Colour::Keyword),
                rule if is_word
                    && (spelling(rule).is_some() || RESERVED.contains(&pair.as_str())) =>
                {
                    Some(Colour::Keyword)
                }
                _ => continue,
            };
            paint(pair.as_span().start()..pair.as_span().end(), colour);
        }
        for name in self.names.in_file(OWN) {
            let sort = self.names.sort(name, self.examined.mended.slice(name.span));
            paint(name.span.bytes(), sort.map(Colour::Name));
        }
        text.match_indices('\n').for_each(|(at, _)| bytes[at] = None);
        let mut start = 0;
        let stretches = bytes.chunk_by(PartialEq::eq).filter_map(|same| {
            start += same.len();
            Some((start - same.len()..start, same[0]?))
        });
        stretches.collect()
    }
}

/// The colour of each byte, as far as it is plain without parsing.
fn by_tokens(text: &str) -> Vec<Option<Colour>> {
    // Only comments and blanks lie between tokens.
    let mut bytes = vec![Some(Colour::Comment); text.len()];
    for token in lex(text) {
        bytes[token.start..token.end()].fill(match token.kind {
            Kind::Text | Kind::OpenText => Some(Colour::Text),
            Kind::Number | Kind::Cell => Some(Colour::Number),
            Kind::Word if RESERVED.contains(&token.text) => Some(Colour::Keyword),
            _ => None,
        });
    }
    let mut is_in_comment = false;
    for (colour, byte) in bytes.iter_mut().zip(text.bytes()) {
        if *colour == Some(Colour::Comment) {
            is_in_comment = byte == b'#' || is_in_comment && byte != b'\n';
            colour.take_if(|_| !is_in_comment);
        }
    }
    bytes
}
