//! The arguments that choose a recorded game.

use std::path::PathBuf;

use crate::{error::Result, record::Archive, rules::GameSpec};

#[derive(clap::Args)]
pub(super) struct Source {
    /// A record in any format that `load` reads, or - for standard input
    file: PathBuf,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub number: usize,
    /// The game and its settings, for a record that leaves them open
    #[arg(long, default_value = "gomoku")]
    pub game: GameSpec,
}

impl Source {
    pub fn open(&self) -> Result<Archive> {
        Archive::open_argument(&self.file)
    }
}
