//! Holds an input to its promises, and to the very bytes that `gen` would write for its values.

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::engines::backend::Backend;
use crate::ir::{Cases, Input};
use crate::runtime::input::{Batch, Reader, Source, Written};
use crate::runtime::run::Worker;

/// Fails with the first flaw.
pub fn validate(
    backend: &Backend,
    input: &Input,
    name: &str,
    bytes: &[u8],
) -> Result<(), Diagnostic> {
    let mut reader = Reader::new(backend, input, Source::new(name, bytes)).plain();
    let (mut batch, mut worker) = (Batch::default(), Worker::new(backend));
    let (mut file, mut is_first) = (File { name, bytes, at: 0 }, true);
    let line = |text: String| Written { text: text + "\n", ..Written::default() };
    while !reader.has_ended() {
        let read = reader.read(&mut batch);
        if let (Cases::Counted(..), Some(count), true) =
            (&input.cases, reader.expected_cases(), is_first)
        {
            file.expect(&line(count.to_string()))?;
        }
        is_first = false;
        // A doubt about a line is often about its layout, which the next check can name exactly.
        let doubt = reader.broken.take();
        let (promise, doubt) = match doubt {
            Some(doubt) if doubt.code == "broken-promise" => (Some(doubt), None),
            doubt => (None, doubt),
        };
        promise.map_or(Ok(()), Err)?;
        for case in &batch.cases {
            let written = reader.rewritten(&batch, case);
            file.expect(&written).map_err(|flaw| reader.in_case(flaw, case.number))?;
            let mut broken = None;
            let failure = worker.load(&batch, case, &mut broken).err();
            broken.or(failure).map_or(Ok(()), |problem| Err(problem.explain(&reader)))?;
        }
        read?;
        doubt.map_or(Ok(()), Err)?;
    }
    reader.leftovers()?.map_or(Ok(()), Err)?;
    if let Cases::Until(Some(closing)) = &input.cases {
        file.expect(&line(closing.clone()))?;
    }
    if file.at < bytes.len() { Err(file.flaw(&[], 0)) } else { Ok(()) }
}

struct File<'f> {
    name: &'f str,
    bytes: &'f [u8],
    /// All before this offset is as it should be.
    at: usize,
}

impl File<'_> {
    fn expect(&mut self, written: &Written) -> Result<(), Diagnostic> {
        let (text, mut done) = (written.text.as_bytes(), 0);
        let mut empty_lines = written.empty_lines.iter().peekable();
        loop {
            while empty_lines.next_if(|&&at| at <= done).is_some() {
                self.at += usize::from(self.bytes.get(self.at) == Some(&b'\n'));
            }
            let rest = &self.bytes[self.at..];
            let optional = written.optional_lines.iter().find(|line| line.start == done);
            // A row of the grid may start as the line would, but has more on it or no space.
            let is_left_out = |line: &&std::ops::Range<usize>| {
                let words = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
                let words = words.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
                !rest.starts_with(&text[(*line).clone()]) && words.count() != 2
            };
            done = optional.filter(is_left_out).map_or(done, |line| line.end);
            match (text.get(done), rest.first()) {
                (None, _) => return Ok(()),
                (own, found) if own == found => (done, self.at) = (done + 1, self.at + 1),
                // The blank line after a grid is not needed at the end of the file.
                (_, None) if &text[done..] == b"\n" && self.bytes.ends_with(b"\n") => return Ok(()),
                _ => return Err(self.flaw(text, done)),
            }
        }
    }

    /// The error for the byte in hand, where `right[place]` should be.
    fn flaw(&self, right: &[u8], place: usize) -> Diagnostic {
        let (before, rest) = self.bytes.split_at(self.at);
        let starts_line = before.last().is_none_or(|&last| last == b'\n');
        let is_digit = |byte: &&u8| byte.is_ascii_digit() || b"+-".contains(byte);
        let start = self.at - before.iter().rev().take_while(is_digit).count();
        let number = &self.bytes[start..self.at + rest.iter().take_while(is_digit).count()];
        let line_end = "save it with LF line ends: in most editors, click `CRLF` in the status bar";
        let (message, help) = match (rest, right.get(place)) {
            ([0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) if self.at == 0 => {
                ("the file starts with a byte-order mark", Some("save it as UTF-8 without one"))
            }
            ([], _) => ("the last line has no line end", Some("add one")),
            ([b'\r', ..], _) => ("this line ends with a carriage return", Some(line_end)),
            ([b'\n', ..], _) if starts_line => ("this line is blank", Some("remove it")),
            ([b'\n', ..], _) => ("this line ends too soon", None),
            ([b'\t', ..], _) => ("there is a tab here", None),
            ([b' ', ..], _) if starts_line => ("this line starts with a space", None),
            ([b' ', ..], _)
                if rest
                    .iter()
                    .find(|&&byte| byte != b' ')
                    .is_none_or(|byte| b"\r\n".contains(byte)) =>
            {
                ("this line ends with a space", None)
            }
            ([b' ', ..], _) if before.ends_with(b" ") => {
                ("there is more than one space here", None)
            }
            (_, Some(b'\n')) if starts_line => ("a blank line should come first", Some("add one")),
            ([b' ', ..], Some(b'\n')) => ("this line should end here", None),
            ([b' ', ..], _) => ("no space belongs here", None),
            ([b'0'..=b'9', ..], Some(b' ')) if !number.starts_with(b"0") => {
                ("a space is missing here", None)
            }
            _ if matches!(number, [b'0', b'0'..=b'9', ..] | [b'-', b'0', ..] | [b'+', _, ..]) => {
                ("this number has a leading zero or a needless sign", None)
            }
            _ => ("this is not written as the rules declare it", None),
        };
        let first = right[..place].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let line = right[first..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        let help = help.map(String::from).unwrap_or_else(|| match line.len() {
            0 => "remove it".to_owned(),
            1..=60 => format!("the line should be `{}`", String::from_utf8_lossy(line)),
            _ => "`gridrule gen` shows the exact layout".to_owned(),
        });
        let marked = self.at..self.at + usize::from(rest.first().is_some_and(u8::is_ascii));
        let excerpt = Excerpt::cut(self.name, self.bytes, 1, marked, "here");
        Diagnostic::error("bad-layout", message).showing(excerpt).help(help)
    }
}
