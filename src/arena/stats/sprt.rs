//! The sequential probability ratio test on pair results, after Michel Van den Bergh's
//! generalized SPRT: each hypothesis stands for its most likely distribution of results.

use std::{array, f64::consts::SQRT_2, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{ELO_PER_LOGIT, NELO_PER_DEVIATION, logistic, moments, score_of};

/// The chance of either wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// Stands in for a count of 0, since a hypothesis may need a result that has not been seen.
const UNSEEN: f64 = 1e-3;
const WIDEST_BOUND: f64 = 200.0;

type Distribution = [f64; 5];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Model {
    #[default]
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub verdict: Option<Verdict>,
}

impl Sprt {
    pub fn state(self, pairs: [u64; 5]) -> SprtState {
        let llr = self.log_likelihood_ratio(pairs);
        let upper = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let leader = if llr > 0.0 { Verdict::H1 } else { Verdict::H0 };
        SprtState {
            test: self,
            llr,
            lower: -upper,
            upper,
            verdict: (llr.abs() >= upper).then_some(leader),
        }
    }

    fn log_likelihood_ratio(self, pairs: [u64; 5]) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        let counts = pairs.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => {
                let score = logistic(elo / ELO_PER_LOGIT);
                likeliest(&seen, |result| result - score)
            }
            Model::Normalized => likeliest_with_lead(&seen, SQRT_2 * elo / NELO_PER_DEVIATION),
        });
        (0..5)
            .map(|index| counts[index] * (alternative[index] / null[index]).ln())
            .sum()
    }
}

/// The likeliest distribution whose mean is `lead` standard deviations above an even score.
/// The condition is not linear, so it is linearised about each estimate in turn.
fn likeliest_with_lead(seen: &Distribution, lead: f64) -> Distribution {
    const MOST_ROUNDS: usize = 20;
    const SETTLED: f64 = 1e-9;
    let mut estimate = [0.2; 5];
    for _ in 0..MOST_ROUNDS {
        let (mean, variance) = moments(&estimate);
        let next = likeliest(seen, |result| {
            let spread = (1.0 + (result - mean).powi(2) / variance) / 2.0;
            result - 0.5 - lead * variance.sqrt() * spread
        });
        let is_settled = (0..5).all(|index| (next[index] - estimate[index]).abs() < SETTLED);
        estimate = next;
        if is_settled {
            break;
        }
    }
    estimate
}

/// The likeliest distribution under which `excess` averages 0. Its Lagrange multiplier is found
/// by bisection, between the two values at which a probability would become infinite.
fn likeliest(seen: &Distribution, excess: impl Fn(f64) -> f64) -> Distribution {
    const HALVINGS: usize = 60;
    let excess: Distribution = array::from_fn(|index| excess(score_of(index, 5)));
    let tilted = |multiplier: f64| -> Distribution {
        array::from_fn(|index| seen[index] / (1.0 + multiplier * excess[index]))
    };
    let mut low = -1.0 / excess.into_iter().fold(f64::EPSILON, f64::max);
    let mut high = -1.0 / excess.into_iter().fold(-f64::EPSILON, f64::min);
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        let chances = tilted(middle);
        let average: f64 = (0..5).map(|index| chances[index] * excess[index]).sum();
        *(if average > 0.0 { &mut low } else { &mut high }) = middle;
    }
    tilted((low + high) / 2.0)
}

impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Sprt, String> {
        let bound = |word: &str| {
            word.trim()
                .parse()
                .ok()
                .filter(|elo: &f64| elo.abs() <= WIDEST_BOUND)
        };
        let bounds = text.trim_matches(['[', ']']).split_once(',');
        let (elo0, elo1) = bounds
            .and_then(|(elo0, elo1)| bound(elo0).zip(bound(elo1)))
            .filter(|(elo0, elo1)| elo0 < elo1)
            .ok_or(format!(
                "the bounds are ELO0,ELO1, the lower first and within ±{WIDEST_BOUND}, as in 0,5"
            ))?;
        Ok(Sprt {
            elo0,
            elo1,
            model: Model::default(),
        })
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sprt { elo0, elo1, model } = self.test;
        let model = format!("{model:?}").to_lowercase();
        let (llr, lower, upper) = (self.llr, self.lower, self.upper);
        let verdict = match self.verdict {
            Some(Verdict::H1) => "H1 accepted (passed)",
            Some(Verdict::H0) => "H0 accepted (failed)",
            None => "no verdict yet",
        };
        write!(
            f,
            "SPRT [{elo0}, {elo1}] {model}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vectors are those of fastchess's tests.
    #[test]
    fn ratios_are_the_published_ones() {
        use Model::{Logistic, Normalized};
        for (pairs, model, elo0, elo1, llr) in [
            (
                [365, 16618, 36229, 16974, 390],
                Normalized,
                0.0,
                2.0,
                "2.25",
            ),
            (
                [127, 4883, 10712, 5150, 104],
                Normalized,
                -1.75,
                0.25,
                "3.01",
            ),
            ([223, 9863, 21279, 10037, 246], Logistic, 0.5, 2.5, "-3.07"),
        ] {
            let state = Sprt { elo0, elo1, model }.state(pairs);
            assert_eq!(format!("{:.2}", state.llr), llr);
        }
    }

    #[test]
    fn unanimous_results_reach_the_right_verdict_but_not_at_once() {
        for bounds in ["0,5", "0,50", "0,200"] {
            let test: Sprt = bounds.parse().unwrap();
            for (result, verdict) in [Verdict::H0; 3]
                .into_iter()
                .chain([Verdict::H1; 2])
                .enumerate()
            {
                let after =
                    |pairs| test.state(array::from_fn(|it| if it == result { pairs } else { 0 }));
                assert_eq!(after(1).verdict, None, "{bounds} {result}");
                assert_eq!(after(10_000).verdict, Some(verdict), "{bounds} {result}");
            }
        }
    }

    #[test]
    fn each_error_rate_is_near_five_percent() {
        const TESTS: u32 = 1000;
        let test: Sprt = "0,40".parse().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for (elo, wrong) in [(test.elo0, Verdict::H1), (test.elo1, Verdict::H0)] {
            let lead = SQRT_2 * elo / NELO_PER_DEVIATION;
            let truth = likeliest_with_lead(&[0.1, 0.2, 0.4, 0.2, 0.1], lead);
            let (mean, variance) = moments(&truth);
            assert!(((mean - 0.5) / variance.sqrt() - lead).abs() < 1e-6);
            let mut run = || {
                let mut pairs = [0; 5];
                loop {
                    let mut draw = random.f64();
                    let result = truth.iter().position(|chance| {
                        draw -= chance;
                        draw < 0.0
                    });
                    pairs[result.unwrap_or(4)] += 1;
                    if let Some(verdict) = test.state(pairs).verdict {
                        return verdict;
                    }
                }
            };
            let errors = (0..TESTS).filter(|_| run() == wrong).count();
            println!("{errors} wrong verdicts in {TESTS} tests at {elo} nElo");
            assert!((30..=70).contains(&errors), "{errors}");
        }
    }
}
