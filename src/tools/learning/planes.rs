//! A position as planes with a byte for each cell, from one player's side.

use super::{Slot, set_bit, spread};
use crate::ir::{PieceId, Pieces};
use crate::runtime::game::Game;

pub struct Planes {
    /// Each piece in turn, and after one with several codes, each binary digit of those.
    facts: Vec<(PieceId, Option<u32>)>,
    /// For each seat, its planes by their place among the facts. After those come one of zeros and one of ones.
    views: Vec<Vec<usize>>,
    /// A bit for each cell that is no hole.
    on_board: Vec<u64>,
    cells: usize,
}

/// Negative codes and characters are counted from the least.
fn counted(pieces: &Pieces, piece: PieceId, code: i64) -> u64 {
    code.abs_diff(0.min(*pieces.all[piece].codes.start()))
}

fn facts(pieces: &Pieces, id: PieceId) -> impl Iterator<Item = (PieceId, Option<u32>)> {
    let (least, most) = pieces.all[id].codes.clone().into_inner();
    let digits = if least < most { 64 - counted(pieces, id, most).leading_zeros() } else { 0 };
    [None].into_iter().chain((0..digits).map(Some)).map(move |digit| (id, digit))
}

/// The pieces of the viewer, of the others in turn, and of nobody. Then the viewer's seat.
fn view(pieces: &Pieces, facts: &[(PieceId, Option<u32>)], seat: usize) -> Vec<usize> {
    let players = pieces.players.iter().cycle().skip(seat).take(pieces.players.len());
    let owned = players.flat_map(|&player| pieces.standing_for(player));
    let unowned = (0..pieces.all.len()).filter(|&id| pieces.owner(id).is_none());
    let planes =
        owned.chain(unowned).flat_map(|id| (0..facts.len()).filter(move |&own| facts[own].0 == id));
    planes
        .chain((1..pieces.players.len()).map(|own| facts.len() + usize::from(own == seat)))
        .collect()
}

impl Planes {
    pub fn of(game: &Game) -> Planes {
        let (code, size) = (&game.program().code, game.size());
        let (pieces, mut on_board) = (&code.pieces, vec![0; size.cells().div_ceil(64)]);
        let cells = code.form.cells(size).filter_map(|cell| size.index(cell));
        cells.for_each(|cell| set_bit(&mut on_board, cell));
        let facts: Vec<_> = (0..pieces.all.len()).flat_map(|id| facts(pieces, id)).collect();
        let views = (0..pieces.players.len()).map(|seat| view(pieces, &facts, seat)).collect();
        Planes { facts, views, on_board, cells: size.cells() }
    }

    pub fn count(&self) -> usize {
        self.views[0].len()
    }

    pub fn bytes(&self) -> usize {
        self.count() * self.cells
    }

    /// With no `viewer`, each game is seen by its mover. `game` is only worked on.
    pub fn write(&self, game: &mut Game, slots: &[Slot], viewer: Option<usize>, out: &mut [u8]) {
        let words = self.on_board.len();
        let is_in_words = game.has_planes() && game.program().code.form.holes.is_empty();
        let (known, mut at) = (self.facts.len() * words, 0);
        let mut bits = [vec![0; known + words], vec![u64::MAX; words]].concat();
        for Slot { snapshot, seat, .. } in slots {
            if is_in_words {
                let own = &snapshot.position.words;
                bits[..known].copy_from_slice(&own[own.len() - known..]);
            } else {
                game.restore(snapshot);
                self.find(&game.program().code.pieces, &game.board(), &mut bits[..known]);
            }
            for &plane in &self.views[viewer.unwrap_or(*seat)] {
                spread(&bits[plane * words..][..words], &mut out[at..]);
                at += self.cells;
            }
        }
    }

    fn find(&self, pieces: &Pieces, codes: &[i64], bits: &mut [u64]) {
        for (&(id, digit), bits) in self.facts.iter().zip(bits.chunks_mut(self.on_board.len())) {
            bits.fill(0);
            for (cell, &code) in codes.iter().enumerate() {
                let has_digit = |digit| counted(pieces, id, code) >> digit & 1 == 1;
                if pieces.all[id].codes.contains(&code) && digit.is_none_or(has_digit) {
                    set_bit(bits, cell);
                }
            }
            bits.iter_mut().zip(&self.on_board).for_each(|(own, on_board)| *own &= on_board);
        }
    }
}
