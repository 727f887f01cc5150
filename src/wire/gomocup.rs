//! The Gomocup protocol, with the extensions of Yixin-Board.

use nom::{
    IResult, Parser,
    character::complete::{char, space0, u8 as number},
    combinator::{all_consuming, opt},
    sequence::{preceded, separated_pair},
};

use super::first_word;
use crate::{
    error::{Error, Result, quoted},
    rules::{Point, gomoku::Rule},
};

/// `x,y`: the column and the row, both from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coordinates {
    pub x: u8,
    pub y: u8,
}

impl Coordinates {
    pub fn of(point: Point, size: u8) -> Coordinates {
        Coordinates {
            x: point.column,
            y: size - 1 - point.row,
        }
    }

    /// `None` off the board.
    pub fn point(self, size: u8) -> Option<Point> {
        (self.x.max(self.y) < size).then(|| Point::new(self.x, size - 1 - self.y))
    }

    pub fn parse(text: &str) -> Option<Coordinates> {
        Some(all_consuming(coordinates).parse(text.trim()).ok()?.1)
    }
}

impl std::fmt::Display for Coordinates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

fn comma(input: &str) -> IResult<&str, ()> {
    (space0, char(','), space0).map(drop).parse(input)
}

fn coordinates(input: &str) -> IResult<&str, Coordinates> {
    separated_pair(number, comma, number)
        .map(|(x, y)| Coordinates { x, y })
        .parse(input)
}

/// The value of `INFO rule`.
pub(crate) fn rule_bits(rule: Rule) -> i64 {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 4,
        Rule::Caro6 => 8,
        Rule::Caro => 9,
    }
}

pub(crate) fn rule_of_bits(bits: i64) -> Result<Rule> {
    match bits {
        0 => Ok(Rule::Freestyle),
        1 => Ok(Rule::Standard),
        // Renju with the bit for exactly five, which it implies for Black.
        4 | 5 => Ok(Rule::Renju),
        8 => Ok(Rule::Caro6),
        9 => Ok(Rule::Caro),
        _ => Err(Error::BadArgument(format!(
            "rule {bits} is not supported; the rules are 0 (freestyle), 1 (standard), 4 (renju), \
             8 (caro6) and 9 (caro)"
        ))),
    }
}

/// A request for the engine's part in an opening rule. All but the first are Yixin-Board's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// The number of stones says which step it is.
    Swap2Board,
    Swap2Stones,
    Swap2Choice,
    Swap2LastChoice,
    SoosorvStones,
    SoosorvChoice,
    SoosorvFourth,
    /// With the number of offers that White has declared.
    SoosorvLastChoice(u8),
    SoosorvOffers(u8),
    SoosorvPick,
}

/// What the points up to the next `DONE` are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    /// Stones with their owners. `yxboard` asks for no move after them.
    Board {
        wants_move: bool,
    },
    /// Stones in playing order.
    Opening(Question),
    /// Points that the engine is not to play.
    Block,
    Unblock,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    About,
    /// The columns and the rows.
    Start(i64, i64),
    Restart,
    Begin,
    Turn(Coordinates),
    /// A stone of the engine's own, chosen by the host.
    Play(Coordinates),
    Takeback(Coordinates),
    List(Listing),
    /// A question that comes with no list.
    Ask(Question),
    /// A line of a list, with its owner's number if it has one.
    Stone(Coordinates, Option<u8>),
    Done,
    /// The key is in lower case. Values that are not numbers concern no setting of ours.
    Info(String, Option<i64>),
    End,
    Stop,
    ShowInfo,
    ShowForbidden,
    ClearHash,
    /// Search for this many best moves.
    Best(usize),
    /// Search for so many stones that bring the score nearest to this one.
    Balance {
        stones: u8,
        score: i32,
    },
    UnblockAll,
    /// One of Yixin-Board's questions about its database, which it sends unasked.
    Database,
}

