//! Random openings, no two alike even when turned or mirrored. No search is involved, so a seed
//! gives the same openings on every machine and with every engine.

use std::{collections::HashSet, ops::RangeInclusive};

use super::Dice;
use crate::rules::{Cell, Colour, GameSpec, Move, Point, Position, mix};

/// Journals record it. Raise it when a seed's openings change, so that old runs are not mixed in.
pub(super) const VERSION: u32 = 1;
/// After this many failures in a row, the openings of one length count as used up.
const MOST_FAILURES: u32 = 2000;
const MOST_PLIES: usize = 20;
/// Gomoku stones lie at most this far from the centre.
const CENTRE_RADIUS: u8 = 4;
const ROW: i8 = 5;
/// The lead in rows with two stones at which a short search finds the sides about level.
const FAIR_SURPLUS: RangeInclusive<usize> = 1..=4;
const LAST_REVERSI_LINE: u8 = 7;

pub(crate) struct RandomOpenings {
    start: Position,
    dice: Dice,
    plies: usize,
    may_lengthen: bool,
    seen: HashSet<u64>,
}

impl RandomOpenings {
    /// Without a number of `plies`, the openings grow longer when the short ones run out.
    pub fn new(game: GameSpec, seed: u64, plies: Option<usize>) -> RandomOpenings {
        let usual = match game {
            GameSpec::Gomoku { .. } => 5,
            GameSpec::Reversi => 8,
            GameSpec::Chengsan { .. } => 4,
        };
        RandomOpenings {
            start: Position::start(game),
            dice: Dice(seed),
            plies: plies.unwrap_or(usual),
            may_lengthen: plies.is_none(),
            seen: HashSet::new(),
        }
    }

    fn attempt(&mut self) -> Option<Position> {
        let mut position = self.start.clone();
        while position.step().is_some() || position.stones().len() < self.plies {
            let choices = match position.gomoku() {
                Some(board) if position.step().is_some() => central_moves(&position, board.size()),
                Some(board) => {
                    let radius = CENTRE_RADIUS.min(board.size() / 2);
                    let (least, span) = (board.size() / 2 - radius, usize::from(2 * radius + 1));
                    let [column, row] = [(); 2].map(|()| least + self.dice.below(span) as u8);
                    vec![Move::place(Point::new(column, row))]
                }
                None => sensible_moves(&position),
            };
            position.check_running().ok()?;
            position
                .play(choices[self.dice.below(choices.len())])
                .ok()?;
        }
        let is_playable = position.gomoku().is_none() || is_fair(&position);
        (position.outcome().is_none() && is_playable && self.seen.insert(shape(&position)))
            .then_some(position)
    }
}

impl Iterator for RandomOpenings {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        loop {
            let found = (0..MOST_FAILURES).find_map(|_| self.attempt());
            if found.is_some() || !self.may_lengthen || self.plies >= MOST_PLIES {
                return found;
            }
            self.plies += 1;
        }
    }
}

/// The decisions of an opening rule's step, or its points near the centre.
fn central_moves(position: &Position, size: u8) -> Vec<Move> {
    let is_central = |at: u8| at.abs_diff(size / 2) <= CENTRE_RADIUS;
    let mut moves = position.legal_moves();
    moves.retain(|it| (it.to).is_none_or(|it| is_central(it.column) && is_central(it.row)));
    moves
}

/// The legal moves, but in Reversi none on an edge or diagonal to a corner, while there are others:
/// those make the lopsided openings.
fn sensible_moves(position: &Position) -> Vec<Move> {
    let is_inner = |played: &Move| {
        played.to.is_some_and(|point| {
            let [across, down] = [point.column, point.row].map(|at| at.min(LAST_REVERSI_LINE - at));
            across.min(down) > 0 && across.max(down) > 1
        })
    };
    let mut moves = position.legal_moves();
    if position.reversi().is_some() && moves.iter().any(is_inner) {
        moves.retain(is_inner);
    }
    moves
}

