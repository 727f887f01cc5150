//! The statistics of a match. Counts always run from the worst result to the best.

mod elo;
mod ratings;
mod sprt;

pub(crate) use elo::Estimate;
pub(crate) use ratings::{Meeting, ratings};
pub(crate) use sprt::{Model, Sprt, SprtState};

use std::f64::consts::LN_10;

/// The normal quantile of a two-sided 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;
/// Elo for one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Normalized Elo for a lead of one standard deviation of a game.
const NELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_LOGIT;

/// The score, from 0 to 1, of result `index` out of `kinds`.
fn score_of(index: usize, kinds: usize) -> f64 {
    index as f64 / (kinds - 1) as f64
}

/// The mean and the variance of the score, given a weight for each result.
fn moments(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        let terms = weights.iter().enumerate();
        let terms = terms.map(|(index, weight)| weight * of(score_of(index, weights.len())));
        terms.sum::<f64>() / total
    };
    let mean = average(&|score| score);
    (mean, average(&|score| (score - mean).powi(2)))
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
