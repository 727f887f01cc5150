//! The NBoard protocol, version 2, for Reversi.

use nom::{IResult, Parser, character::complete::u32 as number};

use super::first_word;
use crate::rules::Move;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Hello,
    SetDepth(u32),
    /// The game in GGF.
    SetGame(String),
    /// A move as GGF writes it: `F5/eval/time`.
    Move(String),
    Go,
    Hint(u32),
    Ping(String),
    Learn,
    Analyze,
    Quit,
}

impl Command {
    /// `None` for a line that the protocol says to ignore.
    pub fn parse(line: &str) -> Option<Command> {
        let count = |text| {
            let parsed: IResult<&str, u32> = number.parse(text);
            parsed.ok().map(|(_, count)| count)
        };
        let (name, rest) = first_word(line);
        Some(match name.as_str() {
            "nboard" => count(rest).map(|_| Command::Hello)?,
            "set" => match first_word(rest) {
                (key, value) if key == "depth" => Command::SetDepth(count(value)?),
                (key, value) if key == "game" => Command::SetGame(value.into()),
                _ => return None,
            },
            "move" => Command::Move(rest.into()),
            "go" => Command::Go,
            "hint" => Command::Hint(count(rest).unwrap_or(1)),
            "ping" => Command::Ping(first_word(rest).0),
            "learn" => Command::Learn,
            "analyze" => Command::Analyze,
            "quit" => Command::Quit,
            _ => return None,
        })
    }
}

/// Two letters: `F5`, or `PA` for a pass.
pub(crate) fn square(written: Move) -> String {
    match written {
        Move::PASS => "PA".into(),
        _ => written.to_string().to_uppercase(),
    }
}
