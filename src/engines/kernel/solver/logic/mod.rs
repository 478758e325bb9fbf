//! Conditions on an unknown board, and the search for a board that meets them. Nothing here knows
//! the language.
//!
//! - [`circuit`]: the conditions, made of gates, [`sums`] and questions about [`graphs`].
//! - [`clauses`] and [`adders`]: write a circuit out for the SAT solver, which is in [`sat`].
//! - [`supports`] and [`rivals`]: restate a choice and a score, so that the solver sees more.
//! - [`candidate`]: what a circuit gives on one board.
//! - [`cuts`]: the clauses that are added when the SAT solver has guessed wrong about a graph.
//! - [`problem`]: puts these together.

mod adders;
mod candidate;
pub mod circuit;
mod clauses;
mod cuts;
pub mod graphs;
pub mod problem;
mod rivals;
mod sat;
pub mod sums;
mod supports;
