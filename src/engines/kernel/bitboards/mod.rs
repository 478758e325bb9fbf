//! Regions, shapes and fields as bits and words, and the operations on a whole board.
//!
//! - [`plane`]: a region as bits; [`sparse`]: one of a large board.
//! - [`geometry`]: the masks and shifts of one size of board; [`floods`]: floods, distances and groups.
//! - [`shape`]: a shape as runs of offsets.
//! - [`field`]: fields; [`slices`]: counts of neighbours, as a region for each bit.

pub mod field;
pub mod floods;
pub mod geometry;
pub mod plane;
pub mod shape;
pub mod slices;
pub mod sparse;
