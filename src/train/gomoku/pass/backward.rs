//! The way back through the network, from the losses to their gradient.

use super::{
    POLICY_SHARE, Pass, ZERO,
    arithmetic::{add, add_product, back_through_layer, through_relu, zip},
    rings,
};
use crate::{
    brains::gomoku::network::{
        inputs::INPUTS,
        weights::{CHANNELS, HIDDEN, POOL_SHARE, POOLED},
    },
    train::{
        gomoku::{
            model::{KERNEL, Model, READING_GATES, SENDING_GATES, Vector},
            samples::Sample,
        },
        value::sigmoid,
    },
};

impl Pass {
    /// Adds the gradient of the sample that last went forwards.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &Sample, gradient: &mut Model) {
        self.slopes.lines.fill(ZERO);
        let mut first_slope = self.back_through_policy(model, sample, gradient);
        let (layers, into) = (&model.layers, &mut gradient.layers);
        let error = [sigmoid(self.log_odds) - sample.target; HIDDEN];
        add_product(&mut into.value, &self.second, &error);
        back_through_layer(
            &layers.second,
            (&mut into.second, &mut into.second_bias),
            (&self.first, &mut first_slope),
            &through_relu(&zip(&layers.value, &error, |a, b| a * b), &self.second),
        );
        let mut pooled_slope = [0.0; POOLED];
        back_through_layer(
            &layers.first,
            (&mut into.first, &mut into.first_bias),
            (self.pooled.as_flattened(), &mut pooled_slope),
            &through_relu(&first_slope, &self.first),
        );
        let pooled_slope = bytemuck::must_cast(pooled_slope.map(|it| it * POOL_SHARE));
        self.back_through_maps(model, sample, &pooled_slope, gradient);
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
        for (rank, (place, &share)) in sample.candidates.iter().zip(&self.shares).enumerate().rev()
        {
            let error = match rank {
                0 => -rivals,
                _ if share < NEGLIGIBLE => continue,
                _ => share,
            };
            rivals += share;
            let (error, cell) = ([error * POLICY_SHARE; CHANNELS], usize::from(place.cell));
            for (slope, seen) in taste_slope.iter_mut().zip(&self.seen_from(model, place)) {
                add_product(slope, seen, &error);
            }
            let slopes = &mut *self.slopes;
            add_product(&mut slopes.points[cell], &self.taste[0], &error);
            let around = zip(&self.taste[1], &error, |a, b| a * b);
            slopes.neighbourhoods[cell] = through_relu(&around, &self.active.neighbourhoods[cell]);
            let along = zip(&self.taste[2], &error, |a, b| a * b);
            for (line, gate) in place.gates(READING_GATES) {
                add_product(&mut slopes.lines[line], &along, &model.rows[gate]);
                add_product(&mut gradient.rows[gate], &along, &self.active.lines[line]);
            }
        }
        back_through_layer(
            &model.layers.policy,
            (
                &mut gradient.layers.policy,
                &mut gradient.layers.policy_bias,
            ),
            (&self.first, &mut first_slope),
            &bytemuck::must_cast(taste_slope),
        );
        first_slope
    }

    #[inline(always)]
    fn back_through_maps(
        &mut self,
        model: &Model,
        sample: &Sample,
        pooled: &[Vector; 3],
        gradient: &mut Model,
    ) {
        let (active, slopes) = (&*self.active, &mut *self.slopes);
        let (mut of_biases, mut of_kernel) = ([ZERO; 2], [ZERO; 3]);
        for &cell in &self.cells {
            let slope = &mut slopes.neighbourhoods[cell];
            add(slope, &pooled[1]);
            *slope = through_relu(slope, &active.neighbourhoods[cell]);
            add(&mut of_biases[0], slope);
        }
        for (slope, line) in slopes.lines.iter_mut().zip(&active.lines) {
            add(slope, &through_relu(&pooled[2], line));
            add(&mut of_biases[1], slope);
        }
        for (place, inputs) in &sample.points {
            let cell = usize::from(place.cell);
            let (vector, mut slope) = (active.points[cell], slopes.points[cell]);
            add(&mut slope, &pooled[0]);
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
