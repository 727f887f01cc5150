//! Reports on journals: merged, summed up, and written as text, JSON, a page or game records.

mod merge;
mod page;
mod summary;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::journal;
use crate::record::{self, output::write_atomically};
use merge::Merged;
use summary::Summary;

pub(crate) struct Report<'a> {
    pub journals: &'a [PathBuf],
    pub json: bool,
    pub html: Option<&'a Path>,
    pub export: Option<&'a Path>,
}

impl Report<'_> {
    /// Writes the files that were asked for, and gives the text for stdout.
    pub fn make(&self) -> Result<String> {
        let files = (self.journals.iter())
            .map(|path| Ok((path.as_path(), journal::load(path)?)))
            .collect::<Result<Vec<_>>>()?;
        let merged = Merged::new(&files)?;
        let summary = Summary::new(&merged);
        if let Some(path) = self.export {
            export(&merged, path)?;
        }
        if let Some(path) = self.html {
            write_atomically(path, page::render(&merged, &summary)?.as_bytes())?;
        }
        Ok(match self.json {
            true => serde_json::to_string_pretty(&summary)?,
            false => text::render(&summary, merged.game),
        })
    }
}

fn export(merged: &Merged, path: &Path) -> Result<()> {
    ensure!(!merged.entries.is_empty(), "there are no games to export");
    let records = (merged.entries.par_iter())
        .map(|it| (it.game.replay(merged.game)).with_context(|| format!("game {}", it.game.id)))
        .collect::<Result<Vec<_>>>()?;
    if let Some(note) = record::save(path, records)? {
        eprintln!("note: {note}");
    }
    Ok(())
}
