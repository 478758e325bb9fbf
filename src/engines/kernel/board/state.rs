//! The board, as it lies at the start of the machine's globals.
//!
//! The first word is the field of codes, which is kept only if some piece has several. Then comes
//! a region for each piece. Others may hold these objects too, so each is unshared before a change.

use super::passing::{change_region, set_in_field};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::Field;
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::sparse::Sparse;
use crate::engines::kernel::store::heap::{Body, Handle};
use crate::engines::kernel::store::layout::region_words;
use crate::engines::kernel::store::machine::Machine;
use crate::ir::{FaultKind, PieceId, Pieces, Size, meter};

/// Where the field of codes is among the globals, and where the pieces' regions start.
pub const CODES: usize = 0;
pub const PLANES: usize = 1;

pub struct State {
    pub size: Size,
    pub pieces: Pieces,
    pub has_codes: bool,
    /// The words that stand for a region.
    pub width: usize,
    is_large: bool,
}

fn replace(m: &mut Machine, global: usize, body: Body) {
    let new = m.heap.add(body);
    let old = std::mem::replace(&mut m.globals_mut()[global], new);
    m.heap.release(old);
}

#[inline(always)]
fn unshared(m: &mut Machine, global: usize) -> Handle {
    let handle = m.globals()[global];
    let handle = m.heap.unshared(handle);
    m.globals_mut()[global] = handle;
    handle
}

impl State {
    pub fn new(size: Size, pieces: &Pieces) -> State {
        let (words, has_codes) = (region_words(size), pieces.have_ranges());
        let (width, is_large) = (words.unwrap_or(1), words.is_none());
        State { size, pieces: pieces.clone(), has_codes, width, is_large }
    }

    fn words_per_plane(&self) -> usize {
        self.size.cells().div_ceil(64)
    }

