//! Scores inside the search, and how sure they are.
//!
//! A win is only ever returned as a lower bound, and a loss as an upper bound, after every defence
//! has been tried. So a decisive score needs no flag: it is a proof.

use std::ops::Neg;

pub(crate) const INFINITY: i32 = 32_000;
const WON: i32 = 31_000;
/// Scores beyond this are wins, counted down from [`WON`] by their ply.
const DECISIVE: i32 = 30_000;

/// The score of a win that is complete `ply` plies from the root.
#[inline(always)]
pub(crate) const fn win_at(ply: usize) -> i32 {
    WON - ply as i32
}

#[inline(always)]
pub(crate) const fn loss_at(ply: usize) -> i32 {
    -win_at(ply)
}

#[inline(always)]
pub(crate) const fn is_win(score: i32) -> bool {
    score > DECISIVE
}

#[inline(always)]
pub(crate) const fn is_loss(score: i32) -> bool {
    score < -DECISIVE
}

/// The plies to the end of the game that a win or a loss stands for.
#[inline(always)]
pub(super) fn plies_to_end(score: i32) -> Option<i32> {
    (score.abs() > DECISIVE).then(|| WON - score.abs())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// Rests on an evaluation, or on a move that was not searched.
    Estimate,
    /// Rests on a draw that depends on the moves which led here.
    OnThisPath,
    Proven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub score: i32,
    pub certainty: Certainty,
}

impl Value {
    #[inline(always)]
    pub const fn estimate(score: i32) -> Value {
        Value {
            score,
            certainty: Certainty::Estimate,
        }
    }

    #[inline(always)]
    pub const fn proven(score: i32) -> Value {
        Value {
            score,
            certainty: Certainty::Proven,
        }
    }

    pub fn is_decisive(self) -> bool {
        plies_to_end(self.score).is_some()
    }

    /// Whether this is a proven draw or final margin, which no deeper search can change.
    pub fn is_exact(self) -> bool {
        self.certainty > Certainty::Estimate && !self.is_decisive()
    }
}

impl Neg for Value {
    type Output = Value;

    #[inline(always)]
    fn neg(self) -> Value {
        Value {
            score: -self.score,
            ..self
        }
    }
}

/// Only scores strictly between `alpha` and `beta` need to be exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window {
        alpha: -INFINITY,
        beta: INFINITY,
    };

    /// Asks only whether the score is above `alpha`.
    #[inline(always)]
    pub const fn above(alpha: i32) -> Window {
        Window {
            alpha,
            beta: alpha + 1,
        }
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }
}

impl Neg for Window {
    type Output = Window;

    #[inline(always)]
    fn neg(self) -> Window {
        Window {
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}
