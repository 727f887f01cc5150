//! The trained weights, which `tristone train gomoku` writes in exactly this layout.

use bytemuck::{Pod, Zeroable};

use super::inputs::{HEADS, INPUTS, ROLES, SHAPE_PAIRS, THREATS};
use crate::brains::tunable::trained_weights;

pub(crate) const CHANNELS: usize = 32;
/// The channels of a point, of a neighbourhood and of a line.
pub(crate) const SEEN: usize = 3 * CHANNELS;
/// The sums of those and of the threats' channels over the board, and then their peaks.
pub(crate) const POOLED: usize = 2 * (SEEN + CHANNELS);
pub(crate) const HIDDEN: usize = 32;
/// What a sum over the board is multiplied by, and a peak.
pub(crate) const POOL_SHARE: f32 = 1.0 / 32.0;
pub(crate) const PEAK_SHARE: f32 = 0.5;

/// Embeddings, biases of rows and all activations are stored multiplied by this.
pub(crate) const UNIT: f32 = 256.0;
/// Gates lie between -1 and 1, and are stored multiplied by this.
pub(crate) const GATE_UNIT: f32 = 32768.0;
/// A layer's weights are stored multiplied by this, and its biases by this and [`UNIT`].
pub(crate) const LAYER_UNIT: f32 = 4096.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; CHANNELS]);

/// For each two inputs and each output, the two weights: the order of `pmaddwd`.
pub(crate) type Layer<const PAIRS: usize, const OUTPUTS: usize> = [[[i16; 2]; OUTPUTS]; PAIRS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weights {
    pub embeddings: [[Row; INPUTS]; ROLES],
    /// Where a threat's vector starts: by the mover's threat there, and by the other side's.
    pub threat_embeddings: [[Row; THREATS]; 2],
    /// By both sides' shapes along a line: what a point adds to that line, what a move reads from
    /// it, and what a threat does.
    pub line_gates: [[Row; SHAPE_PAIRS]; 3],
    /// What a threat reads from its point and from its neighbourhood.
    pub threat_gates: [Row; 2],
    /// What a point adds to its own neighbourhood, to those beside it and to those at its corners.
    pub kernel: [Row; 3],
    /// Of neighbourhoods and of lines. Never above 0, so that an empty part of the board adds
    /// nothing and its size does not matter.
    pub biases: [Row; 2],
    pub heads: [Head; HEADS],
}

/// The layers after the board-wide pools.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub first: Layer<{ POOLED / 2 }, HIDDEN>,
    pub first_bias: [i32; HIDDEN],
    pub second: Layer<{ HIDDEN / 2 }, HIDDEN>,
    pub second_bias: [i32; HIDDEN],
    /// Makes the weights of the policy from the first layer, so that they suit the position.
    pub policy: Layer<{ HIDDEN / 2 }, SEEN>,
    pub policy_bias: [i32; SEEN],
    pub value: [i16; HIDDEN],
    /// How far a search may take the value down, and up.
    pub swings: [[i16; HIDDEN]; 2],
}

trained_weights!(weights: Weights = "../weights.bin" or "TRISTONE_GOMOKU_WEIGHTS");
