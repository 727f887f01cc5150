//! Plain lists of moves, one game a line. The moves show which game it is.

use super::{
    Loaded, Record, gomoku_like,
    replay::{Line, Replay, check_count, no_such_game},
    setup::is_set_up,
};
use crate::{
    error::Result,
    rules::{
        GameSpec, Move, Position,
        notation::{join_moves, parse_moves},
    },
};

/// Starts a comment that names the game of the lines under it.
const GAME_COMMENT: &str = "# game ";
/// Lines this short are the rows of one game, written down the page.
const MOVES_IN_A_ROW: usize = 2;
/// So many moves do not fit Reversi's opening, or the points of a mill board, by chance.
const TELLING_REVERSI_MOVES: usize = 3;
const TELLING_MILL_MOVES: usize = 8;

pub(super) fn fits(record: &Record) -> bool {
    record.position.ply() > 0 && !is_set_up(&record.position)
}

pub(super) fn write(records: &[Record]) -> String {
    let (mut text, mut declared) = (String::new(), None);
    for Record { position, .. } in records {
        let (spec, moves) = (position.spec(), position.moves());
        let words = without_inner_passes(&moves);
        let understood = declared.or_else(|| guess_game(&moves, GameSpec::GOMOKU).ok());
        if understood != Some(spec) || (words.len() <= MOVES_IN_A_ROW && !text.is_empty()) {
            text += &format!("{GAME_COMMENT}{spec}\n");
            declared = Some(spec);
        }
        text += &match spec {
            GameSpec::Chengsan { .. } => join_moves(&moves),
            _ => words.concat(),
        };
        text.push('\n');
    }
    text
}

/// The moves as Reversi players list them. A last pass stays, since it changes the side to move.
pub(super) fn without_inner_passes(moves: &[Move]) -> Vec<String> {
    let kept = moves.iter().enumerate();
    kept.filter(|&(index, &written)| written != Move::PASS || index + 1 == moves.len())
        .map(|(_, written)| written.to_string())
        .collect()
}

/// Whether a word is a result, such as `+14`, `33-31`, `1/2-1/2` or `*`.
pub(super) fn is_result(word: &str) -> bool {
    let is_score = word.chars().all(|it| "0123456789+-:/".contains(it));
    word == "*" || (is_score && word.contains(|it: char| it.is_ascii_digit()))
}

/// The line without its comment and its result.
fn moves_part(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or_default().trim_end();
    match line.rsplit_once([' ', '\t', ',', ';']) {
        Some((moves, last)) if is_result(last) => moves,
        _ => line,
    }
}

/// Whether points make up most of a line. A game with a typo in it is still a game, not a title.
pub(super) fn holds_moves(line: &str) -> bool {
    const SAMPLED_BYTES: usize = 400;
    let line = moves_part(line);
    let bytes = &line.as_bytes()[..line.len().min(SAMPLED_BYTES)];
    let is_point = |it: &&[u8]| it[0].is_ascii_alphabetic() && it[1].is_ascii_digit();
    let points = bytes.windows(2).filter(is_point).count();
    let is_letter = |it: &&u8| it.is_ascii_alphabetic() || !it.is_ascii();
    points * 2 > bytes.iter().filter(is_letter).count()
        || (line.len() < SAMPLED_BYTES && parse_moves(line).is_ok_and(|it| !it.is_empty()))
}

/// Whether a line goes on with the game above it, which has `so_far` moves, `above` of them on its last line.
fn continues(line: &str, moves: usize, so_far: usize, above: usize) -> bool {
    let number = line.split_once(['.', ')']).map(|it| it.0.parse::<usize>());
    match number {
        Some(Ok(number)) => number > 1 && [so_far, so_far / 2].contains(&(number - 1)),
        _ => moves.max(above) <= MOVES_IN_A_ROW && (moves == 1 || line.contains([' ', '\t', ','])),
    }
}

pub(super) fn read(text: &str, wanted: usize, current: GameSpec) -> Result<Loaded> {
    let (mut declared, mut count, mut so_far, mut above) = (None, 0, 0, 0);
    let mut rows: Vec<(Line, Vec<Move>)> = Vec::new();
    for line in Line::all(text) {
        if let Some(spec) = declared_game(line.text) {
            if count == wanted {
                break;
            }
            (declared, so_far) = (Some(spec), 0);
        } else if holds_moves(line.text) {
            let moves = line.read(|it| parse_moves(moves_part(it)));
            let rough_length = || moves_part(line.text).matches(char::is_alphabetic).count();
            let length = moves.as_ref().map_or_else(|_| rough_length(), Vec::len);
            if so_far == 0 || !continues(line.text, length, so_far, above) {
                if count == wanted {
                    break;
                }
                (count, so_far) = (count + 1, 0);
            }
            (so_far, above) = (so_far + length, length);
            if count == wanted {
                rows.push((line, moves?));
                check_count(so_far)?;
            }
        } else if count == wanted && above <= MOVES_IN_A_ROW && is_damaged_row(line.text) {
            line.read(parse_moves)?;
        }
    }
    if count != wanted {
        return Err(no_such_game(wanted, count));
    }
    let moves: Vec<Move> = rows.iter().flat_map(|row| row.1.clone()).collect();
    let spec = declared.map_or_else(|| guess_game(&moves, current), Ok)?;
    let mut replay = Replay::new(Position::start(spec));
    for (line, moves) in rows {
        line.read(|_| replay.play_all(&moves))?;
    }
    Ok(replay.finish())
}

/// Among short rows, a short line that is no move is a typo: skipping it would swap the colours.
fn is_damaged_row(line: &str) -> bool {
    let is_short = |word: &str| word.len() <= 3;
    !line.starts_with('#') && !is_result(line) && line.split_whitespace().all(is_short)
}

fn declared_game(line: &str) -> Option<GameSpec> {
    let (start, spec) = line.split_at_checked(GAME_COMMENT.len())?;
    start
        .eq_ignore_ascii_case(GAME_COMMENT)
        .then(|| spec.parse().ok())?
}

/// The current game if the moves could belong to it, and otherwise the one that they fit.
fn guess_game(moves: &[Move], current: GameSpec) -> Result<GameSpec> {
    let mills = match current {
        GameSpec::Chengsan { .. } => current,
        _ => GameSpec::CHENGSAN,
    };
    let stays_on = |spec| {
        let board = Position::start(spec);
        let mut points = moves.iter().filter_map(|it| it.to);
        points.all(|point| board.cell(point).is_some())
    };
    let opens = |spec, length: usize| {
        let opening = moves.get(..length);
        opening.is_some_and(|it| Replay::new(Position::start(spec)).play_all(it).is_ok())
    };
    let reversi = GameSpec::Reversi;
    Ok(if moves.iter().any(|it| it.from.or(it.takes).is_some()) {
        mills
    } else if current == mills && stays_on(mills) {
        current
    } else if opens(reversi, TELLING_REVERSI_MOVES) && stays_on(reversi)
        || opens(reversi, 2 * TELLING_REVERSI_MOVES)
    {
        reversi
    } else if moves.len() >= TELLING_MILL_MOVES && stays_on(mills) {
        mills
    } else if opens(current, 1) || (current == reversi && stays_on(reversi)) {
        current
    } else {
        gomoku_like(current, None, None)?
    })
}
