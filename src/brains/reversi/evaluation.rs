//! A position as the search carries it, and its static score.

use super::{
    discs::{DISC, Discs, MAX_MARGIN},
    kernel::Kernel,
    network,
    patterns::{Indices, count_rows},
};

/// A position with the indices of its patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    indices: Indices,
    pub discs: Discs,
}

impl Node {
    #[inline(always)]
    pub fn new(discs: Discs) -> Node {
        Node {
            indices: Indices::of(discs),
            discs,
        }
    }

    /// `flips` must be the discs that a legal move on `square` turns.
    #[inline(always)]
    pub fn after(&self, square: u8, flips: u64) -> Node {
        let next = Node {
            indices: self.indices.after(square, flips),
            discs: self.discs.after(square, flips),
        };
        debug_assert!(flips != 0 && flips & !self.discs.other == 0);
        next
    }

    #[inline(always)]
    pub fn passed(&self) -> Node {
        Node {
            indices: self.indices.passed(),
            discs: self.discs.passed(),
        }
    }

    /// The final margin that the mover can expect, where [`DISC`] is one disc.
    #[inline(always)]
    pub fn evaluate<K: Kernel>(&self, kernel: K) -> i32 {
        kernel.call(
            #[inline(always)]
            move || {
                let discs = self.discs;
                let (own_moves, other_moves) = (kernel.moves(discs), kernel.moves(discs.passed()));
                if own_moves | other_moves == 0 {
                    return discs.final_margin() * DISC;
                }
                let counts = count_rows(discs, own_moves, other_moves);
                let most = (MAX_MARGIN - 1) * DISC;
                network::score::<K::Lanes>(&self.indices, counts, discs.empties())
                    .clamp(-most, most)
            },
        )
    }
}
