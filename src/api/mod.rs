//! The public interface of the library, on which the Python package in `python/` is a thin layer.
//!
//! - [`rules`] and [`inputs`]: a rule file, and a judge's inputs for it.
//! - [`game`] and [`study`]: one game, and questions about it. It borrows an engine from a [`workshop`].
//! - [`batch`]: many games, for a program that learns.
//! - [`parts`]: a simulation in parts, for Python's sweeps.
//! - [`error`] and [`stop`]: how any of these can end early.

mod batch;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod inputs;
mod parts;
mod rules;
mod stop;
mod study;
mod workshop;

pub use batch::{Batch, Status};
pub use error::{Error, Span, Warning};
pub use game::{Game, Move, Outcome};
pub use inputs::{Counterexample, Inputs};
pub use rules::Rules;
pub use stop::Stop;
