//! From the text of a rule file to a checked program.
//!
//! - [`syntax`]: parses the text, explains syntax errors, and mends a broken text for an editor.
//! - [`check`]: resolves names, types, options and `extends`, and makes the program.
//! - [`prelude`]: the table of built-in values and functions.
//! - [`lint`]: warns of what is allowed but was hardly meant.
//! - [`format`]: lays a file out in the standard way.
//! - [`built_in`]: the files under `rules/`.

pub mod built_in;
pub mod check;
pub mod format;
pub mod lint;
pub mod prelude;
pub mod syntax;
