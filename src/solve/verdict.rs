//! A position's result with best play.

use std::{fmt, ops::Neg};

use crate::rules::{Outcome, Side};

/// For the side to move, unless another is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verdict {
    Loss,
    Draw,
    Win,
}

impl Verdict {
    #[inline(always)]
    pub fn of(outcome: Outcome, side: Side) -> Verdict {
        match outcome.winner {
            Some(winner) if winner == side => Verdict::Win,
            Some(_) => Verdict::Loss,
            None => Verdict::Draw,
        }
    }

    /// The verdict for `side`, given this one for `owner`.
    #[inline(always)]
    pub fn seen_by(self, side: Side, owner: Side) -> Verdict {
        if side == owner { self } else { -self }
    }
}

impl Neg for Verdict {
    type Output = Verdict;

    #[inline(always)]
    fn neg(self) -> Verdict {
        match self {
            Verdict::Loss => Verdict::Win,
            Verdict::Draw => Verdict::Draw,
            Verdict::Win => Verdict::Loss,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(["loss", "draw", "win"][*self as usize])
    }
}
