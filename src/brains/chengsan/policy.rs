//! How promising a move looks, from what surrounds the points that it touches.

use super::{
    eval::networks,
    features::{PHASES, phase},
    patterns::{Points, SURROUNDINGS},
};
use crate::rules::chengsan::{Action, Board};

/// Where a move ends, where it starts, and what it takes.
pub(crate) const ROLES: usize = 3;
/// A corner or a midpoint, on each square.
pub(crate) const POINT_KINDS: usize = 6;
const WEIGHTS_A_PHASE: usize = ROLES * POINT_KINDS * SURROUNDINGS;
pub(crate) const POLICY_WEIGHTS: usize = PHASES * WEIGHTS_A_PHASE;
/// The logit of odds of e to 1.
pub(crate) const LOGIT_SCALE: f32 = 16.0;

#[derive(Clone, Copy)]
pub(crate) struct Policy {
    weights: &'static [i8; POLICY_WEIGHTS],
    first: usize,
    points: Points,
}

impl Policy {
    #[inline(always)]
    pub fn of(board: &Board) -> Policy {
        Policy {
            weights: &networks()[board.rule() as usize].policy,
            first: phase(board) * WEIGHTS_A_PHASE,
            points: Points::of(board),
        }
    }

    /// Visits two weights' numbers for each point that the move touches.
    #[inline(always)]
    pub fn for_each_feature(&self, action: Action, mut visit: impl FnMut(usize)) {
        for (role, point) in [(0, action.to()), (1, action.origin()), (2, action.takes())] {
            if point != Action::NOWHERE {
                let kind = usize::from(point / 8 * 2 + point % 2);
                let first = self.first + (role * POINT_KINDS + kind) * SURROUNDINGS;
                let [across, along] = self.points.surroundings(point);
                visit(first + across);
                visit(first + along);
            }
        }
    }

    #[inline(always)]
    pub fn logit(&self, action: Action) -> i32 {
        let mut sum = 0;
        self.for_each_feature(
            action,
            #[inline(always)]
            |feature| sum += i32::from(self.weights[feature]),
        );
        sum
    }
}
