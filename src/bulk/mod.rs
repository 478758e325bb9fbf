//! Work on very many positions of a game, on one thread: counting a tree and random playouts.

mod perft;
mod playouts;

pub use perft::{Leaves, Perft};
pub use playouts::{Playouts, Stream, Tally};
