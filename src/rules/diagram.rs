//! What stands on a point, and the drawing of a square board.

use super::{Colour, Game, Point, notation::column_letter};

/// What stands on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A stone, a disc or a piece.
    Piece(Colour),
    /// A piece taken during placing in Cheng San Qi. It belongs to nobody.
    Marker,
}

impl Cell {
    /// `.`, `x`, `o` or `*`.
    pub fn symbol(self) -> char {
        match self {
            Cell::Empty => '.',
            Cell::Piece(side) => side.symbol(),
            Cell::Marker => '*',
        }
    }
}

/// Draws one point, three columns wide.
pub(crate) type Painter<'a> = &'a dyn Fn(Point, Cell) -> String;

/// Draws a square board whose rows, from the top, are `rows`.
pub(super) fn draw_grid(
    board: &impl Game,
    size: u8,
    rows: impl Iterator<Item = u8>,
    paint: Painter,
) -> String {
    let letters: String = (0..size)
        .map(|column| format!("  {}", column_letter(column)))
        .collect();
    let mut lines = vec![format!("  {letters}")];
    for row in rows {
        let cells: String = (0..size)
            .map(|column| Point::new(column, row))
            .filter_map(|point| Some(paint(point, board.cell(point)?)))
            .collect();
        lines.push(format!("{:>2} {cells} {}", row + 1, row + 1));
    }
    lines.push(format!("  {letters}"));
    lines.join("\n")
}
