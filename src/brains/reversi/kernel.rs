//! The few operations that differ by processor. The search is compiled once for each kernel.

use super::discs::Discs;
use crate::rules::reversi::bits;

/// A value of a kernel's type shows that this processor can run it. All give the same results.
pub(super) trait Kernel: Copy + Send + Sync {
    /// Runs `work` as a function of its own, compiled with this kernel's instructions. Only what
    /// is inlined into it gets them, so `work` and all that it calls are `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The squares where the mover can place.
    fn moves(self, discs: Discs) -> u64;

    /// The discs that the mover turns by placing on an empty square.
    fn flips(self, discs: Discs, square: u8) -> u64;

    /// How many discs `own` turns by placing on the only empty square.
    fn last_flip_count(self, own: u64, square: u8) -> i32;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn moves(self, discs: Discs) -> u64 {
        bits::placements(discs.own, discs.other)
    }

    #[inline]
    fn flips(self, discs: Discs, square: u8) -> u64 {
        bits::flips(discs.own, discs.other, square)
    }

    #[inline]
    fn last_flip_count(self, own: u64, square: u8) -> i32 {
        self.flips(
            Discs {
                own,
                other: !own ^ 1 << square,
            },
            square,
        )
        .count_ones() as i32
    }
}
