//! The journal: JSON Lines, the settings first and then a line for each game, only ever appended.

use std::{
    fs::{self, File, TryLockError},
    io::{Read, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    game::{Game, Moves},
    settings::{FORMATS, Settings},
};
use crate::{
    record::text::{MOST_BYTES, decode, read_bytes},
    system::{free_memory, open_as_sole_writer, shorten},
};

/// A killed process loses nothing that was written. Only a power cut can lose this much.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// A writer that was just killed may hold its lock for a moment longer.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);
const FIRST_BYTES: &[u8] = br#"{"format":"#;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The games under one line of settings, each with its line. Joined journals hold several.
pub(super) struct Section<'a> {
    pub settings: Settings,
    pub games: Vec<(Game, &'a [u8])>,
}

pub(super) struct Contents<'a> {
    pub sections: Vec<Section<'a>>,
    /// Where a last line that was cut short begins.
    pub torn_at: Option<usize>,
}

enum Line {
    Settings(Settings),
    Game(Game),
}

/// A journal's bytes, in UTF-8 even if an editor or a shell has saved it otherwise.
pub(super) fn load(path: &Path) -> Result<Vec<u8>> {
    // A long run outgrows the limit on records. Its games take as much room again as their text.
    let most = (free_memory().unwrap_or(u64::MAX) / 2).max(MOST_BYTES);
    let bytes = read_bytes(path, most)?;
    Ok(match Encoding::for_bom(&bytes) {
        Some(_) => decode(&bytes).0.into_bytes(),
        None => bytes,
    })
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents<'_>> {
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut end = 0;
    let mut lines = Vec::new();
    for (index, raw) in bytes.split_inclusive(|&byte| byte == line_end).enumerate() {
        let line = raw
            .strip_prefix(BYTE_ORDER_MARK)
            .unwrap_or(raw)
            .trim_ascii();
        if !line.is_empty() {
            lines.push((index + 1, end, line));
        }
        end += raw.len();
    }
    let parsed: Vec<Result<Line>> = lines.par_iter().map(|it| parse_line(it.2)).collect();
    let mut contents = Contents {
        sections: Vec::new(),
        torn_at: None,
    };
    for (index, (&(number, start, line), parsed)) in lines.iter().zip(parsed).enumerate() {
        match (parsed, contents.sections.last_mut()) {
            (Ok(Line::Settings(settings)), _) => contents.sections.push(Section {
                settings,
                games: Vec::new(),
            }),
            (Ok(Line::Game(game)), Some(section)) => section.games.push((game, line)),
            (Err(_), _)
                if index + 1 == lines.len()
                    && is_torn(line, index == 0, bytes.ends_with(&[line_end])) =>
            {
                contents.torn_at = Some(start);
            }
            (Err(error), Some(_)) => bail!("line {number} is damaged: {error}"),
            (Err(error), None) if line.starts_with(FIRST_BYTES) => {
                return Err(error.context(format!("line {number}")));
            }
            (_, None) => bail!("it is not a match journal: line {number} has no settings"),
        }
    }
    Ok(contents)
}

/// A first line must look like ours, or a stranger's one-line file would be written over.
fn is_torn(line: &[u8], is_first: bool, has_line_end: bool) -> bool {
    let Err(error) = serde_json::from_slice::<serde::de::IgnoredAny>(line) else {
        return false;
    };
    match is_first {
        true => error.is_eof() && (line.starts_with(FIRST_BYTES) || FIRST_BYTES.starts_with(line)),
        false => error.is_eof() || !has_line_end,
    }
}

