//! Each operation, on each instruction set, against its definition one bit or byte at a time.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::*;

fn on_each(test: impl Fn(Isa, &mut Rng)) {
    for isa in Isa::available() {
        (0..300).for_each(|seed| test(isa, &mut Rng::seed_from_u64(seed)));
    }
}

/// From empty to full.
fn word(rng: &mut Rng) -> u64 {
    let density = [0.0, 0.03, 0.5, 0.9, 1.0][rng.random_range(0..5)];
    mask((0..64).map(|_| rng.random_bool(density)))
}

fn words<const N: usize>(rng: &mut Rng) -> [u64; N] {
    std::array::from_fn(|_| word(rng))
}

fn mask(bits: impl Iterator<Item = bool>) -> u64 {
    bits.enumerate().map(|(place, is_set)| u64::from(is_set) << place).sum()
}

fn places(word: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |place| word >> place & 1 == 1)
}

#[test]
fn bytes_are_compared_and_selected() {
    on_each(|isa, rng| {
        let (bytes, kept): ([u8; 64], _) = (std::array::from_fn(|_| rng.random()), word(rng));
        let mut others = bytes;
        places(!kept).for_each(|place| others[place] ^= 1 << rng.random_range(0..8));
        assert_eq!(vectorised!(isa, |isa| isa.same_bytes(&bytes, &others)), kept, "{isa:?}");

        let expected: Vec<u8> = places(kept).map(|place| bytes[place]).collect();
        let (mut compressed, mut selected) = ([0; 64], [0; 64]);
        vectorised!(isa, |isa| {
            isa.compress_bytes(&bytes, kept, &mut compressed);
            isa.select_bytes(&bytes, &ByteSelection::new(kept), &mut selected);
        });
        assert_eq!(compressed[..expected.len()], expected, "{isa:?}");
        assert_eq!(selected[..expected.len()], expected, "{isa:?}");
    });
}

#[test]
fn words_are_compressed_and_give_their_signs() {
    on_each(|isa, rng| {
        let (all, kept, mut out) = (words::<64>(rng), word(rng) as u8, [0; 8]);
        let (eight, signs) = (all.first_chunk().unwrap(), mask(all.iter().map(|w| w >> 63 == 1)));
        let found = vectorised!(isa, |isa| {
            isa.compress(eight, kept, &mut out);
            (isa.signs(eight), isa.all_signs(&all))
        });
        assert_eq!(found, (signs as u8, signs), "{isa:?}");
        assert!(places(kept.into()).zip(out).all(|(place, word)| all[place] == word), "{isa:?}");
    });
}

#[test]
fn the_nth_bit_is_found_or_none() {
    on_each(|isa, rng| {
        let all = words::<64>(rng);
        let indices = all.map(|word| match rng.random_range(0..8) {
            0 => [64, 127, 128, 256, 1 << 32, 1 << 63, !0][rng.random_range(0..7)],
            _ => rng.random_range(0..=u64::from(word.count_ones()) + 1),
        });
        let nth = |lane: usize| places(all[lane]).nth(indices[lane].min(64) as usize);
        let expected: [u64; 64] = std::array::from_fn(|lane| nth(lane).map_or(0, |at| 1 << at));
        assert_eq!(vectorised!(isa, |isa| isa.nth_bits(&all, &indices)), expected, "{isa:?}");
    });
}

#[test]
fn wide_numbers_are_shifted_and_masked() {
    on_each(|isa, rng| {
        let (a, b) = (words::<8>(rng), words::<8>(rng));
        let has =
            |bit: isize| (0..512).contains(&bit) && a[bit as usize / 64] >> (bit % 64) & 1 == 1;
        let down = |by: isize| -> [u64; 8] {
            std::array::from_fn(|word| mask((0..64).map(|bit| has(64 * word as isize + bit + by))))
        };
        let (near, far) = (rng.random_range(0..64), rng.random_range(-511..512) as isize);
        let found = vectorised!(isa, |isa| {
            let shifted = isa.shift(&a, &WideShift::down(far));
            [isa.lowered(&a, near), shifted, isa.and(&a, &b), isa.minus(&a, &b)]
        });
        assert_eq!(found[..2], [near as isize, far].map(down), "{isa:?}");
        for word in 0..8 {
            assert_eq!([found[2][word], found[3][word]], [a[word] & b[word], a[word] & !b[word]]);
        }
    });
}
