//! What a search learns as it goes: which moves refute, and where the network's scores are off.

use std::{
    hint::select_unpredictable,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use bytemuck::{Zeroable, zeroed_box};

use super::{
    field::Field,
    network::{Outlook, Ranked},
};
use crate::{
    brains::{ordering, shared::Shared, tunable::tunables},
    rules::gomoku::Square,
    search::{pvs::PLY, vector},
};

tunables! {
    /// The promise that a full score adds: of a move in its context, and after the last move.
    context_weight = 140;
    continuation_weight = 85;
    history_gain = 80;
    /// The score that a full correction adds, and how fast corrections are learned.
    correction_weight = 100;
    correction_gain = 27;
    /// Corrections grow with the swings' sum and this.
    correction_base = 280;
}

/// The size of a full score.
const FULL: i32 = 8192;
/// Two squares share a slot with others, since few pairs ever meet.
const PAIRS: usize = 1 << 14;
/// A square's contexts lie together, so that those in play stay in the processor's cache.
const CONTEXTS_A_SQUARE: usize = 64;
const CORRECTIONS: usize = 1 << 16;
/// The swings' sum at which a correction has its plain weight, and the largest that counts.
const USUAL_SWINGS: i32 = 360;
const LARGEST_SWINGS: i32 = 900;

#[derive(Zeroable)]
pub(super) struct Scores {
    contexts: [[Slot; CONTEXTS_A_SQUARE]; Square::COUNT],
    continuations: [[Slot; PAIRS]; 2],
    corrections: [Slot; CORRECTIONS],
}

/// A check in the high half and a score in the low, so that a key which is new, or has been
/// crowded out, scores 0 and not what another has learned.
#[derive(Zeroable)]
struct Slot(AtomicU32);

/// Where one key's score is kept.
#[derive(Clone, Copy)]
struct Score<'a> {
    slot: &'a Slot,
    check: u32,
}

impl<'a> Score<'a> {
    /// The high half of `key` must be well mixed: it gives both the slot and the check.
    #[inline(always)]
    fn among<const N: usize>(slots: &'a [Slot; N], key: u64) -> Score<'a> {
        Score {
            slot: &slots[(key >> (64 - N.ilog2())) as usize],
            check: (key >> 32 << 16) as u32,
        }
    }

    #[inline(always)]
    fn read(self) -> i32 {
        let kept = self.slot.0.load(Relaxed) ^ self.check;
        select_unpredictable(kept >> 16 == 0, kept as i16, 0).into()
    }

    /// Of two nudges at once, one may be lost, which is cheaper than a lock.
    #[inline(always)]
    fn nudge(self, by: i32) {
        let mut score = self.read() as i16;
        ordering::nudge(&mut score, by, FULL);
        (self.slot.0).store(self.check | u32::from(score as u16), Relaxed);
    }
}

/// How far off the network has been in positions like the present one.
pub(super) struct Correction<'a>([Score<'a>; 5]);

impl Correction<'_> {
    /// What to add to the network's score, which is further off in a sharp position.
    #[inline(always)]
    pub fn of(&self, outlook: Outlook) -> i32 {
        let sum: i32 = self.0.iter().map(|it| it.read()).sum();
        let swings = (outlook.fall() + outlook.rise()).min(LARGEST_SWINGS);
        sum * correction_weight() / FULL * (correction_base() + swings)
            / (correction_base() + USUAL_SWINGS)
    }

    /// Notes that a search of `depth` found the position better than its score by `error`.
    #[inline(always)]
    pub fn learn(&self, depth: i32, error: i32) {
        let by = (error * depth * correction_gain() / (8 * PLY)).clamp(-FULL / 2, FULL / 2);
        self.0.iter().for_each(|it| it.nudge(by));
    }
}

/// Threads that share one learn faster, and agree on what to prune.
pub(super) type History = Shared<Scores>;

impl Default for History {
    fn default() -> History {
        Shared(zeroed_box::<Scores>().into())
    }
}

impl History {
    /// A move's score in its context, and after the last move.
    #[inline(always)]
    fn scores(&self, field: &Field, square: Square) -> [Score<'_>; 2] {
        let pair = (field.recent(0).index() * 1237 + square.index()) % PAIRS;
        [
            Score::among(&self.0.contexts[square.index()], field.context(square)),
            Score {
                slot: &self.0.continuations[field.turn().index()][pair],
                check: 0,
            },
        ]
    }

    #[inline(always)]
    pub fn promise(&self, field: &Field, square: Square) -> i32 {
        let [here, following] = self.scores(field, square);
        (here.read() * context_weight() + following.read() * continuation_weight()) / FULL
    }

    /// Notes that `best` refuted the position, and the others of `tried` did not.
    #[inline(always)]
    pub fn reward(&self, field: &Field, depth: i32, best: Square, tried: &[Ranked]) {
        let gain = (history_gain() * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(FULL / 3);
        let failed = tried.iter().map(|it| it.square()).filter(|&it| it != best);
        for (square, by) in failed.map(|it| (it, -gain)).chain([(best, gain)]) {
            for score in self.scores(field, square) {
                score.nudge(by);
            }
        }
    }

    /// Starts to fetch the scores, which arrive while the network works.
    #[inline(always)]
    pub fn correction(&self, field: &Field) -> Correction<'_> {
        Correction(field.likenesses().map(|key| {
            let score = Score::among(&self.0.corrections, key);
            vector::prefetch(score.slot);
            score
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::gomoku::{Board, Rule};

    #[test]
    fn keys_that_share_a_slot_do_not_share_a_score() {
        let slots: [Slot; 2] = Zeroable::zeroed();
        let [first, rival] = [1 << 32, 2 << 32].map(|key| Score::among(&slots, key));
        first.nudge(-300);
        assert_eq!([first.read(), rival.read()], [-300, 0]);
        rival.nudge(70);
        assert_eq!([first.read(), rival.read()], [0, 70]);
    }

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
