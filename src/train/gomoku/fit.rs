//! Fits the network on all threads.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    factors::factors,
    model::{LARGEST_LAYER_WEIGHT, Layers, Model, ROWS, storage},
    pass::{Loss, Pass},
    samples::{Lesson, Sample},
};
use crate::{
    brains::gomoku::network::{
        inputs::{HEADS, INPUTS},
        weights::{CHANNELS, Weights, weights},
    },
    search::vector,
    train::{
        FitOptions,
        optimiser::{Adam, Factored, add_scaled, flat, schedule},
        progress_bar,
    },
};

const EPOCHS: u32 = 4;
const BATCH: usize = 1024;
/// About this many are made and shuffled at a time, in 250 MB.
const POSITIONS_AT_A_TIME: usize = 60_000;
const ROW_RATE: f32 = 0.006;
const LAYER_RATE: f32 = 0.004;
const DECAY: f32 = 0.02;
/// A thread with less of a batch than this costs more in summing its gradient than it saves.
const SMALLEST_SHARE: usize = 64;

struct Worker {
    pass: Pass,
    gradient: Box<Model>,
}

pub(super) struct Learner {
    pub model: Box<Model>,
    rows: Factored<CHANNELS>,
    adam: Adam,
    workers: Vec<Worker>,
    /// If given, all other rows and the layers stay as they are.
    only_rows: Option<Range<usize>>,
}

impl Learner {
    pub fn new(random: &mut fastrand::Rng) -> Learner {
        let mut noise = |size: f32| size * (2.0 * random.f32() - 1.0);
        let rows = Factored::new(factors(), |it| std::array::from_fn(|_| noise(it.spread())));
        let mut model: Box<Model> = bytemuck::zeroed_box();
        for layers in &mut model.heads {
            for (weights, size) in [
                (flat(&mut layers.first), 0.1),
                (flat(&mut layers.second), 0.25),
                (flat(&mut layers.policy), 0.03),
                (flat(&mut layers.policy_bias), 0.2),
                (flat(&mut layers.value), 0.1),
            ] {
                weights.fill_with(|| noise(size));
            }
            layers.first_bias.fill(0.1);
            layers.second_bias.fill(0.1);
        }
        let worker = |_| Worker {
            pass: Pass::default(),
            gradient: bytemuck::zeroed_box(),
        };
        let mut learner = Learner {
            model,
            rows,
            adam: Adam::new(HEADS * size_of::<Layers>() / size_of::<f32>()),
            workers: (0..rayon::current_num_threads().min(BATCH / SMALLEST_SHARE))
                .map(worker)
                .collect(),
            only_rows: None,
        };
        learner.take_rows();
        learner
    }

    #[inline(always)]
    fn take_rows(&mut self) {
        for index in self.only_rows.clone().unwrap_or(0..ROWS) {
            let (row, new) = (&mut self.model.rows[index], &self.rows.rows[index]);
            let (least, most) = storage(index).1.into_inner();
            for (weight, new) in row.iter_mut().zip(new) {
                *weight = new.clamp(least, most);
            }
        }
    }

    /// The loss of `samples`. If `learns`, the workers gain their gradient.
    fn pass_over(&mut self, samples: &[Sample], learns: bool) -> Loss {
        let (model, share) = (
            &*self.model,
            samples.len().div_ceil(self.workers.len()).max(1),
        );
        let work = |(Worker { pass, gradient }, samples): (&mut Worker, &[Sample])| {
            vector::widest(
                #[inline(always)]
                || {
                    let mut loss = Loss::default();
                    for sample in samples {
                        loss = loss + pass.forward(model, sample);
                        if learns {
                            pass.backward(model, sample, gradient);
                        }
                    }
                    loss
                },
            )
        };
        let shares = self.workers.par_iter_mut().zip(samples.par_chunks(share));
        shares.map(work).reduce(Loss::default, |a, b| a + b)
    }

    fn step(&mut self, pace: f32) {
        vector::widest(
            #[inline(always)]
            || {
                let mut slopes: [Layers; HEADS] = bytemuck::Zeroable::zeroed();
                for Worker { gradient, .. } in &mut self.workers {
                    drain_into(
                        self.rows.gradient.as_flattened_mut(),
                        flat(&mut gradient.rows),
                    );
                    drain_into(flat(&mut slopes), flat(&mut gradient.heads));
                }
                self.step_rows(ROW_RATE * pace);
                if self.only_rows.is_none() {
                    self.step_layers(slopes, LAYER_RATE * pace);
                }
            },
        );
    }

    #[inline(always)]
    fn step_rows(&mut self, rate: f32) {
        // A weight that pushed for ever against its limit would drag its factors' other rows along.
        for (index, (slopes, row)) in self
            .rows
            .gradient
            .iter_mut()
            .zip(&self.model.rows)
            .enumerate()
        {
            let (least, most) = storage(index).1.into_inner();
            for (slope, &weight) in slopes.iter_mut().zip(row) {
                let is_stuck =
                    ((weight <= least) & (*slope > 0.0)) | ((weight >= most) & (*slope < 0.0));
                *slope = if is_stuck { 0.0 } else { *slope };
            }
        }
        self.rows.step(rate, DECAY);
        self.take_rows();
    }

