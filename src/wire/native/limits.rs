//! Parses the limits of `go` and `play`.

use std::time::Duration;

use nom::{
    Parser,
    branch::alt,
    character::complete::char,
    combinator::{all_consuming, value},
    sequence::preceded,
};

use super::command::{Parsed, count, split_word};
use crate::{
    error::{Error, Result, quoted},
    rules::notation::parse_moves,
    search::Limits,
};

/// Hosts send a clock that has run out as a negative number.
fn clock(input: &str) -> Parsed<'_, u64> {
    alt((count, value(0, preceded(char('-'), count)))).parse(input)
}

pub(super) fn parse_limits(mut text: &str) -> Result<Limits> {
    let mut limits = Limits::default();
    while !text.is_empty() {
        let name;
        (name, text) = split_word(text);
        let mut number = |parser: fn(&str) -> Parsed<'_, u64>| {
            let word;
            (word, text) = split_word(text);
            all_consuming(parser)
                .parse(word)
                .map(|(_, number)| number)
                .map_err(|_| {
                    let found = if word.is_empty() {
                        String::new()
                    } else {
                        format!(", not {}", quoted(word))
                    };
                    Error::BadArgument(format!(
                        "{} needs a whole number{found}",
                        name.to_lowercase()
                    ))
                })
        };
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        match name.to_ascii_lowercase().as_str() {
            "movetime" => limits.move_time = Some(Duration::from_millis(number(count)?)),
            "depth" => limits.depth = Some(narrow(number(count)?)),
            "nodes" => limits.nodes = Some(number(count)?),
            "p1time" | "wtime" => limits.time_left[0] = Some(Duration::from_millis(number(clock)?)),
            "p2time" | "btime" => limits.time_left[1] = Some(Duration::from_millis(number(clock)?)),
            "p1inc" | "winc" => limits.increment[0] = Duration::from_millis(number(clock)?),
            "p2inc" | "binc" => limits.increment[1] = Duration::from_millis(number(clock)?),
            "movestogo" => limits.moves_to_go = Some(narrow(number(count)?)),
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            "exact" => limits.exact = true,
            "searchmoves" => {
                limits.search_moves = parse_moves(std::mem::take(&mut text))?;
                if limits.search_moves.is_empty() {
                    return Err(Error::BadArgument(
                        "searchmoves needs at least one move".into(),
                    ));
                }
            }
            _ => {
                return Err(Error::BadArgument(format!(
                    "{} is not a limit; try movetime, depth, nodes, p1time, p2time, p1inc, p2inc, \
                     movestogo, infinite, ponder, exact or searchmoves",
                    quoted(name)
                )));
            }
        }
    }
    Ok(limits)
}
