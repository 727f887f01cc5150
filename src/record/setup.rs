//! Stones that were put on a square board, not played.

use std::collections::BTreeMap;

use crate::{
    error::{Error, Result},
    rules::{Cell, Colour, GameSpec, Point, Position},
};

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    spec: GameSpec,
    stones: BTreeMap<Point, Colour>,
    pub turn: Colour,
}

impl Setup {
    /// The stones that stand in `position`.
    pub fn of(position: &Position) -> Setup {
        let owned = |point| match position.cell(point)? {
            Cell::Piece(colour) => Some((point, colour)),
            _ => None,
        };
        let rows = rows_from_top(position.spec());
        Setup {
            spec: position.spec(),
            stones: rows.concat().into_iter().filter_map(owned).collect(),
            turn: position.colour(position.turn()),
        }
    }

    pub fn owner(&self, point: Point) -> Option<Colour> {
        self.stones.get(&point).copied()
    }

    /// Puts a stone on a point, or clears the point.
    pub fn put(&mut self, point: Point, owner: Option<Colour>) -> Result<()> {
        if point.column.max(point.row) >= side_length(self.spec) {
            return Err(Error::BadPosition(format!("{point} is off the board")));
        }
        match owner {
            Some(colour) => self.stones.insert(point, colour),
            None => self.stones.remove(&point),
        };
        Ok(())
    }

    /// Whose turn it is if Black began and the sides took turns.
    pub fn turn_by_count(&self) -> Colour {
        let black = self
            .stones
            .values()
            .filter(|&&it| it == Colour::Black)
            .count();
        Colour::BOTH[usize::from(2 * black > self.stones.len())]
    }

    /// The rows from the top, with a symbol for Black, one for White and one for an empty point.
    pub fn rows(&self, symbols: [&str; 3]) -> Vec<String> {
        let symbol = |&point: &Point| symbols[self.owner(point).map_or(2, Colour::index)];
        let rows = rows_from_top(self.spec).into_iter();
        rows.map(|row| row.iter().map(symbol).collect()).collect()
    }

    pub fn position(&self) -> Result<Position> {
        let rows = self.rows(["x", "o", "."]);
        let rows: Vec<String> = rows.iter().map(|row| with_counts(row)).collect();
        Position::start(self.spec).with_fen(&format!("{} {}", rows.join("/"), self.turn.symbol()))
    }
}

/// A row of a `fen`, from one with a dot for each empty point.
pub(super) fn with_counts(row: &str) -> String {
    let runs = row.as_bytes().chunk_by(|left, right| left == right);
    runs.map(|run| match run[0] {
        b'.' => run.len().to_string(),
        stone => char::from(stone).to_string().repeat(run.len()),
    })
    .collect()
}

/// The number of rows, and of columns, that a game's points lie on.
pub(crate) fn side_length(spec: GameSpec) -> u8 {
    match spec {
        GameSpec::Gomoku { size, .. } => size,
        GameSpec::Reversi => 8,
        GameSpec::Chengsan { .. } => 7,
    }
}

/// The points in the order that they are drawn.
pub(crate) fn rows_from_top(spec: GameSpec) -> Vec<Vec<Point>> {
    let size = side_length(spec);
    let row = |row| (0..size).map(|column| Point::new(column, row)).collect();
    match spec {
        GameSpec::Reversi => (0..size).map(row).collect(),
        _ => (0..size).rev().map(row).collect(),
    }
}

/// The position before the first move.
pub(crate) fn first_position(position: &Position) -> Position {
    let mut first = position.clone();
    // Every move that was played can be undone.
    let _ = first.undo(position.ply());
    first
}
