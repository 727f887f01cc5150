//! The replies of Gomocup engines.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::tag_no_case,
    character::complete::{char, digit1, i32 as integer, one_of, space0, u8 as number},
    combinator::{all_consuming, opt, recognize, rest, value},
    multi::many1,
    sequence::{preceded, separated_pair, terminated},
};

use super::{Score, find, keyword};
use crate::wire::gomocup::Coordinates;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    Ok,
    About,
    /// A line that begins like coordinates, whether or not they are on the board.
    Move(&'a str),
    /// What follows `SUGGEST`.
    Suggestion(&'a str),
    Score(Score),
    Swap,
    Error,
    Unknown,
    Other,
}

pub(crate) fn parse(line: &str) -> Reply<'_> {
    let remark = alt((keyword("message"), keyword("info"), keyword("debug")));
    let coordinates = recognize((opt(char('-')), digit1, space0, char(','), rest));
    let reply: IResult<&str, Reply> = alt((
        coordinates.map(Reply::Move),
        preceded(keyword("suggest"), rest).map(Reply::Suggestion),
        value(Reply::Ok, keyword("ok")),
        value(Reply::About, (keyword("name"), char('='))),
        value(Reply::Error, keyword("error")),
        value(Reply::Swap, all_consuming((tag_no_case("swap"), space0))),
        value(Reply::Unknown, keyword("unknown")),
        preceded(remark, rest).map(|it| find(it, score).map_or(Reply::Other, Reply::Score)),
    ))
    .parse(line);
    reply.map_or(Reply::Other, |(_, reply)| reply)
}

/// One or more points, as in `7,7 8,7`.
pub(crate) fn points(written: &str) -> Option<Vec<Coordinates>> {
    let point = separated_pair(number, (space0, char(','), space0), number);
    let point = terminated(point, space0).map(|(x, y)| Coordinates { x, y });
    let parsed: IResult<&str, _> = all_consuming(many1(point)).parse(written);
    Some(parsed.ok()?.1)
}

/// The protocol has no score, but most engines print `eval 31`, `ev 31` or `eval +M5`.
fn score(input: &str) -> IResult<&str, Score> {
    let mate = (opt(one_of("+-")), tag_no_case("m"), integer).map(|(sign, _, mate)| match sign {
        Some('-') => -Score::Mate { mate },
        _ => Score::Mate { mate },
    });
    let name = alt((keyword("eval"), keyword("ev")));
    preceded(
        (name, opt(one_of(":=")), space0),
        alt((mate, integer.map(Score::Centi))),
    )
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_told_from_chatter() {
        for (line, reply) in [
            ("7,6", Reply::Move("7,6")),
            ("-1,300", Reply::Move("-1,300")),
            (
                "MESSAGE Depth 15-18 | Eval -218 | Node 45K",
                Reply::Score(Score::Centi(-218)),
            ),
            (
                "MESSAGE dep 9-12 ev -M6 nd 73k",
                Reply::Score(Score::Mate { mate: -6 }),
            ),
            ("MESSAGE 7,6 is OK", Reply::Other),
            ("ERROR no such size", Reply::Error),
            ("SUGGEST 7,6", Reply::Suggestion("7,6")),
            ("OK", Reply::Ok),
            (r#"name="a", version="1""#, Reply::About),
        ] {
            assert_eq!(parse(line), reply, "{line}");
        }
    }
}
