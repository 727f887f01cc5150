//! Tristone's own format: a version line, then a key and its value on each line.
//!
//! Version 1 holds one line of play. Version 2 adds tags, comments and variations, and version 3
//! Caro and the opening rules. A game gets the lowest that holds it, so that older releases read it.

mod read;
mod write;

pub(super) use read::{is_header, read};
pub(super) use write::write;

const HEADER: &str = "tristone-game";
