//! Tristone's own format: a version line, then a key and its value on each line.

use super::{Record, setup::is_set_up, text::one_line};
use crate::rules::notation::join_moves;

const HEADER: &str = "tristone-game";
const VERSION: u32 = 1;
const MOVES_PER_LINE: usize = 20;

pub(super) fn write(record: &Record) -> String {
    let position = &record.position;
    let mut lines = vec![
        format!("{HEADER} {VERSION}"),
        format!("game {}", position.spec()),
    ];
    lines.extend(
        record
            .named_sides()
            .map(|(side, it)| format!("{side} {it}")),
    );
    if is_set_up(position) {
        lines.push(format!("fen {}", position.start_fen()));
    }
    for (key, moves) in [
        ("moves", position.moves()),
        ("redo", position.undone_moves()),
    ] {
        let rows = moves.chunks(MOVES_PER_LINE);
        lines.extend(rows.map(|row| format!("{key} {}", join_moves(row))));
    }
    if let Some(result) = record.result() {
        let word = result.winner.map_or("draw".into(), |it| format!("{it}win"));
        lines.push(format!("result {word} {}", one_line(&result.reason)));
    }
    lines.join("\n")
}
