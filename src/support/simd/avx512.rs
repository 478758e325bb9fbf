//! The operations for AVX-512. Each is safe on a processor that has it: 64 bytes, eight words and
//! a vector are the same plain bytes.

#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ByteSelection, WideShift};

#[inline(always)]
unsafe fn vector(words: &[u64; 8]) -> __m512i {
    transmute(*words)
}

#[inline(always)]
unsafe fn to_words(vector: __m512i) -> [u64; 8] {
    transmute(vector)
}

#[inline(always)]
pub unsafe fn same_bytes(a: &[u8; 64], b: &[u8; 64]) -> u64 {
    let (a, b) = (_mm512_loadu_si512(a.as_ptr().cast()), _mm512_loadu_si512(b.as_ptr().cast()));
    _mm512_cmpeq_epi8_mask(a, b)
}

#[inline(always)]
pub unsafe fn compress_bytes(bytes: &[u8; 64], kept: u64, out: &mut [u8; 64]) {
    let own = _mm512_loadu_si512(bytes.as_ptr().cast());
    _mm512_storeu_si512(out.as_mut_ptr().cast(), _mm512_maskz_compress_epi8(kept, own));
}

#[inline(always)]
pub unsafe fn select_bytes(bytes: &[u8; 64], selection: &ByteSelection, out: &mut [u8; 64]) {
    compress_bytes(bytes, selection.kept, out)
}

#[inline(always)]
pub unsafe fn compress(words: &[u64; 8], kept: u8, out: &mut [u64; 8]) {
    *out = to_words(_mm512_maskz_compress_epi64(kept, vector(words)));
}

#[inline(always)]
pub unsafe fn signs(words: &[u64; 8]) -> u8 {
    _mm512_movepi64_mask(_mm512_loadu_si512(words.as_ptr().cast()))
}

#[inline(always)]
pub unsafe fn all_signs(words: &[u64; 64]) -> u64 {
    // Joined as numbers, the bytes would make a slow trip through a vector.
    let mut pairs = [0; 4];
    for (pair, [low, high]) in pairs.iter_mut().zip(words.as_chunks().0.as_chunks().0) {
        *pair = _mm512_kunpackb(signs(high).into(), signs(low).into());
    }
    let low = _mm512_kunpackw(pairs[1].into(), pairs[0].into());
    _mm512_kunpackd(_mm512_kunpackw(pairs[3].into(), pairs[2].into()).into(), low.into())
}

/// PDEP is quick on every processor that has AVX-512.
#[inline(always)]
pub unsafe fn nth_bits(words: &[u64; 64], indices: &[u64; 64]) -> [u64; 64] {
    let mut bits = [0; 64];
    for lane in 0..64 {
        bits[lane] = u64::from(indices[lane] < 64) << (indices[lane] % 64);
    }
    for lane in 0..64 {
        bits[lane] = _pdep_u64(bits[lane], words[lane]);
    }
    bits
}

#[inline(always)]
pub unsafe fn shift(words: &[u64; 8], shift: &WideShift) -> [u64; 8] {
    let (own, zeros) = (vector(words), _mm512_setzero_si512());
    let low = _mm512_permutex2var_epi64(own, vector(&shift.low), zeros);
    let high = _mm512_permutex2var_epi64(own, vector(&shift.high), zeros);
    to_words(_mm512_shrdv_epi64(low, high, _mm512_set1_epi64(shift.bits as i64)))
}

#[inline(always)]
pub unsafe fn lowered(words: &[u64; 8], bits: u64) -> [u64; 8] {
    let own = vector(words);
    let next = _mm512_alignr_epi64::<1>(_mm512_setzero_si512(), own);
    to_words(_mm512_shrdv_epi64(own, next, _mm512_set1_epi64(bits as i64)))
}

#[inline(always)]
pub unsafe fn and(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    to_words(_mm512_and_si512(vector(a), vector(b)))
}

#[inline(always)]
pub unsafe fn minus(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
    to_words(_mm512_andnot_si512(vector(b), vector(a)))
}
