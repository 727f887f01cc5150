//! Trains the Reversi evaluation and its ProbCut margins.

mod fit;
mod margins;
mod model;
mod samples;

use anyhow::{Result, bail};

use super::{FitOptions, PlayedGame, Trainer};
use crate::{
    brains::reversi::{
        DISC, Discs, ReversiBrain, evaluate,
        network::{Weights, weights},
    },
    rules::{Game, GameSpec, Move, Passes, Position, reversi::Board},
    search::{Brain, Limits},
};

/// Self-play is perfect from this many empty squares, and half the time from one more. So neither
/// colour always has the last chance to go wrong.
const SOLVED_EMPTIES: i32 = 15;
/// The scores of the quick moves in an opening are blurred by up to this.
const OPENING_NOISE: i32 = 5 * DISC;

pub(super) struct ReversiTrainer;

impl Trainer for ReversiTrainer {
    /// Random moves, then in half of the games quick moves and a few more random ones: a search
    /// spends most of its time on positions that follow a blunder.
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position {
        let first = random.usize(3..=12);
        let (quick, last) = if random.bool() {
            (random.usize(..36), random.usize(1..=3))
        } else {
            (0, 0)
        };
        let (mut board, mut moves) = (Board::START, Vec::<Move>::new());
        for ply in 0..first + quick + last {
            let is_quick = (first..first + quick).contains(&ply);
            let children = board.actions().into_iter().map(|square| {
                let mut child = board;
                child.play(square);
                let score = if is_quick {
                    ReversiBrain::evaluate(&child)
                } else {
                    0
                };
                (score + random.i32(0..OPENING_NOISE), square, child)
            });
            match children.min_by_key(|it| it.0) {
                Some((_, square, child)) if child.outcome().is_none() => {
                    board = child;
                    moves.push(square.into());
                }
                _ => break,
            }
        }
        let mut position = Position::start(spec);
        let played = position.play_all(&moves, Passes::Written);
        debug_assert!(played.is_ok());
        position
    }

    fn limits(&self, position: &Position, nodes: u64) -> Limits {
        let exact = position.reversi().is_some_and(|board| {
            Discs::of(board).empties() <= SOLVED_EMPTIES + (board.key() % 2) as i32
        });
        Limits {
            exact,
            nodes: (!exact).then_some(nodes),
            ..Limits::default()
        }
    }

    fn fit(&self, games: &[PlayedGame], options: &FitOptions) -> Result<Vec<u8>> {
        let training = samples::label(games.iter().filter(|game| !game.is_held_out()))?;
        let held_out = samples::label(games.iter().filter(|game| game.is_held_out()))?;
        if training.is_empty() {
            bail!("there are too few games to fit: play more with --games");
        }
        let (fitted, unseen) = (training.len(), held_out.len());
        let built_in = fit::describe_error(&held_out, |it| evaluate(it.discs) as f32 / DISC as f32);
        eprintln!(
            "{fitted} positions, and {unseen} held out\nas built in: held-out error {built_in}"
        );
        let mut file = bytemuck::zeroed_box::<Weights>();
        bytemuck::bytes_of_mut(&mut *file).copy_from_slice(bytemuck::bytes_of(weights()));
        match options.epochs {
            Some(0) => file.margins = margins::fit(games, options.seed)?,
            _ => fit::fit(training, &held_out, options).quantise(&mut file),
        }
        Ok(bytemuck::bytes_of(&*file).to_vec())
    }
}
