//! A window on a stream of input. It holds the cases being read, and no more.

use std::io::{self, Read};
use std::ops::Range;

use super::encoding::Transcoder;
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::limits;

const CHUNK: usize = 128 * 1024;
/// Bytes that may always be loaded past the end of the text.
pub const SLACK: usize = 128;

pub struct Source<'r> {
    name: String,
    stream: Box<dyn Read + 'r>,
    transcoder: Option<Transcoder>,
    has_started: bool,
    has_ended: bool,
    buffer: Vec<u8>,
    filled: usize,
    /// No word is cut short before here.
    whole: usize,
    /// The number of the line on which the buffer starts.
    first_line: usize,
    /// The next byte to read.
    pub at: usize,
}

impl<'r> Source<'r> {
    pub fn new(name: &str, stream: impl Read + 'r) -> Self {
        Self {
            name: name.to_owned(),
            stream: Box::new(stream),
            transcoder: None,
            has_started: false,
            has_ended: false,
            buffer: vec![0; SLACK],
            filled: 0,
            whole: 0,
            first_line: 1,
            at: 0,
        }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.whole]
    }

    /// The text, and at least [`SLACK`] bytes of anything.
    #[inline]
    pub fn padded(&self) -> &[u8] {
        &self.buffer
    }

    /// Lengthens the text, unless the input has ended. Its last line always gets a line end.
    pub fn refill(&mut self) -> Result<bool, Diagnostic> {
        let before = self.whole;
        while self.whole == before && !self.has_ended {
            let start = self.filled;
            self.read_chunk().map_err(|error| {
                Diagnostic::error("io", format!("I cannot read {}: {error}", self.name))
                    .help("give a text file, or pipe the input in")
            })?;
            let new = &self.buffer[start..self.filled];
            if self.has_ended {
                if self.buffer[..self.filled].last().is_some_and(|&last| last != b'\n') {
                    self.append(b"\n");
                }
                self.whole = self.filled;
            } else if let Some(last) =
                memchr::memrchr(b'\n', new).or_else(|| memchr::memrchr(b' ', new))
            {
                self.whole = start + last + 1;
            } else if self.filled - self.whole > 4 * limits::CELLS {
                return Err(Diagnostic::error(
                    "limit",
                    "one word of the input is longer than any board",
                )
                .showing(self.excerpt(self.whole..self.whole, "it starts here"))
                .help("is this a text file?"));
            }
        }
        Ok(self.whole > before)
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        // Small inputs should not pay for touching a large buffer.
        let chunk = CHUNK.min(8 * self.buffer.len().max(1024));
        self.reserve(chunk);
        let mut end = self.filled;
        loop {
            match self.stream.read(&mut self.buffer[end..self.filled + chunk]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => {
                    let read = read?;
                    end += read;
                    // A byte-order mark must be seen whole.
                    if read == 0
                        || self.has_started
                        || end >= 3
                        || self.buffer[0].is_ascii_digit() && end > 1
                    {
                        break;
                    }
                }
            }
        }
        let new = &self.buffer[self.filled..end];
        self.has_ended = new.is_empty();
        if !std::mem::replace(&mut self.has_started, true) {
            self.transcoder = Transcoder::for_start(new);
        }
        match self.transcoder.as_mut().map(|transcoder| transcoder.convert(new)) {
            Some(text) => self.append(&text),
            None => self.filled = end,
        }
        Ok(())
    }

    fn reserve(&mut self, more: usize) {
        self.buffer.resize(self.buffer.len().max(self.filled + more + SLACK), 0);
    }

    fn append(&mut self, text: &[u8]) {
        self.reserve(text.len());
        self.buffer[self.filled..][..text.len()].copy_from_slice(text);
        self.filled += text.len();
    }

    /// Forgets what has been read, but for the last line or so. Offsets into the text go stale.
    pub fn discard(&mut self) {
        let near = self.at.saturating_sub(256);
        let line_start =
            memchr::memrchr(b'\n', &self.buffer[near..self.at.saturating_sub(1).max(near)]);
        let cut = line_start.map_or(near, |end| near + end + 1);
        self.first_line += memchr::memchr_iter(b'\n', &self.buffer[..cut]).count();
        self.buffer.copy_within(cut..self.filled, 0);
        (self.at, self.whole, self.filled) = (self.at - cut, self.whole - cut, self.filled - cut);
    }

    pub fn excerpt(&self, bytes: Range<usize>, label: impl Into<String>) -> Excerpt {
        Excerpt::cut(&self.name, &self.buffer[..self.filled], self.first_line, bytes, label)
    }

    /// The text of a word, cut short if it is long.
    pub fn quote(&self, bytes: Range<usize>) -> String {
        let word =
            String::from_utf8_lossy(&self.buffer[bytes.start..bytes.end.min(bytes.start + 40)]);
        format!("`{word}{}`", if bytes.len() > 40 { "..." } else { "" })
    }
}
