//! Gomoku: freestyle, standard, Renju and Caro, on boards of 5 to 22 lines.

mod board;
mod contest;
mod opening;
mod renju;
mod stones;

use std::ops::RangeInclusive;

pub(crate) use board::Board;
pub(crate) use contest::{Action, Contest};
pub(crate) use opening::{Opening, Step};
pub(crate) use renju::{Foul, foul};
pub(crate) use stones::{Square, Stones};

use super::Colour;

pub(crate) const SIZES: RangeInclusive<u8> = 5..=22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Freestyle,
    Standard,
    Renju,
    Caro,
    Caro6,
}

impl Rule {
    pub const ALL: [Rule; 5] = [
        Rule::Freestyle,
        Rule::Standard,
        Rule::Renju,
        Rule::Caro,
        Rule::Caro6,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Rule::Freestyle => "freestyle",
            Rule::Standard => "standard",
            Rule::Renju => "renju",
            Rule::Caro => "caro",
            Rule::Caro6 => "caro6",
        }
    }

    /// Whether six or more in a row win for `side`.
    pub fn overline_wins(self, side: Colour) -> bool {
        matches!(
            (self, side),
            (Rule::Freestyle | Rule::Caro6, _) | (Rule::Renju, Colour::White)
        )
    }

    /// Whether a five wins nothing if enemy stones touch both its ends.
    #[inline(always)]
    pub fn is_caro(self) -> bool {
        matches!(self, Rule::Caro | Rule::Caro6)
    }

    /// Whether `side` has forbidden points.
    #[inline(always)]
    pub fn restricts(self, side: Colour) -> bool {
        self == Rule::Renju && side == Colour::Black
    }
}
