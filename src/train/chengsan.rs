//! Trains the mill games' evaluation and move order, for each rule apart.

use anyhow::Result;
use rayon::prelude::*;

use super::{
    FitOptions, PlayedGame, Trainer,
    branches::{Brancher, Lesson},
    optimiser::Factored,
    play_randomly,
    policy::{self, Choice},
    value::{self, Design, Sample},
};
use crate::{
    brains::chengsan::{
        ProofGuide,
        eval::{FIRST_LINE_ROW, Network, ROW_SCALE, ROWS, for_each_row, networks},
        features::{COUNT_VALUES, COUNTS},
        patterns::{LINE_STATES, LINES, SURROUNDINGS, line_points},
        policy::{LOGIT_SCALE, POINT_KINDS, POLICY_WEIGHTS, Policy, ROLES},
    },
    rules::{
        AnyHistory, Game, GameSpec, Position,
        chengsan::{Action, Board, Rule, Symmetry},
        mix,
    },
    search::{Control, Meter, Score, Table},
    solve::Prover,
};

/// Positions further than this from the last capture are mostly the same ones again.
const LONGEST_QUIET_SPELL: usize = 16;
/// For the proofs of one batch of games.
const MEMO_BYTES: usize = 2 << 20;

pub(super) struct ChengsanTrainer;

impl Sample for Lesson {
    #[inline(always)]
    fn list_features(&self, random: &mut fastrand::Rng, features: &mut Vec<(u16, u16)>) {
        let board = self.board.image(Symmetry::random(random));
        for_each_row(&board, |row| features.push((row as u16, 1)));
    }

    fn target(&self) -> f32 {
        self.target
    }
}

/// A row is the sum of its factors, so that rare features learn from common ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Alone(usize),
    /// A count's rows share a step for each value up to theirs, so that near values are alike.
    Step {
        is_placing: bool,
        count: usize,
        to: usize,
    },
    /// A line's state, wherever the line is.
    Line {
        phase: usize,
        is_across: bool,
        state: usize,
    },
    Point {
        phase: usize,
        point: usize,
        state: usize,
    },
}

fn factors(row: usize) -> Vec<Factor> {
    let mut factors = vec![Factor::Alone(row)];
    match row.checked_sub(FIRST_LINE_ROW) {
        None => factors.extend((0..=row % COUNT_VALUES).map(|to| Factor::Step {
            is_placing: row < FIRST_LINE_ROW / 2,
            count: row / COUNT_VALUES % COUNTS,
            to,
        })),
        Some(row) => {
            let (phase, line) = (row / LINE_STATES / LINES, row / LINE_STATES % LINES);
            let (state, is_across) = (row % LINE_STATES, line < 8);
            factors.push(Factor::Line {
                phase,
                is_across,
                state,
            });
            // The lines across the squares hold each point once.
            let points = (0..).zip(line_points(line)).filter(|_| is_across);
            factors.extend(points.map(|(nth, point)| Factor::Point {
                phase,
                point,
                state: state >> nth & 9,
            }));
        }
    }
    factors
}

/// A weight's factors: its own, and one that the squares and both placing or sliding phases share.
fn policy_table(built_in: &Network, options: &FitOptions) -> Factored<1> {
    let factors = |weight: usize| {
        let (surrounding, kind) = (weight % SURROUNDINGS, weight / SURROUNDINGS);
        let role = kind / POINT_KINDS % ROLES;
        let is_placing = weight < POLICY_WEIGHTS / 2;
        vec![
            (weight, None),
            (surrounding, Some((is_placing, role, kind % 2))),
        ]
    };
    // One more feature, which has no factor, fills the places of the points that a move lacks.
    let all = (0..POLICY_WEIGHTS).map(factors).chain([Vec::new()]);
    let mut table = Factored::new(all.collect(), |_| [0.0]);
    if options.refine {
        let weights = built_in.policy.iter().chain(&[0]);
        table.start_from(weights.map(|&it| [f32::from(it) / LOGIT_SCALE]));
    }
    table
}

fn choice(board: &Board, played: Action, symmetry: Symmetry) -> Choice<6> {
    let (board, played) = (board.image(symmetry), symmetry.action(played));
    let (policy, mut actions) = (Policy::of(&board), board.actions());
    actions.sort_by_key(|&it| it != played);
    let features = |action| {
        let (mut features, mut count) = ([POLICY_WEIGHTS as u16; 6], 0);
        policy.for_each_feature(action, |feature| {
            features[count] = feature as u16;
            count += 1;
        });
        features
    };
    actions.into_iter().map(features).collect()
}

