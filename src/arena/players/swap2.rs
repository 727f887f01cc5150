//! Gomocup's `SWAP2BOARD`, where one answer holds all of a player's moves in a row.

use super::{Fault, Link, not_a_move};
use crate::{
    error::quoted,
    rules::{Colour, Decision, Move, Position},
    wire::{
        gomocup::Coordinates,
        replies::gomocup::{self, Reply},
    },
};

pub(super) fn request(position: &Position, size: u8) -> String {
    let points = position.stones().into_iter().filter_map(Move::placement);
    let lines: String = (points.map(|it| format!("{}\n", Coordinates::of(it, size)))).collect();
    format!("SWAP2BOARD\n{lines}DONE")
}

pub(super) fn answer(link: &mut Link, position: &Position, size: u8) -> Result<Vec<Move>, Fault> {
    link.wait_for(|line| {
        let stones = match gomocup::parse(line) {
            Reply::Swap => Some(Vec::new()),
            Reply::Move(written) => stones(written, size),
            Reply::Error | Reply::Unknown => return Some(Err(Fault::refusal(line))),
            _ => return None,
        };
        let stones = stones.ok_or_else(|| not_a_move(line));
        Some(stones.and_then(|stones| moves(position, stones, line)))
    })?
}

fn stones(written: &str, size: u8) -> Option<Vec<Move>> {
    let points = gomocup::points(written)?.into_iter();
    points.map(|it| it.point(size).map(Move::place)).collect()
}

/// `SWAP` takes Black and one stone takes White, whichever colour the player had: so after five
/// stones it is `SWAP` that means `stay`.
fn moves(position: &Position, stones: Vec<Move>, line: &str) -> Result<Vec<Move>, Fault> {
    let take = |colour| match position.player(colour) == position.turn() {
        true => Decision::Stay,
        false => Decision::Swap,
    };
    let decision = match (position.stones().len(), stones.len()) {
        (0, 3) => None,
        (3 | 5, 0) => Some(take(Colour::Black)),
        (3 | 5, 1) => Some(take(Colour::White)),
        (3, 2) => Some(Decision::Add),
        (placed, _) => {
            let why = format!(
                "{} does not answer SWAP2BOARD with {placed} stones",
                quoted(line)
            );
            return Err(Fault::IllegalMove(why));
        }
    };
    Ok(decision
        .map(Move::decide)
        .into_iter()
        .chain(stones)
        .collect())
}
