//! Cheng San Qi and its relatives: mill games on three nested squares.

mod board;
mod explain;
pub(crate) mod geometry;
mod symmetry;
mod text;

pub(crate) use board::{Action, Board, QUIET_PLY_LIMIT};
pub(crate) use symmetry::Symmetry;

use super::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Twelve,
    Nine,
    Morris,
}

impl Rule {
    pub const ALL: [Rule; 3] = [Rule::Twelve, Rule::Nine, Rule::Morris];

    pub fn name(self) -> &'static str {
        match self {
            Rule::Twelve => "twelve",
            Rule::Nine => "nine",
            Rule::Morris => "morris",
        }
    }

    pub fn pieces_each(self) -> u8 {
        if self == Rule::Twelve { 12 } else { 9 }
    }

    #[inline(always)]
    pub fn has_diagonals(self) -> bool {
        self == Rule::Twelve
    }

    /// Whether a piece taken during placing stays as a marker.
    #[inline(always)]
    pub fn has_markers(self) -> bool {
        self != Rule::Morris
    }

    /// Whether mills protect their pieces even when the side has no others.
    #[inline(always)]
    pub fn mills_always_protect(self) -> bool {
        self == Rule::Twelve
    }

    /// Which of the `enemy` pieces a mill may take.
    #[inline(always)]
    pub fn takeable(self, enemy: u32) -> u32 {
        let loose = enemy & !geometry::mill_points(self, enemy);
        if loose == 0 && !self.mills_always_protect() {
            enemy
        } else {
            loose
        }
    }

    #[inline(always)]
    pub fn first_slider(self) -> Side {
        if self == Rule::Twelve {
            Side::P2
        } else {
            Side::P1
        }
    }

    #[inline(always)]
    pub fn three_pieces_fly(self) -> bool {
        self == Rule::Morris
    }
}
