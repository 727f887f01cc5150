//! The Go Text Protocol, version 2, as hosts speak it for Reversi and Gomoku.

use std::time::Duration;

use nom::{
    IResult, Parser,
    character::complete::{digit1, space0},
    combinator::opt,
    sequence::preceded,
};

use super::first_word;
use crate::{
    error::{Error, Result},
    rules::{Move, Point, Side},
};

/// GTP has no column `I`, which would be this one.
const SKIPPED_COLUMN: u8 = 8;

/// A move as a vertex: `F5`, `J10` or `pass`.
pub(crate) fn vertex(written: Move) -> String {
    written.placement().map_or("pass".into(), |point| {
        let column = point.column + u8::from(point.column >= SKIPPED_COLUMN);
        Point::new(column, point.row).to_string().to_uppercase()
    })
}

/// Reads a vertex in either letter case.
pub(crate) fn parse_vertex(word: &str) -> Option<Move> {
    let written: Move = word.parse().ok()?;
    if written == Move::PASS {
        return Some(written);
    }
    let Point { column, row } = written.placement()?;
    let shifted = Point::new(column - u8::from(column > SKIPPED_COLUMN), row);
    (column != SKIPPED_COLUMN).then_some(Move::place(shifted))
}

pub(crate) fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

fn parse_colour(word: &str) -> Option<Side> {
    let is_named = |name: &str| {
        [name, &name[..1]]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(word))
    };
    Side::BOTH.into_iter().find(|&side| is_named(colour(side)))
}

/// Time for some moves, or for the whole game if `moves` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Period {
    pub time: Duration,
    pub moves: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// A command whose answer never changes.
    Constant(&'static str),
    ListCommands,
    IsKnown(String),
    Quit,
    SetGame(String),
    BoardSize(u32),
    ClearBoard,
    Play(Side, Move),
    Genmove {
        side: Side,
        plays: bool,
    },
    Undo,
    ShowBoard,
    TimeSettings {
        main: Duration,
        overtime: Period,
    },
    TimeLeft(Side, Period),
    FinalScore,
    RulesGameId,
    RulesBoardSize,
    RulesBoard,
    RulesLegalMoves,
    RulesSideToMove,
    RulesFinalResult,
}

type Arguments<'a> = &'a [&'a str];
type ReadArguments = fn(Arguments) -> Option<Command>;

const COMMANDS: [(&str, ReadArguments); 26] = [
    ("protocol_version", |_| Some(Command::Constant("2"))),
    ("name", |_| Some(Command::Constant("Tristone"))),
    ("version", |_| {
        Some(Command::Constant(env!("CARGO_PKG_VERSION")))
    }),
    ("known_command", |it| {
        Some(Command::IsKnown(it.first()?.to_lowercase()))
    }),
    ("list_commands", |_| Some(Command::ListCommands)),
    ("quit", |_| Some(Command::Quit)),
    ("list_games", |_| Some(Command::Constant("Othello\nGomoku"))),
    ("set_game", |it| Some(Command::SetGame(it.join(" ")))),
    ("boardsize", |it| {
        Some(Command::BoardSize(it.first()?.parse().ok()?))
    }),
    ("clear_board", |_| Some(Command::ClearBoard)),
    ("komi", |it| {
        it.first()?
            .parse::<f64>()
            .ok()
            .map(|_| Command::Constant(""))
    }),
    ("play", |it| {
        Some(Command::Play(side(it)?, parse_vertex(it.get(1)?)?))
    }),
    ("genmove", |it| genmove(it, true)),
    ("reg_genmove", |it| genmove(it, false)),
    ("undo", |_| Some(Command::Undo)),
    ("showboard", |_| Some(Command::ShowBoard)),
    ("time_settings", time_settings),
    ("time_left", |it| {
        Some(Command::TimeLeft(side(it)?, period(it)?))
    }),
    ("final_score", |_| Some(Command::FinalScore)),
    ("gogui-interrupt", |_| Some(Command::Constant(""))),
    ("gogui-rules_game_id", |_| Some(Command::RulesGameId)),
    ("gogui-rules_board_size", |_| Some(Command::RulesBoardSize)),
    ("gogui-rules_board", |_| Some(Command::RulesBoard)),
    ("gogui-rules_legal_moves", |_| {
        Some(Command::RulesLegalMoves)
    }),
    ("gogui-rules_side_to_move", |_| {
        Some(Command::RulesSideToMove)
    }),
    ("gogui-rules_final_result", |_| {
        Some(Command::RulesFinalResult)
    }),
];

fn side(arguments: Arguments) -> Option<Side> {
    parse_colour(arguments.first()?)
}

fn genmove(arguments: Arguments, plays: bool) -> Option<Command> {
    side(arguments).map(|side| Command::Genmove { side, plays })
}

fn seconds(word: &str) -> Option<Duration> {
    let seconds = word.parse::<f64>().ok()?.clamp(0.0, u32::MAX.into());
    Duration::try_from_secs_f64(seconds).ok()
}

/// The second and third arguments.
fn period(arguments: Arguments) -> Option<Period> {
    Some(Period {
        time: seconds(arguments.get(1)?)?,
        moves: arguments.get(2)?.parse().ok()?,
    })
}

fn time_settings(arguments: Arguments) -> Option<Command> {
    Some(Command::TimeSettings {
        main: seconds(arguments.first()?)?,
        overtime: period(arguments)?,
    })
}

pub(crate) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.0)
}

/// A line that asks for a reply.
#[derive(Debug)]
pub(crate) struct Request {
    /// The number to repeat in the reply; empty if there is none.
    pub id: String,
    pub command: Result<Command>,
}

impl Request {
    /// `None` for a line that is blank or only a comment.
    pub fn parse(line: &str) -> Option<Request> {
        let line = line.split('#').next().filter(|it| !it.trim().is_empty())?;
        let numbered: IResult<&str, _> = preceded(space0, opt(digit1)).parse(line);
        let (rest, id) = numbered.ok()?;
        let (name, arguments) = first_word(rest);
        let arguments: Vec<&str> = arguments.split_whitespace().collect();
        let command = match COMMANDS.iter().find(|command| command.0 == name) {
            Some((_, read)) => read(&arguments).ok_or(Error::BadArgument("syntax error".into())),
            None => Err(Error::UnknownCommand("unknown command".into())),
        };
        let id = id.unwrap_or_default().into();
        Some(Request { id, command })
    }
}

/// GoGui's way to stop a search.
pub(crate) fn is_interrupt(line: &str) -> bool {
    let comment = line.trim().strip_prefix('#');
    comment.is_some_and(|it| it.trim().eq_ignore_ascii_case("interrupt"))
}

/// A reply, but for the second of the two line ends that close it.
pub(crate) fn reply(id: &str, answer: &Result<String>) -> String {
    match answer {
        Ok(text) => format!("={id} {text}\n"),
        Err(error) => format!("?{id} {error}\n"),
    }
}
