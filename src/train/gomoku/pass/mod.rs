//! One position through the network in floats, forwards to the losses.

mod arithmetic;
mod backward;

use std::ops::Add;

use bytemuck::Zeroable;

use super::{
    model::{
        BIASES, KERNEL, Model, READING_GATES, SENDING_GATES, THREAT_EMBEDDINGS, THREAT_GATES,
        THREAT_LINE_GATES, Vector,
    },
    samples::{Place, Sample},
};
use crate::{
    brains::gomoku::network::{
        inputs::{CELLS, INPUTS, LINES, STRIDE, THREATS},
        weights::{CHANNELS, HIDDEN, PEAK_SHARE, POOL_SHARE},
    },
    rules::set_bits,
    train::value::sigmoid,
};
use arithmetic::{add, add_product, layer, raise, relu, total, zip};

/// What the policy's loss counts for, beside the value's.
pub(super) const POLICY_SHARE: f32 = 0.1;
/// And the swings' loss.
pub(super) const SWING_SHARE: f32 = 0.05;
/// The share of searches that go beyond a swing.
const BEYOND: f32 = 0.1;
/// A proof counts as a search that moved the log-odds this far.
const LARGEST_SWING: f32 = 3.0;
/// The slope of a given swing's loss for each unit of error, and its steepest.
const SWING_STIFFNESS: f32 = 0.4;
const STEEPEST: f32 = 0.5;
const SHARES: [f32; 2] = [POOL_SHARE, PEAK_SHARE];
const ZERO: Vector = [0.0; CHANNELS];

/// Summed over positions. The value's and the policy's are cross-entropies. The swings' is a
/// quantile loss, or a squared error where a sample gives them.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub positions: u64,
    pub value: f64,
    pub swings: f64,
    pub choices: u64,
    pub policy: f64,
    /// The choices in which the search's move was the most promising.
    pub hits: u64,
}

impl Add for Loss {
    type Output = Loss;

    fn add(self, other: Loss) -> Loss {
        Loss {
            positions: self.positions + other.positions,
            value: self.value + other.value,
            swings: self.swings + other.swings,
            choices: self.choices + other.choices,
            policy: self.policy + other.policy,
            hits: self.hits + other.hits,
        }
    }
}

#[derive(Zeroable)]
#[repr(C, align(64))]
struct Maps {
    points: [Vector; CELLS],
    neighbourhoods: [Vector; CELLS],
    lines: [Vector; LINES],
}

/// The activations of the last position. Cells that it did not touch are zeros.
pub(super) struct Pass {
    active: Box<Maps>,
    slopes: Box<Maps>,
    /// The neighbourhoods on the board that hold a point with embeddings.
    cells: Vec<usize>,
    /// For each of the sample's threats.
    threats: Vec<Vector>,
    pooled: [Vector; 8],
    /// Over the last few hundred positions.
    pub mean_pooled: [Vector; 8],
    first: [f32; HIDDEN],
    second: [f32; HIDDEN],
    taste: [Vector; 3],
    pub log_odds: f32,
    /// The fall and the rise.
    pub swings: [f32; 2],
    /// For each candidate, its probability.
    pub shares: Vec<f32>,
}

/// A cell, the sum of those beside it, and the sum of those at its corners.
#[inline(always)]
fn rings(map: &[Vector; CELLS], cell: usize) -> [Vector; 3] {
    let around = &map[cell - STRIDE - 1..][..2 * STRIDE + 3];
    let (mut sides, mut corners) = (around[1], around[0]);
    for (side, corner) in [
        (STRIDE, 2),
        (STRIDE + 2, 2 * STRIDE),
        (2 * STRIDE + 1, 2 * STRIDE + 2),
    ] {
        add(&mut sides, &around[side]);
        add(&mut corners, &around[corner]);
    }
    [around[STRIDE + 1], sides, corners]
}

#[inline(always)]
fn threat_rows(&[own, enemy]: &[u8; 2]) -> [usize; 2] {
    [
        THREAT_EMBEDDINGS + usize::from(own),
        THREAT_EMBEDDINGS + THREATS + usize::from(enemy),
    ]
}

impl Place {
    /// Each of its lines, with the row of that line's gate among those from `first`.
    #[inline(always)]
    fn gates(&self, first: usize) -> [(usize, usize); 4] {
        let mut gates = [(0, 0); 4];
        for (direction, gate) in gates.iter_mut().enumerate() {
            *gate = (
                self.lines[direction].into(),
                first + usize::from(self.shape_pairs[direction]),
            );
        }
        gates
    }
}

impl Default for Pass {
    fn default() -> Pass {
        Pass {
            active: bytemuck::zeroed_box(),
            slopes: bytemuck::zeroed_box(),
            cells: Vec::new(),
            threats: Vec::new(),
            pooled: [ZERO; 8],
            mean_pooled: [ZERO; 8],
            first: [0.0; HIDDEN],
            second: [0.0; HIDDEN],
            taste: [ZERO; 3],
            log_odds: 0.0,
            swings: [0.0; 2],
            shares: Vec::new(),
        }
    }
}

