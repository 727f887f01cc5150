//! The trained weights, which `tristone train gomoku` writes in exactly this layout.

use bytemuck::{Pod, Zeroable};

use super::{pattern::PATTERNS, policy::POLICY_FEATURES};
use crate::{
    brains::{
        network::{Head, ROW_WIDTH, Row},
        tunable::trained_weights,
    },
    rules::{Side, gomoku::Rule},
};

/// A side with no forbidden points on the board, then Renju's Black and White.
pub(crate) const ROLES: usize = 3;

#[inline(always)]
pub(crate) fn role(rule: Rule, side: Side) -> usize {
    if rule == Rule::Renju {
        1 + side.index()
    } else {
        0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weights {
    /// By role and pattern: the row when that side is to move, and when it is not.
    /// Pattern 0 has zeros, so that the size of the board does not matter.
    pub rows: [[[Row; 2]; PATTERNS]; ROLES],
    /// By the role of the side to move.
    pub biases: [Row; ROLES],
    pub head: Head<ROW_WIDTH>,
    pub policy: [i16; POLICY_FEATURES.next_multiple_of(32)],
}

trained_weights!(weights: Weights = "weights.bin" or "TRISTONE_GOMOKU_WEIGHTS");
