//! The Generic Game Format of the GGS server and of NBoard, for Reversi.

use super::{
    Record,
    brackets::{self, Game, colour, side_of},
    draft::Draft,
    output::unfit,
    settle::settle,
    setup::{Setup, first_position},
    tags::{DATE, Glossary, RESULT, SITE},
    text::one_line,
    verdict::{ALL_DISCS, Style, Verdict},
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Move, Position},
    wire::nboard::square,
};

/// The property that carries what follows a move: `/eval/seconds`.
pub(super) const MOVE_DETAILS: &str = "GGF";
/// Starts the tag that carries a key of GGF's own, such as a clock.
const OWN_TAG: &str = "Ggf";
const TAGS: Glossary = Glossary(&[
    (SITE, "PC"),
    (DATE, "DT"),
    ("BlackElo", "RB"),
    ("WhiteElo", "RW"),
]);
/// The keys that the game itself fills.
const GAME_KEYS: [&str; 7] = ["GM", "PB", "PW", "RE", "BO", "B", "W"];

pub(super) fn key_of<'a>(tag: &'a str, value: &str) -> Option<&'a str> {
    // NBoard's parser throws on a rank such as `3d`.
    let fits = |key: &&str| !matches!(*key, "RB" | "RW") || value.parse::<f64>().is_ok();
    let is_key = |key: &&str| !key.is_empty() && key.bytes().all(|it| it.is_ascii_uppercase());
    let own = tag.strip_prefix(OWN_TAG).filter(is_key);
    (TAGS.key(tag).filter(fits)).or(own.filter(|key| !GAME_KEYS.contains(key)))
}

/// GGF has no escapes, so what could end a value or a game gives way to its like.
pub(super) fn plain(text: &str) -> String {
    let like = |letter| match letter {
        '[' => '(',
        ']' => ')',
        ';' => ',',
        '\\' => '/',
        _ => letter,
    };
    one_line(text).chars().map(like).collect()
}

/// One game on one line. `seconds` is each side's time for the whole game, with no grace period.
pub(crate) fn write(record: &Record, seconds: Option<u64>) -> Result<String> {
    let position = &record.position;
    if position.spec() != GameSpec::Reversi {
        return Err(unfit(".ggf", "only Reversi"));
    }
    let mut fields = vec![("GM", "Othello".to_owned())];
    fields.extend((record.named_sides()).map(|(side, name)| (["PB", "PW"][side.index()], name)));
    let tags = record.tags.iter();
    fields.extend(tags.filter_map(|(tag, value)| Some((key_of(tag, value)?, value.into()))));
    let result = record.result_in(Style::Ggf, write_result);
    let result = result.filter(|it| Verdict::parse(it).is_some() && !record.is_taken_back());
    fields.push(("RE", result.unwrap_or("?".into())));
    fields.extend(seconds.map(|it| ("TI", format!("{}:{:02}//0:00", it / 60, it % 60))));
    for (place, key, usual) in [(1, "PC", "Tristone"), (fields.len() + 1, "TY", "8")] {
        if fields.iter().all(|it| it.0 != key) {
            fields.insert(place.min(fields.len()), (key, usual.into()));
        }
    }
    let first = Setup::of(&first_position(position));
    let squares = first.rows(["*", "O", "-"]).concat();
    fields.push((
        "BO",
        format!("8 {squares} {}", ["*", "O"][first.turn.index()]),
    ));
    for ((side, written), &id) in position.plies().into_iter().zip(&record.path()[1..]) {
        let details = record.annotation(id).values(MOVE_DETAILS).next();
        let details = details.map(|it| format!("/{it}")).unwrap_or_default();
        fields.push((colour(side), square(written) + &details));
    }
    let fields = fields
        .iter()
        .map(|it| format!("{}[{}]", it.0, plain(&it.1)));
    Ok(format!("(;{};)", fields.collect::<String>()))
}

fn write_result(verdict: Verdict) -> String {
    let how = if verdict.is_on_time() { 't' } else { 'r' };
    match (verdict.margin, verdict.winner) {
        (Some(margin), _) => format!("{margin:+}.000"),
        (None, Some(side)) => format!("{:+}.000:{how}", [ALL_DISCS, -ALL_DISCS][side.index()]),
        (None, None) => "+0.000:s".into(),
    }
}

/// Whether a bracketed game is GGF, and not SGF.
pub(super) fn is_ggf(game: Game) -> bool {
    let is_name = |value: &str| value.parse::<u32>().is_err();
    game.get("GM")
        .map_or_else(|| game.get("BO").is_some(), is_name)
}

pub(super) fn read(game: Game) -> Result<Draft> {
    let mut draft = Draft::reversi();
    let mut moves = 0;
    for (key, value) in game.properties() {
        // Our first release wrote these two escapes.
        let text = || value.replace("\\]", "]").replace("\\\\", "\\");
        match key.as_str() {
            "GM" if value.parse() != Ok(GameSpec::Reversi) => {
                return Err(Error::File(format!("GM {} is not Othello", quoted(value))));
            }
            "GM" => {}
            "BO" => draft.fen = Some(board_as_obf(value)?),
            "PB" => draft.names[0] = text(),
            "PW" => draft.names[1] = text(),
            // Edax gives an unfinished game an impossible score.
            "RE" if Verdict::parse(value).is_some() => draft.tags.add(RESULT, value),
            "RE" => {}
            "B" | "W" => {
                moves += 1;
                let (written, details) = value.split_once('/').unwrap_or((value, ""));
                let at = |error: Error| error.at(format_args!("move {moves}"));
                draft.add(side_of(&key), Some(written.parse().map_err(at)?))?;
                if !details.is_empty() {
                    draft.annotate().add_property(MOVE_DETAILS, details.into());
                }
            }
            // These two are what we write where a record says nothing.
            "TY" if value == "8" => {}
            "PC" if value == "Tristone" => {}
            key => {
                if key == "TY" {
                    check_type(value)?;
                }
                let own = format!("{OWN_TAG}{key}");
                draft.tags.add(TAGS.tag(key).unwrap_or(&own), &text());
            }
        }
    }
    Ok(draft)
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
    /// What is added, once, when the time runs out.
    grace: f64,
}

impl GameClock {
    /// Reads `start/increment/grace`. No time at all means no clock.
    fn parse(text: &str) -> Option<GameClock> {
        const USUAL_GRACE: f64 = 120.0;
        let mut parts = text.split('/').map(parse_seconds);
        Some(GameClock {
            left: parts.next()?.filter(|&seconds| seconds > 0.0)?,
            increment: parts.next().flatten().unwrap_or_default(),
            grace: parts.next().map_or(USUAL_GRACE, Option::unwrap_or_default),
        })
    }

    pub fn spend(&mut self, seconds: f64) {
        self.left -= seconds;
        if self.left <= 0.0 {
            self.left += std::mem::take(&mut self.grace);
        }
        self.left += self.increment;
    }
}

/// The position at the end of a game, and each side's clock there.
pub(crate) fn read_with_clocks(text: &str) -> Result<(Position, [Option<GameClock>; 2])> {
    let game = brackets::games(text).next();
    let game = game.ok_or_else(|| Error::File("it holds no game".into()))??;
    let mut clocks = ["TB", "TW"].map(|key| GameClock::parse(game.get(key).or(game.get("TI"))?));
    let position = settle(read(game)?, GameSpec::Reversi)?.position;
    for (key, value) in game.properties() {
        if let Some(clock) = side_of(&key).and_then(|side| clocks[side.index()].as_mut()) {
            clock.spend(TimedMove::parse(value)?.seconds);
        }
    }
    Ok((position, clocks))
}
