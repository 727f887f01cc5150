//! Parses the arguments of the native commands.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{take_till, take_till1, take_while},
    character::complete::digit1,
    combinator::{all_consuming, eof, opt, recognize, rest, success, value, verify},
    multi::many0_count,
    sequence::{delimited, preceded},
};

use super::{
    Verb, VerbEntry,
    import::{Import, parse_import},
    limits::parse_limits,
};
use crate::{
    error::{Error, Result},
    rules::{GameSpec, Move, Side, notation::parse_moves},
    search::Limits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undo {
    Plies(usize),
    LastOf(Side),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    P1Turn,
    GameOver,
    Result,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command<'a> {
    NewGame(Option<GameSpec>),
    Move(Vec<Move>),
    Undo(Undo),
    Redo(usize),
    Status,
    Board,
    Legal,
    Forbidden,
    Mills,
    Changes(Move),
    Layout,
    Fen,
    History {
        all: bool,
    },
    Search {
        limits: Limits,
        plays: bool,
    },
    Stop,
    PonderHit,
    Perft(u32),
    Eval,
    Save(&'a str),
    /// The file, and perhaps `game N`. Only the file system can tell where the name ends.
    Load(&'a str),
    /// The extension that names the format.
    Export(&'a str),
    Import(Import<'a>),
    Help(Option<&'a str>),
    Rules,
    /// Holds the word that ends the reply.
    Handshake(&'static str),
    IsReady,
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    UgiNewGame,
    Position {
        fen: Option<&'a str>,
        moves: Vec<Move>,
    },
    Query(Query),
    Quit,
}

pub(super) type Parsed<'a, T> = IResult<&'a str, T>;

fn spaces(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace)(input)
}

pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    delimited(spaces, take_till1(char::is_whitespace), spaces).parse(input)
}

/// The first word, which is empty in a blank line, and the rest.
pub(crate) fn split_word(line: &str) -> (&str, &str) {
    let split = delimited(spaces, take_till(char::is_whitespace), spaces).parse(line);
    split.map_or(("", ""), |(rest, first)| (first, rest.trim_end()))
}

pub(super) fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// The words up to the keyword `end`, or to the end of the line.
fn words_until<'a>(
    end: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>> {
    let other_word = verify(word, move |found: &str| !found.eq_ignore_ascii_case(end));
    recognize(many0_count(other_word)).map(str::trim)
}

/// A whole number. One too large for its use is as good as the largest.
pub(super) fn count(input: &str) -> Parsed<'_, u64> {
    digit1
        .map(|digits: &str| digits.parse().unwrap_or(u64::MAX))
        .parse(input)
}

fn plies(input: &str) -> Parsed<'_, usize> {
    alt((
        count.map(|count| usize::try_from(count).unwrap_or(usize::MAX)),
        value(1, eof),
    ))
    .parse(input)
}

fn undo(input: &str) -> Parsed<'_, Undo> {
    let side = alt((
        value(Side::P1, keyword("p1")),
        value(Side::P2, keyword("p2")),
    ));
    alt((side.map(Undo::LastOf), plies.map(Undo::Plies))).parse(input)
}

fn query(input: &str) -> Parsed<'_, Query> {
    alt((
        value(Query::P1Turn, keyword("p1turn")),
        value(Query::GameOver, keyword("gameover")),
        value(Query::Result, keyword("result")),
    ))
    .parse(input)
}

fn set_option(input: &str) -> Parsed<'_, Command<'_>> {
    let name = verify(words_until("value"), |name: &str| !name.is_empty());
    (
        preceded(keyword("name"), name),
        opt(preceded(keyword("value"), rest)),
    )
        .map(|(name, value)| Command::SetOption {
            name,
            value: value.unwrap_or_default(),
        })
        .parse(input)
}

/// The `fen`, if there is one, and the text of the moves.
fn position(input: &str) -> Parsed<'_, (Option<&str>, &str)> {
    let fen = preceded(keyword("fen"), words_until("moves"));
    let start = alt((value(None, keyword("startpos")), fen.map(Some)));
    (start, alt((preceded(keyword("moves"), rest), eof))).parse(input)
}

impl<'a> Command<'a> {
    /// Parses what follows a command's first word.
    pub fn parse(entry: &VerbEntry, arguments: &'a str) -> Result<Command<'a>> {
        let misuse = || Error::BadArgument(format!("the form is: {}", entry.usage()));
        // A macro, since a closure cannot be generic over the parser.
        macro_rules! whole {
            ($parser:expr) => {{
                let parsed: Parsed<_> = all_consuming($parser).parse(arguments);
                parsed.map(|(_, found)| found).map_err(|_| misuse())
            }};
        }
        let alone = |command: Command<'a>| whole!(success(command));
        match entry.verb {
            Verb::NewGame if arguments.is_empty() => Ok(Command::NewGame(None)),
            Verb::NewGame => Ok(Command::NewGame(Some(arguments.parse()?))),
            Verb::Move => match parse_moves(arguments)? {
                moves if moves.is_empty() => Err(misuse()),
                moves => Ok(Command::Move(moves)),
            },
            Verb::Undo => whole!(undo).map(Command::Undo),
            Verb::Redo => whole!(plies).map(Command::Redo),
            Verb::History => {
                whole!(opt(keyword("all"))).map(|all| Command::History { all: all.is_some() })
            }
            Verb::Go | Verb::Play => Ok(Command::Search {
                limits: parse_limits(arguments)?,
                plays: entry.verb == Verb::Play,
            }),
            Verb::Perft => whole!(nom::character::complete::u32).map(Command::Perft),
            Verb::Help => whole!(opt(word)).map(Command::Help),
            Verb::SetOption => whole!(set_option),
            Verb::Position => {
                let (fen, moves) = whole!(position)?;
                Ok(Command::Position {
                    fen,
                    moves: parse_moves(moves)?,
                })
            }
            Verb::Query => whole!(query).map(Command::Query),
            Verb::Save => Ok(Command::Save(arguments)),
            Verb::Load => Ok(Command::Load(arguments)),
            Verb::Export => whole!(opt(word)).map(|it| Command::Export(it.unwrap_or("tristone"))),
            Verb::Import => parse_import(arguments)
                .ok_or_else(misuse)?
                .map(Command::Import),
            Verb::Changes => whole!(word)?.parse().map(Command::Changes),
            Verb::Mills => alone(Command::Mills),
            Verb::Layout => alone(Command::Layout),
            Verb::Status => alone(Command::Status),
            Verb::Board => alone(Command::Board),
            Verb::Legal => alone(Command::Legal),
            Verb::Forbidden => alone(Command::Forbidden),
            Verb::Fen => alone(Command::Fen),
            Verb::Stop => alone(Command::Stop),
            Verb::PonderHit => alone(Command::PonderHit),
            Verb::Eval => alone(Command::Eval),
            Verb::Rules => alone(Command::Rules),
            Verb::Ugi => alone(Command::Handshake("ugiok")),
            Verb::Uci => alone(Command::Handshake("uciok")),
            Verb::IsReady => alone(Command::IsReady),
            Verb::UgiNewGame => alone(Command::UgiNewGame),
            Verb::Quit => alone(Command::Quit),
        }
    }
}
