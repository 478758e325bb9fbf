//! The operations in plain Rust, for any processor.

use super::{ByteSelection, WideShift};

#[inline(always)]
pub fn same_bytes(a: &[u8; 64], b: &[u8; 64]) -> u64 {
    let pairs = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    pairs.rfold(0, |bits, (a, b)| {
        const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let differences = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        let equal = !(((differences & LOW_SEVEN) + LOW_SEVEN) | differences | LOW_SEVEN);
        bits << 8 | (equal >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[inline(always)]
pub fn compress_bytes(bytes: &[u8; 64], mut kept: u64, out: &mut [u8; 64]) {
    let mut at = 0;
    while kept != 0 {
        out[at % 64] = bytes[kept.trailing_zeros() as usize];
        (at, kept) = (at + 1, kept & (kept - 1));
    }
}

#[inline(always)]
pub fn select_bytes(bytes: &[u8; 64], selection: &ByteSelection, out: &mut [u8; 64]) {
    compress_bytes(bytes, selection.kept, out)
}

#[inline(always)]
pub fn compress(words: &[u64; 8], kept: u8, out: &mut [u64; 8]) {
    let mut at = 0;
    for (index, &word) in words.iter().enumerate() {
        out[at % 8] = word;
        at += usize::from(kept >> index & 1);
    }
}

#[inline(always)]
pub fn signs(words: &[u64; 8]) -> u8 {
    words.iter().rfold(0, |bits, word| bits << 1 | (word >> 63) as u8)
}

#[inline(always)]
pub fn all_signs(words: &[u64; 64]) -> u64 {
    let mut all = 0;
    for (index, eight) in words.as_chunks().0.iter().enumerate() {
        all |= u64::from(signs(eight)) << (8 * index);
    }
    all
}

/// The set bit that has `index` others below it, or none. It halves the word six times, by the
/// number of bits in the lower half, with no branch and no table.
#[inline(always)]
pub fn nth_bit(word: u64, mut index: u64) -> u64 {
    let twos = word - (word >> 1 & 0x5555_5555_5555_5555);
    let fours = (twos & 0x3333_3333_3333_3333) + (twos >> 2 & 0x3333_3333_3333_3333);
    let eights = (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
    let sixteens = eights + (eights >> 8);
    let halves = sixteens + (sixteens >> 16);
    let mut place = 0;
    for (counts, width, most) in [
        (halves, 32, 63),
        (sixteens, 16, 31),
        (eights, 8, 15),
        (fours, 4, 7),
        (twos, 2, 3),
        (word, 1, 1),
    ] {
        let below = counts >> place & most;
        let is_above = u64::from(index >= below).wrapping_neg();
        (index, place) = (index - (below & is_above), place | width & is_above);
    }
    word & u64::from(index == 0) << place
}

#[inline(always)]
pub fn nth_bits(words: &[u64; 64], indices: &[u64; 64]) -> [u64; 64] {
    let mut bits = [0; 64];
    for lane in 0..64 {
        bits[lane] = nth_bit(words[lane], indices[lane]);
    }
    bits
}

#[inline(always)]
pub fn shift(words: &[u64; 8], shift: &WideShift) -> [u64; 8] {
    let (mut padded, mut shifted) = ([0; 24], [0; 8]);
    padded[8..16].copy_from_slice(words);
    let source = &padded[(shift.low[0] as usize + 8) % 16..];
    for word in 0..8 {
        shifted[word] =
            source[word] >> (shift.bits % 64) | source[word + 1] << 1 << (!shift.bits % 64);
    }
    shifted
}

#[inline(always)]
pub fn lowered(words: &[u64; 8], bits: u64) -> [u64; 8] {
    let mut shifted = [0; 8];
    for word in 0..8 {
        let next = if word < 7 { words[word + 1] } else { 0 };
        shifted[word] = words[word] >> (bits % 64) | next << 1 << (!bits % 64);
    }
    shifted
}

#[inline(always)]
pub fn and(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
pub fn minus(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    std::array::from_fn(|word| a[word] & !b[word])
}
