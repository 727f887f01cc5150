//! Fits the evaluation network to the scores and results of self-play.

use bytemuck::Zeroable;

use super::{
    FitOptions, PlayedGame,
    optimiser::{Adam, Factored, add_scaled, schedule},
    progress_bar,
};
use crate::{
    brains::network::{HIDDEN, Head, ROW_SCALE, Row, SCORE_SCALE, WIDTH, rectified},
    rules::{Position, Side},
    search::{Score, vector},
};

const BATCH: usize = 2048;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.02;
/// A strong pull back to the built-in weights keeps a few new games from being learned by heart.
const REFINING_DECAY: f32 = 2.0;
/// The part of a target that is the game's result. The rest is the search's scores.
const RESULT_SHARE: f32 = 0.15;
/// Each later score counts this much as the one before it.
const LATER_SCORES: f32 = 0.8;

pub(super) struct Sample {
    /// Each feature, and how many times the position has it.
    pub features: Box<[(u16, u16)]>,
    /// The expected result for the side to move, from 0 to 1.
    pub target: f32,
}

fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The target of each searched position. `movers` are their sides, and `end` is the last position.
pub(super) fn targets(game: &PlayedGame, movers: &[Side], end: &Position) -> Vec<f32> {
    let for_side = |side: Side, chance: f32| {
        if side == Side::P1 {
            chance
        } else {
            1.0 - chance
        }
    };
    let chance = |(&side, score): (&Side, &Score)| match *score {
        Score::Estimate(score) | Score::Exact(score) => {
            for_side(side, sigmoid(score as f32 / SCORE_SCALE))
        }
        Score::Mate(plies) => for_side(side, f32::from(plies > 0)),
    };
    let mut chances: Vec<f32> = movers.iter().zip(&game.scores).map(chance).collect();
    let result = match end.outcome() {
        Some(outcome) => outcome.winner.map_or(0.5, |winner| for_side(winner, 1.0)),
        None => chances.last().copied().unwrap_or(0.5),
    };
    let mut later = result;
    for (chance, &side) in chances.iter_mut().zip(movers).rev() {
        later = *chance + LATER_SCORES * (later - *chance);
        *chance = for_side(side, later + RESULT_SHARE * (result - later));
    }
    chances
}

struct Learner {
    table: Factored<WIDTH>,
    head: Head,
    head_gradient: Head,
    head_adam: Adam,
    decay: f32,
}

impl Learner {
    #[inline(always)]
    fn sum(&self, sample: &Sample) -> [f32; WIDTH] {
        let mut sum = [0.0; WIDTH];
        for &(feature, count) in &sample.features {
            add_scaled(
                &mut sum,
                &self.table.rows[usize::from(feature)],
                count.into(),
            );
        }
        sum
    }

    /// The cross-entropy.
    fn loss(&self, samples: &[Sample]) -> f64 {
        let loss = |sample: &Sample| {
            let chance = sigmoid(self.head.forward(&self.sum(sample)).1).clamp(1e-6, 1.0 - 1e-6);
            -f64::from(sample.target * chance.ln() + (1.0 - sample.target) * (1.0 - chance).ln())
        };
        samples.iter().map(loss).sum::<f64>() / samples.len().max(1) as f64
    }

    #[inline(always)]
    fn add_gradient(&mut self, sample: &Sample) {
        let inputs = self.sum(sample);
        let (hidden, log_odds) = self.head.forward(&inputs);
        let error = sigmoid(log_odds) - sample.target;
        let (head, gradient) = (&self.head, &mut self.head_gradient);
        let hidden_error: [f32; HIDDEN] = std::array::from_fn(|lane| {
            if hidden[lane] > 0.0 {
                error * head.output[lane]
            } else {
                0.0
            }
        });
        add_scaled(&mut gradient.output, &hidden, error);
        add_scaled(&mut gradient.direct, &inputs, error);
        add_scaled(&mut gradient.hidden_bias, &hidden_error, 1.0);
        let mut input_error = [0.0; WIDTH];
        for (lane, slope) in input_error.iter_mut().enumerate() {
            add_scaled(
                &mut gradient.hidden[lane],
                &hidden_error,
                rectified(inputs[lane]),
            );
            let through: f32 = head.hidden[lane]
                .iter()
                .zip(&hidden_error)
                .map(|(a, b)| a * b)
                .sum();
            *slope = error * head.direct[lane] + if inputs[lane] > 0.0 { through } else { 0.0 };
        }
        for &(feature, count) in &sample.features {
            add_scaled(
                &mut self.table.gradient[usize::from(feature)],
                &input_error,
                count.into(),
            );
        }
    }

