//! The way back through the network, from the losses to their gradient.

use super::{
    POLICY_SHARE, Pass, SHARES, SWING_SHARE, ZERO,
    arithmetic::{add, add_product, back_through_layer, through_relu, zip},
    rings, threat_rows,
};
use crate::{
    brains::gomoku::network::{
        inputs::INPUTS,
        weights::{CHANNELS, HIDDEN, PEAK_SHARE, POOLED},
    },
    train::{
        gomoku::{
            model::{
                KERNEL, Model, READING_GATES, SENDING_GATES, THREAT_GATES, THREAT_LINE_GATES,
                Vector,
            },
            samples::{Place, Sample},
        },
        value::sigmoid,
    },
};

/// Gives `slope` what is `left` of the slope of each peak that `active` reaches. Alike points
/// often tie, and only the first of them may count.
#[inline(always)]
fn back_through_peak(slope: &mut Vector, left: &mut Vector, active: &Vector, peak: &Vector) {
    let reaches = |it: f32, peak: f32| f32::from((it * PEAK_SHARE == peak) & (it > 0.0));
    let taken = zip(left, &zip(active, peak, reaches), |a, b| a * b);
    add(slope, &taken);
    *left = zip(left, &taken, |a, b| a - b);
}

impl Pass {
    /// Adds the gradient of the sample that last went forwards.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &Sample, gradient: &mut Model) {
        self.slopes.lines.fill(ZERO);
        let mut first_slope = self.back_through_policy(model, sample, gradient);
        let (layers, into) = (&model.heads[sample.head], &mut gradient.heads[sample.head]);
        let error = [sigmoid(self.log_odds) - sample.label.target; HIDDEN];
        add_product(&mut into.value, &self.second, &error);
        let mut second_slope = zip(&layers.value, &error, |a, b| a * b);
        for (swing, (_, slope)) in self.swing_errors(sample).into_iter().enumerate() {
            let slope = [slope * SWING_SHARE; HIDDEN];
            add_product(&mut into.swings[swing], &self.second, &slope);
            add_product(&mut second_slope, &layers.swings[swing], &slope);
        }
        back_through_layer(
            &layers.second,
            (&mut into.second, &mut into.second_bias),
            (&self.first, &mut first_slope),
            &through_relu(&second_slope, &self.second),
        );
        let mut pooled_slope = [0.0; POOLED];
        back_through_layer(
            &layers.first,
            (&mut into.first, &mut into.first_bias),
            (self.pooled.as_flattened(), &mut pooled_slope),
            &through_relu(&first_slope, &self.first),
        );
        for (index, slope) in pooled_slope.iter_mut().enumerate() {
            *slope *= SHARES[2 * index / POOLED];
        }
        let [[sums @ .., threat_sum], [peaks @ .., threat_peak]]: [[Vector; 4]; 2] =
            bytemuck::must_cast(pooled_slope);
        self.back_through_threats(model, sample, [threat_sum, threat_peak], gradient);
        self.back_through_maps(model, sample, [sums, peaks], gradient);
        let candidates = sample.candidates.iter().map(|it| usize::from(it.cell));
        for cell in candidates.chain(self.cells.iter().copied()) {
            (self.slopes.points[cell], self.slopes.neighbourhoods[cell]) = (ZERO, ZERO);
        }
    }

    /// Gives the slope of the first layer.
    #[inline(always)]
    fn back_through_policy(
        &mut self,
        model: &Model,
        sample: &Sample,
        gradient: &mut Model,
    ) -> [f32; HIDDEN] {
        /// Most moves have next to no share, and are not worth their time.
        const NEGLIGIBLE: f32 = 2e-4;
        let (mut taste_slope, mut first_slope) = ([ZERO; 3], [0.0; HIDDEN]);
        // The errors must still sum to 0, or all promises would grow together without end.
        let mut rivals = 0.0;
        for (rank, place) in sample.candidates.iter().enumerate().rev() {
            let share = self.shares[rank];
            let error = match rank {
                0 => -rivals,
                _ if share < NEGLIGIBLE => continue,
                _ => share,
            };
            rivals += share;
            let (error, cell) = ([error * POLICY_SHARE; CHANNELS], usize::from(place.cell));
            for (slope, seen) in
                taste_slope
                    .iter_mut()
                    .zip(&self.seen_from(model, place, READING_GATES))
            {
                add_product(slope, seen, &error);
            }
            let slopes = &mut *self.slopes;
            add_product(&mut slopes.points[cell], &self.taste[0], &error);
            let around = zip(&self.taste[1], &error, |a, b| a * b);
            slopes.neighbourhoods[cell] = through_relu(&around, &self.active.neighbourhoods[cell]);
            let along = zip(&self.taste[2], &error, |a, b| a * b);
            self.back_through_lines(model, (place, READING_GATES), &along, gradient);
        }
        let into = &mut gradient.heads[sample.head];
        back_through_layer(
            &model.heads[sample.head].policy,
            (&mut into.policy, &mut into.policy_bias),
            (&self.first, &mut first_slope),
            &bytemuck::must_cast(taste_slope),
        );
        first_slope
    }

    #[inline(always)]
    fn back_through_lines(
        &mut self,
        model: &Model,
        (place, first_gate): (&Place, usize),
        slope: &Vector,
        gradient: &mut Model,
    ) {
        for (line, gate) in place.gates(first_gate) {
            add_product(&mut self.slopes.lines[line], slope, &model.rows[gate]);
            add_product(&mut gradient.rows[gate], slope, &self.active.lines[line]);
        }
    }

    #[inline(always)]
    fn back_through_threats(
        &mut self,
        model: &Model,
        sample: &Sample,
        [pooled, mut of_peak]: [Vector; 2],
        gradient: &mut Model,
    ) {
        for (index, (place, threats)) in sample.threats.iter().enumerate() {
            let (cell, vector, mut slope) = (usize::from(place.cell), self.threats[index], pooled);
            back_through_peak(&mut slope, &mut of_peak, &vector, &self.pooled[7]);
            let slope = through_relu(&slope, &vector);
            for row in threat_rows(threats) {
                add(&mut gradient.rows[row], &slope);
            }
            let (active, slopes) = (&*self.active, &mut *self.slopes);
            for (gate, seen, its_slope) in [
                (THREAT_GATES, &active.points, &mut slopes.points),
                (
                    THREAT_GATES + 1,
                    &active.neighbourhoods,
                    &mut slopes.neighbourhoods,
                ),
            ] {
                add_product(&mut its_slope[cell], &slope, &model.rows[gate]);
                add_product(&mut gradient.rows[gate], &slope, &seen[cell]);
            }
            self.back_through_lines(model, (place, THREAT_LINE_GATES), &slope, gradient);
        }
    }

    #[inline(always)]
    fn back_through_maps(
        &mut self,
        model: &Model,
        sample: &Sample,
        [pooled, mut of_peaks]: [[Vector; 3]; 2],
        gradient: &mut Model,
    ) {
        let (active, slopes) = (&*self.active, &mut *self.slopes);
        let [.., point_peak, around_peak, line_peak, _] = &self.pooled;
        let (mut of_biases, mut of_kernel) = ([ZERO; 2], [ZERO; 3]);
        for &cell in &self.cells {
            let slope = &mut slopes.neighbourhoods[cell];
            let around = &active.neighbourhoods[cell];
            add(slope, &pooled[1]);
            back_through_peak(slope, &mut of_peaks[1], around, around_peak);
            *slope = through_relu(slope, around);
            add(&mut of_biases[0], slope);
        }
        for (slope, line) in slopes.lines.iter_mut().zip(&active.lines) {
            add(slope, &through_relu(&pooled[2], line));
            back_through_peak(slope, &mut of_peaks[2], line, line_peak);
            add(&mut of_biases[1], slope);
        }
        for (place, inputs) in &sample.points {
            let cell = usize::from(place.cell);
            let (vector, mut slope) = (active.points[cell], slopes.points[cell]);
            add(&mut slope, &pooled[0]);
            back_through_peak(&mut slope, &mut of_peaks[0], &vector, point_peak);
            // The kernel is symmetric, so slopes spread back just as vectors spread forwards.
            for (index, ring) in rings(&slopes.neighbourhoods, cell).iter().enumerate() {
                add_product(&mut slope, ring, &model.rows[KERNEL + index]);
                add_product(&mut of_kernel[index], ring, &vector);
            }
            for (line, gate) in place.gates(SENDING_GATES) {
                add_product(&mut slope, &slopes.lines[line], &model.rows[gate]);
                add_product(&mut gradient.rows[gate], &slopes.lines[line], &vector);
            }
            let slope = through_relu(&slope, &vector);
            for &input in inputs {
                add(
                    &mut gradient.rows[sample.role * INPUTS + usize::from(input)],
                    &slope,
                );
            }
        }
        for (row, slope) in gradient.rows[KERNEL..]
            .iter_mut()
            .zip(of_kernel.iter().chain(&of_biases))
        {
            add(row, slope);
        }
    }
}
