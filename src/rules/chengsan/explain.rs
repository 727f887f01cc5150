//! Says why a mill-game move is illegal, and what would be legal.

use super::{Board, geometry::bit_at};
use crate::rules::{Cell, Game, Move, Point};

pub(super) fn why_illegal(board: &Board, written: Move) -> String {
    let Some(to) = written.to else {
        return format!("Cheng San Qi has no {written}");
    };
    let mut points = [written.from, written.to, written.takes]
        .into_iter()
        .flatten();
    if let Some(outside) = points.find(|&point| bit_at(point).is_none()) {
        return format!("{outside} is not a point of this board");
    }
    let legal: Vec<Move> = board.actions().into_iter().map(Move::from).collect();
    let alike: Vec<Move> = legal
        .iter()
        .copied()
        .filter(|it| (it.from, it.to) == (written.from, written.to))
        .collect();
    if alike.is_empty() {
        why_no_step(board, written.from, to, &legal)
    } else {
        why_wrong_capture(board, written, &alike)
    }
}

fn why_no_step(board: &Board, from: Option<Point>, to: Point, legal: &[Move]) -> String {
    let mover = board.spec().side_name(board.turn());
    match from {
        Some(_) if board.is_placing() => {
            format!("{mover} must place a piece: sliding starts when both hands are empty")
        }
        None if !board.is_placing() => {
            format!(
                "placing is over: move a piece, such as {}",
                either(&legal[..legal.len().min(1)])
            )
        }
        Some(from) if board.cell(from) != Some(Cell::Piece(board.turn().first_colour())) => {
            format!("{mover} has no piece on {from}")
        }
        Some(from) if board.cell(to) == Some(Cell::Empty) => {
            format!("{to} is not next to {from} along a line")
        }
        _ if board.cell(to) == Some(Cell::Marker) => {
            format!("{to} holds a marker until placing ends")
        }
        _ => format!("{to} is taken"),
    }
}

/// `alike` are the legal moves that differ from `written` only in what they take.
fn why_wrong_capture(board: &Board, written: Move, alike: &[Move]) -> String {
    let step = Move {
        takes: None,
        ..written
    };
    let cause = match written.takes {
        None => format!("{step} makes a mill"),
        Some(_) if alike == [step] && board.takeable() == 0 => {
            "no enemy piece outside a mill can be taken".into()
        }
        Some(_) if alike == [step] => format!("{step} makes no mill, so it takes nothing"),
        Some(victim)
            if board.cell(victim) == Some(Cell::Piece(board.turn().other().first_colour())) =>
        {
            format!("{victim} is protected by its mill")
        }
        Some(victim) => format!("there is no enemy piece on {victim}"),
    };
    format!("{cause}: play {}", either(alike))
}

fn either(moves: &[Move]) -> String {
    let mut words: Vec<String> = moves.iter().map(Move::to_string).collect();
    words.sort();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    }
}
