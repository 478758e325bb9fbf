//! Finds the matches of patterns.
//!
//! [`lines`] states a pattern as shifts and masks, and [`short_pattern`] works those out in advance
//! for a small board. [`walk`] follows a single match. [`scan`] holds what was found.

pub mod lines;
pub mod scan;
pub mod short_pattern;
pub mod walk;