#[derive(Default)]
struct Course {
    lessons: Vec<Lesson>,
    choices: Vec<Choice<6>>,
}

impl Course {
    fn of(games: &[&PlayedGame], options: &FitOptions) -> Result<Course> {
        let (mut course, mut guide) = (Course::default(), ProofGuide::default());
        let memo = Table::new(MEMO_BYTES)?;
        let control = Control::unlimited(&memo);
        for game in games {
            let mut random =
                fastrand::Rng::with_seed(mix(options.seed ^ mix(game.seed)) ^ game.number);
            let played = course.add_choices(game, &mut random)?;
            let spec_of = |rule| GameSpec::Chengsan { rule };
            let Some(tables) = options
                .tables
                .as_ref()
                .filter(|it| spec_of(it.rule) == game.spec)
            else {
                course.lessons.extend(played);
                continue;
            };
            let starts: Vec<_> = (0..options.branches)
                .filter_map(|_| random.choice(&played))
                .collect();
            let meter = &mut Meter::new(&control);
            let prover = Prover::new(tables, &mut guide, meter);
            let mut brancher = Brancher { prover, random };
            for start in starts {
                brancher.learn_from(start.board, &mut course.lessons);
            }
            tables.check()?;
        }
        Ok(course)
    }

    /// Adds the game's moves, and returns its positions with the targets that its scores give.
    fn add_choices(
        &mut self,
        game: &PlayedGame,
        random: &mut fastrand::Rng,
    ) -> Result<Vec<Lesson>> {
        let is_fresh = |board: &Board| board.reversible_plies() <= LONGEST_QUIET_SPELL;
        let mut boards = Vec::new();
        let end = game.replay(|position, played, score| {
            if let AnyHistory::Chengsan(history) = &position.history {
                let board = history.board();
                boards.push(*board);
                if let Ok(played) = board.check(played)
                    && is_fresh(board)
                    && !matches!(score, Score::Mate(..0))
                {
                    self.choices
                        .push(choice(board, played, Symmetry::random(random)));
                }
            }
        })?;
        let movers: Vec<_> = boards.iter().map(Game::turn).collect();
        let labelled = boards.into_iter().zip(value::targets(game, &movers, &end));
        let fresh = labelled.filter(|(board, _)| is_fresh(board));
        Ok(fresh
            .map(|(board, target)| Lesson { board, target })
            .collect())
    }
}

fn fit_rule(network: &mut Network, games: &[&PlayedGame], options: &FitOptions) -> Result<()> {
    let (mut lessons, mut choices) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for is_held_out in [false, true] {
        let mut games = games.to_vec();
        games.retain(|it| it.is_held_out() == is_held_out);
        let courses = games.par_chunks(64).map(|batch| Course::of(batch, options));
        for course in courses.collect::<Result<Vec<_>>>()? {
            lessons[usize::from(is_held_out)].extend(course.lessons);
            choices[usize::from(is_held_out)].extend(course.choices);
        }
    }
    let unscaled = |row: &[i8; _]| row.map(|weight| f32::from(weight) / ROW_SCALE);
    let design = Design {
        factors: (0..ROWS).map(factors).collect(),
        row_rate: 0.3,
        row_limit: f32::from(i8::MAX) / ROW_SCALE,
        batch: 8192,
        epochs: if options.tables.is_some() { 2 } else { 8 },
        built_in: (network.rows.iter().map(unscaled).collect(), network.head),
    };
    let order = policy::fit(policy_table(network, options), choices, options);
    for (weight, log_odds) in network.policy.iter_mut().zip(order) {
        *weight = (log_odds * LOGIT_SCALE).round() as i8;
    }
    let (rows, head) = value::fit(design, lessons, options);
    for (stored, row) in network.rows.iter_mut().zip(rows) {
        *stored = row.map(|weight| (weight * ROW_SCALE).round() as i8);
    }
    network.head = head;
    Ok(())
}

impl Trainer for ChengsanTrainer {
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position {
        let mut position = Position::start(spec);
        let plies = if random.u8(..4) > 0 {
            random.usize(1..8)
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
            let is_wanted = |game: &&PlayedGame| game.spec == GameSpec::Chengsan { rule };
            let games: Vec<_> = games.iter().filter(is_wanted).collect();
            if !games.is_empty() {
                eprintln!("rule {}", rule.name());
                fit_rule(network, &games, options)?;
            }
        }
        Ok(bytemuck::cast_slice(&networks).to_vec())
    }
}
