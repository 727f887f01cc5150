//! Gomoku as Cute Chess writes it: stones are dropped pawns, and the first player is White.

use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, gomoku::Rule},
};

pub(super) const OPTION: &str = "UCI_Variant";
const VARIANTS: [(&str, Rule); 2] = [
    ("gomokufreestyle", Rule::Freestyle),
    ("gomoku", Rule::Standard),
];

/// The line that announces the option.
pub(super) fn option_line() -> String {
    let [first, second] = VARIANTS.map(|it| it.0);
    format!("option name {OPTION} type combo default {first} var {first} var {second}")
}

pub(super) fn variant(name: &str) -> Result<GameSpec> {
    let found = VARIANTS.iter().find(|it| it.0.eq_ignore_ascii_case(name));
    found.map(|it| GameSpec::gomoku(it.1, 15)).ok_or_else(|| {
        let [first, second] = VARIANTS.map(|it| it.0);
        Error::BadArgument(format!(
            "{OPTION} is {first} or {second}, not {}",
            quoted(name)
        ))
    })
}

/// A command's arguments with plain points for drops.
pub(super) fn without_drops(arguments: &str) -> String {
    arguments.replace("P@", "").replace("p@", "")
}

/// Our `fen` for one such as `15/…/7P7/…/15[PPpp] b - - 0 1`. Any other stays as it is.
pub(super) fn plain_fen(fen: &str) -> String {
    let mut words = fen.split_whitespace();
    let (Some(board), Some(turn @ ("w" | "b"))) = (words.next(), words.next()) else {
        return fen.into();
    };
    let rows = board.split_once('[').map_or(board, |(rows, _hands)| rows);
    let turn = if turn == "w" { 'x' } else { 'o' };
    format!("{} {turn}", rows.replace('P', "x").replace('p', "o"))
}

/// An `info` or `bestmove` line with its moves as drops.
pub(super) fn with_drops(line: &str) -> String {
    let Some(start) = ["bestmove", " pv"]
        .iter()
        .find_map(|it| Some(line.find(it)? + it.len()))
    else {
        return line.into();
    };
    line[..start].to_owned()
        + &line[start..]
            .replace(' ', " P@")
            .replace("P@ponder", "ponder")
}
