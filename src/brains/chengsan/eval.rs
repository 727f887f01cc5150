//! The evaluation: a network for each rule, over the lines and the counts of a position.

use bytemuck::{Pod, Zeroable};

use super::{
    features::{COUNT_VALUES, COUNTS, PHASES, counts, phase},
    patterns::{LINE_STATES, LINES, Points},
    policy::POLICY_WEIGHTS,
};
use crate::{
    brains::{cache::ScoreCache, network::Head, tunable::trained_weights},
    rules::{
        Game,
        chengsan::{Board, Rule},
    },
    search::vector,
};

pub(crate) const WIDTH: usize = 64;
/// A row's weights are stored multiplied by this. At a byte each, a row is one cache line.
pub(crate) const ROW_SCALE: f32 = 100.0;
/// The counts' rows for each phase, then the lines' for placing and for sliding.
pub(crate) const FIRST_LINE_ROW: usize = PHASES * COUNTS * COUNT_VALUES;
pub(crate) const ROWS: usize = FIRST_LINE_ROW + 2 * LINES * LINE_STATES;

/// `tristone train chengsan` writes one of these for each rule, in exactly this layout.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Network {
    pub rows: [[i8; WIDTH]; ROWS],
    pub head: Head<WIDTH>,
    pub policy: [i8; POLICY_WEIGHTS],
}

trained_weights!(networks: [Network; Rule::ALL.len()] = "weights.bin" or "TRISTONE_CHENGSAN_WEIGHTS");

/// Visits the number of each row that the position sums.
#[inline(always)]
pub(crate) fn for_each_row(board: &Board, mut visit: impl FnMut(usize)) {
    let (first, counts) = (phase(board) * COUNTS * COUNT_VALUES, counts(board));
    for (index, &count) in counts.iter().enumerate() {
        visit(first + index * COUNT_VALUES + count as usize % COUNT_VALUES);
    }
    let first = FIRST_LINE_ROW + usize::from(!board.is_placing()) * LINES * LINE_STATES;
    let points = Points::of(board);
    for line in 0..LINES {
        visit(first + line * LINE_STATES + points.line(line));
    }
}

#[inline(always)]
pub(crate) fn evaluate(board: &Board) -> i32 {
    let network = &networks()[board.rule() as usize];
    let mut sum = [0; WIDTH];
    for_each_row(
        board,
        #[inline(always)]
        |row| {
            for (lane, &weight) in sum.iter_mut().zip(&network.rows[row]) {
                *lane += i16::from(weight);
            }
        },
    );
    network.head.score(&sum, ROW_SCALE)
}

/// Mill games transpose so much that most positions are evaluated again and again.
#[inline(always)]
pub(super) fn cached(scores: &ScoreCache, board: &Board) -> i32 {
    scores.get(
        board.key(),
        #[inline(always)]
        || {
            vector::fastest(
                #[inline(always)]
                || evaluate(board),
            )
        },
    )
}
