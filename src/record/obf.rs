//! OBF: one Reversi position a line, as 64 squares and the side to move.

use super::{
    Loaded,
    replay::{Line, Replay, pick},
};
use crate::{
    error::Result,
    rules::{GameSpec, Position},
};

/// A damaged position is still one, so that it gets an error and keeps its number.
pub(super) fn is_position(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let squares = words.next().unwrap_or_default();
    let count = |letters: &str| squares.matches(|it| letters.contains(it)).count();
    count("XOxo-*.") > 48 && count("XOxo") > 0
}

pub(super) fn read(text: &str, wanted: usize) -> Result<Loaded> {
    let positions = Line::all(text).filter(|line| is_position(line.text));
    let line = pick(positions.map(Ok), wanted)?;
    let position = line.read(|it| Position::start(GameSpec::Reversi).with_fen(it))?;
    Ok(Replay::new(position).finish())
}