impl Command {
    pub fn parse(line: &str) -> Result<Command> {
        let stone = (coordinates, opt(preceded(comma, number)));
        if let Ok((_, (at, owner))) = all_consuming(stone).parse(line.trim()) {
            return Ok(Command::Stone(at, owner));
        }
        let (name, rest) = first_word(line);
        let needs = |what| Error::BadArgument(format!("{name} needs {what}, not {}", quoted(rest)));
        let point = || Coordinates::parse(rest).ok_or_else(|| needs("a point such as 7,7"));
        let size = |text: &str| text.trim().parse().map_err(|_| needs("a size"));
        let opening = |question| Command::List(Listing::Opening(question));
        // A faulty count is refused after the list, with the one reply.
        let offers = || rest.parse().unwrap_or_default();
        let balance = |stones| {
            let score = if rest.is_empty() { Ok(0) } else { rest.parse() };
            score
                .map(|score| Command::Balance { stones, score })
                .map_err(|_| needs("a score"))
        };
        Ok(match name.as_str() {
            "about" => Command::About,
            "start" => Command::Start(size(rest)?, size(rest)?),
            "rectstart" => {
                let (columns, rows) = rest.split_once(',').unwrap_or_default();
                Command::Start(size(columns)?, size(rows)?)
            }
            "restart" => Command::Restart,
            "begin" => Command::Begin,
            "turn" => Command::Turn(point()?),
            "play" => Command::Play(point()?),
            "takeback" => Command::Takeback(point()?),
            "board" => Command::List(Listing::Board { wants_move: true }),
            "yxboard" => Command::List(Listing::Board { wants_move: false }),
            "swap2board" => opening(Question::Swap2Board),
            "yxswap2step1" => Command::Ask(Question::Swap2Stones),
            "yxswap2step2" => Command::Ask(Question::Swap2Choice),
            "yxswap2step3" => Command::Ask(Question::Swap2LastChoice),
            "yxsoosorvstep1" => Command::Ask(Question::SoosorvStones),
            "yxsoosorvstep2" => opening(Question::SoosorvChoice),
            "yxsoosorvstep3" => opening(Question::SoosorvFourth),
            "yxsoosorvstep4" => opening(Question::SoosorvLastChoice(offers())),
            "yxsoosorvstep5" => opening(Question::SoosorvOffers(offers())),
            "yxsoosorvstep6" => opening(Question::SoosorvPick),
            "yxbalanceone" => balance(1)?,
            "yxbalancetwo" => balance(2)?,
            "yxblock" => Command::List(Listing::Block),
            "yxblockundo" => Command::List(Listing::Unblock),
            "yxblockreset" => Command::UnblockAll,
            "done" => Command::Done,
            "info" => {
                let (key, value) = first_word(rest);
                // Through a float, a number too large for us is merely very large.
                Command::Info(key, value.parse::<f64>().ok().map(|it| it as i64))
            }
            "end" => Command::End,
            "yxstop" | "stop" => Command::Stop,
            "yxshowinfo" => Command::ShowInfo,
            "yxshowforbid" => Command::ShowForbidden,
            "yxhashclear" => Command::ClearHash,
            "yxnbest" => Command::Best(rest.parse().map_err(|_| needs("a count"))?),
            "yxsearchdefend" => Command::Best(usize::MAX),
            _ if name.starts_with("yxquerydatabase") => Command::Database,
            _ => return Err(Error::UnknownCommand(format!("command {}", quoted(&name)))),
        })
    }

    pub fn asks_for_search(&self) -> bool {
        use Command::{Ask, Balance, Begin, Best, List, Turn};
        matches!(
            self,
            Begin
                | Turn(_)
                | Best(_)
                | Balance { .. }
                | Ask(_)
                | List(Listing::Board { wants_move: true } | Listing::Opening(_))
        )
    }
}

/// Whether only Yixin-Board sends the line, known to us or not. c-gomoku-cli borrows `YXSTOP`.
pub(crate) fn is_yixin(line: &str) -> bool {
    let name = first_word(line).0;
    name.starts_with("yx") && name != "yxstop"
}

/// The reply to `yxshowforbid`.
pub(crate) fn forbid_line(points: impl Iterator<Item = Coordinates>) -> String {
    let digits: String = points.map(|at| format!("{:02}{:02}", at.x, at.y)).collect();
    format!("FORBID {digits}.")
}
