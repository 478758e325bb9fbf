//! Games on many positions at once.
//!
//! A game's rules are evaluated once with symbols in place of the board, which leaves straight-line
//! programs on 64-bit words. Each instruction then runs over a row of lanes, a position in each, so
//! the cost of interpreting it is shared and the work is vectorised. Rules that do not reduce to
//! such a program run one position at a time instead.
//!
//! - [`compile`]: the programs of a game. [`judge`] gives them the rules of turn taking.
//! - [`symbolic`] evaluates the rules, with [`operations`], [`places`] and [`bitboards`], into a [`graph`].
//! - [`schedule`] turns a graph into the instructions of [`vm`]. The largest are in [`flanks`] and [`runs`].
//! - [`game`] and [`moves`] run the programs, on a [`row`] for each word.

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
