//! The ways in which a game ends other than by its rules.

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Crash(String),
    #[error("{0}")]
    Timeout(String),
    #[error("{0}")]
    IllegalMove(String),
    #[error("resigned")]
    Resigned,
    /// The engine's rules cannot express the game, so it counts for nobody.
    #[error("{0}")]
    Unsupported(String),
    /// The run is ending. The game is dropped, to be played when it resumes.
    #[error("the run was stopped")]
    Stopped,
}

impl Fault {
    /// The reasons that are an engine's failure, and not its play.
    pub const FORFEITS: [&str; 3] = ["crash", "timeout", "illegal-move"];

    /// The journal's `reason`.
    pub fn reason(&self) -> &'static str {
        match self {
            Fault::Crash(_) => "crash",
            Fault::Timeout(_) => "timeout",
            Fault::IllegalMove(_) => "illegal-move",
            Fault::Resigned => "resign",
            Fault::Unsupported(_) => "unsupported",
            Fault::Stopped => "stopped",
        }
    }

    /// Whether the engine's state is unknown now, so that it must be started again.
    pub fn needs_restart(&self) -> bool {
        !matches!(self, Fault::Resigned)
    }

    /// An engine's error message in place of an answer.
    pub fn refusal(line: &str) -> Fault {
        Fault::Crash(format!("answered: {line}"))
    }
}
