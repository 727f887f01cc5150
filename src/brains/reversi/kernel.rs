//! The few operations that differ by processor. The search is compiled once for each kernel.

use super::discs::Discs;
use crate::{
    brains::lanes::{Baseline, Lanes},
    rules::reversi::bits,
};

/// A value of a kernel's type shows that this processor can run it. All give the same results.
pub(super) trait Kernel: Copy + Send + Sync {
    type Lanes: Lanes;

    /// Runs `work` as a function of its own, compiled with this kernel's instructions. Only what
    /// is inlined into it gets them, so `work` and all that it calls are `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The same for a long piece of work that many places share, so that it is never inlined.
    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        Portable.enter(work)
    }

    /// The squares where the mover can place.
    fn moves(self, discs: Discs) -> u64;

    /// The discs that the mover turns by placing on an empty square.
    fn flips(self, discs: Discs, square: u8) -> u64;

    /// How many discs `own` turns by placing on the only empty square.
    #[inline(always)]
    fn last_flip_count(self, own: u64, square: u8) -> i32 {
        let other = !own ^ 1 << square;
        self.flips(Discs { own, other }, square).count_ones() as i32
    }
}

/// Runs `$work` with the fastest kernel that the processor has.
macro_rules! with_fastest {
    ($kernel:ident => $work:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernel) = avx512::Avx512::detect() {
                break 'chosen $work;
            } else if let Some($kernel) = avx2::Avx2::detect() {
                break 'chosen $work;
            }
            #[cfg(target_arch = "aarch64")]
            if let Some($kernel) = neon::Neon::detect() {
                break 'chosen $work;
            }
            let $kernel = Portable;
            break 'chosen $work;
        }
    };
}
pub(super) use with_fastest;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    type Lanes = Baseline;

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
}

/// The squares seen from `square` along each axis: towards the higher bits, or with `sign` -1
/// the lower.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const fn rays(square: usize, sign: i32) -> [u64; 4] {
    /// The column and row steps of each axis, towards the higher bits.
    const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];

    let (mut rays, mut axis) = ([0; 4], 0);
    while axis < 4 {
        let (mut column, mut row) = (square as i32 % 8, square as i32 / 8);
        loop {
            (column, row) = (column + sign * STEPS[axis].0, row + sign * STEPS[axis].1);
            if column < 0 || column > 7 || row < 0 || row > 7 {
                break;
            }
            rays[axis] |= 1 << (row * 8 + column);
        }
        axis += 1;
    }
    rays
}