    fn learn(&mut self, batch: &[Sample], share: f32, row_rate: f32) {
        vector::fastest(
            #[inline(always)]
            || {
                for sample in batch {
                    self.add_gradient(sample);
                }
            },
        );
        self.table
            .step(RATE * share * row_rate, self.decay / row_rate);
        fn flat(head: &mut Head) -> &mut [f32] {
            bytemuck::cast_slice_mut(std::slice::from_mut(head))
        }
        self.head_adam.step(
            flat(&mut self.head),
            flat(&mut self.head_gradient),
            RATE * share,
            0.0,
        );
    }
}

/// What a game asks of the fit.
pub(super) struct Design<K> {
    /// The factors of each feature.
    pub factors: Vec<Vec<K>>,
    /// The size of the first weights and of their steps. The more features a position has, the less.
    pub row_rate: f32,
    pub epochs: u32,
    /// The rows and the head that are built in.
    pub built_in: (Vec<Row>, Head),
}

/// Returns a row for each feature, and the head. `samples` are those to fit, then those held out.
pub(super) fn fit<K: Ord>(
    design: Design<K>,
    samples: [Vec<Sample>; 2],
    options: &FitOptions,
) -> (Vec<Row>, Head) {
    let [mut fitted, held_out] = samples;
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut noise = |size: f32| size * (2.0 * random.f32() - 1.0);
    let mut learner = Learner {
        table: Factored::new(design.factors, |_| {
            std::array::from_fn(|_| noise(0.05 * design.row_rate))
        }),
        head: Head {
            hidden: std::array::from_fn(|_| std::array::from_fn(|_| noise(0.3))),
            hidden_bias: [0.1; HIDDEN],
            // An untrained network scores every position 0, which leaves play to the move order.
            output: [0.0; HIDDEN],
            direct: [0.0; WIDTH],
        },
        head_gradient: Head::zeroed(),
        head_adam: Adam::new(size_of::<Head>() / size_of::<f32>()),
        decay: if options.refine {
            REFINING_DECAY
        } else {
            DECAY
        },
    };
    if options.refine {
        let (rows, head) = design.built_in;
        let unscaled = |row: &Row| row.0.map(|weight| f32::from(weight) / ROW_SCALE);
        learner.table.start_from(rows.iter().map(unscaled));
        learner.head = head;
        let unseen = learner.loss(&held_out);
        eprintln!("evaluation as built in: loss {unseen:.4} held out");
    }
    let epochs = options.epochs.unwrap_or(design.epochs);
    let steps = u64::from(epochs) * fitted.len().div_ceil(BATCH) as u64;
    let bar = progress_bar(steps, "evaluation");
    for epoch in 1..=epochs {
        random.shuffle(&mut fitted);
        for batch in fitted.chunks(BATCH) {
            learner.learn(
                batch,
                options.pace() * schedule(bar.position() as f32 / steps as f32),
                design.row_rate,
            );
            bar.inc(1);
        }
        let (seen, unseen) = (
            learner.loss(&fitted[..held_out.len().min(fitted.len())]),
            learner.loss(&held_out),
        );
        let count = fitted.len();
        bar.suspend(|| eprintln!("evaluation epoch {epoch}: loss {seen:.4} on {count} positions, {unseen:.4} held out"));
    }
    bar.finish_and_clear();
    let quantised = |row: &[f32; WIDTH]| Row(row.map(|weight| (weight * ROW_SCALE).round() as i16));
    (
        learner.table.rows.iter().map(quantised).collect(),
        learner.head,
    )
}
