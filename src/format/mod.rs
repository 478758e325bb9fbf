//! Lays out a rule file in the one style.
