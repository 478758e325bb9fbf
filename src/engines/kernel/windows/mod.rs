//! Finds the centre and size at which a shape covers the most cells of a region.

pub mod best_window;
pub mod window_counts;
pub mod window_masks;

pub use best_window::Parts;
