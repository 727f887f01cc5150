//! The rules core: what is legal and who has won, for every game. No search and no I/O.

pub(crate) mod chengsan;
mod diagram;
mod fen;
pub(crate) mod gomoku;
mod history;
pub(crate) mod notation;
mod outcome;
mod position;
pub(crate) mod reversi;
mod spec;

use std::fmt::Debug;

pub use diagram::Cell;
pub(crate) use diagram::Painter;
pub(crate) use history::{History, Passes};
pub(crate) use notation::Decision;
pub use notation::{Move, Point};
pub use outcome::{Colour, Outcome, Reason, Side};
pub(crate) use position::AnyHistory;
pub use position::Position;
pub(crate) use spec::GameSpec;

use crate::error::Result;

/// One game's board and rules. A value of this type is always a valid position.
pub(crate) trait Game: Clone + Debug + Send + Sync + 'static {
    /// The game's own compact move. [`Move`] is how people write it.
    type Action: Copy + Debug + Eq + Send + Sync + Into<Move>;

    fn spec(&self) -> GameSpec;

    fn turn(&self) -> Side;

    /// The colour that a player has now.
    fn colour(&self, player: Side) -> Colour {
        player.first_colour()
    }

    /// Every legal move; none once the board shows a result.
    fn actions(&self) -> Vec<Self::Action>;

    /// Plays one of [`Game::actions`].
    fn play(&mut self, action: Self::Action);

    /// The action that a written move names, or why it is illegal. The game must not be over.
    fn check(&self, written: Move) -> Result<Self::Action>;

    /// The result that the board alone shows. [`History`] adds repetition.
    fn outcome(&self) -> Option<Outcome>;

    /// Equal for positions that count as the same one.
    fn key(&self) -> u64;

    fn fen(&self) -> String;

    /// Reads a position under this board's rule.
    fn with_fen(&self, fen: &str) -> Result<Self>;

    /// What stands on a point; `None` off the board.
    fn cell(&self, point: Point) -> Option<Cell>;

    /// The board with its coordinates, each point drawn by `paint`.
    fn draw(&self, paint: Painter) -> String;

    /// The game's own keys and values for the status line.
    fn details(&self) -> Vec<(&'static str, String)>;

    /// The pass, when it is the only legal move.
    fn forced_pass(&self) -> Option<Self::Action> {
        None
    }

    /// The numbers of the board's symmetries that leave this position and its future as they are,
    /// from 0, which moves nothing.
    fn symmetries(&self) -> Vec<u8> {
        vec![0]
    }

    /// Where a symmetry of the board takes a move.
    fn image(&self, action: Self::Action, _symmetry: u8) -> Self::Action {
        action
    }

    /// How many plies back the same position could have stood.
    fn reversible_plies(&self) -> usize {
        0
    }
}

/// A well-mixed hash of `bits` (the SplitMix64 finaliser).
#[inline(always)]
pub(crate) const fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = u8> {
    let mut rest: u64 = bits.into();
    std::iter::from_fn(move || {
        (rest != 0).then(|| {
            let index = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            index
        })
    })
}
