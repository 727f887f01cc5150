//! Gomoku: freestyle, standard and Renju, on boards of 5 to 22 lines.

mod board;
mod renju;
mod stones;

use std::ops::RangeInclusive;

pub(crate) use board::Board;
pub(crate) use renju::{Foul, foul};
pub(crate) use stones::{Square, Stones};

use super::Side;

pub(crate) const SIZES: RangeInclusive<u8> = 5..=22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Freestyle,
    Standard,
    Renju,
}

impl Rule {
    pub const ALL: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

    pub fn name(self) -> &'static str {
        match self {
            Rule::Freestyle => "freestyle",
            Rule::Standard => "standard",
            Rule::Renju => "renju",
        }
    }

    /// Whether six or more in a row win for `side`.
    pub fn overline_wins(self, side: Side) -> bool {
        self == Rule::Freestyle || (self == Rule::Renju && side == Side::P2)
    }

    /// Whether `side` has forbidden points.
    #[inline(always)]
    pub fn restricts(self, side: Side) -> bool {
        self == Rule::Renju && side == Side::P1
    }
}
