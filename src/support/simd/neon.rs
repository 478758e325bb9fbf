//! The operations for 64-bit ARM. Each is safe on a processor that has NEON: every load and store
//! is of an array of just that size, and vectors are plain bytes.

#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::ByteSelection;
use super::operations::PLACES_OF_BITS;
// With two words to a vector, these gain nothing over what the compiler makes of them.
pub use super::portable::{and, compress, minus, shift};

#[inline(always)]
unsafe fn vectors(words: &[u64; 8]) -> [uint64x2_t; 4] {
    transmute(*words)
}

/// A bit for each of 64 bytes that are all ones or all zeros. NEON has no instruction for that, so
/// each byte keeps the bit of its place, and neighbours are added three times.
#[inline(always)]
unsafe fn bits_of(truths: [uint8x16_t; 4]) -> u64 {
    let places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
    let low = vpaddq_u8(vandq_u8(truths[0], places), vandq_u8(truths[1], places));
    let high = vpaddq_u8(vandq_u8(truths[2], places), vandq_u8(truths[3], places));
    let fours = vpaddq_u8(low, high);
    vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
}

#[inline(always)]
pub unsafe fn same_bytes(a: &[u8; 64], b: &[u8; 64]) -> u64 {
    let [a, b] = transmute::<[[u8; 64]; 2], [[uint8x16_t; 4]; 2]>([*a, *b]);
    bits_of([
        vceqq_u8(a[0], b[0]),
        vceqq_u8(a[1], b[1]),
        vceqq_u8(a[2], b[2]),
        vceqq_u8(a[3], b[3]),
    ])
}

#[inline(always)]
pub unsafe fn compress_bytes(bytes: &[u8; 64], kept: u64, out: &mut [u8; 64]) {
    // One multiplication adds up how many are kept before each eight.
    let counts = vget_lane_u64::<0>(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(kept))));
    let starts = counts.wrapping_mul(0x0101_0101_0101_0100).to_le_bytes();
    for (index, eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
        let order = &PLACES_OF_BITS[usize::from(kept.to_le_bytes()[index])];
        let packed = vtbl1_u8(vld1_u8(eight.as_ptr()), vld1_u8(order.as_ptr()));
        vst1_u8(out[usize::from(starts[index])..][..8].as_mut_ptr(), packed);
    }
}

#[inline(always)]
pub unsafe fn select_bytes(bytes: &[u8; 64], selection: &ByteSelection, out: &mut [u8; 64]) {
    let mut packed = [[0; 16]; 4];
    for (quarter, own) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let order = vld1q_u8(selection.orders[quarter].as_ptr());
        vst1q_u8(packed[quarter].as_mut_ptr(), vqtbl1q_u8(vld1q_u8(own.as_ptr()), order));
    }
    selection.join(packed, out);
}

/// The top 16 bits of each word.
#[inline(always)]
unsafe fn tops(words: &[u64; 8]) -> uint16x8_t {
    let [a, b, c, d] = transmute::<[u64; 8], [uint32x4_t; 4]>(*words);
    vuzp2q_u16(vreinterpretq_u16_u32(vuzp2q_u32(a, b)), vreinterpretq_u16_u32(vuzp2q_u32(c, d)))
}

#[inline(always)]
pub unsafe fn signs(words: &[u64; 8]) -> u8 {
    let truths = vmovn_u16(vcltzq_s16(vreinterpretq_s16_u16(tops(words))));
    vaddv_u8(vand_u8(truths, vcreate_u8(0x8040_2010_0804_0201)))
}

#[inline(always)]
pub unsafe fn all_signs(words: &[u64; 64]) -> u64 {
    let mut truths = [vdupq_n_u8(0); 4];
    for (truths, [low, high]) in truths.iter_mut().zip(words.as_chunks().0.as_chunks().0) {
        let top_bytes =
            vuzp2q_s8(vreinterpretq_s8_u16(tops(low)), vreinterpretq_s8_u16(tops(high)));
        *truths = vcltzq_s8(top_bytes);
    }
    bits_of(truths)
}

/// The sum of each word's bytes.
#[inline(always)]
unsafe fn sum_of_bytes(bytes: uint8x16_t) -> uint64x2_t {
    vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(bytes)))
}

/// Each word's lowest byte, in all of its bytes.
#[inline(always)]
unsafe fn lowest_byte(words: uint64x2_t) -> uint8x16_t {
    vqtbl1q_u8(vreinterpretq_u8_u64(words), vcombine_u8(vdup_n_u8(0), vdup_n_u8(8)))
}

/// Finds the byte by the running totals of the bytes' bits, and then the bit in the same way.
#[inline(always)]
pub unsafe fn nth_bits(words: &[u64; 64], indices: &[u64; 64]) -> [u64; 64] {
    let mut bits = [0; 64];
    for first in (0..64).step_by(2) {
        let word = vld1q_u64(words[first..first + 2].as_ptr());
        let index = vld1q_u64(indices[first..first + 2].as_ptr());
        let counts = vcntq_u8(vreinterpretq_u8_u64(word));
        let mut totals = vreinterpretq_u64_u8(counts);
        totals = vaddq_u64(totals, vshlq_n_u64::<8>(totals));
        totals = vaddq_u64(totals, vshlq_n_u64::<16>(totals));
        totals = vaddq_u64(totals, vshlq_n_u64::<32>(totals));
        let is_passed = vcleq_u8(vreinterpretq_u8_u64(totals), lowest_byte(index));
        let byte_place = sum_of_bytes(vandq_u8(is_passed, vdupq_n_u8(8)));
        let passed = sum_of_bytes(vandq_u8(is_passed, counts));

        let byte = lowest_byte(vshlq_u64(word, vnegq_s64(vreinterpretq_s64_u64(byte_place))));
        let prefixes = vreinterpretq_u8_u64(vdupq_n_u64(0xff7f_3f1f_0f07_0301));
        let totals = vcntq_u8(vandq_u8(byte, prefixes));
        let is_passed = vcleq_u8(totals, lowest_byte(vsubq_u64(index, passed)));
        let place = vaddq_u64(byte_place, sum_of_bytes(vshrq_n_u8::<7>(is_passed)));

        // Only the index's lowest byte has been looked at so far.
        let one = vshrq_n_u64::<63>(vcltq_u64(index, vdupq_n_u64(64)));
        vst1q_u64(
            bits[first..first + 2].as_mut_ptr(),
            vshlq_u64(one, vreinterpretq_s64_u64(place)),
        );
    }
    bits
}

/// `low >> down | high << 64 - down`, in each word.
#[inline(always)]
unsafe fn funnel(low: [uint64x2_t; 4], high: [uint64x2_t; 4], down: u64) -> [u64; 8] {
    let (up, down) = (vdupq_n_s64(64 - down as i64), vdupq_n_s64(-(down as i64)));
    let mut joined = low;
    for pair in 0..4 {
        joined[pair] = vorrq_u64(vshlq_u64(low[pair], down), vshlq_u64(high[pair], up));
    }
    transmute(joined)
}

#[inline(always)]
pub unsafe fn lowered(words: &[u64; 8], bits: u64) -> [u64; 8] {
    let ([a, b, c, d], zero) = (vectors(words), vdupq_n_u64(0));
    let next =
        [vextq_u64::<1>(a, b), vextq_u64::<1>(b, c), vextq_u64::<1>(c, d), vextq_u64::<1>(d, zero)];
    funnel([a, b, c, d], next, bits)
}
