//! Appends short texts and numbers. Copies of a fixed size, cut back afterwards, need no call and
//! no branch on the length.

/// Up to [`Short::MOST`] bytes, the first lowest.
#[derive(Clone, Copy, Default)]
pub struct Short {
    bytes: u64,
    length: usize,
}

const TWO_DIGITS: [u16; 100] = {
    let (mut table, mut number) = ([0; 100], 0);
    while number < 100 {
        let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
        table[number as usize] =
            u16::from_le_bytes(if number < 10 { [ones, 0] } else { [tens, ones] });
        number += 1;
    }
    table
};

#[inline(always)]
fn push_word(out: &mut Vec<u8>, bytes: u64, length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(&bytes.to_le_bytes());
    out.truncate(end);
}

impl Short {
    /// Six bytes leave room for two digits in the same word.
    const MOST: usize = 6;
    pub const SPACE: Short = Short { bytes: b' ' as u64, length: 1 };

    pub fn new(text: &[u8]) -> Option<Short> {
        let bytes = text.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        (text.len() <= Self::MOST).then_some(Short { bytes, length: text.len() })
    }

    #[inline(always)]
    pub fn push(self, out: &mut Vec<u8>) {
        push_word(out, self.bytes, self.length);
    }

    #[inline(always)]
    pub fn push_with(self, out: &mut Vec<u8>, number: i64) {
        match usize::try_from(number).ok().and_then(|number| TWO_DIGITS.get(number)) {
            Some(&digits) => {
                let bytes = self.bytes | u64::from(digits) << (8 * self.length);
                push_word(out, bytes, self.length + 1 + usize::from(number >= 10));
            }
            None => {
                self.push(out);
                push_long(out, number);
            }
        }
    }
}

#[inline(never)]
fn push_long(out: &mut Vec<u8>, number: i64) {
    let Ok(number @ 0..100_000_000) = u64::try_from(number) else {
        return out.extend_from_slice(number.to_string().as_bytes());
    };
    // Each step halves the lanes: four digits, then two, then one to a byte.
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = high | (fours - 100 * high) << 16;
    let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    let digits = high | (twos - 10 * high) << 8;
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    push_word(out, digits >> (8 * zeros) | u64::from_le_bytes([b'0'; 8]), 8 - zeros as usize);
}
