//! Text files as people save them, and writing that never leaves half a file.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

const MOST_BYTES: u64 = 256 << 20;
/// How much of a file is searched for signs of its encoding.
const SNIFFED_BYTES: usize = 4096;

/// Reads a file in UTF-8, UTF-16 or a legacy encoding. Every line of the result ends in `\n` alone.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let failed = |error| file_error("read", path, &error);
    let too_large = || {
        let most = MOST_BYTES >> 20;
        Error::Limit(format!("{} is larger than {most} MiB", shown(path)))
    };
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > MOST_BYTES {
        return Err(too_large());
    }
    // Pipes and devices do not tell their length.
    let mut bytes = Vec::new();
    let length = file.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    if length.map_err(failed)? as u64 > MOST_BYTES {
        return Err(too_large());
    }
    Ok(decode(&bytes))
}

pub(super) fn decode(bytes: &[u8]) -> String {
    // A byte-order mark overrules the guess.
    let (text, ..) = guess_encoding(bytes).decode(bytes);
    // Files that were joined with `cat` keep their marks.
    let text = text.replace('\u{feff}', "");
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let zeros_at = |at: usize| head.chunks_exact(2).filter(|it| it[at] == 0).count();
    let is_mostly = |count: usize| count > head.len() / 4;
    let decodes = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.is_some()
    };
    if is_mostly(zeros_at(1)) {
        UTF_16LE
    } else if is_mostly(zeros_at(0)) {
        UTF_16BE
    } else {
        // An editor that converts a file to UTF-8 leaves the old declaration in it.
        Some(UTF_8)
            .filter(decodes)
            .or_else(|| declared_encoding(head))
            .or_else(|| Some(GB18030).filter(decodes))
            .unwrap_or(WINDOWS_1252)
    }
}

/// The encoding that SGF names in `CA[...]`.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let start = head.windows(3).position(|it| it == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|it| it.is_ascii_compatible())
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace_file(path, contents).map_err(|error| file_error("write", path, &error))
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

fn file_error(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default();
    Error::File(format!("cannot {verb} {}: {cause}", shown(path)))
}

/// A path for a message.
pub(super) fn shown(path: &Path) -> String {
    const LONGEST: usize = 300;
    let path = path.to_string_lossy();
    one_line(&path.chars().take(LONGEST).collect::<String>())
}

/// A user's text, unable to break a line or to steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    text.replace(is_unsafe, " ").trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "PB[黑方]\r\nh8 i9\r";
        let utf16 = |bytes: fn(u16) -> [u8; 2], mark: &str| -> Vec<u8> {
            let units = mark.encode_utf16().chain(text.encode_utf16());
            units.flat_map(bytes).collect()
        };
        for bytes in [
            text.into(),
            format!("\u{feff}{text}").into(),
            utf16(u16::to_le_bytes, "\u{feff}"),
            utf16(u16::to_le_bytes, ""),
            utf16(u16::to_be_bytes, "\u{feff}"),
            utf16(u16::to_be_bytes, ""),
            GB18030.encode(text).0.into(),
        ] {
            assert_eq!(decode(&bytes), "PB[黑方]\nh8 i9\n");
        }
        assert_eq!(decode(b"Ren\xe9 x"), "René x");
        assert_eq!(decode(b"CA[Big5]\xb6\xc2"), "CA[Big5]黑");
    }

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
        assert_eq!(read_text(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_huge_file_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MOST_BYTES + 1).unwrap();
        assert_eq!(read_text(file.path()).unwrap_err().code(), "limit");
    }
}
