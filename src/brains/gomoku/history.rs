//! What a search learns as it goes: which moves refute, and where the network's scores are off.

use bytemuck::Zeroable;

use super::{field::Field, network::Ranked};
use crate::{
    brains::{ordering::nudge, tunable::tunables},
    rules::gomoku::Square,
    search::pvs::PLY,
};

tunables! {
    /// The promise that a full score adds: of a point, and of a point after the last move.
    history_weight = 101;
    continuation_weight = 135;
    history_gain = 60;
    /// The score that a full correction adds, and how fast corrections are learned.
    correction_weight = 81;
    correction_gain = 12;
}

/// The size of a full score.
const FULL: i32 = 8192;
/// Two squares share a slot with others, since few pairs ever meet.
const PAIRS: usize = 1 << 14;

#[derive(Zeroable)]
pub(super) struct History {
    points: [[i16; Square::COUNT]; 2],
    continuations: [[i16; PAIRS]; 2],
    /// By the last move, and by the last two.
    corrections: [[i16; Square::COUNT]; 2],
    pair_corrections: [[i16; PAIRS]; 2],
}

#[inline(always)]
fn pair(first: Square, second: Square) -> usize {
    (first.index() * 1237 + second.index()) % PAIRS
}

impl History {
    /// Lets what was learned for the last move fade.
    pub fn age(&mut self) {
        let scores = self.points.as_flattened_mut();
        scores.iter_mut().for_each(|score| *score /= 2);
    }

    #[inline(always)]
    pub fn promise(&self, field: &Field, square: Square) -> i32 {
        let turn = field.turn().index();
        let alone = i32::from(self.points[turn][square.index()]);
        let following = i32::from(self.continuations[turn][pair(field.recent(0), square)]);
        (alone * history_weight() + following * continuation_weight()) / FULL
    }

    /// Notes that `best` refuted the position, and the others of `tried` did not.
    #[inline(always)]
    pub fn reward(&mut self, field: &Field, depth: i32, best: Square, tried: &[Ranked]) {
        let gain = (history_gain() * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(FULL / 3);
        let (turn, last) = (field.turn().index(), field.recent(0));
        let failed = tried.iter().map(|it| it.square()).filter(|&it| it != best);
        for (square, by) in failed.map(|it| (it, -gain)).chain([(best, gain)]) {
            nudge(&mut self.points[turn][square.index()], by, FULL);
            nudge(&mut self.continuations[turn][pair(last, square)], by, FULL);
        }
    }

    #[inline(always)]
    pub fn correction(&self, field: &Field) -> i32 {
        let (turn, last) = (field.turn().index(), field.recent(0));
        let sum = i32::from(self.corrections[turn][last.index()])
            + i32::from(self.pair_corrections[turn][pair(field.recent(1), last)]);
        sum * correction_weight() / FULL
    }

    /// Notes that a search of `depth` found the position better than its score by `error`.
    #[inline(always)]
    pub fn correct(&mut self, field: &Field, depth: i32, error: i32) {
        let (turn, last) = (field.turn().index(), field.recent(0));
        let by = (error * depth * correction_gain() / (8 * PLY)).clamp(-FULL / 4, FULL / 4);
        nudge(&mut self.corrections[turn][last.index()], by, FULL);
        nudge(
            &mut self.pair_corrections[turn][pair(field.recent(1), last)],
            by,
            FULL,
        );
    }
}
