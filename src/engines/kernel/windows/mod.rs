//! Finds the centre and size at which a shape covers the most cells of a region.
//!
//! [`best_window`] is the search. It counts with [`window_masks`] on a small board, and with
//! [`window_counts`] on a large one.

pub mod best_window;
pub mod window_counts;
pub mod window_masks;

pub use best_window::Parts;
