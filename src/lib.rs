//! A declarative language for grid games and grid puzzles.
//!
//! Compile a rule file into [`Rules`], then answer a judge's input or step through a [`Game`].
//!
//! ```
//! use gridrule::{Outcome, Rules};
//!
//! let omok = Rules::built_in("omok")?.with_options(&[("size", "3"), ("length", "3")])?;
//! let mut answer = Vec::new();
//! omok.run("0 2 0\n1 1 1\n0 2 0\n".as_bytes(), &mut answer)?;
//! assert_eq!(answer, b"1\n2 1\n");
//!
//! let mut game = omok.game()?;
//! game.play("a1 a2 b1 b2 c1")?;
//! assert_eq!(game.outcome(), Some(Outcome::Winner("black".into())));
//! # Ok::<(), gridrule::Error>(())
//! ```

#![warn(missing_docs)]
// Only the command line calls some of the tools, but they must build without it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod engines;
mod ir;
mod language;
mod playground;
mod runtime;
mod support;
mod tools;

#[cfg(fuzzing)]
#[doc(hidden)]
pub use api::fuzzing;
pub use api::{
    Batch, Counterexample, Error, Game, Inputs, Move, Outcome, Rules, Span, Status, Stop, Warning,
};
pub use engines::backend::EngineKind;
pub use tools::analysis::{Agent, Experiment};
