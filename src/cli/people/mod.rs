//! The subcommands for people at a keyboard: `play`, `analyze`, `diagram` and `completions`.

mod analyze;
mod diagram;
mod play;
mod source;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::protocol::say;

/// The end of `tristone --help`.
pub(super) const EXAMPLES: &str = "\
Examples:
  tristone gui                         play and study on a board in your browser
  tristone play reversi --level 3      play against the engine
  tristone play gomoku rule renju      play Renju
  tristone play chengsan --side both   a game between two people
  tristone analyze game.sgf            review a game and mark its mistakes
  tristone                             type commands; help lists them
  printf 'move h8\\ngo\\n' | tristone    ask for a move from a script

A GUI needs only this program's path: its first line selects the protocol.";

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play a game against the engine, or between two people
    Play(play::Arguments),
    /// Review a recorded game: scores, best moves and mistakes
    Analyze(analyze::Arguments),
    /// Draw a position of a recorded game as SVG
    Diagram(diagram::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(tristone completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Play(arguments) => play::run(&arguments)?,
        Command::Analyze(arguments) => return analyze::run(&arguments),
        Command::Diagram(arguments) => diagram::run(&arguments)?,
        Command::Completions { shell } => {
            // Into memory first: the generator panics if its reader goes away.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut super::Cli::command(), "tristone", &mut script);
            say(String::from_utf8_lossy(&script).trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
