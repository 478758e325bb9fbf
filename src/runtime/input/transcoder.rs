//! Decodes a stream of input in bounded memory, and gives it plain spaces, line ends and digits.
//!
//! Nothing here may depend on how the stream is cut into reads.

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::characters::Simplifier;
use super::guess::{Evidence, LineKind, Verdict};
use super::vocabulary::Vocabulary;
use crate::support::limits;

/// How many bytes are held back after a line whose encoding is in doubt, as evidence for it.
const LOOK_AHEAD: usize = 8 << 20;
/// A longer line is decoded in parts.
const LONG_LINE: usize = 64 * 1024;
/// A page hands over only UTF-8, and the tables of other encodings would lengthen its download.
const KNOWS_ENCODINGS: bool = !cfg!(feature = "playground");

pub struct Transcoder<'r> {
    /// The decoder to use if a byte-order mark has settled the encoding.
    marked: Option<Decoder>,
    vocabulary: Option<Vocabulary<'r>>,
    simplifier: Simplifier,
    /// Bytes that wait for the end of their line, or for their encoding to be decided.
    held: Vec<u8>,
    waits_for_verdict: bool,
    evidence: Evidence,
    verdict: Verdict,
    /// The number of the line that is decoded next.
    line: usize,
    first_guess: Option<Guess>,
}

/// A line whose encoding had to be guessed.
#[derive(Clone, Copy)]
pub struct Guess {
    pub line: usize,
    pub encoding: &'static Encoding,
    kind: LineKind,
}

impl<'r> Transcoder<'r> {
    pub fn new(
        marked: Option<&'static Encoding>,
        vocabulary: Option<Vocabulary<'r>>,
        line: usize,
    ) -> Self {
        Transcoder {
            marked: marked.map(Encoding::new_decoder_without_bom_handling),
            vocabulary,
            simplifier: Simplifier::new(|c| vocabulary.is_none_or(|rules| rules.may_read(c))),
            held: Vec::new(),
            waits_for_verdict: false,
            evidence: Evidence::default(),
            verdict: Verdict::default(),
            line,
            first_guess: None,
        }
    }

    pub fn convert(&mut self, bytes: &[u8], is_last: bool) -> String {
        let mut plain = String::new();
        if KNOWS_ENCODINGS && let Some(decoder) = &mut self.marked {
            let room = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0);
            let mut text = String::with_capacity(room);
            let _ = decoder.decode_to_string(bytes, &mut text, is_last);
            self.simplifier.push(&text, &mut plain);
            return plain;
        }
        self.held.extend_from_slice(bytes);
        // A word that is over the limit is passed on, so that the limit is reported.
        let takes_all = is_last || self.held.len() > limits::WORD_BYTES;
        let may_go_on = match self.waits_for_verdict {
            true => self.held.len() >= LOOK_AHEAD,
            false if self.held.len() > LONG_LINE => bytes.iter().any(is_between_characters),
            false => memchr::memchr2(b'\n', b'\r', bytes).is_some(),
        };
        if takes_all || may_go_on {
            let mut held = std::mem::take(&mut self.held);
            let decoded = self.decode_lines(&held, takes_all, &mut plain);
            held.drain(..decoded);
            self.held = held;
        }
        plain
    }

    /// Says how many of the bytes were decoded.
    fn decode_lines(&mut self, bytes: &[u8], takes_all: bool, plain: &mut String) -> usize {
        let mut done = 0;
        self.waits_for_verdict = false;
        for line in lines(bytes, takes_all) {
            let (kind, rest) = (LineKind::of(line), &bytes[done..]);
            if KNOWS_ENCODINGS && self.verdict.encoding(kind).is_none() {
                if rest.len() < LOOK_AHEAD && !takes_all {
                    self.waits_for_verdict = true;
                    break;
                }
                let ahead = &rest[..rest.len().min(LOOK_AHEAD).max(line.len())];
                let mut evidence = self.evidence.clone();
                evidence.add(line, kind);
                for later in lines(&ahead[line.len()..], rest.len() < LOOK_AHEAD) {
                    evidence.add(later, LineKind::of(later));
                }
                self.verdict = self.judge(&evidence);
                let guess = |encoding| Guess { line: self.line, encoding, kind };
                self.first_guess = self.first_guess.or(self.verdict.encoding(kind).map(guess));
            }
            if KNOWS_ENCODINGS {
                self.evidence.add(line, kind);
                self.simplifier.push(&self.verdict.decode(line, kind), plain);
            } else {
                self.simplifier.push(&String::from_utf8_lossy(line), plain);
            }
            self.line += std::mem::take(&mut self.simplifier.line_ends);
            done += line.len();
        }
        done
    }

    fn judge(&self, evidence: &Evidence) -> Verdict {
        let named = self.vocabulary.map(Vocabulary::named_characters).unwrap_or_default();
        evidence.verdict(&|c| named.contains(&c))
    }

    /// The first line that was read in a legacy encoding on a guess.
    pub fn legacy_guess(&self) -> Option<Guess> {
        self.first_guess.filter(|guess| guess.encoding != UTF_8)
    }

    /// A guess that text beyond the look-ahead has since overturned, and the better encoding.
    pub fn wrong_guess(&self) -> Option<(Guess, &'static Encoding)> {
        let guess = self.first_guess.filter(|_| KNOWS_ENCODINGS)?;
        let better = self.judge(&self.evidence).encoding(guess.kind)?;
        (better != guess.encoding).then_some((guess, better))
    }
}

/// No encoding that is guessed has such a byte before the end of a character.
fn is_between_characters(byte: &u8) -> bool {
    *byte < b'0'
}

/// The lines of `bytes`, long ones in parts. An unfinished one is left out unless `takes_all`.
fn lines(mut bytes: &[u8], takes_all: bool) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (near, far) = bytes.split_at(bytes.len().min(LONG_LINE));
        let last = memchr::memchr2(b'\n', b'\r', near)
            .or_else(|| Some(near.len() + far.iter().position(is_between_characters)?))
            .or_else(|| bytes.len().checked_sub(1).filter(|_| takes_all))?;
        bytes.split_off(..last + 1)
    })
}
