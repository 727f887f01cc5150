//! Files of openings, one a line: move lists, fens or Gomocup offsets.

use std::{fmt, path::Path};

use anyhow::{bail, ensure};
use nom::{
    IResult, Parser,
    bytes::complete::is_a,
    character::complete::i32 as integer,
    combinator::{all_consuming, opt},
    multi::many1,
    sequence::{separated_pair, terminated},
};

use crate::{
    arena::game::set_up_fen,
    error::{Error, Result, quoted},
    record::text::read_text,
    rules::{
        GameSpec, Move, Passes, Position,
        notation::{join_moves, parse_moves},
    },
    wire::gomocup::Coordinates,
};

/// A board in OBF form is one word of this length.
const OBF_SQUARES: usize = 64;

/// Kept as text and moves: a large book of whole positions would take gigabytes.
pub(super) struct Opening {
    pub line: usize,
    pub fen: Option<String>,
    moves: Vec<Move>,
}

impl Opening {
    pub fn position(&self, game: GameSpec) -> Result<Position> {
        let mut position = Position::start(game);
        if let Some(fen) = &self.fen {
            position = position.with_fen(fen)?;
        }
        if position.spec() != game {
            return Err(Error::BadPosition(format!(
                "the fen is of {}, and the match is of {game}",
                position.spec()
            )));
        }
        position.play_all(&self.moves, Passes::Implied)?;
        position.check_running()?;
        Ok(position)
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(fen) = &self.fen {
            write!(f, "{fen} moves ")?;
        }
        f.write_str(&join_moves(&self.moves))
    }
}

/// The openings of a file, and a warning if its first line was taken for a title.
pub(super) fn read(path: &Path, game: GameSpec) -> anyhow::Result<(Vec<Opening>, Option<String>)> {
    let text = read_text(path)?;
    let (mut book, mut warning) = (Vec::new(), None);
    for (index, line) in text.lines().enumerate() {
        // A spreadsheet quotes its cells, and pads its rows with separators.
        let line = line
            .split('#')
            .next()
            .unwrap_or_default()
            .replace('"', "")
            .replace('−', "-");
        let line = line.trim_matches(|it: char| it.is_whitespace() || matches!(it, ',' | ';'));
        if line.is_empty() || line.starts_with("```") {
            continue;
        }
        let place = || format!("{} line {}", path.display(), index + 1);
        match parse(line, index + 1, game) {
            Ok(opening) => book.push(opening),
            Err(_) if book.is_empty() && is_title(line) => {
                warning = Some(format!(
                    "{}: {} is skipped as a title",
                    place(),
                    quoted(line)
                ));
            }
            Err(error) => bail!("{}: {error}", place()),
        }
    }
    ensure!(!book.is_empty(), "{} has no openings", path.display());
    Ok((book, warning))
}

/// Prose, and not an opening with a slip in it: it begins with a word, and has few moves or numbers.
fn is_title(line: &str) -> bool {
    let line = line.to_lowercase();
    let first = line.split_whitespace().next().unwrap_or_default();
    let letters = first.chars().take_while(|it| it.is_alphabetic()).count();
    let is_fen = first.matches('/').count() > 2 || first.len() == OBF_SQUARES;
    let is_keyword = ["position", "startpos", "fen", "moves"].contains(&first);
    let words: Vec<&str> = line
        .split([' ', '\t', ',', ';'])
        .filter(|it| !it.is_empty())
        .collect();
    let is_data = |word: &&&str| word.parse::<i32>().is_ok() || parse_moves(word).is_ok();
    let is_prose = 2 * words.iter().filter(is_data).count() <= words.len();
    is_prose && (letters > 1 || first.starts_with(['=', '[', '*', '/'])) && !is_fen && !is_keyword
}

