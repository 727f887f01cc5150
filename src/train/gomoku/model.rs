//! The network's weights as floats, and their way to and from the integers that the engine uses.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::brains::gomoku::network::{
    inputs::{HEADS, INPUTS, ROLES, SHAPE_PAIRS, THREATS},
    weights::{
        CHANNELS, GATE_UNIT, HIDDEN, Head, LAYER_UNIT, Layer, POOLED, Row, SEEN, UNIT, Weights,
    },
};

pub(super) type Vector = [f32; CHANNELS];

/// The rows are those of [`Weights`], in order. The embeddings come first.
pub(super) const THREAT_EMBEDDINGS: usize = ROLES * INPUTS;
pub(super) const SENDING_GATES: usize = THREAT_EMBEDDINGS + 2 * THREATS;
pub(super) const READING_GATES: usize = SENDING_GATES + SHAPE_PAIRS;
pub(super) const THREAT_LINE_GATES: usize = READING_GATES + SHAPE_PAIRS;
pub(super) const THREAT_GATES: usize = THREAT_LINE_GATES + SHAPE_PAIRS;
pub(super) const KERNEL: usize = THREAT_GATES + 2;
pub(super) const BIASES: usize = KERNEL + 3;
pub(super) const ROWS: usize = BIASES + 2;

/// Ten embeddings of this size still sum within 16 bits.
const LARGEST_EMBEDDING: f32 = 12.0;
pub(super) const LARGEST_LAYER_WEIGHT: f32 = i16::MAX as f32 / LAYER_UNIT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub rows: [Vector; ROWS],
    pub heads: [Layers; HEADS],
}

/// Each layer's weights are by input, then by output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layers {
    pub first: [[f32; HIDDEN]; POOLED],
    pub first_bias: [f32; HIDDEN],
    pub second: [[f32; HIDDEN]; HIDDEN],
    pub second_bias: [f32; HIDDEN],
    pub policy: [[f32; SEEN]; HIDDEN],
    pub policy_bias: [f32; SEEN],
    pub value: [f32; HIDDEN],
    pub swings: [[f32; HIDDEN]; 2],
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

/// Is called with each float, the integer that stores it, and the ratio of the two.
trait Visit: FnMut(&mut f32, &mut i32, f32) {}

impl<T: FnMut(&mut f32, &mut i32, f32)> Visit for T {}

fn pair_up(model: &mut Model, weights: &mut Weights, mut visit: impl Visit) {
    for (layers, head) in model.heads.iter_mut().zip(&mut weights.heads) {
        pair_up_head(layers, head, &mut visit);
    }
    let rows: &mut [Row] = bytemuck::cast_slice_mut(std::slice::from_mut(weights));
    for (index, (floats, row)) in model.rows.iter_mut().zip(rows).enumerate() {
        pair_up_short(
            floats.iter_mut().zip(&mut row.0),
            storage(index).0,
            &mut visit,
        );
    }
}

fn pair_up_head(layers: &mut Layers, head: &mut Head, visit: &mut impl Visit) {
    let Layers {
        first,
        first_bias,
        second,
        second_bias,
        policy,
        policy_bias,
        value,
        swings,
    } = layers;
    let biases = [
        (&mut first_bias[..], &mut head.first_bias[..]),
        (second_bias, &mut head.second_bias),
        (policy_bias, &mut head.policy_bias),
    ];
    for (float, stored) in biases.into_iter().flat_map(|(a, b)| a.iter_mut().zip(b)) {
        visit(float, stored, UNIT * LAYER_UNIT);
    }
    pair_up_layer(first, &mut head.first, visit);
    pair_up_layer(second, &mut head.second, visit);
    pair_up_layer(policy, &mut head.policy, visit);
    pair_up_short(value.iter_mut().zip(&mut head.value), LAYER_UNIT, visit);
    for (floats, stored) in swings.iter_mut().zip(&mut head.swings) {
        pair_up_short(floats.iter_mut().zip(stored), LAYER_UNIT, visit);
    }
}

fn pair_up_layer<const PAIRS: usize, const OUTPUTS: usize>(
    floats: &mut [[f32; OUTPUTS]],
    layer: &mut Layer<PAIRS, OUTPUTS>,
    visit: &mut impl Visit,
) {
    for (input, floats) in floats.iter_mut().enumerate() {
        let stored = layer[input / 2].iter_mut().map(|it| &mut it[input % 2]);
        pair_up_short(floats.iter_mut().zip(stored), LAYER_UNIT, visit);
    }
}

fn pair_up_short<'a>(
    pairs: impl Iterator<Item = (&'a mut f32, &'a mut i16)>,
    unit: f32,
    visit: &mut impl Visit,
) {
    for (float, stored) in pairs {
        let mut wide = i32::from(*stored);
        visit(float, &mut wide, unit);
        *stored = wide as i16;
    }
}

impl Model {
    pub fn of(weights: &Weights) -> Box<Model> {
        let (mut model, mut copy) = (bytemuck::zeroed_box(), bytemuck::zeroed_box::<Weights>());
        bytemuck::bytes_of_mut(&mut *copy).copy_from_slice(bytemuck::bytes_of(weights));
        pair_up(
            &mut model,
            &mut copy,
            |float: &mut f32, stored: &mut i32, unit| *float = *stored as f32 / unit,
        );
        model
    }

    pub fn quantised(&mut self) -> Box<Weights> {
        let mut weights = bytemuck::zeroed_box();
        pair_up(
            self,
            &mut weights,
            |float: &mut f32, stored: &mut i32, unit| *stored = (*float * unit).round() as i32,
        );
        weights
    }
}
