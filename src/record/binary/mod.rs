//! The binary formats, which we only read.

mod dumps;
mod renlib;
mod wthor;

use std::{iter::once, path::Path};

use super::draft::Drafts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Wthor,
    RenLib,
    Pos,
    Edax,
}

impl Binary {
    /// A format with no signature needs its extension too. Our own text may bear any extension.
    pub fn recognise(bytes: &[u8], extension: &str) -> Option<Binary> {
        match extension {
            _ if bytes.starts_with(renlib::SIGNATURE) => Some(Binary::RenLib),
            _ if wthor::is_header(bytes) => Some(Binary::Wthor),
            "lib" if renlib::is_headless(bytes) => Some(Binary::RenLib),
            "pos" if dumps::is_pos(bytes) => Some(Binary::Pos),
            "edx" if dumps::is_edax(bytes) => Some(Binary::Edax),
            _ => None,
        }
    }

    /// WTHOR's names lie beside the `file`.
    pub fn drafts<'a>(self, bytes: &'a [u8], file: Option<&Path>) -> Drafts<'a> {
        match self {
            Binary::Wthor => wthor::read(bytes, file.and_then(Path::parent)),
            Binary::RenLib => Box::new(once(renlib::read(bytes))),
            Binary::Pos => Box::new(once(dumps::read_pos(bytes))),
            Binary::Edax => Box::new(bytes.as_chunks().0.iter().map(dumps::read_edax)),
        }
    }
}
