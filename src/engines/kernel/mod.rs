//! The kernel engine. A plan is [`lower`]ed, for one size of board, to [`flat`] code on the words and
//! objects of [`store`].
//!
//! That code calls kernels for work on whole objects: [`collections`] for lists, sets, maps and
//! texts, and [`board`] for regions, shapes and fields, which rests on [`bitboards`], [`patterns`]
//! and [`windows`]. [`solver`] answers `fillings`. [`engine`] is the face of all this to the rest of the program, and
//! [`notes`] say what was chosen.

pub mod bitboards;
mod board;
mod collections;
pub mod engine;
mod flat;
mod lower;
pub mod notes;
pub mod patterns;
pub mod solver;
pub mod store;
mod windows;

use crate::ir::{FaultKind, Size};

/// The result of an operation on values that are already evaluated.
type Applied<T> = Result<T, FaultKind>;

/// How a region is stored on a board of this size.
pub fn representation(size: Size) -> String {
    match store::layout::region_words(size) {
        Some(1) => "one 64-bit word".into(),
        Some(words) => format!("{words} 64-bit words"),
        None => "the 64-bit words that it spans".into(),
    }
}
