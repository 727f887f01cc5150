//! What a search learns as it goes: which moves refute, and where the network's scores are off.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::{Zeroable, zeroed_box};

use super::{field::Field, network::Ranked};
use crate::{
    brains::{ordering, shared::Shared, tunable::tunables},
    rules::gomoku::Square,
    search::pvs::PLY,
};

tunables! {
    /// The promise that a full score adds: of a point, and of a point after the last move.
    history_weight = 130;
    continuation_weight = 155;
    history_gain = 60;
    /// The score that a full correction adds, and how fast corrections are learned.
    correction_weight = 98;
    correction_gain = 12;
}

/// The size of a full score.
const FULL: i32 = 8192;
/// Two squares share a slot with others, since few pairs ever meet.
const PAIRS: usize = 1 << 14;

#[derive(Zeroable)]
pub(super) struct Scores {
    points: [[AtomicI16; Square::COUNT]; 2],
    continuations: [[AtomicI16; PAIRS]; 2],
    /// By the last move, and by the last two.
    corrections: [[AtomicI16; Square::COUNT]; 2],
    pair_corrections: [[AtomicI16; PAIRS]; 2],
}

/// Threads that share one learn faster, and agree on what to prune.
pub(super) type History = Shared<Scores>;

impl Default for History {
    fn default() -> History {
        Shared(zeroed_box::<Scores>().into())
    }
}

#[inline(always)]
fn read(score: &AtomicI16) -> i32 {
    score.load(Relaxed).into()
}

/// Of two nudges at once, one may be lost, which is cheaper than a lock.
#[inline(always)]
fn nudge(score: &AtomicI16, by: i32) {
    let mut value = score.load(Relaxed);
    ordering::nudge(&mut value, by, FULL);
    score.store(value, Relaxed);
}

#[inline(always)]
fn pair(first: Square, second: Square) -> usize {
    (first.index() * 1237 + second.index()) % PAIRS
}

impl History {
    /// Lets what was learned for the last move fade.
    pub fn age(&self) {
        for score in self.0.points.as_flattened() {
            score.store(score.load(Relaxed) / 2, Relaxed);
        }
    }

    #[inline(always)]
    pub fn promise(&self, field: &Field, square: Square) -> i32 {
        let turn = field.turn().index();
        let alone = read(&self.0.points[turn][square.index()]);
        let following = read(&self.0.continuations[turn][pair(field.recent(0), square)]);
        (alone * history_weight() + following * continuation_weight()) / FULL
    }

    /// Notes that `best` refuted the position, and the others of `tried` did not.
    #[inline(always)]
    pub fn reward(&self, field: &Field, depth: i32, best: Square, tried: &[Ranked]) {
        let gain = (history_gain() * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(FULL / 3);
        let (turn, last) = (field.turn().index(), field.recent(0));
        let failed = tried.iter().map(|it| it.square()).filter(|&it| it != best);
        for (square, by) in failed.map(|it| (it, -gain)).chain([(best, gain)]) {
            nudge(&self.0.points[turn][square.index()], by);
            nudge(&self.0.continuations[turn][pair(last, square)], by);
        }
    }

    #[inline(always)]
    pub fn correction(&self, field: &Field) -> i32 {
        let (turn, last) = (field.turn().index(), field.recent(0));
        let sum = read(&self.0.corrections[turn][last.index()])
            + read(&self.0.pair_corrections[turn][pair(field.recent(1), last)]);
        sum * correction_weight() / FULL
    }

    /// Notes that a search of `depth` found the position better than its score by `error`.
    #[inline(always)]
    pub fn correct(&self, field: &Field, depth: i32, error: i32) {
        let (turn, last) = (field.turn().index(), field.recent(0));
        let by = (error * depth * correction_gain() / (8 * PLY)).clamp(-FULL / 4, FULL / 4);
        nudge(&self.0.corrections[turn][last.index()], by);
        nudge(
            &self.0.pair_corrections[turn][pair(field.recent(1), last)],
            by,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::gomoku::{Board, Rule};

    #[test]
    fn a_few_threads_learn_from_each_other_and_many_do_not() {
        let field = Field::new(&Board::new(Rule::Freestyle, 15));
        let [team, mut first, mut second] = [(); 3].map(|()| History::default());
        let squares = field.empty_squares();
        for (square, threads, is_shared) in [(0, 2, true), (1, 64, false), (2, 8, true)] {
            let square = squares[square];
            first.join(&team, threads);
            second.join(&team, threads);
            first.reward(&field, 4 * PLY, square, &[]);
            assert!(first.promise(&field, square) > 0);
            assert_eq!(second.promise(&field, square) > 0, is_shared);
        }
    }
}
