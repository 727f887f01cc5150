//! The evaluation: a network for each rule, over the counts of a position.

use bytemuck::{Pod, Zeroable};

use super::features::{COUNT_VALUES, COUNTS, PHASES, counts, phase};
use crate::{
    brains::{
        network::{Head, Row},
        tunable::trained_weights,
    },
    rules::chengsan::{Board, Rule},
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
