//! Portable Game Notation for all three games, as WTHOR's converters, Edax, Sanmill and PlayOK write it.

mod header;
mod read;
mod tokens;
mod write;

pub(super) use header::GLYPH;
pub(super) use read::read;
pub(super) use tokens::is_tag;
pub(super) use write::write;
