//! OBF: a Reversi position as 64 squares and the side to move, perhaps with moves or scores after it.

use crate::error::{Error, Result};

const SQUARES: usize = 64;

/// A damaged position is still one, so that it gets an error and keeps its number.
pub fn is_position(line: &str) -> bool {
    let squares = line.split([' ', '\t', ',', ';']).next().unwrap_or_default();
    let count = |letters: &str| squares.matches(|it| letters.contains(it)).count();
    count("XOxo-*.") > 48 && count("XOxo") > 0
}

/// The side that a line such as `X` or `Black to move` names, as a `fen` has it.
pub fn side_in(text: &str) -> Option<char> {
    match text.split_whitespace().next()?.to_lowercase().as_str() {
        "x" | "*" | "b" | "black" => Some('x'),
        "o" | "0" | "w" | "white" => Some('o'),
        _ => None,
    }
}

/// The position as a `fen`, and what follows its `;`. `next_side` reads the line below.
pub fn parse(line: &str, next_side: impl FnOnce() -> Option<char>) -> Result<(String, &str)> {
    let (position, rest) = line.split_once(';').unwrap_or((line, ""));
    let glued = || {
        position
            .split_at_checked(SQUARES)
            .filter(|it| it.1.len() == 1)
    };
    let (squares, side) =
        (position.split_once([' ', '\t', ',']).or_else(glued)).unwrap_or((position, ""));
    let side = match side.trim() {
        "" => next_side(),
        side => side_in(side),
    };
    let missing = || Error::File("a position needs its side to move, X or O".into());
    Ok((
        format!("{squares} {}", side.ok_or_else(missing)?),
        rest.trim(),
    ))
}
