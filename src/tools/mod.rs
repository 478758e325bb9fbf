//! The logic of the commands other than `run`. None of it touches a file or a terminal.
//!
//! - [`draw`]: boards and values, as text and as SVG.
//! - [`analysis`]: `simulate`, `compare`, `solve`, `perft` and the computer player.
//! - [`generate`]: makes inputs for `gen` and `stress`, and shrinks them.
//! - [`learning`]: many games side by side, as numbers for a program that learns.
//! - [`testing`]: runs `test` blocks and stored cases.
//! - [`validate`]: holds an input to its promises and its exact layout.
//! - [`trace`]: records what a run did, for `--trace` and `--svg`.
//! - [`editor`]: what the language server and the playground ask about a rule file.
//! - [`explain`]: says what each rule was compiled to.
//! - [`export`]: prints the rules as a C++ program.

pub mod analysis;
pub mod draw;
pub mod editor;
pub mod explain;
pub mod export;
pub mod generate;
pub mod learning;
pub mod testing;
pub mod trace;
pub mod validate;
