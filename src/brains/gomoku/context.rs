//! Keys for the part of a position that a fight depends on.
//!
//! A fight goes the same way whatever is played elsewhere, so what a search learns under such a
//! key holds in many other positions of its tree.

use super::field::Field;
use crate::rules::gomoku::Square;

/// A key with `part` added. Only its high half is well mixed.
#[inline(always)]
fn joined(key: u64, part: u64) -> u64 {
    (key.rotate_left(32) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Field {
    /// A square, with both sides' stones and room along its four lines, for the side to move.
    #[inline(always)]
    pub(super) fn context(&self, square: Square) -> u64 {
        let mut key = self.code(square);
        for direction in 0..4 {
            let cases: u32 = bytemuck::must_cast(self.cases(square, direction));
            key = joined(key, cases.into());
        }
        key
    }

    /// What the position shares with others in which the network is off by as much.
    #[inline(always)]
    pub(super) fn likenesses(&self) -> [u64; 5] {
        let last_move = self.code(self.recent(0));
        let (last, own) = (self.recent_context(0), self.recent_context(1));
        [
            joined(last_move, self.recent(1).0.into()),
            joined(last_move, !self.listing.key),
            own,
            joined(last, own),
            joined(last, !self.recent_context(2)),
        ]
    }

    #[inline(always)]
    fn code(&self, square: Square) -> u64 {
        u64::from(square.0) << 1 | self.turn().index() as u64
    }

    /// Before the root no move is known, and the whole position stands for its context.
    #[inline(always)]
    fn recent_context(&self, back: usize) -> u64 {
        if back < self.height() {
            self.context(self.recent(back))
        } else {
            self.key()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        brains::gomoku::Field,
        rules::{
            Game, Point,
            gomoku::{Board, Rule, Square},
        },
    };

    #[test]
    fn only_stones_in_reach_along_a_line_change_a_context() {
        let at = |column, row| Square::at(Point::new(column, row));
        let context = |black: Square, white: Square| {
            let mut board = Board::new(Rule::Freestyle, 15);
            for square in [at(8, 7), at(9, 7), black, white] {
                board.play(square);
            }
            Field::new(&board).context(at(7, 7))
        };
        let (corner, far) = (at(0, 14), at(14, 1));
        let alone = context(corner, far);
        assert_eq!(context(at(8, 9), at(7, 1)), alone);
        // White's stone cuts this one off.
        assert_eq!(context(at(10, 7), far), alone);
        assert_ne!(context(at(5, 5), far), alone);
        assert_ne!(context(corner, at(7, 10)), alone);
    }
}
