//! The network's weights as floats, and their way to and from the integers that the engine uses.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::brains::gomoku::network::{
    inputs::{INPUTS, ROLES, SHAPE_PAIRS},
    weights::{CHANNELS, GATE_UNIT, HIDDEN, LAYER_UNIT, Layer, POOLED, Row, UNIT, Weights},
};

pub(super) type Vector = [f32; CHANNELS];

/// The rows are those of [`Weights`], in order. The embeddings come first.
pub(super) const SENDING_GATES: usize = ROLES * INPUTS;
pub(super) const READING_GATES: usize = SENDING_GATES + SHAPE_PAIRS;
pub(super) const KERNEL: usize = READING_GATES + SHAPE_PAIRS;
pub(super) const BIASES: usize = KERNEL + 3;
pub(super) const ROWS: usize = BIASES + 2;

/// Ten embeddings of this size still sum within 16 bits.
const LARGEST_EMBEDDING: f32 = 12.0;
pub(super) const LARGEST_LAYER_WEIGHT: f32 = i16::MAX as f32 / LAYER_UNIT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub rows: [Vector; ROWS],
    pub layers: Layers,
}

/// Each layer's weights are by input, then by output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layers {
    pub first: [[f32; HIDDEN]; POOLED],
    pub first_bias: [f32; HIDDEN],
    pub second: [[f32; HIDDEN]; HIDDEN],
    pub second_bias: [f32; HIDDEN],
    pub policy: [[f32; POOLED]; HIDDEN],
    pub policy_bias: [f32; POOLED],
    pub value: [f32; HIDDEN],
}

/// What a row's weights are stored multiplied by, and the values that they may have.
pub(super) fn storage(row: usize) -> (f32, RangeInclusive<f32>) {
    const LARGEST_GATE: f32 = i16::MAX as f32 / GATE_UNIT;
    match row {
        ..SENDING_GATES => (UNIT, -LARGEST_EMBEDDING..=LARGEST_EMBEDDING),
        SENDING_GATES..BIASES => (GATE_UNIT, -LARGEST_GATE..=LARGEST_GATE),
        _ => (UNIT, -LARGEST_EMBEDDING..=0.0),
    }
}

/// Calls `visit` with each float, the integer that stores it, and the ratio of the two.
fn pair_up(
    model: &mut Model,
    weights: &mut Weights,
    mut visit: impl FnMut(&mut f32, &mut i32, f32),
) {
    let Layers {
        first,
        first_bias,
        second,
        second_bias,
        policy,
        policy_bias,
        value,
    } = &mut model.layers;
    let biases = [
        (&mut first_bias[..], &mut weights.first_bias[..]),
        (second_bias, &mut weights.second_bias),
        (policy_bias, &mut weights.policy_bias),
    ];
    for (float, stored) in biases.into_iter().flat_map(|(a, b)| a.iter_mut().zip(b)) {
        visit(float, stored, UNIT * LAYER_UNIT);
    }
    let mut visit = |float: &mut f32, stored: &mut i16, unit: f32| {
        let mut wide = i32::from(*stored);
        visit(float, &mut wide, unit);
        *stored = wide as i16;
    };
    pair_up_layer(first, &mut weights.first, &mut visit);
    pair_up_layer(second, &mut weights.second, &mut visit);
    pair_up_layer(policy, &mut weights.policy, &mut visit);
    for (float, stored) in value.iter_mut().zip(&mut weights.value) {
        visit(float, stored, LAYER_UNIT);
    }
    let rows: &mut [Row] = bytemuck::cast_slice_mut(std::slice::from_mut(weights));
    for (index, (floats, row)) in model.rows.iter_mut().zip(rows).enumerate() {
        for (float, stored) in floats.iter_mut().zip(&mut row.0) {
            visit(float, stored, storage(index).0);
        }
    }
}

fn pair_up_layer<const PAIRS: usize, const OUTPUTS: usize>(
    floats: &mut [[f32; OUTPUTS]],
    layer: &mut Layer<PAIRS, OUTPUTS>,
    visit: &mut impl FnMut(&mut f32, &mut i16, f32),
) {
    for (input, floats) in floats.iter_mut().enumerate() {
        for (float, stored) in floats.iter_mut().zip(&mut layer[input / 2]) {
            visit(float, &mut stored[input % 2], LAYER_UNIT);
        }
    }
}

impl Model {
    pub fn of(weights: &Weights) -> Box<Model> {
        let (mut model, mut copy) = (bytemuck::zeroed_box(), bytemuck::zeroed_box::<Weights>());
        bytemuck::bytes_of_mut(&mut *copy).copy_from_slice(bytemuck::bytes_of(weights));
        pair_up(&mut model, &mut copy, |float, stored, unit| {
            *float = *stored as f32 / unit
        });
        model
    }

    pub fn quantised(&mut self) -> Box<Weights> {
        let mut weights = bytemuck::zeroed_box();
        pair_up(self, &mut weights, |float, stored, unit| {
            *stored = (*float * unit).round() as i32
        });
        weights
    }
}
