//! Turns games into positions labelled with the final margin that the mover can expect.

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::{
    brains::reversi::{DISC, Discs, patterns::TRAINED_EMPTIES},
    rules::{Game, reversi::Board},
    search::Score,
    train::PlayedGame,
};

/// A label is this much the next position's label, and the rest its own search's score. The next
/// label has seen further, but through moves that may be mistakes.
const FORESIGHT: f32 = 0.87;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub discs: Discs,
    pub margin: f32,
}

pub(super) fn label<'a>(games: impl Iterator<Item = &'a PlayedGame>) -> Result<Vec<Sample>> {
    let games: Vec<_> = games.collect();
    let mut samples = Vec::new();
    // A few games at a time, so that no second copy of all the samples is needed.
    for some in games.chunks(4096) {
        let labelled: Result<Vec<_>> = some.par_iter().map(|game| label_game(game)).collect();
        samples.extend(labelled?.into_iter().flatten());
    }
    Ok(samples)
}

fn label_game(game: &PlayedGame) -> Result<Vec<Sample>> {
    let mut searched = Vec::with_capacity(game.scores.len());
    let end = game.replay(|position, _, score| {
        searched.extend(position.reversi().map(|board| (Discs::of(board), score)));
    })?;
    let end: &Board = end.reversi().context("this is not a Reversi game")?;
    let mut margin = end.margin(end.turn()) as f32;
    let mut samples = Vec::with_capacity(searched.len());
    for (discs, score) in searched.into_iter().rev() {
        margin = match score {
            Score::Exact(score) => score as f32 / DISC as f32,
            // Untrained weights score everything 0, which says nothing.
            Score::Estimate(0) | Score::Mate(_) => -margin,
            Score::Estimate(score) => {
                (1.0 - FORESIGHT) * score as f32 / DISC as f32 - FORESIGHT * margin
            }
        };
        if discs.empties() >= TRAINED_EMPTIES[0] {
            samples.push(Sample { discs, margin });
        }
    }
    Ok(samples)
}
