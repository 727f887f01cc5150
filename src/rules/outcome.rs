//! The two players, their colours, and how a game ends.

use std::fmt;

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first, and has the pieces written `x` unless an opening rule swaps them.
    P1,
    /// Moves second, and begins with the pieces written `o`.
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

    /// The colour that the player begins with, and keeps unless there is an opening rule.
    #[inline(always)]
    pub(crate) const fn first_colour(self) -> Colour {
        Colour::BOTH[self.index()]
    }
}

/// What stands on the board. In Cheng San Qi, Black is Stones and White is Sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Written `x`.
    Black,
    /// Written `o`.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    #[inline(always)]
    pub(crate) const fn other(self) -> Colour {
        match self {
            Colour::Black => Colour::White,
            Colour::White => Colour::Black,
        }
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    pub(crate) const fn symbol(self) -> char {
        ['x', 'o'][self.index()]
    }

    /// The player that begins with this colour.
    #[inline(always)]
    pub(crate) const fn first_player(self) -> Side {
        Side::BOTH[self.index()]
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
