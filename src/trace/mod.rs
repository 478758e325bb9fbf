//! Follows a run step by step, for pictures of what the rules do.
