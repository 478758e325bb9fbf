//! Operations on the bits of a word, and on several words at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{Isa, Level};

/// A shift of a 512-bit number by less than 512 places either way, prepared for [`Isa::shift`].
#[repr(C, align(64))]
pub struct WideShift {
    /// For each word of the result, the words that it comes from, modulo 16. Past 7 they are zero.
    low: [u64; 8],
    high: [u64; 8],
    bits: u64,
}

impl WideShift {
    /// Moves bit `i + by` to `i`.
    pub fn down(by: isize) -> Self {
        let from = |next: isize| {
            std::array::from_fn(|word| {
                (word as isize + by.div_euclid(64) + next).rem_euclid(16) as u64
            })
        };
        Self { low: from(0), high: from(1), bits: by.rem_euclid(64) as u64 }
    }
}

/// For each choice among four words, the order of their halves that puts the chosen first.
#[cfg(target_arch = "x86_64")]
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

impl Isa {
    /// Whether `leading_zeros` is one instruction for a vector of words.
    #[inline(always)]
    pub fn counts_zeros_in_lanes(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Level::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// The top bit of each word.
    #[inline(always)]
    pub fn signs(self, words: &[u64; 8]) -> u8 {
        match self.0 {
            Level::Portable => words.iter().rfold(0, |bits, word| bits << 1 | (word >> 63) as u8),
            // SAFETY: the loads stay within `words`, and need no alignment.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let low = _mm256_movemask_pd(_mm256_loadu_pd(words.as_ptr().cast()));
                let high = _mm256_movemask_pd(_mm256_loadu_pd(words[4..].as_ptr().cast()));
                (low | high << 4) as u8
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                _mm512_movepi64_mask(_mm512_loadu_si512(words.as_ptr().cast()))
            },
        }
    }

