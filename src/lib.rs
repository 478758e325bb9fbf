//! A declarative language for grid games and grid puzzles.

mod api;
mod backend;
mod built_in;
mod bulk;
mod check;
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod draw;
mod explain;
mod format;
mod game;
mod generate;
mod input;
mod ir;
mod kernel;
mod limits;
mod lint;
mod plan;
mod reference;
mod run;
mod simd;
mod stack;
mod study;
mod syntax;
mod testing;
mod trace;
