//! A mill-game position as a `fen` and as a diagram.

use super::{Board, Rule, geometry::bit_at};
use crate::{
    error::{Result, quoted},
    rules::{Cell, Game, Painter, Point, Side, fen},
};

const ROW_WIDTHS: [usize; 7] = [3, 3, 3, 6, 3, 3, 3];

/// Each `(+)` is a point, in the order of a `fen`.
const DIAGRAM: &str = r"7 (+)------------(+)------------(+)
   | \            |            / |
6  |   (+)-------(+)-------(+)   |
   |    | \       |       / |    |
5  |    |   (+)--(+)--(+)   |    |
   |    |    |         |    |    |
4 (+)--(+)--(+)       (+)--(+)--(+)
   |    |    |         |    |    |
3  |    |   (+)--(+)--(+)   |    |
   |    | /       |       \ |    |
2  |   (+)-------(+)-------(+)   |
   | /            |            \ |
1 (+)------------(+)------------(+)
   a    b    c    d    e    f    g";

fn row_points(row: u8) -> impl Iterator<Item = Point> {
    (0..7)
        .map(move |column| Point::new(column, row))
        .filter(|&point| bit_at(point).is_some())
}

fn points_from_top() -> impl Iterator<Item = Point> {
    (0..7).rev().flat_map(row_points)
}

pub(super) fn draw(board: &Board, paint: Painter) -> String {
    let diagram = match board.rule.has_diagonals() {
        true => DIAGRAM.into(),
        false => DIAGRAM.replace(['/', '\\'], " "),
    };
    let mut cells = points_from_top().filter_map(|point| Some(paint(point, board.cell(point)?)));
    diagram
        .split("(+)")
        .map(|lines| format!("{lines}{}", cells.next().unwrap_or_default()))
        .collect()
}

pub(super) fn write_fen(board: &Board) -> String {
    let row = |row| {
        row_points(row)
            .filter_map(|point| board.cell(point))
            .collect()
    };
    let rows = fen::write_rows((0..7).rev().map(row));
    let [stones, sticks] = board.hands;
    format!(
        "{rows} {} {stones} {sticks} {}",
        board.turn.first_colour().symbol(),
        board.quiet_plies
    )
}

pub(super) fn parse_fen(rule: Rule, text: &str) -> Result<Board> {
    let shape = "rows, side, both hands and quiet plies, as in 3/3/3/6/3/3/3 x 12 12 0";
    let [rows, turn, stones, sticks, quiet_plies] = fen::words(text, shape)?;
    let mut board = Board {
        turn: fen::parse_colour(turn)?.first_player(),
        hands: [count(stones, "a hand")?, count(sticks, "a hand")?],
        quiet_plies: count(quiet_plies, "the count of quiet plies")?,
        ..Board::new(rule)
    };
    let bits = points_from_top().filter_map(bit_at);
    for (bit, cell) in bits.zip(fen::parse_rows(rows, &ROW_WIDTHS)?) {
        match cell {
            Cell::Piece(side) => board.pieces[side.index()] |= 1 << bit,
            Cell::Marker => board.markers |= 1 << bit,
            Cell::Empty => {}
        }
    }
    flaw(&board).map_or(Ok(board), |message| Err(fen::bad(message)))
}

fn count<T: std::str::FromStr>(word: &str, what: &str) -> Result<T> {
    word.parse()
        .map_err(|_| fen::bad(format!("{what} is a small number, not {}", quoted(word))))
}

pub(super) fn flaw(board: &Board) -> Option<String> {
    let name = |side| board.spec().side_name(side);
    let most = u32::from(board.rule.pieces_each());
    if let Some(side) = Side::BOTH
        .into_iter()
        .find(|&side| board.material(side) > most)
    {
        let (side, found) = (name(side), board.material(side));
        return Some(format!(
            "{side} has {found} pieces, and this rule gives {most}"
        ));
    }
    let message = if Side::BOTH.iter().all(|&side| board.material(side) < 3) {
        "both sides have fewer than three pieces"
    } else if board.is_placing() && board.hand(board.turn) == 0 {
        "the mover's hand is empty and the other's is not"
    } else if u32::from(board.hands[0] + board.hands[1]) > board.empty().count_ones() {
        "the hands hold more pieces than there are empty points"
    } else if board.markers != 0 && !board.rule.has_markers() {
        "morris has no markers"
    } else if board.markers != 0 && !board.is_placing() {
        "markers leave the board when both hands are empty"
    } else {
        return None;
    };
    Some(message.into())
}
