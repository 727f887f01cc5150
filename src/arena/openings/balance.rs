//! A book of balanced openings: the most even of many random ones, as an engine judges them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::RandomOpenings;
use crate::{
    arena::{
        entrant::Entrant,
        players::{Clock, Player, Turn},
        watch::Watch,
    },
    rules::{Position, notation::join_moves},
    wire::replies::Score,
};

/// Candidates are judged in batches of this many, each by an engine process of its own.
const BATCH: usize = 200;

pub(crate) struct BookOrder {
    pub count: usize,
    /// How many openings are judged for each that is kept.
    pub candidates: usize,
    pub plies: Option<usize>,
    pub seed: u64,
}

/// Move lists in the order of their generation, and the largest score among them. Ranking the
/// candidates needs no knowledge of the engine's scale, as a threshold would.
pub(crate) fn balanced(judge: &Entrant, order: &BookOrder) -> Result<(Vec<String>, u32)> {
    let wanted = order.count.saturating_mul(order.candidates);
    let mut candidates = RandomOpenings::new(judge.game, order.seed, order.plies).take(wanted);
    let batches = std::iter::from_fn(|| {
        Some(candidates.by_ref().take(BATCH).collect::<Vec<_>>()).filter(|it| !it.is_empty())
    });
    let watch = Arc::new(Watch::new(None)?);
    let bar = ProgressBar::new(wanted as u64);
    let judge_batch = |(batch, positions): (usize, Vec<Position>)| -> Result<Vec<_>> {
        let mut player = Player::start(judge, &watch)?;
        let mut judged = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            let moves = join_moves(&position.moves());
            let score = score(&mut player, position).with_context(|| format!("after {moves}"))?;
            if let Score::Centi(centi) = score {
                judged.push((centi.unsigned_abs(), batch * BATCH + index, moves));
            }
            bar.inc(1);
        }
        player.dismiss();
        Ok(judged)
    };
    let judged: Result<Vec<_>> = batches.enumerate().par_bridge().map(judge_batch).collect();
    bar.finish_and_clear();
    let mut judged = judged?.concat();
    ensure!(
        judged.len() >= order.count,
        "only {} distinct openings are undecided; ask for fewer, or change --plies or --candidates",
        judged.len()
    );
    judged.sort();
    judged.truncate(order.count);
    let widest = judged.last().map_or(0, |it| it.0);
    judged.sort_by_key(|it| it.1);
    Ok((judged.into_iter().map(|it| it.2).collect(), widest))
}

fn score(player: &mut Player, position: &Position) -> Result<Score> {
    let clocks = [Clock::new(&player.entrant.config); 2];
    let failed = "the engine failed";
    player.new_game().context(failed)?;
    let (answer, _) = player.choose(&Turn { position, clocks }).context(failed)?;
    answer.score.context("the engine gave no score")
}
