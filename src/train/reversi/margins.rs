//! Fits ProbCut's margins: how far shallow searches stray from deep ones and from the exact result.
//!
//! The searches use the weights that are built in. So this is a step of its own, once they are.

use std::{sync::Mutex, time::Instant};

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    brains::reversi::{
        DISC, Discs, ReversiBrain,
        probcut::{COEFFICIENTS, error_factors},
    },
    engine::Searcher,
    rules::Position,
    search::{Brain, Event, Limits, Request, Score, StopToken, Style},
    train::{PlayedGame, progress_bar},
};

/// One position is taken from one game in this many, up to a limit.
const ONE_GAME_IN: usize = 100;
const MOST_POSITIONS: usize = 1000;
const DEEPEST: i32 = 8;
const FEWEST_EMPTIES: i32 = 11;
const MOST_SOLVED_EMPTIES: i32 = 20;
const HASH_MIB: usize = 16;
/// The error assumed, in discs, where there is nothing to measure.
const USUAL_ERROR: f32 = 4.0;

/// How far one search was from a deeper one.
struct Miss {
    factors: [f32; COEFFICIENTS],
    discs: f32,
    is_against_solve: bool,
}

pub(super) fn fit(games: &[PlayedGame], seed: u64) -> Result<[[f32; COEFFICIENTS]; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut positions = Vec::new();
    for game in random.choose_multiple(games, (games.len() / ONE_GAME_IN).min(MOST_POSITIONS)) {
        let mut seen = Vec::new();
        game.replay(|position, _, _| seen.push(position.clone()))?;
        seen.retain(|it| {
            it.reversi()
                .is_some_and(|it| Discs::of(it).empties() >= FEWEST_EMPTIES)
        });
        positions.extend(random.choice(seen));
    }
    let bar = progress_bar(positions.len() as u64, "margins");
    let measured = positions.par_iter().map_init(
        || Searcher::new(HASH_MIB),
        |searcher, position| {
            bar.inc(1);
            Ok(measure(
                position,
                searcher.as_mut().map_err(|it| it.clone())?,
            ))
        },
    );
    let misses: Vec<Vec<Miss>> = measured.collect::<Result<_>>()?;
    bar.finish_and_clear();
    Ok(
        [("midgame", false), ("solve", true)].map(|(name, is_against_solve)| {
            let kind = misses
                .iter()
                .flatten()
                .filter(|it| it.is_against_solve == is_against_solve);
            let coefficients = likeliest(&kind.collect::<Vec<_>>(), is_against_solve);
            eprintln!("{name} margins: {coefficients:.3?}");
            coefficients
        }),
    )
}

fn measure(position: &Position, searcher: &mut Searcher) -> Vec<Miss> {
    let Some(board) = position.reversi() else {
        return Vec::new();
    };
    let empties = Discs::of(board).empties();
    let scores = Mutex::new(vec![ReversiBrain::evaluate(board)]);
    let report = |event| {
        if let (Event::Line(line), Ok(mut scores)) = (event, scores.lock())
            && let Score::Estimate(score) = line.score
        {
            scores.push(score);
        }
    };
    searcher.forget();
    let request = Request {
        limits: &Limits {
            depth: Some(DEEPEST as u32),
            ..Limits::default()
        },
        style: Style {
            selective: false,
            ..Style::default()
        },
        seed: 0,
        started: Instant::now(),
        stop: &StopToken::new(),
        report: &report,
    };
    searcher.search(position, &request);
    let scores = scores.into_inner().unwrap_or_default();

    let mut targets: Vec<(i32, i32)> = (0..).zip(scores.iter().copied()).collect();
    let exact = Limits {
        exact: true,
        ..Limits::default()
    };
    if empties <= MOST_SOLVED_EMPTIES
        && let Score::Exact(score) = searcher.search_alone(position, &exact).score
    {
        targets.push((empties, score));
    }
    let mut misses = Vec::new();
    for (deep, target) in targets {
        // The pairs of depths that the search itself compares.
        let shallows = (0..=deep / 2)
            .zip(&scores)
            .filter(|(it, _)| *it == 0 || (deep - it) % 2 == 0);
        misses.extend(shallows.filter(|_| deep > 0).map(|(shallow, score)| Miss {
            factors: error_factors(empties, shallow, deep - shallow),
            discs: (target - score) as f32 / DISC as f32,
            is_against_solve: deep == empties,
        }));
    }
    misses
}

/// The coefficients under which normal errors would most likely be these misses.
///
/// Solves are measured over too few numbers of empty squares to show a trend that would hold beyond
/// them, so there the error depends on the two depths alone.
fn likeliest(misses: &[&Miss], ignores_empties: bool) -> [f32; COEFFICIENTS] {
    const STEPS: usize = 4000;
    const STEP: f32 = 0.05;
    /// Keeps a wipe-out that a shallow search missed from setting the margin for all positions.
    const LARGEST_SQUARE: f32 = 16.0;
    /// Untrained weights never miss, and an error of 0 has no logarithm.
    const LEAST_MISS: f32 = 0.1;
    let mut coefficients = [0.0; COEFFICIENTS];
    coefficients[0] = USUAL_ERROR.ln();
    for _ in 0..STEPS {
        let mut slope = [0.0; COEFFICIENTS];
        for miss in misses {
            let log_error: f32 = miss
                .factors
                .iter()
                .zip(coefficients)
                .map(|(a, b)| a * b)
                .sum();
            let surprise = (miss.discs.abs().max(LEAST_MISS) * (-log_error).exp())
                .powi(2)
                .min(LARGEST_SQUARE)
                - 1.0;
            for (slope, factor) in slope.iter_mut().zip(miss.factors) {
                *slope += surprise * factor / misses.len() as f32;
            }
        }
        if ignores_empties {
            slope[1..3].fill(0.0);
        }
        for (coefficient, slope) in coefficients.iter_mut().zip(slope) {
            *coefficient += STEP * slope;
        }
    }
    coefficients
}
