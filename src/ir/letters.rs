//! The letter that shows each piece.

use super::{Pieces, symbol};

/// By piece: its character; else `.` for the first piece and an initial for the others. A piece
/// with several codes, or whose initial is taken, has none and shows its code.
pub fn letters(pieces: &Pieces) -> Vec<Option<char>> {
    let mut letters: Vec<Option<char>> =
        pieces.all.iter().map(|piece| piece.code().and_then(symbol::as_char)).collect();
    for (id, piece) in pieces.all.iter().enumerate() {
        let initial = if id == 0 {
            Some('.')
        } else {
            piece.name.chars().flat_map(char::to_uppercase).next()
        };
        let is_free = |letter: &char| {
            !letters.contains(&Some(*letter))
                && pieces.with_code(symbol::of_char(*letter)).is_none()
        };
        if piece.code().is_some() && letters[id].is_none() {
            letters[id] = initial.filter(is_free);
        }
    }
    letters
}
