//! Game records: reading and writing the formats that people keep games in.
//!
//! A format's reader gives a `Draft`: a tree, and what the file declares. `settle` decides the
//! game and `replay` plays the moves, which gives a [`Record`].

mod annotation;
mod archive;
mod binary;
mod brackets;
mod colours;
mod draft;
mod format;
pub(crate) mod ggf;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod list;
mod losses;
mod native;
pub(crate) mod output;
mod pgn;
mod psq;
mod replay;
mod rif;
mod saving;
mod settle;
pub(crate) mod setup;
mod sgf;
mod study;
pub(crate) mod tags;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod tree;
pub(crate) mod verdict;
mod words;
mod yixin;

pub(crate) use annotation::Mark;
pub(crate) use archive::{Archive, load};
pub(crate) use saving::{check_keeps_study, save, to_text};
pub(crate) use study::Record;
