//! Reads a judge's input, as the `input` block declares it, into cases that can run later and on
//! any thread. Only what makes an input unreadable is found here; promises are checked as it runs.

mod batch;
mod calculator;
mod case_reader;
mod characters;
mod empty_cells;
mod encoding;
mod fast;
mod fast_log;
mod grids;
mod guess;
mod json;
mod layout;
mod legacy;
mod lines;
mod logs;
mod punctuation;
mod reader;
mod rewritten;
mod rows;
mod short_cuts;
mod sizes;
mod source;
mod stencil;
mod suspicions;
mod tokens;
mod transcoder;
mod vocabulary;
mod walk;
mod wrapping;
mod writer;

pub use batch::{Batch, Case, Datum, GridCodes, LoggedCell};
pub use characters::plain;
pub use encoding::decode;
pub use reader::Reader;
pub use rows::GridProgress;
pub use source::Source;
pub(crate) use walk::{Walker, walk_steps};
pub use writer::{Content, Token, Written, write_case};
