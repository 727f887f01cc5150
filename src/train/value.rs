//! Fits an evaluation network, of the width that its game has chosen, to expected results.

use bytemuck::{Pod, Zeroable};

use super::{
    FitOptions, PlayedGame,
    optimiser::{Adam, Factored, add_scaled, flat, schedule},
    progress_bar,
};
use crate::{
    brains::network::{HIDDEN, Head, SCORE_SCALE, rectified},
    rules::{Position, Side},
    search::{Score, vector},
};

/// Enough positions to measure a loss on.
const MOST_MEASURED: usize = 200_000;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.02;
/// A strong pull back to the built-in weights keeps a few new games from being learned by heart.
const REFINING_DECAY: f32 = 2.0;
/// The part of a target that is the game's result. The rest is the search's scores.
const RESULT_SHARE: f32 = 0.15;
/// Each later score counts this much as the one before it.
const LATER_SCORES: f32 = 0.8;

pub(super) trait Sample {
    /// Lists each feature, and how many times the position has it. `random` may turn the board.
    fn list_features(&self, random: &mut fastrand::Rng, features: &mut Vec<(u16, u16)>);

    /// The expected result for the side to move, from 0 to 1.
    fn target(&self) -> f32;
}

pub(super) fn sigmoid(log_odds: f32) -> f32 {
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

struct Learner<const WIDTH: usize> {
    table: Factored<WIDTH>,
    head: Head<WIDTH>,
    head_gradient: Head<WIDTH>,
    head_adam: Adam,
    decay: f32,
    random: fastrand::Rng,
    /// Those of the last sample that was summed.
    features: Vec<(u16, u16)>,
}

impl<const WIDTH: usize> Learner<WIDTH>
where
    Head<WIDTH>: Pod,
{
    fn new<K: Ord>(factors: Vec<Vec<K>>, row_rate: f32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut noise = |size: f32| size * (2.0 * random.f32() - 1.0);
        Learner {
            table: Factored::new(factors, |_| std::array::from_fn(|_| noise(0.05 * row_rate))),
            head: Head {
                hidden: std::array::from_fn(|_| std::array::from_fn(|_| noise(0.3))),
                hidden_bias: [0.1; HIDDEN],
                // An untrained network scores every position 0, which leaves play to the move order.
                output: [0.0; HIDDEN],
                direct: [0.0; WIDTH],
            },
            head_gradient: Head::zeroed(),
            head_adam: Adam::new(size_of::<Head<WIDTH>>() / size_of::<f32>()),
            decay: DECAY,
            random,
            features: Vec::new(),
        }
    }

    #[inline(always)]
    fn sum(&mut self, sample: &impl Sample) -> [f32; WIDTH] {
        self.features.clear();
        sample.list_features(&mut self.random, &mut self.features);
        let mut sum = [0.0; WIDTH];
        for &(feature, count) in &self.features {
            add_scaled(
                &mut sum,
                &self.table.rows[usize::from(feature)],
                count.into(),
            );
        }
        sum
    }

    /// The cross-entropy.
    fn loss(&mut self, samples: &[impl Sample]) -> f64 {
        let samples = &samples[..samples.len().min(MOST_MEASURED)];
        let loss = |sample| {
            let (sum, target) = (self.sum(sample), Sample::target(sample));
            let chance = sigmoid(self.head.forward(&sum).1).clamp(1e-6, 1.0 - 1e-6);
            -f64::from(target * chance.ln() + (1.0 - target) * (1.0 - chance).ln())
        };
        samples.iter().map(loss).sum::<f64>() / samples.len().max(1) as f64
    }

    #[inline(always)]
    fn add_gradient(&mut self, sample: &impl Sample) {
        let inputs = self.sum(sample);
        let (hidden, log_odds) = self.head.forward(&inputs);
        let error = sigmoid(log_odds) - sample.target();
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
            let through = dot(&head.hidden[lane], &hidden_error);
            *slope = error * head.direct[lane] + through * f32::from(inputs[lane] > 0.0);
        }
        for &(feature, count) in &self.features {
            add_scaled(
                &mut self.table.gradient[usize::from(feature)],
                &input_error,
                count.into(),
            );
        }
    }

    fn learn(&mut self, batch: &[impl Sample], share: f32, row_rate: f32) {
        vector::fastest(
            #[inline(always)]
            || {
                for sample in batch {
                    self.add_gradient(sample);
                }
                self.table
                    .step(RATE * share * row_rate, self.decay / row_rate);
            },
        );
        self.head_adam.step(
            flat(&mut self.head),
            flat(&mut self.head_gradient),
            RATE * share,
            0.0,
        );
    }
}

