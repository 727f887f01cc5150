//! The two sides, and how a game ends.

use std::fmt;

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first, and is written `x`.
    P1,
    /// Moves second, and is written `o`.
    P2,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::P1, Side::P2];

    /// The opponent.
    #[inline(always)]
    pub const fn other(self) -> Side {
        match self {
            Side::P1 => Side::P2,
            Side::P2 => Side::P1,
        }
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    pub(crate) const fn symbol(self) -> char {
        ['x', 'o'][self.index()]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["p1", "p2"][self.index()])
    }
}

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A winning row in Gomoku.
    Five,
    /// Neither side can place in Reversi.
    Discs,
    /// A side has fewer than three pieces.
    TooFew,
    /// There is no point left to play.
    BoardFull,
    /// The side to move cannot slide.
    Blocked,
    /// The same position stands for the third time.
    Repetition,
    /// A hundred slides in a row took nothing.
    NoCapture,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Five => "five",
            Reason::Discs => "discs",
            Reason::TooFew => "too-few",
            Reason::BoardFull => "board-full",
            Reason::Blocked => "blocked",
            Reason::Repetition => "repetition",
            Reason::NoCapture => "no-capture",
        })
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Side>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn win(winner: Side, reason: Reason) -> Outcome {
        Outcome {
            winner: Some(winner),
            reason,
        }
    }

    pub(crate) const fn draw(reason: Reason) -> Outcome {
        Outcome {
            winner: None,
            reason,
        }
    }

    /// `p1win`, `p2win` or `draw`.
    pub(crate) fn result_word(self) -> &'static str {
        self.winner
            .map_or("draw", |side| ["p1win", "p2win"][side.index()])
    }
}
