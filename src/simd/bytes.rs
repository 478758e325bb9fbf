//! Operations on 64 bytes at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{Isa, Level, vectorised};

impl Isa {
    /// A bit for each of the bytes that equals `wanted`.
    #[inline(always)]
    pub fn equal_bytes(self, bytes: &[u8; 64], wanted: u8) -> u64 {
        self.same_bytes(bytes, &[wanted; 64])
    }

    /// A bit for each place at which the two have the same byte.
    #[inline(always)]
    pub fn same_bytes(self, a: &[u8; 64], b: &[u8; 64]) -> u64 {
        match self.0 {
            Level::Portable => {
                let pairs = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
                pairs.rfold(0, |bits, (a, b)| {
                    const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
                    let differences = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
                    let equal =
                        !(((differences & LOW_SEVEN) + LOW_SEVEN) | differences | LOW_SEVEN);
                    bits << 8 | (equal >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
                })
            }
            // SAFETY: 64 bytes and their vectors are the same plain bytes.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [a, b] = std::mem::transmute::<[[u8; 64]; 2], [[__m256i; 2]; 2]>([*a, *b]);
                let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[0], b[0]));
                let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[1], b[1]));
                u64::from(low as u32) | (high as u64) << 32
            },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let (a, b) =
                    (_mm512_loadu_si512(a.as_ptr().cast()), _mm512_loadu_si512(b.as_ptr().cast()));
                _mm512_cmpeq_epi8_mask(a, b)
            },
        }
    }

    /// Puts the bytes whose bits are set in `kept` at the front of `out`. The rest may be anything.
    #[inline(always)]
    pub fn compress_bytes(self, bytes: &[u8; 64], mut kept: u64, out: &mut [u8; 64]) {
        let mut at = 0;
        match self.0 {
            Level::Portable => {
                while kept != 0 {
                    out[at % 64] = bytes[kept.trailing_zeros() as usize];
                    (at, kept) = (at + 1, kept & (kept - 1));
                }
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => {
                for (eight, own) in bytes.as_chunks().0.iter().zip(kept.to_le_bytes()) {
                    let places = self.deposit(own.into(), 0x0101_0101_0101_0101) * 0xff;
                    let packed = unsafe { _pext_u64(u64::from_le_bytes(*eight), places) };
                    out[at..at + 8].copy_from_slice(&packed.to_le_bytes());
                    at += own.count_ones() as usize;
                }
            }
            // SAFETY: the load and the store are of the two arrays exactly.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let own = _mm512_loadu_si512(bytes.as_ptr().cast());
                _mm512_storeu_si512(out.as_mut_ptr().cast(), _mm512_maskz_compress_epi8(kept, own));
            },
        }
    }

    pub fn count_byte(self, text: &[u8], wanted: u8) -> usize {
        let (blocks, rest) = text.as_chunks();
        let mut count = rest.iter().filter(|&&byte| byte == wanted).count();
        vectorised!(self, |isa| {
            for block in blocks {
                count += isa.equal_bytes(block, wanted).count_ones() as usize;
            }
            count
        })
    }
}
