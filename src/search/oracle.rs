//! Knowledge of the root's moves that comes from outside the search: tables, proofs and books.

use super::{Bounds, Meter, Stopped, Verdict};

/// The score of a proven win whose length is not known. It lies above every evaluation.
const PROVEN_SCORE: i32 = 10_000;
/// No rank moves such a score further than this.
const MOST_RANK: i32 = 200;

pub(super) fn is_proven_score(score: i32) -> bool {
    (score.abs() - PROVEN_SCORE).abs() <= MOST_RANK
}

/// What is known of a move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Known {
    pub bounds: Bounds,
    /// Of moves with the same result, the higher is the better.
    pub rank: i32,
    pub is_from_book: bool,
}

impl Known {
    pub const NOTHING: Known = Known {
        bounds: Bounds::NONE,
        rank: 0,
        is_from_book: false,
    };

    pub const fn exactly(verdict: Verdict, rank: i32) -> Known {
        let bounds = Bounds::exactly(verdict);
        Known {
            bounds,
            rank,
            ..Known::NOTHING
        }
    }

    /// The search chooses only among the moves that stand highest.
    pub(super) fn tier(self) -> impl Ord {
        (
            self.bounds.least,
            self.bounds.most > Verdict::Loss,
            self.rank,
        )
    }

    pub(super) fn score(self) -> Option<i32> {
        Some(match self.bounds.exact()? {
            Verdict::Win => PROVEN_SCORE + self.rank,
            Verdict::Draw => 0,
            Verdict::Loss => self.rank - PROVEN_SCORE,
        })
    }
}

pub(crate) trait Oracle<A> {
    /// Learns more of `moves`, the likeliest first, until the best `lines` of them are proven or
    /// the meter's total is `last_node`. It calls no move a draw while another might win.
    fn judge(
        &mut self,
        moves: &mut [(A, Known)],
        lines: usize,
        last_node: u64,
        meter: &mut Meter,
    ) -> Result<(), Stopped>;
}
