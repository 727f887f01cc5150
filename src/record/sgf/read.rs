//! Reading SGF, whose writers agree neither on the game's number nor on the way up.

use crate::{
    error::{Error, Result, quoted},
    record::{
        Loaded, gomoku_like,
        replay::Replay,
        rule_named_in,
        setup::{Setup, side_length},
        tree::{MainLine, side_of},
    },
    rules::{GameSpec, Move, Point, Position, Side, gomoku},
    wire::gomocup::rule_of_bits,
};

/// Gomoku's usual sizes. On any other, `GM[1]` means Go.
const GOMOKU_SIZES: [u8; 2] = [15, 20];
const GO_SIZE: u8 = 19;
/// With this many legal Reversi moves, a record that names no game is Reversi.
const TELLING_MOVES: usize = 3;

/// Each one can cost a rebuilt board, so a hostile record may not have many more than a board has points.
const MOST_SETUP_VALUES: usize = 2000;

/// One way to understand a record.
#[derive(Clone, Copy)]
struct Reading {
    spec: GameSpec,
    /// Whether SGF's first row is our last.
    is_flipped: bool,
}

const QUARRY: Reading = Reading {
    spec: GameSpec::Reversi,
    is_flipped: false,
};
const GOGUI: Reading = Reading {
    is_flipped: true,
    ..QUARRY
};

pub fn read(game: &MainLine, current: GameSpec) -> Result<Loaded> {
    if game.0.iter().filter(|it| is_setup(&it.key)).count() > MOST_SETUP_VALUES {
        let message = format!("a game sets up over {MOST_SETUP_VALUES} points");
        return Err(Error::Limit(message));
    }
    let mut furthest: Option<(usize, Error)> = None;
    for reading in readings(game, current)? {
        // A broken game of Reversi must not pass as Gomoku.
        let is_reversi = matches!(furthest, Some((count, _)) if count > TELLING_MOVES);
        if is_reversi && reading.spec != GameSpec::Reversi {
            break;
        }
        let mut replay = Replay::new(Position::start(reading.spec));
        match reading.play(game, &mut replay) {
            Ok(()) => {
                replay.record.names = game.names();
                return Ok(replay.finish());
            }
            Err(error) if furthest.as_ref().is_none_or(|it| replay.count > it.0) => {
                furthest = Some((replay.count, error));
            }
            Err(_) => {}
        }
    }
    Err(furthest.map_or_else(|| Error::File("it holds no game".into()), |it| it.1))
}

/// The readings to try, the likeliest first.
fn readings(game: &MainLine, current: GameSpec) -> Result<Vec<Reading>> {
    let size = game.get("SZ").map(parse_size).transpose()?;
    let gomoku = |size| -> Result<Reading> {
        let rule = game.get("RU").map(parse_rule).transpose()?.flatten();
        let spec = gomoku_like(current, rule, size)?;
        Ok(Reading {
            spec,
            is_flipped: true,
        })
    };
    let is_current = |size| gomoku(Some(size)).is_ok() && side_length(current) == size;
    Ok(match (game.get("GM"), size) {
        (Some("2"), None | Some(8)) => vec![QUARRY, GOGUI],
        (Some("2"), Some(size)) => {
            let message = format!("Reversi is played on 8x8, not {size}x{size}");
            return Err(Error::File(message));
        }
        (Some("4"), _) => vec![gomoku(size)?],
        (Some(number @ ("1" | "5")), _) => {
            let size = size.unwrap_or(GO_SIZE);
            let names_rule = game.get("RU").is_some_and(|it| parse_rule(it) != Ok(None));
            if !(GOMOKU_SIZES.contains(&size) || names_rule || is_current(size)) {
                return Err(Error::File(format!(
                    "GM[{number}] on {size}x{size} is another game, such as Go; \
                     to read it as Gomoku, start gomoku size {size} first"
                )));
            }
            vec![gomoku(Some(size))?]
        }
        (Some(other), _) => {
            return Err(Error::File(format!(
                "GM {} is neither Gomoku (4) nor Reversi (2)",
                quoted(other)
            )));
        }
        (None, None | Some(8)) if current == GameSpec::Reversi => vec![GOGUI, QUARRY],
        (None, Some(8)) if !is_current(8) => vec![GOGUI, QUARRY, gomoku(size)?],
        (None, _) => vec![gomoku(size)?],
    })
}

