//! Piskvork's `.psq`: a header with the size, `x,y,ms` lines counted from 1, then trailers.

use nom::{
    IResult, Parser,
    bytes::complete::take_till,
    character::complete::{char, i64 as integer, one_of, space0, u8 as number},
    combinator::{all_consuming, opt},
    sequence::preceded,
};

use super::{
    Loaded, Record,
    format::unfit,
    gomoku_like,
    replay::{Line, Replay, no_such_game},
    rule_named_in,
    setup::is_set_up,
    text::one_line,
};
use crate::{
    error::{Error, Result},
    rules::{GameSpec, Move, Position},
    wire::gomocup::Coordinates,
};

pub(super) fn write(record: &Record) -> Result<String> {
    let position = &record.position;
    let GameSpec::Gomoku { rule, size } = position.spec() else {
        return Err(unfit("a .psq file holds only Gomoku"));
    };
    if is_set_up(position) {
        return Err(unfit("a .psq file cannot hold a set-up position"));
    }
    let mut lines = vec![format!("Piskvorky {size}x{size}, 11:11, 0")];
    for point in position.moves().into_iter().filter_map(Move::placement) {
        lines.push(format!("{},{},0", point.column + 1, size - point.row));
    }
    // The only place for the rule is the name of the tournament, in Gomocup's trailer.
    lines.push(format!("-1\n0,{}", rule.name()));
    Ok(lines.join("\n"))
}

/// The columns and rows in `Piskvorky 15x15, 11:11, 0`.
fn header(line: &str) -> IResult<&str, (u8, u8)> {
    let name = take_till(|letter: char| letter.is_ascii_digit());
    let cursor = (char(','), space0, integer, char(':'));
    (name, number, one_of("xX"), number, cursor)
        .map(|(_, columns, _, rows, _)| (columns, rows))
        .parse(line)
}

pub(super) fn is_header(line: &str) -> bool {
    header(line).is_ok()
}

fn move_line(line: &str) -> Option<(i64, i64)> {
    let next = || preceded((space0, char(','), space0), integer);
    let parsed: IResult<&str, _> = all_consuming((integer, next(), opt(next()))).parse(line);
    parsed.ok().map(|(_, (x, y, _))| (x, y))
}

pub(super) fn read(text: &str, wanted: usize, current: GameSpec) -> Result<Loaded> {
    if wanted != 1 {
        return Err(no_such_game(wanted, 1));
    }
    let mut headers = Line::all(text).filter_map(|it| Some((it.number, header(it.text).ok()?.1)));
    let Some((start, (size, _))) = headers.next().filter(|(_, size)| size.0 == size.1) else {
        return Err(Error::File("the board is not square".into()));
    };
    let body = || Line::all(text).filter(|line| line.number > start);
    let trailers = || body().skip_while(|line| move_line(line.text).is_some());
    let has_time =
        |line: &Line| move_line(line.text).is_some() && line.text.matches(',').count() > 1;
    if let Some(stray) = trailers()
        .next()
        .filter(|_| trailers().any(|it| has_time(&it)))
    {
        return stray.read(|_| Err(Error::File("expected a move as x,y,ms".into())));
    }

    // Gomocup's last line names the tournament, and so the rule: `2,Renju_1`.
    let tournament = trailers().last().and_then(|line| line.text.split_once(','));
    let rule = tournament.and_then(|(_, name)| rule_named_in(name));
    let mut replay = Replay::new(Position::start(gomoku_like(current, rule, Some(size))?));
    for (line, (x, y)) in body().map_while(|line| Some((line, move_line(line.text)?))) {
        line.read(|_| replay.play(None, placement(x, y, size)?))?;
    }
    let is_name = |line: &Line| !line.text.contains(',') && line.text.parse::<i64>().is_err();
    if let [black, white] = trailers().take(2).filter(is_name).collect::<Vec<_>>()[..] {
        replay.record.names = [black, white].map(|it| one_line(it.text.trim_end_matches(".zip")));
    }
    Ok(replay.finish())
}

fn placement(x: i64, y: i64, size: u8) -> Result<Move> {
    let index = |counted_from_one| u8::try_from(counted_from_one).ok()?.checked_sub(1);
    let point = index(x)
        .zip(index(y))
        .and_then(|(x, y)| Coordinates { x, y }.point(size));
    let off_board = || Error::File(format!("{x},{y} is off the board"));
    point.map(Move::place).ok_or_else(off_board)
}
