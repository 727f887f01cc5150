//! Trains Gomoku's evaluation and move ordering.

use anyhow::Result;
use bytemuck::Zeroable;
use rayon::prelude::*;

use super::{
    FitOptions, PlayedGame, Trainer,
    optimiser::Factored,
    policy::{self, Choice},
    value::{self, Design},
};
use crate::{
    brains::{
        self,
        gomoku::{
            Danger, Field, field_of,
            pattern::{PATTERNS, shape_sets, threat_of},
            policy::{PATTERN_FEATURES, POLICY_FEATURES, PROMISE_SCALE, Policy},
            shape::Shape,
            weights::{ROLES, Weights, role, weights},
        },
        network::{ROW_SCALE, Row},
    },
    rules::{AnyHistory, GameSpec, Move, Point, Position},
    search::Score,
};

/// The network's features are laid out as [`Weights::rows`], and then come the biases.
const FIRST_BIAS: usize = ROLES * PATTERNS * 2;
/// Move ordering has few weights and large samples, so it learns from the latest games only.
const GAMES_FOR_POLICY: usize = 40_000;
const OPENINGS_TO_CHOOSE_FROM: usize = 4;

pub(super) struct GomokuTrainer;

/// `view` is 0 for the mover's patterns, and 1 for the other side's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Alone(usize),
    Pattern {
        view: usize,
        index: usize,
    },
    Pair {
        view: usize,
        shapes: [Shape; 2],
    },
    Threat {
        view: usize,
        role: usize,
        threat: usize,
    },
}

/// The factors of each pattern, for one role and view. `feature` numbers a pattern's own factor.
fn pattern_factors(role: usize, view: usize, feature: impl Fn(usize) -> usize) -> Vec<Vec<Factor>> {
    let mut all = vec![Vec::new(); PATTERNS];
    for (shapes, index) in shape_sets().filter(|&(_, index)| index != 0) {
        let threat = threat_of(shapes, false) as usize;
        let mut factors = vec![
            Factor::Pattern { view, index },
            Factor::Threat { view, role, threat },
        ];
        factors.extend((role != 0).then(|| Factor::Alone(feature(index))));
        if shapes[0] <= Shape::Four {
            let pairs = [[0, 1], [0, 2], [0, 3], [1, 2]];
            factors.extend(pairs.map(|pair| Factor::Pair {
                view,
                shapes: pair.map(|it| shapes[it]),
            }));
        }
        all[index] = factors;
    }
    all
}

fn value_factors() -> Vec<Vec<Factor>> {
    let mut all = Vec::new();
    for role in 0..ROLES {
        let [moving, waiting] =
            [0, 1].map(|view| pattern_factors(role, view, |it| value_feature(role, it, view)));
        all.extend(moving.into_iter().zip(waiting).flat_map(<[_; 2]>::from));
    }
    all.extend((0..ROLES).map(|role| {
        vec![
            Factor::Alone(FIRST_BIAS),
            Factor::Alone(FIRST_BIAS + 1 + role),
        ]
    }));
    all
}

fn value_feature(role: usize, pattern: usize, view: usize) -> usize {
    (role * PATTERNS + pattern) * 2 + view
}

fn built_in_rows() -> Vec<Row> {
    let Weights { rows, biases, .. } = weights();
    [rows.as_flattened().as_flattened(), biases].concat()
}

fn policy_table(options: &FitOptions) -> Factored<1> {
    let mut all = Vec::new();
    for (role, view) in (0..ROLES).flat_map(|role| [(role, 0), (role, 1)]) {
        let first = all.len();
        all.extend(pattern_factors(role, view, |index| first + index));
    }
    all.extend((PATTERN_FEATURES..POLICY_FEATURES).map(|feature| vec![Factor::Alone(feature)]));
    // Before any game is played, the stronger threat is the better guess.
    let mut table = Factored::new(all, |factor| match *factor {
        Factor::Threat { view, threat, .. } => [threat.min(8) as f32 * [0.5, 0.35][view]],
        _ => [0.0],
    });
    if options.refine {
        let log_odds = |&weight: &i16| [f32::from(weight) / PROMISE_SCALE];
        table.start_from(weights().policy.iter().map(log_odds));
    }
    table
}

fn value_features(field: &Field) -> Box<[(u16, u16)]> {
    let mut features = vec![FIRST_BIAS + role(field.rule(), field.turn())];
    for (view, side) in [field.turn(), field.turn().other()].into_iter().enumerate() {
        field.for_each_pattern(side, |pattern| {
            if pattern.index() != 0 {
                features.push(value_feature(
                    role(field.rule(), side),
                    pattern.index(),
                    view,
                ));
            }
        });
    }
    features.sort_unstable();
    features
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0] as u16, run.len() as u16))
        .collect()
}

