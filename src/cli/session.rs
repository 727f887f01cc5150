//! `tristone` with no subcommand: the engine on stdin and stdout.

use std::process::ExitCode;

use anyhow::Result;

use super::Resources;
use crate::{
    protocol::native,
    rules::{GameSpec, Position},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to start on, as after newgame: "gomoku rule renju"
    #[arg(long, default_value = "gomoku")]
    game: GameSpec,
    #[command(flatten)]
    resources: Resources,
    /// End with exit code 1 at the first error
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut engine = args.resources.engine()?;
    engine.new_game(Position::start(args.game));
    Ok(native::serve(engine, args.strict)?)
}
