//! `tristone report`, and the choice of outputs that `match` shares with it.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{
    arena::Report,
    record::output::{check_folder, check_replaceable},
};

pub(super) const HELP: &str = "Examples:
  tristone report run.jsonl
  tristone report shard-*.jsonl --json
  tristone report run.jsonl --html run.html --export games.sgf";

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Journals to merge; a game that stands in several is counted once
    #[arg(required = true, value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write one self-contained page, with every game replayable
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games as records: .sgf, .ggf, .pgn, .psq, .txt, or else Tristone's own format
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { journals, outputs } = arguments;
    check_apart(&outputs.files(), journals, None)?;
    super::print(&outputs.report(journals)?)
}

impl Outputs {
    pub fn files(&self) -> Vec<PathBuf> {
        self.html.iter().chain(&self.export).cloned().collect()
    }

    pub fn report(&self, journals: &[PathBuf]) -> Result<String> {
        let report = Report {
            journals,
            json: self.json,
            html: self.html.as_deref(),
            export: self.export.as_deref(),
        };
        report.make()
    }
}

/// Fails early if a file to be written has no folder, or would destroy another that is in use or
/// precious. A match's own `journal` is written too, but only ever appended to.
pub(super) fn check_apart(
    written: &[PathBuf],
    read: &[PathBuf],
    journal: Option<&PathBuf>,
) -> Result<()> {
    written.iter().try_for_each(|it| check_replaceable(it))?;
    let written: Vec<&PathBuf> = written.iter().chain(journal).collect();
    let real = |path: &Path| {
        let whole = path::absolute(path).ok()?;
        let in_folder = || {
            Some(
                whole
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(whole.file_name()?),
            )
        };
        whole.canonicalize().ok().or_else(in_folder)
    };
    for (index, path) in written.iter().enumerate() {
        check_folder(path)?;
        let (target, path) = (real(path), path.display());
        let mut others = read.iter().chain(written[..index].iter().copied());
        ensure!(
            others.all(|other| real(other) != target),
            "{path} is given for two purposes, and would be written over"
        );
    }
    Ok(())
}
