//! The replies of NBoard engines.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take_till},
    character::complete::{one_of, space0, u64 as count},
    combinator::opt,
    number::complete::double,
    sequence::preceded,
};

use super::{Score, keyword};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    /// The move as it was written, and its score in hundredths of a disc.
    Move(&'a str, Option<Score>),
    Pong(u64),
    Other,
}

pub(crate) fn parse(line: &str) -> Reply<'_> {
    let discs = double.map(|discs| Score::Centi((discs * 100.0).round() as i32));
    // Edax puts spaces where the protocol has slashes.
    let played = (
        take_till(|letter| letter == '/' || letter == ' '),
        opt(preceded(one_of("/ "), discs)),
    );
    let reply: IResult<&str, Reply> = alt((
        preceded((tag("=== "), space0), played).map(|(written, score)| Reply::Move(written, score)),
        preceded(keyword("pong"), count).map(Reply::Pong),
    ))
    .parse(line);
    reply.map_or(Reply::Other, |(_, reply)| reply)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_told_from_chatter() {
        for (line, reply) in [
            (
                "=== D6/0.97/0.00",
                Reply::Move("D6", Some(Score::Centi(97))),
            ),
            (
                "=== d6 -3.00 0.0",
                Reply::Move("d6", Some(Score::Centi(-300))),
            ),
            ("=== PA//2.4", Reply::Move("PA", None)),
            ("pong 12", Reply::Pong(12)),
            ("=========", Reply::Other),
            ("search D6 +0.97 0 6", Reply::Other),
        ] {
            assert_eq!(parse(line), reply, "{line}");
        }
    }
}