impl Pass {
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample) -> Loss {
        self.fill_maps(model, sample);
        let layers = &model.heads[sample.head];
        self.first = relu(&layer(
            &layers.first,
            &layers.first_bias,
            self.pooled.as_flattened(),
        ));
        self.second = relu(&layer(&layers.second, &layers.second_bias, &self.first));
        let output = |weights| total(&zip(&self.second, weights, |a, b| a * b));
        self.log_odds = output(&layers.value);
        self.swings = [output(&layers.swings[0]), output(&layers.swings[1])];
        let (chance, target) = (
            sigmoid(self.log_odds).clamp(1e-6, 1.0 - 1e-6),
            sample.label.target,
        );
        let value = -f64::from(target * chance.ln() + (1.0 - target) * (1.0 - chance).ln());
        let mut loss = Loss {
            positions: 1,
            value,
            swings: self
                .swing_errors(sample)
                .iter()
                .map(|(error, slope)| f64::from(error * slope))
                .sum(),
            ..Loss::default()
        };

        self.shares.clear();
        if sample.candidates.is_empty() {
            return loss;
        }
        self.taste = bytemuck::must_cast(layer(&layers.policy, &layers.policy_bias, &self.first));
        for place in &sample.candidates {
            let mut terms = ZERO;
            for (seen, taste) in self
                .seen_from(model, place, READING_GATES)
                .iter()
                .zip(&self.taste)
            {
                add_product(&mut terms, seen, taste);
            }
            self.shares.push(total(&terms));
        }
        let top = self.shares.iter().copied().fold(f32::MIN, f32::max);
        loss.hits = u64::from(self.shares[0] == top);
        // The floor keeps shares out of the subnormal range, where arithmetic is slow.
        self.shares
            .iter_mut()
            .for_each(|it| *it = (*it - top).max(-30.0).exp());
        let sum: f32 = self.shares.iter().sum();
        self.shares.iter_mut().for_each(|it| *it /= sum);
        Loss {
            choices: 1,
            policy: -f64::from(self.shares[0].ln()),
            ..loss
        }
    }

    /// By how much each swing is too large, and the slope of its loss.
    #[inline(always)]
    fn swing_errors(&self, sample: &Sample) -> [(f32, f32); 2] {
        if let Some([fall, rise]) = sample.swings {
            return [self.swings[0] - fall, self.swings[1] - rise]
                .map(|error| (error, (SWING_STIFFNESS * error).clamp(-STEEPEST, STEEPEST)));
        }
        let rise = (sample.label.searched - self.log_odds).clamp(-LARGEST_SWING, LARGEST_SWING);
        [self.swings[0] + rise, self.swings[1] - rise]
            .map(|error| (error, BEYOND - f32::from(error < 0.0)))
    }

    #[inline(always)]
    fn fill_maps(&mut self, model: &Model, sample: &Sample) {
        let (maps, mut sums, mut peaks) = (&mut *self.active, [ZERO; 4], [ZERO; 4]);
        for cell in self.cells.drain(..) {
            (maps.points[cell], maps.neighbourhoods[cell]) = (ZERO, ZERO);
        }
        maps.lines.fill(model.rows[BIASES + 1]);
        let embeddings = &model.rows[sample.role * INPUTS..][..INPUTS];
        let mut used = [0_u32; STRIDE + 1];
        for (place, inputs) in &sample.points {
            let (cell, mut sum) = (usize::from(place.cell), ZERO);
            for &input in inputs {
                add(&mut sum, &embeddings[usize::from(input)]);
            }
            let vector = relu(&sum);
            maps.points[cell] = vector;
            add(&mut sums[0], &vector);
            raise(&mut peaks[0], &vector);
            for (line, gate) in place.gates(SENDING_GATES) {
                add_product(&mut maps.lines[line], &vector, &model.rows[gate]);
            }
            used[cell / STRIDE] |= 1 << (cell % STRIDE);
        }
        for row in 1..=sample.size {
            let near = used[row - 1] | used[row] | used[row + 1];
            let columns = set_bits((near | near << 1 | near >> 1) & ((2 << sample.size) - 2));
            self.cells
                .extend(columns.map(|column| row * STRIDE + usize::from(column)));
        }
        for &cell in &self.cells {
            let mut sum = model.rows[BIASES];
            for (ring, gate) in rings(&maps.points, cell).iter().zip(&model.rows[KERNEL..]) {
                add_product(&mut sum, ring, gate);
            }
            maps.neighbourhoods[cell] = relu(&sum);
            add(&mut sums[1], &maps.neighbourhoods[cell]);
            raise(&mut peaks[1], &sum);
        }
        for line in &maps.lines {
            add(&mut sums[2], &relu(line));
            raise(&mut peaks[2], line);
        }
        self.threats.clear();
        for (place, threats) in &sample.threats {
            let [point, around, mut sum] = self.seen_from(model, place, THREAT_LINE_GATES);
            add_product(&mut sum, &point, &model.rows[THREAT_GATES]);
            add_product(&mut sum, &around, &model.rows[THREAT_GATES + 1]);
            for row in threat_rows(threats) {
                add(&mut sum, &model.rows[row]);
            }
            let vector = relu(&sum);
            add(&mut sums[3], &vector);
            raise(&mut peaks[3], &vector);
            self.threats.push(vector);
        }
        for (part, pool) in sums.iter().chain(&peaks).enumerate() {
            self.pooled[part] = zip(pool, pool, |it, _| it * SHARES[part / 4]);
            // The constant keeps an idle channel's mean out of the subnormal range.
            let nearer = |mean: f32, it: f32| mean + (it + 1e-9 - mean) / 256.0;
            self.mean_pooled[part] = zip(&self.mean_pooled[part], &self.pooled[part], nearer);
        }
    }

    /// Its point, its neighbourhood, and its lines through the gates from `first_gate`.
    #[inline(always)]
    fn seen_from(&self, model: &Model, place: &Place, first_gate: usize) -> [Vector; 3] {
        let (maps, cell, mut along) = (&*self.active, usize::from(place.cell), ZERO);
        for (line, gate) in place.gates(first_gate) {
            add_product(&mut along, &maps.lines[line], &model.rows[gate]);
        }
        [maps.points[cell], maps.neighbourhoods[cell], along]
    }
}
