//! The Go Text Protocol, version 2, as hosts speak it for Reversi and Gomoku.

use crate::rules::{Move, Point, Side};

/// GTP has no column `I`, which would be this one.
const SKIPPED_COLUMN: u8 = 8;

/// A move as a vertex: `F5`, `J10` or `pass`.
pub(crate) fn vertex(written: Move) -> String {
    written.placement().map_or("pass".into(), |point| {
        let column = point.column + u8::from(point.column >= SKIPPED_COLUMN);
        Point::new(column, point.row).to_string().to_uppercase()
    })
}

/// Reads a vertex in either letter case.
pub(crate) fn parse_vertex(word: &str) -> Option<Move> {
    let written: Move = word.parse().ok()?;
    if written == Move::PASS {
        return Some(written);
    }
    let Point { column, row } = written.placement()?;
    let shifted = Point::new(column - u8::from(column > SKIPPED_COLUMN), row);
    (column != SKIPPED_COLUMN).then_some(Move::place(shifted))
}

pub(crate) fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}
