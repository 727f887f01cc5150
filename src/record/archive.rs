//! A file of games in any format that we read.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{
    Record,
    binary::Binary,
    draft::{Draft, Drafts},
    format::{Format, Text},
    settle::settle,
    study::Origin,
    text::{self, MOST_BYTES},
};
use crate::{
    error::{Error, Result},
    rules::GameSpec,
};

pub(super) enum Content {
    Text(Text, String),
    Binary(Binary, Vec<u8>),
}

pub(crate) struct Archive {
    path: PathBuf,
    /// The canonical path, unless the bytes came from elsewhere.
    file: Option<PathBuf>,
    content: Content,
    /// What holds for all its games.
    notes: Vec<String>,
}

/// Reads game `number`, from 1, of a file. `current` settles what the file leaves open.
pub(crate) fn load(path: &Path, number: usize, current: GameSpec) -> Result<Record> {
    Archive::open(path)?.game(number, current)
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive> {
        Ok(Archive {
            file: path.canonicalize().ok(),
            ..Archive::of_bytes(text::read_bytes(path, MOST_BYTES)?, path)?
        })
    }

    /// As [`Archive::open`], but `-` is standard input.
    pub fn open_argument(path: &Path) -> Result<Archive> {
        if path != Path::new("-") {
            return Archive::open(path);
        }
        let name = Path::new("the input");
        Archive::of_bytes(text::read_stream(io::stdin(), name, MOST_BYTES)?, name)
    }

    pub fn of_bytes(bytes: Vec<u8>, path: &Path) -> Result<Archive> {
        if let Some(format) = Binary::recognise(&bytes, &text::extension(path)) {
            return Ok(Archive::new(path, Content::Binary(format, bytes)));
        }
        let (text, encoding) = text::decode(&bytes);
        let recognised = text::check_is_text(&text).and_then(|()| Text::recognise(&text));
        let (format, title) = recognised.map_err(|error| blame(path, error))?;
        Ok(Archive {
            notes: encoding.into_iter().chain(title).collect(),
            ..Archive::new(path, Content::Text(format, text))
        })
    }

    pub(super) fn new(path: &Path, content: Content) -> Archive {
        Archive {
            path: path.into(),
            file: None,
            content,
            notes: Vec::new(),
        }
    }

    /// `None` if we only read it.
    pub(super) fn format(&self) -> Option<Format> {
        match self.content {
            Content::Text(Text::Writable(format), _) => Some(format),
            _ => None,
        }
    }

    /// How many games it holds, readable or not.
    pub fn count(&self, current: GameSpec) -> usize {
        self.drafts(current).count()
    }

    /// Every game, or why it cannot be read.
    pub fn games(&self, current: GameSpec) -> impl Iterator<Item = Result<Record>> {
        let drafts = (1..).zip(self.drafts(current));
        drafts.map(move |(number, draft)| self.finish(draft, number, current))
    }

    /// The game numbered `wanted`, from 1.
    pub fn game(&self, wanted: usize, current: GameSpec) -> Result<Record> {
        if wanted == 0 {
            return Err(Error::BadArgument("games are counted from 1".into()));
        }
        let last = (1..=wanted).zip(self.drafts(current)).last();
        let missing =
            |count| Error::File(format!("there is no game {wanted}; the last is {count}"));
        let draft = match last {
            Some((count, Ok(_))) if count < wanted => Err(missing(count)),
            // The fault may be what hides the later games.
            Some((count, Err(error))) if count < wanted => Err(error.at(missing(count))),
            Some((_, draft)) => draft,
            None => Err(Error::File("it holds no game".into())),
        };
        self.finish(draft, wanted, current)
    }

    fn drafts(&self, current: GameSpec) -> Drafts<'_> {
        match &self.content {
            Content::Text(format, text) => format.drafts(text, current),
            Content::Binary(format, bytes) => format.drafts(bytes, self.file.as_deref()),
        }
    }

    fn finish(&self, draft: Result<Draft>, number: usize, current: GameSpec) -> Result<Record> {
        let settled = draft.and_then(|it| settle(it, current));
        let mut record = settled.map_err(|error| blame(&self.path, error))?;
        record.notes.splice(..0, self.notes.iter().cloned());
        record.origin = self.file.clone().map(|path| Origin {
            path,
            number,
            current,
        });
        Ok(record)
    }
}

fn blame(path: &Path, error: Error) -> Error {
    match error {
        Error::Limit(_) => error,
        _ => Error::File(error.to_string()),
    }
    .at(text::shown(path))
}
