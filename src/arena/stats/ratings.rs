//! Ratings for a field of engines: a Bradley-Terry fit whose mean is 0.

use super::{ELO_PER_LOGIT, Estimate, Z_95, logistic, score_of};

const MOST_STEPS: usize = 100;
const SETTLED: f64 = 1e-9;
/// Keeps the fit solvable when some engines never met the others.
const RIDGE: f64 = 1e-6;

/// The results of one engine against another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meeting {
    pub games: [u64; 3],
    pub pairs: [u64; 5],
}

impl Meeting {
    /// Pairs cancel the luck of the opening, so they are used as soon as there are any.
    pub fn samples(&self) -> &[u64] {
        match self.pairs {
            [0, 0, 0, 0, 0] => &self.games,
            _ => &self.pairs,
        }
    }

    /// The same results, for the opponent.
    pub fn reversed(mut self) -> Meeting {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    /// At an expected score: the points above it, the information, and the variance of those points.
    /// Half a win and half a loss are added, so that a 100% score has a finite rating.
    fn residuals(&self, expected: f64) -> [f64; 3] {
        let samples = self.samples();
        let games_in_a_sample = (samples.len() / 2) as f64;
        let played = samples.iter().enumerate().map(|(index, &count)| {
            (
                count as f64,
                games_in_a_sample,
                score_of(index, samples.len()),
            )
        });
        let mut sums = [0.0; 3];
        for (count, games, score) in played.chain([(0.5, 1.0, 0.0), (0.5, 1.0, 1.0)]) {
            let surplus = games * (score - expected);
            sums[0] += count * surplus;
            sums[1] += count * games * expected * (1.0 - expected);
            sums[2] += count * surplus * surplus;
        }
        sums
    }
}

/// Fits by Newton's method. The intervals come from the spread of the results themselves (the
/// sandwich estimate), so they narrow with draws and pairs as a single pairing's does.
pub(crate) fn ratings(engines: usize, meetings: &[([usize; 2], Meeting)]) -> Vec<Estimate> {
    let mut logits = vec![0.0; engines];
    let mut variances = vec![0.0; engines];
    for _ in 0..MOST_STEPS {
        let mut surpluses = vec![0.0; engines];
        // A constant in every entry pins the mean, which the results leave free.
        let mut information = vec![vec![1.0; engines]; engines];
        let mut spreads = Vec::new();
        for &([a, b], meeting) in meetings {
            let [surplus, weight, spread] = meeting.residuals(logistic(logits[a] - logits[b]));
            for (one, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                surpluses[one] += sign * surplus;
                information[one][one] += weight;
                information[one][other] -= weight;
            }
            spreads.push((a, b, spread));
        }
        let mut longest_step: f64 = 0.0;
        for (engine, row) in invert(information).iter().enumerate() {
            let step: f64 = row.iter().zip(&surpluses).map(|(x, y)| x * y).sum();
            logits[engine] += step;
            longest_step = longest_step.max(step.abs());
            variances[engine] = (spreads.iter())
                .map(|&(a, b, spread)| spread * (row[a] - row[b]).powi(2))
                .sum();
        }
        if longest_step < SETTLED {
            break;
        }
    }
    let rate = |engine: usize| match meetings.iter().any(|(met, _)| met.contains(&engine)) {
        true => Estimate::around(
            ELO_PER_LOGIT * logits[engine],
            ELO_PER_LOGIT * Z_95 * variances[engine].sqrt(),
        ),
        false => Estimate::default(),
    };
    (0..engines).map(rate).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0) + RIDGE;
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            for (entry, above) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * above;
            }
        }
        matrix[index] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(losses: u64, wins: u64) -> Meeting {
        Meeting {
            games: [losses, 0, wins],
            pairs: [0; 5],
        }
    }

    #[test]
    fn consistent_odds_are_recovered() {
        let meetings = [
            ([0, 1], games(10_000, 20_000)),
            ([1, 2], games(10_000, 20_000)),
            ([0, 2], games(10_000, 40_000)),
        ];
        let doubling = ELO_PER_LOGIT * 2_f64.ln();
        for (rating, expected) in ratings(3, &meetings).iter().zip([doubling, 0.0, -doubling]) {
            assert!((rating.elo.unwrap() - expected).abs() < 0.1, "{rating}");
        }
    }

    #[test]
    fn two_engines_share_the_pairings_elo_and_interval() {
        let pairs = [332, 433, 498, 333, 334];
        let first = ratings(
            2,
            &[(
                [0, 1],
                Meeting {
                    games: [0; 3],
                    pairs,
                },
            )],
        )[0];
        assert_eq!(first.to_string(), "-4.3 ± 5.2");
    }

    #[test]
    fn perfect_scores_and_strangers_stay_finite() {
        let meetings = [
            ([0, 1], games(0, 500)),
            ([1, 2], games(0, 500)),
            ([3, 4], games(1, 3)),
        ];
        let rated = ratings(6, &meetings);
        let elo = |engine: usize| rated[engine].elo.unwrap();
        assert!((elo(0) - elo(1) - 1200.0).abs() < 1.0, "{rated:?}");
        assert!((elo(3) - elo(4) - 147.2).abs() < 1.0, "{rated:?}");
        assert_eq!(rated[5].elo, None);
    }
}
