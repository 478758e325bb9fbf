//! The operations for AVX2. Each is safe on a processor that has it: every load and store is of a
//! slice or an array of just that size, and vectors are plain bytes.
//!
//! Nothing here may use PDEP, PEXT or a masked store. AMD's Zen 1 and 2 run the first two in
//! microcode, at up to 300 cycles each, and the last is slow on Zen 3 as well.

#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::ByteSelection;
use super::operations::PLACES_OF_BITS;
pub use super::portable::shift;

#[inline(always)]
unsafe fn vectors(words: &[u64; 8]) -> [__m256i; 2] {
    transmute(*words)
}

#[inline(always)]
unsafe fn to_words(vectors: [__m256i; 2]) -> [u64; 8] {
    transmute(vectors)
}

#[inline(always)]
pub unsafe fn same_bytes(a: &[u8; 64], b: &[u8; 64]) -> u64 {
    let [a, b] = transmute::<[[u8; 64]; 2], [[__m256i; 2]; 2]>([*a, *b]);
    let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[0], b[0]));
    let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[1], b[1]));
    u64::from(low as u32) | (high as u64) << 32
}

#[inline(always)]
pub unsafe fn compress_bytes(bytes: &[u8; 64], kept: u64, out: &mut [u8; 64]) {
    let mut at = 0;
    for (eight, own) in bytes.as_chunks::<8>().0.iter().zip(kept.to_le_bytes()) {
        let order = _mm_loadl_epi64(PLACES_OF_BITS[usize::from(own)].as_ptr().cast());
        let packed = _mm_shuffle_epi8(_mm_loadl_epi64(eight.as_ptr().cast()), order);
        out[at..at + 8].copy_from_slice(&_mm_cvtsi128_si64(packed).to_le_bytes());
        at += own.count_ones() as usize;
    }
}

#[inline(always)]
pub unsafe fn select_bytes(bytes: &[u8; 64], selection: &ByteSelection, out: &mut [u8; 64]) {
    let bytes = transmute::<[u8; 64], [__m256i; 2]>(*bytes);
    let orders = transmute::<[[u8; 16]; 4], [__m256i; 2]>(selection.orders);
    let packed =
        [_mm256_shuffle_epi8(bytes[0], orders[0]), _mm256_shuffle_epi8(bytes[1], orders[1])];
    selection.join(transmute::<[__m256i; 2], [[u8; 16]; 4]>(packed), out);
}

/// For each choice among four words, the order of their halves that puts the chosen first.
const KEPT_FIRST: [[u32; 8]; 16] = {
    let (mut orders, mut kept) = ([[0; 8]; 16], 0);
    while kept < 16 {
        let (mut half, mut at) = (0, 0);
        while half < 8 {
            orders[kept][at % 8] = half;
            (at, half) = (at + (kept >> (half / 2) & 1), half + 1);
        }
        kept += 1;
    }
    orders
};

#[inline(always)]
pub unsafe fn compress(words: &[u64; 8], kept: u8, out: &mut [u64; 8]) {
    let mut at = 0;
    for (four, kept) in vectors(words).into_iter().zip([kept & 15, kept >> 4]) {
        let order = _mm256_loadu_si256(KEPT_FIRST[usize::from(kept)].as_ptr().cast());
        let moved = _mm256_permutevar8x32_epi32(four, order);
        _mm256_storeu_si256(out[at..at + 4].as_mut_ptr().cast(), moved);
        at += kept.count_ones() as usize;
    }
}

#[inline(always)]
pub unsafe fn signs(words: &[u64; 8]) -> u8 {
    let low = _mm256_movemask_pd(_mm256_loadu_pd(words.as_ptr().cast()));
    let high = _mm256_movemask_pd(_mm256_loadu_pd(words[4..].as_ptr().cast()));
    (low | high << 4) as u8
}

/// Packing keeps the signs, and narrows 32 words to 32 bytes in an order that two shuffles undo.
#[inline(always)]
pub unsafe fn all_signs(words: &[u64; 64]) -> u64 {
    let mut all = 0;
    for (half, words) in words.as_chunks::<32>().0.iter().enumerate() {
        let [a, b, c, d, e, f, g, h] = transmute::<[u64; 32], [__m256i; 8]>(*words);
        let bytes = _mm256_packs_epi16(
            _mm256_packs_epi32(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)),
            _mm256_packs_epi32(_mm256_packs_epi32(e, f), _mm256_packs_epi32(g, h)),
        );
        let order = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
        let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(bytes);
        let bytes = _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(order));
        all |= u64::from(_mm256_movemask_epi8(bytes) as u32) << (32 * half);
    }
    all
}

