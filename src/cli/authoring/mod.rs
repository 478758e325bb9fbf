//! The commands that help to write a rule file.

mod eval;
mod fmt;
mod new;
mod pictures;
mod test;

use std::io::{self, Write};

use clap::CommandFactory;

use super::report::Outcome;
pub use pictures::PictureArgs;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run the tests in rule files, and a folder of inputs and answers
    Test(test::Args),
    /// Show the value of an expression, drawn on the board
    Eval(eval::Args),
    /// Lay rule files out in the standard style
    Fmt(fmt::Args),
    /// Start a rule file, or a variant of other rules
    New(new::Args),
    /// Print a script that completes gridrule's commands in a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {
            Command::Test(args) => args.execute(),
            Command::Eval(args) => args.execute(),
            Command::Fmt(args) => args.execute(),
            Command::New(args) => args.execute(),
            Command::Completions { shell } => {
                // clap panics if it cannot write, as to a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut super::Cli::command(), "gridrule", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}
