//! The one error type that reaches users, with the protocol's error codes.

/// Why a request was refused. A refused request changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first word of a line is no command.
    #[error("{0}")]
    UnknownCommand(String),
    /// An argument, setting or option is missing, malformed or out of range.
    #[error("{0}")]
    BadArgument(String),
    /// The rules do not allow the move.
    #[error("{0}")]
    IllegalMove(String),
    /// The position cannot be read or cannot exist.
    #[error("{0}")]
    BadPosition(String),
    /// The game has ended.
    #[error("{0}")]
    GameOver(String),
    /// There is nothing to undo or redo.
    #[error("{0}")]
    NoHistory(String),
    /// A search without a limit is running.
    #[error("{0}")]
    Busy(String),
    /// A file cannot be read, understood or written.
    #[error("{0}")]
    File(String),
    /// The request is too large.
    #[error("{0}")]
    Limit(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The code that the native protocol prints, such as `illegal-move`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownCommand(_) => "unknown-command",
            Self::BadArgument(_) => "bad-argument",
            Self::IllegalMove(_) => "illegal-move",
            Self::BadPosition(_) => "bad-position",
            Self::GameOver(_) => "game-over",
            Self::NoHistory(_) => "no-history",
            Self::Busy(_) => "busy",
            Self::File(_) => "file",
            Self::Limit(_) => "limit",
        }
    }

    /// The same error with its place in front: `move 3: h8 is taken`.
    pub(crate) fn at(mut self, place: impl std::fmt::Display) -> Self {
        let (Self::UnknownCommand(message)
        | Self::BadArgument(message)
        | Self::IllegalMove(message)
        | Self::BadPosition(message)
        | Self::GameOver(message)
        | Self::NoHistory(message)
        | Self::Busy(message)
        | Self::File(message)
        | Self::Limit(message)) = &mut self;
        *message = format!("{place}: {message}");
        self
    }
}

/// A user's text for an error message: quoted, short, and unable to break the line.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::from("'");
    for letter in text.chars().take(LONGEST) {
        if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown + "'"
}
