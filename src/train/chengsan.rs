//! Trains the mill games' evaluation, one network for each rule.

use anyhow::Result;
use rayon::prelude::*;

use super::{
    FitOptions, PlayedGame, Trainer, play_randomly,
    value::{self, Design, Sample},
};
use crate::{
    brains::chengsan::{
        eval::networks,
        features::{COUNT_VALUES, COUNTS, PHASES, counts, phase},
    },
    rules::{
        AnyHistory, Game, GameSpec, Position,
        chengsan::{Board, Rule},
    },
};

/// Positions further than this from the last capture are mostly the same ones again.
const LONGEST_QUIET_SPELL: usize = 16;

pub(super) struct ChengsanTrainer;

/// A count's weights are the sum of a step for each value up to it, so that near values are alike.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Step {
        phase: usize,
        count: usize,
        to: usize,
    },
    SharedStep {
        is_placing: bool,
        count: usize,
        to: usize,
    },
}

fn factors() -> Vec<Vec<Factor>> {
    let of_feature = |feature: usize| {
        let (phase, count) = (
            feature / COUNT_VALUES / COUNTS,
            feature / COUNT_VALUES % COUNTS,
        );
        let step = |to| {
            [
                Factor::Step { phase, count, to },
                Factor::SharedStep {
                    is_placing: phase < 2,
                    count,
                    to,
                },
            ]
        };
        (0..=feature % COUNT_VALUES).flat_map(step).collect()
    };
    (0..PHASES * COUNTS * COUNT_VALUES)
        .map(of_feature)
        .collect()
}

fn features(board: &Board) -> Box<[(u16, u16)]> {
    let feature = |(count, value)| {
        (
            ((phase(board) * COUNTS + count) * COUNT_VALUES) as u16 + value as u16,
            1,
        )
    };
    counts(board).into_iter().enumerate().map(feature).collect()
}

fn samples(game: &PlayedGame) -> Result<Vec<Sample>> {
    let mut boards = Vec::new();
    let end = game.replay(|position, _, _| {
        if let AnyHistory::Chengsan(history) = &position.history {
            boards.push(*history.board());
        }
    })?;
    let movers: Vec<_> = boards.iter().map(Game::turn).collect();
    let labelled = boards.iter().zip(value::targets(game, &movers, &end));
    let fresh = labelled.filter(|(board, _)| board.reversible_plies() <= LONGEST_QUIET_SPELL);
    Ok(fresh
        .map(|(board, target)| Sample {
            features: features(board),
            target,
        })
        .collect())
}

impl Trainer for ChengsanTrainer {
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position {
        let mut position = Position::start(spec);
        let plies = if random.bool() {
            random.usize(3..8)
        } else {
            random.usize(8..24)
        };
        play_randomly(&mut position, plies, random);
        position
    }

    fn longest_game(&self) -> usize {
        90
    }

    /// A rule that has no games keeps the network that is built in.
    fn fit(&self, games: &[PlayedGame], options: &FitOptions) -> Result<Vec<u8>> {
        let mut networks = networks().to_vec();
        for (rule, network) in Rule::ALL.into_iter().zip(&mut networks) {
            let gather = |is_held_out: bool| -> Result<Vec<Sample>> {
                let is_wanted = |game: &&PlayedGame| {
                    game.spec == GameSpec::Chengsan { rule } && game.is_held_out() == is_held_out
                };
                let by_game: Vec<_> = games
                    .par_iter()
                    .filter(is_wanted)
                    .map(samples)
                    .collect::<Result<_>>()?;
                Ok(by_game.into_iter().flatten().collect())
            };
            let samples = [gather(false)?, gather(true)?];
            if !samples[0].is_empty() {
                eprintln!("rule {}", rule.name());
                let (rows, head) = value::fit(
                    Design {
                        factors: factors(),
                        row_rate: 0.3,
                        epochs: 8,
                        built_in: (network.rows.as_flattened().concat(), network.head),
                    },
                    samples,
                    options,
                );
                network
                    .rows
                    .as_flattened_mut()
                    .as_flattened_mut()
                    .copy_from_slice(&rows);
                network.head = head;
            }
        }
        Ok(bytemuck::cast_slice(&networks).to_vec())
    }
}
