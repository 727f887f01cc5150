//! Yixin-Board's `.sav`: the height, the width and the count of moves, then `row column` lines.

use super::{draft::Draft, psq::point_at, text::Line};
use crate::{
    error::{Error, Result},
    rules::{Move, gomoku::SIZES},
};

fn header<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<(u8, u8, usize)> {
    let mut size = || {
        lines
            .next()?
            .text
            .parse()
            .ok()
            .filter(|it| SIZES.contains(it))
    };
    Some((size()?, size()?, lines.next()?.text.parse().ok()?))
}

pub(super) fn is_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    header(lines).is_some()
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let mut lines = Line::all(text).filter(|line| !line.is_comment());
    while !is_header(lines.clone()) && lines.next().is_some() {}
    let Some((size, _, count)) = header(&mut lines).filter(|it| it.0 == it.1) else {
        return Err(Error::File("the board is not square".into()));
    };
    let mut draft = Draft::gomoku(size);
    for read in 0..count {
        let short = || Error::File(format!("it is cut short after {read} of {count} moves"));
        let line = lines.next().ok_or_else(short)?;
        let point = line.read(|text| {
            let numbers: Vec<_> = text.split_whitespace().map(str::parse).collect();
            let [Ok(row), Ok(column)] = numbers[..] else {
                return Err(Error::File("expected a move as row and column".into()));
            };
            point_at(column, row, size, text)
        })?;
        draft.begin_line(line.number);
        draft.play(Move::place(point))?;
    }
    let left = lines.next().map(|line| line.number);
    let note =
        |line| format!("it declares {count} moves, so line {line} and the rest are left out");
    draft.notes.extend(left.map(note));
    Ok(draft)
}
