//! What engines say, as a referee reads it. Engines also chatter, so a line that is not
//! understood is `Other`, and never an error.

pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod nboard;
pub(crate) mod ugi;

use nom::{
    IResult, Parser,
    bytes::complete::{tag_no_case, take_till1},
    character::complete::space0,
    combinator::{not, peek},
    sequence::{preceded, terminated},
};
use serde::{Deserialize, Serialize};

/// An engine's opinion, for the side to move and on the engine's own scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Score {
    Centi(i32),
    /// The distance to a win, or to a loss if negative.
    Mate {
        mate: i32,
    },
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        match self {
            Score::Centi(centi) => Score::Centi(centi.saturating_neg()),
            Score::Mate { mate } => Score::Mate {
                mate: mate.saturating_neg(),
            },
        }
    }
}

fn word(input: &str) -> IResult<&str, &str> {
    preceded(space0, take_till1(char::is_whitespace)).parse(input)
}

/// `name` as a whole word in either letter case, and the spaces around it.
fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>> {
    let goes_on = peek(nom::character::complete::alphanumeric1);
    preceded(
        space0,
        terminated(tag_no_case(name), (not(goes_on), space0)),
    )
}

/// The first match of `parser` that begins at a word of `line`.
fn find<'a, T>(line: &'a str, mut parser: impl FnMut(&'a str) -> IResult<&'a str, T>) -> Option<T> {
    let mut rest = line;
    loop {
        if let Ok((_, found)) = parser(rest) {
            return Some(found);
        }
        rest = word(rest).ok()?.0;
    }
}
