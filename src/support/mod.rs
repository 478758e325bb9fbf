//! What every other folder may use. Nothing here knows the language.
//!
//! - [`limits`]: the limits that the manual states.
//! - [`stack`]: room for deep recursion.
//! - [`sort`]: a sort that is compiled only once.
//! - [`threads`]: sharing jobs between threads, and [`crew`] for many short rounds of them.
//! - [`clock`]: deadlines for commands with a time limit, and [`halt`] for ending work early.
//! - [`memory`]: hints for reading a large table.
//! - [`simd`]: the choice of instruction set at run time.
//! - [`mod@specialised`]: code that is compiled once for each variant of an enum.

pub mod clock;
pub mod crew;
pub mod halt;
pub mod limits;
pub mod memory;
pub mod simd;
pub mod sort;
mod specialised;
pub mod stack;
pub mod threads;

pub(crate) use specialised::specialised;
