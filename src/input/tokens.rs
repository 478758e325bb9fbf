//! Splits input into words with logos. This is the reader that accepts everything; `fast` is a
//! short cut for regular rows.

use std::ops::Range;

use logos::Logos;

use super::source::Source;
use crate::diagnostic::Diagnostic;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\x0B\x0C\x1A\u{A0}\u{2000}-\u{200D}\u{202F}\u{2060}\u{3000}\u{FEFF}]+")]
pub enum Token {
    #[token("\n")]
    LineEnd,
    #[token(",")]
    Comma,
    #[regex(r"[+-]?[0-9]+", priority = 3)]
    Number,
    #[regex(r"[^,\n \t\r\x0B\x0C\x1A\u{A0}\u{2000}-\u{200D}\u{202F}\u{2060}\u{3000}\u{FEFF}]+")]
    Word,
}

pub type Lexeme = (Token, Range<usize>);

impl Source<'_> {
    /// The next token, which is not consumed; `None` at the end of the input.
    pub fn peek(&mut self) -> Result<Option<Lexeme>, Diagnostic> {
        let mut from = self.at;
        loop {
            let mut lexer = Token::lexer(&self.text()[from..]);
            if let Some(token) = lexer.next() {
                return Ok(Some((
                    token.unwrap_or(Token::Word),
                    from + lexer.span().start..from + lexer.span().end,
                )));
            }
            from = self.text().len();
            if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Skips commas, and gives the next word of this line without consuming it.
    pub fn peek_in_line(&mut self) -> Result<Option<Lexeme>, Diagnostic> {
        loop {
            match self.peek()? {
                Some((Token::Comma, comma)) => self.at = comma.end,
                Some((Token::LineEnd, _)) | None => return Ok(None),
                word => return Ok(word),
            }
        }
    }

    /// Consumes line ends, and says how many there were.
    pub fn skip_line_ends(&mut self) -> Result<usize, Diagnostic> {
        let mut skipped = 0;
        while let Some((Token::LineEnd, end)) = self.peek()? {
            self.at = end.end;
            skipped += 1;
        }
        Ok(skipped)
    }

    /// Skips commas and line ends, and gives the next word without consuming it.
    pub fn peek_word(&mut self) -> Result<Option<Lexeme>, Diagnostic> {
        loop {
            let word = self.peek_in_line()?;
            if word.is_some() || self.skip_line_ends()? == 0 {
                return Ok(word);
            }
        }
    }

    /// Whether the next byte is plainly part of a word.
    pub fn is_inside_word(&self) -> bool {
        self.text().get(self.at).is_some_and(|&byte| byte.is_ascii_graphic() && byte != b',')
    }

    pub fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text()[self.at - 1] == b'\n'
    }

    /// Consumes the end of the line if that is all that is left of it.
    pub fn finish_line(&mut self) -> Result<bool, Diagnostic> {
        if self.text().get(self.at) == Some(&b'\n') {
            self.at += 1;
            return Ok(true);
        } else if self.peek_in_line()?.is_some() {
            return Ok(false);
        }
        self.at = self.peek()?.map_or(self.at, |(_, end)| end.end);
        Ok(true)
    }

    /// `None` for a word that is not text.
    pub fn word(&self, bytes: &Range<usize>) -> Option<&str> {
        std::str::from_utf8(&self.text()[bytes.clone()]).ok()
    }

    /// From `start` to the end of its line.
    pub fn rest_of_line(&self, start: usize) -> Range<usize> {
        let rest = &self.text()[start.min(self.text().len())..];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        start..start + line.trim_ascii_end().len()
    }

    /// Just after the last word that has been read.
    pub fn end_of_words(&self) -> Range<usize> {
        let end = self.text()[..self.at].trim_ascii_end().len();
        end..end
    }
}
