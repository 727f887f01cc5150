//! Tristone's own format: a version line, then a key and its value on each line.

use super::{
    Loaded, Record,
    replay::{Line, Replay, no_such_game},
    setup::is_set_up,
    text::one_line,
};
use crate::{
    error::{Error, Result, quoted},
    rules::{
        Position,
        notation::{join_moves, parse_moves},
    },
    wire::first_word,
};

const HEADER: &str = "tristone-game";
const VERSION: u32 = 1;
const MOVES_PER_LINE: usize = 20;

pub(super) fn write(record: &Record) -> String {
    let position = &record.position;
    let mut lines = vec![
        format!("{HEADER} {VERSION}"),
        format!("game {}", position.spec()),
    ];
    lines.extend(
        record
            .named_sides()
            .map(|(side, it)| format!("{side} {it}")),
    );
    if is_set_up(position) {
        lines.push(format!("fen {}", position.start_fen()));
    }
    for (key, moves) in [
        ("moves", position.moves()),
        ("redo", position.undone_moves()),
    ] {
        let rows = moves.chunks(MOVES_PER_LINE);
        lines.extend(rows.map(|row| format!("{key} {}", join_moves(row))));
    }
    if let Some(result) = record.result() {
        let word = result.winner.map_or("draw".into(), |it| format!("{it}win"));
        lines.push(format!("result {word} {}", one_line(&result.reason)));
    }
    lines.join("\n")
}

pub(super) fn is_header(line: &str) -> bool {
    let first = line.split_whitespace().next();
    first.is_some_and(|word| word.eq_ignore_ascii_case(HEADER))
}

pub(super) fn read(text: &str, wanted: usize) -> Result<Loaded> {
    let mut count = 0;
    let mut reader = Reader::default();
    for line in Line::all(text).filter(|line| !line.text.starts_with('#')) {
        count += usize::from(is_header(line.text));
        if count > wanted {
            break;
        } else if count == wanted {
            line.read(|it| reader.read_line(it))?;
        }
    }
    if count < wanted {
        return Err(no_such_game(wanted, count));
    }
    let mut loaded = reader.replay.ok_or_else(no_game_line)?.finish();
    loaded.record.position.undo(reader.undone)?;
    Ok(loaded)
}

#[derive(Default)]
struct Reader {
    replay: Option<Replay>,
    /// How many of the plies came from `redo` lines.
    undone: usize,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let (key, value) = first_word(line);
        let Some(replay) = &mut self.replay else {
            match key.as_str() {
                HEADER => check_version(value)?,
                "game" => self.replay = Some(Replay::new(Position::new(value)?)),
                _ => return Err(no_game_line()),
            }
            return Ok(());
        };
        let record = &mut replay.record;
        match key.as_str() {
            "p1" => record.names[0] = one_line(value),
            "p2" => record.names[1] = one_line(value),
            "fen" if replay.count == 0 => record.position = record.position.with_fen(value)?,
            "moves" if self.undone == 0 => replay.play_all(&parse_moves(value)?)?,
            "redo" => {
                let before = record.position.ply();
                replay.play_all(&parse_moves(value)?)?;
                self.undone += replay.record.position.ply() - before;
            }
            "result" => {}
            _ => {
                return Err(Error::File(format!(
                    "expected p1, p2, fen, moves, redo or result, in that order, not {}",
                    quoted(&key)
                )));
            }
        }
        Ok(())
    }
}

fn no_game_line() -> Error {
    Error::File("expected a line such as 'game reversi' after the first".into())
}

fn check_version(word: &str) -> Result<()> {
    if word.parse() == Ok(VERSION) {
        return Ok(());
    }
    Err(Error::File(format!(
        "this Tristone reads version {VERSION} of its format, not {}; a newer one may",
        quoted(word)
    )))
}