fn parse_line(line: &[u8]) -> Result<Line> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    // A place within the line reads as a second line number.
    let plain = |error: serde_json::Error| {
        let message = error.to_string();
        anyhow!("{}", message.split(" at line ").next().unwrap_or_default())
    };
    let not_a_game = match serde_json::from_slice(line) {
        Ok(game) => return Ok(Line::Game(game)),
        Err(error) => error,
    };
    let Versioned { format } = serde_json::from_slice(line).map_err(|error| {
        plain(if line.starts_with(FIRST_BYTES) {
            error
        } else {
            not_a_game
        })
    })?;
    ensure!(
        FORMATS.contains(&format),
        "it has format {format}, and this release reads up to format {}",
        FORMATS.end()
    );
    serde_json::from_slice(line)
        .map(Line::Settings)
        .map_err(plain)
}

/// The one writer of a journal. Until [`Journal::begin`] the file stays as it was found.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
    /// Whether this writer made the file, and has yet to write to it.
    is_blank: bool,
    torn_at: Option<usize>,
    /// What the file lacks before a game can follow: the settings, or a newline.
    preamble: String,
    synced: Instant,
}

impl Journal {
    /// Locks the journal, checks that it is of this run, and gives the games that it holds.
    pub fn open(path: &Path, settings: &Settings) -> Result<(Journal, Vec<Game>)> {
        let is_new = fs::symlink_metadata(path).is_err();
        let file = open_alone(path)?;
        ensure!(
            file.metadata()?.is_file(),
            "{} is not a regular file",
            path.display()
        );
        let mut journal = Journal {
            is_blank: is_new && file.metadata()?.len() == 0,
            file,
            path: path.into(),
            torn_at: None,
            preamble: String::new(),
            synced: Instant::now(),
        };
        let games = journal.recover(settings).map_err(|error| {
            let path = path.display();
            anyhow!("cannot resume {path}: {error:#}\nIt was left as it is; give another --out for a new run.")
        })?;
        Ok((journal, games))
    }

    fn recover(&mut self, settings: &Settings) -> Result<Vec<Game>> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        ensure!(
            bytes.contains(&b'\n') || !bytes.contains(&b'\r'),
            "its lines end in CR alone"
        );
        let Contents { sections, torn_at } = parse(&bytes)?;
        self.torn_at = torn_at;
        if !matches!(bytes[..torn_at.unwrap_or(bytes.len())], [] | [.., b'\n']) {
            self.preamble.push('\n');
        }
        if sections.is_empty() {
            self.preamble += &(settings.to_line()? + "\n");
        }
        let schedule = settings.schedule();
        let mut games = Vec::new();
        for section in sections {
            section.settings.check_resumable_as(settings)?;
            games.extend(section.games.into_iter().map(|(game, _)| game));
        }
        if let Some(game) = games.iter().find(|it| schedule.fixture(it.id).is_none()) {
            bail!("it has game {}, which is beyond this --games", game.id);
        }
        Ok(games)
    }

    /// Drops a torn line, and writes the settings into a new journal.
    pub fn begin(&mut self) -> Result<()> {
        if let Some(length) = self.torn_at.take() {
            let shortened = shorten(&mut self.file, length as u64);
            self.check(shortened)?;
        }
        let written = self
            .file
            .write_all(std::mem::take(&mut self.preamble).as_bytes());
        self.is_blank = false;
        self.check(written)
    }

    pub fn append(&mut self, game: &Game, moves: &Moves) -> Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            game: &'a Game,
            #[serde(flatten)]
            moves: &'a Moves,
        }
        let line = serde_json::to_string(&Whole { game, moves })? + "\n";
        let written = self.file.write_all(line.as_bytes());
        self.check(written)?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.check(self.file.sync_data())
    }

    fn check(&self, result: std::io::Result<()>) -> Result<()> {
        result.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_blank {
            // An empty file that stays behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn open_alone(path: &Path) -> Result<File> {
    let (started, shown) = (Instant::now(), path.display());
    loop {
        match open_as_sole_writer(path) {
            Ok(file) => return Ok(file),
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                thread::sleep(LOCK_PATIENCE / 20);
            }
            Err(TryLockError::WouldBlock) => {
                bail!("cannot lock {shown}: another match is already writing to it")
            }
            Err(TryLockError::Error(error)) => bail!("cannot write {shown}: {error}"),
        }
    }
}