fn parse(line: &str, number: usize, game: GameSpec) -> Result<Opening> {
    let line = line.to_lowercase();
    let strip = |text: &str, word: &str| text.strip_prefix(word).unwrap_or(text).trim().to_owned();
    let line = strip(&strip(&strip(&line, "position"), "startpos"), "fen");
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_obf = first.len() == OBF_SQUARES && !first.contains(|it: char| it.is_ascii_digit());
    let (fen, moves) = match line.split_once("moves") {
        Some((fen, moves)) => (fen, moves),
        None if first.contains('/') || is_obf => (line.as_str(), ""),
        None => ("", line.as_str()),
    };
    let opening = Opening {
        line: number,
        fen: Some(fen.trim().to_owned()).filter(|fen| !fen.is_empty()),
        moves: match (game, offsets(moves.trim())) {
            (GameSpec::Gomoku { size, .. }, Ok((_, offsets))) => {
                (offsets.into_iter().map(|it| offset_move(it, size))).collect::<Result<_>>()?
            }
            (GameSpec::Gomoku { .. }, Err(_))
                if !moves.is_empty() && !moves.contains(char::is_alphabetic) =>
            {
                return Err(Error::IllegalMove(format!(
                    "{} is not offsets such as 0,0, 1,-2",
                    quoted(moves)
                )));
            }
            _ => parse_moves(moves)?,
        },
    };
    // Written anew, so that two spellings of an opening are the same opening.
    let position = opening.position(game)?;
    Ok(Opening {
        fen: set_up_fen(&position),
        moves: position.moves(),
        ..opening
    })
}

fn offsets(input: &str) -> IResult<&str, Vec<(i32, i32)>> {
    let gap = || is_a(",; \t");
    all_consuming(many1(terminated(
        separated_pair(integer, gap(), integer),
        opt(gap()),
    )))
    .parse(input)
}

fn offset_move((right, down): (i32, i32), size: u8) -> Result<Move> {
    let shift = |offset: i32| u8::try_from(offset.checked_add(i32::from(size / 2))?).ok();
    (shift(right).zip(shift(down)))
        .and_then(|(x, y)| Coordinates { x, y }.point(size))
        .map(Move::place)
        .ok_or_else(|| Error::IllegalMove(format!("the offset {right},{down} is off the board")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_as(game: &str, text: &str) -> anyhow::Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let (book, _) = read(file.path(), game.parse()?)?;
        Ok(book.iter().map(Opening::to_string).collect())
    }

    #[test]
    fn each_form_is_read() {
        let text = "\u{feff}My openings\r\n\r\nH8I9 # star\r\n0,0, 1,-1\r\nposition startpos moves h8 i9\r\n\"0,0, 1,-1\",,";
        assert_eq!(read_as("gomoku", text).unwrap(), ["h8 i9"; 4]);
        assert_eq!(read_as("gomoku size 20", "0,0, -10,9").unwrap(), ["k10 a1"]);
        let obf = format!("{0}OX------XO{0} O; d3:+0", "-".repeat(27));
        let text = format!("fen 8/8/8/3ox3/3xo3/8/8/8 o moves e3\n{obf}\nstartpos");
        let fen = "8/8/8/3ox3/3xo3/8/8/8 o moves ";
        assert_eq!(
            read_as("reversi", &text).unwrap(),
            [&format!("{fen}e3"), fen, ""]
        );
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, cause) in [
            ("h8 h8\ni9", "line 1: move 2 (h8): h8 is taken"),
            ("h8\nsecond title", "line 2: 'second' is not a move"),
            ("0,0, 8,0", "line 1: the offset 8,0 is off the board"),
            (
                "5/5/2x2/5/5 o",
                "the fen is of gomoku rule freestyle size 5",
            ),
            ("a1 b1 a2 b2 a3 b3 a4 b4 a5", "the game is over"),
            ("oops,0, 1,-1\n0,0", "line 1: 'oops' is not a move"),
            ("0,0, 1", "is not offsets"),
            ("Only a title", "has no openings"),
        ] {
            let error = read_as("gomoku", text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
