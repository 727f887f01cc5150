//! Fits the pattern weights by stochastic gradient descent on the squared error.
//!
//! Each weight is a smooth curve over the phases, a sum of a few cosine waves, so that what is
//! learned about a rare pattern in one phase carries over to the others.

use std::{array, f32::consts::PI};

use rayon::prelude::*;

use super::samples::Sample;
use crate::{
    brains::reversi::{
        evaluation::{PHASES, WEIGHT_STEPS_A_DISC, phase_of, terms_of},
        patterns::{PHASE_SIZE, SHAPES, SYMMETRIES, TERMS, on_first_ply, table_start, transformed},
    },
    train::{FitOptions, progress_bar},
};

const DEFAULT_EPOCHS: u32 = 5;
const WAVES: usize = 8;
/// Each wave is this much weaker than the slower one before it, and so is learned later.
const WAVE_DECAY: f32 = 0.65;
/// The first step of a weight that is seldom seen. All steps shrink to nothing by the end.
const RATE: f32 = 0.016;
/// A weight seen more often than this takes smaller steps.
const OFTEN: f32 = 1000.0;
/// The power of its count by which they are smaller.
const SLOWING: f32 = 0.4;
/// Larger errors, in discs, pull no harder than this.
const LARGEST_PULL: f32 = 12.0;
/// The samples whose terms are found together, on all threads.
const BATCH: usize = 2048;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Curve([f32; WAVES]);

impl Curve {
    fn add(&mut self, other: &Curve, times: f32) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own += other * times;
        }
    }

    fn at(&self, waves: &Curve) -> f32 {
        self.0
            .iter()
            .zip(waves.0)
            .map(|(amount, wave)| amount * wave)
            .sum()
    }
}

struct Model {
    /// For each place in a phase, the two curves that its weight is the sum of.
    curve_of: Vec<[u32; 2]>,
    curves: Vec<Curve>,
    /// The height of each wave in each phase.
    waves: [Curve; PHASES],
}

impl Model {
    fn new() -> Model {
        let wave = |phase: usize, number: usize| {
            let angle = PI * number as f32 * (phase as f32 + 0.5) / PHASES as f32;
            WAVE_DECAY.powi(number as i32) * angle.cos()
        };
        Model {
            curve_of: sharing(),
            curves: vec![Curve::default(); 2 * PHASE_SIZE],
            waves: array::from_fn(|phase| Curve(array::from_fn(|number| wave(phase, number)))),
        }
    }

    fn curves_of(&self, sample: &Sample) -> [[u32; 2]; TERMS] {
        terms_of(sample.discs).map(|term| self.curve_of[term as usize])
    }

    fn error(&self, sample: &Sample, curves: &[[u32; 2]; TERMS]) -> f32 {
        let mut sum = Curve::default();
        for &curve in curves.as_flattened() {
            sum.add(&self.curves[curve as usize], 1.0);
        }
        sample.margin - sum.at(&self.waves[phase_of(sample.discs)])
    }

    fn rates(&self, samples: &[Sample]) -> Vec<f32> {
        let mut seen = vec![0u32; 2 * PHASE_SIZE];
        for curve in samples
            .iter()
            .flat_map(|sample| self.curves_of(sample))
            .flatten()
        {
            seen[curve as usize] += 1;
        }
        let rate = |count: u32| RATE / (1.0 + count as f32 / OFTEN).powf(SLOWING);
        seen.into_iter().map(rate).collect()
    }

    fn learn(&mut self, batch: &[Sample], rates: &[f32], pace: f32) {
        let curves: Vec<_> = batch
            .par_iter()
            .map(|sample| self.curves_of(sample))
            .collect();
        for (sample, curves) in batch.iter().zip(&curves) {
            let pull = pace
                * self
                    .error(sample, curves)
                    .clamp(-LARGEST_PULL, LARGEST_PULL);
            let waves = self.waves[phase_of(sample.discs)];
            for &curve in curves.as_flattened() {
                self.curves[curve as usize].add(&waves, pull * rates[curve as usize]);
            }
        }
    }

    /// The root mean square error in discs: overall, then in each phase from the last.
    fn describe_error(&self, samples: &[Sample]) -> String {
        let mut phases = [(0.0, 0); PHASES];
        for sample in samples {
            let (squares, count) = &mut phases[phase_of(sample.discs)];
            *squares += f64::from(self.error(sample, &self.curves_of(sample))).powi(2);
            *count += 1;
        }
        let root = |(squares, count): (f64, usize)| (squares / count.max(1) as f64).sqrt();
        let all = root((phases.iter().map(|it| it.0).sum(), samples.len()));
        let each: Vec<_> = phases
            .iter()
            .map(|&it| format!("{:.2}", root(it)))
            .collect();
        format!(
            "{all:.3} discs (from the end backwards: {})",
            each.join(" ")
        )
    }

