//! The short cut for a small grid whose lines all end alike. Where every cell, space and line end
//! must be is worked out once, so reading it takes no notice of rows.

use super::source::Source;
use crate::simd::{Isa, vectorised};

/// A larger grid has rows long enough to be read one by one.
const MOST_CELLS: usize = 2048;

/// 64 bytes of the text.
#[derive(Clone)]
struct Block {
    /// What must stand between the cells.
    gaps: [u8; 64],
    is_gap: u64,
    is_cell: u64,
}

pub struct Stencil {
    line_end: Vec<u8>,
    blocks: Vec<Block>,
    length: usize,
    cells: usize,
    /// The letters of the cells side by side, with room to spare.
    letters: Vec<u8>,
}

impl Stencil {
    pub fn new(height: usize, width: usize, is_spaced: bool, line_end: &[u8]) -> Option<Stencil> {
        let cells = Some(height * width).filter(|&cells| cells <= MOST_CELLS)?;
        // Zero stands for a cell.
        let row = vec![&[0][..]; width].join(if is_spaced { &b" "[..] } else { &[] });
        let text = [&row, line_end].concat().repeat(height);
        let block = |bytes: &[u8]| {
            let mut block = Block { gaps: [0; 64], is_gap: 0, is_cell: 0 };
            for (at, &byte) in bytes.iter().enumerate() {
                block.gaps[at] = byte;
                *if byte == 0 { &mut block.is_cell } else { &mut block.is_gap } |= 1 << at;
            }
            block
        };
        Some(Stencil {
            line_end: line_end.to_vec(),
            blocks: text.chunks(64).map(block).collect(),
            length: text.len(),
            cells,
            letters: vec![0; cells + 64],
        })
    }

    #[inline(always)]
    pub fn ends_lines_with(&self, line_end: &[u8]) -> bool {
        self.line_end.len() == line_end.len() && self.line_end[0] == line_end[0]
    }

    /// Fills a plane for each of `pieces`, and gives the end of the grid.
    #[inline(always)]
    pub fn read(
        &mut self,
        isa: Isa,
        source: &Source,
        pieces: &[u8],
        planes: &mut [u64],
    ) -> Option<usize> {
        let end = Some(source.at + self.length).filter(|&end| end <= source.text().len())?;
        let text = source.padded()[source.at..].as_chunks::<64>().0;
        let (blocks, letters, cells) = (&self.blocks[..], &mut self.letters[..], self.cells);
        vectorised!(isa, |isa| {
            let (mut faults, mut at) = (0, 0);
            for (bytes, block) in text.iter().zip(blocks) {
                faults |= !isa.same_bytes(bytes, &block.gaps) & block.is_gap;
                isa.compress_bytes(bytes, block.is_cell, letters[at..].first_chunk_mut()?);
                at += block.is_cell.count_ones() as usize;
            }
            let (words, mut known) = (cells.div_ceil(64), 0);
            let letters = &letters.as_chunks().0[..words];
            for (plane, &piece) in planes.chunks_mut(words).zip(pieces) {
                let mut found = 0;
                for (word, letters) in plane.iter_mut().zip(letters) {
                    found = isa.equal_bytes(letters, piece);
                    *word = found;
                    known += found.count_ones() as usize;
                }
                let spare = found & !(!0 >> (64 * words - cells));
                plane[words - 1] = found ^ spare;
                known -= spare.count_ones() as usize;
            }
            (faults == 0 && known == cells).then_some(end)
        })
    }
}
