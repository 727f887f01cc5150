//! What a program needs in order to draw a game without knowing its rules.

use std::fmt::Display;

use crate::{
    error::Result,
    rules::{
        Cell, GameSpec, Move, Point, Position,
        chengsan::geometry::{self, ALL_POINTS},
        set_bits,
    },
    wire::native::reply::list,
};

pub(super) fn layout(position: &Position) -> String {
    let points = pair("points", position.points());
    let lines = pair("lines", lines(position.spec()).iter().map(joined));
    list("layout", points.into_iter().chain(lines))
}

pub(super) fn mills(position: &Position) -> String {
    list("mills", standing_mills(position).iter().map(joined))
}

/// What a move would do. The position stays as it is.
pub(super) fn changes(before: &Position, written: Move) -> Result<String> {
    let mut after = before.clone();
    after.play(written)?;
    let mut changed = before.points();
    changed.retain(|&it| before.cell(it) != after.cell(it));
    let those = |test: fn(Cell, Cell) -> bool| {
        let cells = |point| before.cell(point).zip(after.cell(point));
        let passes = |it: &Point| cells(*it).is_some_and(|(old, new)| test(old, new));
        changed.iter().copied().filter(passes).collect::<Vec<_>>()
    };
    let placed = those(|old, _| old == Cell::Empty);
    let flipped = those(|old, new| matches!((old, new), (Cell::Piece(_), Cell::Piece(_))));
    let mut closed = standing_mills(&after);
    closed.retain(|mill| placed.iter().any(|it| mill.contains(it)));
    let pairs = [
        pair("placed", placed),
        pair("lifted", written.from),
        pair("flipped", flipped),
        pair("mills", closed.iter().map(joined)),
        pair("taken", written.takes),
        pair("marked", those(|_, new| new == Cell::Marker)),
        pair("cleared", those(|old, _| old == Cell::Marker)),
        pair("turn", [after.turn()]),
    ];
    Ok(list("changes", pairs.into_iter().flatten()))
}

/// A key and its values as one word, if there are any.
fn pair(key: &str, values: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let values: Vec<String> = values.into_iter().map(|it| it.to_string()).collect();
    (!values.is_empty()).then(|| format!("{key} {}", values.join(",")))
}

fn joined([first, middle, last]: &[Point; 3]) -> String {
    format!("{first}-{middle}-{last}")
}

/// The lines that are drawn on a mill board, each from one end to the other.
fn lines(spec: GameSpec) -> Vec<[Point; 3]> {
    let GameSpec::Chengsan { rule } = spec else {
        return Vec::new();
    };
    let pairs = set_bits(ALL_POINTS).flat_map(|one| (0..one).map(move |other| (one, other)));
    let mut lines: Vec<[Point; 3]> = pairs
        .filter_map(|(one, other)| {
            let third = set_bits(geometry::mill_points(rule, 1 << one | 1 << other)).next()?;
            let mut line = [one, other, third].map(geometry::point);
            line.sort();
            (third > one).then_some(line)
        })
        .collect();
    lines.sort();
    lines
}

fn standing_mills(position: &Position) -> Vec<[Point; 3]> {
    let mut lines = lines(position.spec());
    lines.retain(|line| {
        let cells = line.map(|it| position.cell(it));
        matches!(cells[0], Some(Cell::Piece(_))) && cells == [cells[0]; 3]
    });
    lines
}
