//! Chooses an instruction set at run time. All the `unsafe` for that is here.
//!
//! Kernels are plain loops. [`Isa::run`] compiles each once for every instruction set, and the
//! compiler vectorises it. The few operations that it will not find itself are methods below.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// An instruction set that this processor has: no other can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Defines the two ways into code that is compiled with some features.
macro_rules! entrances {
    ($level:ident, $run:ident, $boxed:ident, $($features:literal),*) => {
        #[cfg(target_arch = "x86_64")]
        $(#[target_feature(enable = $features)])*
        fn $run<T>(kernel: impl FnOnce(Isa) -> T) -> T {
            kernel(Isa(Level::$level))
        }

        #[cfg(target_arch = "x86_64")]
        $(#[target_feature(enable = $features)])*
        fn $boxed<T: ?Sized, R>(kernel: impl Fn(Isa, &mut T) -> R + 'static) -> Box<dyn Fn(&mut T) -> R> {
            Box::new(move |state| kernel(Isa(Level::$level), state))
        }
    };
}
entrances!(Avx2, with_avx2, boxed_with_avx2, "avx2,bmi1,bmi2,lzcnt,popcnt");
entrances!(
    Avx512,
    with_avx512,
    boxed_with_avx512,
    "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl",
    "avx512vpopcntdq,avx512vbmi,avx512vbmi2"
);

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

/// [`Isa::run`] on a closure that is inlined into each version.
macro_rules! vectorised {
    ($isa:expr, |$constant:pat_param| $kernel:expr $(,)?) => {
        $isa.run(
            #[inline(always)]
            |$constant| $kernel,
        )
    };
}
pub(crate) use vectorised;

/// The same for [`Isa::boxed`].
macro_rules! vectorised_closure {
    ($isa:expr, |$constant:pat_param, $state:ident: $ty:ty| $kernel:expr) => {
        $isa.boxed(
            #[inline(always)]
            move |$constant, $state: $ty| $kernel,
        )
    };
}
pub(crate) use vectorised_closure;

impl Isa {
    /// Slowest first.
    pub fn available() -> Vec<Isa> {
        #[allow(unused_mut)]
        let mut levels = vec![Isa(Level::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
                levels.push(Isa(Level::Avx2));
                if has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
                    && has!("avx512vpopcntdq", "avx512vbmi", "avx512vbmi2")
                {
                    levels.push(Isa(Level::Avx512));
                }
            }
        }
        levels
    }

    pub fn best() -> Isa {
        Self::available().pop().unwrap_or(Isa(Level::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    /// Runs `kernel`, which with all that it calls must be `#[inline(always)]` to gain anything.
    /// It is handed this instruction set as a constant.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce(Isa) -> T) -> T {
        match self.0 {
            Level::Portable => kernel(Isa(Level::Portable)),
            // SAFETY, here and below: an `Isa` exists only if the processor has its features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(kernel) },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(kernel) },
        }
    }

    /// As [`Self::run`], for a kernel that is kept and run many times.
    pub fn boxed<T: ?Sized, R>(
        self,
        kernel: impl Fn(Isa, &mut T) -> R + 'static,
    ) -> Box<dyn Fn(&mut T) -> R> {
        match self.0 {
            Level::Portable => Box::new(move |state| kernel(Isa(Level::Portable), state)),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { boxed_with_avx2(kernel) },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { boxed_with_avx512(kernel) },
        }
    }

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

    /// The words whose bits are set in `kept`, moved to the front. The rest may be anything.
    #[inline(always)]
    pub fn compress(self, words: &[u64; 8], kept: u8) -> [u64; 8] {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            // SAFETY: eight words and a 512-bit vector are the same plain bytes.
            return unsafe {
                let packed =
                    _mm512_maskz_compress_epi64(kept, _mm512_loadu_si512(words.as_ptr().cast()));
                std::mem::transmute::<__m512i, [u64; 8]>(packed)
            };
        }
        let (mut packed, mut at) = ([0; 8], 0);
        for (index, &word) in words.iter().enumerate() {
            packed[at % 8] = word;
            at += usize::from(kept >> index & 1);
        }
        packed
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
