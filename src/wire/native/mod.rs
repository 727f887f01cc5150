//! The messages of the native protocol.

mod command;
mod import;
mod limits;
pub(crate) mod reply;
mod verb;

pub(crate) use command::{Command, Query, Undo, split_word};
pub(crate) use import::Import;
pub(crate) use verb::{VERBS, Verb, VerbEntry};

/// The options that name the players. They concern saved games, not the engine.
pub(crate) const NAME_OPTIONS: [&str; 2] = ["P1Name", "P2Name"];
