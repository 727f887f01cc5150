//! The command line: the engine by default, and the subcommands.

mod arena;
mod people;
mod solve;
mod train;

use std::process::ExitCode;

use clap::Parser;

/// An engine for Gomoku, Reversi and Cheng San Qi.
#[derive(Parser)]
#[command(name = "tristone", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    People(people::Command),
    #[command(flatten)]
    Arena(arena::Command),
    #[command(flatten)]
    Solve(solve::Command),
    Train(train::Args),
}

/// Runs the `tristone` binary. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let result = match Cli::parse().command {
        None => Ok(ExitCode::SUCCESS),
        Some(Command::People(command)) => people::run(command),
        Some(Command::Arena(command)) => arena::run(command),
        Some(Command::Solve(command)) => solve::run(command),
        Some(Command::Train(args)) => train::run(args).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
