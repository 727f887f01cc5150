//! For a person at a terminal: a prompt, a coloured board, and one line for the search.

mod editor;
pub(crate) mod keys;
mod picture;
mod ticker;

use std::io::{IsTerminal, stdin, stdout};

pub(crate) use editor::Editor;
pub(crate) use picture::{picture, side_label, state_in_words};
pub(crate) use ticker::Ticker;

pub(crate) fn is_attended() -> bool {
    stdin().is_terminal() && stdout().is_terminal()
}

/// A terminal that has gone is noticed at the next prompt, so a failed write is no error here.
pub(crate) fn show(text: &str) {
    let _ = super::say(text);
}
