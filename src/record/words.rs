//! One word of a list or of PGN: moves that may be run together, with numbers and marks.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_a, tag},
    character::complete::{one_of, usize as number},
    combinator::{all_consuming, map_opt, not, opt, verify},
    multi::many1,
    sequence::{preceded, terminated},
};

use super::Mark;
use crate::rules::{Move, notation::one_move};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    /// A move number, such as `12.`
    Number(usize),
    Move(Move),
    Mark(Mark),
}

/// The key that a word processor or an input method turned into this letter.
pub(super) fn plain(letter: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match letter {
        '×' => 'x',
        '‐'..='―' | '−' => '-',
        '…' | '。' => '.',
        '、' => ',',
        '！'..='～' => char::from_u32(letter as u32 - FULL_WIDTH_OFFSET).unwrap_or(letter),
        _ => letter,
    }
}

/// `None` if any of the word is something else. With no opening rule, `swap` and `ten` are prose.
pub(super) fn pieces(word: &str, has_opening: bool) -> Option<Vec<Piece>> {
    // One sign, so that `--` after a move is still a pass.
    let joint = opt(preceded(not(tag("--")), one_of("-_+./>→")));
    let piece = alt((
        terminated(number, is_a(".)")).map(Piece::Number),
        terminated(
            verify(one_move, |it| has_opening || it.decision.is_none()),
            joint,
        )
        .map(Piece::Move),
        map_opt(is_a("!?"), Mark::of_sign).map(Piece::Mark),
    ));
    let parsed: IResult<&str, _> = all_consuming(many1(piece)).parse(word);
    parsed.ok().map(|it| it.1)
}
