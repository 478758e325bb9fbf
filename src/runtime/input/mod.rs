//! Reads a judge's input, as the `input` block declares it, into cases that can run later and on
//! any thread. Only what makes an input unreadable is found here; promises are checked as it runs.
//!
//! - Bytes to text: [`source`] holds the stream, which [`transcoder`] decodes; [`encoding`] decodes a whole
//!   file. [`guess`] and [`legacy`] tell encodings apart, and [`vocabulary`] and [`characters`] settle odd characters.
//! - Text to cases: [`reader`] fills a [`batch`]. [`case_reader`] follows the [`walk`] of the block, with a
//!   [`calculator`] for its counts.
//! - The parts of a case: [`tokens`], [`lines`], [`punctuation`], [`json`], [`logs`], and [`grids`] with their
//!   [`rows`] and [`sizes`].
//! - Input that may be wrong: [`layout`], [`wrapping`], [`empty_cells`] and [`suspicions`].
//! - Fast paths for plain input: [`fast`], [`fast_log`] and [`stencil`], which [`short_cuts`] keeps.
//! - Cases to text: [`writer`], and [`rewritten`] for a case that has been read.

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
