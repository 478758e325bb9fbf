//! Turns text as people save it into UTF-8 with plain line ends.

use std::borrow::Cow;

use encoding_rs::{Decoder, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding that a text's first three bytes show, by a byte-order mark or by UTF-16's zeros.
pub fn marked(start: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(start), start) {
        (Some((encoding, _)), _) => Some(encoding),
        (_, [1..=127, 0, ..]) => Some(UTF_16LE),
        (_, [0, 1..=127, ..]) => Some(UTF_16BE),
        _ => None,
    }
}

/// The first encoding in which `text` is valid. `EUC_KR` is CP949.
pub fn guessed(text: &[u8]) -> &'static Encoding {
    let fits = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(text).is_some()
    };
    [UTF_8, EUC_KR].into_iter().find(fits).unwrap_or(WINDOWS_1252)
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8]) -> String {
    let text: Cow<str> = match marked(bytes).unwrap_or_else(|| guessed(bytes)) {
        // A line pasted in from elsewhere must not garble the others.
        neither if neither == WINDOWS_1252 => {
            let lines = bytes.split_inclusive(|byte| b"\r\n".contains(byte));
            lines
                .map(|line| guessed(line).decode_without_bom_handling(line).0.into_owned())
                .collect()
        }
        encoding => encoding.decode_with_bom_removal(bytes).0,
    };
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes a stream of input, and gives it plain spaces, line ends and minus signs.
pub struct Transcoder {
    decoder: Decoder,
    after_return: bool,
}

impl Transcoder {
    pub fn new(encoding: &'static Encoding) -> Transcoder {
        Transcoder { decoder: encoding.new_decoder_without_bom_handling(), after_return: false }
    }

    pub fn convert(&mut self, bytes: &[u8], is_last: bool) -> String {
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0);
        let mut text = String::with_capacity(room);
        let _ = self.decoder.decode_to_string(bytes, &mut text, is_last);
        let plain = |c: char| match (std::mem::replace(&mut self.after_return, c == '\r'), c) {
            (true, '\n') | (_, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}') => {
                None
            }
            (_, '\n' | '\r' | '\u{2028}' | '\u{2029}') => Some('\n'),
            (_, '\u{2212}') => Some('-'),
            _ => Some(if c.is_whitespace() { ' ' } else { c }),
        };
        text.chars().filter_map(plain).collect()
    }
}
