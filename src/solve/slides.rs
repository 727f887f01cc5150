//! Slides as sets of the board's edges, so that a position's are counted and listed in one word.
//!
//! Bit `n` is the edge along a square that ends clockwise on point `n`, and bit `24 + n` the edge
//! across that ends inwards on it.

use crate::rules::{
    chengsan::{
        Rule,
        geometry::{CORNERS, mill_points, pairs_across, pairs_along, steps},
    },
    set_bits,
};

/// Each edge's two points.
static ENDS: [u32; 64] = {
    let mut ends = [0; 64];
    let mut bit = 0;
    while bit < 24 {
        ends[bit] = 1 << bit | 1 << (bit / 8 * 8 + (bit + 7) % 8);
        ends[24 + bit] = 1 << bit | 1 << bit >> 8;
        bit += 1;
    }
    ends
};

/// The edges by which `pieces` reach `targets`, which are given for each way to slide.
#[inline(always)]
fn edges(rule: Rule, pieces: u32, targets: [u32; 4]) -> u64 {
    let [clockwise, _, inwards, _] = steps(rule, pieces);
    let along = clockwise & targets[0] | steps(rule, targets[1])[0] & pieces;
    let across = inwards & targets[2] | steps(rule, targets[3])[2] & pieces;
    u64::from(along) | u64::from(across) << 24
}

/// How one side's pieces move. A move is given as its two points.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub rule: Rule,
    pub flies: bool,
}

impl Mover {
    pub fn new(rule: Rule, pieces: usize) -> Mover {
        let flies = rule.three_pieces_fly() && pieces == 3;
        Mover { rule, flies }
    }

    #[inline(always)]
    pub fn count(self, pieces: u32, empty: u32) -> u32 {
        if self.flies {
            3 * empty.count_ones()
        } else {
            edges(self.rule, pieces, [empty; 4]).count_ones()
        }
    }

    #[inline(always)]
    pub fn for_each(self, pieces: u32, empty: u32, mut visit: impl FnMut(u32)) {
        if self.flies {
            for from in set_bits(pieces) {
                set_bits(empty).for_each(|to| visit(1 << from | 1 << to));
            }
        } else {
            for edge in set_bits(edges(self.rule, pieces, [empty; 4])) {
                visit(ENDS[usize::from(edge % 64)]);
            }
        }
    }

    /// A bit for each move that closes a mill, which [`Mover::closing_move`] reads.
    #[inline(always)]
    pub fn closing(self, pieces: u32, empty: u32) -> u64 {
        let rule = self.rule;
        let (along, across) = (pairs_along(pieces), pairs_across(rule, pieces));
        if self.flies {
            return ((along | across) & empty).into();
        }
        // A piece that slides along a square has left the side that it came by.
        let [clockwise, anticlockwise, ..] = steps(rule, pieces);
        let ahead = steps(rule, pieces & anticlockwise)[1] & CORNERS;
        let behind = steps(rule, pieces & clockwise)[0] & CORNERS;
        let targets = [across | ahead, across | behind, along, along];
        edges(rule, pieces, targets.map(|points| points & empty))
    }

    #[inline(always)]
    pub fn closing_move(self, pieces: u32, bit: u8) -> u32 {
        if self.flies {
            let all = pieces | 1 << bit;
            all & !mill_points(self.rule, all) | 1 << bit
        } else {
            ENDS[usize::from(bit % 64)]
        }
    }
}
