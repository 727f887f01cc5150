//! Files as people save them: their bytes, their encoding and their lines.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK, UTF_8};

use crate::error::{Error, Result};

pub(crate) const MOST_BYTES: u64 = 256 << 20;
const LONGEST_LINE: usize = 1 << 20;
/// How much of a file is searched for SGF's `CA`, or for signs that it is no text.
const HEAD_BYTES: usize = 4096;
/// How much of a legacy text the detector sees. It is slow, and sure long before this.
const SAMPLE_BYTES: usize = 1 << 18;

/// Reads a text file. Every line of the result ends in `\n` alone.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let (text, _) = decode(&read_bytes(path, MOST_BYTES)?);
    check_is_text(&text).map_err(|error| error.at(shown(path)))?;
    Ok(text)
}

/// Reads a file of at most `most` bytes, or a pipe or a device of at most 256 MiB.
pub(crate) fn read_bytes(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failed = |error| file_error("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    match file.metadata().map_err(failed)? {
        it if !it.is_file() => read_stream(file, path, MOST_BYTES),
        it if it.len() > most => Err(too_large(path, most)),
        _ => read_stream(file, path, most),
    }
}

pub(super) fn read_stream(source: impl Read, name: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = source.take(most + 1).read_to_end(&mut bytes);
    if length.map_err(|error| file_error("read", name, &error))? as u64 > most {
        return Err(too_large(name, most));
    }
    Ok(bytes)
}

fn too_large(path: &Path, most: u64) -> Error {
    Error::Limit(format!("{} is larger than {} MiB", shown(path), most >> 20))
}

/// The text, and a note if its encoding had to be guessed or does not fit it.
pub(crate) fn decode(bytes: &[u8]) -> (String, Option<String>) {
    // An editor that converts a file to Unicode leaves the old declaration in it.
    let is_unicode = Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let declared = if is_unicode {
        Some(UTF_8)
    } else {
        // Some converters write `CA[UTF-8]` above text that they have not converted.
        declared_encoding(bytes).filter(|&it| it != UTF_8)
    };
    let (encoding, guess) = declared.map_or_else(|| detect(bytes), |it| (it, None));
    let (text, encoding, has_faults) = encoding.decode(bytes);
    let faults = || format!("bytes that are not {} are lost", encoding.name());
    let note = guess.or(has_faults.then(faults));
    // Files that were joined with `cat` keep their byte-order marks.
    let text = text.replace('\u{feff}', "");
    match text.contains('\r') {
        true => (text.replace("\r\n", "\n").replace('\r', "\n"), note),
        false => (text, note),
    }
}

/// The likeliest encoding, and a note unless it is UTF-8.
pub(super) fn detect(bytes: &[u8]) -> (&'static Encoding, Option<String>) {
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end.min(bytes.len())], end >= bytes.len());
    let guess = detector.guess(None, Utf8Detection::Allow);
    // These share GBK's bytes, and the detector cannot be told to leave them out.
    let encoding = if [EUC_JP, EUC_KR].contains(&guess) {
        GBK
    } else {
        guess
    };
    let name = encoding.name();
    let note = || format!("the text is not UTF-8, so it is read as {name}");
    (encoding, (encoding != UTF_8).then(note))
}

/// The encoding that SGF names in `CA[...]`.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let start = head.windows(3).position(|it| it == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|it| it.is_ascii_compatible())
}

/// Text has a stray control character at most, and perhaps padding at its end.
pub(super) fn check_is_text(text: &str) -> Result<()> {
    const LEAST_LETTERS_TO_A_CONTROL: usize = 20;
    let unpadded = Some(text.trim_end_matches(['\0', '\x1a'])).filter(|it| !it.is_empty());
    let head = || unpadded.unwrap_or(text).chars().take(HEAD_BYTES);
    let controls = head().filter(|it| it.is_control() && !it.is_whitespace());
    if controls.count() * LEAST_LETTERS_TO_A_CONTROL > head().count() {
        let why = "it is a binary file of an unknown kind, or UTF-16 with no byte-order mark";
        return Err(Error::File(why.into()));
    }
    Ok(())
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

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    (path.extension().unwrap_or_default().to_string_lossy()).to_lowercase()
}

/// A user's text, unable to break a line or to steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    text.replace(is_unsafe, " ").trim().into()
}

/// Refuses a line, or a run of moves, that would take too much memory to parse.
pub(super) fn bounded(text: &str) -> Result<&str> {
    match text.len() {
        ..=LONGEST_LINE => Ok(text),
        _ => Err(Error::Limit("it is longer than 1 MiB".into())),
    }
}

/// A line of a record, trimmed.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The lines that are not blank.
    pub fn all(text: &'a str) -> impl Iterator<Item = Line<'a>> + Clone {
        let lines = (1..).zip(text.lines().map(str::trim));
        lines
            .filter(|(_, text)| !text.is_empty())
            .map(|(number, text)| Line { number, text })
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }

    /// Runs `read` on the text, and names the line in any error.
    pub fn read<T>(self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        (bounded(self.text).and_then(read)).map_err(|error| self.blame(error))
    }

    pub fn blame(self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "\u{feff}PB[黑方]\r\nh8 i9\r";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [
            text.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            let bytes: Vec<u8> = bytes;
            assert_eq!(decode(&bytes), ("PB[黑方]\nh8 i9\n".into(), None));
        }
        assert_eq!(decode(b"CA[Big5]\xb6\xc2"), ("CA[Big5]黑".into(), None));
        let (_, note) = decode(b"CA[Big5]PB[\xff]");
        assert_eq!(note.unwrap(), "bytes that are not Big5 are lost");
        for (encoding, text) in [
            (GBK, "PB[黑方]"),
            (GBK, "CA[UTF-8]LB[hh:天元]LB[ih:直]"),
            (GBK, "PB[王五]PW[李四]C[好棋]"),
            (GBK, "[Black \"曹冬\"]\n[White \"梅凡\"]"),
            (SHIFT_JIS, "PB[先手]PW[後手]C[よい手です]"),
            (WINDOWS_1252, "PB[Müller]PW[André]SZ[20]"),
        ] {
            let (decoded, note) = decode(&encoding.encode(text).0);
            assert_eq!(decoded, text);
            assert!(note.unwrap().ends_with(encoding.name()));
        }
    }

    #[test]
    fn a_huge_file_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MOST_BYTES + 1).unwrap();
        assert_eq!(read_text(file.path()).unwrap_err().code(), "limit");
    }
}
