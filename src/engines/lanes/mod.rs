//! Games on many positions at once.
//!
//! A game's rules are evaluated once with symbols in place of the board, which leaves straight-line
//! programs on 64-bit words. Each instruction then runs over a row of lanes, a position in each, so
//! the cost of interpreting it is shared and the work is vectorised. Rules that do not reduce to
//! such a program run one position at a time instead.

mod bitboards;
mod compile;
mod flanks;
mod game;
mod graph;
mod judge;
mod moves;
mod operations;
mod places;
mod row;
mod runs;
mod schedule;
mod symbolic;
mod vm;

pub use compile::{Mover, Verdict};
pub use game::LaneGame;
pub use row::{LANES, Row};
