//! The commands that play and study games.
//!
//! - [`play`], [`simulate`], [`solve`], [`perft`], [`replay`], and [`compare`] with [`compare_input`]: a command each.
//! - [`position`], [`measure`] and [`sweep`]: their shared arguments, for where a game starts, how it is
//!   simulated, and several settings at once.
//! - [`rows`], [`layout`] and [`progress`]: their shared output.

mod compare;
mod compare_input;
mod layout;
mod measure;
mod perft;
mod play;
mod position;
mod progress;
mod replay;
mod rows;
mod simulate;
mod solve;
mod sweep;

use super::report::Outcome;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Play a game against the computer or a person
    Play(play::Args),
    /// Measure win rates and lengths over many games
    Simulate(simulate::Args),
    /// Show what a variant changes
    Compare(compare::Args),
    /// Find the result of perfect play
    Solve(solve::Args),
    /// Count the positions after a number of moves
    Perft(perft::Args),
    /// Check game records, and report each result
    Replay(replay::Args),
}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {
            Command::Play(args) => args.execute(),
            Command::Simulate(args) => args.execute(),
            Command::Compare(args) => args.execute(),
            Command::Solve(args) => args.execute(),
            Command::Perft(args) => args.execute(),
            Command::Replay(args) => args.execute(),
        }
    }
}
