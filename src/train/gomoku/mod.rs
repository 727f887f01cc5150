//! Trains Gomoku's network.

mod detour;
mod factors;
mod fit;
mod model;
mod pass;
mod samples;
#[cfg(test)]
mod tests;

use anyhow::Result;
use rayon::prelude::*;

use super::{FitOptions, PlayedGame, Trainer};
use crate::{
    brains::{
        self,
        gomoku::{Field, leaf_result, network::Network},
    },
    rules::{GameSpec, Move, Point, Position},
    search::Limits,
};
use samples::Lesson;

const OPENINGS_TO_CHOOSE_FROM: usize = 8;
const ROOT_MOVES: usize = 16;

pub(super) struct GomokuTrainer;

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

    fn detour(&self, position: &Position, random: &mut fastrand::Rng) -> Option<Position> {
        detour::detour(position, random)
    }

    /// A short search would spend half of its nodes on a first look at every move.
    fn limits(&self, position: &Position, nodes: u64) -> Limits {
        let mut search_moves = Vec::new();
        if let Some(mut field) = position.gomoku().map(Field::new)
            && leaf_result(&mut field).is_none()
        {
            let moves = detour::likeliest(&mut field, &mut Network::default(), ROOT_MOVES);
            search_moves.extend(moves.iter().map(|it| Move::from(it.square())));
        }
        Limits {
            nodes: Some(nodes),
            search_moves,
            ..Limits::default()
        }
    }

    fn longest_game(&self) -> usize {
        100
    }

    fn fit(&self, games: &[PlayedGame], options: &FitOptions) -> Result<Vec<u8>> {
        let [fitted, held_out] = [false, true].map(|is_held_out| {
            let games = games
                .par_iter()
                .filter(|it| it.is_held_out() == is_held_out);
            games.map(Lesson::new).collect::<Result<Vec<_>>>()
        });
        Ok(bytemuck::bytes_of(&*fit::fit([fitted?, held_out?], options)).to_vec())
    }
}
