//! Warnings about what is probably a mistake.
