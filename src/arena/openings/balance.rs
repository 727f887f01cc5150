//! A book of balanced openings: the most even of many random ones, as an engine judges them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::RandomOpenings;
use crate::{
    arena::{
        config::EngineConfig,
        entrant::Entrant,
        players::{Clock, Player, Turn},
        watch::Watch,
    },
    rules::{Move, Passes, Position, notation::join_moves},
    wire::replies::Score,
};

/// Candidates are judged in batches of this many, each by an engine process of its own.
const BATCH: usize = 16;
/// Each round searches this many times longer than the one before.
const DEEPENING: u64 = 8;

/// An opening's place in the order of generation, and its moves.
type Candidate = (usize, Vec<Move>);

pub(crate) struct BookOrder {
    pub count: usize,
    /// How many openings are judged for each that is kept.
    pub candidates: usize,
    /// How many times the best of them are judged.
    pub rounds: u32,
    pub plies: Option<usize>,
    pub seed: u64,
}

/// Move lists in the order of their generation, and the largest score among them. Ranking the
/// candidates needs no knowledge of the engine's scale, as a threshold would.
pub(crate) fn balanced(judge: &Entrant, order: &BookOrder) -> Result<(Vec<String>, u32)> {
    let wanted = order.count.saturating_mul(order.candidates);
    let candidates = RandomOpenings::new(judge.game, order.seed, order.plies).take(wanted);
    let mut pool: Vec<_> = candidates
        .map(|position| position.moves())
        .enumerate()
        .collect();
    let (mut judge, mut widest) = (judge.clone(), 0);
    for rounds_left in (0..order.rounds).rev() {
        let mut judged = judge_all(&judge, pool)?;
        ensure!(
            judged.len() >= order.count,
            "only {} distinct openings are undecided; ask for fewer, or change --plies or --candidates",
            judged.len()
        );
        // Each round keeps the same share.
        let surplus =
            (order.candidates as f64).powf(f64::from(rounds_left) / f64::from(order.rounds));
        judged.sort_by_key(|&(lead, (number, _))| (lead, number));
        judged.truncate((order.count as f64 * surplus).round() as usize);
        widest = judged.last().map_or(0, |it| it.0);
        pool = judged.into_iter().map(|it| it.1).collect();
        let EngineConfig {
            nodes,
            movetime_ms,
            depth,
            ..
        } = &mut judge.config;
        for limit in [nodes, movetime_ms].into_iter().flatten() {
            *limit = limit.saturating_mul(DEEPENING);
        }
        *depth = depth.map(|plies| plies + 2);
    }
    pool.sort_by_key(|it| it.0);
    Ok((pool.iter().map(|it| join_moves(&it.1)).collect(), widest))
}

/// The candidates that are undecided, each with the size of its score.
fn judge_all(judge: &Entrant, pool: Vec<Candidate>) -> Result<Vec<(u32, Candidate)>> {
    let watch = Arc::new(Watch::new(None)?);
    let bar = ProgressBar::new(pool.len() as u64);
    let judge_batch = |batch: Vec<Candidate>| -> Result<Vec<_>> {
        let mut player = Player::start(judge, &watch)?;
        let mut judged = Vec::new();
        for (number, moves) in batch {
            let mut position = Position::start(judge.game);
            position.play_all(&moves, Passes::Written)?;
            let score = score(&mut player, &position)
                .with_context(|| format!("after {}", join_moves(&moves)))?;
            if let Score::Centi(centi) = score {
                judged.push((centi.unsigned_abs(), (number, moves)));
            }
            bar.inc(1);
        }
        player.dismiss();
        Ok(judged)
    };
    let judged: Result<Vec<_>> = pool
        .into_par_iter()
        .chunks(BATCH)
        .map(judge_batch)
        .collect();
    bar.finish_and_clear();
    Ok(judged?.concat())
}

fn score(player: &mut Player, position: &Position) -> Result<Score> {
    let clocks = [Clock::new(&player.entrant.config); 2];
    let failed = "the engine failed";
    player.new_game().context(failed)?;
    let turn = Turn {
        position,
        clocks,
        seed: 0,
    };
    let (answer, _) = player.choose(&turn).context(failed)?;
    answer.score.context("the engine gave no score")
}
