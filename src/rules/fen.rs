//! The parts of a `fen` that all games share: rows of cells, and the side to move.

use nom::{
    IResult, Parser,
    branch::alt,
    character::complete::{one_of, u8 as number},
    combinator::{all_consuming, value, verify},
    multi::many1,
};

use super::{Cell, Colour};
use crate::error::{Error, Result, quoted};

/// No board has more rows or columns; the bound keeps a hostile `fen` small.
const LONGEST_ROW: usize = 64;

pub(super) fn bad(message: impl Into<String>) -> Error {
    Error::BadPosition(message.into())
}

/// Splits a `fen` into its `N` words. `shape` describes them to the user.
pub(super) fn words<'a, const N: usize>(fen: &'a str, shape: &str) -> Result<[&'a str; N]> {
    let words: Vec<&str> = fen.split_whitespace().take(N + 1).collect();
    words
        .try_into()
        .map_err(|_| bad(format!("this game's fen is {shape}")))
}

fn run(input: &str) -> IResult<&str, (Cell, u8)> {
    alt((
        value((Cell::Piece(Colour::Black), 1), one_of("xX")),
        value((Cell::Piece(Colour::White), 1), one_of("oO")),
        value((Cell::Marker, 1), one_of("*")),
        verify(number, |count| *count > 0).map(|count| (Cell::Empty, count)),
    ))
    .parse(input)
}

fn parse_row(text: &str) -> Result<Vec<Cell>> {
    if text.len() > LONGEST_ROW {
        return Err(bad(format!("the row {} is too long", quoted(text))));
    }
    let (_, runs) = all_consuming(many1(run)).parse(text).map_err(|_| {
        bad(format!(
            "the row {} is not made of x, o and counts of empty points",
            quoted(text)
        ))
    })?;
    Ok(runs
        .into_iter()
        .flat_map(|(cell, count)| vec![cell; count.into()])
        .collect())
}

/// Reads rows of the given widths, top first, into one list of cells.
pub(super) fn parse_rows(text: &str, widths: &[usize]) -> Result<Vec<Cell>> {
    let found = text.split('/').count();
    if found != widths.len() {
        return Err(bad(format!(
            "the board has {} rows, not {found}",
            widths.len()
        )));
    }
    let mut cells = Vec::new();
    for (index, (row, &width)) in text.split('/').zip(widths).enumerate() {
        let row = parse_row(row)?;
        if row.len() != width {
            let (number, found) = (index + 1, row.len());
            return Err(bad(format!(
                "row {number} from the top has {found} points, not {width}"
            )));
        }
        cells.extend(row);
    }
    Ok(cells)
}

/// The owner of a cell in a game that has no markers.
pub(super) fn owner(cell: Cell) -> Result<Option<Colour>> {
    match cell {
        Cell::Empty => Ok(None),
        Cell::Piece(side) => Ok(Some(side)),
        Cell::Marker => Err(bad("this game has no markers (*)")),
    }
}

pub(super) fn parse_colour(word: &str) -> Result<Colour> {
    match word {
        "x" | "X" => Ok(Colour::Black),
        "o" | "O" => Ok(Colour::White),
        _ => Err(bad(format!(
            "the side to move is x or o, not {}",
            quoted(word)
        ))),
    }
}

pub(super) fn write_rows(rows: impl Iterator<Item = Vec<Cell>>) -> String {
    let write_row = |row: Vec<Cell>| -> String {
        row.chunk_by(|left, right| *left == Cell::Empty && *right == Cell::Empty)
            .map(|run| match run[0] {
                Cell::Empty => run.len().to_string(),
                cell => cell.symbol().to_string(),
            })
            .collect()
    };
    rows.map(write_row).collect::<Vec<_>>().join("/")
}
