//! Piskvork's `.psq`: a header with the size, `x,y,ms` lines counted from 1, then trailers.

use nom::{
    IResult, Parser,
    bytes::complete::take_till,
    character::complete::{char, i64 as integer, one_of, space0, u8 as number},
    combinator::{all_consuming, opt},
    sequence::preceded,
};

use super::{
    Record,
    draft::{Draft, Tolerance, rule_named_in},
    output::unfit,
    tags::{EVENT, RESULT},
    text::{Line, one_line},
    verdict::{Style, Verdict},
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Move, Point, Side},
    wire::gomocup::Coordinates,
};

/// The property that carries a move's time.
pub(super) const MILLISECONDS: &str = "MS";
/// Piskvork's names for people.
const NAMELESS: [&str; 2] = ["homo-1", "homo-2"];
/// Gomocup has no number for a game that is not over.
const UNFINISHED: i64 = -1;

/// A name that cannot be taken for a move or a trailer.
pub(super) fn plain(name: &str) -> String {
    match name.starts_with(|it: char| it.is_ascii_digit() || "+-".contains(it)) {
        true => format!("_{name}"),
        false => name.into(),
    }
}

/// The only place for the rule is the name of the league, so an event must name it to stand there.
pub(super) fn holds_tag(record: &Record, tag: &str) -> bool {
    let named = record.tags.get(EVENT).and_then(rule_named_in);
    tag == EVENT && named == record.position.gomoku().map(|it| it.rule())
}

/// Gomocup's results count from the player who moves first after the opening, whose stones take no time.
fn first_player(times: &[i64]) -> Side {
    Side::BOTH[times.iter().position(|&it| it != 0).unwrap_or_default() % 2]
}

pub(super) fn write(record: &Record) -> Result<String> {
    let position = &record.position;
    let GameSpec::Gomoku { rule, size, .. } = position.spec() else {
        return Err(unfit(".psq", "only Gomoku"));
    };
    if position.is_set_up() {
        return Err(unfit(".psq", "no set-up position"));
    }
    let time = |&id: &_| {
        record
            .annotation(id)
            .values(MILLISECONDS)
            .next()?
            .parse()
            .ok()
    };
    let times: Vec<i64> = (record.path()[1..].iter().map(|id| time(id).unwrap_or(0))).collect();
    let mut lines = vec![format!("Piskvorky {size}x{size}, 11:11, 0")];
    for (point, time) in position.moves().iter().filter_map(|it| it.to).zip(&times) {
        lines.push(format!("{},{},{time}", point.column + 1, size - point.row));
    }
    let mut names = NAMELESS.map(String::from);
    for (side, name) in record.named_sides() {
        names[side.index()] = plain(&name);
    }
    lines.extend(names);
    let verdict = record.verdict().filter(|_| !record.is_taken_back());
    let result = verdict.map_or(UNFINISHED, |verdict| match verdict.winner {
        Some(side) => 1 + i64::from(side != first_player(&times)),
        None => 0,
    });
    let event = record.tags.get(EVENT).filter(|_| holds_tag(record, EVENT));
    lines.push(format!(
        "-1\n{result},{}",
        one_line(event.unwrap_or(rule.name()))
    ));
    Ok(lines.join("\n"))
}

/// The columns and rows in `Piskvorky 15x15, 11:11, 0`.
fn header(line: &str) -> IResult<&str, (u8, u8)> {
    let name = take_till(|letter: char| letter.is_ascii_digit());
    let players = (char(','), space0, integer, char(':'));
    (name, number, one_of("xX"), number, players)
        .map(|(_, columns, _, rows, _)| (columns, rows))
        .parse(line)
}

pub(super) fn is_header(line: &str) -> bool {
    header(line).is_ok()
}

fn move_line(line: &str) -> Option<(i64, i64, Option<i64>)> {
    let next = || preceded((space0, char(','), space0), integer);
    let parsed: IResult<&str, _> = all_consuming((integer, next(), opt(next()))).parse(line);
    parsed.ok().map(|it| it.1)
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let mut lines = Line::all(text).peekable();
    let found = lines.find_map(|it| header(it.text).ok());
    let Some((rest, (size, _))) = found.filter(|(_, size)| size.0 == size.1) else {
        return Err(Error::File("the board is not square".into()));
    };
    let mut draft = Draft::gomoku(size);
    (draft.tolerance, draft.has_doubtful_result) = (Tolerance::LastMove, true);
    let mut times = Vec::new();
    while let Some((line, (x, y, time))) =
        lines.peek().and_then(|it| Some((*it, move_line(it.text)?)))
    {
        lines.next();
        draft.begin_line(line.number);
        let is_last = lines.peek().is_none_or(|it| move_line(it.text).is_none());
        match line.read(|_| point_at(x.saturating_sub(1), y.saturating_sub(1), size, line.text)) {
            Ok(point) => draft.play(Move::place(point))?,
            Err(error) if is_last && !times.is_empty() => {
                draft.notes.push(format!("{error}, and is left out"));
                break;
            }
            Err(error) => return Err(error),
        }
        times.push(time.unwrap_or(0));
        if let Some(time) = time.filter(|&it| it != 0) {
            draft
                .annotate()
                .add_property(MILLISECONDS, time.to_string());
        }
    }
    let has_time = |line: Line| move_line(line.text).is_some_and(|it| it.2.is_some());
    if let Some(stray) = lines
        .peek()
        .copied()
        .filter(|_| lines.clone().any(has_time))
    {
        return Err(stray.blame(Error::File("expected a move as x,y,ms".into())));
    }
    read_trailers(lines, first_player(&times), &mut draft);
    // The header's last field says whether the second of the names began.
    if rest.rsplit(',').next().map(str::trim) == Some("1") {
        draft.names.reverse();
    }
    Ok(draft)
}

/// Two names, `-1`, and from Gomocup the result and the league: `2,Renju_1`.
fn read_trailers<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    first: Side,
    draft: &mut Draft,
) {
    let result = |line: Line<'a>| {
        let (result, league) = line.text.split_once(',')?;
        Some((result.trim().parse::<i64>().ok()?, league.trim()))
    };
    let is_name = |line: &Line<'a>| line.text.parse::<i64>().is_err() && result(*line).is_none();
    let names: Vec<Line> = lines.clone().take(2).filter(is_name).collect();
    if let [black, white] = names[..] {
        let names = [black, white].map(|it| it.text.trim_end_matches(".zip"));
        draft.names = names.map(|it| if NAMELESS.contains(&it) { "" } else { it }.into());
    }
    let Some((result, league)) = lines.last().and_then(result) else {
        return;
    };
    draft.rule = rule_named_in(league);
    draft.strange_rule = draft.rule.is_none().then(|| league.into());
    if draft.rule.is_none_or(|rule| rule.name() != league) {
        draft.tags.add(EVENT, league);
    }
    let winner = match result {
        1 => Some(first),
        2 => Some(first.other()),
        // Our first release wrote no names, and 0 for any game.
        0 if names.len() == 2 => None,
        _ => return,
    };
    (draft.tags).add(RESULT, Verdict::new(winner, Style::Native).word());
}

/// The point in column `x` and row `y` from the top left, both from 0, which the file gives as `written`.
pub(super) fn point_at(x: i64, y: i64, size: u8, written: &str) -> Result<Point> {
    let inside = u8::try_from(x).ok().zip(u8::try_from(y).ok());
    let point = inside.and_then(|(x, y)| Coordinates { x, y }.point(size));
    point.ok_or_else(|| Error::File(format!("{} is off the board", quoted(written))))
}
