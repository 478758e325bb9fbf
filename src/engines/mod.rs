//! The ways to evaluate a checked program on a board. All give the same results.
//!
//! - [`reference`]: works cell by cell, and defines the language.
//! - [`plan`]: rewrites the program for the two below.
//! - [`kernel`]: the default engine, on bitboards.
//! - [`layered`]: runs a board with layers on the kernels' flat one.
//! - [`lanes`]: runs a game's rules on 64 positions at once.
//! - [`backend`]: a program with its choice of engine, which is what the other folders hold.
//! - [`compiling`]: when the default engine makes machine code.
//! - [`numbers`]: the arithmetic that the plan and the kernels share.

pub mod backend;
pub mod compiling;
pub mod kernel;
pub mod lanes;
pub mod layered;
mod numbers;
pub mod plan;
pub mod reference;
