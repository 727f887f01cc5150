//! Text files as people save them.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

pub(crate) const MOST_BYTES: u64 = 256 << 20;
/// How much of a file is searched for signs of its encoding.
const SNIFFED_BYTES: usize = 4096;

/// Reads a file in UTF-8, UTF-16 or a legacy encoding. Every line of the result ends in `\n` alone.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path, MOST_BYTES)?))
}

/// Reads a file of at most `most` bytes, or a pipe or a device of at most 256 MiB.
pub(crate) fn read_bytes(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failed = |error| file_error("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let most = if metadata.is_file() { most } else { MOST_BYTES };
    let too_large = || Error::Limit(format!("{} is larger than {} MiB", shown(path), most >> 20));
    if metadata.len() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let length = file.take(most + 1).read_to_end(&mut bytes);
    if length.map_err(failed)? as u64 > most {
        return Err(too_large());
    }
    Ok(bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> String {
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

pub(super) fn file_error(verb: &str, path: &Path, error: &io::Error) -> Error {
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
    fn a_huge_file_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MOST_BYTES + 1).unwrap();
        assert_eq!(read_text(file.path()).unwrap_err().code(), "limit");
    }
}
