//! A position's result with best play, and bounds on it.

use std::{fmt, ops::Neg};

use crate::rules::{Outcome, Side};

/// A result with best play, for the side to move unless another is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The other side wins, whatever this one does.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// This side wins, whatever the other does.
    Win,
}

impl Verdict {
    pub(crate) const ALL: [Verdict; 3] = [Verdict::Loss, Verdict::Draw, Verdict::Win];

    /// What the other side must get to keep one from this goal, a draw or a win.
    #[inline(always)]
    pub(crate) fn counter(self) -> Verdict {
        match self {
            Verdict::Win => Verdict::Draw,
            _ => Verdict::Win,
        }
    }

    #[inline(always)]
    pub(crate) fn of(outcome: Outcome, side: Side) -> Verdict {
        match outcome.winner {
            Some(winner) if winner == side => Verdict::Win,
            Some(_) => Verdict::Loss,
            None => Verdict::Draw,
        }
    }

    /// This goal as the question for the next position, whose answer is reversed if it `has_turned`.
    #[inline(always)]
    pub(crate) fn after(self, has_turned: bool) -> Verdict {
        if has_turned { self.counter() } else { self }
    }

    /// The verdict for `side`, given this one for `owner`.
    #[inline(always)]
    pub(crate) fn seen_by(self, side: Side, owner: Side) -> Verdict {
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

/// What is proven of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub least: Verdict,
    pub most: Verdict,
}

impl Bounds {
    pub const NONE: Bounds = Bounds {
        least: Verdict::Loss,
        most: Verdict::Win,
    };

    pub const fn exactly(verdict: Verdict) -> Bounds {
        Bounds {
            least: verdict,
            most: verdict,
        }
    }

    /// From an answer to whether the mover gets `goal` or more.
    #[inline(always)]
    pub fn of(goal: Verdict, is_reached: bool) -> Bounds {
        match is_reached {
            true => Bounds {
                least: goal,
                ..Bounds::NONE
            },
            false => Bounds {
                most: -goal.counter(),
                ..Bounds::NONE
            },
        }
    }

    pub fn exact(self) -> Option<Verdict> {
        (self.least == self.most).then_some(self.least)
    }

    #[inline(always)]
    pub fn reaches(self, goal: Verdict) -> Option<bool> {
        (self.least >= goal || self.most < goal).then_some(self.least >= goal)
    }

    #[inline(always)]
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
        }
    }

    /// The bounds for `side`, given these for `owner`.
    pub fn seen_by(self, side: Side, owner: Side) -> Bounds {
        let [a, b] = [self.least, self.most].map(|it| it.seen_by(side, owner));
        Bounds {
            least: a.min(b),
            most: a.max(b),
        }
    }

    /// In four bits.
    #[inline(always)]
    pub fn pack(self) -> u64 {
        self.least as u64 | (self.most as u64) << 2
    }

    #[inline(always)]
    pub fn unpack(bits: u64) -> Bounds {
        let verdict = |bits: u64| Verdict::ALL[(bits & 3).min(2) as usize];
        Bounds {
            least: verdict(bits),
            most: verdict(bits >> 2),
        }
    }
}
