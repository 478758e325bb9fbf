//! Regions, shapes and fields as bits and words, and the operations on a whole board.

pub mod field;
pub mod floods;
pub mod geometry;
pub mod plane;
pub mod shape;
pub mod slices;
pub mod sparse;
