//! Points, moves and move lists as people write them, for all games.

use std::{fmt, str::FromStr};

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_a, tag, tag_no_case, take_while1},
    character::complete::{char, digit1, one_of, satisfy, u8 as number},
    combinator::{all_consuming, not, opt, recognize, value, verify},
    multi::many0_count,
    sequence::{preceded, terminated},
};

use crate::error::{Error, Result, quoted};

/// A column and a row, both from 0: `a1` is (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// Counted from the left.
    pub column: u8,
    /// Counted from the top in Reversi, and from the bottom in the other games.
    pub row: u8,
}

impl Point {
    /// It belongs to no board until a [`Position`](crate::Position) is asked about it.
    pub const fn new(column: u8, row: u8) -> Point {
        Point { column, row }
    }
}

pub(super) fn column_letter(column: u8) -> char {
    if column < 26 {
        char::from(b'a' + column)
    } else {
        '?'
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            column_letter(self.column),
            u16::from(self.row) + 1
        )
    }
}

/// A move of an opening rule that names no point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Decision {
    /// The colours change hands.
    Swap,
    Stay,
    /// Under Swap2: place two more stones, and leave the choice to the other player.
    Add,
    /// Under Taraguchi-10: offer ten fifth stones.
    Ten,
    /// Under Soosyrv-8: how many fifth stones Black must offer.
    Declare(u8),
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Decision::Swap => f.write_str("swap"),
            Decision::Stay => f.write_str("stay"),
            Decision::Add => f.write_str("add"),
            Decision::Ten => f.write_str("ten"),
            Decision::Declare(offers) => write!(f, "declare={offers}"),
        }
    }
}

/// One whole turn as it is written: `h8`, `d6-d5xb4`, `pass`, or a decision such as `swap`.
///
/// It belongs to no game until a [`Position`](crate::Position) plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) from: Option<Point>,
    /// `None` in a pass or a decision.
    pub(crate) to: Option<Point>,
    pub(crate) takes: Option<Point>,
    pub(crate) decision: Option<Decision>,
}

impl Move {
    pub(crate) const PASS: Move = Move {
        from: None,
        to: None,
        takes: None,
        decision: None,
    };

    pub(crate) const fn place(point: Point) -> Move {
        Move {
            to: Some(point),
            ..Move::PASS
        }
    }

    pub(crate) const fn decide(decision: Decision) -> Move {
        Move {
            decision: Some(decision),
            ..Move::PASS
        }
    }

    /// The point that a slide leaves.
    pub fn origin(self) -> Option<Point> {
        self.from
    }

    /// Where the piece comes to stand, or the point offered; `None` in a pass or a decision.
    pub fn target(self) -> Option<Point> {
        self.to
    }

    /// The enemy piece that a mill takes.
    pub fn capture(self) -> Option<Point> {
        self.takes
    }

    /// Whether it is Reversi's pass.
    pub fn is_pass(self) -> bool {
        self == Move::PASS
    }

    /// The point of a move that only places a stone.
    pub(crate) fn placement(self) -> Option<Point> {
        self.to
            .filter(|_| self.from.is_none() && self.takes.is_none())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(decision) = self.decision {
            return decision.fmt(f);
        }
        let Some(to) = self.to else {
            return f.write_str("pass");
        };
        if let Some(from) = self.from {
            write!(f, "{from}-")?;
        }
        write!(f, "{to}")?;
        self.takes.map_or(Ok(()), |taken| write!(f, "x{taken}"))
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move> {
        let parsed = all_consuming(one_move).parse(text.trim());
        parsed
            .map(|(_, written)| written)
            .map_err(|_| not_a_move(text.trim()))
    }
}

pub(crate) fn point(input: &str) -> IResult<&str, Point> {
    (
        satisfy(|letter| letter.is_ascii_alphabetic()),
        verify(number, |row| *row > 0),
    )
        .map(|(letter, row)| Point::new(letter.to_ascii_lowercase() as u8 - b'a', row - 1))
        .parse(input)
}

pub(crate) fn one_move(input: &str) -> IResult<&str, Move> {
    let pass = alt((tag_no_case("pass"), tag_no_case("pa"), tag("--")));
    let turn = (
        point,
        opt(preceded(char('-'), point)),
        opt(preceded(one_of("xX"), point)),
    )
        .map(|(first, second, takes)| Move {
            from: second.map(|_| first),
            to: second.or(Some(first)),
            takes,
            decision: None,
        });
    alt((value(Move::PASS, pass), turn, decision.map(Move::decide))).parse(input)
}

/// Unlike points, decisions cannot be run together: `address` is a word, and no move.
fn decision(input: &str) -> IResult<&str, Decision> {
    let word = alt((
        value(Decision::Swap, tag_no_case("swap")),
        value(Decision::Stay, tag_no_case("stay")),
        value(Decision::Add, tag_no_case("add")),
        value(Decision::Ten, tag_no_case("ten")),
        preceded(tag_no_case("declare="), number).map(Decision::Declare),
    ));
    terminated(word, not(satisfy(char::is_alphanumeric))).parse(input)
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '，' | '、')
}

/// Skips what stands between moves: spaces, commas and move numbers.
fn after_filler(input: &str) -> &str {
    let move_number = recognize((digit1, is_a(".)")));
    let skipped: IResult<&str, usize> =
        many0_count(alt((take_while1(is_separator), move_number))).parse(input);
    skipped.map_or(input, |(rest, _)| rest)
}

/// Reads moves that are spaced, run together, split by commas or numbered.
pub(crate) fn parse_moves(text: &str) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    let mut rest = after_filler(text);
    while !rest.is_empty() {
        let (after, written) = one_move(rest).map_err(|_| {
            let read = &text[..text.len() - rest.len()];
            let word = &text[read.trim_end_matches(|letter| !is_separator(letter)).len()..];
            not_a_move(word.split(is_separator).next().unwrap_or(word))
        })?;
        moves.push(written);
        rest = after_filler(after);
    }
    Ok(moves)
}

fn not_a_move(text: &str) -> Error {
    Error::IllegalMove(format!(
        "{} is not a move; moves look like h8, d6-d5xb4 or pass",
        quoted(text)
    ))
}

/// The moves with a space between them.
pub(crate) fn join_moves(moves: &[Move]) -> String {
    moves
        .iter()
        .map(Move::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_people_write_them() {
        for (text, clean) in [
            ("H8i9J10", "h8 i9 j10"),
            ("1. f5 d6 2.c3,d3", "f5 d6 c3 d3"),
            ("f5PAa1 -- pass", "f5 pass a1 pass pass"),
            ("D6-D5XB4a1xg7", "d6-d5xb4 a1xg7"),
            (
                "h8 SWAP,stay declare=8 add ten",
                "h8 swap stay declare=8 add ten",
            ),
            (" ", ""),
        ] {
            assert_eq!(join_moves(&parse_moves(text).unwrap()), clean);
        }
    }

    #[test]
    fn an_error_names_the_whole_word() {
        for word in [
            "h0", "h8x", "8h", "h999", "paw", "天元", "swap2", "declare=",
        ] {
            let error = parse_moves(&format!("a1 {word} b2")).unwrap_err();
            assert!(
                error
                    .to_string()
                    .starts_with(&format!("'{word}' is not a move")),
                "{error}"
            );
        }
    }
}
