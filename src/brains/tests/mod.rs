//! Checks that hold for every game, against references that use only the rules core.

mod contract;
mod long_wins;
mod negamax;
mod proofs;

use std::time::Instant;

use crate::{
    engine::Searcher,
    rules::{GameSpec, Position},
    search::{Limits, Line, Request, StopToken, Style},
};

const SPECS: [&str; 11] = [
    "gomoku size 7",
    "gomoku rule standard size 8",
    "gomoku rule renju size 8",
    "gomoku size 5",
    "gomoku rule renju size 22",
    "reversi",
    "chengsan rule twelve",
    "chengsan rule nine",
    "chengsan rule morris",
    "gomoku rule caro size 8",
    "gomoku rule caro6 size 9",
];

/// The positions of a random game, from the start to the end.
fn random_game(spec: &str, random: &mut fastrand::Rng) -> Vec<Position> {
    let start = Position::start(spec.parse::<GameSpec>().unwrap());
    let next = |position: &Position| Some(after(position, random.choice(position.legal_moves())?));
    std::iter::successors(Some(start), next).collect()
}

fn after(position: &Position, written: crate::Move) -> Position {
    let mut next = position.clone();
    next.play(written).unwrap();
    next
}

fn search(searcher: &mut Searcher, position: &Position, limits: &Limits, style: Style) -> Line {
    let (started, stop) = (Instant::now(), &StopToken::new());
    searcher.search(
        position,
        &Request {
            limits,
            style,
            seed: 0,
            started,
            stop,
            report: &|_| (),
        },
    )
}

fn to_depth(depth: u32) -> Limits {
    Limits {
        depth: Some(depth),
        ..Limits::default()
    }
}