    /// The same for 64 words.
    #[inline(always)]
    pub fn all_signs(self, words: &[u64; 64]) -> u64 {
        let (eights, mut signs) = (words.as_chunks().0, 0);
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            // Joined as numbers, the bytes would make a slow trip through a vector.
            let mut pairs = [0; 4];
            for (pair, [low, high]) in pairs.iter_mut().zip(eights.as_chunks().0) {
                *pair = unsafe { _mm512_kunpackb(self.signs(high).into(), self.signs(low).into()) };
            }
            return unsafe {
                let low = _mm512_kunpackw(pairs[1].into(), pairs[0].into());
                _mm512_kunpackd(
                    _mm512_kunpackw(pairs[3].into(), pairs[2].into()).into(),
                    low.into(),
                )
            };
        }
        for (index, eight) in eights.iter().enumerate() {
            signs |= u64::from(self.signs(eight)) << (8 * index);
        }
        signs
    }

    #[inline(always)]
    pub fn shift(self, words: &[u64; 8], shift: &WideShift) -> [u64; 8] {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            // SAFETY: eight words and a 512-bit vector are the same plain bytes.
            return unsafe {
                let vector = |words: [u64; 8]| std::mem::transmute::<[u64; 8], __m512i>(words);
                let (own, zeros) = (vector(*words), _mm512_setzero_si512());
                let low = _mm512_permutex2var_epi64(own, vector(shift.low), zeros);
                let high = _mm512_permutex2var_epi64(own, vector(shift.high), zeros);
                let shifted = _mm512_shrdv_epi64(low, high, _mm512_set1_epi64(shift.bits as i64));
                std::mem::transmute::<__m512i, [u64; 8]>(shifted)
            };
        }
        let (mut padded, mut shifted) = ([0; 24], [0; 8]);
        padded[8..16].copy_from_slice(words);
        let source = &padded[(shift.low[0] as usize + 8) % 16..];
        for word in 0..8 {
            shifted[word] =
                source[word] >> (shift.bits % 64) | source[word + 1] << 1 << (!shift.bits % 64);
        }
        shifted
    }

    /// False only if no bit of a 512-bit number is left after `x &= x >> n` for each `n`, all
    /// below 64.
    #[inline(always)]
    pub fn survives_shifts(self, words: &[u64; 8], shifts: &[u64; 3]) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            // SAFETY: the load is of `words` exactly.
            return unsafe {
                let mut own = _mm512_loadu_si512(words.as_ptr().cast());
                for &bits in shifts {
                    let next = _mm512_alignr_epi64::<1>(_mm512_setzero_si512(), own);
                    let moved = _mm512_shrdv_epi64(own, next, _mm512_set1_epi64(bits as i64));
                    own = _mm512_and_si512(own, moved);
                }
                _mm512_test_epi64_mask(own, own) != 0
            };
        } else if self.0 == Level::Avx2 {
            // SAFETY: the loads stay within `words`.
            return unsafe {
                let mut low = _mm256_loadu_si256(words.as_ptr().cast());
                let mut high = _mm256_loadu_si256(words[4..].as_ptr().cast());
                for &bits in shifts {
                    let (down, up) =
                        (_mm256_set1_epi64x(bits as i64), _mm256_set1_epi64x(64 - bits as i64));
                    // Each word meets the next. The last meets another, which only lets more pass.
                    let high_next = _mm256_permute4x64_epi64::<0b00_11_10_01>(high);
                    let low_next = _mm256_permute4x64_epi64::<0b00_11_10_01>(low);
                    let low_next = _mm256_blend_epi32::<0b1100_0000>(low_next, high_next);
                    for (own, next) in [(&mut low, low_next), (&mut high, high_next)] {
                        let parts = (_mm256_srlv_epi64(*own, down), _mm256_sllv_epi64(next, up));
                        *own = _mm256_and_si256(*own, _mm256_or_si256(parts.0, parts.1));
                    }
                }
                let any = _mm256_or_si256(low, high);
                _mm256_testz_si256(any, any) == 0
            };
        }
        let mut own = [0; 9];
        own[..8].copy_from_slice(words);
        for &bits in shifts.iter().filter(|&&bits| bits != 0) {
            for word in 0..8 {
                own[word] &= own[word] >> bits | own[word + 1] << (64 - bits);
            }
        }
        own.iter().fold(0, |any, word| any | word) != 0
    }

    /// Puts the words whose bits are set in `kept` at the front of `out`. The rest may be anything.
    #[inline(always)]
    pub fn compress(self, words: &[u64; 8], kept: u8, out: &mut [u64; 8]) {
        let mut at = 0;
        match self.0 {
            Level::Portable => {
                for (index, &word) in words.iter().enumerate() {
                    out[at % 8] = word;
                    at += usize::from(kept >> index & 1);
                }
            }
            // SAFETY: each load and store is of a slice or an array of just that size.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                for (four, kept) in words.as_chunks::<4>().0.iter().zip([kept & 15, kept >> 4]) {
                    let order = _mm256_loadu_si256(KEPT_FIRST[usize::from(kept)].as_ptr().cast());
                    let moved = _mm256_permutevar8x32_epi32(
                        _mm256_loadu_si256(four.as_ptr().cast()),
                        order,
                    );
                    _mm256_storeu_si256(out[at..at + 4].as_mut_ptr().cast(), moved);
                    at += kept.count_ones() as usize;
                }
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let packed =
                    _mm512_maskz_compress_epi64(kept, _mm512_loadu_si512(words.as_ptr().cast()));
                _mm512_storeu_si512(out.as_mut_ptr().cast(), packed);
            },
        }
    }

    /// Spreads the low bits of `bits` over the set bits of `places`.
    #[inline(always)]
    pub fn deposit(self, bits: u64, places: u64) -> u64 {
        match self.0 {
            Level::Portable => {
                let (mut bits, mut places, mut spread) = (bits, places, 0);
                while bits != 0 && places != 0 {
                    spread |= places & places.wrapping_neg() & (bits & 1).wrapping_neg();
                    (bits, places) = (bits >> 1, places & (places - 1));
                }
                spread
            }
            #[cfg(target_arch = "x86_64")]
            _ => unsafe { _pdep_u64(bits, places) },
        }
    }

    /// Bits 0, 2, 4 and so on, side by side.
    #[inline(always)]
    pub fn even_bits(self, bits: u64) -> u64 {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        match self.0 {
            Level::Portable => {
                let mut bits = bits & EVEN;
                bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
                bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
                bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
                bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
                (bits | bits >> 16) & 0xffff_ffff
            }
            #[cfg(target_arch = "x86_64")]
            _ => unsafe { _pext_u64(bits, EVEN) },
        }
    }
}
