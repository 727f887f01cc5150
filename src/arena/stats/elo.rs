//! An Elo difference with its 95% interval, from the results of games or of pairs.

use std::{f64::consts::PI, fmt};

use serde::Serialize;

use super::{ELO_PER_LOGIT, NELO_PER_DEVIATION, Z_95, moments};

/// Half of the 97.5% quantile of chi-squared with one degree of freedom.
const JEFFREYS_TAIL: f64 = 2.512;

/// A figure is `None` where the results put no bound on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    /// Half the width of the interval.
    pub elo_error: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

impl Estimate {
    /// `counts` has three entries for games, and five for pairs.
    pub fn new(counts: &[u64]) -> Estimate {
        let weights: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        let samples: f64 = weights.iter().sum();
        if samples == 0.0 {
            return Estimate::default();
        }
        let (score, variance) = moments(&weights);
        if variance == 0.0 {
            return Estimate::unanimous(score, samples);
        }
        let error = (variance / samples).sqrt();
        let games_in_a_sample = (counts.len() / 2) as f64;
        let normalize = NELO_PER_DEVIATION / (variance * games_in_a_sample).sqrt();
        Estimate {
            nelo: Some((score - 0.5) * normalize),
            nelo_error: Some(Z_95 * error * normalize),
            los: Some(normal_cdf((score - 0.5) / error)),
            ..Estimate::between(score - Z_95 * error, score, score + Z_95 * error)
        }
    }

    /// Equal results show no spread, yet few of them prove little. The interval allows for the
    /// largest share of other results that could have gone unseen (Jeffreys' interval).
    fn unanimous(score: f64, samples: f64) -> Estimate {
        let unseen = 1.0 - (-JEFFREYS_TAIL / (samples + 0.25)).exp();
        let sign_test = 0.5 - 0.5_f64.powf(samples + 1.0);
        let lead = f64::from(score.total_cmp(&0.5) as i8);
        Estimate {
            los: Some(0.5 + lead * sign_test),
            ..Estimate::between(
                score * (1.0 - unseen),
                score,
                score + unseen * (1.0 - score),
            )
        }
    }

    fn between(low: f64, score: f64, high: f64) -> Estimate {
        let [elo_low, elo, elo_high] = [low, score, high].map(|score| {
            (0.0 < score && score < 1.0).then(|| ELO_PER_LOGIT * (score / (1.0 - score)).ln())
        });
        Estimate {
            elo,
            elo_low,
            elo_high,
            elo_error: elo_low.zip(elo_high).map(|(low, high)| (high - low) / 2.0),
            ..Estimate::default()
        }
    }

    pub fn around(elo: f64, error: f64) -> Estimate {
        Estimate {
            elo: Some(elo),
            elo_low: Some(elo - error),
            elo_high: Some(elo + error),
            elo_error: Some(error),
            ..Estimate::default()
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.elo, self.elo_low, self.elo_high, self.elo_error) {
            (Some(elo), _, _, Some(error)) => write!(f, "{elo:+.1} ± {error:.1}"),
            (Some(elo), Some(low), ..) => write!(f, "{elo:+.1}, at least {low:+.1}"),
            (Some(elo), _, Some(high), _) => write!(f, "{elo:+.1}, at most {high:+.1}"),
            (Some(elo), ..) => write!(f, "{elo:+.1}, from too few games"),
            (None, Some(low), ..) => write!(f, "at least {low:+.1}"),
            (None, _, Some(high), _) => write!(f, "at most {high:+.1}"),
            (None, ..) => f.write_str("unknown"),
        }
    }
}

/// Sums the Taylor series about 0, whose terms all have one sign.
fn normal_cdf(z: f64) -> f64 {
    const CERTAIN: f64 = 8.0;
    const TERMS: u32 = 150;
    let z = z.clamp(-CERTAIN, CERTAIN);
    let (mut term, mut sum) = (z, z);
    for index in 1..TERMS {
        term *= z * z / f64::from(2 * index + 1);
        sum += term;
    }
    (0.5 + sum * (-z * z / 2.0).exp() / (2.0 * PI).sqrt()).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vectors are those of fastchess's tests.
    #[test]
    fn games_and_pairs_give_the_published_figures() {
        for (counts, expected) in [
            (&[96, 111, 136][..], "40.70 30.43 49.77 36.77 99.60"),
            (&[332, 433, 498, 333, 334], "-8.64 10.33 -9.17 10.96 5.05"),
        ] {
            let it = Estimate::new(counts);
            let percent = it.los.map(|los| los * 100.0);
            let figures = [it.elo, it.elo_error, it.nelo, it.nelo_error, percent];
            let shown = figures.map(|figure| format!("{:.2}", figure.unwrap()));
            assert_eq!(shown.join(" "), expected);
        }
    }

    #[test]
    fn lopsided_and_unanimous_results_give_bounds() {
        for (counts, shown, los) in [
            ([0, 0, 0, 0, 10], "at least +222.6", 0.9995),
            ([10, 0, 0, 0, 0], "at most -222.6", 0.0005),
            ([0, 0, 10, 0, 0], "+0.0 ± 76.7", 0.5),
            ([0, 0, 0, 1, 9], "+636.4, at least +445.4", 1.0),
        ] {
            let estimate = Estimate::new(&counts);
            assert_eq!(estimate.to_string(), shown);
            assert!((estimate.los.unwrap() - los).abs() < 1e-4, "{estimate:?}");
        }
        assert_eq!(Estimate::new(&[0; 5]).to_string(), "unknown");
    }
}
