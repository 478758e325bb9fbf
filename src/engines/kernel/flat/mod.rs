//! Flat code: a few dozen instructions on words, which know nothing of the language.
//!
//! - [`code`]: the instructions.
//! - [`builder`] writes them, and [`arithmetic`] works out what it can meanwhile.
//! - [`calls`] turns calls into jumps, with the help of [`liveness`].
//! - [`routine`] runs finished code: in the [`interpreter`] at first, and as `native` code once it is hot.

pub mod arithmetic;
pub mod builder;
pub mod calls;
pub mod code;
mod interpreter;
mod liveness;
mod native;
pub mod routine;
