//! Flat code: about twenty instructions on words, which know nothing of the language.
//!
//! - [`code`]: the instructions.
//! - [`builder`] writes them, and [`arithmetic`] works out what it can meanwhile.
//! - [`calls`] turns calls into jumps, with the help of [`liveness`].
//! - [`simplify`] drops the work that a path has already done.
//! - [`routine`] runs finished code: as [`steps`] in the [`interpreter`] at first, and as `native` code once it is hot.

pub mod arithmetic;
pub mod builder;
pub mod calls;
pub mod code;
mod interpreter;
mod liveness;
mod native;
pub mod routine;
mod simplify;
mod steps;
