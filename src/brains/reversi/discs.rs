//! The bare position that the search works on, and the board's geometry as bit masks.

use crate::rules::{
    Game,
    reversi::{Board, bits::final_margin},
};

/// The score of one disc of final margin.
pub(crate) const DISC: i32 = 100;
pub(super) const MAX_MARGIN: i32 = 64;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
pub(super) const NOT_COLUMN_A: u64 = 0xfefe_fefe_fefe_fefe;
pub(super) const NOT_COLUMN_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
pub(super) const BORDER: u64 = 0xff81_8181_8181_81ff;

/// The discs of the side to move, and of its opponent. Colours make no difference to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Discs {
    pub own: u64,
    pub other: u64,
}

impl Discs {
    pub fn of(board: &Board) -> Discs {
        Discs {
            own: board.discs(board.turn()),
            other: board.discs(board.turn().other()),
        }
    }

    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub fn empties(self) -> i32 {
        self.empty().count_ones() as i32
    }

    #[inline(always)]
    pub(super) fn after(self, square: u8, flips: u64) -> Discs {
        Discs {
            own: self.other ^ flips,
            other: self.own ^ flips ^ (1 << square),
        }
    }

    /// The same, where `gained` has the disc placed and those turned.
    #[inline(always)]
    pub(super) fn after_gaining(self, gained: u64) -> Discs {
        Discs {
            own: self.other & !gained,
            other: self.own | gained,
        }
    }

    #[inline(always)]
    pub(super) fn passed(self) -> Discs {
        Discs {
            own: self.other,
            other: self.own,
        }
    }

    #[inline(always)]
    pub(super) fn final_margin(self) -> i32 {
        final_margin(self.own, self.other)
    }

    #[inline(always)]
    pub(super) fn key(self) -> u64 {
        let own = folded_product(self.own ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
        folded_product(own ^ self.other, 0xd1b5_4a32_d192_ed03)
    }

    /// The empty squares with no empty neighbour. Whoever fills one has the last move there.
    #[inline(always)]
    pub(super) fn lone(self) -> u64 {
        let empty = self.empty();
        let beside = (empty << 1 & NOT_COLUMN_A) | (empty >> 1 & NOT_COLUMN_H);
        let row = empty | beside;
        empty & !(beside | row << 8 | row >> 8)
    }

    /// The squares next to an empty corner, where a disc tends to give that corner away.
    #[inline(always)]
    pub(super) fn risky(self) -> u64 {
        let open = self.empty() & CORNERS;
        spread(open) & !CORNERS
    }
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// The given squares and all their neighbours.
#[inline(always)]
pub(super) const fn spread(squares: u64) -> u64 {
    let row = squares | (squares << 1 & NOT_COLUMN_A) | (squares >> 1 & NOT_COLUMN_H);
    row | row << 8 | row >> 8
}

/// A constant array with an item for each square.
macro_rules! for_each_square {
    ($square:ident => $item:expr) => {{
        let mut $square = 0;
        let mut items = [$item; 64];
        while $square < 64 {
            items[$square] = $item;
            $square += 1;
        }
        items
    }};
}
pub(super) use for_each_square;

#[inline(always)]
pub(super) fn neighbours_of(square: u8) -> u64 {
    const OF: [u64; 64] = for_each_square!(at => spread(1 << at) ^ 1 << at);
    OF[usize::from(square & 63)]
}

/// Removes a square from `squares`, without a branch. Each of `preferred` in turn narrows the
/// choice, unless it would leave none.
#[inline(always)]
pub(super) fn take_square(squares: &mut u64, preferred: &[u64]) -> u8 {
    let mut best = *squares;
    for preferred in preferred {
        best = std::hint::select_unpredictable(best & preferred != 0, best & preferred, best);
    }
    let square = best.trailing_zeros();
    *squares ^= 1 << square;
    square as u8
}
