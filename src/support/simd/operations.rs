//! The operations that the compiler does not vectorise by itself, and their prepared operands.
//!
//! `portable` defines what each one does. Another instruction set has a function of the same name
//! wherever it can do better.

use super::*;

macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        impl Isa {$(
            $(#[$doc])*
            #[inline(always)]
            #[allow(unused_unsafe)]
            pub fn $name(self, $($arg: $ty),*) $(-> $result)? {
                // SAFETY: an `Isa` exists only if the processor has its features.
                match self.0 {
                    Level::Portable => portable::$name($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Level::Avx2 => unsafe { avx2::$name($($arg),*) },
                    #[cfg(target_arch = "x86_64")]
                    Level::Avx512 => unsafe { avx512::$name($($arg),*) },
                    #[cfg(target_arch = "aarch64")]
                    Level::Neon => unsafe { neon::$name($($arg),*) },
                }
            }
        )*}
    };
}

operations! {
    /// A bit for each place at which the two have the same byte.
    fn same_bytes(a: &[u8; 64], b: &[u8; 64]) -> u64;
    /// Puts the bytes whose bits are set in `kept` at the front of `out`. The rest may be anything.
    fn compress_bytes(bytes: &[u8; 64], kept: u64, out: &mut [u8; 64]);
    /// The same, and quicker, for a choice that is known in advance.
    fn select_bytes(bytes: &[u8; 64], selection: &ByteSelection, out: &mut [u8; 64]);
    /// The same for words.
    fn compress(words: &[u64; 8], kept: u8, out: &mut [u64; 8]);
    /// The top bit of each word.
    fn signs(words: &[u64; 8]) -> u8;
    /// The same for 64 words.
    fn all_signs(words: &[u64; 64]) -> u64;
    /// In each word, the set bit that has `index` others below it, or none.
    fn nth_bits(words: &[u64; 64], indices: &[u64; 64]) -> [u64; 64];
    /// Shifts a 512-bit number.
    fn shift(words: &[u64; 8], shift: &WideShift) -> [u64; 8];
    /// A 512-bit number shifted down by fewer than 64 places.
    fn lowered(words: &[u64; 8], bits: u64) -> [u64; 8];
    /// The bits that both have. Given this word by word, the compiler often takes the vectors apart.
    fn and(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8];
    /// The bits that only the first has.
    fn minus(a: &[u64; 8], b: &[u64; 8]) -> [u64; 8];
}

impl Isa {
    /// A bit for each of the bytes that equals `wanted`.
    #[inline(always)]
    pub fn equal_bytes(self, bytes: &[u8; 64], wanted: u8) -> u64 {
        self.same_bytes(bytes, &[wanted; 64])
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

    /// Whether `leading_zeros` is one instruction for a vector of words.
    #[inline(always)]
    pub fn counts_zeros_in_lanes(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Level::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }
}

/// Some of 64 bytes, prepared for [`Isa::select_bytes`].
#[derive(Clone)]
#[repr(C, align(32))]
pub struct ByteSelection {
    /// For each quarter, the places within it of the bytes that are kept.
    pub(super) orders: [[u8; 16]; 4],
    /// For each quarter, how many bytes are kept before it.
    pub(super) starts: [u8; 4],
    pub(super) kept: u64,
}

impl ByteSelection {
    pub fn new(kept: u64) -> Self {
        let (mut orders, mut starts, mut count) = ([[0; 16]; 4], [0; 4], 0);
        for (quarter, (order, start)) in orders.iter_mut().zip(&mut starts).enumerate() {
            *start = count;
            let places = (0..16).filter(|place| kept >> (16 * quarter + place) & 1 == 1);
            for (slot, place) in order.iter_mut().zip(places) {
                (*slot, count) = (place as u8, count + 1);
            }
        }
        Self { orders, starts, kept }
    }

    /// Puts the quarters, each already in its order, side by side.
    #[inline(always)]
    pub(super) fn join(&self, quarters: [[u8; 16]; 4], out: &mut [u8; 64]) {
        for (quarter, &start) in quarters.iter().zip(&self.starts) {
            out[usize::from(start.min(48))..][..16].copy_from_slice(quarter);
        }
    }
}

/// For each choice among eight bytes, the places of the chosen ones.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) static PLACES_OF_BITS: [[u8; 8]; 256] = {
    let (mut orders, mut kept) = ([[0; 8]; 256], 0);
    while kept < 256 {
        let (mut place, mut at) = (0, 0);
        while place < 8 {
            orders[kept][at % 8] = place;
            (at, place) = (at + (kept >> place & 1), place + 1);
        }
        kept += 1;
    }
    orders
};

/// A shift of a 512-bit number by less than 512 places either way, prepared for [`Isa::shift`].
#[repr(C, align(64))]
pub struct WideShift {
    /// For each word of the result, the words that it comes from, modulo 16. Past 7 they are zero.
    pub(super) low: [u64; 8],
    pub(super) high: [u64; 8],
    pub(super) bits: u64,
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
