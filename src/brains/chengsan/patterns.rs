//! What stands on the points: line by line for the evaluation, and around a point for move order.
//!
//! A point's state is two bits: one for the mover's piece, one for the other's, both for a marker.

use crate::rules::{Game, chengsan::Board};

/// Eight across the squares, drawn or not, and twelve along them.
pub(crate) const LINES: usize = 20;
pub(crate) const LINE_STATES: usize = 64;
/// The line across a point, then the two points on either side of it along its square.
pub(crate) const SURROUNDINGS: usize = LINE_STATES + 256;

#[derive(Clone, Copy)]
pub(crate) struct Points([u32; 2]);

impl Points {
    #[inline(always)]
    pub fn of(board: &Board) -> Points {
        let with_markers = |side| board.pieces(side) | board.markers();
        Points([
            with_markers(board.turn()),
            with_markers(board.turn().other()),
        ])
    }

    /// Three of the mover's bits, the outer square's lowest, and above them three of the other's.
    #[inline(always)]
    fn across(self, place: u32) -> usize {
        let gather = |set: u32| ((set >> place & 0x01_0101) * 0x4081) >> 14 & 7;
        (gather(self.0[0]) | gather(self.0[1]) << 3) as usize
    }

    /// Each set's points on a square, clockwise from `place`.
    #[inline(always)]
    fn along(self, square: u32, place: u32) -> [usize; 2] {
        let turned = |set: u32| usize::from(((set >> (8 * square)) as u8).rotate_right(place));
        [turned(self.0[0]), turned(self.0[1])]
    }

    #[inline(always)]
    pub fn line(self, line: usize) -> usize {
        match line as u32 {
            place @ ..8 => self.across(place),
            side => {
                let [own, enemy] = self.along(side / 4 - 2, side % 4 * 2);
                own & 7 | (enemy & 7) << 3
            }
        }
    }

    #[inline(always)]
    pub fn surroundings(self, point: u8) -> [usize; 2] {
        let (square, place) = (u32::from(point / 8), u32::from(point % 8));
        let [own, enemy] = self.along(square, place + 6);
        let others = |five: usize| five & 3 | five >> 1 & 12;
        [
            self.across(place),
            LINE_STATES + (others(own) | others(enemy) << 4),
        ]
    }
}

/// The points of a line, in the order of their bits in its state.
pub(crate) fn line_points(line: usize) -> [usize; 3] {
    [0, 1, 2].map(|nth| match line {
        place @ ..8 => 8 * nth + place,
        side => 8 * (side / 4 - 2) + (side % 4 * 2 + nth) % 8,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lines_state_is_that_of_its_points() {
        let mut random = fastrand::Rng::with_seed(1);
        for line in (0..LINES).cycle().take(2000) {
            let sets = [(); 2].map(|()| random.u32(..1 << 24));
            let bits = sets.map(|set| line_points(line).map(|point| set as usize >> point & 1));
            let state: usize = (0..6).map(|nth| bits[nth / 3][nth % 3] << nth).sum();
            assert_eq!(Points(sets).line(line), state);
        }
    }
}
