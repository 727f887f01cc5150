//! Fits the network to the squared error: the rows a position at a time, and the heads by Adam.
//!
//! A head's weight is a smooth curve over the phases, a sum of a few cosine waves, so that what is
//! learned in one phase carries over to the others.

use std::f32::consts::PI;

use bytemuck::Zeroable;

use super::{
    model::{Head, LARGEST_HEAD_WEIGHT, Model},
    samples::Sample,
};
use crate::{
    brains::reversi::{
        network::{OUTPUT_DISCS, PHASES, phase_of},
        patterns::ROWS,
    },
    rules::reversi::bits::SYMMETRIES,
    search::vector,
    train::{
        FitOptions,
        optimiser::{Adam, flat, schedule},
        progress_bar,
    },
};

const DEFAULT_EPOCHS: u32 = 5;
const BATCH: usize = 1024;
const WAVES: usize = 4;
/// Each wave is this much weaker than the slower one before it, and so is learned later.
const WAVE_DECAY: f32 = 0.6;
const HEAD_RATE: f32 = 0.005;
const HEAD_DECAY: f32 = 0.02;
/// The first step of a row that is seldom seen. All steps shrink to nothing by the end.
const ROW_RATE: f32 = 0.05;
/// A row seen more often than this takes smaller steps.
const OFTEN: f32 = 1000.0;
/// The power of its count by which they are smaller.
const SLOWING: f32 = 0.4;
/// How far a pass over the samples shrinks each row, at the full rate.
const ROW_DECAY: f32 = 2.0;
/// Larger errors, in discs, pull no harder than this.
const LARGEST_PULL: f32 = 12.0;
/// One sample in this many is looked at to see how often each row is used.
const COUNTED_ONE_IN: usize = 8;

struct Learner {
    model: Model,
    /// The heads' share of each wave.
    amounts: [Head; WAVES],
    adam: Adam,
    /// For each row, its rate and its decay.
    steps: Vec<[f32; 2]>,
    random: fastrand::Rng,
}

fn wave(phase: usize, number: usize) -> f32 {
    let angle = PI * number as f32 * (phase as f32 + 0.5) / PHASES as f32;
    WAVE_DECAY.powi(number as i32) * angle.cos()
}

#[inline(always)]
fn add_head(sum: &mut Head, mut term: Head, scale: f32) {
    for (sum, term) in flat(sum).iter_mut().zip(flat(&mut term)) {
        *sum += *term * scale;
    }
}

impl Learner {
    fn new(samples: &[Sample], seed: u64) -> Learner {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut noise = |size: f32| size * (2.0 * random.f32() - 1.0);
        let (model, mut amounts) = (Model::new(&mut noise), [Head::zeroed(); WAVES]);
        flat(&mut amounts[0].own).fill_with(|| noise(0.35));
        flat(&mut amounts[0].all).fill_with(|| noise(0.1));
        amounts[0].output.fill_with(|| noise(0.3));
        amounts[0].biases.fill(0.2);
        let mut seen = vec![COUNTED_ONE_IN as f32; ROWS];
        for sample in samples.iter().step_by(COUNTED_ONE_IN) {
            for term in model.terms(sample.discs, random.u8(..SYMMETRIES)) {
                seen[term.row as usize] += COUNTED_ONE_IN as f32;
            }
        }
        let step = |count: f32| {
            [
                ROW_RATE / (1.0 + count / OFTEN).powf(SLOWING),
                ROW_DECAY / count,
            ]
        };
        let mut learner = Learner {
            model,
            amounts,
            adam: Adam::new(size_of::<[Head; WAVES]>() / size_of::<f32>()),
            steps: seen.into_iter().map(step).collect(),
            random,
        };
        learner.compose();
        learner
    }

    #[inline(always)]
    fn compose(&mut self) {
        for (phase, head) in self.model.heads.iter_mut().enumerate() {
            *head = Head::zeroed();
            for (number, &amount) in self.amounts.iter().enumerate() {
                add_head(head, amount, wave(phase, number));
            }
            for weight in flat(head) {
                *weight = weight.clamp(-LARGEST_HEAD_WEIGHT, LARGEST_HEAD_WEIGHT);
            }
        }
    }

    #[inline(always)]
    fn learn(&mut self, batch: &[Sample], pace: f32) {
        let turned = self.model.heads.each_ref().map(Head::turned);
        let mut slopes = [Head::zeroed(); PHASES];
        for sample in batch {
            let terms = (self.model).terms(sample.discs, self.random.u8(..SYMMETRIES));
            let phase = phase_of(sample.discs.empties());
            let pass = self.model.forward(&terms, phase);
            let error = pass.output * OUTPUT_DISCS - sample.margin;
            let pull = error.clamp(-LARGEST_PULL, LARGEST_PULL) / OUTPUT_DISCS;
            let by_sums = Model::backward(&pass, &turned[phase], pull, &mut slopes[phase]);
            for term in terms {
                let [rate, decay] = self.steps[term.row as usize];
                (self.model).step_row(term, &by_sums, rate * pace, decay * pace);
            }
        }
        let mut by_amounts = [Head::zeroed(); WAVES];
        for (number, sum) in by_amounts.iter_mut().enumerate() {
            for (phase, &slopes) in slopes.iter().enumerate() {
                add_head(sum, slopes, wave(phase, number));
            }
        }
        let (amounts, by_amounts) = (flat(&mut self.amounts), flat(&mut by_amounts));
        (self.adam).step(amounts, by_amounts, HEAD_RATE * pace, HEAD_DECAY);
        self.compose();
    }
}

/// The root mean square error in discs: overall, then in each phase from the last.
pub(super) fn describe_error(samples: &[Sample], margin: impl Fn(&Sample) -> f32) -> String {
    let mut phases = [(0.0, 0); PHASES];
    for sample in samples {
        let (squares, count) = &mut phases[phase_of(sample.discs.empties())];
        *squares += f64::from(margin(sample) - sample.margin).powi(2);
        *count += 1;
    }
    let root = |(squares, count): (f64, usize)| (squares / count.max(1) as f64).sqrt();
    let all = root((phases.iter().map(|it| it.0).sum(), samples.len()));
    let each = phases.map(|it| format!("{:.2}", root(it))).join(" ");
    format!("{all:.3} discs (from the end backwards: {each})")
}

pub(super) fn fit(mut samples: Vec<Sample>, held_out: &[Sample], options: &FitOptions) -> Model {
    let epochs = options.epochs.unwrap_or(DEFAULT_EPOCHS);
    let mut learner = Learner::new(&samples, options.seed);
    let batches = samples.len().div_ceil(BATCH) as u64 * u64::from(epochs);
    let bar = progress_bar(batches, "fitting");
    for epoch in 1..=epochs {
        learner.random.shuffle(&mut samples);
        for batch in samples.chunks(BATCH) {
            let pace = schedule(bar.position() as f32 / batches as f32);
            vector::widest(
                #[inline(always)]
                || learner.learn(batch, pace),
            );
            bar.inc(1);
        }
        let model = &learner.model;
        let error = describe_error(held_out, |Sample { discs, .. }| {
            let pass = model.forward(&model.terms(*discs, 0), phase_of(discs.empties()));
            pass.output * OUTPUT_DISCS
        });
        bar.suspend(|| eprintln!("epoch {epoch}: held-out error {error}"));
    }
    bar.finish_and_clear();
    learner.model
}