/// Whether a Gomoku opening has no three, and the side that moved last has a few more twos to make
/// up for the other's turn.
fn is_fair(position: &Position) -> bool {
    let waiting = position.colour(position.turn()).other();
    let [ahead, behind] = [waiting, waiting.other()].map(|colour| open_rows(position, colour));
    let twos = |rows: &[usize]| rows.iter().filter(|&&stones| stones == 2).count();
    let surplus = twos(&ahead).saturating_sub(twos(&behind));
    ahead.iter().chain(&behind).all(|&stones| stones < 3)
        && (position.stones().len() < 3 || FAIR_SURPLUS.contains(&surplus))
}

/// For each five points in a row that `colour` has begun and could still fill, its stones there.
fn open_rows(position: &Position, colour: Colour) -> Vec<usize> {
    let own = Cell::Piece(colour);
    let stones = position.stones().into_iter().filter_map(Move::placement);
    let mut rows = Vec::new();
    for stone in stones.filter(|&it| position.cell(it) == Some(own)) {
        for (right, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let cell = |step: i8| {
                let column = stone.column.checked_add_signed(step * right)?;
                position.cell(Point::new(column, stone.row.checked_add_signed(step * up)?))
            };
            for first in 1 - ROW..=0 {
                // A row is counted from its first stone only.
                let is_first = (first..0).all(|step| cell(step) == Some(Cell::Empty));
                let count = |wanted| {
                    (0..first + ROW)
                        .filter(|&step| cell(step) == Some(wanted))
                        .count()
                };
                if is_first && count(own) + count(Cell::Empty) == (first + ROW) as usize {
                    rows.push(count(own));
                }
            }
        }
    }
    rows
}

/// A hash that is the same for the eight ways to turn and mirror the board.
fn shape(position: &Position) -> u64 {
    let last = match position.spec() {
        GameSpec::Gomoku { size, .. } => size - 1,
        GameSpec::Reversi => LAST_REVERSI_LINE,
        GameSpec::Chengsan { .. } => 6,
    };
    let mut hashes = [position.colour(position.turn()).index() as u64; 8];
    for (column, row) in (0..=last).flat_map(|column| (0..=last).map(move |row| (column, row))) {
        let Some(cell) = position
            .cell(Point::new(column, row))
            .filter(|&it| it != Cell::Empty)
        else {
            continue;
        };
        for (symmetry, hash) in hashes.iter_mut().enumerate() {
            let flip = |bit: usize, at: u8| if symmetry & bit == 0 { at } else { last - at };
            let mut image = [flip(1, column), flip(2, row)];
            image.rotate_left(symmetry / 4);
            let code = u32::from_le_bytes([image[0], image[1], cell.symbol() as u8, 0]);
            *hash ^= mix(code.into());
        }
    }
    hashes.into_iter().min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::join_moves;

    fn openings(game: &str, plies: Option<usize>) -> RandomOpenings {
        RandomOpenings::new(game.parse().unwrap(), 1, plies)
    }

    #[test]
    fn mirror_images_count_once() {
        assert_eq!(openings("reversi", Some(1)).count(), 1);
        assert_eq!(openings("reversi", Some(2)).count(), 3);
        assert_eq!(openings("chengsan", Some(1)).count(), 6);
        assert_eq!(openings("gomoku size 5", Some(1)).count(), 6);
    }

    #[test]
    fn every_game_has_plenty_of_running_openings() {
        let sizes = [
            "gomoku size 5",
            "gomoku rule renju size 6",
            "gomoku rule standard size 22",
            "gomoku opening swap2",
        ];
        for game in sizes
            .into_iter()
            .chain(["reversi", "chengsan", "chengsan rule morris"])
        {
            let all: Vec<Position> = openings(game, None).take(1000).collect();
            assert!(all.iter().all(|it| it.outcome().is_none()));
            assert_eq!(
                all.iter().map(Position::fen).collect::<HashSet<_>>().len(),
                1000,
                "{game}"
            );
        }
    }

    /// If this fails, raise `VERSION`.
    #[test]
    fn a_seed_keeps_its_openings() {
        let tenth = |game| join_moves(&openings(game, None).nth(9).unwrap().moves());
        assert_eq!(
            ["gomoku", "reversi", "chengsan"].map(tenth),
            ["f12 i11 e8 k7 i9", "c4 c5 f6 d3 e2 f5 e6 d7", "d2 f6 d5 c5"]
        );
    }
}
