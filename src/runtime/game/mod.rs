//! Games: whose turn it is, which moves are legal, when it is over, and how it is written down.
//!
//! - [`referee`] applies the rules to an engine, and [`state`] keeps a [`Game`] with it. [`chance`],
//!   [`candidates`] and [`hints`] add throws, random moves and advice for the computer.
//! - [`notation`] writes moves, [`written`] reads them and [`objections`] refuses them. [`values`] and
//!   [`customs`] have the forms that are more than cells.
//! - [`loading`] sets up a position from a [`drawing`], which may be [`labelled`], from a [`level`], or
//!   from [`one_line`], which may be [`listed`] cells.
//! - [`record`]: files of games.
//! - [`words`] splits all such text, and a [`flaw`] points into it.

mod candidates;
mod chance;
mod customs;
mod drawing;
mod flaw;
mod hints;
mod labelled;
mod level;
mod listed;
mod loading;
mod notation;
mod objections;
mod one_line;
mod record;
mod referee;
mod state;
mod values;
mod words;
mod written;

pub use drawing::read as read_drawing;
pub use flaw::Flaw;
pub use notation::cells_of;
pub use record::{Record, records};
pub use referee::{Ending, Move, Referee, Refusal, Stuck};
pub use state::{Game, Snapshot};
pub use words::is_blank;
