//! Training: self-play games, kept in a resumable file, and weights fitted to them.

mod book;
mod branches;
mod chengsan;
mod games;
mod gomoku;
mod optimiser;
mod policy;
pub(crate) mod reversi;
mod selfplay;
mod value;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use book::write_book;
pub(crate) use games::{PlayedGame, read_games};
pub(crate) use selfplay::{SelfPlay, generate};

use crate::{
    rules::{GameSpec, Position},
    search::Limits,
    solve::Tables,
};

pub(crate) struct FitOptions {
    pub seed: u64,
    /// Passes over the games; each game has a default of its own.
    pub epochs: Option<u32>,
    /// Whether to start from the weights that are built in.
    pub refine: bool,
    /// The share of the usual learning rate.
    pub pace: f32,
    /// Whether Gomoku's swings learn those of the built-in network, and not those of the games.
    pub keep_swings: bool,
    /// The mill games' tables, to take exact results from.
    pub tables: Option<Tables>,
    /// The quick games that branch from each played one, where there are tables.
    pub branches: usize,
}

/// What each game brings to training.
pub(crate) trait Trainer: Sync {
    /// A varied position to start a game from, reached by legal moves and not over.
    fn opening(&self, spec: GameSpec, random: &mut fastrand::Rng) -> Position;

    /// A position that a search from this one might meet, and a game would not.
    fn detour(&self, _position: &Position, _random: &mut fastrand::Rng) -> Option<Position> {
        None
    }

    /// The limits of one move of self-play, given the nodes that the user asked for.
    fn limits(&self, _position: &Position, nodes: u64) -> Limits {
        Limits {
            nodes: Some(nodes),
            ..Limits::default()
        }
    }

    /// A game that lasts this many plies is drifting, teaches little, and is left unfinished.
    fn longest_game(&self) -> usize {
        usize::MAX
    }

    /// Fits the weights and returns their file. Games that are held out only measure the loss.
    fn fit(&self, games: &[PlayedGame], options: &FitOptions) -> Result<Vec<u8>>;
}

pub(crate) fn trainer(spec: GameSpec) -> &'static dyn Trainer {
    match spec {
        GameSpec::Gomoku { .. } => &gomoku::GomokuTrainer,
        GameSpec::Chengsan { .. } => &chengsan::ChengsanTrainer,
        GameSpec::Reversi => &reversi::ReversiTrainer,
    }
}

/// Plays `plies` random moves, or fewer if the next would end the game.
fn play_randomly(position: &mut Position, plies: usize, random: &mut fastrand::Rng) {
    for _ in 0..plies {
        let mut next = position.clone();
        let played = random
            .choice(position.legal_moves())
            .map(|choice| next.play(choice));
        if played != Some(Ok(())) || next.outcome().is_some() {
            return;
        }
        *position = next;
    }
}

/// A bar on a terminal, and nothing elsewhere.
pub(crate) fn progress_bar(length: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_prefix(what)
}
