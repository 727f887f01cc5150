//! Line I/O, and each protocol's messages mapped onto the engine.

pub(crate) mod files;
mod gomocup;
mod gtp;
mod input;
mod link;
mod native;
mod nboard;
mod output;
mod queue;
pub(crate) mod scores;
mod select;
pub(crate) mod terminal;
mod utf16;

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::mpsc::{self, Receiver, Sender},
};

use input::InputLine;
pub(crate) use native::rules_text;
pub(crate) use output::say;
pub(crate) use select::{Choices, Protocol, serve};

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

/// Ends the session with this exit code.
struct Exit(ExitCode);

impl From<io::Error> for Exit {
    /// A host that has closed stdout wants no complaint. A full disk is a failure.
    fn from(error: io::Error) -> Exit {
        use io::ErrorKind::{BrokenPipe, ConnectionReset};
        if matches!(error.kind(), BrokenPipe | ConnectionReset) {
            return Exit(ExitCode::SUCCESS);
        }
        let _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
        Exit(ExitCode::FAILURE)
    }
}

type Flow = Result<(), Exit>;

/// Starts the threads that watch stdin and stdout.
fn connect() -> io::Result<(Sender<Message>, Receiver<Message>)> {
    let (sender, receiver) = mpsc::channel();
    input::start_reading(sender.clone())?;
    output::watch_for_close(sender.clone())?;
    Ok((sender, receiver))
}
