//! The layers after the board-wide pools: the value of the position, and the policy of its moves.

use bytemuck::{Pod, Zeroable};

use super::{
    Outlook, PROMISE_SCALE, Ranked,
    accumulator::Accumulator,
    pools::POOLED_FINENESS,
    weights::{CHANNELS, HIDDEN, LAYER_UNIT, Layer, Row, SEEN, UNIT, weights},
};
use crate::brains::{
    gomoku::Field,
    lanes::{Kernel, Lanes},
    network::SCORE_SCALE,
};

/// The policy's own weights are this much finer than activations.
const POLICY_FINENESS: i32 = 4;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Aligned<T>(T);

/// The network as one side to move sees the board.
#[derive(Default)]
pub(super) struct View {
    pub accumulator: Accumulator,
    /// For the accumulator's position.
    hidden: [i16; HIDDEN],
    pub outlook: Outlook,
}

/// Scores the field's position, and gives each of `moves` its promise.
pub(super) struct Look<'a> {
    pub view: &'a mut View,
    pub field: &'a mut Field,
    pub moves: &'a mut [Ranked],
}

impl Kernel for Look<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) -> i32 {
        let Look { view, field, moves } = self;
        if view.accumulator.follow::<L>(field) {
            view.judge::<L>(field);
        }
        if !moves.is_empty() {
            view.rank::<L>(field, moves);
        }
        view.outlook.score()
    }
}

#[inline(always)]
fn products<L: Lanes, const PAIRS: usize, const OUTPUTS: usize>(
    layer: &Layer<PAIRS, OUTPUTS>,
    inputs: &impl Pod,
) -> [i32; OUTPUTS] {
    let mut sums = Aligned([0; OUTPUTS]);
    for (weights, pair) in layer.iter().zip(bytemuck::bytes_of(inputs).as_chunks().0) {
        let pair = L::splat(i32::from_ne_bytes(*pair));
        for (sum, weights) in L::of_mut(&mut sums.0).iter_mut().zip(L::of(weights)) {
            *sum = sum.add_wide(weights.pair_products(pair));
        }
    }
    sums.0
}

/// Adds the biases to products whose inputs were `fineness` times finer than usual, and rectifies.
#[inline(always)]
fn activations(products: [i32; HIDDEN], fineness: i32, biases: &[i32; HIDDEN]) -> [i16; HIDDEN] {
    const ONE: i32 = LAYER_UNIT as i32;
    let mut active = [0; HIDDEN];
    for lane in 0..HIDDEN {
        let sum = (products[lane] >> fineness.ilog2()).wrapping_add(biases[lane] + ONE / 2);
        active[lane] = (sum >> ONE.ilog2()).clamp(0, i16::MAX.into()) as i16;
    }
    active
}

/// One output of the last layer, on the scale of scores.
#[inline(always)]
fn points(inputs: &[i16; HIDDEN], weights: &[i16; HIDDEN]) -> i32 {
    let mut log_odds = 0_i32;
    for (&input, &weight) in inputs.iter().zip(weights) {
        log_odds = log_odds.wrapping_add(i32::from(input) * i32::from(weight));
    }
    log_odds / (UNIT * LAYER_UNIT / SCORE_SCALE) as i32
}

impl View {
    #[inline(always)]
    fn judge<L: Lanes>(&mut self, field: &Field) {
        let weights = weights();
        let head = &weights.heads[field.head()];
        let pooled = self.accumulator.sums.pooled::<L>(weights, field);
        let first = products::<L, _, _>(&head.first, &pooled);
        self.hidden = activations(first, POOLED_FINENESS, &head.first_bias);
        let second = products::<L, _, _>(&head.second, &self.hidden);
        let second = activations(second, 1, &head.second_bias);
        let [fall, rise] = &head.swings;
        let swings = [points(&second, fall), points(&second, rise)];
        self.outlook = Outlook::new(points(&second, &head.value), swings);
    }

    #[inline(always)]
    fn rank<L: Lanes>(&self, field: &Field, moves: &mut [Ranked]) {
        const COARSER: i32 = LAYER_UNIT as i32 / POLICY_FINENESS;
        const A_PROMISE: i32 = (UNIT * UNIT / PROMISE_SCALE) as i32 * POLICY_FINENESS;
        let (weights, sums) = (weights(), &*self.accumulator.sums);
        let head = &weights.heads[field.head()];
        let products = products::<L, _, _>(&head.policy, &self.hidden);
        let mut taste = [Row::zeroed(); 3];
        for lane in 0..SEEN {
            let sum = products[lane].wrapping_add(head.policy_bias[lane]) >> COARSER.ilog2();
            taste[lane / CHANNELS].0[lane % CHANNELS] =
                sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        for ranked in moves {
            let square = ranked.square();
            let mut sum = L::zeroed();
            for part in 0..L::of(&taste[0]).len() {
                let seen = sums.seen_from::<L>(square, &weights.line_gates[1], part);
                for (seen, taste) in seen.iter().zip(&taste) {
                    sum = sum.add_wide(seen.pair_products(L::of(taste)[part]));
                }
            }
            let terms: &[i32] = bytemuck::cast_slice(std::slice::from_ref(&sum));
            let total = terms
                .iter()
                .fold(0_i32, |total, &it| total.wrapping_add(it));
            *ranked = Ranked::new(square, total >> A_PROMISE.ilog2());
        }
    }
}