fn choice(field: &Field, played: Move) -> Option<Choice<5>> {
    let danger = field.danger();
    let policy = Policy::new(field, &danger);
    let (mut candidates, mut chosen) = (Vec::new(), None);
    field.for_each_candidate(&danger, |square| {
        chosen = chosen.or((Move::from(square) == played).then_some(candidates.len()));
        candidates.push(policy.features(square).map(|feature| feature as u16));
    });
    candidates.swap(0, chosen?);
    (candidates.len() > 1).then(|| candidates.into())
}

struct Sample {
    features: Box<[(u16, u16)]>,
    target: f32,
}

impl value::Sample for Sample {
    #[inline(always)]
    fn list_features(&self, _: &mut fastrand::Rng, features: &mut Vec<(u16, u16)>) {
        features.extend(&self.features);
    }

    fn target(&self) -> f32 {
        self.target
    }
}

fn lessons(game: &PlayedGame, with_choices: bool) -> Result<(Vec<Sample>, Vec<Choice<5>>)> {
    let (mut movers, mut features, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    let end = game.replay(|position, played, score| {
        let AnyHistory::Gomoku(history) = &position.history else {
            return;
        };
        let mut field = field_of(history);
        // The search never evaluates a position that is decided or forced.
        let is_open = field.plain_result().is_none() && !matches!(field.danger(), Danger::Four(_));
        movers.push(position.turn());
        features.push(is_open.then(|| value_features(&field)));
        if with_choices && is_open && !matches!(score, Score::Mate(..0)) {
            choices.extend(choice(&field, played));
        }
    })?;
    let samples = features
        .into_iter()
        .zip(value::targets(game, &movers, &end));
    Ok((
        samples
            .filter_map(|(features, target)| {
                Some(Sample {
                    features: features?,
                    target,
                })
            })
            .collect(),
        choices,
    ))
}

/// A few stones scattered around a random spot.
fn scattered_stones(spec: GameSpec, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::start(spec);
    let size = position.gomoku().map_or(0, |board| board.size());
    let spot = [(); 2].map(|()| (random.u8(..size) + random.u8(..size)) / 2);
    let radius = random.u8(2..=4);
    for _ in 0..random.u8(2..=10) {
        let [column, row] =
            spot.map(|middle| random.u8(middle.saturating_sub(radius)..=middle + radius));
        let mut next = position.clone();
        if next.play(Move::place(Point::new(column, row))).is_ok() && next.outcome().is_none() {
            position = next;
        }
    }
    position
}

impl Trainer for GomokuTrainer {
    /// Most scattered starts are unfair, and a game that is decided from the start teaches little.
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position {
        (0..OPENINGS_TO_CHOOSE_FROM)
            .map(|_| scattered_stones(spec, random))
            .min_by_key(|position| brains::evaluate(position).abs())
            .unwrap_or_else(|| Position::start(spec))
    }

    fn longest_game(&self) -> usize {
        80
    }

    fn fit(&self, games: &[PlayedGame], options: &FitOptions) -> Result<Vec<u8>> {
        let learn = |(index, game): (usize, &PlayedGame)| {
            lessons(game, index + GAMES_FOR_POLICY >= games.len())
        };
        let lessons: Vec<_> = games
            .par_iter()
            .enumerate()
            .map(learn)
            .collect::<Result<_>>()?;
        let (mut samples, mut choices) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for (game, lesson) in games.iter().zip(lessons) {
            samples[usize::from(game.is_held_out())].extend(lesson.0);
            choices[usize::from(game.is_held_out())].extend(lesson.1);
        }

        let unscaled = |row: &Row| row.0.map(|weight| f32::from(weight) / ROW_SCALE);
        let design = Design {
            factors: value_factors(),
            row_rate: 0.15,
            row_limit: f32::from(i16::MAX) / ROW_SCALE,
            batch: 2048,
            epochs: 8,
            built_in: (
                built_in_rows().iter().map(unscaled).collect(),
                weights().head,
            ),
        };
        let (rows, head) = value::fit(design, samples, options);
        let quantised = |row: [f32; _]| Row(row.map(|it| (it * ROW_SCALE).round() as i16));
        let rows: Vec<Row> = rows.into_iter().map(quantised).collect();
        let mut weights = Box::new(Weights {
            head,
            ..Weights::zeroed()
        });
        weights
            .rows
            .as_flattened_mut()
            .as_flattened_mut()
            .copy_from_slice(&rows[..FIRST_BIAS]);
        weights.biases.copy_from_slice(&rows[FIRST_BIAS..]);
        for (weight, log_odds) in
            weights
                .policy
                .iter_mut()
                .zip(policy::fit(policy_table(options), choices, options))
        {
            *weight = (log_odds.clamp(-24.0, 24.0) * PROMISE_SCALE).round() as i16;
        }
        Ok(bytemuck::bytes_of(&*weights).to_vec())
    }
}
