//! The sums and peaks over the whole board, from which the value is made.

use bytemuck::Zeroable;

use super::{
    inputs::{PARALLELS, STRIDE},
    sums::{Sums, add},
    weights::{PEAK_SHARE, POOL_SHARE, Row, Weights},
};
use crate::{
    brains::{gomoku::Field, lanes::Lanes},
    rules::set_bits,
};

/// Sums over the board are kept this many times coarser than their terms, to fit 16 bits.
const COARSER: i32 = 16;
/// How much finer than other activations that leaves the pooled ones.
pub(super) const POOLED_FINENESS: i32 = (1.0 / POOL_SHARE) as i32 / COARSER;
// So peaks need no scaling.
const _: () = assert!(PEAK_SHARE * POOLED_FINENESS as f32 == 1.0);

#[inline(always)]
pub(super) fn coarse<L: Lanes>(fine: L) -> L {
    fine.gated(L::splat(32768 / COARSER * 0x1_0001))
}

impl Sums {
    /// The rectified sum and peak of the vectors of both sides' listed threats.
    #[inline(always)]
    fn pool_threats<L: Lanes>(&self, weights: &Weights, field: &Field) -> (Row, Row) {
        let (mut pools, [black, white]) = ((Row::zeroed(), Row::zeroed()), &field.listing.squares);
        black.union(white).for_each(
            #[inline(always)]
            |square| {
                let [own, enemy] = field.spot(square).threats(field.turn());
                let mut vector = weights.threat_embeddings[0][own];
                add::<L>(&mut vector, &weights.threat_embeddings[1][enemy]);
                for (part, sum) in L::of_mut(&mut vector).iter_mut().enumerate() {
                    let [point, around, along] =
                        self.seen_from::<L>(square, &weights.line_gates[2], part);
                    let gate = |index: usize| L::of(&weights.threat_gates[index])[part];
                    *sum = sum
                        .add(along)
                        .add(point.gated(gate(0)))
                        .add(around.gated(gate(1)));
                }
                add_to_pools::<L>(&mut pools, &vector);
            },
        );
        pools
    }

    /// The rectified sums of the points, the neighbourhoods, the lines and the threats, and then
    /// their peaks.
    #[inline(always)]
    pub fn pooled<L: Lanes>(&mut self, weights: &Weights, field: &Field) -> [Row; 8] {
        let size = usize::from(field.size());
        let (threat_sum, threat_peak) = self.pool_threats::<L>(weights, field);
        let [sums, peaks, point_peaks] = &mut self.of_rows;
        for row in set_bits(std::mem::take(&mut self.stale_rows) >> 1 & ((1 << size) - 1)) {
            let (row, first) = (usize::from(row), (usize::from(row) + 1) * STRIDE + 1);
            (sums[row], peaks[row]) = pool::<L>(&self.neighbourhoods[first..][..size]);
            point_peaks[row] = pool::<L>(&self.points[first..][..size]).1;
        }
        let [mut line_sums, mut line_peaks] = [[Row::zeroed(); 4]; 2];
        for direction in 0..4 {
            let count = if direction < 2 { size } else { 2 * size - 1 };
            (line_sums[direction], line_peaks[direction]) =
                pool::<L>(&self.lines[direction * PARALLELS..][..count]);
        }
        [
            self.of_points,
            coarse_total::<L>(&sums[..size]),
            coarse_total::<L>(&line_sums),
            coarse_total::<L>(&[threat_sum]),
            pool::<L>(&point_peaks[..size]).1,
            pool::<L>(&peaks[..size]).1,
            pool::<L>(&line_peaks).1,
            threat_peak,
        ]
    }
}

/// The rectified sum and peak.
#[inline(always)]
fn pool<L: Lanes>(rows: &[Row]) -> (Row, Row) {
    let mut pools = (Row::zeroed(), Row::zeroed());
    for row in rows {
        add_to_pools::<L>(&mut pools, row);
    }
    pools
}

#[inline(always)]
fn add_to_pools<L: Lanes>((sum, peak): &mut (Row, Row), row: &Row) {
    let pools = L::of_mut(sum).iter_mut().zip(L::of_mut(peak));
    for ((sum, peak), &term) in pools.zip(L::of(row)) {
        (*sum, *peak) = (sum.saturating_add(term.rectified()), peak.max(term));
    }
}

/// Rounded once, so that it is the same when rows and columns change places.
#[inline(always)]
fn coarse_total<L: Lanes>(rows: &[Row]) -> Row {
    let mut total = Row::zeroed();
    for (part, total) in L::of_mut(&mut total).iter_mut().enumerate() {
        let (mut rough, mut wrapped) = (L::zeroed(), L::zeroed());
        for row in rows {
            let term = L::of(row)[part];
            (rough, wrapped) = (rough.add(coarse(term)), wrapped.add(term));
        }
        // The fine sum overflows, but its small difference from the rough one is still right.
        let mut rough_as_fine = rough;
        for _ in 0..COARSER.ilog2() {
            rough_as_fine = rough_as_fine.add(rough_as_fine);
        }
        *total = rough.add(coarse(wrapped.subtract(rough_as_fine)));
    }
    total
}
