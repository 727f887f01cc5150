//! Reading our own format, in all its versions.

use super::HEADER;
use crate::{
    error::{Error, Result, quoted},
    record::{
        Mark,
        draft::{Declared, Draft},
        sgf::is_carried,
        tags::{self, RESULT, TERMINATION},
        text::{Line, bounded},
        tree::ROOT,
    },
    rules::{Colour, Move, Point, Side, notation::parse_moves},
    wire::first_word,
};

const NEWEST_VERSION: u32 = 3;
/// A result for one of these reasons is on the board, and needs no tag.
const SHOWN_REASONS: [&str; 7] = [
    "five",
    "discs",
    "too-few",
    "board-full",
    "blocked",
    "repetition",
    "no-capture",
];

pub fn is_header(line: &str) -> bool {
    let first = line.split_whitespace().next();
    first.is_some_and(|word| word.eq_ignore_ascii_case(HEADER))
}

pub(in crate::record) fn read(text: &str) -> impl Iterator<Item = Result<Draft>> {
    let mut lines = Line::all(text).filter(|line| !line.is_comment()).peekable();
    std::iter::from_fn(move || {
        let header = lines.find(|line| is_header(line.text))?;
        let body = std::iter::from_fn(|| lines.next_if(|line| !is_header(line.text)));
        Some(read_game(header, body))
    })
}

fn read_game<'a>(header: Line, mut body: impl Iterator<Item = Line<'a>>) -> Result<Draft> {
    header.read(|it| check_version(first_word(it).1))?;
    let spec = body
        .next()
        .unwrap_or(header)
        .read(|it| match first_word(it) {
            (key, spec) if key == "game" => spec.parse(),
            _ => Err(Error::File(
                "expected a line such as 'game reversi' after the first".into(),
            )),
        })?;
    let mut reader = Reader {
        draft: Draft::of(Declared::Exactly(spec)),
        plies: Some(0),
    };
    for line in body {
        reader.draft.begin_line(line.number);
        // A comment or a set-up may be of any length.
        reader.read_line(line).map_err(|error| line.blame(error))?;
    }
    Ok(reader.draft)
}

fn check_version(word: &str) -> Result<()> {
    if word
        .parse()
        .is_ok_and(|it| (1..=NEWEST_VERSION).contains(&it))
    {
        return Ok(());
    }
    Err(Error::File(format!(
        "this Tristone reads its format up to version {NEWEST_VERSION}, not {}; a newer one may",
        quoted(word)
    )))
}

struct Reader {
    draft: Draft,
    /// The moves so far, until the first variation.
    plies: Option<usize>,
}

impl Reader {
    fn read_line(&mut self, line: Line) -> Result<()> {
        let (key, value) = first_word(line.text);
        let (word, rest) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
        let misfit = || Error::File(format!("{} cannot follow {key}", quoted(value)));
        let draft = &mut self.draft;
        match key.as_str() {
            "p1" => draft.names[0] = value.into(),
            "p2" => draft.names[1] = value.into(),
            "tag" if tags::is_name(word) => draft.tags.add(word, &parse_text(rest)?),
            "fen" if draft.tree.nodes().len() == 1 => {
                draft.fen = Some(value.into());
                draft.lines = vec![(ROOT, line.number)];
            }
            "moves" if self.plies.is_none() || draft.current_ply.is_none() => {
                self.play(None, value)?
            }
            "redo" | "unplayed" => {
                draft.current_ply = draft.current_ply.or(self.plies);
                match key.as_str() {
                    "redo" => self.play(None, value)?,
                    _ => self.play(Some(parse_side(word).ok_or_else(misfit)?), rest)?,
                }
            }
            "back" => {
                let steps = value.parse().map_err(|_| misfit())?;
                draft.at = draft
                    .tree
                    .ancestry(draft.at)
                    .nth(steps)
                    .ok_or_else(misfit)?;
                self.plies = None;
            }
            "node" => draft.add(None, None)?,
            "setup" if matches!(draft.game, Declared::Exactly(it) if it.opening().is_some()) => {
                return Err(Error::File(
                    "under an opening rule, only fen sets up a position".into(),
                ));
            }
            "setup" => {
                let edit = draft.edit()?;
                for word in value.split_whitespace() {
                    match parse_side(word) {
                        Some(side) => edit.turn = Some(side),
                        None => edit.stones.push(parse_stone(word).ok_or_else(misfit)?),
                    }
                }
            }
            "mark" => draft.annotate().mark = Some(Mark::of_sign(value).ok_or_else(misfit)?),
            "comment" => draft.annotate().add_comment(&parse_text(value)?),
            "property" if is_carried(&word.to_uppercase()) => {
                draft
                    .annotate()
                    .add_property(&word.to_uppercase(), parse_text(rest)?);
            }
            "result" if SHOWN_REASONS.contains(&rest.trim().to_lowercase().as_str()) => {}
            "result" => {
                draft.tags.add(RESULT, &word.to_lowercase());
                draft.tags.add(TERMINATION, rest);
            }
            "tag" | "property" => return Err(misfit()),
            _ => {
                return Err(Error::File(format!(
                    "expected p1, p2, fen, moves, redo or result, in that order, not {}",
                    quoted(&key)
                )));
            }
        }
        Ok(())
    }

    fn play(&mut self, mover: Option<Side>, moves: &str) -> Result<()> {
        for written in parse_moves(bounded(moves)?)? {
            self.draft.add(mover, Some(written))?;
            self.plies = self.plies.map(|it| it + 1);
        }
        Ok(())
    }
}

fn parse_text(value: &str) -> Result<String> {
    let bad = |_| Error::File(format!("{} is not a JSON string", quoted(value)));
    serde_json::from_str(value).map_err(bad)
}

fn parse_side(word: &str) -> Option<Side> {
    Side::BOTH
        .into_iter()
        .find(|side| word.eq_ignore_ascii_case(&side.to_string()))
}

/// `xh8`, `oi9`, or `.d4` for a point that is cleared.
fn parse_stone(word: &str) -> Option<(Point, Option<Colour>)> {
    let (symbol, point) = word.split_at_checked(1)?;
    let owner = ["x", "o", "."]
        .iter()
        .position(|it| symbol.eq_ignore_ascii_case(it))?;
    Some((
        point.parse::<Move>().ok()?.placement()?,
        Colour::BOTH.get(owner).copied(),
    ))
}
