//! The Smart Game Format, for Gomoku and Reversi.

mod points;
mod read;
mod vocabulary;
mod write;

pub(super) use points::{orient, write_point};
pub(super) use read::read;
pub(super) use vocabulary::{holds_tag, is_carried};
pub(super) use write::write;