/// The number of bits in each byte.
#[inline(always)]
unsafe fn bits_in_bytes(bytes: __m256i) -> __m256i {
    let counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    let nibble = _mm256_set1_epi8(15);
    let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(bytes, nibble));
    let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi64::<4>(bytes), nibble));
    _mm256_add_epi8(low, high)
}

/// Each word's lowest byte, in all of its bytes.
#[inline(always)]
unsafe fn lowest_byte(words: __m256i) -> __m256i {
    const SECOND_WORD: i64 = 0x0808_0808_0808_0808;
    _mm256_shuffle_epi8(words, _mm256_setr_epi64x(0, SECOND_WORD, 0, SECOND_WORD))
}

/// Finds the byte by the running totals of the bytes' bits, and then the bit in the same way.
#[inline(always)]
pub unsafe fn nth_bits(words: &[u64; 64], indices: &[u64; 64]) -> [u64; 64] {
    let (mut bits, zero) = ([0; 64], _mm256_setzero_si256());
    for first in (0..64).step_by(4) {
        let word = _mm256_loadu_si256(words[first..first + 4].as_ptr().cast());
        let index = _mm256_loadu_si256(indices[first..first + 4].as_ptr().cast());
        let counts = bits_in_bytes(word);
        let mut totals = _mm256_add_epi8(counts, _mm256_slli_epi64::<8>(counts));
        totals = _mm256_add_epi8(totals, _mm256_slli_epi64::<16>(totals));
        totals = _mm256_add_epi8(totals, _mm256_slli_epi64::<32>(totals));
        let is_reached = _mm256_cmpgt_epi8(totals, lowest_byte(index));
        let byte_place =
            _mm256_sad_epu8(_mm256_andnot_si256(is_reached, _mm256_set1_epi8(8)), zero);
        let passed = _mm256_sad_epu8(_mm256_andnot_si256(is_reached, counts), zero);

        let byte = lowest_byte(_mm256_srlv_epi64(word, byte_place));
        let prefixes = _mm256_set1_epi64x(0xff7f_3f1f_0f07_0301_u64 as i64);
        let totals = bits_in_bytes(_mm256_and_si256(byte, prefixes));
        let is_reached = _mm256_cmpgt_epi8(totals, lowest_byte(_mm256_sub_epi64(index, passed)));
        let bit_place = _mm256_sad_epu8(_mm256_andnot_si256(is_reached, _mm256_set1_epi8(1)), zero);

        // Only the index's lowest byte has been looked at so far.
        let is_small = _mm256_cmpeq_epi64(_mm256_srli_epi64::<6>(index), zero);
        let bit = _mm256_sllv_epi64(
            _mm256_srli_epi64::<63>(is_small),
            _mm256_add_epi64(byte_place, bit_place),
        );
        _mm256_storeu_si256(bits[first..first + 4].as_mut_ptr().cast(), bit);
    }
    bits
}

/// `low >> down | high << 64 - down`, in each word.
#[inline(always)]
unsafe fn funnel(low: [__m256i; 2], high: [__m256i; 2], down: u64) -> [u64; 8] {
    let (up, down) = (_mm256_set1_epi64x(64 - down as i64), _mm256_set1_epi64x(down as i64));
    to_words([
        _mm256_or_si256(_mm256_srlv_epi64(low[0], down), _mm256_sllv_epi64(high[0], up)),
        _mm256_or_si256(_mm256_srlv_epi64(low[1], down), _mm256_sllv_epi64(high[1], up)),
    ])
}

#[inline(always)]
pub unsafe fn lowered(words: &[u64; 8], bits: u64) -> [u64; 8] {
    let [low, high] = vectors(words);
    let next = [
        _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(low, high), low),
        _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x81>(high, high), high),
    ];
    funnel([low, high], next, bits)
}

#[inline(always)]
pub unsafe fn and(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    let (a, b) = (vectors(a), vectors(b));
    to_words([_mm256_and_si256(a[0], b[0]), _mm256_and_si256(a[1], b[1])])
}

#[inline(always)]
pub unsafe fn minus(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    let (a, b) = (vectors(a), vectors(b));
    to_words([_mm256_andnot_si256(b[0], a[0]), _mm256_andnot_si256(b[1], a[1])])
}
