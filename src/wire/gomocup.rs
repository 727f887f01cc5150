//! The Gomocup protocol, with the extensions of Yixin-Board.

use nom::{
    IResult, Parser,
    character::complete::{char, space0, u8 as number},
    combinator::all_consuming,
    sequence::separated_pair,
};

use crate::{
    error::{Error, Result},
    rules::{Point, gomoku::Rule},
};

/// `x,y`: the column and the row, both from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coordinates {
    pub x: u8,
    pub y: u8,
}

impl Coordinates {
    pub fn of(point: Point, size: u8) -> Coordinates {
        Coordinates {
            x: point.column,
            y: size - 1 - point.row,
        }
    }

    /// `None` off the board.
    pub fn point(self, size: u8) -> Option<Point> {
        (self.x.max(self.y) < size).then(|| Point::new(self.x, size - 1 - self.y))
    }

    pub fn parse(text: &str) -> Option<Coordinates> {
        Some(all_consuming(coordinates).parse(text.trim()).ok()?.1)
    }
}

impl std::fmt::Display for Coordinates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

fn coordinates(input: &str) -> IResult<&str, Coordinates> {
    separated_pair(number, (space0, char(','), space0), number)
        .map(|(x, y)| Coordinates { x, y })
        .parse(input)
}

/// The value of `INFO rule`.
pub(crate) fn rule_bits(rule: Rule) -> i64 {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 4,
    }
}

pub(crate) fn rule_of_bits(bits: i64) -> Result<Rule> {
    match bits {
        0 => Ok(Rule::Freestyle),
        1 => Ok(Rule::Standard),
        // Renju with the bit for exactly five, which it implies for Black.
        4 | 5 => Ok(Rule::Renju),
        _ => Err(Error::BadArgument(format!(
            "rule {bits} is not supported; the rules are 0 (freestyle), 1 (standard) and 4 (renju)"
        ))),
    }
}
