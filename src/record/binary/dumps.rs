//! Two formats that are a program's memory as it lay: RenLib's `.pos` and Edax's `.edx`.

use super::wthor::name_in;
use crate::{
    error::Result,
    record::draft::Draft,
    rules::{Move, Point},
};

const POS_SIZE: u8 = 15;
const EDAX_BYTES: usize = 160;
const EDAX_NAMES: [usize; 2] = [24, 56];
const EDAX_NAME_BYTES: usize = 32;
const EDAX_MOVES: usize = 88;
const EDAX_TURN: usize = 148;

/// The count of moves, and a byte for each.
pub fn is_pos(bytes: &[u8]) -> bool {
    bytes
        .first()
        .is_some_and(|&count| usize::from(count) + 1 == bytes.len())
}

pub(in crate::record) fn read_pos(bytes: &[u8]) -> Result<Draft> {
    let mut draft = Draft::gomoku(POS_SIZE);
    for &index in bytes.iter().skip(1) {
        // A pass is a point below the board.
        let row = (POS_SIZE - 1).checked_sub(index / POS_SIZE);
        draft.play(row.map_or(Move::PASS, |row| {
            Move::place(Point::new(index % POS_SIZE, row))
        }))?;
    }
    Ok(draft)
}

pub fn is_edax(bytes: &[u8]) -> bool {
    bytes.len().is_multiple_of(EDAX_BYTES) && bytes.get(EDAX_TURN).is_some_and(|&turn| turn < 2)
}

/// The mover's discs and the opponent's, a date, two names, the squares played and the first mover.
pub(in crate::record) fn read_edax(game: &[u8; EDAX_BYTES]) -> Result<Draft> {
    let [own, other] = if game[EDAX_TURN] == 0 {
        ['X', 'O']
    } else {
        ['O', 'X']
    };
    let disc =
        |square: usize| match [0, 8].map(|board| game[board + square / 8] >> (square % 8) & 1) {
            [1, _] => own,
            [_, 1] => other,
            _ => '-',
        };
    let mut draft = Draft::reversi();
    draft.fen = Some(format!("{} {own}", (0..64).map(disc).collect::<String>()));
    draft.names = EDAX_NAMES.map(|at| name_in(&game[at..at + EDAX_NAME_BYTES]));
    for &square in game[EDAX_MOVES..EDAX_TURN]
        .iter()
        .take_while(|&&it| it < 64)
    {
        draft.play(Move::place(Point::new(square % 8, square / 8)))?;
    }
    Ok(draft)
}
