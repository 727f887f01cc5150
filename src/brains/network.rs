//! The small network that Cheng San Qi evaluates with.
//!
//! Each feature of a position has a row of weights, and the rows are summed. The sum goes
//! through a hidden layer to the log-odds that the side to move wins. The order of the arithmetic
//! is fixed, so the AVX2 and portable builds of it agree to the bit.

use bytemuck::{Pod, Zeroable};

pub(crate) const HIDDEN: usize = 16;
/// The score of odds of e to 1.
pub(crate) const SCORE_SCALE: f32 = 200.0;
pub(crate) const LARGEST_SCORE: i32 = 5000;

/// The layers after a sum of `WIDTH` lanes, a multiple of [`HIDDEN`] and at least twice it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head<const WIDTH: usize> {
    pub hidden: [[f32; HIDDEN]; WIDTH],
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    /// Leads straight from the sum to the result, which carries all that is linear.
    pub direct: [f32; WIDTH],
}

// SAFETY: all fields are floats, and at this width each fills whole cache lines: no padding.
unsafe impl Pod for Head<64> {}

impl<const WIDTH: usize> Head<WIDTH> {
    /// `sum` holds the lanes multiplied by `scale`.
    #[inline(always)]
    pub fn score(&self, sum: &[i16; WIDTH], scale: f32) -> i32 {
        let mut inputs = [0.0; WIDTH];
        for (input, &lane) in inputs.iter_mut().zip(sum) {
            *input = f32::from(lane) * (1.0 / scale);
        }
        ((self.forward(&inputs).1 * SCORE_SCALE) as i32).clamp(-LARGEST_SCORE, LARGEST_SCORE)
    }

    /// The hidden layer's activations, and the log-odds.
    #[inline(always)]
    pub fn forward(&self, inputs: &[f32; WIDTH]) -> ([f32; HIDDEN], f32) {
        let mut active = *inputs;
        active
            .iter_mut()
            .for_each(|input| *input = rectified(*input));
        // Two running sums halve the chain of dependent additions.
        let (mut hidden, mut second) = (self.hidden_bias, [0.0; HIDDEN]);
        // If it sees the count or what follows, the compiler turns a wide layer into narrow vectors.
        let count = std::hint::black_box(WIDTH / 2).min(WIDTH / 2);
        for input in 0..count {
            let other = input + WIDTH / 2;
            for lane in 0..HIDDEN {
                hidden[lane] += active[input] * self.hidden[input][lane];
                second[lane] += active[other] * self.hidden[other][lane];
            }
        }
        (hidden, second) = std::hint::black_box((hidden, second));
        let mut terms = [0.0; HIDDEN];
        for lane in 0..HIDDEN {
            hidden[lane] = rectified(hidden[lane] + second[lane]);
            terms[lane] = hidden[lane] * self.output[lane]
                + inputs[lane] * self.direct[lane]
                + inputs[lane + HIDDEN] * self.direct[lane + HIDDEN];
        }
        for part in 2..WIDTH / HIDDEN {
            for (lane, term) in terms.iter_mut().enumerate() {
                *term += inputs[part * HIDDEN + lane] * self.direct[part * HIDDEN + lane];
            }
        }
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                terms[lane] += terms[lane + half];
            }
        }
        (hidden, terms[0])
    }
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub(crate) fn rectified(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
