//! The evaluation: a network for each rule, over the counts of a position.

use bytemuck::{Pod, Zeroable};

use super::features::{COUNT_VALUES, COUNTS, PHASES, counts, phase};
use crate::{
    brains::{
        network::{Head, Row},
        tunable::trained_weights,
    },
    rules::{
        Game,
        chengsan::{Board, Rule},
    },
    search::vector,
};

/// `tristone train chengsan` writes one of these for each rule, in exactly this layout.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Network {
    pub rows: [[[Row; COUNT_VALUES]; COUNTS]; PHASES],
    pub head: Head,
}

trained_weights!(networks: [Network; Rule::ALL.len()] = "weights.bin" or "TRISTONE_CHENGSAN_WEIGHTS");

#[inline(always)]
pub(super) fn evaluate(board: &Board) -> i32 {
    let network = &networks()[board.rule() as usize];
    let (rows, counts) = (&network.rows[phase(board)], counts(board));
    let mut sum = Row::default();
    for index in 0..COUNTS {
        sum.add(&rows[index][counts[index] as usize % COUNT_VALUES]);
    }
    network.head.score(&sum)
}

/// Recent scores. Mill games transpose so much that most positions are evaluated again and again.
pub(super) struct ScoreCache {
    /// A key's high bits, with the score in the low 16.
    slots: Box<[u64; ScoreCache::SLOTS]>,
}

impl Default for ScoreCache {
    fn default() -> ScoreCache {
        ScoreCache {
            slots: Box::new([0; ScoreCache::SLOTS]),
        }
    }
}

impl ScoreCache {
    /// Small enough for the second-level cache.
    const SLOTS: usize = 1 << 15;

    #[inline(always)]
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let key = board.key();
        let slot = &mut self.slots[key as usize % ScoreCache::SLOTS];
        if (*slot ^ key) >> 16 != 0 {
            let score = vector::fastest(
                #[inline(always)]
                || evaluate(board),
            );
            *slot = key & !0xffff | u64::from(score as u16);
        }
        i32::from(*slot as i16)
    }
}