    fn bytes(&self) -> Vec<u8> {
        let phase = |waves| {
            self.curve_of.iter().map(move |curves| {
                let discs: f32 = curves
                    .iter()
                    .map(|&curve| self.curves[curve as usize].at(waves))
                    .sum();
                (discs * WEIGHT_STEPS_A_DISC as f32).round() as i8 as u8
            })
        };
        self.waves.iter().flat_map(phase).collect()
    }
}

/// The squares of each shape that matter most. Patterns that agree on them share a curve.
const CORES: [&[u8]; SHAPES.len()] = [
    &[0, 1, 2, 3, 4, 5, 6, 7],
    &[2, 3, 4, 5, 10, 11, 12, 13],
    &[0, 1, 2, 3, 8, 9, 10],
    &[0, 1, 2, 8, 9, 16],
    &[0, 1, 8, 9, 18],
    &[9, 10, 11, 12, 13, 14],
    &[17, 18, 19, 20, 21, 22],
    &[25, 26, 27, 28, 29, 30],
    &[9, 18, 27, 36, 45, 54],
    &[10, 19, 28, 37, 46],
    &[11, 20, 29, 38],
    &[12, 21, 30],
];

/// For each place in a phase, a curve shared with its mirror image, and one shared with all the
/// patterns that have its core. The second gives a pattern that was never seen a sensible weight.
fn sharing() -> Vec<[u32; 2]> {
    let classes = mirror_classes();
    let mut cores: Vec<usize> = (0..PHASE_SIZE).collect();
    for (shape, squares) in SHAPES.into_iter().enumerate() {
        let start = table_start(shape);
        for (index, core) in cores[start..table_start(shape + 1)].iter_mut().enumerate() {
            let outside = (0..)
                .zip(squares)
                .filter(|(_, square)| !CORES[shape].contains(square));
            *core -= outside
                .map(|(place, _)| index / 3usize.pow(place) % 3 * 3usize.pow(place))
                .sum::<usize>();
        }
    }
    for (place, core) in cores.iter_mut().enumerate().skip(table_start(SHAPES.len())) {
        *core = on_first_ply(place);
    }
    classes
        .iter()
        .zip(cores)
        .map(|(&class, core)| [class, PHASE_SIZE as u32 + classes[core]])
        .collect()
}

/// For each place in a phase, the first place that holds the same pattern or its mirror image.
fn mirror_classes() -> Vec<u32> {
    let mut classes: Vec<u32> = (0..PHASE_SIZE as u32).collect();
    for (shape, squares) in SHAPES.into_iter().enumerate() {
        let (start, end) = (table_start(shape), table_start(shape + 1));
        for symmetry in 1..SYMMETRIES {
            let place_of = |&square| {
                squares
                    .iter()
                    .position(|&it| it == transformed(square, symmetry))
            };
            let Some(places) = squares.iter().map(place_of).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for (index, class) in classes[start..end].iter_mut().enumerate() {
                let digit = |place: usize| index / 3usize.pow(place as u32) % 3;
                let moved = places
                    .iter()
                    .enumerate()
                    .map(|(from, &to)| digit(from) * 3usize.pow(to as u32));
                *class = (*class).min((start + moved.sum::<usize>()) as u32);
            }
        }
    }
    classes
}

/// The weights of every phase, as the evaluation reads them.
pub(super) fn fit(mut samples: Vec<Sample>, held_out: &[Sample], options: &FitOptions) -> Vec<u8> {
    let epochs = options.epochs.unwrap_or(DEFAULT_EPOCHS);
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut model = Model::new();
    let rates = model.rates(&samples);
    let batches = samples.len().div_ceil(BATCH) as u64 * u64::from(epochs);
    let bar = progress_bar(batches, "fitting");
    eprintln!(
        "{} positions, and {} held out",
        samples.len(),
        held_out.len()
    );
    for epoch in 1..=epochs {
        random.shuffle(&mut samples);
        for batch in samples.chunks(BATCH) {
            model.learn(batch, &rates, 1.0 - bar.position() as f32 / batches as f32);
            bar.inc(1);
        }
        if !held_out.is_empty() {
            let error = model.describe_error(held_out);
            bar.suspend(|| eprintln!("epoch {epoch}: held-out error {error}"));
        }
    }
    bar.finish_and_clear();
    model.bytes()
}
