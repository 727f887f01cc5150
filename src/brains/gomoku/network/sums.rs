//! The points' vectors, and their sums over neighbourhoods, lines and the whole board.

use bytemuck::Zeroable;

use super::{
    inputs::{CELLS, LARGEST, PARALLELS, STRIDE, site},
    weights::{PEAK_SHARE, POOL_SHARE, Row, Weights},
};
use crate::{
    brains::lanes::Lanes,
    rules::{gomoku::Square, set_bits},
};

/// Sums over the board are kept this many times coarser than their terms, to fit 16 bits.
const COARSER: i32 = 16;
/// How much finer than other activations that leaves the pooled ones.
pub(super) const POOLED_FINENESS: i32 = (1.0 / POOL_SHARE) as i32 / COARSER;
// So peaks need no scaling.
const _: () = assert!(PEAK_SHARE * POOLED_FINENESS as f32 == 1.0);

#[derive(Zeroable)]
pub(super) struct Sums {
    pub points: [Row; CELLS],
    pub neighbourhoods: [Row; CELLS],
    /// Any byte is an index, which spares the bounds check.
    pub lines: [Row; 256],
    of_points: Row,
    /// For each row of the board: its neighbourhoods' sum, their peak, and its points' peak.
    of_rows: [[Row; LARGEST]; 3],
    /// A bit for each of those that is out of date, from bit 1.
    stale_rows: u32,
    pub shape_pairs: [[u8; 4]; CELLS],
}

#[inline(always)]
fn coarse<L: Lanes>(fine: L) -> L {
    fine.gated(L::splat(32768 / COARSER * 0x1_0001))
}

impl Sums {
    #[cold]
    pub fn clear(&mut self, weights: &Weights) {
        self.points.fill(Row::zeroed());
        self.neighbourhoods.fill(weights.biases[0]);
        self.lines.fill(weights.biases[1]);
        self.shape_pairs.fill([0; 4]);
        (self.of_points, self.stale_rows) = (Row::zeroed(), u32::MAX);
    }

    /// Replaces a point's part. Old terms are taken out as they went in, so nothing drifts.
    #[inline(always)]
    pub fn replace<L: Lanes>(
        &mut self,
        weights: &Weights,
        square: Square,
        vector: Row,
        pairs: [u8; 4],
    ) {
        let (at, lines) = (usize::from(site(square).cell), site(square).lines);
        let old_pairs = std::mem::replace(&mut self.shape_pairs[at], pairs);
        let around = &mut self.neighbourhoods[at - STRIDE - 1..][..2 * STRIDE + 3];
        self.stale_rows |= 7 << square.point().row;
        for (part, &new) in L::of(&vector).iter().enumerate() {
            let old = std::mem::replace(&mut L::of_mut(&mut self.points[at])[part], new);
            let gain = |sum: &mut Row, by: L| {
                let sum = &mut L::of_mut(sum)[part];
                *sum = sum.add(by);
            };
            let lanes = |row: &Row| L::of(row)[part];
            gain(&mut self.of_points, coarse(new).subtract(coarse(old)));
            let taps: [&[usize]; 3] = [
                &[STRIDE + 1],
                &[1, STRIDE, STRIDE + 2, 2 * STRIDE + 1],
                &[0, 2, 2 * STRIDE, 2 * STRIDE + 2],
            ];
            for (taps, gate) in taps.into_iter().zip(&weights.kernel) {
                let by = new.gated(lanes(gate)).subtract(old.gated(lanes(gate)));
                for &tap in taps {
                    gain(&mut around[tap], by);
                }
            }
            for direction in 0..4 {
                let gate = |pairs: [u8; 4]| &weights.line_gates[0][usize::from(pairs[direction])];
                let added = new.gated(lanes(gate(pairs)));
                let by = added.subtract(old.gated(lanes(gate(old_pairs))));
                gain(&mut self.lines[usize::from(lines[direction])], by);
            }
        }
    }

    /// The rectified sums of the points, the neighbourhoods and the lines, and then their peaks.
    #[inline(always)]
    pub fn pooled<L: Lanes>(&mut self, size: usize) -> [Row; 6] {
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
            pool::<L>(&point_peaks[..size]).1,
            pool::<L>(&peaks[..size]).1,
            pool::<L>(&line_peaks).1,
        ]
    }
}

#[inline(always)]
pub(super) fn add<L: Lanes>(sum: &mut Row, term: &Row) {
    for (sum, &term) in L::of_mut(sum).iter_mut().zip(L::of(term)) {
        *sum = sum.add(term);
    }
}

/// The rectified sum and peak.
#[inline(always)]
fn pool<L: Lanes>(rows: &[Row]) -> (Row, Row) {
    let (mut sum, mut peak) = (Row::zeroed(), Row::zeroed());
    for row in rows {
        let pools = L::of_mut(&mut sum).iter_mut().zip(L::of_mut(&mut peak));
        for ((sum, peak), &term) in pools.zip(L::of(row)) {
            (*sum, *peak) = (sum.saturating_add(term.rectified()), peak.max(term));
        }
    }
    (sum, peak)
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
