//! Writing a file: never half of one, and never over work that took hours to make.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use encoding_rs::UTF_8;

use super::text::{file_error, shown};
use crate::error::{Error, Result};

/// Enough for any file to show what it is.
const HEAD_BYTES: u64 = 1 << 16;
const FIRST_WORDS: [(&str, &str); 4] = [
    ("tristone training games", "training games"),
    ("tristone table", "a table"),
    ("tristone proof", "a proof"),
    ("tristone book", "a book"),
];

/// Fails if `path` holds a journal, training games, a table, a proof or a book, whatever its name.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    match precious_content(path) {
        Some(content) => Err(Error::File(format!(
            "{} holds {content}, and would be written over; name another file for the output",
            shown(path)
        ))),
        None => Ok(()),
    }
}

/// Fails before a long job whose output would have no place to go.
pub(crate) fn check_folder(path: &Path) -> Result<()> {
    let has_folder =
        std::path::absolute(path).is_ok_and(|it| it.parent().is_some_and(Path::is_dir));
    let missing = || format!("cannot write {}: its folder does not exist", shown(path));
    has_folder
        .then_some(())
        .ok_or_else(|| Error::File(missing()))
}

fn precious_content(path: &Path) -> Option<&'static str> {
    // Opening a pipe would wait for its writer.
    let file = File::open(Some(path).filter(|it| it.is_file())?).ok()?;
    let mut bytes = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    let (head, ..) = UTF_8.decode(&bytes);
    let head = head.trim_start();
    if head.starts_with('{') && head.contains("\"format\"") && head.contains("\"engines\"") {
        return Some("a match journal");
    }
    let known = FIRST_WORDS.iter().find(|it| head.starts_with(it.0));
    known.map(|it| it.1)
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    check_replaceable(path)?;
    replace_file(path, contents).map_err(|error| file_error("write", path, &error))
}

/// The error of a format that cannot hold a game.
pub(super) fn unfit(extension: &str, holds: &str) -> Error {
    Error::File(format!(
        "a {extension} file holds {holds}; a .tristone file holds every game"
    ))
}

fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A link stays a link: the file behind it is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    // `make_in` gives the permissions of any new file, where a temporary one would be private.
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game");
        write_atomically(&path, b"first").unwrap();
        write_atomically(&path, b"second").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write_atomically(&path, b"third").is_err());
        assert!(write_atomically(folder.path(), b"third").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