/// Summed by halves, which becomes vector code.
#[inline(always)]
fn dot(left: &[f32; HIDDEN], right: &[f32; HIDDEN]) -> f32 {
    let mut terms = [0.0; HIDDEN / 2];
    for (lane, term) in terms.iter_mut().enumerate() {
        *term = left[lane] * right[lane] + left[lane + HIDDEN / 2] * right[lane + HIDDEN / 2];
    }
    let quarter = |lane: usize| terms[lane] + terms[lane + 4];
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// A row for each feature, and the head.
pub(super) type Weights<const WIDTH: usize> = (Vec<[f32; WIDTH]>, Head<WIDTH>);

/// What a game asks of the fit.
pub(super) struct Design<K, const WIDTH: usize> {
    /// The factors of each feature.
    pub factors: Vec<Vec<K>>,
    /// The size of the first weights and of their steps. The more features a position has, the less.
    pub row_rate: f32,
    /// The largest weight that a row can store.
    pub row_limit: f32,
    pub batch: usize,
    pub epochs: u32,
    pub built_in: Weights<WIDTH>,
}

/// `samples` are those to fit, then those held out.
pub(super) fn fit<K: Ord, const WIDTH: usize>(
    design: Design<K, WIDTH>,
    samples: [Vec<impl Sample>; 2],
    options: &FitOptions,
) -> Weights<WIDTH>
where
    Head<WIDTH>: Pod,
{
    let [mut fitted, held_out] = samples;
    let mut learner = Learner::new(design.factors, design.row_rate, options.seed);
    learner.table.limit = design.row_limit;
    if options.refine {
        let (rows, head) = design.built_in;
        learner.table.start_from(rows.into_iter());
        (learner.head, learner.decay) = (head, REFINING_DECAY);
        let unseen = learner.loss(&held_out);
        eprintln!("evaluation as built in: loss {unseen:.4} held out");
    }
    let epochs = options.epochs.unwrap_or(design.epochs);
    let steps = u64::from(epochs) * fitted.len().div_ceil(design.batch) as u64;
    let bar = progress_bar(steps, "evaluation");
    for epoch in 1..=epochs {
        learner.random.shuffle(&mut fitted);
        for batch in fitted.chunks(design.batch) {
            learner.learn(
                batch,
                options.pace * schedule(bar.position() as f32 / steps as f32),
                design.row_rate,
            );
            bar.inc(1);
        }
        let (seen, unseen) = (learner.loss(&fitted), learner.loss(&held_out));
        let count = fitted.len();
        bar.suspend(|| eprintln!("evaluation epoch {epoch}: loss {seen:.4} on {count} positions, {unseen:.4} held out"));
    }
    bar.finish_and_clear();
    (learner.table.rows, learner.head)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Both;

    impl Sample for Both {
        fn list_features(&self, _: &mut fastrand::Rng, features: &mut Vec<(u16, u16)>) {
            features.extend([(0, 1), (1, 2)]);
        }

        fn target(&self) -> f32 {
            0.9
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        type Net = Learner<64>;
        let mut net = Net::new(vec![vec![0], vec![1]], 10.0, 1);
        net.head.output = std::array::from_fn(|lane| 0.2 - 0.03 * lane as f32);
        net.head.direct = std::array::from_fn(|lane| 0.1 - 0.003 * lane as f32);
        net.add_gradient(&Both);
        let (head, rows) = (
            flat(&mut net.head_gradient).to_vec(),
            net.table.gradient.concat(),
        );
        let mut check = |weights: fn(&mut Net) -> &mut [f32], slopes: Vec<f32>| {
            assert!(slopes.iter().any(|it| it.abs() > 0.05));
            for (index, slope) in slopes.into_iter().enumerate() {
                let [above, below, _] = [1e-3, -2e-3, 1e-3].map(|step| {
                    weights(&mut net)[index] += step;
                    net.loss(&[Both])
                });
                let measured = (above - below) / 2e-3;
                assert!((measured - f64::from(slope)).abs() < 2e-3, "{index}");
            }
        };
        check(|it| flat(&mut it.head), head);
        check(|it| it.table.rows.as_flattened_mut(), rows);
    }
}
