//! A win that one search has announced, and that the next is to keep to.

use super::{Line, Score, win_at};
use crate::rules::{Move, Side};

/// Not all of a proof stays in the table, so the next search may first come upon a slower win.
pub(super) struct Promise {
    winner: Side,
    /// The moves of the game, up to the one that was announced.
    after: Vec<Move>,
    /// The most moves that the game will have.
    length: usize,
}

impl Promise {
    /// What `best` announces after the moves `played`, if it is a win.
    pub fn of(best: &Line, mover: Side, played: &[Move]) -> Option<Promise> {
        let Score::Mate(plies @ 1..) = best.score else {
            return None;
        };
        Some(Promise {
            winner: mover,
            after: [played, best.moves.get(..1)?].concat(),
            length: played.len() + plies as usize,
        })
    }

    /// The score that the mover is known to have, if the game has gone on from the promise.
    pub fn score(&self, mover: Side, played: &[Move]) -> Option<i32> {
        let holds = mover == self.winner && played.starts_with(&self.after);
        (holds && played.len() < self.length).then(|| win_at(self.length - played.len()))
    }
}
