//! Makes inputs from an `input` block, and shrinks them.