fn is_setup(key: &str) -> bool {
    matches!(key, "AB" | "AW" | "AE")
}

fn parse_size(value: &str) -> Result<u8> {
    let (columns, rows) = value.split_once(':').unwrap_or((value, value));
    let size = columns.parse().ok().filter(|_| columns == rows);
    size.ok_or_else(|| Error::File(format!("SZ {} is not a square board", quoted(value))))
}

/// `None` for a name that says nothing about Gomoku.
fn parse_rule(value: &str) -> Result<Option<gomoku::Rule>> {
    match value.parse() {
        Ok(bits) => rule_of_bits(bits).map(Some),
        Err(_) => Ok(rule_named_in(value)),
    }
}

impl Reading {
    fn play(self, game: &MainLine, replay: &mut Replay) -> Result<()> {
        let mut setup = Some(Setup::of(&replay.record.position));
        for property in &game.0 {
            let (key, value) = (property.key.as_str(), property.value.trim());
            if let Some(side) = side_of(key) {
                if let Some(mut setup) = setup.take() {
                    setup.turn = self.first_turn(&setup, side)?;
                    replay.record.position = setup.position()?;
                }
                let written = self.parse_move(value);
                let at = |error: Error| error.at(format_args!("move {}", replay.count + 1));
                replay.play(Some(side), written.map_err(at)?)?;
            } else if is_setup(key) {
                // Stones that are added in mid-game start it afresh from there.
                let setup = setup.get_or_insert_with(|| Setup::of(&replay.record.position));
                for point in self.parse_rectangle(value)? {
                    setup.put(point, side_of(&key[1..]))?;
                }
            } else if let ("PL", Some(setup)) = (key, &mut setup) {
                setup.turn = parse_turn(value)?;
            }
        }
        if let Some(mut setup) = setup {
            if game.get("PL").is_none() && self.spec != GameSpec::Reversi {
                setup.turn = setup.turn_by_count();
            }
            replay.record.position = setup.position()?;
        }
        Ok(())
    }

    /// The first move shows whose turn it is, unless a pass was left out before it.
    fn first_turn(self, setup: &Setup, mover: Side) -> Result<Side> {
        let must_pass = setup.position()?.must_pass();
        Ok(if must_pass { setup.turn } else { mover })
    }

    fn parse_move(self, value: &str) -> Result<Move> {
        // `tt` is the old pass, on boards too small to have that point.
        let is_old_pass = value.eq_ignore_ascii_case("tt") && side_length(self.spec) <= GO_SIZE;
        if value.is_empty() || is_old_pass || value.eq_ignore_ascii_case("pass") {
            return Ok(Move::PASS);
        }
        self.parse_point(value).map(Move::place)
    }

    fn parse_point(self, value: &str) -> Result<Point> {
        let size = side_length(self.spec);
        let index = |letter: u8| letter.to_ascii_lowercase().wrapping_sub(b'a');
        match *value.as_bytes() {
            [column, row] if index(column).max(index(row)) < size => Ok(match self.is_flipped {
                true => Point::new(index(column), size - 1 - index(row)),
                false => Point::new(index(column), index(row)),
            }),
            _ => Err(Error::File(format!(
                "{} is not a point of a {size}x{size} board",
                quoted(value)
            ))),
        }
    }

    /// One point, or all between two corners: `aa:cc`.
    fn parse_rectangle(self, value: &str) -> Result<Vec<Point>> {
        if value.is_empty() {
            return Ok(Vec::new());
        }
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let (first, last) = (self.parse_point(first)?, self.parse_point(last)?);
        let between = |one: u8, other: u8| one.min(other)..=one.max(other);
        let column = |it| between(first.row, last.row).map(move |row| Point::new(it, row));
        Ok(between(first.column, last.column)
            .flat_map(column)
            .collect())
    }
}

fn parse_turn(value: &str) -> Result<Side> {
    match value {
        "1" => Ok(Side::P1),
        "2" => Ok(Side::P2),
        _ => side_of(value)
            .ok_or_else(|| Error::File(format!("PL is B or W, not {}", quoted(value)))),
    }
}
