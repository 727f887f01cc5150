//! `tristone` with no subcommand: the engine on stdin and stdout.

use std::{env, path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::Resources;
use crate::{
    protocol::{self, Choices, Protocol},
    rules::GameSpec,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to start on, as after newgame: "gomoku rule renju" [default: gomoku]
    #[arg(long)]
    game: Option<GameSpec>,
    /// The protocol to speak [default: chosen by the first line of input]
    #[arg(long, value_enum, ignore_case = true)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    resources: Resources,
    /// End with exit code 1 at the first error
    #[arg(long)]
    strict: bool,
    /// Yixin-Board for Windows passes this to every engine. Our output is UTF-8 anyway.
    #[arg(long = "force-utf8", hide = true)]
    _force_utf8: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let choices = Choices {
        protocol: args
            .protocol
            .or(is_named_pbrain().then_some(Protocol::Gomocup)),
        game: args.game,
        threads: args.resources.threads,
        hash_mib: args.resources.hash,
        is_strict: args.strict,
    };
    protocol::serve(args.resources.engine()?, &choices)
}

/// Piskvork and Gomocup's referee run only programs whose names start so.
fn is_named_pbrain() -> bool {
    let program = PathBuf::from(env::args_os().next().unwrap_or_default());
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.to_lowercase().starts_with("pbrain-")
}
