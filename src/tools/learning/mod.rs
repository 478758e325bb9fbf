//! Games as a learning program sees them.
//!
//! - [`actions`]: a number for each move that the rules could ever offer.
//! - [`planes`]: a position as layers of zeros and ones.
//! - [`games`]: many games that each make one move at a time, [in lanes](in_lanes) if they can.

mod actions;
mod games;
mod in_lanes;
mod planes;

pub use actions::Actions;
pub use games::{Games, Slot};
pub use in_lanes::lanes_for;

/// Writes a byte for each bit, from the start of `bytes`. Whole words are quickest, so what follows
/// the bits that are wanted may be overwritten, and is to be written next.
#[inline(always)]
fn spread(bits: &[u64], bytes: &mut [u8]) {
    static SPREAD: [[u8; 8]; 256] = {
        let (mut table, mut bit) = ([[0; 8]; 256], 0);
        while bit < 256 * 8 {
            table[bit / 8][bit % 8] = ((bit / 8) >> (bit % 8)) as u8 & 1;
            bit += 1;
        }
        table
    };
    for (place, word) in bits.iter().enumerate() {
        let rest = &mut bytes[64 * place..];
        let Some(out) = rest.first_chunk_mut::<64>() else {
            return (0..).zip(rest).for_each(|(bit, out)| *out = (word >> bit & 1) as u8);
        };
        for (byte, out) in word.to_le_bytes().into_iter().zip(out.as_chunks_mut().0) {
            *out = SPREAD[usize::from(byte)];
        }
    }
}

#[inline]
fn has_bit(bits: &[u64], bit: usize) -> bool {
    bits[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
fn set_bit(bits: &mut [u64], bit: usize) {
    bits[bit / 64] |= 1 << (bit % 64);
}
