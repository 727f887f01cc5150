//! The opening rules, each as the steps that it asks of the players.

use crate::rules::{Colour, Decision};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    Swap2,
    Soosyrv8,
    Taraguchi10,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Place,
    Choose,
    Declare,
    Offer,
    Pick,
}

impl Step {
    pub fn name(self) -> &'static str {
        ["place", "choose", "declare", "offer", "pick"][self as usize]
    }
}

/// A step, and the colour that the player who takes it has just then.
pub(super) type Task = (Step, Colour);

impl Opening {
    pub const ALL: [Opening; 3] = [Opening::Swap2, Opening::Soosyrv8, Opening::Taraguchi10];
    pub const MOST_DECLARED: u8 = 8;

    pub fn name(self) -> &'static str {
        ["swap2", "soosyrv8", "taraguchi10"][self as usize]
    }

    pub fn check_size(self, size: u8) -> Result<(), String> {
        if self == Opening::Swap2 || (size >= 9 && size % 2 == 1) {
            return Ok(());
        }
        Err(format!(
            "{} needs an odd size of at least 9, not {size}",
            self.name()
        ))
    }

    /// How far from the centre a stone may lie, with `stones` on the board before it.
    pub(super) fn reach(self, stones: u8) -> Option<u8> {
        match self {
            Opening::Swap2 => None,
            Opening::Soosyrv8 => (stones < 3).then_some(stones),
            Opening::Taraguchi10 => Some(stones),
        }
    }

    /// What a choice allows beside `swap` and `stay`.
    pub(super) fn third_choice(self, stones: u8) -> Option<Decision> {
        match (self, stones) {
            (Opening::Swap2, 3) => Some(Decision::Add),
            (Opening::Taraguchi10, 4) => Some(Decision::Ten),
            _ => None,
        }
    }

    /// What follows a stone that `placer` has placed, and that makes `stones` in all.
    pub(super) fn after_stone(self, stones: u8, placer: Colour) -> Task {
        match (self, stones) {
            (Opening::Soosyrv8, 4) => (Step::Declare, placer),
            (Opening::Taraguchi10, _) | (_, 3 | 5) => (Step::Choose, placer.other()),
            _ => (Step::Place, placer),
        }
    }

    /// What follows `swap` or `stay`, unless that ends the opening.
    pub(super) fn after_choice(self, stones: u8) -> Option<Task> {
        match (self, stones) {
            (Opening::Swap2, _) | (_, 5) => None,
            (Opening::Soosyrv8, 4) => Some((Step::Offer, Colour::Black)),
            _ => Some((Step::Place, Colour::BOTH[usize::from(stones % 2)])),
        }
    }
}
