//! The command line. Nothing outside this module touches files, terminals or processes.
//!
//! - [`run`], [`check`], [`explain`], [`export`], [`list`] and [`lsp`]: a command each.
//! - [`authoring`], [`games`], [`counterexamples`] and [`setters`]: the other commands, by who uses them.
//! - [`rules`]: the arguments that most commands share.
//! - [`files`] reads, and [`save`] and [`picture_file`] write.
//! - [`report`]: messages and exit statuses. [`signals`]: Ctrl-C.

mod authoring;
mod check;
mod counterexamples;
mod explain;
mod export;
mod files;
mod games;
mod list;
mod lsp;
mod picture_file;
mod report;
mod rules;
mod run;
mod save;
mod setters;
mod signals;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use report::{Exit, Outcome, printable};

/// A declarative language for grid games and grid puzzles
#[derive(Parser)]
#[command(
    name = "gridrule",
    version,
    after_help = "RULES is a file or a built-in name; `gridrule list` shows those."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the command that is run has its arguments built, which shortens start-up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Answer a judge's input
    Run(run::Args),
    /// Report the mistakes in rule files
    Check(check::Args),
    /// Show the options, and the kernel that each rule becomes
    Explain(explain::Args),
    /// Print the rules as a C++ program that a judge can take
    Export(export::Args),
    /// List the built-in rule files
    List(list::Args),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Args),
    #[command(flatten)]
    Authoring(authoring::Command),
    #[command(flatten)]
    Games(games::Command),
    #[command(flatten)]
    Counterexamples(counterexamples::Command),
    #[command(flatten)]
    Setters(setters::Command),
}

impl Command {
    fn execute(self) -> Outcome {
        match self {
            Command::Run(args) => args.execute(),
            Command::Check(args) => args.execute(),
            Command::Explain(args) => args.execute(),
            Command::Export(args) => args.execute(),
            Command::List(args) => args.execute(),
            Command::Lsp(args) => args.execute(),
            Command::Authoring(command) => command.execute(),
            Command::Setters(command) => command.execute(),
            Command::Games(command) => command.execute(),
            Command::Counterexamples(command) => command.execute(),
        }
    }
}

/// Parses a flag that gives a time.
fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .ok_or("give a number of seconds, such as 10 or 0.5")
}

/// Runs the `gridrule` command.
pub fn main() -> ExitCode {
    // The shells of Windows leave `*.rules` to the program.
    main_with(wild::args_os().collect()).into()
}

/// The same for a host with arguments of its own, such as Python. Gives the exit status.
pub fn main_with(args: Vec<OsString>) -> u8 {
    let command = match Cli::try_parse_from(&args) {
        Ok(cli) => cli.command,
        Err(error) => return explain_usage(error, &args),
    };
    crate::ir::watch_memory(|| Some(memory_stats::memory_stats()?.physical_mem));
    report::finish(crate::support::stack::roomy(|| command.execute()))
}

/// Prints the help, the version or a mistake in the arguments.
fn explain_usage(error: clap::Error, args: &[OsString]) -> u8 {
    // clap quotes arguments as they are, so it is asked again about harmless ones.
    let error = Cli::try_parse_from(args.iter().map(printable)).err().unwrap_or(error);
    let printed = error.print();
    match error.use_stderr() {
        // For a checker, 2 would blame the program's output.
        true if args.get(1).is_some_and(|own| own == "judge") => setters::FAILED,
        true => 2,
        false => report::finish(printed.map_err(Exit::Output)),
    }
}
