//! The evaluation: a network over the patterns at the empty points, updated only when asked for.

use super::{
    field::Field,
    weights::{role, weights},
};
use crate::{
    brains::network::{ROW_SCALE, Row},
    rules::Side,
};

#[derive(Default)]
pub(super) struct Evaluator {
    /// For each side, the network's sum at each height if that side were to move. Many positions
    /// are never evaluated, and a leaf needs only one sum, so these lag behind the field.
    sums: [Vec<Row>; 2],
}

impl Evaluator {
    pub fn reset(&mut self, field: &Field) {
        for mover in Side::BOTH {
            let mut sum = weights().biases[role(field.rule(), mover)];
            for side in Side::BOTH {
                let (rows, view) = (
                    &weights().rows[role(field.rule(), side)],
                    usize::from(side != mover),
                );
                field.for_each_pattern(side, |pattern| sum.add(&rows[pattern.index()][view]));
            }
            self.sums[mover.index()] = vec![sum];
        }
    }

    /// Must follow each undo.
    #[inline(always)]
    pub fn forget_above(&mut self, height: usize) {
        self.sums[0].truncate(height + 1);
        self.sums[1].truncate(height + 1);
    }

    #[inline(always)]
    pub fn evaluate(&mut self, field: &Field) -> i32 {
        let mover = field.turn();
        let sums = &mut self.sums[mover.index()];
        let mut sum = sums[sums.len() - 1];
        for height in sums.len()..field.height() + 1 {
            for (view, side) in [(0, mover), (1, mover.other())] {
                let rows = &weights().rows[role(field.rule(), side)];
                for change in field.changes(side, height) {
                    sum.subtract(&rows[change.old.pattern.index()][view]);
                    sum.add(&rows[change.new.index()][view]);
                }
            }
            sums.push(sum);
        }
        weights().head.score(&sum.0, ROW_SCALE)
    }
}
