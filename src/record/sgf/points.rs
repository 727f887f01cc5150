//! SGF's points, whose writers do not agree on the way up.

use crate::{
    record::{setup::side_length, tree::Tree},
    rules::{GameSpec, Move, Point},
};

const LETTERS: u8 = 26;
/// `tt` is the old pass, on boards too small to have that point.
const OLD_PASS: Point = Point::new(19, 19);
/// The properties that we carry whose values are points, or begin with one.
const MARKUP_KEYS: [&str; 9] = ["LB", "TR", "SQ", "CR", "MA", "SL", "DD", "AR", "LN"];

/// A point as two letters, with its row counted as the file counts it.
pub(super) fn parse_point(value: &str) -> Option<Point> {
    let index = |letter: u8| letter.is_ascii_alphabetic().then(|| (letter | 0x20) - b'a');
    match *value.as_bytes() {
        [column, row] => Some(Point::new(index(column)?, index(row)?)),
        _ => None,
    }
}

fn letters(point: Point) -> String {
    let letter = |index: u8| char::from(b'a' + index.min(LETTERS - 1));
    [point.column, point.row].map(letter).iter().collect()
}

/// A point that is off the board stays where it is, so that a second flip brings any point back.
fn flipped(point: Point, spec: GameSpec) -> Point {
    let row = (side_length(spec) - 1).checked_sub(point.row);
    Point::new(point.column, row.unwrap_or(point.row))
}

/// Counts rows from the top, as Quarry and c-gomoku-cli do.
pub fn write_point(point: Point, spec: GameSpec) -> String {
    match spec {
        GameSpec::Reversi => letters(point),
        _ => letters(flipped(point, spec)),
    }
}

/// Turns the rows of a tree that was read from SGF into ours.
pub(in crate::record) fn orient(tree: &mut Tree, spec: GameSpec, is_flipped: bool) {
    let ours = |point| {
        if is_flipped {
            flipped(point, spec)
        } else {
            point
        }
    };
    let has_old_pass = side_length(spec) <= OLD_PASS.row;
    for node in tree.nodes_mut() {
        node.played = node.played.map(|written| match written.to {
            Some(OLD_PASS) if has_old_pass => Move::PASS,
            to => to.map(ours).map_or(Move::PASS, Move::place),
        });
        let Some(annotation) = &mut node.annotation else {
            continue;
        };
        for (point, _) in annotation.edit.iter_mut().flat_map(|it| &mut it.stones) {
            *point = ours(*point);
        }
        // Markup stays in SGF's terms, so it turns only where we write the rows the other way.
        let turns =
            |key: &str| is_flipped && spec == GameSpec::Reversi && MARKUP_KEYS.contains(&key);
        for (key, value) in annotation.properties.iter_mut().filter(|it| turns(&it.0)) {
            let points = if key.as_str() == "LB" { 1 } else { 2 };
            let parts = value.splitn(2, ':').enumerate().map(|(index, part)| {
                let point = parse_point(part).filter(|_| index < points);
                point.map_or_else(|| part.into(), |it| letters(ours(it)))
            });
            *value = parts.collect::<Vec<String>>().join(":");
        }
    }
}
