//! The messages of the native protocol.

mod command;
mod limits;
pub(crate) mod reply;
mod verb;

pub(crate) use command::{Command, Query, Undo, split_word};
pub(crate) use verb::{VERBS, Verb, VerbEntry};
