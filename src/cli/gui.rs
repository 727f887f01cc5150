//! `tristone gui`: the board in a browser.

use std::{ffi::OsString, path::PathBuf};

use anyhow::{Context, Result};

use super::Resources;
use crate::{
    engine::{DEFAULT_HASH_MIB, default_threads},
    gui::{Options, Server},
    protocol::say,
};

/// Play and study on a board in your browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone gui
  tristone gui chengsan
  tristone gui gomoku rule renju --no-open")]
#[command(mut_arg("threads", |it| it.help("The threads to search on [default: all cores but one]")))]
pub(super) struct Args {
    /// gomoku, reversi or chengsan, and any settings [default: go on with the last game]
    game: Vec<String>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port to listen on, for this machine only [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Where the games are kept [default: tristone/games in your data folder]
    #[arg(long, value_name = "FOLDER")]
    games: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

pub(super) fn run(args: Args) -> Result<()> {
    let game = (!args.game.is_empty()).then(|| args.game.join(" ").parse());
    let default_folder = || Some(dirs::data_local_dir()?.join("tristone").join("games"));
    let games_folder = (args.games.or_else(default_folder))
        .context("this system has no data folder: name one with --games")?;
    // Flags that no engine could start with are refused here, where they were typed.
    args.resources.engine()?;
    let server = Server::start(Options {
        port: args.port.unwrap_or(0),
        game: game.transpose()?,
        games_folder,
        engine_arguments: engine_arguments(args.resources),
    })?;
    say(&server.address())?;
    eprintln!("The board is at the address above. Ctrl-C ends it; your games are kept.");
    if !args.no_open
        && let Err(cause) = open::that_detached(server.address())
    {
        eprintln!("No browser could be started ({cause}): open the address yourself.");
    }
    server.run()
}

fn engine_arguments(resources: Resources) -> Vec<OsString> {
    // The browser needs a core to stay quick during an analysis.
    let threads = (resources.threads).unwrap_or_else(|| (default_threads() - 1).max(1));
    let hash = resources.hash.unwrap_or(DEFAULT_HASH_MIB);
    let book = (resources.book_file).map(|it| ["--book-file".into(), it.into()]);
    let tables = resources.tables.map(|it| ["--tables".into(), it]);
    [format!("--threads={threads}"), format!("--hash={hash}")]
        .map(OsString::from)
        .into_iter()
        .chain(tables.into_iter().chain(book).flatten())
        .collect()
}
