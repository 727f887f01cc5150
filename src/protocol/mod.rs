//! Line I/O, and each protocol's messages mapped onto the engine.

mod input;
pub(crate) mod native;
mod output;

use std::sync::mpsc::{self, Receiver, Sender};

use input::InputLine;

use crate::search::Event;

/// All that can wake the one thread that owns the engine and stdout.
enum Message {
    Line(InputLine),
    EndOfInput,
    OutputClosed,
    Search(Event),
    /// A line from a running `perft`, and whether it is the last.
    Perft(String, bool),
}

/// Starts the threads that watch stdin and stdout.
fn connect() -> std::io::Result<(Sender<Message>, Receiver<Message>)> {
    let (sender, receiver) = mpsc::channel();
    input::start_reading(sender.clone())?;
    output::watch_for_close(sender.clone())?;
    Ok((sender, receiver))
}