    /// The first layer steps as if its inputs had no mean. They are all positive, so plain steps
    /// would swing each unit as a whole, and many would die.
    #[inline(always)]
    fn step_layers(&mut self, mut slopes: [Layers; HEADS], rate: f32) {
        let (heads, mean) = (&mut self.model.heads, self.workers[0].pass.mean_pooled);
        let shift = |heads: &mut [Layers], way: f32| {
            for layers in heads {
                for (weights, &mean) in layers.first.iter().zip(mean.as_flattened()) {
                    add_scaled(&mut layers.first_bias, weights, way * mean);
                }
            }
        };
        for slopes in &mut slopes {
            for (weights, &mean) in slopes.first.iter_mut().zip(mean.as_flattened()) {
                add_scaled(weights, &slopes.first_bias, -mean);
            }
        }
        shift(heads, 1.0);
        self.adam.step(flat(heads), flat(&mut slopes), rate, DECAY);
        shift(heads, -1.0);
        for weight in flat(heads) {
            *weight = weight.clamp(-LARGEST_LAYER_WEIGHT, LARGEST_LAYER_WEIGHT);
        }
    }
}

#[inline(always)]
fn drain_into(sums: &mut [f32], terms: &mut [f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += std::mem::take(term);
    }
}

fn samples(lessons: &[Lesson]) -> Vec<Sample> {
    lessons.par_iter().flat_map_iter(Lesson::samples).collect()
}

/// Has each sample teach the swings that `model` gives it.
pub(super) fn keep_swings(model: &Model, samples: &mut [Sample]) {
    samples.par_chunks_mut(BATCH).for_each(|samples| {
        vector::widest(
            #[inline(always)]
            || {
                let mut pass = Pass::default();
                for sample in samples {
                    pass.forward(model, sample);
                    sample.swings = Some(pass.swings);
                }
            },
        );
    });
}

fn describe(loss: Loss) -> String {
    let (positions, choices) = (loss.positions.max(1) as f64, loss.choices.max(1) as f64);
    format!(
        "value {:.4}, swings {:.4}, policy {:.4}, first choice {:.1}% on {} positions",
        loss.value / positions,
        loss.swings / positions,
        loss.policy / choices,
        100.0 * loss.hits as f64 / choices,
        loss.positions
    )
}

/// The embeddings that the lessons' rule has to itself, if they share one rule that has some.
fn own_rows(lessons: &[Lesson]) -> Option<Range<usize>> {
    let roles = lessons.first()?.roles();
    let is_own = roles.start > 0 && lessons.iter().all(|it| it.roles() == roles);
    is_own.then(|| roles.start * INPUTS..roles.end * INPUTS)
}

/// `lessons` are those to fit, then those held out.
pub(super) fn fit(lessons: [Vec<Lesson>; 2], options: &FitOptions) -> Box<Weights> {
    let [mut fitted, mut held_out] = lessons;
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut learner = Learner::new(&mut random);
    let positions: usize = fitted.iter().map(Lesson::positions).sum();
    let games_at_a_time = (POSITIONS_AT_A_TIME * fitted.len() / positions.max(1)).max(1);
    random.shuffle(&mut held_out);
    let held_out = samples(&held_out[..held_out.len().min(games_at_a_time)]);
    if options.refine {
        learner.model = Model::of(weights());
        learner.rows.start_from(learner.model.rows.iter().copied());
        // What the rules share would drift away from those that have no games here.
        learner.only_rows = own_rows(&fitted);
        if learner.only_rows.is_some() {
            eprintln!("the games are of one rule, so only its own embeddings are fitted");
        }
        eprintln!(
            "as built in, held out: {}",
            describe(learner.pass_over(&held_out, false))
        );
    }
    let kept = options.keep_swings.then(|| Model::of(weights()));
    let epochs = options.epochs.unwrap_or(EPOCHS);
    let all_games = u64::from(epochs) * fitted.len() as u64;
    let bar = progress_bar(all_games, "network");
    for epoch in 1..=epochs {
        random.shuffle(&mut fitted);
        let mut seen = Loss::default();
        for games in fitted.chunks(games_at_a_time) {
            let mut samples = samples(games);
            if let Some(model) = &kept {
                keep_swings(model, &mut samples);
            }
            random.shuffle(&mut samples);
            let games_a_batch = (games.len() * BATCH) as f32 / samples.len() as f32;
            for (index, batch) in samples.chunks(BATCH).enumerate() {
                seen = seen + learner.pass_over(batch, true);
                let games_done = bar.position() as f32 + index as f32 * games_a_batch;
                learner.step(options.pace * schedule(games_done / all_games as f32));
            }
            bar.inc(games.len() as u64);
        }
        let (seen, unseen) = (
            describe(seen),
            describe(learner.pass_over(&held_out, false)),
        );
        bar.suspend(|| eprintln!("epoch {epoch}: {seen}; held out: {unseen}"));
    }
    bar.finish_and_clear();
    learner.model.quantised()
}
