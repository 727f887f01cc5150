//! What the hash table keeps about a Reversi position.

use super::discs::{DISC, MAX_MARGIN};
use crate::search::{Entry, Value};

/// How much a score can be trusted: [`MIDGAME`], then ever less selective solves, then [`EXACT`].
pub(super) type Care = u8;
pub(super) const MIDGAME: Care = 0;
pub(super) const EXACT: Care = 6;

pub(super) const NO_MOVE: u8 = 64;
/// Beyond every score, so a bound with it says nothing.
pub(super) const UNBOUNDED: i32 = MAX_MARGIN * DISC + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bound {
    pub score: i32,
    pub care: Care,
}

impl Bound {
    const BITS: u32 = 17;
    const ZERO: i32 = 1 << 13;

    #[inline(always)]
    fn pack(self) -> u64 {
        ((self.score + Bound::ZERO) as u64) << 3 | u64::from(self.care)
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Bound {
        Bound {
            score: (bits >> 3 & 0x3fff) as i32 - Bound::ZERO,
            care: bits as u8 & 7,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Knowledge {
    pub lower: Bound,
    pub upper: Bound,
    /// The plies searched. A solve has as many as there are empty squares.
    pub depth: i32,
    pub best: u8,
}

impl Knowledge {
    pub const NONE: Knowledge = Knowledge {
        lower: Bound {
            score: -UNBOUNDED,
            care: MIDGAME,
        },
        upper: Bound {
            score: UNBOUNDED,
            care: MIDGAME,
        },
        depth: 0,
        best: NO_MOVE,
    };

    /// What a fail-soft search between `alpha` and `beta` has shown.
    #[inline(always)]
    pub fn new(found: Bound, (alpha, beta): (i32, i32), depth: i32, best: u8) -> Knowledge {
        let mut known = Knowledge {
            depth,
            ..Knowledge::NONE
        };
        if found.score > alpha {
            (known.lower, known.best) = (found, best);
        }
        if found.score < beta {
            known.upper = found;
        }
        known
    }

    #[inline(always)]
    pub fn is_solved(self) -> bool {
        self.lower.care | self.upper.care != MIDGAME
    }

    /// The best move as a set of squares, which is empty if there is none.
    #[inline(always)]
    pub fn best_bit(self) -> u64 {
        1u64.unbounded_shl(self.best.into())
    }
}

impl Entry for Knowledge {
    #[inline(always)]
    fn pack(self) -> u64 {
        let bounds = self.lower.pack() << Bound::BITS | self.upper.pack();
        bounds << 14 | (self.depth as u64) << 7 | u64::from(self.best)
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Knowledge {
        Knowledge {
            lower: Bound::unpack(bits >> (14 + Bound::BITS)),
            upper: Bound::unpack(bits >> 14),
            depth: (bits >> 7 & 127) as i32,
            best: bits as u8 & 127,
        }
    }

    /// A ply of a solve is far cheaper than a ply of the midgame.
    #[inline(always)]
    fn worth(self) -> i32 {
        self.depth - 6 * i32::from(self.is_solved())
    }

    #[inline(always)]
    fn merged_with(mut self, old: Knowledge) -> Knowledge {
        let (rank, old_rank) = ((self.is_solved(), self.depth), (old.is_solved(), old.depth));
        if rank < old_rank {
            return old;
        }
        if self.best == NO_MOVE {
            self.best = old.best;
        }
        // A selective search can contradict an earlier one, and then the new bound stands alone.
        if rank == old_rank {
            if self.lower.score == -UNBOUNDED && old.lower.score <= self.upper.score {
                self.lower = old.lower;
            } else if self.upper.score == UNBOUNDED && old.upper.score >= self.lower.score {
                self.upper = old.upper;
            }
        }
        self
    }
}

impl Knowledge {
    /// The margin in discs that tells, with at least this much care, which side of `bar` it is on.
    #[inline(always)]
    pub fn answer(self, bar: i32, care: Care) -> Option<Value> {
        let bound = if self.lower.care >= care && self.lower.score > bar * DISC {
            self.lower
        } else if self.upper.care >= care && self.upper.score < bar * DISC {
            self.upper
        } else {
            return None;
        };
        let margin = bound.score / DISC;
        Some(if bound.care == EXACT {
            Value::proven(margin)
        } else {
            Value::estimate(margin)
        })
    }
}
