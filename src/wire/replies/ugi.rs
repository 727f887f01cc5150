//! The replies of UGI engines, and of Sanmill's variety of UCI.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::take_until,
    character::complete::i32 as integer,
    combinator::{opt, rest, value},
    sequence::preceded,
};

use super::{Score, find, keyword, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    Name(&'a str),
    Option(&'a str),
    /// `ugiok` or `uciok`.
    Greeted,
    Ready,
    /// `info string`.
    Text(&'a str),
    /// The score of the best line.
    Score(Score),
    /// The move as it was written, which may be none at all.
    BestMove(&'a str),
    Error,
    Other,
}

pub(crate) fn parse(line: &str) -> Reply<'_> {
    let option_name = alt((take_until(" type "), rest));
    let reply: IResult<&str, Reply> = alt((
        preceded((keyword("info"), keyword("string")), rest).map(Reply::Text),
        preceded(keyword("info"), rest).map(|it| score(it).map_or(Reply::Other, Reply::Score)),
        best_move.map(Reply::BestMove),
        value(Reply::Ready, keyword("readyok")),
        value(Reply::Greeted, alt((keyword("ugiok"), keyword("uciok")))),
        preceded((keyword("id"), keyword("name")), rest).map(Reply::Name),
        preceded((keyword("option"), keyword("name")), option_name).map(Reply::Option),
        value(Reply::Error, keyword("error")),
    ))
    .parse(line);
    reply.map_or(Reply::Other, |(_, reply)| reply)
}

/// Sanmill's `bestmove`, which ends its `info` line.
pub(crate) fn trailing_best_move(line: &str) -> Option<&str> {
    find(line, best_move)
}

/// The reply that a `bestmove` line expects.
pub(crate) fn ponder_move(line: &str) -> Option<&str> {
    find(line, |it| preceded(keyword("ponder"), word).parse(it))
}

fn best_move(input: &str) -> IResult<&str, &str> {
    preceded(
        keyword("bestmove"),
        opt(word).map(Option::unwrap_or_default),
    )
    .parse(input)
}

fn score(info: &str) -> Option<Score> {
    let rank = find(info, |it| preceded(keyword("multipv"), integer).parse(it));
    if rank.is_some_and(|rank| rank > 1) {
        return None;
    }
    find(info, |it| {
        let centi = preceded(opt(keyword("cp")), integer).map(Score::Centi);
        let mate = preceded(keyword("mate"), integer).map(|mate| Score::Mate { mate });
        preceded(keyword("score"), alt((centi, mate))).parse(it)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_told_from_chatter() {
        for (line, reply) in [
            (
                "info depth 2 multipv 1 score cp -31 pv h8",
                Reply::Score(Score::Centi(-31)),
            ),
            (
                "info score mate -4 exact",
                Reply::Score(Score::Mate { mate: -4 }),
            ),
            ("info depth 2 multipv 2 score cp 5", Reply::Other),
            ("info string score cp 5", Reply::Text("score cp 5")),
            ("bestmove\td6-d5xb4 ponder a1", Reply::BestMove("d6-d5xb4")),
            ("bestmove", Reply::BestMove("")),
            ("bestmoves are hard", Reply::Other),
            (
                "option name Move Overhead type spin",
                Reply::Option("Move Overhead"),
            ),
            ("error bad-argument: no", Reply::Error),
        ] {
            assert_eq!(parse(line), reply, "{line}");
        }
        let sanmill = "info depth 6 score cp 2 nodes 22310 bestmove xb4";
        assert_eq!(trailing_best_move(sanmill), Some("xb4"));
    }
}
