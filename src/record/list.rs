//! Plain lists of moves, one game a line.

use super::{Record, setup::is_set_up};
use crate::rules::{GameSpec, Move, notation::join_moves};

pub(super) fn fits(record: &Record) -> bool {
    record.position.ply() > 0 && !is_set_up(&record.position)
}

pub(super) fn write(records: &[Record]) -> String {
    let mut text = String::new();
    for Record { position, .. } in records {
        let moves = position.moves();
        text += &match position.spec() {
            GameSpec::Chengsan { .. } => join_moves(&moves),
            _ => without_inner_passes(&moves).concat(),
        };
        text.push('\n');
    }
    text
}

/// The moves as Reversi players list them. A last pass stays, since it changes the side to move.
pub(super) fn without_inner_passes(moves: &[Move]) -> Vec<String> {
    let kept = moves.iter().enumerate();
    kept.filter(|&(index, &written)| written != Move::PASS || index + 1 == moves.len())
        .map(|(_, written)| written.to_string())
        .collect()
}
