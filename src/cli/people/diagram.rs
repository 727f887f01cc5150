//! `tristone diagram`: a position of a record as an SVG picture.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::source::Source;
use crate::{
    page::board::{Board, Overlay},
    protocol::say,
    record::{output::write_atomically, text::extension},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone diagram game.sgf --numbers --out game.svg
  echo f5d6c3d3c4 | tristone diagram - --ply 4 --out opening.svg")]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Draw the position after this many moves [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Write each move's number on its piece
    #[arg(long)]
    numbers: bool,
    /// The picture to write [default: standard output]
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let source = &arguments.source;
    let record = source.open()?.game(source.number, source.game)?;
    record.note().inspect(|note| eprintln!("note: {note}"));
    let mut position = record.position;
    if let Some(ply) = arguments.ply {
        let last = position.ply() + position.undone_moves().len();
        ensure!(ply <= last, "there is no ply {ply}; the last is {last}");
        position.undo(position.ply())?;
        position.redo(ply)?;
    }
    let overlay = Overlay {
        has_numbers: arguments.numbers,
        better: None,
    };
    let svg = Board::new(position.spec()).diagram(&position, overlay);
    let Some(path) = &arguments.out else {
        return Ok(say(svg.trim_end())?);
    };
    let name = path.display();
    ensure!(
        extension(path) == "svg",
        "a diagram is SVG, so {name} must end in .svg"
    );
    Ok(write_atomically(path, svg.as_bytes())?)
}
