//! The Generic Game Format of the GGS server and of NBoard, for Reversi.

use super::{
    Loaded, Record,
    format::unfit,
    replay::{Replay, pick},
    setup::{Setup, first_position},
    tree::{self, MainLine, colour, escaped},
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Move, Position, Side},
    wire::nboard::square,
};

/// The score of a game that was forfeited.
const WHOLE_BOARD: i32 = 64;

/// One game on one line.
pub(crate) fn write(record: &Record) -> Result<String> {
    write_with_clock(record, None)
}

/// As [`write`], with each side's time for the whole game, which NBoard engines obey.
pub(crate) fn write_with_clock(record: &Record, seconds: Option<u64>) -> Result<String> {
    let position = &record.position;
    if position.spec() != GameSpec::Reversi {
        return Err(unfit("a .ggf file holds only Reversi"));
    }
    let mut text = String::from("(;GM[Othello]PC[Tristone]");
    for (side, name) in record.named_sides() {
        text += &format!("P{}[{}]", colour(side), escaped(&name));
    }
    let forfeit = |side: Side| [WHOLE_BOARD, -WHOLE_BOARD][side.index()];
    text += &match (record.final_margin(), record.result()) {
        (Some(margin), _) => format!("RE[{margin:+}.000]"),
        (None, Some(result)) => match result.winner {
            Some(side) => format!("RE[{:+}.000:r]", forfeit(side)),
            None => "RE[+0.000:s]".into(),
        },
        (None, None) => "RE[?]".into(),
    };
    if let Some(seconds) = seconds {
        text += &format!("TI[{}:{:02}]", seconds / 60, seconds % 60);
    }
    let first = Setup::of(&first_position(position));
    let squares = first.rows(["*", "O", "-"]).concat();
    text += &format!("TY[8]BO[8 {squares} {}]", ["*", "O"][first.turn.index()]);
    for (side, written) in position.plies() {
        text += &format!("{}[{}]", colour(side), square(written));
    }
    Ok(text + ";)")
}

/// Whether a bracketed game is GGF, and not SGF.
pub(super) fn describes(game: &MainLine) -> bool {
    let is_name = |value: &str| value.parse::<u32>().is_err();
    game.get("GM").map_or(game.get("BO").is_some(), is_name)
}

pub(super) fn read(game: &MainLine) -> Result<Loaded> {
    let name = game.get("GM").unwrap_or("Othello");
    if name.parse() != Ok(GameSpec::Reversi) {
        return Err(Error::File(format!("GM {} is not Othello", quoted(name))));
    }
    let mut start = Position::start(GameSpec::Reversi);
    if let Some(kind) = game.get("TY") {
        check_type(kind)?;
    }
    if let Some(board) = game.get("BO") {
        start = start.with_fen(&board_as_obf(board)?)?;
    }
    let mut replay = Replay::new(start);
    for (side, value) in game.moves() {
        let at = |error: Error| error.at(format_args!("move {}", replay.count + 1));
        let written = TimedMove::parse(value).map_err(at)?.written;
        replay.play(Some(side), written)?;
    }
    replay.record.names = game.names();
    Ok(replay.finish())
}

/// Synchronous (`s`), komi (`k`) and random-start (`r`) games keep the rules; anti (`a`) does not.
fn check_type(kind: &str) -> Result<()> {
    let lower = kind.to_ascii_lowercase();
    let mut numbers = lower.split(|it: char| !it.is_ascii_digit());
    if numbers.find(|it| !it.is_empty()) == Some("8") && !lower.contains('a') {
        return Ok(());
    }
    Err(unknown_board(kind))
}

fn unknown_board(kind: &str) -> Error {
    let kind = quoted(kind);
    Error::File(format!("the board type {kind} is not ordinary 8x8 Reversi"))
}

fn board_as_obf(board: &str) -> Result<String> {
    let mut words = board.split_whitespace();
    match words.next().unwrap_or_default() {
        "8" => {}
        kind => return Err(unknown_board(kind)),
    }
    let mut squares: String = words.collect::<String>().replace('*', "X");
    let turn = squares.pop().unwrap_or_default();
    Ok(format!("{squares} {turn}"))
}

/// A move as `F5/eval/seconds`; the last two may be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimedMove {
    pub written: Move,
    pub seconds: f64,
}

impl TimedMove {
    pub fn parse(text: &str) -> Result<TimedMove> {
        let mut parts = text.split('/');
        Ok(TimedMove {
            written: parts.next().unwrap_or_default().parse()?,
            seconds: parts.nth(1).and_then(parse_seconds).unwrap_or_default(),
        })
    }
}

/// Reads `[[HH:]MM:]SS`. A clock may go on with a count of moves, after a comma.
fn parse_seconds(text: &str) -> Option<f64> {
    let mut parts = text.split(',').next()?.split(':');
    let total = parts.try_fold(0.0, |sum, it| {
        Some(sum * 60.0 + it.trim().parse::<f64>().ok()?)
    });
    total.filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
}

/// One side's clock, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GameClock {
    pub left: f64,
    pub increment: f64,
}

impl GameClock {
    /// Reads `start/increment/extension`. No time at all means no clock.
    fn parse(text: &str) -> Option<GameClock> {
        let mut parts = text.split('/').map(parse_seconds);
        Some(GameClock {
            left: parts.next()?.filter(|&seconds| seconds > 0.0)?,
            increment: parts.next().flatten().unwrap_or_default(),
        })
    }

    pub fn spend(&mut self, seconds: f64) {
        self.left += self.increment - seconds;
    }
}

/// The position at the end of a game, and each side's clock there.
pub(crate) fn read_with_clocks(text: &str) -> Result<(Position, [Option<GameClock>; 2])> {
    let game = pick(tree::games(text), 1)?;
    let mut clocks = ["TB", "TW"].map(|key| GameClock::parse(game.get(key).or(game.get("TI"))?));
    let position = read(&game)?.record.position;
    for (side, value) in game.moves() {
        if let Some(clock) = &mut clocks[side.index()] {
            clock.spend(TimedMove::parse(value)?.seconds);
        }
    }
    Ok((position, clocks))
}
