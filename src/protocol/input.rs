//! Reads stdin a line at a time, in bounded memory, on a thread of its own.

use std::{
    io::{self, BufRead, BufReader, Read},
    mem,
    sync::{Arc, Condvar, Mutex, PoisonError, mpsc::Sender},
    thread,
};

use super::{Message, utf16::as_utf8};
use crate::{error::Error, wire::gtp::is_interrupt};

const LONGEST_LINE: usize = 1 << 20;
/// The reader runs ahead of a search, to find its `stop`, but only this far.
const MOST_BYTES_WAITING: usize = 16 << 20;
const BYTES_TO_QUEUE_A_LINE: usize = 256;

/// A line of input. Blank lines and comments are dropped, but for GTP's `# interrupt`.
pub(super) struct InputLine {
    /// Counted from 1, as an editor would.
    pub number: usize,
    /// Trimmed. If the line has a fault, this is as much as could be read.
    pub text: String,
    pub fault: Option<Error>,
    _room: Option<Room>,
}

impl InputLine {
    /// A line from the terminal's prompt.
    pub fn typed(text: String) -> InputLine {
        InputLine {
            number: 0,
            text,
            fault: None,
            _room: None,
        }
    }
}

#[derive(Default)]
struct Backlog {
    bytes: Mutex<usize>,
    shrunk: Condvar,
}

/// A line's share of the backlog, given back when the line is dropped.
struct Room {
    bytes: usize,
    backlog: Arc<Backlog>,
}

impl Room {
    fn wait_for(bytes: usize, backlog: &Arc<Backlog>) -> Room {
        let waiting = backlog.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = backlog
            .shrunk
            .wait_while(waiting, |waiting| *waiting > MOST_BYTES_WAITING);
        *waiting.unwrap_or_else(PoisonError::into_inner) += bytes;
        Room {
            bytes,
            backlog: Arc::clone(backlog),
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        *self
            .backlog
            .bytes
            .lock()
            .unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.backlog.shrunk.notify_one();
    }
}

pub(super) fn start_reading(sender: Sender<Message>) -> io::Result<()> {
    let read = move || {
        if let Err(cause) = as_utf8(io::stdin().lock()).and_then(|it| send_lines(it, &sender)) {
            log::warn!("cannot read the input: {cause}");
        }
        let _ = sender.send(Message::EndOfInput);
    };
    thread::Builder::new()
        .name("input".into())
        .spawn(read)
        .map(drop)
}

/// Turns CRLF and a lone CR into LF, without waiting for the byte after a CR.
struct LineFeeds<R> {
    source: R,
    is_after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (read, mut kept) = (self.source.read(buffer)?, 0);
            for index in 0..read {
                let byte = buffer[index];
                let was_after_return = mem::replace(&mut self.is_after_return, byte == b'\r');
                if !(was_after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

fn send_lines(source: impl Read, sender: &Sender<Message>) -> io::Result<()> {
    let mut source = BufReader::new(LineFeeds {
        source,
        is_after_return: false,
    });
    let backlog = Arc::default();
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if source
            .by_ref()
            .take((LONGEST_LINE + "\r\n".len()) as u64)
            .read_until(b'\n', &mut bytes)?
            == 0
        {
            break;
        }
        let is_too_long = bytes.trim_ascii_end().len() > LONGEST_LINE
            || (bytes.len() > LONGEST_LINE + 1 && !bytes.ends_with(b"\n"));
        let decoded = String::from_utf8_lossy(&bytes);
        let text = decoded.trim_start_matches('\u{feff}').trim();
        let fault = if is_too_long {
            Some(Error::Limit("the line is longer than 1 MiB".into()))
        } else if text.is_empty() || (text.starts_with('#') && !is_interrupt(text)) {
            continue;
        } else {
            str::from_utf8(&bytes)
                .err()
                .map(|_| Error::BadArgument("the line is not valid UTF-8".into()))
        };
        log::trace!("line {number}: {text}");
        let _room = Some(Room::wait_for(text.len() + BYTES_TO_QUEUE_A_LINE, &backlog));
        if sender
            .send(Message::Line(InputLine {
                number,
                text: text.into(),
                fault,
                _room,
            }))
            .is_err()
        {
            break;
        }
        if is_too_long && !bytes.ends_with(b"\n") {
            source.skip_until(b'\n')?;
        }
    }
    Ok(())
}
