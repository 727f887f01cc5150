//! The arena's subcommands: `match`, `report` and `openings`.

mod matches;
mod openings;
mod report;

use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play a match, a tournament or an SPRT between engines
    #[command(after_help = matches::HELP)]
    Match(Box<matches::Arguments>),
    /// Sum up the journals of matches as text, JSON, a web page or game records
    #[command(after_help = report::HELP)]
    Report(report::Arguments),
    /// Write a book of distinct, balanced openings
    #[command(after_help = openings::HELP)]
    Openings(openings::Arguments),
}

pub(super) fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Match(arguments) => matches::run(&arguments),
        Command::Report(arguments) => report::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Openings(arguments) => openings::run(&arguments).map(|()| ExitCode::SUCCESS),
    }
}

/// Prints a result. A reader such as `head` may leave early.
fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}
