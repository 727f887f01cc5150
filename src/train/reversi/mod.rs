//! Trains the Reversi evaluation.

use super::{FitOptions, PlayedGame, Trainer, play_randomly};
use crate::rules::{GameSpec, Position};

pub(super) struct ReversiTrainer;

impl Trainer for ReversiTrainer {
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position {
        let mut position = Position::start(spec);
        play_randomly(&mut position, random.usize(6..20), random);
        position
    }

    fn fit(&self, _games: &[PlayedGame], _options: &FitOptions) -> anyhow::Result<Vec<u8>> {
        anyhow::bail!("this game has no weights to fit")
    }
}
