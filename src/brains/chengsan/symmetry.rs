//! The board's 16 symmetries, which let early positions share their table entries.

use crate::rules::{
    Game, Side,
    chengsan::{Action, Board},
    mix, set_bits,
};

const SYMMETRIES: usize = 16;
/// With more pieces than this, a position is too seldom reached in two orientations to pay.
const MOST_PIECES: u32 = 5;

/// Two bits turn the board, one mirrors it, and one swaps the inner and the outer square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Symmetry(u8);

impl Symmetry {
    const fn point(self, bit: u8) -> u8 {
        if bit == Action::NOWHERE {
            return bit;
        }
        let square = if self.0 & 8 == 0 {
            bit / 8
        } else {
            2 - bit / 8
        };
        let place = if self.0 & 4 == 0 {
            bit % 8
        } else {
            8 - bit % 8
        };
        square * 8 + (place + 2 * (self.0 & 3)) % 8
    }

    /// A mirroring undoes itself, and a turn is undone by the opposite turn.
    pub fn inverse(self) -> Symmetry {
        if self.0 & 4 == 0 {
            Symmetry(self.0 & 8 | self.0.wrapping_neg() & 3)
        } else {
            self
        }
    }

    #[inline(always)]
    pub fn action(self, action: Action) -> Action {
        if self == Symmetry::default() {
            return action;
        }
        Action::new(
            self.point(action.origin()),
            self.point(action.to()),
            self.point(action.takes()),
        )
    }
}

/// Each point's image under each symmetry, as a bitboard.
static IMAGES: [[u32; SYMMETRIES]; 24] = {
    let mut images = [[0; SYMMETRIES]; 24];
    let mut index = 0;
    while index < 24 * SYMMETRIES {
        let (bit, symmetry) = (index / SYMMETRIES, index % SYMMETRIES);
        images[bit][symmetry] = 1 << Symmetry(symmetry as u8).point(bit as u8);
        index += 1;
    }
    images
};

/// The key that all orientations of an early position share, and the way to the one that it names.
#[inline(always)]
pub(super) fn shared_key(board: &Board) -> (u64, Symmetry) {
    let pieces = Side::BOTH.map(|side| board.pieces(side));
    if (pieces[0] | pieces[1]).count_ones() > MOST_PIECES
        || !board.is_placing()
        || board.markers() != 0
    {
        return (board.key(), Symmetry::default());
    }
    let mut images = [0_u64; SYMMETRIES];
    for (side, shift) in [(0, 28), (1, 4)] {
        for bit in set_bits(pieces[side]) {
            for (image, &point) in images.iter_mut().zip(&IMAGES[usize::from(bit)]) {
                *image |= u64::from(point) << shift;
            }
        }
    }
    let least = (0..)
        .zip(images)
        .map(|(symmetry, image)| image | symmetry)
        .min()
        .unwrap_or(0);
    (
        mix(least >> 4) ^ board.without_pieces().key(),
        Symmetry(least as u8 & 15),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chengsan::Rule;

    #[test]
    fn every_orientation_has_one_key_and_one_stored_move() {
        let place = |to| Action::new(Action::NOWHERE, to, Action::NOWHERE);
        let stored = |symmetry: Symmetry| {
            let mut board = Board::new(Rule::Twelve);
            [0, 9, 19, 5]
                .into_iter()
                .for_each(|to| board.play(symmetry.action(place(to))));
            let (key, to_stored) = shared_key(&board);
            let next = symmetry.action(place(14));
            assert_eq!(to_stored.inverse().action(to_stored.action(next)), next);
            (key, to_stored.action(next))
        };
        (1..16).for_each(|symmetry| assert_eq!(stored(Symmetry(symmetry)), stored(Symmetry(0))));
    }
}
