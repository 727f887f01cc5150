//! The arguments of `save` and `load`: paths as people type or paste them.

use std::path::{Path, PathBuf};

use crate::{
    error::{Error, Result, quoted},
    record::{self, Record},
    rules::{GameSpec, Position},
};

/// The whole text is the path, spaces and all. Quotes around it go, and `~` is the home folder.
pub(crate) fn path_of(text: &str) -> PathBuf {
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let text = unquoted('"').or(unquoted('\'')).unwrap_or(text);
    match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((inside, home)) => home.join(inside),
        None => text.into(),
    }
}

fn required_path(command: &str, text: &str) -> Result<PathBuf> {
    let path = Some(path_of(text)).filter(|path| !path.as_os_str().is_empty());
    path.ok_or_else(|| Error::BadArgument(format!("{command} needs a file name")))
}

/// The game, within the `study` that it was loaded as, if any.
pub(crate) fn record_of(
    position: &Position,
    names: &[String; 2],
    study: Option<&Record>,
) -> Record {
    let mut record = study.cloned().unwrap_or_else(|| Record::new(position));
    record.follow(position);
    record.names = names.clone();
    record
}

/// Saves the game within the `study` that it was loaded as, if any, and gives a note on what is lost.
pub(crate) fn save(
    arguments: &str,
    position: &Position,
    names: &[String; 2],
    study: &mut Option<Record>,
) -> Result<Option<String>> {
    let record = record_of(position, names, study.as_ref());
    // A line that is in the file stays there, whatever is played next.
    let saved = study.is_some().then(|| record.clone());
    let note = record::save(&required_path("save", arguments)?, vec![record])?;
    *study = saved;
    Ok(note)
}

/// Reads `FILE [game N]`. A file that is really called `my game 2` is found too.
pub(crate) fn load(arguments: &str, current: GameSpec) -> Result<Record> {
    let whole = required_path("load", arguments)?;
    let load = |path: PathBuf, number| match is_pipe(&path) {
        true => Err(Error::File(
            "a pipe cannot be loaded: waiting for it would block the engine".into(),
        )),
        false => record::load(&path, number, current),
    };
    match split_game_number(arguments).filter(|_| !whole.exists()) {
        Some((file, word)) if word.parse::<f64>().is_ok() || path_of(file).exists() => {
            let not_a_number =
                || Error::BadArgument(format!("game is a number from 1, not {}", quoted(word)));
            let number = word.parse().map_err(|_| not_a_number())?;
            load(path_of(file), number)
        }
        _ => load(whole, 1),
    }
}

fn split_game_number(arguments: &str) -> Option<(&str, &str)> {
    let (rest, number) = arguments.rsplit_once(char::is_whitespace)?;
    let (file, keyword) = rest.trim_end().rsplit_once(char::is_whitespace)?;
    let is_keyword = keyword.eq_ignore_ascii_case("game");
    is_keyword.then_some((file.trim_end(), number))
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|it| it.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_path: &Path) -> bool {
    false
}
