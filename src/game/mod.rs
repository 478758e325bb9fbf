//! Games: whose turn it is, which moves are legal, and when it is over.

mod referee;
mod state;

pub use referee::{Ending, Move, Referee, Refusal, Stuck};
pub use state::{Game, Snapshot};
