//! What both sides could make on a square, and which squares hold their threats.

use super::{
    pattern::{Pattern, PatternTable, Threat, pattern_table},
    shape::{CASES, ShapeTable},
    squares::SquareSet,
};
use crate::rules::{
    Colour,
    gomoku::{Rule, Square},
};

/// Threats from this one up are counted, and their squares are listed.
pub(super) const WEAKEST_LISTED: Threat = Threat::DoubleThree;

/// By side. All of it is zero where there is a stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub(super) struct Spot {
    /// The shape along each line, one in each nibble.
    pub shapes: [u16; 2],
    pub patterns: [Pattern; 2],
}

/// By side.
#[derive(Clone, Copy)]
pub(super) struct Tables {
    pub shapes: [&'static ShapeTable; 2],
    patterns: [&'static PatternTable; 2],
}

impl Tables {
    pub fn of(rule: Rule) -> Tables {
        Tables {
            shapes: Colour::BOTH.map(|side| ShapeTable::of(rule, side)),
            patterns: Colour::BOTH.map(|side| pattern_table(rule.restricts(side))),
        }
    }

    /// A spot, once its line in `direction` has these `cases`.
    #[inline(always)]
    pub fn reshaped(self, mut spot: Spot, direction: usize, cases: [u16; 2]) -> Spot {
        for (side, &case) in cases.iter().enumerate() {
            let shape = self.shapes[side].shapes[usize::from(case) % (CASES * CASES)];
            let others = spot.shapes[side] & !(15 << (4 * direction));
            spot.shapes[side] = others | (shape as u16) << (4 * direction);
            spot.patterns[side] = self.patterns[side][usize::from(spot.shapes[side])];
        }
        spot
    }
}

/// By side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Listing {
    pub squares: [SquareSet; 2],
    pub counts: [[u16; 16]; 2],
    /// Of both sides' squares, with the threat on each.
    pub key: u64,
}

impl Listing {
    #[inline(always)]
    pub fn update(&mut self, square: Square, old: Spot, new: Spot) {
        // The listed threats are those with a pattern's top bit, so one test serves all four.
        const _: () = assert!(WEAKEST_LISTED as u16 == 8);
        const LISTED: u64 = bytemuck::must_cast([0, 0, 0x8000, 0x8000_u16]);
        let [before, after]: [u64; 2] = bytemuck::must_cast([old, new]);
        if (before | after) & LISTED == 0 {
            return;
        }
        for (side, colour) in Colour::BOTH.into_iter().enumerate() {
            let (old, new) = (old.patterns[side], new.patterns[side]);
            let (was_listed, is_listed) =
                (old.reaches(WEAKEST_LISTED), new.reaches(WEAKEST_LISTED));
            self.counts[side][old.threat_index()] -= u16::from(was_listed);
            self.counts[side][new.threat_index()] += u16::from(is_listed);
            self.squares[side].toggle_if(square, was_listed != is_listed);
            let stone = square.key(colour);
            let key = |pattern: Pattern| stone.rotate_left(pattern.threat_index() as u32);
            self.key ^= (key(old) * u64::from(was_listed)) ^ (key(new) * u64::from(is_listed));
        }
    }
}
