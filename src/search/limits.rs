//! What ends a search.

use std::time::Duration;

use crate::rules::Move;

/// The limits of one search. The first one reached ends it; with none it thinks for a second.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The deepest iteration, in plies. 0 means 1.
    pub depth: Option<u32>,
    /// The most nodes to visit.
    pub nodes: Option<u64>,
    /// The clocks of `p1` and `p2`. Only the mover's counts.
    pub time_left: [Option<Duration>; 2],
    /// What `p1` and `p2` gain after each move.
    pub increment: [Duration; 2],
    /// The moves until the clock is filled again.
    pub moves_to_go: Option<u32>,
    /// Search until stopped. It cannot be joined with another limit.
    pub infinite: bool,
    /// Think on the opponent's time: the time limits hold only from
    /// [`StopToken::ponder_hit`](super::StopToken::ponder_hit) on. The time before that counts
    /// towards `move_time`, and not against the clock.
    pub ponder: bool,
    /// Search until the result is proven.
    pub exact: bool,
    /// The moves to choose among; all legal moves if empty.
    pub search_moves: Vec<Move>,
    pub(crate) balance: Option<Balance>,
}

/// In Gomoku, asks for the next stones that bring the mover's score nearest to `score`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Balance {
    pub score: i32,
    pub stones: u8,
}

impl Limits {
    /// Whether there is a limit that does not depend on who is to move.
    pub(crate) fn has_fixed_limit(&self) -> bool {
        self.move_time.is_some() || self.depth.is_some() || self.nodes.is_some() || self.exact
    }
}
