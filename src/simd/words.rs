//! Operations on the bits of a word, and on several words at once.

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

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
                let vector = |words: [u64; 8]| transmute::<[u64; 8], __m512i>(words);
                let (own, zeros) = (vector(*words), _mm512_setzero_si512());
                let low = _mm512_permutex2var_epi64(own, vector(shift.low), zeros);
                let high = _mm512_permutex2var_epi64(own, vector(shift.high), zeros);
                let shifted = _mm512_shrdv_epi64(low, high, _mm512_set1_epi64(shift.bits as i64));
                transmute::<__m512i, [u64; 8]>(shifted)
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

    /// A 512-bit number shifted down by fewer than 64 places.
    #[inline(always)]
    pub fn lowered(self, words: &[u64; 8], bits: u64) -> [u64; 8] {
        match self.0 {
            Level::Portable => {
                let mut shifted = [0; 8];
                for word in 0..8 {
                    let next = if word < 7 { words[word + 1] } else { 0 };
                    shifted[word] = words[word] >> (bits % 64) | next << 1 << (!bits % 64);
                }
                shifted
            }
            // SAFETY, here and in `raised`: eight words and their vectors are the same plain bytes.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [low, high] = transmute::<[u64; 8], [__m256i; 2]>(*words);
                let (down, up) =
                    (_mm256_set1_epi64x(bits as i64), _mm256_set1_epi64x(64 - bits as i64));
                let low_next =
                    _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(low, high), low);
                let high_next =
                    _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x81>(high, high), high);
                transmute::<[__m256i; 2], [u64; 8]>([
                    _mm256_or_si256(_mm256_srlv_epi64(low, down), _mm256_sllv_epi64(low_next, up)),
                    _mm256_or_si256(
                        _mm256_srlv_epi64(high, down),
                        _mm256_sllv_epi64(high_next, up),
                    ),
                ])
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let own = transmute::<[u64; 8], __m512i>(*words);
                let next = _mm512_alignr_epi64::<1>(_mm512_setzero_si512(), own);
                transmute::<__m512i, [u64; 8]>(_mm512_shrdv_epi64(
                    own,
                    next,
                    _mm512_set1_epi64(bits as i64),
                ))
            },
        }
    }

    /// The same, shifted up.
    #[inline(always)]
    pub fn raised(self, words: &[u64; 8], bits: u64) -> [u64; 8] {
        match self.0 {
            Level::Portable => {
                let mut shifted = [0; 8];
                for word in 0..8 {
                    let before = if word > 0 { words[word - 1] } else { 0 };
                    shifted[word] = words[word] << (bits % 64) | before >> 1 >> (!bits % 64);
                }
                shifted
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [low, high] = transmute::<[u64; 8], [__m256i; 2]>(*words);
                let (up, down) =
                    (_mm256_set1_epi64x(bits as i64), _mm256_set1_epi64x(64 - bits as i64));
                let low_before =
                    _mm256_alignr_epi8::<8>(low, _mm256_permute2x128_si256::<0x08>(low, low));
                let high_before =
                    _mm256_alignr_epi8::<8>(high, _mm256_permute2x128_si256::<0x21>(low, high));
                transmute::<[__m256i; 2], [u64; 8]>([
                    _mm256_or_si256(
                        _mm256_sllv_epi64(low, up),
                        _mm256_srlv_epi64(low_before, down),
                    ),
                    _mm256_or_si256(
                        _mm256_sllv_epi64(high, up),
                        _mm256_srlv_epi64(high_before, down),
                    ),
                ])
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let own = transmute::<[u64; 8], __m512i>(*words);
                let before = _mm512_alignr_epi64::<7>(own, _mm512_setzero_si512());
                transmute::<__m512i, [u64; 8]>(_mm512_shldv_epi64(
                    own,
                    before,
                    _mm512_set1_epi64(bits as i64),
                ))
            },
        }
    }

    /// The bits that both have; with `MINUS`, those that only the first has.
    #[inline(always)]
    pub fn masked<const MINUS: bool>(self, a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
        // SAFETY: as above. Word by word, the compiler often takes the vectors apart.
        match self.0 {
            Level::Portable => {
                std::array::from_fn(|word| a[word] & if MINUS { !b[word] } else { b[word] })
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [a, b] = transmute::<[[u64; 8]; 2], [[__m256i; 2]; 2]>([*a, *b]);
                transmute::<[__m256i; 2], [u64; 8]>(match MINUS {
                    true => [_mm256_andnot_si256(b[0], a[0]), _mm256_andnot_si256(b[1], a[1])],
                    false => [_mm256_and_si256(b[0], a[0]), _mm256_and_si256(b[1], a[1])],
                })
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let [a, b] = transmute::<[[u64; 8]; 2], [__m512i; 2]>([*a, *b]);
                let both = if MINUS { _mm512_andnot_si512(b, a) } else { _mm512_and_si512(b, a) };
                transmute::<__m512i, [u64; 8]>(both)
            },
        }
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
