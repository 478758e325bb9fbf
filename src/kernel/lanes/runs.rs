//! Whether a region has so many cells in a row, in every lane. All the words of a lane stay in
//! registers, where separate instructions would store each shifted copy.

use super::graph::Run;
use super::row::Row;

pub const MOST_WORDS: usize = 8;

#[inline(always)]
fn lower<const WORDS: usize>(words: &[u64; WORDS], word: usize, bits: u32) -> u64 {
    let next = if word + 1 < WORDS { words[word + 1] } else { 0 };
    words[word].wrapping_shr(bits) | next.wrapping_shl(64 - bits)
}

#[inline(always)]
fn higher<const WORDS: usize>(words: &[u64; WORDS], word: usize, bits: u32) -> u64 {
    let before = if word > 0 { words[word - 1] } else { 0 };
    words[word].wrapping_shl(bits) | before.wrapping_shr(64 - bits)
}

#[inline(always)]
pub fn any_run<const WORDS: usize, const IS_EXACT: bool>(region: [&Row; WORDS], run: &Run) -> Row {
    let (step, shifts, mut starts) = (run.step, run.shifts, [0; WORDS]);
    starts.copy_from_slice(&run.starts);
    Row::map(
        region,
        #[inline(always)]
        |mut words| {
            // A shift of zero adds bits to the mask, and so changes nothing.
            for bits in shifts {
                for word in 0..WORDS {
                    words[word] &= lower(&words, word, bits);
                }
            }
            for word in 0..WORDS {
                words[word] &= starts[word];
            }
            let mut found = 0;
            for word in 0..WORDS {
                let longer = lower(&words, word, step) | higher(&words, word, step);
                found |= if IS_EXACT { words[word] & !longer } else { words[word] };
            }
            found
        },
    )
}
