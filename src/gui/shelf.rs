//! The page's games and preferences, as JSON files in one folder. A browser's own storage would be
//! lost whenever the port changes.

use std::{
    cmp::Reverse,
    fs, io,
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Refusal;
use crate::record::output::write_atomically;

const MOST_LISTED: usize = 100;
const LONGEST_ID: usize = 40;

pub(super) struct Shelf {
    folder: PathBuf,
    /// Readers take turns too, since Windows cannot replace a file that is open.
    turn: Mutex<()>,
}

/// As much of a file as the server understands.
#[derive(Deserialize, Serialize)]
struct Cover {
    #[serde(skip_deserializing)]
    id: String,
    #[serde(default, skip_serializing)]
    revision: String,
    summary: Option<Value>,
}

impl Shelf {
    pub fn new(folder: PathBuf) -> Shelf {
        Shelf {
            folder,
            turn: Mutex::default(),
        }
    }

    /// The id and the summary of the latest games, newest first.
    pub fn list(&self) -> Result<String, Refusal> {
        let _turn = self.turn.lock();
        let entries = match fs::read_dir(&self.folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok("[]".into()),
            entries => entries.map_err(|cause| failure(&self.folder, &cause))?,
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|it| it.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "json"));
        paths.sort_by_cached_key(|it| Reverse(it.metadata().and_then(|it| it.modified()).ok()));
        let games = (paths.iter().filter_map(|it| cover(it))).filter(|it| it.summary.is_some());
        serde_json::to_string(&games.take(MOST_LISTED).collect::<Vec<_>>())
            .map_err(|cause| Refusal::Storage(cause.to_string()))
    }

    pub fn read(&self, id: &str) -> Result<String, Refusal> {
        let path = self.path(id)?;
        let _turn = self.turn.lock();
        match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok("null".into()),
            text => text.map_err(|cause| failure(&path, &cause)),
        }
    }

    /// Refuses to replace a revision that is not among the `known`, which is a list of quoted ones.
    pub fn write(&self, id: &str, text: &str, known: Option<&str>) -> Result<(), Refusal> {
        let path = self.path(id)?;
        serde_json::from_str::<Cover>(text).map_err(|it| Refusal::BadRequest(it.to_string()))?;
        let _turn = self.turn.lock();
        if let Some((known, old)) = known.zip(cover(&path))
            && !known.contains(&format!("\"{}\"", old.revision))
        {
            return Err(Refusal::Conflict);
        }
        fs::create_dir_all(&self.folder).map_err(|cause| failure(&self.folder, &cause))?;
        Ok(write_atomically(&path, text.as_bytes())?)
    }

    pub fn remove(&self, id: &str) -> Result<(), Refusal> {
        let path = self.path(id)?;
        fs::remove_file(&path).map_err(|cause| failure(&path, &cause))
    }

    /// The prefix keeps an id from naming a device, or a file that is not ours.
    fn path(&self, id: &str) -> Result<PathBuf, Refusal> {
        let is_plain = id.bytes().all(|it| it.is_ascii_alphanumeric());
        if !is_plain || !(1..=LONGEST_ID).contains(&id.len()) {
            return Err(Refusal::BadRequest("an id is letters and digits".into()));
        }
        Ok(self.folder.join(format!("gui-{id}.json")))
    }
}

fn cover(path: &Path) -> Option<Cover> {
    let id = path.file_stem()?.to_str()?.strip_prefix("gui-")?.into();
    let cover = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    Some(Cover { id, ..cover })
}

fn failure(path: &Path, cause: &io::Error) -> Refusal {
    Refusal::Storage(format!("{}: {cause}", path.display()))
}
