//! The points' vectors, and their sums over neighbourhoods and lines.

use bytemuck::Zeroable;

use super::{
    inputs::{CELLS, LARGEST, SHAPE_PAIRS, STRIDE, site},
    pools::coarse,
    weights::{Row, Weights},
};
use crate::{brains::lanes::Lanes, rules::gomoku::Square};

#[derive(Zeroable)]
pub(super) struct Sums {
    pub points: [Row; CELLS],
    pub neighbourhoods: [Row; CELLS],
    /// Any byte is an index, which spares the bounds check.
    pub lines: [Row; 256],
    pub of_points: Row,
    /// For each row of the board: its neighbourhoods' sum, their peak, and its points' peak.
    pub of_rows: [[Row; LARGEST]; 3],
    /// A bit for each of those that is out of date, from bit 1.
    pub stale_rows: u32,
    pub shape_pairs: [[u8; 4]; CELLS],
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

    /// One register of what an empty square sees: its point, its neighbourhood and its gated lines.
    #[inline(always)]
    pub fn seen_from<L: Lanes>(
        &self,
        square: Square,
        gates: &[Row; SHAPE_PAIRS],
        part: usize,
    ) -> [L; 3] {
        let (at, lines) = (usize::from(site(square).cell), site(square).lines);
        let (lanes, mut along) = (|row: &Row| L::of(row)[part], L::zeroed());
        for (&line, &pair) in lines.iter().zip(&self.shape_pairs[at]) {
            let gate = &gates[usize::from(pair)];
            along = along.add(lanes(&self.lines[usize::from(line)]).gated(lanes(gate)));
        }
        [
            lanes(&self.points[at]),
            lanes(&self.neighbourhoods[at]).rectified(),
            along,
        ]
    }
}

#[inline(always)]
pub(super) fn add<L: Lanes>(sum: &mut Row, term: &Row) {
    for (sum, &term) in L::of_mut(sum).iter_mut().zip(L::of(term)) {
        *sum = sum.add(term);
    }
}
