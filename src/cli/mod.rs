//! The command line: the engine by default, and the subcommands.

mod arena;
mod bench;
mod book;
mod gui;
mod people;
mod prove;
mod session;
mod solve;
mod tables;
mod train;

use std::{ffi::OsString, io, path::PathBuf, process::ExitCode};

use clap::{Parser, builder::RangedU64ValueParser};

use crate::{
    engine::{DEFAULT_HASH_MIB, Engine, MAX_THREADS, Setting, default_threads},
    error::Result,
    system,
};

/// An engine for Gomoku, Reversi and Cheng San Qi. With no subcommand it reads commands from stdin
#[derive(Parser)]
#[command(name = "tristone", version, args_conflicts_with_subcommands = true)]
#[command(after_help = people::EXAMPLES)]
struct Cli {
    #[command(flatten)]
    session: session::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Gui(gui::Args),
    #[command(flatten)]
    People(people::Command),
    #[command(flatten)]
    Arena(arena::Command),
    #[command(flatten)]
    Solve(solve::Command),
    Tables(tables::Args),
    Prove(prove::Args),
    Book(book::Args),
    Bench(bench::Args),
    Train(train::Args),
}

#[derive(clap::Args)]
struct Resources {
    /// The threads to search on [default: the cores available]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// The size of the hash table [default: 64]
    #[arg(long, value_name = "MIB", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    hash: Option<usize>,
    /// The mill games' tables, or "" for none [default: those that tristone tables build makes]
    #[arg(long, value_name = "FOLDER")]
    tables: Option<OsString>,
    /// A Reversi book that tristone book has grown, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    book_file: Option<PathBuf>,
}

impl Resources {
    fn engine(&self) -> Result<Engine> {
        let threads = self.threads.unwrap_or_else(default_threads);
        let mut engine = Engine::with_resources(threads, self.hash.unwrap_or(DEFAULT_HASH_MIB))?;
        engine.apply(Setting::Tables(match &self.tables {
            Some(named) => (!named.is_empty()).then(|| named.into()),
            None => system::tables_folder(),
        }))?;
        engine.apply(Setting::BookFile(self.book_file.clone()))?;
        Ok(engine)
    }
}

fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS as u64)
}

/// Runs the `tristone` binary. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    // An older Windows console would print the codes of colours as text.
    anstyle_query::windows::enable_ansi_colors();
    let cli = Cli::parse();
    let result = match cli.command {
        None => session::run(cli.session),
        Some(Command::Gui(args)) => gui::run(args).map(|()| ExitCode::SUCCESS),
        Some(Command::People(command)) => people::run(command),
        Some(Command::Arena(command)) => arena::run(command),
        Some(Command::Solve(command)) => solve::run(command),
        Some(Command::Tables(args)) => tables::run(args).map(|()| ExitCode::SUCCESS),
        Some(Command::Prove(args)) => prove::run(args).map(|()| ExitCode::SUCCESS),
        Some(Command::Book(args)) => book::run(args).map(|()| ExitCode::SUCCESS),
        Some(Command::Bench(args)) => bench::run(args).map(|()| ExitCode::SUCCESS),
        Some(Command::Train(args)) => train::run(args).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
