//! Turns text as people save it into UTF-8 with plain line ends.

use encoding_rs::{Decoder, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The encoding that a text's first bytes show, by a byte-order mark or by UTF-16's zeros.
fn sniff(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((marked, _)), _) => marked,
        (_, [1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, ..]) => UTF_16BE,
        // Text that stops in the middle of a character may go on in the next read.
        _ if std::str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) => EUC_KR,
        _ => UTF_8,
    }
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = sniff(bytes).decode_with_bom_removal(bytes);
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes a stream that cannot be read as it stands.
pub struct Transcoder {
    decoder: Decoder,
    after_return: bool,
}

impl Transcoder {
    /// `None` if the stream is UTF-8 and its lines end in a line feed.
    pub fn for_start(start: &[u8]) -> Option<Transcoder> {
        let encoding = sniff(start);
        let first_return = memchr::memchr(b'\r', start);
        let has_bare_return = first_return.is_some_and(|at| start.get(at + 1) != Some(&b'\n'));
        (encoding != UTF_8 || has_bare_return || Encoding::for_bom(start).is_some()).then(|| {
            Transcoder { decoder: encoding.new_decoder_with_bom_removal(), after_return: false }
        })
    }

    /// Empty `bytes` end the stream.
    pub fn convert(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text =
            String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = self.decoder.decode_to_string(bytes, &mut text, bytes.is_empty());
        let mut text = text.into_bytes();
        text.retain_mut(|byte| {
            let follows_return = std::mem::replace(&mut self.after_return, *byte == b'\r');
            let is_kept = !(follows_return && *byte == b'\n');
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            is_kept
        });
        text
    }
}
