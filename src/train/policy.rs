//! Fits move-ordering weights, so that the move the search chose looks the most promising.

use super::{
    FitOptions,
    optimiser::{Factored, schedule},
    progress_bar,
};

const BATCH: usize = 512;
const RATE: f32 = 0.02;
const DECAY: f32 = 0.002;
const EPOCHS: u32 = 3;

/// The `N` features of each candidate move, those of the chosen move first.
pub(super) type Choice<const N: usize> = Box<[[u16; N]]>;

/// Writes each candidate's probability.
fn probabilities<const N: usize>(table: &Factored<1>, choice: &Choice<N>, shares: &mut Vec<f32>) {
    let odds = |features: &[u16; N]| {
        features
            .iter()
            .map(|&it| table.rows[usize::from(it)][0])
            .sum::<f32>()
            .exp()
    };
    shares.clear();
    shares.extend(choice.iter().map(odds));
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
}

/// Returns each feature's log-odds. `choices` are those to fit, then those held out.
pub(super) fn fit<const N: usize>(
    mut table: Factored<1>,
    choices: [Vec<Choice<N>>; 2],
    options: &FitOptions,
) -> Vec<f32> {
    let [mut fitted, held_out] = choices;
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut shares = Vec::new();
    let epochs = options.epochs.map_or(EPOCHS, |epochs| epochs.min(EPOCHS));
    let steps = u64::from(epochs) * fitted.len().div_ceil(BATCH) as u64;
    let bar = progress_bar(steps, "move order");
    for epoch in 1..=epochs {
        random.shuffle(&mut fitted);
        for batch in fitted.chunks(BATCH) {
            for choice in batch {
                probabilities(&table, choice, &mut shares);
                shares[0] -= 1.0;
                for (features, &error) in choice.iter().zip(&shares) {
                    features
                        .iter()
                        .for_each(|&it| table.gradient[usize::from(it)][0] += error);
                }
            }
            table.step(
                RATE * options.pace * schedule(bar.position() as f32 / steps as f32),
                DECAY,
            );
            bar.inc(1);
        }
        let (mut loss, mut hits) = (0.0, 0.0);
        for choice in &held_out {
            probabilities(&table, choice, &mut shares);
            loss -= f64::from(shares[0].ln());
            hits += f64::from(shares[1..].iter().all(|&share| share < shares[0]));
        }
        let count = held_out.len().max(1) as f64;
        let (loss, percent) = (loss / count, 100.0 * hits / count);
        bar.suspend(|| {
            eprintln!(
                "move order epoch {epoch}: held-out loss {loss:.4}, first choice {percent:.1}%"
            )
        });
    }
    bar.finish_and_clear();
    table.rows.into_flattened()
}
