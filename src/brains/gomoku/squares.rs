//! A set of squares, as one bitboard for each row.

use arrayvec::ArrayVec;

use crate::rules::{gomoku::Square, set_bits};

/// The rows that the largest board covers in the walled grid.
const FIRST_ROW: usize = 5;
const ROWS: usize = 22;
pub(super) const MOST_SQUARES: usize = ROWS * ROWS;

pub(crate) type SquareList = ArrayVec<Square, MOST_SQUARES>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SquareSet {
    rows: [u32; 32],
    /// A bit for each row that is not empty.
    used_rows: u32,
}

impl SquareSet {
    #[inline(always)]
    pub fn toggle(&mut self, square: Square) {
        self.toggle_if(square, true);
    }

    /// Does not branch.
    #[inline(always)]
    pub fn toggle_if(&mut self, square: Square, is_wanted: bool) {
        let row = square.index() / 32;
        self.rows[row] ^= u32::from(is_wanted) << (square.index() % 32);
        self.used_rows = self.used_rows & !(1 << row) | u32::from(self.rows[row] != 0) << row;
    }

    #[inline(always)]
    pub fn contains(&self, square: Square) -> bool {
        self.rows[square.index() / 32] >> (square.index() % 32) & 1 == 1
    }

    #[inline(always)]
    pub fn union(mut self, other: &SquareSet) -> SquareSet {
        for (row, other) in self.rows.iter_mut().zip(&other.rows) {
            *row |= other;
        }
        self.used_rows |= other.used_rows;
        self
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Square)) {
        for row in set_bits(self.used_rows) {
            for column in set_bits(self.rows[usize::from(row) % 32]) {
                visit(Square(u16::from(row) * 32 + u16::from(column)));
            }
        }
    }

    /// The squares of `among` that are within two of a square here, or three along a line.
    #[inline(always)]
    pub fn surroundings(&self, among: &SquareSet) -> SquareSet {
        let mut near = SquareSet::default();
        for row in FIRST_ROW..FIRST_ROW + ROWS + 2 {
            let rows = &self.rows;
            let close = rows[row - 2] | rows[row - 1] | rows[row] | rows[row + 1] | rows[row + 2];
            let far = rows[row - 3] | rows[row + 3];
            let slanting = far | rows[row];
            let block = close | close << 1 | close >> 1 | close << 2 | close >> 2;
            near.rows[row] = (block | far | slanting << 3 | slanting >> 3) & among.rows[row];
        }
        // Spread three rows each way. A row that stays empty costs `for_each` nothing.
        let spread = self.used_rows | self.used_rows << 1 | self.used_rows >> 1;
        near.used_rows = (spread | spread << 2 | spread >> 2) & among.used_rows;
        near
    }
}
