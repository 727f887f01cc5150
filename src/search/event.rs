//! What a search reports.

use std::time::Duration;

use super::{
    Verdict,
    oracle::is_proven_score,
    value::{Value, plies_to_end},
};
use crate::{error::Error, rules::Move};

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate. In Reversi 100 is one disc.
    Estimate(i32),
    /// A proven draw, or a proven final margin in Reversi, in the units of an estimate.
    Exact(i32),
    /// A proven win in at most this many plies, or a loss if negative.
    Mate(i32),
}

impl Score {
    pub(super) fn of(value: Value) -> Score {
        match plies_to_end(value.score) {
            Some(plies) => Score::Mate(plies * value.score.signum()),
            None if value.is_exact() => Score::Exact(value.score),
            None => Score::Estimate(value.score),
        }
    }

    pub(crate) fn verdict(self) -> Option<Verdict> {
        match self {
            Score::Estimate(score) if !is_proven_score(score) => None,
            Score::Estimate(proven) | Score::Exact(proven) | Score::Mate(proven) => {
                Some(Verdict::ALL[(proven.signum() + 1) as usize])
            }
        }
    }
}

/// The work that a search has done so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Effort {
    /// The positions visited, on all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// How much of the hash table this search has filled, in thousandths.
    pub hash_full: u32,
}

impl Effort {
    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// A move, its score, and the play expected after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// 1 for the best move, 2 for the next, up to the `MultiPV` option.
    pub rank: usize,
    /// The depth of the iteration that found it.
    pub depth: u32,
    /// The furthest ply that the search has looked at.
    pub selective_depth: u32,
    /// The score of the first move.
    pub score: Score,
    /// The first move's result, if that is proven. Where no bound on the length of a win or a loss
    /// is known, `score` stays an estimate.
    pub proven: Option<Verdict>,
    /// Whether the first move was taken from an opening book.
    pub is_from_book: bool,
    /// Never empty. After a mate, or a proven margin, they run to the end of the game, unless a
    /// limit or a `Level` cut the search short.
    pub moves: Vec<Move>,
    /// The work done when it was found.
    pub effort: Effort,
}

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A new result for one of the best moves.
    Line(Line),
    /// A sign of life, at least once a second.
    Progress(Effort),
    /// A table is damaged or cannot be read. The search has done without it.
    Fault(Error),
    /// The search has ended, and the first move of this line is its choice. Always the last event.
    Done(Line),
}
