//! The Smart Game Format, for Gomoku and Reversi.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
