//! A position's score, and how far a search may move it.

use bytemuck::{Pod, Zeroable};

use crate::brains::network::LARGEST_SCORE;

/// A swing is kept in steps of this many points, so that it fits a byte.
const STEP: i32 = 4;
/// No position is surer than this, so the search may divide by a swing.
const SMALLEST_SWING: i32 = 24;

/// For the side to move. One short search in ten ends further below the score than its fall, and
/// one further above it than its rise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outlook {
    score: i16,
    swings: [u8; 2],
}

impl Outlook {
    #[inline(always)]
    pub(super) fn new(score: i32, swings: [i32; 2]) -> Outlook {
        Outlook {
            score: score.clamp(-LARGEST_SCORE, LARGEST_SCORE) as i16,
            swings: swings.map(|it| ((it - SMALLEST_SWING) / STEP).clamp(0, u8::MAX.into()) as u8),
        }
    }

    #[inline(always)]
    pub fn score(self) -> i32 {
        self.score.into()
    }

    #[inline(always)]
    pub fn fall(self) -> i32 {
        SMALLEST_SWING + i32::from(self.swings[0]) * STEP
    }

    #[inline(always)]
    pub fn rise(self) -> i32 {
        SMALLEST_SWING + i32::from(self.swings[1]) * STEP
    }
}
