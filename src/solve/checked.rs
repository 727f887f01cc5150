//! A mapped file that hands out only bytes whose checksum has matched.
//!
//! After the content come a CRC-32 for each of its pages, and its length in eight bytes. A page is
//! checked when it is first read, so opening costs nothing however large the file is.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use memmap2::Mmap;

use crate::error::{Error, Result};

const PAGE: usize = 1 << 14;

/// What a file must begin with.
pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    pub fn first_line(&self) -> String {
        format!("tristone {} {}\n", self.name, self.version)
    }

    /// Where the content of `file` lies, or what is wrong with the file.
    pub fn content(&self, file: &[u8]) -> Result<Range<usize>, String> {
        let (Format { name, version }, first_line) = (self, self.first_line());
        if !file.starts_with(format!("tristone {name} ").as_bytes()) {
            return Err(format!("is not a Tristone {name}"));
        }
        if !file.starts_with(first_line.as_bytes()) {
            return Err(format!(
                "is not of version {version}, which this program reads"
            ));
        }
        let length = file.last_chunk().map(|&it| u64::from_le_bytes(it) as usize);
        let fits = |&length: &usize| {
            (first_line.len()..file.len()).contains(&length)
                && file.len() == length + 4 * length.div_ceil(PAGE) + 8
        };
        let length = length
            .filter(fits)
            .ok_or("is cut short or damaged at its end")?;
        Ok(first_line.len()..length)
    }
}

pub(crate) struct CheckedFile {
    path: PathBuf,
    map: Mmap,
    /// Where the content lies, after the first line.
    content: Range<usize>,
    is_checked: Box<[AtomicBool]>,
}

impl CheckedFile {
    /// Writes the file under another name and then renames it, so that it is whole or absent.
    pub fn write(path: &Path, format: &Format, parts: &[impl AsRef<[u8]>]) -> Result<()> {
        let mut bytes = format.first_line().into_bytes();
        bytes.reserve(parts.iter().map(|part| part.as_ref().len()).sum());
        parts.iter().for_each(|part| bytes.extend(part.as_ref()));
        let sums = bytes.chunks(PAGE).map(crc32fast::hash);
        let mut trailer: Vec<u8> = sums.flat_map(u32::to_le_bytes).collect();
        trailer.extend((bytes.len() as u64).to_le_bytes());
        let draft = path.with_added_extension("part");
        let write = || -> io::Result<()> {
            let mut file = File::create(&draft)?;
            file.write_all(&bytes)?;
            file.write_all(&trailer)?;
            file.sync_all()?;
            fs::rename(&draft, path)
        };
        write().map_err(|cause| file_error(path, format_args!("cannot be written: {cause}")))
    }

    pub fn open(path: &Path, format: &Format) -> Result<CheckedFile> {
        // SAFETY: these files are replaced by renaming, and never changed in place.
        let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let map = map.map_err(|cause| file_error(path, format_args!("cannot be read: {cause}")))?;
        let content = format.content(&map);
        let content = content.map_err(|cause| file_error(path, cause))?;
        Ok(CheckedFile {
            path: path.into(),
            map,
            is_checked: (0..content.end.div_ceil(PAGE))
                .map(|_| false.into())
                .collect(),
            content,
        })
    }

    #[inline(always)]
    pub fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        let range = range.start + self.content.start..range.end + self.content.start;
        if range.start > range.end || range.end > self.content.end {
            return Err(self.damaged("it points past its own end"));
        }
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if !self.is_checked[page].load(Relaxed) {
                self.check(page)?;
            }
        }
        Ok(&self.map[range])
    }

    pub fn read_all(&self) -> Result<&[u8]> {
        self.read(0..self.content.len())
    }

    pub fn size(&self) -> usize {
        self.map.len()
    }

    /// Stands for the whole file: the CRC-32 of its pages' checksums.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.map[self.content.end..])
    }

    #[cold]
    pub fn damaged(&self, cause: impl Display) -> Error {
        file_error(&self.path, format_args!("is damaged: {cause}"))
    }

    #[cold]
    fn check(&self, page: usize) -> Result<()> {
        let bytes = page * PAGE..self.content.end.min((page + 1) * PAGE);
        let stored = &self.map[self.content.end + 4 * page..][..4];
        if crc32fast::hash(&self.map[bytes.clone()]).to_le_bytes() != stored {
            return Err(self.damaged(format_args!("bytes {bytes:?} fail their checksum")));
        }
        self.is_checked[page].store(true, Relaxed);
        Ok(())
    }
}

pub(super) fn file_error(path: &Path, cause: impl Display) -> Error {
    Error::File(format!("{path:?} {cause}"))
}