    /// The words of all the planes of a small board.
    #[inline(always)]
    fn small_planes<'m>(&self, m: &'m mut Machine) -> &'m mut [i64] {
        &mut m.globals_mut()[PLANES..][..self.pieces.all.len() * self.width]
    }

    #[inline(always)]
    fn word(&self, m: &Machine, piece: PieceId, word: usize) -> u64 {
        match self.is_large {
            true => m.heap.region(m.globals()[PLANES + piece]).word(word),
            false => m.globals()[PLANES + piece * self.width + word] as u64,
        }
    }

    /// Any words that are left out are zero.
    fn set_plane(&self, m: &mut Machine, piece: PieceId, words: &[u64]) {
        if self.is_large {
            return replace(m, PLANES + piece, Body::Region(Sparse::from_words(0, words)));
        }
        let plane = &mut self.small_planes(m)[piece * self.width..][..self.width];
        for (index, word) in plane.iter_mut().enumerate() {
            *word = words.get(index).map_or(0, |&word| word as i64);
        }
    }

    #[inline(always)]
    fn piece_at(&self, m: &Machine, cell: usize) -> PieceId {
        let is_there = |&piece: &usize| self.word(m, piece, cell / 64) >> (cell % 64) & 1 == 1;
        (1..self.pieces.all.len()).find(is_there).unwrap_or(0)
    }

    pub fn codes(&self, m: &Machine) -> Vec<i64> {
        meter::tick(self.size.cells());
        if self.has_codes {
            return m.heap.field(m.globals()[CODES]).values().to_vec();
        }
        let mut codes = vec![0; self.size.cells()];
        for (id, piece) in self.pieces.all.iter().enumerate() {
            for (word, codes) in codes.chunks_mut(64).enumerate() {
                let mut bits = self.word(m, id, word);
                while bits != 0 {
                    codes[bits.trailing_zeros() as usize] = *piece.codes.start();
                    bits &= bits - 1;
                }
            }
        }
        codes
    }

    /// `all` has the words of the whole board.
    pub fn clear(&self, m: &mut Machine, all: &[u64]) {
        for piece in 0..self.pieces.all.len() {
            self.set_plane(m, piece, if piece == 0 { all } else { &[] });
        }
        if self.has_codes {
            let blanks = Field::dense(vec![self.pieces.blank; self.size.cells()]);
            replace(m, CODES, Body::Field(Box::new(blanks)));
        }
    }

    /// Every code must be some piece's.
    pub fn load_codes(&self, m: &mut Machine, codes: Vec<i64>) {
        meter::tick(codes.len() * self.pieces.all.len());
        let mut words = Vec::with_capacity(self.words_per_plane());
        for (id, piece) in self.pieces.all.iter().enumerate() {
            words.clear();
            words.extend(codes.chunks(64).map(|chunk| {
                chunk
                    .iter()
                    .rfold(0, |bits, code| bits << 1 | u64::from(piece.codes.contains(code)))
            }));
            self.set_plane(m, id, &words);
        }
        if self.has_codes {
            replace(m, CODES, Body::Field(Box::new(Field::dense(codes))));
        }
    }

    #[inline]
    pub fn load_planes(&self, m: &mut Machine, words: &[u64]) {
        let each = self.words_per_plane();
        if self.is_large {
            let pieces = 0..self.pieces.all.len();
            return pieces.for_each(|id| self.set_plane(m, id, &words[id * each..][..each]));
        }
        let planes = self.small_planes(m);
        planes.iter_mut().zip(words).for_each(|(own, &word)| *own = word as i64);
        let on_board = (u64::MAX >> (64 * each - self.size.cells())) as i64;
        (1..=self.pieces.all.len()).for_each(|piece| planes[piece * each - 1] &= on_board);
    }

    pub fn save(&self, m: &Machine, words: &mut Vec<u64>) {
        let (globals, pieces) = (m.globals(), self.pieces.all.len());
        if self.has_codes {
            words.extend(m.heap.field(globals[CODES]).values().iter().map(|&code| code as u64));
        } else if self.is_large {
            for piece in 0..pieces {
                words.extend((0..self.words_per_plane()).map(|word| self.word(m, piece, word)));
            }
        } else {
            words.extend(globals[PLANES..][..pieces * self.width].iter().map(|&word| word as u64));
        }
    }

    pub fn restore(&self, m: &mut Machine, words: &[u64]) {
        match self.has_codes {
            true => self.load_codes(m, words.iter().map(|&code| code as i64).collect()),
            false => self.load_planes(m, words),
        }
    }

    #[inline]
    pub fn piece_with(&self, code: i64) -> Applied<PieceId> {
        self.pieces.with_code(code).ok_or(FaultKind::NoSuchPiece(code))
    }

    /// Writes one cell. `code` must be one of the piece's.
    #[inline]
    pub fn put(&self, m: &mut Machine, cell: usize, piece: PieceId, code: i64) {
        meter::tick(self.pieces.all.len());
        if self.is_large {
            self.move_large(m, cell, piece);
        } else {
            let (planes, word, bit) = (self.small_planes(m), cell / 64, 1 << (cell % 64));
            (0..self.pieces.all.len()).for_each(|id| planes[id * self.width + word] &= !bit);
            planes[piece * self.width + word] |= bit;
        }
        if self.has_codes {
            let codes = unshared(m, CODES);
            set_in_field(&mut m.heap, codes, cell, code);
        }
    }

    fn move_large(&self, m: &mut Machine, cell: usize, piece: PieceId) {
        let old = self.piece_at(m, cell);
        if old != piece {
            let (from, to) = (unshared(m, PLANES + old), unshared(m, PLANES + piece));
            change_region(&mut m.heap, from, |plane| plane.remove(cell));
            change_region(&mut m.heap, to, |plane| plane.insert(cell));
        }
    }

    /// Fills a region, given as flat code holds it. The board must have no field of codes.
    #[inline]
    pub fn paint(&self, m: &mut Machine, region: &[i64], piece: PieceId) {
        if self.is_large {
            return self.paint_large(m, &m.heap.region(region[0]).clone(), piece);
        }
        let planes = self.small_planes(m);
        meter::tick(planes.len() / 2);
        for (word, &bits) in region.iter().enumerate() {
            (0..self.pieces.all.len()).for_each(|id| planes[id * region.len() + word] &= !bits);
            planes[piece * region.len() + word] |= bits;
        }
    }

    fn paint_large(&self, m: &mut Machine, region: &Sparse, piece: PieceId) {
        for id in 0..self.pieces.all.len() {
            let plane = m.heap.region(m.globals()[PLANES + id]);
            let painted = if id == piece { plane.or(region) } else { plane.minus(region) };
            replace(m, PLANES + id, Body::Region(painted));
        }
    }
}
