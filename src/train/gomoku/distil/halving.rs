//! The root of the teacher's search: a few moves are drawn, and the worse half is dropped in rounds.

use super::tree::Node;
use crate::{rules::gomoku::Square, train::gomoku::detour::gumbel};

/// How many moves each round keeps, and how often it visits each.
const ROUNDS: [(usize, usize); 3] = [(8, 1), (4, 2), (2, 4)];
/// What a move's log-odds of winning count for, beside the log of its prior.
const VALUE_WEIGHT: f32 = 4.0;
/// What that log counts for in the target. With 1, equal moves would drift apart for ever.
const PRIOR_WEIGHT: f32 = 0.85;

fn log_odds(value: f32) -> f32 {
    2.0 * value.atanh()
}

pub(super) struct Halving {
    /// The edges that are still in the running, each with the noisy log of its prior.
    rivals: Vec<(usize, f32)>,
    /// Multiplies the visits.
    effort: usize,
    rounds_begun: usize,
    visits_left: usize,
}

impl Halving {
    pub fn new(root: &Node, effort: usize, random: &mut fastrand::Rng) -> Halving {
        let noisy = root.edges.iter().map(|it| it.prior.ln() + gumbel(random));
        Halving {
            rivals: noisy.enumerate().collect(),
            effort,
            rounds_begun: 0,
            visits_left: 0,
        }
    }

    /// The edge to visit next, or `None` once the move is chosen.
    pub fn next(&mut self, root: &Node) -> Option<usize> {
        if self.visits_left == 0 {
            let weight = if self.rounds_begun == 0 {
                0.0
            } else {
                VALUE_WEIGHT
            };
            let merit = |&(edge, noisy): &(usize, f32)| {
                noisy + weight * root.edges[edge].value().map_or(0.0, log_odds)
            };
            self.rivals.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
            let (kept, visits) = ROUNDS.get(self.rounds_begun)?;
            self.rivals.truncate(*kept);
            self.rounds_begun += 1;
            self.visits_left = self.effort * visits * self.rivals.len();
        }
        self.visits_left -= 1;
        Some(self.rivals[self.visits_left % self.rivals.len()].0)
    }

    pub fn choice(&self) -> usize {
        self.rivals[0].0
    }
}

/// The priors as the search corrects them, and the value of playing by those.
pub(super) fn verdict(root: &Node) -> (Vec<(Square, f32)>, f32) {
    let merit =
        |prior: f32, value: f32| VALUE_WEIGHT * log_odds(value) + (PRIOR_WEIGHT - 1.0) * prior.ln();
    let tried = || {
        root.edges
            .iter()
            .filter_map(|it| Some((it.prior, it.value()?)))
    };
    // An untried move is taken to be as good as the tried ones are on the whole.
    let usual = mean(tried().map(|(prior, value)| (prior, merit(prior, value))));
    let corrected = |prior: f32, value: f32| prior * (merit(prior, value) - usual).exp();
    let mut chances = Vec::with_capacity(root.edges.len());
    for edge in &root.edges {
        let odds = edge
            .value()
            .map_or(edge.prior, |it| corrected(edge.prior, it));
        chances.push((edge.square, odds));
    }
    let total: f32 = chances.iter().map(|it| it.1).sum();
    chances.iter_mut().for_each(|it| it.1 /= total);
    let value = mean(tried().map(|(prior, value)| (corrected(prior, value), value)));
    (chances, value)
}

fn mean(weighted: impl Iterator<Item = (f32, f32)>) -> f32 {
    let add = |(total, sum), (weight, term): (f32, f32)| (total + weight, sum + weight * term);
    let (total, sum) = weighted.fold((0.0, 0.0), add);
    sum / total
}
